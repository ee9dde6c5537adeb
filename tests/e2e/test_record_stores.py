"""Records on real stores: through kills, backups, copies, takeovers and damage."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from exchanges import ask
from harness import wait_until
from operating import run_server, verdict
from test_stored_formats import FIXTURES

OWNERS = 700


def play(server):
    """Leaves a deleted table and a live one on record, with rows in chunks and in the journal."""
    crowd = [{"at": {"x": 3 * n}, "radius": 1, "value": n, "owner": f"p{n}"} for n in range(OWNERS)]
    one_round = [{"change": {"drops": crowd}}, {"seal": {}},
                 {"announce": {"result": "7"}, "conditions": {"round": 1}},
                 {"open_round": {"clear": True}}, {"change": {"drops": crowd[:2]}}]
    create = {"create_table": {"settings": {"record_days": 1}}}
    steps = [create, *one_round, {"delete_table": {}}, create, *one_round]
    assert not any("refusal" in reply
                   for reply in ask(server.address, [{"table": "t"} | step for step in steps]))


def read(server):
    """Gives each round's record, bets and sealed totals."""
    def call(**query):
        return ask(server.address, [{"table": "t"} | query])[0]

    found = []
    for record in call(list_rounds={"all_epochs": True})["rounds"]["rounds"]:
        name = {"epoch": record["epoch"], "round": record["number"]}
        totals = call(get_totals=name)["totals"]["totals"] if record["sealed"] else []
        found.append((record, call(list_bets=name)["bets"]["bets"], totals))
    assert [(len(bets), len(totals)) for _, bets, totals in found] == [
        (2, 0), (2 * OWNERS, OWNERS), (4, 0), (2 * OWNERS, OWNERS)]
    return found


def as_restored(records):
    (newest, *rest), *older = records
    return [(newest | {"restored": True}, *rest), *older]


def test_a_kill_a_backup_and_a_copy_keep_them(start_server, start_node, postgres, tmp_path):
    server = start_server(store=tmp_path / "a.db")
    play(server)
    records = read(server)
    run_server("--store", tmp_path / "a.db", "--backup", tmp_path / "backup.db")
    server.kill()
    server.start()
    assert read(server) == records
    server.stop()
    assert read(start_server(store=tmp_path / "backup.db")) == as_restored(records)

    assert run_server("--store", postgres.url, "--copy-from", tmp_path / "a.db").returncode == 0
    assert read(start_node()) == records
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        (expiries,), = database.execute("SELECT count(*) FROM expiries")
    assert int(postgres.sql("SELECT count(*) FROM baize.expiries")) == expiries > 0


def test_a_takeover_and_new_epochs_keep_them(start_node, postgres, link):
    first, second = start_node(lease=2), start_node(lease=2)
    play(first)
    records = read(first)
    first.kill()
    wait_until(lambda: verdict(link(second).call(table="t", get_summary={})) == "ok", "a takeover")
    assert read(second) == records
    second.stop()
    assert run_server("--store", postgres.url, "--new-epochs").returncode == 0
    assert read(start_node()) == as_restored(records)


@pytest.mark.parametrize("damage, code", [
    ("UPDATE documents SET bytes = zeroblob(length(bytes))", "TABLE_DAMAGED"),
    ("DELETE FROM documents", "RECORD_NOT_FOUND")])
def test_a_damaged_record_is_refused_and_the_table_plays_on(start_server, tmp_path, link, damage,
                                                            code):
    server = start_server(store=tmp_path / "a.db")
    play(server)
    server.stop()
    with closing(sqlite3.connect(tmp_path / "a.db")) as database, database:
        database.execute(damage + " WHERE substr(key, 1, 1) = CAST('b' AS BLOB)")
    server.start()
    client = link(server)
    assert verdict(client.call(table="t", list_bets={"round": 1})) == code
    assert verdict(client.call(table="t", seal={})) == "ok"


def test_the_seals_of_format_1_move_out_of_the_journal(start_server, tmp_path):
    store = shutil.copyfile(FIXTURES / "format-1.sqlite", tmp_path / "copy.db")
    server = start_server(store=store)
    queries = [{"table": table, query: body} for table in ["main", "cleared"]
               for query, body in [("get_totals", {"round": 1}), ("list_rounds", {})]]
    answers = ask(server.address, queries)
    assert [[(record["number"], record["sealed"], record["count"]) for record in
             answer["rounds"]["rounds"]] for answer in answers[1::2]] == [
        [("2", False, "0"), ("1", True, "4")], [("1", True, "1")]]
    server.kill()
    server.start()
    assert ask(server.address, queries) == answers
