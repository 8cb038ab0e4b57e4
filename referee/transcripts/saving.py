"""Writing a transcript whole or not at all, and never over what somebody has saved meanwhile."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.transcripts.capture import CannotCapture
from referee.transcripts.format import Transcript, render
from referee.transcripts.whole_files import drafted

Replace = Callable[[Path, bytes], None]  # puts new bytes in a file's place


@contextmanager
def saving(transcript: Transcript) -> Iterator[bytes]:
    """The transcript's bytes. A failure to write them becomes CannotCapture."""
    try:
        yield render(transcript).encode()
    except OSError as error:
        raise CannotCapture(
            f"{transcript.path} cannot be written: {error.strerror or error}"
        ) from None


def check_it_can_be_saved(transcript: Transcript) -> None:
    with saving(transcript) as data, drafted(transcript.path, data):
        pass


def save_new(transcript: Transcript) -> None:
    path = transcript.path
    with saving(transcript) as data, drafted(path, data) as draft:
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            kept = draft.replace(path.with_name(f"{path.name}.{os.getpid()}.new"))
            raise CannotCapture(f"{path} appeared during play, so the play is in {kept}") from None
        draft.replace(path)


def save_over(transcript: Transcript, as_it_was: bytes, replace: Replace) -> None:
    with saving(transcript) as data:
        if transcript.path.read_bytes() != as_it_was:
            raise CannotCapture("it was edited meanwhile")
        replace(transcript.path, data)
