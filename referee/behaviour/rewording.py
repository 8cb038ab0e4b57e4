"""Whether a line in the program's own words says what an expected line says."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from referee.behaviour.likeness import (
    OTHER,
    SAME,
    UNCLEAR,
    Fit,
    Likeness,
    is_opposite,
    nearest_to,
    typos_between,
)
from referee.behaviour.phrases import Phrase
from referee.behaviour.values import are_same, is_number, left_over, rough
from referee.judging.meaning import LONGEST_LINE, MOST_TYPOS


class Rewording:
    """Its values must be the right ones, and its words must be able to mean nothing else."""

    def __init__(self, likeness: Likeness) -> None:
        self.likeness = likeness
        self.lesson = likeness.lesson
        self.sources = likeness.sources

    def fit(self, expected: Phrase, printed: Phrase) -> Fit:
        if len(printed.raw) > LONGEST_LINE + 4 * len(expected.raw):  # which keeps the work linear
            return UNCLEAR
        if expected.is_picture:
            outlines = {re.sub(r"\S", "*", line.seen) for line in (expected, printed)}
            return UNCLEAR if len(outlines) == 1 else OTHER
        fits = {self.by_values(expected, printed), self.by_words(expected, printed)}
        if fits != {SAME}:
            return OTHER if OTHER in fits else UNCLEAR
        has_asides = not are_same(expected.values, printed.values)
        return SAME if has_asides else self.likeness.in_shape(expected, printed)

    def by_values(self, expected: Phrase, printed: Phrase) -> Fit:
        if are_same(expected.ungrouped_values, printed.ungrouped_values):
            return SAME
        extra = left_over(expected.values, printed.values)
        if extra is not None:
            if self.has_another_word(expected, printed, extra):
                return OTHER
            is_plain = self.likeness.are_asides(extra) and self.stands_out(expected, extra)
            return SAME if is_plain else UNCLEAR
        wanted, given = Counter(map(rough, expected.values)), Counter(map(rough, printed.values))
        results = set(map(rough, self.likeness.results(expected)))
        if wanted == given and not expected.words:
            return OTHER  # a list in another order
        has_the_results = bool(results) and results <= given.keys()
        # A number of its own text, as in "It has 366 days", takes the place of no echo.
        others = set(given - wanted)
        if not results:
            others -= self.sources.numbers - self.likeness.typed.numbers
        is_replaced = bool(wanted - given) and bool(others)
        return OTHER if is_replaced and not has_the_results else UNCLEAR

    def stands_out(self, expected: Phrase, extra: Sequence[str]) -> bool:
        """Whether the right values are surely what a line gives, and not among its asides."""
        if not extra or not expected.values or expected.untyped:
            return True
        # "The larger of 3 and 5 is 3" holds the 5 too, so that must come once more than was typed.
        repeated = set(map(rough, extra))
        is_alone = all(is_number(value) != is_number(expected.values[0]) for value in extra)
        return is_alone or repeated.issuperset(map(rough, expected.values))

    def has_another_word(self, expected: Phrase, printed: Phrase, extra: Sequence[str]) -> bool:
        """A word that the submission never printed is not known to be a value, until this."""
        words = [value for value in extra if not is_number(value)]
        has_the_label = set(printed.words) < set(expected.words)
        if not any(has_the_label or not self.likeness.typed.holds(word) for word in words):
            return False
        lacks_a_word = set(self.unwritten_words(expected)) - set(printed.words)
        return bool(lacks_a_word) and (has_the_label or bool(self.lesson.rivals(expected)))

    def unwritten_words(self, expected: Phrase) -> list[str]:
        """Those that only this transcript has, and that the submission could only compute."""
        rare = (word for word in expected.words if self.lesson.glossary.untyped[word] <= 1)
        return [word for word in rare if not self.sources.hold(word)]

    def may_misspell_another(self, expected: Phrase, printed: Phrase) -> bool:
        """As "is ot prime" may, though it has every word of "is prime"."""
        others = [other.example for other in self.lesson.lookalikes(expected)]
        nearest = nearest_to(printed, [expected, *others])
        return bool(printed.words) and any(each is not expected for each in nearest)

    def by_words(self, expected: Phrase, printed: Phrase) -> Fit:
        """Whether the words can mean this message, and no other of the exercise's."""
        own, used = expected.content, set(printed.words)
        if is_opposite(expected, printed):
            return OTHER if is_denial(printed, expected) else UNCLEAR
        for other in self.lesson.lookalikes(expected):
            theirs = other.example.content
            if used & (theirs - own) and not used & (own - theirs):
                is_plainly_theirs = theirs <= used and not is_opposite(other.example, printed)
                may_be_a_typo = typos_between(expected, printed) <= MOST_TYPOS
                return OTHER if is_plainly_theirs and not may_be_a_typo else UNCLEAR
        if self.likeness.withholds(expected):
            return OTHER if differ_by_a_word(expected, printed) else UNCLEAR
        if self.may_misspell_another(expected, printed):
            return UNCLEAR
        has_just_the_labels = bool(used) and used < set(expected.words)
        lacks_a_word = bool(set(self.unwritten_words(expected)) - used)
        if lacks_a_word and (expected.has_word_values or has_just_the_labels):
            return UNCLEAR  # that may be a value too
        rivals = [other.example.content for other in self.lesson.rivals(expected)]
        if rivals:
            telling = [(own - theirs or own, theirs - own) for theirs in rivals]
            is_told_apart = all(ours <= used and not theirs & used for ours, theirs in telling)
            return SAME if is_told_apart else UNCLEAR
        return SAME if own <= used or self.speaks_by_values(expected) else UNCLEAR

    def speaks_by_values(self, expected: Phrase) -> bool:
        """Whether its words are only a label: it has a result, or comes in several transcripts."""
        message = self.lesson.messages[expected.message]
        is_usual = bool(expected.values) and message.is_in_several_transcripts
        return is_usual or bool(self.likeness.results(expected))


def differ_by_a_word(one: Phrase, other: Phrase) -> bool:
    """As "Grade: A" and "Grade: B" do."""
    if len(one.words) != len(other.words) or len(one.values) != len(other.values):
        return False
    return len(one.words) > 1 and sum(a != b for a, b in zip(one.words, other.words)) == 1


def is_denial(printed: Phrase, expected: Phrase) -> bool:
    """Whether a line has the expected words and no others, but the opposite sense."""
    may_be_a_typo = typos_between(expected, printed) <= 1
    old, new = (line.words_among(line.content) for line in (expected, printed))
    has_its_words = bool(old) and old == new
    return has_its_words and is_opposite(expected, printed) and not may_be_a_typo
