"""Laying out replies and dialogues for the teacher. Students' text stays text, and fits."""

import difflib
import re
import shutil
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

import wcwidth

from referee.behaviour.lines import TOKEN, as_printed
from referee.judging.results import Evidence, ReplyPair
from referee.reports.text import coloured, folded
from referee.terminal.printable import in_brief, printable, without_scratch, without_traceback

BOLD, FAINT, YELLOW = "1", "2", "33"
NARROWEST, WIDEST = 40, 160  # columns
MARGIN = 21  # columns for a label, to the left of every reply
LONGEST_RUN = 3  # of lines that are alike, and all shown
LONGEST_ALIGNED = 300  # lines; longer replies are set row by row, since aligning is quadratic


class Drawing:
    """Fits replies and dialogues to the terminal's width. Its methods return what to print."""

    def __init__(self, in_colour: bool) -> None:
        self.in_colour = in_colour
        self.width = min(max(shutil.get_terminal_size().columns, NARROWEST), WIDEST)

    def styled(self, text: str, code: str) -> str:
        return coloured(text, code, self.in_colour)

    def rule(self, title: str) -> str:
        return wcwidth.ljust(f"=== {title} ", self.width, "=")

    def sentence(self, text: str, indent: str = "") -> list[str]:
        first, *rest = folded(" ".join(text.split()), self.width - 3)
        return [indent + first, *(f"   {line}" for line in rest)] if first else []

    def labelled(self, label: str, rows: Sequence[str], code: str = "") -> list[str]:
        """Some rows, with a label in the margin. A label that is too long stands above them."""
        pieces = [self.styled(p, code) for row in rows for p in folded(row, self.width - MARGIN)]
        above = self.sentence(label) if wcwidth.width(label) > MARGIN - 2 else []
        labels = [] if above else [label]
        lines = zip_longest(labels, pieces, fillvalue="")
        return [*above, *(wcwidth.ljust(left, MARGIN) + right for left, right in lines)]

    def recorded(self, pair: ReplyPair, indent: str = "", code: str = "") -> list[str]:
        """The answers that led to a reply, or its place, and then the recorded reply."""
        answers = ", ".join(printable(answer) or "Enter" for answer in pair.typed)
        label, text = (
            ("where", pair.place_in_words) if pair.place else ("typed", answers or "(nothing)")
        )
        reply = self.labelled(f"{indent}recorded", rows_in_brief(pair.recorded, pair), code)
        return [*self.labelled(indent + label, [text], code), *reply]

    def printed(self, label: str, pair: ReplyPair) -> list[str]:
        """The lines that show a printed reply, with a note on any value that is odd."""
        *lines, last = self.labelled(label, rows_in_brief(pair.printed, pair))
        if not (pair.wording and (oddities := pair.wording.oddities)):
            return [*lines, last]
        note = "<- " + in_brief([printable(each, 60) for each in oddities], 3, "; ")
        if wcwidth.width(last) + 4 + wcwidth.width(note) > self.width:
            return [*lines, last, *self.labelled("", [note], YELLOW)]
        return [*lines, f"{last}    {self.styled(note, YELLOW)}"]

    def dialogue(self, evidence: Evidence) -> list[str]:
        """A whole case, recorded and printed side by side. A * marks the rows that differ."""
        half = (self.width - len("* ") - len(" | ")) // 2
        shown = [f"  {'recorded':<{half}} | printed", f"  {'-' * half}-+-{'-' * half}"]
        for recorded, printed in evidence.parts:
            left, right, last = rows_of(recorded), rows_of(printed), []
            if left and right and left[-1].split()[-1:] == right[-1].split()[-1:]:  # the answer
                last = [(left.pop(), right.pop())]
            for old, new in [*aligned(left, right), *last]:
                for one, other in zip_longest(folded(old, half), folded(new, half), fillvalue=""):
                    row = f"{wcwidth.ljust(one, half)} | {other}".rstrip()
                    shown.append(self.styled(f"  {row}", FAINT) if old == new else f"* {row}")
        return [*shown, ""]


def rows_of(text: str) -> list[str]:
    """A text's rows as a person saw them, with colours dropped and other controls spelled out."""
    text = without_traceback(without_scratch(text))
    seen = map(as_printed, text.removesuffix("\n").split("\n") if text else [])
    return [printable(row, len(row)) for row in seen]


def rows_in_brief(text: str, pair: ReplyPair) -> list[str]:
    """The rows of one side of a reply. Of a long run that differs only in values, two are kept."""
    blanks = pair.wording.blanks if pair.wording else frozenset()

    def blanked(row: str) -> str:
        return re.sub(" +", " ", TOKEN.sub(lambda t: "\0" if t[0] in blanks else t[0], row)).strip()

    shown = []
    for form, run in groupby(rows_of(text), blanked):
        rows = list(run)
        if len(rows) > LONGEST_RUN and ("\0" in form or len(set(rows)) == 1):
            rows[2:] = [f"... and {len(rows) - 2} more like these"]
        shown += rows
    return shown or ["(nothing)"]


def aligned(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    """The rows in pairs, with those that are alike together."""
    if max(len(old), len(new)) > LONGEST_ALIGNED:
        yield from zip_longest(old, new, fillvalue="")
        return
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        yield from zip_longest(old[start:end], new[new_start:new_end], fillvalue="")
