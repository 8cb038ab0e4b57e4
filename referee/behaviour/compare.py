"""From the recorded dialogues and a program's runs to findings. No process is needed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from referee.behaviour.code_text import CodeText
from referee.behaviour.expected import END, ExpectedOutput, ExpectedTurn
from referee.behaviour.known_words import LineMatcher
from referee.behaviour.layouts import (
    doubt_left,
    only_breaks_differ,
    with_parts_joined,
    without_row_numbers,
)
from referee.behaviour.lines import (
    Answers,
    LineParser,
    ParsedLine,
    Turn,
    lines_of,
    on_screen,
    words_in,
)
from referee.behaviour.notes import TurnNotes, note_slips, wrong
from referee.behaviour.turns import TurnReader, Vocabulary
from referee.judging.crashes import FLUSH, stopped
from referee.judging.findings import EXACT_TEXT, Findings
from referee.judging.slips import Slips
from referee.printable import around, last_lines, quoted
from referee.submissions.lexing import Code

END_OF_INPUT = "^D"


class ProgramRun(NamedTuple):
    """One run of the solution or a submission. Any extra turns are waits for Enter."""

    turns: Sequence[Turn]
    status: int | None = 0  # None if it still waits, or hung
    crash_or_hang: str = ""  # how it crashed or hung
    trace: str = ""  # what its language said of the crash


def compare(
    recorded: Mapping[str, ProgramRun],
    played: Mapping[str, ProgramRun],
    read_code: Callable[[], Sequence[Code]],
    slips: Slips,
    exact_numbers: bool = False,
) -> None:
    """Add what each played run shows to the slips' findings. Both are by the transcript's rule."""
    differing = {rule: run for rule, run in played.items() if not is_exact(recorded[rule], run)}
    for rule in played.keys() - differing.keys():
        slips.findings.held(rule)
        slips.findings.held(EXACT_TEXT)
    if not differing:
        return
    dialogues = [run.turns for run in recorded.values()]
    parser = LineParser(dialogues, (run.turns for run in played.values()), CodeText(read_code()))
    exercise = ExpectedOutput(dialogues, parser)
    steps = dict(zip(recorded, exercise.dialogues))
    vocabulary = Vocabulary(set.intersection(*(messages_in(r, exercise) for r in played.values())))
    # What its own words stand for in one run bears on the others, so a first reading learns that.
    for noted in Slips(Findings(), slips.loose), slips:
        for rule, run in differing.items():
            said = {word for turn in run.turns for word in words_in(turn.printed.casefold())}
            matcher = LineMatcher(exercise, said)
            Comparison(recorded[rule], run, steps[rule], matcher, vocabulary, exact_numbers).report(
                rule, noted
            )


def is_exact(recorded: ProgramRun, run: ProgramRun) -> bool:
    *earlier, last = run.turns
    whole = [*earlier, Turn(last.printed + run.trace, last.typed)]
    return whole == list(recorded.turns) and run.status == recorded.status


def messages_in(run: ProgramRun, exercise: ExpectedOutput) -> set[str]:
    answers, messages = Answers(), set[str]()
    for turn in run.turns:
        messages.update(line.message for line in exercise.parse(turn.printed, answers))
        answers.add(turn.typed)
    return messages


class Comparison(NamedTuple):
    """Compares one run with its transcript, turn by turn, as far as the first fault."""

    recorded: ProgramRun
    run: ProgramRun
    steps: Sequence[ExpectedTurn]
    matcher: LineMatcher
    vocabulary: Vocabulary
    exact_numbers: bool

    def report(self, rule: str, slips: Slips) -> None:
        findings, shown = slips.findings, ""
        for number, (step, turn) in enumerate(zip(self.steps, self.run.turns)):
            notes = self.read_turn(step, turn.printed, self.is_waiting_after(number))
            ending = self.fault_in_ending(number, notes)
            notes.fault = ending or notes.fault
            note_slips(notes, self.recorded.turns[number], turn, slips)
            if ending:
                whole = "".join(map(as_shown, self.run.turns[number:])) + self.run.trace
                findings.fault(rule, ending, last_lines(shown + whole))
                return
            if notes.fault or notes.doubt:
                lines = [raw for raw in lines_of(turn.printed) if on_screen(raw)]
                dialogue = around(
                    shown + "".join(lines[: notes.place + 1]), "".join(lines[notes.place + 1 :])
                )
                if notes.fault:
                    self.report_fault(rule, notes, dialogue, slips)
                    return
                findings.doubt(rule, notes.doubt, dialogue)
            self.matcher.answers.add(turn.typed)
            shown = (shown + as_shown(turn))[-4000:]
        self.report_ending(rule, last_lines(shown), slips)

    def parse(self, reply: str) -> list[ParsedLine]:
        return self.matcher.exercise.parse(reply, self.matcher.answers)

    def is_waiting_after(self, number: int) -> bool:
        run = self.run
        return number < len(run.turns) - 1 or (run.status is None and not run.crash_or_hang)

    def read_turn(self, step: ExpectedTurn, reply: str, is_waiting: bool) -> TurnNotes:
        """The notes on one turn. A fault that another layout would explain is only a doubt."""
        notes = self.read_lines(step, self.parse(reply), is_waiting)
        if notes.fault:
            for other in {without_row_numbers(reply), with_parts_joined(reply, step.lines)} - {
                reply
            }:
                if not self.read_lines(step, self.parse(other), is_waiting).fault:
                    why = "It has the right values, but in parts or in numbered rows."
                    return TurnNotes(doubt=why, place=notes.place)
        return notes

    def read_lines(
        self, step: ExpectedTurn, lines: Sequence[ParsedLine], is_waiting: bool
    ) -> TurnNotes:
        """The notes on a turn's messages, then its prompt, then the forms of its numbers."""
        reader = TurnReader(step, lines, is_waiting, self.matcher, self.vocabulary)
        notes = reader.read_messages()
        partners = [([old], [new]) for old, new in notes.pairs if old and new]
        if (notes.fault or notes.doubt) and only_breaks_differ(reader):
            notes, partners = TurnNotes(doubt=doubt_left(reader)), [(step.lines, [*reader.lines])]
        elif is_waiting and not notes.fault:
            notes.pairs.append((step.prompt, reader.asked))
        if is_waiting and not notes.fault:
            reader.read_prompt(notes)
            notes.is_about_the_prompt = True
        if step.prompt and reader.asked and step.prompt.message == reader.asked.message:
            partners.append(([step.prompt], [reader.asked]))
        for expected, printed in partners:
            notes.check_forms(expected, printed, self.exact_numbers)
        if stray := reader.stray_nothing():
            notes.cast_doubt(f"It also prints {quoted(stray)}.")
        return notes

    def fault_in_ending(self, number: int, notes: TurnNotes) -> str:
        """Rule `endings`: whether the run stops too soon, badly or too late at this turn."""
        run = self.run
        if self.is_waiting_after(number):
            is_too_late = number == len(self.steps) - 1 and self.wants_more()
            return (
                "The program asks for another answer, but it should have ended."
                if is_too_late
                else ""
            )
        if run.crash_or_hang:
            return f"The program {run.crash_or_hang}."
        answers_left = [turn.typed for turn in self.recorded.turns[number:-1]]
        if set(answers_left) - {END_OF_INPUT} and not notes.fault:
            what = stopped(run.status) if run.status else "ends"
            answer = quoted(str(answers_left[0]))
            return f"The program {what}, but it should take another answer: {answer}."
        return ""

    def wants_more(self) -> bool:
        """Whether a wait after the last answer is more than a closing wait for Enter."""
        exercise, (last, *later) = self.matcher.exercise, self.run.turns[len(self.steps) - 1 :]
        asks = any(
            line.words and line.message in exercise.prompts
            for line in self.parse(last.printed)[-1:]
        )
        afterword = {line.message for turn in later for line in self.parse(turn.printed)}
        goes_on = (afterword & exercise.messages.keys()) - exercise.banners
        return bool(self.run.status is None or self.run.crash_or_hang or asks or goes_on)

    def report_fault(self, rule: str, notes: TurnNotes, shown: str, slips: Slips) -> None:
        """Rule `late-output`: it is no fault if all is right but the moment of printing."""
        if notes.is_about_the_prompt or not self.is_right_when_merged():
            slips.findings.fault(rule, notes.fault, shown)
            return
        late = f"It prints the right things, but not between the right answers. {FLUSH}"
        slips.add("timing", "", f"  {late}")
        if self.matcher.exercise.prompts:
            slips.findings.doubt(rule, late, shown)
        self.report_ending(rule, shown, slips)

    def is_right_when_merged(self) -> bool:
        if (
            len(self.run.turns) != len(self.steps)
            or self.run.status is None
            or self.run.crash_or_hang
        ):
            return False
        matcher = LineMatcher(self.matcher.exercise, self.matcher.said)
        vocabulary = Vocabulary(self.vocabulary.everywhere, surely=dict(self.vocabulary.surely))
        afresh = self._replace(matcher=matcher, vocabulary=vocabulary)
        printed = []
        for turn in self.run.turns:
            lines = afresh.parse(turn.printed)
            printed += [line for line in lines if turn.typed is None or line.raw.endswith("\n")]
            matcher.answers.add(turn.typed)
        expected = [line for step in self.steps for line in step.lines]
        notes = afresh.read_lines(
            ExpectedTurn(expected, None, self.steps[-1].after, END), printed, False
        )
        has_spare_values = any(new.values for old, new in notes.pairs if new and not old)
        return not (notes.fault or notes.doubt or has_spare_values)

    def report_ending(self, rule: str, shown: str, slips: Slips) -> None:
        run, recorded = self.run, self.recorded
        unsaid = [line for step in self.steps[len(run.turns) :] for line in step.lines]
        if len(run.turns) != len(recorded.turns):
            is_longer = len(run.turns) > len(recorded.turns)
            what = "waits once more before it ends" if is_longer else "ends before its input does"
            slips.add("ending", what, f"  it {what}")
        if unsaid:
            slips.findings.fault(rule, wrong(unsaid[0]), shown)
        elif run.status != recorded.status and recorded.status:
            why = f"It must end with exit status {recorded.status}, not {run.status}."
            slips.findings.fault(rule, why, shown)
        elif run.status != recorded.status:
            slips.add("ending", "status", f"  it ends with exit status {run.status}, not 0")
        slips.findings.held(rule)


def as_shown(turn: Turn) -> str:
    return turn.printed if turn.typed is None else f"{turn.printed}{turn.typed}\n"
