"""The sample back end pays each round once, though it and the server are killed at random.

BAIZE_TEST_ROUNDS, BAIZE_TEST_PLAYERS and BAIZE_TEST_FIRST_SEED give a larger run, or another one.
The seed fixes the test's own choices, but not the cards or the moments at which things meet.
"""

import os
import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from casino import HOUSE, Casino, code

ROUNDS = int(os.environ.get("BAIZE_TEST_ROUNDS", 8))
PLAYERS = [f"player-{number}" for number in range(int(os.environ.get("BAIZE_TEST_PLAYERS", 4)))]
SEED = int(os.environ.get("BAIZE_TEST_FIRST_SEED", 1))

ZONES = ["dragon", "tiger", "tie", "suited tie", "dragon big", "dragon small", "tiger big",
         "tiger small"]
EXPECTED_CODES = {"ok", "SEALED", "WRONG_ROUND", "OVER_ALLOWANCE", "OVER_MAX", "OVER_MAX_TOTAL",
                  "GROUP_CONFLICT", "BELOW_MIN"}


def winnings(result, zone, stake):
    """What a stake wins or loses. This shares no code with the back end."""
    cards = dict(zip(["dragon", "tiger"], result.split()))
    points = {side: "_A23456789TJQK".index(card[0]) for side, card in cards.items()}
    is_tie = points["dragon"] == points["tiger"]
    match zone.split():
        case ["tie"]:
            return 8 * stake if is_tie else -stake
        case ["suited", "tie"]:
            return 50 * stake if cards["dragon"] == cards["tiger"] else -stake
        case [side, "big"]:
            return stake if points[side] >= 8 else -stake
        case [side, "small"]:
            return stake if points[side] <= 6 else -stake
        case [_] if is_tie:
            return -((stake + 1) // 2)
        case [side]:
            return stake if points[side] == max(points.values()) else -stake


def play(casino, player, conditions, seed):
    """Bets with the player's own token, and returns the accepted bets."""
    rng = random.Random(seed)
    for _ in range(20):
        if casino.allowance(player, conditions) != 0:
            break
        time.sleep(0.05)
    accepted = []
    for number in range(rng.randint(1, 4)):
        key = "bet-{epoch}-{round}-".format(**conditions) + str(number)
        zone, value = rng.choice(ZONES), rng.choice([5, 25, 25, 100, 100, 500])
        reply = casino.bet(player, conditions, zone, value, key={"name": key})
        assert code(reply) in EXPECTED_CODES
        if code(reply) == "ok":
            accepted.append((player, key, zone, value))
    return accepted


class Game:
    """Plays rounds, and kills something twice in each: among the bets, and around the deal."""

    def __init__(self, casino, pool, rng):
        self.casino, self.pool, self.rng = casino, pool, rng
        self.bets = []
        self.rounds_with_bets = self.server_kills = 0

    def play_round(self, conditions):
        players = [self.pool.submit(play, self.casino, player, conditions, self.rng.random())
                   for player in PLAYERS]
        self.kill_something()
        self.casino.wait_until(lambda: all(player.done() for player in players), "the bets")
        bets = [bet for player in players for bet in player.result()]
        self.bets += bets
        self.rounds_with_bets += bool(bets)

        # The round is sealed early, made void, or left to its time limit.
        ending = self.rng.choices([{"seal": {}}, {"announce": {"voided": True}}, None], [7, 1, 2])
        if ending[0]:
            self.casino.call(conditions=conditions, **ending[0])
        self.kill_something()

    def kill_something(self):
        time.sleep(self.rng.uniform(0, 0.25))
        victim = self.rng.choice(["server", "back end", None])
        if victim == "server":
            self.casino.server.restart()
            self.server_kills += 1
        elif victim == "back end":
            self.rng.choice(self.casino.backends).kill()


def close_table(casino, pool):
    """Has the players leave, and lets the back end pay all that is unpaid."""
    list(pool.map(lambda player: casino.lobby("leave", player), PLAYERS))
    casino.wait_until(lambda: not casino.select("SELECT 1 FROM reservations"), "the last payment")


def reckon(casino, records, deposits):
    """Returns what each wallet should hold by Baize's record alone, and the bets on record."""
    wallets = Counter(deposits | {HOUSE: 0})
    bets = []
    for record in records:
        stakes = Counter()
        for row in casino.rows("list_bets", epoch=record["epoch"], round=record["number"]):
            if not record["sealed"] or int(row["sequence"]) <= int(record["sealed_sequence"]):
                stakes[row["owner"], row["zone"]] += int(row["value"])
                bets.append((row["subject"], row["key"], row["zone"], int(row["value"])))
        assert stakes.total() == int(record["value"])
        if "result" in record:
            for (player, zone), stake in stakes.items():
                wallets[player] += winnings(record["result"], zone, stake)
                wallets[HOUSE] -= winnings(record["result"], zone, stake)
    return dict(wallets), bets


def assert_dealt_and_paid_once(casino, records):
    results = {int(record["number"]): record.get("result") for record in records}
    log = casino.log.read_text()
    dealt = re.findall(r"^round (\d+) of epoch \d+: dealt (\w\w \w\w)$", log, re.MULTILINE)
    paid = re.findall(r"^round (\d+) of epoch \d+: (?:paid|refunded)", log, re.MULTILINE)
    assert dealt and all(results[int(number)] == result for number, result in dealt)
    assert paid and len(paid) == len(set(paid))
    for number, result in casino.select("SELECT round, result FROM paid_rounds"):
        assert results[number] == result


@pytest.mark.parametrize("instances", [1, 2])
def test_the_money_adds_up_through_kills(instances, tmp_path, start_server, cleanup):
    rng = random.Random(f"{SEED} {instances}")
    casino = Casino(tmp_path, start_server, cleanup)
    pool = cleanup.enter_context(ThreadPoolExecutor(8))
    # The first player is poor, and so gets less than they asked to have reserved.
    deposits = {player: 2000 * ROUNDS + rng.randrange(100) for player in PLAYERS}
    deposits[PLAYERS[0]] = 333
    list(pool.map(lambda player: casino.seat(player, deposits[player], 700), PLAYERS))

    # A round has about six moments for each player, so a process lasts two rounds at most.
    lifetimes = random.Random(rng.random())
    for _ in range(instances):
        casino.start_backend(
            betting_seconds=1.5,
            lifetimes=iter(lambda: lifetimes.randint(1, 12 * len(PLAYERS) + 30), None))

    game = Game(casino, pool, rng)
    conditions = None
    while game.rounds_with_bets < ROUNDS:
        conditions = casino.next_round(after=conditions)
        game.play_round(conditions)
        assert sum(casino.holdings().values()) == sum(deposits.values())
        assert int(conditions["round"]) < 10 * ROUNDS + 20, "hardly any bet is accepted"
    close_table(casino, pool)
    backend_kills = sum(backend.kills for backend in casino.backends)
    casino.stop_backends()

    records = casino.rows("list_rounds")
    expected_wallets, recorded_bets = reckon(casino, records, deposits)
    assert dict(casino.select("SELECT name, cents FROM wallets")) == expected_wallets
    assert sorted(recorded_bets) == sorted(game.bets)
    assert_dealt_and_paid_once(casino, records)
    assert backend_kills and game.server_kills
    print(f"{len(records)} rounds, {game.rounds_with_bets} with bets, "
          f"{sum(record['voided'] for record in records)} void; {len(game.bets)} bets; "
          f"{game.server_kills} kills of the server, {backend_kills} of the back end; "
          f"the house has {expected_wallets[HOUSE]} cents")
