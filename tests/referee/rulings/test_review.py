"""--review, --review-failed and --appeal, as a teacher meets them."""

import csv
import signal
import zipfile

import pytest

from helpers import read_until, referee, referee_command, typed, write_files
from referee.judging.results import Evidence, ReplyPair
from referee.rulings.side_by_side import columns, replies_side_by_side, whole_side_by_side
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
    assert "| 2023  | A common year. | Short" in shown and "x1b" not in shown
    assert ("\x1b[1m" in shown) == (not no_color)


def test_the_dialogues_are_whole_and_fit_the_window():
    long = "漢字 and more " * 20
    evidence = Evidence("", True, [("Hi\nName: Ann\n", f"{long}\nHi\n\x1b]0;t\x07\x9bWho? Ann\n")])
    *_, hi, last = rows = whole_side_by_side(evidence, 80, in_colour=False)
    assert max(map(columns, rows)) <= 80 and "".join(rows).count("漢字") == 20
    assert (hi, last) == (f"  {'Hi':<37} | Hi", f"* {'Name: Ann':<37} | \\x9bWho? Ann")


def test_a_game_cannot_be_reviewed(tmp_path):
    assert referee("check", "rwx", "--review", folder=tmp_path).status == 2


# --- Short questions ---

MENU = """\
total = 0
while (choice := input("1. Add\\n2. Show\\n3. Quit\\n-------\\nChoice: ")) != "3":
    if choice == "1":
        total += int(input("Amount: "))
    print("Done." if choice == "1" else f"Total: {total}" if choice == "2" else "No such choice.")
"""


@pytest.fixture
def menu_class(tmp_path):
    own = (
        MENU.replace("Done.", "Fine").replace("No such choice.", "Eh?").replace("Choice:", "Pick:")
    )
    write_files(tmp_path, {"a.py": MENU, "own.py": own.replace("Add", "Put in")})
    for name, answers in {"add": [1, 5, 2, 1, 6, 9, 3], "wrong": [8, 2, 3]}.items():
        assert (
            referee("record", f"ex/{name}", "a.py", folder=tmp_path, keys=typed(*answers)).status
            == 0
        )
    command = "check", "ex", "own.py", *OPTIONS, "--review"
    return lambda *answers: referee(*command, folder=tmp_path, keys=typed(*answers)).out


def test_a_question_shows_every_reply_that_did_not_pass_once_and_nothing_else(menu_class, tmp_path):
    assert menu_class("f 1").split("\n")[:7] == [
        "=== 1 of 1: own.py ".ljust(80, "="),
        "1. add: A run of a.py.",
        "2. wrong: A run of a.py.",
        "",
        "cases | typed      | recorded        | printed",
        "1     | 1, 5; 1, 6 | Done.           | Fine",
        "1 2   | 9; 8       | No such choice. | Eh?",
    ]
    report = (tmp_path / "out/own.py.txt").read_text()
    assert "| Fine\n" in report and "| Eh?\n" in report


def test_w_shows_the_dialogues_whole_and_asks_again(menu_class, tmp_path):
    short, whole, _ = menu_class("w", "p").split("1 of 1: own.py [")
    assert "Total: 5" not in short and "Total: 5" in whole and "| 1. Put in" in whole
    assert marks_in(tmp_path) == ["100"]


def test_long_and_wide_replies_are_folded_to_fit():
    rows = "".join(f"Row {n}\n" for n in range(200))
    pair = ReplyPair(("漢字" * 30, "\x1b"), f"{rows}End\n", rows + "漢字 and more " * 9)
    shown = replies_side_by_side({1: [pair]}, 80, in_colour=False)
    assert len(shown) < 25 and max(map(columns, shown)) <= 80 and "\x1b" not in "".join(shown)
    assert "".join(shown).count("more") == 9 + 1


def test_a_cause_that_the_teacher_can_mend_is_not_asked_about(check, tmp_path):
    write_files(tmp_path, {"gus.py": "import no_such_package"})
    assert check("--review", names=["gus.py"]).out.startswith("There is nothing to review.")
    check("--appeal=gus.py", answers=["f 1"], names=["gus.py"])
    assert marks_in(tmp_path) == ["50"]


# --- A ruling belongs to the work ---

CRASHES = "import os; input('Year: '); os.abort()"


def test_a_ruling_holds_whatever_the_work_prints_and_however_it_is_packed(check, tmp_path):
    source = FILES["di.py"] + "; import os; print('Run', os.urandom(8).hex())"
    write_files(tmp_path, {"di.py": source})
    check("--review", answers=["f 1"], names=["di.py"])
    with zipfile.ZipFile(tmp_path / "late.zip", "w") as archive:
        archive.writestr("lab 2/year.py", source)
        archive.writestr("__MACOSX/lab 2/._year.py", "litter")
    check(names=["di.py", "late.zip"])
    assert marks_in(tmp_path) == ["50", "50"]


def test_two_programs_that_crash_alike_share_no_ruling(check, tmp_path):
    write_files(tmp_path, {"near.py": f"{CRASHES}  # nearly done", "far.py": CRASHES})
    check("--appeal=near.py", answers=["p"], names=["near.py", "far.py"])
    assert marks_in(tmp_path) == ["100", "0"]


def test_the_same_output_shares_no_ruling_once_two_disagree(check, tmp_path):
    write_files(tmp_path, {"third.py": FILES["bo.py"] + "  # too"})
    names = ["bo.py", "cy.py", "third.py"]
    check("--review", answers=["p"], names=names)
    check("--appeal=cy.py", answers=["f"], names=names)
    assert marks_in(tmp_path) == ["100", "0", ""]


# Written by release 2.0.0, for di.py and for a program that crashes. Never change this text.
VERSION_1 = """\
rule\truling\tdate\tdigest
common\tpassed\t2026-12-29\t714b0766a7596fdf5f997e346ebe4dde7e5bf1092f6365a0dd469bed6a97bf81
leap\tfailed\t2026-12-29\t239f2ddd68d5d04004370f8bf67106c3fabe44aec193bf3c9a4bafb41dcd08d5
leap\tpassed\t2026-12-29\t5c595c05947d65e5048b7ce64720010318dcd0b1feeeacdc6580402ec2c06b12
"""
FAY = "import os; print('A common year.') if input('Year: ') == '2023' else os.abort()"


def test_every_ruling_of_version_1_stays_in_force_through_a_save(check, tmp_path):
    write_files(tmp_path, {"ex/rulings.tsv": VERSION_1, "fay.py": FAY, "twin.py": f"{FAY}  # 2"})
    names = ["di.py", "fay.py", "twin.py", "bo.py"]
    check("--review", answers=["p"], names=names)
    assert marks_in(tmp_path) == ["50", "100", "100", "100"]
    check("--appeal=twin.py", answers=["f"], names=names)
    check(names=names)
    assert marks_in(tmp_path) == ["50", "100", "50", "100"]


def test_ruling_again_keeps_the_line_and_the_teachers_note(check, tmp_path):
    noted = VERSION_1.replace("digest\n", "digest\tnote\n").replace("8d5\n", '8d5\t"See\nme"\n')
    write_files(tmp_path, {"ex/rulings.tsv": noted})
    for answer, ruling in ("p", "passed"), ("f", "failed"):
        check("--appeal=di.py", answers=[answer], names=["di.py"])
        with (tmp_path / "ex/rulings.tsv").open(newline="") as file:
            _, leap, _ = csv.DictReader(file, delimiter="\t")
        assert (leap["ruling"], leap["note"], len(leap["work"])) == (ruling, "See\nme", 64)


def test_a_review_sees_what_another_reviewer_rules_meanwhile(check, tmp_path):
    command = referee_command("check", "ex", "bo.py", "di.py", *OPTIONS, "--review")
    with Terminal(*command, tmp_path) as terminal:
        read_until(terminal, "1 of 2: bo.py [")
        check("--review", answers=["f"], names=["di.py"])
        terminal.type_line("s")
        assert "2 of 2" not in read_until(terminal, None)
    assert marks_in(tmp_path) == ["", "0"]


# --- Appeals ---


@pytest.fixture
def download(check, tmp_path):
    work = {"leeann_101": FILES["ann.py"], "chénbo_102": "print 2", "=diaz_103": FILES["ed.py"]}
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for student, source in work.items():
            archive.writestr(f"{student}_900_a.py", source)
        archive.writestr("egan_104_text.html", "<p>My program</p>")
    return lambda *options, answers=(): check(*options, answers=answers, names=["class.zip"])


@pytest.mark.parametrize(
    ("appeals", "answers", "marks"),
    [
        (["chénbo"], ["f 2"], ["50", "50", "", "100"]),
        (["che\u0301nbo", "'=diaz"], ["p", "p"], ["100", "100", "", "100"]),
        (["104", "103", "=diaz"], ["f 1", "p"], ["100", "0", "50", "100"]),
        (["leeann"], ["f"], ["50", "0", "", "100"]),
    ],
    ids=["no build", "as the CSV has it", "by id", "nothing to rule on"],
)
def test_an_appeal_is_about_one_student_and_the_outputs_hold_all(
    download, tmp_path, appeals, answers, marks
):
    download(*(f"--appeal={name}" for name in appeals), answers=answers)
    assert marks_in(tmp_path) == marks
    assert "FAILED      runs" in (tmp_path / "out/chénbo.txt").read_text("utf-8")


def test_an_appeal_can_undo_a_ruled_pass(download, tmp_path):
    download("--appeal=103", answers=["p"])
    assert "The teacher ruled that it passes" in download("--appeal=103", answers=["f"]).out
    assert marks_in(tmp_path)[0] == "50"


def test_an_unknown_name_is_refused_before_anything_runs(download, tmp_path):
    result = download("--appeal=leeanne")
    assert result.status == 2 and "is it 'leeann'?" in result.err
    assert not (tmp_path / "marks.csv").exists()
