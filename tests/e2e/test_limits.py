"""Limits at and past their values, in a server whose memory and processor time are capped."""

import resource
import select
from pathlib import Path

import pytest

from caller import Caller, frame, verdict
from harness import program, wait_until
from harness.tokens import SECRET, sign
from python_sample import baize_pb2

MIB = 2**20
MOST_VALUE = 2**53 - 1
CHIP = {"at": {}, "radius": 1}
# ASan maps terabytes, so it keeps the cap itself. It also makes the server many times slower.
SANITIZED = b"__asan_init" in Path(program("baize-server")).read_bytes()


class Casino:
    """A server with a secret, a dealer and the table `t`. Passing a cap kills the server."""

    def __init__(self, server, cleanup):
        self.server = server
        self._cleanup = cleanup
        self.dealer = self.enter("dealer")
        assert verdict(self.dealer.call(table="t", create_table={})) == "ok"

    def connect(self):
        return Caller(self.server, self._cleanup)

    def enter(self, role, subject="ann"):
        return self.connect().greet(sign(role, subject))

    def chips(self):
        counts = self.dealer.call(table="t", get_summary={}).summary.counts
        return counts.exposed + counts.partial + counts.covered


@pytest.fixture
def start(start_server, tmp_path, cleanup):
    def start_capped(*options, mebibytes=256):
        secret = tmp_path / "secret"
        secret.write_text(SECRET)
        asan = f"hard_rss_limit_mb={3 * mebibytes}:quarantine_size_mb=16"
        server = start_server(
            "--secret-file", secret, "--threads", 2, *options, variables={"ASAN_OPTIONS": asan})
        if not SANITIZED:
            resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (mebibytes * MIB,) * 2)
        resource.prlimit(server.process.pid, resource.RLIMIT_CPU, (300 if SANITIZED else 60,) * 2)
        return Casino(server, cleanup)

    return start_capped


def length(number, width=4):
    """A varint of a fixed width."""
    return bytes(number >> 7 * n & 0x7F | (0x80 if n < width - 1 else 0) for n in range(width))


def padded(size, **fields):
    """The frame of a request of exactly this size, filled up with a field that nobody knows."""
    body = baize_pb2.Request(**fields).SerializeToString() + b"\xfa\x7f"
    padding = size - len(body) - 3
    return length(size) + body + length(padding, 3) + bytes(padding)


def spread(count):
    """Chips that do not touch."""
    return [{"at": {"x": n % 100 * 3, "y": n // 100 * 3}, "radius": 1} for n in range(count)]


def zones(numbers):
    return [{"name": f"{n:064}", "shape": {"circle": {"radius": 9}}} for n in numbers]


@pytest.mark.parametrize("options, role, limit", [
    ([], "dealer", 2 * MIB), (["--max-frame-bytes", 400_000], "dealer", 400_000),
    ([], "player", 65536), ([], "watcher", 65536),
    (["--max-player-frame-bytes", 300], "player", 300)])
def test_frame(start, options, role, limit):
    caller = start(*options).enter(role)
    assert caller.greeting.welcome.limits.request_bytes == limit
    assert verdict(caller.send(padded(limit, ping={})).answer()) == "ok"
    assert verdict(caller.send(padded(limit + 1, ping={})).answer()) == ("FRAME_TOO_LARGE", limit)


@pytest.mark.parametrize("options, limit", [([], 4096), (["--max-hello-bytes", 500], 500)])
def test_frame_before_hello(start, options, limit):
    casino = start(*options)
    hello = {"version": 1, "token": sign("dealer")}
    assert [verdict(casino.connect().send(padded(size, hello=hello)).answer())
            for size in (limit, limit + 1)] == ["ok", ("FRAME_TOO_LARGE", limit)]


# Each gives a command of size n.
def polygon_zone(name, points):
    ring = {"points": [{"x": index, "y": index % 2} for index in range(points)]}
    return {"name": name, "shape": {"polygon": {"rings": [ring]}}}


SIZES = {
    "drops": lambda n: {"change": {"drops": spread(n)}},
    "radius": lambda n: {"change": {"drops": [CHIP | {"radius": n}]}},
    "value": lambda n: {"change": {"drops": [CHIP | {"value": n}]}},
    "tag": lambda n: {"change": {"drops": [CHIP | {"tag": "x" * n}]}},
    "note": lambda n: {"change": {}, "note": bytes(n)},
    "zones": lambda n: {"set_zones": {"zones": zones(range(n))}},
    "points": lambda n: {"set_zones": {"zones": [polygon_zone("a", n)]}},
    "all points": lambda n: {"set_zones": {"zones": [
        polygon_zone("a", n - n // 2), polygon_zone("b", n // 2)]}},
}


@pytest.mark.parametrize("option, role, size, limit", [
    (None, "dealer", "drops", 10_000), ("--max-command-chips", "dealer", "drops", 7),
    (None, "player", "drops", 100), ("--max-player-chips", "player", "drops", 7),
    ("--max-command-chips", "player", "drops", 7), ("--max-table-chips", "dealer", "drops", 7),
    (None, "player", "radius", 100), ("--max-player-radius", "player", "radius", 2.5),
    (None, "dealer", "value", MOST_VALUE),
    (None, "player", "tag", 64), ("--max-text-bytes", "player", "tag", 40),
    (None, "dealer", "note", 1024), ("--max-note-bytes", "dealer", "note", 7),
    (None, "dealer", "zones", 1024), ("--max-zones", "dealer", "zones", 7),
    (None, "dealer", "points", 1024), ("--max-shape-points", "dealer", "points", 7),
    ("--max-table-points", "dealer", "all points", 7)])
def test_size_of_a_command(start, option, role, size, limit):
    caller = start(*([option, limit] if option else [])).enter(role)
    past = limit + (0.0001 if size == "radius" else 1)
    assert verdict(caller.call(table="t", **SIZES[size](past))) == ("LIMIT_EXCEEDED", limit)
    reply = caller.call(table="t", **SIZES[size](limit))
    assert (verdict(reply), reply.sequence) == ("ok", 2)


def test_value_of_a_table(start):
    dealer = start().dealer
    assert verdict(dealer.drop(CHIP | {"value": MOST_VALUE - 1}, CHIP | {"value": 1})) == "ok"
    assert verdict(dealer.drop(CHIP | {"value": 1})) == ("LIMIT_EXCEEDED", MOST_VALUE)
    assert dealer.call(table="t", get_summary={}).summary.counts.value == MOST_VALUE


@pytest.mark.parametrize("options, limit", [([], 4096), (["--max-crowd", 7], 7)])
def test_crowd(start, options, limit):
    dealer = start(*options).dealer
    lid = CHIP | {"radius": 1000}
    dealer.drop(*spread(limit + 1))
    assert verdict(dealer.drop(lid)) == ("CROWDED", limit)
    dealer.call(table="t", change={"remove": {"ids": [1]}})
    assert verdict(dealer.drop(lid)) == "ok"
    assert dealer.call(table="t", get_summary={}).summary.counts.covered == limit


def test_chips_on_a_table(start):
    limit = 30_000 if SANITIZED else 1_000_000
    casino = start(*(["--max-table-chips", limit] if SANITIZED else []), mebibytes=512)
    full_command = frame(table="t", change={"drops": spread(10_000)})
    for _ in range(limit // 10_000):
        assert verdict(casino.dealer.send(full_command).answer()) == "ok"
    assert verdict(casino.dealer.drop(CHIP)) == ("LIMIT_EXCEEDED", limit)
    assert casino.chips() == limit
    swept = casino.dealer.call(table="t", change={"remove": {"all": True}})
    assert swept.change.removed_count == limit


def test_a_full_command_in_which_every_chip_touches_every_zone(start):
    casino = start()
    casino.dealer.call(table="t", set_zones={"zones": zones(range(1024))})
    assert verdict(casino.dealer.drop(*[CHIP] * (1000 if SANITIZED else 10_000))) == "ok"
    page = casino.dealer.call(table="t", list_chips={}).chips
    assert len(page.chips[0].contacts) == 1024 and page.next_page and page.ByteSize() < 2 * MIB


def test_a_full_frame_of_empty_drops(start):
    drops = b"\x1a\x00" * (MIB - 4)
    request = b"\x12\x01t\x32" + length(len(drops)) + drops
    answer = start().dealer.send(length(len(request)) + request).answer()
    assert verdict(answer) == ("LIMIT_EXCEEDED", 10_000)


def test_tables_watches_keys_and_pages(start):
    dealer = start("--max-tables", 4, "--max-watches", 2, "--max-keys", 3,
                   "--max-page-size", 1).dealer
    assert [verdict(dealer.call(table=name, create_table={})) for name in "abcd"] == [
        "ok", "ok", "ok", ("LIMIT_EXCEEDED", 4)]
    assert [verdict(dealer.call(table=name, watch={})) for name in "abc"] == [
        "ok", "ok", ("LIMIT_EXCEEDED", 2)]
    assert [verdict(dealer.call(table="t", key={"name": name}, change={"drops": [CHIP]}))
            for name in "abcd"] == ["ok", "ok", "ok", ("TOO_MANY_KEYS", 3)]
    assert len(dealer.call(list_tables={"page_size": 2}).tables.tables) == 1


def test_connections(start):
    casino = start("--max-connections", 3)
    callers = [casino.enter("dealer") for _ in range(3)]
    assert [verdict(caller.greeting) for caller in callers] == [
        "ok", "ok", ("TOO_MANY_CONNECTIONS", 3)]
    callers[0].close()
    wait_until(lambda: verdict(casino.enter("dealer").greeting) == "ok", "a free place")


@pytest.mark.parametrize("options, limit", [([], 32), (["--max-subject-connections", 2], 2)])
def test_connections_of_a_subject(start, options, limit):
    casino = start(*options)
    callers = [casino.enter("player") for _ in range(limit)]
    assert {verdict(caller.greeting) for caller in callers} == {"ok"}
    assert verdict(casino.enter("watcher").greeting) == ("TOO_MANY_CONNECTIONS", limit)
    assert verdict(casino.enter("player", "bob").greeting) == "ok"
    assert verdict(casino.enter("dealer").greeting) == "ok"
    callers[0].close()
    wait_until(lambda: verdict(casino.enter("player").greeting) == "ok", "a free place")


def test_rate_and_burst_are_shared_by_a_subject(start):
    casino = start("--max-requests-per-second", 1, "--max-request-burst", 8)
    phone, tablet = casino.enter("player"), casino.enter("player")
    # One small write is read at one moment, so nothing is refilled within it.
    phone.send(frame(ping={}) * 9)
    assert [verdict(phone.answer()) for _ in range(9)] == ["ok"] * 8 + [("RATE_LIMITED", 1)]
    tablet.send(frame(ping={}) * 8)
    assert ("RATE_LIMITED", 1) in [verdict(tablet.answer()) for _ in range(8)]
    assert verdict(casino.enter("player", "bob").call(ping={})) == "ok"
    wait_until(lambda: verdict(phone.call(ping={})) == "ok", "the allowance to refill")


def stuff(caller, data):
    """Sends the data over and over, and reads nothing, until the server stops taking it."""
    caller.socket.setblocking(False)
    sent = 0
    while select.select([], [caller.socket], [], 1)[1]:
        sent += caller.socket.send(data[sent % len(data):])
        assert sent < 1024 * MIB, "the server keeps reading"


@pytest.mark.parametrize("request_fields, usual_answer", [
    ({"change": {"drops": spread(100)}}, "ok"),
    ({"change": {"drops": [{}] * 30_000}}, ("LIMIT_EXCEEDED", 100)),
    ({"watch": {}}, "ok"),
], ids=["bets", "bloated frames", "watches"])
def test_a_flood_from_one_player_leaves_others_served(start, request_fields, usual_answer):
    # So low that even the slowest machine passes it.
    casino = start("--max-requests-per-second", 1, "--max-request-burst", 50)
    flooder, bob = casino.enter("player"), casino.enter("player", "bob")
    flooder.socket.setblocking(False)
    data, sent = frame(table="t", **request_fields) * 1000, 0
    for _ in range(50):
        while select.select([], [flooder.socket], [], 0.01)[1]:
            sent += flooder.socket.send(memoryview(data)[sent % len(data):])
            assert sent < 1024 * MIB, "the server keeps reading"
        assert verdict(bob.drop(CHIP)) == "ok"
    flooder.socket.setblocking(True)
    flooder.send(data[sent:len(data) // 10])
    # Refusals for the rate can overtake the other answers, so this reads until it has both kinds.
    expected, seen = {usual_answer, ("RATE_LIMITED", 1)}, set()
    while not seen >= expected:
        seen.add(verdict(flooder.answer()))
        # Bloated frames are work too, and enough of them at once put the flooder in debt.
        assert seen <= expected | {("RATE_LIMITED", 500_000)}


def test_huge_queries_that_are_never_read_leave_others_served(start):
    casino = start()
    casino.dealer.drop(*(chip | {"tag": "x" * 64} for chip in spread(10_000)))
    query = frame(table="t", list_chips={})
    assert casino.dealer.send(query).answer().ByteSize() > MIB / 4
    hoarders = [casino.enter("dealer"), casino.enter("watcher")]
    hoarders[1].send(query * 1000)
    stuff(hoarders[0], query * 10_000)
    assert verdict(casino.enter("player", "bob").drop(CHIP)) == "ok"
    assert casino.chips() == 10_001


def test_a_client_that_reads_nothing_is_dropped(start):
    casino = start("--write-seconds", 0.5)
    casino.dealer.drop(*spread(10_000))
    casino.enter("dealer").send(frame(table="t", list_chips={}) * 200)
    wait_until(lambda: "read nothing for 500 ms" in casino.server.log, "the drop")
    assert casino.chips() == 10_000
