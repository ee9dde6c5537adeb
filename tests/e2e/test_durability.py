"""The SQLite store as an operator meets it: restarts, refusals, damage, backup and restore."""

import resource
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Event

import pytest

from harness import PATIENCE, environment, program, wait_until
from operating import metrics
from python_sample import baize_client, baize_pb2, mirror


@pytest.fixture
def store(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data" / "baize.db"


@pytest.fixture
def server(start_server, store):
    return start_server(store=store)


def run_server(*words):
    return subprocess.run([program("baize-server"), *map(str, words)], env=environment(),
                          capture_output=True, text=True, timeout=PATIENCE)


def refusal(*words):
    result = run_server("--listen", "127.0.0.1:0", "--http", "off", *words)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1), result
    return result.stderr


def back_up(store, copy):
    result = run_server("--store", store, "--backup", copy)
    assert (result.returncode, result.stderr) == (0, "")
    return copy


def restore(server, store, copy):
    server.kill()
    for file in store.parent.iterdir():
        file.unlink()
    shutil.copyfile(copy, store)
    server.start()


def execute(store, script):
    with closing(sqlite3.connect(store)) as database:
        database.executescript(script)


def values(baize, table="t"):
    return [int(chip["value"]) for chip in baize.csv("chips", table)]


def test_the_default_store_needs_no_set_up(start_server, connect):
    server = start_server()
    server.stop()
    server.options = []
    server.start()
    baize = connect(server.address)
    baize("create", "t")
    baize("place", "t", 0, 0, 1, "--value", 5)
    assert server.stop() == 0
    assert [file.name for file in server.folder.glob("baize*")] == ["baize.db"]
    server.start()
    assert values(baize) == [5]


def test_only_its_owner_can_read_a_new_store(start_server, tmp_path):
    start_server(store=tmp_path / "new.db")
    assert {file.stat().st_mode & 0o777 for file in tmp_path.glob("new.db*")} == {0o600}


def test_a_key_outlasts_a_crash_and_its_table(baize, server):
    bet = ["place", "t", 0, 0, 1, "--value", 5, "--key", "bet"]
    baize(*bet)
    repeated = baize.json(*bet)
    server.restart()
    assert baize.json(*bet) == repeated
    assert values(baize) == [5]
    assert "key was used for a different" in baize.error(1, "place", "t", 9, 9, 1, "--key", "bet")

    baize("delete", "t")
    server.restart()
    assert baize.json(*bet) == repeated
    baize("create", "t")
    assert baize.json(*bet) == repeated
    assert values(baize) == []


def test_a_watch_resumes_after_a_crash_with_no_new_snapshot(baize, server):
    watcher = baize.watch("t")
    for count in [1, 2, 3]:
        baize("place", "t", 3 * count, 0, 1)
        watcher.wait_for_event("dropped", count)
        server.restart()
        watcher.wait_for_event("caught_up", count + 1)
    assert [event["id"] for event in watcher.events("dropped")] == [1, 2, 3]
    assert len(watcher.events("snapshot")) == 1


def test_a_second_server_is_refused_and_changes_nothing(baize, store):
    before = {file: file.read_bytes() for file in store.parent.iterdir()}
    assert "another server is using it" in refusal("--store", store)
    assert {file: file.read_bytes() for file in store.parent.iterdir()} == before
    baize("place", "t", 0, 0, 1)


def test_a_refusal_is_one_line_that_names_the_file(store):
    store.write_text("x,y,radius\n")
    assert refusal("--store", store) == (
        f"baize-server: cannot use the store {store}: it is not a Baize store; name another file\n")
    assert "memory store" in refusal("--store", "memory", "--backup", store.parent / "copy")
    assert "--backup is empty" in refusal("--store", store, "--backup", "")
    assert list(store.parent.iterdir()) == [store]


def test_it_carries_on_when_the_kernel_lets_it_write_again(baize, server, store):
    unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    full = Path(f"{store}-wal").stat().st_size
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (full, unlimited[1]))
    with baize_client.Client(server.address, PATIENCE) as client:
        with pytest.raises(baize_client.Refused) as refused:
            client.drop("t", [{"at": {}, "radius": 1, "value": 1}])
    assert refused.value.refusal.code == baize_pb2.CODE_OUTCOME_UNKNOWN

    waiting = baize.start("place", "t", 0, 0, 1, "--value", 2)
    wait_until(lambda: server.log.count("cannot be loaded") > 1, "the server to try again")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert waiting.wait() == 0
    server.restart()
    assert values(baize) == [2]


@pytest.mark.parametrize("damage", [
    "UPDATE records SET bytes = zeroblob(length(bytes)) WHERE id = (SELECT max(id) FROM records)",
    "DELETE FROM heads WHERE name = 'lobby'",
    "DELETE FROM names WHERE name = 'lobby'"])
def test_a_damaged_table_is_refused_until_it_is_given_up(
        baize, server, store, damage):
    baize("create", "lobby")
    baize("place", "lobby", 0, 0, 1)
    server.stop()
    execute(store, damage)
    server.start()
    for words in [["chips", "lobby"], ["create", "lobby"], ["delete", "lobby"], ["watch", "lobby"]]:
        assert "damaged" in baize.error(1, *words)
    wait_until(lambda: 'table "lobby" is damaged' in server.log, "the damage to be logged")
    assert [row["table"] for row in baize.csv("tables")] == ["lobby", "t"]
    baize("place", "t", 0, 0, 1, "--value", 5)

    assert metrics(server)["baize_tables_damaged"] == 1

    assert "this one is sound" in baize.error(1, "delete", "t", "--damaged")
    assert "damaged" in baize.error(1, "delete", "lobby", "--damaged", "--round", 1)
    baize("delete", "lobby", "--damaged")
    assert {"baize_tables": 1, "baize_tables_damaged": 0}.items() <= metrics(server).items()
    server.restart()
    assert [row["table"] for row in baize.csv("tables")] == ["t"]
    baize("create", "lobby")
    assert (values(baize, "lobby"), values(baize)) == ([], [5])


def test_a_table_whose_damage_goes_away_is_served_again_unasked(baize, server, store):
    flip = "UPDATE records SET checksum = ~checksum"
    baize("place", "t", 0, 0, 1, "--value", 5)
    server.stop()
    execute(store, flip)
    server.start()
    assert "damaged" in baize.error(1, "chips", "t")
    execute(store, flip)
    wait_until(lambda: metrics(server).get("baize_tables_damaged") == 0, "another look")
    assert values(baize) == [5]
    assert server.log.count(" critical ") == 1


def test_a_backup_under_load_is_the_store_at_one_moment(baize, server, store, tmp_path):
    acknowledged, ending = [], Event()

    def write():
        with baize_client.Client(server.address, PATIENCE) as client:
            while not ending.is_set():
                drop = {"at": {}, "radius": 1, "value": len(acknowledged)}
                acknowledged.extend(client.drop("t", [drop]))

    backups = []
    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write)
        try:
            for number in range(3):
                wait_until(lambda: len(acknowledged) > 50 * (number + 1), "some changes")
                least = len(acknowledged)
                backups.append((least, back_up(store, tmp_path / f"copy-{number}")))
        finally:
            ending.set()
        writer.result()
    assert sorted(tmp_path.glob("copy-*")) == [copy for _, copy in backups]
    server.restart()
    assert len(values(baize)) == len(acknowledged)

    for least, copy in backups:
        restore(server, store, copy)
        found = values(baize)
        assert len(found) >= least and found == list(range(len(found)))


def test_a_cursor_from_after_the_backup_gets_a_snapshot(baize, server, store, tmp_path):
    def catch_up():
        with baize_client.Client(server.address, PATIENCE) as client:
            client.watch(picture)
        return picture.cursor()

    picture = mirror.Mirror("t")
    copy = back_up(store, tmp_path / "copy")
    baize("place", "t", 0, 0, 1, "--owner", "first")
    cursors = [catch_up()]
    # Owners are no part of the checksum, so the epoch alone tells these tables apart.
    for owner in ["second", "third"]:
        restore(server, store, copy)
        baize("place", "t", 0, 0, 1, "--owner", owner)
        cursors.append(catch_up())
        assert [chip.owner for chip in picture.chips.values()] == [owner]
    assert len({(cursor.sequence, cursor.checksum) for cursor in cursors}) == 1
    assert len({cursor.epoch for cursor in cursors}) == 3

    server.restart()
    assert catch_up() == cursors[-1]


def test_allowances_outlast_a_kill_and_lapse_in_a_restore(server, store, tmp_path):
    def call(**request):
        with baize_client.Client(server.address, PATIENCE) as client:
            return client.call(table="rich", **request)

    def allowance(owner):
        return call(get_allowance={"owner": owner}).allowance.value

    def grant(owner):
        call(conditions={"round": 1}, grant_allowances={"grants": [{"owner": owner, "value": 50}]})

    call(create_table={"settings": {"allowances": True}})
    grant("ann")
    copy = back_up(store, tmp_path / "copy")
    server.kill()
    server.start()
    assert allowance("ann") == 50
    restore(server, store, copy)
    assert allowance("ann") == 0
    grant("bob")
    server.restart()
    assert (allowance("ann"), allowance("bob")) == (0, 50)


def test_a_backup_beside_the_old_log_is_refused(baize, server, store, tmp_path):
    copy = back_up(store, tmp_path / "copy")
    baize("place", "t", 0, 0, 1)
    server.kill()
    shutil.copyfile(copy, store)
    assert "baize.db-wal beside it" in refusal("--store", store)
    assert store.read_bytes() == copy.read_bytes()
