"""A course site's bulk download, which stands for its students: Canvas's or Moodle's."""

from __future__ import annotations

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from referee.submissions.languages import LANGUAGES
from referee.submissions.unpack import (
    ARCHIVE_ERRORS,
    ARCHIVES,
    Part,
    Student,
    is_litter_name,
    name_in_zip,
)

# After the student's name, Canvas has a file or a page, which holds typed text or a link.
FILE_OR_PAGE = r"(?:(?P<file_id>\d+)_(?P<file>.+)|(?P<text>text|link)\.html)"
SHORTEST_ID = 3  # digits, where an id must be told from the numbers in team_1 or lab_1_2_main.py
MOODLE = (
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?:(?P<text>onlinetext)|[a-z]+)"
    r"(?:_(?P<file>.*))?"
)
# The first that fits is taken. A group's name may end in a number, so a long id is tried first.
NAME_PATTERNS = [
    MOODLE,
    rf"(?i:late_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{{5}}))_{FILE_OR_PAGE}",
    rf"(?P<name>.*?)_(?i:late_)?(?P<id>\d{{{SHORTEST_ID},}})_{FILE_OR_PAGE}",
    rf"(?P<name>.*?)_(?i:late_)?(?P<id>\d+)_{FILE_OR_PAGE}",
]
PROGRAM_SUFFIXES = (*ARCHIVES, *(suffix for language in LANGUAGES for suffix in language.suffixes))

Listing = dict[str, list[Part]]  # by name, each top-level entry's files, named from within it


class Download(NamedTuple):
    students: list[Student]
    strays: list[str]  # the entries that are no student's


class SiteName(NamedTuple):
    """The name of one entry in a download, taken apart."""

    is_moodles: bool
    name: str
    id: str
    file: str = ""  # as the student uploaded it
    file_id: str = ""
    text: str = ""  # the site's word for what was handed in in place of a file

    @property
    def is_unmistakable(self) -> bool:
        return self.is_moodles or min(len(self.id), len(self.file_id or self.id)) >= SHORTEST_ID


def site_name(entry: str) -> SiteName | None:
    for pattern in NAME_PATTERNS:
        if found := re.fullmatch(pattern, entry, re.S):
            return SiteName(pattern == MOODLE, **found.groupdict(""))
    return None


def download_in(path: Path) -> Download | None:
    """The download at this path, or None if it is anything else or cannot be read."""
    try:
        entries = folder_listing(path) if path.is_dir() else zip_listing(path)
    except ARCHIVE_ERRORS:
        return None
    names = students_entries(entries)
    strays = sorted(entries.keys() - names.keys())
    if not is_a_download(list(names.values()), {entry: entries[entry] for entry in strays}):
        return None
    by_student: dict[tuple[str, str], dict[str, SiteName]] = defaultdict(dict)
    for entry, name in sorted(names.items()):
        by_student[name.name, name.id][entry] = name
    students = [student(path, own, entries) for own in by_student.values()]
    return Download(sorted(students, key=lambda one: (one.name.casefold(), one.id)), strays)


def is_students_work(path: Path) -> bool:
    """Whether this is a download, or one student's entry from a download."""
    name = site_name(path.name)
    return bool(name and name.is_unmistakable) or download_in(path) is not None


def students_entries(entries: Listing) -> dict[str, SiteName]:
    """The entries that are a student's. Only Moodle gives a student a folder."""
    names = ((entry, site_name(entry)) for entry in entries)
    return {e: name for e, name in names if name and (name.is_moodles or is_file(entries[e]))}


def is_file(parts: list[Part]) -> bool:
    return [(part.name, part.is_folder) for part in parts] == [("", False)]


def is_a_download(names: list[SiteName], strays: Listing) -> bool:
    """Whether these entries make a download, and are not one student's own file names.

    Names in Canvas's form must outnumber any other programs.
    """
    if any(name.is_moodles for name in names):
        return True
    programs = sum(name.file.lower().endswith(PROGRAM_SUFFIXES) for name in names)
    others = sum(n.lower().endswith(PROGRAM_SUFFIXES) or not is_file(strays[n]) for n in strays)
    are_ids = len({name.id for name in names}) > 1 or any(name.is_unmistakable for name in names)
    return are_ids and (programs > others or not others)


def student(download: Path, own: dict[str, SiteName], entries: Listing) -> Student:
    """A student, with their files. If two would share a name, the second keeps the site's name."""
    parts: list[Part] = []
    files: set[str] = set()
    for entry, name in own.items():
        file = "" if name.is_moodles else entry
        if name.file:
            file = entry if name.file in files else name.file
            files.add(file)
        parts += [p._replace(name=str(PurePosixPath(file, p.name))) for p in entries[entry]]
    has_files = not all(name.text for name in own.values())
    return Student(
        download, name.name or name.id, name.id, tuple(parts), has_files, not name.is_moodles
    )


def is_a_wrapper(entries: Listing) -> bool:
    """Whether all is in one folder, as when a download has been unzipped and zipped again."""
    return len(entries) == 1 and not (is_file(entries[min(entries)]) or students_entries(entries))


def is_litter_entry(entry: str) -> bool:
    """Whether an entry is some tool's. A student's name in Moodle may start with a dot too."""
    name = None if entry.startswith("._") else site_name(entry)
    return is_litter_name(entry) and not (name and name.is_moodles)


def folder_listing(download: Path, within: Path = Path()) -> Listing:
    entries = {
        path.name: [Part(str(within / path.name), "", path.is_dir())]
        for path in (download / within).iterdir()
        if not is_litter_entry(path.name)
    }
    if is_a_wrapper(entries) and not (download / within / min(entries)).is_symlink():
        return folder_listing(download, within / min(entries))
    return entries


def zip_listing(download: Path) -> Listing:
    if not (download.is_file() and download.suffix.lower() == ".zip"):
        return {}
    with zipfile.ZipFile(download) as archive:
        entries = grouped(Part(each.filename, name_in_zip(each)) for each in archive.infolist())
    while is_a_wrapper(entries):
        entries = grouped(entries[min(entries)])
    return entries


def grouped(parts: Iterable[Part]) -> Listing:
    entries: Listing = defaultdict(list)
    for part in parts:
        top, slash, rest = part.name.lstrip("/").partition("/")
        if top and not is_litter_entry(top):
            is_folder = bool(slash) and (not rest or rest.endswith("/"))
            entries[top].append(Part(part.place, rest, is_folder))
    return dict(entries)
