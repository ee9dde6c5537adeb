"""Throws, rounds, conditions and notes on the command line."""

import time

import pytest


@pytest.fixture
def game(baize):
    baize("zone", "set", "t", "banker", "rect", 0, 0, 30, 20)
    return baize


def test_throws_count_for_their_zone(game):
    assert game("throw", "t", "banker", "--radius", 1) == 'Threw chip 1 into "banker".\n'
    thrown = game.json(
        "throw", "t", "banker", "--radius", 2, "--value", 5, "--owner", "ann", "--count", 3)
    assert (thrown["id"], thrown["count"]) == (2, 3)
    assert [(chip["radius"], chip["owner"], chip["contacts"]) for chip in game.json("chips", "t")
            ] == [(1, "", {"banker": "inside"})] + 3 * [(2, "ann", {"banker": "inside"})]


def test_budget_and_stack(game):
    game("zone", "set", "t", "banker", "rect", 0, 0, 300, 200, "--budget", 5)
    game("zone", "set", "t", "tie", "circle", -10, 4, 5, "--stack")
    game("throw", "t", "banker", "--radius", 1, "--count", 100)
    game("throw", "t", "tie", "--radius", 1, "--count", 3)
    assert len(game.json("chips", "t", "--zone", "banker", "--state", "visible")) == 5
    assert {(chip["x"], chip["y"]) for chip in game.json("chips", "t", "--zone", "tie")} == {
        (-10, 4)}
    assert [(zone["budget"], zone["stack"]) for zone in game.json("show", "t")["zones"]] == [
        (5, False), (None, True)]


def test_a_round_from_start_to_end(game):
    watcher = game.watch("t")
    assert game("open", "t") == "Opened round 2.\n"
    game("throw", "t", "banker", "--radius", 1, "--value", 25, "--owner", "ann", "--round", 2)
    assert game("seal", "t", "--note", "banker wins") == "Sealed round 2.\n"
    assert "Round 2 is sealed.\n" in game("show", "t")
    opened = game.json("open", "t", "--clear")
    bets = [{"zone": "banker", "owner": "ann", "count": 1, "value": 25}]
    assert (opened["round"], opened["totals"]) == (3, bets)
    assert (game.json("totals", "t", "--round", 2), game.json("totals", "t")) == (bets, [])
    assert game.csv("tables")[0]["round"] == "3"
    watcher.wait_for_event("round", 3)
    assert [(event["round"], event["sealed"]) for event in watcher.events("round")] == [
        (2, False), (2, True), (3, False)]
    assert watcher.events("note") == [{"sequence": 5, "event": "note", "note": "banker wins"}]


def test_a_time_limit_seals_the_round(game):
    sentence = game("open", "t", "--seconds", 3600)
    assert "Round 2 is open until 2" in game("show", "t")
    watcher = game.watch("t")
    assert watcher.events("snapshot")[0]["deadline"] == game.json("show", "t")["deadline"] > 0
    deadline = int(game.csv("tables")[0]["deadline"])
    moment = time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(deadline // 1000))
    assert sentence == f"Opened round 2 for 3600 s, until {moment}.\n" and moment in game("tables")
    game("open", "t", "--seconds", 0.05)
    watcher.wait_for_event("round", 2)
    assert game.json("show", "t")["sealed"]
    assert game("seal", "t", "--round", 3) == "Sealed round 3.\n"
    assert "the table is in round 3, not 2" in game.error(1, "seal", "t", "--round", 2)


def test_open_gives_scripts_the_deadline_in_its_last_field(game):
    for opened in game.csv("open", "t")[0], game.json("open", "t"):
        assert list(opened)[-1] == "deadline" and not opened["deadline"]
    assert game.json("open", "t", "--seconds", 60)["deadline"] == game.json("show", "t")["deadline"]
    [opened] = game.csv("open", "t", "--seconds", 60)
    assert opened["deadline"] == game.csv("tables")[0]["deadline"]


def test_round_requires_that_round_and_open(game):
    game("place", "t", 0, 0, 1)
    game("seal", "t")
    before = game.json("show", "t")
    for words in [["place", "t", 0, 0, 1], ["throw", "t", "banker", "--radius", 1],
                  ["move", "t", 1, 0, 0], ["remove", "t", "--all"], ["import", "t", "-"],
                  ["zone", "remove", "t", "banker"], ["open", "t"], ["delete", "t"]]:
        for number, cause in [(1, "round 1 is sealed"), (2, "the table is in round 1, not 2")]:
            message = game.error(1, *words, "--round", number, stdin="x,y,radius\n0,0,1\n")
            assert message.startswith(f"baize: {cause}")
    assert game.json("show", "t") == before


@pytest.mark.parametrize("command, point", [("move", [9, 9]), ("remove", [])])
def test_exposed_spares_a_chip_that_lies_under_another(game, command, point):
    game("place", "t", 0, 0, 1)
    game("place", "t", 1, 0, 1)
    assert game.error(1, command, "t", 1, *point, "--exposed") == (
        "baize: another chip lies on chip 1\n")
    game(command, "t", 2, *point, "--exposed")
    game(command, "t", 1, *point, "--exposed")
