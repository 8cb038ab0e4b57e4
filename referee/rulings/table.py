"""rulings.tsv, a stored format, read and written as a table. docs/rulings.md describes it."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from referee.judging.results import FAILED, PASSED, Outcome
from referee.transcripts.format import Malformed

COLUMNS = ["rule", "ruling", "date", "digest", "work", "wording"]
VERSION_1_COLUMNS = COLUMNS[:4]  # version 2 added `work`, and version 3 `wording`
DIGEST = re.compile("(?i)[0-9a-f]{64}")
SEPARATOR = re.compile(r'(?i)\bruling[" ]*([\t,;|])|([\t,;|])[" ]*ruling"?\r?$', re.MULTILINE)
# Version 1 added its lines with tabs whatever the others had, and took spaces for a separator too.
VERSION_1_LINE = re.compile(
    r'(?is)(.{0,999}?)(?<!\bnot)[\s,;"]+(?<!not )(passed|failed|ruling)[\s,;"]+'
    r'((?:(?!passed|failed).){0,99}?)[\s,;"]*([0-9a-f]{64}|digest)(?:[\s,;"]+(.*))?'
)


class Ruling(NamedTuple):
    outcome: Outcome
    digest: str
    work: str
    wording: str
    row: int  # in the table

    @property
    def key(self) -> str:
        """The digest that the line goes by. One from version 1 has only a `digest`."""
        return self.work or self.digest or self.wording


class Table:
    """Every cell of rulings.tsv, the teacher's own too. A bad line raises Malformed."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        data = data.lstrip(
            b"\0"
        )  # a crash can leave them anywhere; here they would pass for UTF-16
        encoding = json.detect_encoding(data)
        self.encoding = "utf-8" if encoding == "utf-8" else "utf-8-sig"  # to write it in
        if encoding.startswith("utf-16") and len(data) % 2:
            data = data.removesuffix(b"\0")
        try:
            text = data.decode(encoding, "surrogateescape").replace("\0", "")
        except UnicodeError:
            raise Malformed(path, 1, "it is damaged; save it as UTF-8") from None
        self.separator = found[1] or found[2] if (found := SEPARATOR.search(text)) else "\t"
        self.rows: list[list[str]] = []
        self.lines: list[int] = []  # on which each row starts
        self.take_in(text)
        self.find_the_headings()

    def take_in(self, text: str) -> None:
        reader, line = csv.reader(io.StringIO(text, newline=""), delimiter=self.separator), 1
        try:
            for row in reader:
                is_short = len(row) < len(VERSION_1_COLUMNS)
                found = is_short and VERSION_1_LINE.fullmatch(self.separator.join(row).strip())
                self.rows.append([c for c in found.groups() if c is not None] if found else row)
                self.lines.append(line)
                line = reader.line_num + 1
        except csv.Error as error:
            raise Malformed(self.path, line, f"it is no table: {error}") from None

    def find_the_headings(self) -> None:
        """Learn which column is which, and add any that is missing after all the others."""
        self.top = next((n for n, row in enumerate(self.rows) if is_a_heading(row)), -1)
        if self.top < 0:
            self.top = 0
            self.rows.insert(0, [*VERSION_1_COLUMNS])
            self.lines.insert(0, 1)
        heading = self.rows[self.top]
        names = [cell.strip().lower() for cell in heading]
        if twice := [name for name in COLUMNS if names.count(name) > 1]:
            raise Malformed(self.path, self.lines[self.top], f"two columns are named {twice[0]}")
        self.columns = {name: names.index(name) for name in COLUMNS if name in names}
        for name in (name for name in COLUMNS if name not in names):
            self.columns[name] = max(map(len, self.rows))
            self.put(self.top, {name: name})

    def rulings(self) -> Iterator[Ruling]:
        for number, row in enumerate(self.rows):
            word, digest, work = (self.cell(row, name) for name in ("ruling", "digest", "work"))
            # Before version 3, a teacher may have had a column of notes with this heading.
            wording = "" if digest or work else self.cell(row, "wording")
            digests = list(filter(None, [digest, work, wording]))
            is_a_title = number < self.top or not (word or digest or work)
            if is_a_heading(row) or (is_a_title and not DIGEST.search("".join(row))):
                continue
            if word not in (PASSED.value, FAILED.value):
                cause = f"the ruling must be passed or failed, and not {word[:40]!r}"
                raise self.bad(number, cause)
            if not (digests and all(map(DIGEST.fullmatch, digests))):
                raise self.bad(number, "a ruling needs its digests whole, of 64 digits each")
            if any("\n" in cell and DIGEST.search(cell) for cell in row):
                raise self.bad(number, "a quote is not closed, and takes in the lines after it")
            yield Ruling(Outcome(word), digest, work, wording, number)

    def bad(self, row: int, cause: str) -> Malformed:
        return Malformed(self.path, self.lines[row], f"{cause}; mend this line or delete it")

    def cell(self, row: list[str], name: str) -> str:
        return "".join(row[self.columns[name] :][:1]).strip().lower()

    def put(self, number: int, cells: Mapping[str, str]) -> None:
        """Set cells of a row by their headings. The row after the last is a new one."""
        if number == len(self.rows):
            self.rows.append([])
            self.lines.append(self.lines[-1] + 1)
        row = self.rows[number]
        for name, cell in cells.items():
            row += [""] * (self.columns[name] + 1 - len(row))
            row[self.columns[name]] = cell

    def written(self, start: int = 0) -> bytes:
        """The bytes of the file, from this row on."""
        # Before Python 3.13, a lone carriage return is quoted only if the line end has one too.
        lines: list[str] = []
        sheet = SimpleNamespace(write=lambda line: lines.append(line.removesuffix("\r\n") + "\n"))
        csv.writer(sheet, delimiter=self.separator).writerows(self.rows[start:])
        return "".join(lines).encode("utf-8" if start else self.encoding, "surrogateescape")


def is_a_heading(row: Sequence[str]) -> bool:
    names = {cell.strip().lower() for cell in row}.intersection(COLUMNS)
    return len(names) > 1 and not DIGEST.search("".join(row))
