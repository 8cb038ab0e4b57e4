"""--review and --review-failed: showing each submission's cases, and asking for a ruling."""

from __future__ import annotations

import os
import select
import shutil
import sys
import textwrap
from collections.abc import Mapping

from referee.judging.results import FAILED, NOT_CHECKED, PASSED, Evidence, Outcome, Result
from referee.reports.text import coloured
from referee.rulings.side_by_side import side_by_side
from referee.rulings.store import Rulings
from referee.stopping import checkpoint

QUIT, SKIP = "q", "s"
HELP = """\
  p      all the cases shown pass        s  leave this submission
  f      they all fail                   q  stop, and write the outputs
  f 2 3  those fail, and the others pass
  A * marks a line that differs, and a ? one that the reason quotes."""
NARROWEST, WIDEST = 40, 160  # columns
LONGEST_ANSWER = 1000  # bytes


class Review:
    def __init__(self, rulings: Rulings, with_failed: bool, in_colour: bool) -> None:
        self.rulings = rulings
        self.outcomes = {NOT_CHECKED, FAILED} if with_failed else {NOT_CHECKED}
        self.in_colour = in_colour
        self.answered: set[str] = set()  # the digests that have been ruled on in this review

    def go_through(self, results: Mapping[str, Result]) -> None:
        """`results` are by name, and as the referee gave them."""
        waiting = [(name, result) for name, result in results.items() if self.cases_of(result)]
        if not waiting:
            print("There is nothing to review.\n")
        for number, (name, result) in enumerate(waiting, start=1):
            self.rulings.read()  # somebody else may be reviewing too
            if not (cases := self.cases_of(result)):
                continue
            title = f"{number} of {len(waiting)}: {name}"
            self.show(title, self.rulings.applied_to(result), cases)
            if number == 1:
                print(HELP)
            answer = ask(title, len(cases))
            print()
            if answer == QUIT:
                return
            if not isinstance(answer, str):
                ruled = zip(cases.items(), answer)
                self.rulings.save({case.digest: (rule, how) for (rule, case), how in ruled})
                self.answered.update(case.digest for case in cases.values())

    def cases_of(self, result: Result) -> dict[str, Evidence]:
        return {
            rule: verdict.evidence
            for rule, verdict in self.rulings.applied_to(result).verdicts.items()
            if verdict.outcome in self.outcomes and verdict.evidence
            if verdict.evidence.digest not in self.answered
        }

    def show(self, title: str, result: Result, cases: Mapping[str, Evidence]) -> None:
        width = min(max(shutil.get_terminal_size().columns, NARROWEST), WIDEST)
        print(coloured(f"=== {title} ".ljust(width, "="), "1", self.in_colour))
        for number, (rule, evidence) in enumerate(cases.items(), start=1):
            verdict = result.verdicts[rule]
            heading = f"Case {number} of {len(cases)}, {rule}: {result.rules[rule]}"
            print("\n" + coloured(textwrap.fill(heading, width), "1", self.in_colour))
            reason = " ".join(f"{verdict.ruling} {verdict.reason}".split())
            print(
                textwrap.fill(f"{verdict.outcome.value.capitalize()}. {reason}", width), end="\n\n"
            )
            print(*side_by_side(evidence, verdict.reason, width, self.in_colour), sep="\n")
        print()


def ask(title: str, cases: int) -> list[Outcome] | str:
    """The ruling on each case, or SKIP or QUIT. Any other answer is asked for again."""
    choices = "p, f, f 1 2, s or q" if cases > 1 else "p, f, s or q"
    while True:
        print(f"{title} [{choices}] ", end="", flush=True)
        line = read_line()
        if line is None:
            print()
            return QUIT
        if answer := understood(line, cases):
            return answer
        print(f"That is not an answer. The cases are 1 to {cases}.\n{HELP}")


def understood(line: str, cases: int) -> list[Outcome] | str | None:
    line = line.lower().strip()
    if line in (SKIP, QUIT):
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
