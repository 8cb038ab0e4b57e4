"""The rulings of one exercise: which of them holds for a case, and keeping a new one."""

from __future__ import annotations

import datetime
import fcntl
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from referee.judging.results import FAILED, Outcome, Result, Verdict
from referee.keeping import append_whole, write_whole
from referee.printable import both_replies
from referee.reports.files import as_cell
from referee.reports.outputs import writing
from referee.rulings.table import Ruling, Table
from referee.transcripts.evidence import sha256_of
from referee.transcripts.format import Malformed

NAME = "rulings.tsv"
LARGEST = 40 * 10**6  # bytes, or about 250,000 rulings
SHORT_DIGEST = 8  # characters


class Digests(NamedTuple):
    """What a new ruling on one case of one submission goes by."""

    digest: str  # of its output, if it ended normally
    work: str


class Rulings:
    """`cases` has a digest of each recorded case, by rule. Raises Malformed for a bad file."""

    def __init__(self, folder: Path, cases: Mapping[str, str]) -> None:
        self.path = folder / NAME
        self.cases = cases
        self.stamp: object = "unread"
        self.refresh()

    def refresh(self) -> None:
        try:
            with locked(self.path, fcntl.LOCK_SH):
                self.read_if_changed()
        except OSError as error:
            raise Malformed(self.path, 1, f"cannot be read: {error.strerror}") from None

    def read_if_changed(self) -> None:
        if (stamp := stamp_of(self.path)) == self.stamp:
            return
        if stamp and self.path.stat().st_size > LARGEST:
            raise Malformed(self.path, 1, f"it is over {LARGEST // 10**6} MB")
        data = self.path.read_bytes() if stamp else b""
        self.table = Table(self.path, data)
        # A line goes by its work. One from version 1 has none, and goes by its digest.
        self.by_key: dict[str, list[Ruling]] = defaultdict(list)
        self.by_digest: dict[str, dict[Outcome, dict[int, Ruling]]] = defaultdict(dict)
        for ruling in self.table.rulings():
            earlier = self.by_key[ruling.work or ruling.digest]
            if earlier and earlier[0].outcome is not ruling.outcome:
                raise self.table.bad(ruling.row, "an earlier line rules the other way on the same")
            self.take_in(ruling)
        self.can_append, self.stamp = data == self.table.written(), stamp

    def take_in(self, ruling: Ruling) -> None:
        self.by_key[ruling.work or ruling.digest].append(ruling)
        self.by_digest[ruling.digest].setdefault(ruling.outcome, {})[ruling.row] = ruling

    # --- Applying them ---

    def cases_in(self, result: Result) -> list[str]:
        """The rules that can be ruled on."""
        return [rule for rule in result.verdicts if rule in self.cases and result.contents]

    def digests_of(self, result: Result, rule: str) -> Digests:
        evidence = result.verdicts[rule].evidence
        digest = evidence.digest if evidence and evidence.has_ended_normally else ""
        return Digests(digest, sha256_of([self.cases[rule], result.contents]))

    def ruling_on(self, result: Result, rule: str) -> Ruling | None:
        """That on this work; or else that on the same output, unless two of those disagree."""
        evidence = result.verdicts[rule].evidence
        output = evidence.digest if evidence else "none"
        if own := self.by_key[self.digests_of(result, rule).work] or self.by_key[output]:
            return own[0]
        sides = [rulings for rulings in self.by_digest[output].values() if rulings]
        return next(iter(sides[0].values())) if len(sides) == 1 else None

    def applied_to(self, result: Result) -> Result:
        rulings = {rule: self.ruling_on(result, rule) for rule in self.cases_in(result)}
        changed = {rule: ruled(result.verdicts[rule], r) for rule, r in rulings.items() if r}
        return result._replace(verdicts=result.verdicts | changed)

    # --- Keeping them ---

    def save(self, result: Result, outcomes: Mapping[str, Outcome], shared: Set[str]) -> None:
        """Store these rulings on a submission's cases, each in the place of its earlier one.

        A line from version 1 is left to the others if its digest is `shared` in the class.
        """
        with writing(self.path), locked(self.path, fcntl.LOCK_EX):
            self.read_if_changed()
            end, self.stamp = len(self.table.rows), "unsaved"
            for rule, outcome in outcomes.items():
                old = self.ruling_on(result, rule)
                digests = self.digests_of(result, rule)
                is_its_own = old and not old.work and old.digest not in shared
                self.put(rule, outcome, digests, old.digest if old and is_its_own else digests.work)
            try:
                if self.can_append:
                    append_whole(self.path, self.table.written(end))
                else:
                    write_whole(self.path, self.table.written())
            except OSError:
                self.read_if_changed()  # so that no output has a ruling that was not kept
                raise
            self.can_append, self.stamp = True, stamp_of(self.path)

    def put(self, rule: str, outcome: Outcome, digests: Digests, old_key: str) -> None:
        earlier = self.by_key[old_key]
        if earlier and (earlier[0].work, earlier[0].outcome) == (digests.work, outcome):
            return
        for old in self.by_key.pop(old_key):
            del self.by_digest[old.digest][old.outcome][old.row]
            self.can_append = False
        cells = {"rule": as_cell(rule), "ruling": outcome.value, "date": str(datetime.date.today())}
        for row in [old.row for old in earlier] or [len(self.table.rows)]:
            self.table.put(row, cells | digests._asdict())
            self.take_in(Ruling(outcome, *digests, row))


def ruled(verdict: Verdict, ruling: Ruling) -> Verdict:
    """A case that the teacher fails shows every reply that did not pass."""
    does, dialogue = "passes", verdict.dialogue
    if ruling.outcome is FAILED:
        does = "fails"
        if verdict.replies:
            dialogue = "\n\n".join(both_replies(*pair) for pair in dict.fromkeys(verdict.replies))
    words = f"The teacher ruled that it {does} ({(ruling.work or ruling.digest)[:SHORT_DIGEST]})."
    return verdict._replace(outcome=ruling.outcome, dialogue=dialogue, ruling=words)


def stamp_of(path: Path) -> tuple[int, int, int] | None:
    """What changes whenever a file does, or None if there is no such file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


@contextmanager
def locked(path: Path, how: int) -> Iterator[None]:
    """The lock is on the file's folder, because a save may put a new file in its place."""
    descriptor = os.open(path.resolve().parent, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)
