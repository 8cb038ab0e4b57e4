"""A program's runs, with each reply parsed once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from referee.behaviour.endings import Ending, ending_of
from referee.behaviour.expected import ExpectedOutput, ExpectedTurn, halves, looks_like_a_prompt
from referee.behaviour.lines import Answers, Lines, ParsedLine, Role, on_screen
from referee.behaviour.messages import Message
from referee.behaviour.runs import NAMES_THE_KEY, ProgramRun, Runs, pause_at_the_end_of
from referee.judging.printed_text import letters_of


class PrintedReply(NamedTuple):
    step: ExpectedTurn  # what the transcript has in its place
    text: str
    is_waiting: bool
    lines: list[ParsedLine]  # all that are not blank
    prompt: ParsedLine | None = None  # the last line, if it is one of the exercise's prompts

    def lines_with(self, *roles: Role) -> list[ParsedLine]:
        return [line for line in self.lines if line.role in roles]


class PrintedOutput:
    """What all the runs of one program show together. Each mapping is by the transcript's rule."""

    def __init__(
        self, exercise: ExpectedOutput, steps: dict[str, list[ExpectedTurn]], runs: Runs
    ) -> None:
        self.exercise, self.steps = exercise, steps
        self.messages: dict[str, Message] = {}  # prompts too
        self.endings: dict[str, Ending] = {}
        self.pauses: set[str] = set()  # the lines of the waits that no transcript has
        self.replies = {rule: self.parse(rule, run) for rule, run in runs.items()}
        self.prompts = {  # its own, where they are seen to say nothing more
            line.message
            for reply in chain(*self.replies.values())
            if reply.is_waiting and not reply.prompt and self.has_the_messages(reply)
            for line in reply.lines[-1:]
            if not line.meaning
        }

    def parse(self, rule: str, run: ProgramRun) -> list[PrintedReply]:
        """The replies of one run. All that it prints around a closing wait joins the last reply."""
        exercise, steps, answers = self.exercise, self.steps[rule], Answers()
        replies, last = list[PrintedReply](), len(steps) - 1
        for number, turn in enumerate(run.turns):
            step, is_waiting = steps[min(number, last)], run.is_waiting_after(number)
            raws = exercise.split(turn.printed)
            if raws and is_waiting:
                raws[-1:] = with_prompt_apart(raws[-1], step)
            if run.has_paused or (is_waiting and number >= last):
                raws = list(chain(*map(with_pause_apart, raws)))
                for above, raw in zip(["", *raws], raws):
                    self.pauses.update(pause_at_the_end_of(f"{above.rstrip()}\n{raw}"))
            lines = with_choices_apart([exercise.parser.parse(raw, answers) for raw in raws], step)
            lines = [line._replace(meaning=exercise.meaning_of(line, step)) for line in lines]
            for line in lines:
                message = self.messages.setdefault(line.message, Message(line, exercise.code))
                message.add(line, (len(self.endings), number), answers)
            asks = is_waiting and lines and exercise.is_a_prompt(lines[-1], step.prompt)
            prompt = lines[-1] if asks else None
            replies.append(PrintedReply(step, turn.printed, is_waiting, lines, prompt))
            answers.add(turn.typed)
        ending = self.endings[rule] = ending_of(run, [r.lines for r in replies], last, exercise)
        if ending.question:
            self.pauses.add(ending.question.seen)
        if ending.replies > 1 or ending.question:
            parts = replies[last : last + ending.replies]
            lines = [line for part in parts for line in part.lines]
            text = "\n".join(part.text for part in parts)
            replies[last] = PrintedReply(steps[last], text, False, lines)
        return replies[: last + 1]

    def has_the_messages(self, reply: PrintedReply) -> bool:
        said = Counter(line.message for line in reply.lines)
        return not Counter(line.message for line in self.exercise.due_in(reply.step)) - said


def with_choices_apart(lines: Lines, step: ExpectedTurn) -> list[ParsedLine]:
    """The lines, with a message of its own for each menu choice that has the words of a result.

    "2) Level" is not the recorded "Level: 45". But "45: Level" may be, if no other line is.
    """
    results = [line for line in step.lines if line.values and not line.options]
    due = {line.message for line in results} - {e.message for e in step.lines if e.options}
    said = {line.message for line in lines if not line.options}
    unsaid = {line.summary for line in results if line.message not in said}

    def is_a_choice(line: ParsedLine) -> bool:
        return line.message in due and bool(line.options) and line.summary not in unsaid

    return [line._replace(message=line.seen) if is_a_choice(line) else line for line in lines]


def with_prompt_apart(raw: str, step: ExpectedTurn) -> Sequence[str]:
    """A reply's last line, split in two if it is the recorded message and then a prompt."""
    due = letters_of(step.lines[-1].seen) if step.lines else ""
    for head, tail in list(halves(raw))[-1:]:
        if due == letters_of(on_screen(head)) != letters_of(on_screen(raw)):
            return (head, tail) if looks_like_a_prompt(tail) else [raw]
    return [raw]


def with_pause_apart(raw: str) -> Sequence[str]:
    """A line, split in two if it is a message and then a pause, as in "You win! Press Enter"."""
    parts = (pair for pair in halves(raw) if NAMES_THE_KEY.search(pair[1]))
    return [[raw], *(pair for pair in parts if not NAMES_THE_KEY.search(pair[0]))][-1]
