"""The options of one `referee check` that bear on the verdicts."""

from __future__ import annotations

import time
from dataclasses import dataclass

from referee.submissions import clock
from referee.terminal.driver import PATIENCE
from referee.terminal.timing import Timing

DEFAULT_TIME_LIMIT = 30.0


@dataclass(frozen=True)
class CheckSettings:
    loose: bool = False
    skipped: frozenset[str] = frozenset()
    time_limit: float = DEFAULT_TIME_LIMIT
    real_time: bool = False
    crowding: float = 1.0  # jobs for each core, which stretch the time limit
    exact_numbers: bool = False
    hang_limit: float | None = None  # in place of the one that follows from the time limit
    clock_tick: float = 1.05  # a program seeded from the real clock plays anew after this long

    @property
    def patience(self) -> float:
        """The seconds of silence that make a hang."""
        return self.hang_limit or max(self.time_limit / 2, PATIENCE)

    @property
    def has_fast_clock(self) -> bool:
        return not self.real_time and bool(clock.library())

    def timing(self) -> Timing:
        """A fresh Timing for one program, whose time limit starts now."""
        return Timing(self.patience, time.monotonic() + self.time_limit * self.crowding)

    def out_of_time(self) -> str:
        """The reason for a rule that was not reached, with the remedies."""
        reason = f"Time ran out; raise --time-limit above {self.time_limit:g}."
        if self.has_fast_clock:
            return reason
        return f"{reason} If the program sleeps or seeds from the clock, {self.clock_remedy()}."

    def clock_remedy(self) -> str:
        return "leave out --real-time" if clock.library() else "install faketime"
