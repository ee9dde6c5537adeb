"""What the two packages hold."""

import json
import re
import subprocess
import zipfile
from pathlib import Path

from projects import PACKAGES, VERSION


def test_both_packages_have_the_servers_version(baize):
    assert VERSION in baize("--version").split()
    assert sorted(path.name for path in PACKAGES.iterdir()) == [
        f"Baize.Client.{VERSION}.nupkg", f"com.baize.client-{VERSION}.tgz"]


def test_the_nuget_package_has_its_comments_and_needs_only_protobuf():
    with zipfile.ZipFile(PACKAGES / f"Baize.Client.{VERSION}.nupkg") as package:
        assert "lib/netstandard2.1/Baize.Client.xml" in package.namelist()
        manifest = package.read("Baize.Client.nuspec").decode()
    assert re.findall(r'<dependency id="(.*?)"', manifest) == ["Google.Protobuf"]


def test_all_that_unity_imports_has_a_meta_file_with_a_guid_of_its_own(unity_package):
    paths = set(unity_package.rglob("*"))
    metas = {path for path in paths if path.suffix == ".meta"}
    assert {meta.with_suffix("") for meta in metas} == paths - metas - {unity_package / "Samples~"}
    guids = {re.match(r"fileFormatVersion: 2\nguid: ([0-9a-f]{32})\n", meta.read_text())[1]
             for meta in metas}
    assert len(guids) == len(metas)


def test_the_samples_script_keeps_the_guid_by_which_scenes_name_it(unity_package):
    [sample] = json.loads((unity_package / "package.json").read_text())["samples"]
    meta = (unity_package / sample["path"] / "BaizeTable.cs.meta").read_text()
    assert "guid: 0c0979a9655a5231a285175e343f5e4b\n" in meta


def test_each_assembly_of_another_project_has_its_licence(unity_package):
    notices = (unity_package / "Third Party Notices.md").read_text()
    others = {path.name for path in unity_package.glob("Runtime/*.dll")
              if not path.name.startswith("Baize.")}
    assert set(re.findall(r"^## (.*)", notices, flags=re.MULTILINE)) == others


def test_each_assembly_that_is_needed_is_unitys_or_is_there_in_the_very_version(
        unity_package, mono):
    # By default, Unity does not load an assembly that names another version of a signed one.
    def describe(option, assembly):
        return subprocess.check_output([Path(mono).with_name("monodis"), option, assembly],
                                       text=True)

    present, needed = set(), set()
    for assembly in unity_package.glob("Runtime/*.dll"):
        version = re.search(r"Version:\s+(\S+)", describe("--assembly", assembly))[1]
        present.add((version, assembly.stem))
        needed.update(re.findall(r"Version=(\S+)\s+Name=(\S+)",
                                 describe("--assemblyref", assembly)))
    assert {name for _, name in needed - present} == {
        "netstandard", "System.Buffers", "System.Memory", "System.Runtime"}
