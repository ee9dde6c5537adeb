import subprocess

from harness import PATIENCE, wait_until


class Background:
    """A program that runs until its input ends. Its output goes to files in the folder."""

    def __init__(self, command, folder, cleanup):
        self._output, self._errors = folder / "out", folder / "err"
        with open(self._output, "wb") as output, open(self._errors, "wb") as errors:
            self._process = cleanup.enter_context(subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=output, stderr=errors))
        cleanup.callback(self._process.kill)

    @property
    def lines(self):
        """The whole lines of output so far."""
        return self._output.read_text().split("\n")[:-1]

    def wait_for(self, condition, what):
        def holds():
            assert self._process.poll() is None, self._errors.read_text()
            return condition()

        wait_until(holds, what)

    def finish(self):
        """Ends its input, and returns what it has written to its standard error."""
        self._process.stdin.close()
        assert self._process.wait(PATIENCE) == 0, self._errors.read_text()
        return self._errors.read_text()
