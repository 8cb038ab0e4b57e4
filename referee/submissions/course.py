"""--with: a course's own files, such as a library or some data, put beside each program."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from referee.submissions.detect import PACKAGES, files_of, has_main
from referee.submissions.languages import CPP, C, Language, language_of


class Course(NamedTuple):
    files: dict[Path, Path]  # where each is, by its path from the program's folder
    packages: Sequence[Path] = ()  # each node_modules, which is copied whole and never searched

    @classmethod
    def of(cls, paths: Sequence[Path]) -> Course:
        """The files at these paths, a folder standing for what it holds. May raise OSError."""
        files = {}
        packages = [path if path.resolve().name == PACKAGES else path / PACKAGES for path in paths]
        for path in paths:
            if not path.is_dir():
                files[Path(path.name)] = path
            elif path not in packages:
                files |= {file.relative_to(path): file for file in files_of(path)}
        for file in files.values():
            file.open("rb").close()  # so that one which cannot be read is found at once
        return cls(files, list(filter(Path.is_dir, packages)))

    def original_of(self, path: Path) -> Path | None:
        """The course's file that one in a submission is a copy of, by its name."""
        same = (place for place in self.files if path.parts[-len(place.parts) :] == place.parts)
        return next((self.files[place] for place in same), None)

    def put_in(self, root: Path, folders: Iterable[Path]) -> None:
        """Copy the files into these folders, and over any copy that the student has."""
        for copy in files_of(root):
            if original := self.original_of(copy):
                shutil.copyfile(original, copy)
        for packages in self.packages:  # Node looks in every folder above the program
            copy = root / PACKAGES
            shutil.copytree(packages, copy, ignore_dangling_symlinks=True, dirs_exist_ok=True)
        for folder, (place, file) in product(folders, self.files.items()):
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / place)
            (folder / place).chmod(file.stat().st_mode & 0o111 | 0o644)

    def helpers_for(self, main: Path, language: Language) -> list[Path]:
        """The course's sources to compile with a program, less a second main."""
        languages = [CPP, C] if language is CPP else [language]
        paths = (main.parent / place for place in self.files)
        sources = (path for path in paths if language_of(path) in languages)
        return [source for source in sources if not (has_main(source) and has_main(main))]


NO_COURSE = Course({})
