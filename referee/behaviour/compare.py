"""From the recorded dialogues and a program's runs to findings. No process is needed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.behaviour.account import Account, OwnWords, Pair, note_slips, wrong
from referee.behaviour.lesson import END, Lesson, Step
from referee.behaviour.likeness import Likeness
from referee.behaviour.line_breaks import doubt_left, only_breaks_differ
from referee.behaviour.phrases import Glossary, Phrase, Turn, Typed, words_in
from referee.behaviour.prompts import prompt_fit, prompt_meant_by
from referee.behaviour.sources import Sources
from referee.behaviour.turns import TurnReader
from referee.judging.findings import EXACT_TEXT, Findings
from referee.judging.mishaps import FLUSH, stopped
from referee.judging.slips import Slips, contrast
from referee.printable import last_lines, quoted

END_OF_INPUT = "^D"


class Run(NamedTuple):
    """Of the solution or of a submission. Turns past the transcript's are waits for Enter."""

    turns: Sequence[Turn]
    status: int | None = 0  # None if it still waits, or hung
    mishap: str = ""  # how it crashed or hung
    trace: str = ""  # what its language said of the crash


def compare(
    recorded: Mapping[str, Run], played: Mapping[str, Run], sources: Sources, slips: Slips
) -> None:
    """Add what each played run shows to the slips' findings. Both are by the transcript's rule."""
    differing = {rule: run for rule, run in played.items() if not is_exact(recorded[rule], run)}
    for rule in played.keys() - differing.keys():
        slips.findings.held(rule)
        slips.findings.held(EXACT_TEXT)
    if not differing:
        return
    dialogues = [run.turns for run in recorded.values()]
    lesson = Lesson(dialogues, Glossary(dialogues, (r.turns for r in played.values()), sources))
    steps = dict(zip(recorded, lesson.dialogues))
    own_words = OwnWords(set.intersection(*(messages_in(run, lesson) for run in played.values())))
    # What its own words stand for in one run bears on the others, so a first reading learns that.
    for notes in Slips(Findings(), slips.loose), slips:
        for rule, run in differing.items():
            Comparison(recorded[rule], run, steps[rule], lesson, own_words).report(rule, notes)


def is_exact(recorded: Run, run: Run) -> bool:
    *earlier, last = run.turns
    whole = [*earlier, Turn(last.printed + run.trace, last.typed)]
    return whole == list(recorded.turns) and run.status == recorded.status


def messages_in(run: Run, lesson: Lesson) -> set[str]:
    typed = Typed()
    messages: set[str] = set()
    for turn in run.turns:
        messages.update(line.message for line in lesson.phrases(turn.printed, typed))
        typed.add(turn.typed)
    return messages


class Comparison:
    """Of one run with its transcript, turn by turn, as far as the first fault."""

    def __init__(
        self, recorded: Run, run: Run, steps: Sequence[Step], lesson: Lesson, own_words: OwnWords
    ) -> None:
        self.recorded = recorded
        self.run = run
        self.steps = steps
        self.lesson = lesson
        self.own_words = own_words
        said = {word for turn in run.turns for word in words_in(turn.printed.casefold())}
        self.likeness = Likeness(lesson, said)

    def report(self, rule: str, slips: Slips) -> None:
        findings, shown = slips.findings, ""
        for number, (step, turn) in enumerate(zip(self.steps, self.run.turns)):
            lines = self.lesson.phrases(turn.printed, self.likeness.typed)
            account = self.read_turn(step, lines, self.is_waiting_after(number))
            if ending := self.fault_in_ending(number, account, lines):
                account.fault = ending
            note_slips(account, self.recorded.turns[number], turn, slips)
            if ending:
                whole = "".join(map(as_shown, self.run.turns[number:])) + self.run.trace
                findings.fault(rule, ending, last_lines(shown + whole))
                return
            if account.fault:
                shown += "".join(line.raw for line in lines[: account.lines_read])
                self.report_fault(rule, account, last_lines(shown), slips)
                return
            if account.doubt:
                findings.doubt(rule, account.doubt)
            self.likeness.typed.add(turn.typed)
            shown = (shown + as_shown(turn))[-4000:]
        self.report_ending(rule, last_lines(shown), slips)

    def is_waiting_after(self, number: int) -> bool:
        run = self.run
        return number < len(run.turns) - 1 or (run.status is None and not run.mishap)

    def read_turn(self, step: Step, lines: Sequence[Phrase], is_waiting: bool) -> Account:
        """Its messages first, and then its prompt, if all before that is right."""
        meant = prompt_meant_by(lines[-1], step, self.likeness) if is_waiting and lines else None
        asked = None if meant is None else lines[-1]
        reader = TurnReader(step, lines[:-1] if asked else lines, self.likeness, self.own_words)
        account, due = reader.account, step.prompt
        reader.read_messages()
        if not account.fault:
            asked = asked or (reader.take_own_prompt() if is_waiting else None)
            reader.read_remarks()
        if (account.fault or account.doubt) and only_breaks_differ(reader, is_waiting):
            account = Account(doubt=doubt_left(reader))
        elif is_waiting and not account.fault and (due or asked):
            account.pairs.append(Pair(due, asked))
        if due and is_waiting and not account.fault:
            account.is_about_the_prompt = True
            if asked and meant not in (None, due.message):
                questions = contrast(quoted(due.raw), quoted(asked.raw))
                account.fail(f"It asks another question.{questions}", len(lines))
            else:
                fit = prompt_fit(due, asked, reader.spare_values, self.likeness)
                account.note(fit, due, asked, len(lines))
        return account

    def fault_in_ending(self, number: int, account: Account, lines: Sequence[Phrase]) -> str:
        """If the run stops too soon, badly or too late at this turn, which explains the rest."""
        run, is_last = self.run, number == len(self.steps) - 1
        if not self.is_waiting_after(number):
            answers_left = [turn.typed for turn in self.recorded.turns[number:-1]]
            if run.mishap:
                return f"The program {run.mishap}."
            if set(answers_left) - {END_OF_INPUT} and not account.fault:
                what = stopped(run.status) if run.status else "ends"
                answer = quoted(str(answers_left[0]))
                return f"The program {what}, but it should take another answer: {answer}."
        elif is_last and self.wants_more(lines):
            return "The program asks for another answer, but it should have ended."
        return ""

    def wants_more(self, lines: Sequence[Phrase]) -> bool:
        """Whether a wait after the last answer is more than a closing wait for Enter."""
        run, count = self.run, len(self.steps)
        if run.status is None or run.mishap:
            return True
        if lines and lines[-1].words and lines[-1].message in self.lesson.prompts:
            return True
        after = "".join(turn.printed for turn in run.turns[count:])
        afterword = self.lesson.phrases(after, self.likeness.typed)
        messages = self.lesson.messages.keys() - self.lesson.banners
        return any(line.message in messages for line in afterword)

    def report_fault(self, rule: str, account: Account, shown: str, slips: Slips) -> None:
        """Unless all is right but the moment at which it is printed."""
        if account.is_about_the_prompt or not self.is_right_when_merged():
            slips.findings.fault(rule, account.fault, shown)
            return
        late = f"It prints the right things, but not between the right answers. {FLUSH}"
        slips.add("timing", "", f"  {late}")
        if self.lesson.prompts:
            slips.findings.doubt(rule, late)
        self.report_ending(rule, shown, slips)

    def is_right_when_merged(self) -> bool:
        if len(self.run.turns) != len(self.steps) or self.run.status is None or self.run.mishap:
            return False
        likeness, printed = Likeness(self.lesson, self.likeness.said), []
        for turn in self.run.turns:
            lines = self.lesson.phrases(turn.printed, likeness.typed)
            printed += [line for line in lines if turn.typed is None or line.raw.endswith("\n")]
            likeness.typed.add(turn.typed)
        expected = [line for step in self.steps for line in step.lines]
        whole = Step(expected, None, self.steps[-1].after, END)
        reader = TurnReader(whole, printed, likeness, OwnWords(self.own_words.everywhere))
        reader.read_messages()
        reader.read_remarks()
        account = reader.account
        has_spare_values = any(new.values for old, new in account.pairs if new and not old)
        return not (account.fault or account.doubt or has_spare_values)

    def report_ending(self, rule: str, shown: str, slips: Slips) -> None:
        run, recorded = self.run, self.recorded
        unsaid = [line for step in self.steps[len(run.turns) :] for line in step.lines]
        if len(run.turns) != len(recorded.turns):
            is_longer = len(run.turns) > len(recorded.turns)
            what = "waits once more before it ends" if is_longer else "ends before its input does"
            slips.add("ending", what, f"  it {what}")
        if unsaid:
            slips.findings.fault(rule, wrong(unsaid[0], None), shown)
        elif run.status != recorded.status and recorded.status:
            why = f"It must end with exit status {recorded.status}, not {run.status}."
            slips.findings.fault(rule, why, shown)
        elif run.status != recorded.status:
            slips.add("ending", "status", f"  it ends with exit status {run.status}, not 0")
        slips.findings.held(rule)


def as_shown(turn: Turn) -> str:
    return turn.printed if turn.typed is None else f"{turn.printed}{turn.typed}\n"
