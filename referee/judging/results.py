"""What judging returns. Every report is drawn from these, and from nothing else."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

RUNS = "runs"  # the rule that every exercise has


class Outcome(Enum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_CHECKED = "not checked"


PASSED, FAILED, NOT_CHECKED = Outcome


class ReplyPair(NamedTuple):
    """A reply that did not pass, less its menus, prompts and dividers; or such a file."""

    typed: tuple[str, ...]  # since the reply before it that had something to say
    recorded: str
    printed: str


class Evidence(NamedTuple):
    """One case of a recorded exercise, as a program played it."""

    digest: str  # of all that it printed and left
    has_ended_normally: bool
    parts: list[tuple[str, str]]  # recorded and printed: each turn, the ending, then each file


class Verdict(NamedTuple):
    """On one rule. A program's own words are already safe to print here."""

    outcome: Outcome
    reason: str = ""  # a sentence or two; any further lines are figures, already laid out
    dialogue: str = ""  # the lines that show a failure or a doubt
    replies: tuple[ReplyPair, ...] = ()  # which are not yet safe to print
    evidence: Evidence | None = None  # nor is this
    is_excused: bool = False  # it would have failed, but perhaps for a cause on this machine
    ruling: str = ""  # says that the outcome is the teacher's


Verdicts = dict[str, Verdict]  # by rule


class Result(NamedTuple):
    """On one submission."""

    title: str  # of the exercise
    program: str  # what was run
    rules: dict[str, str]  # each rule's name and statement
    verdicts: Verdicts  # in the same order
    contents: str = ""  # a digest of its files, if it has any

    def named(self, outcome: Outcome) -> list[str]:
        return [rule for rule, verdict in self.verdicts.items() if verdict.outcome is outcome]

    @property
    def overall(self) -> str:
        if self.named(FAILED):
            return "failed"
        return "incomplete" if self.named(NOT_CHECKED) else "passed"


def blocked_by(rule: str) -> str:
    return f"An earlier fault is in the way: {rule}."
