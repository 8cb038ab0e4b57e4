"""A class's wordings as the rows of screens: one screen for each recorded reply."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.judging.results import FAILED, Outcome, ReplyPair, Result, Wording
from referee.rulings.drawing import BOLD, FAINT, MARGIN, Drawing
from referee.rulings.screens import Row, Screen
from referee.rulings.store import Rulings


class Sighting(NamedTuple):
    """One reply in doubt, with the student and the case that have it."""

    name: str
    rule: str
    pair: ReplyPair
    wording: Wording
    ruling: Outcome | None  # on its wording

    @property
    def context(self) -> tuple[tuple[str, ...], str]:
        """The answers and the recorded reply."""
        return self.pair.typed, self.pair.recorded


@dataclass
class WordingRow:
    """The replies that one answer rules on. Their wordings all have the same ruling, or none."""

    sightings: list[Sighting] = field(default_factory=list)

    @property
    def students(self) -> list[str]:
        return list(dict.fromkeys(sighting.name for sighting in self.sightings))

    @property
    def rules_by_digest(self) -> dict[str, str]:
        """The digest of each of its wordings, with a case that has it."""
        return {sighting.wording.digest: sighting.rule for sighting in reversed(self.sightings)}

    @property
    def rank(self) -> tuple[bool, int]:
        """A key that sorts the commonest rows first, and those with a note last."""
        return bool(self.sightings[0].wording.notes), -len(self.students)

    def fullest_sightings(self) -> list[Sighting]:
        """Those that can speak for the row. A list of one or two values may not show its form."""
        sizes = [len(sighting.wording.unremarkable_values) for sighting in self.sightings]
        enough = min(max(sizes), 3)
        return [sighting for sighting, size in zip(self.sightings, sizes) if size >= enough]

    def example(self, head: Sighting) -> Sighting:
        """The reply to show: if it can be, one to the recorded reply that heads the screen."""
        sightings = self.fullest_sightings()
        return next((each for each in sightings if each.context == head.context), sightings[0])


def sightings_in(
    results: Mapping[str, Result], rulings: Rulings, again: bool
) -> Iterator[Sighting]:
    """The replies whose wordings have no ruling, in the cases that those could still decide.

    With `again`, the replies whose wordings have a ruling are there too.
    """
    for name, result in results.items():
        for rule, verdict in result.verdicts.items():
            if not verdict.is_for_review or rulings.on_case(result, rule):
                continue
            sightings = [
                Sighting(name, rule, pair, pair.wording, rulings.outcome_of(pair))
                for pair in verdict.replies
                if pair.wording
            ]
            if again:
                yield from sightings
            elif not any(sighting.ruling is FAILED for sighting in sightings):
                yield from (sighting for sighting in sightings if not sighting.ruling)


def rows_by_reply(sightings: Iterator[Sighting], asked: Set[str]) -> list[list[WordingRow]]:
    """The rows for each recorded reply in order, less the wordings that have been `asked` about."""
    replies: dict[str, dict[object, WordingRow]] = defaultdict(lambda: defaultdict(WordingRow))
    row_with: dict[str, WordingRow] = {}  # by digest, since no wording may be in two rows
    for sighting in sightings:
        wording = sighting.wording
        if wording.digest in asked:
            continue
        if wording.digest not in row_with:
            row_with[wording.digest] = replies[wording.screen][wording.row, sighting.ruling]
        row_with[wording.digest].sightings.append(sighting)
    return [sorted(rows.values(), key=lambda row: row.rank) for rows in replies.values()]


def head_of(rows: Sequence[WordingRow]) -> Sighting:
    """A reply whose answers and recorded side suit as many of these rows as any does."""
    counts: Counter[object] = Counter()
    for row in rows:
        counts.update(dict.fromkeys((each.context for each in row.fullest_sightings()), 1))
    sightings = (each for row in rows for each in row.fullest_sightings())
    return max(sightings, key=lambda sighting: counts[sighting.context])


def screen_of(rows: Sequence[WordingRow], head: Sighting, drawing: Drawing) -> Screen:
    """All these rows under one head, however many lines they take."""
    drawn = [drawn_row(number, row, head, drawing) for number, row in enumerate(rows, start=1)]
    return Screen("", [*drawing.recorded(head.pair), ""], drawn)


def drawn_row(number: int, row: WordingRow, head: Sighting, drawing: Drawing) -> Row:
    students, example = row.students, row.example(head)
    label = f"{number}. {', '.join(students)}"
    if len(students) > 1 and len(label) > MARGIN - 2:
        label = f"{number}. {len(students)} students"
    lines = drawing.printed(label, example.pair)
    if example.context != head.context:
        lines += drawing.recorded(example.pair, "     ", FAINT)
    if example.ruling:
        lines += drawing.labelled("     ruled", [example.ruling.value], BOLD)
    return Row(lines, example.ruling)
