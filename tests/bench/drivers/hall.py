"""One table with many watchers: Baize beside Colyseus."""

import contextlib
import json
import select
import socket
import subprocess
import time
from collections.abc import Callable
from typing import Any

import figures
import rig
import sockets
from figures import Figures

TIMED = 10
SWEEP_SECONDS = 0.05
P99 = "p99 ms"
CORES = "server cores"


class Hall:
    """One server's watchers. The timed ones are spread evenly through the order of joining."""

    def __init__(self, stack: contextlib.ExitStack, server: rig.Baize | rig.Colyseus,
                 program: list[object], join: Callable[[], socket.socket], options: Any) -> None:
        self._server = server
        self._seconds = options.seconds
        self._drops = options.rate * options.seconds
        self._clients = stack.enter_context(rig.started(
            *program, server.address, options.rate, options.seconds,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        self._room = bytearray(16 << 20)
        self._drained: list[socket.socket] = []
        self._received: list[int] = []
        timed = {index * (options.watchers - 1) // (TIMED - 1) for index in range(TIMED)}
        for index in range(options.watchers):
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

    def run(self) -> Figures:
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
        rig.check(least >= max(self._drops, 0.99 * most),
                  f"{name} sent its other watchers from {least} to {most} bytes")
        # Over the time of sending, so that a server does not look cheaper for finishing late.
        return {"p50 ms": run["p50"], P99: run["p99"], CORES: server / self._seconds,
                "client cores": clients / self._seconds, "bytes a drop": most / self._drops}


def compare() -> None:
    options = figures.options("hall", store="sqlite", rounds=3, seconds=4, watchers=1000, rate=2000)
    rig.check(options.watchers > TIMED, f"--watchers must be more than {TIMED}")
    rig.check(options.seconds <= 20, "--seconds must be at most 20, or the watchers time out")
    rig.allow_sockets(2 * options.watchers)
    with contextlib.ExitStack() as stack:
        colyseus = stack.enter_context(rig.Colyseus())
        baize = stack.enter_context(rig.Baize(options.store))
        print(f"One table, {options.watchers:,} watchers, {options.rate:,} drops a second: from "
              f"intended drop to watcher. Medians of {options.rounds} x {options.seconds} s.\n"
              f"So that the clients are not what is measured, on each side {TIMED} watchers, from "
              "the first to join to the last,\ndecode and time with the product's own library. "
              f"The others only drain their sockets, every {1000 * SWEEP_SECONDS:.0f} ms.\n"
              f"Baize: {figures.store_name(options.store)} store, TCP. "
              f"{colyseus.version}: memory, WebSocket, default patch rate.", flush=True)
        theirs = Hall(
            stack, colyseus, ["node", rig.COLYSEUS / "hall_clients.js"],
            lambda: sockets.join_colyseus(colyseus.address, "join", "hall", has_state=True),
            options)
        baize("create", "hall")
        stack.callback(baize, "delete", "hall")
        ours = Hall(stack, baize, [rig.BUILD / "bench" / "hall-clients"],
                    lambda: sockets.watch_baize(baize.address, "hall"), options)

        def run_ours() -> Figures:
            ours.keep_alive(sockets.BAIZE_PING)
            return ours.run()

        sides = {"Baize": run_ours, "Colyseus": theirs.run}
        # The first round only warms up.
        figures.interleave(1, sides)
        results = figures.interleave(options.rounds, sides)
    figures.print_table(results)
    figures.judge("p99, Baize / Colyseus", figures.ratio(results, P99, "Baize", "Colyseus"),
                  most=0.4)
    figures.judge("server CPU, Baize / Colyseus",
                  figures.ratio(results, CORES, "Baize", "Colyseus"), most=1)


if __name__ == "__main__":
    rig.main(compare)
