"""What the server adds to the engine's cost in a large import."""

import json
from pathlib import Path

import chips
import figures
import rig
from figures import Figures

SIDE = 100
CPU = "CPU seconds"


def figures_of(seconds: float, counts: dict[str, int]) -> Figures:
    return {CPU: seconds, "microseconds a chip": 1e6 * seconds / counts["count"],
            "chips": counts["count"], "covered": counts["covered"]}


def through_server(file: Path) -> Figures:
    with rig.Baize("memory") as baize:
        baize("create", "felt")
        before = baize.cpu_seconds()
        baize("import", "felt", file)
        return figures_of(baize.cpu_seconds() - before, baize("show", "felt"))


def engine_alone(file: Path) -> Figures:
    with open(file) as rows:
        run = json.loads(rig.run(rig.BUILD / "bench" / "engine-alone", stdin=rows))
    return figures_of(run["seconds"], run)


def compare() -> None:
    options = figures.options("import", rounds=5, chips=500_000)
    print(f"{options.chips:,} chips of radius 1, with values and owners, at random on a "
          f"{SIDE} x {SIDE} felt. Memory store. Medians of {options.rounds}.", flush=True)
    with rig.scratch() as folder:
        file = chips.scatter(Path(folder, "chips.csv"), options.chips, SIDE)
        results = figures.interleave(options.rounds, {
            "server": lambda: through_server(file), "engine": lambda: engine_alone(file)})
    counts = {(each["chips"], each["covered"]) for rounds in results.values() for each in rounds}
    rig.check(len(counts) == 1, f"the server and the engine disagree: {counts}")
    figures.print_table(results)
    figures.judge("CPU, server / engine", figures.ratio(results, CPU, "server", "engine"), most=1.5)


if __name__ == "__main__":
    rig.main(compare)
