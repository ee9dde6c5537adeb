"""`baize rounds` and `baize bets`, and the export for an auditor."""

import json
import signal
import time

import pytest

from harness import Relay
from python_sample import baize_client, baize_pb2

LAYOUT = {"zones": [{"name": "dragon", "rect": [0, 0, 9, 9]}], "record_days": 30}
INCOMPLETE = "INCOMPLETE: the rest of this list is missing"


def create(baize, table="r"):
    """Returns the new table's epoch."""
    baize("create", table, "--layout", "-", stdin=json.dumps(LAYOUT))
    return baize.json("show", table)["epoch"]


def bet(baize, owner, value, *options):
    baize("throw", "r", "dragon", "--radius", 1, "--owner", owner, "--value", value, *options)


def pick(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


@pytest.fixture
def server(start_server):
    """Its pages are so short that every list takes several."""
    return start_server("--max-page-size", 2)


@pytest.fixture
def game(baize):
    """The table `r`, after a round with a result, one that was replaced, and a third's start."""
    create(baize)
    bet(baize, "ann", 5, "--key", "first")
    bet(baize, "bob", 20, "--count", 2)
    baize("seal", "r")
    baize("announce", "r", "dragon")
    baize("remove", "r", "--owner", "bob")
    baize("open", "r")
    bet(baize, "bob", 7)
    baize("open", "r", "--clear")
    bet(baize, "ann", 1)
    return baize


def test_show_gives_the_term_of_the_records(game):
    assert "Rounds and bets are kept for 30 days.\n" in game("show", "r")
    assert [game.json("show", table)["record_days"] for table in "rt"] == [30, None]


@pytest.mark.parametrize("days", [-1, 0.5, "30", 36_501])
def test_a_bad_term_has_its_place_in_the_layout(baize, days):
    assert "line 1, column 17 (record_days): " in baize.error(
        1, "create", "r", "--layout", "-", stdin=json.dumps({"record_days": days}))


def test_rounds_come_newest_first(game):
    assert game("rounds", "r", "--format", "csv").startswith(
        "round,opened,sealed,announced,result,void,count,value,epoch,restored\n")
    rounds = game.json("rounds", "r")
    assert pick(rounds, "round", "result", "void", "count", "value") == [
        (3, None, False, None, None), (2, None, True, None, None), (1, "dragon", False, 3, 45)]
    assert rounds[0]["sealed"] is None and rounds[0]["announced"] is None
    first = rounds[2]
    assert 0 < first["opened"] <= first["sealed"] <= first["announced"]
    assert time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(first["opened"] // 1000)) in game(
        "rounds", "r")
    for count in range(1, 5):
        assert game.json("rounds", "r", "--last", count) == rounds[:count]


def test_the_export_has_every_round_oldest_first(game):
    assert game("bets", "r", "--format", "csv").startswith(
        "round,sequence,time,subject,key,zone,owner,count,value,epoch,counter,carried,after_seal\n")
    assert pick(game.csv("bets", "r"), "round", "owner", "count", "value", "carried") == [
        ("1", "ann", "1", "5", "false"), ("1", "bob", "2", "40", "false"),
        ("1", "bob", "-2", "-40", "false"),
        ("2", "ann", "1", "5", "true"), ("2", "bob", "1", "7", "false"),
        ("2", "ann", "-1", "-5", "false"), ("2", "bob", "-1", "-7", "false"),
        ("3", "ann", "1", "1", "false")]
    assert pick([row for row in game.json("bets", "r") if row["after_seal"]],
                "round", "value") == [(1, -40)]


def test_bets_keep_to_a_round_an_owner_or_a_key(game):
    def values(*options):
        return [row["value"] for row in game.json("bets", "r", *options)]

    assert values("--round", 1) == [5, 40, -40]
    assert values("--owner", "bob") == [40, -40, 7, -7]
    assert values("--round", 2, "--owner", "ann") == [5, -5]
    assert pick(game.json("bets", "r", "--key", "first"), "sequence", "key", "zone") == [
        (2, "first", "dragon")]
    assert game("bets", "r", "--owner", "cho") == "No bets.\n"
    assert "`baize rounds` lists" in game.error(1, "bets", "r", "--round", 4)


def test_records_outlast_their_table_and_are_told_apart_by_epoch(game):
    old = game.json("show", "r")["epoch"]
    game("delete", "r")
    old_rounds, old_bets = game.json("rounds", "r"), game.json("bets", "r")
    assert (len(old_rounds), len(old_bets)) == (3, 9)
    new = create(game)
    bet(game, "cho", 9)

    assert pick(game.json("rounds", "r"), "epoch", "round") == [
        (new, 1), (old, 3), (old, 2), (old, 1)]
    assert game.json("rounds", "r", "--epoch", old) == old_rounds
    new_bets = game.json("bets", "r", "--round", 1)
    assert pick(new_bets, "epoch", "owner") == [(new, "cho")]
    assert game.json("bets", "r") == old_bets + new_bets
    assert game.json("bets", "r", "--epoch", old) == old_bets
    assert game.json("bets", "r", "--epoch", old, "--round", 1) == old_bets[:3]
    assert pick(game.json("totals", "r", "--epoch", old, "--round", 1), "owner", "value") == [
        ("ann", 5), ("bob", 40)]


def test_rounds_whose_bets_are_not_kept_are_never_passed_over_in_silence(baize):
    baize("place", "t", 0, 0, 1)
    assert "table t keeps no bets" in baize.error(1, "bets", "t", "--format", "csv")
    assert "record_days" in baize.error(1, "bets", "t", "--round", 1)
    assert "nowhere" in baize.error(1, "bets", "nowhere")

    baize("set", "t", "--layout", "-", stdin=json.dumps(LAYOUT))
    baize("open", "t")
    export = baize.run("bets", "t", "--format", "json")
    assert (export.returncode, export.stderr) == (
        0, "baize: this leaves out 1 round whose bets are not kept\n")
    assert pick(json.loads(export.stdout), "round", "carried") == [(2, True)]


def test_users_text_stays_text_and_a_negative_number_a_number(start_server, connect, tmp_path):
    secret = ["--secret-file", tmp_path / "secret"]
    baize = connect(start_server(*secret).address)
    token = ["--token", baize("token", "--role", "dealer", "--subject", "@cmd", *secret).strip()]
    baize("create", "r", "--layout", "-", *token, stdin=json.dumps(LAYOUT))
    bet(baize, "-5", 5, *token)
    baize("remove", "r", "--all", "--key", "=A1\x1b", *token)
    removal = baize.csv("bets", "r", *token)[1:]
    assert pick(removal, "subject", "key", "owner", "value") == [
        ("'@cmd", "'=A1\x1b", "'-5", "-5")]
    assert "=A1\\u001B" in baize("bets", "r", *token)


def test_a_players_export_waits_out_the_rate_limit(start_server, connect, tmp_path):
    secret = ["--secret-file", tmp_path / "secret"]
    server = start_server(*secret, "--max-requests-per-second", 20, "--max-request-burst", 2)
    baize = connect(server.address)
    dealer, player = (baize("token", "--role", role, "--subject", "ann", *secret).strip()
                      for role in ["dealer", "player"])
    with baize_client.Client(server.address, token=dealer) as client:
        client.command("r", create_table={"settings": {"record_days": 1}})
        for _ in range(10):
            client.command("r", open_round={"clear": True})
            client.command("r", change={"drops": [
                {"at": {}, "radius": 1, "owner": owner} for owner in ["ann", "bob"]]})

    # The two share one subject's rate, so each is refused for what the other has used.
    exports = [baize.start("bets", "r", "--format", "json", "--token", player) for _ in range(2)]
    for export in exports:
        assert export.wait() == 0, export.errors
        assert [row["owner"] for row in json.loads("".join(export.lines))] == 19 * ["ann"]


def export_with_mishap(server, connect, mishap, form="csv"):
    """Runs an export, and calls `mishap` with its process just as it asks for round 2."""
    exports, has_happened = [], []

    def on_request(frame):
        # These requests are so short that their length takes one byte.
        request = baize_pb2.Request.FromString(frame[1:])
        if request.list_bets.round == 2 and not has_happened:
            has_happened.append(True)
            mishap(exports[0].process)

    with Relay(server.address, on_request) as relay:
        exports.append(connect(relay.address).start("bets", "r", "--format", form))
        assert exports[0].wait() == 1
    assert exports[0].errors.startswith(
        "baize: the export is incomplete: it stopped in round 2, after 1 of 3 rounds: ")
    return exports[0]


@pytest.mark.parametrize("mishap", [
    pytest.param(lambda server, _: server.kill(), id="the server is lost"),
    # The memory store comes back empty, so the round is gone as if it had expired.
    pytest.param(lambda server, _: server.restart(), id="the round is gone"),
    pytest.param(lambda _, process: process.send_signal(signal.SIGINT), id="Ctrl-C")])
def test_an_export_that_stops_early_says_so_in_its_last_line(game, server, connect, mishap):
    first_round = game("bets", "r", "--round", 1, "--format", "csv").splitlines()
    export = export_with_mishap(server, connect, lambda process: mishap(server, process))
    assert export.lines == [*first_round, INCOMPLETE]


def test_an_export_that_stops_early_is_not_json(game, server, connect):
    export = export_with_mishap(server, connect, lambda _: server.restart(), "json")
    assert export.lines[0] == "[" and "]" not in export.lines
