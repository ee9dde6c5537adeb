"""scripts/demo, on the programs that are already built, and the transcript in the README."""

import contextlib
import os
import pty
import re
import shlex
import signal
import subprocess
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from harness import PATIENCE, environment, program, wait_until
from operating import get

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAMS = Path(program("baize")).parent


class Demo:
    """The script in a process group of its own, with its own folders to work in."""

    def __init__(self, folder, cleanup):
        self.folder = folder / "a user's folder"
        self.temporary = folder / "temporary files"
        self.folder.mkdir()
        self.temporary.mkdir()
        self._cleanup = cleanup

    def start(self, *options, stdout=subprocess.PIPE, **variables):
        variables = {"BAIZE_BIN": str(PROGRAMS), "TMPDIR": str(self.temporary)} | variables
        self.process = self._cleanup.enter_context(subprocess.Popen(
            [REPOSITORY / "scripts" / "demo", "--picture", "my table.svg", *options],
            cwd=self.folder, env=environment(variables), start_new_session=True, text=True,
            stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE))
        self._cleanup.callback(self._signal_group, signal.SIGKILL)
        return self

    def finish(self):
        """Returns the status, output and errors of a run that must leave nothing behind."""
        output, errors = self.process.communicate(timeout=5 * PATIENCE)
        # One whose parent was killed with it counts until the system has collected it.
        wait_until(lambda: not self._signal_group(0), "the last process to go")
        assert list(self.temporary.iterdir()) == []
        return self.process.returncode, output, errors

    def _signal_group(self, number):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)
            return True
        return False


@pytest.fixture
def demo(tmp_path, cleanup):
    return Demo(tmp_path, cleanup)


def test_a_whole_run_whatever_the_users_own_settings(demo, server, connect):
    status, output, errors = demo.start(
        BAIZE_SERVER=server.address, BAIZE_FORMAT="json", BAIZE_MAX_TABLE_CHIPS="1").finish()
    assert (status, errors) == (0, "")
    buried = int(re.search(r"in all, 2000 drops and (\d+) burials", output).group(1))
    assert re.search(rf": 2000 chips worth .* {buried} covered", output)
    assert f"Drew {2000 - buried} visible chips and 4 zones" in output
    assert 10 < output.count(" buries ") < 20
    assert re.findall(r"^  Round (\d): .*\n    ann staked", output, re.MULTILINE) == list("234")
    assert [path.name for path in demo.folder.iterdir()] == ["my table.svg"]
    assert ElementTree.parse(demo.folder / "my table.svg").getroot().tag.endswith("}svg")

    baize = connect(server.address)
    assert baize.json("tables") == []
    suggested = re.findall(r"^  \S+/baize (.*)$", output, re.MULTILINE)
    assert "covered" in "".join(baize(*shlex.split(line)) for line in suggested[:-1])


@pytest.mark.parametrize("send, stop", [
    (os.killpg, signal.SIGINT), (os.killpg, signal.SIGHUP), (os.kill, signal.SIGTERM),
], ids=["Ctrl-C", "a closed terminal", "kill"])
def test_an_interruption_leaves_nothing(demo, cleanup, send, stop):
    screen, terminal = pty.openpty()
    cleanup.callback(os.close, screen)
    cleanup.callback(os.close, terminal)
    os.set_blocking(screen, False)
    demo.start(stdout=terminal)
    shown = bytearray()

    def chips_are_landing():
        with contextlib.suppress(BlockingIOError):
            shown.extend(os.read(screen, 4096))
        return b"lands" in shown

    wait_until(chips_are_landing, "the first chip")
    send(demo.process.pid, stop)
    assert demo.finish()[0] == 128 + stop
    assert list(demo.folder.iterdir()) == []


def test_serve_keeps_a_game_running_until_it_is_interrupted(demo, connect):
    demo.start("--serve")
    told = "".join(demo.process.stdout.readline() for _ in range(4))
    found = re.search(r"Open http://(\S+)/ .*--server (\S+) ", told, re.DOTALL)
    assert found, told
    assert get(SimpleNamespace(http_address=found[1]), "/healthz").status == 200
    baize = connect(found[2])
    wait_until(lambda: baize.csv("chips", "baccarat") and baize.csv("chips", "roulette"), "bets")
    assert len(baize.csv("chips", "demo")) == 2000

    def bets_go_on_past_refusals():
        return len(baize.csv("chips", "dragon-tiger")) > 40

    def has_a_result():
        return any(row["result"] for row in baize.csv("rounds", "dragon-tiger"))

    wait_until(bets_go_on_past_refusals, "bets at Dragon Tiger")
    baize("seal", "dragon-tiger")
    wait_until(has_a_result, "a result")
    os.killpg(demo.process.pid, signal.SIGINT)
    assert demo.finish()[::2] == (130, "")


def test_a_server_that_does_not_start_is_quoted(demo, tmp_path):
    (tmp_path / "baize").symlink_to(PROGRAMS / "baize")
    (tmp_path / "baize-server").write_text("#!/bin/sh\necho out of felt >&2\nexit 1\n")
    (tmp_path / "baize-server").chmod(0o755)
    assert demo.start(BAIZE_BIN=str(tmp_path)).finish() == (
        1, "", "out of felt\ndemo: the server did not start\n")


@pytest.mark.parametrize("options, status, words", [
    (["--loud"], 2, "Usage: scripts/demo"), (["--picture"], 2, "Usage: scripts/demo"),
    (["--picture", "nowhere/a.svg"], 1, "cannot write a picture")])
def test_wrong_usage_starts_nothing(demo, options, status, words):
    result = demo.start(*options).finish()
    assert result[:2] == (status, "") and words in result[2]


def test_the_transcript_in_the_readme_is_true(server, connect):
    baize = connect(server.address)
    steps = re.findall(
        r"^\$ baize (.*)\n((?:[^$`\n].*\n|\n)*)", (REPOSITORY / "README.md").read_text(),
        re.MULTILINE)
    assert len(steps) > 5
    for command, shown in steps:
        assert baize(*shlex.split(command)) == shown
