"""What is learnt from comparing turns: of one turn, and of a program's own words in all."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.behaviour.phrases import Phrase
from referee.behaviour.values import are_same
from referee.judging.slips import contrast
from referee.printable import quoted


@dataclass
class OwnWords:
    """What a program's own messages have stood for, anywhere in the exercise."""

    everywhere: set[str]  # printed in every run
    prompts: set[str] = field(default_factory=set)
    surely: dict[str, Phrase] = field(default_factory=dict)
    perhaps: dict[str, Phrase] = field(default_factory=dict)
    right_values: dict[str, set[tuple[str, ...]]] = field(default_factory=lambda: defaultdict(set))

    def stands_for(self, line: Phrase, expected: Phrase) -> bool:
        meant = self.surely.get(line.message)
        return bool(line.words) and meant is not None and meant.message == expected.message


class Pair(NamedTuple):
    expected: Phrase | None  # None for a remark
    printed: Phrase | None  # None for what is left out


@dataclass
class Account:
    """Of one turn: its first fault and first doubt, and the lines whose differences are slips."""

    pairs: list[Pair] = field(default_factory=list)
    fault: str = ""
    doubt: str = ""
    lines_read: int = 0
    is_about_the_prompt: bool = False

    def fail(self, why: str, place: int) -> None:
        if not self.fault:
            self.fault, self.lines_read = why, place + 1

    def cast_doubt(self, why: str) -> None:
        self.doubt = self.doubt or why


def wrong(expected: Phrase, printed: Phrase | None) -> str:
    if not printed:
        return f"It does not print {quoted(expected.raw)}."
    has_values = expected.message == printed.message or (expected.values and printed.values)
    if has_values and not are_same(expected.values, printed.values):
        what = "A value is wrong."
    elif expected.is_picture or expected.message == printed.message:
        what = "The line has the wrong shape."
    else:
        what = "It says something else."
    return what + contrast(quoted(expected.raw), quoted(printed.raw))
