"""What it means when a program still waits after the transcript's last answer."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from referee.behaviour.expected import ExpectedOutput
from referee.behaviour.lines import Lines, ParsedLine
from referee.behaviour.runs import ProgramRun, pause_at_the_end_of

QUESTION = re.compile(r"\?|[:>]$|(?i:\by(?:es)? ?/ ?no?\b)")


class Ending(NamedTuple):
    replies: int = 1  # how many printed ones stand for the last recorded one
    question: ParsedLine | None = None  # a further one, such as "Really quit?"
    goes_on: bool = False  # it takes more answers than the transcript has
    has_crashed: bool = False  # or hung, and not at a wait that the transcript does not have

    @property
    def is_whole(self) -> bool:
        """Whether the program has said all that it has to say to the last answer."""
        return not (self.goes_on or self.has_crashed)


def ending_of(
    run: ProgramRun, replies: Sequence[Lines], last: int, exercise: ExpectedOutput
) -> Ending:
    """Rules `pauses` and `further-question`: how a run ends after reply `last`, the final one."""
    closing = replies[last:]
    if not (closing and run.is_waiting_after(last)):
        return Ending(has_crashed=bool(run.crash_or_hang))
    earlier = {line.message for lines in replies[:last] for line in lines[-1:]}
    has_paused = False
    for number, lines in enumerate(closing):
        if not (lines and run.is_waiting_after(last + number)):
            continue
        line = lines[-1]
        if exercise.is_a_prompt(line, None):
            return Ending(goes_on=True)
        if pause_at_the_end_of(run.turns[last + number].printed):
            has_paused = True
        elif run.has_ended_normally:
            if line.meaning is None and QUESTION.search(line.seen):
                return Ending(len(closing), line)
        elif line.meaning is None and line.message not in earlier:
            return Ending(number + 1, line)
        else:
            break
    said = {line.meaning for lines in closing[1:] for line in lines} - {None, *exercise.fixed_lines}
    if run.has_ended_normally and (has_paused or not said):
        return Ending(len(closing))
    return Ending(goes_on=True)
