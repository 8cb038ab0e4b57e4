"""Whether one printed line says what an expected line says, in those words or in its own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from referee.behaviour.known_words import KnownWords, nearest_to
from referee.behaviour.lines import LETTER, VALUE, ParsedLine, listed_in
from referee.behaviour.messages import shape_of
from referee.behaviour.values import are_same, is_number, left_over, rough
from referee.judging.negation import are_opposite
from referee.judging.printed_text import LONGEST_LINE

ITEMS = re.compile(rf"{VALUE}(?:[,;|*+'\"]*{VALUE})*")  # of one list, in a line's pattern


class ExpectedLine:
    """One line of a transcript, and the printed lines that would do for it."""

    def __init__(self, expected: ParsedLine, known: KnownWords) -> None:
        self.expected = expected
        self.known = known
        self.exercise = known.exercise
        self.message = self.exercise.messages[expected.message]

    @cached_property
    def rivals(self) -> list[ParsedLine]:
        return [rival.example for rival in self.exercise.rivals(self.expected)]

    @cached_property
    def is_withheld(self) -> bool:
        return self.known.withholds(self.expected)

    def is_repeated_by(self, printed: ParsedLine) -> bool:
        """For a line in the same words: whether it has the same values."""
        expected = self.expected
        is_same_list = are_same(expected.ungrouped_values, printed.ungrouped_values)
        if is_same_list or are_same(expected.values, printed.values):
            return self.has_the_symbols(printed)
        takes_no_value = bool(expected.words) and not (expected.values or self.message.is_a_list)
        return takes_no_value and self.are_asides(printed.values, printed)

    def is_reworded_by(self, printed: ParsedLine) -> bool:
        """Rule `own-words`. A much longer line is not looked at, to keep the work linear."""
        expected = self.expected
        if expected.is_picture or len(printed.raw) > LONGEST_LINE + 4 * len(expected.raw):
            return False
        if not (self.has_the_values(printed) and self.has_the_words(printed)):
            return False
        return not are_same(expected.values, printed.values) or self.has_the_symbols(printed)

    def has_the_symbols(self, printed: ParsedLine) -> bool:
        """Rule `symbols`: they are wording, unless they vary, were typed, or make up a sum."""
        expected, message = self.expected, self.message
        if expected.layout == printed.layout:
            return True
        size, old, new = len(expected.values), shape_of(expected), shape_of(printed)
        if varied := message.varied_symbols[size] - {VALUE, LETTER}:
            if only(varied, expected) != only(varied, printed):
                return False
        elif len(message.shapes[size]) > 1 and old != new:  # its symbols only move
            return False
        if expected.word_values and expected.typed_symbols.intersection(expected.layout):
            typed = {VALUE, *expected.typed_symbols}
            if only(typed, expected) not in only(typed, printed):
                return False
        has_other_signs = len(old) == len(new) and old != new and LETTER not in old + new
        is_shuffled = sorted(expected.layout) == sorted(printed.layout)
        is_a_sum = all(len(word) == 1 for word in expected.words)  # or a row of a board
        return not (is_a_sum and (is_shuffled or has_other_signs))

    # --- The values, among other words ---

    def has_the_values(self, printed: ParsedLine) -> bool:
        """The right values must be there, and any others must be asides."""
        expected = self.expected
        if self.sets_an_item_apart(printed.seen):
            return False
        if are_same(expected.ungrouped_values, printed.ungrouped_values):
            return True
        if (extra := left_over(expected.values, printed.values)) is None:
            return self.lacks_only_echoes(printed)
        are_asides = self.are_asides(extra, printed) and not self.gains_an_item(printed)
        return are_asides and self.stands_out_from(extra)

    def are_asides(self, values: Sequence[str], line: ParsedLine) -> bool:
        """Whether these values of a line only repeat an answer, or a number in the code."""
        return all(v in line.typed or rough(v) in self.exercise.code.numbers for v in values)

    def sets_an_item_apart(self, printed: str) -> bool:
        """Rule `lists`: whether a list's item may be only an echo, as in "[1, 3] divide 9"."""
        typed = set(map(rough, listed_in(self.expected.seen) & self.expected.typed.keys()))
        items = set(map(rough, listed_in(printed.replace(" and ", ", ")))) if typed else set()
        return bool(typed - items) and bool(items or self.message.is_a_list)

    def gains_an_item(self, printed: ParsedLine) -> bool:
        """Rule `lists`: whether asides lengthen a list. The answers may be listed apart from it."""
        items = max(lists_in(self.expected), key=len, default=[])
        is_in_brackets = re.search(rf"[\[{{]\W?{VALUE}", self.expected.pattern)
        if not (items and (items[1:] or is_in_brackets or self.message.is_a_list)):
            return False
        lists = lists_in(printed)
        longer = (Counter(each) for each in lists if len(each) > len(items))
        is_untyped = any(each - Counter(printed.typed) for each in longer)
        return is_untyped or not any(are_same(items, each) for each in lists)

    def lacks_only_echoes(self, printed: ParsedLine) -> bool:
        """Rule `echoes`: they may be left out if a value, or the words, still give the result."""
        places = enumerate(self.expected.values)
        rest = [value for place, value in places if not self.message.is_an_echo(place)]
        is_a_label = self.expected.seen.rstrip(".!").endswith(self.expected.forms[-1])
        return are_same(rest, printed.values) and bool(rest or (self.rivals and not is_a_label))

    def stands_out_from(self, asides: Sequence[str]) -> bool:
        """Whether the right values are surely what a line gives, and not among its asides.

        "The larger of 3 and 5 is 3" holds the 5 too, so a right 5 must come a second time.
        """
        values = self.expected.values
        if not values or set(values) - self.expected.typed.keys():
            return True
        is_alone = all(is_number(aside) != is_number(values[0]) for aside in asides)
        return is_alone or set(map(rough, asides)).issuperset(map(rough, values))

    # --- The words ---

    def has_the_words(self, printed: ParsedLine) -> bool:
        """The words must be able to mean no other message of the exercise."""
        expected, used = self.expected, set(printed.words)
        if not self.has_enough_words(printed):
            return False
        if are_opposite(expected.words, printed.words) or self.is_withheld:
            return False
        has_just_the_label = bool(used) and used < set(expected.words)
        may_lack_a_value = any(map(self.exercise.parser.may_be_computed, {*expected.words} - used))
        if may_lack_a_value and (expected.word_values or has_just_the_label):
            return False
        lookalikes = [other.example for other in self.exercise.lookalikes(expected)]
        if used and set(map(id, nearest_to(printed, [expected, *lookalikes]))) - {id(expected)}:
            return False  # "is ot prime" has every word of "is prime"
        return not any(self.leans_to(other, printed) for other in lookalikes)

    def has_enough_words(self, printed: ParsedLine) -> bool:
        """Any will do beside a result. Otherwise a line needs those that tell it from a rival."""
        expected, message = self.expected, self.message
        if self.rivals:
            return all(self.is_told_from(rival, printed) for rival in self.rivals)
        is_a_label = expected.values and message.transcripts > 1
        results = set(message.results(expected))
        has_a_result = results - expected.typed.keys() or (results and not message.is_constant)
        return bool(is_a_label or has_a_result or expected.key_words <= set(printed.words))

    def leans_to(self, other: ParsedLine, printed: ParsedLine) -> bool:
        """Whether a line has a key word of another message alone, and none of this one alone."""
        own, used = self.expected.key_words, set(printed.words)
        return bool(used & (other.key_words - own)) and not used & (own - other.key_words)

    def is_told_from(self, rival: ParsedLine, printed: ParsedLine) -> bool:
        """Whether a line has the key words that a rival lacks, and none of the rival's own."""
        own, theirs, used = self.expected.key_words, rival.key_words, set(printed.words)
        if own == theirs and printed.key_words and printed.key_words <= own:
            return True
        if len(own) == 1 and own <= used - theirs and rival.words[1:]:
            # "The shape is a triangle" does not say "Unknown shape", or "Not a shape".
            first = next((word for word in rival.words if word in theirs), None)
            return first not in used or are_opposite(rival.words, printed.words)
        return (own - theirs or own) <= used and not (theirs - own) & used


def only(symbols: set[str], line: ParsedLine) -> str:
    return "".join(symbol for symbol in line.layout if symbol in symbols)


def lists_in(line: ParsedLine) -> list[list[str]]:
    """A line's values, in runs that nothing parts but commas and the like, or "and"."""
    values, words = iter(line.values), iter(line.words)
    pattern = re.sub(f"(?i){LETTER}", lambda _: "," if next(words) == "and" else " ", line.pattern)
    return [[next(values) for _ in range(run.count(VALUE))] for run in ITEMS.findall(pattern)]
