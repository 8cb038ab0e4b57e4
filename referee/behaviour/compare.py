"""From the recorded dialogues and a program's runs to findings. No process is needed.

The work goes one way: parse, learn, ask whether each reply says the same, ask whether it
contradicts the transcript, and report.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from referee.behaviour.code_text import CodeText
from referee.behaviour.contradiction import contradiction
from referee.behaviour.expected import END, ExpectedOutput, ExpectedTurn
from referee.behaviour.lines import LineParser, on_screen
from referee.behaviour.printed import PrintedOutput, PrintedReply
from referee.behaviour.runs import END_OF_INPUT, ProgramRun, is_exact
from referee.behaviour.same_reply import doubt_second_results, says_the_same
from referee.behaviour.wording import note_pairs, note_slips, without_frame
from referee.judging.crashes import FLUSH, stopped
from referee.judging.findings import EXACT_TEXT
from referee.judging.results import ReplyPair
from referee.judging.slips import Slips
from referee.printable import MOST_ANSWERS, both_replies, printable, quoted
from referee.submissions.lexing import Code


class Comparer(NamedTuple):
    """Compares one submission's runs with the exercise's, and adds to the slips' findings."""

    read_code: Callable[[], Sequence[Code]]
    slips: Slips
    exact_numbers: bool = False
    check_time: Callable[[], None] = lambda: None  # is called often, and raises to stop the work
    file: str = ""  # the name of the file that each run's last reply stands for, if it does

    def compare(self, recorded: Mapping[str, ProgramRun], played: Mapping[str, ProgramRun]) -> None:
        """Both are by the transcript's rule."""
        differing = [rule for rule, run in played.items() if not is_exact(recorded[rule], run)]
        for rule in played.keys() - differing:
            self.slips.findings.held(rule)
            self.slips.findings.held(EXACT_TEXT)
        if not differing:
            return
        dialogues, printed = ([run.turns for run in runs.values()] for runs in (recorded, played))
        parser = LineParser(dialogues, printed, CodeText(self.read_code()), self.check_time)
        exercise = ExpectedOutput(dialogues, parser, self.exact_numbers)
        steps = dict(zip(recorded, exercise.dialogues))
        program = PrintedOutput(exercise, steps, played)
        cases = [Case(r, recorded[r], steps[r], played[r], program, self) for r in differing]
        doubt_second_results([match for case in cases for match in case.matches[: case.sound]])
        for case in cases:
            case.report()


class Case:
    """One run against its transcript. It is judged as far as its first fault."""

    def __init__(
        self,
        rule: str,
        recorded: ProgramRun,
        steps: Sequence[ExpectedTurn],
        run: ProgramRun,
        program: PrintedOutput,
        comparer: Comparer,
    ) -> None:
        self.rule, self.recorded, self.steps, self.run = rule, recorded, steps, run
        self.program, self.replies = program, program.replies[rule]
        self.slips, self.findings, self.file = (
            comparer.slips,
            comparer.slips.findings,
            comparer.file,
        )
        self.matches = [says_the_same(*pair, program) for pair in zip(steps, self.replies)]
        self.contradiction, self.sound = "", 0  # the first, and how many replies come before it
        for step, reply, match in zip(steps, self.replies, self.matches):
            if match.doubt and (why := contradiction(step, reply, program)):
                self.contradiction = why
                break
            self.sound += 1

    def report(self) -> None:
        place = f"In the file {printable(self.file)}: " if self.file else ""
        last = min(self.sound, len(self.matches) - 1)
        ending = self.fault_in_ending(last, self.replies[last])
        for number, (reply, match) in enumerate(zip(self.replies, self.matches)):
            if number == last and (ending or self.contradiction):
                note_pairs(match.pairs[: match.sure_pairs if match.doubt else None], self.slips)
                break
            note_slips(self.recorded.turns[number], self.steps[number], reply, match, self.slips)
            if match.doubt:
                self.findings.doubt(self.rule, place + match.doubt, self.shown(number))
        if ending:
            self.findings.fault(self.rule, ending, self.shown(last))
        elif self.contradiction and not self.is_only_late(last):
            self.findings.fault(self.rule, place + self.contradiction, self.shown(last))
        else:
            if self.contradiction:
                self.note_late_output(self.shown(last))
            self.judge_ending(last)
        self.findings.replies[self.rule] += self.unpassed_replies()

    def unpassed_replies(self) -> Iterator[ReplyPair]:
        typed: list[str] = []
        for step, reply, match, turn in zip(self.steps, self.replies, self.matches, self.run.turns):
            trace = self.run.trace if reply is self.replies[-1] else ""
            if match.doubt or trace:
                recorded, printed = without_frame(step, reply, match, self.program)
                yield ReplyPair(
                    tuple([f"[{self.file}]"] if self.file else typed), recorded, printed + trace
                )
            typed = [] if step.lines else typed[-MOST_ANSWERS:]
            typed.append(str(turn.typed))

    def shown(self, number: int) -> str:
        """The answers that led to a reply, and the recorded and the printed reply."""
        turns, is_last = self.run.turns, number == len(self.replies) - 1
        printed = [turn.printed for turn in turns[number : None if is_last else number + 1]]
        texts = self.recorded.turns[number].printed, "\n".join(printed) + self.run.trace * is_last
        first = max(number - MOST_ANSWERS - 1, 0)  # one more than is shown, to mark the gap
        answers = [] if self.file else [str(turn.typed) for turn in turns[first:number]]
        return both_replies(answers, *("\n".join(map(on_screen, t.split("\n"))) for t in texts))

    def fault_in_ending(self, number: int, reply: PrintedReply) -> str:
        """Rule `endings`: whether the run stops too soon, badly or too late at this turn."""
        run = self.run
        if reply.is_waiting:
            is_too_late = number == len(self.steps) - 1 and self.wants_more(reply)
            too_late = "The program asks for another answer, but it should have ended."
            return too_late if is_too_late else ""
        if run.crash_or_hang:
            return f"The program {run.crash_or_hang}."
        answers_left = [turn.typed for turn in self.recorded.turns[number:-1]]
        if set(answers_left) - {END_OF_INPUT} and not self.contradiction:
            what = stopped(run.status) if run.status else "ends"
            answer = quoted(str(answers_left[0]))
            return f"The program {what}, but it should take another answer: {answer}."
        return ""

    def wants_more(self, last: PrintedReply) -> bool:
        """Whether a wait after the last answer is more than a closing wait for Enter."""
        exercise, later = self.program.exercise, self.program.parsed[self.rule][len(self.steps) :]
        said = {line.message for lines in later for line in lines}
        goes_on = (said & exercise.messages.keys()) - exercise.banners
        return bool(self.run.status is None or self.run.crash_or_hang or last.prompt or goes_on)

    def is_only_late(self, number: int) -> bool:
        """Rule `late-output`: whether all is right but the moment of printing."""
        run, program = self.run, self.program
        if not 1 < len(run.turns) == len(self.steps) or run.status is None or run.crash_or_hang:
            return False
        if program.has_the_messages(self.steps[number], self.replies[number].lines):
            return False
        *earlier, last = program.parsed[self.rule]
        printed = [line for lines in earlier for line in lines if line.raw.endswith("\n")] + last
        expected = [line for step in self.steps for line in step.lines]
        whole = ExpectedTurn(expected, None, self.steps[-1].after, END)
        reply = program.sort("", printed, False, whole, self.replies[0].known_words)
        match = says_the_same(whole, reply, program)
        return not (match.doubt or any(line.values for line in match.remarks))

    def note_late_output(self, dialogue: str) -> None:
        late = f"It prints the right things, but not between the right answers. {FLUSH}"
        self.slips.add("timing", "", f"  {late}")
        if self.program.exercise.prompts:
            self.findings.doubt(self.rule, late, dialogue)

    def judge_ending(self, last: int) -> None:
        run, recorded = self.run, self.recorded
        unsaid = [line for step in self.steps[len(run.turns) :] for line in step.lines]
        if len(run.turns) != len(recorded.turns):
            is_longer = len(run.turns) > len(recorded.turns)
            what = "waits once more before it ends" if is_longer else "ends before its input does"
            self.slips.add("ending", what, f"  it {what}")
        if unsaid:
            why = f"It does not print {quoted(unsaid[0].seen)}."
            self.findings.fault(self.rule, why, self.shown(last))
        elif run.status != recorded.status and recorded.status:
            why = f"It must end with exit status {recorded.status}, not {run.status}."
            self.findings.fault(self.rule, why, self.shown(last))
        elif run.status != recorded.status:
            self.slips.add("ending", "status", f"  it ends with exit status {run.status}, not 0")
        self.findings.held(self.rule)
