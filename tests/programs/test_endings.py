"""Options, reading a line and every way of ending: what all three games do alike."""

import io
import os
import pty
import re
import signal
import subprocess
import sys
from typing import NamedTuple
from unittest import mock

import pytest

import darkroom
import RWXGame
import shutbox
from helpers import PATIENCE, TARGET, as_child, in_process, in_shell, read_until, typed
from referee.terminal.driver import Terminal, default_signals, wait_until
from referee.terminal.processes import is_busy
from tools.checkout import launch


class Game(NamedTuple):
    module: object
    command: str
    prompt: str
    answer: str  # a valid first answer
    parting: str  # how the output ends, from the prompt on, when input ends

    @property
    def script(self):
        return self.command.split()[0]

    def run(self, keys=b"", options=None):
        return in_process(
            self.module, self.command.split()[1:] if options is None else options, keys
        )


GAMES = [
    Game(shutbox, "shutbox.py --seed 39", "to flip: ", "1", "\nGame Over\n"),
    Game(RWXGame, "RWXGame.py --seed 1", "guess: ", "123", "\n-----Thank you for playing!-----\n"),
    Game(
        darkroom,
        "darkroom.py --plain --seed 1",
        darkroom.PROMPT,
        "up",
        rf"\n[^:]+\n{re.escape(darkroom.GAVE_UP)}\n.+\n.+ --seed 1\n",
    ),
]


@pytest.fixture(params=GAMES, ids=lambda game: game.script)
def game(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return request.param


def has_parted(game, out):
    return re.search(re.escape(game.prompt) + game.parting + r"\Z", out)


@pytest.mark.parametrize("stdin", ["</dev/null", "<&-", "0>/dev/null"])
def test_an_empty_closed_or_unreadable_stdin_ends_the_game(game, stdin):
    result = as_child(game.command, ".", shell=f"exec GAME {stdin}")
    assert (result.status, result.err) == (0, "")
    assert has_parted(game, result.out)


def test_an_interrupt_gives_the_parting_text_and_130(game):
    argv, env = launch(game.command)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(argv, env=env, preexec_fn=default_signals, **pipes) as child:
        out = b""
        while not out.endswith(game.prompt.encode()):
            data = child.stdout.read1()
            assert data
            out += data
        assert wait_until(lambda: not is_busy(child.pid))
        child.send_signal(signal.SIGINT)
        assert child.wait(PATIENCE) == 130
        assert has_parted(game, (out + child.stdout.read()).decode())
        assert child.stderr.read() == b""


@pytest.mark.parametrize("option", ["", " --help"])
def test_a_reader_that_has_gone_stops_the_game_quietly(game, option):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        assert as_child(game.command + option, ".", stdout=pipe) == (141, "", "")


@pytest.mark.parametrize(
    ("shell", "message"),
    [
        ("exec GAME >/dev/full", "cannot write the output: No space left on device"),
        ("exec GAME --help >/dev/full", "cannot write the output: No space left on device"),
        ("ulimit -f 0; exec GAME >out", "cannot write the output: File too large"),
        ("exec GAME >&-", "cannot write the output: it is closed"),
    ],
)
def test_output_that_cannot_be_written_gets_one_line_and_status_1(game, shell, message):
    assert as_child(game.command, ".", shell=shell) == (1, "", f"{game.script}: {message}\n")


@pytest.mark.parametrize("stderr", ["2>&-", "2>/dev/full"])
def test_a_broken_stderr_changes_nothing_else(game, stderr):
    keys = typed("!", "!", game.answer)
    assert as_child(game.command, ".", keys, f"exec GAME {stderr}") == (0, game.run(keys).out, "")
    assert as_child(game.command, ".", shell=f"exec GAME --bad {stderr}") == (2, "", "")


def test_an_endless_line_is_refused_in_bounded_memory(game):
    result = as_child(game.command, ".", shell="ulimit -v 200000; exec GAME </dev/zero")
    assert result.status == 1
    assert result.err == f"{game.script}: a line of input is over 10000 characters\n"


@pytest.mark.parametrize("end", ["\n", ""])
def test_the_longest_line_is_10000_characters(game, end):
    longest = game.answer.rjust(10_000, "\u2003")
    assert game.run((longest + end).encode()) == game.run(typed(game.answer))
    assert game.run((longest + " " + end).encode()).status == 1


def test_a_line_is_refused_as_soon_as_it_is_too_long(game):
    reading, writing = os.pipe()
    with open(reading, "rb") as stdin, open(writing, "wb", buffering=0) as still_open:
        still_open.write(b"1" * 10_001)
        assert as_child(game.command, ".", keys=None, stdin=stdin).status == 1


@pytest.mark.parametrize("form", ["{}", "{}\r\n", " \t{} \n"])
def test_white_space_and_the_last_line_end_make_no_difference(game, form):
    assert game.run(form.format(game.answer).encode()) == game.run(typed(game.answer))


@pytest.mark.parametrize("setting", ["LANG=C", "PYTHONIOENCODING=ascii", "PYTHONIOENCODING=utf-8"])
def test_bytes_that_do_not_decode_are_an_invalid_answer(game, setting):
    result = as_child(f"{setting} {game.command}", ".", b"\xff\xfe\n" + typed(game.answer))
    assert result[:2] == game.run(typed("!", game.answer))[:2]


def test_a_name_that_the_terminal_cannot_show_is_still_kept(tmp_path):
    (tmp_path / "high_scores.txt").write_bytes("ZOË: 1.00 points\n".encode())
    keys = typed(TARGET, "zoé", "ann", "n")
    result = as_child("PYTHONIOENCODING=ascii RWXGame.py --seed 1", tmp_path, keys)
    assert (result.status, result.err) == (0, "")
    assert "Invalid name!" in result.out and "ZO?: 1.00 points\n" in result.out
    assert (tmp_path / "high_scores.txt").read_bytes().endswith("ZOË: 1.00 points\n".encode())


def test_prompts_reach_the_terminal_when_stderr_is_redirected(game, tmp_path):
    with Terminal(*in_shell(game.command, "exec GAME 2>log"), tmp_path) as terminal:
        assert read_until(terminal, game.prompt).endswith(game.prompt)
    assert (tmp_path / "log").read_text() == ""


@pytest.mark.parametrize("shell", ["exec GAME 2>log", "trap '' HUP; exec GAME 2>log"])
@pytest.mark.parametrize(
    ("command", "ready"),
    [*((game.command, game.prompt) for game in GAMES), ("darkroom.py", darkroom.KEYS_LINE)],
)
def test_a_hang_up_stops_the_game(tmp_path, shell, command, ready):
    with Terminal(*in_shell(command, shell), tmp_path) as terminal:
        read_until(terminal, ready)
        terminal.hang_up()
        assert terminal.status() is not None
    assert "Traceback" not in (tmp_path / "log").read_text()


def test_a_hang_up_that_sends_no_signal_stops_the_game(game):
    ours, theirs = pty.openpty()
    argv, env = launch(game.command.replace(" --plain", ""))
    child = subprocess.Popen(argv, env=env, stdin=theirs, stdout=theirs, stderr=subprocess.PIPE)
    try:
        os.close(theirs)
        os.read(ours, 1)
        os.close(ours)
        assert b"Traceback" not in child.communicate(timeout=PATIENCE)[1]
    finally:
        child.kill()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--se", "1"], "unknown option --se"),
        (["--help=me"], "unknown option --help=me"),
        (["--coach=1"], "unknown option --coach=1"),
        (["--plain=1"], "unknown option --plain=1"),
        (["\x1b[2J\n\udcff"], "unknown option \\x1b[2J\\n\\udcff"),
        (["--seed="], "--seed needs a value"),
        (["--seed", "--help"], "--seed needs a value"),
        (["--seed", "١٢"], "--seed needs a whole number, not ١٢"),
        (["--seed", "1_2"], "--seed needs a whole number, not 1_2"),
        (["--seed", "+-1"], "--seed needs a whole number, not +-1"),
    ],
    ids=range(10),
)
def test_a_bad_option_gets_the_usage_on_stderr_and_status_2(game, options, cause):
    status, out, err = game.run(options=options)
    assert (status, out) == (2, "")
    assert err.startswith(f"usage: {game.script} [") and err.endswith(
        f"]\n{game.script}: {cause}\n"
    )


def test_help_goes_to_stdout(game):
    status, out, err = game.run(options=["-h"])
    assert (status, err) == (0, "") and "--seed N" in out


@pytest.mark.parametrize("seed", ["0", "-5", "+5", "9" * 5000], ids=range(4))
def test_any_integer_is_a_seed(game, seed):
    keys = typed(*[game.answer] * 23)
    result = as_child(f"{game.script} --seed {seed}", ".", keys)
    assert result.status == 0
    assert result == game.run(keys, [f"--seed={seed}"])


def test_without_a_seed_runs_differ(game):
    # The likeliest output is a first roll of 7, so 20 alike is a chance of under 1 in 10**14.
    assert len({game.run(typed(*[game.answer] * 23), []).out for _ in range(20)}) > 1


class IdleStream(io.StringIO):
    """As in IDLE: it says that it is a terminal, but has no descriptor."""

    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("module", "options", "answer"),
    [(shutbox, [], "1"), (RWXGame, ["--pretty"], "123"), (darkroom, [], "up")],
)
def test_in_idle_a_game_plays_as_on_a_pipe(tmp_path, monkeypatch, module, options, answer):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    options, stdout = [*options, "--seed", "1"], IdleStream()
    with mock.patch.multiple(sys, argv=["", *options], stdin=IdleStream(answer), stdout=stdout):
        assert module.main() == 0
    assert stdout.getvalue() == in_process(module, options, typed(answer)).out
