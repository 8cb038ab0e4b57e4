"""pytest's wiring: it makes each transcript a test."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from pathlib import Path

import pytest

from referee.transcripts.format import Malformed, read
from referee.transcripts.replay import Mismatch, replay
from tools.checkout import TRANSCRIPTS, script_of


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    if file_path.match("[!.]*.[tT][xX][tT]") and TRANSCRIPTS in file_path.resolve().parents:
        return TranscriptFile.from_parent(parent, path=file_path)
    return None


def pytest_configure() -> None:
    gc.set_threshold(50_000)  # at the usual 700, the collector takes a twentieth of the time


def pytest_collection_finish() -> None:
    gc.freeze()  # the collected tests last to the end, so looking through them only takes time


class TranscriptFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield TranscriptTest.from_parent(self, name="replay")


class TranscriptTest(pytest.Item):
    def runtest(self) -> None:
        try:
            transcript = read(self.path)
            return replay(transcript, script_of(transcript))
        except (Malformed, Mismatch) as error:
            message = str(error)
        pytest.fail(message, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.parent.name}/{self.path.name}"
