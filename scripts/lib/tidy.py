"""Runs clang-tidy on many files at once, and remembers those that passed.

A file is checked again when its preprocessed text, its compile command, the configuration or the
version of clang-tidy changes. Headers are checked through the files that include them, and the
files of a unity build through the one that joins them.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

FORGET_AFTER_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Unit:
    source: Path
    directory: str
    command: tuple[str, ...]


def read_units(build: Path) -> dict[Path, Unit]:
    units = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        unit = Unit(source, entry["directory"], tuple(shlex.split(entry["command"])))
        is_unity = source.parent.name == "Unity"
        for part in re.findall(r'#include "(.*)"', source.read_text()) if is_unity else [source]:
            units[Path(part).resolve()] = unit
    return units


def fingerprint(unit: Unit, settings: bytes) -> str:
    output = unit.command.index("-o")
    command = [*unit.command[:output], *unit.command[output + 2:]]
    # Comments and macro definitions stay in, because checks and NOLINT read them.
    text = subprocess.run(command + ["-E", "-C", "-dD"], cwd=unit.directory,
                          stdout=subprocess.PIPE, check=True).stdout
    whole = settings + os.fsencode(shlex.join(command)) + text
    # A clone in another folder shares the results.
    return hashlib.sha256(whole.replace(os.fsencode(Path.cwd()) + b"/", b"")).hexdigest()


def check(unit: Unit, build: Path, passed: Path, settings: bytes) -> bool:
    try:
        mark = passed / fingerprint(unit, settings)
    except subprocess.CalledProcessError:
        return False
    if not mark.exists():
        result = subprocess.run(["clang-tidy", "--quiet", "-p", str(build), str(unit.source)],
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
        if result.returncode != 0:
            print(f"failed  {os.path.relpath(unit.source)}\n{result.stdout}", flush=True)
            return False
        print(f"passed  {os.path.relpath(unit.source)}\n", end="", flush=True)
    mark.touch()
    return True


def forget_unused(passed: Path) -> None:
    for mark in passed.iterdir():
        if time.time() - mark.stat().st_mtime > FORGET_AFTER_SECONDS:
            mark.unlink(missing_ok=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="a configured build folder")
    parser.add_argument("--passed", type=Path, required=True, help="where to remember passes")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()

    units = read_units(options.build)
    sources = [file.resolve() for file in options.files if file.suffix == ".cpp"]
    strays = [source for source in sources if source not in units]
    for stray in strays:
        print(f"failed  {os.path.relpath(stray)}: no CMake target compiles it")

    options.passed.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output(["clang-tidy", "--version"]).split(b"Host CPU")[0]
    settings = version + Path(".clang-tidy").read_bytes()
    wanted = list(dict.fromkeys(units[source] for source in sources if source in units))
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda unit: check(unit, options.build, options.passed, settings),
                                wanted))
    forget_unused(options.passed)
    print(f"{sum(results)} of {len(wanted)} units are clean")
    return 0 if all(results) and not strays else 1


if __name__ == "__main__":
    sys.exit(main())
