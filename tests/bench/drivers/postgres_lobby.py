"""The lobby on PostgreSQL, beside SQLite."""

import tempfile

import figures
import lobby
import rig
from database import FOLDER, Database
from figures import Figures
from traffic import PER_SECOND, PIPELINED


def on_sqlite(seconds: int) -> Figures:
    with tempfile.TemporaryDirectory(prefix="baize-", dir=FOLDER) as folder:
        return lobby.load_baize(f"{folder}/baize.db", seconds)


def on_postgres(database: Database, seconds: int) -> Figures:
    before = database.cpu_seconds()
    result = lobby.load_baize(database.url, seconds)
    return {**result, "database cores": (database.cpu_seconds() - before) / seconds}


def compare() -> None:
    options = figures.options("postgres", rounds=3, seconds=4)
    with Database() as database:
        print(f"One node, {PIPELINED}, one chip a request.\nMedians of {options.rounds} x "
              f"{options.seconds} s. {database.describe()}.", flush=True)
        results = figures.interleave(options.rounds, {
            "SQLite": lambda: on_sqlite(options.seconds),
            "PostgreSQL": lambda: on_postgres(database, options.seconds)})
    figures.print_table(results)
    figures.judge(f"{PER_SECOND}, PostgreSQL / SQLite",
                  figures.ratio(results, PER_SECOND, "PostgreSQL", "SQLite"), least=0.5)


if __name__ == "__main__":
    rig.main(compare)
