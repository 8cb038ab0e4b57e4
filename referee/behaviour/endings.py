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
    """Rules `pauses` and `further-question`: how a run ends.

    `last` is the number of the transcript's last reply. The referee has pressed Enter at each wait
    from there on, and each was a pause, a further question, or a sign that the program goes on.
    """
    closing = replies[last:]
    if not (closing and run.is_waiting_after(last)):
        return Ending(has_crashed=bool(run.crash_or_hang))
    asked_earlier = {lines[-1].message for lines in replies[:last] if lines}
    has_paused = False
    for number, lines in enumerate(closing, start=last):
        if not (lines and run.is_waiting_after(number)):
            continue
        line = lines[-1]
        is_in_own_words = line.meaning is None
        if exercise.is_a_prompt(line, due=None):
            return Ending(goes_on=True)
        if pause_at_the_end_of(run.turns[number].printed):
            has_paused = True
        elif run.has_ended_normally:
            if is_in_own_words and QUESTION.search(line.seen):
                return Ending(len(closing), question=line)
        elif is_in_own_words and line.message not in asked_earlier:
            return Ending(number - last + 1, question=line)  # and Enter was no answer to it
        else:
            return Ending(goes_on=True)
    if run.has_ended_normally and (has_paused or not gives_a_result(closing[1:], exercise)):
        return Ending(len(closing))
    return Ending(goes_on=True)


def gives_a_result(replies: Sequence[Lines], exercise: ExpectedOutput) -> bool:
    """Whether these replies hold one of the exercise's messages, other than a fixed line."""
    meanings = {line.meaning for lines in replies for line in lines} - {None}
    return not meanings <= exercise.fixed_lines
