"""Reading and saving rulings.tsv, while other people may be doing so too."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from referee.judging.results import Outcome
from referee.reports.files import as_cell
from referee.reports.keeping import contents_of
from referee.reports.outputs import check_folder_takes, writing
from referee.rulings.index import Ruling, RulingIndex
from referee.rulings.table import Table
from referee.transcripts.format import Malformed
from referee.transcripts.whole_files import append_whole, write_whole

FILE_NAME = "rulings.tsv"
LARGEST_TABLE = 40 * 10**6  # bytes, or about 250,000 rulings


class Subject(NamedTuple):
    """What one ruling is on: a case of one submission, or else a wording."""

    rule: str  # the name of the case, for the teacher to read
    digest: str = ""  # of the case's output, if it ended normally
    work: str = ""
    wording: str = ""
    version_1: str = ""  # the digest of a line from version 1 that the ruling may take over

    @property
    def key(self) -> str:
        return self.work or self.wording


class FileState(NamedTuple):
    """Some facts about a file that change whenever it does. All are 0 if there is no file."""

    inode: int = 0
    size: int = 0
    changed: int = 0


class RulingsFile:
    """The file in an exercise's folder, and an index of it. Reading may raise Malformed."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.state: FileState | None = None  # of the file that the table matches, if it does
        self.can_append: bool | None = None  # or None until a save needs to know
        self.refresh()

    def refresh(self) -> None:
        """Catch up with what others have saved."""
        try:
            with self.held():
                self.read_if_changed()
        except OSError as error:
            raise Malformed(self.path, 1, f"cannot be read: {error.strerror}") from None

    def held(self) -> AbstractContextManager[None]:
        """A `with` block during which no review can save a ruling."""
        return locked(self.path, fcntl.LOCK_SH)

    def check_writable(self) -> None:
        """Raise CannotWrite unless a ruling could be saved."""
        check_folder_takes(self.path.resolve())
        with writing(self.path), suppress(FileNotFoundError):
            self.path.open("r+b").close()

    def read_if_changed(self) -> None:
        """Read the file anew. If it has become malformed, the last good table stays."""
        state = state_of(self.path)
        if state == self.state:
            return
        if state.size > LARGEST_TABLE:
            raise Malformed(self.path, 1, f"it is over {LARGEST_TABLE // 10**6} MB")
        table = Table(self.path, self.path.read_bytes() if state.changed else b"")
        self.index = index_of(table)
        self.table, self.state, self.can_append = table, state, None

    def save(
        self, outcomes: Mapping[Subject, Outcome], if_unruled: Mapping[Subject, Outcome] = {}
    ) -> list[Subject]:
        """Store these rulings, and each of `if_unruled` whose subject has none yet.

        Returns the subjects on which somebody else has ruled the other way since the last look.
        """
        last_seen = {subject: self.index.outcome_of(subject.key) for subject in outcomes}
        overruled = []
        with self.editing():
            for subject, outcome in outcomes.items():
                if self.index.outcome_of(subject.key) not in (None, outcome, last_seen[subject]):
                    overruled.append(subject)
                self.put(subject, outcome)
            for subject, outcome in if_unruled.items():
                if not self.index.find(subject.key):
                    self.put(subject, outcome)
        return overruled

    @contextmanager
    def editing(self) -> Iterator[None]:
        """A `with` block in which to change the latest table. It is saved at the end.

        New lines are appended if the rest is unchanged, and is just as we would write it.
        """
        with writing(self.path), locked(self.path, fcntl.LOCK_EX):
            self.read_if_changed()
            if self.can_append is None:
                self.can_append = contents_of(self.path) == self.table.written()
            first_new_row = len(self.table.rows)
            self.state = None  # so that the file is read again if this save fails
            yield
            if self.can_append:
                append_whole(self.path, self.table.written(first_new_row))
            else:
                write_whole(self.path, self.table.written())
            self.can_append, self.state = True, state_of(self.path)

    def put(self, subject: Subject, outcome: Outcome) -> None:
        """Put a ruling on the lines of the earlier one, or else on a new line."""
        if self.index.outcome_of(subject.key) is outcome:
            return
        cells = {"rule": as_cell(subject.rule), "ruling": outcome.value, "date": str(date.today())}
        if subject.wording:
            cells |= {"wording": subject.wording}
        else:
            cells |= {"digest": subject.digest, "work": subject.work}
        if earlier := self.index.remove(subject.key) or self.index.remove(subject.version_1):
            rows = [ruling.row for ruling in earlier]
            self.can_append = False
        else:
            rows = [len(self.table.rows)]
        for row in rows:
            self.table.put(row, cells)
            self.index.add(Ruling(outcome, subject.digest, subject.work, subject.wording, row))


def index_of(table: Table) -> RulingIndex:
    index = RulingIndex()
    for ruling in table.rulings():
        if index.outcome_of(ruling.key) not in (None, ruling.outcome):
            raise table.bad(ruling.row, "an earlier line rules the other way on the same")
        index.add(ruling)
    return index


def state_of(path: Path) -> FileState:
    try:
        status = path.stat()
    except FileNotFoundError:
        return FileState()
    return FileState(status.st_ino, status.st_size, status.st_ctime_ns)


@contextmanager
def locked(path: Path, how: int) -> Iterator[None]:
    """Lock a file's folder for a `with` block. The file itself may be replaced by a save."""
    descriptor = os.open(path.resolve().parent, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network shares have no locks
            fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)
