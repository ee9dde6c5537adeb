"""Runs the rounds of one table, and pays them from Baize's record.

The dealer does not remember where it is in a round. Each step looks at the table and the wallets,
and does what is due. So there is no code for recovery: after a crash, a lost reply or a race with
another instance, the next step finds out what happened and carries on from there.
"""

import logging
import time
from collections import Counter
from typing import NoReturn

import dragon_tiger
from baize_http import Json, Refused, TryAgain
from table import RoundId, Table
from wallets import Wallets

STEP_SECONDS = 0.1
LONGEST_RETRY_SECONDS = 2.0

# These refusals mean that the table has changed since the step looked at it.
TABLE_HAS_CHANGED = {
    "CODE_ALREADY_ANNOUNCED", "CODE_RECORD_NOT_FOUND", "CODE_SEAL_NOT_FOUND", "CODE_SEALED",
    "CODE_TABLE_EXISTS", "CODE_TABLE_NOT_FOUND", "CODE_WRONG_EPOCH", "CODE_WRONG_ROUND"}


class Dealer:
    def __init__(self, table: Table, wallets: Wallets, layout: Json, betting_seconds: float,
                 result_seconds: float) -> None:
        self._table = table
        self._wallets = wallets
        self._layout = layout
        self._betting_seconds = betting_seconds
        self._result_seconds = result_seconds
        # This only saves sending the same grants at every step.
        self._last_granted: tuple[RoundId, dict[str, int]] | None = None

    def run(self) -> NoReturn:
        """Goes on until something needs a person, such as a token that the server refuses."""
        pause = STEP_SECONDS
        while True:
            try:
                self.step()
                pause = STEP_SECONDS
            except TryAgain as trouble:
                logging.warning("%s", trouble)
                pause = min(2 * pause, LONGEST_RETRY_SECONDS)
            except Refused as refusal:
                if refusal.code not in TABLE_HAS_CHANGED:
                    raise
                logging.info("looking again after %s", refusal)
            time.sleep(pause)

    def step(self) -> None:
        # The unpaid rounds are read before the table is, so none of them can be newer than the
        # round that the table shows. Any of them but that one is therefore over.
        unpaid = self._wallets.unpaid_rounds(self._table.name)
        try:
            current, deadline = self._table.current_round()
        except Refused as refusal:
            if refusal.code != "CODE_TABLE_NOT_FOUND":
                raise
            self._table.create(self._layout)
            return
        record = self._table.record(current)
        if record is None:
            raise TryAgain(f"{current} has left the record")

        for round_id in unpaid:
            if round_id != record.id or record.has_outcome:
                self._pay(round_id)

        if record.has_outcome:
            self._open_next(current)
        elif record.restored:
            # The backup may lack bets of this round, or cards that the players have already seen.
            self._void(current)
        elif record.sealed:
            self._deal(current)
        elif deadline == 0:
            # A new table is open in round 1, with no time limit to end it.
            self._void(current)
        else:
            self._grant_allowances(current)

    def _open_next(self, current: RoundId) -> None:
        time.sleep(self._result_seconds)
        # The time limit seals the round, even if no back end is running by then.
        milliseconds = round(self._betting_seconds * 1000)
        self._table.command(current, {"open_round": {"clear": True, "milliseconds": milliseconds}})

    def _grant_allowances(self, current: RoundId) -> None:
        # The money is reserved first. If the grant then fails, paying the round releases it.
        reserved = self._wallets.reserve(current)
        if reserved and (current, reserved) != self._last_granted:
            grants = [{"owner": player, "value": cents} for player, cents in reserved.items()]
            self._table.command(current, {"grant_allowances": {"grants": grants}})
            self._last_granted = (current, reserved)

    def _deal(self, current: RoundId) -> None:
        # These cards count only if Baize accepts them, which it does for one result in a round. So
        # they are neither shown nor paid before that, and a later step pays what is on record.
        result = dragon_tiger.deal()
        self._table.command(current, {"announce": {"result": result}})
        logging.info("%s: dealt %s", current, result)

    def _void(self, current: RoundId) -> None:
        self._table.command(current, {"announce": {"voided": True}})
        logging.info("%s: void", current)

    def _pay(self, round_id: RoundId) -> None:
        """Pays a round that has its outcome or is over. With no result, it is refunded."""
        record = self._table.record(round_id)
        result = record.result if record else None
        staked: Counter[str] = Counter()
        returned: Counter[str] = Counter()
        if result is not None:
            for stake in self._table.sealed_stakes(round_id):
                staked[stake.player] += stake.cents
                returned[stake.player] += dragon_tiger.payout(result, stake.zone, stake.cents)
            if self._table.record(round_id) != record:
                raise TryAgain(f"{round_id} was restored while its stakes were being read")
        if self._wallets.pay(round_id, result, staked, returned):
            summary = f"paid {returned.total()} cents on stakes of {staked.total()}"
            logging.info("%s: %s", round_id, "refunded" if result is None else summary)
