"""A class's wordings as the rows of screens: one screen for each recorded reply."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from typing import NamedTuple

from referee.judging.results import FAILED, ReplyPair, Result, Wording
from referee.rulings.drawing import BOLD, FAINT, MARGIN, Drawing
from referee.rulings.screens import Question
from referee.rulings.store import Rulings


class Sighting(NamedTuple):
    """One reply in doubt, with the student and the case that have it."""

    name: str
    rule: str
    pair: ReplyPair

    @property
    def wording(self) -> Wording:
        assert self.pair.wording
        return self.pair.wording

    @property
    def context(self) -> tuple[tuple[str, ...], str]:
        return self.pair.typed, self.pair.recorded


WordingRow = list[Sighting]  # all those of one wording


def open_rows(
    results: Mapping[str, Result], rulings: Rulings, asked: Set[str], again: bool
) -> list[list[WordingRow]]:
    """For each recorded reply, its wordings that have no ruling, in the order to show them.

    Cases that are decided are left out, and so are the wordings whose digests have been `asked`.
    With `again`, the wordings that have a ruling are there too.
    """
    screens: dict[str, dict[str, WordingRow]] = defaultdict(lambda: defaultdict(list))
    for name, result in results.items():
        for rule, verdict in result.verdicts.items():
            if not verdict.is_in_other_words or rulings.on_case(result, rule):
                continue
            ruled = {pair: rulings.on_wording(pair) for pair in verdict.replies}
            if not again and any(each and each.outcome is FAILED for each in ruled.values()):
                continue
            for pair, ruling in ruled.items():
                if (
                    (wording := pair.wording)
                    and wording.digest not in asked
                    and (again or not ruling)
                ):
                    screens[wording.recorded][wording.digest].append(Sighting(name, rule, pair))
    return [sorted(rows.values(), key=rank) for rows in screens.values()]


def students_in(row: WordingRow) -> list[str]:
    return list(dict.fromkeys(sighting.name for sighting in row))


def rank(row: WordingRow) -> tuple[bool, int]:
    """A key that sorts the commonest wordings first, and those with odd values last."""
    return bool(row[0].wording.oddities), -len(students_in(row))


def examples_of(rows: list[WordingRow]) -> tuple[Sighting, list[Sighting]]:
    """The recorded reply to head a screen with, and the reply to show for each of its rows."""
    counts = Counter(context for row in rows for context in dict.fromkeys(s.context for s in row))
    usual = max(counts, key=counts.__getitem__)
    examples = [next((s for s in row if s.context == usual), row[0]) for row in rows]
    return next(example for example in examples if example.context == usual), examples


def screen_of(rows: list[WordingRow], rulings: Rulings, drawing: Drawing) -> Question:
    """One question with all the wordings of a recorded reply, however many screens they fill."""
    head, examples = examples_of(rows)
    drawn = []
    for number, (names, example) in enumerate(zip(map(students_in, rows), examples), start=1):
        label = f"{number}. {', '.join(names)}"
        if names[1:] and len(label) > MARGIN - 2:
            label = f"{number}. {len(names)} students"
        drawn.append(lines := drawing.printed(label, example.pair))
        if example.context != head.context:
            lines += drawing.recorded(example.pair, "     ", FAINT)
        if ruling := rulings.on_wording(example.pair):
            lines += drawing.labelled("     ruled", [ruling.outcome.value], BOLD)
    return Question("", [*drawing.recorded(head.pair), ""], drawn)
