"""The folder that a program is started in, so that it finds its data as it did in its editor."""

from pathlib import Path

from referee.submissions.c_family import HEADERS
from referee.submissions.detect import MOST_SOURCES, Found, files_of
from referee.submissions.imports import files_in_use
from referee.submissions.languages import code_of, language_of
from referee.submissions.project import folders_above
from referee.submissions.spellings import loose_form

NOT_DATA = (*HEADERS, ".md", ".out", ".class", ".o")


def is_data(path: Path) -> bool:
    return not (language_of(path) or path.suffix in NOT_DATA)


def start_folder(found: Found, root: Path) -> Path:
    """The folder to start in: the one from which most of the code's strings name a data file.

    If the code opens "words.txt" and only the root has that file, the root is chosen. Where the
    strings do not tell, a script starts in its own folder, and a compiled program in the nearest
    that has any data in it, or else in the root.
    """
    folders = folders_above(found.main, root)
    if folders == [root]:
        return root
    files = files_of(root)
    data = {str(path) for path in files if is_data(path)}
    if found.language.is_compiled:
        with_data = {folder for path in data for folder in Path(path).parents}
        folders.sort(key=lambda folder: folder not in with_data and folder != root)
    sources = files_in_use([found.main, *found.helpers], files[:MOST_SOURCES])
    forms = set(map(loose_form, data))
    names = {text.strip("\"'`") for path in sources for text in code_of(path).strings}

    def files_found_from(folder: Path) -> int:
        return sum(loose_form(folder / name) in forms for name in names)

    return max(folders, key=files_found_from)
