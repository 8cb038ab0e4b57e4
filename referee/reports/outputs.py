"""The files that one run writes: checked before it starts, and kept true however it ends."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from referee.judging.results import Result
from referee.reports.files import feedback, gradebook, junit, report_names, unique_names
from referee.reports.guard import FEEDBACK, GRADEBOOK, JUNIT, CannotWrite, Guard
from referee.reports.keeping import Keeper
from referee.submissions.unpack import HandedIn, Student
from referee.transcripts.whole_files import drafted


class Destinations(NamedTuple):
    csv: Path | None = None
    junit: Path | None = None
    reports: Path | None = None


class Outputs:
    def __init__(
        self, to: Destinations, sources: Sequence[HandedIn], rules: Sequence[str], keeper: Keeper
    ) -> None:
        self.to, self.sources, self.rules, self.keeper = to, sources, rules, keeper
        self.names = unique_names(sources)
        self.reports = [to.reports / name for name in report_names(self.names) if to.reports]
        named = zip(self.names, sources)
        self.ids = {name: source.id for name, source in named if isinstance(source, Student)}
        self.finished: dict[int, Result] = {}

    @property
    def results(self) -> dict[str, Result]:
        """The finished results by name, in the order in which the submissions were given."""
        return {self.names[place]: self.finished[place] for place in sorted(self.finished)}

    def prepare(self, guard: Guard) -> None:
        """Refuse what must not or cannot be written. No file is changed yet."""
        tables = [(self.to.csv, GRADEBOOK), (self.to.junit, JUNIT)]
        outputs = [(path, form) for path, form in tables if path]
        outputs += [(path, FEEDBACK) for path in self.reports]
        for path, form in outputs:
            guard.check(path, form)
        for path, _ in outputs:
            with writing(path):
                if path.exists():
                    path.open("ab").close()
        for path in {path.parent: path for path, _ in outputs if not is_a_stream(path)}.values():
            check_folder_takes(path)

    def add(self, place: int, result: Result) -> None:
        """Take a result, and write its report at once."""
        self.finished[place] = result
        if self.reports:
            self.write(self.reports[place], feedback(result))

    def finish(self, results: Mapping[int, Result]) -> None:
        """Write these last results, and put away the earlier report on anyone who has none."""
        for place, result in results.items():
            self.add(place, result)
        if self.to.csv:
            self.write(self.to.csv, gradebook(self.rules, self.results, self.ids))
        if self.to.junit:
            self.write(self.to.junit, junit(self.results))
        for place, path in enumerate(self.reports):
            if place not in self.finished:
                with writing(path):
                    self.keeper.remove(path)

    def write(self, path: Path, data: bytes) -> None:
        with writing(path):
            if is_a_stream(path):
                path.write_bytes(data)
            else:
                self.keeper.replace(path, data)

    def other_reports(self) -> list[Path]:
        """The reports in the folder that are not from this run."""
        if not self.to.reports:
            return []
        return sorted(set(self.to.reports.glob("*.txt")) - set(self.reports))


def is_a_stream(path: Path) -> bool:
    """Whether a path is a device or a pipe, such as /dev/stdout, which cannot be replaced."""
    return str(path.parent) in ("/dev", "/dev/fd") or (path.exists() and not path.is_file())


def check_folder_takes(path: Path) -> None:
    """Raise CannotWrite unless a new file can be made beside this path."""
    with writing(path), drafted(path, b""):
        pass


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror
        raise CannotWrite(path, cause or error) from None
