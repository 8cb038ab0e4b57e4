"""Whether one printed line says what one expected line says."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from itertools import islice

from rapidfuzz.distance import OSA

from referee.behaviour.lesson import MOST_COMPARED, START, Lesson, Message, Step, shape_of
from referee.behaviour.phrases import LETTER, VALUE, Phrase, Typed
from referee.behaviour.values import are_same, is_number, is_same, left_over, rough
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
        message = (
            self.lesson.messages.get(expected.message) or self.lesson.prompts[expected.message]
        )
        values = [value for place, value in enumerate(expected.values) if place in message.untyped]
        if message.is_constant and expected.words:
            return [value for value in values if rough(value) not in self.sources.numbers]
        return values

    def withholds(self, expected: Phrase) -> bool:
        """Whether the submission has a string with these very words, and chose not to print it."""
        words, unsaid = expected.words[:LONGEST_LINE], expected.content - self.said
        for start in range(len(words)):
            for end in range(start + 1, min(start + LONGEST_RUN, len(words)) + 1):
                run = words[start:end]
                if not unsaid.isdisjoint(run) and "".join(run) in self.sources.strings:
                    return True
        return False

    # --- In the exercise's words ---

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
        messages = self.lesson.some_messages
        distances = [typos_between(each.example, line) for each in messages]
        least = min(distances, default=MOST_TYPOS + 1)
        if least > MOST_TYPOS or distances.count(least) > 1:
            return None
        nearest = messages[distances.index(least)]
        return nearest if self.is_misspelt(nearest.example, line) else None

    def is_misspelt(self, expected: Phrase, printed: Phrase) -> bool:
        most = min(MOST_TYPOS, len(expected.message) // LETTERS_FOR_A_TYPO)
        if not expected.words or typos_between(expected, printed) > most:
            return False
        lost, gained = (
            set(expected.words) - set(printed.words),
            set(printed.words) - set(expected.words),
        )
        codes = {word for word in lost if len(word) <= LONGEST_CODE}  # such as the A of a grade
        is_another_code = bool(codes & expected.content)
        is_another_word = not gained.isdisjoint(self.lesson.words) and bool(lost)
        if is_another_code or is_another_word or is_opposite(expected, printed):
            return False
        return not self.withholds(expected)

    def in_the_same_words(self, expected: Phrase, printed: Phrase) -> Fit:
        if are_same(expected.ungrouped_values, printed.ungrouped_values):
            return self.in_shape(expected, printed)
        if are_same(expected.values, printed.values):
            return self.in_shape(expected, printed)
        if len(expected.values) == len(printed.values):
            wrong = [
                new for old, new in zip(expected.values, printed.values) if not is_same(old, new)
            ]
            is_case = [v.casefold() for v in expected.values] == [
                v.casefold() for v in printed.values
            ]
            return UNCLEAR if is_case and all(map(self.may_be_wording, wrong)) else OTHER
        extra = left_over(expected.values, printed.values)
        is_a_list = not expected.words or len(self.lesson.messages[expected.message].shapes) > 1
        if extra is None or is_a_list:
            return OTHER
        return SAME if self.are_asides(extra) and not expected.values else UNCLEAR

    def may_be_wording(self, word: str) -> bool:
        """As "The" may be, after "the cat" was typed."""
        return self.sources.hold(word) and word.casefold() not in self.typed.answers

    def in_shape(self, expected: Phrase, printed: Phrase) -> Fit:
        """Symbols are wording, unless they were typed or the exercise varies them."""
        if expected.layout == printed.layout:
            return SAME
        shapes = self.lesson.messages[expected.message].shapes[len(expected.values)]
        if len(shapes) > 1 and varied_part(expected, shapes) != varied_part(printed, shapes):
            return OTHER if set(shape_of(printed)) <= set("".join(shapes)) else UNCLEAR
        if self.typed.symbols.intersection(expected.layout) and not all(
            map(is_number, expected.values)
        ):
            kept = self.typed.symbols | {VALUE}
            old, new = (
                "".join(c for c in line.layout if c in kept) for line in (expected, printed)
            )
            if old not in new:
                between = old[old.find(VALUE) : old.rfind(VALUE) + 1]
                return UNCLEAR if between in new else OTHER
        if all(len(word) == 1 for word in expected.words):  # a sum, or a row of a board
            is_shuffled = sorted(expected.layout) == sorted(printed.layout)
            old, new = (shape_of(line) for line in (expected, printed))
            has_other_signs = len(old) == len(new) and old != new and LETTER not in old + new
            if is_shuffled or has_other_signs:
                return UNCLEAR
        return SAME

    # --- In words of its own ---

    def in_other_words(self, expected: Phrase, printed: Phrase) -> Fit:
        if expected.is_picture:
            outlines = {re.sub(r"\S", "*", line.seen) for line in (expected, printed)}
            return UNCLEAR if len(outlines) == 1 else OTHER
        by_words = self.by_words(expected, printed)
        by_values = self.by_values(expected, printed)
        if by_values is SAME and by_words is SAME:
            return (
                self.in_shape(expected, printed)
                if are_same(expected.values, printed.values)
                else SAME
            )
        return OTHER if OTHER in (by_values, by_words) else UNCLEAR

    def by_values(self, expected: Phrase, printed: Phrase) -> Fit:
        if are_same(expected.ungrouped_values, printed.ungrouped_values):
            return SAME
        extra = left_over(expected.values, printed.values)
        if extra is not None:
            if self.has_another_word(expected, printed, extra):
                return OTHER
            return SAME if self.are_asides(extra) and self.stands_out(expected, extra) else UNCLEAR
        wanted, given = Counter(map(rough, expected.values)), Counter(map(rough, printed.values))
        results = set(map(rough, self.results(expected)))
        if wanted == given and not expected.words:
            return OTHER  # a list in another order
        has_the_results = bool(results) and results <= given.keys()
        # A number of its own text, as in "It has 366 days", takes the place of no echo.
        others = [
            v
            for v in given - wanted
            if results or self.typed.holds(v) or v not in self.sources.numbers
        ]
        is_replaced = bool(wanted - given) and bool(others)
        return OTHER if is_replaced and not has_the_results else UNCLEAR

    def are_asides(self, values: Sequence[str]) -> bool:
        """Whether these only repeat an answer, or the program's own text."""
        return all(self.typed.holds(v) or rough(v) in self.sources.numbers for v in values)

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
        if not any(has_the_label or not self.typed.holds(word) for word in words):
            return False
        lacks_a_word = set(self.unwritten_words(expected)) - set(printed.words)
        return bool(lacks_a_word) and (has_the_label or bool(self.lesson.rivals(expected)))

    def unwritten_words(self, expected: Phrase) -> list[str]:
        """Those that only this transcript has, and that the submission could only compute."""
        rare = (word for word in expected.words if self.lesson.glossary.untyped[word] <= 1)
        return [word for word in rare if not self.sources.hold(word)]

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
        if self.withholds(expected):
            return OTHER if differ_by_a_word(expected, printed) else UNCLEAR
        has_word_values = not all(map(is_number, expected.values))
        has_just_the_labels = bool(used) and used < set(expected.words)
        if (has_word_values or has_just_the_labels) and set(self.unwritten_words(expected)) - used:
            return UNCLEAR  # these may be values too
        rivals = [other.example.content for other in self.lesson.rivals(expected)]
        if rivals:
            telling = [(own - theirs or own, theirs - own) for theirs in rivals]
            is_told_apart = all(ours <= used and not theirs & used for ours, theirs in telling)
            return SAME if is_told_apart else UNCLEAR
        transcripts = {transcript for transcript, _ in self.lesson.messages[expected.message].turns}
        speaks_by_values = self.results(expected) or (expected.values and len(transcripts) > 1)
        return SAME if speaks_by_values or own <= used else UNCLEAR


def typos_between(one: Phrase, other: Phrase) -> int:
    """Counted only until there are too many."""
    return OSA.distance(one.message, other.message, score_cutoff=MOST_TYPOS)


def varied_part(line: Phrase, shapes: set[str]) -> str:
    """The symbols of which a message has more or fewer, as a bar's; or all, if they only move."""
    counts = [Counter(shape) for shape in islice(shapes, MOST_COMPARED)]
    varied = {c for count in counts for c in (count - counts[0]) + (counts[0] - count)} - {
        VALUE,
        LETTER,
    }
    return "".join(c for c in line.layout if c in varied) if varied else shape_of(line)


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


def is_opposite(expected: Phrase, printed: Phrase) -> bool:
    if expected.is_negated != printed.is_negated:
        return True
    old, new = set(expected.words), set(printed.words)
    for plain, other in (old - new, new), (new - old, old):
        if any(prefix + word in other for word in plain for prefix in NEGATIVE_PREFIXES):
            return True
    return False
