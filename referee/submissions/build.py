"""From a submission, as it was handed in, to a program: unpacked, found and built once."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from pathlib import Path

from referee.confinement.rights import Enforcer, Rights
from referee.confinement.variables import PLAIN_TERMINAL
from referee.submissions.archives import open_inner_archives
from referee.submissions.course import NO_COURSE, Course
from referee.submissions.detect import MOST_SOURCES, Found, files_of, find_program, names_of
from referee.submissions.imports import Imports, files_in_use, import_roots, needed_helpers
from referee.submissions.languages import PYTHON, code_of, language_of, shebang
from referee.submissions.lexing import Code, decoded, may_be_misread
from referee.submissions.program import (
    COPY,
    Program,
    check_execution,
    check_room,
    kill_strays,
    scratch_folder,
)
from referee.submissions.project import Project
from referee.submissions.renaming import shorten_names
from referee.submissions.shell import in_shell, line_of
from referee.submissions.spellings import link_other_spellings
from referee.submissions.start_folder import is_data, start_folder
from referee.submissions.unpack import (
    BrokenSubmission,
    CannotJudge,
    HandedIn,
    Student,
    Unpacker,
    is_archive,
    is_inside,
)
from referee.terminal.driver import as_text
from referee.terminal.listening import Cue, End, Listener
from referee.terminal.printable import last_lines, printable
from referee.terminal.timing import Timing

MOST_ERROR_LINES = 12
DATA_FILE = r"\w[\w /-]{0,99}\.[A-Za-z]\w*"  # among the words of a transcript
ARCHITECTURE = itemgetter(slice(4, 5), slice(18, 20))  # in ELF: its word size, and its machine
EXECUTABLE = "./a.out"  # what a C compiler makes by default


class NotBuilt(BrokenSubmission):
    def __init__(self, cause: str, errors: str) -> None:
        super().__init__(cause)
        self.errors = errors  # the compiler's first words, safe to print


@dataclass(frozen=True)
class Setup:
    """How submissions are built and run."""

    command: str | None = None  # lines of shell, in place of what is detected
    build: str | None = None
    rights: Rights = field(default_factory=Rights.of_the_user)
    build_limit: float = 30.0  # seconds
    course: Course = NO_COURSE
    is_unnamed: bool = False  # no submission was named, so only a program at its top counts

    @property
    def lines(self) -> str:
        """Both lines of shell, to look for a name in."""
        return f"{self.command or ''} {self.build or ''}"


class Submission:
    """A scratch copy of what was handed in."""

    def __init__(
        self, root: Path, setup: Setup, file_names: Sequence[str], source: HandedIn
    ) -> None:
        self.may_be_a_class = not isinstance(source, Student)
        self.root = root
        self.setup = setup
        self.file_names = file_names  # that the exercise uses
        self.programs: dict[str, Program] = {}
        self.builds: set[tuple[str, ...]] = set()  # done already
        self.found: list[Found] = []
        self.starts: list[Path] = []  # the source files that a command starts or compiles
        self.misread: list[str] = []  # the names of those with text in an unknown encoding

    def program(self, own_name: str) -> Program:
        """The program that stands for the exercise's, built."""
        if own_name not in self.programs:
            if self.setup.command or self.setup.build:
                self.setup.course.put_in(self.top, [self.top])
                self.link_spellings(self.files(), self.top)
            try:
                if self.setup.build:
                    self.build(in_shell(self.setup.build), self.top)
                program = self.given(own_name) if self.setup.command else self.detected(own_name)
            except NotBuilt as failure:
                raise NotBuilt(str(failure), self.versions() + failure.errors) from None
            description, rights = printable(program.description), self.setup.rights
            self.programs[own_name] = replace(program, description=description, rights=rights)
        return self.programs[own_name]

    def versions(self) -> str:
        """A line with the version of the program's language, or of each language in the files."""
        held = [self.found[-1].language] if self.found else map(language_of, self.files())
        versions = {language.version() for language in set(held) if language}
        return "".join(f"    Version here: {printable(v)}\n" for v in sorted(versions) if v)

    def files(self) -> list[Path]:
        return files_of(self.root)[:MOST_SOURCES]

    def passed_over(self) -> list[str]:
        """The other likely programs among its files."""
        others = {path for found in self.found for path in found.others}
        others -= {found.main for found in self.found}
        return [str(path.relative_to(self.root)) for path in sorted(others)]

    def check_machine(self) -> None:
        """Raise CannotJudge if this machine could be why a program of this submission failed."""
        check_room(self.root.parent)
        if self.setup.build or any(each.may_run_its_own_files for each in self.programs.values()):
            check_execution(self.root.parent)
        kinds = set(map(ARCHITECTURE, self.executables() if self.setup.rights.has_filter else []))
        if kinds and ARCHITECTURE(start_of(Path(sys.executable), 20)) not in kinds:
            raise CannotJudge(
                "It is built for another architecture, as with -m32, which the default"
                " confinement stops. Check it with --sandbox."
            )

    def lacks(self, names: Sequence[str]) -> list[str]:
        """Those of these file names that neither the submission nor --with has, in any folder."""
        if not names:
            return []
        held = {path.name for path in (*files_of(self.root), *self.setup.course.files)}
        return [name for name in names if Path(name).name not in held]

    def executables(self) -> list[bytes]:
        """The first bytes of each compiled program in it; or none, if an interpreter runs it."""
        is_run = any(program.may_run_its_own_files for program in self.programs.values())
        paths = (path for path in files_of(self.root) if is_run and os.access(path, os.X_OK))
        return [start for path in paths if (start := start_of(path, 4096)).startswith(b"\x7fELF")]

    def has_a_static_program(self) -> bool:
        """Whether it is built into a file that names no loader, and so takes no library."""
        starts = self.executables()
        return bool(starts) and not any(b"/ld-" in start for start in starts)

    def code(self) -> list[Code]:
        """The code of the files that run. With --cmd, these are the ones it names, or else all."""
        return list(map(code_of, self.files_that_run()))

    def files_that_run(self) -> list[Path]:
        files = self.files()
        named = [p for p in files if language_of(p) and p.name in (self.setup.command or "")]
        return files_in_use(self.starts or named or files, files)

    def note_misread(self, files: Sequence[Path]) -> None:
        """Remember the sources whose text may print wrongly. Python's must name its encoding."""
        for path in files:
            is_code = language_of(path) is not PYTHON and not is_data(path)
            if is_code and may_be_misread(path) and not code_of(path).text.isascii():
                self.misread.append(path.name)

    @cached_property
    def top(self) -> Path:
        """The project's root folder, found by going into each folder that only wraps another."""
        top, lines = self.root, self.setup.lines
        while True:
            inside = [p for p in top.iterdir() if p.name[0] != "." and p.name != "__MACOSX"]
            if len(inside) != 1 or not inside[0].is_dir():
                return top
            if re.search(rf"(?<![\w-]){re.escape(inside[0].name)}(?![\w-]|\.[a-z]+\b)", lines):
                return top
            top = inside[0]

    def given(self, own_name: str) -> Program:
        """The program that --cmd starts. It is built only if the command needs the usual build."""
        line, top = str(self.setup.command), self.top
        for path in files_of(self.root):
            if shebang(path):
                make_runnable(path)
        self.note_misread(self.files_that_run())
        first = line.split()[0]
        wants_a_build = first in ("java", EXECUTABLE) and not holds_a_build(top, first)
        if wants_a_build and not self.setup.build:
            built = self.detected(line.split()[-1] if first == "java" else own_name)
            top = built.folder
            if first == EXECUTABLE and built.argv[0].startswith("./"):
                shutil.copy(top / built.argv[0], top / first)
        program = Program(in_shell(line), self.root, top.relative_to(self.root), description=line)
        return replace(program, is_python=bool(re.search(r"python|\.py\b", line)))

    def detected(self, own_name: str) -> Program:
        setup = self.setup
        found = find_program(
            self.root, own_name, setup.course.original_of, setup.is_unnamed, self.may_be_a_class
        )
        self.found.append(found)
        main, language = found.main, found.language
        if tool := language.missing_tool():
            raise CannotJudge(f"This machine has no {tool}. Install it to judge {language.name}.")
        project = self.project(found)
        files = [main, *project.helpers, *project.used]
        not_utf8 = [path for path in files if not is_utf8(path)]
        self.note_misread([main, *project.used, *(project.needed or [])])
        if language.is_compiled and not setup.build:
            for path in files:
                path.write_bytes(decoded(path.read_bytes()).encode(errors="replace"))
        self.link_spellings(files, project.folder)
        start, sources, builds, check = language.recipe(project)
        self.starts += sources
        folder, description = project.folder, f"{main.relative_to(self.root)} ({language.name})"
        try:
            if builds and setup.build:
                folder, start = self.what_was_built(start)
            elif builds:
                self.build_any(builds, folder)
            else:
                self.build(check, folder, f"{printable(main.name)} does not compile.")
        except NotBuilt as failure:
            if doubt := doubt_about_build(project, not_utf8):
                raise CannotJudge(f"{doubt} {failure}") from None
            raise
        program = Program(start, self.root, folder.relative_to(self.root), main.name, description)
        if language is PYTHON:
            return replace(program, is_python=True, import_roots=import_roots(project, self.root))
        return program

    def link_spellings(self, sources: Sequence[Path], start: Path) -> None:
        to_come = [start / name for name in self.file_names if re.fullmatch(DATA_FILE, name)]
        code = (path for path in sources if not is_data(path))
        link_other_spellings(self.root, code, [*files_of(self.root), *to_come])

    def project(self, found: Found) -> Project:
        """The project around the program that was found, with the course's files put in."""
        main, course = found.main, self.setup.course
        folder = main.parent if self.setup.build else start_folder(found, self.top)
        if not self.setup.build or folder != self.top:  # or --build has had them already
            course.put_in(self.top, {main.parent, folder})
        helpers = found.helpers + course.helpers_for(main, found.language)
        imports = Imports(self.files())
        used = imports.used_by([main, *helpers]) - {main}
        is_linked = helpers and found.language.is_compiled
        needed = needed_helpers(main, helpers, found.language, imports) if is_linked else []
        return Project(self.top, main, folder, helpers, sorted(used), needed)

    def what_was_built(self, start: list[str]) -> tuple[Path, list[str]]:
        """Where --build left the program, and how to start it there."""
        files = files_of(self.root)
        if start[0] == "java":
            file = start[-1].replace(".", "/") + ".class"
            made = [(p.parents[file.count("/")], start) for p in files if p.match(file)]
        else:
            binaries = (path for path in files if os.access(path, os.X_OK) and is_binary(path))
            made = [(path.parent, [f"./{path.name}"]) for path in binaries]
        if len(made) != 1:
            raise CannotJudge("It is not clear what --build made. Say how to start it with --cmd.")
        return made[0]

    def build_any(self, builds: Sequence[Sequence[str]], folder: Path) -> None:
        """Try each command until one works. If none does, raise the first one's errors."""
        failures = []
        for argv in builds:
            try:
                return self.build(argv, folder)
            except NotBuilt as failure:
                failures.append(failure)
                if not failure.errors:  # it ran out of time, as the next would
                    break
        raise failures[0]

    def build(self, argv: Sequence[str], folder: Path, failure: str = "") -> None:
        if tuple(argv) in self.builds:
            return
        place, limit = folder.relative_to(self.root), self.setup.build_limit
        builder = Program(argv, self.root, place, rights=self.setup.rights)
        with builder.start(PLAIN_TERMINAL) as terminal:
            output, end = Listener(terminal, Timing(limit)).listen(lambda _: Cue.UNASKED, 10**6)
            status = terminal.status(limit) if end is End.EXITED else None
        if self.setup.rights.enforcer is not Enforcer.NONE:
            remove_links_out(self.root)
        if status != 0:
            too_long = f"took over {limit:g} s"
            causes = {End.EXITED: "failed", End.SILENT: too_long, End.ENDLESS: too_long}
            cause = causes.get(end, end.value)
            errors = "\n".join(as_text(output).split("\n")[:MOST_ERROR_LINES])
            command = printable(line_of(argv) or shlex.join(argv))
            why = failure if failure and end is End.EXITED else f"The build {cause}: {command}"
            raise NotBuilt(why, last_lines(errors, MOST_ERROR_LINES))
        self.builds.add(tuple(argv))


@contextmanager
def unpacked(
    source: HandedIn,
    setup: Setup,
    file_names: Sequence[str] = (),
    note_contents: Callable[[str], None] | None = None,
) -> Iterator[Submission]:
    """A scratch copy of a submission. Nothing that it starts outlives the `with` block.

    `file_names` are those that the exercise uses. `note_contents` is given the digest of what was
    handed in, even if that then cannot be judged.
    """
    with scratch_folder() as scratch:
        try:
            unpacker = Unpacker(scratch / COPY, bool(setup.command or setup.build))
            archive = [source] if isinstance(source, Path) and is_archive(source) else []
            try:
                unpack_all(source, unpacker, setup, file_names)
                archive = []  # which counts only if it cannot be opened
            finally:
                if note_contents:
                    note_contents(digest_of_contents(archive or files_of(unpacker.copy)))
            yield Submission(unpacker.copy, setup, file_names, source)
        except BrokenSubmission:
            check_room(scratch)
            raise
        finally:
            kill_strays(scratch)


def unpack_all(source: HandedIn, unpacker: Unpacker, setup: Setup, names: Sequence[str]) -> None:
    unpacker.unpack(source)
    if isinstance(source, Student) and not source.has_files:
        raise CannotJudge("Text or a link was handed in, and no file.")
    if isinstance(source, Student) and source.is_from_canvas:
        shorten_names(unpacker.copy, [*names, *re.findall(r"[\w.-]+", setup.lines)])
    if not setup.is_unnamed:
        open_inner_archives(unpacker, isinstance(source, Student), bool(setup.command))


def digest_of_contents(files: Sequence[Path]) -> str:
    """A digest of the files' bytes, or "" for none. Stored rulings go by it: never change it."""
    digests = []
    for path in files:
        digests.append(digest := hashlib.sha256())
        with path.open("rb") as file:
            while piece := file.read(1 << 20):
                digest.update(piece)
    whole = b"".join(sorted(digest.digest() for digest in digests))
    return hashlib.sha256(whole).hexdigest() if files else ""


def is_utf8(path: Path) -> bool:
    data = path.read_bytes()
    return data.decode(errors="replace").encode() == data


def doubt_about_build(project: Project, not_utf8: Sequence[Path]) -> str:
    """Why a build that failed may have worked for the student, or ""."""
    if project.needed is None:
        return f"Several of {names_of([*project.helpers], project.root)} define the same thing."
    in_use = [project.main, *project.used, *project.needed]
    if names := [p.name for p in not_utf8 if p in in_use]:
        return f"{names[0]} is not saved as UTF-8, which may be why it fails."
    return ""


def remove_links_out(root: Path) -> None:
    """Remove the links that a build made out of its copy: we would read or write through them."""
    for parent, folders, names in os.walk(root):
        for path in (Path(parent, name) for name in folders + names):
            if path.is_symlink() and not is_inside(path, root):
                path.unlink()


def holds_a_build(folder: Path, tool: str) -> bool:
    return any(folder.glob("**/*.class")) or any(folder.glob("*.jar")) or (folder / tool).exists()


def is_binary(path: Path) -> bool:
    return b"\0" in start_of(path, 16)


def start_of(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def make_runnable(script: Path) -> None:
    """Mend what the journey does to a script: a lost execute bit, and Windows line ends."""
    script.chmod(0o755)
    if shebang(script).endswith(b"\r\n"):
        script.write_bytes(script.read_bytes().replace(b"\r\n", b"\n"))
