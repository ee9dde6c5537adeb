"""The server's resident memory for a covered chip, for an idle watcher, and for a small table."""

import contextlib
import time
from pathlib import Path

import chips
import figures
import rig
import sockets
from bettor import Bettor, create
from figures import Figures

SIDE = 20
WATCHED_CHIPS = 2000
TABLE_CHIPS = 100
TABLE_OWNERS = 10
# The small tables are made and filled in groups of this many.
TABLES_AT_ONCE = 100
# Lets a snapshot that the last commit began come to its end.
SETTLE_SECONDS = 1
EACH = "bytes each"


def fill(store: str, file: Path) -> tuple[int, int, int]:
    """Gives the covered chips, the resident bytes and their peak, of a new server."""
    with rig.Baize(store) as baize:
        baize("create", "felt")
        baize("import", "felt", file)
        time.sleep(SETTLE_SECONDS)
        result = resident(baize, baize("show", "felt")["covered"])
    return result


def slope(small: tuple[int, int, int], large: tuple[int, int, int]) -> Figures:
    count = large[0] - small[0]
    rig.check(count > 0, "too few chips to cover any")
    return {"added": count, "MiB before": small[1] / 2**20, "MiB after": large[1] / 2**20,
            EACH: (large[1] - small[1]) / count, "at the peak": (large[2] - small[2]) / count}


def resident(baize: rig.Baize, count: int) -> tuple[int, int, int]:
    """Gives the count of what is measured, the resident bytes and their peak."""
    return count, baize.resident_bytes(), baize.resident_bytes("VmHWM")


def watch(file: Path, count: int) -> Figures:
    with rig.Baize("sqlite") as baize, contextlib.ExitStack() as stack:
        baize("create", "felt")
        baize("import", "felt", file)
        before = resident(baize, 0)
        watchers = [stack.enter_context(sockets.watch_baize(baize.address, "felt"))
                    for _ in range(count)]
        baize("place", "felt", 1, 1, 1)
        time.sleep(SETTLE_SECONDS)
        after = resident(baize, count)
        room = bytearray(4096)
        for watcher in watchers:
            watcher.setblocking(False)
            rig.check(sockets.drain(watcher, room), "a watcher was not sent the drop")
            # This one raises if the server has hung up since.
            sockets.drain(watcher, room)
    return slope(before, after)


def small_tables(count: int, chips_a_command: int, owners: int = TABLE_OWNERS) -> Figures:
    names = [f"table-{number}" for number in range(count)]
    # No table may leave memory for being idle, however long the filling takes.
    with (rig.Baize("sqlite", "--idle-seconds", 3600) as baize,
          contextlib.closing(Bettor(baize.address, owners)) as bettor):
        before = resident(baize, 0)
        for first in range(0, count, TABLES_AT_ONCE):
            group = names[first:first + TABLES_AT_ONCE]
            bettor.send([create(name) for name in group])
            # As in a game, a table has the answer to one bet before it gets the next.
            for _ in range(TABLE_CHIPS // chips_a_command):
                bettor.send([bettor.bet(name, chips_a_command) for name in group])
        bettor.wait()
        time.sleep(SETTLE_SECONDS)
        after = resident(baize, count)
        filled = sum(table["count"] == TABLE_CHIPS for table in baize("tables"))
        rig.check(filled == count, f"only {filled} of {count} tables hold {TABLE_CHIPS} chips")
    return slope(before, after)


def measure() -> None:
    options = figures.options("memory", chips=1_000_000, watchers=10_000, tables=10_000,
                              owners=TABLE_OWNERS)
    rig.allow_sockets(options.watchers)
    sizes = (options.chips // 5, options.chips)
    print(f"Resident memory of the whole server. Chips: the slope from {sizes[0]:,} to "
          f"{sizes[1]:,}, of radius 1 with values and\nowners, imported on a {SIDE} x {SIDE} felt. "
          f"Watchers: each has its own connection, and has had the snapshot of\n{WATCHED_CHIPS:,} "
          "chips and one update. The kernel's memory for sockets is left out.\n"
          f"Tables: {options.tables:,} in the sqlite store, each filled with {TABLE_CHIPS} such "
          f"chips of {options.owners:,} owners, by commands with keys.", flush=True)
    with rig.scratch() as folder:
        small, large, watched = (chips.scatter(Path(folder, f"{size}.csv"), size, SIDE)
                                 for size in (*sizes, WATCHED_CHIPS))
        # Each row has its figures and its target in bytes.
        rows = {f"covered chip, {store} store": (slope(fill(store, small), fill(store, large)), 128)
                for store in ("sqlite", "memory")}
        rows["idle watcher"] = watch(watched, options.watchers), 16 * 1024
    for way, size in (f"{TABLE_CHIPS} bets", 1), ("one command", TABLE_CHIPS):
        rows[f"table filled by {way}"] = small_tables(options.tables, size, options.owners), 20_000
    figures.print_table({name: [result] for name, (result, _) in rows.items()})
    for name, (result, most) in rows.items():
        figures.judge(f"bytes for each {name}", result[EACH], most=most)


if __name__ == "__main__":
    rig.main(measure)
