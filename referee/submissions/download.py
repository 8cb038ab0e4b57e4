"""A course site's bulk download, which stands for its students: Canvas's or Moodle's."""

from __future__ import annotations

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from referee.submissions.languages import LANGUAGES
from referee.submissions.unpack import ARCHIVES, DAMAGE, Part, Student, is_litter_name

MOODLE = re.compile(r"(?s)(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
CANVAS = re.compile(r"(?s)(?P<name>.+?)_(?:(?i:late)_)?(?P<id>\d+)_(?P<file_id>\d+)_(?P<file>.+)")
HANDED_IN_AGAIN = re.compile(r"-([1-9][0-9]?)(?=(?:\.tar)?\.\w+$|$)")
SHORTEST_ID = 3  # digits, where one student alone must be told from a file like lab_1_2_main.py
PROGRAM_SUFFIXES = (*ARCHIVES, *(suffix for language in LANGUAGES for suffix in language.suffixes))

Listing = dict[str, list[Part]]  # by name, each top-level entry's files, named from within it


class Download(NamedTuple):
    students: list[Student]
    strays: list[str]  # the entries that are no student's


def download_in(path: Path) -> Download | None:
    """None if this is anything else, or cannot be read: it is then one submission."""
    try:
        entries = folder_listing(path) if path.is_dir() else zip_listing(path)
    except (OSError, *DAMAGE, RuntimeError):
        return None
    matches = {name: found for name in entries if (found := site_name(name, entries))}
    strays = sorted(entries.keys() - matches.keys())
    if not is_a_download(list(matches.values()), {name: entries[name] for name in strays}):
        return None
    by_student: dict[tuple[str, str], list[re.Match[str]]] = defaultdict(list)
    for found in matches.values():
        by_student[found["name"], found["id"]].append(found)
    students = [student(path, founds, entries) for founds in by_student.values()]
    return Download(sorted(students, key=lambda one: (one.name.casefold(), one.id)), strays)


def site_name(name: str, entries: Listing) -> re.Match[str] | None:
    return MOODLE.fullmatch(name) or (CANVAS.fullmatch(name) if is_file(entries[name]) else None)


def is_file(parts: list[Part]) -> bool:
    return [(part.name, part.is_folder) for part in parts] == [("", False)]


def is_a_download(matches: list[re.Match[str]], strays: Listing) -> bool:
    """Canvas's names could be one student's own, so they must outnumber any other programs."""
    if any(found.re is MOODLE for found in matches):
        return True
    ids = {found["id"] for found in matches}
    programs = sum(found["file"].lower().endswith(PROGRAM_SUFFIXES) for found in matches)
    others = sum(n.lower().endswith(PROGRAM_SUFFIXES) or not is_file(strays[n]) for n in strays)
    are_ids = len(ids) > 1 or any(
        min(len(f["id"]), len(f["file_id"])) >= SHORTEST_ID for f in matches
    )
    return are_ids and (programs > others or not others)


def student(download: Path, matches: list[re.Match[str]], entries: Listing) -> Student:
    parts: dict[str, Part] = {}  # by their own names
    older = []
    for found in sorted(matches, key=version):
        given = found["file"] or ""
        name = HANDED_IN_AGAIN.sub("", given) if found.re is CANVAS else given
        for part in entries[found[0]]:
            own_name = str(PurePosixPath(name, part.name))
            if own_name in parts and not part.is_folder:
                older.append(PurePosixPath(parts[own_name].place).name)
            parts[part.place if part.is_folder else own_name] = part._replace(name=own_name)
            if name != given and not name.lower().endswith(PROGRAM_SUFFIXES):
                parts[given] = part._replace(name=given)  # data-1.txt may be its real name
    return Student(download, matches[0]["name"], matches[0]["id"], (*parts.values(),), (*older,))


def version(found: re.Match[str]) -> int:
    again = HANDED_IN_AGAIN.search(found["file"] or "")
    return int(again[1]) if again else 0


def is_a_wrapper(entries: Listing) -> bool:
    """Whether all is in one folder, as when a download has been unzipped and zipped again."""
    return len(entries) == 1 and not any(
        is_file(entries[n]) or site_name(n, entries) for n in entries
    )


def folder_listing(download: Path, within: Path = Path()) -> Listing:
    entries = {
        path.name: [Part(str(within / path.name), "", path.is_dir())]
        for path in (download / within).iterdir()
        if not is_litter_name(path.name)
    }
    if is_a_wrapper(entries) and not (download / within / min(entries)).is_symlink():
        return folder_listing(download, within / min(entries))
    return entries


def zip_listing(download: Path) -> Listing:
    if not (download.is_file() and download.suffix.lower() == ".zip"):
        return {}
    with zipfile.ZipFile(download) as archive:
        entries = grouped(Part(name, name.replace("\\", "/")) for name in archive.namelist())
    while is_a_wrapper(entries):
        entries = grouped(entries[min(entries)])
    return entries


def grouped(parts: Iterable[Part]) -> Listing:
    entries: Listing = defaultdict(list)
    for part in parts:
        top, slash, rest = part.name.lstrip("/").partition("/")
        if top and not is_litter_name(top):
            is_folder = bool(slash) and (not rest or rest.endswith("/"))
            entries[top].append(Part(part.place, rest, is_folder))
    return dict(entries)
