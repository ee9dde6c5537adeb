"""House rules on the command line: `zone set`, `set`, `allow`, `totals` and their output."""

import json
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"
RULES = {"min": 10, "max": 100, "max_total": 150, "group": "winner"}
LAYOUT = {
    "zones": [{"name": "dragon", "rect": [0, 0, 20, 10], **RULES},
              {"name": "tiger", "rect": [30, 0, 20, 10], "group": "winner"},
              {"name": "tie", "circle": [25, 20, 5]}],
    "max": 200, "max_total": 1000}


def lay_out(baize, layout, *options):
    return baize.json("set", "t", "--layout", "-", *options, stdin=json.dumps(layout))


def bet(zone, value, owner="ann"):
    return "throw", "t", zone, "--radius", 1, "--value", value, "--owner", owner


def rules_of(zone):
    return {rule: zone[rule] for rule in RULES}


def test_zone_set_gives_rules_that_show_and_watch_print_last(baize):
    watcher = baize.watch("t")
    baize("zone", "set", "t", "dragon", "rect", 0, 0, 20, 10,
          "--min", 10, "--max", 100, "--max-total", 150, "--group", "winner")
    baize("zone", "set", "t", "tie", "circle", 25, 20, 5)
    assert baize("show", "t", "--format", "csv") == (
        "zone,shape,priority,accepts,budget,stack,count,value,min,max,max_total,group\n"
        "dragon,rect 0 0 20 10,0,center,,false,0,0,10,100,150,winner\n"
        "tie,circle 25 20 5,0,center,,false,0,0,,,,\n")
    watcher.wait_for_event("zone_set", 2)
    for zones in baize.json("show", "t")["zones"], watcher.events("zone_set"):
        assert list(map(rules_of, zones)) == [RULES, dict.fromkeys(RULES)]


def test_people_see_only_the_rules_that_are_set(baize):
    lay_out(baize, {"zones": [{"name": "a", "circle": [0, 0, 1], "max": 5}], "max": 200,
                    "max_total": 900, "allowances": True})
    lines = baize("show", "t").splitlines()
    assert "House rules: max 200 for each owner, max 900 in all, allowances are on." in lines
    assert lines[-2].split()[-2:] == ["VALUE", "MAX"]


def test_a_broken_rule_is_told_in_the_servers_words_for_a_player(baize):
    lay_out(baize, LAYOUT)
    baize(*bet("dragon", 70))
    for words, facts in [(bet("dragon", 5, "bob"), ["dragon", "10"]),
                         (bet("dragon", 40), ["dragon", "100", "30"]),
                         (bet("dragon", 90, "bob"), ["dragon", "150", "80"]),
                         (bet("tiger", 10), ["dragon", "tiger"]),
                         (bet("tie", 140), ["200", "130"])]:
        message = baize.error(1, *words)
        assert all(fact in message for fact in facts), message
        assert "drops" not in message and not message.startswith(("baize: the chip", "baize: --"))
    assert len(baize.json("chips", "t")) == 1


def test_an_import_names_the_line_that_breaks_a_rule(baize):
    lay_out(baize, LAYOUT)
    message = baize.error(1, "import", "t", "-",
                          stdin="x,y,radius,value,owner\n25,20,1,5,bob\n5,5,1,101,ann\n")
    assert "line 3: " in message and "100" in message


@pytest.mark.parametrize("options, mistake", [
    (["--min", 50, "--max", 10], "baize: --min:"), (["--group", "g" * 65], "baize: --group")])
def test_a_bad_rule_is_named_by_its_option(baize, options, mistake):
    assert mistake in baize.error(1, "zone", "set", "t", "z", "circle", 0, 0, 1, *options)


@pytest.mark.parametrize("layout, mistake", [
    ({"max": -1}, "column 9 (max): must be a whole number"),
    ({"max_total": "1,000"}, "column 15 (max_total): must be a whole number"),
    ({"allowances": "yes"}, "column 16 (allowances): must be true or false"),
    ({"min": 5}, 'column 2: unknown key "min"'),
    ({"zones": [{"group": 1, "name": "a", "circle": [0, 0, 1]}]},
     "column 22 (zones[0].group): must be text"),
    ({"zones": [{"min": 50, "max": 10, "name": "a", "circle": [0, 0, 1]}]},
     "column 20 (zones[0].min): ")])
def test_a_bad_rule_in_a_layout_has_its_place_and_changes_nothing(baize, layout, mistake):
    assert mistake in baize.error(1, "set", "t", "--layout", "-", stdin=json.dumps(layout))
    assert baize.json("show", "t")["sequence"] == 1


def test_set_replaces_everything_but_the_chips_and_a_watch_carries_on(baize):
    baize("zone", "set", "t", "old", "rect", 0, 0, 9, 9)
    baize("place", "t", 5, 5, 1, "--value", 500)
    watcher = baize.watch("t")
    assert lay_out(baize, LAYOUT, "--key", "k") == {"table": "t", "sequence": 4, "repeated": False}
    assert lay_out(baize, LAYOUT, "--key", "k")["repeated"]
    watcher.wait_for_event("snapshot", 2)
    for shown in watcher.events("snapshot")[1], baize.json("show", "t"):
        assert (shown["max"], shown["max_total"], shown["allowances"]) == (200, 1000, False)
        assert [(zone["zone"], zone["value"]) for zone in shown["zones"]] == [
            ("dragon", 500), ("tie", 0), ("tiger", 0)]

    baize(*bet("tiger", 5, "bob"))
    watcher.wait_for_event("dropped")
    assert watcher.events("dropped")[0]["zone"] == "tiger"

    lay_out(baize, {})
    shown = baize.json("show", "t")
    assert (shown["zones"], shown["max"], shown["count"]) == ([], None, 2)


def test_set_needs_a_table(baize):
    assert "baize create" in baize.error(1, "set", "nowhere", "--layout", "-", stdin="{}")


def test_allow_grants_for_the_current_round_unless_told(baize):
    assert '"allowances": true' in baize.error(1, "allow", "t", "ann", 50)
    lay_out(baize, LAYOUT | {"allowances": True})
    baize("open", "t")
    assert "allowance" in baize.error(1, *bet("tie", 5))
    assert baize("allow", "t", "ann", 50) == (
        'Allowed "ann" 50 in round 2, in place of 0; their stake is 0.\n')
    baize(*bet("tie", 30))
    assert "20" in baize.error(1, *bet("tie", 25))

    granted = {"owner": "ann", "allowance": 80, "earlier": 50, "stake": 30, "round": 2,
               "table": "t", "sequence": 6}
    assert baize.json("allow", "t", "ann", 80, "--key", "k") == granted | {"repeated": False}
    assert baize.json("allow", "t", "ann", 80, "--key", "k", "--round", 2) == (
        granted | {"repeated": True})

    assert "30" in baize.error(1, "allow", "t", "ann", 29)
    assert "baize: OWNER" in baize.error(1, "allow", "t", "o" * 65, 5)
    assert "round 2" in baize.error(1, "allow", "t", "ann", 90, "--round", 1)
    baize("seal", "t")
    assert "sealed" in baize.error(1, "allow", "t", "ann", 90)
    assert "baize: --clear must be" in baize.error(1, "open", "t")


def test_totals_for_one_owner_or_zone(baize):
    lay_out(baize, LAYOUT)
    for words in bet("dragon", 10), bet("dragon", 20, ""), bet("tie", 30):
        baize(*words)
    baize("place", "t", -50, 0, 1, "--value", 40, "--owner", "bob")
    baize("seal", "t")

    def values(*options):
        return [row["value"] for row in baize.json("totals", "t", *options)]

    for when in [], ["--round", 1]:
        assert values(*when, "--owner", "ann") == [10, 30]
        assert values(*when, "--zone", "dragon") == [20, 10]
        assert values(*when, "--zone", "tie", "--owner", "ann") == [30]
        assert values(*when, "--owner", "") == [20]
        assert values(*when, "--zone", "") == [40]
        assert values(*when, "--owner", "nobody") == []


def test_render_shows_limits_and_keeps_a_group_as_text(baize):
    lay_out(baize, LAYOUT)
    baize("zone", "set", "t", "side", "circle", 0, 20, 5, "--group", "</title><script>&\x01")
    picture = ElementTree.fromstring(baize("render", "t", "-"))
    assert [text.text for text in picture.findall(f".//{SVG}text[@class='limits']")] == [
        "min 10 · max 100"]
    assert "House rules: max 200 for each owner, max 1000 in all" in picture.itertext()
    fills = {zone.findtext(f"{SVG}title"): zone.get("fill")
             for zone in picture.findall(f".//{SVG}g[@class='zone']")}
    assert "side: no chips; group </title><script>&\\u0001" in fills
    dragon = fills["dragon: no chips; min 10, max 100 for each owner, max 150 in all, group winner"]
    assert len({dragon, fills["tiger: no chips; group winner"], fills["tie: no chips"]}) == 3
