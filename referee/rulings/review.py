"""The teacher's review: the screens of wordings, of one student's cases, and of the zeros."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count

from referee.judging.results import FAILED, PASSED, RUNS, Result, distinct
from referee.reports.marks import first_cause
from referee.rulings.drawing import Drawing
from referee.rulings.rows import Sighting, examples_of, open_rows, screen_of
from referee.rulings.screens import Question, Questioner, WholeCase, pages
from referee.rulings.store import Rulings, Subject


class Review:
    """Asks the teacher about a class's `results`, given by name. Any question may raise Quit."""

    def __init__(self, rulings: Rulings, results: Mapping[str, Result], in_colour: bool) -> None:
        self.rulings, self.results = rulings, results
        self.drawing = Drawing(in_colour)
        self.screens = Questioner(self.drawing)
        self.answered: set[str] = set()  # the digests of the cases ruled on in this review
        evidence = (v.evidence for result in results.values() for v in result.verdicts.values())
        times = Counter(each.digest for each in evidence if each)
        self.shared = {digest for digest in times if times[digest] > 1}

    def ruled(self, name: str) -> Result:
        return self.rulings.applied_to(self.results[name])

    def whole(self, name: str, rule: str) -> list[str]:
        """The lines that show one student's dialogue in one case."""
        verdict, title = self.results[name].verdicts[rule], self.drawing.sentence(f"{name}: {rule}")
        if verdict.evidence:
            return title + self.drawing.dialogue(verdict.evidence)
        return [*title, verdict.dialogue or "   There is no dialogue to show.", ""]

    def rule_on(self, screen: Question, subjects: Sequence[Subject], whole: WholeCase) -> bool:
        """Ask about a screen whose rows are these subjects. Returns whether it was answered."""
        outcomes = dict(zip(subjects, self.screens.outcomes(screen, whole)))
        for subject, other in self.rulings.save(outcomes).items() if outcomes else ():
            row = subjects.index(subject) + 1
            print(f"Row {row} was ruled {other.value} meanwhile. Your answer replaces that.\n")
        return bool(outcomes)

    # --- Wordings ---

    def ask_about_wordings(self, again: bool) -> None:
        asked: set[str] = set()
        for number in count(1):
            self.rulings.refresh()
            if not (replies := open_rows(self.results, self.rulings, asked, again)):
                return
            screens = [screen_of(rows, self.rulings, self.drawing) for rows in replies]
            size, *later = (size for screen in screens for size in pages(screen.head, screen.rows))
            title = f"{number} of {number + len(later)}"
            examples = examples_of(replies[0])[1][:size]
            self.ask_about_rows(Question(title, screens[0].head, screens[0].rows[:size]), examples)
            asked.update(example.wording.digest for example in examples)

    def ask_about_rows(self, screen: Question, examples: Sequence[Sighting]) -> None:
        subjects = [Subject(each.rule, wording=each.wording.digest) for each in examples]
        self.rule_on(screen, subjects, lambda row: self.whole(*examples[row][:2]))

    # --- One student's cases ---

    def ask_about_appeals(self, names: Sequence[str]) -> None:
        for name in dict.fromkeys(names):
            self.rulings.refresh()
            result = self.ruled(name)
            verdicts = {rule: result.verdicts[rule] for rule in self.rulings.cases_in(result)}
            if cases := [r for r, v in verdicts.items() if v.outcome is not PASSED or v.ruling]:
                self.ask_about_cases(name, name, cases)
            else:
                why = "passed every case" if result.contents else "has no file to read"
                print(f"There is nothing to rule on: {name} {why}.\n")

    def ask_about_failures(self) -> None:
        def cases_of(name: str) -> list[str]:
            result = self.ruled(name)
            outcomes = {
                rule: result.verdicts[rule].outcome
                for rule in self.rulings.cases_in(result)
                if (subject := self.rulings.subject_of(result, rule)).work not in self.answered
                if subject.digest not in self.answered
            }
            has_failed = FAILED in outcomes.values()
            return [rule for rule in outcomes if has_failed and outcomes[rule] is not PASSED]

        names = list(filter(cases_of, self.results))
        for number, name in enumerate(names, start=1):
            self.rulings.refresh()
            if cases := cases_of(name):
                self.ask_about_cases(f"{number} of {len(names)}: {name}", name, cases)

    def ask_about_cases(self, title: str, name: str, cases: Sequence[str]) -> None:
        result, head = self.results[name], []
        if RUNS in result.named(FAILED):
            runs = result.verdicts[RUNS]
            head = [*self.drawing.sentence(runs.reason), *runs.dialogue.splitlines(), ""]
        screen = Question(title, head, self.rows_of_cases(result, cases))
        # A line from version 1 is left to the others who have its digest.
        subjects = [self.rulings.subject_of(result, rule) for rule in cases]
        subjects = [s._replace(version_1="") if s.version_1 in self.shared else s for s in subjects]
        if self.rule_on(screen, subjects, lambda row: self.whole(name, cases[row])):
            self.answered.update(filter(None, (d for s in subjects for d in (s.digest, s.work))))

    def rows_of_cases(self, result: Result, cases: Sequence[str]) -> list[list[str]]:
        """Each case, with its replies that did not pass. A repeated wording is shown once."""
        drawing, rows, shown_in = self.drawing, [], dict[object, int]()
        for number, rule in enumerate(cases, start=1):
            verdict, ruling = result.verdicts[rule], self.rulings.ruled(result, rule).ruling
            lines = drawing.sentence(f"{number}. {rule}: {result.rules[rule]}")
            if not verdict.is_in_other_words:
                state = f"{verdict.outcome.value.capitalize()}. {verdict.reason}"
                lines += drawing.sentence(state, "   ")
            lines += drawing.sentence(ruling, "   ")
            earlier = sorted({shown_in.get(pair.identity, 0) for pair in verdict.replies} - {0})
            for pair in distinct(verdict.replies):
                if shown_in.setdefault(pair.identity, number) == number:
                    lines += [*drawing.recorded(pair, "   "), *drawing.printed("   printed", pair)]
            if earlier:
                lines += drawing.sentence(f"It has words shown under {str(earlier)[1:-1]}.", "   ")
            rows.append(lines)
        return rows

    # --- The last screen ---

    def ask_about_zeros(self) -> None:
        """List everyone who has 0 or no mark, and open the appeals that the teacher picks."""
        skipped: set[str] = set()
        while True:
            self.rulings.refresh()
            results = {name: self.ruled(name) for name in self.results if name not in skipped}
            causes = {name: cause for name in results if (cause := first_cause(results[name]))}
            if not (names := list(causes)):
                return
            rows = [self.drawing.labelled(f"{n}. {k}", [causes[k]]) for n, k in enumerate(names, 1)]
            size = pages([], rows)[0]
            chosen = self.screens.choice(Question("With 0 or no mark", [], rows[:size]))
            self.ask_about_appeals([names[row] for row in chosen])
            skipped.update([] if chosen else names[:size])
