"""Writing a file whole or not at all: a transcript, an output or the rulings."""

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def drafted(path: Path, data: bytes) -> Iterator[Path]:
    """A hidden file beside the path, with the data on the disk, ready to be renamed."""
    draft = path.with_name(f".referee-{os.getpid()}.tmp")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, at_the_last: Callable[[], None] = lambda: None) -> None:
    """Replace a file, or a link's target, so that a kill leaves either the old one or the new.

    `at_the_last` is called when the new file is ready, and the old one is still in place.
    """
    path = Path(os.path.realpath(path))
    with drafted(path, data) as draft:
        if path.exists():
            copy_access(path, draft)
        at_the_last()
        draft.replace(path)


def copy_access(source: Path, path: Path) -> None:
    """Give a file another's group, owner, mode and access list, as far as we are allowed."""
    wanted = source.stat()
    with suppress(OSError):  # a member of the group can keep that, but only root the owner
        os.chown(path, -1, wanted.st_gid)
        os.chown(path, wanted.st_uid, -1)
    with suppress(OSError):  # some drives have no modes
        shutil.copystat(source, path)
        path.touch()  # since that has copied its date too


def append_whole(path: Path, data: bytes) -> None:
    """Add to a file in one write. A full disk leaves it as it was."""
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        try:
            if file.write(data) != len(data):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            raise
