"""Starts the programs of a benchmark on loopback, and reads what they cost from Linux."""

import contextlib
import ctypes
import json
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / "build"
COLYSEUS = ROOT / "tests" / "bench" / "colyseus"
# Seconds after which any one step counts as hung.
PATIENCE = 300

# The user's own settings are for another server.
ENVIRONMENT = {name: value for name, value in os.environ.items()
               if not name.startswith(("BAIZE_", "REDISCLI_"))}
ENVIRONMENT |= {"BAIZE_HTTP": "off", "NODE_ENV": "production"}

Found = TypeVar("Found")


class Failure(Exception):
    """The run has no figures worth printing."""


def check(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def wait_until(condition: Callable[[], Found | None], what: str) -> Found:
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        check(time.monotonic() < deadline, f"gave up waiting for {what}")
        time.sleep(0.02)
    return found


def run(*words: object, **streams: Any) -> str:
    """Gives the output of a program that must succeed."""
    result = subprocess.run([str(word) for word in words], env=ENVIRONMENT, text=True,
                            capture_output=True, timeout=PATIENCE, **streams)
    check(result.returncode == 0, f"{words[0]} failed: {result.stderr.strip()}")
    return str(result.stdout)


@contextlib.contextmanager
def started(*words: object, **streams: Any) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen([str(word) for word in words], env=ENVIRONMENT, text=True,
                          **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def scratch() -> "tempfile.TemporaryDirectory[str]":
    """A folder in build/, since the usual temporary one may not be on a disk."""
    return tempfile.TemporaryDirectory(prefix="scratch-", dir=BUILD)


def cpu_seconds(pid: int) -> float:
    """User plus system time, over all threads."""
    clock = ctypes.c_int()
    check(ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) == 0,
          f"process {pid} has ended")
    return time.clock_gettime(clock.value)


def children_cpu_seconds() -> float:
    """Of the programs that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def allow_sockets(count: int) -> None:
    """For this process and those that it starts."""
    needed = count + 256
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    check(needed <= hard, f"this needs {needed} open files, and `ulimit -Hn` allows {hard}")
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, needed), hard))


class Server(contextlib.ExitStack):
    """A server with a folder of its own. Both go at the end of a `with`."""

    def __init__(self, command: Callable[[Path], list[object]], ready: str) -> None:
        super().__init__()
        with contextlib.ExitStack() as stack:
            folder = Path(stack.enter_context(scratch()))
            self._log = folder / "log"
            with open(self._log, "wb") as log:
                self._process = stack.enter_context(started(
                    *command(folder), cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log))
            self.ready = self.logged(ready)
            self.push(stack.pop_all())

    def _logged(self, pattern: str) -> re.Match[str] | None:
        log = self._log.read_text(errors="replace")
        check(self._process.poll() is None, f"a server did not start:\n{log}")
        return re.search(pattern, log)

    def logged(self, pattern: str) -> re.Match[str]:
        return wait_until(lambda: self._logged(pattern), f"the server to log {pattern}")

    def send_signal(self, number: int) -> None:
        self._process.send_signal(number)

    def cpu_seconds(self) -> float:
        return cpu_seconds(self._process.pid)

    def resident_bytes(self, field: str = "VmRSS") -> int:
        """VmHWM gives the peak."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return 1024 * int(status.split(f"{field}:")[1].split()[0])


LISTENING = r"listening on (127\.0\.0\.1:\d+)\D"


class Baize(Server):
    def __init__(self, store: str, *options: object) -> None:
        """`store` is "sqlite" for a new file, or else what baize-server's --store takes."""
        super().__init__(lambda folder: [
            BUILD / "bin" / "baize-server", "--listen", "127.0.0.1:0",
            "--store", folder / "baize.db" if store == "sqlite" else store, *options], LISTENING)
        self.address = self.ready[1]
        self.command = [BUILD / "bin" / "baize", "--server", self.address, "--format", "json"]

    def __call__(self, *words: object) -> Any:
        return json.loads(run(*self.command, *words))


class Colyseus(Server):
    def __init__(self) -> None:
        super().__init__(lambda _: ["node", COLYSEUS / "server.js"], LISTENING)
        self.address = self.ready[1]


def colyseus_version() -> str:
    package = COLYSEUS / "node_modules" / "@colyseus" / "core" / "package.json"
    return (f"Colyseus {json.loads(package.read_text())['version']} "
            f"on Node.js {run('node', '--version').strip()}")


def main(benchmark: Callable[[], None]) -> None:
    """Whatever ends the benchmark, its programs and files go with it."""
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, lambda caught, _: sys.exit(128 + caught))
    try:
        benchmark()
    except (Failure, OSError, subprocess.TimeoutExpired) as failure:
        sys.exit(f"{Path(sys.argv[0]).stem}: {failure}")
