"""A reply in doubt, taken apart into its labelled values and the words between them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from referee.behaviour.doubts import Doubt
from referee.behaviour.expected import ExpectedOutput
from referee.behaviour.gist import Gist, gists_of
from referee.behaviour.labels import Label, Labeller
from referee.behaviour.lines import ANY_PLACE


class Value(NamedTuple):
    text: str
    label: Label  # as the digest has it
    stands_for: Label  # the label of the recorded value that it gives, or else its own
    words_before: str = ""  # in the gist, since the last value

    @property
    def has_more_digits(self) -> bool:
        """Whether a recorded number is this one rounded, as 3.8 is 3.8079."""
        return self.label.recorded is None and self.stands_for.recorded is not None


class LabelledReply:
    """The gist of both sides of a reply, with a label for each of their values."""

    def __init__(self, doubt: Doubt, exercise: ExpectedOutput) -> None:
        self.doubt = doubt
        self.recorded, self.printed = gists_of(doubt.recorded, doubt.printed, exercise)
        self.labeller = Labeller(self.recorded.values, doubt.typed, exercise.exact_numbers)
        recorded_labels = [self.labeller.label(value) for value in self.recorded.values]
        printed_labels = self.labeller.printed_labels(self.printed.values, recorded_labels)
        self.recorded_values = self.values_of(self.recorded, recorded_labels)
        self.printed_values = self.values_of(self.printed, printed_labels)
        # The recorded side as a form: its blanks, and the words before, between and after them.
        self.blanks = [label for label in recorded_labels if label.literal is None]
        self.recorded_words = words_around_blanks(self.recorded, self.recorded_values)

        by_text = {value.text: value for value in self.recorded_values}
        results = [text for line in doubt.recorded for text in exercise.results_in(line)]
        self.results = [by_text[text] for text in results]
        given = Counter(value.stands_for for value in self.printed_values)
        self.missing_results = Counter(value.label for value in self.results) - given

    def values_of(self, gist: Gist, labels: Sequence[Label]) -> list[Value]:
        words = re.split(ANY_PLACE, gist.text)
        return [
            Value(text, label, self.labeller.stands_for(text), words_before)
            for text, label, words_before in zip(gist.values, labels, words)
        ]


def labels_of(values: Sequence[Value]) -> list[Label]:
    return [value.label for value in values]


def words_around_blanks(gist: Gist, values: Sequence[Value]) -> list[str]:
    """The pieces of a gist before, between and after its blanks. A literal counts as a word."""
    first, *others = re.split(ANY_PLACE, gist.text)
    pieces = [first]
    for value, words_after in zip(values, others):
        if value.stands_for.literal is None:
            pieces.append(words_after)
        else:
            pieces[-1] += value.stands_for.literal.casefold() + words_after
    return pieces
