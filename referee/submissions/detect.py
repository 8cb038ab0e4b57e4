"""Finding the program among a submission's files."""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from referee.submissions.imports import Imports
from referee.submissions.languages import LANGUAGES, Language, code_of, language_of
from referee.submissions.lexing import text_of
from referee.submissions.unpack import BrokenSubmission, CannotJudge, is_archive, is_litter
from referee.terminal.printable import in_brief

# As test_box.py, box.test.js, BoxTest.java and tests/box.py are, but not latest.py.
TEST = r"(?:^|[^A-Za-z])(?i:tests?|tester|spec|conftest|setup)(?![a-z])|Test(?:s|er)?(?![a-z])"
COPY_SUFFIX = r"(?: - Copy(?: \(\d+\))?| copy(?: \d+)?)(?=\.\w+$)"  # as Windows and macOS name one
READS_INPUT = r"(?i)\b(?:\w*input|\w*scanf|f?gets|get(?:char|line|pass)|cin|stdin)\b|readline|<>"
PACKAGES = "node_modules"
MOST_SOURCES = 300  # more come from some library, and comparing them all is slow
SMALLEST_CLASS = 3  # folders side by side, each with a program
IF_A_CLASS = "If it is a class, unpack it and name each submission."


class Source(NamedTuple):
    path: Path
    language: Language
    text: str  # its code
    is_test: bool
    has_main: bool
    used: set[Path]  # the files that it imports or includes, at any remove


class Found(NamedTuple):
    main: Path
    language: Language
    helpers: list[Path]  # in its language, and neither tests nor programs
    others: list[Path]  # that could have been the program


def files_of(folder: Path) -> list[Path]:
    """The files that somebody may have written, from the top down."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        here = Path(parent)
        folders[:] = [n for n in folders if n != PACKAGES and not is_litter(here / n)]
        files += [here / name for name in names if not name.startswith(".")]
    files = [path for path in files if not path.is_symlink()]  # which we or a build have made
    return sorted(files, key=lambda path: (len(path.parts), path))


def find_program(
    folder: Path,
    own_name: str,
    is_the_courses: Callable[[Path], object] = lambda path: False,
    from_the_top: bool = False,
    may_be_a_class: bool = True,
) -> Found:
    """The program in a folder. `own_name` is the exercise's name for it, such as shutbox.py.

    `from_the_top` never takes a program from a sub-folder. `may_be_a_class` is false for one
    student's part of a download.
    """
    files = [path for path in files_of(folder) if not is_the_courses(path)]
    sources = sources_among(files, folder)
    if not (sources or from_the_top):
        names = ", ".join(language.name for language in LANGUAGES)
        held = names_of(files, folder) or "no files"
        held += ", apart from the course's" if len(files) < len(files_of(folder)) else ""
        raise (CannotJudge if files else BrokenSubmission)(
            f"No program was found: it holds {held}. The languages known are {names};"
            " for another, use --build and --cmd."
        )
    programs = [source for source in sources if stands_alone(source, sources)]
    choices = [source for source in sources if source.path.parent == folder or not from_the_top]
    if not choices:
        raise BrokenSubmission(
            "This folder holds no program of its own. Name your solution as the SUBMISSION."
        )
    if may_be_a_class and not from_the_top:
        readers = [source for source in programs if reads_input(source, sources)]
        likely = [source.path for source in readers or programs]
        refuse_a_class([*likely, *filter(is_archive, files)], folder)
    likeliest = narrowed(choices, own_name)
    if len(likeliest) > 1:
        class_advice = f" {IF_A_CLASS}" if may_be_a_class else ""
        raise CannotJudge(
            f"It holds several programs: {names_of([s.path for s in likeliest], folder)}."
            f"{class_advice} For one student's work, say which to start with --cmd."
        )
    (main,) = likeliest
    helpers = [
        source.path
        for source in sources
        if source.language is main.language and not (source.is_test or source.has_main)
        if source is not main and not is_a_copy(source.path)
    ]
    others = [
        source.path
        for source in programs
        if source is not main and (reads_input(source, sources) or not reads_input(main, sources))
    ]
    return Found(main.path, main.language, helpers, others)


def sources_among(files: list[Path], folder: Path) -> list[Source]:
    """The files in a known language. One with no code in it is left out, unless all are such."""
    languages = {p: language_of(p) for p in files if not p.name.endswith(("~", ".bak", ".orig"))}
    known = [(path, language) for path, language in languages.items() if language][:MOST_SOURCES]
    imports = Imports([path for path, _ in known])
    sources = []
    for path, language in known:
        # A lone file is the program whatever it holds, which saves loading a lexer.
        text = code_of(path).text if len(files) > 1 else text_of(path)
        used = imports.used_by([path])
        sources.append(Source(path, language, text, is_test(path, folder), has_main(path), used))
    written = [source for source in sources if source.text.strip()]
    return written if written or len(files) > len(sources) else sources


def refuse_a_class(programs: list[Path], root: Path) -> None:
    """Raise CannotJudge if these programs are in as many folders side by side as a class has."""
    folders_in: dict[Path, set[Path]] = defaultdict(set)
    for program in programs:
        for folder in program.parents:
            if folder != root and folder.is_relative_to(root):
                folders_in[folder.parent].add(folder)
    for folders in folders_in.values():
        if len(folders) >= SMALLEST_CLASS:
            names = names_of(sorted(folders), root)
            raise CannotJudge(f"Several folders each hold a program: {names}. {IF_A_CLASS}")


def is_a_copy(path: Path) -> bool:
    """Whether a file is named as a copy of one beside it, as "a - Copy.c" is of a.c."""
    original = path.with_name(re.sub(COPY_SUFFIX, "", path.name) or path.name)
    return original != path and original.exists()


def is_test(path: Path, folder: Path) -> bool:
    return bool(re.search(TEST, str(path.relative_to(folder))))


def has_main(path: Path) -> bool:
    language = language_of(path)
    return not (language and language.main) or bool(re.search(language.main, code_of(path).bare))


def is_helper(source: Source, sources: list[Source]) -> bool:
    """Whether another program uses this source, and is not used by it in turn."""
    users = (other for other in sources if source.path in other.used and not other.is_test)
    return any(user.has_main and user.path not in source.used for user in users)


def stands_alone(source: Source, sources: list[Source]) -> bool:
    return source.has_main and not source.is_test and not is_helper(source, sources)


def reads_input(source: Source, sources: list[Source]) -> bool:
    helpers = (other for other in sources if other.path in source.used and not other.is_test)
    texts = [source.text, *(helper.text for helper in helpers)]
    return any(re.search(READS_INPUT, text) or "System.in" in text for text in texts)


def narrowed(sources: list[Source], own_name: str) -> list[Source]:
    """The sources likeliest to be the program. Each sign narrows what the earlier ones left."""

    def is_named(source: Source) -> bool:
        can_run = source.language.is_compiled or "__main__" in source.text
        is_only_a_helper = is_helper(source, sources) and not can_run
        return plain(source.path.stem) == plain(Path(own_name).stem) and not is_only_a_helper

    candidates = [source for source in sources if source.has_main] or sources
    if named := [source for source in candidates if is_named(source)]:
        top = min(len(source.path.parts) for source in named)
        candidates = [source for source in named if len(source.path.parts) == top]
    signs: list[Callable[[Source], object]] = [
        lambda source: source.path.name == own_name and named,
        lambda source: not source.is_test,
        lambda source: not is_helper(source, sources),
        lambda source: reads_input(source, sources),
        lambda source: plain(source.path.stem) == "main",
    ]
    for sign in signs:
        candidates = [source for source in candidates if sign(source)] or candidates
    return candidates


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def names_of(paths: list[Path], folder: Path) -> str:
    return in_brief([str(path.relative_to(folder)) for path in paths])
