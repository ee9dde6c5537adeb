"""What docs/game-guide.md tells a back end that bets for its players holds on a real server."""

import time

import pytest

from casino import Casino, code

ZONES = [{"name": f"zone {number}",
          "shape": {"rect": {"x": 100 * number, "y": 0, "width": 90, "height": 90}}}
         for number in range(5)]


@pytest.fixture
def start_casino(tmp_path, start_server, cleanup):
    return lambda *options: Casino(tmp_path, start_server, cleanup, *options)


def conditions_after(reply):
    assert code(reply) == "ok", reply
    return {"epoch": reply["epoch"], "round": reply["round"]}


def create(casino):
    return conditions_after(
        casino.call(create_table={"zones": ZONES, "settings": {"record_days": 1}}))


def throw(owner="ann", zone="zone 0"):
    return {"zone": zone, "value": 500, "radius": 1, "owner": owner}


def bet(conditions, name, is_timed=True):
    key = {"name": name} | ({"first_sent": int(time.time() * 1000) - 1000} if is_timed else {})
    return {"key": key, "conditions": conditions | {"open": True}, "change": {"drops": [throw()]}}


def verdict(casino, request):
    reply = casino.call(**request)
    return code(reply), reply.get("refusal", {}).get("settles")


def is_on_record(casino, request):
    conditions = request["conditions"]
    rows = casino.rows("list_bets", epoch=conditions["epoch"], round=conditions["round"],
                       key=request["key"]["name"])
    return any(row["subject"] == "pit" for row in rows)


def test_within_the_key_time_a_later_try_settles_a_bet(start_casino):
    casino = start_casino()
    conditions = create(casino)
    arrived, lost = bet(conditions, "arrived"), bet(conditions, "lost")
    casino.call(**arrived)
    casino.call(seal={})
    casino.server.restart()
    assert casino.call(**arrived)["repeated_key"]
    assert verdict(casino, lost) == ("SEALED", "SETTLES_FOR_GOOD")


def test_after_the_key_time_only_the_record_settles_a_bet(start_casino):
    casino = start_casino("--key-seconds", 4)
    conditions = create(casino)
    timed, lost = bet(conditions, "timed"), bet(conditions, "lost")
    untimed = bet(conditions, "untimed", is_timed=False)
    assert code(casino.call(**timed)) == code(casino.call(**untimed)) == "ok"
    casino.call(seal={})
    casino.wait_until(lambda: code(casino.call(**untimed)) != "ok", "the keys to be forgotten")

    assert verdict(casino, untimed) == ("SEALED", "SETTLES_NOTHING")
    assert verdict(casino, timed) == verdict(casino, lost) == ("KEY_TOO_OLD", "SETTLES_NOTHING")
    assert is_on_record(casino, timed) and is_on_record(casino, untimed)
    assert not is_on_record(casino, lost)


def test_after_a_restore_the_record_of_the_old_epoch_settles_a_bet(start_casino):
    casino = start_casino()
    conditions = create(casino)
    kept, timed = bet(conditions, "kept"), bet(conditions, "timed")
    untimed = bet(conditions, "untimed", is_timed=False)
    casino.call(**kept)
    casino.back_up()
    assert code(casino.call(**timed)) == code(casino.call(**untimed)) == "ok"
    lost_round = conditions_after(casino.call(open_round={"clear": True}))
    casino.restore()

    assert verdict(casino, timed) == ("WRONG_EPOCH", "SETTLES_FOR_GOOD")
    assert verdict(casino, untimed) == ("WRONG_EPOCH", "SETTLES_NOTHING")
    assert is_on_record(casino, kept)
    assert not is_on_record(casino, timed) and not is_on_record(casino, untimed)
    assert code(casino.call(list_bets=lost_round)) == "RECORD_NOT_FOUND"


def test_the_record_of_a_deleted_table_settles_a_bet(start_casino):
    casino = start_casino()
    conditions = create(casino)
    arrived, lost = bet(conditions, "arrived"), bet(conditions, "lost")
    casino.call(**arrived)
    casino.call(delete_table={})
    assert code(casino.call(**lost)) == "TABLE_NOT_FOUND"
    assert is_on_record(casino, arrived) and not is_on_record(casino, lost)


def test_a_key_outlives_its_table_unless_it_holds_the_epoch(start_casino):
    casino = start_casino()

    def open_round(name, **request):
        return casino.call(key={"name": name}, open_round={"clear": True}, **request)

    old = create(casino)
    open_round(f"open-{old['epoch']}-2", conditions=old)
    open_round("open-3")
    casino.call(delete_table={})
    new = create(casino)

    assert conditions_after(open_round("open-3"))["epoch"] == old["epoch"]
    opened = open_round(f"open-{new['epoch']}-2", conditions=new)
    assert conditions_after(opened) == new | {"round": "2"}


def test_the_steps_of_a_round_can_be_repeated_with_no_key(start_casino):
    casino = start_casino()
    opening = {"conditions": create(casino), "open_round": {"clear": True, "milliseconds": 50}}
    before = casino.call(ping={})["pong"]["time"]
    opened = casino.call(**opening)
    assert int(opened["change"]["deadline"]) >= int(before) + 50
    assert code(casino.call(**opening)) == "WRONG_ROUND"

    casino.wait_until(lambda: casino.call(get_summary={})["summary"]["round"]["sealed"], "the seal")
    conditions = conditions_after(opened)
    for command in [{"seal": {}}, {"announce": {"result": "first"}}] * 2:
        assert code(casino.call(conditions=conditions, **command)) == "ok"
    refusal = casino.call(conditions=conditions, announce={"result": "second"})["refusal"]
    assert refusal["announced"]["result"] == "first"


def test_a_large_reply_to_a_dealer_uses_up_no_more_keys(start_casino):
    rounds = 10
    casino = start_casino("--max-keys", 2 * rounds)
    conditions = create(casino)
    drops = [throw(f"player {number}", zone["name"]) for number in range(100) for zone in ZONES]
    for number in range(rounds):
        assert code(casino.call(key={"name": f"bets-{number}"}, change={"drops": drops})) == "ok"
        reply = casino.call(
            key={"name": f"open-{number}"}, conditions=conditions, open_round={"clear": True})
        conditions = conditions_after(reply)
        assert len(reply["change"]["removed"]) == len(drops)
