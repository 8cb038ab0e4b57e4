"""What a submission is judged against, and on what terms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from referee.judging.results import Verdict
from referee.submissions import clock
from referee.submissions.build import Submission
from referee.submissions.program import Program

DEFAULT_TIME_LIMIT = 30.0
Announce = Callable[[str], None]  # is told each rule's name just before it is checked


@dataclass(frozen=True)
class Terms:
    loose: bool = False
    skipped: frozenset[str] = frozenset()
    time_limit: float = DEFAULT_TIME_LIMIT
    crowding: float = 1.0  # jobs for each core, which stretch every wait
    least_patience: float = 10.0
    clock_tick: float = 1.05  # a program seeded from the real clock plays anew after this long

    @property
    def seconds(self) -> float:
        return self.time_limit * self.crowding

    @property
    def patience(self) -> float:
        """The seconds of silence that make a hang."""
        return max(self.time_limit / 2, self.least_patience) * self.crowding

    def out_of_time(self, program: Program) -> str:
        """The reason for a rule that was not reached, with the remedies."""
        reason = f"Time ran out; raise --time-limit above {self.time_limit:g}."
        if program.has_fast_clock:
            return reason
        remedy = "leave out --real-time" if clock.library() else "install faketime"
        return f"{reason} If the program sleeps or seeds from the clock, {remedy}."


class Exercise(Protocol):
    """A game, or a folder of transcripts."""

    title: str
    own_name: str  # what it calls its program
    rules: dict[str, str]  # each rule's name and statement, in the order of checking

    def judge(self, submission: Submission, terms: Terms, announce: Announce) -> dict[str, Verdict]:
        """A verdict on each rule that is not skipped."""
