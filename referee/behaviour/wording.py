"""Rule `slips`: every other difference in a turn fails exact-text, and is listed once."""

from __future__ import annotations

import re
from itertools import zip_longest

from referee.behaviour.code_text import WORD
from referee.behaviour.lines import ParsedLine, Turn, lines_of, on_screen
from referee.behaviour.reading import Pair, Reading
from referee.behaviour.reply import PrintedReply
from referee.judging.crashes import FLUSH
from referee.judging.findings import EXACT_TEXT
from referee.judging.slips import Slips


def slip_pairs(reply: PrintedReply, reading: Reading, has_failed: bool) -> list[Pair]:
    """The lines to compare for slips. A fault takes with it all that may be part of it."""
    if has_failed:
        sure = reading.pairs[: reading.sure_pairs] if reading.doubt else reading.pairs
        return [pair for pair in sure if all(pair)]
    recorded, printed = (
        {line.raw: line for line in menu} for menu in (reply.step.menu, reply.menu)
    )
    missing = (line for raw, line in recorded.items() if raw not in printed)
    added = (line for raw, line in printed.items() if raw not in recorded)
    return [*reading.pairs, *(Pair(*lines) for lines in zip_longest(missing, added))]


def note_slips(
    pairs: list[Pair], has_failed: bool, recorded: Turn, turn: Turn, slips: Slips
) -> None:
    differing = [(old, new) for old, new in pairs if not (old and new and old.raw == new.raw)]
    if pairs or not has_failed:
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
    if has_failed:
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
