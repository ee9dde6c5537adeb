"""How other tables answer while one does its worst."""

import json
import math
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import chips
import figures
import rig
from figures import Figures

TABLES = 8
RATE = 1000
SIDE = 20
LONGEST = "max ms"
COMMAND = "worst command ms"


def timed(baize: rig.Baize, *words: object) -> float:
    start = time.monotonic()
    baize(*words)
    return time.monotonic() - start


def beside(baize: rig.Baize, seconds: int, work: Callable[[], float] | None) -> Figures:
    """Loads other tables while `work` repeats. It gives the seconds of its costly command."""
    with rig.started(*baize.command, "bench", "--connections", TABLES, "--rate", RATE,
                     "--seconds", rig.PATIENCE, stdout=subprocess.PIPE) as bench:
        rig.wait_until(lambda: bench.poll() is not None or any(
            table["table"].startswith("bench-") and table["count"] for table in baize("tables")),
            "the load to begin")
        end = time.monotonic() + seconds
        commands = []
        while time.monotonic() < end:
            if work:
                commands.append(work())
            else:
                time.sleep(0.1)
        bench.send_signal(signal.SIGINT)
        output = bench.communicate(timeout=rig.PATIENCE)[0]
        rig.check(bench.returncode == 0, "the other tables did not accept every request")
    run = json.loads(output)
    result = {"replies": run["accepted"], "p50 ms": run["reply_p50_ms"],
              "p99 ms": run["reply_p99_ms"], LONGEST: run["reply_max_ms"]}
    return result | ({"times": len(commands), COMMAND: 1000 * max(commands)} if commands else {})


def measure() -> None:
    options = figures.options("neighbours", store="sqlite", seconds=3, chips=999_999, fan=10_000)
    print(f"Reply latency on {TABLES} tables that take {RATE:,} drops a second, while another "
          f"repeats its worst for {options.seconds} s.\nThe store is "
          f"{figures.store_name(options.store)}. The deep pile is {options.chips:,} chips of "
          f"radius 1 on a {SIDE} x {SIDE} felt.", flush=True)
    with rig.scratch() as folder, rig.Baize(options.store) as baize:
        # Their centres lie on a circle smaller than a chip, so all overlap and all stay visible.
        angles = (math.tau * index / options.fan for index in range(options.fan))
        fan = chips.write(Path(folder, "fan.csv"),
                          ((500 * math.cos(each), 500 * math.sin(each), 1000) for each in angles))
        for table in "fan", "deep":
            baize("create", table)
            baize.callback(baize, "delete", table)
        baize("import", "deep", chips.scatter(Path(folder, "deep.csv"), options.chips, SIDE))
        covered = baize("show", "deep")["covered"]

        def drop_fan() -> float:
            seconds = timed(baize, "import", "fan", fan)
            rig.check(baize("show", "fan")["covered"] == 0, "the fan is not all visible")
            baize("remove", "fan", "--all")
            return seconds

        def lift_lid() -> float:
            lid = baize("place", "deep", SIDE / 2, SIDE / 2, SIDE)["id"]
            rig.check(baize("show", "deep")["covered"] == options.chips, "the lid is too small")
            seconds = timed(baize, "remove", "deep", lid)
            rig.check(baize("show", "deep")["covered"] == covered, "the lid changed the pile")
            return seconds

        def set_zone() -> float:
            seconds = timed(baize, "zone", "set", "deep", "all", "rect", 0, 0, SIDE, SIDE)
            rig.check(baize("show", "deep")["zones"][0]["count"] == options.chips,
                      "the zone did not take every chip")
            baize("zone", "remove", "deep", "all")
            return seconds

        cases = {"nothing": None, f"a fan of {options.fan:,} in one command": drop_fan,
                 "lifting a lid off the deep pile": lift_lid,
                 "setting a zone on the deep pile": set_zone}
        results = {name: [beside(baize, options.seconds, work)] for name, work in cases.items()}
    figures.print_table(results)
    print("The longest reply elsewhere, as a share of the worst command. Near 1, it held them up:")
    for name, [result] in results.items():
        if COMMAND in result:
            print(f"  {name}: {figures.number(result[LONGEST] / result[COMMAND])}")


if __name__ == "__main__":
    rig.main(measure)
