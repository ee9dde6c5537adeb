import os
import re
import signal
import subprocess

from .programs import PATIENCE, environment, program, wait_until


class Server:
    """A baize-server process. It takes a free port at first, and keeps it through restarts."""

    def __init__(self, folder, options=(), store="memory", variables=None):
        folder.mkdir()
        self.folder = folder
        self.options = ["--store", store, *options]
        self.variables = {"BAIZE_HTTP": "127.0.0.1:0"} | (variables or {})
        self.address = "127.0.0.1:0"
        self.process = None

    @property
    def log(self):
        """What the latest process has written."""
        return (self.folder / "log").read_text(errors="replace")

    @property
    def http_address(self):
        """It changes with each start."""
        return re.search(r"http on ([\w.:\[\]]+)", self.log).group(1)

    def start(self):
        assert self.process is None, "the server is already running"
        with open(self.folder / "log", "wb") as log:
            self.process = subprocess.Popen(
                [program("baize-server"), "--listen", self.address, *map(str, self.options)],
                cwd=self.folder, env=environment(self.variables),
                stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self.address = wait_until(self._listening_address, "the server to listen")

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        process, self.process = self.process, None
        process.send_signal(how)
        process.send_signal(signal.SIGCONT)
        try:
            return process.wait(PATIENCE)
        finally:
            process.kill()

    def kill(self):
        self.stop(signal.SIGKILL)

    def pause(self):
        """Returns once all its threads have stopped. SIGCONT has it go on."""
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)

    def restart(self):
        """Kills the server as a crash would, and starts it on the same port."""
        self.kill()
        self.start()

    def finish(self):
        """Fails the test if a server that should be running has crashed or stops badly."""
        if self.process is not None:
            assert self.stop() == 0, self.log

    def _listening_address(self):
        if self.process.poll() is not None:
            self.process = None
            raise AssertionError(f"the server did not start:\n{self.log}")
        found = re.search(r"listening on (\S+:\d+)\D", self.log)
        return found and found.group(1)
