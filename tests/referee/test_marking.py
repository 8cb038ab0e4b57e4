"""What is wrong with the machine is never the student's fault."""

import errno
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from helpers import needs, referee_command, write_files
from referee.judging.results import FAILED, NOT_CHECKED
from referee.timing import Timing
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


def test_a_hang_on_one_transcript_does_not_fail_slow_work_on_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(Timing, "time_left", 0)  # so the next has the least time to show a hang
    case = "A case.\n== run a.py {}\n== dialogue\n== status 0"
    write_files(tmp_path, {"ex/a.txt": case.format(600), "ex/b.txt": case.format(0.5)})
    write_files(tmp_path, {"a.py": "import sys, time; time.sleep(float(sys.argv[1]))"})
    marker = marker_of(TranscriptFolder(tmp_path / "ex"), hang_limit=1, real_time=True)
    assert marker.judge(tmp_path / "a.py").named(FAILED) == ["a"]
