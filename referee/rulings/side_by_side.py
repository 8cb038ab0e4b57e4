"""What was recorded and what was printed, side by side."""

from __future__ import annotations

import difflib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, zip_longest

from wcwidth import wcwidth

from referee.behaviour.lines import on_screen
from referee.judging.results import Evidence, ReplyPair
from referee.printable import in_brief, printable, without_scratch, without_traceback
from referee.reports.text import coloured

FAINT = "2"
LONGEST_ALIGNED = 300  # lines; longer replies are set row by row, since aligning is quadratic
MOST_ALIKE = 4  # rows in a run
GAP = " | "


def replies_side_by_side(
    replies: Mapping[int, Sequence[ReplyPair]], width: int, in_colour: bool
) -> list[str]:
    """The rows to print for these cases' replies, with each distinct pair once."""
    seen_in: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
    for number, pairs in replies.items():
        for typed, recorded, printed in pairs:
            answers = ", ".join(printable(answer) or "Enter" for answer in typed)
            seen_in[recorded, without_traceback(without_scratch(printed))].append((number, answers))
    if not seen_in:
        return []
    table = [("cases", "typed", "recorded", "printed")]
    for texts, uses in seen_in.items():
        numbers, answers_given = (list(dict.fromkeys(map(str, each))) for each in zip(*uses))
        start = " ".join(numbers), in_brief(answers_given, 3, "; ")
        for pair in without_long_runs(aligned(*(rows_of(t) or ["(nothing)"] for t in texts))):
            table.append((*start, *pair))
            start = "", ""
    needs = [max(map(columns, column)) for column in zip(*table)]
    widths = [min(need, width // 6) for need in needs[:2]]
    room = width - sum(widths) - 3 * len(GAP)
    widths.append(min(needs[2], max(room // 2, room - needs[3])))
    widths.append(room - widths[2])
    heading, *rows = (row for cells in table for row in set_in_columns(cells, widths))
    return ["", coloured(heading, FAINT, in_colour), *rows]


def whole_side_by_side(evidence: Evidence, width: int, in_colour: bool) -> list[str]:
    """The rows to print for one case. A * marks those that differ."""
    half = (width - len("* ") - len(GAP)) // 2
    shown = [f"  {'recorded':<{half}}{GAP}printed", f"  {'-' * half}-+-{'-' * half}"]
    for recorded, printed in evidence.parts:
        left, right, last = rows_of(recorded), rows_of(without_traceback(printed)), []
        if left and right and left[-1].split()[-1:] == right[-1].split()[-1:]:  # the same answer
            last = [(left.pop(), right.pop())]
        for old, new in [*aligned(left, right), *last]:
            for row in set_in_columns([old, new], [half, half]):
                shown.append(coloured(f"  {row}", FAINT, in_colour) if old == new else f"* {row}")
    return shown


def set_in_columns(cells: Sequence[str], widths: Sequence[int]) -> Iterator[str]:
    for pieces in zip_longest(*map(folded, cells, widths), fillvalue=""):
        padded = (piece + " " * (width - columns(piece)) for piece, width in zip(pieces, widths))
        yield GAP.join(padded).rstrip()


def without_long_runs(pairs: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Of many rows that are the same on both sides, or only repeat, just the first and last."""
    for _, run in groupby(pairs, key=lambda pair: pair[0] == pair[1] or pair):
        rows = list(run)
        if len(rows) > MOST_ALIKE:
            rows[1:-1] = [("...", f"... ({len(rows) - 2} more like these)")]
        yield from rows


def rows_of(text: str) -> list[str]:
    """What a person saw: no colour code, and any other control character spelled out."""
    seen = map(on_screen, text.removesuffix("\n").split("\n") if text else [])
    return [printable(row, len(row)) for row in seen]


def aligned(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    """The rows in pairs, with those that are alike together."""
    if max(len(old), len(new)) > LONGEST_ALIGNED:
        yield from zip_longest(old, new, fillvalue="")
        return
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        yield from zip_longest(old[start:end], new[new_start:new_end], fillvalue="")


def columns(text: str) -> int:
    return sum(max(wcwidth(character), 0) for character in text)


def folded(row: str, width: int) -> list[str]:
    """A row in pieces that fit, broken after a space where there is one. Nothing is dropped."""
    pieces, start = [], 0
    while start < len(row):
        end = min(start + width, len(row))
        while columns(row[start:end]) > width:
            end -= 1
        if end < len(row) and (space := row.rfind(" ", start + width // 2, end)) > 0:
            end = space + 1
        pieces.append(row[start:end])
        start = end
    return pieces or [""]
