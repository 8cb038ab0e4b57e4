"""`make check` as a teacher meets it."""

import sys
from xml.etree import ElementTree

import pytest

from helpers import can_confine, files_in, make, make_command, read_until, write_files
from referee.games import GAMES
from referee.terminal.driver import Terminal
from variations import LUCKY, write_sample


@can_confine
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


def test_anything_but_a_pass_fails_and_each_game_keeps_its_results(tmp_path):
    result = make("check", "TIME_LIMIT=1e-9", f"JUNIT={tmp_path}/my report.xml")
    assert result.status != 0 and result.out.count("0 passed, 0 failed") == len(GAMES)
    for name, game in GAMES.items():
        cases = ElementTree.parse(tmp_path / f"my report-{name}.xml").iter("testcase")
        assert [case.get("name") for case in cases] == list(game.rules)


@can_confine
@pytest.mark.parametrize(("loose", "passes"), [("0", False), ("1", True)])
def test_loose_and_junit_reach_the_referee(tmp_path, loose, passes):
    case = "Two.\n== run a.py\n== dialogue\n2\n== status 0"
    write_files(tmp_path, {"ex/two.txt": case, "work/a.py": "print(); print(2)"})
    settings = f"GAME={tmp_path}/ex", f"DIR={tmp_path}/work", f"JUNIT={tmp_path}/j.xml"
    assert (make("check", *settings, f"LOOSE={loose}").status == 0) == passes
    assert ("<failure" not in (tmp_path / "j.xml").read_text()) == passes


@pytest.mark.parametrize(
    ("setting", "message"),
    [("GAME=chess", "not 'chess'"), ("DIR=programs", "need a GAME"), ("LOOSE=no", "1 or 0")],
)
def test_a_wrong_setting_is_named(setting, message):
    result = make("check", setting)
    assert result.status != 0 and result.out == "" and message in result.err
