"""Showing the teacher a screen of numbered rows, and reading the answer to it."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from referee.judging.results import Outcome
from referee.rulings.answers import FAIL, NO_LETTER, PASS, QUIT, SKIP, WHOLE, Answer, parse_answer
from referee.rulings.drawing import Drawing
from referee.terminal.keyboard import read_line
from referee.terminal.stopping import checkpoint

WholeCase = Callable[[int], list[str]]  # gives the lines of the dialogue behind a row's number
HEIGHT_IN_A_PIPE = 50  # lines
FRAME = 6  # lines of a screen for its title, a blank line, the help and the prompt


class Quit(Exception):
    """The teacher wants no more questions."""


class Row(NamedTuple):
    lines: list[str]
    ruling: Outcome | None = None  # that the teacher has already given


class Screen(NamedTuple):
    title: str
    head: list[str]  # the lines above the rows
    rows: list[Row]
    first_number: int = 1

    @property
    def numbers(self) -> range:
        return range(self.first_number, self.first_number + len(self.rows))


def is_at_a_terminal() -> bool:
    """Whether a person types the answers. A script's must not depend on the size of a window."""
    return bool(sys.stdin) and sys.stdin.isatty()


def rows_that_fit(head: Sequence[str], rows: Iterable[Row]) -> int:
    """How many of the first rows go on one screen. A row that is too long has one to itself."""
    height = HEIGHT_IN_A_PIPE
    if is_at_a_terminal():
        height = shutil.get_terminal_size(fallback=(80, HEIGHT_IN_A_PIPE)).lines
    room, count = height - FRAME - len(head), 0
    for row in rows:
        room -= len(row.lines)
        if room < 0:
            return max(count, 1)
        count += 1
    return count


class Questioner:
    """Shows screens and reads the answers. Any question may raise Quit."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.has_asked = False
        self.helps_shown: set[str] = set()

    def ask_for_a_ruling(self, screen: Screen, help_text: str, whole: WholeCase) -> Answer | None:
        """The teacher's p or f, with any numbers; or None if the screen is skipped."""
        self.show(screen)
        if help_text not in self.helps_shown:
            self.helps_shown.add(help_text)
            print(help_text)
        rulings = {number: row.ruling for number, row in zip(screen.numbers, screen.rows)}
        while True:
            answer = read_answer(screen, choices_for(screen), [PASS, FAIL, WHOLE])
            if answer.letter == WHOLE:
                for number in answer.numbers or screen.numbers:
                    print(*whole(number), sep="\n")
            elif answer.must_name_rows(rulings):
                print("That would overturn your rulings on some rows. Name the rows that you mean.")
            else:
                return None if answer.letter == SKIP else answer

    def ask_for_numbers(self, screen: Screen, choices: str) -> list[int]:
        """The numbers that the teacher names, or none if the screen is skipped."""
        self.show(screen)
        return read_answer(screen, choices, [NO_LETTER]).numbers

    def show(self, screen: Screen) -> None:
        self.has_asked = True
        lines = [line for row in screen.rows for line in row.lines]
        print(self.drawing.title_bar(screen.title), *screen.head, *lines, "", sep="\n")


def choices_for(screen: Screen) -> str:
    if len(screen.rows) == 1:
        return "p, f, w, s or q"
    first, second = screen.numbers[:2]
    return f"p, f, f {first} {second}, p {first} {second}, w {first}, s or q"


def read_answer(screen: Screen, choices: str, letters: Sequence[str]) -> Answer:
    """Ask until the answer is s, or starts with one of these letters. Raises Quit for q."""
    while True:
        print(f"[{choices}] ", end="", flush=True)
        line = read_line(checkpoint)  # which raises on Ctrl-C
        if line and not is_at_a_terminal():
            print()  # as the echo of Enter would
        answer = parse_answer(line or QUIT, screen.numbers)
        if answer and answer.letter in (*letters, SKIP, QUIT):
            print()
            if answer.letter == QUIT:
                raise Quit
            return answer
        print(f"That is not an answer. The rows are {screen.numbers[0]} to {screen.numbers[-1]}.")
