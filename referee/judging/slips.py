"""Slips of wording: how a line differs from what it should be, each noted once."""

import difflib
import re
from collections import defaultdict
from collections.abc import Hashable

from referee.judging.findings import EXACT_TEXT, Finding, Findings, Kind
from referee.terminal.printable import printable, quoted, without_scratch

MOST_OF_A_KIND = 8  # extra lines, or forms of one text; more would bury the rest


def squeezed(text: str) -> str:
    return re.sub("[ \t]+", " ", text.strip(" \t\r\n"))


def loosely(text: str) -> str:
    """What --loose sees: no blank lines, and no spaces or tabs at the ends of lines or in runs."""
    return "\n".join(filter(None, map(squeezed, text.split("\n"))))


def contrast(expected: str, printed: str) -> str:
    """Two lines for a report, with an expected text above a printed one. Both come in quotes."""
    return f"\n    expected: {expected}\n     printed: {printed}"


def unclear(expected: str, printed: str) -> str:
    return f"It is not clear whether {quoted(printed)} means {quoted(expected)}."


def marked(expected: str, printed: str) -> str:
    """Three lines for a report: the expected text, the printed one, and a ^ at each difference."""
    if expected.count("\n") == printed.count("\n") == 1 and printed.endswith("\n"):
        expected, printed = expected[:-1], printed[:-1]
    expected, printed = printable(expected), printable(without_scratch(printed))
    marks = [" "] * (len(printed) + 1)
    for change, _, _, start, end in difflib.SequenceMatcher(None, expected, printed).get_opcodes():
        if change != "equal":
            end = max(end, start + 1)
            marks[start:end] = "^" * (end - start)
    carets = "".join(marks).rstrip()
    return f'    expected: "{expected}"\n     printed: "{printed}"\n{"":15}{carets}'


class Slips:
    """Notes one program's slips. A slip has a kind, such as a text, and a form of that kind."""

    def __init__(self, findings: Findings, loose: bool, free_spacing: bool = False) -> None:
        self.findings = findings
        self.loose = loose
        self.free_spacing = free_spacing or loose  # blank lines, indentation and runs of spaces
        self.forms: dict[Hashable, set[Hashable]] = defaultdict(set)

    def is_listed(self, kind: Hashable, form: Hashable) -> bool:
        return form in self.forms[kind] or len(self.forms[kind]) > MOST_OF_A_KIND

    def add(self, kind: Hashable, form: Hashable, words: str, is_spacing: bool = False) -> None:
        if not self.is_listed(kind, form):
            words = words if len(self.forms[kind]) < MOST_OF_A_KIND else "    and more such"
            self.findings.add(Finding(Kind.SPACING if is_spacing else Kind.SLIP, EXACT_TEXT, words))
            self.forms[kind].add(form)

    def is_forgiven(self, expected: str, printed: str) -> bool:
        if expected == printed:
            return True
        if not self.free_spacing or loosely(expected) != loosely(printed):
            return False
        return self.loose or expected[-1] == printed[-1]  # a line's end, or a prompt's space

    def differs(self, kind: Hashable, form: Hashable, expected: str, printed: str) -> None:
        if not (self.is_forgiven(expected, printed) or self.is_listed(kind, form)):
            is_spacing = loosely(expected) == loosely(printed)
            self.add(kind, form, marked(expected, printed), is_spacing)

    def extra(self, form: Hashable, printed: str) -> None:
        if squeezed(printed):
            self.add("extra", form, f"  extra line: {quoted(printed)}")
        elif not self.free_spacing:
            self.add("blank", "extra", "  extra line: a blank one", is_spacing=True)

    def is_habit(self, form: Hashable) -> bool:
        """Whether the program has printed this extra line before."""
        return form in self.forms["extra"]

    def missing(self, form: Hashable, expected: str, remark: str = "") -> None:
        self.add("missing", form, f"     missing: {quoted(expected)}{remark}")

    def misplaced(self, form: Hashable, printed: str) -> None:
        self.add("order", form, f"out of order: {quoted(printed)}")
