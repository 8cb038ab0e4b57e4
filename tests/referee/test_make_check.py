"""`make check` as a teacher meets it."""

import re
import runpy
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from helpers import files_in, make, make_command, read_until
from referee.games import GAMES
from referee.terminal import Terminal
from tools.checkout import ROOT
from variations import LUCKY, write_sample


def test_a_right_program_passes_with_progress_and_its_folder_is_unchanged(tmp_path):
    folder = tmp_path / "Ann's $work"
    folder.mkdir()
    write_sample(folder, "rwx", *LUCKY)
    before = files_in(folder)
    settings = ["GAME=rwx", f"DIR={folder}", f'CMD=F=game.py; "{sys.executable}" "$F"']
    with Terminal(*make_command("check", *settings, "TIME_LIMIT=600"), tmp_path) as terminal:
        output = read_until(terminal, None)
        assert terminal.status() == 0
    assert "RWX: rule 2 of 12, hints" in output
    assert output.endswith("12 passed, 0 failed, 0 not checked\n")
    assert files_in(folder) == before


def test_a_wrong_program_gets_plain_words_a_status_and_a_junit_report(tmp_path):
    write_sample(tmp_path, "shutbox", "box = set(range(1, 10))", "box = set(10)")
    report = tmp_path / "report.xml"
    settings = ["GAME=shutbox", f"DIR={tmp_path}", f"CMD='{sys.executable}' game.py"]
    result = make("check", *settings, f"JUNIT={report}")
    assert result.status != 0 and "Traceback" not in result.out + result.err
    assert "FAILED runs: It starts, and never hangs" in result.out
    assert "    | [error in game.py, line 20]\n    | TypeError: " in result.out
    assert "  not checked win " in result.out
    outcomes = {
        case.get("name"): [child.tag for child in case]
        for case in ElementTree.parse(report).iter("testcase")
    }
    assert outcomes.pop("test_rule[shutbox-runs]") == ["failure"]
    assert list(outcomes.values()) == [["skipped"]] * 15


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("GAME=chess", f"GAME must be {' or '.join(GAMES)}, not 'chess'"),
        ("JUNIT=Makefile/report", "Makefile/report cannot be written: a file is in the way"),
    ],
)
def test_a_wrong_request_is_one_line_from_make(setting, message):
    result = make("check", setting)
    assert result.status != 0 and result.out == ""
    assert result.err.startswith(f"ERROR: {message}\n\nmake: ")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"game": ""}, "GAME must be "),
        ({"folder": "no/such"}, "DIR 'no/such' is not a folder"),
        ({"line": ""}, "DIR has no shutbox.py"),
        ({"line": " "}, "is empty or has an unclosed quote"),
        ({"line": "java 'Shut"}, "is empty or has an unclosed quote"),
        ({"line": "no-such-jvm Shut"}, "CMD: 'no-such-jvm' is not on the PATH"),
        ({"line": "game.py"}, r"for a file, write \./game.py"),
        ({"junit": "game.py"}, "it looks like a submission"),
        ({"loose": "maybe"}, "LOOSE must be 1 or 0"),
        ({"limit": "soon"}, "TIME_LIMIT must be a number of seconds"),
        ({"limit": "0"}, "TIME_LIMIT must be a number of seconds"),
    ],
)
def test_a_wrong_request_names_its_cause(tmp_path, monkeypatch, settings, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.py").write_text("")
    usual = {
        "game": "shutbox",
        "folder": str(tmp_path),
        "line": "true",
        "loose": "",
        "limit": "",
    }
    read_cases = runpy.run_path(str(ROOT / "tests/referee/conftest.py"))["read_cases"]
    with pytest.raises(pytest.UsageError, match=message):
        list(read_cases(**{**usual, **settings}))


def test_incomplete_is_status_0_and_the_first_line_says_whose_game_it_is():
    result = make("check", "GAME=rwx", "TIME_LIMIT=1e-9")
    assert result.status == 0 and "this project's own game" in result.out.splitlines()[0]
    assert "raise TIME_LIMIT above" in result.out


def test_pytest_reports_on_some_rules_alone():
    options = ["tests/referee/check.py", "--game=rwx", "-k", "table", "--time-limit=1e-9"]
    done = subprocess.run([sys.executable, "-m", "pytest", *options], cwd=ROOT, capture_output=True)
    assert done.returncode == 0
    assert re.findall(r"^  not checked (\S+)", done.stdout.decode(), re.M) == [
        "table",
        "table-survives",
    ]
