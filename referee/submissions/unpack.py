"""Copying or unpacking a submission into a scratch folder, within limits."""

from __future__ import annotations

import errno
import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from referee.stopping import checkpoint

MOST_FILES = 20_000
MOST_MEGABYTES = 500
ARCHIVES = (".zip", ".tgz", ".tar.gz", ".tar")
OUR_ERRORS = {
    *(errno.EACCES, errno.EPERM, errno.EROFS, errno.EIO, errno.ESTALE),
    *(
        errno.ENOSPC,
        errno.EDQUOT,
        errno.EFBIG,
        errno.EMFILE,
        errno.ENFILE,
        errno.ENOMEM,
        errno.EAGAIN,
    ),
}
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError)


class Unusable(Exception):
    """A submission cannot be unpacked, found, built or started, for the reason given."""


class Obstacle(Exception):
    """This machine keeps a submission from being judged, which is not the submission's fault."""


class Entry(NamedTuple):
    name: str
    size: int = 0
    mode: int = 0
    contents: IO[bytes] | None = None  # None for a folder, and for what is never written
    is_folder: bool = False


def blamed(error: OSError, what: str) -> Exception:
    """On the machine or on the submission, as its cause says."""
    where = f"{Path(error.filename).name}: " if error.filename else ""
    why = f"{what}: {where}{error.strerror or error}."
    return Obstacle(why) if error.errno in OUR_ERRORS else Unusable(why)


def is_archive(path: Path) -> bool:
    return path.is_file() and path.name.lower().endswith(ARCHIVES)


def is_litter(folder: Path) -> bool:
    """Whether a folder is some tool's, and so holds nothing that its owner wrote."""
    is_named_so = folder.name.startswith(".") or folder.name in ("__MACOSX", "__pycache__")
    return is_named_so or (folder / "pyvenv.cfg").exists()


def unpack(source: Path, copy: Path, keep_litter: bool = True) -> None:
    """Make `copy` a folder with a writable copy of the source's files."""
    try:
        copy.mkdir()
        write(entries_of(source, copy, keep_litter), copy)
    except OSError as error:
        raise blamed(error, "It cannot be copied") from None
    except (*DAMAGE, RuntimeError) as error:  # the last is for a password, or a strange method
        cause = "it is damaged, or no archive" if isinstance(error, tarfile.TarError) else error
        raise Unusable(f"It cannot be unpacked: {cause}.") from None


def entries_of(source: Path, copy: Path, keep_litter: bool) -> Iterator[Entry]:
    if source.is_dir():
        return folder_entries(source, copy, keep_litter)
    if is_archive(source):
        return zip_entries(source) if zipfile.is_zipfile(source) else tar_entries(source)
    if source.is_file():
        return file_entries(source, source.name)
    raise Unusable("It is not a folder, a source file or an archive.")


def write(entries: Iterator[Entry], copy: Path) -> None:
    """No archive yields more than the size that it declares, so that is what is counted."""
    size = 0
    for count, entry in enumerate(entries, start=1):
        checkpoint()
        size += entry.size
        if count > MOST_FILES or size > MOST_MEGABYTES * 10**6:
            raise Unusable(f"It holds over {MOST_FILES} files or {MOST_MEGABYTES} MB.")
        name = PurePosixPath(entry.name)
        if name.is_absolute() or ".." in name.parts:
            continue
        path = copy / name
        if entry.is_folder:
            path.mkdir(parents=True, exist_ok=True)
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
    """Links are copied as what they point to, so that none leads back out."""

    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(source, onerror=refuse, followlinks=True):
        here = Path(parent)
        way_in = {copy.parent.resolve(), *(path.resolve() for path in (here, *here.parents))}
        folders[:] = [
            name
            for name in folders
            if (here / name).resolve() not in way_in and (keep_litter or not is_litter(here / name))
        ]
        yield Entry(str(here.relative_to(source)), is_folder=True)
        for name in names:
            if (here / name).is_file():
                yield from file_entries(here / name, str(here.relative_to(source) / name))


def zip_entries(source: Path) -> Iterator[Entry]:
    with zipfile.ZipFile(source) as archive:
        for member in archive.infolist():
            name = member.filename.replace("\\", "/")  # as some Windows tools write it
            mode = member.external_attr >> 16
            if name.endswith("/") or stat.S_ISLNK(mode):
                yield Entry(name, is_folder=name.endswith("/"))
            else:
                if member.flag_bits & 1:
                    raise ValueError("it needs a password")
                with archive.open(member) as contents:
                    yield Entry(name, member.file_size, mode, contents)


def tar_entries(source: Path) -> Iterator[Entry]:
    with tarfile.open(source) as archive:
        for member in archive:
            contents = archive.extractfile(member) if member.isfile() else None
            yield Entry(member.name, member.size, member.mode, contents, member.isdir())
