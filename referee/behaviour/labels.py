"""What each value in a reply is: one of the recorded values, a typed answer, or neither.

Stored rulings go by these labels, so a change here needs a new version of rulings.tsv.
"""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from referee.behaviour.lines import WORD
from referee.behaviour.values import decimals, is_number, is_rounded, is_same, leading_zeros
from referee.judging.printed_text import PLAIN_NUMBER, amount


class Label(NamedTuple):
    """What one value is. A value that is neither recorded nor typed is no blank, but a literal."""

    recorded: int | None = None  # which of the distinct recorded values, counted from 0
    typed: int | None = None  # which of the typed values, counted back from -1
    decimals: int | None = None  # to which the recorded value is rounded
    literal: str | None = None


class Labeller:
    """Labels values by the recorded values of one reply, and by the answers that led to it."""

    def __init__(
        self, recorded: Sequence[str], answers: Sequence[str], exact_numbers: bool
    ) -> None:
        self.exact_numbers = exact_numbers  # whether a number counts just as it is written
        typed = re.findall(f"{PLAIN_NUMBER}|{WORD}", " ".join(answers))
        self.typed_count = len(typed)
        self.typed_places: dict[str, list[int]] = defaultdict(list)  # counted from 0
        for place, value in enumerate(typed):
            self.typed_places[self.spelling(value)].append(place)
        self.blanks: dict[str, int] = {}  # the number of each recorded value that is a blank
        for value in recorded:
            if is_number(value) or value in self.typed_places:
                self.blanks.setdefault(self.spelling(value), len(self.blanks))
        self.numbers = [] if exact_numbers else sorted(filter(is_number, recorded), key=amount)
        self.amounts = [amount(number) for number in self.numbers]

    def spelling(self, value: str) -> str:
        """One spelling for all the numbers that are equal, such as 4 and 4.00."""
        if self.exact_numbers or not is_number(value):
            return value
        digits = re.sub(r"(\.\d*[1-9])0+$|\.0*$", r"\1", f"{amount(value):f}")
        return "0" * leading_zeros(value) + digits

    def label(self, value: str) -> Label:
        if self.spelling(value) in self.blanks:
            return Label(recorded=self.blank_of(value))
        for number in self.recorded_numbers_near(value):
            if is_same(number, value):
                return Label(recorded=self.blank_of(number))
            if decimals(value) and is_rounded(number, value):
                return Label(recorded=self.blank_of(number), decimals=decimals(value))
        if (place := self.last_typed_place(value)) is not None:
            return Label(typed=place)
        return Label(literal=self.spelling(value))

    def printed_labels(self, values: Sequence[str], recorded: Sequence[Label]) -> list[Label]:
        """The labels of a printed reply's values.

        A recorded value that comes once too often may be an answer that happens to be the same, so
        its label also says where it was typed.
        """
        labels = [self.label(value) for value in values]
        too_often = Counter(labels) - Counter(recorded)
        return [
            label._replace(typed=self.last_typed_place(value)) if label in too_often else label
            for label, value in zip(labels, values)
        ]

    def stands_for(self, value: str) -> Label:
        """The label of the recorded value that this one gives, to more or fewer digits.

        If it gives none, the label is its own.
        """
        label = self.label(value)
        if label.recorded is not None:
            return Label(recorded=label.recorded)
        for number in self.recorded_numbers_near(value):
            is_a_result = decimals(number) and self.last_typed_place(number) is None
            if is_a_result and is_rounded(value, number):
                return Label(recorded=self.blank_of(number))
        return label

    def sources(self, value: str) -> set[Label]:
        """Every label that fits a printed value, with each answer counted from both ends."""
        places = self.typed_places.get(self.spelling(value), [])
        from_the_end = [place - self.typed_count for place in places]
        typed = [Label(typed=place) for place in places + from_the_end]
        return {self.stands_for(value), *typed}

    def blank_of(self, recorded: str) -> int:
        return self.blanks[self.spelling(recorded)]

    def last_typed_place(self, value: str) -> int | None:
        places = self.typed_places.get(self.spelling(value))
        return places[-1] - self.typed_count if places else None

    def recorded_numbers_near(self, value: str) -> list[str]:
        """The recorded numbers just below and just above a value."""
        if not is_number(value):
            return []
        above = bisect(self.amounts, amount(value))
        return self.numbers[max(above - 1, 0) : above + 1]
