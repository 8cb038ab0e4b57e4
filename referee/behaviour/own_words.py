"""Whether a line in the program's own words says what an expected line says."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from referee.behaviour.known_words import SAME, LineMatcher, nearest_to, typos_between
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
        self.rivals = exercise.rivals(expected)
        # Words that may be values: only this transcript has them, and the code does not.
        rare = (word for word in expected.words if exercise.parser.untyped[word] <= 1)
        self.unwritten = {word for word in rare if not matcher.code.holds(word)}

    @cached_property
    def is_withheld(self) -> bool:
        return self.matcher.withholds(self.expected)

    def is_too_long(self, printed: ParsedLine) -> bool:
        """Whether a line is left in doubt, to keep the work linear."""
        return len(printed.raw) > LONGEST_LINE + 4 * len(self.expected.raw)

    def is_said_by(self, printed: ParsedLine) -> bool:
        expected = self.expected
        if expected.is_picture or self.is_too_long(printed):
            return False
        if not (self.has_the_values(printed) and self.has_the_words(printed)):
            return False
        has_just_its_values = are_same(expected.values, printed.values)
        return not has_just_its_values or self.matcher.fit_of_symbols(expected, printed) is SAME

    def has_the_values(self, printed: ParsedLine) -> bool:
        """Rule `own-words`: the right values must be there, and any others must be asides."""
        expected = self.expected
        if self.matcher.sets_an_item_apart(expected, printed.seen):
            return False
        if are_same(expected.ungrouped_values, printed.ungrouped_values):
            return True
        if (extra := left_over(expected.values, printed.values)) is not None:
            return self.matcher.are_asides(extra) and self.stands_out_from(extra)
        return self.lacks_only_echoes(printed)

    def lacks_only_echoes(self, printed: ParsedLine) -> bool:
        """Rule `echoes`: they may be left out if a value, or the words, still give the result."""
        rest = self.message.without_echoes(self.expected)
        is_a_label = self.expected.seen.rstrip(".!").endswith(self.expected.forms[-1])
        return are_same(rest, printed.values) and bool(rest or (self.rivals and not is_a_label))

    def stands_out_from(self, asides: Sequence[str]) -> bool:
        """Whether the right values are surely what a line gives, and not among its asides.

        "The larger of 3 and 5 is 3" holds the 5 too, so a right 5 must come a second time.
        """
        values = self.expected.values
        if not values or not all(map(self.matcher.answers.hold, values)):
            return True
        is_alone = all(is_number(aside) != is_number(values[0]) for aside in asides)
        return is_alone or set(map(rough, asides)).issuperset(map(rough, values))

    def has_the_words(self, printed: ParsedLine) -> bool:
        """Rule `own-words`: the words must be able to mean no other message of the exercise."""
        expected, used = self.expected, set(printed.words)
        if not self.has_enough_words(printed):
            return False
        if are_opposite(expected.words, printed.words) or self.is_withheld:
            return False
        has_just_the_label = bool(used) and used < set(expected.words)
        if self.unwritten - used and (expected.has_word_values or has_just_the_label):
            return False
        lookalikes = [other.example for other in self.exercise.lookalikes(expected)]
        if used and set(nearest_to(printed, [expected, *lookalikes])) - {expected}:
            return False  # "is ot prime" has every word of "is prime"
        return not any(self.leans_to(other, printed) for other in lookalikes)

    def has_enough_words(self, printed: ParsedLine) -> bool:
        """Any will do beside a result. Otherwise a line needs those that tell it from a rival."""
        expected = self.expected
        if self.rivals:
            return all(self.is_told_from(rival.example, printed) for rival in self.rivals)
        is_a_label = expected.values and self.message.is_in_several_transcripts
        has_the_key_words = expected.key_words <= set(printed.words)
        return bool(is_a_label or has_the_key_words or self.matcher.results(expected))

    def leans_to(self, other: ParsedLine, printed: ParsedLine) -> bool:
        """Whether a line has a key word of another message alone, and none of this one alone."""
        own, used = self.expected.key_words, set(printed.words)
        return bool(used & (other.key_words - own)) and not used & (own - other.key_words)

    def is_told_from(self, rival: ParsedLine, printed: ParsedLine) -> bool:
        """Whether a line has the key words that a rival lacks, and none of the rival's own."""
        own, theirs, used = self.expected.key_words, rival.key_words, set(printed.words)
        if own == theirs and self.has_no_other_words(printed):
            return True
        if len(own) == 1 and own <= used - theirs and rival.words[1:]:
            # "The shape is a triangle" does not say "Unknown shape", or "Not a shape".
            first = next((word for word in rival.words if word in theirs), None)
            return first not in used or are_opposite(rival.words, printed.words)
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

    def is_contradicted_by(self, printed: ParsedLine, rivals: Sequence[ParsedLine]) -> bool:
        """Whether a line denies the expected one, or has another word in place of its result."""
        if self.is_too_long(printed):
            return False
        is_no_typo = typos_between(self.expected, printed) > MOST_TYPOS
        is_a_rival = is_no_typo and any(
            self.leans_to(rival, printed)
            and rival.key_words <= set(printed.words)
            and not are_opposite(rival.words, printed.words)
            for rival in rivals
        )
        is_another_string = self.is_withheld and differ_by_a_word(self.expected, printed)
        return (
            is_a_rival
            or is_another_string
            or self.is_denied_by(printed)
            or self.has_another_word(printed)
        )

    def has_another_word(self, printed: ParsedLine) -> bool:
        """Whether a computed word stands where the transcript has one that the code lacks."""
        extra = left_over(self.expected.values, printed.values) or []
        lacking = self.unwritten - set(printed.words)
        words = [value for value in extra if not is_number(value) and value not in TRUTHS]
        if set(printed.words) < set(self.expected.words):  # it has the label
            return bool(words and lacking)
        computed = [word for word in words if not self.matcher.answers.hold(word)]
        return bool(self.rivals) and 0 < len(computed) <= len(lacking)


def differ_by_a_word(one: ParsedLine, other: ParsedLine) -> bool:
    """Whether two lines are alike but for one word, as "Grade: A" and "Grade: B" are."""
    is_as_long = len(one.words) == len(other.words) > 1 and len(one.values) == len(other.values)
    return is_as_long and sum(a != b for a, b in zip(one.words, other.words)) == 1
