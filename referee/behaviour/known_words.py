"""Which of the exercise's messages or prompts a printed line is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA

from referee.behaviour.expected import START, ExpectedOutput, ExpectedTurn
from referee.behaviour.lines import ParsedLine
from referee.judging.negation import are_opposite
from referee.judging.printed_text import MOST_TYPOS

LETTERS_FOR_A_TYPO = 4
LONGEST_RUN = 12  # of words, to look for among a submission's strings


class KnownWords(NamedTuple):
    """The exercise's words, as one run of a program uses them."""

    exercise: ExpectedOutput
    said: set[str]  # every word of the run, in lower case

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

    def prompt_meant_by(self, line: ParsedLine, due: ParsedLine | None) -> str | None:
        """Rule `prompts`: the exercise's prompt that a last line is, or None for own words."""
        if due and line.message == due.message and (line.words or line.layout == due.layout):
            return due.message
        if line.words and line.message in self.exercise.prompts:
            return line.message
        return due.message if due and self.is_misspelt(due, line) else None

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

    def withholds(self, expected: ParsedLine) -> bool:
        """Rule `withheld-words`: the code has a string of these words, and it went unprinted."""
        message, strings = self.exercise.messages.get(expected.message), self.exercise.code.strings
        if message and not all(map(message.is_an_echo, range(len(expected.values)))):
            return False
        words, unsaid = expected.words, expected.key_words - self.said
        runs = (words[at : at + n + 1] for at in range(len(words)) for n in range(LONGEST_RUN))
        return any("".join(run) in strings for run in runs if unsaid.intersection(run))


def typos_between(one: ParsedLine, other: ParsedLine) -> int:
    """How many typos part two lines. The count stops once there are too many."""
    return OSA.distance(one.message, other.message, score_cutoff=MOST_TYPOS)


def nearest_to(line: ParsedLine, others: Sequence[ParsedLine]) -> list[ParsedLine]:
    """The others that are the fewest typos away from a line, unless that is too many."""
    typos = [typos_between(other, line) for other in others]
    least = min([*typos, MOST_TYPOS])
    return [other for other, count in zip(others, typos) if count == least]
