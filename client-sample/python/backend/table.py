"""The requests that a dealer makes of one table.

No command here needs a key. Each names its epoch and round in its conditions, so a repeat, however
late it comes and whichever instance sends it, is refused or changes nothing.
"""

from dataclasses import dataclass
from typing import Iterator

from baize_http import Baize, Json, Refused


@dataclass(frozen=True)
class RoundId:
    """Numbers come again once a table is restored or created anew, but never in the same epoch."""

    table: str
    epoch: int
    number: int

    def __str__(self) -> str:
        return f"round {self.number} of epoch {self.epoch}"


@dataclass(frozen=True)
class Record:
    """What Baize has on record of a round. Its id has the epoch in which the round opened."""

    id: RoundId
    sealed: bool
    result: str | None
    voided: bool
    restored: bool

    @property
    def has_outcome(self) -> bool:
        return self.voided or self.result is not None


@dataclass(frozen=True)
class Stake:
    player: str
    zone: str
    cents: int


class Table:
    def __init__(self, baize: Baize, name: str) -> None:
        self._baize = baize
        self.name = name

    def create(self, layout: Json) -> None:
        self._baize.call({"table": self.name, "create_table": layout})

    def command(self, round_id: RoundId, body: Json) -> None:
        """Sends a command that is applied only if the table is still in that epoch and round."""
        conditions = {"epoch": round_id.epoch, "round": round_id.number}
        self._baize.call({"table": self.name, "conditions": conditions, **body})

    def current_round(self) -> tuple[RoundId, int]:
        """Returns the round, with the table's present epoch, and its deadline or 0."""
        reply = self._baize.call({"table": self.name, "get_summary": {}})
        current = reply["summary"]["round"]
        round_id = RoundId(self.name, int(reply["epoch"]), int(current["number"]))
        return round_id, int(current["deadline"])

    def record(self, round_id: RoundId) -> Record | None:
        """Returns None if the round is not on record, as when a restore has gone back before it."""
        query = {"epoch": round_id.epoch, "page_size": 10}
        try:
            for row in self._rows("list_rounds", query, "rounds"):
                if int(row["number"]) == round_id.number:
                    return Record(RoundId(self.name, int(row["epoch"]), round_id.number),
                                  row["sealed"], row.get("result"), row["voided"], row["restored"])
        except Refused as refusal:
            if refusal.code != "CODE_RECORD_NOT_FOUND":
                raise
        return None

    def sealed_stakes(self, round_id: RoundId) -> list[Stake]:
        query = {"epoch": round_id.epoch, "round": round_id.number}
        return [Stake(row["owner"], row["zone"], int(row["value"]))
                for row in self._rows("get_totals", query, "totals")]

    def _rows(self, kind: str, query: Json, field: str) -> Iterator[Json]:
        """Yields the rows of every page. A page can be empty without being the last."""
        page = ""
        while True:
            result = self._baize.call({"table": self.name, kind: {**query, "page": page}})[field]
            yield from result[field]
            page = result["next_page"]
            if not page:
                return
