"""From the recorded dialogues and a program's runs to findings. No process is needed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from referee.behaviour.code_text import CodeText
from referee.behaviour.expected import END, ExpectedOutput, ExpectedTurn
from referee.behaviour.learning import Case, learn
from referee.behaviour.lines import LineParser, lines_of, on_screen
from referee.behaviour.number_forms import wrong_form
from referee.behaviour.proof import differs, proof_against, wrong_prompt
from referee.behaviour.reading import Objection, read
from referee.behaviour.reply import PrintedReply
from referee.behaviour.runs import END_OF_INPUT, ProgramRun, as_shown, is_exact
from referee.behaviour.vocabulary import Vocabulary
from referee.behaviour.wording import note_slips, slip_pairs
from referee.judging.crashes import FLUSH, stopped
from referee.judging.findings import EXACT_TEXT
from referee.judging.slips import Slips
from referee.printable import around, last_lines, printable, quoted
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
        exercise = ExpectedOutput(dialogues, parser)
        steps = dict(zip(recorded, exercise.dialogues))
        cases = {r: Case(exercise, steps[r], recorded[r], run) for r, run in played.items()}
        vocabulary = learn(list(cases.values()))
        for rule in differing:
            CaseJudge(rule, cases[rule], vocabulary, self).judge()


class CaseJudge:
    """Judges one run against its transcript, turn by turn, as far as the first fault."""

    def __init__(self, rule: str, case: Case, vocabulary: Vocabulary, comparer: Comparer) -> None:
        self.rule = rule
        self.case = case
        self.exercise, self.steps, self.recorded, self.run = case
        self.vocabulary = vocabulary
        self.exact_numbers = comparer.exact_numbers
        self.slips, self.findings = comparer.slips, comparer.slips.findings
        self.place = f"In the file {printable(comparer.file)}: " if comparer.file else ""
        self.shown = ""  # the end of the dialogue so far

    def judge(self) -> None:
        for number, reply in enumerate(self.case.replies(self.vocabulary.menu)):
            turn, reading = self.run.turns[number], read(reply, self.vocabulary)
            proof = proof_against(reply, reading, self.vocabulary) if reading.doubt else None
            other = wrong_form(reply, reading, self.exact_numbers) or wrong_prompt(reply, reading)
            ending = self.fault_in_ending(number, reply, bool(proof))
            has_failed = bool(proof or other or ending)
            pairs = slip_pairs(reply, reading, has_failed)
            note_slips(pairs, has_failed, self.recorded.turns[number], turn, self.slips)
            if ending:
                rest = "".join(map(as_shown, self.run.turns[number:])) + self.run.trace
                self.findings.fault(self.rule, ending, last_lines(self.shown + as_seen(rest)))
                return
            if proof and self.is_right_when_merged():
                self.note_late_output(self.showing(proof, turn.printed))
                return
            if fault := proof or other:
                dialogue = self.showing(fault, turn.printed)
                self.findings.fault(self.rule, self.place + fault.why, dialogue)
                return
            if reading.doubt:
                dialogue = self.showing(reading.doubt, turn.printed)
                self.findings.doubt(self.rule, self.place + reading.doubt.why, dialogue)
            if not self.place:
                self.shown = (self.shown + as_seen(as_shown(turn)))[-4000:]
        self.judge_ending(last_lines(self.shown))

    def showing(self, objection: Objection, reply: str) -> str:
        """The dialogue up to the line in question, and the end of its reply."""
        lines = [raw for raw in lines_of(reply) if on_screen(raw)]
        raw = objection.line.raw if objection.line else ""
        end = lines.index(raw) + 1 if raw in lines else 1
        return around(self.shown + as_seen("".join(lines[:end])), as_seen("".join(lines[end:])))

    def fault_in_ending(self, number: int, reply: PrintedReply, is_wrong: bool) -> str:
        """Rule `endings`: whether the run stops too soon, badly or too late at this turn."""
        run = self.run
        if reply.is_waiting:
            is_too_late = number == len(self.steps) - 1 and self.wants_more(reply)
            too_late = "The program asks for another answer, but it should have ended."
            return too_late if is_too_late else ""
        if run.crash_or_hang:
            return f"The program {run.crash_or_hang}."
        answers_left = [turn.typed for turn in self.recorded.turns[number:-1]]
        if set(answers_left) - {END_OF_INPUT} and not is_wrong:
            what = stopped(run.status) if run.status else "ends"
            answer = quoted(str(answers_left[0]))
            return f"The program {what}, but it should take another answer: {answer}."
        return ""

    def wants_more(self, last: PrintedReply) -> bool:
        """Whether a wait after the last answer is more than a closing wait for Enter."""
        exercise, later = self.exercise, self.run.turns[len(self.steps) :]
        lines = (line for t in later for line in exercise.parse(t.printed, last.matcher.answers))
        goes_on = ({line.message for line in lines} & exercise.messages.keys()) - exercise.banners
        return bool(self.run.status is None or self.run.crash_or_hang or last.prompt or goes_on)

    def is_right_when_merged(self) -> bool:
        """Rule `late-output`: whether all is right but the moment of printing."""
        run = self.run
        if not 1 < len(run.turns) == len(self.steps) or run.status is None or run.crash_or_hang:
            return False
        matcher, printed = self.case.new_matcher(), []
        for turn in run.turns:
            lines = self.exercise.parse(turn.printed, matcher.answers)
            printed += [line for line in lines if turn.typed is None or line.raw.endswith("\n")]
            matcher.answers.add(turn.typed)
        expected = [line for step in self.steps for line in step.lines]
        whole = ExpectedTurn(expected, None, self.steps[-1].after, END)
        reply = PrintedReply.of(printed, False, whole, matcher, Counter())
        reading = read(reply, self.vocabulary)
        has_spare_values = any(new.values for old, new in reading.pairs if new and not old)
        is_miswritten = wrong_form(reply, reading, self.exact_numbers)
        return not (reading.doubt or has_spare_values or is_miswritten)

    def note_late_output(self, dialogue: str) -> None:
        late = f"It prints the right things, but not between the right answers. {FLUSH}"
        self.slips.add("timing", "", f"  {late}")
        if self.exercise.prompts:
            self.findings.doubt(self.rule, late, dialogue)
        self.judge_ending(dialogue)

    def judge_ending(self, dialogue: str) -> None:
        run, recorded = self.run, self.recorded
        unsaid = [line for step in self.steps[len(run.turns) :] for line in step.lines]
        if len(run.turns) != len(recorded.turns):
            is_longer = len(run.turns) > len(recorded.turns)
            what = "waits once more before it ends" if is_longer else "ends before its input does"
            self.slips.add("ending", what, f"  it {what}")
        if unsaid:
            self.findings.fault(self.rule, differs("", unsaid[0], None).why, dialogue)
        elif run.status != recorded.status and recorded.status:
            why = f"It must end with exit status {recorded.status}, not {run.status}."
            self.findings.fault(self.rule, why, dialogue)
        elif run.status != recorded.status:
            self.slips.add("ending", "status", f"  it ends with exit status {run.status}, not 0")
        self.findings.held(self.rule)


def as_seen(text: str) -> str:
    """The text without its colours and other control codes."""
    return "\n".join(map(on_screen, text.split("\n")))
