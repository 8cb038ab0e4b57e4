"""What the referees of both games have in common: runs, time, and a verdict for each rule."""

from __future__ import annotations

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import ClassVar

from referee.judging.dialogue import EXACT_TEXT, Dialogue, Fault, Notes, OutOfTime
from referee.judging.exercise import Announce, Terms
from referee.judging.meaning import Reader, Text
from referee.judging.results import FAILED, NOT_CHECKED, PASSED, RUNS, Verdict, blocked_by
from referee.judging.slips import Slips
from referee.printable import printable, quoted
from referee.submissions import clock
from referee.submissions.build import Submission
from referee.submissions.program import Program, users_environment
from referee.submissions.unpack import Unusable
from referee.terminal import wait_until

ALIKE_TO_FAIL = 6
MOST_SETBACKS = 6  # in a row


class NotChecked(Exception):
    """A rule cannot be reached, for the reason given."""


class Trial:
    """Each `check_` method of a subclass is a rule, and its docstring states it.

    A rule passes if its method returns, and no game, before or after, breaks it.
    """

    TITLE: ClassVar[str]
    SCRIPT: ClassVar[str]  # our own version of the game
    TEXTS: ClassVar[Sequence[Text]]
    FREE_SPACING: ClassVar[bool] = False  # of blank lines, indentation and runs of spaces

    def __init__(self, program: Program, terms: Terms) -> None:
        self.program = program
        self.terms = terms
        self.notes = Notes(
            self.reader(),
            Slips(terms.loose, self.FREE_SPACING),
            deadline=time.monotonic() + terms.seconds,
            patience=terms.patience,
            pause=0.5 * terms.crowding if program.has_fast_clock else terms.patience / 3,
        )
        self.environment = users_environment()
        self.moments = random.Random()
        self.verdicts: dict[str, Verdict] = {}
        self.running: Dialogue | None = None
        self.run = ExitStack()
        self.copy: Program | None = None  # whose files last from one run to the next
        self.files = ExitStack()
        self.setbacks = 0  # faults in a row, on the way to this rule
        self.last_setback = ""

    @classmethod
    @cache
    def reader(cls) -> Reader:
        return Reader(cls.TEXTS)

    @classmethod
    def rules(cls) -> dict[str, str]:
        """Each rule's name and statement, in the order of checking. Exactness comes last."""
        rules: dict[str, str] = {}
        for ancestor in reversed(cls.__mro__):
            for name, method in vars(ancestor).items():
                if name.startswith("check_"):
                    rule = name.removeprefix("check_").replace("_", "-")
                    rules[rule] = method.__doc__ or rules[rule]
        rules[EXACT_TEXT] = rules.pop(EXACT_TEXT)
        return rules

    # --- The rules that every game has ---

    def check_runs(self) -> None:
        """It starts, and never hangs, crashes or floods its output."""
        while True:
            with self.setbacks_allowed():
                return self.begin_game()

    def check_exact_text(self) -> None:
        """Every line and prompt is exactly as described."""
        for text in self.TEXTS:
            if text not in self.notes.heard and text.rule not in self.terms.skipped:
                raise NotChecked(f"No game got as far as {quoted(text.written())}.")

    def begin_game(self) -> None:
        """Play as far as the first prompt."""
        raise NotImplementedError

    # --- Verdicts ---

    def judge(self, announce: Announce = lambda rule: None) -> dict[str, Verdict]:
        rules = [rule for rule in self.rules() if rule not in self.terms.skipped]
        with self.files, self.run:
            opening = self.verdict_on(RUNS)
            for rule in rules:
                announce(rule)
                is_in_reach = rule != RUNS and opening.outcome is PASSED
                self.verdicts.setdefault(rule, self.verdict_on(rule) if is_in_reach else opening)
        for fault in self.notes.faults.values():
            self.fail(fault.rule, str(fault), fault.dialogue)
        for rule, reason in self.notes.doubts.items():
            if rule in rules and self.verdicts[rule].outcome is PASSED:
                self.verdicts[rule] = Verdict(NOT_CHECKED, reason)
        if slips := self.notes.slips:
            strange = self.verdicts[EXACT_TEXT] if self.has_failed(EXACT_TEXT) else Verdict(FAILED)
            reason = f"{slips}\n  {strange.reason}" if strange.reason else str(slips)
            self.verdicts[EXACT_TEXT] = strange._replace(reason=reason)
        return {rule: self.verdicts[rule] for rule in rules}

    def verdict_on(self, rule: str) -> Verdict:
        self.setbacks, self.last_setback = 0, ""
        try:
            getattr(self, "check_" + rule.replace("-", "_"))()
        except NotChecked as reason:
            return Verdict(NOT_CHECKED, str(reason))
        except OutOfTime:
            self.stop()
            return Verdict(NOT_CHECKED, self.terms.out_of_time(self.program))
        except Fault as fault:
            self.give_up_run(fault)
            return Verdict(NOT_CHECKED, blocked_by(fault.rule))
        return Verdict(PASSED)

    def has_failed(self, rule: str) -> bool:
        return rule in self.verdicts and self.verdicts[rule].outcome is FAILED

    def fail(self, rule: str, explanation: str, dialogue: str = "") -> None:
        """Note a broken rule. Its first fault is the one reported."""
        if not self.has_failed(rule):
            assert rule in self.rules(), rule
            dialogue = dialogue or (self.running.shown() if self.running else "")
            self.verdicts[rule] = Verdict(FAILED, explanation.strip(), dialogue)

    def give_up_run(self, fault: Fault) -> None:
        self.fail(fault.rule, str(fault), fault.dialogue)
        self.last_setback = fault.rule
        never_asked = fault.rule == RUNS and not (self.running and self.running.answers)
        self.stop()
        if never_asked:  # it may have spoilt its own files
            self.restore_files()

    @contextmanager
    def setbacks_allowed(self) -> Iterator[None]:
        """For play on the way to a rule: a fault there ends one game, and not the attempt."""
        try:
            yield
        except Fault as fault:
            self.setbacks += 1
            if self.setbacks >= MOST_SETBACKS:
                raise
            self.give_up_run(fault)
        else:
            self.setbacks = 0

    def attempts(self, most: int, goal: str) -> Iterator[int]:
        """Loop over this until the goal is reached."""
        yield from range(most)
        raise self.out_of_reach(f"{most} games were not enough to {goal}.")

    def out_of_reach(self, reason: str) -> NotChecked:
        return NotChecked(blocked_by(self.last_setback) if self.last_setback else reason)

    # --- Runs ---

    def start(self) -> Dialogue:
        """Run the program afresh, and hear its first words."""
        self.stop()
        if time.monotonic() > self.notes.deadline:
            raise OutOfTime
        moment = self.moments.randrange(clock.LATEST_START)
        try:
            self.copy = self.copy or self.files.enter_context(self.program.fresh_copy())
            terminal = self.run.enter_context(
                self.copy.start(self.environment, seconds_ahead=moment)
            )
        except Unusable as error:
            raise Fault(RUNS, printable(error)) from None
        self.running = Dialogue(terminal, self.notes)
        self.running.answer(None)
        return self.running

    def stop(self) -> None:
        self.run.close()
        self.running = None

    def restore_files(self) -> None:
        self.stop()
        self.files.close()
        self.copy = None

    @property
    def dialogue(self) -> Dialogue:
        assert self.running
        return self.running

    def is_repeat(self, outcome: object, earlier: Sequence[object], rule: str, why: str) -> bool:
        """Whether an outcome is the last one again, as it is within one second of a clock seed.

        A second repeat gives the clock time to tick, so a program that still never varies fails.
        """
        if not earlier or outcome != earlier[-1]:
            return False
        if len(earlier) >= ALIKE_TO_FAIL - 1 and all(other == outcome for other in earlier):
            raise Fault(rule, why)
        if list(earlier[-2:]) == [outcome, outcome]:
            self.let_the_clock_tick()
        return True

    def let_the_clock_tick(self) -> None:
        wait_until(lambda: False, self.terms.clock_tick)


class Game:
    """A game's rules, as an exercise."""

    def __init__(self, trial: type[Trial]) -> None:
        self.trial = trial
        self.title = trial.TITLE
        self.own_name = trial.SCRIPT
        self.rules = trial.rules()

    def judge(self, submission: Submission, terms: Terms, announce: Announce) -> dict[str, Verdict]:
        return self.trial(submission.program(self.own_name), terms).judge(announce)
