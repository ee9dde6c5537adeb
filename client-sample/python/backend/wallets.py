"""The money, in whole cents, in a SQLite file that every instance of the back end shares.

A cent is always in one place: a player's wallet, a reservation for a round, or the house's wallet.
Each method that moves money is one transaction, so a crash leaves all of it or none.
"""

import sqlite3
from collections import Counter
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Iterator

from table import RoundId

# No player's name has a space in it.
HOUSE = "the house"

SCHEMA = f"""
CREATE TABLE IF NOT EXISTS wallets (
  name TEXT PRIMARY KEY,
  cents INTEGER NOT NULL CHECK (cents >= 0 OR name = '{HOUSE}'));

-- A seated player has up to `cents` reserved for each round.
CREATE TABLE IF NOT EXISTS seats (
  table_name TEXT, player TEXT, cents INTEGER NOT NULL,
  PRIMARY KEY (table_name, player));

CREATE TABLE IF NOT EXISTS reservations (
  table_name TEXT, epoch INTEGER, round INTEGER, player TEXT, cents INTEGER NOT NULL,
  PRIMARY KEY (table_name, epoch, round, player));

-- These two stay for good, since a restore can take Baize's own record back. A round that was
-- refunded has no result.
CREATE TABLE IF NOT EXISTS paid_rounds (
  table_name TEXT, epoch INTEGER, round INTEGER, result TEXT,
  PRIMARY KEY (table_name, epoch, round));
CREATE TABLE IF NOT EXISTS payments (
  table_name TEXT, epoch INTEGER, round INTEGER, player TEXT,
  staked INTEGER NOT NULL, returned INTEGER NOT NULL,
  PRIMARY KEY (table_name, epoch, round, player));
"""
OF_ROUND = "WHERE table_name = ? AND epoch = ? AND round = ?"


class UncoveredStake(Exception):
    """A player staked more than was reserved, so someone else has granted them an allowance."""


class Wallets:
    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, isolation_level=None, timeout=60)
        # A reservation must be on the disk before it is granted, even if the power then fails.
        self._db.execute("PRAGMA synchronous = EXTRA")
        self._db.executescript(SCHEMA)

    def deposit(self, player: str, cents: int) -> None:
        with self._transaction():
            self._add(player, cents)

    def sit(self, table: str, player: str, cents: int) -> None:
        self._db.execute("REPLACE INTO seats VALUES (?, ?, ?)", (table, player, cents))

    def leave(self, table: str, player: str) -> None:
        self._db.execute("DELETE FROM seats WHERE table_name = ? AND player = ?", (table, player))

    def balances(self) -> list[tuple[str, int, int]]:
        """Returns each wallet's name, its free cents and its reserved cents."""
        return self._db.execute("""
            SELECT name, cents, (SELECT coalesce(sum(cents), 0) FROM reservations
                                 WHERE player = name)
            FROM wallets ORDER BY name""").fetchall()

    def reserve(self, round_id: RoundId) -> dict[str, int]:
        """Reserves for each seated player who has no reservation yet, and returns all of them.

        A reservation never changes until its round is paid. So every grant that any instance sends
        for it has the same value, and their order does not matter.
        """
        with self._transaction():
            # Another instance may have finished the round since the caller saw it open.
            if self._is_paid(round_id):
                return {}
            reserved = self._reservations(round_id)
            seated = self._db.execute("""
                SELECT player, min(seats.cents, wallets.cents)
                FROM seats JOIN wallets ON name = player WHERE table_name = ?""", (round_id.table,))
            for player, cents in seated.fetchall():
                if player not in reserved and cents > 0:
                    self._add(player, -cents)
                    self._db.execute("INSERT INTO reservations VALUES (?, ?, ?, ?, ?)",
                                     (*astuple(round_id), player, cents))
                    reserved[player] = cents
            return reserved

    def unpaid_rounds(self, table: str) -> list[RoundId]:
        rows = self._db.execute(
            "SELECT DISTINCT epoch, round FROM reservations WHERE table_name = ?", (table,))
        return [RoundId(table, epoch, number) for epoch, number in rows]

    def pay(self, round_id: RoundId, result: str | None, staked: Counter[str],
            returned: Counter[str]) -> bool:
        """Pays a round and releases its reservations. Returns False if it was paid already."""
        key = astuple(round_id)
        with self._transaction():
            if self._is_paid(round_id):
                return False
            reserved = self._reservations(round_id)
            for player, cents in staked.items():
                if cents > reserved.get(player, 0):
                    raise UncoveredStake(f"{player} staked more than was reserved in {round_id}")
                self._db.execute("INSERT INTO payments VALUES (?, ?, ?, ?, ?, ?)",
                                 (*key, player, cents, returned[player]))
            for player, cents in reserved.items():
                self._add(player, cents - staked[player] + returned[player])
            self._add(HOUSE, staked.total() - returned.total())
            self._db.execute(f"DELETE FROM reservations {OF_ROUND}", key)
            self._db.execute("INSERT INTO paid_rounds VALUES (?, ?, ?, ?)", (*key, result))
            return True

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        # IMMEDIATE takes the write lock at once, so what is read stays true until the commit.
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def _is_paid(self, round_id: RoundId) -> bool:
        rows = self._db.execute(f"SELECT 1 FROM paid_rounds {OF_ROUND}", astuple(round_id))
        return bool(rows.fetchall())

    def _reservations(self, round_id: RoundId) -> dict[str, int]:
        return dict(self._db.execute(
            f"SELECT player, cents FROM reservations {OF_ROUND}", astuple(round_id)))

    def _add(self, name: str, cents: int) -> None:
        self._db.execute("INSERT OR IGNORE INTO wallets VALUES (?, 0)", (name,))
        self._db.execute("UPDATE wallets SET cents = cents + ? WHERE name = ?", (cents, name))
