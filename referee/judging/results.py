"""What judging returns. Every report is drawn from these, and from nothing else."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from referee.terminal.printable import printable

RUNS = "runs"  # the rule that every exercise has


class Outcome(Enum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_CHECKED = "not checked"


PASSED, FAILED, NOT_CHECKED = Outcome


class Wording(NamedTuple):
    """What a ruling on the words of a reply goes by, and how the review shows them."""

    digest: str
    screen: str  # a key that the wordings of one recorded reply share
    row: str  # a key that the wordings share which the teacher can rule on together
    unremarkable_values: frozenset[str]  # in this reply; a long run of lines may hide them
    notes: tuple[str, ...]  # on how the printed values are not just the recorded ones


# The places of replies that are neither in the dialogue nor in a file. No file has such a name.
AT_THE_END, OUT_OF_TURN = "/end", "/late"


class ReplyPair(NamedTuple):
    """A recorded reply and a printed one that did not pass, less what is overlooked."""

    typed: tuple[str, ...]  # the answers that led to it
    recorded: str
    printed: str
    place: str = ""  # the name of a file, one of the two above, or "" for the dialogue
    why: str = ""  # it did not pass
    wording: Wording | None = None  # unless it cannot be ruled on by itself
    has_failed: bool = False  # whether it is the reply at which its case failed

    @property
    def identity(self) -> object:
        """A key that two replies share if a person need read only one of them."""
        return (self.wording.digest, self.has_failed) if self.wording else self

    @property
    def place_in_words(self) -> str:
        names = {
            AT_THE_END: "at the end",
            OUT_OF_TURN: "the whole dialogue, but after other answers",
        }
        return names.get(self.place, f"in the file {printable(self.place)}")


def distinct(pairs: Iterable[ReplyPair]) -> list[ReplyPair]:
    """The first reply of each wording."""
    first: dict[object, ReplyPair] = {}
    for pair in pairs:
        first.setdefault(pair.identity, pair)
    return list(first.values())


class Evidence(NamedTuple):
    """One case of a recorded exercise, as a program played it."""

    digest: str  # of all that it printed and left
    has_ended_normally: bool
    parts: list[tuple[str, str]]  # recorded and printed: each turn, the ending, then each file


class Verdict(NamedTuple):
    """The outcome of one rule, with its reason. A program's own words are made safe to print."""

    outcome: Outcome
    reason: str = ""  # a sentence or two; any further lines are figures, already laid out
    dialogue: str = ""  # the lines that show a failure or a doubt
    replies: tuple[ReplyPair, ...] = ()  # which are not yet safe to print
    evidence: Evidence | None = None  # nor is this
    is_in_other_words: bool = False  # its only doubts are its replies, so their wordings decide it
    is_unreadable: bool = False  # its text may be garbled, so a review does not ask about its words
    ruling: str = ""  # says that the outcome is the teacher's

    @property
    def is_for_review(self) -> bool:
        return self.is_in_other_words and not self.is_unreadable

    @property
    def explanation(self) -> str:
        """The teacher's ruling, or else the referee's reason."""
        return self.ruling or self.reason


Verdicts = dict[str, Verdict]  # by rule


class Result(NamedTuple):
    """The verdicts on one submission."""

    title: str  # of the exercise
    program: str  # what was run
    rules: dict[str, str]  # each rule's name and statement
    verdicts: Verdicts  # in the same order
    contents: str = ""  # a digest of its files, if it has any
    passed_over: tuple[str, ...] = ()  # its other likely programs, not yet safe to print

    def named(self, outcome: Outcome) -> list[str]:
        return [rule for rule, verdict in self.verdicts.items() if verdict.outcome is outcome]

    @property
    def overall(self) -> str:
        if self.named(FAILED):
            return "failed"
        return "incomplete" if self.named(NOT_CHECKED) else "passed"
