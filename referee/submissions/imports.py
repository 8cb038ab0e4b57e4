"""Which of a submission's files use which: by an import, an #include or a class's name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from referee.submissions import c_family
from referee.submissions.languages import C, Language, code_of, language_of
from referee.submissions.lexing import text_of
from referee.submissions.project import Project, folders_above


class Imports:
    def __init__(self, files: Sequence[Path]) -> None:
        self.files = files
        self.direct: dict[Path, list[Path]] = {}  # what each file uses, once that is worked out

    def used_by(self, starts: Iterable[Path]) -> set[Path]:
        """The files that these use, those that they use in turn, and so on."""
        used: set[Path] = set()
        waiting = list(starts)
        while waiting:
            path = waiting.pop()
            if path not in self.direct:
                self.direct[path] = self.used_directly(path)
            waiting += [other for other in self.direct[path] if other not in used]
            used.update(self.direct[path])
        return used

    def used_directly(self, path: Path) -> list[Path]:
        is_c = path.suffix.lower() in c_family.SUFFIXES
        language = C if is_c else language_of(path)
        if not language:
            return []
        text, suffixes = text_of(path).casefold(), c_family.SUFFIXES if is_c else language.suffixes
        others = (other for other in self.files if other.suffix.lower() in suffixes)
        mentioned = (other for other in others if other != path and other.stem.casefold() in text)
        return [other for other in mentioned if language.uses(code_of(path), other)]


def files_in_use(starts: Sequence[Path], files: Sequence[Path]) -> list[Path]:
    """The files that a program starts from, and all among `files` that those use."""
    return sorted({*starts, *Imports(files).used_by(starts)})


def import_roots(project: Project, root: Path) -> list[str]:
    """The folders above a Python program that its imports start from, as `from src import a` does.

    An editor such as PyCharm puts the project's root on the path.
    """
    own, *above = folders_above(project.main, root)
    code = "\n".join(map(text_of, [project.main, *project.used])) if above else ""
    names = set(re.findall(r"(?m)^[ \t]*(?:from|import)[ \t]+(\w+)", code))

    def modules_in(folder: Path) -> set[str]:
        return {n for n in names if (folder / n).is_dir() or (folder / f"{n}.py").is_file()}

    return [project.path_to(folder) for folder in above if modules_in(folder) - modules_in(own)]


def needed_helpers(
    main: Path, helpers: Sequence[Path], language: Language, imports: Imports
) -> list[Path] | None:
    """The helpers that a program needs, or None if two are equally likely to define one name.

    A helper that is named for a header or a class in use comes before any other.
    """
    defined = {path: language.defines(code_of(path)) for path in (main, *helpers)}
    chosen = [main]
    while rest := [helper for helper in helpers if helper not in chosen]:
        used = imports.used_by(chosen)
        code = " ".join(code_of(path).bare for path in {*chosen, *used})
        missing = set(re.findall(r"[\w$]+", code)).difference(*(defined[path] for path in chosen))
        stems = {path.stem.casefold() for path in used} - {path.stem.casefold() for path in chosen}
        named = [helper for helper in rest if helper.stem.casefold() in stems]
        nearest = [helper for helper in named if helper.parent == main.parent]
        if not (found := nearest or named or [path for path in rest if defined[path] & missing]):
            break
        names = [name for path in found for name in defined[path] & missing]
        if len(names) > len(set(names)):
            return None
        chosen += found
    return chosen[1:]
