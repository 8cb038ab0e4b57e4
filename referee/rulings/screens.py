"""Showing the teacher a screen of numbered rows, and reading the answer to it."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from referee.judging.results import FAILED, PASSED, Outcome
from referee.rulings.drawing import BOLD, Drawing
from referee.terminal.keyboard import read_line
from referee.terminal.stopping import checkpoint

WholeCase = Callable[[int], list[str]]  # gives the lines of the whole dialogue behind a row
TALLEST = 50  # lines on a screen
FRAME = 6  # of those, for its title, the help, the prompt and blank lines
HELP = """\
  p, f      all pass, or all fail                w 3  show a whole dialogue
  f 3 5-7   those fail, and the others pass      s  skip    q  stop asking"""


class Quit(Exception):
    """The teacher wants no more questions."""


class Question(NamedTuple):
    title: str
    head: list[str]  # the lines above the rows
    rows: list[list[str]]  # the lines of each


class Answer(NamedTuple):
    letter: str  # or "" for a number alone
    rows: list[int]  # counted from 0


def pages(head: Sequence[str], rows: Iterable[Sequence[str]]) -> list[int]:
    """How many rows go on each screen. One that is too long has a screen to itself."""
    counts, room = list[int](), 0
    for row in rows:
        if len(row) > room:
            counts, room = [*counts, 0], TALLEST - FRAME - len(head)
        counts[-1], room = counts[-1] + 1, room - len(row)
    return counts


class Questioner:
    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.shown = 0
        self.has_helped = False

    def show(self, screen: Question) -> None:
        self.shown += 1
        print(self.drawing.styled(self.drawing.rule(screen.title), BOLD))
        print(*screen.head, *(line for row in screen.rows for line in row), "", sep="\n")

    def outcomes(self, screen: Question, whole: WholeCase) -> list[Outcome]:
        """The teacher's ruling on each row, or none if the screen is skipped. May raise Quit."""
        self.show(screen)
        if not self.has_helped:
            self.has_helped = True
            print(HELP)
        rows = range(len(screen.rows))
        choices = "p, f, f 1 2, p 1 2, w 1, s or q" if rows[1:] else "p, f, w, s or q"
        while (answer := ask(screen, choices, ["p", "f", "w"])).letter == "w":
            print(*(line for row in answer.rows or rows for line in whole(row)), sep="\n")
        named, others = (PASSED, FAILED) if answer.letter == "p" else (FAILED, PASSED)
        chosen = set(answer.rows or rows)
        return [named if row in chosen else others for row in rows if answer.letter != "s"]

    def choice(self, screen: Question) -> list[int]:
        """The rows that the teacher names, or none if the screen is skipped. May raise Quit."""
        self.show(screen)
        return ask(screen, "a number, to open that student's appeal; s or q", [""]).rows


def ask(screen: Question, choices: str, letters: Sequence[str]) -> Answer:
    """Ask until the answer is s, or starts with one of these letters. Raises Quit for q."""
    while True:
        print(f"[{choices}] ", end="", flush=True)
        line = read_line(checkpoint)  # which raises on Ctrl-C
        if line and not sys.stdin.isatty():
            print()  # as the echo of Enter would
        answer = understood(line or "q", len(screen.rows))
        if answer and answer.letter in (*letters, "s", "q"):
            print()
            if answer.letter == "q":
                raise Quit
            return answer
        print(f"That is not an answer. The rows are 1 to {len(screen.rows)}.")


def understood(line: str, rows: int) -> Answer | None:
    """The answer on a line such as "f 3, 5-7", or None if it is none."""
    line = re.sub(r"\s*-\s*", "-", line.lower().strip("\ufeff \t\r\n"))
    letter = line[:1] if line[:1].isalpha() else ""
    named: list[int] = []
    for part in line.removeprefix(letter).replace(",", " ").split():
        span = re.fullmatch(r"([0-9]{1,5})(?:-([0-9]{1,5}))?", part)
        first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
        if letter in ("s", "q") or not 0 < first <= last <= rows:
            return None
        named += range(first - 1, last)
    return Answer(letter, named) if letter or named else None
