"""What the comparison of one turn finds: a fault, a doubt, and the slips."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.behaviour.code_text import WORD
from referee.behaviour.known_words import OTHER, UNCLEAR, Fit
from referee.behaviour.lines import ParsedLine, Turn, lines_of, on_screen
from referee.behaviour.values import are_same, is_number, is_same, leading_zeros
from referee.judging.crashes import FLUSH
from referee.judging.findings import EXACT_TEXT
from referee.judging.slips import Slips, contrast, unclear
from referee.printable import quoted


@dataclass
class TurnNotes:
    """The first fault and the first doubt, and which printed line stands for which expected one."""

    # A remark has no expected line, and a line that is left out has no printed one.
    pairs: list[tuple[ParsedLine | None, ParsedLine | None]] = field(default_factory=list)
    fault: str = ""
    doubt: str = ""
    place: int = 0  # of the printed line that shows the fault
    is_about_the_prompt: bool = False  # all before the prompt is right

    def fail(self, why: str, place: int) -> None:
        if not self.fault:
            self.fault, self.place = why, place

    def cast_doubt(self, why: str) -> None:
        self.doubt = self.doubt or why

    def note(self, fit: Fit, expected: ParsedLine, printed: ParsedLine | None, place: int) -> None:
        if fit is OTHER:
            self.fail(wrong(expected, printed), place)
        elif fit is UNCLEAR:
            self.cast_doubt(unclear(expected.raw, printed.raw) if printed else wrong(expected))

    def check_forms(
        self, expected: Sequence[ParsedLine], printed: Sequence[ParsedLine], is_exact: bool
    ) -> None:
        """Rules `leading-zeros` and `exact-numbers`, for each number that is otherwise right."""
        wanted, given = numbers_in(expected), numbers_in(printed)
        # Either may have more numbers than the other: an echo that is left out, or an aside.
        forms = {new.form for new in given}
        pairs = (
            zip(wanted, given)
            if len(wanted) == len(given)
            else ((old, new) for old in wanted if old.form not in forms for new in given)
        )
        for old, new in pairs:
            if old.form != new.form and is_same(old.value, new.value):
                lost_zeros = leading_zeros(old.form) - leading_zeros(new.form)
                if is_exact or lost_zeros > 0:
                    lines = contrast(quoted(old.line), quoted(new.line))
                    self.fail(f"It writes {new.form} for {old.form}.{lines}", self.place)
                elif lost_zeros:
                    self.cast_doubt(unclear(old.line, new.line))


class Number(NamedTuple):
    value: str
    form: str  # as it is written
    line: str


def numbers_in(lines: Sequence[ParsedLine]) -> list[Number]:
    found = (Number(*pair, line.raw) for line in lines for pair in zip(line.values, line.forms))
    return [number for number in found if is_number(number.value)]


def wrong(expected: ParsedLine, printed: ParsedLine | None = None) -> str:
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


def note_slips(notes: TurnNotes, recorded: Turn, turn: Turn, slips: Slips) -> None:
    """Rule `slips`: every other difference in a turn fails exact-text, and is listed once."""
    # Beside a fault, a line too many or too few is part of that.
    pairs = [(old, new) for old, new in notes.pairs if (old and new) or not notes.fault]
    differing = [(old, new) for old, new in pairs if not (old and new and old.raw == new.raw)]
    if pairs or not notes.fault:
        slips.findings.held(EXACT_TEXT)
    for old, new in differing:
        if old and new:
            slips.differs(
                "picture" if old.is_picture else old.message, form_of(new), old.raw, new.raw
            )
        elif old:
            remark = "" if old.raw.endswith("\n") or recorded.typed is None else f" {FLUSH}"
            slips.missing(old.message, old.raw, remark)
        elif new:
            slips.extra(new.message, new.raw)
    if notes.fault:
        return
    blanks = [[raw for raw in lines_of(t.printed) if not on_screen(raw)] for t in (recorded, turn)]
    for raw in set(blanks[1]) - set(blanks[0]) or blanks[1][len(blanks[0]) :]:
        slips.extra(raw, raw)
    if len(blanks[0]) > len(blanks[1]) and not slips.loose:
        slips.add("blank", "missing", "     missing: a blank line", is_spacing=True)
    if not slips.findings.has_failed(EXACT_TEXT):  # so that no difference goes unlisted
        slips.differs("turn", "", recorded.printed, turn.printed)


def form_of(line: ParsedLine) -> str:
    """What stays the same each time that one statement makes one slip: all but the values."""
    if line.is_picture:
        return re.sub(r" *\S", "", line.raw)
    values = set(line.forms)
    masked = re.sub(WORD, lambda word: "" if word[0] in values else word[0], line.raw)
    return re.sub(r"[-\d.,]*\d| +(?=\S)", "", masked) if line.values else line.raw
