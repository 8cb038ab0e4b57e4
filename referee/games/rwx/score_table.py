"""What an RWX program's table must be, as far as it can be learnt from what the program shows."""

from __future__ import annotations

from decimal import Decimal
from typing import NamedTuple

from referee.following.runner import GameRunner
from referee.judging.findings import Kind
from referee.terminal.printable import printable

SIZE = 5


class Row(NamedTuple):
    name: str
    score: Decimal


def spelled(rows: list[Row]) -> str:
    return printable(", ".join(f"{name} {score}" for name, score in rows))


def deserves_a_place(score: Decimal, rows: list[Row]) -> bool:
    return len(rows) < SIZE or score > min(row.score for row in rows)


class KnownTable:
    """The program's table, as known so far. Ties may be in either order, and may enter or not."""

    def __init__(self, runner: GameRunner) -> None:
        self.runner = runner
        self.rows: list[Row] | None = None  # until the program first shows them
        self.best_passed_over = Decimal(0)  # of the wins before that which got no name prompt
        self.is_from_last_run = False
        self.has_been_seen = False
        self.has_pushed_out = False
        self.has_kept_out = False

    @property
    def names(self) -> list[str]:
        return [row.name.upper() for row in self.rows or []]

    def begin_run(self, may_have_saved: bool) -> None:
        self.is_from_last_run = may_have_saved
        if not may_have_saved:
            self.forget()

    def forget(self) -> None:
        self.rows, self.best_passed_over = None, Decimal(0)

    def would_keep_out(self, score: Decimal) -> bool:
        rows = self.rows or []
        return len(rows) == SIZE and all(row.score > score for row in rows)

    def passed_over(self, score: Decimal, rule: str) -> None:
        """Note a win that got no name prompt. If the win earned one, that breaks the rule."""
        if self.rows is None:
            self.best_passed_over = max(self.best_passed_over, score)
        elif deserves_a_place(score, self.rows):
            why = f"It asked for no name, but {score} must get a place in: {spelled(self.rows)}."
            self.runner.follower.broken(rule, why)
        else:
            self.has_kept_out = True

    def shown(self, rows: list[Row], entry: Row, is_first_try: bool) -> None:
        """Check the table that was shown after a new entry, and remember it."""
        is_sound = not is_first_try or self.check_first_try(rows, entry)
        if is_sound and self.check_in_itself(rows, entry):
            self.check_against_the_past(rows, entry)
        self.rows, self.is_from_last_run, self.has_been_seen = rows, False, True

    def check_first_try(self, rows: list[Row], entry: Row) -> bool:
        names = [row.name.upper() for row in rows]
        above = rows[: names.index(entry.name)] if entry.name in names else rows
        if any(row.score < entry.score for row in above):
            why = f"It put a lower score above {entry.name}, whose first-try win must go higher."
            self.runner.follower.broken("first-try", why)
            return False
        if any(row.score < entry.score for row in rows):
            self.runner.follower.note(Kind.HELD, "first-try")
        return True

    def check_in_itself(self, rows: list[Row], entry: Row) -> bool:
        name, score = entry
        rule, scores = "table", [row.score for row in rows]
        if len(rows) > SIZE:
            why = f"It shows {len(rows)} rows, but the table must hold only the top five."
        elif scores != sorted(scores, reverse=True):
            why = "It shows the scores out of order, but must show the best first."
        elif entry in rows or (len(rows) == SIZE and score == scores[-1]):
            return True
        elif any(row.name.upper() == name and row.score == score for row in rows):
            rule = "names"
            why = f"It shows the name as it was typed, but must use capitals: {name}."
        elif len(rows) == SIZE and score < scores[-1]:
            why = f"It asked for a name for {score}, but must ask only for the top five."
        else:
            why = f"It left out the new entry, but the table must show {name} with {score}."
        self.runner.follower.broken(rule, why)
        return False

    def check_against_the_past(self, rows: list[Row], entry: Row) -> None:
        follower, earlier = self.runner.follower, self.best_passed_over
        if self.rows is None:
            if earlier and deserves_a_place(earlier, rows):
                why = f"It asked for no name for an earlier {earlier}, which must get a place."
                follower.broken("table", why)
            return
        everyone = [*self.rows, entry]
        is_right = are_the_best_of(everyone, rows)
        if self.is_from_last_run and is_right:
            follower.note(Kind.HELD, "table-survives")
        elif self.is_from_last_run:  # a wrong table looks much the same as a lost one
            why = f"It lost rows, but must keep those of the last run: {spelled(self.rows)}."
            follower.note(Kind.FAULT, "table-survives", why, unless="table")
        elif is_right:
            self.has_pushed_out |= len(self.rows) == SIZE and entry in rows
        else:
            why = f"It shows other rows, but must show the best five of: {spelled(everyone)}."
            follower.broken("table", why)


def are_the_best_of(everyone: list[Row], rows: list[Row]) -> bool:
    best = sorted((row.score for row in everyone), reverse=True)[:SIZE]
    are_all_known = all(rows.count(row) <= everyone.count(row) for row in rows)
    return are_all_known and [row.score for row in rows] == best
