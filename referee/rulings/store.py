"""rulings.tsv, a stored format. docs/rulings.md describes it."""

from __future__ import annotations

import datetime
import fcntl
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from referee.judging.results import FAILED, PASSED, Outcome, Result, Verdict
from referee.keeping import write_whole
from referee.reports.files import as_cell
from referee.reports.outputs import writing
from referee.transcripts.format import Malformed

NAME = "rulings.tsv"
HEADER = "rule\truling\tdate\tdigest"
LARGEST = 20 * 10**6  # bytes, or about 200,000 rulings
GAP = re.compile(r'[\s,;"]+')  # between columns, however a spreadsheet or an editor saves them
DIGEST = re.compile("[0-9a-f]{64}")
SHORT_DIGEST = 8  # characters


class Rulings:
    """Those of one exercise, by digest. Raises Malformed for a file that cannot be read."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME
        self.by_digest: dict[str, Outcome] = {}
        self.read()

    def read(self) -> list[str]:
        """Take in the file as it is now, and return its lines."""
        lines, by_digest = self.lines(), dict[str, Outcome]()
        for number, line in enumerate(lines, start=1):
            if found := ruling_in(line):
                digest, outcome = found
                if by_digest.setdefault(digest, outcome) is not outcome:
                    cause = "an earlier line rules the other way on this digest; delete one of them"
                    raise Malformed(self.path, number, cause)
            elif words_of(line)[:4] not in ([], HEADER.split()):
                cause = "a ruling needs a rule, passed or failed, a date and a whole digest"
                raise Malformed(self.path, number, f"{cause}; mend this line or delete it")
        self.by_digest = by_digest
        return lines

    def lines(self) -> list[str]:
        try:
            with self.path.open("rb") as file:
                data = file.read(LARGEST + 1)
            if len(data) > LARGEST:
                raise Malformed(self.path, 1, f"it is over {LARGEST // 10**6} MB")
            return data.decode(json.detect_encoding(data), "surrogateescape").splitlines()
        except FileNotFoundError:
            return []
        except OSError as error:
            raise Malformed(self.path, 1, f"cannot be read: {error.strerror}") from None
        except UnicodeError:
            raise Malformed(self.path, 1, "it is damaged; save it as UTF-8") from None

    def save(self, new: Mapping[str, tuple[str, Outcome]]) -> None:
        """Store a rule and an outcome for each digest, in place of any earlier ruling on it."""
        today = datetime.date.today()
        with writing(self.path), locked(self.path.resolve().parent):
            lines = [line for line in self.read() if (ruling_in(line) or [""])[0] not in new]
            lines = lines or [HEADER]
            for digest, (rule, outcome) in new.items():
                lines.append(f"{as_cell(rule)}\t{outcome.value}\t{today}\t{digest}")
            write_whole(self.path, "\n".join([*lines, ""]).encode(errors="surrogateescape"))
            self.read()

    def applied_to(self, result: Result) -> Result:
        verdicts = {rule: self.ruled(verdict) for rule, verdict in result.verdicts.items()}
        return result._replace(verdicts=verdicts)

    def ruled(self, verdict: Verdict) -> Verdict:
        if not (verdict.evidence and (outcome := self.by_digest.get(verdict.evidence.digest))):
            return verdict
        does = "fails" if outcome is FAILED else "passes"
        ruling = f"The teacher ruled that it {does} ({verdict.evidence.digest[:SHORT_DIGEST]})."
        return verdict._replace(outcome=outcome, ruling=ruling)


def words_of(line: str) -> list[str]:
    return GAP.sub(" ", line).lower().split()


def ruling_in(line: str) -> tuple[str, Outcome] | None:
    """A line's digest and ruling. The rest is not read: a spreadsheet rewrites dates and names."""
    outcome = None
    for word in words_of(line):
        if word in (PASSED.value, FAILED.value):
            outcome = Outcome(word)
        elif outcome and DIGEST.fullmatch(word):
            return word, outcome
    return None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The lock is on the folder, because each save puts a new file in the old one's place."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
