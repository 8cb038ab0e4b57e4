"""Keeping a copy of whatever an output or an update replaces."""

from __future__ import annotations

import re
import shutil
import time
from itertools import count
from pathlib import Path

from referee.terminal.printable import complain, in_brief, printable
from referee.transcripts.whole_files import drafted, write_whole

EARLIER = ".referee-earlier"
DATE_LINE = re.compile(rb"\nJudged on [-0-9]+ at [:0-9]+\.\n\Z")


def contents_of(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def are_alike(old: bytes, new: bytes) -> bool:
    """Whether two outputs are the same but for their dates."""
    return DATE_LINE.sub(b"", old) == DATE_LINE.sub(b"", new)


class Keeper:
    """Replaces files for one command. At the end of its `with` block, it says what it kept."""

    def __init__(self) -> None:
        self.date = time.strftime("%Y-%m-%d_%H-%M-%S")
        self.folders: dict[Path, Path] = {}  # the dated one, in each folder that needed one
        self.kept: list[Path] = []
        self.written: dict[Path, int] = {}  # a hash of what this command has put there
        self.unkept: dict[Path, bytes] = {}  # what was there before, while it has come out the same

    def __enter__(self) -> Keeper:
        return self

    def __exit__(self, *_: object) -> None:
        if self.kept:
            names = in_brief([path.name for path in self.kept], 3)
            folders = in_brief(list(dict.fromkeys(str(path.parent) for path in self.kept)))
            complain(printable(f"kept the earlier {names} in {folders}", 1000))

    def replace(self, path: Path, data: bytes) -> None:
        """Write a file, and keep a copy of what it held. After an OSError the file is as it was."""
        if path in self.written and are_alike(contents_of(path), data):
            return
        write_whole(path, data, lambda: self.keep(path, unless_like=data))
        self.written[path] = hash(data)

    def remove(self, path: Path) -> None:
        self.keep(path, unless_like=b"")
        path.unlink(missing_ok=True)

    def keep(self, path: Path, unless_like: bytes) -> None:
        """Copy what a file held before this command wrote it, unless the new bytes are alike."""
        old = contents_of(path)
        if self.written.get(path) == hash(old):
            old = self.unkept.pop(path, b"")
        if are_alike(old, unless_like):
            self.unkept[path] = old
        elif old:
            try:
                copy = self.place_for(path)
                with drafted(copy, old) as draft:
                    shutil.copymode(path, draft)
                    draft.replace(copy)
            except OSError as error:
                cause = f"the earlier one cannot be kept in {path.parent / EARLIER}"
                raise OSError(f"{cause}: {error.strerror}") from None
            self.kept.append(copy)

    def place_for(self, path: Path) -> Path:
        """A free name in a dated folder beside the file. No other command uses that folder."""
        folder = self.folders.get(path.parent)
        names = (f"{self.date}_{n}" if n > 1 else self.date for n in count(1))
        while not folder or (folder / path.name).exists():
            (path.parent / EARLIER).mkdir(exist_ok=True)
            folder = path.parent / EARLIER / next(names)
            try:
                folder.mkdir()
            except FileExistsError:
                folder = None
        self.folders[path.parent] = folder
        return folder / path.name
