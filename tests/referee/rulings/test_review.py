"""--review and --review-failed, as a teacher meets them."""

import csv
import signal

import pytest

from helpers import read_until, referee, referee_command, typed, write_files
from referee.judging.results import Evidence
from referee.rulings.side_by_side import columns, side_by_side
from referee.terminal import Terminal

CASE = 'A case.\n== run a.py\n== prompt "Year: "\n== dialogue\nYear: {}\n{}\n== status 0\n'
SAYS = "print({!r} if int(input('Year: ')) % 4 else {!r})"
FILES = {
    "ex/common.txt": CASE.format(2023, "A common year."),
    "ex/leap.txt": CASE.format(2024, "A leap year."),
    "ann.py": SAYS.format("A common year.", "A leap year."),
    "bo.py": SAYS.format("\x1b[33mShort\x1b[0m", "Long"),
    "cy.py": "# the same as Bo's\n" + SAYS.format("\x1b[33mShort\x1b[0m", "Long"),
    "di.py": SAYS.format("Plain", "Plain too"),
    "ed.py": SAYS.format("A leap year.", "A leap year."),
}
CLASS = ["ann.py", "bo.py", "cy.py", "di.py", "ed.py"]
OPTIONS = ["--skip=exact-text", "--csv=marks.csv", "--reports=out"]


def marks_in(folder):
    rows = csv.DictReader((folder / "marks.csv").read_text("utf-8-sig").splitlines())
    return [row["mark"] for row in rows]


@pytest.fixture
def check(tmp_path):
    write_files(tmp_path, FILES)

    def checked(*options, answers=(), names=CLASS, **variables):
        arguments = "check", "ex", *names, *OPTIONS, *options
        return referee(*arguments, folder=tmp_path, keys=typed(*answers), **variables)

    return checked


@pytest.mark.parametrize(
    ("answers", "marks"),
    [
        (["p", "f"], ["100", "100", "0"]),
        (["f 2", "F 1, 2"], ["50", "50", "0"]),
        (["", "yes", "f 3", "p 1", "f 1", "s"], ["50", "50", ""]),
        (["s", "s", "p"], ["", "", "100"]),
        (["q", "p"], ["", "", ""]),
        (["p"], ["100", "100", ""]),
    ],
)
def test_each_answer_rules_once_on_all_who_did_the_same(check, tmp_path, answers, marks):
    check("--review", answers=answers)
    assert marks_in(tmp_path) == ["100", *marks, "50"]


def test_a_ruling_holds_in_every_later_check_and_output(check, tmp_path):
    assert check(names=["bo.py"]).status == 3
    assert check("--review", answers=["p"], names=["bo.py"]).status == 0
    (tmp_path / "other disk").mkdir()
    result = check("--review", "--junit=j.xml", names=["cy.py"], TMPDIR=tmp_path / "other disk")
    assert result.status == 0 and result.out.startswith("There is nothing to review.")
    stored = (tmp_path / "ex/rulings.tsv").read_text()
    ruling = f"The teacher ruled that it passes ({stored.split()[-1][:8]})."
    report = (tmp_path / "out/cy.py.txt").read_text()
    assert ruling in report and "\nMark: 100 out of 100\n" in report
    assert ruling in (tmp_path / "j.xml").read_text()
    assert "bo" not in stored and "Long" not in stored


def test_a_ruling_leaves_exact_text_alone(check, tmp_path):
    result = referee("check", "ex", "bo.py", "--review", folder=tmp_path, keys=b"p")
    assert result.status == 1 and result.out.endswith("3 passed, 1 failed, 0 not checked\n")


@pytest.mark.parametrize(
    ("change", "mark"),
    [
        ({"ex/leap.txt": FILES["ex/leap.txt"].replace("A case", "Reworded")}, "100"),
        ({"ex/leap.txt": FILES["ex/leap.txt"].replace("year.", "year!")}, ""),
        ({"bo.py": FILES["bo.py"] + "; print()"}, ""),
        ({"bo.py": FILES["bo.py"] + "; open('log', 'w')"}, ""),
    ],
    ids=["its description", "the case", "the output", "a file"],
)
def test_other_output_or_a_changed_case_needs_a_new_ruling(check, tmp_path, change, mark):
    check("--review", answers=["p"], names=["bo.py"])
    write_files(tmp_path, change)
    check(names=["bo.py"])
    assert marks_in(tmp_path) == [mark]


def test_the_scratch_path_is_no_part_of_a_ruling(check, tmp_path):
    write_files(tmp_path, {"bo.py": FILES["bo.py"] + "; import os; print(os.getcwd())"})
    assert "referee-" not in check("--review", answers=["p"], names=["bo.py"]).out
    assert check(names=["bo.py"]).status == 0


def test_an_appeal_can_overturn_a_failure_and_a_ruling(check, tmp_path):
    check("--review", answers=["f"], names=["di.py"])
    write_files(tmp_path, {"broken.py": "print 2"})
    result = check("--review-failed", answers=["f 1", "p"], names=["broken.py", "di.py", "ed.py"])
    assert marks_in(tmp_path) == ["0", "50", "100"] and "2 of 2: ed.py" in result.out
    assert len((tmp_path / "ex/rulings.tsv").read_text().splitlines()) == 4


@pytest.mark.parametrize("no_color", ["", "1"])
def test_on_a_terminal_ctrl_c_keeps_the_rulings_and_the_outputs(check, tmp_path, no_color):
    command = referee_command("check", "ex", *CLASS, *OPTIONS, "--review", NO_COLOR=no_color)
    with Terminal(*command, tmp_path) as terminal:
        shown = read_until(terminal, "1 of 3: bo.py [")
        terminal.type_line("p")
        read_until(terminal, "3 of 3: di.py [")
        terminal.press("\x03")
        assert "Traceback" not in read_until(terminal, None)
        assert terminal.status() == 128 + signal.SIGINT
    assert marks_in(tmp_path) == ["100", "100", "100", "", "50"]
    assert f"? {'A common year.':<37} | Short" in shown and "x1b" not in shown
    assert ("\x1b[1;33m" in shown) == (not no_color)


def test_the_dialogues_are_whole_and_fit_the_window():
    long = "漢字 and more " * 20
    evidence = Evidence("", [("Hi\nName: Ann\n", f"{long}\nHi\n\x1b]0;t\x07\x9bWho? Ann\n")])
    *_, hi, last = rows = side_by_side(evidence, "", 80, in_colour=False)
    assert max(map(columns, rows)) <= 80 and "".join(rows).count("漢字") == 20
    assert (hi, last) == (f"  {'Hi':<37} | Hi", f"* {'Name: Ann':<37} | \\x9bWho? Ann")


def test_a_game_cannot_be_reviewed(tmp_path):
    assert referee("check", "rwx", "--review", folder=tmp_path).status == 2
