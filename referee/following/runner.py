"""Starting and stopping a game's program, and trying again when a game goes wrong."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TypeVar

from referee.confinement.variables import PLAIN_TERMINAL
from referee.following.console import GameConsole
from referee.following.follower import GameFollower
from referee.following.pass_state import PassState, RuleNotTested, RunCutShort
from referee.judging.findings import blocked_by
from referee.judging.results import RUNS
from referee.submissions import clock
from referee.submissions.program import Program
from referee.submissions.unpack import BrokenSubmission
from referee.terminal.printable import printable

ALIKE_TO_FAIL = 6
MOST_CUT_SHORT = 6  # in a row

T = TypeVar("T")


class GameRunner:
    """Runs the program, one run at a time, in a copy of its folder that outlasts each run."""

    def __init__(self, program: Program, state: PassState) -> None:
        self.program = program
        self.state = state
        self.copy: Program | None = None
        self.running: GameFollower | None = None
        self.copy_closer, self.run_closer = ExitStack(), ExitStack()
        self.runs_cut_short = 0  # in a row, with no progress between them
        self.blocking_rule: str | None = None  # the rule that last got in the way of this test

    @property
    def follower(self) -> GameFollower:
        assert self.running
        return self.running

    def start(self) -> GameFollower:
        """Run the program afresh, and hear its first words."""
        self.stop()
        self.state.timing.check_deadline()
        moment = random.SystemRandom().randrange(clock.LATEST_START)
        own_clock = clock.settings(self.state.rate, moment)
        try:
            self.copy = self.copy or self.copy_closer.enter_context(self.program.fresh_copy())
            terminal = self.run_closer.enter_context(self.copy.start(PLAIN_TERMINAL | own_clock))
        except BrokenSubmission as error:
            self.state.findings.fault(RUNS, printable(error))
            raise RunCutShort(RUNS) from None
        self.running = GameFollower(GameConsole(terminal, self.state))
        return self.running

    def stop(self) -> None:
        self.run_closer.close()
        self.running = None

    def restore_files(self) -> None:
        self.stop()
        self.copy_closer.close()
        self.copy = None

    def abandon(self, cut_short: RunCutShort) -> None:
        self.blocking_rule = cut_short.cause
        has_played = self.running and self.running.console.answers
        if cut_short.cause == RUNS and not has_played:  # it may have spoilt its own files
            self.restore_files()
        self.stop()

    def out_of_reach(self, reason: str) -> RuleNotTested:
        return RuleNotTested(blocked_by(self.blocking_rule) if self.blocking_rule else reason)


class Attempts:
    """A limited number of games in which to reach a goal. A fault ends only one of them."""

    def __init__(self, runner: GameRunner, most: int, goal: str) -> None:
        self.runner = runner
        self.most = most
        self.goal = goal
        self.made = 0

    def make(self, play: Callable[[], T]) -> T | None:
        """Play one more game, and return what it gives, or None if it was cut short."""
        if self.made >= self.most:
            raise self.runner.out_of_reach(f"{self.most} games were not enough to {self.goal}.")
        self.made += 1
        try:
            outcome = play()
        except RunCutShort as cut_short:
            self.runner.abandon(cut_short)
            self.runner.runs_cut_short += 1
            if self.runner.runs_cut_short >= MOST_CUT_SHORT:
                raise
            return None
        self.runner.runs_cut_short = 0
        return outcome

    def first_success(self, play: Callable[[], T | None]) -> T:
        while not (outcome := self.make(play)):
            pass
        return outcome


def never_varies(outcomes: Sequence[object], state: PassState) -> bool:
    """Whether the outcomes so far prove that a program always does the same.

    A second repeat gives the clock time to tick, so one that is seeded from it is never accused.
    """
    if len(outcomes) < 3 or not outcomes[-1] == outcomes[-2] == outcomes[-3]:
        return False
    if len(outcomes) >= ALIKE_TO_FAIL and all(outcome == outcomes[0] for outcome in outcomes):
        return True
    state.let_the_clock_tick()
    return False
