"""Files of chips for `baize import`."""

import random
from collections.abc import Iterable
from pathlib import Path


def write(path: Path, circles: Iterable[tuple[float, float, float]]) -> Path:
    """Each chip also has a value, and one of 100 owners."""
    with open(path, "w") as file:
        file.write("x,y,radius,value,owner\n")
        file.writelines(f"{x:.4f},{y:.4f},{radius},25,player-{index % 100}\n"
                        for index, (x, y, radius) in enumerate(circles))
    return path


def scatter(path: Path, count: int, side: float) -> Path:
    """Chips of radius 1 at random on a square felt. A longer file starts with a shorter one."""
    draw = random.Random(1).random
    return write(path, ((side * draw(), side * draw(), 1) for _ in range(count)))
