"""The stored rulings, arranged so that the one for a case or a wording is quick to find."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from referee.judging.results import Outcome


class Ruling(NamedTuple):
    """One line of rulings.tsv. It has a `wording`, or else one or both of the other digests."""

    outcome: Outcome
    digest: str  # of a case and all that a program printed in it
    work: str  # of a case and a submission's files
    wording: str
    row: int  # in the table

    @property
    def key(self) -> str:
        """The digest that the line goes by. One from version 1 has only a `digest`."""
        return self.work or self.digest or self.wording


class RulingIndex:
    def __init__(self) -> None:
        self.by_key: dict[str, list[Ruling]] = {}  # a line may have been copied, so there are lists
        self.by_output: dict[tuple[str, Outcome], dict[int, Ruling]] = defaultdict(dict)  # by row

    def add(self, ruling: Ruling) -> None:
        self.by_key.setdefault(ruling.key, []).append(ruling)
        if ruling.digest:
            self.by_output[ruling.digest, ruling.outcome][ruling.row] = ruling

    def remove(self, key: str) -> list[Ruling]:
        """Take out the rulings that go by this key, and return them."""
        rulings = self.by_key.pop(key, [])
        for ruling in rulings:
            self.by_output[ruling.digest, ruling.outcome].pop(ruling.row, None)
        return rulings

    def find(self, key: str) -> Ruling | None:
        rulings = self.by_key.get(key)
        return rulings[0] if rulings else None

    def outcome_of(self, key: str) -> Outcome | None:
        ruling = self.find(key)
        return ruling.outcome if ruling else None

    def undisputed_on(self, output: str) -> Ruling | None:
        """A ruling on some program with this digest of its output, unless another disagrees."""
        passes = self.by_output.get((output, Outcome.PASSED))
        failures = self.by_output.get((output, Outcome.FAILED))
        rulings = passes or failures
        if not rulings or (passes and failures):
            return None
        return next(iter(rulings.values()))
