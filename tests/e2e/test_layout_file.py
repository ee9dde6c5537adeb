"""`baize create --layout`."""

import json

import pytest

LAYOUT = {
    "description": "Two zones",
    "zones": [
        {"name": "bänker", "rect": [0, 0, 300, 200.5], "budget": 50},
        {"name": "tie", "circle": [-50, 20, 40], "priority": -1, "accepts": "inside",
         "stack": True}],
    "denominations": [{"value": 5, "radius": 18}, {"value": 25.0, "radius": 20}],
    "bounds": {"rect": [-100, -100, 500, 400]},
    "players": ["throw", "pick"]}


def create(baize, content):
    (baize.folder / "a.json").write_bytes(content.encode() if isinstance(content, str) else content)
    return "create", "u", "--layout", "a.json"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"])
def test_every_key_reaches_the_table(baize, encoding):
    text = json.dumps(LAYOUT, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    baize(*create(baize, text.encode(encoding)))
    assert baize("show", "u") == (
        "Table u at sequence 1: no chips.\n"
        "Round 1 is open.\n"
        "Denominations: 5 (radius 18), 25 (radius 20).\n"
        "Bounds: rect -100 -100 500 400.\n"
        "Players may throw, pick.\n"
        "\n"
        "ZONE    SHAPE               PRIORITY  ACCEPTS  BUDGET  STACK  COUNT  VALUE\n"
        "bänker  rect 0 0 300 200.5         0  center       50  false      0      0\n"
        "tie     circle -50 20 40          -1  inside           true       0      0\n")


def test_settings_hold_and_reach_a_watcher(baize):
    baize(*create(baize, json.dumps(LAYOUT)))
    baize("place", "u", 0, 0, "--value", 25)
    assert baize.json("chips", "u")[0]["radius"] == 20
    assert "7 is not one of this table's values: 5, 25" in baize.error(
        1, "place", "u", 0, 0, "--value", 7)
    assert "give --value, since the default of 0 is not" in baize.error(1, "place", "u", 0, 0)
    assert "RADIUS must be 18 for this value" in baize.error(1, "place", "u", 0, 0, 1, "--value", 5)
    assert "the point is outside the table's bounds" in baize.error(1, "move", "u", 1, 900, 0)
    [snapshot] = baize.watch("u").events("snapshot")
    for shown in snapshot, baize.json("show", "u"):
        assert all(shown[key] == LAYOUT[key] for key in ["denominations", "players"])
        assert shown["bounds"]["width"] == 500


def test_bounds_are_drawn_unless_they_would_shrink_the_rest(baize):
    baize(*create(baize, '{"bounds": {"circle": [0, 0, 100]}}'))
    assert 'class="bounds"' in baize("render", "u", "-")
    baize("place", "u", 0, 0, 1)
    picture = baize("render", "u", "-")
    assert 'class="bounds"' not in picture and "Bounds: circle 0 0 100" in picture


@pytest.mark.parametrize("text, players", [
    ("{}", ["place", "throw", "move", "remove"]), ('{"players": []}', [])])
def test_no_list_of_rights_differs_from_an_empty_one(baize, text, players):
    baize("create", "u", "--layout", "-", stdin=text)
    assert baize.json("show", "u")["players"] == players


def test_a_mistake_has_its_place_and_creates_nothing(baize):
    zone = '{"name": "é", "rect": [0, 0, 1, 1]}'
    for content, mistake in [
            ("", "the file is empty"),
            ("[]", "line 1, column 1: must be an object"),
            ("{}\0x", "line 1, column 3: this is not JSON"),
            ("{} {}", "line 1, column 4: this is not JSON"),
            ('{"zones": [\r\n', "line 2, column 1 (zones): this is not JSON"),
            ('{"players": ["pick",]}', "line 1, column 20 (players): JSON has no comma after"),
            ("{\n  // zones\n}", "line 2, column 3: JSON has no comments"),
            (b'{"description": "\xe9"}', "line 1, column 17: the text is not UTF-8"),
            ("[" * 100000, "nested too deeply"),
            ('{\r "zone": []}', 'line 2, column 2: unknown key "zone"; use zones,'),
            ('{"zones": [], "zones": []}', 'line 1, column 15: the key "zones" is given twice'),
            ('{"zones": [{"name": "a"}]}', 'column 12 (zones[0]): needs one of "rect", "circle"'),
            ('{"zones": [{}]}', 'column 12 (zones[0]): needs "name"'),
            ('{"bounds": {"rect": [1, 2, 3]}}', "column 21 (bounds.rect): must be [x, y, width, h"),
            ('{"bounds": {"circle": [1,2,"3"]}}', "column 28 (bounds.circle[2]): must be a number"),
            ('{"bounds": {"circle": [1,2,1e999]}}', "column 28 (bounds.circle): the number is too"),
            ('{"players": ["bet"]}', "column 14 (players[0]): must be place, throw,"),
            ('{"denominations": [{"value": 0.5, "radius": 1}]}',
             "column 30 (denominations[0].value): must be a whole number"),
            # The server finds the rest.
            ('{"denominations": [{"value": 5, "radius": 0}]}',
             "line 1, column 43 (denominations[0].radius): must be at least 0.0001"),
            ('{"bounds": {"rect": [1, 2, -3, 4]}}', "column 28 (bounds.rect[2]): must be at least"),
            (f'{{"zones": [{zone}, {zone}]}}', "column 58 (zones[1].name): names the same zone")]:
        message = baize.error(1, *create(baize, content))
        assert message.startswith("baize: a.json: ") and mistake in message
    assert [table["table"] for table in baize.json("tables")] == ["t"]
