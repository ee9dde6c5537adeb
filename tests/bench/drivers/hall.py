"""One table with many watchers: Baize beside Colyseus."""

import contextlib
import json
import select
import socket
import subprocess
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import figures
import rig
import sockets
from figures import Figures

TIMED = 10
SWEEP_SECONDS = 0.05
# A side reports the last of its runs. The one before warms up the server and its clients.
RUNS = 2
COLYSEUS_PATCH_MILLISECONDS = 50
COMMIT_MILLISECONDS = 4
# Every watcher must get this share of the bytes of the one that got the most. The same updates can
# be divided into packs in different ways, so their size varies more.
LEAST_SHARE = 0.99
LEAST_SHARE_OF_PACKS = 0.9

P99 = "p99 ms"
CORES = "server cores"
BYTES = "bytes a drop"

BAIZE = "Baize"
PACED = f"Baize at {COLYSEUS_PATCH_MILLISECONDS} ms"
SPACED = f"{PACED}, commits at {COMMIT_MILLISECONDS} ms"
PLAIN = "Baize without packs"
COLYSEUS = "Colyseus"


@dataclass(frozen=True)
class Load:
    seconds: int = 4
    watchers: int = 1000
    # Drops a second.
    rate: int = 2000


class Hall:
    """One server's watchers. The timed ones are spread evenly through the order of joining."""

    def __init__(self, stack: contextlib.ExitStack, server: rig.Baize | rig.Colyseus,
                 program: list[object], join: Callable[[], socket.socket], load: Load) -> None:
        self._server = server
        self._seconds = load.seconds
        self._drops = load.rate * load.seconds
        self._clients = stack.enter_context(rig.started(
            *program, server.address, load.rate, load.seconds,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        self._room = bytearray(16 << 20)
        self._drained: list[socket.socket] = []
        self._received: list[int] = []
        timed = {index * (load.watchers - 1) // (TIMED - 1) for index in range(TIMED)}
        for index in range(load.watchers):
            if index in timed:
                self._ask("watch")
            else:
                self._drained.append(stack.enter_context(join()))
        for connection in self._drained:
            connection.setblocking(False)

    def _sweep(self) -> None:
        self._received = [count + sockets.drain(connection, self._room)
                          for count, connection in zip(self._received, self._drained)]

    def _ask(self, line: str) -> Any:
        assert self._clients.stdout
        print(line, file=self._clients.stdin, flush=True)
        deadline = time.monotonic() + rig.PATIENCE
        while not select.select([self._clients.stdout], [], [], SWEEP_SECONDS)[0]:
            rig.check(time.monotonic() < deadline, "the timed watchers hung")
            self._sweep()
        answer = self._clients.stdout.readline()
        rig.check(answer, "the timed watchers failed")
        return json.loads(answer)

    def keep_alive(self, ping: bytes) -> None:
        for connection in self._drained:
            connection.sendall(ping)

    def _settle(self) -> None:
        """Sweeps until nothing more comes."""
        before = None
        while before != self._received:
            before = self._received
            time.sleep(2 * SWEEP_SECONDS)
            self._sweep()

    def run(self, least_share: float) -> Figures:
        self._received = [0] * len(self._drained)
        self._settle()
        self._received = [0] * len(self._drained)
        server = self._server.cpu_seconds()
        clients = rig.cpu_seconds(self._clients.pid) + time.process_time()
        run = self._ask("run")
        server = self._server.cpu_seconds() - server
        clients = rig.cpu_seconds(self._clients.pid) + time.process_time() - clients
        self._settle()

        name = type(self._server).__name__
        rig.check((run["accepted"], run["updates"]) == (self._drops, TIMED * self._drops),
                  f"{name} did not deliver {self._drops} drops to {TIMED} timed watchers: {run}")
        least, most = min(self._received), max(self._received)
        rig.check(least >= max(self._drops, least_share * most),
                  f"{name} sent its other watchers from {least} to {most} bytes")
        # Over the time of sending, so that a server does not look cheaper for finishing late.
        return {"p50 ms": run["p50"], P99: run["p99"], CORES: server / self._seconds,
                "client cores": clients / self._seconds, BYTES: most / self._drops}


def on_baize(load: Load = Load(), store: str = "sqlite", packs: bool = True,
             watch_milliseconds: int = 0, commit_milliseconds: int = 0) -> Figures:
    """`packs` is for the watchers that only drain. The timed ones do as their library does."""
    rig.allow_sockets(load.watchers)
    pace = ["--watch-milliseconds", watch_milliseconds,
            "--commit-milliseconds", commit_milliseconds]
    with rig.Baize(store, *pace) as baize, contextlib.ExitStack() as stack:
        baize("create", "hall")
        stack.callback(baize, "delete", "hall")
        hall = Hall(stack, baize, [rig.BUILD / "bench" / "hall-clients"],
                    lambda: sockets.watch_baize(baize.address, "hall", packs), load)
        for _ in range(RUNS):
            hall.keep_alive(sockets.BAIZE_PING)
            result = hall.run(LEAST_SHARE_OF_PACKS if packs else LEAST_SHARE)
    return result


def on_colyseus(load: Load = Load()) -> Figures:
    rig.allow_sockets(load.watchers)
    with rig.Colyseus() as colyseus, contextlib.ExitStack() as stack:
        hall = Hall(stack, colyseus, ["node", rig.COLYSEUS / "hall_clients.js"],
                    lambda: sockets.join_colyseus(colyseus.address, "join", "hall", has_state=True),
                    load)
        for _ in range(RUNS):
            result = hall.run(LEAST_SHARE)
    return result


def compare() -> None:
    options = figures.options("hall", store="sqlite", rounds=3, **asdict(Load()))
    load = Load(options.seconds, options.watchers, options.rate)
    rig.check(load.watchers > TIMED, f"--watchers must be more than {TIMED}")
    rig.check(load.seconds <= 20, "--seconds must be at most 20, or the watchers time out")
    print(f"One table, {load.watchers:,} watchers, {load.rate:,} drops a second: from intended "
          f"drop to watcher. Medians of {options.rounds} x {load.seconds} s.\n"
          f"So that the clients are not what is measured, on each side {TIMED} watchers, from the "
          "first to join to the last,\ndecode and time with the product's own library. "
          f"The others only drain their sockets, every {1000 * SWEEP_SECONDS:.0f} ms.\n"
          f"Baize: {figures.store_name(options.store)} store, TCP. Its timed watchers always ask "
          "for packs, and the others unless the row says otherwise.\n"
          f"{rig.colyseus_version()}: memory, WebSocket, its default of a patch every "
          f"{COLYSEUS_PATCH_MILLISECONDS} ms.", flush=True)
    # Each side starts its own server and watchers, so none is idle while another is measured.
    results = figures.interleave(options.rounds, {
        BAIZE: lambda: on_baize(load, options.store),
        COLYSEUS: lambda: on_colyseus(load),
        PACED: lambda: on_baize(load, options.store,
                                watch_milliseconds=COLYSEUS_PATCH_MILLISECONDS),
        SPACED: lambda: on_baize(load, options.store,
                                 watch_milliseconds=COLYSEUS_PATCH_MILLISECONDS,
                                 commit_milliseconds=COMMIT_MILLISECONDS),
        PLAIN: lambda: on_baize(load, options.store, packs=False)})
    figures.print_table(results)
    for figure, side, most in ((BYTES, BAIZE, 0.6), (CORES, BAIZE, 1.0), (P99, BAIZE, 0.4),
                               (CORES, PACED, 0.6), (P99, PACED, 0.8),
                               (CORES, SPACED, 0.6), (P99, SPACED, 0.8)):
        figures.judge(f"{figure}, {side} / {COLYSEUS}",
                      figures.ratio(results, figure, side, COLYSEUS), most=most)


if __name__ == "__main__":
    rig.main(compare)
