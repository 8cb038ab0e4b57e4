"""Dark Room on real terminals. What it draws is in transcripts/darkroom/screen-*.txt."""

import os
import re
import signal
import termios
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest

import darkroom
from darkroom import GAVE_UP, KEYS_LINE, LEGEND, PROMPT
from helpers import EXAMPLE_ROOM, after, in_shell, is_gone, read_until
from referee.terminal.driver import Terminal, wait_until
from referee.terminal.processes import is_busy
from referee.transcripts.screen import Display

COMMAND = "darkroom.py --room room"
WAY_OUT = "CCCBCCCA"  # the last letters of the arrows that escape the example room
ESCAPED = after("rrrdrrru").report() + "\n"
LEAVE_SCREEN, SHOW_CURSOR = "\x1b[?1049l", "\x1b[?25h"  # on an xterm


def resize(display, size):
    display.screen.resize(*size[::-1])
    display.terminal.child.setwinsize(*size[::-1])


@pytest.fixture
def start(tmp_path):
    (tmp_path / "room").write_text(EXAMPLE_ROOM)

    @contextmanager
    def started(settings="", shell="exec GAME", size=(80, 24)):
        with Terminal(*in_shell(f"{settings} {COMMAND}", shell), tmp_path, size) as terminal:
            yield terminal

    return started


def shows(display, text):
    return display.wait_for(lambda: any(text in row for row in display.rows()))


@pytest.mark.parametrize("form", ["\x1b[", "\x1bO"])
@pytest.mark.parametrize("term", ["linux", "xterm-256color", "screen", "vt100"])
def test_both_forms_of_the_arrows_work_on_any_terminal(start, term, form):
    with start(f"TERM={term}") as terminal:
        read_until(terminal, KEYS_LINE)
        terminal.press("".join(form + letter for letter in WAY_OUT))
        assert read_until(terminal, None).endswith(ESCAPED)
        assert terminal.status() == 0


@pytest.mark.parametrize("term", ["linux", "xterm"])
def test_other_keys_do_nothing_even_if_they_end_like_an_arrow_or_a_q(start, term):
    others = ["\x1bOQ", "\x1bOq", "\x1b[[A", "\x1b[1;5C", "\x1b[1;2Q", "\x1b[?1;2q", "\x1b", "é"]
    with start(f"TERM={term}") as terminal:
        read_until(terminal, KEYS_LINE)
        terminal.press("".join(f"{other}\x1b[{key}" for other, key in zip(others, WAY_OUT)))
        assert read_until(terminal, None).endswith(ESCAPED)


def test_a_terminal_with_arrows_of_its_own_works_too(start):
    with start("TERM=vt52") as terminal:
        read_until(terminal, KEYS_LINE)
        terminal.press("".join("\x1b" + letter for letter in WAY_OUT))
        assert read_until(terminal, None).endswith(ESCAPED)


def moves_for(keys, hung_up=None):
    screen = darkroom.FullScreen(trail=False)
    screen.window = mock.Mock(getch=mock.Mock(side_effect=keys))
    with mock.patch("sys.stdin") as stdin, mock.patch("sys.stdout") as stdout:
        stdin.isatty.return_value = hung_up != "stdin"
        stdout.isatty.return_value = hung_up != "stdout"
        return [move for _ in keys if (move := screen.read_key())]


def test_an_arrow_that_arrives_in_pieces_is_one_move():
    assert moves_for([27, -1, ord("O"), -1, ord("A"), ord("A")]) == ["up"]


@pytest.mark.parametrize("stream", ["stdin", "stdout"])
def test_losing_either_side_of_the_terminal_ends_the_input(stream):
    with pytest.raises(EOFError):
        moves_for([-1], hung_up=stream)


def test_a_sequence_ends_at_its_first_letter():
    assert moves_for(b"\x1b[Xq\x1bXA") == ["quit"]


def test_an_unfinished_sequence_swallows_no_later_key():
    curses = darkroom.curses
    keys = [*b"\x1bq\x1b[\x1b[B\x1b[", curses.KEY_LEFT, *b"q"]
    assert moves_for(keys) == ["quit", "down", "left", "quit"]


def test_a_terminal_with_no_colour_gets_reverse_video(start):
    with start("TERM=vt100") as terminal:
        display = Display(terminal)
        assert shows(display, KEYS_LINE)
        display.press(["right"] * 3 + ["down", "right", "right"])
        assert display.wait_for(lambda: display.styled() == "@:reverse")


@pytest.mark.parametrize(
    "shell",
    [
        "unset TERM; exec GAME",
        "TERM= exec GAME",
        "TERM=dumb exec GAME",
        "TERM=no-such-terminal exec GAME",
        "GAME | cat",
        "echo q | GAME",
        "exec GAME <&-",
    ],
)
def test_without_a_capable_terminal_the_game_is_played_in_lines(start, shell):
    with start(shell=shell) as terminal:
        terminal.type_line("q")
        output = read_until(terminal, None)
    assert PROMPT in output
    assert GAVE_UP in output and "\x1b" not in output


@pytest.mark.parametrize("small", [(17, 8), (18, 7)])
def test_a_small_window_asks_to_be_enlarged_then_carries_on(start, small):
    with start("LINES=50 COLUMNS=100") as terminal:
        display = Display(terminal)
        assert shows(display, KEYS_LINE)
        display.press(["down"])
        assert shows(display, after("d").status()[:18])
        resize(display, small)
        assert display.wait_for(lambda: len(display.rows()) == 2 and "18 by 8" in display.rows()[1])
        resize(display, (18, 8))
        assert shows(display, after("d").status()[:18])
        display.press(["left"])
        room = ["# # # # # # # # #", "#               #", "# @             #", "#               #"]
        rows = [after("dl").message, after("dl").status(), *room, room[0], KEYS_LINE]
        expected = [row[:18].rstrip() for row in rows]
        assert display.wait_for(lambda: display.rows() == expected), display.rows()


@pytest.mark.parametrize("size", [(1, 1), (2, 1), (1, 2), (80, 1)])
def test_the_smallest_windows_obey_q(start, size):
    with start(size=size) as terminal:
        read_until(terminal, "\x1b[?25l")
        terminal.press("\x1b[Bq")
        assert read_until(terminal, None).endswith(after("q").report() + "\n")


needs_proc = pytest.mark.skipif(not Path("/proc/self").exists(), reason="there is no /proc")


def naps_and_ticks(pid):
    """How often a process has gone to sleep, and the hundredths of a second that it has worked."""
    naps = re.search(r"\nvoluntary_ctxt_switches:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    times = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[11:13]
    return int(naps[1]), sum(map(int, times))


@needs_proc
def test_an_idle_game_waits_and_does_not_spin(start):
    with start() as terminal:
        read_until(terminal, KEYS_LINE)
        assert wait_until(lambda: not is_busy(terminal.pid))
        naps, ticks = naps_and_ticks(terminal.pid)
        terminal.press("\x1b")
        assert wait_until(lambda: naps_and_ticks(terminal.pid)[0] >= naps + 4)
        assert naps_and_ticks(terminal.pid)[1] - ticks <= 5
        assert terminal.status(patience=0) is None


def modes(terminal):
    return termios.tcgetattr(terminal.child.child_fd)


@pytest.fixture
def usual_modes(start):
    with start(shell="read line") as terminal:
        return modes(terminal)


@pytest.mark.parametrize(
    ("way_out", "status"),
    [
        ("q", 0),
        ("\x1bOB" * 2 + "\x1bOC" * 3, 0),
        ("\x04", 0),
        ("\x03", 130),
        ("\x1c", 131),
        (signal.SIGTERM, 143),
        (signal.SIGHUP, 129),
    ],
    ids=["q", "pit", "Ctrl-D", "Ctrl-C", "Ctrl-backslash", "SIGTERM", "SIGHUP"],
)
def test_every_way_out_restores_the_terminal(start, usual_modes, way_out, status):
    with start("TERM=xterm") as terminal:
        assert "\x1b[?25l" in read_until(terminal, KEYS_LINE)
        assert modes(terminal) != usual_modes
        if isinstance(way_out, str):
            terminal.press(way_out)
        else:
            os.kill(terminal.pid, way_out)
        output = read_until(terminal, None)
        assert terminal.status() == status
        assert modes(terminal) == usual_modes
    assert LEAVE_SCREEN in output and SHOW_CURSOR in output and "Traceback" not in output
    assert (LEGEND in output.partition(LEAVE_SCREEN)[2]) == (status in (0, 130))


@pytest.mark.parametrize(
    ("trouble", "ending"),
    [(KeyboardInterrupt, KeyboardInterrupt), (darkroom.curses.error, EOFError)],
)
def test_trouble_during_set_up_restores_the_terminal_and_ends_the_game(trouble, ending):
    curses = mock.Mock(error=darkroom.curses.error)
    with mock.patch.object(darkroom, "curses", curses), mock.patch.object(darkroom, "signal"):
        curses.cbreak.side_effect = trouble
        with pytest.raises(ending):
            darkroom.FullScreen(trail=False).__enter__()
    curses.endwin.assert_called_once()


def test_keys_typed_ahead_do_not_reach_the_shell(start):
    with start(shell='GAME; echo shell; read line; echo "got [$line]"') as terminal:
        read_until(terminal, KEYS_LINE)
        terminal.press("q" + "\x1b[A" * 20)
        read_until(terminal, "shell")
        terminal.type_line("ls")
        assert read_until(terminal, None).endswith("got [ls]\n")


def test_suspending_gives_the_terminal_back_and_resuming_redraws(start, usual_modes):
    with start(shell="set -m; GAME; clear; echo stopped; read line; fg >/dev/null") as terminal:
        display = Display(terminal)
        assert shows(display, KEYS_LINE)
        playing = display.rows()
        terminal.press("\x1a")
        assert display.wait_for(lambda: display.rows() == ["stopped"])
        assert modes(terminal) == usual_modes
        terminal.type_line("")
        assert display.wait_for(lambda: display.rows() == playing)
        display.press(["down", "q"])
        assert shows(display, after("dq").report().splitlines()[-1])
        assert terminal.status() == 0


@pytest.mark.parametrize(
    ("how", "stop"),
    [("GAME", "\x1a"), ("GAME &", "")],
    ids=["Ctrl-Z", "started in the background"],
)
@needs_proc
def test_a_stopped_game_can_be_killed(start, usual_modes, tmp_path, how, stop):
    game = how.replace("GAME", """sh -c 'echo $$ >pid; exec "$@"' sh GAME""")
    with start(shell=f"set -m; {game}\necho stopped; read line") as terminal:
        if stop:
            read_until(terminal, KEYS_LINE)
            terminal.press(stop)
        read_until(terminal, "stopped")
        assert wait_until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        pid = int((tmp_path / "pid").read_text())
        assert wait_until(lambda: ") T " in Path(f"/proc/{pid}/stat").read_text())
        os.kill(pid, signal.SIGTERM)
        os.kill(pid, signal.SIGCONT)  # as a shell's `kill %1` does
        assert wait_until(lambda: is_gone(pid))
        assert modes(terminal) == usual_modes


def test_a_key_that_does_nothing_is_not_echoed(start):
    with start() as terminal:
        read_until(terminal, KEYS_LINE)
        terminal.press("~q")
        assert "~" not in read_until(terminal, None)


@pytest.mark.parametrize(("held", "taken"), [(20, 21), (10**6, 25 * darkroom.LONGEST_WAIT + 1)])
def test_a_held_key_is_waited_for_but_not_for_ever(held, taken):
    screen, calls = darkroom.FullScreen(trail=False), []

    def getch():  # 25 repeats a second
        calls.append("getch")
        return darkroom.curses.KEY_UP if len(calls) <= held else -1

    screen.window, screen.is_open = mock.Mock(getch=getch), True
    curses = mock.Mock(ERR=-1, KEY_UP=259, error=OSError, endwin=lambda: calls.append("endwin"))
    clock = mock.Mock(monotonic=lambda: len(calls) / 25)
    with mock.patch.multiple(darkroom, curses=curses, time=clock, signal=mock.DEFAULT):
        screen.__exit__()
    assert calls == ["getch"] * taken + ["endwin"]
