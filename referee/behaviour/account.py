"""What is learnt from comparing turns: of one turn, and of a program's own words in all."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.behaviour.likeness import OTHER, UNCLEAR, Fit
from referee.behaviour.phrases import Phrase, Turn, lines_of, on_screen
from referee.behaviour.sources import WORD
from referee.behaviour.values import are_same
from referee.judging.findings import EXACT_TEXT
from referee.judging.mishaps import FLUSH
from referee.judging.slips import Slips, contrast, unclear
from referee.printable import quoted


@dataclass
class OwnWords:
    """What a program's own messages have stood for, anywhere in the exercise."""

    everywhere: set[str]  # printed in every run
    prompts: set[str] = field(default_factory=set)
    surely: dict[str, Phrase] = field(default_factory=dict)
    perhaps: dict[str, Phrase] = field(default_factory=dict)
    right_values: dict[str, set[tuple[str, ...]]] = field(default_factory=lambda: defaultdict(set))

    def stands_for(self, line: Phrase, expected: Phrase) -> bool:
        meant = self.surely.get(line.message)
        return bool(line.words) and meant is not None and meant.message == expected.message


class Pair(NamedTuple):
    expected: Phrase | None  # None for a remark
    printed: Phrase | None  # None for what is left out


@dataclass
class Account:
    """Of one turn: its first fault and first doubt, and the lines whose differences are slips."""

    pairs: list[Pair] = field(default_factory=list)
    fault: str = ""
    doubt: str = ""
    lines_read: int = 0
    is_about_the_prompt: bool = False

    def fail(self, why: str, place: int) -> None:
        if not self.fault:
            self.fault, self.lines_read = why, place + 1

    def cast_doubt(self, why: str) -> None:
        self.doubt = self.doubt or why

    def note(self, fit: Fit, expected: Phrase, printed: Phrase | None, place: int) -> None:
        if fit is OTHER:
            self.fail(wrong(expected, printed), place)
        elif fit is UNCLEAR:
            why = unclear(expected.raw, printed.raw) if printed else wrong(expected, None)
            self.cast_doubt(why)


def wrong(expected: Phrase, printed: Phrase | None) -> str:
    if not printed:
        return f"It does not print {quoted(expected.raw)}."
    has_values = expected.message == printed.message or (expected.values and printed.values)
    if has_values and not are_same(expected.values, printed.values):
        what = "A value is wrong."
    elif expected.is_picture or expected.message == printed.message:
        what = "The line has the wrong shape."
    else:
        what = "It says something else."
    return what + contrast(quoted(expected.raw), quoted(printed.raw))


def note_slips(account: Account, recorded: Turn, turn: Turn, slips: Slips) -> None:
    """Every difference in a turn that is otherwise right is noted in one way or another."""
    # Beside a fault, a line too many or too few is part of that.
    pairs = [(old, new) for old, new in account.pairs if (old and new) or not account.fault]
    differing = [(old, new) for old, new in pairs if not (old and new and old.raw == new.raw)]
    if pairs or not account.fault:
        slips.findings.held(EXACT_TEXT)
    for old, new in differing:
        if old and new:
            slips.differs(old.message, form_of(new), old.raw, new.raw)
        elif old:
            remark = "" if old.raw.endswith("\n") or recorded.typed is None else f" {FLUSH}"
            slips.missing(old.message, old.raw, remark)
        elif new:
            slips.extra(new.message, new.raw)
    if account.fault:
        return
    blanks = [[raw for raw in lines_of(t.printed) if not on_screen(raw)] for t in (recorded, turn)]
    for raw in set(blanks[1]) - set(blanks[0]) or blanks[1][len(blanks[0]) :]:
        slips.extra(raw, raw)
    if len(blanks[0]) > len(blanks[1]) and not slips.loose:
        slips.add("blank", "missing", "     missing: a blank line", is_spacing=True)
    is_explained = any(
        not (old and new and slips.is_forgiven(old.raw, new.raw)) for old, new in differing
    )
    if not is_explained and not slips.findings.has_failed(EXACT_TEXT):
        slips.differs("turn", "", recorded.printed, turn.printed)


def form_of(line: Phrase) -> str:
    """What is the same each time that one statement makes one slip."""
    values = set(line.values)
    masked = re.sub(WORD, lambda word: "" if word[0] in values else word[0], line.raw)
    return re.sub(r"[-\d.,]*\d| +(?=\S)", "", masked) if line.values else line.raw
