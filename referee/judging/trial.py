"""What the referees of both games have in common: runs, time, and a verdict for each rule."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import ClassVar

from referee.judging.dialogue import EXACT_TEXT, RUNS, Dialogue, Fault
from referee.judging.results import FAILED, NOT_CHECKED, PASSED, Verdict
from referee.judging.text import Text, quoted
from referee.submissions.program import Submission

BLOCKED = "An earlier fault is in the way: {}."
DEFAULT_TIME_LIMIT = 30.0
REPEATS_TO_FAIL = 4


@dataclass(frozen=True)
class Terms:
    loose: bool = False
    time_limit: float = DEFAULT_TIME_LIMIT
    patience: float = DEFAULT_TIME_LIMIT / 2  # seconds of silence that make a hang
    clock_tick: float = 1.05  # a program seeded from the clock plays anew after this long


class NotChecked(Exception):
    """A rule cannot be reached, for the reason given."""


class Trial:
    """Each `check_` method of a subclass is a rule, and its docstring states it.

    A rule passes if its method returns, and no game, before or after, breaks it.
    """

    TITLE: ClassVar[str]
    SCRIPT: ClassVar[str]  # our own version of the game
    TEXTS: ClassVar[Sequence[Text]]

    def __init__(self, submission: Submission, terms: Terms) -> None:
        self.submission = submission
        self.terms = terms
        self.deadline = time.monotonic() + terms.time_limit
        self.verdicts: dict[str, Verdict] = {}
        self.heard: set[Text] = set()
        self.running: Dialogue | None = None
        self.cleanup = ExitStack()

    @classmethod
    def rules(cls) -> dict[str, str]:
        """Each rule's name and statement, in the order of checking."""
        return {
            name.removeprefix("check_").replace("_", "-"): method.__doc__
            for ancestor in reversed(cls.__mro__)
            for name, method in vars(ancestor).items()
            if name.startswith("check_")
        }

    def judge(self, announce: Callable[[str], None]) -> dict[str, Verdict]:
        """A verdict on each rule. Its name is announced just before it is checked."""
        with self.cleanup:
            for rule in self.rules():
                announce(rule)
                try:
                    self.require(RUNS, EXACT_TEXT)
                    getattr(self, "check_" + rule.replace("-", "_"))()
                    verdict = Verdict(PASSED)
                except NotChecked as reason:
                    verdict = Verdict(NOT_CHECKED, str(reason))
                except Fault as fault:
                    self.fail(fault.rule, str(fault), fault.dialogue)
                    self.stop()
                    verdict = Verdict(NOT_CHECKED, BLOCKED.format(fault.rule))
                self.verdicts.setdefault(rule, verdict)
        return {rule: self.verdicts[rule] for rule in self.rules()}

    def has_failed(self, rule: str) -> bool:
        return rule in self.verdicts and self.verdicts[rule].outcome == FAILED

    def fail(self, rule: str, explanation: str, dialogue: str = "") -> None:
        """Note a broken rule. Its first fault is the one reported."""
        assert rule in self.rules(), rule
        if not self.has_failed(rule):
            dialogue = dialogue or (self.running.shown() if self.running else "")
            self.verdicts[rule] = Verdict(FAILED, explanation.strip(), dialogue)

    def require(self, *rules: str) -> None:
        for rule in rules:
            if self.has_failed(rule):
                raise NotChecked(BLOCKED.format(rule))

    def require_time(self) -> None:
        if time.monotonic() > self.deadline:
            self.stop()
            raise NotChecked(f"Time ran out; raise TIME_LIMIT above {self.terms.time_limit:g}.")

    def require_every_text(self) -> None:
        if unheard := [text for text in self.TEXTS if text not in self.heard]:
            raise NotChecked(f"No game got as far as {quoted(unheard[0])}.")

    def attempts(self, most: int, goal: str) -> Iterator[int]:
        """Loop over this until the goal is reached."""
        yield from range(most)
        raise NotChecked(f"{most} games were not enough to {goal}.")

    def start(self) -> Dialogue:
        """Run the program afresh."""
        self.stop()
        self.require_time()
        terminal = self.cleanup.enter_context(self.submission.start())
        self.running = Dialogue(
            terminal, self.TEXTS, self.heard, self.terms.loose, self.terms.patience
        )
        return self.running

    def stop(self) -> None:
        self.cleanup.close()
        self.running = None

    @property
    def dialogue(self) -> Dialogue:
        assert self.running
        return self.running

    def is_repeat(self, outcome: object, earlier: Sequence[object], rule: str, why: str) -> bool:
        """Whether an outcome is the last one again, as it is within one second of a clock seed.

        The clock is then given time to tick, so a program that still never varies fails.
        """
        if not earlier or outcome != earlier[-1]:
            return False
        if len(earlier) >= REPEATS_TO_FAIL and all(other == outcome for other in earlier):
            raise Fault(rule, why)
        time.sleep(self.terms.clock_tick)
        return True
