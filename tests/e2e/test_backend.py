"""The sample back end on a real server, one mishap at a time.

Where a test needs to know the cards, it stops the back end and announces them itself, as another
instance would have.
"""

import itertools
import subprocess
import sys

import pytest

from casino import BACKEND, HOUSE, TABLE, Casino, code
from harness import PATIENCE, environment
from harness.tokens import sign

DRAGON_WINS = "KH 7S"
UNTOUCHED = {"ann": 1000, HOUSE: 0}
WON = {"ann": 1100, HOUSE: -100}


@pytest.fixture
def casino(tmp_path, start_server, cleanup):
    casino = Casino(tmp_path, start_server, cleanup)
    casino.seat("ann", 1000, 300)
    return casino


def bet_on_dragon(casino, after=None):
    """Has the back end open a round and ann bet 100 in it. It then stops the back end."""
    casino.start_backend()
    conditions = casino.next_round(after)
    casino.wait_until(lambda: casino.allowance("ann", conditions), "ann's allowance")
    assert code(casino.bet("ann", conditions, "dragon", 100)) == "ok"
    casino.stop_backends()
    return conditions


def announce(casino, conditions, result=DRAGON_WINS):
    assert code(casino.call(conditions=conditions, seal={})) == "ok"
    assert code(casino.call(conditions=conditions, announce={"result": result})) == "ok"


def holdings_after_recovery(casino, conditions):
    """Runs the back end until it has paid the round and ann may bet in a new one."""
    casino.start_backend()
    casino.wait_until_paid(conditions)
    later = casino.next_round(after=conditions)
    assert casino.wait_until(lambda: casino.allowance("ann", later), "ann's allowance") == 300
    return casino.holdings()


def record_of(casino, conditions):
    query = {"epoch": conditions["epoch"], "round": conditions["round"]}
    return casino.call(list_bets=query)["bets"]["round"]


def run_to_its_end(casino):
    result = subprocess.run(
        [sys.executable, "-B", BACKEND / "main.py", "run", casino.url], cwd=casino.folder,
        env=environment(), capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode == 1
    return result.stderr


def test_a_player_bets_only_what_is_reserved_and_a_latecomer_is_admitted(casino):
    casino.start_backend()
    conditions = casino.next_round()
    assert casino.wait_until(lambda: casino.allowance("ann", conditions), "a grant") == 300
    assert code(casino.bet("ann", conditions, "dragon", 500)) == "OVER_ALLOWANCE"
    assert code(casino.call("ann", table="another", get_summary={})) == "FORBIDDEN"

    casino.seat("bob", 40, 300)
    assert casino.wait_until(lambda: casino.allowance("bob", conditions), "a grant") == 40
    assert casino.lobby("balances") == "ann: 700 free, 300 reserved\nbob: 0 free, 40 reserved\n"


def test_the_table_is_the_one_that_the_command_makes_of_the_layout(casino, connect):
    bet_on_dragon(casino)
    connect(casino.server.address)(
        "create", "model", "--layout", BACKEND.parents[1] / "layouts" / f"{TABLE}.json",
        variables={"BAIZE_TOKEN": sign("dealer")})
    ours, model = (casino.call(table=name, get_summary={})["summary"] for name in (TABLE, "model"))
    assert ours["zones"] == model["zones"]
    assert ours["settings"] == model["settings"] | {"allowances": True, "record_days": 90}


def test_the_time_limit_ends_a_round_and_the_back_end_deals_it(casino):
    casino.start_backend(betting_seconds=0.2)
    casino.wait_until(lambda: "dealt" in casino.log.read_text(), "a deal")
    assert "result" in casino.call(list_bets={"round": 2})["bets"]["round"]


def test_it_pays_the_result_on_record_and_deals_no_other(casino):
    conditions = bet_on_dragon(casino)
    announce(casino, conditions)
    assert holdings_after_recovery(casino, conditions) == WON
    assert "dealt" not in casino.log.read_text()


def test_a_kill_at_each_moment_of_a_payment_leaves_it_paid_once(casino):
    conditions = bet_on_dragon(casino)
    announce(casino, conditions)
    backend = casino.start_backend(lifetimes=itertools.count(1))
    casino.wait_until_paid(conditions)
    assert casino.holdings() == WON
    assert backend.kills >= 8


@pytest.mark.parametrize("commands", [
    [{"announce": {"voided": True}}],
    [{"open_round": {"clear": True}}],
    [{"seal": {}}, {"open_round": {"clear": True}}],
    [{"delete_table": {}}],
    [{"seal": {}}, {"delete_table": {}}],
], ids=["void", "replaced", "sealed and replaced", "deleted", "sealed and deleted"])
def test_a_round_that_ends_with_no_result_is_refunded(casino, commands):
    conditions = bet_on_dragon(casino)
    for command in commands:
        assert code(casino.call(conditions=conditions, **command)) == "ok"
    casino.lobby("leave", "ann")
    casino.start_backend()
    casino.wait_until_paid(conditions)
    assert casino.lobby("balances") == "ann: 1000 free, 0 reserved\nthe house: 0 free, 0 reserved\n"


def test_a_deleted_table_is_paid_from_its_record_and_its_round_numbers_come_again(casino):
    first = bet_on_dragon(casino)
    announce(casino, first)
    assert code(casino.call(delete_table={})) == "ok"

    second = bet_on_dragon(casino)
    assert second["round"] == first["round"] and second["epoch"] != first["epoch"]
    announce(casino, second)
    assert holdings_after_recovery(casino, second) == {"ann": 1200, HOUSE: -200}


@pytest.mark.parametrize("is_sealed", [False, True])
def test_a_restored_round_with_no_result_is_void(casino, is_sealed):
    conditions = bet_on_dragon(casino)
    if is_sealed:
        casino.call(seal={})
    casino.back_up()
    announce(casino, conditions)
    casino.restore()
    assert holdings_after_recovery(casino, conditions) == UNTOUCHED
    record = record_of(casino, conditions)
    assert (record["epoch"], record["restored"], record["voided"]) == (
        conditions["epoch"], True, True)


def test_a_restored_round_with_a_result_is_paid(casino):
    conditions = bet_on_dragon(casino)
    announce(casino, conditions)
    casino.back_up()
    casino.restore()
    assert holdings_after_recovery(casino, conditions) == WON


@pytest.mark.parametrize("has_result", [False, True])
def test_a_restore_pays_nothing_again_and_refunds_the_round_that_it_lost(casino, has_result):
    paid = bet_on_dragon(casino)
    if has_result:
        announce(casino, paid)
    casino.back_up()
    announce(casino, paid)
    lost = bet_on_dragon(casino, after=paid)
    assert casino.holdings() == WON

    # The back end runs through this restore, and finds that the epoch has changed under it.
    casino.start_backend()
    casino.restore()
    casino.wait_until_paid(lost)
    again = casino.next_round(after=paid | {"epoch": casino.call(get_summary={})["epoch"]})
    assert again["round"] == lost["round"] and again["epoch"] != lost["epoch"]
    casino.wait_until(lambda: casino.allowance("ann", again), "ann's allowance")
    assert casino.holdings() == WON
    assert casino.select("SELECT round, cents FROM reservations") == [(int(again["round"]), 300)]


def test_it_stops_rather_than_pay_a_stake_that_it_did_not_reserve(casino):
    conditions = bet_on_dragon(casino)
    grants = [{"owner": "ann", "value": 600}]
    casino.call(conditions=conditions, grant_allowances={"grants": grants})
    assert code(casino.bet("ann", conditions, "dragon", 500)) == "ok"
    announce(casino, conditions)
    assert "ann staked more than was reserved" in run_to_its_end(casino)
    assert casino.holdings() == {"ann": 1000}


def test_it_stops_if_its_secret_is_wrong(casino):
    (casino.folder / "secret").write_text("not the secret that the server has been given\n")
    assert "CODE_BAD_TOKEN" in run_to_its_end(casino)
