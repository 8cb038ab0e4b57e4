"""The rulings of one exercise: which of them holds for a case, and keeping a new one."""

from __future__ import annotations

import fcntl
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from referee.judging.digests import sha256_of
from referee.judging.results import FAILED, PASSED, Outcome, ReplyPair, Result, Verdict, distinct
from referee.reports.files import as_cell
from referee.reports.keeping import contents_of
from referee.reports.outputs import check_folder_takes, writing
from referee.reports.text import as_reported
from referee.rulings.table import Ruling, Table
from referee.transcripts.format import Malformed
from referee.transcripts.whole_files import append_whole, write_whole

RULINGS_FILE = "rulings.tsv"
LARGEST_TABLE = 40 * 10**6  # bytes, or about 250,000 rulings
SHORT_DIGEST = 8  # characters


class Subject(NamedTuple):
    """What one ruling is on: a case of one submission, or else a wording."""

    rule: str
    digest: str = ""  # of the case's output, if it ended normally
    work: str = ""
    wording: str = ""
    version_1: str = ""  # the digest of a line from version 1 that the ruling may take over


class Rulings:
    """The stored rulings on an exercise, whose `cases` are digests by rule. May raise Malformed."""

    def __init__(self, folder: Path, cases: Mapping[str, str]) -> None:
        self.path = folder / RULINGS_FILE
        self.cases = cases
        self.stamp: object = "unread"
        self.refresh()

    def refresh(self) -> None:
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
        if (stamp := stamp_of(self.path)) == self.stamp:
            return
        if stamp and self.path.stat().st_size > LARGEST_TABLE:
            raise Malformed(self.path, 1, f"it is over {LARGEST_TABLE // 10**6} MB")
        data = self.path.read_bytes() if stamp else b""
        table, outcomes = Table(self.path, data), dict[str, Outcome]()
        rulings = list(table.rulings())
        for ruling in rulings:
            if outcomes.setdefault(ruling.key, ruling.outcome) is not ruling.outcome:
                raise table.bad(ruling.row, "an earlier line rules the other way on the same")
        self.by_key: dict[str, list[Ruling]] = defaultdict(list)
        self.by_digest: dict[str, dict[Outcome, dict[int, Ruling]]] = defaultdict(dict)
        for ruling in rulings:
            self.take_in(ruling)
        self.table, self.stamp = table, stamp
        self.can_append: bool | None = None  # only a save needs to know

    def take_in(self, ruling: Ruling) -> None:
        self.by_key[ruling.key].append(ruling)
        self.by_digest[ruling.digest].setdefault(ruling.outcome, {})[ruling.row] = ruling

    # --- Applying them ---

    def cases_in(self, result: Result) -> list[str]:
        """The rules that can be ruled on."""
        return [rule for rule in result.verdicts if rule in self.cases and result.contents]

    def subject_of(self, result: Result, rule: str) -> Subject:
        output, is_normal, _ = result.verdicts[rule].evidence or ("", False, [])
        work = sha256_of([self.cases[rule], result.contents])
        return Subject(rule, output if is_normal else "", work, version_1=output)

    def on_case(self, result: Result, rule: str) -> Ruling | None:
        """The ruling on this submission's case, or else an undisputed one on the same output."""
        subject = self.subject_of(result, rule)
        output = subject.version_1 or "none"
        if own := self.by_key[subject.work] or self.by_key[output]:
            return own[0]
        sides = [rulings for rulings in self.by_digest[output].values() if rulings]
        return next(iter(sides[0].values())) if len(sides) == 1 else None

    def on_wording(self, pair: ReplyPair) -> Ruling | None:
        rulings = self.by_key[pair.wording.digest] if pair.wording else []
        return rulings[0] if rulings else None

    def outcome_of(self, pair: ReplyPair) -> Outcome | None:
        """How the teacher has ruled on a reply's wording, if at all."""
        ruling = self.on_wording(pair)
        return ruling.outcome if ruling else None

    def applied_to(self, result: Result) -> Result:
        changed = {rule: self.ruled(result, rule) for rule in self.cases_in(result)}
        return result._replace(verdicts=result.verdicts | changed)

    def ruled(self, result: Result, rule: str) -> Verdict:
        """The verdict on a case after the rulings: on the case itself, or else on its wordings."""
        verdict = result.verdicts[rule]
        replies = distinct(verdict.replies)
        unpassed = [
            pair for pair in replies if pair.has_failed or self.outcome_of(pair) is not PASSED
        ]
        refused = [pair for pair in replies if self.outcome_of(pair) is FAILED]
        if ruling := self.on_case(result, rule):
            return decided(verdict, ruling, unpassed)
        if not verdict.is_in_other_words:
            return verdict._replace(replies=tuple(unpassed))
        if refused or not unpassed:
            ruling = self.on_wording((refused or replies)[0])
            assert ruling
            return decided(verdict, ruling, refused)
        if unpassed[0] != replies[0] and verdict.is_for_review:
            verdict = verdict._replace(reason=unpassed[0].why, dialogue=as_reported(unpassed[0]))
        return verdict._replace(replies=tuple(unpassed))

    # --- Keeping them ---

    def save(
        self, outcomes: Mapping[Subject, Outcome], if_unruled: Mapping[Subject, Outcome] = {}
    ) -> list[Subject]:
        """Store these rulings, and each of `if_unruled` whose subject has none yet.

        Returns the subjects on which somebody else has ruled the other way since the last look.
        """
        seen, replaced = self.by_key, []
        with writing(self.path), locked(self.path, fcntl.LOCK_EX):
            self.read_if_changed()
            if self.can_append is None:
                self.can_append = contents_of(self.path) == self.table.written()
            end, self.stamp = len(self.table.rows), "unsaved"  # so a failure is not taken for saved
            for subject, outcome in outcomes.items():
                key = subject.work or subject.wording
                for other in self.by_key[key][:1]:
                    if other.outcome not in (outcome, *(old.outcome for old in seen[key])):
                        replaced.append(subject)
                self.put(subject, outcome)
            for subject, outcome in if_unruled.items():
                if not self.by_key[subject.work or subject.wording]:
                    self.put(subject, outcome)
            if self.can_append:
                append_whole(self.path, self.table.written(end))
            else:
                write_whole(self.path, self.table.written())
            self.can_append, self.stamp = True, stamp_of(self.path)
        return replaced

    def put(self, subject: Subject, outcome: Outcome) -> None:
        """Put a ruling on the lines of the earlier one, or else on a new line."""
        rule, digest, work, wording, version_1 = subject
        own = self.by_key[work or wording]
        if own and own[0].outcome is outcome:
            return
        earlier = self.by_key.pop(work or wording) or self.by_key.pop(version_1, [])
        for old in earlier:
            del self.by_digest[old.digest][old.outcome][old.row]
            self.can_append = False
        cells = {"rule": as_cell(rule), "ruling": outcome.value, "date": str(date.today())}
        cells |= {"wording": wording} if wording else {"digest": digest, "work": work}
        for row in [old.row for old in earlier] or [len(self.table.rows)]:
            self.table.put(row, cells)
            self.take_in(Ruling(outcome, digest, work, wording, row))


def decided(verdict: Verdict, ruling: Ruling, replies: Sequence[ReplyPair]) -> Verdict:
    """A verdict as the teacher ruled it. It shows these replies, and no reason of the referee's."""
    does = "passes" if ruling.outcome is PASSED else "fails"
    words = f"The teacher ruled that it {does} ({ruling.key[:SHORT_DIGEST]})."
    dialogue = "\n\n".join(map(as_reported, replies)) or verdict.dialogue
    return verdict._replace(
        outcome=ruling.outcome, reason="", dialogue=dialogue, replies=tuple(replies), ruling=words
    )


def stamp_of(path: Path) -> tuple[int, int, int] | None:
    """Some facts about a file that change whenever it does, or None if there is no such file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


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
