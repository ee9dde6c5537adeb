"""The cost of a bet and of a watcher, on many tables that are each far from busy."""

import json
import subprocess
import time

import figures
import rig
from database import Database
from figures import Figures

BETS_A_TABLE = 10


def play(database: Database, tables: int, watchers: int, seconds: int) -> Figures:
    """Looks at the middle of a run, which leaves out connecting and making the tables."""
    def look() -> list[float]:
        log, records = database.sql(
            "SELECT pg_current_wal_lsn() - '0/0', coalesce(sum(start + records), 0) "
            "FROM baize.heads WHERE listing <> ''").split("|")
        return [time.monotonic(), baize.cpu_seconds(), database.cpu_seconds(), int(log),
                int(records)]

    rate = tables * BETS_A_TABLE
    with rig.Baize(database.url) as baize, rig.started(
            *baize.command, "bench", "--connections", tables, "--watchers", tables * watchers,
            "--rate", rate, "--seconds", seconds + 3, stdout=subprocess.PIPE) as bench:
        rig.wait_until(lambda: look()[-1] > 4 * tables, "the bets to start")
        before = look()
        time.sleep(seconds)
        span, node, postgres, log, _ = (end - start for start, end in zip(before, look()))
        run = json.loads(bench.communicate(timeout=rig.PATIENCE)[0])
    rig.check(bench.returncode == 0 and run["missed_updates"] == 0, "the load was too much")
    bets = rate * span
    return {"node µs a bet": 1e6 * node / bets, "database µs a bet": 1e6 * postgres / bets,
            "log bytes a bet": log / bets,
            **({"node µs an update sent": 1e6 * node / bets / watchers} if watchers else {})}


def measure() -> None:
    options = figures.options("scale", seconds=5)
    rig.allow_sockets(5_000)
    with Database() as database:
        print(f"One node, with {BETS_A_TABLE} bets a second on each table. Times are processor "
              f"time.\n{database.describe()}.", flush=True)
        figures.print_table({
            "1,000 tables": [play(database, 1_000, 0, options.seconds)],
            "30 tables of 100 watchers": [play(database, 30, 100, options.seconds)]})


if __name__ == "__main__":
    rig.main(measure)
