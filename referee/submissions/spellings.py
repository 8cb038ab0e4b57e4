"""File names as Windows and macOS forgive them: in any letter case, and with \\ for /."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from referee.submissions.lexing import text_of
from referee.submissions.unpack import is_inside

QUOTED = re.compile(r"""["'`<](?=([^"'`<>\n\0]{1,255})["'`>])""")  # or in an #include's brackets


def loose_form(path: object) -> str:
    """What all the spellings of one path have in common."""
    return unicodedata.normalize("NFC", os.path.normpath(str(path).replace("\\", "/"))).casefold()


def link_other_spellings(root: Path, sources: Iterable[Path], files: Sequence[Path]) -> None:
    """Where the code spells a path in its own way, make a link of that name to the real file.

    Some `files` may be yet to come: a transcript brings them, or the program writes them.
    """
    folders = {folder for file in files for folder in file.parents if folder.is_relative_to(root)}
    real = {loose_form(path): path for path in (*folders, *files)}
    last_parts = {os.path.basename(form) for form in real}
    for name in sorted({name for source in sources for name in names_in(source)}, key=len):
        if os.path.basename(loose_form(name)) not in last_parts:
            continue
        for folder in folders:
            target = real.get(loose_form(folder / name))
            link = Path(os.path.normpath(folder / name))
            is_new = link not in files and not os.path.lexists(link)
            if target and is_new and is_inside(link, root):
                make_link(link, target)


def make_link(link: Path, target: Path) -> None:
    was_there = os.path.lexists(target)
    with suppress(OSError):  # a file may be in the way
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(os.path.relpath(target, link.parent.resolve()))
        # On a disk that ignores letter case, a link to a file that is yet to come takes its place.
        if not was_there and target.is_symlink():
            link.unlink()


def names_in(source: Path) -> list[str]:
    names = [name.replace("\\\\", "\\") for name in QUOTED.findall(text_of(source))]
    return names + [f"{name}.js" for name in names if name.startswith(("./", "../"))]
