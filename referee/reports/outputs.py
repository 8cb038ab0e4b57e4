"""The files that one run writes: checked before it starts, and kept true however it ends."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from referee.judging.results import Result
from referee.reports.files import feedback, gradebook, junit, report_names, unique_names
from referee.reports.guard import FEEDBACK, GRADEBOOK, JUNIT, CannotWrite, Guard
from referee.submissions.unpack import HandedIn, Student


@dataclass(frozen=True)
class Destinations:
    csv: Path | None = None
    junit: Path | None = None
    reports: Path | None = None


class Outputs:
    def __init__(self, to: Destinations, sources: Sequence[HandedIn], rules: Sequence[str]) -> None:
        self.to = to
        self.sources = sources
        self.rules = rules
        self.names = unique_names(sources)
        self.reports = (
            [to.reports / name for name in report_names(self.names)] if to.reports else []
        )
        named = zip(self.names, sources)
        self.ids = {name: source.id for name, source in named if isinstance(source, Student)}
        self.finished: dict[int, Result] = {}

    @property
    def results(self) -> dict[str, Result]:
        """The finished results by name, in the order in which the submissions were given."""
        return {self.names[place]: self.finished[place] for place in sorted(self.finished)}

    def prepare(self, guard: Guard) -> None:
        """Refuse what must not or cannot be written. Only then clear away an earlier run's."""
        tables = [(self.to.csv, GRADEBOOK), (self.to.junit, JUNIT)]
        outputs = [(path, form) for path, form in tables if path]
        outputs += [(path, FEEDBACK) for path in self.reports]
        for path, form in outputs:
            guard.check(path, form)
        for path, _ in outputs:
            was_there = os.path.lexists(path)
            write(path, b"", "ab")
            if not was_there:
                path.unlink()
        for path in self.reports:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise CannotWrite(path, error.strerror) from None
        self.write_tables()

    def add(self, place: int, result: Result) -> None:
        self.finished[place] = result
        if self.reports:
            write(self.reports[place], feedback(result))

    def write_tables(self) -> None:
        if self.to.csv:
            write(self.to.csv, gradebook(self.rules, self.results, self.ids))
        if self.to.junit:
            write(self.to.junit, junit(self.results))

    def other_reports(self) -> list[Path]:
        """The reports in the folder that are not from this run."""
        if not self.to.reports:
            return []
        return sorted(set(self.to.reports.glob("*.txt")) - set(self.reports))


def write(path: Path, data: bytes, mode: str = "wb") -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(mode) as file:
            file.write(data)
    except OSError as error:
        cause = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror
        raise CannotWrite(path, cause) from None
