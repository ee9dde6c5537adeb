"""The class Pile, from each package, and the native libraries that it calls."""

import os
import re
import shutil
import subprocess
import zipfile

import pytest

from projects import PACKAGES, VERSION
from python_sample import REPOSITORY

PAGE = (REPOSITORY / "docs" / "pile.md").read_text(encoding="utf-8")
HEADER = (REPOSITORY / "server" / "embed" / "include" / "baize_pile.h").read_text()


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, flags=re.DOTALL)[1]


@pytest.mark.parametrize("runtime", ["dotnet", "mono", "native"])
def test_the_first_program_prints_what_the_page_says(runtime, new_project, unity_package, mono):
    project = new_project([])
    (project.folder / "Program.cs").write_text(block("csharp"))
    if runtime == "dotnet":
        command = ["dotnet", project.build_from_nuget()]
    elif runtime == "native":
        command = [project.build_ahead_of_time()]
    else:
        command = [mono, project.build_from_unity_package(unity_package)]
        shutil.copy(unity_package / "Runtime/Plugins/libbaize_pile.so", project.folder / "out")
        os.remove(project.folder / "out" / "Google.Protobuf.dll")
    assert subprocess.check_output(command, text=True) == block("text")


def test_both_packages_have_the_same_native_libraries(unity_package):
    with zipfile.ZipFile(PACKAGES / f"Baize.Client.{VERSION}.nupkg") as package:
        assert "lib/netstandard2.1/Baize.Pile.xml" in package.namelist()
        for runtime, name, platform in [("linux-x64", "libbaize_pile.so", "Linux64"),
                                        ("win-x64", "baize_pile.dll", "Win64")]:
            plugin = unity_package / "Runtime" / "Plugins" / name
            assert package.read(f"runtimes/{runtime}/native/{name}") == plugin.read_bytes()
            assert f"Standalone: {platform}\n" in plugin.with_name(f"{name}.meta").read_text()


def test_the_native_libraries_need_only_their_systems_own(unity_package):
    def headers(name):
        plugin = unity_package / "Runtime" / "Plugins" / name
        return subprocess.check_output(["objdump", "--private-headers", plugin], text=True)

    linux = headers("libbaize_pile.so")
    assert set(re.findall(r"NEEDED\s+(\S+?)\.so", linux)) <= {
        "libc", "libm", "libgcc_s", "ld-linux-x86-64"}
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", linux))) <= 34
    windows = headers("baize_pile.dll")
    assert set(re.findall(r"DLL Name: (\S+)", windows)) == {"KERNEL32.dll", "msvcrt.dll"}
    exported = re.findall(r"^\t\[ *\d+\].* (\w+)$", windows.split("Name Pointer] Table")[1],
                          flags=re.MULTILINE)
    assert sorted(exported) == sorted(re.findall(r"(baize_pile_\w+)\(", HEADER))
