"""On a busy host, the terminal may deliver output long after the program has printed it."""

import os
import select
import sys
import time

import pytest

from helpers import referee, typed, write_files
from referee.judging.results import PASSED
from referee.terminal.driver import Terminal
from referee.terminal.listening import Cue, End, Listener
from referee.terminal.timing import Timing
from referee.transcripts import capture
from referee.transcripts.format import read, transcripts_in
from referee.transcripts.replay import replay
from stand_in import judge_on_a_terminal
from tools.checkout import TRANSCRIPTS, script_of
from variations import write_sample

DELAY = 0.03  # seconds; no test here needs it to be any particular length


@pytest.fixture
def hold_back(monkeypatch):
    """Call it with a test of the keys. After those keys, a terminal shows nothing for a while."""

    def after(is_chosen):
        press, has_output = Terminal.press, Terminal.has_output

        def press_and_hold(terminal, keys):
            press(terminal, keys)
            if is_chosen(keys):
                terminal.held_until = time.monotonic() + DELAY

        def has_output_unless_held(terminal, wait):
            held = getattr(terminal, "held_until", 0) - time.monotonic()
            if held > 0:
                time.sleep(min(held, wait))
            return held <= wait and has_output(terminal, wait)

        monkeypatch.setattr(Terminal, "press", press_and_hold)
        monkeypatch.setattr(Terminal, "has_output", has_output_unless_held)

    return after


@pytest.mark.parametrize("game", ["shutbox", "rwx"])
def test_every_transcript_of_a_game_is_replayed(hold_back, game):
    chosen = set()
    hold_back(lambda keys: keys.rstrip("\n") in chosen or keys in "\x03\x04")
    for transcript in map(read, transcripts_in(TRANSCRIPTS / game)):
        chosen = {*transcript.answers[:1], *transcript.answers[-1:]}
        replay(transcript, script_of(transcript))


@pytest.mark.parametrize(("game", "rule"), [("shutbox", "count-0-loses"), ("rwx", "play-again")])
def test_a_right_game_passes(tmp_path, hold_back, game, rule):
    hold_back(lambda keys: keys in ("0\n", "012\n", "y\n", "n\n"))
    result = judge_on_a_terminal(write_sample(tmp_path, game), game, rule)
    assert result.named(PASSED) == ["runs", rule]


ADDS = "print('Sum', int(input('First: ')) + int(input('Second: ')))"


def test_an_exercise_is_recorded_updated_and_checked(tmp_path, hold_back, monkeypatch):
    hold_back(lambda keys: True)
    monkeypatch.setattr(capture, "PROOFS", 1)
    write_files(tmp_path, {"a.py": ADDS, "b.py": ADDS.replace("Sum", "Total")})
    assert referee("record", "ex/a", "a.py", folder=tmp_path, keys=typed(1, 2)).status == 0
    assert referee("update", "ex", "b.py", folder=tmp_path).status == 0
    assert "\nFirst: 1\nSecond: 2\nTotal 3\n" in (tmp_path / "ex/a.txt").read_text()
    assert referee("check", "ex", "b.py", folder=tmp_path).status == 0


def reply_to_an_answer(folder, before="", after=""):
    source = f"import termios as t\n{before}\ninput('? ')\n{after}\ninput('Again? ')"
    with Terminal([sys.executable, "-S", "-c", source], {}, folder) as terminal:
        listener = Listener(terminal, Timing())
        listener.listen(lambda output: Cue.UNKNOWN)
        terminal.type_line("a")
        return listener.listen(lambda output: Cue.UNKNOWN)


@pytest.mark.parametrize(
    "habit",
    [
        {"before": "m = t.tcgetattr(0); m[3] &= ~t.ECHO; t.tcsetattr(0, 0, m)"},
        {"after": "t.tcflush(1, t.TCOFLUSH)"},
    ],
    ids=["echo off", "echo thrown away"],
)
def test_a_reply_with_no_echo_is_heard_whole(tmp_path, hold_back, habit):
    hold_back(lambda keys: True)
    assert reply_to_an_answer(tmp_path, **habit) == (b"Again? ", End.WAITS)


def test_a_reply_is_not_over_before_its_answer_has_arrived(tmp_path, monkeypatch):
    late, read_output = [], Terminal.read

    def read_and_deliver(terminal, patience):
        if late and not select.select([terminal.fd], [], [], 0)[0]:
            os.write(terminal.fd, late.pop())
        return read_output(terminal, patience)

    # The keys go on their way only at the third look, while the program is still in its read.
    monkeypatch.setattr(Terminal, "press", lambda _, keys: late.extend([keys.encode(), b"", b""]))
    monkeypatch.setattr(Terminal, "read", read_and_deliver)
    assert reply_to_an_answer(tmp_path) == (b"Again? ", End.WAITS)
