"""The command line itself: options, variables, help, and a server that is not there."""

import re
import socket
import subprocess

import pytest

from harness import PATIENCE

COMMANDS = ["create", "tables", "delete", "place", "import", "move", "remove", "zone", "zone set",
            "zone remove", "show", "totals", "chips", "hit", "watch", "render", "throw", "open",
            "seal", "set", "allow", "token", "bench", "announce", "rounds", "bets"]


@pytest.fixture
def offline(connect):
    """The command, aimed at a port that is reserved and does not listen."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield connect(f"127.0.0.1:{reserved.getsockname()[1]}")


def test_version(offline):
    assert re.fullmatch(r"baize \d+\.\d+\.\d+\n", offline("--version"))


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_examples(offline, command):
    text = offline(*command.split(), "--help")
    assert f"Examples:\n  baize {command}" in text
    assert "BAIZE_SERVER" in text
    assert offline("help", *command.split()) == text
    assert offline("--format", "csv", "help", *command.split()) == text


@pytest.mark.parametrize("words, mistake", [
    ([], "a command is required; see `baize --help`"),
    (["plase", "t"], 'unknown command "plase"'),
    (["help", "plase"], 'unknown command "plase"'),
    (["help", "zone", "add"], 'unknown command "add"; see `baize zone --help`'),
    (["render", "t", "x.PNG"], 'render writes SVG, not PNG: name the file "x.svg"'),
    (["throw", "t", "z", "--count", 0], "--count must be a whole number from 1"),
    (["throw", "t", "z", "--count", 2, "--round", 0], "--round must be a whole number from 1"),
    (["open", "t", "--seconds", 0], "--seconds must be from 0.001 to 4294967"),
    (["zone", "set", "t", "z", "circle", 1, 2, 3, "--budget", -1], "--budget must be a whole"),
    (["zone"], "a command is required; see `baize zone --help`"),
    (["tables", "--colour"], 'unknown option "--colour"'),
    (["show", "t", "tables"], 'unexpected argument "tables"'),
    (["place", "t", 1], "Y is required; see `baize place --help`"),
    (["place", "t", "one", 2, 3], 'X must be a number such as 12 or -0.5, not "one"'),
    (["place", "t", 1, "nan", 3], "Y must be a number"),
    (["place", "t", 1, 2, "1e999"], "RADIUS must be a number"),
    (["place", "t", 1, 2, 3, "--value", -1], "--value must be a whole number"),
    (["place", "t", 1, 2, 3, "--value", 2 ** 53], "--value must be a whole number"),
    (["place", "t", 1, 2, 3, "--owner", b"\xff"], '--owner must be text in UTF-8, not "\\xFF"'),
    (["place", "t", 1, 2, 3, "--tag", "a", "--tag", "b"], "--tag is given more than once"),
    (["place", "t", 1, 2, 3, "--tag"], "--tag"),
    (["place", "t", 1, 2, 3, "--key", ""], "--key must be 1 to 64 bytes"),
    (["import", "t", "no.csv", "--encoding", "ansi"], "--encoding must be a name that `iconv"),
    (["import", "t", "no.csv", "--encoding", ""], "--encoding must be a name that `iconv"),
    (["remove", "t"], "say what to remove"),
    (["remove", "t", 1, "--all"], "say what to remove"),
    (["remove", "t", "--all", "--owner", "ann"], "say what to remove"),
    (["remove", "t", "--all=false"], "all"),
    (["hit", "t", "circle", 1, 2], "a circle takes 3 numbers, X Y RADIUS, not 2"),
    (["zone", "set", "t", "z", "point", 1, 2], "SHAPE must be circle, rect or polygon"),
    (["hit", "t", "polygon"], "ring 1 needs X Y for each of 3 or more points, and has 0 numbers"),
    (["hit", "t", "polygon", 0, 0, 1, 1], "ring 1 needs X Y for each of 3 or more points, and has"),
    (["hit", "t", "polygon", 0, 0, 1, 0, 0, 1, 1], "ring 1 needs X Y for each"),
    (["hit", "t", "polygon", 0, 0, 1, 0, 0, 1, "/"], "ring 2 needs X Y for each"),
    (["hit", "t", "polygon", 0, 0, 1, 0, 0, 1, "/", 0, 0, 1, "nan", 0, 1],
     'Y of point 2 of ring 2 must be a number such as 12 or -0.5, not "nan"'),
    (["zone", "set", "t", "z", "circle", 1, 2, 3, "--max-total", -1], "--max-total must be a"),
    (["zone", "set", "t", "z", "circle", 1, 2, 3, "--group", b"\xff"], "--group must be text"),
    (["announce", "t"], "give either a RESULT or --void"),
    (["announce", "t", "dragon", "--void"], "give either a RESULT or --void"),
    (["announce", "t", ""], 'RESULT must be some text, not ""'),
    (["announce", "t", b"\xff"], "RESULT must be text in UTF-8"),
    (["announce", "t", "dragon", "--key", ""], "--key must be 1 to 64 bytes"),
    (["rounds", "t", "--last", 0], "--last must be a whole number from 1"),
    (["bets", "t", "--epoch", "old"], "--epoch must be a whole number from 1"),
    (["set", "t"], "--layout is required"),
    (["allow", "t", "ann"], "VALUE is required"),
    (["allow", "t", "ann", 0.5], "VALUE must be a whole number"),
    (["allow", "t", "ann", 5, "--key", ""], "--key must be 1 to 64 bytes"),
    (["zone", "set", "t", "z", "circle", 1, 2, 3, "--priority", 0.5], "--priority must be a whole"),
    (["chips", "t", "--state", "buried"], "--state must be exposed, partial, covered or visible"),
    (["tables", "--format", "xml"], "--format must be table, csv or json"),
    (["tables", "--server", "7340"], "--server must be HOST:PORT"),
])
def test_wrong_usage_is_found_before_connecting(offline, words, mistake):
    assert mistake in offline.error(2, *words)


def test_a_bad_variable_is_named(offline):
    assert "BAIZE_FORMAT must be" in offline.error(2, "tables", variables={"BAIZE_FORMAT": "xml"})


@pytest.mark.parametrize("words", [
    ["tables"], ["place", "t", 0, 0, 1], ["import", "t", "-"], ["watch", "t"],
    ["render", "t", "t.svg"]])
def test_an_unreachable_server_gets_advice(offline, words):
    message = offline.error(1, *words, stdin="x,y,radius\n0,0,1\n")
    assert offline.address in message and "start baize-server" in message
    assert not (offline.folder / "t.svg").exists()


def test_a_port_that_never_answers_is_given_up(connect):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "--server" in connect(f"127.0.0.1:{silent.getsockname()[1]}").error(1, "tables")


def test_global_options_work_anywhere_and_override_variables(baize, offline):
    options = ["--server", baize.address, "--format", "csv"]
    words = ["zone", "set", "t", "z", "circle", 0, 0, 1]
    for place in range(len(words) + 1):
        output = offline(*words[:place], *options, *words[place:],
                         variables={"BAIZE_FORMAT": "xml"})
        assert output.startswith("zone,table,sequence,repeated\nz,t,")
    assert baize("chips", "t", variables={"BAIZE_FORMAT": "json"}) == "[]\n"


def test_negative_numbers_need_no_escaping(baize):
    baize("zone", "set", "t", "z", "rect", "-.5", "-5e-1", 1, 1, "--priority", -2)
    baize("place", "t", "-.5", "-5e-1", "+1", "--tag", "-.5")
    [chip] = baize.json("hit", "t", "point", "-1.", "-.5e0")
    assert (chip["x"], chip["y"], chip["tag"], chip["zone"]) == (-0.5, -0.5, "-.5", "z")


@pytest.mark.parametrize("name", ["++", "[a,b]", "set", "show", "{}"])
def test_names_are_never_taken_for_syntax(baize, name):
    baize("zone", "set", "t", name, "circle", 0, 0, 1)
    baize("place", "t", 0, 0, 1, "--owner", name)
    assert baize.json("totals", "t") == [{"zone": name, "owner": name, "count": 1, "value": 0}]


def test_a_name_may_start_with_a_dash_after_two_dashes(baize):
    assert baize("create", "--", "-a") == "Created table -a.\n"


def test_output_that_cannot_be_written_is_a_failure(baize):
    with open("/dev/full", "wb") as full:
        process = baize.popen("tables", stdout=full, stderr=subprocess.PIPE)
    assert b"cannot write" in process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 1
