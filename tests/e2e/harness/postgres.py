import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

from .programs import PATIENCE, wait_until

RUN_POSTGRES = Path(__file__).parents[2] / "support" / "run-postgres"


class Postgres:
    """A PostgreSQL server with an empty database at `url`. It goes at the end of a `with`."""

    PASSWORD = "hunter2"

    def __init__(self, parent=None):
        # Not in pytest's folder, which the user that the server runs as cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix="baize-postgres-", dir=parent))
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"postgresql://baize:{self.PASSWORD}@127.0.0.1:{self.port}/baize"
        self.process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process is not None:
            self.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder)

    def start(self):
        with open(self.folder / "log", "wb") as log:
            self.process = subprocess.Popen(
                [RUN_POSTGRES, self.folder, "-h", "127.0.0.1", "-p", str(self.port)],
                stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        wait_until(self._is_ready, "PostgreSQL to start")

    def stop(self, how=signal.SIGINT):
        """SIGINT is a clean stop, and SIGQUIT a crash."""
        process, self.process = self.process, None
        process.send_signal(how)
        process.wait(PATIENCE)

    def tool(self, name, *words, stdin=""):
        """Returns the output of psql, pg_dump or their like, run on the database."""
        result = subprocess.run([name, "--dbname", self.url, *map(str, words)], input=stdin,
                                capture_output=True, text=True, timeout=PATIENCE)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def sql(self, script):
        return self.tool("psql", "-XqAt", "-v", "ON_ERROR_STOP=1", stdin=script).strip()

    def owner(self, table):
        """The address of the node that holds the table, or ""."""
        return self.sql("SELECT address FROM baize.heads JOIN baize.nodes ON id = node "
                        f"WHERE name = '{table}'")

    def _is_ready(self):
        log = (self.folder / "log").read_text(errors="replace")
        assert self.process.poll() is None, f"PostgreSQL did not start:\n{log}"
        return "ready to accept connections" in log
