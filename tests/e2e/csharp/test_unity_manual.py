"""Follows docs/unity.md from its first script to chips on the screen, with a stand-in for Unity."""

import json
import re
import shlex
from pathlib import Path

import pytest

from background import Background
from projects import CSHARP, VERSION
from python_sample import REPOSITORY

PAGE = (REPOSITORY / "docs" / "unity.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, flags=re.DOTALL)


def test_the_page_names_the_present_package():
    assert f"`com.baize.client-{VERSION}.tgz`" in PAGE


def test_the_first_script_bets_and_the_sample_shows_the_table(
        new_project, unity_package, mono, server, connect, tmp_path, cleanup):
    project = new_project([Path(__file__).with_name("Scene.cs"),
                           *(CSHARP / "unity" / "StandIn").glob("*.cs"),
                           *(unity_package / "Samples~").rglob("*.cs")])
    (project.folder / "FirstBet.cs").write_text(blocks("csharp")[0])
    program = project.build_from_unity_package(unity_package)

    baize = connect(server.address)
    (tmp_path / "client-sample").symlink_to(REPOSITORY / "client-sample")
    create, throw = (shlex.split(block)[1:] for block in blocks("sh"))
    baize(*create)
    scene = Background([mono, program, server.address], tmp_path, cleanup)

    def logged(start):
        return [line.removeprefix(start) for line in scene.lines if line.startswith(start)]

    scene.wait_for(lambda: logged("The bet: ") and logged("Chip 1 "), "the first bet")
    [chip] = baize.csv("chips", "baccarat")
    assert (chip["zone"], chip["owner"], chip["value"]) == ("banker", "ann", "25")
    assert logged("The bet: ") == ["Accepted"]
    assert logged("Chip 1 ") == [f"lands at {chip['x']}, {chip['y']}"]

    baize(*throw)
    chips = baize.csv("chips", "baccarat")
    places = [pytest.approx([float(chip["x"]), -float(chip["y"])], abs=0.001)
              for chip in chips if chip["state"] != "covered"]
    assert len(places) < len(chips)
    scene.wait_for(lambda: any(json.loads(line) == places for line in logged("Sprites: ")[-1:]),
                   "the sprites to lie where the visible chips do")
    assert scene.finish() == ""
