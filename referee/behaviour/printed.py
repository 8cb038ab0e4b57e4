"""A program's runs, with each reply parsed once."""

from __future__ import annotations

from collections import Counter

from referee.behaviour.answers import TypedAnswers
from referee.behaviour.endings import Ending, ending_of
from referee.behaviour.expected import ExpectedOutput
from referee.behaviour.lines import ParsedLine
from referee.behaviour.menus import with_choices_apart
from referee.behaviour.messages import Message
from referee.behaviour.prompts import with_own_prompt_apart, with_pause_apart
from referee.behaviour.replies import ExpectedReply, PrintedReply, ReplyId
from referee.behaviour.runs import ProgramRun, Runs, pause_at_the_end_of


class PrintedOutput:
    """What all the runs of one program show together."""

    def __init__(self, exercise: ExpectedOutput, runs: Runs) -> None:
        self.exercise = exercise
        self.messages: dict[str, Message] = {}  # its prompts too
        self.further_waits: set[str] = set()  # the lines of its pauses and further questions
        self.endings: dict[str, Ending] = {}  # by case
        self.replies: dict[str, list[PrintedReply]] = {}  # by case, one for each recorded reply
        for case, run in runs.items():
            self.add(case, run)
        self.own_prompts = self.prompts_that_say_nothing_more()

    def add(self, case: str, run: ProgramRun) -> None:
        """Take in one run. All that it prints around a closing wait joins its last reply."""
        replies = self.parse_replies(case, run)
        last = len(self.exercise.cases[case]) - 1
        ending = ending_of(run, [reply.lines for reply in replies], last, self.exercise)
        if ending.question:
            self.further_waits.add(ending.question.seen)
        if ending.replies > 1 or ending.question:
            replies[last] = joined(replies[last : last + ending.replies])
        self.endings[case], self.replies[case] = ending, replies[: last + 1]

    def parse_replies(self, case: str, run: ProgramRun) -> list[PrintedReply]:
        recorded, answers, replies = self.exercise.cases[case], TypedAnswers(), []
        last = len(recorded) - 1
        for number, turn in enumerate(run.turns):
            expected, is_waiting = recorded[min(number, last)], run.is_waiting_after(number)
            raws = self.exercise.split_into_lines(turn.printed)
            if is_waiting and raws and expected.lines:
                raws[-1:] = with_own_prompt_apart(raws[-1], due=expected.lines[-1])
            if run.has_paused or (is_waiting and number >= last):
                raws = self.set_pauses_apart(raws)
            lines = self.parse_lines(raws, expected, answers)
            for line in lines:
                self.message_of(line).add(line, ReplyId(case, number), answers)
            prompt = None
            if is_waiting and lines and self.exercise.is_a_prompt(lines[-1], expected.prompt):
                prompt = lines[-1]
            replies.append(PrintedReply(expected, turn.printed, is_waiting, lines, prompt))
            answers.add(turn.typed)
        return replies

    def set_pauses_apart(self, raws: list[str]) -> list[str]:
        """Give each pause a line of its own, and remember it."""
        raws = [part for raw in raws for part in with_pause_apart(raw)]
        for above, raw in zip(["", *raws], raws):
            self.further_waits.update(pause_at_the_end_of(f"{above.rstrip()}\n{raw}"))
        return raws

    def parse_lines(
        self, raws: list[str], expected: ExpectedReply, answers: TypedAnswers
    ) -> list[ParsedLine]:
        lines = [self.exercise.parser.parse(raw, answers) for raw in raws]
        return [
            line._replace(meaning=self.exercise.meaning_of(line, expected))
            for line in with_choices_apart(lines, expected)
        ]

    def prompts_that_say_nothing_more(self) -> set[str]:
        """The program's own prompts that somewhere end a reply which has every due message.

        Any other prompt in its own words might hold a message too, as "Higher, try again:" does.
        """
        prompts = set()
        for replies in self.replies.values():
            for reply in replies:
                waits_at_own_words = reply.is_waiting and reply.lines and not reply.prompt
                if waits_at_own_words and not reply.lines[-1].meaning and self.has_all_due(reply):
                    prompts.add(reply.lines[-1].message)
        return prompts

    def message_of(self, line: ParsedLine) -> Message:
        if line.message not in self.messages:
            self.messages[line.message] = Message(line, self.exercise.parser.code)
        return self.messages[line.message]

    def has_all_due(self, reply: PrintedReply) -> bool:
        """Whether a reply has each due message as often as it is due, with whatever values."""
        due = Counter(line.message for line in self.exercise.due_in(reply.expected))
        said = Counter(line.message for line in reply.lines)
        return not due - said


def joined(parts: list[PrintedReply]) -> PrintedReply:
    """The replies around the closing waits, as one that ends the run."""
    text = "\n".join(part.text for part in parts)
    lines = [line for part in parts for line in part.lines]
    return PrintedReply(parts[0].expected, text, is_waiting=False, lines=lines)
