"""Setting the scene for a transcript: a fresh folder, its starting files and its variables."""

from __future__ import annotations

import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from referee.confinement.variables import LOCALE
from referee.submissions import clock
from referee.submissions.program import Program
from referee.submissions.unpack import is_inside
from referee.terminal.driver import Terminal
from referee.transcripts import python_start
from referee.transcripts.format import Transcript, split_command

SPARE_BYTES = 65_536  # bytes
ANY_SCRATCH = "/tmp/referee-________"  # stands for the scratch folder, whose name is new each time


def environment() -> dict[str, str]:
    """The variables for this project's own games. PYTHONUNBUFFERED, say, would hide a fault."""
    measuring = {name: value for name, value in os.environ.items() if name.startswith("COVERAGE_")}
    return {"TERM": "linux", "LANG": LOCALE, **measuring}


def environment_for(program: Program, transcript: Transcript) -> dict[str, str]:
    """The transcript's terminal and variables, which go with those of the program's rights."""
    env = {"TERM": "linux"} if program.root else environment()
    if re.search(r"\bnode(js)?\b", " ".join(program.argv)) and not transcript.screens:
        env.update(TERM="dumb")  # or Node wraps its prompts and numbers in escape codes
    if transcript.date:
        env.update(TZ="UTC")  # so that it is the same day on every machine
    return {**env, **split_command(transcript.command).variables}


def stamps(folder: Path) -> dict[str, tuple[int, int]]:
    """The size and time of each regular file."""
    found = {}
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            with suppress(OSError):
                if stat.S_ISREG((status := path.lstat()).st_mode):
                    found[str(path.relative_to(folder))] = status.st_size, status.st_mtime_ns
    return found


def text_in(folder: Path, name: str, most: int = -1) -> str | None:
    """A file's text, or None. Bytes that are not UTF-8 stay distinct, as lone surrogates.

    A link out of the folder is no file, or a program could have us quote what it may not read.
    """
    path = folder / name
    with suppress(OSError):
        if is_inside(path, folder) and path.is_file():
            with path.open("rb") as file:
                return file.read(most).decode(errors="surrogateescape")
    return None


class WrongFile(NamedTuple):
    name: str
    expected: str | None  # None for no such file
    actual: str | None


class RunFolder:
    def __init__(self, transcript: Transcript, program: Program, copy: Program) -> None:
        self.transcript = transcript
        self.program = program
        self.folder = folder = copy.folder
        self.scratch = folder.parents[len(copy.place.parts)]
        for name in transcript.after:  # the transcript says how these start, not the submission
            if (folder / name).is_file():
                (folder / name).unlink()
        for name, text in transcript.before.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).unlink(missing_ok=True)
            (folder / name).write_bytes(text.encode())
        self.stamps = stamps(folder)

    def at_the_start(self, name: str) -> str | None:
        if name in self.transcript.before or name not in self.stamps:
            return self.transcript.before.get(name)
        return text_in(self.program.folder, name)

    def names_to_check(self) -> list[str]:
        """The name of each file that has been touched, or that the transcript names."""
        now = stamps(self.folder)
        touched = {name for name in {*now, *self.stamps} if now.get(name) != self.stamps.get(name)}
        return sorted({*touched, *self.transcript.before, *self.transcript.after})

    def wrong_files(self) -> list[WrongFile]:
        """The files that end up wrong. One with no `== after` must be as it was, or absent."""
        wrong = []
        for name in self.names_to_check():
            expected = self.transcript.after.get(name, self.at_the_start(name))
            if (actual := text_in(self.folder, name, most_to_read(expected))) != expected:
                wrong.append(WrongFile(name, expected, actual and self.steady(actual)))
        return wrong

    def steady(self, text: str) -> str:
        """The text with the scratch folder's name, which is new each time, made a fixed one."""
        return text.replace(str(self.scratch), ANY_SCRATCH)


def most_to_read(expected: str | None) -> int:
    """How many bytes of a written file are enough to show that it differs from this text."""
    return 4 * len(expected or "") + SPARE_BYTES


def python_start_up(folder: Path, seed: int | None, python_path: str | None) -> dict[str, str]:
    """The variables that make Python load our start-up from a new folder inside this one."""
    home = folder / ".referee-start"
    home.mkdir(exist_ok=True)
    shutil.copy(python_start.__file__, home / "sitecustomize.py")
    path = os.pathsep.join(filter(None, [str(home), python_path]))
    seeding = {} if seed is None else {python_start.VARIABLE: str(seed)}
    return {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1", **seeding}


@contextmanager
def started(
    transcript: Transcript, program: Program, rate: int = clock.REAL
) -> Iterator[tuple[Terminal, RunFolder]]:
    """Start the program as the transcript says, in a fresh copy of its folder."""
    env = environment_for(program, transcript) | clock.settings(rate, start=transcript.start)
    arguments = split_command(transcript.command).arguments
    with program.fresh_copy() as copy:
        run_folder = RunFolder(transcript, program, copy)
        if transcript.seed is not None or transcript.date:
            python_path = {**program.rights.variables, **env}.get("PYTHONPATH")
            env |= python_start_up(run_folder.scratch, transcript.seed, python_path)
        with copy.start(env, arguments, transcript.size) as terminal:
            yield terminal, run_folder
