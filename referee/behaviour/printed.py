"""A program's runs, each reply parsed once, and what they show together about its own words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.behaviour.expected import ExpectedOutput, ExpectedTurn
from referee.behaviour.known_words import KnownWords
from referee.behaviour.lines import Answers, ParsedLine, words_in
from referee.behaviour.menus import menu_places
from referee.behaviour.messages import Message
from referee.behaviour.runs import ProgramRun


class PrintedReply(NamedTuple):
    """One reply, sorted into its menu, its prompt and the lines that may be results."""

    text: str
    is_waiting: bool
    lines: list[ParsedLine]  # the rest, each with its meaning; the last may be a prompt of its own
    menu: list[ParsedLine]
    prompt: ParsedLine | None  # the last line, if it is one of the exercise's prompts
    known_words: KnownWords

    @property
    def all_lines(self) -> list[ParsedLine]:
        return [*self.menu, *self.lines, *filter(None, [self.prompt])]


class PrintedOutput:
    """The runs and the transcripts' turns are by rule."""

    def __init__(
        self,
        exercise: ExpectedOutput,
        steps: Mapping[str, Sequence[ExpectedTurn]],
        runs: Mapping[str, ProgramRun],
    ) -> None:
        self.exercise = exercise
        self.messages: dict[str, Message] = {}  # prompts too
        self.parsed = {rule: self.parse(index, runs[rule]) for index, rule in enumerate(runs)}
        self.in_every_run = {  # as a greeting is
            name for name, message in self.messages.items() if message.transcripts == len(runs)
        }
        self.menu: Counter[str] = Counter()  # its opening lines that are no result
        for rule in runs:
            self.menu |= self.opening_lines(steps[rule][0], self.parsed[rule][0])
        self.prompts: set[str] = set()  # its own, where they are seen to say nothing more
        self.replies = {rule: self.replies_in(rule, runs[rule], steps[rule]) for rule in runs}

    def parse(self, index: int, run: ProgramRun) -> list[list[ParsedLine]]:
        answers, replies = Answers(), []
        for number, turn in enumerate(run.turns):
            replies.append(self.exercise.parse(turn.printed, answers))
            for line in replies[-1]:
                message = self.messages.setdefault(line.message, Message(line, self.exercise.code))
                message.add(line, (index, number), answers)
            answers.add(turn.typed)
        return replies

    def opening_lines(self, step: ExpectedTurn, lines: Sequence[ParsedLine]) -> Counter[str]:
        """Those before the first prompt. If some may be due there, only the options count."""
        is_unsaid = not self.has_the_messages(step, lines)
        own = (line for line in lines[:-1] if line.options or not is_unsaid)
        due = {line.message for line in self.exercise.due_in(step)}
        return Counter(line.seen for line in own if step.is_opening and line.message not in due)

    def has_the_messages(self, step: ExpectedTurn, lines: Sequence[ParsedLine]) -> bool:
        said = Counter(line.meaning or line.message for line in lines)
        return not Counter(line.message for line in self.exercise.due_in(step)) - said

    def replies_in(
        self, rule: str, run: ProgramRun, steps: Sequence[ExpectedTurn]
    ) -> list[PrintedReply]:
        said = {word for turn in run.turns for word in words_in(turn.printed.casefold())}
        known, replies = KnownWords(self.exercise, said), []
        for number, (step, turn, lines) in enumerate(zip(steps, run.turns, self.parsed[rule])):
            reply = self.sort(turn.printed, lines, run.is_waiting_after(number), step, known)
            if reply.is_waiting and not reply.prompt and self.has_the_messages(step, reply.lines):
                self.prompts.update(line.message for line in reply.lines[-1:] if not line.meaning)
            replies.append(reply)
        return replies

    def sort(
        self,
        text: str,
        lines: Sequence[ParsedLine],
        is_waiting: bool,
        step: ExpectedTurn,
        known: KnownWords,
    ) -> PrintedReply:
        prompt = None
        meant = known.prompt_meant_by(lines[-1], step.prompt) if is_waiting and lines else None
        if meant is not None:
            prompt, lines = lines[-1]._replace(meaning=meant), lines[:-1]
        own_menu = Counter[str]() if step.is_opening else self.menu
        places = menu_places(lines, step.menu, own_menu, step.lines)
        rest = [line for place, line in enumerate(lines) if place not in places]
        rest = [line._replace(meaning=known.meaning_of(line, step)) for line in rest]
        menu = [lines[place] for place in sorted(places)]
        return PrintedReply(text, is_waiting, rest, menu, prompt, known)
