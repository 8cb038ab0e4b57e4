"""Whatever an output or an update replaces is kept, however the command ends."""

import errno
import os
import signal
import subprocess

import pytest

from helpers import PATIENCE, files_in, referee, referee_command, write_files
from referee.reports import keeping
from referee.terminal.driver import default_signals, wait_until

CASE = "It says two.\n\n== run a.py\n== dialogue\n2\n== status 0\n"
OUTPUTS = ["--csv=marks.csv", "--junit=j.xml", "--reports=out"]
NAMES = ["marks.csv", "j.xml", "out/ann.py.txt"]


def earlier(folder):
    """The kept files, as pairs of a name and a text."""
    return sorted((p.name, p.read_text()) for p in folder.glob("**/.referee-earlier/*/*"))


@pytest.fixture
def marked(tmp_path):
    write_files(tmp_path, {"ex/two.txt": CASE, "ann.py": "print(2)", "late.py": "print(3)"})
    assert referee("check", "ex", "ann.py", *OUTPUTS, folder=tmp_path).err == ""
    return tmp_path


@pytest.fixture
def typed_in(marked):
    for name in NAMES:
        with (marked / name).open("a") as file:
            file.write("Well done, Ann")
    return sorted((os.path.basename(name), (marked / name).read_text()) for name in NAMES)


def test_what_a_teacher_typed_is_kept_and_one_line_says_where(marked, typed_in):
    result = referee("check", "ex", "ann.py", "late.py", *OUTPUTS, folder=marked)
    assert earlier(marked) == typed_in and "late.py" in (marked / "marks.csv").read_text()
    assert result.err.count("\n") == 1 and " out/.referee-earlier/20" in result.err


def test_nothing_is_kept_of_a_file_that_differs_only_in_its_date(marked):
    report = marked / "out/ann.py.txt"
    report.write_text(report.read_text().replace("Judged on 2", "Judged on 1"))
    assert referee("check", "ex", "ann.py", *OUTPUTS, folder=marked).err == ""
    assert not list(marked.rglob(".referee-*"))


def test_two_commands_in_one_second_keep_both_files(tmp_path, monkeypatch):
    monkeypatch.setattr(keeping.time, "strftime", lambda _: "now")
    for text in b"1", b"2", b"3":
        keeping.Keeper().replace(tmp_path / "marks", text)
    assert earlier(tmp_path) == [("marks", "1"), ("marks", "2")]


def test_a_link_and_a_mode_outlast_a_replacement(tmp_path):
    (write_files(tmp_path, {"real": "1"}) / "real").chmod(0o600)
    (tmp_path / "link").symlink_to("real")
    keeping.Keeper().replace(tmp_path / "link", b"2")
    (kept,) = tmp_path.glob(".referee-earlier/*/link")
    assert (tmp_path / "real").read_text() == "2"
    assert [path.stat().st_mode & 0o777 for path in (kept, tmp_path / "real")] == [0o600] * 2


def test_a_table_may_go_to_the_standard_output(marked):
    argv, env = referee_command("check", "ex", "ann.py", "--csv=/dev/stdout")
    done = subprocess.run(argv, env=env, cwd=marked, capture_output=True, text=True)
    assert "ann.py,passed" in done.stdout and not done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_command_that_is_stopped_loses_nothing(marked, typed_in, number):
    write_files(marked, {"hangs.py": "import signal; signal.pause()", "scratch/.keep": ""})
    names = "ann.py", "hangs.py", "--jobs=1", "--real-time"
    argv, env = referee_command("check", "ex", *names, *OUTPUTS, TMPDIR=marked / "scratch")
    options = {"stderr": subprocess.DEVNULL, "preexec_fn": default_signals}
    with subprocess.Popen(argv, env=env, cwd=marked, start_new_session=True, **options) as child:
        assert wait_until(lambda: "Ann" not in (marked / NAMES[-1]).read_text(), PATIENCE)
        os.killpg(child.pid, number)
    in_place = [(os.path.basename(name), (marked / name).read_text()) for name in NAMES]
    assert set(typed_in) <= {*earlier(marked), *in_place}


@pytest.mark.parametrize("writes", [0, 1], ids=["for the new file", "for the kept one"])
def test_a_full_disk_leaves_the_file_as_it_was(tmp_path, monkeypatch, writes):
    room = iter(range(writes))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError):
        keeping.Keeper().replace(write_files(tmp_path, {"marks": "mine"}) / "marks", b"new")
    assert files_in(tmp_path) == {"marks": "mine"}


def test_update_keeps_the_transcript_that_it_rewrites(marked):
    result = referee("update", "ex", "late.py", folder=marked)
    assert earlier(marked) == [("two.txt", CASE)] and "ex/.referee-earlier/20" in result.err
    assert referee("check", "ex", "late.py", folder=marked).status == 0


def test_an_appeal_keeps_the_report_that_it_replaces(marked):
    command = "check", "ex", "ann.py", "late.py", "--reports=out", "--skip=exact-text"
    referee(*command, folder=marked)
    report = marked / "out/late.py.txt"
    report.write_text(before := report.read_text().replace("Judged on 2", "Judged on 1"))
    referee(*command, "--appeal=late.py", folder=marked, keys=b"p")
    assert ("late.py.txt", before) in earlier(marked) and "Mark: 100" in report.read_text()


@pytest.mark.parametrize("command", ["check ex late.py --csv=marks.csv", "update ex late.py"])
def test_a_folder_in_which_nothing_can_be_kept_is_named(marked, command):
    write_files(marked, {".referee-earlier": "", "ex/.referee-earlier": ""})
    before = files_in(marked)
    result = referee(*command.split(), folder=marked)
    assert "cannot be kept in " in result.err and ".referee-earlier: File exists" in result.err
    assert files_in(marked) == before
