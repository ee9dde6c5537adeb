"""A copy of what shows on a table, kept from the messages of a watch. It does no I/O."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

from baize.v1 import table_pb2, watch_pb2

# protoc's Python modules make their classes at run time, so a message has no static type.
Message = Any

WORD = 2**32


class OutOfStep(Exception):
    """The mirror no longer agrees with the server. Its next watch starts with a snapshot."""


def chip_hash(chip: Message) -> int:
    """A visible chip's share of the checksum, as watch.proto defines it."""
    lengths = [round(length * 10000) for length in (chip.x, chip.y, chip.radius)]
    result = 0x811C9DC5
    for word in (chip.id, chip.z, *lengths, chip.value, chip.state, chip.zone):
        result = (result ^ word % WORD) * 0x9E3779B1 % WORD
        result ^= result >> 15
    return result


class Mirror:
    """The visible chips by id, and the zones and their totals by number."""

    def __init__(self, table: str) -> None:
        self.table = table
        self.epoch = self.sequence = self.checksum = 0
        self.chips: dict[int, Message] = {}
        self.zones: dict[int, Message] = {}
        self.totals: dict[int, Message] = {}
        self.counts = table_pb2.Counts()
        self._parts: list[Message] = []

    def cursor(self) -> Message | None:
        """Where a watch can resume, if it can."""
        if not self.epoch:
            return None
        return watch_pb2.Cursor(epoch=self.epoch, sequence=self.sequence, checksum=self.checksum)

    def apply(self, message: Message) -> None:
        """Takes a ServerMessage of this table's watch. Raises OutOfStep if a check fails."""
        if message.HasField("snapshot"):
            self._collect(message.snapshot)
        elif message.HasField("update"):
            self._update(message.update)

    def _collect(self, part: Message) -> None:
        if part.HasField("summary"):
            self._parts = []
        self._parts.append(part)
        if not part.last:
            return
        parts, self._parts = self._parts, []
        summary = parts[0].summary
        self.epoch, self.sequence, self.counts = part.epoch, part.sequence, summary.counts
        self.zones = {zone.number: zone for zone in summary.zones}
        self.totals = {total.zone: total for total in summary.totals}
        self.chips, self.checksum = {}, 0
        self._store(chip for each in parts for chip in each.chips)
        self._verify("checksum", self.checksum, summary.checksum)

    def _update(self, update: Message) -> None:
        self._verify("next sequence number", self.sequence + 1, update.sequence)
        self.sequence, self.counts = update.sequence, update.counts
        if update.cleared:
            self.chips, self.checksum = {}, 0
        self._forget(update.removed)
        self._store([*update.uncovered, *update.moved, *update.dropped])
        for chip_id in update.exposed:
            self._amend(chip_id, state=table_pb2.STATE_EXPOSED)
        for chip_id in update.partial:
            self._amend(chip_id, state=table_pb2.STATE_PARTIAL)
        self._forget(burial.id for burial in update.covered)

        for number in update.zones_removed:
            del self.zones[number], self.totals[number]
        for zone in update.zones_set:
            self.zones[zone.number] = zone
            self.totals.setdefault(zone.number, table_pb2.ZoneTotal(zone=zone.number))
        for change in update.reassigned:
            self._amend(change.id, zone=change.zone, contacts=change.contacts)
        self.totals.update((total.zone, total) for total in update.totals)
        self._verify("checksum", self.checksum, update.checksum)

    def _store(self, chips: Iterable[Message]) -> None:
        for chip in chips:
            self._forget([chip.id])
            if chip.state != table_pb2.STATE_COVERED:
                # A copy, so that one chip does not keep its whole message in memory.
                self.chips[chip.id] = deepcopy(chip)
                self.checksum = (self.checksum + chip_hash(chip)) % WORD

    def _forget(self, ids: Iterable[int]) -> None:
        for chip_id in ids:
            if (chip := self.chips.pop(chip_id, None)) is not None:
                self.checksum = (self.checksum - chip_hash(chip)) % WORD

    def _amend(self, chip_id: int, **fields: object) -> None:
        if (held := self.chips.get(chip_id)) is not None:
            kept = {field.name: value for field, value in held.ListFields()}
            self._store([table_pb2.Chip(**kept | fields)])

    def _verify(self, what: str, ours: int, theirs: int) -> None:
        if ours != theirs:
            self.epoch = 0
            raise OutOfStep(f"the mirror's {what} is {ours}, and the server's is {theirs}")
