"""Each subcommand that changes or queries a table."""

import pytest

from harness import Relay

HEADER = "id,x,y,radius,value,owner,tag,state,zone,contacts\n"


@pytest.fixture
def game(baize):
    """Chip 1 lies under 2, which 3 overlaps. Chip 4 is in no zone."""
    baize("zone", "set", "t", "tie", "circle", 3, 0, 1, "--priority", -1, "--accepts", "touch")
    baize("zone", "set", "t", "banker", "rect", -2, -2, 4, 4)
    baize("place", "t", 0, 0, 0.5, "--value", 5, "--owner", "ann")
    baize("place", "t", 0, 0, 1, "--value", 25, "--owner", "bob", "--tag", "late")
    baize("place", "t", 1.5, 0, 1, "--value", 100, "--owner", "ann")
    baize("place", "t", -100000, 50, 0.0001)
    return baize


def ids(chips):
    return [chip["id"] for chip in chips]


def test_create_tables_and_delete(baize):
    assert baize("create", "a") == "Created table a.\n"
    baize("place", "a", 0, 0, 1, "--value", 7)
    assert baize("tables") == (
        "TABLE  SEQUENCE  COUNT  EXPOSED  PARTIAL  COVERED  VALUE  ROUND  SEALED  DEADLINE\n"
        "a             2      1        1        0        0      7      1  false\n"
        "t             1      0        0        0        0      0      1  false\n")
    assert baize("delete", "a") == "Deleted table a.\n"
    assert [table["table"] for table in baize.json("tables")] == ["t"]


def test_chips_in_csv(game):
    assert game("chips", "t", "--format", "csv") == HEADER + (
        "1,0,0,0.5,5,ann,,covered,banker,banker:inside\n"
        "2,0,0,1,25,bob,late,partial,banker,banker:inside\n"
        "3,1.5,0,1,100,ann,,exposed,banker,banker:center tie:touch\n"
        "4,-100000,50,0.0001,0,,,exposed,,\n")


def test_chips_in_json(game):
    assert game.json("chips", "t")[2:] == [
        {"id": 3, "x": 1.5, "y": 0, "radius": 1, "value": 100, "owner": "ann", "tag": "",
         "state": "exposed", "zone": "banker", "contacts": {"banker": "center", "tie": "touch"}},
        {"id": 4, "x": -100000, "y": 50, "radius": 0.0001, "value": 0, "owner": "", "tag": "",
         "state": "exposed", "zone": None, "contacts": {}}]


def test_chips_filters(game):
    for options, expected in [
            (["--state", "covered"], [1]),
            (["--state", "visible"], [2, 3, 4]),
            (["--state", "covered", "--state", "partial"], [1, 2]),
            (["--zone", "banker", "--owner", "ann"], [1, 3]),
            (["--zone", ""], [4]),
            (["--owner=", "--state", "exposed"], [4]),
            (["--tag", "late"], [2])]:
        assert ids(game.json("chips", "t", *options)) == expected, options


def test_hit_lists_topmost_first(game):
    assert ids(game.json("hit", "t", "point", 0.5, 0)) == [3, 2, 1]
    assert ids(game.json("hit", "t", "circle", 3.5, 0, 1)) == [3]
    assert ids(game.json("hit", "t", "rect", -3, -1, 2, 2)) == [2]


def test_an_empty_result_is_no_error(baize):
    assert baize("hit", "t", "point", 0, 0, "--format", "csv") == HEADER
    assert baize.json("totals", "t") == []
    assert baize("chips", "t") == "No chips.\n"


def test_show(game):
    assert game("show", "t") == (
        "Table t at sequence 7: 4 chips worth 130 (2 exposed, 1 partial, 1 covered).\n"
        "Round 1 is open.\n"
        "Players may place, throw, move, remove.\n"
        "\n"
        "ZONE    SHAPE           PRIORITY  ACCEPTS  BUDGET  STACK  COUNT  VALUE\n"
        "banker  rect -2 -2 4 4         0  center           false      3    130\n"
        "tie     circle 3 0 1          -1  touch            false      0      0\n")
    shown = game.json("show", "t")
    assert (shown["count"], shown["covered"], shown["value"]) == (4, 1, 130)
    assert shown["zones"][1]["shape"] == {"kind": "circle", "x": 3, "y": 0, "radius": 1}
    assert [row["value"] for row in game.csv("show", "t")] == ["130", "0"]


def test_totals(game):
    assert game("totals", "t", "--format", "csv") == (
        "zone,owner,count,value\n,,1,0\nbanker,ann,2,105\nbanker,bob,1,25\n")


def test_move_lifts_a_chip_to_the_top(game):
    assert game("move", "t", 1, "-.25", "-5e-1") == "Moved chip 1.\n"
    top = game.json("chips", "t")[-1]
    assert (top["id"], top["x"], top["y"], top["state"]) == (1, -0.25, -0.5, "exposed")


def test_remove_in_each_way(game):
    removed = game.json("remove", "t", "--zone", "banker", "--owner", "bob")
    assert removed["totals"] == [{"zone": "banker", "owner": "bob", "count": 1, "value": 25}]
    assert game("remove", "t", 1, 4).startswith("Removed 2 chips worth 5.\n")
    assert game("remove", "t", "--tag", "late") == "Removed 0 chips.\n"
    assert game.json("remove", "t", "--all")["value"] == 100
    assert game.json("chips", "t") == []


def test_zone_remove_reassigns_chips(game):
    assert game("zone", "remove", "t", "banker") == 'Removed zone "banker".\n'
    assert [chip["zone"] for chip in game.json("chips", "t")] == [None, None, "tie", None]


def test_a_key_makes_each_change_safe_to_repeat(baize):
    for number, words in enumerate([
            ["create", "u"], ["place", "u", 0, 0, 1], ["move", "u", 1, 2, 2], ["remove", "u", 1],
            ["zone", "set", "u", "z", "circle", 0, 0, 1], ["zone", "remove", "u", "z"],
            ["delete", "u"]]):
        first = baize.json(*words, "--key", number)
        assert not first["repeated"]
        assert baize.json(*words, "--key", number) == first | {"repeated": True}
    assert "already done" in baize("delete", "u", "--key", 6)
    assert "new --key" in baize.error(1, "create", "u", "--key", 6)


def test_a_lost_reply_places_one_chip_and_goes_unnoticed(baize, connect):
    cuts = iter([True])
    with Relay(baize.address, lambda frame: b"ann" in frame and next(cuts, False)) as relay:
        assert connect(relay.address)("place", "t", 0, 0, 1, "--owner", "ann") == "Placed chip 1.\n"
    assert next(cuts, "used") == "used"
    assert ids(baize.json("chips", "t")) == [1]


def test_lists_hold_every_page(start_server, connect):
    baize = connect(start_server("--max-page-size", 2).address)
    for name in "abcde":
        baize("create", name)
        baize("place", "a", 0, 0, 1, "--owner", name)
    assert [table["table"] for table in baize.json("tables")] == list("abcde")
    assert [total["owner"] for total in baize.json("totals", "a")] == list("abcde")
    assert ids(baize.json("chips", "a")) == [1, 2, 3, 4, 5]
    assert ids(baize.json("hit", "a", "point", 0, 0)) == [5, 4, 3, 2, 1]


def test_refusals_name_their_cause_and_change_nothing(game):
    before = game.json("show", "t")
    for words, cause in [
            (["create", "t"], "already"),
            (["create", "a b"], "TABLE"),
            (["place", "nowhere", 0, 0, 1], "baize create"),
            (["chips", "nowhere", "--format", "csv"], "baize create"),
            (["place", "t", 0, 0], "no denominations to take a radius from, so give RADIUS"),
            (["place", "t", 0, 0, -1], "baize: RADIUS must be at least 0.0001\n"),
            (["place", "t", 100001, 0, 1], "baize: X must be at most 100000\n"),
            (["place", "t", 0, 0, 1, "--owner", "a" * 65], "baize: --owner: the limit is 64"),
            (["place", "t", 0, 0, 1, "--note", "a" * 1025], "baize: --note: the limit is 1024"),
            (["throw", "t", "tie"], "so give --radius"),
            (["throw", "t", "tie", "--radius", -1], "baize: --radius must be at least"),
            (["throw", "t", "tie", "--radius", 1, "--count", 10 ** 12], "the limit is 10000 chips"),
            (["chips", "t", "--zone", "z"], 'baize: there is no zone "z"'),
            (["zone", "set", "t", "", "circle", 0, 0, 1], "baize: NAME is empty"),
            (["totals", "t", "--round", 1], "baize: round 1 has not been sealed yet"),
            (["move", "t", 99, 0, 0], "99"),
            (["remove", "t", 1, 99], "99"),
            (["zone", "remove", "t", "player"], "baize show"),
            (["hit", "t", "rect", 0, 0, -1, 1], "baize: WIDTH must be at least 0")]:
        assert cause in game.error(1, *words), words
    assert game.json("show", "t") == before


def test_text_stays_text_in_a_terminal(baize):
    hostile = "\x1b[2J\r\u202e"
    outputs = [baize("zone", "set", "t", hostile, "circle", 0, 0, 5),
               baize("place", "t", 0, 0, 1, "--owner", hostile, "--tag", hostile),
               baize("show", "t"), baize("chips", "t"), baize("totals", "t"),
               baize("chips", "t", "--format", "json"), baize("remove", "t", "--all"),
               baize.error(1, "zone", "remove", "t", hostile + "?")]
    assert not set("".join(outputs)) & set("\x1b\r\u202e")
    assert "\\u001B[2J\\r\\u202E" in outputs[3]
