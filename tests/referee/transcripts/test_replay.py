"""The replay itself: each kind of failure is produced and named."""

import os
import re
import sys
from pathlib import Path

import pytest

from helpers import PATIENCE, is_gone, read_until
from referee.terminal.driver import Terminal, wait_until
from referee.terminal.timing import Timing
from referee.transcripts.format import Malformed, parse
from referee.transcripts.replay import Mismatch, replay
from tools.checkout import TRANSCRIPTS, launch, script, script_of

PATH = Path("case.txt")
TRANSCRIPT = """\
A stand-in game.

== run game.py
== before note
old
== dialogue
Hello
Please enter a guess: 123
Bye
== status 0
== after note
new
"""
GAME = """\
import os, signal, sys
print("Hello")
sys.stdout.write("Please enter a guess: "); sys.stdout.flush()
os.read(0, 99)
print("Bye")
open("note", "w").write("new\\n")
pass
"""
SCREENS = """\
A stand-in game on the full screen.

== run game.py
== screen @:green
@
== keys x
== screen @:green
@x
== status 0
"""
SCREEN_GAME = """\
import os, signal, tty
tty.setcbreak(0)
os.write(1, b"\\x1b[32m@\\x1b[m")
os.write(1, os.read(0, 1))
pass
"""


def run(folder, game, transcript=TRANSCRIPT, patience=PATIENCE):
    (folder / "game.py").write_text(game)
    transcript = parse(transcript, PATH)
    replay(transcript, script_of(transcript, folder), Timing(patience))


def failure(*arguments, **options):
    with pytest.raises(Mismatch) as caught:
        run(*arguments, **options)
    return str(caught.value)


@pytest.mark.parametrize(("game", "transcript"), [(GAME, TRANSCRIPT), (SCREEN_GAME, SCREENS)])
def test_a_game_passes_until_a_fault_is_planted(tmp_path, game, transcript):
    run(tmp_path, game, transcript)
    assert "wrong status" in failure(tmp_path, game.replace("pass", "os._exit(3)"), transcript)


@pytest.mark.parametrize(
    ("old", "new", "heading"),
    [
        ('"Hello"', '"Hullo"', "7: different text"),
        ('"Hello"', '"Hello "', "7: different text"),
        ('"Hello"', '"Hello\\r"', "7: different text"),
        ('"Hello"', '"Hi\\nHello"', "7: different text"),
        ('"Hello")', '"Hullo"); signal.pause()', "7: different text"),
        ("guess: ", "guess: >", "8: extra output"),
        ('print("Bye")', "sys.exit()", "9: ended early"),
        ('"Bye"', '"Bye", end=""', "9: ended early"),
        ("pass", "print()", "10: extra output"),
        ("pass", "sys.exit(3)", "10: wrong status"),
        ("pass", "os.kill(os.getpid(), 9)", "10: wrong status"),
        ("new", "odd", "11: wrong file"),
        ("pass", "os.remove('note')", "11: wrong file"),
        ("pass", "open('litter', 'w')", "10: wrong file"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, heading):
    assert failure(tmp_path, GAME.replace(old, new)).startswith(f"case.txt:{heading}\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("; sys.stdout.flush()", ""),
        ("pass", "signal.pause()"),
        ("pass", "os.closerange(0, 3); signal.pause()"),
    ],
)
def test_a_program_that_waits_in_the_wrong_place_is_stuck(tmp_path, monkeypatch, old, new):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")  # would hide the missing flush, if inherited
    assert re.match(
        r"case.txt:\d+: stuck\n", failure(tmp_path, GAME.replace(old, new), patience=0.3)
    )


def test_a_failure_shows_the_lines_before_it_and_the_invisible(tmp_path):
    assert failure(tmp_path, GAME.replace('print("Bye")', 'os.write(1, b"Bye\\t\\x1b")')) == (
        "case.txt:9: different text\n"
        "     7 | Hello\n"
        "     8 | Please enter a guess: 123\n"
        "expected: 'Bye\\n'\n"
        "  actual: 'Bye\\t\\x1b'"
    )


def test_any_one_changed_byte_fails(tmp_path):
    for index in range(len("Hello\n")):
        text = "Hello\n"[:index] + "#" + "Hello\n"[index + 1 :]
        game = GAME.replace('print("Hello")', f"os.write(1, {text.encode()})")
        assert "different text" in failure(tmp_path, game)


def test_one_changed_byte_fails_a_published_example():
    text = (TRANSCRIPTS / "rwx/published-three-games.txt").read_text()
    with pytest.raises(Mismatch, match="different text"):
        replay(parse(text.replace("playing!", "playing."), PATH), script("RWXGame.py"))


@pytest.mark.parametrize(
    ("old", "new", "heading"),
    [
        ("os.read(0, 1)", "os.read(0, 1).upper()", "7: different text"),
        ("os.read(0, 1)", "os.read(0, 1) + b'\\r@'", "7: different text"),
        ("os.write(1, os.read(0, 1))", "os.read(0, 1)", "7: different text"),
        ('[32m@\\x1b[m")', '[31m@"); os._exit(0)', "4: ended early"),
    ],
)
def test_a_wrong_screen_or_colour_fails(tmp_path, old, new, heading):
    message = failure(tmp_path, SCREEN_GAME.replace(old, new), SCREENS)
    assert message.startswith(f"case.txt:{heading}\n")


def test_no_child_outlives_its_terminal(tmp_path):
    script = "trap '' HUP INT TERM; sleep 600 & echo $! started; wait"
    with Terminal(["/bin/sh", "-c", script], {"PATH": os.defpath}, tmp_path) as terminal:
        pids = [terminal.pid, int(read_until(terminal, "started").split()[0])]
        assert not any(map(is_gone, pids))
    assert wait_until(lambda: all(map(is_gone, pids)))


def test_a_command_may_set_variables():
    argv, env = launch("NO_COLOR=1 darkroom.py --seed=7")
    assert (argv[0], Path(argv[1]).name, argv[2:]) == (sys.executable, "darkroom.py", ["--seed=7"])
    assert env["NO_COLOR"] == "1" and "PATH" not in env


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("A stand-in game.", "", "1: start with a sentence"),
        ("== before", "== befor", "4: unknown heading 'befor'"),
        ("before note", "before ../note", "4: '../note' cannot follow '== before'"),
        ("status 0", "status ok", "10: 'ok' cannot follow '== status'"),
        ("status 0", "status 0\nstray", "10: no lines belong under '== status'"),
        ("status 0", "status 0\n== status 1", "11: a second '== status'"),
        ("== status 0\n", "", "11: the transcript needs '== status N'"),
        ("== run game.py\n", "", "11: the transcript needs '== run COMMAND'"),
        ("== dialogue\n", "", "11: the transcript needs a dialogue or screens"),
        ("== status", "== keys up\n== status", "13: the transcript needs a screen after"),
        ("run game.py", "run chess.py", "3: the command must start with one of game.py"),
        ("run game.py", "run game.py '", "3: No closing quotation"),
        ("123", "1" * 5000, "8: the answer is too long for a terminal"),
        ("123", "1\u2415", "8: the answer holds '\\x15'"),
        (
            "== dialogue",
            "== prompt Guess\n== dialogue",
            "6: 'Guess' cannot follow '== prompt'; put",
        ),
        ("Bye", "== text Bye", "9: 'Bye' is not text in double quotes"),
    ],
)
def test_a_malformed_transcript_names_its_file_and_line(tmp_path, old, new, message):
    with pytest.raises(Malformed, match=re.escape(f"case.txt:{message}")):
        run(tmp_path, GAME, TRANSCRIPT.replace(old, new))


def test_the_longest_answer_that_a_terminal_holds_arrives_whole(tmp_path):
    game = GAME.replace("os.read(0, 99)", "assert len(os.read(0, 9999)) == 4096")
    run(tmp_path, game, TRANSCRIPT.replace("123", "1" * 4095))
