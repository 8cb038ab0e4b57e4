"""How a reply differs from the recorded one, for a person to read."""

from __future__ import annotations

import re
from collections.abc import Iterable

from referee.behaviour.code_text import WORD
from referee.behaviour.expected import ExpectedTurn
from referee.behaviour.lines import ParsedLine, Turn, differing, lines_of, on_screen
from referee.behaviour.menus import is_a_lone_row
from referee.behaviour.printed import PrintedOutput, PrintedReply
from referee.behaviour.same_reply import Match, Pair
from referee.judging.crashes import FLUSH
from referee.judging.findings import EXACT_TEXT
from referee.judging.slips import Slips


def note_pairs(pairs: Iterable[Pair], slips: Slips) -> None:
    for old, new in pairs:
        slips.findings.held(EXACT_TEXT)
        slips.differs("picture" if old.is_picture else old.message, form_of(new), old.raw, new.raw)


def note_slips(
    recorded: Turn, step: ExpectedTurn, reply: PrintedReply, match: Match, slips: Slips
) -> None:
    """Rule `slips`, for a reply that did not fail. A message that is only out of place is none."""
    slips.findings.held(EXACT_TEXT)
    note_pairs(match.pairs, slips)
    paired = {id(line) for pair in match.pairs for line in pair}
    expected = [*step.lines, *step.menu, *filter(None, [step.prompt])]
    old = [line for line in expected if id(line) not in paired]
    new = [line for line in reply.all_lines if id(line) not in paired]
    missing, added = differing(old, new, lambda line: line.raw)
    messages = reply.known_words.exercise.messages
    undue = {id(e) for e in added if e.words and e.message in messages.keys() - step.messages}
    added = [line for line in added if id(line) not in undue or not match.doubt]
    if len(missing) == len(added):
        note_pairs(map(Pair, missing, added), slips)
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
    """What stays the same each time that one statement makes one slip: all but the values."""
    if line.is_picture:
        return re.sub(r" *\S", "", line.raw)
    values = set(line.forms)
    masked = re.sub(WORD, lambda word: "" if word[0] in values else word[0], line.raw)
    return re.sub(r"[-\d.,]*\d| +(?=\S)", "", masked) if line.values else line.raw


def without_frame(
    step: ExpectedTurn, reply: PrintedReply, match: Match, program: PrintedOutput
) -> tuple[str, str]:
    """The recorded and the printed reply, less each menu, prompt and divider not in doubt."""
    old, new = list(step.lines), list(reply.lines)
    if match.is_prompt_in_doubt:
        old += filter(None, [step.prompt])
        new += filter(None, [reply.prompt])
    elif reply.is_waiting and new and not reply.prompt and new[-1].message in program.prompts:
        new = new[:-1] if program.messages[new[-1].message].is_constant else new
    if not any(line.is_picture for line in old):
        new = [line for place, line in enumerate(new) if not is_a_lone_row(new, place)]
    if [line.seen for line in old] == [line.seen for line in new]:
        old, new = old + step.menu, new + reply.menu
    return "".join(f"{line.seen}\n" for line in old), "".join(f"{line.seen}\n" for line in new)
