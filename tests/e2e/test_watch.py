"""`baize watch`."""

import csv
import signal
import subprocess

import pytest

from harness import PATIENCE, wait_until


def test_every_change_is_a_line(baize):
    baize("place", "t", 0, 0, 1, "--value", 5)
    watcher = baize.watch("t")
    for words in [["place", "t", 0, 0, 2], ["move", "t", 2, 2, 0], ["remove", "t", 2],
                  ["place", "t", 1, 0, 1], ["zone", "set", "t", "z", "circle", -1, 0, 1],
                  ["zone", "remove", "t", "z"], ["remove", "t", "--all"], ["delete", "t"]]:
        baize(*words)
    assert (watcher.wait(), watcher.errors) == (0, "")
    assert [(event["sequence"], event["event"], event.get("id")) for event in watcher.events()] == [
        (2, "snapshot", None), (2, "caught_up", None),
        (3, "dropped", 2), (3, "covered", 1),
        (4, "uncovered", 1), (4, "moved", 2),
        (5, "removed", 2), (5, "exposed", 1),
        (6, "dropped", 3), (6, "partial", 1),
        (7, "zone_set", None), (7, "reassigned", 1), (7, "reassigned", 3), (7, "total", None),
        (8, "zone_removed", None), (8, "reassigned", 1), (8, "reassigned", 3),
        (9, "cleared", None),
        (10, "cleared", None), (10, "deleted", None)]
    assert [chip["value"] for chip in watcher.events("snapshot")[0]["chips"]] == [5]
    assert watcher.events("covered") == [{"sequence": 3, "event": "covered", "id": 1, "by": 2}]


def test_the_other_formats(baize):
    table = baize.start("watch", "t")
    sheet = baize.start("watch", "t", "--format", "csv")
    wait_until(lambda: len(table.lines) == 2 and len(sheet.lines) == 3, "both to catch up")
    baize("place", "t", -1, 0, 1, "--owner", "=a b")
    baize("delete", "t")
    assert table.wait() == sheet.wait() == 0
    assert table.lines[2] == (
        '     2  dropped      id=1 x=-1 y=0 radius=1 value=0 owner="=a b" state=exposed')
    row = list(csv.DictReader(sheet.lines))[2]
    assert (row["event"], row["x"], row["owner"]) == ("dropped", "-1", "'=a b")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_cleanly(baize, stop):
    watcher = baize.watch("t")
    watcher.process.send_signal(stop)
    assert (watcher.wait(), watcher.errors) == (0, "")


def test_a_closed_pipe_ends_it_even_on_a_quiet_table(baize):
    process = baize.popen("watch", "t", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    while b"caught_up" not in process.stdout.readline():
        assert process.poll() is None
    process.stdout.close()
    assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


def test_a_missing_table_is_refused(baize):
    assert "baize create" in baize.error(1, "watch", "nowhere")


def test_it_rides_through_a_restart(baize, server):
    watcher = baize.watch("t")
    server.kill()
    wait_until(lambda: "lost the connection" in watcher.errors, "word of the loss")
    # The memory store forgets the table, so the watcher is held until it is there again.
    watcher.process.send_signal(signal.SIGSTOP)
    server.start()
    baize("create", "t")
    watcher.process.send_signal(signal.SIGCONT)
    watcher.wait_for_event("caught_up", 2)
    baize("place", "t", 0, 0, 1)
    watcher.wait_for_event("dropped")
    assert watcher.errors.splitlines()[1:] == [f"baize: connected to {server.address} again"]


def test_a_signal_ends_it_while_the_server_is_away(baize, server):
    watcher = baize.watch("t")
    assert server.stop() == 0
    wait_until(lambda: "lost the connection" in watcher.errors, "word of the loss")
    watcher.process.terminate()
    assert watcher.wait() == 0


def test_a_killed_sqlite_server_leaves_no_gap_and_no_repeat(start_server, connect, tmp_path):
    server = start_server(store=tmp_path / "a.db")
    baize = connect(server.address)
    baize("create", "t")
    watcher = baize.watch("t")
    baize("place", "t", 0, 0, 1)
    watcher.wait_for_event("dropped")
    # Held, so that it comes back to changes that it has missed.
    watcher.process.send_signal(signal.SIGSTOP)
    baize("place", "t", 2, 0, 1)
    server.restart()
    baize("place", "t", 4, 0, 1)
    watcher.process.send_signal(signal.SIGCONT)
    watcher.wait_for_event("caught_up", 2)
    baize("place", "t", 6, 0, 1)
    baize("delete", "t")
    assert watcher.wait() == 0
    assert len(watcher.events("snapshot")) == 1
    assert [(event["sequence"], event["id"]) for event in watcher.events("dropped")] == [
        (2, 1), (3, 2), (4, 3), (5, 4)]
