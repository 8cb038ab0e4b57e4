"""The line that the teacher types at a screen, and the rulings that it stands for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from referee.judging.results import FAILED, PASSED, Outcome

PASS, FAIL, WHOLE, SKIP, QUIT = "p", "f", "w", "s", "q"
NO_LETTER = ""  # the answer is only numbers


class Answer(NamedTuple):
    letter: str
    numbers: list[int]  # of the rows that it names

    @property
    def outcome(self) -> Outcome:
        return PASSED if self.letter == PASS else FAILED

    @property
    def opposite(self) -> Outcome:
        return FAILED if self.letter == PASS else PASSED

    def must_name_rows(self, rulings: Mapping[int, Outcome | None]) -> bool:
        """Whether this is a bare p or f that would overturn the rulings on some rows, not all."""
        if self.numbers or self.letter not in (PASS, FAIL):
            return False
        overturned = [number for number, ruling in rulings.items() if ruling is self.opposite]
        return 0 < len(overturned) < len(rulings)


def parse_answer(line: str, rows: range) -> Answer | None:
    """The answer on a line such as "f 3, 5-7", or None if it is none for these rows."""
    line = re.sub(r"\s*-\s*", "-", line.lower().strip("\ufeff \t\r\n"))
    letter = line[:1] if line[:1].isalpha() else NO_LETTER
    numbers: list[int] = []
    for part in line.removeprefix(letter).replace(",", " ").split():
        span = re.fullmatch(r"([0-9]{1,5})(?:-([0-9]{1,5}))?", part)
        if not span:
            return None
        first, last = int(span[1]), int(span[2] or span[1])
        if first > last or first not in rows or last not in rows:
            return None
        numbers += range(first, last + 1)
    if numbers and letter in (SKIP, QUIT):
        return None
    return Answer(letter, numbers) if letter or numbers else None
