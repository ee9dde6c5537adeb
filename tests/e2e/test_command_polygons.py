"""Polygons on the command line, in layouts and in pictures."""

import json
import math
import re
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"
FRAME = "polygon 0 0 90 0 90 90 0 90 / 30 30 60 30 60 60 30 60"
FRAME_RINGS = [[[0, 0], [90, 0], [90, 90], [0, 90]], [[30, 30], [60, 30], [60, 60], [30, 60]]]
TRIANGLE = [[-0.5, 0], [9, 0], [0, 9]]


def many_points(count):
    return [[round(100 * math.cos(index), 4), round(100 * math.sin(index), 4)]
            for index in range(count)]


def test_a_slash_starts_a_ring_that_makes_a_hole(baize):
    baize("zone", "set", "t", "frame", *FRAME.split())
    for place in 10, 45:
        baize("place", "t", place, place, 1)
    assert [chip["zone"] for chip in baize.json("chips", "t")] == ["frame", None]
    assert [chip["id"] for chip in baize.json("hit", "t", *FRAME.split())] == [1]


def test_a_polygon_is_shown_as_it_was_typed(baize):
    watcher = baize.watch("t")
    baize("zone", "set", "t", "frame", *FRAME.split())
    baize("zone", "set", "t", "small", "polygon", "-.5", 0, 9, 0, 0, 9)
    assert [zone["shape"] for zone in baize.csv("show", "t")] == [FRAME, "polygon -0.5 0 9 0 0 9"]
    watcher.wait_for_event("zone_set")
    for zone in baize.json("show", "t")["zones"][0], watcher.events("zone_set")[0]:
        assert zone["shape"] == {"kind": "polygon", "rings": FRAME_RINGS}
    table = baize("show", "t")
    assert "polygon of 8 points in 2 rings" in table and "polygon -0.5 0 9 0 0 9" in table


def test_the_servers_refusal_names_the_point(baize):
    words = ["polygon", 0, 0, 9, 0, 0, 9, "/", 0, 0, 9, 0, 0, 1e6]
    for command in ["zone", "set", "t", "z"], ["hit", "t"]:
        assert "baize: Y of point 3 of ring 2 must be" in baize.error(1, *command, *words)
    message = baize.error(1, "hit", "t", "polygon", *sum(many_points(1025), []))
    assert "1024" in message and "probe" not in message


def test_a_layout_takes_one_ring_or_several(baize):
    baize("set", "t", "--layout", "-", stdin=json.dumps({
        "zones": [{"name": "a", "polygon": FRAME_RINGS}, {"name": "b", "polygon": TRIANGLE}],
        "bounds": {"polygon": TRIANGLE}}))
    shown = baize.json("show", "t")
    assert [zone["shape"]["rings"] for zone in shown["zones"]] == [FRAME_RINGS, [TRIANGLE]]
    assert shown["bounds"] == {"kind": "polygon", "rings": [TRIANGLE]}
    baize("place", "t", 4, 4, 1)
    assert "outside the table's bounds" in baize.error(1, "place", "t", 5, 5, 1)


@pytest.mark.parametrize("command, ending", [
    (["create", "u"], "nothing was created\n"), (["set", "t"], "nothing was changed\n")])
def test_a_mistake_in_a_layouts_polygon_has_its_place(baize, command, ending):
    for polygon, mistake in [
            (5, ": must be a list in [ ], not 5"),
            ([0, 0, 9, 0, 0, 9], "[0]): must be [x, y], not 0"),
            ([{"x": 0, "y": 0}], "[0]): must be [x, y], not an object"),
            ([[0, 0], [9, 0, 0], [0, 9]], "[1]): must be [x, y], not a list of 3"),
            ([[0, 0], [9, "NaN"], [0, 9]], '[1][1]): must be a number, not "NaN"'),
            ([[0, 0], [9, math.nan], [0, 9]], "[1]): must be a number, and JSON has no NaN"),
            ([[0, 0], [-math.inf, 0], [0, 9]], "[1]): must be a number, and JSON has no NaN"),
            ([TRIANGLE, 7], "[1]): must be a list"),
            # The server finds the rest.
            ([], "polygon): "),
            (TRIANGLE[:2], "polygon): "),
            ([TRIANGLE, TRIANGLE[:2]], "polygon[1]): "),
            ([[0, 0], [1e6, 0], [0, 9]], "polygon[1][0]): must be"),
            ([TRIANGLE, [[0, 0], [9, 0], [0, 1e6]]], "polygon[1][2][1]): must be"),
            (many_points(1025), "1024")]:
        for layout, key in [({"zones": [{"name": "a", "polygon": polygon}]}, "zones[0].polygon"),
                            ({"bounds": {"polygon": polygon}}, "bounds.polygon")]:
            message = baize.error(1, *command, "--layout", "-", stdin=json.dumps(layout))
            assert re.search(rf"line 1, column \d+ \({re.escape(key)}", message), message
            assert mistake in message and message.endswith(ending)
    assert [(table["table"], table["sequence"]) for table in baize.json("tables")] == [("t", 1)]


def test_render_fills_rings_by_parity_and_prints_the_name_at_the_centre(baize):
    baize("set", "t", "--layout", "-", stdin=json.dumps({
        "zones": [{"name": "frame", "polygon": FRAME_RINGS, "stack": True}],
        "bounds": {"polygon": [[-9, -9], [200, -9], [-9, 200]]}}))
    baize("throw", "t", "frame", "--radius", 1)
    picture = ElementTree.fromstring(baize("render", "t", "-"))
    path = picture.find(f".//{SVG}g[@class='zone']/{SVG}path")
    assert path.get("fill-rule") == "evenodd"
    assert [ring.count("L") for ring in path.get("d").split("M")[1:]] == [3, 3]
    assert picture.find(f".//{SVG}g[@class='bounds']/{SVG}path").get("d").count("L") == 2

    # A stack lies at the zone's centre, and the first text is the one that is printed on the felt.
    stack = picture.find(f".//{SVG}g[@class='chip']/{SVG}circle")
    name = picture.find(f".//{SVG}text")
    assert name.text == "frame" and name.get("x") == stack.get("cx")
    assert 0 < float(name.get("y")) - float(stack.get("cy")) < float(name.get("font-size")) / 2


@pytest.mark.parametrize("numbers", ["5 5 5 5 5 5", "0 0 9 9 4 4", "0 0 9 9 9 0 0 9"])
def test_render_copes_with_no_area_and_with_crossings(baize, numbers):
    baize("zone", "set", "t", "odd", "polygon", *numbers.split())
    text = baize("render", "t", "-")
    assert "odd" in [label.text for label in ElementTree.fromstring(text).iter(f"{SVG}text")]
    assert not re.search(r"\b(nan|inf)\b", text)
