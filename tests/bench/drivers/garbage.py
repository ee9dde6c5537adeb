"""What the C# client allocates while it follows a table, on each runtime and kind of connection."""

import contextlib
import functools
import json
import os
import subprocess
from pathlib import Path

import figures
import rig
from figures import Figures

PROGRAM = rig.ROOT / "client-sample" / "csharp" / "Baize.Garbage" / "bin" / "Release"
SCHEMES = ("tcp", "ws", "tls", "wss")
# In this time the client's buffers and its pool of chips grow to the size that the table needs.
WARM_UP_SECONDS = 6
# Mono's own TLS allocates a buffer for each record it reads, so fewer writes mean less garbage.
PACE_MILLISECONDS = 50

DROP = "bytes a drop"
IDLE = "bytes an idle frame"


def runtimes() -> dict[str, list[object]]:
    """Mono runs with Boehm's collector, as in Unity. With that turned off, garbage adds up."""
    mono = Path(os.environ["BAIZE_MONO"]).with_name("mono-boehm")
    return {".NET": ["dotnet", PROGRAM / "net10.0" / "Baize.Garbage.dll"],
            "Mono": ["env", "GC_DONT_GC=1", mono, PROGRAM / "netstandard2.1" / "Baize.Garbage.dll"]}


def make_certificate(folder: Path) -> tuple[Path, Path]:
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    rig.run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", 1,
            "-subj", "/CN=baize", "-addext", "subjectAltName=IP:127.0.0.1",
            "-out", certificate, "-keyout", key)
    return certificate, key


def measure(runtime: list[object], scheme: str, pace: int, seconds: int, rate: int) -> Figures:
    with contextlib.ExitStack() as stack:
        options: list[object] = ["--http", "127.0.0.1:0", "--watch-milliseconds", pace]
        authority = []
        if scheme in ("tls", "wss"):
            certificate, key = make_certificate(Path(stack.enter_context(rig.scratch())))
            options += ["--tls-cert", certificate, "--tls-key", key]
            authority = [certificate]
        baize = stack.enter_context(rig.Baize("sqlite", *options))
        baize.command += [word for file in authority for word in ("--tls-ca", file)]
        address = baize.address
        if scheme in ("ws", "wss"):
            address = baize.logged(r"http on (127\.0\.0\.1:\d+)\D")[1]

        def follow(warm_up: int) -> dict[str, int]:
            words = [*runtime, f"{scheme}://{address}", warm_up, seconds, *authority]
            # Mono may print a warning about its own threads as it exits.
            return dict(json.loads(rig.run(*words).splitlines()[0]))

        baize("create", "quiet")
        idle = follow(warm_up=1)
        baize("delete", "quiet")

        with rig.started(*baize.command, "bench", "--connections", 1, "--rate", rate,
                         "--seconds", rig.PATIENCE, stdout=subprocess.DEVNULL):
            rig.wait_until(lambda: len(baize("tables")), "the busy table")
            busy = follow(WARM_UP_SECONDS)
    rig.check(busy["drops"] >= 0.9 * rate * seconds, f"the client saw only {busy['drops']} drops")
    return {DROP: busy["bytes"] / busy["drops"], IDLE: idle["bytes"] / idle["frames"],
            "drops a second": busy["drops"] / seconds, "visible chips": busy["visible"]}


def compare() -> None:
    options = figures.options("garbage", rounds=1, seconds=6, rate=2000)
    print(f"One client polls 60 times a second and follows a table, with packs. The busy table "
          f"takes {options.rate:,} drops a second,\neach in a command of its own. Medians of "
          f"{options.rounds} x {options.seconds} s, after a warm-up.\n"
          "The bytes are those of all threads, and include a ping every 5 s on the quiet table.\n"
          "Mono counts in blocks of 4 KiB. A paced server has "
          f"--watch-milliseconds {PACE_MILLISECONDS}.", flush=True)
    sides = {f"{name}, {scheme}": (runtime, scheme, 0)
             for name, runtime in runtimes().items() for scheme in SCHEMES}
    sides |= {f"Mono, {scheme}, paced": (runtimes()["Mono"], scheme, PACE_MILLISECONDS)
              for scheme in ("tcp", "wss")}
    figures.print_table(figures.interleave(options.rounds, {
        name: functools.partial(measure, *side, options.seconds, options.rate)
        for name, side in sides.items()}))


if __name__ == "__main__":
    rig.main(compare)
