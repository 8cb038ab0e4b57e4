"""`referee check` as a teacher meets it: one program, a class, bad requests and interruptions."""

import csv
import os
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from helpers import (
    IF_NEED_BE,
    PATIENCE,
    files_in,
    is_gone,
    read_until,
    referee,
    referee_command,
    write_files,
)
from referee.command.check import run
from referee.games import GAMES
from referee.terminal.driver import Terminal, default_signals, wait_until
from variations import write_sample

EXERCISE = {
    "echo/hi.txt": 'It greets.\n== run hi.py\n== prompt "? "\n== dialogue\n? a\nHi a\n== status 0'
}
RIGHT = "print('Hi', input('? '))"
QUICK = [
    f"--skip={rule}" for rule in GAMES["shutbox"].rules if rule not in ("runs", "count-0-loses")
]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


@pytest.mark.parametrize(
    ("changes", "options", "status", "line"),
    [
        ([], [], 0, "  passed      count-0-loses "),
        (
            ["sum(picks) != roll", "picks and sum(picks) != roll"],
            [],
            1,
            "  FAILED      count-0-loses ",
        ),
        ([], ["--time-limit", "1e-9"], 3, "  not checked count-0-loses "),
    ],
)
def test_the_program_in_this_folder_gets_a_report_and_a_status(
    tmp_path, changes, options, status, line
):
    before = files_in(write_sample(tmp_path, "shutbox", *changes))
    result = referee("check", "shutbox", *QUICK, *options, folder=tmp_path)
    assert (result.status, result.err) == (status, "")
    assert result.out.startswith("Shut the Box: game.py (Python), in .\n") and line in result.out
    assert "two-dice" not in result.out and files_in(tmp_path) == before


def test_a_class_gets_a_line_each_and_no_submission_costs_another_its_row(tmp_path):
    programs = {
        "zoë.py": RIGHT,
        "=wrong.py": "print('\\033[2JHi', input('? ') * 2)",
        "flood.py": "while True: print(1)",
        "broken.zip": "PK",
        "kills.py": "import os; os.kill(os.getppid(), 9)",
        "ann/hi.py": RIGHT,
        "bob/hi.py": RIGHT,
    }
    write_files(tmp_path, {**EXERCISE, **programs, "out/zoë.py.txt": "old", "out/left.txt": "old"})
    outputs = ["--csv", "new/marks.csv", "--junit", "j.xml", "--reports", "out"]
    result = referee(
        "check",
        "echo",
        "--jobs=2",
        "--real-time",
        "--unconfined",
        *programs,
        *outputs,
        folder=tmp_path,
    )
    assert result.status == 1
    assert [line.split()[:3] for line in result.out.splitlines()] == [
        ["passed", "zoë.py"],
        ["failed", "=wrong.py", "hi"],
        ["failed", "flood.py", "hi"],
        ["failed", "broken.zip", "runs:"],
        ["failed", "kills.py", "runs:"],
        ["passed", "ann/hi.py"],
        ["passed", "bob/hi.py"],
        [],
        ["How", "many", "failed"],
        ["2", "hi"],
        ["2", "runs"],
        [],
        ["3", "passed,", "4"],
        ["With", "a", "mark"],
    ]
    assert result.out.endswith("With a mark of 0: flood.py, broken.zip, kills.py\n")
    assert "not from this run, such as left.txt" in result.err
    assert rows_of(tmp_path / "new/marks.csv")[:2] == [
        ["zoë.py", "passed", "3", "0", "0", "passed", "passed", "passed", "100", ""],
        ["'=wrong.py", "failed", "2", "1", "0", "passed", "failed", "passed", "50", ""],
    ]
    assert [suite.get("name") for suite in ElementTree.parse(tmp_path / "j.xml").getroot()] == [
        *programs
    ]
    reports = files_in(tmp_path / "out")
    assert (
        len(list(tmp_path.glob("out/*.txt"))) == 8 and "3 passed, 0 failed" in reports["zoë.py.txt"]
    )
    assert "printed:\n    | Hi aa\n" in reports["=wrong.py.txt"]


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_shows_progress_and_colour_unless_told_not_to(tmp_path, no_color):
    write_files(tmp_path, {**EXERCISE, "a.py": RIGHT, "b.py": RIGHT})
    with Terminal(
        *referee_command("check", "echo", "a.py", "b.py", NO_COLOR=no_color), tmp_path
    ) as terminal:
        output = read_until(terminal, None)
    assert "0/2" in output and ("\x1b[32mpassed\x1b[0m" in output) == (not no_color)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "required: COMMAND"),
        ("check chess", f"must be {', '.join(GAMES)} or a folder, not 'chess'"),
        ("check empty", "holds no transcripts"),
        ("check bad a.py", "bad/x.txt:1: the transcript needs"),
        ("check shutbox a.py gone", "no file or folder 'gone'"),
        ("check shutbox --lose", "unrecognized arguments: --lose"),
        ("check shutbox --skip hints", "no rule 'hints' to skip; use runs, levers"),
        ("check echo --skip hi --skip runs --skip exact-text", "every rule is skipped"),
        ("check shutbox --time-limit nan", "must be a number of seconds"),
        ("check shutbox --jobs 0", "must be a number from 1"),
        ("check shutbox --cmd '", "is empty or has an unclosed quote"),
        ("check shutbox --cmd no-such-jvm", "'no-such-jvm' is not on the PATH"),
        ("check shutbox --csv a.py/marks", "a.py/marks cannot be written: a file is in the way"),
        ("check shutbox --junit empty", "empty cannot be written: Is a directory"),
        ("check shutbox a.py --reports a.py", "cannot be written"),
        ("check shutbox --csv a.py bad", "a.py cannot be written: it looks like a submission"),
        ("check shutbox --csv same --junit same", "named for two reports"),
        ("check echo a.py --reports echo", "where every .txt file is a transcript"),
        ("check echo a.py --with gone.h", "no file or folder 'gone.h'"),
        ("record --seed x new a.py", "must be a whole number"),
        (
            "check echo --csv grades.csv a.py",
            "grades.csv cannot be written: it holds something else",
        ),
        ("check echo --junit pom.xml a.py", "pom.xml cannot be written: it holds something else"),
        ("check echo a.py --csv echo/hi.txt", "where every .txt file is a transcript"),
        ("check echo b --csv b/data.csv", "it is one of the files of b"),
        ("check echo b --csv link.csv", "it is one of the files of b"),
        ("check echo b --reports b", "b/b.txt cannot be written: it is one of the files of b"),
        ("check echo a.py --with b --csv b/data.csv", "it is one of the files of b"),
        ("check notes a.py", "README.txt:1: the transcript needs '== run COMMAND'. Every .txt"),
        ("update empty", "holds no transcripts"),
    ],
)
def test_a_bad_request_is_one_line_and_nothing_runs(
    tmp_path, monkeypatch, capsys, arguments, words
):
    write_files(
        tmp_path, {**EXERCISE, "a.py": f"open({str(tmp_path / 'ran')!r}, 'w')", "bad/x.txt": "x"}
    )
    others = ["grades.csv", "pom.xml", "b/data.csv", "b/b.txt", "notes/README.txt"]
    write_files(tmp_path, dict.fromkeys(others, "mine"))
    (tmp_path / "link.csv").symlink_to("b/data.csv")
    (tmp_path / "empty").mkdir()
    before = files_in(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert run([*arguments.split(), *(IF_NEED_BE if "check" in arguments else [])]) == 2
    out, err = capsys.readouterr()
    assert out == "" and words in err and err.count("\n") == 1 and files_in(tmp_path) == before


def test_an_output_may_replace_an_earlier_one_of_its_kind_anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {**EXERCISE, "b/a.py": RIGHT, "empty.csv": ""}))
    outputs = ["--csv=b/marks", "--junit=b/j", "--reports=b"]
    assert [run(["check", "echo", "b", *IF_NEED_BE, *outputs]) for _ in range(2)] == [0, 0]
    assert run(["check", "echo", "b", *IF_NEED_BE, "--csv=b/j"]) == 2
    assert run(["check", "echo", "b", *IF_NEED_BE, "--csv=empty.csv"]) == 0


def test_it_works_optimised_and_with_any_limit_on_open_files(tmp_path):
    limit = "import resource; assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] <= 4096"
    write_sample(tmp_path, "shutbox", "def die", f"{limit}\ndef die")
    argv, env = referee_command(
        "check", "shutbox", *QUICK, PYTHONOPTIMIZE=2, PYTHONDONTWRITEBYTECODE=1
    )
    raised = ["/bin/sh", "-c", 'ulimit -n "$(ulimit -Hn)"; exec "$@"', "sh", *argv]
    done = subprocess.run(raised, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "A count of 0 picks nothing" in done.stdout


def test_a_missing_interpreter_leaves_every_rule_not_checked(tmp_path):
    write_files(tmp_path, {**EXERCISE, "a.js": "1"})
    result = referee("check", "echo", "a.js", "--unconfined", folder=tmp_path, PATH=tmp_path)
    assert result.status == 3 and "not checked runs " in result.out and "no node" in result.out


STUBBORN = """\
import os, signal
for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
    signal.signal(number, signal.SIG_IGN)
if os.fork() == 0:
    os.setsid()
    with open({log!r}, "w") as log:
        print(os.getpid(), os.getppid(), file=log)
signal.pause()
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize(
    "names", [["hangs.py"], ["a.py", "hangs.py", "b.py"]], ids=["one", "class"]
)
def test_an_interruption_keeps_the_finished_rows_and_leaves_nothing_behind(tmp_path, number, names):
    log = tmp_path / "log"
    earlier = "submission,verdict,passed,failed,not checked\nold,passed,1,0,0\n"
    write_files(
        tmp_path, {**EXERCISE, "a.py": RIGHT, "b.py": RIGHT, "log": "", "marks.csv": earlier}
    )
    write_files(tmp_path, {"hangs.py": STUBBORN.format(log=str(log)), "out/hangs.py.txt": "old"})
    (tmp_path / "scratch").mkdir()
    options = ["--jobs=1", "--unconfined", "--csv=marks.csv", "--reports=out"]
    argv, env = referee_command("check", "echo", *names, *options, TMPDIR=tmp_path / "scratch")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        argv, env=env, cwd=tmp_path, preexec_fn=default_signals, **pipes
    ) as child:
        assert wait_until(lambda: log.read_text().endswith("\n"), PATIENCE)
        child.send_signal(number)
        _, err = child.communicate(timeout=PATIENCE)
    finished = names[: names.index("hangs.py")]
    assert child.returncode == -number
    stopped, kept = err.decode().splitlines()
    assert stopped == f"referee: stopped after {len(finished)} of {len(names)} submissions"
    assert kept.startswith("referee: kept the earlier marks.csv, hangs.py.txt in ")
    assert [row[0] for row in rows_of(tmp_path / "marks.csv")] == finished
    assert [path.name for path in tmp_path.glob("out/*.txt")] == [
        f"{name}.txt" for name in finished
    ]
    assert os.listdir(tmp_path / "scratch") == []
    assert wait_until(lambda: all(is_gone(int(pid)) for pid in log.read_text().split()))


def test_windows_is_told_in_one_line_that_it_needs_wsl():
    as_windows = (
        "import runpy, signal; del signal.SIGHUP; runpy.run_module('referee', None, '__main__')"
    )
    _, env = referee_command("--help")
    done = subprocess.run(
        [sys.executable, "-c", as_windows, "--help"], env=env, capture_output=True
    )
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1) and b"WSL" in done.stderr
