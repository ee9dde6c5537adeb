"""What one write to a watcher costs on tables that are far from busy: Baize beside bare sends."""

import contextlib
import io
import socket
import struct
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

import figures
import rig
import sockets
from bettor import Bettor, create
from figures import Figures
from venue import sample

# Lets the last writes of a run arrive.
SETTLE_SECONDS = 0.3
# A side reports the last of its runs. The one before warms up the server and the connections.
RUNS = 2
# The start of Linux's `struct tcp_info`, of which only the field `tcpi_data_segs_in` is read.
DATA_SEGMENTS_IN = struct.Struct("152xI")

CPU = "server CPU a write (µs)"
BYTES = "bytes a write"
BAIZE = "Baize"
BARE = "bare sends"


@dataclass(frozen=True)
class Load:
    seconds: int = 4
    tables: int = 20
    # These two are for each table. The rate is in bets a second.
    watchers: int = 100
    rate: int = 10

    @property
    def updates(self) -> int:
        """Each watcher is sent this many in a run."""
        return self.rate * self.seconds


class Watcher:
    """It keeps what it reads without decoding it, so that it can be checked after the run."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._connection.setblocking(False)
        self.received = b""

    def drain(self) -> None:
        with contextlib.suppress(BlockingIOError):
            self.received += self._connection.recv(65536)

    def segments(self) -> int:
        """Counts the TCP segments that have brought data. With TCP_NODELAY, a small write is one.

        So a server that joins two updates in one write is not credited with two writes.
        """
        info = self._connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO,
                                           DATA_SEGMENTS_IN.size)
        return int(DATA_SEGMENTS_IN.unpack(info)[0])


def take_turns(load: Load, tables: Sequence[Sequence[Watcher]], bet: Callable[[int], None]) -> None:
    """Calls `bet` with each table's number in turn, at even intervals, and drains the watchers."""
    due = time.monotonic()
    for _ in range(load.updates):
        for number in range(load.tables):
            time.sleep(max(0.0, due - time.monotonic()))
            due += 1 / (load.rate * load.tables)
            bet(number)
            # This table had its turn half a cycle ago, so its update has had time to arrive.
            for watcher in tables[number - load.tables // 2]:
                watcher.drain()


def run(load: Load, server: rig.Server, tables: Sequence[Sequence[Watcher]],
        bet: Callable[[int], None], count_updates: Callable[[bytes], int],
        start: Callable[[], None] = lambda: None) -> Figures:
    """`count_updates` tells how many updates the bytes of one watcher hold."""
    watchers = [watcher for table in tables for watcher in table]
    for watcher in watchers:
        watcher.received = b""
    segments = sum(watcher.segments() for watcher in watchers)
    server_cpu, client_cpu = server.cpu_seconds(), time.process_time()
    start()
    take_turns(load, tables, bet)
    time.sleep(SETTLE_SECONDS)
    server_cpu, client_cpu = server.cpu_seconds() - server_cpu, time.process_time() - client_cpu

    for watcher in watchers:
        watcher.drain()
    # The watchers of a table mostly get the same bytes, which need decoding only once.
    for received in {watcher.received for watcher in watchers}:
        updates = count_updates(received)
        rig.check(updates == load.updates, f"a watcher got {updates} of {load.updates} updates")
    writes = sum(watcher.segments() for watcher in watchers) - segments
    return {CPU: 1e6 * server_cpu / writes, "writes a second": writes / load.seconds,
            "updates a write": load.updates * len(watchers) / writes,
            BYTES: sum(len(watcher.received) for watcher in watchers) / writes,
            "server cores": server_cpu / load.seconds, "client cores": client_cpu / load.seconds}


def join(stack: contextlib.ExitStack, load: Load,
         connect: Callable[[int], socket.socket]) -> list[list[Watcher]]:
    """Gives the watchers of each table. `connect` is given the table's number."""
    return [[Watcher(stack.enter_context(connect(number))) for _ in range(load.watchers)]
            for number in range(load.tables)]


def count_baize_updates(received: bytes) -> int:
    stream = io.BytesIO(received)
    updates = 0
    while stream.tell() < len(received):
        message = sample.baize_client.read_message(stream)
        kind = message.WhichOneof("body")
        rig.check(kind in ("pack", "update"), f"Baize sent a watcher a message of the kind {kind}")
        updates += len(message.pack.times) if kind == "pack" else 1
    return updates


def on_baize(load: Load = Load(), packs: bool = True) -> Figures:
    rig.allow_sockets(load.tables * (load.watchers + 1))
    names = [f"table-{number}" for number in range(load.tables)]
    # The watchers never speak, and the server would otherwise ping them during a long run.
    with rig.Baize("sqlite", "--silence-seconds", 3600) as baize, contextlib.ExitStack() as stack:
        bettors = [Bettor(baize.address, owners=load.watchers, seed=number)
                   for number in range(load.tables)]
        for bettor, name in zip(bettors, names):
            stack.callback(bettor.close)
            bettor.send([create(name)])
            bettor.wait()
        tables = join(stack, load,
                      lambda number: sockets.watch_baize(baize.address, names[number], packs))

        def bet(number: int) -> None:
            bettors[number].send([bettors[number].bet(names[number])])

        for _ in range(RUNS):
            result = run(load, baize, tables, bet, count_baize_updates)
    return result


def on_bare_sends(size: int, load: Load = Load()) -> Figures:
    """`size` is the bytes of each message."""
    rig.allow_sockets(load.tables * load.watchers)
    command = [rig.BUILD / "bench" / "bare-sends", load.tables, load.watchers, size, load.rate,
               load.seconds]
    with rig.Server(lambda _: command, rig.LISTENING) as server, contextlib.ExitStack() as stack:
        address = server.ready[1]
        tables = join(stack, load, lambda _: sockets.connect(address))
        control = stack.enter_context(sockets.connect(address))
        for _ in range(RUNS):
            # Once it has been started, the program keeps the rhythm by its own clock.
            result = run(load, server, tables, bet=lambda _: None,
                         count_updates=lambda received: len(received) // size,
                         start=lambda: control.sendall(b"\n"))
    return result


def compare() -> None:
    options = figures.options("fanout", rounds=3, **asdict(Load()))
    load = Load(options.seconds, options.tables, options.watchers, options.rate)
    print(f"{load.tables:,} tables, each with {load.watchers:,} watchers and {load.rate:,} bets a "
          f"second. Medians of {options.rounds} x {load.seconds} s.\n"
          "The watchers are on TCP and only drain their sockets. A write is a segment that one of "
          "them received.\n"
          "Baize: sqlite store, keys, packs; its CPU includes taking and storing the bets.\n"
          "Bare sends: one thread calls send() in the same rhythm, with messages of Baize's mean "
          "size.", flush=True)
    results: dict[str, list[Figures]] = {BAIZE: [], BARE: []}
    for _ in range(options.rounds):
        ours = on_baize(load)
        results[BAIZE].append(ours)
        results[BARE].append(on_bare_sends(round(ours[BYTES]), load))
    figures.print_table(results)
    figures.judge(f"server CPU for a write to a watcher, {BAIZE} / {BARE}",
                  figures.ratio(results, CPU, BAIZE, BARE), most=1.5)


if __name__ == "__main__":
    rig.main(compare)
