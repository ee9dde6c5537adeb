"""`baize bench`: what it counts, and what it leaves behind. No test judges speed."""

import json
import signal
import time

import pytest

from harness.programs import wait_until

BRIEF = ["--seconds", 0.2]


def tables(baize):
    return {table["table"]: table for table in baize.json("tables")}


def start_under_way(baize, *options):
    """Starts a long run on one table, and gives it with that table's name once chips fall."""
    running = baize.start("bench", "--format", "json", "--seconds", 600, "--tables", 1, *options)
    return running, wait_until(
        lambda: next((name for name, table in tables(baize).items() if table["count"]), None),
        "the first drop")


def test_a_fixed_rate_sends_its_count_and_leaves_other_tables_alone(baize):
    baize("create", "bench-1")
    baize("place", "bench-1", 0, 0, 1)
    before = tables(baize)
    run = baize.json("bench", "--rate", 200, "--connections", 2, "--tables", 3, "--watchers", 6,
                     "--chips", 4, *BRIEF)
    assert (run["accepted"], run["updates"], run["missed_updates"]) == (40, 80, 0)
    assert (run["refused"], run["unanswered"], run["unsent"]) == (0, 0, 0)
    assert run["chips_per_second"] == pytest.approx(160 / run["seconds"], rel=0.01)
    for kind in "reply", "watcher":
        latencies = [run[f"{kind}_{name}_ms"] for name in ("p50", "p90", "p99", "p999", "max")]
        assert latencies[0] > 0 and latencies == sorted(latencies)
    assert tables(baize) == before


def test_each_format(baize):
    [row] = baize.csv("bench", "--connections", 2, "--in-flight", 3, *BRIEF)
    assert int(row["accepted"]) >= 6
    assert (row["tables"], row["in_flight"], row["rate"], row["watcher_p99_ms"]) == (
        "2", "3", "", "")
    text = baize("bench", "--rate", 50, "--watchers", 1, *BRIEF)
    assert "10 requests accepted" in text and "drop to watcher" in text


@pytest.mark.parametrize("chips", [7, 50])
def test_shared_tables_stay_below_the_chip_limit(start_server, connect, chips):
    baize = connect(start_server("--max-table-chips", 50).address)
    run = baize.json("bench", "--tables", 2, "--chips", chips, *BRIEF)
    assert run["refused"] == 0 and run["accepted"] >= 128


def test_a_stall_counts_for_every_request_that_was_due_in_it(baize):
    running, _ = start_under_way(baize, "--rate", 200)
    running.process.send_signal(signal.SIGSTOP)
    time.sleep(1)
    running.process.send_signal(signal.SIGINT)
    running.process.send_signal(signal.SIGCONT)
    assert running.wait() == 0, running.errors
    run = json.loads(running.lines[0])
    assert run["accepted"] >= 200 and run["reply_max_ms"] >= 900
    assert list(tables(baize)) == ["t"]


def test_refusals_are_counted_and_explained(baize):
    running, table = start_under_way(baize, "--rate", 1000)
    baize("delete", table)
    time.sleep(0.2)
    running.process.send_signal(signal.SIGINT)
    assert running.wait() == 1
    run = json.loads(running.lines[0])
    assert run["accepted"] > 0 and run["refused"] > 0
    assert f"{run['refused']} requests refused" in running.errors and table in running.errors


@pytest.mark.parametrize("limit, options, cause", [
    (["--max-tables", 3], [], "cannot make the tables"),
    (["--max-connections", 4], [], "cannot make every connection"),
    (["--max-command-chips", 5], ["--chips", 6], "at most 5"),
])
def test_a_run_that_cannot_start_leaves_nothing(start_server, connect, limit, options, cause):
    baize = connect(start_server(*limit).address)
    assert cause in baize.error(1, "bench", *options)
    assert wait_until(lambda: baize.run("tables").stdout, "a free connection") == "No tables.\n"


@pytest.mark.parametrize("options, cause", [
    (["--connections", 0], "--connections must be a whole number from 1 to"),
    (["--tables", 1.5], "--tables must be a whole number"),
    (["--seconds", 1e6], "--seconds must be from 0.1 to 3600"),
    (["--rate", 0], "--rate must be from"),
    (["--rate", 5, "--in-flight", 2], "not both"),
    (["--connections", 1000, "--chips", 1000], "chips would be in flight"),
])
def test_wrong_usage(baize, options, cause):
    assert cause in baize.error(2, "bench", *options)
