"""What a bet costs as JSON over HTTP, with a token to verify each time, beside one over TCP."""

import argparse
import json
import secrets
from pathlib import Path

import figures
import rig
from figures import Figures

CPU = "server CPU a bet (µs)"


class Baize(rig.Baize):
    """A server with a secret and an HTTP port. Its command has a dealer's token."""

    def __init__(self, store: str, folder: str) -> None:
        secret = Path(folder, "secret")
        # The server remembers each named key for the whole run.
        super().__init__(store, "--http", "127.0.0.1:0", "--secret-file", secret,
                         "--max-keys", 10_000_000)
        self.url = "http://" + self.logged(r"http on (127\.0\.0\.1:\d+)\D")[1] + "/v1/request"
        self.token = rig.run(self.command[0], "token", "--secret-file", secret,
                             "--role", "dealer").strip()
        self.command += ["--token", self.token]


def figures_of(bets: int, seconds: float, p99_ms: float, server_cpu: float) -> Figures:
    return {"bets a second": bets / seconds, "p99 (ms)": p99_ms, CPU: 1e6 * server_cpu / bets}


def over_http(options: argparse.Namespace) -> Figures:
    with rig.scratch() as folder, Baize(options.store, folder) as baize:
        prefix = f"bench-{secrets.token_hex(4)}-"
        tables = [f"{prefix}{number}" for number in range(options.connections)]
        for table in tables:
            baize("create", table)
        before = baize.cpu_seconds()
        # One thread numbers all the keys, so no two bets have the same.
        run = json.loads(rig.run(
            "wrk", "--threads", 1, "--connections", options.connections,
            "--duration", options.seconds, "--script", Path(__file__).with_suffix(".lua"),
            "--header", f"Authorization: Bearer {baize.token}",
            "--header", "Content-Type: application/json",
            baize.url, "--", prefix, len(tables)).splitlines()[-1])
        server_cpu = baize.cpu_seconds() - before
        rig.check(run["failures"] == 0, f"{run['failures']} bets failed")
        chips = sum(table["count"] for table in baize("tables") if table["table"] in tables)
        # The bets that were in flight when wrk stopped may have been placed too.
        rig.check(0 < run["bets"] <= chips <= run["bets"] + options.connections,
                  f"{run['bets']} bets left {chips} chips")
        for table in tables:
            baize("delete", table)
        return figures_of(run["bets"], run["seconds"], run["p99_ms"], server_cpu)


def over_tcp(options: argparse.Namespace) -> Figures:
    with rig.scratch() as folder, Baize(options.store, folder) as baize:
        before = baize.cpu_seconds()
        run = baize("bench", "--connections", options.connections, "--in-flight", 1,
                    "--seconds", options.seconds)
        return figures_of(run["accepted"], run["seconds"], run["reply_p99_ms"],
                          baize.cpu_seconds() - before)


def compare() -> None:
    options = figures.options("http", store="sqlite", connections=64, rounds=3, seconds=4)
    print(f"{options.connections} connections on as many tables, each with one bet in flight, "
          f"on {figures.store_name(options.store)}")
    results = figures.interleave(options.rounds, {"HTTP and JSON": lambda: over_http(options),
                                                  "TCP": lambda: over_tcp(options)})
    figures.print_table(results)


if __name__ == "__main__":
    rig.main(compare)
