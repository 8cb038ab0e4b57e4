"""Which of the exercise's messages or prompts a line is, and whether it says what it should."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from rapidfuzz.distance import OSA

from referee.behaviour.expected import START, ExpectedOutput, ExpectedTurn, shape_of
from referee.behaviour.lines import LETTER, VALUE, Answers, ParsedLine, listed_in
from referee.behaviour.values import (
    TRUTHS,
    are_same,
    is_number,
    is_same,
    left_over,
    may_be_same,
    rough,
)
from referee.judging.negation import are_opposite
from referee.judging.printed_text import MOST_TYPOS

LETTERS_FOR_A_TYPO = 4
LONGEST_RUN = 12  # of words, to look for among a submission's strings


class Fit(Enum):
    SAME = auto()  # but for its wording
    OTHER = auto()
    UNCLEAR = auto()


SAME, OTHER, UNCLEAR = Fit


class LineMatcher:
    """Matches the lines of one run with the exercise's messages and prompts."""

    def __init__(self, exercise: ExpectedOutput, said: set[str]) -> None:
        self.exercise = exercise
        self.code = exercise.parser.code
        self.said = said  # every word of the run, in lower case
        self.answers = Answers()

    def results(self, expected: ParsedLine) -> list[str]:
        """The values that no rewording can do without: not an answer, nor a part of the text."""
        name, exercise = expected.message, self.exercise
        message = exercise.messages.get(name) or exercise.prompts[name]
        values = [value for place, value in enumerate(expected.values) if place in message.untyped]
        may_be_text = self.code.numbers if message.is_constant and expected.words else set()
        return [value for value in values if rough(value) not in may_be_text]

    def places_of_results(self, line: ParsedLine) -> list[int]:
        """Where a message has values that are surely no echo, and no part of its text."""
        message, typed = self.exercise.messages[line.message], self.answers

        def is_a_result(place: int, value: str) -> bool:
            if not is_number(value):  # a word in another case is no echo
                is_repeated = message.repeats[place] and value in typed.as_typed
                return not (
                    is_repeated or message.quotes_last_words or line.word_values in typed.phrases
                )
            is_an_echo = message.repeats[place] and not (
                message.is_a_list and place in message.listed
            )
            is_written = self.exercise.is_fixed_text(line) and rough(value) in self.code.numbers
            is_fixed = place in message.fixed_places and (line.words or line.has_word_values)
            return not (is_an_echo or is_written or is_fixed)

        return [place for place, value in enumerate(line.values) if is_a_result(place, value)]

    def sets_an_item_apart(self, expected: ParsedLine, printed: str) -> bool:
        """Rule `echoes`: whether a list's item may be only an echo, as in "[1, 3] divide 9"."""
        typed = {
            rough(item)
            for item in listed_in(expected.seen) & {*expected.values}
            if self.answers.hold(item)
        }
        items = set(map(rough, listed_in(printed.replace(" and ", ", ")))) if typed else set()
        return bool(typed - items) and bool(
            items or self.exercise.messages[expected.message].is_a_list
        )

    def are_asides(self, values: Sequence[str]) -> bool:
        """Whether these values only repeat an answer, or a number in the program's code."""
        return all(self.answers.hold(v) or rough(v) in self.code.numbers for v in values)

    def withholds(self, expected: ParsedLine) -> bool:
        """Rule `withheld-words`: the code has a string of these words, and it went unprinted."""
        message = self.exercise.messages.get(expected.message)
        if message and message.without_echoes(expected):
            return False
        words, unsaid = expected.words, expected.key_words - self.said
        runs = (words[at : at + n + 1] for at in range(len(words)) for n in range(LONGEST_RUN))
        return any("".join(run) in self.code.strings for run in runs if unsaid.intersection(run))

    def meaning_of(self, line: ParsedLine, step: ExpectedTurn) -> str | None:
        """Rule `messages`: the exercise's message that a line is, or None if it is in own words."""
        exercise = self.exercise
        if not line.words:
            is_drawn = set(line.message or "0") <= exercise.drawn_after[step.after]
            return line.message if is_drawn or line.message in exercise.banners else None
        name = line.message
        if name not in exercise.messages:
            nearest = nearest_to(line, [each.example for each in exercise.compared])
            if len(nearest) != 1 or not self.is_misspelt(nearest[0], line):
                return None
            name = nearest[0].message
        message = exercise.messages[name]
        is_a_heading = not line.values and 0 not in message.shapes
        is_due = name in step.messages and name not in exercise.banners
        is_another_kind = len(line.values) not in message.shapes and not is_due
        is_a_title = step.is_opening and all(after != START for after, _ in message.places)
        return None if is_a_heading or is_another_kind or is_a_title else name

    def is_misspelt(self, expected: ParsedLine, printed: ParsedLine) -> bool:
        """Rule `typos`: one or two, which make no other word of the exercise and no opposite."""
        most = min(MOST_TYPOS, len(expected.message) // LETTERS_FOR_A_TYPO)
        if not expected.words or typos_between(expected, printed) > most:
            return False
        lost = set(expected.words) - set(printed.words)
        gained = set(printed.words) - set(expected.words)
        is_another_grade = any(len(word) <= MOST_TYPOS for word in lost & expected.key_words)
        is_another_word = bool(lost and gained & self.exercise.words)
        is_turned_round = are_opposite(expected.words, printed.words)
        return not (
            is_another_grade or is_another_word or is_turned_round or self.withholds(expected)
        )

    def fit(self, expected: ParsedLine, printed: ParsedLine) -> Fit:
        """How well a printed line fits an expected one that has the same message."""
        is_same_list = are_same(expected.ungrouped_values, printed.ungrouped_values)
        if is_same_list or are_same(expected.values, printed.values):
            return self.fit_of_symbols(expected, printed)
        if len(expected.values) == len(printed.values):
            pairs = zip(expected.values, printed.values)
            differing = [(old, new) for old, new in pairs if not is_same(old, new)]
            return UNCLEAR if all(self.may_be_wording(*pair) for pair in differing) else OTHER
        extra = left_over(expected.values, printed.values)
        is_a_list = not expected.words or self.exercise.messages[expected.message].is_a_list
        if extra is None or is_a_list:
            return OTHER
        return SAME if self.are_asides(extra) and not expected.values else UNCLEAR

    def may_be_wording(self, expected: str, printed: str) -> bool:
        """Whether a value that differs may be the program's own way to write the right one.

        C prints 1 for True. And after "the cat" was typed, "The" may be the program's own word.
        """
        if expected in TRUTHS:
            return printed not in TRUTHS
        if is_number(expected):
            return may_be_same(expected, printed)
        is_an_answer = bool(self.answers.places_of(printed))
        return (
            printed.casefold() == expected.casefold()
            and self.code.holds(printed)
            and not is_an_answer
        )

    def fit_of_symbols(self, expected: ParsedLine, printed: ParsedLine) -> Fit:
        """Rule `symbols`: they are wording, unless they vary, were typed, or make up a sum."""
        if expected.layout == printed.layout:
            return SAME
        message, size = self.exercise.messages[expected.message], len(expected.values)
        shapes, varied = message.shapes[size], message.varied_symbols[size] - {VALUE, LETTER}
        if len(shapes) > 1 and varied_part(expected, varied) != varied_part(printed, varied):
            return OTHER if set(shape_of(printed)) <= set("".join(shapes)) else UNCLEAR
        if expected.has_word_values and self.answers.symbols.intersection(expected.layout):
            old, new = (only({VALUE, *self.answers.symbols}, e.layout) for e in (expected, printed))
            if old not in new:
                return UNCLEAR if old[old.find(VALUE) : old.rfind(VALUE) + 1] in new else OTHER
        old, new = shape_of(expected), shape_of(printed)
        has_other_signs = len(old) == len(new) and old != new and LETTER not in old + new
        is_shuffled = sorted(expected.layout) == sorted(printed.layout)
        is_a_sum = all(len(word) == 1 for word in expected.words)  # or a row of a board
        return UNCLEAR if is_a_sum and (is_shuffled or has_other_signs) else SAME

    def prompt_meant_by(self, line: ParsedLine, due: ParsedLine | None) -> str | None:
        """Rule `prompts`: the exercise's prompt that a last line is, or None for own words."""
        if due and line.message == due.message and (line.words or line.layout == due.layout):
            return due.message
        if line.words and line.message in self.exercise.prompts:
            return line.message
        return due.message if due and self.is_misspelt(due, line) else None

    def fit_of_prompt(self, due: ParsedLine, asked: ParsedLine | None, spare: Counter[str]) -> Fit:
        """How well a prompt's varying values fit. They may also be on the turn's spare lines."""
        prompt, values = self.exercise.prompts[due.message], asked.values if asked else ()
        if prompt.is_constant or are_same(due.values, values):
            return SAME
        has_as_many = len(values) == len(due.values)
        if asked and has_as_many and asked.message == due.message:
            is_a_tie = all(map(may_be_same, due.values, values))
            return UNCLEAR if prompt.is_a_count or is_a_tie else OTHER
        given = spare + Counter(map(rough, values))
        if prompt.is_a_count or all(given[rough(result)] for result in self.results(due)):
            return SAME
        is_wrong = has_as_many and not (
            self.are_asides(values) or all(map(may_be_same, due.values, values))
        )
        return OTHER if is_wrong else UNCLEAR


def only(symbols: set[str], layout: str) -> str:
    return "".join(symbol for symbol in layout if symbol in symbols)


def typos_between(one: ParsedLine, other: ParsedLine) -> int:
    """How many typos part two lines. The count stops once there are too many."""
    return OSA.distance(one.message, other.message, score_cutoff=MOST_TYPOS)


def nearest_to(line: ParsedLine, others: Sequence[ParsedLine]) -> list[ParsedLine]:
    """The others that are the fewest typos away from a line, unless that is too many."""
    typos = [typos_between(other, line) for other in others]
    least = min([*typos, MOST_TYPOS])
    return [other for other, count in zip(others, typos) if count == least]


def varied_part(line: ParsedLine, varied: set[str]) -> str:
    """The symbols of which a message has more or fewer, as a bar's; or all, if they only move."""
    return only(varied, line.layout) if varied else shape_of(line)
