"""The server's resident memory for a covered chip, and for an idle watcher."""

import contextlib
import time
from pathlib import Path

import chips
import figures
import rig
import sockets
from figures import Figures

SIDE = 20
WATCHED_CHIPS = 2000
# Lets a snapshot that the last commit began come to its end.
SETTLE_SECONDS = 1
EACH = "bytes each"


def fill(store: str, file: Path) -> tuple[int, int, int]:
    """Gives the covered chips, the resident bytes and their peak, of a new server."""
    with rig.Baize(store) as baize:
        baize("create", "felt")
        baize("import", "felt", file)
        time.sleep(SETTLE_SECONDS)
        return (baize("show", "felt")["covered"], baize.resident_bytes(),
                baize.resident_bytes("VmHWM"))


def slope(small: tuple[int, int, int], large: tuple[int, int, int]) -> Figures:
    count = large[0] - small[0]
    rig.check(count > 0, "too few chips to cover any")
    return {"added": count, "MiB before": small[1] / 2**20, "MiB after": large[1] / 2**20,
            EACH: (large[1] - small[1]) / count, "at the peak": (large[2] - small[2]) / count}


def watch(file: Path, count: int) -> Figures:
    with rig.Baize("sqlite") as baize, contextlib.ExitStack() as stack:
        baize("create", "felt")
        baize("import", "felt", file)
        before = (0, baize.resident_bytes(), baize.resident_bytes("VmHWM"))
        watchers = [stack.enter_context(sockets.watch_baize(baize.address, "felt"))
                    for _ in range(count)]
        baize("place", "felt", 1, 1, 1)
        time.sleep(SETTLE_SECONDS)
        after = (count, baize.resident_bytes(), baize.resident_bytes("VmHWM"))
        room = bytearray(4096)
        for watcher in watchers:
            watcher.setblocking(False)
            rig.check(sockets.drain(watcher, room), "a watcher was not sent the drop")
            # This one raises if the server has hung up since.
            sockets.drain(watcher, room)
        return slope(before, after)


def measure() -> None:
    options = figures.options("memory", chips=1_000_000, watchers=10_000)
    rig.allow_sockets(options.watchers)
    sizes = (options.chips // 5, options.chips)
    print(f"Resident memory of the whole server. Chips: the slope from {sizes[0]:,} to "
          f"{sizes[1]:,}, of radius 1 with values and\nowners, imported on a {SIDE} x {SIDE} felt. "
          f"Watchers: each has its own connection, and has had the snapshot of\n{WATCHED_CHIPS:,} "
          "chips and one update. The kernel's memory for sockets is left out.", flush=True)
    with rig.scratch() as folder:
        small, large, watched = (chips.scatter(Path(folder, f"{size}.csv"), size, SIDE)
                                 for size in (*sizes, WATCHED_CHIPS))
        results = {f"covered chip, {store} store": [slope(fill(store, small), fill(store, large))]
                   for store in ("sqlite", "memory")}
        results["idle watcher"] = [watch(watched, options.watchers)]
    figures.print_table(results)
    for name, [result] in results.items():
        figures.judge(f"bytes for each {name}", result[EACH],
                      most=16 * 1024 if name == "idle watcher" else 128)


if __name__ == "__main__":
    rig.main(measure)
