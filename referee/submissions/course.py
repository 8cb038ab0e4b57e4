"""--with: a course's own files, such as a library or some data, put beside each program."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from referee.submissions.detect import Source, files_of
from referee.submissions.languages import Language, language_of
from referee.submissions.lexing import text_of


class Course(NamedTuple):
    files: dict[Path, Path]  # where each is, by its path from the program's folder

    @classmethod
    def of(cls, paths: Sequence[Path]) -> Course:
        """A folder stands for what it holds. Raises OSError for a file that cannot be read."""
        files = {}
        for path in paths:
            for file in files_of(path) if path.is_dir() else [path]:
                file.open("rb").close()
                files[file.relative_to(path) if path.is_dir() else Path(file.name)] = file
        return cls(files)

    def original_of(self, path: Path) -> Path | None:
        """The course's file that one in a submission is a copy of, by its name."""
        same = (place for place in self.files if path.parts[-len(place.parts) :] == place.parts)
        return next((self.files[place] for place in same), None)

    def put_in(self, folder: Path) -> None:
        """In place of any copy that the student has, wherever that is."""
        for copy in files_of(folder):
            if original := self.original_of(copy):
                shutil.copyfile(original, copy)
        for place, file in self.files.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / place)
            (folder / place).chmod(file.stat().st_mode & 0o111 | 0o644)

    def helpers_for(self, main: Path, language: Language) -> list[str]:
        """The sources to compile with a program. One with a main is for a student who has none."""
        program, helpers = Source(main, language, text_of(main), is_test=False), []
        for place in self.files:
            path = main.parent / place
            is_c_for_cpp = path.suffix == ".c" and ".cpp" in language.suffixes
            if language_of(path) is language or is_c_for_cpp:
                source = Source(path, language, text_of(path), is_test=False)
                if not (program.uses(source) or (program.has_main() and source.has_main())):
                    helpers.append(f"./{place}")
        return helpers


NO_COURSE = Course({})
