"""The C library, as it is installed from the build that BAIZE_BUILD names and then moved."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "pile.md").read_text(encoding="utf-8")

# Loads the library at run time, as a game engine does, and drops chips until memory runs out.
EXHAUSTING_PROGRAM = """
import resource, sys
from ctypes import *

library = CDLL(sys.argv[1])
library.baize_pile_create.restype = c_void_p
pile = c_void_p(library.baize_pile_create())
last, chips, visible = c_uint64(), c_size_t(), c_size_t()

def drop():
    y, x = divmod(last.value, 1000)
    return library.baize_pile_drop(pile, c_double(x), c_double(y), c_double(1), byref(last))

limits = resource.getrlimit(resource.RLIMIT_AS)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 20_000_000, limits[1]))
while (error := drop()) == 0:
    pass
library.baize_pile_count(pile, byref(chips), byref(visible))
resource.setrlimit(resource.RLIMIT_AS, limits)
print(error, chips.value == last.value > 1000, drop(), last.value - chips.value)
"""


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, flags=re.DOTALL)[1]


def run(*words, **settings):
    return subprocess.check_output([str(word) for word in words], text=True, **settings)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pile")
    run("cmake", "--install", os.environ["BAIZE_BUILD"], "--component", "pile",
        "--prefix", folder / "installed")
    return (folder / "installed").rename(folder / "moved")


@pytest.fixture
def library(prefix):
    [path] = prefix.rglob("libbaize_pile.so")
    return path


@pytest.mark.parametrize("target", ["baize::pile", "baize::pile_static"])
def test_the_first_program_builds_as_c_and_prints_what_the_page_says(prefix, tmp_path, target):
    (tmp_path / "game.c").write_text(block("c"))
    (tmp_path / "CMakeLists.txt").write_text(block("cmake").replace("baize::pile)", f"{target})"))
    run("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}",
        "-DCMAKE_C_FLAGS=-std=c99 -pedantic -Wall -Wextra -Werror", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    assert run(tmp_path / "build" / "game") == block("text")
    assert ("libbaize_pile" in run("ldd", tmp_path / "build" / "game")) == (target == "baize::pile")


def test_it_exports_the_functions_of_its_header_and_nothing_else(prefix, library):
    header = (prefix / "include" / "baize_pile.h").read_text()
    exported = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
    assert sorted(exported) == sorted(re.findall(r"(baize_pile_\w+)\(", header))


def test_it_needs_only_the_compilers_own_libraries(library):
    needed = re.findall(r"NEEDED\s+(\S+?)\.so", run("objdump", "--private-headers", library))
    assert "libc" in needed and set(needed) <= {"libc", "libm", "libgcc_s", "libstdc++"}


def test_a_process_that_runs_out_of_memory_gets_the_error_and_goes_on(library):
    assert run(sys.executable, "-c", EXHAUSTING_PROGRAM, library) == "5 True 0 1\n"
