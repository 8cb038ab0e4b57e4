"""Whether a line is in the exercise's words, and then whether it says what it should."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from itertools import islice

from rapidfuzz.distance import OSA

from referee.behaviour.lesson import MOST_COMPARED, START, Lesson, Message, Step, shape_of
from referee.behaviour.phrases import LETTER, VALUE, Phrase, Typed
from referee.behaviour.values import are_same, is_same, left_over, rough
from referee.judging.meaning import LONGEST_LINE, MOST_TYPOS

LETTERS_FOR_A_TYPO = 4
LONGEST_CODE = 2  # letters; so short a word is no misspelling of another
LONGEST_RUN = 12  # of words, to look for among a submission's strings
NEGATIVE_PREFIXES = ("in", "un", "im", "ir", "il", "dis", "non")


class Fit(Enum):
    SAME = auto()  # but for its wording
    OTHER = auto()
    UNCLEAR = auto()


SAME, OTHER, UNCLEAR = Fit


class Likeness:
    """For the lines of one run."""

    def __init__(self, lesson: Lesson, said: set[str]) -> None:
        self.lesson = lesson
        self.sources = lesson.glossary.sources
        self.said = said  # every word of the run, in lower case
        self.typed = Typed()

    def results(self, expected: Phrase) -> list[str]:
        """Its values, but for those that may only repeat an answer or be part of its text."""
        name, lesson = expected.message, self.lesson
        message = lesson.messages.get(name) or lesson.prompts[name]
        values = [value for place, value in enumerate(expected.values) if place in message.untyped]
        if message.is_constant and expected.words:
            return [value for value in values if rough(value) not in self.sources.numbers]
        return values

    def are_asides(self, values: Sequence[str]) -> bool:
        """Whether these only repeat an answer, or the program's own text."""
        return all(self.typed.holds(v) or rough(v) in self.sources.numbers for v in values)

    def withholds(self, expected: Phrase) -> bool:
        """Whether the submission has a string with these very words, and chose not to print it."""
        words, unsaid = expected.words[:LONGEST_LINE], expected.content - self.said
        for start in range(len(words)):
            for end in range(start + 1, min(start + LONGEST_RUN, len(words)) + 1):
                run = words[start:end]
                if not unsaid.isdisjoint(run) and "".join(run) in self.sources.strings:
                    return True
        return False

    def meaning_of(self, line: Phrase, step: Step) -> str | None:
        """The exercise's message that a line is, or None if it is in the program's own words."""
        lesson = self.lesson
        if not line.words:
            is_drawn = set(line.message or "0") <= lesson.drawn_after[step.after]
            return line.message if is_drawn or line.message in lesson.banners else None
        if not (message := lesson.messages.get(line.message) or self.nearest(line)):
            return None
        is_due = message.example.message in step.messages
        is_a_heading = not line.values and 0 not in message.shapes
        is_another_kind = len(line.values) not in message.shapes and not is_due
        is_a_title = step.is_opening and all(after != START for after, _ in message.places)
        return None if is_a_heading or is_another_kind or is_a_title else message.example.message

    def nearest(self, line: Phrase) -> Message | None:
        """The message of which the line is a misspelling, if no other is as near."""
        nearest = nearest_to(line, [each.example for each in self.lesson.some_messages])
        if len(nearest) != 1 or not self.is_misspelt(nearest[0], line):
            return None
        return self.lesson.messages[nearest[0].message]

    def is_misspelt(self, expected: Phrase, printed: Phrase) -> bool:
        most = min(MOST_TYPOS, len(expected.message) // LETTERS_FOR_A_TYPO)
        if not expected.words or typos_between(expected, printed) > most:
            return False
        lost = set(expected.words) - set(printed.words)
        gained = set(printed.words) - set(expected.words)
        codes = {word for word in lost if len(word) <= LONGEST_CODE}  # such as the A of a grade
        is_another_code = bool(codes & expected.content)
        is_another_word = not gained.isdisjoint(self.lesson.words) and bool(lost)
        if is_another_code or is_another_word or is_opposite(expected, printed):
            return False
        return not self.withholds(expected)

    def in_the_same_words(self, expected: Phrase, printed: Phrase) -> Fit:
        is_same_list = are_same(expected.ungrouped_values, printed.ungrouped_values)
        if is_same_list or are_same(expected.values, printed.values):
            return self.in_shape(expected, printed)
        if len(expected.values) == len(printed.values):
            pairs = zip(expected.values, printed.values)
            differing = [(old, new) for old, new in pairs if not is_same(old, new)]
            return UNCLEAR if all(self.may_be_wording(*pair) for pair in differing) else OTHER
        extra = left_over(expected.values, printed.values)
        is_a_list = not expected.words or len(self.lesson.messages[expected.message].shapes) > 1
        if extra is None or is_a_list:
            return OTHER
        return SAME if self.are_asides(extra) and not expected.values else UNCLEAR

    def may_be_wording(self, expected: str, printed: str) -> bool:
        """As "the" may be for "The", after "the cat" was typed."""
        word = printed.casefold()
        is_an_answer = word in self.typed.answers
        return word == expected.casefold() and self.sources.hold(printed) and not is_an_answer

    def in_shape(self, expected: Phrase, printed: Phrase) -> Fit:
        """Symbols are wording, unless they were typed or the exercise varies them."""
        if expected.layout == printed.layout:
            return SAME
        shapes = self.lesson.messages[expected.message].shapes[len(expected.values)]
        if len(shapes) > 1 and varied_part(expected, shapes) != varied_part(printed, shapes):
            return OTHER if set(shape_of(printed)) <= set("".join(shapes)) else UNCLEAR
        if expected.has_word_values and self.typed.symbols.intersection(expected.layout):
            kept = self.typed.symbols | {VALUE}
            old, new = only(kept, expected.layout), only(kept, printed.layout)
            if old not in new:
                between_values = old[old.find(VALUE) : old.rfind(VALUE) + 1]
                return UNCLEAR if between_values in new else OTHER
        if all(len(word) == 1 for word in expected.words):  # a sum, or a row of a board
            is_shuffled = sorted(expected.layout) == sorted(printed.layout)
            old, new = shape_of(expected), shape_of(printed)
            has_other_signs = len(old) == len(new) and old != new and LETTER not in old + new
            if is_shuffled or has_other_signs:
                return UNCLEAR
        return SAME


def only(symbols: set[str], layout: str) -> str:
    return "".join(symbol for symbol in layout if symbol in symbols)


def typos_between(one: Phrase, other: Phrase) -> int:
    """Counted only until there are too many."""
    return OSA.distance(one.message, other.message, score_cutoff=MOST_TYPOS)


def nearest_to(line: Phrase, others: Sequence[Phrase]) -> list[Phrase]:
    """Those that are the fewest typos away from it, unless that is too many."""
    typos = [typos_between(other, line) for other in others]
    least = min([*typos, MOST_TYPOS])
    return [other for other, count in zip(others, typos) if count == least]


def varied_part(line: Phrase, shapes: set[str]) -> str:
    """The symbols of which a message has more or fewer, as a bar's; or all, if they only move."""
    first, *others = map(Counter, islice(shapes, MOST_COMPARED))
    varied = {symbol for count in others for symbol in (count - first) + (first - count)}
    varied -= {VALUE, LETTER}
    return only(varied, line.layout) if varied else shape_of(line)


def is_opposite(expected: Phrase, printed: Phrase) -> bool:
    if expected.is_negated != printed.is_negated:
        return True
    old, new = set(expected.words), set(printed.words)
    for plain, other in (old - new, new), (new - old, old):
        if any(prefix + word in other for word in plain for prefix in NEGATIVE_PREFIXES):
            return True
    return False
