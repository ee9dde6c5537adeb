"""Players who race a seal, a crash and each other, on a real server with tokens."""

import itertools
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import PATIENCE, wait_until
from python_sample import baize_client, baize_pb2

ZONES = [{"name": "left", "shape": {"rect": {"width": 90, "height": 90}}, "budget": 10},
         {"name": "right", "shape": {"circle": {"x": 200, "radius": 50}}}]


class Caller:
    """Sends each request again, under the same key, until the server answers it."""

    def __init__(self, server, token):
        self._address, self._token = server.address, token
        self._client = None
        self._keys = itertools.count()
        self.resent = 0

    def ask(self, **fields):
        return wait_until(lambda: self._try(fields), "an answer")

    def command(self, **fields):
        return self.ask(key={"name": str(next(self._keys))}, **fields)

    def close(self):
        if self._client is not None:
            self._client.close()
        self._client = None

    def _try(self, fields):
        try:
            self._client = self._client or baize_client.Client(self._address, PATIENCE, self._token)
            return self._client.call(table="t", **fields)
        except baize_client.Refused as refused:
            if not refused.refusal.retryable:
                return baize_pb2.Reply(refusal=refused.refusal)
        except ConnectionError:
            self.resent += self._client is not None
            self.close()
        return None


@pytest.fixture
def server(start_server, tmp_path):
    return start_server("--secret-file", tmp_path / "secret", store=tmp_path / "baize.db",
                        variables={"BAIZE_MAX_REQUEST_BURST": "1000000"})


@pytest.fixture
def caller(server, connect, tmp_path, cleanup):
    def make(role, subject):
        token = connect(server.address)(
            "--secret-file", tmp_path / "secret", "token", "--role", role, "--subject", subject)
        made = Caller(server, token.strip())
        cleanup.callback(made.close)
        return made

    return make


def bet_until_sealed(player, name, round_number, acknowledged):
    for value in itertools.count(1):
        zone = ZONES[value % 2]["name"]
        reply = player.command(
            conditions={"round": round_number, "open": True},
            change={"drops": [{"zone": zone, "radius": 5, "value": value, "owner": name}]})
        if reply.HasField("refusal"):
            return reply.refusal.code
        acknowledged.append((zone, name, value))


@pytest.mark.parametrize("ending", ["seal", "time limit", "time limit while down"])
def test_the_sealed_totals_are_the_acknowledged_bets(server, caller, ending):
    dealer = caller("dealer", "house")
    # One of them is a back end that bets for its player.
    players = {name: caller("player", name) for name in ["ann", "bob", "cho"]}
    players["dev"] = caller("dealer", "lobby")
    dealer.command(create_table={"zones": ZONES})
    bets = {}
    for _ in range(2):
        limit = {"seal": 0, "time limit": 800, "time limit while down": 300}[ending]
        number = dealer.command(open_round={"clear": True, "milliseconds": limit}).round
        acknowledged = bets[number] = []
        with ThreadPoolExecutor(len(players)) as pool:
            betting = [pool.submit(bet_until_sealed, player, name, number, acknowledged)
                       for name, player in players.items()]

            def let_some_bet():
                enough = len(acknowledged) + 20
                wait_until(lambda: len(acknowledged) > enough or all(
                    each.done() for each in betting), "bets")

            try:
                for _ in range(2):
                    let_some_bet()
                    server.kill()
                    time.sleep(limit / 1000 if ending == "time limit while down" else 0)
                    server.start()
                let_some_bet()
            finally:
                if ending == "seal":
                    dealer.command(seal={})
            server.restart()
            assert [each.result() for each in betting] == [baize_pb2.CODE_SEALED] * len(players)

    assert any(bets.values()) and any(player.resent for player in players.values())
    for number, acknowledged in bets.items():
        counts, values = Counter(), Counter()
        for zone, name, value in acknowledged:
            counts[zone, name] += 1
            values[zone, name] += value
        reply = dealer.ask(get_totals={"round": number})
        assert reply.HasField("totals")
        assert {(row.zone, row.owner): (row.count, row.value) for row in reply.totals.totals} == {
            names: (counts[names], values[names]) for names in counts}


def test_of_two_players_who_pick_one_chip_exactly_one_gets_it(caller):
    dealer = caller("dealer", "house")
    dealer.command(create_table={"settings": {"players": {"may_pick": True}}})
    # A stack, in which each pick uncovers the next chip.
    ids = range(200, 0, -1)
    dealer.command(change={"drops": [{"at": {}, "radius": 1, "value": 1}] * len(ids)})
    together = threading.Barrier(2, timeout=PATIENCE)

    def pick_all(player):
        replies = []
        for chip in ids:
            together.wait()
            replies.append(player.command(change={"remove": {"ids": [chip]}}))
        return [(reply.change.removed_count, reply.refusal.code) for reply in replies]

    with ThreadPoolExecutor(2) as pool:
        ann, bob = pool.map(pick_all, [caller("player", "ann"), caller("player", "bob")])
    assert [sorted(pair) for pair in zip(ann, bob)] == [
        [(0, baize_pb2.CODE_CHIP_NOT_FOUND), (1, 0)]] * len(ids)
    assert dealer.ask(get_summary={}).summary.counts.value == 0
