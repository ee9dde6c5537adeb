"""Many tables with one busy connection each: Baize beside Redis and Colyseus."""

import contextlib
import selectors
import socket
import struct
import time

import figures
import rig
import sockets
from figures import Figures

CONNECTIONS = 64
IN_FLIGHT = 16
PER_SECOND = "acks a second"
PER_CPU = "acks a server CPU second"


def figures_of(count: int, seconds: float, server_cpu: float, client_cpu: float) -> Figures:
    return {PER_SECOND: count / seconds, PER_CPU: count / server_cpu,
            "server cores": server_cpu / seconds, "client cores": client_cpu / seconds}


def load_baize(store: str, seconds: int, *options: object) -> Figures:
    with rig.Baize(store) as baize:
        before = baize.cpu_seconds()
        run = baize("bench", "--connections", CONNECTIONS, "--in-flight", IN_FLIGHT,
                    "--seconds", seconds, *options)
        return figures_of(run["accepted"], run["seconds"], baize.cpu_seconds() - before,
                          run["generator_cpu"] * run["seconds"])


class Redis(rig.Server):
    def __init__(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.place = ["-h", "127.0.0.1", "-p", free.getsockname()[1]]
        # It never rewrites its log, which spares it that work.
        super().__init__(lambda folder: [
            "redis-server", "--bind", "127.0.0.1", "--port", self.place[-1], "--dir", folder,
            "--appendonly", "yes", "--appendfsync", "always", "--save", "",
            "--auto-aof-rewrite-percentage", 0], "Ready to accept connections")

    def add(self, count: int) -> None:
        rig.run("redis-benchmark", *self.place, "-q", "-c", CONNECTIONS, "-P", IN_FLIGHT,
                "-r", CONNECTIONS, "-n", count, "XADD", "table:__rand_int__", "*",
                "x", 12.3456, "y", 7.8901, "radius", 1, "value", 25, "owner", "player-12")

    def entries(self) -> int:
        lengths = rig.run("redis-cli", *self.place, input="".join(
            f"XLEN table:{stream:012}\n" for stream in range(CONNECTIONS)))
        return sum(map(int, lengths.split()))


def load_redis(seconds: int) -> Figures:
    # redis-benchmark takes a count, so a short run first finds the pace.
    batch = CONNECTIONS * IN_FLIGHT
    trial = 50 * batch
    with Redis() as redis:
        start = time.monotonic()
        redis.add(trial)
        count = batch * max(1, int(trial * seconds / (time.monotonic() - start) / batch))

        entries = redis.entries()
        server, client, start = redis.cpu_seconds(), rig.children_cpu_seconds(), time.monotonic()
        redis.add(count)
        result = figures_of(count, time.monotonic() - start, redis.cpu_seconds() - server,
                            rig.children_cpu_seconds() - client)
        added = redis.entries() - entries
        rig.check(count <= added <= count + batch, f"Redis stored {added} of {count} chips")
        return result


# Message 0, and then in MessagePack: [x, y, 1, 25, "player-12"].
DROP = sockets.websocket_frame(
    sockets.ROOM_DATA + b"\x00" + struct.pack(">BBdBd", 0x95, 0xCB, 12.3456, 0xCB, 7.8901)
    + b"\x01\x19\xa9player-12")


class Player:
    """A client of a room of its own. It sends in batches, so that the server sets the pace."""

    def __init__(self, address: str) -> None:
        self.connection = sockets.join_colyseus(address, "create", "lobby", has_state=False)
        self.sent = self.answered = self.stored = 0
        self._unread = b""

    def fill(self) -> None:
        self.connection.sendall(DROP * (self.answered + IN_FLIGHT - self.sent))
        self.sent = self.answered + IN_FLIGHT

    def read(self) -> None:
        data = self.connection.recv(65536)
        rig.check(data, "Colyseus hung up")
        data = self._unread + data
        start = last = 0
        while start + 2 <= len(data) and (end := start + 2 + data[start + 1]) <= len(data):
            last, start = start, end
            self.answered += 1
        if start > 0:
            # After four bytes of headers, a MessagePack integer: bare, or after its type.
            count = data[last + 4:start]
            self.stored = int.from_bytes(count[1:] or count, "big")
        self._unread = data[start:]


def play(players: list[Player], seconds: float) -> int:
    answered = sum(player.answered for player in players)
    end = time.monotonic() + seconds
    with selectors.DefaultSelector() as selector:
        for player in players:
            selector.register(player.connection, selectors.EVENT_READ, player)
            player.fill()
        while any(player.answered < player.sent for player in players):
            ready = selector.select(rig.PATIENCE)
            rig.check(ready, "Colyseus stopped answering")
            for key, _ in ready:
                key.data.read()
                if time.monotonic() < end:
                    key.data.fill()
            # Answers gather meanwhile, and the server is spared waking this process for each.
            time.sleep(0.001)
    rig.check(all(player.stored == player.sent for player in players), "Colyseus lost chips")
    return sum(player.answered for player in players) - answered


def load_colyseus(colyseus: rig.Colyseus, seconds: int) -> Figures:
    with contextlib.ExitStack() as stack:
        players = [Player(colyseus.address) for _ in range(CONNECTIONS)]
        for player in players:
            stack.enter_context(player.connection)
        # Gives the JavaScript compiler time to do its best.
        play(players, 1)
        server, client, start = colyseus.cpu_seconds(), time.process_time(), time.monotonic()
        count = play(players, seconds)
        return figures_of(count, time.monotonic() - start, colyseus.cpu_seconds() - server,
                          time.process_time() - client)


def compare() -> None:
    options = figures.options("lobby", store="sqlite", rounds=3, seconds=4)
    with rig.Colyseus() as colyseus:
        print(f"{CONNECTIONS} connections on {CONNECTIONS} tables, one chip a request, "
              f"{IN_FLIGHT} in flight each. Medians of {options.rounds} x {options.seconds} s.\n"
              f"Baize: {figures.store_name(options.store)} store, keys; its CPU includes making "
              "and deleting the tables.\n"
              f"Redis {rig.run('redis-server', '--version').split()[2][2:]}: XADD of the same "
              "fields, appendfsync always, on the disk of build/.\n"
              f"{colyseus.version}: stores the chip in memory and answers.", flush=True)
        results = figures.interleave(options.rounds, {
            "Baize": lambda: load_baize(options.store, options.seconds),
            "Redis": lambda: load_redis(options.seconds),
            "Colyseus": lambda: load_colyseus(colyseus, options.seconds)})
    figures.print_table(results)
    figures.judge(f"{PER_CPU}, Baize / Redis",
                  figures.ratio(results, PER_CPU, "Baize", "Redis"), least=0.75)
    figures.judge(f"{PER_SECOND}, Baize / Colyseus",
                  figures.ratio(results, PER_SECOND, "Baize", "Colyseus"), least=4)
    for name, rounds in results.items():
        if figures.median(rounds, "client cores") > 0.9:
            print(f"The client of {name} filled its core, which limits its {PER_SECOND}.")


if __name__ == "__main__":
    rig.main(compare)
