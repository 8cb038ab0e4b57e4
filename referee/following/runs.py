"""Starting and stopping a game's program, and trying again when a game goes wrong."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TypeVar

from referee.following.conversation import Conversation
from referee.following.dialogue import Dialogue
from referee.following.sitting import Setback, Sitting, Unreached
from referee.judging.results import RUNS, blocked_by
from referee.printable import printable
from referee.submissions import clock
from referee.submissions.program import Program, users_environment
from referee.submissions.unpack import Unusable

ALIKE_TO_FAIL = 6
MOST_SETBACKS = 6  # in a row

T = TypeVar("T")


class Runs:
    """One run at a time, in a copy of the program's folder that lasts from each to the next."""

    def __init__(self, program: Program, sitting: Sitting) -> None:
        self.program = program
        self.sitting = sitting
        self.environment = users_environment()
        self.copy: Program | None = None
        self.running: Dialogue | None = None
        self.copy_closer, self.run_closer = ExitStack(), ExitStack()
        self.setbacks = 0  # in a row, with no progress between them
        self.last_setback: str | None = None  # the rule that last got in the way of this test

    @property
    def dialogue(self) -> Dialogue:
        assert self.running
        return self.running

    def start(self) -> Dialogue:
        """Run the program afresh, and hear its first words."""
        self.stop()
        self.sitting.timing.check_deadline()
        moment = random.SystemRandom().randrange(clock.LATEST_START)
        own_clock = clock.settings(self.sitting.rate, moment)
        try:
            self.copy = self.copy or self.copy_closer.enter_context(self.program.fresh_copy())
            terminal = self.run_closer.enter_context(self.copy.start(self.environment | own_clock))
        except Unusable as error:
            self.sitting.findings.fault(RUNS, printable(error))
            raise Setback(RUNS) from None
        self.running = Dialogue(Conversation(terminal, self.sitting))
        return self.running

    def stop(self) -> None:
        self.run_closer.close()
        self.running = None

    def restore_files(self) -> None:
        self.stop()
        self.copy_closer.close()
        self.copy = None

    def abandon(self, setback: Setback) -> None:
        self.last_setback = setback.cause
        has_played = self.running and self.running.conversation.answers
        if setback.cause == RUNS and not has_played:  # it may have spoilt its own files
            self.restore_files()
        self.stop()

    def out_of_reach(self, reason: str) -> Unreached:
        return Unreached(blocked_by(self.last_setback) if self.last_setback else reason)


class Attempts:
    """Games on the way to a goal. A fault ends one game, and not the effort."""

    def __init__(self, runs: Runs, most: int, goal: str) -> None:
        self.runs = runs
        self.most = most
        self.goal = goal
        self.made = 0

    def make(self, play: Callable[[], T]) -> T | None:
        """What one more game gives, or None after a setback."""
        if self.made >= self.most:
            raise self.runs.out_of_reach(f"{self.most} games were not enough to {self.goal}.")
        self.made += 1
        try:
            outcome = play()
        except Setback as setback:
            self.runs.abandon(setback)
            self.runs.setbacks += 1
            if self.runs.setbacks >= MOST_SETBACKS:
                raise
            return None
        self.runs.setbacks = 0
        return outcome

    def first_success(self, play: Callable[[], T | None]) -> T:
        while not (outcome := self.make(play)):
            pass
        return outcome


def never_varies(outcomes: Sequence[object], sitting: Sitting) -> bool:
    """Whether these, the latest last, prove that a program always does the same.

    A second repeat gives the clock time to tick, so one that is seeded from it is never accused.
    """
    if len(outcomes) < 3 or not outcomes[-1] == outcomes[-2] == outcomes[-3]:
        return False
    if len(outcomes) >= ALIKE_TO_FAIL and all(outcome == outcomes[0] for outcome in outcomes):
        return True
    sitting.let_the_clock_tick()
    return False
