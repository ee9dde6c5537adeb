"""Baize.Rounds, built from the packages, plays through crashes on each runtime.

Afterwards the server's record must hold exactly the bets that the program was told of, and the
program's mirror must be the server's table.
"""

import json

import pytest

from background import Background
from harness import Relay, wait_until
from harness.ports import free_port
from operating import settled
from python_sample import REPOSITORY, baize_pb2

TABLE = "baccarat"
# The program sends this many bets at once. A bet's value is its serial number, from 1.
HANDFUL = 8
# Seconds. It is the default, since a busy machine could make a node miss a shorter lease.
LEASE = 3


class Game(Background):
    """The running program, which prints a line of JSON for each event."""

    def events(self, kind):
        return [event for event in map(json.loads, self.lines) if event["event"] == kind]

    def play_on(self):
        """Waits until a whole further round has been played, and the next one has bets."""
        target = len(self.events("round")) + 2
        self.wait_for(lambda: len(self.events("round")) >= target, "two rounds to end")
        bets = len(self.events("bet"))
        self.wait_for(lambda: len(self.events("bet")) > bets, "a bet")


class Ambush:
    """For a Relay: crashes the server when a bet is on record, but its reply has not got through.

    The relay passes on no reply while this runs, nor afterwards on that connection.
    """

    def __init__(self, baize, crash):
        self._baize = baize
        self._crash = crash
        self.is_armed = False
        self.bet_in_doubt = None

    def __call__(self, frame):
        # The program's requests are short enough for their length to take one byte.
        request = baize_pb2.Request.FromString(frame[1:])
        drops = request.change.drops
        if not self.is_armed or not drops or drops[0].value % HANDFUL != 0:
            return False
        self.is_armed = False
        # This bet is the last of its handful, so the one before it came in the same write.
        bet = drops[0].value - 1
        wait_until(lambda: any(int(row["value"]) == bet for row in self._baize.csv(
            "bets", TABLE, "--round", request.conditions.round)), "a bet to be on record")
        self._crash()
        self.bet_in_doubt = bet
        return True

    def spring(self, game):
        self.is_armed = True
        game.wait_for(lambda: self.bet_in_doubt, "the crash")
        game.play_on()
        assert self.bet_in_doubt in [bet["value"] for bet in game.events("bet") if bet["repeated"]]


@pytest.fixture
def start_game(rounds_program, tmp_path, cleanup):
    def start(*addresses):
        game = Game([*rounds_program, ",".join(addresses), TABLE], tmp_path, cleanup)
        game.play_on()
        return game

    return start


@pytest.fixture
def create_table(connect, tmp_path):
    """Makes a baccarat table that takes chips of any value, and returns the `baize` command."""
    def create(server):
        layout = json.loads((REPOSITORY / "client-sample/layouts/baccarat.json").read_text())
        del layout["denominations"]
        (tmp_path / "layout.json").write_text(json.dumps(layout))
        baize = connect(server.address)
        baize("create", TABLE, "--layout", "layout.json")
        return baize

    return create


def check(game, baize, link, crashes):
    assert game.finish() == ""
    told = sorted((bet["value"], bet["round"], bet["zone"]) for bet in game.events("bet"))
    assert [value for value, _, _ in told] == list(range(1, len(told) + 1))
    # A row with a negative count is of the chips that the next round cleared away.
    rows = [row for row in baize.csv("bets", TABLE) if int(row["count"]) > 0]
    assert sorted((int(row["value"]), int(row["round"]), row["zone"]) for row in rows) == told

    last = game.events("round")[-1]
    reply = settled(link, table=TABLE, get_summary={})
    assert (last["sequence"], last["checksum"]) == (reply.sequence, reply.summary.checksum)
    chips = baize.csv("chips", TABLE)
    assert last["chips"] == [int(chip["id"]) for chip in chips if chip["state"] != "covered"]
    assert 0 < len(last["chips"]) < len(chips)
    # A mirror that goes wrong mends itself with a snapshot, which would hide the fault.
    assert len(game.events("snapshot")) <= 1 + crashes


def test_kill_9_over_tcp(start_server, create_table, start_game, link, tmp_path, cleanup):
    server = start_server(store=tmp_path / "baize.db")
    baize = create_table(server)
    ambush = Ambush(baize, server.restart)
    game = start_game(cleanup.enter_context(Relay(server.address, ambush)).address)
    ambush.spring(game)
    check(game, baize, link(server), crashes=1)


def test_kill_9_over_websocket(start_server, create_table, start_game, link, tmp_path):
    server = start_server(store=tmp_path / "baize.db",
                          variables={"BAIZE_HTTP": f"127.0.0.1:{free_port()}"})
    baize = create_table(server)
    game = start_game(f"ws://{server.http_address}")
    for _ in range(2):
        server.restart()
        game.play_on()
    check(game, baize, link(server), crashes=2)


def test_failover_over_tcp(start_node, postgres, create_table, start_game, connect, link, cleanup):
    first, second = start_node(lease=LEASE), start_node(lease=LEASE)
    ambush = Ambush(connect(first.address), first.kill)
    relay = cleanup.enter_context(Relay(first.address, ambush))
    # The other node must send clients to the relay, and not past it.
    first.stop()
    first.options += ["--advertise", relay.address]
    first.start()
    create_table(first)

    game = start_game(relay.address, second.address)
    assert postgres.owner(TABLE) == relay.address
    ambush.spring(game)
    assert postgres.owner(TABLE) == second.address
    check(game, connect(second.address), link(second), crashes=1)


def test_failover_over_websocket(start_node, postgres, create_table, start_game, connect, link):
    first, second = start_node(lease=LEASE), start_node(lease=LEASE)
    create_table(first)
    game = start_game(f"ws://{first.http_address}", f"ws://{second.http_address}")
    assert postgres.owner(TABLE) == first.address
    first.kill()
    game.play_on()
    assert postgres.owner(TABLE) == second.address
    check(game, connect(second.address), link(second), crashes=1)
