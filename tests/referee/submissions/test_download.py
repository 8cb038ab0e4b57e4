"""A course site's download stands for its students, and nothing else is taken for one."""

import csv
import io
import shutil
import zipfile

import pytest

from helpers import IF_NEED_BE, files_in, referee, write_files
from referee.command.check import run
from referee.submissions import unpack
from referee.submissions.build import Setup, unpacked
from referee.submissions.download import download_in


def zip_of(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.fixture(params=["folder", "zip", "zip of a folder"])
def download(request, tmp_path):
    def made(files):
        folder = write_files(tmp_path / "in/submissions", files)
        if request.param == "folder":
            return folder
        root = folder if request.param == "zip" else folder.parent
        shutil.make_archive(tmp_path / "submissions", "zip", root)
        return tmp_path / "submissions.zip"

    return made


def files_of(student, *names_in_use):
    with unpacked(student, Setup(), names_in_use) as submission:
        return files_in(submission.root)


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (
            {
                "leeann_11_501_main-1.py": "a",
                "leeann_11_502_my_kit.py": "b",
                "leeann_11_503_data-1.txt": "c",
                "o_neil_LATE_12_504_a.py": "one",
                "o_neil_LATE_12_505_a.py": "two",
                "zed_13_506_work.zip": zip_of({"p/a.c": "d"}),
                "__MACOSX/._zed_13_506_work.zip": "",
            },
            {
                ("leeann", "11"): {
                    "main.py": "a",
                    "my_kit.py": "b",
                    "data.txt": "c",
                    "data-1.txt": "c",
                },
                ("o_neil", "12"): {"a.py": "one", "o_neil_LATE_12_505_a.py": "two"},
                ("zed", "13"): {"p/a.c": "d"},
            },
        ),
        (
            {
                "Ann Lee_11_assignsubmission_file/lab-1.py": "a",
                "Ann Lee_11_assignsubmission_file/kit/b.py": "b",
                "Ann Lee_12_assignsubmission_file_/one.zip": zip_of({"a.py": "c"}),
                "Ann Lee_12_assignsubmission_file_/two.zip": zip_of({"b.py": "d"}),
                "José_13_assignsubmission_file_my_a.py": "e",
                ". Wei_14_assignsubmission_file/a.py": "f",
                "._. Wei_14_assignsubmission_file": "",
            },
            {
                ("Ann Lee", "11"): {"lab-1.py": "a", "kit/b.py": "b"},
                ("Ann Lee", "12"): {"a.py": "c", "b.py": "d"},
                ("José", "13"): {"my_a.py": "e"},
                (". Wei", "14"): {"a.py": "f"},
            },
        ),
        (
            {"anon_k3Xp9_5501_main.py": "a", "LATE_anon_20417_5502_my_1_2_a.py": "b"},
            {
                ("anon_k3Xp9", "k3Xp9"): {"main.py": "a"},
                ("anon_20417", "20417"): {"my_1_2_a.py": "b"},
            },
        ),
        ({"ann_101_202_a.py": "a"}, {("ann", "101"): {"a.py": "a"}}),
        (
            {
                "team_1_4711_9001_main.py": "a",
                "team_12_LATE_4712_9002_main.py": "b",
                "lab_2_team_3_4713_9003_main.py": "c",
                "_4714_9004_main.py": "d",
                "_LATE_4715_9005_main.py": "e",
                "leeann_4716_9006_20261231_lab.py": "f",
            },
            {
                ("team_1", "4711"): {"main.py": "a"},
                ("team_12", "4712"): {"main.py": "b"},
                ("lab_2_team_3", "4713"): {"main.py": "c"},
                ("4714", "4714"): {"main.py": "d"},
                ("4715", "4715"): {"main.py": "e"},
                ("leeann", "4716"): {"20261231_lab.py": "f"},
            },
        ),
        (
            {
                "Default group_assignsubmission_file/a.py": "a",
                "Team_1_21_assignsubmission_file/a.py": "b",
            },
            {("Default group", ""): {"a.py": "a"}, ("Team_1", "21"): {"a.py": "b"}},
        ),
    ],
    ids=["Canvas", "Moodle", "anonymous", "a class of one", "Canvas groups", "Moodle groups"],
)
def test_each_students_files_are_put_together_under_their_own_names(download, files, students):
    found = download_in(download(files))
    assert {(s.name, s.id): files_of(s) for s in found.students} == students
    assert found.strays == []


@pytest.mark.parametrize(
    "names",
    [
        ["lab_1_2_main.py", "lab_1_2_util.py"],
        ["main.py", "test_1_1_in.txt", "test_2_1_in.txt"],
        ["main.py", "page_100_text.html", "page_101_link.html"],
        ["src/main.py", "log_2024_100_a.txt", "log_2025_101_a.txt"],
    ],
)
def test_one_students_own_files_are_no_download(download, names):
    assert download_in(download(dict.fromkeys(names, ""))) is None


def test_each_student_gets_a_row_a_mark_and_a_report(download, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(unpack, "MOST_MEGABYTES", 1)
    padding = "#" * 600_000
    files = {
        "ann_1_1_a.py": f"print(2) {padding}",
        "ann_2_2_a.py": f"print(2.0) {padding}",
        "bob_3_3_a.zip": "damaged",
        "cy_4_4_a.py": f"print(2) {padding}",
        "cy_4_5_more.zip": zip_of({"notes": padding}),
        "index.html": "",
    }
    write_files(tmp_path, {"ex/two.txt": "Two.\n== run a.py\n== dialogue\n2\n== status 0"})
    monkeypatch.chdir(tmp_path)
    assert (
        run(["check", "ex", str(download(files)), "--csv=marks.csv", "--reports=out", *IF_NEED_BE])
        == 1
    )
    rows = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert [(row["submission"], row["runs"], row["mark"], row["id"]) for row in rows] == [
        ("ann (1)", "passed", "100", "1"),
        ("ann (2)", "passed", "50", "2"),
        ("bob", "failed", "0", "3"),
        ("cy", "failed", "0", "4"),
    ]
    reports = files_in(tmp_path / "out")
    assert len(reports) == 4 and "It holds over" in reports["cy.txt"]
    assert "no student's: index.html" in capsys.readouterr().err


UUID = "3f2b8c1e-7a4d-4e9b-b1c2-0d5e6f7a8b9c"


@pytest.mark.parametrize(
    ("given", "in_use", "names"),
    [
        (["a-1.py", f"kit-{UUID}.py"], [], ["a.py", "kit.py"]),
        (["p-1.py", "p-2.py"], [], ["p-1.py", "p-2.py"]),
        (["a.py", "a-1.py"], [], ["a.py", "a-1.py"]),
        (["p-1.c"], ["P1.py"], ["p-1.c"]),
        (["p-1.py", "p-2-1.py"], ["p-1.py", "p-2.py"], ["p-1.py", "p-2.py"]),
        (["a.js", "part-1.js"], [], ["a.js", "part-1.js"]),
    ],
    ids=["added", "a clash", "taken", "the exercise's", "the exercise's again", "the code's"],
)
def test_a_name_is_shortened_only_where_nothing_is_lost(tmp_path, given, in_use, names):
    files = {f"lee_412_50{n}_{name}": "require('./part-1')" for n, name in enumerate(given)}
    (lee,) = download_in(write_files(tmp_path, files)).students
    assert set(files_of(lee, *in_use)) == set(names)


def marks_for(download, folder, *options):
    """Of an exercise with two programs, which print their own numbers."""
    case = "Says it.\n== run problem-{0}.py\n== dialogue\n{0}\n== status 0"
    write_files(folder, {f"ex/{n}.txt": case.format(n) for n in (1, 2)})
    referee("check", "ex", download, "--csv=marks.csv", "--reports=out", *options, folder=folder)
    rows = csv.DictReader((folder / "marks.csv").read_text("utf-8-sig").splitlines())
    return {row["submission"]: row["mark"] for row in rows}, files_in(folder / "out")


def test_every_problem_of_a_set_is_marked(download, tmp_path):
    files = {"ann_11_501_problem-1.py": "print(1)", "ann_11_502_problem-2.py": "print(2)"}
    files |= {"bo_12_503_problem-1-1.py": "print(1)", "bo_12_504_problem-2.py": "print(2)"}
    assert marks_for(download(files), tmp_path)[0] == {"ann": "100", "bo": "100"}


@pytest.mark.parametrize(
    "entry",
    [
        "lee_412_text.html",
        "lee_LATE_412_link.html",
        "lee_412_assignsubmission_onlinetext/onlinetext.html",
    ],
)
def test_text_or_a_link_gets_a_row_and_is_not_checked(download, tmp_path, entry):
    marks, reports = marks_for(download({entry: "", "ann_11_501_a.py": "print(1)"}), tmp_path)
    assert marks == {"ann": "66.67", "lee": ""} and "Text or a link" in reports["lee.txt"]


def test_equally_likely_programs_or_archives_are_named_and_cost_no_mark(download, tmp_path):
    right, wrong = (zip_of({"a.py": f"print({n})"}) for n in (1, 9))
    files = {
        **{"ann_11_501_old.zip": wrong, "ann_11_502_new.zip": right},
        **{"bo_12_503_v1.py": "print(9)", "bo_12_504_v2.py": "print(1)"},
        **{"cy_13_505_a.py": "print(9)", "cy_13_506_all.zip": right},
        **{"di_14_507_bad.zip": "damaged", "di_14_508_good.zip": right},
        **{"ed_15_509_a.py": "print(1)", "ed_15_510_same.zip": right},
    }
    marks, reports = marks_for(download(files), tmp_path)
    assert marks == {"ann": "", "bo": "", "cy": "", "di": "", "ed": "66.67"}
    assert "new.zip, old.zip" in reports["ann.txt"] and "v1.py, v2.py" in reports["bo.txt"]


def test_a_folder_of_archives_is_not_checked(tmp_path):
    write_files(tmp_path / "all", {f"{name}.zip": zip_of({f"{name}.py": ""}) for name in "ab"})
    marks, reports = marks_for("all", tmp_path)
    assert marks == {"all": ""} and "several archives: a.zip, b.zip" in reports["all.txt"]


def test_a_students_entry_that_is_a_link_is_left_out(tmp_path):
    write_files(tmp_path, {"solution/a.py": "mine", "in/Bo_1_assignsubmission_file/a.py": "b"})
    (tmp_path / "in/Cy_2_assignsubmission_file").symlink_to(tmp_path / "solution")
    (tmp_path / "in/Di_3_assignsubmission_file_a.py").symlink_to(tmp_path / "solution/a.py")
    assert list(map(files_of, download_in(tmp_path / "in").students)) == [{"a.py": "b"}, {}, {}]


RIGHT = "print(2)"


@pytest.mark.parametrize(
    "files",
    [
        {"ann/two.py": RIGHT, "bo/lab.py": RIGHT, "cy/src/main.js": "console.log(2)"},
        {"lab/ann/two.py": RIGHT, "lab/bo/lab.py": RIGHT, "lab/cy/a.zip": zip_of({"a.py": RIGHT})},
        {f"Lab 1_{name}_attempt_2026-12-01_two.py": RIGHT for name in ("ann", "bo", "cy")},
        {f"{name}.zip": zip_of({"two.py": RIGHT}) for name in ("ann", "bo", "cy")},
    ],
    ids=["folders", "an archive among them", "flat", "flat archives"],
)
def test_a_class_in_an_unknown_layout_is_not_taken_for_one_student(tmp_path, download, files):
    write_files(tmp_path, {"ex/a.txt": "Two.\n== run two.py\n== dialogue\n2\n== status 0"})
    result = referee("check", "ex", download(files), folder=tmp_path)
    assert result.status == 3 and "unpack it and name each submission" in result.out


def test_one_students_three_folders_in_a_download_are_no_class(tmp_path, download):
    write_files(tmp_path, {"ex/a.txt": "Two.\n== run two.py\n== dialogue\n2\n== status 0"})
    names = "lab1/one.py", "lab2/two.py", "lab3/three.py"
    files = {f"Ann_11_assignsubmission_file/{name}": RIGHT for name in names}
    assert referee("check", "ex", download(files), folder=tmp_path).status == 0
