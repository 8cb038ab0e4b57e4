"""Rule `slips`: every way in which a reply's text differs from the recorded one, for exact-text."""

import re
from collections.abc import Iterable

from referee.behaviour.code_text import WORD
from referee.behaviour.lines import Lines, ParsedLine, Role, Turn, lines_of, on_screen, paired
from referee.behaviour.printed import PrintedReply
from referee.judging.crashes import FLUSH
from referee.judging.findings import EXACT_TEXT
from referee.judging.slips import Slips


def note_pairs(pairs: Iterable[tuple[ParsedLine, ParsedLine]], slips: Slips) -> None:
    for old, new in pairs:
        slips.findings.held(EXACT_TEXT)
        slips.differs("picture" if old.is_picture else old.message, form_of(new), old.raw, new.raw)


def note_slips_in_right_lines(reply: PrintedReply, slips: Slips) -> tuple[Lines, Lines]:
    """Note the slips in the lines that have the right words and values. Returns all the others."""
    step = reply.step
    expected = [*step.lines, *step.menu, *filter(None, [step.prompt])]
    exact, missing, added = paired(expected, reply.lines, lambda line: line.raw)
    alike, missing, added = paired(missing, added, lambda line: line.summary)
    note_pairs([*exact[:1], *alike], slips)
    return missing, added


def note_slips(recorded: Turn, reply: PrintedReply, slips: Slips) -> None:
    """Note the slips of a reply that did not fail. A message that is only out of place is none."""
    slips.findings.held(EXACT_TEXT)
    pairs, missing, added = paired(*note_slips_in_right_lines(reply, slips), lambda e: e.message)
    note_pairs(pairs, slips)
    due = reply.step.messages
    text = (line for line in added if line.role is Role.TEXT)
    undue = {id(line) for line in text if line.meaning and line.words and line.meaning not in due}
    added = [line for line in added if id(line) not in undue]
    if len(missing) == len(added):
        note_pairs(zip(missing, added), slips)
    else:
        for line in missing:
            is_a_prompt = not line.raw.endswith("\n") and recorded.typed is not None
            slips.missing(line.message, line.raw, f" {FLUSH}" if is_a_prompt else "")
        for line in added:
            slips.extra(line.message, line.raw)
    blanks = [[r for r in lines_of(t) if not on_screen(r)] for t in (recorded.printed, reply.text)]
    for raw in set(blanks[1]) - set(blanks[0]) or blanks[1][len(blanks[0]) :]:
        slips.extra(raw, raw)
    if len(blanks[0]) > len(blanks[1]) and not slips.loose:
        slips.add("blank", "missing", "     missing: a blank line", is_spacing=True)
    if not (undue or slips.findings.has_failed(EXACT_TEXT)):  # so that no difference goes unlisted
        slips.differs("turn", "", recorded.printed, reply.text)


def form_of(line: ParsedLine) -> str:
    """A line without its values, so that a slip in one print statement is listed only once."""
    if line.is_picture:
        return re.sub(r" *\S", "", line.raw)
    values = set(line.forms)
    masked = re.sub(WORD, lambda word: "" if word[0] in values else word[0], line.raw)
    return re.sub(r"[-\d.,]*\d| +(?=\S)", "", masked) if line.values else line.raw
