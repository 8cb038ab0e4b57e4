"""Writing a transcript whole or not at all, and never over what somebody has saved meanwhile."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.transcripts.capture import CannotCapture
from referee.transcripts.format import Transcript, render


@contextmanager
def drafted(transcript: Transcript) -> Iterator[Path]:
    """A hidden file beside the transcript's, ready to be renamed."""
    path = transcript.path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(render(transcript).encode())
                file.flush()
                os.fsync(file.fileno())
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CannotCapture(f"{transcript.path} cannot be written: {error.strerror}") from None


def save_new(transcript: Transcript) -> None:
    path = transcript.path
    with drafted(transcript) as draft:
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            kept = draft.replace(path.with_name(f"{path.name}.{os.getpid()}.new"))
            raise CannotCapture(f"{path} appeared during play, so the play is in {kept}") from None
        draft.replace(path)


def save_over(transcript: Transcript, as_it_was: bytes) -> None:
    path = transcript.path.resolve()
    with drafted(transcript) as draft:
        if path.read_bytes() != as_it_was:
            raise CannotCapture("it was edited meanwhile")
        shutil.copymode(path, draft)
        draft.replace(path)
