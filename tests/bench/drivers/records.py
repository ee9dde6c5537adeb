"""What the record of rounds costs: in bets a second, memory, load time and bytes on disk."""

import contextlib
import sqlite3
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import figures
import lobby
import rig
from figures import Figures
from traffic import PER_CPU
from venue import Connection, sample

ZONES = ["dragon", "tiger", "tie", "dragon big", "tiger big"]
BETS = 1_000
LOAD = "load, ms"
MEMORY = "memory after the load, MB"


def throws(owners: int) -> Any:
    """A change in which each owner bets on every zone."""
    return sample.baize_pb2.Request(change={"drops": [
        {"zone": zone, "radius": 1, "value": 2_500, "owner": f"player-{owner:06}"}
        for owner in range(owners) for zone in ZONES]}).change


class Dealer:
    def __init__(self, server: rig.Baize) -> None:
        self._connection = Connection(server.address, None, is_websocket=False)
        self._connection.call(hello={"version": 1})

    def call(self, **fields: object) -> Any:
        reply = self._connection.call(table="t", **fields)
        rig.check(not reply.HasField("refusal"), reply.refusal.message)
        return reply

    def create(self) -> None:
        self.call(create_table={"settings": {"record_days": 30}, "zones": [
            {"name": name, "shape": {"rect": {"x": 50 * place, "width": 40, "height": 40}}}
            for place, name in enumerate(ZONES)]})

    def play(self, bets: Any, keys_all: bool = False) -> None:
        """Plays one round. The bets always have a key, since it is part of their rows."""
        def key(step: str) -> dict[str, object]:
            return {"key": {"name": f"{step}-{number}"}} if keys_all else {}

        number = self.call(get_summary={}).round
        own = {"key": {"name": "a-clients-key-90", "counter": number, "lowest_unanswered": number}}
        self.call(change=bets, **(key("bets") or own))
        self.call(seal={}, **key("seal"))
        self.call(announce={"result": "dragon K, tiger 4"}, conditions={"round": number},
                  **key("announce"))
        self.call(open_round={"clear": True}, **key("open"))

    def close(self) -> None:
        self._connection.close()


@contextlib.contextmanager
def serving(store: Path | str) -> Iterator[tuple[rig.Baize, Dealer]]:
    with rig.Baize(str(store)) as server, contextlib.closing(Dealer(server)) as dealer:
        yield server, dealer


def compare_lobbies(rounds: int, seconds: int) -> None:
    print(f"The lobby on SQLite, medians of {rounds} x {seconds} s.", flush=True)
    results = figures.interleave(rounds, {
        "no records": lambda: lobby.load_baize("sqlite", seconds),
        "records": lambda: lobby.load_baize("sqlite", seconds, "--record-days", 30)})
    figures.print_table(results)
    figures.judge("CPU for a bet, with records / without",
                  figures.ratio(results, PER_CPU, "no records", "records"), most=1.1)


def fill(store: Path, rounds: int) -> None:
    bets = throws(BETS // len(ZONES))
    with serving(store) as (_, dealer):
        dealer.create()
        for _ in range(rounds):
            dealer.play(bets)


def load(store: Path) -> Figures:
    """It also plays on, so that loads meet the journal at every length between snapshots."""
    with serving(store) as (server, dealer):
        start = time.perf_counter()
        dealer.call(get_summary={})
        result = {LOAD: 1000 * (time.perf_counter() - start), MEMORY: server.resident_bytes() / 1e6}
        start = time.perf_counter()
        listed = dealer.call(list_rounds={"page_size": 100}).rounds.rounds
        rig.check(len(listed) == 100, "rounds are missing")
        result["last 100 rounds, ms"] = 1000 * (time.perf_counter() - start)
        dealer.play(throws(BETS // len(ZONES)))
    return result


def export_once(server: rig.Baize, rounds: int) -> None:
    start = time.monotonic()
    command = [rig.BUILD / "bin" / "baize", "--server", server.address, "--format", "csv"]
    with rig.started(*command, "bets", "t", stdout=subprocess.PIPE) as exporter, \
            rig.started("wc", "-l", stdin=exporter.stdout, stdout=subprocess.PIPE) as counter:
        rows = int(counter.communicate()[0]) - 1
        rig.check(exporter.wait() == 0 and rows >= 2 * BETS * rounds, "the export is not whole")
    print(f"An export of {rows:,} rows took {time.monotonic() - start:.0f} s.", flush=True)


def export(store: Path, rounds: int) -> None:
    """Times other bets with no export, and then with one that starts over until they have ended."""
    bets = ["bench", "--connections", 4, "--rate", 400, "--seconds", max(2, rounds // 150)]
    with rig.Baize(str(store)) as server, ThreadPoolExecutor() as pool:
        print(f"p99 of bets with no export: {server(*bets)['reply_p99_ms']} ms.", flush=True)
        beside = pool.submit(server, *bets)
        while not beside.done():
            export_once(server, rounds)
        figures.judge("p99 of bets beside the export, ms", beside.result()["reply_p99_ms"], most=20)


def compare_histories(rounds: int) -> None:
    print(f"\nA table with 100 and with {rounds:,} rounds of {BETS:,} bets on record.", flush=True)
    with rig.scratch() as folder:
        few, many = Path(folder) / "few.db", Path(folder) / "many.db"
        fill(few, 100)
        fill(many, rounds)
        with contextlib.closing(sqlite3.connect(many)) as database:
            (pages,), = database.execute("PRAGMA page_count")
            (page_bytes,), = database.execute("PRAGMA page_size")
        results = figures.interleave(31, {"few": lambda: load(few), "many": lambda: load(many)})
        figures.print_table(results)
        for figure in LOAD, MEMORY:
            figures.judge(f"{figure}, many / few", figures.ratio(results, figure, "many", "few"),
                          most=1.2)
        print(f"On disk: {pages * page_bytes / rounds / BETS:.0f} bytes for a bet, with its sealed "
              "total and the row that clears it.", flush=True)
        export(many, rounds)


def play_crowded(rounds: int) -> None:
    print(f"\n{rounds:,} rounds of 2,000 owners in five zones, with a key on each command.",
          flush=True)
    bets = throws(2_000)
    memory = []
    with serving("sqlite") as (server, dealer):
        dealer.create()
        start = time.monotonic()
        for _ in range(rounds):
            dealer.play(bets, keys_all=True)
            memory.append(server.resident_bytes() / 1e6)
        print(f"None was refused, in {time.monotonic() - start:.0f} s.")
    tenth = max(1, rounds // 10)
    means = [statistics.mean(memory[first:first + tenth]) for first in range(0, rounds, tenth)]
    print("Memory in each tenth of the rounds, MB:", *(f"{mean:.0f}" for mean in means))


def measure() -> None:
    options = figures.options("records", rounds=5, seconds=4, kept=10_000, crowded=1_000)
    compare_lobbies(options.rounds, options.seconds)
    compare_histories(options.kept)
    play_crowded(options.crowded)


if __name__ == "__main__":
    rig.main(measure)
