"""Asking the teacher about the cases of one student."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from referee.judging.results import FAILED, PASSED, RUNS, Verdict, distinct
from referee.reports.marks import mark
from referee.reports.text import folded
from referee.rulings.answers import Answer
from referee.rulings.review import Review
from referee.rulings.rulings_file import Subject
from referee.rulings.screens import Row, Screen, is_at_a_terminal, rows_that_fit

HELP = """\
  p, f      all pass, or all fail                          w 3  a whole dialogue
  p 1 2     those pass; the others stay as they are        s    skip
  f 3 5-7   those fail; the others stay as they are        q    stop asking"""
INDENT = "   "


class Appeals:
    """The questions on single students in a review. Any of them may raise Quit."""

    def __init__(self, review: Review) -> None:
        self.review = review
        self.rulings, self.drawing = review.rulings, review.drawing
        self.answered: set[str] = set()  # the digests of the cases ruled on in this review
        self.names_by_output: dict[str, set[str]] = defaultdict(set)  # by a case's digest
        for name, result in review.results.items():
            for verdict in result.verdicts.values():
                if verdict.evidence:
                    self.names_by_output[verdict.evidence.digest].add(name)

    def ask_about(self, names: Sequence[str]) -> None:
        """Ask about each case of these students that did not pass, or that has a ruling."""
        for name in dict.fromkeys(names):
            self.rulings.file.refresh()
            result = self.review.ruled(name)
            verdicts = {rule: result.verdicts[rule] for rule in self.rulings.cases_in(result)}
            cases = [
                rule
                for rule, verdict in verdicts.items()
                if verdict.outcome is not PASSED or verdict.ruling
            ]
            if cases:
                self.ask_about_cases(name, name, cases)
            else:
                why = "passed every case" if result.contents else "has no file to read"
                print(f"There is nothing to rule on: {name} {why}.\n")

    def ask_about_everyone_who_failed(self) -> None:
        names = [name for name in self.review.results if self.open_cases(name)]
        for number, name in enumerate(names, start=1):
            self.rulings.file.refresh()
            if cases := self.open_cases(name):
                self.ask_about_cases(f"{number} of {len(names)}: {name}", name, cases)

    def open_cases(self, name: str) -> list[str]:
        """A student's cases that did not pass, if one failed; less those just ruled on."""
        result = self.review.ruled(name)
        outcomes = {}
        for rule in self.rulings.cases_in(result):
            subject = self.rulings.subject_of(result, rule)
            if self.answered.isdisjoint([subject.work, subject.digest]):
                outcomes[rule] = result.verdicts[rule].outcome
        if FAILED not in outcomes.values():
            return []
        return [rule for rule, outcome in outcomes.items() if outcome is not PASSED]

    def ask_about_cases(self, title: str, name: str, cases: Sequence[str]) -> None:
        """Ask about these cases, and say what each answer does to the marks."""

        def whole(number: int) -> list[str]:
            return self.review.whole_case(name, cases[number - 1])

        for screen in self.screens_of(title, name, cases):
            if answer := self.review.questioner.ask_for_a_ruling(screen, HELP, whole):
                named = {cases[number - 1]: number for number in answer.numbers or screen.numbers}
                before = self.marks_at_stake(name)
                self.save_for_cases(answer, name, named)
                print(*moved_marks(name, before, self.marks_at_stake(name)), "", sep="\n")

    def save_for_cases(self, answer: Answer, name: str, numbers: dict[str, int]) -> None:
        """Store an answer for the cases that it names, which come with their numbers."""
        result = self.review.ruled(name)
        subjects: dict[Subject, int] = {}
        for rule, number in numbers.items():
            verdict = result.verdicts[rule]
            is_by_wordings = verdict.ruling and not self.rulings.on_case(result, rule)
            if is_by_wordings and verdict.outcome is answer.outcome:
                continue  # so that it still follows any second look at those wordings
            subject = self.rulings.subject_of(result, rule)
            if len(self.names_by_output[subject.version_1]) > 1:
                subject = subject._replace(version_1="")  # such a line is left to the others
            subjects[subject] = number
            self.answered.update({subject.work, subject.digest} - {""})
        self.review.save(answer, subjects)

    def marks_at_stake(self, name: str) -> dict[str, str]:
        """The mark of a student, and of all who do exactly the same in some case."""
        names = {name}
        for verdict in self.review.results[name].verdicts.values():
            if verdict.evidence and verdict.evidence.has_ended_normally:
                names |= self.names_by_output[verdict.evidence.digest]
        return {each: mark(self.review.ruled(each)) or "no mark" for each in sorted(names)}

    # --- Drawing the cases ---

    def screens_of(self, title: str, name: str, cases: Sequence[str]) -> list[Screen]:
        """The cases on as many screens as the terminal needs. A pipe gets one question."""
        head, rows = self.why_it_does_not_run(name), self.rows_of(name, cases)
        screens, first_number = [], 1
        while rows:
            size = rows_that_fit(head, rows) if is_at_a_terminal() else len(rows)
            screens.append(Screen(title, head, rows[:size], first_number))
            head, rows, first_number = [], rows[size:], first_number + size
        if len(screens) == 1:
            return screens
        return [
            screen._replace(title=f"{title}, screen {number} of {len(screens)}")
            for number, screen in enumerate(screens, start=1)
        ]

    def why_it_does_not_run(self, name: str) -> list[str]:
        result = self.review.results[name]
        if RUNS not in result.named(FAILED):
            return []
        verdict = result.verdicts[RUNS]
        lines = self.drawing.sentence(verdict.reason)
        for line in verdict.dialogue.splitlines():
            lines += folded(line, self.drawing.width)
        return [*lines, ""]

    def rows_of(self, name: str, cases: Sequence[str]) -> list[Row]:
        """Each case, with its replies that did not pass. A repeated wording is shown once."""
        ruled = self.review.ruled(name)
        first_shown_under: dict[object, int] = {}  # by a reply's identity
        rows = []
        for number, rule in enumerate(cases, start=1):
            verdict = ruled.verdicts[rule]
            if verdict.outcome is PASSED and not verdict.replies:
                lines = self.drawing.sentence(f"{number}. {rule}: {verdict.ruling}")
            else:
                lines = self.drawing.sentence(f"{number}. {rule}: {ruled.rules[rule]}")
                lines += self.state_of(self.review.results[name].verdicts[rule], verdict.ruling)
                lines += self.replies_of(verdict, number, first_shown_under)
            rows.append(Row(lines, verdict.outcome if verdict.ruling else None))
        return rows

    def state_of(self, unruled: Verdict, ruling: str) -> list[str]:
        """What the referee found, unless the replies show that, and then any ruling."""
        lines = []
        if not unruled.is_for_review:
            finding = f"{unruled.outcome.value.capitalize()}. {unruled.reason}"
            lines = self.drawing.sentence(finding, INDENT)
        return lines + self.drawing.sentence(ruling, INDENT)

    def replies_of(
        self, verdict: Verdict, number: int, first_shown_under: dict[object, int]
    ) -> list[str]:
        lines, earlier_cases = [], set()
        for pair in distinct(verdict.replies):
            shown_under = first_shown_under.setdefault(pair.identity, number)
            if shown_under == number:
                lines += self.drawing.recorded(pair, INDENT)
                lines += self.drawing.printed(f"{INDENT}printed", pair)
            else:
                earlier_cases.add(shown_under)
        if earlier_cases:
            numbers = ", ".join(map(str, sorted(earlier_cases)))
            lines += self.drawing.sentence(f"It has words shown under {numbers}.", INDENT)
        return lines


def moved_marks(name: str, before: dict[str, str], after: dict[str, str]) -> list[str]:
    """A line on the student's mark, and one on each other mark that moved with it."""
    lines = [f"{name}: the mark was {before[name]}, and is now {after[name]}."]
    for other in before:
        if other != name and before[other] != after[other]:
            change = f"was {before[other]}, and is now {after[other]}"
            lines.append(f"{other} prints exactly the same: the mark {change}.")
    return lines
