"""Laying out replies and dialogues for the teacher. Students' text stays text, and fits."""

import difflib
import re
import shutil
from collections.abc import Iterator, Sequence, Set
from itertools import groupby, zip_longest

import wcwidth

from referee.behaviour.lines import TOKEN, as_printed
from referee.judging.results import Evidence, ReplyPair
from referee.reports.text import coloured, folded
from referee.terminal.printable import in_brief, printable, without_scratch, without_traceback

BOLD, FAINT, YELLOW = "1", "2", "33"  # the terminal's codes for these styles
NARROWEST, WIDEST = 40, 160  # columns
MARGIN = 21  # columns for a label, to the left of every reply
LONGEST_IN_A_ROW = 400  # characters of one line; a whole dialogue shows more
LONGEST_RUN = 5  # of lines that are alike, and all shown
LONGEST_ALIGNED = 300  # lines; longer replies are set side by side, since aligning is quadratic
MOST_NOTES = 3
BLANK = "\0"


class Drawing:
    """Fits replies and dialogues to the terminal's width. Its methods return the lines to print."""

    def __init__(self, in_colour: bool) -> None:
        self.in_colour = in_colour
        self.width = min(max(shutil.get_terminal_size().columns, NARROWEST), WIDEST)

    def styled(self, text: str, style: str) -> str:
        return coloured(text, style, self.in_colour)

    def title_bar(self, title: str) -> str:
        return self.styled(wcwidth.ljust(f"=== {title} ", self.width, "="), BOLD)

    def sentence(self, text: str, indent: str = "") -> list[str]:
        """Some text that is folded to fit, with its further lines indented."""
        first, *others = folded(" ".join(text.split()), self.width - 3)
        if not first:
            return []
        return [indent + first, *(f"   {line}" for line in others)]

    def labelled(self, label: str, lines: Sequence[str], style: str = "") -> list[str]:
        """Some lines, with a label in the margin. A label that is too long stands above them."""
        pieces = []
        for line in lines:
            pieces += folded(line, self.width - MARGIN, LONGEST_IN_A_ROW)
        shown = []
        if wcwidth.width(label) > MARGIN - 2:
            shown, label = self.sentence(label), ""
        for piece in pieces:
            shown.append(wcwidth.ljust(label, MARGIN) + self.styled(piece, style))
            label = ""
        return shown

    def answers(self, pair: ReplyPair, indent: str = "", style: str = "") -> list[str]:
        """The answers that led to a reply, or else its place."""
        if pair.place:
            return self.labelled(f"{indent}where", [pair.place_in_words], style)
        typed = ", ".join(printable(answer) or "Enter" for answer in pair.typed)
        return self.labelled(f"{indent}typed", [typed or "(nothing)"], style)

    def recorded(self, pair: ReplyPair, indent: str = "", style: str = "") -> list[str]:
        """The answers that led to a reply, and then the recorded reply."""
        reply = self.labelled(f"{indent}recorded", lines_in_brief(pair.recorded, pair), style)
        return self.answers(pair, indent, style) + reply

    def printed(self, label: str, pair: ReplyPair) -> list[str]:
        """A printed reply, with its notes beside the last line or else below it."""
        *lines, last = self.labelled(label, lines_in_brief(pair.printed, pair))
        if not (pair.wording and pair.wording.notes):
            return [*lines, last]
        notes = [printable(note, 60) for note in pair.wording.notes]
        remark = "<- " + in_brief(notes, MOST_NOTES, "; ")
        if wcwidth.width(f"{last}    {remark}") > self.width:
            return [*lines, last, *self.labelled("", [remark], YELLOW)]
        return [*lines, f"{last}    {self.styled(remark, YELLOW)}"]

    def dialogue(self, evidence: Evidence) -> list[str]:
        """A whole case, recorded and printed side by side. A * marks the lines that differ."""
        half = (self.width - len("* ") - len(" | ")) // 2
        shown = [f"  {'recorded':<{half}} | printed", f"  {'-' * half}-+-{'-' * half}"]
        for part in evidence.parts:
            for recorded, printed in paired_lines(*part):
                pieces = zip_longest(folded(recorded, half), folded(printed, half), fillvalue="")
                for left, right in pieces:
                    line = f"{wcwidth.ljust(left, half)} | {right}".rstrip()
                    is_the_same = recorded == printed
                    shown.append(self.styled(f"  {line}", FAINT) if is_the_same else f"* {line}")
        return [*shown, ""]


def safe_lines(text: str) -> list[str]:
    """A text's lines as a person saw them, with colours dropped and other controls spelled out."""
    if not text:
        return []
    seen = as_printed(without_traceback(without_scratch(text)).removesuffix("\n"))
    return [printable(line, len(line)) for line in seen.split("\n")]


def lines_in_brief(text: str, pair: ReplyPair) -> list[str]:
    """The lines of one side of a reply.

    Of a long run that differs only in unremarkable values, just the first and the last are shown.
    """
    values = pair.wording.unremarkable_values if pair.wording else frozenset()
    shown = []
    for form, run in groupby(safe_lines(text), lambda line: with_blanks(line, values)):
        lines = list(run)
        is_alike = BLANK in form or len(set(lines)) == 1  # the rows of a picture must be the same
        if len(lines) > LONGEST_RUN and is_alike:
            lines[1:-1] = [f"... {len(lines) - 2} more like these"]
        shown += lines
    return shown or ["(nothing)"]


def with_blanks(line: str, values: Set[str]) -> str:
    """A line with a blank for each of these values, and without the spaces that pad them."""
    blanked = TOKEN.sub(lambda token: BLANK if token[0] in values else token[0], line)
    return re.sub(" +", " ", blanked).strip()


def paired_lines(recorded: str, printed: str) -> Iterator[tuple[str, str]]:
    """The lines of one turn in pairs. Last lines that end in the same answer go together."""
    left, right = safe_lines(recorded), safe_lines(printed)
    if left and right and left[-1].split()[-1:] == right[-1].split()[-1:]:
        yield from aligned(left[:-1], right[:-1])
        yield left[-1], right[-1]
    else:
        yield from aligned(left, right)


def aligned(left: list[str], right: list[str]) -> Iterator[tuple[str, str]]:
    """The lines in pairs, with those that are the same together."""
    if max(len(left), len(right)) > LONGEST_ALIGNED:
        yield from zip_longest(left, right, fillvalue="")
        return
    matcher = difflib.SequenceMatcher(None, left, right, autojunk=False)
    for _, start, end, right_start, right_end in matcher.get_opcodes():
        yield from zip_longest(left[start:end], right[right_start:right_end], fillvalue="")
