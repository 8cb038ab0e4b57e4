"""Whether a line in the program's own words says what an expected line says."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from referee.behaviour.known_words import (
    OTHER,
    SAME,
    UNCLEAR,
    Fit,
    LineMatcher,
    nearest_to,
    typos_between,
)
from referee.behaviour.lines import ParsedLine
from referee.behaviour.values import TRUTHS, are_same, is_number, left_over, rough
from referee.judging.negation import are_opposite
from referee.judging.printed_text import LONGEST_LINE, MOST_TYPOS


class Rewording:
    """One expected line, and how any line in the program's own words would do for it."""

    def __init__(self, expected: ParsedLine, matcher: LineMatcher) -> None:
        self.expected = expected
        self.matcher = matcher
        self.exercise = exercise = matcher.exercise
        self.message = exercise.messages[expected.message]
        self.results = matcher.results(expected)
        self.rivals = exercise.rivals(expected)
        # Words that may be values: only this transcript has them, and the code does not.
        rare = (word for word in expected.words if exercise.parser.untyped[word] <= 1)
        self.unwritten = {word for word in rare if not matcher.code.holds(word)}

    def fit(self, printed: ParsedLine) -> Fit:
        expected = self.expected
        if len(printed.raw) > LONGEST_LINE + 4 * len(expected.raw):  # which keeps the work linear
            return UNCLEAR
        if expected.is_picture:
            outlines = {re.sub(r"[^\w\s]", "*", line.seen) for line in (expected, printed)}
            return UNCLEAR if len(outlines) == 1 else OTHER
        fits = {self.fit_of_values(printed), self.fit_of_words(printed)}
        if fits != {SAME}:
            return OTHER if OTHER in fits else UNCLEAR
        has_just_its_values = are_same(expected.values, printed.values)
        return self.matcher.fit_of_symbols(expected, printed) if has_just_its_values else SAME

    def fit_of_values(self, printed: ParsedLine) -> Fit:
        """Rule `own-words`: the right values must be there, and any others must be asides."""
        expected, matcher = self.expected, self.matcher
        if are_same(expected.ungrouped_values, printed.ungrouped_values):
            return SAME
        if (extra := left_over(expected.values, printed.values)) is not None:
            if self.has_another_word(printed, extra):
                return OTHER
            return SAME if matcher.are_asides(extra) and self.stands_out_from(extra) else UNCLEAR
        if self.lacks_only_echoes(printed):
            return SAME
        if printed.message == expected.message and self.message.without_echoes(expected):
            return OTHER  # the label, without its result
        wanted, given = Counter(map(rough, expected.values)), Counter(map(rough, printed.values))
        if wanted == given and not expected.words:
            return OTHER  # a list in another order
        others = set(given - wanted)
        if self.results:
            is_wrong = not given.keys() >= set(
                map(rough, self.results)
            ) and not self.may_spell_a_truth(printed)
            return OTHER if others and is_wrong else UNCLEAR
        # A number of its own text, as in "It has 366 days", takes the place of no echo.
        others -= matcher.code.numbers - matcher.answers.places.keys()
        return OTHER if others and wanted - given else UNCLEAR

    def lacks_only_echoes(self, printed: ParsedLine) -> bool:
        """Rule `echoes`: they may be left out if a value, or the words, still give the result."""
        rest = self.message.without_echoes(self.expected)
        is_a_label = self.expected.seen.rstrip(".!").endswith(self.expected.forms[-1])
        return are_same(rest, printed.values) and bool(rest or (self.rivals and not is_a_label))

    def may_spell_a_truth(self, printed: ParsedLine) -> bool:
        """Whether True or False is expected, and a line has neither: it may say "yes" instead."""
        return bool(TRUTHS.intersection(self.expected.values)) and TRUTHS.isdisjoint(printed.values)

    def stands_out_from(self, asides: Sequence[str]) -> bool:
        """Whether the right values are surely what a line gives, and not among its asides.

        "The larger of 3 and 5 is 3" holds the 5 too, so a right 5 must come a second time.
        """
        values = self.expected.values
        if not values or not all(map(self.matcher.answers.hold, values)):
            return True
        is_alone = all(is_number(aside) != is_number(values[0]) for aside in asides)
        return is_alone or set(map(rough, asides)).issuperset(map(rough, values))

    def has_another_word(self, printed: ParsedLine, extra: Sequence[str]) -> bool:
        """Whether a computed word stands where the transcript has one that the code lacks."""
        has_the_label = set(printed.words) < set(self.expected.words)
        words = [value for value in extra if not is_number(value) and value not in TRUTHS]
        computed = [word for word in words if not self.matcher.answers.hold(word)]
        is_replaced = words if has_the_label else computed and self.rivals
        return bool(is_replaced and self.unwritten - set(printed.words))

    def fit_of_words(self, printed: ParsedLine) -> Fit:
        """Rule `own-words`: the words must be able to mean no other message of the exercise."""
        expected, own, used = self.expected, self.expected.key_words, set(printed.words)
        lookalikes = [other.example for other in self.exercise.lookalikes(expected)]
        for other in lookalikes:
            if used & (other.key_words - own) and not used & (own - other.key_words):
                is_theirs = other.key_words <= used and not are_opposite(other.words, printed.words)
                is_no_typo = typos_between(expected, printed) > MOST_TYPOS
                return OTHER if is_theirs and is_no_typo else UNCLEAR
        if are_opposite(expected.words, printed.words):
            return OTHER if self.is_denied_by(printed) else UNCLEAR
        if self.matcher.withholds(expected):
            return OTHER if differ_by_a_word(expected, printed) else UNCLEAR
        if used and set(nearest_to(printed, [expected, *lookalikes])) - {expected}:
            return UNCLEAR  # "is ot prime" has every word of "is prime"
        has_just_the_label = bool(used) and used < set(expected.words)
        if self.unwritten - used and (expected.has_word_values or has_just_the_label):
            return UNCLEAR
        if self.rivals:
            theirs = [rival.example.key_words for rival in self.rivals]
            return SAME if all(self.is_told_from(each, printed) for each in theirs) else UNCLEAR
        is_a_label = self.results or (expected.values and self.message.is_in_several_transcripts)
        return SAME if is_a_label or own <= used else UNCLEAR

    def is_told_from(self, theirs: set[str], printed: ParsedLine) -> bool:
        """Whether a line has the key words that a rival lacks, and none of the rival's own."""
        own, used = self.expected.key_words, set(printed.words)
        if own == theirs and self.has_no_other_words(printed):
            return True
        return (own - theirs or own) <= used and not (theirs - own) & used

    def has_no_other_words(self, printed: ParsedLine) -> bool:
        return bool(printed.key_words) and printed.key_words <= self.expected.key_words

    def is_denied_by(self, printed: ParsedLine) -> bool:
        """Rule `denials`: the opposite sense, with no other key word or value."""
        expected = self.expected
        is_opposite = are_opposite(expected.words, printed.words)
        says_no_more = self.has_no_other_words(printed) and len(printed.values) <= len(
            expected.values
        )
        return is_opposite and says_no_more and typos_between(expected, printed) > 1


def differ_by_a_word(one: ParsedLine, other: ParsedLine) -> bool:
    """Whether two lines are alike but for one word, as "Grade: A" and "Grade: B" are."""
    is_as_long = len(one.words) == len(other.words) > 1 and len(one.values) == len(other.values)
    return is_as_long and sum(a != b for a, b in zip(one.words, other.words)) == 1
