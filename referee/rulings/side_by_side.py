"""A case's recorded and printed dialogue, whole and side by side."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from itertools import zip_longest

from wcwidth import wcwidth

from referee.behaviour.lines import on_screen
from referee.judging.results import Evidence
from referee.printable import printable, without_traceback
from referee.reports.text import coloured

SAME, DIFFERENT, IN_QUESTION = " ", "*", "?"
COLOURS = {SAME: "2", DIFFERENT: "", IN_QUESTION: "1;33"}  # faint; plain; bold yellow
LONGEST_ALIGNED = 300  # lines; longer replies are set row by row, since aligning is quadratic


def side_by_side(evidence: Evidence, reason: str, width: int, in_colour: bool) -> list[str]:
    """The rows to print. Lines that differ are marked, and more so if the reason quotes them."""
    half = (width - len("* ") - len(" | ")) // 2
    shown = [f"  {'recorded':<{half}} | printed", f"  {'-' * half}-+-{'-' * half}"]
    for recorded, printed in evidence.parts:
        for old, new in aligned(rows_of(recorded), rows_of(without_traceback(printed))):
            is_quoted = any(row and f'"{row}"' in reason for row in (old, new))
            mark = SAME if old == new else IN_QUESTION if is_quoted else DIFFERENT
            for left, right in zip_longest(folded(old, half), folded(new, half), fillvalue=""):
                row = f"{mark} {left}{' ' * (half - columns(left))} | {right}".rstrip()
                shown.append(coloured(row, COLOURS[mark], in_colour))
    return shown


def rows_of(text: str) -> list[str]:
    """What a person saw: no colour code, and any other control character spelled out."""
    seen = map(on_screen, text.removesuffix("\n").split("\n") if text else [])
    return [printable(row, len(row)) for row in seen]


def aligned(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    """The rows of one part in pairs. Last rows that end in the same answer go together."""
    if max(len(old), len(new)) > LONGEST_ALIGNED:
        yield from zip_longest(old, new, fillvalue="")
        return
    last = []
    if old and new and old[-1].split()[-1:] == new[-1].split()[-1:]:
        last, old, new = [(old[-1], new[-1])], old[:-1], new[:-1]
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        yield from zip_longest(old[start:end], new[new_start:new_end], fillvalue="")
    yield from last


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
