"""A pause is never taken for a prompt, and a wait is seen however the program reads."""

import shlex
import sys

import pytest

from helpers import needs
from referee.listening import Activity, Cue, End, Listener, Timing
from referee.submissions.program import users_environment
from referee.terminal import Terminal

PYTHON = shlex.join([sys.executable, "-S", "-c"])
LOADING = (
    "import os, select, threading, time; os.write(1, b'Loading... '); {}; os.write(1, b'? '); {}"
)
READ = "os.read(0, 9)"
NODE = (
    "const line = require('readline').createInterface(process.stdin, process.stdout);"
    " process.stdout.write('Loading... '); setTimeout(() => line.question('? ', () => 0), 100)"
)


def python(pause, read=READ):
    return f"{PYTHON} {shlex.quote(LOADING.format(pause, read))}"


@pytest.mark.parametrize(
    "line",
    [
        python("time.sleep(0.1)"),
        python("threading.Event().wait(0.1)"),
        python("sum(range(10**6))"),
        python("os.system('sleep 0.1')"),
        python("time.sleep(0.1)", "select.select([0], [], [])"),
        "cat | " + python("time.sleep(0.1)"),
        python("time.sleep(0.1)") + " | cat",
        pytest.param(f"node -e {shlex.quote(NODE)}", marks=needs("node")),
    ],
    ids=["sleep", "event", "work", "child", "select", "cat before", "cat after", "node"],
)
def test_a_pause_is_waited_out_and_the_wait_that_follows_is_seen(tmp_path, line):
    with Terminal(["/bin/sh", "-c", line], users_environment(), tmp_path) as terminal:
        listener = Listener(terminal, Timing())
        assert listener.listen(lambda output: Cue.UNKNOWN) == (b"Loading... ? ", End.WAITS)
        assert listener.activity is Activity.READING


def test_a_wait_that_the_system_does_not_show_is_known_by_its_silence(tmp_path):
    line = python("pass", "select.select([0], [], [], 600)")
    with Terminal(["/bin/sh", "-c", line], users_environment(), tmp_path) as terminal:
        assert terminal.has_output(30)
        timing = Timing(patience=0.9)
        assert Listener(terminal, timing).listen(lambda output: Cue.UNKNOWN).end is End.WAITS
        assert len(timing.familiar) == 1
