"""An output may replace an earlier one of its kind, and never a file of the user's own."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from referee.reports.keeping import DATE_LINE
from referee.submissions.download import PROGRAM_SUFFIXES

GLIMPSE = 200  # bytes from each end of a file, which tell what kind it is


class Form(NamedTuple):
    """How to know one kind of output, and what else it may replace."""

    pattern: bytes  # that its start and its end, joined, match
    spares_all_others: bool = True  # or only the user's programs and the files that were given


GRADEBOOK = Form(rb"\A(?:\xef\xbb\xbf)?\"?submission\W+verdict\W+passed\W+failed\W")
JUNIT = Form(rb"\A(?:<\?xml[^>]*>\s*)?<testsuites\b")
FEEDBACK = Form(DATE_LINE.pattern, spares_all_others=False)


class CannotWrite(Exception):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} cannot be written: {cause}")


class Guard:
    def __init__(self, submissions: Sequence[Path], others: Sequence[Path]) -> None:
        """Protect the submissions and `others`: the exercise's folder and the course's files."""
        self.taken = {os.path.realpath(path): "it is a submission" for path in submissions}
        given = [*submissions, *others]
        self.given = {place: path for path in given for place in places_of(path)}

    def check(self, path: Path, form: Form) -> None:
        """Raise CannotWrite, with nothing changed, unless the path may be written as this form."""
        if cause := self.taken.get(os.path.realpath(path)) or self.harm_in_replacing(path, form):
            raise CannotWrite(path, cause)
        self.taken[os.path.realpath(path)] = "it is named for two reports"

    def harm_in_replacing(self, path: Path, form: Form) -> str | None:
        if not os.path.isfile(path) or re.search(form.pattern, both_ends(path)):
            return None
        if path.name.lower().endswith(PROGRAM_SUFFIXES):
            return "it looks like a submission"
        for place in places_of(path):
            for folder in place, *place.parents:
                if folder in self.given:
                    return f"it is one of the files of {self.given[folder]}"
        if form.spares_all_others and path.stat().st_size:
            return "it holds something else, and not the referee's earlier output; give a new name"
        return None


def places_of(path: Path) -> set[Path]:
    """Where a path stands, and where it leads if it is a link."""
    whole = Path(os.path.abspath(path))
    return {Path(os.path.realpath(whole.parent), whole.name), Path(os.path.realpath(path))}


def both_ends(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            start = file.read(GLIMPSE)
            file.seek(max(path.stat().st_size - GLIMPSE, len(start)))
            return start + file.read(GLIMPSE)
    except OSError as error:
        raise CannotWrite(path, error.strerror) from None
