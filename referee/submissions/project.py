"""A project, as every language sees it, and the recipe that a language makes from one."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple


class Project(NamedTuple):
    root: Path  # the submission's folder, inside any folders that only wrap it
    main: Path
    folder: Path  # where the program is built and started: the main file's, or one above it
    helpers: Sequence[Path] = ()  # the other source files, apart from tests and programs
    used: Sequence[Path] = ()  # the files that the main file or a helper imports or includes
    needed: Sequence[Path] | None = None  # of the helpers, where that can be told

    @property
    def helper_lists(self) -> list[Sequence[Path]]:
        """The helpers for each try at a build: all of them, and then only those that are needed."""
        has_spare = self.needed is not None and len(self.needed) < len(self.helpers)
        return [self.helpers, self.needed or []] if has_spare else [self.helpers]

    def path_to(self, path: Path) -> str:
        """A path as a command names it. The "./" keeps a name like -a.py from being an option."""
        relative = os.path.relpath(path, self.folder)
        return relative if relative in (".", "..") or relative[:3] == "../" else f"./{relative}"

    def folders_around(self, files: Iterable[Path]) -> list[str]:
        """The folders that hold these files, and those above up to the root, nearest first."""
        folders = {folder for file in files for folder in folders_above(file, self.root)}

        def steps_from_main(folder: Path) -> int:
            return len(Path(os.path.relpath(folder, self.main.parent)).parts)

        return [self.path_to(folder) for folder in sorted(sorted(folders), key=steps_from_main)]


class Recipe(NamedTuple):
    """The commands that build and start a program. They run in the project's `folder`."""

    start: list[str]
    sources: Sequence[Path]  # where the code that runs begins
    builds: Sequence[Sequence[str]] = ()  # each is tried if those before it fail
    check: Sequence[str] = ()  # of its syntax, where there is nothing to build


def folders_above(file: Path, root: Path) -> list[Path]:
    """The folders from the file's own up to the root."""
    return [folder for folder in file.parents if folder.is_relative_to(root)]
