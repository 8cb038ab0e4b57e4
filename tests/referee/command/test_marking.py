"""What is wrong with the machine is never the student's fault."""

import errno
import os
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

from helpers import needs, referee_command, write_files
from referee.judging.results import FAILED, NOT_CHECKED
from referee.reports.files import mark
from referee.transcripts import play
from referee.transcripts.exercise import TranscriptFolder
from stand_in import marker_of

CASE = "It saves.\n== run a.py\n== dialogue\n== status 0\n== after log\n" + "x" * 3000
SAVES = "print('x' * 3000, file=open('log', 'w'))"


@pytest.mark.parametrize("padding", [0, 3000], ids=["while it runs", "while it is copied"])
def test_a_full_disk_leaves_every_rule_not_checked(tmp_path, padding):
    write_files(tmp_path, {"ex/case.txt": CASE, "a.py": SAVES + "#" * padding})
    argv, env = referee_command("check", "ex", "a.py")
    limited = ["/bin/sh", "-c", 'ulimit -f 2; exec "$@"', "sh", *argv]
    done = subprocess.run(limited, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 3 and "File too large" in done.stdout and "0 passed" in done.stdout


@pytest.fixture
def judge(tmp_path):
    marker = marker_of(TranscriptFolder(write_files(tmp_path / "ex", {"case.txt": CASE})))
    return lambda files: marker.judge(write_files(tmp_path / "work", files))


@needs("gcc")
def test_a_noexec_disk_excuses_only_a_program_that_must_run_from_it(judge, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "statvfs", lambda path: SimpleNamespace(f_flag=os.ST_NOEXEC))
    assert judge({"a.py": "pass"}).named(FAILED) == ["case"]
    (tmp_path / "work/a.py").unlink()
    result = judge({"a.c": "int main() {}"})
    assert result.overall == "incomplete" and "noexec" in result.verdicts["case"].reason


@pytest.mark.parametrize(("owner", "function"), [(Path, "open"), (os, "scandir")])
def test_files_that_the_marker_may_not_read_are_not_checked(judge, monkeypatch, owner, function):
    original = getattr(owner, function)

    def refusing(path, *arguments, **options):  # root ignores file modes
        is_writing = "w" in options.get("mode", "")
        if "work/secret" in str(path) and not is_writing:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return original(path, *arguments, **options)

    monkeypatch.setattr(owner, function, refusing)
    result = judge({"secret/a.py": SAVES})
    assert result.named(NOT_CHECKED) == list(result.rules)
    assert "Permission denied" in result.verdicts["runs"].reason


def marked_with_hangs(tmp_path, source, arguments, **settings):
    """The clock that the time limit goes by jumps an hour whenever a run does not end."""
    case = "A case.\n== run a.py {}\n== dialogue\n== status 0"
    cases = {f"ex/{name}.txt": case.format(each) for name, each in zip("abc", arguments)}
    write_files(tmp_path, {**cases, "a.py": source})
    marker = marker_of(TranscriptFolder(tmp_path / "ex"), real_time=True, **settings)
    hours, monotonic, converse = [], time.monotonic, play.converse

    def slow_converse(*arguments):
        run = converse(*arguments)
        hours.extend([3600] if run.crash_or_hang else [])
        return run

    later = mock.patch("time.monotonic", lambda: monotonic() + sum(hours))
    with later, mock.patch.object(play, "converse", slow_converse):
        return marker.judge(tmp_path / "a.py")


@pytest.mark.parametrize("skipped", [set(), {"exact-text"}])
@pytest.mark.parametrize("loop", ["pass", "print('Again')"])
def test_a_program_that_loops_in_every_case_gets_0(tmp_path, loop, skipped):
    settings = {"hang_limit": 0.3, "skipped": frozenset(skipped)}
    assert mark(marked_with_hangs(tmp_path, f"while True: {loop}", "123", **settings)) == "0"


def test_a_hang_in_one_case_leaves_the_next_its_whole_wait(tmp_path):
    source = "import sys, time; time.sleep(float(sys.argv[1]))"
    result = marked_with_hangs(tmp_path, source, [600, 0.4], hang_limit=2)
    assert result.named(FAILED) == ["a"] and not result.named(NOT_CHECKED)
