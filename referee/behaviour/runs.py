"""One run of a program, as the comparison sees it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from referee.behaviour.lines import Turn

END_OF_INPUT = "^D"


class ProgramRun(NamedTuple):
    """One run of the solution or a submission. Any extra turns are waits for Enter."""

    turns: Sequence[Turn]
    status: int | None = 0  # None if it still waits, or hung
    crash_or_hang: str = ""  # how it crashed or hung
    trace: str = ""  # what its language said of the crash

    @property
    def is_endless(self) -> bool:
        """Whether it had to be stopped, for a hang, a flood or the like."""
        return self.status is None and bool(self.crash_or_hang)

    def is_waiting_after(self, number: int) -> bool:
        return number < len(self.turns) - 1 or (self.status is None and not self.crash_or_hang)


def is_exact(recorded: ProgramRun, run: ProgramRun) -> bool:
    *earlier, last = run.turns
    whole = [*earlier, Turn(last.printed + run.trace, last.typed)]
    return whole == list(recorded.turns) and run.status == recorded.status


def as_shown(turn: Turn) -> str:
    return turn.printed if turn.typed is None else f"{turn.printed}{turn.typed}\n"
