"""rulings.tsv, a stored format, read and written as a table. docs/files.md describes it."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from referee.judging.results import FAILED, PASSED, Outcome
from referee.rulings.index import Ruling
from referee.transcripts.format import Malformed

COLUMNS = ["rule", "ruling", "date", "digest", "work", "wording"]
VERSION_1_COLUMNS = COLUMNS[:4]  # version 2 added `work`, and version 3 `wording`
DIGEST = re.compile("(?i)[0-9a-f]{64}")
# The separator is the one that follows the heading `ruling`, or comes before it if that is last.
SEPARATOR = re.compile(r'(?i)\bruling[" ]*([\t,;|])|([\t,;|])[" ]*ruling"?\r?$', re.MULTILINE)
# Version 1 added its lines with tabs whatever the others had, and took spaces for a separator too.
VERSION_1_LINE = re.compile(
    r"(?is)(.{0,999}?)"  # the rule
    r'(?<!\bnot)[\s,;"]+(?<!not )(passed|failed|ruling)[\s,;"]+'  # the ruling, or its heading
    r'((?:(?!passed|failed).){0,99}?)[\s,;"]*'  # the date
    r"([0-9a-f]{64}|digest)"  # the digest, or its heading
    r'(?:[\s,;"]+(.*))?'  # any note of the teacher's
)


class Table:
    """Every cell of rulings.tsv, the teacher's own too. A bad line raises Malformed."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        text = self.decoded(data)
        found = SEPARATOR.search(text)
        self.separator = (found[1] or found[2]) if found else "\t"
        self.rows: list[list[str]] = []
        self.line_numbers: list[int] = []  # on which each row starts, since a cell may span lines
        self.read_rows(text)
        self.heading_row = self.find_the_heading()
        self.columns: dict[str, int] = {}  # the place of each of ours, by its name
        self.find_the_columns()

    # --- Reading ---

    def decoded(self, data: bytes) -> str:
        """The file's text, less the zero bytes that a crash can leave. Notes how to write it."""
        data = data.lstrip(b"\0")  # at the start, they would pass for UTF-16
        encoding = json.detect_encoding(data)
        self.encoding_to_write = "utf-8" if encoding == "utf-8" else "utf-8-sig"
        if encoding.startswith("utf-16") and len(data) % 2:
            data = data.removesuffix(b"\0")
        try:
            return data.decode(encoding, "surrogateescape").replace("\0", "")
        except UnicodeError:
            raise Malformed(self.path, 1, "it is damaged; save it as UTF-8") from None

    def read_rows(self, text: str) -> None:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=self.separator)
        line_number = 1
        try:
            for row in reader:
                self.rows.append(self.as_version_1(row) or row)
                self.line_numbers.append(line_number)
                line_number = reader.line_num + 1
        except csv.Error as error:
            raise Malformed(self.path, line_number, f"it is no table: {error}") from None

    def as_version_1(self, row: list[str]) -> list[str] | None:
        """The cells of a row that is too short, if it is a line of version 1; or else None."""
        if len(row) >= len(VERSION_1_COLUMNS):
            return None
        found = VERSION_1_LINE.fullmatch(self.separator.join(row).strip())
        return [cell for cell in found.groups() if cell is not None] if found else None

    def find_the_heading(self) -> int:
        """The number of the row of headings. If there is none, that of version 1 is put on top."""
        for number, row in enumerate(self.rows):
            if is_a_heading(row):
                return number
        self.rows.insert(0, list(VERSION_1_COLUMNS))
        self.line_numbers.insert(0, 1)
        return 0

    def find_the_columns(self) -> None:
        """Learn which column is which, and add any that is missing after all the others."""
        headings = [cell.strip().lower() for cell in self.rows[self.heading_row]]
        for name in COLUMNS:
            if headings.count(name) > 1:
                line_number = self.line_numbers[self.heading_row]
                raise Malformed(self.path, line_number, f"two columns are named {name}")
            if name in headings:
                self.columns[name] = headings.index(name)
            else:
                self.columns[name] = max(map(len, self.rows))
                self.put(self.heading_row, {name: name})

    def rulings(self) -> Iterator[Ruling]:
        for number in range(len(self.rows)):
            if self.holds_a_ruling(number):
                yield self.ruling_in(number)

    def holds_a_ruling(self, number: int) -> bool:
        """Whether a row is meant as a ruling, and is no heading, title or empty row."""
        row = self.rows[number]
        if DIGEST.search("".join(row)):
            return True
        if number < self.heading_row or is_a_heading(row):
            return False
        return any(self.cell(number, name) for name in ("ruling", "digest", "work"))

    def ruling_in(self, number: int) -> Ruling:
        word = self.cell(number, "ruling")
        if word not in (PASSED.value, FAILED.value):
            raise self.bad(number, f"the ruling must be passed or failed, and not {word[:40]!r}")
        digest, work = self.cell(number, "digest"), self.cell(number, "work")
        # Before version 3, a teacher may have had a column of notes with this heading.
        wording = "" if digest or work else self.cell(number, "wording")
        digests = [each for each in (digest, work, wording) if each]
        if not (digests and all(map(DIGEST.fullmatch, digests))):
            raise self.bad(number, "a ruling needs its digests whole, of 64 digits each")
        if any("\n" in cell and DIGEST.search(cell) for cell in self.rows[number]):
            raise self.bad(number, "a quote is not closed, and takes in the lines after it")
        return Ruling(Outcome(word), digest, work, wording, number)

    def cell(self, number: int, name: str) -> str:
        """A cell of the row with this number, in lower case; or "" if the row is too short."""
        row, column = self.rows[number], self.columns[name]
        return row[column].strip().lower() if column < len(row) else ""

    def bad(self, number: int, cause: str) -> Malformed:
        line_number = self.line_numbers[number]
        return Malformed(self.path, line_number, f"{cause}; mend this line or delete it")

    # --- Writing ---

    def put(self, number: int, cells: Mapping[str, str]) -> None:
        """Set cells of a row by their headings. The row after the last is a new one."""
        if number == len(self.rows):
            self.rows.append([])
            self.line_numbers.append(self.line_numbers[-1] + 1)
        row = self.rows[number]
        for name, cell in cells.items():
            column = self.columns[name]
            row += [""] * (column + 1 - len(row))
            row[column] = cell

    def written(self, first_row: int = 0) -> bytes:
        """The bytes of the file, from this row on."""
        text = "".join(map(self.line_of, self.rows[first_row:]))
        encoding = self.encoding_to_write if first_row == 0 else "utf-8"  # with no second BOM
        return text.encode(encoding, "surrogateescape")

    def line_of(self, row: Sequence[str]) -> str:
        # Before Python 3.13, a lone carriage return is quoted only if the line end has one too.
        line = io.StringIO()
        csv.writer(line, delimiter=self.separator, lineterminator="\r\n").writerow(row)
        return line.getvalue().removesuffix("\r\n") + "\n"


def is_a_heading(row: Sequence[str]) -> bool:
    names = {cell.strip().lower() for cell in row}.intersection(COLUMNS)
    return len(names) > 1 and not DIGEST.search("".join(row))
