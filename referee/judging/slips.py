"""The second step, exactness: how each line that was understood differs from its text."""

from __future__ import annotations

import difflib
import re
from collections.abc import Hashable, Sequence

from rapidfuzz import fuzz

from referee.judging.meaning import Line, letters_of
from referee.printable import printable, quoted

MOST_OF_A_KIND = 8  # extra lines, or forms of one text; more would bury the rest


def squeezed(text: str) -> str:
    return re.sub(" +", " ", text.strip())


def is_blank(line: Line) -> bool:
    return not line.raw.strip(" \t\n")


def shape(line: Line) -> str:
    """What lines have in common when one statement printed them with different values."""
    return re.sub(r"\b[RWX]+\b|[\W\d_]+", "", line.words)


def marked(expected: str, printed: str) -> str:
    """One above the other, with a ^ under each difference."""
    if expected.count("\n") == printed.count("\n") == 1 and printed.endswith("\n"):
        expected, printed = expected[:-1], printed[:-1]
    expected, printed = printable(expected), printable(printed)
    marks = [" "] * (len(printed) + 1)
    for change, _, _, start, end in difflib.SequenceMatcher(None, expected, printed).get_opcodes():
        if change != "equal":
            end = max(end, start + 1)
            marks[start:end] = "^" * (end - start)
    carets = "".join(marks).rstrip()
    return f'    expected: "{expected}"\n     printed: "{printed}"\n{"":15}{carets}'


class Slips:
    """All of one program's slips of wording, each once."""

    def __init__(self, loose: bool, free_spacing: bool) -> None:
        self.loose = loose
        self.free_spacing = free_spacing or loose  # blank lines, indentation and runs of spaces
        self.kinds: dict[Hashable, dict[Hashable, str]] = {}
        self.only_spacing = True

    def add(self, kind: Hashable, form: Hashable, words: str, is_spacing: bool = False) -> None:
        forms = self.kinds.setdefault(kind, {})
        if len(forms) <= MOST_OF_A_KIND:
            forms.setdefault(form, words if len(forms) < MOST_OF_A_KIND else "    and more such")
        self.only_spacing &= is_spacing

    def is_forgiven(self, expected: str, printed: str) -> bool:
        if not self.free_spacing or squeezed(expected) != squeezed(printed):
            return False
        return self.loose or expected[-1] == printed[-1]  # a line's end, or a prompt's space

    def compare(self, line: Line) -> None:
        """A line against its own text and values, so that a wrong value is no slip."""
        assert line.text
        expected = line.text.template.format_map(dict(line.values))
        if expected == line.raw or self.is_forgiven(expected, line.raw):
            return
        cut = line.text.cut_values(line.words)
        rest = re.sub(r"[\d\s]+", "", cut[1] if cut else line.words)
        form = rest, "\x1b" in line.raw, line.raw.endswith("\n")
        self.differs(line.text, form, expected, line.raw)

    def differs(self, kind: Hashable, form: Hashable, expected: str, printed: str) -> None:
        if form not in self.kinds.get(kind, ()):
            is_spacing = squeezed(expected) == squeezed(printed)
            self.add(kind, form, marked(expected, printed), is_spacing)

    def extra(self, line: Line) -> None:
        if not is_blank(line):
            if not self.is_habit(line):
                self.add("extra", shape(line), f"  extra line: {quoted(line.raw)}")
        elif not self.free_spacing:
            self.add("blank", "", "  extra line: a blank one", is_spacing=True)

    def is_habit(self, line: Line) -> bool:
        """Whether the program has printed this extra line before."""
        return shape(line) in self.kinds.get("extra", ())

    def missing(self, *expected: str) -> None:
        more = f" and the {len(expected) - 1} lines after it" if len(expected) > 1 else ""
        self.add("missing", letters_of(expected[0]), f"     missing: {quoted(expected[0])}{more}")

    def misplaced(self, line: Line) -> None:
        self.add("order", line.text, f"out of order: {quoted(line.raw)}")

    def compare_block(self, expected: Sequence[str], lines: Sequence[Line]) -> None:
        """Lines with no meaning of their own, such as a banner. What comes before them is free."""
        lines = [line for line in lines if not is_blank(line)]
        if [line.raw for line in lines] == expected:
            return None
        wanted, printed = list(map(squeezed, expected)), [squeezed(line.words) for line in lines]
        partners: dict[int, int] = {}  # each expected line's place among the printed
        for change, a, b, c, d in difflib.SequenceMatcher(None, wanted, printed).get_opcodes():
            if change == "equal":
                partners.update(zip(range(a, b), range(c, d)))
                continue
            for index in range(a, b):
                likeness = {
                    place: fuzz.ratio(wanted[index].lower(), printed[place].lower())
                    for place in reversed(range(c, d))
                    if place not in partners.values()
                }
                if max(likeness.values(), default=0) >= 55:
                    partners[index] = max(likeness, key=likeness.__getitem__)
        if not partners:
            return self.missing(*expected)
        for index, text in enumerate(expected):
            if index not in partners:
                self.add(text, "missing", f"     missing: {quoted(text)}")
                continue
            raw = lines[partners[index]].raw
            raw = from_first_sight(raw) if index == 0 else raw
            if not self.is_forgiven(text, raw):
                self.differs(text, raw, text, raw)
        for place in range(min(partners.values()), len(lines)):
            if place not in partners.values():
                self.extra(lines[place])
        return None

    def __bool__(self) -> bool:
        return bool(self.kinds)

    def __str__(self) -> str:
        listed = [words for forms in self.kinds.values() for words in forms.values()]
        count = "There is 1 slip" if len(listed) == 1 else f"There are {len(listed)} slips"
        advice = " Only the spacing differs, which --loose forgives." if self.only_spacing else ""
        return "\n".join([f"{count} of wording.{advice}", *listed])


def from_first_sight(raw: str) -> str:
    """A game's first line, less the clearing of the screen that comes before it."""
    return re.sub(r"^(?:\x1b\[[0-9;]*[HJ]|\x1bc|\f)+", "", raw)
