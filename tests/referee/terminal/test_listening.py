"""A pause is never taken for a prompt, and a wait is seen however the program reads."""

import os
import shlex
import sys
import time

import pytest

from helpers import needs
from referee.confinement.variables import PLAIN_TERMINAL, tool_variables
from referee.terminal import processes
from referee.terminal.driver import Terminal, wait_until
from referee.terminal.listening import Cue, End, Listener
from referee.terminal.processes import ThreadTime
from referee.terminal.timing import OutOfTime, Stopwatch, Timing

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
    with Terminal(["/bin/sh", "-c", line], tool_variables() | PLAIN_TERMINAL, tmp_path) as terminal:
        listener = Listener(terminal, Timing(is_hasty=True))
        assert listener.listen(lambda output: Cue.UNKNOWN) == (b"Loading... ? ", End.WAITS)
        assert not listener.timing.has_guessed


def test_a_wait_that_the_system_does_not_show_is_known_by_its_silence(tmp_path):
    line = python("pass", "select.select([0], [], [], 600)")
    with Terminal(["/bin/sh", "-c", line], tool_variables() | PLAIN_TERMINAL, tmp_path) as terminal:
        assert terminal.has_output(30)
        timing = Timing(patience=0.9)
        assert Listener(terminal, timing).listen(lambda output: Cue.UNKNOWN).end is End.WAITS
        assert len(timing.familiar) == 1


def test_time_spent_waiting_for_a_core_is_no_silence(tmp_path, monkeypatch):
    """The program seems to be queueing all the while, so only the deadline can end the wait."""
    start = time.monotonic()
    monkeypatch.setattr("referee.terminal.listening.MOST_CROWDING", 2)
    monkeypatch.setattr(
        processes, "thread_times", lambda _: {"": ThreadTime(0, time.monotonic() - start)}
    )
    with Terminal(["sleep", "600"], tool_variables() | PLAIN_TERMINAL, tmp_path) as terminal:
        listener = Listener(terminal, Timing(patience=0.2, deadline=start))
        with pytest.raises(OutOfTime):
            listener.listen(lambda output: Cue.UNKNOWN)


@pytest.mark.skipif(not processes.thread_times(os.getpid()), reason="the system does not tell")
def test_a_program_that_shares_its_core_is_seen_to_wait_for_it(tmp_path):
    spin = f"import os; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])\nwhile True: pass"
    command = [sys.executable, "-Sc", spin]
    with Terminal(command, {}, tmp_path) as terminal, Terminal(command, {}, tmp_path):
        stopwatch = Stopwatch(terminal.pid)
        assert wait_until(lambda: stopwatch.now() and stopwatch.lost > 0.1)


def test_a_program_that_crowds_itself_does_not_stop_the_stopwatch(monkeypatch):
    times = {str(thread): ThreadTime(working=1, queueing=9) for thread in range(10)}
    monkeypatch.setattr(processes, "thread_times", lambda _: times)
    stopwatch = Stopwatch(0)
    stopwatch.look(stopwatch.started + 10)
    assert stopwatch.lost == pytest.approx(0, abs=1e-6)
