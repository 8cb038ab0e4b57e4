"""Taking off what Canvas adds to a file name that a student has used before."""

import re
import shutil
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from referee.submissions.detect import MOST_SOURCES, files_of, plain
from referee.submissions.languages import code_of, language_of

UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
ADDED = re.compile(rf"(?<=.)-(?:[1-9][0-9]?|{UUID})(?=(?:\.tar)?\.\w+$|$)")


def shorten_names(folder: Path, names_in_use: Iterable[str]) -> None:
    """Rename main-1.py to main.py, unless something calls it main-1 or the new name is taken."""
    files = files_of(folder)
    short = {path: path.with_name(ADDED.sub("", path.name, 1)) for path in files}
    claims = Counter([*files, *(new for old, new in short.items() if new != old)])
    in_use = {plain(Path(name).stem) for name in names_in_use}
    for old, new in short.items():
        if new == old or claims[new] > 1 or new.exists() or plain(old.stem) in in_use:
            continue
        if not language_of(old):
            shutil.copy(old, new)  # a program may work out the name data-1.txt, so that stays too
        elif not is_mentioned(old, folder):
            old.rename(new)


def is_mentioned(path: Path, folder: Path) -> bool:
    others = (other for other in files_of(folder)[:MOST_SOURCES] if other != path)
    return any(path.stem in code_of(other).text for other in others if language_of(other))
