"""Copying or unpacking a submission into a scratch folder, within limits."""

from __future__ import annotations

import errno
import importlib
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, Union

from referee.terminal.stopping import checkpoint

MOST_FILES = 20_000
MOST_MEGABYTES = 500
MORE_LITTER = 10  # litter has limits of its own, so many times as high
OTHER_ARCHIVES = (".rar", ".7z", ".zst")  # which Python may not read
# By the last ending alone, since a browser saves a second a3.tar.gz as "a3.tar (1).gz".
ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz", ".tbz2", ".xz", ".txz", *OTHER_ARCHIVES)
OTHER_STARTS = [b"Rar!", b"7z\xbc\xaf"]  # of the same, when they are renamed
MADE_ON_UNIX, NAMED_IN_UTF8 = (3, 19), 0x800  # in a zip's entry: its system, and a flag
VENV_FOLDERS = r"bin|Scripts|share|lib64|(?:lib|include)/python[\d.]+t?|Lib/site-packages"
NO_ACCESS = {errno.EACCES, errno.EPERM, errno.EROFS, errno.EIO, errno.ESTALE}
NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOMEM}
NONE_LEFT = {errno.EMFILE, errno.ENFILE, errno.EAGAIN}  # of open files, or of processes
ARCHIVE_ERRORS: tuple[type[Exception], ...] = (zipfile.BadZipFile, tarfile.TarError, OSError)
ARCHIVE_ERRORS += (EOFError, ValueError, RuntimeError)  # the last is for a strange method
# Python may be built without any of these. Each has an error for damage, and a start to its files.
for module, error_name, first_bytes in [
    ("zlib", "error", b"\x1f\x8b\x08"),
    ("bz2", "", b"BZh"),  # its error is an OSError
    ("lzma", "LZMAError", b"\xfd7zX"),
    ("compression.zstd", "ZstdError", b"(\xb5/\xfd"),
]:
    try:
        ARCHIVE_ERRORS += (getattr(importlib.import_module(module), error_name, OSError),)
    except ImportError:
        OTHER_STARTS.append(first_bytes)


class BrokenSubmission(Exception):
    """A submission cannot be unpacked, found, built or started, for the reason given."""


class TooLarge(BrokenSubmission):
    """A submission is over the limits."""


class CannotJudge(Exception):
    """This machine, or our own doubt, keeps a submission from being judged. It costs no mark."""


class Part(NamedTuple):
    """A file or folder of one student's, in a course site's download."""

    place: str  # in the download
    name: str  # in the student's own folder
    is_folder: bool = False


class Student(NamedTuple):
    download: Path
    name: str
    id: str
    parts: tuple[Part, ...]
    has_files: bool  # and not just typed text or a link
    is_from_canvas: bool

    def __str__(self) -> str:
        name = f"{self.name} ({self.id})" if self.id else self.name
        return f"{name} of {self.download}"


HandedIn = Union[Path, Student]


class Entry(NamedTuple):
    name: str
    size: int = 0
    mode: int = 0
    contents: IO[bytes] | None = None  # None for a folder, and for what is never written
    is_folder: bool = False
    is_litter: bool = False


def blamed(error: OSError, what: str) -> Exception:
    """The exception for an error: CannotJudge if the machine caused it, else BrokenSubmission."""
    where = f"{Path(error.filename).name}: " if error.filename else ""
    why = f"{what}: {where}{error.strerror or error}."
    is_the_machines = error.errno in NO_ACCESS | NO_ROOM | NONE_LEFT
    return CannotJudge(why) if is_the_machines else BrokenSubmission(why)


def is_inside(path: Path, folder: Path) -> bool:
    """Whether a path leads into a folder, which is given by its real name."""
    return Path(os.path.realpath(path)).is_relative_to(folder)


def is_archive(path: Path) -> bool:
    return path.is_file() and path.name.lower().endswith(ARCHIVES)


def is_of_another_kind(source: HandedIn) -> bool:
    if isinstance(source, Student) or not source.is_file():
        return False
    with source.open("rb") as file:
        return source.suffix.lower() in OTHER_ARCHIVES or file.read(4).startswith((*OTHER_STARTS,))


def is_litter_name(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__pycache__")


def is_litter(folder: Path, exists: Callable[[Path], bool] = Path.exists) -> bool:
    """Whether a folder is some tool's, and so holds nothing that its owner wrote.

    After `python -m venv .`, the environment's folders stand among the project's own.
    """
    for venv in folder.parent, folder.parent.parent:
        if re.fullmatch(VENV_FOLDERS, str(folder.relative_to(venv))):
            return exists(venv / "pyvenv.cfg")
    return is_litter_name(folder.name)


def litter_test(names: Iterable[str]) -> Callable[[str, bool], bool]:
    """A function that tells whether an entry of an archive with these names is some tool's."""
    is_there = {Path("/", name) for name in names if name.endswith("pyvenv.cfg")}.__contains__

    @cache
    def is_within(folder: Path) -> bool:
        return bool(folder.name) and (is_litter(folder, is_there) or is_within(folder.parent))

    return lambda name, is_dir: is_within(Path("/", name) if is_dir else Path("/", name).parent)


class Limits:
    def __init__(self) -> None:
        self.files: Counter[bool] = Counter()  # by whether they are litter
        self.size: Counter[bool] = Counter()

    def count(self, size: int, is_litter: bool) -> None:
        """Count an entry at its declared size, which no archive exceeds. May raise TooLarge."""
        checkpoint()
        self.files[is_litter] += 1
        self.size[is_litter] += size
        times = MORE_LITTER if is_litter else 1
        files, megabytes = MOST_FILES * times, MOST_MEGABYTES * times
        if self.files[is_litter] > files or self.size[is_litter] > megabytes * 10**6:
            raise TooLarge(f"It holds over {files} files or {megabytes} MB.")


class Unpacker:
    """Writes one submission's copy. The limits are on all that it writes."""

    def __init__(self, copy: Path, keep_litter: bool = True) -> None:
        self.copy = copy
        self.keep_litter = keep_litter
        self.limits = Limits()
        self.clashes: set[Path] = set()  # files that were kept, though another version came

    def unpack(self, source: HandedIn, replacing: bool = True) -> None:
        """Add a writable copy of the source's files."""
        try:
            self.copy.mkdir(exist_ok=True)
            for entry in self.entries_of(source):
                self.limits.count(entry.size, entry.is_litter)
                if self.keep_litter or not entry.is_litter:
                    self.write(entry, replacing)
        except OSError as error:
            raise blamed(error, "It cannot be copied") from None
        except ARCHIVE_ERRORS as error:
            if isinstance(error, RuntimeError) or is_of_another_kind(source):
                raise CannotJudge(
                    "The referee cannot open this kind of archive. Unpack it, and check the folder."
                ) from None
            cause = "it is damaged, or no archive" if isinstance(error, tarfile.TarError) else error
            raise BrokenSubmission(f"It cannot be unpacked: {cause}.") from None

    def entries_of(self, source: HandedIn) -> Iterator[Entry]:
        if isinstance(source, Student):
            return self.students_entries(source)
        if source.is_dir():
            return folder_entries(source, self.copy, self.keep_litter)
        if is_archive(source):  # a zip is known by its end, which may be that of a tar's last file
            is_zip = zipfile.is_zipfile(source) and not tarfile.is_tarfile(source)
            return zip_entries(source) if is_zip else tar_entries(source)
        if source.is_file():
            return file_entries(source, source.name)
        raise BrokenSubmission("It is not a folder, a source file or an archive.")

    def students_entries(self, student: Student) -> Iterator[Entry]:
        if student.download.is_file():
            yield from zip_entries(student.download, student.parts)
            return
        for place, name, is_folder in student.parts:
            path = student.download.resolve() / place
            if not is_inside(path, path):  # it is a link to what is not the student's
                continue
            if is_folder:
                for entry in folder_entries(path, self.copy, self.keep_litter):
                    yield entry._replace(name=f"{name}/{entry.name}")
            elif path.is_file():
                yield from file_entries(path, name)

    def write(self, entry: Entry, replacing: bool) -> None:
        name = PurePosixPath(unicodedata.normalize("NFC", entry.name))  # macOS parts ä into a and ¨
        if name.is_absolute() or ".." in name.parts:
            return
        path = self.copy / name
        if entry.is_folder:
            path.mkdir(parents=True, exist_ok=True)
        elif entry.contents and path.exists() and not replacing:
            if path.is_file() and path.read_bytes() != entry.contents.read():
                self.clashes.add(path)
        elif entry.contents:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                while piece := entry.contents.read(1 << 20):
                    checkpoint()
                    file.write(piece)
            path.chmod(0o755 if entry.mode & 0o111 else 0o644)


def file_entries(path: Path, name: str) -> Iterator[Entry]:
    status = path.stat()
    with path.open("rb") as contents:
        yield Entry(name, status.st_size, status.st_mode, contents)


def folder_entries(source: Path, copy: Path, keep_litter: bool) -> Iterator[Entry]:
    """A folder's entries. A link is copied as what it points to, unless that is outside."""
    source, litter = source.resolve(), set[Path]()

    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(source, onerror=refuse, followlinks=True):
        here = Path(parent)
        way_in = {copy.parent.resolve(), *(path.resolve() for path in (here, *here.parents))}
        folders[:] = [
            name
            for name in folders
            if Path(os.path.realpath(here / name)) not in way_in and is_inside(here / name, source)
            if keep_litter or not is_litter(here / name)
        ]
        if here.parent in litter or (here != source and is_litter(here)):
            litter.add(here)
        yield Entry(str(here.relative_to(source)), is_folder=True, is_litter=here in litter)
        for name in names:
            if is_inside(here / name, source) and (here / name).is_file():
                for entry in file_entries(here / name, str(here.relative_to(source) / name)):
                    yield entry._replace(is_litter=here in litter)


def name_in_zip(member: zipfile.ZipInfo) -> str:
    """An entry's name. With no flag for UTF-8, it is UTF-8 from Unix, or else in code page 850.

    zipfile has read both as code page 437, and before Python 3.11 it cannot be told otherwise.
    """
    name = member.filename
    if not member.flag_bits & NAMED_IN_UTF8 and name == member.orig_filename:
        encoding = "utf-8" if member.create_system in MADE_ON_UNIX else "cp850"
        name = name.encode("cp437").decode(encoding, "surrogateescape")
    return name.replace("\\", "/")  # as some Windows tools write it


def zip_entries(source: Path, parts: Sequence[Part] = ()) -> Iterator[Entry]:
    """All of a zip's entries, or just these parts."""
    with zipfile.ZipFile(source) as archive:
        chosen = [(archive.getinfo(part.place), part.name) for part in parts]
        chosen = chosen or [(each, name_in_zip(each)) for each in archive.infolist()]
        is_in_litter = litter_test(name for _, name in chosen)
        for member, name in chosen:
            is_folder, mode = member.filename.endswith(("/", "\\")), member.external_attr >> 16
            entry = Entry(name, is_folder=is_folder, is_litter=is_in_litter(name, is_folder))
            if is_folder or stat.S_ISLNK(mode):
                yield entry
            else:
                if member.flag_bits & 1:
                    raise ValueError("it needs a password")
                with archive.open(member) as contents:
                    yield entry._replace(size=member.file_size, mode=mode, contents=contents)


def tar_entries(source: Path) -> Iterator[Entry]:
    with tarfile.open(source) as archive:
        listing = Limits()  # only the whole list of names tells what is litter
        for member in archive:
            listing.count(member.size, is_litter=True)
        is_in_litter = litter_test(archive.getnames())
        for member in archive:
            contents = archive.extractfile(member) if member.isfile() else None
            is_litter = is_in_litter(member.name, member.isdir())
            yield Entry(member.name, member.size, member.mode, contents, member.isdir(), is_litter)
