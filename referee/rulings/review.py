"""The teacher's review of a class: what its parts share, and the screens of wordings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import count

from referee.judging.results import Outcome, Result
from referee.rulings.answers import Answer
from referee.rulings.drawing import Drawing
from referee.rulings.rows import WordingRow, head_of, rows_by_reply, screen_of, sightings_in
from referee.rulings.rulings_file import Subject
from referee.rulings.screens import Questioner, rows_that_fit
from referee.rulings.store import Rulings

HELP = """\
  p, f      all pass, or all fail                          w 3  a whole dialogue
  f 3 5-7   those fail; other rows with no ruling pass     s    skip
  p 1 2     those pass; other rows with no ruling fail     q    stop asking"""


class Review:
    """Asks the teacher about a class's `results`, given by name. Any question may raise Quit."""

    def __init__(self, rulings: Rulings, results: Mapping[str, Result], in_colour: bool) -> None:
        self.rulings = rulings
        self.results = results  # as the referee gave them, before any ruling
        self.drawing = Drawing(in_colour)
        self.questioner = Questioner(self.drawing)

    def ruled(self, name: str) -> Result:
        return self.rulings.applied_to(self.results[name])

    def whole_case(self, name: str, rule: str) -> list[str]:
        """The lines that show one student's dialogue in one case."""
        verdict = self.results[name].verdicts[rule]
        title = self.drawing.sentence(f"{name}: {rule}")
        if verdict.evidence:
            return title + self.drawing.dialogue(verdict.evidence)
        return [*title, verdict.dialogue or "   There is no dialogue to show.", ""]

    def save(
        self,
        answer: Answer,
        named: Mapping[Subject, int],
        others: Sequence[Subject] = (),
    ) -> None:
        """Store an answer for the subjects that it names, which come with their rows' numbers.

        The `others` get the opposite, unless they have a ruling by now.
        """
        outcomes: dict[Subject, Outcome] = dict.fromkeys(named, answer.outcome)
        replaced = self.rulings.file.save(outcomes, dict.fromkeys(others, answer.opposite))
        for number in sorted({named[subject] for subject in replaced}):
            earlier = answer.opposite.value
            print(f"Row {number} was ruled {earlier} meanwhile. Your answer replaces that.\n")

    def ask_about_wordings(self, again: bool) -> None:
        """Show each wording in doubt once. With `again`, show those that have a ruling too."""
        asked: set[str] = set()
        for number in count(1):
            self.rulings.file.refresh()
            replies = rows_by_reply(sightings_in(self.results, self.rulings, again), asked)
            if not replies:
                return
            total = number - 1 + sum(map(self.screens_needed, replies))
            for row in self.ask_about_rows(f"{number} of {total}", replies[0]):
                asked.update(row.rules_by_digest)

    def screens_needed(self, rows: Sequence[WordingRow]) -> int:
        screen = screen_of(rows, head_of(rows), self.drawing)
        left, needed = screen.rows, 0
        while left:
            left = left[rows_that_fit(screen.head, left) :]
            needed += 1
        return needed

    def ask_about_rows(self, title: str, rows: Sequence[WordingRow]) -> Sequence[WordingRow]:
        """Ask about as many of these rows as fit on one screen, and return those."""
        head = head_of(rows)
        screen = screen_of(rows, head, self.drawing)
        size = rows_that_fit(screen.head, screen.rows)
        screen = screen._replace(title=title, rows=screen.rows[:size])

        def whole(number: int) -> list[str]:
            example = rows[number - 1].example(head)
            return self.whole_case(example.name, example.rule)

        if answer := self.questioner.ask_for_a_ruling(screen, HELP, whole):
            self.save_for_rows(answer, rows[:size])
        return rows[:size]

    def save_for_rows(self, answer: Answer, rows: Sequence[WordingRow]) -> None:
        named: dict[Subject, int] = {}
        others: list[Subject] = []
        for number, row in enumerate(rows, start=1):
            for digest, rule in row.rules_by_digest.items():
                subject = Subject(rule, wording=digest)
                if number in answer.numbers or not answer.numbers:
                    named[subject] = number
                else:
                    others.append(subject)
        self.save(answer, named, others)
