"""A program to be judged, and the scratch copy in which it runs."""

from __future__ import annotations

import os
import shlex
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from referee.terminal import Terminal

MOST_FILES = 20_000
MOST_MEGABYTES = 500
# PYTHONUNBUFFERED would hide a missing flush; the others describe our own make, shell and pytest.
NOT_INHERITED = ("PYTHONUNBUFFERED", "MAKEFLAGS", "MAKELEVEL", "PWD", "PYTEST_CURRENT_TEST")


class BadRequest(Exception):
    """Nothing can be judged, for a reason that fits on one line."""


@dataclass(frozen=True)
class Submission:
    folder: Path
    command: str  # a line of shell

    def start(self) -> Terminal:
        """It keeps the user's environment, which its compiler or interpreter may need."""
        env = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
        env.update(TERM="dumb", NO_COLOR="1")  # so that line editors print no escape codes
        return Terminal(["/bin/sh", "-c", self.command], env, self.folder)

    def validate(self) -> None:
        if not self.folder.is_dir():
            raise BadRequest(f"DIR {str(self.folder)!r} is not a folder")
        if not os.access(self.folder, os.R_OK | os.X_OK):
            raise BadRequest(f"DIR {str(self.folder)!r} cannot be read")
        try:
            program = shlex.split(self.command)[0]
        except (ValueError, IndexError):
            raise BadRequest(f"CMD {self.command!r} is empty or has an unclosed quote") from None
        if set(program) & set("=$`(;&|<>*?"):
            return  # only the shell can tell what this runs
        lookup = ["/bin/sh", "-c", 'command -v "$1"', "sh", os.path.expanduser(program)]
        is_file = "/" in program and (self.folder / program).is_file()
        if is_file and not os.access(self.folder / program, os.X_OK):
            raise BadRequest(
                f"CMD: {program!r} is not executable; use chmod +x, or its interpreter"
            )
        if subprocess.run(lookup, cwd=self.folder, capture_output=True).returncode:
            advice = f"; try ./{program}" if (self.folder / program).is_file() else ""
            raise BadRequest(f"CMD: {program!r} was not found in DIR or on the PATH{advice}")

    @contextmanager
    def scratch_copy(self) -> Iterator[Submission]:
        with tempfile.TemporaryDirectory(prefix="referee-") as scratch:
            copy = Path(scratch, "submission")
            try:
                copy_folder(self.folder, copy)
            except OSError as error:
                raise BadRequest(f"DIR cannot be copied: {error}") from None
            yield Submission(copy, self.command)


def copy_folder(source: Path, copy: Path) -> None:
    """A writable copy. Links are copied as what they point to, so none leads back out."""
    files = size = 0
    for parent, folders, names in os.walk(source, followlinks=True):
        here = Path(parent)
        way_in = {copy.parent.resolve(), *(path.resolve() for path in (here, *here.parents))}
        folders[:] = [name for name in folders if (here / name).resolve() not in way_in]
        (copy / here.relative_to(source)).mkdir()
        files += 1
        for path in filter(Path.is_file, (here / name for name in names)):
            files += 1
            size += path.stat().st_size
            if files > MOST_FILES or size > MOST_MEGABYTES * 10**6:
                raise BadRequest(f"DIR holds over {MOST_FILES} files or {MOST_MEGABYTES} MB")
            twin = Path(shutil.copy2(path, copy / path.relative_to(source)))
            twin.chmod(twin.stat().st_mode | stat.S_IWUSR)
