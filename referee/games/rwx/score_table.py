"""What an RWX program's table must be, as far as it can be learnt from what the program shows."""

from __future__ import annotations

from decimal import Decimal
from typing import NamedTuple

SIZE = 5


class Row(NamedTuple):
    name: str
    score: Decimal


class Problem(NamedTuple):
    rule: str
    why: str


def spelled(rows: list[Row]) -> str:
    return ", ".join(f"{name} {score}" for name, score in rows)


class KnownTable:
    """Equal scores may stand in either order, and a tie with fifth place may enter or not."""

    def __init__(self) -> None:
        self.rows: list[Row] | None = None  # until the program first shows them
        self.best_passed_over = Decimal(0)  # of the wins before that which got no name prompt
        self.is_from_last_run = False
        self.has_been_seen = False
        self.has_survived = False
        self.has_pushed_out = False
        self.has_kept_out = False

    def forget(self) -> None:
        """The program was stopped, and may not have saved."""
        self.rows, self.best_passed_over = None, Decimal(0)

    def would_keep_out(self, score: Decimal) -> bool:
        rows = self.rows or []
        return len(rows) == SIZE and all(held > score for _, held in rows)

    def passed_over(self, score: Decimal) -> Problem | None:
        """A win got no name prompt."""
        if self.rows is None:
            self.best_passed_over = max(self.best_passed_over, score)
        elif deserves_a_place(score, self.rows):
            why = f"{score} earns a place ({spelled(self.rows)}), but no name was asked."
            return Problem("table", why)
        else:
            self.has_kept_out = True
        return None

    def shown(self, rows: list[Row], entry: Row) -> Problem | None:
        """The table was shown after a new entry."""
        problem = problem_within(rows, entry) or self.problem_with_the_past(rows, entry)
        if self.rows is not None and entry in rows:
            self.has_survived |= self.is_from_last_run
            self.has_pushed_out |= len(self.rows) == SIZE and not self.is_from_last_run
        self.rows, self.is_from_last_run = rows, False
        self.has_been_seen = True
        return problem

    def problem_with_the_past(self, rows: list[Row], entry: Row) -> Problem | None:
        if self.rows is None:
            earlier = self.best_passed_over
            if earlier and deserves_a_place(earlier, rows):
                why = f"An earlier win of {earlier} earned a place, but no name was asked."
                return Problem("table", why)
            return None
        everyone = [*self.rows, entry]
        best = sorted((score for _, score in everyone), reverse=True)[:SIZE]
        if [score for _, score in rows] == best and all(
            rows.count(row) <= everyone.count(row) for row in rows
        ):
            return None
        if self.is_from_last_run:
            return Problem(
                "table-survives", f"The last run ended with this table: {spelled(self.rows)}."
            )
        return Problem("table", f"The table must be the best five of these: {spelled(everyone)}.")


def deserves_a_place(score: Decimal, rows: list[Row]) -> bool:
    return len(rows) < SIZE or score > min(held for _, held in rows)


def problem_within(rows: list[Row], entry: Row) -> Problem | None:
    name, score = entry
    scores = [held for _, held in rows]
    if len(rows) > SIZE:
        return Problem("table", f"The table holds the top five, but it shows {len(rows)} rows.")
    if scores != sorted(scores, reverse=True):
        return Problem("table", "The table must show the best score first.")
    if entry in rows or (len(rows) == SIZE and score == scores[-1]):
        return None
    if name in (shown.upper() for shown, held in rows if held == score):
        return Problem("names", f"A name is shown in capitals, as {name}.")
    if len(rows) == SIZE and score < scores[-1]:
        return Problem(
            "table", f"{score} is not good enough for the top five, so no name is asked for."
        )
    return Problem("table", f"The new entry, {name} with {score}, is missing from the table.")
