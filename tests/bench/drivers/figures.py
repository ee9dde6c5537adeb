"""A benchmark's options, and its figures beside their targets."""

import argparse
import statistics
from collections.abc import Callable, Mapping, Sequence

Figures = Mapping[str, float]


def options(name: str, store: str | None = None, **counts: int) -> argparse.Namespace:
    """Reads an option for each of `counts`, whose defaults they are, and maybe --store."""
    def count(text: str) -> int:
        if not text.isdecimal() or int(text) < 1:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1")
        return int(text)

    parser = argparse.ArgumentParser(prog=f"scripts/benchmarks/{name}")
    for option, default in counts.items():
        parser.add_argument(f"--{option}", type=count, default=default, metavar="N")
    if store:
        parser.add_argument("--store", default=store)
    return parser.parse_args()


def store_name(store: str) -> str:
    """Leaves out the rest of an address, which may hold a password."""
    return store.partition("://")[0]


def interleave(rounds: int,
               sides: Mapping[str, Callable[[], Figures]]) -> dict[str, list[Figures]]:
    """Runs each side once a round, so that a change in the machine's pace meets them all."""
    results: dict[str, list[Figures]] = {name: [] for name in sides}
    for _ in range(rounds):
        for name, side in sides.items():
            results[name].append(side())
    return results


def median(rounds: Sequence[Figures], figure: str) -> float:
    return statistics.median(each[figure] for each in rounds)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def print_table(results: Mapping[str, Sequence[Figures]]) -> None:
    """Prints the median of each figure, with its range if that is more than one value."""
    def cell(rounds: Sequence[Figures], figure: str) -> str:
        if figure not in rounds[0]:
            return ""
        least, most = (number(pick(each[figure] for each in rounds)) for pick in (min, max))
        return number(median(rounds, figure)) + ("" if least == most else f" ({least} to {most})")

    figures = list(dict.fromkeys(figure for rounds in results.values() for figure in rounds[0]))
    rows = [["", *figures]]
    rows += [[name, *(cell(rounds, each) for each in figures)] for name, rounds in results.items()]
    widths = [max(map(len, column)) for column in zip(*rows)]
    print()
    for row in rows:
        print("   ".join(map(str.ljust, row, widths)).rstrip())
    print()


def judge(what: str, value: float, *, least: float | None = None,
          most: float | None = None) -> None:
    reached = (least is None or value >= least) and (most is None or value <= most)
    target = f"at least {least:,}" if most is None else f"at most {most:,}"
    print(f"{what}: {number(value)} (target: {target}) {'reached' if reached else 'MISSED'}")


def ratio(results: Mapping[str, Sequence[Figures]], figure: str, side: str, other: str) -> float:
    return median(results[side], figure) / median(results[other], figure)
