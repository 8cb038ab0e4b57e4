"""From the recorded dialogues and a program's runs to findings. No process is needed.

The work goes one way:

1. expected.py learns the exercise, and printed.py parses the program's replies.
2. habits.py finds what the program always prints, and roles.py which lines are overlooked.
3. case.py goes through one run. It puts two questions to each reply:
   - same_reply.py: does it say the same? If so, it passes.
   - contradiction.py: does it contradict the transcript? If so, the case fails.
4. Any other reply is in doubt. wordings.py gives it the wording that the teacher rules on.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from referee.behaviour.case import Case
from referee.behaviour.code_text import CodeText
from referee.behaviour.doubts import Doubt, recorded_lines_that_count
from referee.behaviour.expected import ExpectedOutput
from referee.behaviour.habits import Habits
from referee.behaviour.parsing import LineParser
from referee.behaviour.printed import PrintedOutput
from referee.behaviour.replies import ExpectedReply
from referee.behaviour.runs import Runs, is_exact
from referee.behaviour.wordings import wordings_of
from referee.judging.findings import EXACT_TEXT
from referee.judging.slips import Slips
from referee.submissions.lexing import Code


class Comparer(NamedTuple):
    """Compares one submission's runs with the exercise's, and adds to the slips' findings."""

    read_code: Callable[[], Sequence[Code]]
    slips: Slips
    exact_numbers: bool = False
    check_time: Callable[[], None] = lambda: None  # is called often, and raises to stop the work
    file: str = ""  # the name of the file that each run's last reply stands for, if it does

    def compare(self, recorded: Runs, played: Runs) -> None:
        """Judge each run against the recorded one. If all are exact, nothing is parsed."""
        exact = {name for name, run in played.items() if is_exact(recorded[name], run)}
        for name in exact:
            self.slips.findings.held(name)
            self.slips.findings.held(EXACT_TEXT)
        if len(exact) == len(played):
            return
        exercise = self.learn_exercise(recorded, played)
        habits = Habits(PrintedOutput(exercise, played))
        cases = [
            Case(name, recorded[name], run, habits, self.slips, self.file)
            for name, run in played.items()
            if name not in exact
        ]
        passed = [reply for name in exact for reply in exercise.cases[name]]
        for case in cases:
            case.judge()
            passed += case.passed
        self.keep_for_the_teacher(cases, passed, exercise)

    def learn_exercise(self, recorded: Runs, played: Runs) -> ExpectedOutput:
        """Parse the transcripts. Which of their words are values depends on the program too."""
        parser = LineParser(
            [run.turns for run in recorded.values()],
            [run.turns for run in played.values()],
            CodeText(self.read_code()),
            self.check_time,
        )
        return ExpectedOutput(recorded, parser, self.exact_numbers)

    def keep_for_the_teacher(
        self, cases: Sequence[Case], passed: Sequence[ExpectedReply], exercise: ExpectedOutput
    ) -> None:
        """Add each reply that did not pass to the findings, with its wording."""

        def in_recorded_words(reply: ExpectedReply) -> Doubt:
            lines = recorded_lines_that_count(reply, exercise)
            return Doubt(lines, lines, reply.typed, self.file)

        names = [case.name for case in cases for _ in case.doubts]
        doubts = [doubt for case in cases for doubt in case.doubts]
        wordings = wordings_of(doubts, map(in_recorded_words, passed), exercise)
        for name, doubt, wording in zip(names, doubts, wordings):
            self.slips.findings.replies[name].append(doubt.as_pair(wording))
