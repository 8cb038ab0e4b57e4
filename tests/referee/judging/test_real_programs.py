"""What depends on a real terminal and real processes: pace, echo, languages and unruliness."""

import os
import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from helpers import is_gone, needs, needs_faketime
from referee.command.marking import Marker
from referee.games import GAMES
from referee.judging.results import FAILED, NOT_CHECKED, PASSED
from referee.submissions import clock
from referee.submissions.build import Setup
from referee.terminal import listening
from referee.terminal.driver import wait_until
from stand_in import SETTINGS, quick
from variations import SAMPLES, write_sample

PYTHON = shlex.join([sys.executable, "-S", "game.py"])
HASTY = replace(SETTINGS, hang_limit=0.3)
CHATTER = "import time\nwhile True: print(); time.sleep(0.01)"
SHORT = {"shutbox": {"count-0-loses"}, "rwx": {"refusals"}}


def judge(folder, game, command=PYTHON, only=None, settings=SETTINGS, real_time=False):
    if only is not None:
        settings = replace(settings, skipped=frozenset(GAMES[game].rules) - {"runs", *only})
    return Marker(GAMES[game], Setup(command), replace(settings, real_time=real_time)).judge(folder)


def with_habit(folder, game, habit, *changes):
    return write_sample(folder, game, "import random\n", f"import random\n{habit}\n", *changes)


@needs("perl")
@pytest.mark.parametrize(("game", "script"), [("shutbox", "box.pl"), ("rwx", "digits.pl")])
def test_a_right_program_in_another_language_passes(tmp_path, game, script):
    shutil.copy(SAMPLES / script, write_sample(tmp_path, game))
    seeded = f"open R, '>>runs'; srand(tell R); print R 1; close R; do './{script}' or die"
    result = judge(tmp_path, game, shlex.join(["exec", "perl", "-e", seeded]), settings=quick())
    assert result.overall == "passed"


NO_ECHO = """\
import termios
modes = termios.tcgetattr(0); modes[3] &= ~termios.ECHO; termios.tcsetattr(0, 0, modes)
"""
KEY_BY_KEY = """\
import os, termios, tty
def input(prompt):
    print(prompt, end="", flush=True)
    line, modes = "", termios.tcgetattr(0)
    while True:
        tty.setraw(0); key = os.read(0, 1).decode(); termios.tcsetattr(0, termios.TCSADRAIN, modes)
        if key == "\\r":
            return print() or line
        line += key; print(key, end="", flush=True)
"""
POLLING = """\
import select, sys
def input(prompt):
    print(prompt, end="", flush=True); select.select([0], [], [])
    return sys.stdin.readline()[:-1]
"""
TYPEWRITER = """\
import sys, time
def input(prompt):
    for letter in prompt:
        print(letter, end="", flush=True); time.sleep(0.001)
    return sys.stdin.readline()[:-1]
"""


@pytest.mark.parametrize("game", SHORT)
@pytest.mark.parametrize("habit", [NO_ECHO, KEY_BY_KEY, POLLING, TYPEWRITER], ids=range(4))
def test_any_way_of_reading_a_line_is_no_fault(tmp_path, game, habit):
    only = {*SHORT[game], "exact-text"}
    result = judge(with_habit(tmp_path, game, habit), game, only=only, real_time=game == "shutbox")
    assert result.named(FAILED) == [] and {"runs", *SHORT[game]} <= set(result.named(PASSED))


def test_a_program_behind_a_pipe_that_is_always_reading_is_judged(tmp_path):
    result = judge(write_sample(tmp_path, "rwx"), "rwx", f"cat | {PYTHON}", {"guess-limit"})
    assert result.named(PASSED) == ["runs", "guess-limit"]


def test_a_polling_program_with_a_slip_in_its_prompt_is_understood(tmp_path):
    with_habit(tmp_path, "rwx", POLLING, "enter a guess: ", "enter a gess:\\n")
    result = judge(tmp_path, "rwx", only={"guess-limit", "exact-text"})
    assert (result.named(PASSED), result.named(FAILED)) == (["runs", "guess-limit"], ["exact-text"])


def test_a_prompt_that_is_never_flushed_is_called_that(tmp_path):
    unflushed = "import os\ndef input(prompt): print(prompt, end=''); return os.read(0, 99)"
    result = judge(with_habit(tmp_path, "shutbox", unflushed), "shutbox", only={"waits-at-prompts"})
    assert "flush the output" in result.verdicts["waits-at-prompts"].reason


def test_a_warning_that_quotes_the_banner_is_not_the_banner(tmp_path):
    warning = "print('game.py:3: SyntaxWarning\\n  ' + BANNER.splitlines()[1])\nagain = \"y\"\n"
    write_sample(tmp_path, "rwx", 'again = "y"\n', warning)
    assert judge(tmp_path, "rwx", only={"exact-text"}).named(FAILED) == []


def test_the_teachers_environment_adds_nothing_to_a_programs_output(tmp_path, monkeypatch):
    noisy = ["JAVA_TOOL_OPTIONS", "FORCE_COLOR", "PYTHONUNBUFFERED", "PYTHONOPTIMIZE", "LC_NUMERIC"]
    for name in noisy:
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("LANG", "de_DE.UTF-8")
    is_noisy = f"os.environ.keys() & {noisy} or os.environ['LANG'] != 'C.UTF-8'"
    with_habit(tmp_path, "shutbox", f"import os; 1 / (not ({is_noisy}))")
    assert judge(tmp_path, "shutbox", only=()).named(PASSED) == ["runs"]


@needs_faketime
def test_the_fast_clock_leaves_no_shared_memory(tmp_path):
    write_sample(tmp_path / "work", "shutbox")
    log = shlex.quote(str(tmp_path / "log"))
    command = f"sleep 60; ls /dev/shm/*faketime*_$$ >>{log}; {PYTHON}"
    judge(tmp_path / "work", "shutbox", command, only=())
    made = (tmp_path / "log").read_text().splitlines()
    assert len(made) == 2 and not any(map(os.path.exists, made))


def test_in_real_time_a_rule_out_of_reach_names_the_remedy(tmp_path):
    write_sample(tmp_path, "shutbox")
    result = judge(tmp_path, "shutbox", settings=replace(SETTINGS, time_limit=-1), real_time=True)
    remedy = "leave out --real-time" if clock.library() else "install faketime"
    assert remedy in result.verdicts["two-dice"].reason


def test_a_hang_costs_only_the_rule_that_meets_it(tmp_path):
    with_habit(
        tmp_path,
        "shutbox",
        "import signal",
        "    picks = []",
        "    picks = [] if count else signal.pause()",
    )
    settings = replace(SETTINGS, hang_limit=1)
    result = judge(
        tmp_path, "shutbox", only={"count-0-loses", "count-below-0-loses"}, settings=settings
    )
    assert result.named(FAILED) == ["runs"] and result.named(NOT_CHECKED) == ["count-0-loses"]


@pytest.mark.parametrize(
    ("command", "settings", "words"),
    [
        ("trap '' HUP INT TERM; sleep 600", HASTY, "hung"),
        ("while :; do :; done", HASTY, "hung"),
        ("exec <&- >&- 2>&-; sleep 600", HASTY, "the program ended"),
        (shlex.join([sys.executable, "-Sc", CHATTER]), HASTY, "never asked for an answer"),
        ("yes", SETTINGS, "flooded its output"),
        ("yes ''", replace(SETTINGS, loose=True), "flooded its output"),
        ("yes | tr 'y\\n' '\\r\\r'", SETTINGS, "flooded its output"),
        ("cat /dev/zero", SETTINGS, "flooded its output"),
        ("kill -SEGV $$", SETTINGS, "crashed (Segmentation fault"),
        ("printf '\\033[2J'; exit 3", SETTINGS, "stopped with an error (exit status 3)"),
        ("./missing", SETTINGS, "could not be started"),
        ("true", SETTINGS, "the program ended"),
    ],
)
def test_an_unruly_program_gets_a_verdict_and_leaves_no_child(tmp_path, command, settings, words):
    (tmp_path / "work").mkdir()
    log = shlex.quote(str(tmp_path / "children"))
    children = (
        f"trap '' HUP; for how in '' setsid; do $how sleep 600 <&- >&- 2>&- & echo $! >>{log}; done"
    )
    result = judge(
        tmp_path / "work", "shutbox", f"{children}; {command}", settings=settings, real_time=True
    )
    _, reason, dialogue, *_ = result.verdicts["runs"]
    assert result.named(FAILED) == ["runs"] and words in reason and not result.named(PASSED)
    assert len(dialogue) < 3000 and dialogue.replace("\n", "").isprintable()
    assert wait_until(
        lambda: all(map(is_gone, map(int, (tmp_path / "children").read_text().split())))
    )


def test_a_child_that_holds_the_terminal_does_not_hide_the_end(tmp_path):
    result = judge(tmp_path, "shutbox", "trap '' HUP; sleep 600 & exit 1", real_time=True)
    assert "exit status 1" in result.verdicts["runs"].reason


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="only Linux tells a program's memory")
def test_a_program_that_eats_memory_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(listening, "MOST_MEMORY", 10**6)
    monkeypatch.setattr(listening, "GLANCE", 0.05)
    with_habit(tmp_path, "shutbox", "import signal; signal.pause()")
    assert "of memory" in judge(tmp_path, "shutbox").verdicts["runs"].reason


def test_a_program_that_deletes_its_folder_fails_runs_and_is_still_judged(tmp_path):
    write_sample(tmp_path, "shutbox", "def die", "import os; os.system('rm -r \"$PWD\"')\ndef die")
    result = judge(tmp_path, "shutbox", only=SHORT["shutbox"])
    assert "deleted its own folder" in result.verdicts["runs"].reason
    assert result.named(PASSED) == ["count-0-loses"]
