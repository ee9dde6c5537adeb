"""Many tables with busy connections: Baize beside Redis and Colyseus."""

import figures
import lobby_redis
import rig
from figures import Figures
from lobby_colyseus import load_colyseus
from traffic import CLIENT_CORES, PER_CPU, PER_SECOND, PIPELINED, UNPIPELINED, Traffic, figures_of

BAIZE = "Baize"
XADD = "Redis XADD"
SCRIPT = "Redis script"
COLYSEUS = "Colyseus"
BAIZE_UNPIPELINED = "Baize, no pipelining"
XADD_UNPIPELINED = "Redis XADD, no pipelining"


def load_baize(store: str, seconds: int, *options: object, traffic: Traffic = PIPELINED) -> Figures:
    """`options` are for `baize bench`, which fails unless every bet is accepted."""
    rig.allow_sockets(traffic.connections)
    with rig.Baize(store) as baize:
        before = baize.cpu_seconds()
        run = baize("bench", "--connections", traffic.connections, "--tables", traffic.tables,
                    "--in-flight", traffic.in_flight, "--seconds", seconds, *options)
        server_cpu = baize.cpu_seconds() - before
    return figures_of(run["accepted"], run["seconds"], server_cpu,
                      run["generator_cpu"] * run["seconds"])


def compare() -> None:
    options = figures.options("lobby", store="sqlite", rounds=3, seconds=4)
    store, seconds = options.store, options.seconds
    with rig.Colyseus() as colyseus:
        print(f"{PIPELINED}. With no pipelining: {UNPIPELINED}.\n"
              f"One chip a request. Medians of {options.rounds} x {seconds} s. The CPU of Baize "
              "and of Redis includes connecting.\n"
              f"Baize: {figures.store_name(store)} store, keys; its CPU also includes making and "
              "deleting the tables.\n"
              f"{lobby_redis.version()}: appendfsync always, on the disk of build/. XADD appends "
              "the same fields to a stream.\nThe script first checks the round and a limit, sets "
              "the bet's key, and adds to two totals.\n"
              f"{rig.colyseus_version()}: stores the chip in memory and answers.", flush=True)
        results = figures.interleave(options.rounds, {
            BAIZE: lambda: load_baize(store, seconds),
            XADD: lambda: lobby_redis.load_xadd(seconds),
            SCRIPT: lambda: lobby_redis.load_script(seconds),
            COLYSEUS: lambda: load_colyseus(colyseus, seconds),
            BAIZE_UNPIPELINED: lambda: load_baize(store, seconds, traffic=UNPIPELINED),
            XADD_UNPIPELINED: lambda: lobby_redis.load_xadd(seconds, UNPIPELINED)})
    figures.print_table(results)
    for side, other, least in ((BAIZE, XADD, 0.55), (BAIZE, SCRIPT, 2.25),
                               (BAIZE_UNPIPELINED, XADD_UNPIPELINED, 0.75)):
        figures.judge(f"{PER_CPU}, {side} / {other}",
                      figures.ratio(results, PER_CPU, side, other), least=least)
    print(f"{PER_SECOND}, {BAIZE} / {COLYSEUS}: "
          f"{figures.number(figures.ratio(results, PER_SECOND, BAIZE, COLYSEUS))}")
    for name, rounds in results.items():
        if figures.median(rounds, CLIENT_CORES) > 0.9:
            print(f"{name}: the client filled its core, which limits the {PER_SECOND}.")


if __name__ == "__main__":
    rig.main(compare)
