"""Anyone's exercise: `referee record`, `check` and `update`, outside the checkout."""

import os
import shutil
import signal
import subprocess

import pytest

from helpers import (
    PATIENCE,
    files_in,
    needs,
    needs_landlock,
    read_until,
    referee,
    referee_command,
    typed,
    write_files,
)
from referee.confinement.rights import Enforcer
from referee.terminal.driver import Terminal, default_signals, wait_until
from tools.checkout import PROGRAMS, TRANSCRIPTS

TEMP = "import sys\nprint(int(input('Celsius: ')) * 9 // 5 + 32, *sys.argv[1:])\n"
BOILING = """\
A run of temp.py F.

== run temp.py F
== prompt "Celsius: "
== dialogue
Celsius: 100
212 F
== status 0
"""
SOLUTIONS = {
    "gcc": (
        "a.c",
        '#include <stdio.h>\nint main(int n, char **a) { printf("Celsius: "); scanf("%d", &n);'
        ' printf("%d %s\\n", n * 9 / 5 + 32, a[1]); }',
    ),
    "javac": (
        "A.java",
        'class A { public static void main(String[] a) { System.out.print("Celsius: ");'
        " int c = new java.util.Scanner(System.in).nextInt();"
        ' System.out.println(c * 9 / 5 + 32 + " " + a[0]); } }',
    ),
    "node": (
        "a.js",
        "const line = require('readline').createInterface(process.stdin, process.stdout);"
        " line.question('Celsius: ', c => {"
        " console.log(c * 9 / 5 + 32, process.argv[2]); line.close() })",
    ),
}


@pytest.fixture
def unconfined(monkeypatch):
    """For a solution that must reach a file of the test's, outside its own copy."""
    monkeypatch.setattr("referee.command.authoring.best_enforcer", lambda: Enforcer.NONE)


def record(folder, program, *answers, arguments=()):
    write_files(folder, {"temp.py": program})
    return referee(
        "record", "ex/deep/boiling.txt", "temp.py", *arguments, folder=folder, keys=typed(*answers)
    )


def test_recording_learns_the_prompts_from_the_play(tmp_path):
    write_files(tmp_path, {"temp.py": TEMP})
    with Terminal(*referee_command("record", "ex/boiling", "temp.py", "F"), tmp_path) as terminal:
        read_until(terminal, "Celsius: ")
        terminal.type_line("100")
        assert "212 F\nRecorded ex/boiling.txt\n" in read_until(terminal, None)
    assert files_in(tmp_path / "ex") == {"boiling.txt": BOILING}


@pytest.mark.parametrize("tool", [pytest.param(tool, marks=needs(tool)) for tool in SOLUTIONS])
def test_a_transcript_from_python_marks_another_language(tmp_path, tool):
    name, source = SOLUTIONS[tool]
    cases = {"ex/a/boiling.txt": "It boils. Really.\n" + BOILING}
    cases["ex/other.txt"] = BOILING.replace("212", "203")
    result = referee("check", "ex", name, folder=write_files(tmp_path, {**cases, name: source}))
    assert result.status == 1 and result.out.endswith("3 passed, 1 failed, 0 not checked\n")
    assert "  passed      a/boiling            It boils.\n" in result.out
    assert "recorded:\n    | 203 F\n    printed:\n    | 212 F\n" in result.out


AWKWARD = """\
print("== Menu ==")
print("Name:")
name = input()
input("> ")
print("> echoed ")
open("log", "w").write(name)
print("Bye", end="")
"""


def test_awkward_output_and_answers_are_recorded_and_pass(tmp_path):
    result = record(tmp_path, AWKWARD, "x" * 5000, "ann ", "")
    assert result.status == 0 and "too long for a terminal" in result.err
    assert (tmp_path / "ex/deep/boiling.txt").read_text().splitlines()[3:] == [
        '== prompt "> "',
        "== dialogue",
        '== text "== Menu ==\\n"',
        "Name:",
        '== typed "ann "',
        "> ",
        '== text "> echoed \\n"',
        '== text "Bye"',
        "== status 0",
        "== after log",
        '== text "ann "',
    ]
    assert (
        referee("check", "ex", "temp.py", "--cmd", "python3 temp.py", folder=tmp_path).status == 0
    )


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("import os; input(os.urandom(8).hex())", "two runs start differently"),
        ("import helper", "crashed with \"ModuleNotFoundError: No module named 'helper'\" at once"),
        ("import os; os.abort()", "if it needs other files, name its folder"),
        ("input('\\033[2;2H')", "the program draws on the full screen"),
        ("import os; os.write(1, b'\\xff')", "not UTF-8"),
    ],
)
def test_what_cannot_be_recorded_is_refused_before_play(tmp_path, program, words):
    result = record(tmp_path, program, "1")
    assert (result.status, result.out) == (2, "") and words in result.err
    assert not (tmp_path / "ex").exists()


COUNTS_RUNS = "runs = open({!r}, 'ab', 0); runs.write(b'.'); input('? '); "


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        # Two runs come before the play, and ten after it.
        ("print(runs.tell() == 13)", 'expected: "False"\n     printed: "True"'),
        ("open('log', 'w').write(str(runs.tell() == 13))", "The file log differed"),
        ("open('log', 'wb').write(b'\\x80')", "log is not UTF-8"),
        ("open('log', 'w').truncate(10**7 + 1)", "log is over 10 MB"),
    ],
)
@pytest.mark.usefixtures("unconfined")
@pytest.mark.every_start
def test_a_play_that_does_not_repeat_or_cannot_be_held_whole_is_not_kept(tmp_path, ending, words):
    result = record(tmp_path, COUNTS_RUNS.format(str(tmp_path / "runs")) + ending, "1")
    assert result.status == 1 and words in result.err
    assert files_in(tmp_path / "ex") == {}


CRASHES = {
    "input('Celsius: '); 1 / 0": 'crashed with "ZeroDivisionError: division by zero"',
    "import os; input('Celsius: '); os.kill(os.getpid(), 11)": "crashed (Segmentation fault",
    "import os; input('Celsius: '); os.kill(os.getpid(), 15)": "crashed (Terminated",
}


@pytest.mark.parametrize("action", ["record ex/new.txt", "update ex"])
@pytest.mark.parametrize("program", CRASHES)
def test_a_crash_is_never_written_down(tmp_path, action, program):
    write_files(tmp_path, {"ex/boiling.txt": BOILING, "temp.py": program})
    result = referee(*action.split(), "temp.py", folder=tmp_path, keys=typed(100))
    assert result.status == 1 and CRASHES[program] in result.err and "chance" not in result.err
    assert files_in(tmp_path / "ex") == {"boiling.txt": BOILING}


@pytest.mark.parametrize(
    ("program", "answer", "status"),
    [
        ("import signal; signal.signal(2, signal.SIG_DFL); input('? ')", "^C", 130),
        ("input('? '); raise SystemExit('Error: too cold')", "-300", 1),
        pytest.param("input('? '); raise SystemExit(139)", "1", 139, marks=needs_landlock),
        ("input('? '); print('Traceback (most recent call last) is how one starts')", "1", 0),
    ],
)
def test_an_ending_by_ctrl_c_or_by_choice_is_no_crash(tmp_path, program, answer, status):
    assert record(tmp_path, program, answer).status == 0
    assert f"== status {status}\n" in (tmp_path / "ex/deep/boiling.txt").read_text()


def test_a_traceback_from_ctrl_c_is_recorded_and_asked_of_nobody(tmp_path):
    assert record(tmp_path, TEMP, "^C").status == 0
    assert referee("update", "ex", "temp.py", folder=tmp_path).out == ""
    programs = {
        "same.py": "\n\nheat = input('Celsius: ')",
        "quiet.pl": "$| = 1; print 'Celsius: '; <STDIN>",
        "crashes.py": "try: input('Celsius: ')\nfinally: 1 / 0",
    }
    result = referee("check", "ex", *programs, folder=write_files(tmp_path, programs))
    verdicts = [line.split()[0] for line in result.out.splitlines()[:3]]
    assert verdicts == ["passed", "passed", "failed"]


def test_a_pause_is_not_recorded_as_a_prompt(tmp_path):
    pauses = "import time; print('Loading... ', end='', flush=True); time.sleep(0.4); input('Go? ')"
    write_files(tmp_path, {"a.py": pauses})
    result = referee("record", "--about=It loads.", "ex/a.TXT", "a.py", folder=tmp_path, keys=b"y")
    assert result.err == "Running a.py (Python), in a.py\n" and "first line" not in result.out
    assert (tmp_path / "ex/a.TXT").read_text().startswith("It loads.\n")
    assert "\nLoading... Go? y\n" in (tmp_path / "ex/a.TXT").read_text()
    assert "  passed      a  " in referee("check", "ex", "a.py", folder=tmp_path).out


@pytest.mark.parametrize("action", ["record ex/boiling.txt", "update ex"])
@pytest.mark.usefixtures("unconfined")
def test_a_file_that_is_saved_meanwhile_is_kept(tmp_path, action):
    path = tmp_path / "ex/boiling.txt"
    write_files(tmp_path, {"temp.py": f"input('? '); open({str(path)!r}, 'w').write('mine')"})
    write_files(tmp_path, {"ex/boiling.txt": BOILING} if "update" in action else {})
    result = referee(*action.split(), "temp.py", folder=tmp_path, keys=typed(1))
    assert result.status == 1 and path.read_text() == "mine"
    assert len(files_in(tmp_path / "ex")) == (1 if "update" in action else 2)  # the play too


def test_recording_warns_of_data_that_a_class_would_lack(tmp_path):
    write_files(tmp_path, {"s/a.py": "print(open('rates.csv').read())", "s/rates.csv": "1"})
    result = referee("record", "ex/a", "s", folder=tmp_path)
    assert (
        result.status == 0 and "does not carry rates.csv" in result.err and "--with" in result.err
    )


@pytest.mark.parametrize(("own", "status"), [({}, 2), ({"solution.py": TEMP}, 0)])
@pytest.mark.parametrize("is_zipped", [False, True], ids=["folder", "zip"])
def test_update_never_takes_a_program_from_a_sub_folder(tmp_path, own, status, is_zipped):
    write_files(tmp_path, {"ex/boiling.txt": BOILING, "in/bob/temp.py": TEMP.replace("32", "3")})
    if is_zipped:
        shutil.make_archive(tmp_path / "bob", "zip", tmp_path / "in/bob")
        shutil.rmtree(tmp_path / "in")
    assert referee("update", "ex", folder=write_files(tmp_path, own)).status == status
    assert files_in(tmp_path / "ex") == {"boiling.txt": BOILING}


@pytest.mark.parametrize("arguments", [[], ["class"]], ids=["unnamed", "named"])
@pytest.mark.parametrize("is_zipped", [False, True], ids=["folder", "zip"])
@pytest.mark.parametrize(
    "entry", ["lee_412_5501_temp.py", "Ann Lee_7_assignsubmission_file/temp.py"]
)
def test_update_refuses_a_download_with_one_program(tmp_path, entry, is_zipped, arguments):
    write_files(tmp_path, {"ex/boiling.txt": BOILING})
    write_files(tmp_path / "class", {entry: TEMP.replace("32", "3"), "kim_413_5502_a.pdf": "%PDF"})
    if is_zipped:
        shutil.make_archive(tmp_path / "class", "zip", tmp_path / "class")
        shutil.rmtree(tmp_path / "class")
        arguments = [f"{name}.zip" for name in arguments]
    result = referee("update", "ex", *arguments, folder=tmp_path)
    assert result.status == 2 and "Name your" in result.err
    assert files_in(tmp_path / "ex") == {"boiling.txt": BOILING}


def test_update_takes_the_solution_that_lies_among_a_download(tmp_path):
    files = {"ex/boiling.txt": BOILING, "Ann Lee_7_assignsubmission_file/temp.py": "input()"}
    write_files(tmp_path, {**files, "solution.py": TEMP.replace("Celsius", "Heat")})
    assert referee("update", "ex", folder=tmp_path).out == "rewrote ex/boiling.txt\n"


def test_a_program_that_ignores_the_end_of_input_is_not_recorded_for_ever(tmp_path):
    result = record(tmp_path, "import os\nwhile True: os.write(1, b'? '); os.read(0, 9)")
    assert result.status == 1 and "goes on asking" in result.err


def test_update_follows_a_reworded_prompt_at_any_depth(tmp_path):
    files = {"ex/a/b/boiling.txt": BOILING, "solution/t.py": TEMP.replace("Celsius:", "How hot?")}
    result = referee("update", "ex", "solution", folder=write_files(tmp_path, files))
    assert result[:2] == (0, "rewrote ex/a/b/boiling.txt\n")
    assert result.err.startswith("Running t.py (Python), in solution\n")
    assert (tmp_path / "ex/a/b/boiling.txt").read_text() == BOILING.replace("Celsius:", "How hot?")


def test_update_never_loses_an_answer(tmp_path):
    write_files(tmp_path, {"ex/boiling.txt": BOILING, "temp.py": "print('Closed')"})
    result = referee("update", "ex", folder=tmp_path)
    assert result.status == 1 and "takes fewer answers" in result.err
    assert files_in(tmp_path / "ex") == {"boiling.txt": BOILING}


def test_a_failed_write_leaves_the_transcript_whole(tmp_path):
    write_files(tmp_path, {"ex/boiling.txt": BOILING, "temp.py": TEMP + "print('x' * 20000)"})
    argv, env = referee_command("update", "ex", "temp.py")
    limited = ["/bin/sh", "-c", 'ulimit -f 8; exec "$@"', "sh", *argv]
    done = subprocess.run(limited, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "cannot be written: File too large" in done.stderr
    assert files_in(tmp_path / "ex") == {"boiling.txt": BOILING}


def test_ctrl_c_ends_an_update_quietly(tmp_path):
    stalls = "open('started', 'w'); import signal; signal.pause()"
    write_files(tmp_path, {"ex/boiling.txt": BOILING, "temp.py": stalls})
    (tmp_path / "scratch").mkdir()
    argv, env = referee_command("update", "ex", "temp.py", TMPDIR=tmp_path / "scratch")
    options = {"cwd": tmp_path, "stderr": subprocess.PIPE, "preexec_fn": default_signals}
    with subprocess.Popen(argv, env=env, **options) as child:
        assert wait_until(lambda: any("started" in at[2] for at in os.walk(tmp_path)), PATIENCE)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=PATIENCE)[1] == b"Running temp.py (Python), in temp.py\n"
    assert child.returncode == -signal.SIGINT and files_in(tmp_path / "ex") == {
        "boiling.txt": BOILING
    }


def test_our_own_transcripts_mark_our_own_folder_from_anywhere(tmp_path):
    names = ["darkroom/screen-escape.txt", "rwx/first-try.txt", "shutbox/published-win.txt"]
    write_files(tmp_path / "ex", {name: (TRANSCRIPTS / name).read_bytes() for name in names})
    result = referee("check", "ex", PROGRAMS, folder=tmp_path)
    assert result.status == 0 and result.out.endswith("5 passed, 0 failed, 0 not checked\n")
