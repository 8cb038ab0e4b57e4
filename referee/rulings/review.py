"""--review, --review-failed and --appeal: showing a submission's cases, and asking for a ruling."""

from __future__ import annotations

import difflib
import os
import select
import shutil
import sys
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set

from referee.judging.results import FAILED, NOT_CHECKED, PASSED, RUNS, Outcome, Result
from referee.reports.files import as_cell
from referee.reports.text import coloured
from referee.rulings.side_by_side import replies_side_by_side, whole_side_by_side
from referee.rulings.store import Rulings
from referee.stopping import checkpoint

QUIT, SKIP, WHOLE = "q", "s", "w"
HELP = """\
  p, f   the cases all pass, or all fail      w  show the dialogues whole
  f 2 3  those fail, and the others pass      s  skip   q  stop asking"""
NARROWEST, WIDEST = 40, 160  # columns
LONGEST_ANSWER = 1000  # bytes


class NoSuchStudent(Exception):
    """--appeal names nobody in the class, or more than one."""


def name_meant_by(given: str, names: Sequence[str], ids: Mapping[str, str]) -> str:
    """The submission that has this name in the CSV, or failing that this id."""

    def is_given(text: str) -> bool:
        return composed(given) in (composed(text), composed(as_cell(text)))

    found = list(filter(is_given, names)) or [name for name in ids if is_given(ids[name])]
    if len(found) == 1:
        return found[0]
    close = found or difflib.get_close_matches(given, names)
    advice = f"; is it {' or '.join(map(repr, close))}?" if close else ""
    raise NoSuchStudent(f"--appeal {given!r} is not the name or id of one submission{advice}")


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


class Review:
    """`results` are by name, and as the referee gave them."""

    def __init__(self, rulings: Rulings, results: Mapping[str, Result], in_colour: bool) -> None:
        self.rulings = rulings
        self.results = results
        self.in_colour = in_colour
        self.answered: set[str] = set()  # the digests that have been ruled on in this review
        evidence = (v.evidence for result in results.values() for v in result.verdicts.values())
        times = Counter(each.digest for each in evidence if each)
        self.shared = {digest for digest in times if times[digest] > 1}

    def go_through(self, appeals: Sequence[str], outcomes: Set[Outcome]) -> None:
        """Ask about those who appeal, and then about the others' cases with these outcomes."""

        def cases_of(name: str) -> list[str]:
            result = self.rulings.applied_to(self.results[name])
            return self.appealed(result) if name in appeals else self.to_review(result, outcomes)

        waiting = [name for name in dict.fromkeys([*appeals, *self.results]) if cases_of(name)]
        for name in sorted(set(appeals) - set(waiting)):
            why = "passed every case" if self.results[name].contents else "has no file to read"
            print(f"There is nothing to rule on: {name} {why}.\n")
        if outcomes and not waiting:
            print("There is nothing to review.\n")
        for number, name in enumerate(waiting, start=1):
            self.rulings.refresh()  # somebody else may be reviewing too
            if not (cases := cases_of(name)):
                continue
            title, result = f"{number} of {len(waiting)}: {name}", self.results[name]
            question = Question(title, self.rulings.applied_to(result), cases, self.in_colour)
            question.show()
            if number == 1:
                print(HELP)
            answer = ask(title, len(cases), question.show_whole)
            print()
            if answer == QUIT:
                return
            if not isinstance(answer, str):
                self.rulings.save(result, dict(zip(cases, answer)), self.shared)
                for rule in cases:
                    self.answered.update(filter(None, self.rulings.digests_of(result, rule)))

    def appealed(self, result: Result) -> list[str]:
        verdicts = ((rule, result.verdicts[rule]) for rule in self.rulings.cases_in(result))
        return [rule for rule, v in verdicts if v.outcome is not PASSED or v.ruling]

    def to_review(self, result: Result, outcomes: Set[Outcome]) -> list[str]:
        """A doubt is asked about if there is a dialogue to read, and no cause to mend."""
        return [
            rule
            for rule in self.rulings.cases_in(result)
            if (verdict := result.verdicts[rule]).outcome in outcomes
            if verdict.outcome is FAILED or (verdict.evidence and not verdict.is_excused)
            if self.answered.isdisjoint(self.rulings.digests_of(result, rule))
        ]


class Question:
    """Some cases of one submission, numbered from 1."""

    def __init__(self, title: str, result: Result, cases: Sequence[str], in_colour: bool) -> None:
        self.title, self.result, self.in_colour = title, result, in_colour
        self.cases = dict(enumerate(cases, start=1))
        self.width = min(max(shutil.get_terminal_size().columns, NARROWEST), WIDEST)

    def show(self) -> None:
        verdicts = self.result.verdicts
        print(coloured(f"=== {self.title} ".ljust(self.width, "="), "1", self.in_colour))
        if RUNS in self.result.named(FAILED):
            print(
                *filter(None, [self.fitted(verdicts[RUNS].reason), verdicts[RUNS].dialogue]),
                sep="\n",
            )
        for number, rule in self.cases.items():
            print(self.heading(number))
            verdict = verdicts[rule]
            is_plain = verdict.outcome is NOT_CHECKED and verdict.replies and not verdict.is_excused
            if verdict.ruling and verdict.replies:
                print(self.fitted(verdict.ruling, "   "))
            elif not is_plain:
                state = verdict.ruling or f"{verdict.outcome.value.capitalize()}."
                print(self.fitted(f"{state} {verdict.reason}", "   "))
        replies = {number: verdicts[rule].replies for number, rule in self.cases.items()}
        print(*replies_side_by_side(replies, self.width, self.in_colour), sep="\n")

    def show_whole(self) -> None:
        for number, rule in self.cases.items():
            print(f"\n{self.heading(number)}")
            verdict = self.result.verdicts[rule]
            rows = verdict.evidence and whole_side_by_side(
                verdict.evidence, self.width, self.in_colour
            )
            print(*rows or [verdict.dialogue or "   There is no dialogue to show."], sep="\n")
        print()

    def heading(self, number: int) -> str:
        rule = self.cases[number]
        return self.fitted(f"{number}. {rule}: {self.result.rules[rule]}")

    def fitted(self, text: str, indent: str = "") -> str:
        words = " ".join(text.split())
        return textwrap.fill(words, self.width, initial_indent=indent, subsequent_indent="   ")


def ask(title: str, cases: int, show_whole: Callable[[], None]) -> list[Outcome] | str:
    """The ruling on each case, or SKIP or QUIT. Any other answer is asked for again."""
    choices = "p, f, f 1 2, w, s or q" if cases > 1 else "p, f, w, s or q"
    while True:
        print(f"{title} [{choices}] ", end="", flush=True)
        line = read_line()
        if line is None:
            print()
            return QUIT
        answer = understood(line, cases)
        if answer == WHOLE:
            show_whole()
        elif answer:
            return answer
        else:
            print(f"That is not an answer. The cases are 1 to {cases}.\n{HELP}")


def understood(line: str, cases: int) -> list[Outcome] | str | None:
    line = line.lower().strip()
    if line in (SKIP, QUIT, WHOLE):
        return line
    if line in ("p", "f"):
        return [PASSED if line == "p" else FAILED] * cases
    named = set(line[1:].replace(",", " ").split())
    numbers = [str(number) for number in range(1, cases + 1)]
    if line[:1] == "f" and named and named <= set(numbers):
        return [FAILED if number in named else PASSED for number in numbers]
    return None


def read_line() -> str | None:
    """From a terminal or a pipe, or None at the end. Ctrl-C is heeded while it waits."""
    line = b""
    while sys.stdin and not line.endswith(b"\n") and len(line) < LONGEST_ANSWER:
        checkpoint()
        if select.select([sys.stdin], [], [], 0.05)[0]:
            if not (byte := os.read(sys.stdin.fileno(), 1)):
                break
            line += byte
    if line and not sys.stdin.isatty():
        print()  # as the echo of Enter would
    return line.decode("utf-8-sig", "replace") if 0 < len(line) < LONGEST_ANSWER else None
