"""From the recorded dialogues and a program's runs to findings. No process is needed.

The work goes one way:

1. expected.py learns the exercise, and printed.py parses the program's replies.
2. overlooked.py finds the lines that do not count, and gist.py strips the others.
3. same_reply.py asks whether a reply says the same. If so, it passes.
4. contradiction.py asks whether it contradicts the transcript. If so, it fails.
5. Any other reply is in doubt, and doubts.py prepares it for the teacher.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from referee.behaviour.code_text import CodeText
from referee.behaviour.contradiction import contradiction, left_out
from referee.behaviour.doubts import Doubt, doubt_about, lines_that_count, why_in_doubt
from referee.behaviour.expected import ExpectedOutput, ExpectedTurn
from referee.behaviour.lines import LineParser, Role, as_printed
from referee.behaviour.menus import END
from referee.behaviour.overlooked import Roles
from referee.behaviour.printed import PrintedOutput, PrintedReply
from referee.behaviour.runs import END_OF_INPUT, ProgramRun, Runs, is_exact
from referee.behaviour.same_reply import says_the_same
from referee.behaviour.slips import note_slips, note_slips_in_right_lines
from referee.behaviour.wordings import wordings_of
from referee.judging.crashes import FLUSH, stopped
from referee.judging.findings import EXACT_TEXT, Finding, Kind
from referee.judging.results import AT_THE_END, OUT_OF_TURN, ReplyPair, Wording
from referee.judging.slips import Slips
from referee.submissions.lexing import Code
from referee.terminal.printable import MOST_ANSWERS, both_replies, printable, quoted

LATE = f"It prints its lines, but not between the right answers. {FLUSH}"


class Comparer(NamedTuple):
    """Compares one submission's runs with the exercise's, and adds to the slips' findings."""

    read_code: Callable[[], Sequence[Code]]
    slips: Slips
    exact_numbers: bool = False
    check_time: Callable[[], None] = lambda: None  # is called often, and raises to stop the work
    file: str = ""  # the name of the file that each run's last reply stands for, if it does

    def compare(self, recorded: Runs, played: Runs) -> None:
        """Judge each run against the recorded one."""
        differing = [rule for rule, run in played.items() if not is_exact(recorded[rule], run)]
        for rule in played.keys() - differing:
            self.slips.findings.held(rule)
            self.slips.findings.held(EXACT_TEXT)
        if not differing:
            return
        dialogues, printed = ([run.turns for run in runs.values()] for runs in (recorded, played))
        parser = LineParser(dialogues, printed, CodeText(self.read_code()), self.check_time)
        exercise = ExpectedOutput(dialogues, parser, self.exact_numbers)
        roles = Roles(PrintedOutput(exercise, dict(zip(recorded, exercise.dialogues)), played))
        cases = [Case(rule, recorded[rule], played[rule], roles, self) for rule in differing]
        for case in cases:
            case.judge()
        passed = [step for case in cases for step in case.passed]
        passed += [step for rule in played.keys() - differing for step in roles.program.steps[rule]]
        self.keep_for_the_teacher(cases, passed, exercise)

    def keep_for_the_teacher(
        self, cases: Sequence[Case], passed: Sequence[ExpectedTurn], exercise: ExpectedOutput
    ) -> None:
        """Add each reply that did not pass to the findings, with its wording."""

        def as_recorded(step: ExpectedTurn) -> Doubt:
            lines = lines_that_count(step, exercise)
            return Doubt(lines, lines, step.typed, self.file)

        doubts = [doubt for case in cases for doubt in case.doubts]
        wordings = iter(wordings_of(doubts, map(as_recorded, passed), exercise))
        for case in cases:
            for doubt in case.doubts:
                self.slips.findings.replies[case.rule].append(case.pair_of(doubt, next(wordings)))


class Case:
    """One run against its transcript. It is judged as far as its first fault."""

    def __init__(
        self, rule: str, recorded: ProgramRun, run: ProgramRun, roles: Roles, comparer: Comparer
    ) -> None:
        self.rule, self.recorded, self.run = rule, recorded, run
        self.slips, self.findings = comparer.slips, comparer.slips.findings
        self.file = comparer.file
        self.place = f"In the file {printable(self.file)}: " if self.file else ""
        self.program = program = roles.program
        self.replies = list(map(roles.given_to, program.replies[rule]))
        self.steps, self.ending = program.steps[rule], program.endings[rule]
        self.unpassed = [n for n, r in enumerate(self.replies) if not says_the_same(r, program)]
        self.passed: list[ExpectedTurn] = []  # before the first fault
        self.doubts: list[Doubt] = []
        self.has_ended_wrongly = False

    def judge(self) -> None:
        """Note the case's slips, its doubts and its first fault in the findings."""
        found = ((n, contradiction(self.replies[n], self.program)) for n in self.unpassed)
        last, why = next((pair for pair in found if pair[1]), (len(self.replies) - 1, ""))
        fault = self.fault_in_ending(last, is_contradicted=bool(why))
        for number, reply in enumerate(self.replies[: last + 1]):
            if number == last and (fault or why):
                note_slips_in_right_lines(reply, self.slips)
            else:
                note_slips(self.recorded.turns[number], reply, self.slips)
        if why and not fault and self.was_only_late(last):
            self.judge_ending(last)
            return
        unpassed = {*self.unpassed, *([last] if fault else [])}
        self.has_ended_wrongly = bool(fault)
        for number, reply in enumerate(self.replies[: last + 1]):
            if number not in unpassed:
                self.passed.append(reply.step)
                continue
            doubt = doubt_about(reply, self.program)
            has_failed = number == last and bool(fault or why)
            if has_failed and reply.is_waiting and reply.lines[-1:] != doubt.printed[-1:]:
                doubt = doubt._replace(printed=[*doubt.printed, *reply.lines[-1:]])
            why_in_place = self.place + doubt.why
            self.doubt(
                doubt._replace(place=self.file, why=why_in_place, has_failed=has_failed), number
            )
        if fault or why:
            self.findings.fault(self.rule, fault or self.place + why, self.shown(last))
        else:
            self.judge_ending(last)

    def pair_of(self, doubt: Doubt, wording: Wording) -> ReplyPair:
        sides = doubt.recorded, doubt.printed
        recorded, printed = ("".join(f"{line.shown}\n" for line in lines) for lines in sides)
        pair = ReplyPair(
            doubt.typed, recorded, printed, doubt.place, doubt.why, wording, doubt.has_failed
        )
        if not (doubt.has_failed and self.has_ended_wrongly):
            return pair
        ending = (
            f"{self.run.trace}[it {self.run.crash_or_hang}]\n" if self.ending.has_crashed else ""
        )
        return pair._replace(printed=printed + ending, wording=None)

    def doubt(self, doubt: Doubt, number: int) -> None:
        """Keep a reply that did not pass, for the teacher. The report shows the first."""
        self.doubts.append(doubt)
        if len(self.doubts) == 1:
            self.findings.add(Finding(Kind.OTHER_WORDS, self.rule, doubt.why, self.shown(number)))

    def shown(self, number: int) -> str:
        """The report's view of a reply: the answers before it, and both of its sides."""
        turns = self.run.turns
        texts = self.recorded.turns[number].printed, self.replies[number].text + self.crash(number)
        first = max(number - MOST_ANSWERS - 1, 0)  # one more than is shown, to mark the gap
        answers = [] if self.file else [str(turn.typed) for turn in turns[first:number]]
        return both_replies(answers, *map(as_printed, texts))

    def crash(self, number: int) -> str:
        """What the language said of a crash in this reply. One after a further Enter is none."""
        return self.run.trace if self.ending.has_crashed and number == len(self.replies) - 1 else ""

    def fault_in_ending(self, number: int, is_contradicted: bool) -> str:
        """Rule `endings`: how the run stops too soon, badly or too late at this reply, or ""."""
        run = self.run
        if number < len(self.replies) - 1:
            return ""
        if self.ending.goes_on:
            return "The program asks for another answer, but it should have ended."
        if self.ending.has_crashed:
            return f"The program {run.crash_or_hang}."
        answers_left = [turn.typed for turn in self.recorded.turns[number:-1]]
        if set(answers_left) - {END_OF_INPUT} and not is_contradicted:
            what = stopped(run.status) if run.status else "ends"
            answer = quoted(str(answers_left[0]))
            return f"The program {what}, but it should take another answer: {answer}."
        return ""

    def was_only_late(self, number: int) -> bool:
        """Rule `late-output`: whether this reply's lines come at another time. Notes it if so."""
        exercise = self.program.exercise

        def is_too_short(reply: PrintedReply) -> bool:
            said = [e for e in reply.lines_with(Role.TEXT) if e.meaning not in exercise.fixed_lines]
            said = [line for line in said if line.meaning or not line.is_steady]
            return len(said) < len(exercise.due_in(reply.step))

        is_complete = 1 < len(self.replies) == len(self.steps) and self.ending.is_whole
        if not (is_complete and is_too_short(self.replies[number])):
            return False
        expected = [line for step in self.steps for line in step.lines]
        printed = [e for reply in self.replies for e in reply.lines_with(Role.TEXT, Role.REMARK)]
        step = ExpectedTurn(expected, None, self.steps[-1].after, END)
        whole = PrintedReply(step, "".join(line.raw for line in printed), False, printed)
        is_the_same = says_the_same(whole, self.program)
        if not is_the_same and (is_too_short(whole) or contradiction(whole, self.program)):
            return False
        self.slips.add("timing", "", f"  {LATE}")
        if exercise.prompts or not is_the_same:
            self.doubt(
                doubt_about(whole, self.program)._replace(place=OUT_OF_TURN, why=LATE), number
            )
        return True

    def judge_ending(self, last: int) -> None:
        run, recorded, question = self.run, self.recorded, self.ending.question
        unsaid = [line for step in self.steps[len(run.turns) :] for line in step.lines]
        if run.has_paused:
            self.slips.add("ending", "pause", "  it waits for Enter between two answers")
        if len(run.turns) != len(recorded.turns):
            is_longer = len(run.turns) > len(recorded.turns)
            what = "waits once more before it ends" if is_longer else "ends before its input does"
            self.slips.add("ending", what, f"  it {what}")
        if question:
            why = f"It asks one more question: {quoted(question.shown)}."
            self.doubt(Doubt([], [question], place=AT_THE_END, why=why), last)
        elif unsaid and all(line.message in self.program.exercise.fixed_lines for line in unsaid):
            self.doubt(Doubt(unsaid, [], place=AT_THE_END, why=why_in_doubt(unsaid, [])), last)
        elif unsaid:
            why = left_out(unsaid[0])
            self.findings.fault(self.rule, why, self.shown(last))
        elif run.status != recorded.status and recorded.status:
            why = f"It must end with exit status {recorded.status}, not {run.status}."
            self.findings.fault(self.rule, why, self.shown(last))
        elif run.status != recorded.status:
            self.slips.add("ending", "status", f"  it ends with exit status {run.status}, not 0")
        self.findings.held(self.rule)
