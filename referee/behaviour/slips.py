"""Rule `slips`: every way in which a reply's text differs from the recorded one, for exact-text."""

import re
from collections.abc import Iterable

from referee.behaviour.lines import (
    WORD,
    Lines,
    Pairing,
    ParsedLine,
    Role,
    lines_of,
    on_screen,
    pair_up,
)
from referee.behaviour.replies import PrintedReply
from referee.behaviour.runs import Turn
from referee.judging.crashes import FLUSH
from referee.judging.findings import EXACT_TEXT
from referee.judging.slips import Slips


def note_slips_of_a_failed_reply(reply: PrintedReply, slips: Slips) -> None:
    """Note the slips in the lines that have the right words and values. The rest is the fault."""
    note_pairs(pair_right_lines(reply).pairs, slips)


def note_slips(recorded: Turn, reply: PrintedReply, slips: Slips) -> None:
    """Note the slips of a reply that did not fail. A message that is only out of place is none."""
    slips.findings.held(EXACT_TEXT)
    right = pair_right_lines(reply)
    same_message = pair_up(right.missing, right.extra, lambda line: line.message)
    note_pairs(right.pairs + same_message.pairs, slips)
    extra = [line for line in same_message.extra if not is_out_of_place(line, reply)]
    note_other_lines(same_message.missing, extra, recorded, slips)
    note_blank_lines(recorded.printed, reply.text, slips)
    has_a_message_out_of_place = len(extra) < len(same_message.extra)
    if not (has_a_message_out_of_place or slips.findings.has_failed(EXACT_TEXT)):
        slips.differs("turn", "", recorded.printed, reply.text)  # so no difference goes unlisted


def pair_right_lines(reply: PrintedReply) -> Pairing:
    """Pair the lines that have the same words and values, the very same lines first."""
    expected = reply.expected
    recorded = [*expected.lines, *expected.frame]
    if expected.prompt:
        recorded.append(expected.prompt)
    exact = pair_up(recorded, reply.lines, lambda line: line.raw)
    alike = pair_up(exact.missing, exact.extra, lambda line: line.summary)
    # One exact pair is enough to show that exact-text was put to the test.
    return alike._replace(pairs=exact.pairs[:1] + alike.pairs)


def is_out_of_place(line: ParsedLine, reply: PrintedReply) -> bool:
    """Whether a line is one of the exercise's messages, but none of this reply's."""
    is_a_message = line.role is Role.TEXT and bool(line.meaning) and bool(line.words)
    return is_a_message and line.meaning not in reply.expected.messages


def note_pairs(pairs: Iterable[tuple[ParsedLine, ParsedLine]], slips: Slips) -> None:
    for recorded, printed in pairs:
        slips.findings.held(EXACT_TEXT)
        kind = "picture" if recorded.is_picture else recorded.message
        slips.differs(kind, without_values(printed), recorded.raw, printed.raw)


def note_other_lines(missing: Lines, extra: Lines, recorded: Turn, slips: Slips) -> None:
    """Note the lines with no partner. If there are as many on each side, they are set in pairs."""
    if len(missing) == len(extra):
        note_pairs(zip(missing, extra), slips)
        return
    for line in missing:
        is_a_prompt = not line.raw.endswith("\n") and recorded.typed is not None
        slips.missing(line.message, line.raw, f" {FLUSH}" if is_a_prompt else "")
    for line in extra:
        slips.extra(line.message, line.raw)


def note_blank_lines(recorded: str, printed: str, slips: Slips) -> None:
    due, given = blank_lines(recorded), blank_lines(printed)
    of_another_kind = set(given) - set(due)  # such as one that holds a colour code
    for raw in of_another_kind or given[len(due) :]:
        slips.extra(raw, raw)
    if len(due) > len(given) and not slips.loose:
        slips.add("blank", "missing", "     missing: a blank line", is_spacing=True)


def blank_lines(text: str) -> list[str]:
    return [raw for raw in lines_of(text) if not on_screen(raw)]


def without_values(line: ParsedLine) -> str:
    """A line without its values, so that a slip in one print statement is listed only once."""
    if line.is_picture:
        return re.sub(r" *\S", "", line.raw)
    if not line.values:
        return line.raw
    values = set(line.written_values)
    without_words = re.sub(WORD, lambda word: "" if word[0] in values else word[0], line.raw)
    return re.sub(r"[-\d.,]*\d| +(?=\S)", "", without_words)
