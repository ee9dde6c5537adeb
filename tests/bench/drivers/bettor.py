"""A client that sends commands with the same keys as the client libraries add."""

import random
import secrets
import time
from collections.abc import Sequence

import rig
from venue import Connection, frame

# The fields of a Request.
Command = dict[str, object]

FELT_SIDE = 20


def create(table: str) -> Command:
    return {"table": table, "create_table": {}}


class Bettor:
    """It has one batch of commands in flight at a time, and each of them must be accepted."""

    def __init__(self, address: str, owners: int, seed: int = 1) -> None:
        """Each of its chips belongs to one of `owners` players, at random."""
        self._owners = owners
        self._connection = Connection(address, None, is_websocket=False)
        self._connection.call(hello={"version": 1})
        self._random = random.Random(seed)
        self._name = secrets.token_urlsafe(11)
        self._sent = self._answered = 0

    def bet(self, table: str, chips: int = 1) -> Command:
        """Makes a command that drops chips of radius 1 at random, each with a value and owner."""
        draw = self._random.random
        return {"table": table, "change": {"drops": [
            {"at": {"x": FELT_SIDE * draw(), "y": FELT_SIDE * draw()}, "radius": 1, "value": 25,
             "owner": f"player-{self._random.randrange(self._owners)}"} for _ in range(chips)]}}

    def send(self, batch: Sequence[Command]) -> None:
        """Waits for the replies to the batch before, and not for those to this one."""
        self.wait()
        key = {"name": self._name, "lowest_unanswered": self._answered + 1,
               "first_sent": int(1000 * time.time())}
        self._connection.send(b"".join(
            frame(id=counter, key=dict(key, counter=counter), **command)
            for counter, command in enumerate(batch, self._sent + 1)))
        self._sent += len(batch)

    def wait(self) -> None:
        while self._answered < self._sent:
            reply = self._connection.reply()
            rig.check(not reply.HasField("refusal"), f"Baize refused: {reply.refusal.message}")
            self._answered += 1

    def close(self) -> None:
        self._connection.close()
