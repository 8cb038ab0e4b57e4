"""Makes each transcript a test, and adds the referee's options."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import pytest

from harness.games import TRANSCRIPTS
from harness.replay import Mismatch, replay
from harness.transcript import Malformed, read

pytest_plugins = ["referee.plugin"]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    if file_path.suffix == ".txt" and TRANSCRIPTS in file_path.resolve().parents:
        return TranscriptFile.from_parent(parent, path=file_path)
    return None


class TranscriptFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield TranscriptTest.from_parent(self, name="replay")


class TranscriptTest(pytest.Item):
    def runtest(self) -> None:
        try:
            return replay(read(self.path))
        except (Malformed, Mismatch) as error:
            message = str(error)
        pytest.fail(message, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.parent.name}/{self.path.name}"
