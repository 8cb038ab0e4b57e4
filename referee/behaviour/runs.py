"""One run of a program, as the comparison sees it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.behaviour.lines import on_screen

END_OF_INPUT = "^D"
# The Enter key by name, and not the verb of "Enter a number" or "Please Enter a number".
NAMES_THE_KEY = re.compile(
    r"(?i)\b(?:press|hit|push|tap)\b.{0,30}\b(?:enter|return|key)\b|\bany key\b|\benter to\b"
    r"|[<(\[]enter[])>]|(?<!please )(?<=[^\W\d] )(?-i:Enter|ENTER)\b"
)


class Turn(NamedTuple):
    """All that a program prints before one answer, and that answer. The last turn has none."""

    printed: str
    typed: str | None = None


Dialogue = Sequence[Turn]


class ProgramRun(NamedTuple):
    """One run of the solution or a submission. Any extra turns are waits after the last answer."""

    turns: Dialogue
    status: int | None = 0  # None if it still waits, or hung
    crash_or_hang: str = ""  # how it crashed or hung
    trace: str = ""  # what its language said of the crash
    has_paused: bool = False  # between answers; the text of a pause is in the turn around it

    @property
    def has_ended_normally(self) -> bool:
        return self.status is not None and not self.crash_or_hang

    @property
    def is_endless(self) -> bool:
        """Whether it had to be stopped, for a hang, a flood or the like."""
        return self.status is None and bool(self.crash_or_hang)

    def is_waiting_after(self, number: int) -> bool:
        """Whether the program waits for an answer after the turn with this number."""
        still_waits = self.status is None and not self.crash_or_hang
        return number < len(self.turns) - 1 or still_waits


Runs = Mapping[str, ProgramRun]  # by case


def is_exact(recorded: ProgramRun, run: ProgramRun) -> bool:
    """Whether a run is the recorded one, byte for byte."""
    *earlier, last = run.turns
    whole = [*earlier, Turn(last.printed + run.trace, last.typed)]
    return whole == list(recorded.turns) and run.status == recorded.status and not run.has_paused


def last_line_of(printed: str) -> str:
    return on_screen(printed.rstrip().rpartition("\n")[2])


def pause_at_the_end_of(printed: str) -> list[str]:
    """The last lines of some output if they ask for the Enter key, or else no lines.

    The request is on the last line, or just above a bare sign such as "> ".
    """
    earlier, _, last = printed.rstrip().rpartition("\n")
    above, last = on_screen(earlier.rpartition("\n")[2]), on_screen(last)
    if NAMES_THE_KEY.search(last):
        return [last]
    if NAMES_THE_KEY.search(above) and not re.search(r"\w", last):
        return [above, last]
    return []


def as_shown(turn: Turn) -> str:
    """A turn as the terminal shows it, with the echo of its answer."""
    return turn.printed if turn.typed is None else f"{turn.printed}{turn.typed}\n"
