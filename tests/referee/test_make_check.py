"""`make check` as a teacher meets it."""

import os
import runpy
import sys
from xml.etree import ElementTree

import pytest

from helpers import make, make_command, read_until, write_submission
from referee.submissions import program as submission
from referee.submissions.program import BadRequest, Submission
from referee.terminal import Terminal
from referee.transcripts.checkout import ROOT
from referee.transcripts.replay import files_in


def test_a_right_program_passes_with_progress_and_its_folder_is_unchanged(tmp_path):
    folder = tmp_path / "Ann's $work"
    folder.mkdir()
    write_submission(folder, "rwx")
    before = files_in(folder)
    settings = ["GAME=rwx", f"DIR={folder}", f'CMD=F=game.py; {sys.executable} "$F"']
    with Terminal(*make_command("check", *settings, "TIME_LIMIT=120"), tmp_path) as terminal:
        output = read_until(terminal, None)
        assert terminal.status() == 0
    assert "RWX: rule 2 of 11, hints" in output
    assert output.endswith("11 passed, 0 failed, 0 not checked\n")
    assert files_in(folder) == before


def test_a_wrong_program_gets_plain_words_a_status_and_a_junit_report(tmp_path):
    write_submission(tmp_path, "shutbox", "box -= set(picks)", "box -= picks")
    report = tmp_path / "report.xml"
    settings = ["GAME=shutbox", f"DIR={tmp_path}", f"CMD={sys.executable} game.py"]
    result = make("check", *settings, f"JUNIT={report}")
    assert result.status != 0 and "Traceback" not in result.out + result.err
    assert "FAILED runs: It starts, and never hangs" in result.out
    assert "    | [error in game.py, line 33]\n    | TypeError: " in result.out
    assert "  not checked win " in result.out
    outcomes = {
        case.get("name"): [child.tag for child in case]
        for case in ElementTree.parse(report).iter("testcase")
    }
    assert outcomes.pop("test_rule[shutbox-runs]") == ["failure"]
    assert list(outcomes.values()) == [["skipped"]] * 14


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("GAME=chess", "GAME must be shutbox or rwx, not 'chess'"),
        ("JUNIT=Makefile/report", "JUNIT 'Makefile/report' cannot be written: File exists"),
    ],
)
def test_a_wrong_request_is_one_line_from_make(setting, message):
    result = make("check", setting)
    assert result.status != 0 and result.out == ""
    assert result.err.startswith(f"ERROR: {message}\n\nmake: ")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"--game": ""}, "GAME must be shutbox or rwx"),
        ({"--dir": "no/such"}, "DIR 'no/such' is not a folder"),
        ({"--cmd": ""}, "DIR has no shutbox.py"),
        ({"--cmd": " "}, "is empty or has an unclosed quote"),
        ({"--cmd": "java 'Shut"}, "is empty or has an unclosed quote"),
        ({"--cmd": "no-such-jvm Shut"}, "'no-such-jvm' was not found"),
        ({"--cmd": "game.py"}, r"'game.py' was not found .*; try \./game.py"),
        ({"--cmd": "./game.py"}, "is not executable"),
        ({"--loose": "maybe"}, "LOOSE must be 1 or 0"),
        ({"--time-limit": "soon"}, "TIME_LIMIT must be a number of seconds"),
        ({"--time-limit": "0"}, "TIME_LIMIT must be a number of seconds"),
    ],
)
def test_a_wrong_request_names_its_cause(tmp_path, options, message):
    (tmp_path / "game.py").write_text("")
    options = {"--game": "shutbox", "--dir": str(tmp_path), "--cmd": "true", **options}

    class Config:
        def getoption(self, name):
            return options.get(name, "")

    with pytest.raises(BadRequest, match=message):
        runpy.run_path(str(ROOT / "tests/referee/conftest.py"))["read_cases"](Config())


def test_the_scratch_copy_is_writable_and_has_no_way_back(tmp_path):
    (tmp_path / "scores").write_text("mine")
    (tmp_path / "scores").chmod(0o444)
    (tmp_path / "link").symlink_to(tmp_path / "scores")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "dangling").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe")
    with Submission(tmp_path, "true").scratch_copy() as copy:
        assert sorted(path.name for path in copy.folder.iterdir()) == ["link", "scores"]
        assert (copy.folder / "scores").stat().st_mode & 0o200
        (copy.folder / "link").write_text("changed")
    assert (tmp_path / "scores").read_text() == "mine"
    assert not copy.folder.exists()


def test_a_folder_too_large_to_copy_is_refused(tmp_path):
    with (tmp_path / "film").open("wb") as file:
        file.truncate(submission.MOST_MEGABYTES * 10**6 + 1)
    with pytest.raises(BadRequest, match="DIR holds over"), Submission(tmp_path, "").scratch_copy():
        pass
