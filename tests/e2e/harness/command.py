import csv
import io
import json
import subprocess
import tempfile
from pathlib import Path

from .programs import PATIENCE, environment, program, wait_until


class Baize:
    """The `baize` command, aimed at one address."""

    def __init__(self, address, folder, cleanup):
        self.address = address
        self.folder = folder
        self._cleanup = cleanup

    def __call__(self, *words, **settings):
        """Returns the output of a run that must succeed and have nothing to complain of."""
        result = self.run(*words, **settings)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    def json(self, *words, **settings):
        return json.loads(self("--format", "json", *words, **settings))

    def csv(self, *words):
        return list(csv.DictReader(io.StringIO(self("--format", "csv", *words), newline="")))

    def error(self, status, *words, **settings):
        """Returns the one line of a run that must end with `status` and print no result."""
        result = self.run(*words, **settings)
        assert (result.returncode, result.stdout) == (status, ""), result.stderr
        assert result.stderr.startswith("baize: ") and result.stderr.count("\n") == 1
        return result.stderr

    def run(self, *words, stdin="", variables=None):
        pipe = subprocess.PIPE
        process = self.popen(*words, variables=variables, stdin=pipe, stdout=pipe, stderr=pipe)
        output, errors = process.communicate(stdin.encode(), PATIENCE)
        return subprocess.CompletedProcess(
            words, process.returncode, output.decode(), errors.decode())

    def start(self, *words):
        return Running(self, words)

    def watch(self, table):
        """Starts a watch in JSON, and waits until it has caught up."""
        watcher = self.start("watch", table, "--format", "json")
        watcher.wait_for_event("caught_up")
        return watcher

    def popen(self, *words, variables=None, **streams):
        words = [word if isinstance(word, bytes) else str(word) for word in words]
        process = subprocess.Popen(
            [program("baize"), *words], cwd=self.folder,
            env=environment({"BAIZE_SERVER": self.address} | (variables or {})), **streams)
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.kill)
        return process


class Running:
    """A command in the background. Its output goes to files, so it never waits for a reader."""

    def __init__(self, baize, words):
        self._folder = Path(tempfile.mkdtemp(prefix="running-", dir=baize.folder))
        with open(self._folder / "out", "wb") as output, open(self._folder / "err", "wb") as errors:
            self.process = baize.popen(
                *words, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)

    @property
    def lines(self):
        """The whole lines of output so far."""
        return [line.decode() for line in (self._folder / "out").read_bytes().split(b"\n")[:-1]]

    @property
    def errors(self):
        return (self._folder / "err").read_text()

    def events(self, kind=None):
        events = map(json.loads, self.lines)
        return [event for event in events if kind in (None, event["event"])]

    def wait_for_event(self, kind, count=1):
        def arrived():
            ended = self.process.poll() is not None
            enough = len(self.events(kind)) >= count
            assert enough or not ended, self.errors
            return enough

        wait_until(arrived, f"{count} of the event {kind}")

    def wait(self):
        """Returns the exit status."""
        return self.process.wait(PATIENCE)
