"""A course site's download stands for its students, and nothing else is taken for one."""

import csv
import io
import shutil
import zipfile

import pytest

from helpers import files_in, write_files
from referee.command import run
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


def files_of(student):
    with unpacked(student, Setup()) as submission:
        return files_in(submission.root)


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (
            {
                "leeann_11_501_main-1.py": "a",
                "leeann_11_502_my_kit.py": "b",
                "leeann_11_503_data-1.txt": "c",
                "o_neil_LATE_12_504_a.py": "old",
                "o_neil_LATE_12_505_a-2.py": "new",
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
                ("o_neil", "12"): {"a.py": "new"},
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
                "Kim_14_assignsubmission_onlinetext/onlinetext.html": "f",
            },
            {
                ("Ann Lee", "11"): {"lab-1.py": "a", "kit/b.py": "b"},
                ("Ann Lee", "12"): {"a.py": "c", "b.py": "d"},
                ("José", "13"): {"my_a.py": "e"},
                ("Kim", "14"): {"onlinetext.html": "f"},
            },
        ),
        ({"ann_101_202_a.py": "a"}, {("ann", "101"): {"a.py": "a"}}),
    ],
    ids=["Canvas", "Moodle", "a class of one"],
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
    assert run(["check", "ex", str(download(files)), "--csv=marks.csv", "--reports=out"]) == 1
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
