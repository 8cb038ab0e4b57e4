"""Judging one run against its transcript, as far as its first fault."""

from __future__ import annotations

from typing import NamedTuple

from referee.behaviour.contradiction import contradiction, left_out
from referee.behaviour.doubts import Doubt, doubt_about, why_in_doubt, with_last_line
from referee.behaviour.habits import Habits
from referee.behaviour.late_output import late_output
from referee.behaviour.lines import as_printed
from referee.behaviour.replies import ExpectedReply, PrintedReply
from referee.behaviour.roles import replies_with_roles
from referee.behaviour.runs import END_OF_INPUT, ProgramRun
from referee.behaviour.same_reply import says_the_same
from referee.behaviour.slips import note_slips, note_slips_of_a_failed_reply
from referee.judging.crashes import FLUSH, stopped
from referee.judging.findings import Finding, Kind
from referee.judging.results import AT_THE_END, OUT_OF_TURN
from referee.judging.slips import Slips
from referee.terminal.printable import MOST_ANSWERS, both_replies, printable, quoted

LATE = f"It prints its lines, but not between the right answers. {FLUSH}"


class Fault(NamedTuple):
    number: int  # of the reply that shows it
    why: str
    is_in_the_ending: bool  # and so is no contradiction in the reply's words


class Case:
    """One run. If `file` names a file, the run's last reply stands for that file's text."""

    def __init__(
        self,
        name: str,
        recorded: ProgramRun,
        run: ProgramRun,
        habits: Habits,
        slips: Slips,
        file: str,
    ) -> None:
        self.name, self.recorded, self.run, self.file = name, recorded, run, file
        self.program = habits.program
        self.slips, self.findings = slips, slips.findings
        self.expected = self.program.exercise.cases[name]
        self.ending = self.program.endings[name]
        self.replies = replies_with_roles(name, habits)
        self.last = len(self.replies) - 1
        self.says_the_same = [says_the_same(reply, self.program) for reply in self.replies]
        # These two are filled in by `judge`.
        self.passed: list[ExpectedReply] = []
        self.doubts: list[Doubt] = []

    def judge(self) -> None:
        """Note the case's slips, its doubts and its first fault in the findings."""
        fault = self.first_fault()
        numbers_before_it = range(fault.number if fault else len(self.replies))
        for number in numbers_before_it:
            note_slips(self.recorded.turns[number], self.replies[number], self.slips)
        if fault is None:
            self.note_doubts(numbers_before_it)
            self.judge_ending(self.last)
            return
        note_slips_of_a_failed_reply(self.replies[fault.number], self.slips)
        if whole := self.as_late_output(fault):
            self.note_late_output(whole, fault.number)
            self.judge_ending(fault.number)
        else:
            self.note_doubts(numbers_before_it)
            self.note_fault(fault)

    # --- Finding the first fault ---

    def first_fault(self) -> Fault | None:
        """The first contradiction, or else a wrong ending. A crash outranks its reply's words."""
        contradicted = self.first_contradiction()
        if contradicted and contradicted.number < self.last:
            return contradicted
        if why := self.crash_or_further_wait():
            return Fault(self.last, why, is_in_the_ending=True)
        if contradicted:
            return contradicted
        if why := self.early_end():
            return Fault(self.last, why, is_in_the_ending=True)
        return None

    def first_contradiction(self) -> Fault | None:
        for number, reply in enumerate(self.replies):
            if not self.says_the_same[number] and (why := contradiction(reply, self.program)):
                return Fault(number, self.in_its_place(why), is_in_the_ending=False)
        return None

    def crash_or_further_wait(self) -> str:
        """Rule `endings`: how the run ends badly or too late, or "" if it does neither."""
        if self.ending.goes_on:
            return "The program asks for another answer, but it should have ended."
        if self.ending.has_crashed:
            return f"The program {self.run.crash_or_hang}."
        return ""

    def early_end(self) -> str:
        """Rule `endings`: how the run ends with answers left over, or "" if it does not."""
        answers_left = [str(turn.typed) for turn in self.recorded.turns[self.last : -1]]
        if all(answer == END_OF_INPUT for answer in answers_left):
            return ""
        what = stopped(self.run.status) if self.run.status else "ends"
        return f"The program {what}, but it should take another answer: {quoted(answers_left[0])}."

    def as_late_output(self, fault: Fault) -> PrintedReply | None:
        """The whole run as one reply, if the fault may be only that some lines come late."""
        takes_every_answer = len(self.replies) == len(self.expected) and self.ending.is_whole
        if fault.is_in_the_ending or not takes_every_answer:
            return None
        return late_output(self.replies, self.replies[fault.number], self.program)

    # --- Noting what was found ---

    def note_doubts(self, numbers: range) -> None:
        """Sort these replies into those that passed and those in doubt."""
        for number in numbers:
            if self.says_the_same[number]:
                self.passed.append(self.expected[number])
            else:
                self.add_doubt(self.doubt_about_reply(number), number)

    def note_fault(self, fault: Fault) -> None:
        reply = self.replies[fault.number]
        doubt = self.doubt_about_reply(fault.number)
        doubt = doubt._replace(has_failed=True, has_ended_wrongly=fault.is_in_the_ending)
        if reply.is_waiting:
            doubt = doubt._replace(printed=with_last_line(doubt.printed, reply))
        if fault.is_in_the_ending and self.ending.has_crashed:
            doubt = doubt._replace(crash=f"{self.run.trace}[it {self.run.crash_or_hang}]\n")
        self.add_doubt(doubt, fault.number)
        self.findings.fault(self.name, fault.why, self.shown(fault.number))

    def note_late_output(self, whole: PrintedReply, number: int) -> None:
        """Late lines are a doubt. In an exercise with no prompts, the same lines are a slip."""
        self.slips.add("timing", "", f"  {LATE}")
        if self.program.exercise.prompts or not says_the_same(whole, self.program):
            doubt = doubt_about(whole, self.program)
            self.add_doubt(doubt._replace(place=OUT_OF_TURN, why=LATE), number)

    def judge_ending(self, number: int) -> None:
        """Judge what comes after the last reply. A report shows the reply with this number."""
        self.note_slips_of_waiting()
        never_reached = self.expected[len(self.run.turns) :]
        unsaid = [line for reply in never_reached for line in reply.lines]
        if question := self.ending.question:
            why = f"It asks one more question: {quoted(question.shown)}."
            self.add_doubt(Doubt([], [question], place=AT_THE_END, why=why), number)
        elif any(self.program.exercise.due_in(reply) for reply in never_reached):
            self.findings.fault(self.name, left_out(unsaid[0]), self.shown(number))
        elif unsaid:
            self.add_doubt(
                Doubt(unsaid, [], place=AT_THE_END, why=why_in_doubt(unsaid, [])), number
            )
        elif self.run.status != self.recorded.status:
            self.note_another_status(number)
        self.findings.held(self.name)

    def note_slips_of_waiting(self) -> None:
        if self.run.has_paused:
            self.slips.add("ending", "pause", "  it waits for Enter between two answers")
        if len(self.run.turns) > len(self.recorded.turns):
            self.slips.add("ending", "late", "  it waits once more before it ends")
        if len(self.run.turns) < len(self.recorded.turns):
            self.slips.add("ending", "early", "  it ends before its input does")

    def note_another_status(self, number: int) -> None:
        """Another status in place of 0 is only a slip."""
        due, status = self.recorded.status, self.run.status
        if due:
            why = f"It must end with exit status {due}, not {status}."
            self.findings.fault(self.name, why, self.shown(number))
        else:
            self.slips.add("ending", "status", f"  it ends with exit status {status}, not 0")

    def doubt_about_reply(self, number: int) -> Doubt:
        doubt = doubt_about(self.replies[number], self.program)
        return doubt._replace(place=self.file, why=self.in_its_place(doubt.why))

    def add_doubt(self, doubt: Doubt, number: int) -> None:
        """Keep a reply that did not pass, for the teacher. The report shows the first."""
        if not self.doubts:
            self.findings.add(Finding(Kind.OTHER_WORDS, self.name, doubt.why, self.shown(number)))
        self.doubts.append(doubt)

    # --- Words for the report ---

    def in_its_place(self, why: str) -> str:
        return f"In the file {printable(self.file)}: {why}" if self.file else why

    def shown(self, number: int) -> str:
        """The report's view of a reply: the answers before it, and both of its sides."""
        recorded, printed = self.recorded.turns[number].printed, self.replies[number].text
        if self.ending.has_crashed and number == self.last:
            printed += self.run.trace
        first = max(number - MOST_ANSWERS - 1, 0)  # one more than is shown, to mark the gap
        answers = [] if self.file else [str(turn.typed) for turn in self.run.turns[first:number]]
        return both_replies(answers, as_printed(recorded), as_printed(printed))
