"""How long a table is out of service when its owner goes."""

import contextlib
import functools
import random
import signal
import time
from importlib import import_module

import figures
import rig
from database import Database
from figures import Figures

operating = import_module("operating")

ENDS = {"kill -9": signal.SIGKILL, "frozen": signal.SIGSTOP, "stopped": signal.SIGTERM}
CHIPS = 200


def lose_owner(database: Database, how: signal.Signals) -> Figures:
    with contextlib.ExitStack() as stack:
        nodes = [stack.enter_context(rig.Baize(database.url)) for _ in range(3)]
        owner = nodes[0]
        owner("create", "felt")
        owner("place", "felt", 0, 0, 1)
        # Anywhere between two renewals of its lease.
        time.sleep(random.random())
        start = time.monotonic()
        owner.send_signal(how)
        rig.run(owner.command[0], "--server", ",".join(node.address for node in nodes),
                "place", "felt", 5, 5, 1)
        seconds = time.monotonic() - start
        rig.check(len(nodes[1]("chips", "felt")) == 2, "a chip was lost or repeated")
        nodes[1]("delete", "felt")
    # As their leases would do, a few seconds later.
    database.sql("DELETE FROM baize.nodes")
    return {"seconds": seconds}


def ask_all(node: rig.Baize, tables: int, **fields: object) -> None:
    at_once = 500
    with operating.Link(node.address) as link:
        link.greet()
        for first in range(0, tables, at_once):
            numbers = range(first, min(first + at_once, tables))
            link.send(b"".join(operating.request(n, table=f"t{n}", **fields) for n in numbers))
            for _ in numbers:
                refusal = link.read().reply.refusal
                rig.check(not refusal.code, refusal.message)


def take_over(database: Database, tables: int) -> Figures:
    with rig.Baize(database.url) as old, rig.Baize(database.url) as new:
        ask_all(old, tables, create_table={})
        ask_all(old, tables, change={"drops": [
            {"at": {"x": 20 * random.random(), "y": 20 * random.random()}, "radius": 1}
            for _ in range(CHIPS)]})
        old.send_signal(signal.SIGTERM)
        rig.wait_until(lambda: not database.owner("t0"), "the handover")
        before, start = new.resident_bytes(), time.monotonic()
        ask_all(new, tables, get_summary={})
        return {"taken over a second": tables / (time.monotonic() - start),
                "KiB each": (new.resident_bytes() - before) / 1024 / tables}


def measure() -> None:
    options = figures.options("failover", rounds=5, tables=2000)
    with Database() as database:
        print("From a signal to a table's owner until `baize place`, given all three nodes, has "
              f"ended.\nMedians of {options.rounds}. {database.describe()}.", flush=True)
        results = figures.interleave(options.rounds, {
            name: functools.partial(lose_owner, database, how) for name, how in ENDS.items()})
        figures.print_table(results)
        for name in "kill -9", "frozen":
            figures.judge(f"most seconds, {name}", max(each["seconds"] for each in results[name]),
                          most=5)
        figures.print_table(
            {f"{options.tables:,} tables of {CHIPS} chips": [take_over(database, options.tables)]})


if __name__ == "__main__":
    rig.main(measure)
