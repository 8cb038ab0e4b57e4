"""Learning a program's own words from all of its runs, before any of them is judged."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from referee.behaviour.expected import ExpectedOutput, ExpectedTurn
from referee.behaviour.known_words import LineMatcher
from referee.behaviour.lines import Answers, ParsedLine, words_in
from referee.behaviour.proof import proof_against
from referee.behaviour.reading import read
from referee.behaviour.reply import PrintedReply
from referee.behaviour.runs import ProgramRun
from referee.behaviour.vocabulary import Vocabulary


class Case(NamedTuple):
    """One transcript, and the program's run of it."""

    exercise: ExpectedOutput
    steps: Sequence[ExpectedTurn]
    recorded: ProgramRun
    run: ProgramRun

    def new_matcher(self) -> LineMatcher:
        said = {word for turn in self.run.turns for word in words_in(turn.printed.casefold())}
        return LineMatcher(self.exercise, said)

    def replies(self, own_menu: Counter[str]) -> Iterator[PrintedReply]:
        """Each reply in turn. One is good only until the next is asked for."""
        matcher = self.new_matcher()
        for number, (step, turn) in enumerate(zip(self.steps, self.run.turns)):
            lines = self.exercise.parse(turn.printed, matcher.answers)
            yield PrintedReply.of(lines, self.run.is_waiting_after(number), step, matcher, own_menu)
            matcher.answers.add(turn.typed)

    def messages(self) -> set[str]:
        answers, messages = Answers(), set[str]()
        for turn in self.run.turns:
            messages.update(line.message for line in self.exercise.parse(turn.printed, answers))
            answers.add(turn.typed)
        return messages


def learn(cases: Sequence[Case]) -> Vocabulary:
    """What the program's words stand for, as far as the first fault of each run."""
    start = Vocabulary(set.intersection(*(case.messages() for case in cases)), own_menu(cases))
    prompts: set[str] = set()
    meanings: dict[str, ParsedLine] = {}
    possible: dict[str, ParsedLine] = {}
    right_values: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for case in cases:
        for reply in case.replies(start.menu):
            reading = read(reply, start)
            for expected, printed in reading.reworded:
                meanings.setdefault(printed.message, expected)
                right_values[printed.message].add(expected.values)
            if reading.doubt and proof_against(reply, reading, start):
                break
            for expected, lines in reading.unfound:
                for line in lines:
                    possible.setdefault(line.message, expected)
            if reading.asked and reading.asked.words and not (reply.prompt or reading.doubt):
                prompts.add(reading.asked.message)
    twice = {message for message, values in right_values.items() if len(values) > 1}
    return replace(
        start, prompts=prompts, meanings=meanings, possible_meanings=possible, right_twice=twice
    )


def own_menu(cases: Sequence[Case]) -> Counter[str]:
    """The lines that the program opens with, but for its prompt and any that gives a result."""
    menu: Counter[str] = Counter()
    for case in (case for case in cases if case.steps[0].is_opening):
        reply = next(case.replies(Counter()))
        reading = read(reply, Vocabulary())
        results = {
            id(new)
            for old, new in reading.pairs
            if old and old.message not in case.exercise.banners
        }
        results |= {id(line) for _, lines in reading.unfound for line in lines} | {
            id(reading.asked)
        }
        menu |= Counter(line.seen for line in reply.lines + reply.menu if id(line) not in results)
    return menu
