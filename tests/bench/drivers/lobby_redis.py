"""The lobby on Redis, where a bet is either a bare XADD or a script."""

import secrets
import socket
import time
from collections.abc import Callable
from pathlib import Path

import rig
from figures import Figures
from traffic import PIPELINED, Traffic, figures_of

VALUE = 25
CHIP = {"x": 12.3456, "y": 7.8901, "radius": 1, "value": VALUE, "owner": "player-12"}
SCRIPT = Path(__file__).with_name("redis_bet.lua")
ROUND = 1
# No stake comes near this limit, so the script checks it and accepts every bet.
LIMIT = 10**12
# redis-benchmark replaces this word with a random number of 12 digits, anew for each request.
RANDOM = "__rand_int__"
WIDEST_RANGE = 2**31 - 1
TRIAL_BATCHES = 50


def version() -> str:
    return f"Redis {rig.run('redis-server', '--version').split()[2].removeprefix('v=')}"


class Redis(rig.Server):
    """A server that syncs every write before it answers."""

    def __init__(self, traffic: Traffic) -> None:
        self.traffic = traffic
        rig.allow_sockets(traffic.connections)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._place = ["-h", "127.0.0.1", "-p", free.getsockname()[1]]
        # It never rewrites its log, which spares it that work. Its backlog has room for all the
        # connections, which arrive at once.
        super().__init__(lambda folder: [
            "redis-server", "--bind", "127.0.0.1", "--port", self._place[-1], "--dir", folder,
            "--appendonly", "yes", "--appendfsync", "always", "--save", "",
            "--auto-aof-rewrite-percentage", 0, "--tcp-backlog", 2 * traffic.connections],
            "Ready to accept connections")

    def call(self, *command: object) -> str:
        return rig.run("redis-cli", *self._place, *command).strip()

    def sum_over_tables(self, command: str) -> int:
        """Runs the command once for each table, whose name takes the place of `{}`."""
        answers = rig.run("redis-cli", *self._place, input="".join(
            command.format(f"table:{table:012}") + "\n" for table in range(self.traffic.tables)))
        return sum(map(int, answers.split()))

    def entries(self) -> int:
        return self.sum_over_tables("XLEN {}")

    def repeat(self, count: int, random_range: int, *command: object) -> None:
        rig.run("redis-benchmark", *self._place, "-q", "-c", self.traffic.connections,
                "-P", self.traffic.in_flight, "-r", random_range, "-n", count, *command)


def measure(redis: Redis, bet: Callable[[int], None], seconds: int) -> Figures:
    """`bet` makes its connections and sends a number of bets. As for Baize, both are counted."""
    # redis-benchmark takes a count, so a short run first finds the pace.
    batch = redis.traffic.connections * redis.traffic.in_flight
    start = time.monotonic()
    bet(TRIAL_BATCHES * batch)
    count = batch * max(1, int(TRIAL_BATCHES * seconds / (time.monotonic() - start)))

    entries = redis.entries()
    server, client, start = redis.cpu_seconds(), rig.children_cpu_seconds(), time.monotonic()
    bet(count)
    result = figures_of(count, time.monotonic() - start, redis.cpu_seconds() - server,
                        rig.children_cpu_seconds() - client)
    added = redis.entries() - entries
    rig.check(count <= added <= count + batch, f"Redis stored {added} of {count} chips")
    return result


def load_xadd(seconds: int, traffic: Traffic = PIPELINED) -> Figures:
    fields = [word for field in CHIP.items() for word in field]
    with Redis(traffic) as redis:
        def bet(count: int) -> None:
            redis.repeat(count, traffic.tables, "XADD", f"table:{RANDOM}", "*", *fields)

        result = measure(redis, bet, seconds)
    return result


def load_script(seconds: int, traffic: Traffic = PIPELINED) -> Figures:
    with Redis(traffic) as redis:
        digest = redis.call("SCRIPT", "LOAD", SCRIPT.read_text())
        redis.sum_over_tables(f"HSET {{}}:state round {ROUND} limit {LIMIT}")

        def bet(count: int) -> None:
            # One number would repeat within a run, and two runs may draw the same numbers.
            key = f"{secrets.token_hex(3)}:{RANDOM}{RANDOM}"
            redis.repeat(count, WIDEST_RANGE, "EVALSHA", digest, 1, key,
                         RANDOM, traffic.tables, ROUND, *CHIP.values())

        result = measure(redis, bet, seconds)
        bets = redis.entries()
        # Beside the bets' keys, each table has a stream and a hash.
        keys = int(redis.call("DBSIZE")) - 2 * traffic.tables
        rig.check(keys == bets, f"Redis has {keys} keys for {bets} bets")
        for field in "total", CHIP["owner"]:
            total = redis.sum_over_tables(f"HGET {{}}:state {field}")
            rig.check(total == VALUE * bets, f"Redis has a total of {total} for {bets} bets")
    return result
