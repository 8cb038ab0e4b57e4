"""Rules `leading-zeros` and `exact-numbers`: a right number whose form makes it another value."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.behaviour.lines import VALUE, ParsedLine
from referee.behaviour.proof import differs
from referee.behaviour.reading import Objection, Reading, not_found
from referee.behaviour.reply import PrintedReply
from referee.behaviour.values import is_number, leading_zeros, may_be_same


class Number(NamedTuple):
    value: str
    form: str  # as it is written
    line: ParsedLine


def wrong_form(reply: PrintedReply, reading: Reading, is_exact: bool) -> Objection | None:
    """The proof of a wrong value, if a form gives one. Any other zeros in front cast a doubt."""
    for old, new in other_forms(reply, reading):
        lost_zeros = leading_zeros(old.form) - leading_zeros(new.form)
        if is_exact or (lost_zeros > 0 and joints(old.line) == joints(new.line)):
            return differs(f"It writes {new.form} for {old.form}.", old.line, new.line)
        if lost_zeros:
            reading.cast_doubt(not_found(old.line, new.line), new.line)
    return None


def other_forms(reply: PrintedReply, reading: Reading) -> Iterator[tuple[Number, Number]]:
    """Each expected number that is printed in another form, with that form."""
    partners = [(reply.step.lines, reply.lines)] if reading.is_rebroken else []
    partners += [
        ([old], [new])
        for old, new in reading.pairs
        if old and new and (old is not reply.step.prompt or old.message == new.message)
    ]
    for expected, printed in partners:
        wanted, given = numbers_in(expected), numbers_in(printed)
        # Either may have more numbers than the other: an echo that is left out, or an aside.
        forms = {new.form for new in given}
        unmatched = ((old, new) for old in wanted if old.form not in forms for new in given)
        for old, new in zip(wanted, given) if len(wanted) == len(given) else unmatched:
            reply.matcher.exercise.parser.check_time()
            if old.form != new.form and may_be_same(old.value, new.value):
                yield old, new


def numbers_in(lines: Sequence[ParsedLine]) -> list[Number]:
    found = (Number(*pair, line) for line in lines for pair in zip(line.values, line.forms))
    return [number for number in found if is_number(number.value)]


def joints(line: ParsedLine) -> str:
    """The symbols from a line's first value to its last: 10:7 has a colon, and 10 h 7 has none."""
    return line.layout[line.layout.find(VALUE) : line.layout.rfind(VALUE)]
