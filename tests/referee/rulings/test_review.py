"""--review, its two variants and --appeal, as a teacher meets them."""

import csv
import signal
import zipfile
from pathlib import Path

import pytest

from helpers import read_until, referee, referee_command, typed, write_files
from referee.terminal.driver import Terminal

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
OPTIONS = ["--skip=exact-text", "--unconfined", "--jobs=1", "--csv=marks.csv", "--reports=out"]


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


# The first screen is for a common year, and the second for a leap year. On each, the first row is
# Bo's and Cy's, and the second is Di's.
@pytest.mark.parametrize(
    ("answers", "marks"),
    [
        (["p", "f"], ["50", "50", "50"]),
        (["f 2", "F 1, 2"], ["50", "50", "0"]),
        (["p 1-2", "P2"], ["50", "50", "100"]),
        (["", "yes", "f 3", "f 2-1", "s 1", "1", "p", "p 1"], ["100", "100", "50"]),
        (["s", "p"], ["", "", ""]),
        (["q", "p", "p"], ["", "", ""]),
        (["p"], ["", "", ""]),
    ],
)
def test_each_answer_rules_once_on_all_who_have_a_wording(check, tmp_path, answers, marks):
    check("--review", answers=answers)
    assert marks_in(tmp_path) == ["100", *marks, "50"]


def test_a_ruling_holds_in_every_later_check_and_output(check, tmp_path):
    assert check(names=["bo.py"]).status == 3
    assert check("--review", answers="pp", names=["bo.py"]).status == 0
    (tmp_path / "other disk").mkdir()
    result = check("--review", "--junit=j.xml", names=["cy.py"], TMPDIR=tmp_path / "other disk")
    assert result.status == 0 and result.out.startswith("There is nothing to review.")
    stored = (tmp_path / "ex/rulings.tsv").read_text()
    ruling = f"The teacher ruled that it passes ({stored.split()[-1][:8]})."
    report = (tmp_path / "out/cy.py.txt").read_text()
    assert ruling in report and "\nMark: 100 out of 100 (2 of 2 rules)\n" in report
    assert ruling in (tmp_path / "j.xml").read_text()
    assert "bo" not in stored and "Long" not in stored


def test_a_ruling_leaves_exact_text_alone(check, tmp_path):
    result = referee("check", "ex", "bo.py", "--review", folder=tmp_path, keys=b"p\np")
    assert result.status == 1 and result.out.endswith("3 passed, 1 failed, 0 not checked\n")


@pytest.mark.parametrize(
    ("change", "by_appeal", "by_wording"),
    [
        ({"ex/leap.txt": FILES["ex/leap.txt"].replace("A case", "Reworded")}, "100", "100"),
        ({"ex/leap.txt": FILES["ex/leap.txt"].replace("year.", "year!")}, "", "100"),
        ({"ex/leap.txt": FILES["ex/leap.txt"].replace("leap", "long")}, "", ""),
        ({"ex/later.txt": CASE.format(1999, "A common year.")}, "", "100"),
        ({"bo.py": "print('Hi')\n" + FILES["bo.py"].replace("Long", "LONG!")}, "", "100"),
        ({"bo.py": FILES["bo.py"].replace("Long", "Longer")}, "", ""),
    ],
    ids=["description", "marks", "recorded words", "a later case", "slips", "printed words"],
)
def test_what_a_ruling_covers(check, tmp_path, change, by_appeal, by_wording):
    for option, mark in ("--appeal=bo.py", by_appeal), ("--review", by_wording):
        for path in tmp_path.glob("ex/*"):
            path.unlink()
        write_files(tmp_path, FILES)
        check(option, answers="pp", names=["bo.py"])
        write_files(tmp_path, change)
        check(names=["bo.py"])
        assert marks_in(tmp_path) == [mark]


def test_the_scratch_path_is_no_part_of_a_ruling(check, tmp_path):
    write_files(tmp_path, {"bo.py": FILES["bo.py"] + "; import os; print(os.getcwd())"})
    assert "referee-" not in check("--review", answers="pp", names=["bo.py"]).out
    assert check(names=["bo.py"]).status == 0


def test_review_failed_asks_about_each_student_with_a_failed_case(check, tmp_path):
    write_files(tmp_path, {"broken.py": "print 2"})
    names = ["broken.py", "di.py", "ed.py"]
    result = check("--review-failed", answers=["f", "p", "f", "p"], names=names)
    assert marks_in(tmp_path) == ["0", "50", "100"] and "2 of 2: ed.py" in result.out
    assert "With 0 or" not in result.out and result.out.endswith("With a mark of 0: broken.py\n")


def test_review_again_shows_the_rulings_and_puts_one_right(check, tmp_path):
    check("--review", answers=["f 1", "p"])
    assert marks_in(tmp_path)[1:4] == ["50", "50", "100"]
    shown = check("--review-again", answers=["p", "p 1", "s"]).out
    assert shown.count("Name the rows that you mean") == 1
    assert "1. bo.py, cy.py      Short\n     ruled           failed\n" in shown
    assert marks_in(tmp_path)[1:4] == ["100", "100", "100"]
    assert len((tmp_path / "ex/rulings.tsv").read_text().splitlines()) == 5


@pytest.mark.parametrize("no_color", ["", "1"])
def test_on_a_terminal_ctrl_c_keeps_the_rulings_and_the_outputs(check, tmp_path, no_color):
    command = referee_command("check", "ex", *CLASS, *OPTIONS, "--review", NO_COLOR=no_color)
    with Terminal(*command, tmp_path) as terminal:
        shown = read_until(terminal, "s or q] ")
        terminal.type_line("f")
        read_until(terminal, "s or q] ")
        terminal.press("\x03")
        assert "Traceback" not in read_until(terminal, None)
        assert terminal.status() == 128 + signal.SIGINT
    assert "Short" in shown and "x1b" not in shown
    check("--review", answers="p")
    assert marks_in(tmp_path) == ["100", "50", "50", "50", "50"]
    assert ("\x1b[1m" in shown) == (not no_color)


@pytest.mark.parametrize(
    ("answer", "marks"),
    [
        ("f 3", ["0", "50", "0", "50"]),
        ("p 1", ["50", "50", "0", "0"]),
        ("f 2", ["0", "0", "50", "50"]),
    ],
)
def test_numbers_leave_alone_every_ruling_that_they_do_not_name(check, tmp_path, answer, marks):
    """Each student fails the leap year. Bo's other wording is ruled failed, and Di's passed."""
    words = {"bo.py": "Short", "di.py": "Plain", "fay.py": "Usual", "gus.py": "Normal"}
    write_files(tmp_path, {name: SAYS.format(words[name], "A common year.") for name in words})
    check("--review", answers=["f 1"], names=["bo.py", "di.py"])
    check("--review-again", answers=[answer], names=[*words])
    assert marks_in(tmp_path) == marks


def test_numbers_leave_alone_a_ruling_that_was_given_meanwhile(check, tmp_path):
    command = referee_command("check", "ex", "bo.py", "di.py", *OPTIONS, "--review")
    with Terminal(*command, tmp_path) as terminal:
        read_until(terminal, "s or q] ")
        check("--review", answers="pp", names=["di.py"])
        for answer in "p 1", "p":
            terminal.type_line(answer)
        read_until(terminal, None)
    assert marks_in(tmp_path) == ["100", "100"]


def test_a_game_cannot_be_reviewed(tmp_path):
    assert referee("check", "rwx", "--review", folder=tmp_path).status == 2


# --- A screen of wordings ---

CARD = """\
total = 0
while (choice := input("1. Add\\n2. Quit\\n-------\\nChoice: ")) != "2":
    if choice == "1":
        total += (amount := int(input("Amount: ")))
    print(f"Balance: ${total:.2f}" if choice == "1" else "No such choice.")
"""
MENU = "1. Add\n2. Quit\n-------\nChoice: "
CARD_CASE = (
    'A case.\n== run a.py\n== prompt "Choice: "\n== prompt "Amount: "\n== dialogue\n{}== status 0'
)


def card_case(*rounds):
    return CARD_CASE.format("".join(f"{MENU}{each}\n" for each in (*rounds, "2")))


def card(words, refusal="No such choice."):
    return CARD.replace("Balance: ${total:.2f}", words).replace("No such choice.", refusal)


@pytest.fixture
def cards(tmp_path):
    cases = {
        "ex/add.txt": card_case("1\nAmount: 20\nBalance: $20.00", "1\nAmount: 7\nBalance: $27.00"),
        "ex/wrong.txt": card_case("8\nNo such choice.", "1\nAmount: 5\nBalance: $5.00"),
    }

    def checked(work, *options, answers=()):
        write_files(tmp_path, {**cases, **{f"{name}/a.py": code for name, code in work.items()}})
        arguments = "check", "ex", *work, *OPTIONS, *options
        return referee(*arguments, folder=tmp_path, keys=typed(*answers)).out

    return checked


def test_a_screen_has_a_row_for_each_wording_with_the_odd_values_last(cards):
    work = {
        "di": card("You have ${total}, less 3"),
        "cy": card("You still owe ${total}"),
        "ann": card("You have ${total}").replace("Add", "Put in").replace("Choice:", "Pick:"),
        "bo": "print('Lab 3')\n" + card("you have\\n${total:.1f}!"),
        "ed": CARD.replace('    print(f"B', '    if total > 25: print("Rich")\n    print(f"B'),
    }
    assert cards(work, "--review").split("\n")[:11] == [
        "=== 1 of 1 ".ljust(80, "="),
        "typed                1, 7",
        "recorded             Balance: $27.00",
        "",
        "1. ann, bo           You have $27",
        "2. cy                You still owe $27",
        "3. ed                Rich",
        "                     Balance: $27.00",
        "4. di                You have $27, less 3    <- 3 is not recorded",
        "",
        "  p, f      all pass, or all fail                          w 3  a whole dialogue",
    ]


def test_a_failure_by_wording_shows_the_refused_reply_and_no_other_reason(cards, tmp_path):
    cards({"own": card("Now ${total}", "Well done")}, "--review", answers=["p", "f"])
    report = (tmp_path / "out/own.txt").read_text()
    assert marks_in(tmp_path) == ["50"] and "| No such choice.\n    printed:\n    | Well" in report
    assert "Now $" not in report and "not clear" not in report


def test_a_case_that_has_failed_is_left_out(cards):
    shown = cards({"own": card("Now ${total}", "Eh?")}, "--review", answers=["f"])
    assert "Now $" in shown and "Eh?" not in shown and "=== With 0" in shown


def test_a_doubt_names_a_reply_that_still_has_no_ruling(cards, tmp_path):
    cards({"own": card("Now ${total}", "Eh?")}, "--review", answers=["s", "p"])
    report = (tmp_path / "out/own.txt").read_text()
    assert 'says "Balance: $5.00"' in report and "Eh?" not in report


def test_w_shows_a_whole_dialogue_and_asks_again(cards, tmp_path):
    work = {"ann": card("Now ${total}"), "bo": card("Has ${total}").replace("Add", "Put in")}
    short, whole, _ = cards(work, "--review", answers=["w 2", "p"]).split("s or q] ")
    assert "Put in" not in short and "| 1. Put in" in whole and "Now" not in whole
    assert marks_in(tmp_path) == ["100", "100"]


def test_a_further_question_is_one_row_for_all_cases(cards, tmp_path):
    shown = cards({"ann": CARD + "input('Really quit? ')"}, "--review", answers=["p"])
    assert shown.count("Really quit?") == 1 and marks_in(tmp_path) == ["100"]


def test_an_appeal_shows_a_wording_once_and_its_failure_gives_no_reason(cards, tmp_path):
    shown = cards({"own": card("Now ${total}", "Eh?")}, "--appeal=own", answers=["f"])
    assert shown.partition("s or q]")[0].count("Now $") == 1
    report = (tmp_path / "out/own.txt").read_text()
    assert "| Eh?\n" in report and "| Now $5\n" in report and "not clear" not in report


def test_an_appeal_changes_only_the_cases_that_it_names_and_says_the_marks(cards, tmp_path):
    work = {"own": card("Now ${total}").replace("No such choice.", "")}
    work["twin"] = work["own"] + "# the same"
    cards(work, "--review", answers=["p"])
    shown = cards(work, "--appeal=own", answers=["f", "p 2"])
    assert "\n1. add: The teacher ruled that it passes" in shown
    assert "Now $" not in shown and "Name the rows that you mean" in shown
    assert "own: the mark was 50, and is now 100.\ntwin prints exactly the same: the mark" in shown
    assert marks_in(tmp_path) == ["100", "100"]


def test_granting_every_case_leaves_those_passed_by_wordings_to_a_second_look(cards, tmp_path):
    work = {"own": card("Now ${total}").replace("No such choice.", "")}
    cards(work, "--review", answers=["p"])
    cards(work, "--appeal=own", answers=["p"])
    cards(work, "--review-again", answers=["f"])
    assert marks_in(tmp_path) == ["50"]


def test_a_failure_shows_the_earlier_replies_that_did_not_pass(cards, tmp_path):
    refuses = '    if choice == "1" and total:\n        print("Invalid input!"); continue\n'
    work = {
        "own": card("Now ${total}").replace(
            '    if choice == "1":\n', refuses + '    if choice == "1":\n'
        )
    }
    cards(work)
    report = (
        (tmp_path / "out/own.txt")
        .read_text()
        .partition("FAILED add")[2]
        .partition("NOT CHECKED")[0]
    )
    assert "| Invalid input!\n" in report and "| Now $20\n" in report
    cards(work, "--review", answers="pp")
    assert "Now $" not in (tmp_path / "out/own.txt").read_text()


def review_of_lists(folder, lengths, option, answer):
    """Record a row of numbers of each length, and review a program that prints them in brackets."""
    case = 'A.\n== run a.py\n== prompt "Up to: "\n== dialogue\nUp to: {}\n{}\n== status 0'
    rows = {n: " ".join(str(10 + k) for k in range(n)) for n in lengths}
    files = {f"ex/{n}.txt": case.format(n, row) for n, row in rows.items()}
    files["a.py"] = "print([10 + k for k in range(int(input()))])"
    arguments = "check", "ex", "a.py", "--skip=exact-text", option
    return referee(*arguments, folder=write_files(folder, files), keys=typed(answer))


def test_a_list_of_any_length_is_one_row_whose_answer_is_stored_for_each(tmp_path):
    result = review_of_lists(tmp_path, [1, 2, 5], "--review", "p")
    assert result.status == 0 and result.out.startswith("=== 1 of 1 ")
    assert "\n1. a.py              [10, 11, 12, 13, 14]\n\n" in result.out
    assert (tmp_path / "ex/rulings.tsv").read_text().count("passed") == 3


def test_a_wording_with_a_ruling_shares_no_row_with_one_that_has_none(tmp_path):
    review_of_lists(tmp_path, [3, 4], "--review", "p")
    result = review_of_lists(tmp_path, [3, 4, 5], "--review-again", "f 2")
    assert "\n2. a.py              [10, 11, 12, 13, 14]\n" in result.out
    stored = (tmp_path / "ex/rulings.tsv").read_text()
    assert (stored.count("passed"), stored.count("failed")) == (2, 1)


def test_a_file_is_ruled_on_as_a_reply_and_its_name_is_not_shown_as_typed(tmp_path):
    case = "A.\n== run a.py\n== dialogue\n== status 0\n== after log\nTotal: 5"
    write_files(tmp_path, {"ex/a.txt": case, "a.py": "open('log', 'w').write('Debt: 5')"})
    result = referee("check", "ex", "a.py", "--review", folder=tmp_path, keys=typed("f"))
    assert result.out.count("in the file log\n") == 3 and "typed" not in result.out
    assert "FAILED a: A.\n  The teacher ruled" in result.out


def test_a_wording_settles_no_other_doubt(tmp_path):
    case = "A.\n== run a.py\n== dialogue\nYes\n== status 0\n== after log\n\ufffd"
    files = {"ex/a.txt": case, "a.py": "print('Sure'); open('log', 'wb').write(b'\\xc9\\n')"}
    write_files(tmp_path, files)
    result = referee("check", "ex", "a.py", *OPTIONS, "--review", folder=tmp_path, keys=b"p")
    assert result.status == 3 and "[no mark] a: The transcript holds only a part" in result.out


# --- Nobody loses a mark unseen ---


def test_the_last_screen_gives_each_cause_and_opens_an_appeal(check, tmp_path):
    write_files(tmp_path, {"old.py": "print 2", "disk.py": "open('C:\\\\marks')"})
    names = ["ann.py", "old.py", "disk.py"]
    assert check(names=names).out.endswith("With a mark of 0: old.py, disk.py\n")
    first, appeal, again, _ = check("--review", answers="2ps", names=names).out.split("s or q] ")
    assert "1. old.py            [0] runs: SyntaxError: Missing parentheses" in first
    assert "2. disk.py           [0] common: FileNotFoundError" in first
    assert "=== disk.py " in appeal and ". disk.py" not in again
    assert marks_in(tmp_path) == ["100", "0", "100"]


def test_the_last_screen_shows_a_part_mark_after_the_zeros_until_it_is_ruled_on(check, tmp_path):
    files = {"ed/a.py": FILES["ed.py"], "ed/second try.py": FILES["ann.py"], "old.py": "print 2"}
    write_files(tmp_path, files)
    first, _, again, _ = check("--review", answers="2fs", names=["ed", "old.py"]).out.split("q] ")
    assert first.split("\n")[-7:-1] == [
        '2. ed                [50] common: It gives another message in place of "A common',
        '                     year.".',
        "     typed           2023",
        "     printed         A leap year.",
        "     passed over     second try.py",
        "",
    ]
    assert "1. old.py" in again and "2. ed" not in again


def test_a_student_with_no_mark_is_listed_with_the_remedy(check, tmp_path):
    write_files(tmp_path, {"gus.py": "import no_such_package"})
    shown = " ".join(check("--review", names=["gus.py"]).out.partition("s or q]")[0].split())
    assert "[no mark] common: It needs no_such_package" in shown and "give --with a folder" in shown
    check("--appeal=gus.py", answers=["p"], names=["gus.py"])
    assert marks_in(tmp_path) == ["100"]


# --- A ruling belongs to the work ---

CRASHES = "import os; input('Year: '); os.abort()"


def test_a_ruling_holds_whatever_the_work_prints_and_however_it_is_packed(check, tmp_path):
    source = FILES["di.py"] + "; import os; print('Run', os.urandom(8).hex())"
    write_files(tmp_path, {"di.py": source})
    check("--appeal=di.py", answers=["f"], names=["di.py"])
    with zipfile.ZipFile(tmp_path / "late.zip", "w") as archive:
        archive.writestr("lab 2/year.py", source)
        archive.writestr("__MACOSX/lab 2/._year.py", "litter")
    check(names=["di.py", "late.zip"])
    assert marks_in(tmp_path) == ["0", "0"]


def test_two_programs_that_crash_alike_share_no_ruling(check, tmp_path):
    write_files(tmp_path, {"near.py": f"{CRASHES}  # nearly done", "far.py": CRASHES})
    check("--appeal=near.py", answers=["p"], names=["near.py", "far.py"])
    assert marks_in(tmp_path) == ["100", "0"]


def test_the_same_output_shares_no_ruling_once_two_disagree(check, tmp_path):
    write_files(tmp_path, {"third.py": FILES["bo.py"] + "  # too"})
    names = ["bo.py", "cy.py", "third.py"]
    check("--appeal=bo.py", answers=["p"], names=names)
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
    check("--review", answers="pp", names=names)
    assert marks_in(tmp_path) == ["50", "100", "100", "100"]
    check("--appeal=twin.py", answers=["f"], names=names)
    check(names=names)
    assert marks_in(tmp_path) == ["50", "100", "50", "100"]


# Written by release 2.1.0, for bo.py. Never change this text.
VERSION_2 = (
    "rule\truling\tdate\tdigest\twork\n"
    "common\tpassed\t2026-12-31\t608d9feeb245501873e0e6766624fb635710637805548f74b47bdd69d4662343\t"
    "5d14fee4cc26c3d75eaaed8e4fcb75b541c5459968487857d1fe772c12b77699\n"
    "leap\tfailed\t2026-12-31\tb7d04a7996fb38bbffac87ed063efb2fdc4d444e5e7de517dfccee6b5f7a6495\t"
    "dad0c9b1687ba382c14bb220bc97a418107cff47055179f6f48a99351904c222\n"
)


def test_every_ruling_of_version_2_stays_in_force_and_outranks_a_wording(check, tmp_path):
    write_files(tmp_path, {"ex/rulings.tsv": VERSION_2, "new.py": FILES["bo.py"] + "; print()"})
    check("--review", answers=["f", "p"], names=["bo.py", "cy.py", "new.py"])
    failed = [(tmp_path / f"out/{name}.py.txt").read_text() for name in ("bo", "cy", "new")]
    assert ["FAILED leap" in report for report in failed] == [True, True, False]
    assert ["FAILED common" in report for report in failed] == [False, False, True]


def test_ruling_again_keeps_the_line_and_the_teachers_note(check, tmp_path):
    noted = VERSION_1.replace("digest\n", "digest\tnote\n").replace("8d5\n", '8d5\t"See\nme"\n')
    write_files(tmp_path, {"ex/rulings.tsv": noted})
    for answer, ruling in ("p 2", "passed"), ("f", "failed"):
        check("--appeal=di.py", answers=[answer], names=["di.py"])
        with (tmp_path / "ex/rulings.tsv").open(newline="") as file:
            _, leap, _ = csv.DictReader(file, delimiter="\t")
        assert (leap["ruling"], leap["note"], len(leap["work"])) == (ruling, "See\nme", 64)


# --- Two reviews at once ---


def test_a_review_sees_what_another_rules_meanwhile_and_blanks_no_mark(check, tmp_path):
    command = referee_command("check", "ex", "di.py", *OPTIONS, "--review")
    with Terminal(*command, tmp_path) as terminal:
        read_until(terminal, "s or q] ")
        check("--review", answers="pp", names=["di.py"])
        terminal.type_line("q")
        read_until(terminal, None)
    assert marks_in(tmp_path) == ["100"] and "Mark: 100" in (tmp_path / "out/di.py.txt").read_text()


def test_an_answer_that_replaces_anothers_is_pointed_out_and_the_outputs_follow(check, tmp_path):
    command = referee_command("check", "ex", "di.py", *OPTIONS, "--review")
    with Terminal(*command, tmp_path) as one, Terminal(*command, tmp_path) as other:
        for terminal in one, other:
            read_until(terminal, "s or q] ")
        one.type_line("p")
        assert "meanwhile" not in read_until(one, "s or q] ")
        other.type_line("f")
        assert "Row 1 was ruled passed meanwhile" in read_until(other, "s or q] ")
        for terminal, answer in (other, "p"), (one, "q"):
            terminal.type_line(answer)
            read_until(terminal, None)
    assert marks_in(tmp_path) == ["50"]


def test_a_file_that_cannot_be_written_is_found_before_the_first_question(
    check, tmp_path, monkeypatch
):
    """File modes do not bind root, so the refusal is a stand-in."""
    write_files(tmp_path, {"ex/rulings.tsv": VERSION_1})
    open_path = Path.open

    def read_only(path, mode="r", *arguments, **options):
        if path.name == "rulings.tsv" and mode != "rb":
            raise PermissionError(13, "Permission denied")
        return open_path(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", read_only)
    result = check("--review", answers="p")
    assert (result.status, result.out) == (2, "") and "rulings.tsv cannot be written" in result.err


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
        (["chénbo"], ["p 1"], ["50", "50", "", "100"]),
        (["che\u0301nbo", "'=diaz"], ["p", "p"], ["100", "100", "", "100"]),
        (["104", "103", "=diaz"], ["f", "p"], ["100", "0", "0", "100"]),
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


def test_update_and_record_say_how_many_rulings_no_longer_apply(check, tmp_path):
    check("--review", answers="pp")
    check("--appeal=ed.py", "--appeal=di.py", answers=["p", "f 1"])
    write_files(tmp_path, {"a.py": FILES["ann.py"].replace("common year.", "common year!")})
    said = referee("update", "ex", "a.py", folder=tmp_path).out
    assert (
        "\n2 rulings from appeals on ex/common.txt no longer apply.\n" in said
        and "leap" not in said
    )
    assert ". ed.py " in check("--review").out
    (tmp_path / "ex/common.txt").unlink()
    said = referee("record", "ex/common", "a.py", folder=tmp_path, keys=typed(1999)).out
    assert "\n2 rulings from appeals on ex/common.txt no longer apply, unless" in said
    assert "ruling" not in referee("record", "ex/new", "a.py", folder=tmp_path, keys=typed(1)).out


def test_an_appeal_can_undo_a_ruled_pass(download, tmp_path):
    download("--appeal=103", answers=["p"])
    assert "The teacher ruled that it passes" in download("--appeal=103", answers=["f"]).out
    assert marks_in(tmp_path)[0] == "50"


@pytest.mark.parametrize(
    ("given", "meant"), [("leeanne", "leeann"), ("Ann Lee", "leeann"), ("Bo Chen", "chénbo")]
)
def test_an_unknown_name_is_refused_before_anything_runs(download, tmp_path, given, meant):
    result = download(f"--appeal={given}")
    assert result.status == 2 and f"is it '{meant}'?" in result.err
    assert not (tmp_path / "marks.csv").exists()
