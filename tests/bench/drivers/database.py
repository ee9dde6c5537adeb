"""The end-to-end tests' PostgreSQL server, for benchmarks."""

import os
import sys
from importlib import import_module
from pathlib import Path

import rig

sys.path.append(str(rig.ROOT / "tests" / "e2e"))
harness = import_module("harness")

# It is on a disk, and unlike build/ it is open to the user that PostgreSQL runs as.
FOLDER = "/var/tmp"


class Database(harness.Postgres):
    def __init__(self) -> None:
        super().__init__(FOLDER)

    def describe(self) -> str:
        return (f"PostgreSQL {self.sql('SHOW server_version').split()[0]} on loopback, with "
                "default settings")

    def cpu_seconds(self) -> float:
        """Of all its processes, living and ended."""
        ticks = 0
        for file in Path("/proc").glob("[0-9]*/stat"):
            try:
                fields = file.read_text().rpartition(")")[2].split()
            except OSError:
                continue
            if str(self.process.pid) in (file.parent.name, fields[1]):
                ticks += sum(map(int, fields[11:15]))
        return ticks / os.sysconf("SC_CLK_TCK")
