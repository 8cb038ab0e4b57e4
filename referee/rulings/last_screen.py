"""The last screen of a review, so that nobody loses a mark unseen."""

from __future__ import annotations

import re
from typing import NamedTuple

from referee.judging.results import FAILED, NOT_CHECKED, ReplyPair, Result
from referee.reports.marks import mark
from referee.rulings.appeals import Appeals
from referee.rulings.drawing import FAINT, Drawing, safe_lines
from referee.rulings.review import Review
from referee.rulings.screens import Row, Screen, rows_that_fit
from referee.terminal.printable import in_brief, printable

TITLE = "With 0 or no mark, or a failed case"
CHOICES = "a number, to open that student's appeal; s or q"
INDENT = "     "
MOST_LINES = 2  # of a reply
LONGEST_LINE = 110  # characters
# A line of a report's dialogue in which a compiler or a language names an error.
ERROR_LINE = re.compile(r"(?m)^    \| (.*(?:\w+Error\b|Exception\b|error:|undefined reference).*)")


class LostMark(NamedTuple):
    name: str
    result: Result  # after the rulings
    rule: str  # the first that cost the mark


def ask_about_lost_marks(review: Review, appeals: Appeals) -> None:
    """List those who have lost a mark, and open the appeals that the teacher picks."""
    skipped: set[str] = set()
    while True:
        review.rulings.file.refresh()
        losses = [loss for loss in lost_marks(review) if loss.name not in skipped]
        if not losses:
            return
        rows = [row_of(n, loss, review.drawing) for n, loss in enumerate(losses, start=1)]
        size = rows_that_fit([], rows)
        title = f"{TITLE}: {size} of {len(rows)}" if size < len(rows) else TITLE
        numbers = review.questioner.ask_for_numbers(Screen(title, [], rows[:size]), CHOICES)
        if numbers:
            appeals.ask_about([losses[number - 1].name for number in numbers])
        else:
            skipped.update(loss.name for loss in losses[:size])


def lost_marks(review: Review) -> list[LostMark]:
    """Those with 0 or no mark, and then those who failed a case that has no ruling."""
    without_a_mark, with_a_part = [], []
    for name in review.results:
        result = review.ruled(name)
        failed = result.named(FAILED)
        unruled = [rule for rule in failed if not result.verdicts[rule].ruling]
        if mark(result) == "":
            without_a_mark.append(LostMark(name, result, result.named(NOT_CHECKED)[0]))
        elif mark(result) == "0":
            without_a_mark.append(LostMark(name, result, failed[0]))
        elif cases := [rule for rule in unruled if rule in review.rulings.cases]:
            with_a_part.append(LostMark(name, result, cases[0]))
    return without_a_mark + with_a_part


def row_of(number: int, loss: LostMark, drawing: Drawing) -> Row:
    cause = f"[{mark(loss.result) or 'no mark'}] {loss.rule}: {cause_of(loss)}"
    lines = drawing.labelled(f"{number}. {loss.name}", [cause])
    if pair := failed_reply(loss):
        lines += drawing.answers(pair, INDENT, FAINT)
        lines += drawing.labelled(f"{INDENT}printed", telling_lines(pair))
    if others := loss.result.passed_over:
        lines += drawing.labelled(f"{INDENT}passed over", [printable(in_brief(others))])
    return Row(lines)


def cause_of(loss: LostMark) -> str:
    """One line on why the rule did not pass, with any remedy."""
    verdict = loss.result.verdicts[loss.rule]
    if verdict.is_for_review and verdict.outcome is NOT_CHECKED:
        return "A wording has no ruling yet."
    error = ERROR_LINE.search(verdict.dialogue)
    if error and verdict.outcome is FAILED and not verdict.ruling:
        return error[1].strip()
    return verdict.explanation.partition("\n")[0]


def failed_reply(loss: LostMark) -> ReplyPair | None:
    verdict = loss.result.verdicts[loss.rule]
    if verdict.outcome is not FAILED or not verdict.replies:
        return None
    return next((pair for pair in verdict.replies if pair.has_failed), verdict.replies[-1])


def telling_lines(pair: ReplyPair) -> list[str]:
    """The first printed lines that the recorded reply lacks, or else the last that were printed."""
    printed, recorded = safe_lines(pair.printed), set(safe_lines(pair.recorded))
    lines = [line for line in printed if line not in recorded][:MOST_LINES] or printed[-MOST_LINES:]
    return [printable(line, LONGEST_LINE) for line in lines] or ["(nothing)"]
