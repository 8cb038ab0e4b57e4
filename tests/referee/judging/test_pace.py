"""A failure that the clock or haste could have caused counts only if it comes again unhurried."""

from unittest import mock

import pytest

from helpers import needs, needs_faketime, write_files
from referee.command.marking import Marker
from referee.judging import pace
from referee.judging.findings import Findings
from referee.judging.results import FAILED, NOT_CHECKED, PASSED
from referee.judging.settings import CheckSettings
from referee.submissions.build import Setup
from referee.submissions.clock import FAST, GENTLE, REAL
from referee.terminal import processes
from referee.terminal.driver import Terminal
from referee.terminal.processes import ThreadTime
from referee.terminal.timing import NeedsFasterClock, OutOfTime
from referee.transcripts import exercise as recorded
from referee.transcripts.exercise import TranscriptFolder
from stand_in import judge, judge_on_a_terminal, marker_of, only
from variations import write_sample

RULES = ["runs", "win", "dice"]
OUTCOMES = {"+": PASSED, "-": FAILED, "?": NOT_CHECKED}
SLEEPS = (REAL, NeedsFasterClock)


@pytest.mark.parametrize(
    ("passes", "expected"),
    [
        # Each pass: its clock, and how the three rules fare there. "g" is a guess at a prompt.
        pytest.param([(REAL, "+-+")], "+-+", id="an unhurried failure stands"),
        pytest.param([SLEEPS, (FAST, "+++")], "+++", id="a hurried pass stands"),
        pytest.param(
            [SLEEPS, (FAST, NeedsFasterClock), (REAL, "+-?")], "+-?", id="the fast clock is no help"
        ),
        pytest.param([(REAL, "+-+g"), (REAL, "+-?")], "+-+", id="haste, confirmed"),
        pytest.param([(REAL, "+-?g"), (REAL, "+++")], "+++", id="haste, cleared"),
        pytest.param([(REAL, "+?+g"), (REAL, "++?")], "+++", id="a doubt is cleared too"),
        pytest.param([(REAL, "+-+g"), (REAL, "++-")], "++-", id="the second pass finds a fault"),
        pytest.param([SLEEPS, (FAST, "+--"), SLEEPS, (GENTLE, "+-?")], "+-?", id="out of time"),
        pytest.param(
            [SLEEPS, (FAST, "-??"), SLEEPS, (GENTLE, "-??"), (REAL, "++-")],
            "++-",
            id="only the real clock confirms a crash",
        ),
    ],
)
def test_a_hurried_failure_counts_only_if_it_comes_again(monkeypatch, passes, expected):
    monkeypatch.setattr(CheckSettings, "has_fast_clock", True)
    script = iter(passes)

    def play(at):
        rate, marks = next(script)
        assert at.rate == rate and at.timing.is_hasty == (at.to_confirm is None)
        if marks is NeedsFasterClock:
            raise NeedsFasterClock
        findings, at.timing.has_guessed = Findings(), "g" in marks
        for rule, mark in zip(RULES, marks):
            if mark == "+":
                findings.held(rule)
            elif mark == "-":
                findings.fault(rule, "It broke.")
        return findings

    verdicts = pace.judge(play, RULES, CheckSettings(), GENTLE)
    assert [v.outcome for v in verdicts.values()] == [OUTCOMES[mark] for mark in expected]
    assert not list(script)


def guessing(monkeypatch, second_pass=None):
    """Make the first pass count as hurried. The second may get another program, or no time."""
    one_pass = pace.one_pass

    def hurried(play, settings, rate, to_confirm):
        if to_confirm and second_pass:
            second_pass()
        findings, at = one_pass(play, settings, rate, to_confirm)
        at.timing.has_guessed = True
        return findings, at

    monkeypatch.setattr(pace, "one_pass", hurried)


def test_a_crash_is_not_cleared_by_a_pass_that_had_no_time_to_reach_it(monkeypatch):
    no_time = mock.Mock(side_effect=OutOfTime)
    give_count = "referee.games.shutbox.game.BoxGame.give_count"
    guessing(monkeypatch, lambda: monkeypatch.setattr(give_count, no_time))
    crash = "    picks = []", "    picks = [] if count else 1 / 0"
    runs = judge("shutbox", *crash, settings=only("shutbox", "count-0-loses"))["runs"]
    assert runs.outcome is NOT_CHECKED and "--time-limit" in runs.reason


def test_a_game_keeps_all_its_slips_though_the_second_pass_ends_at_the_first(monkeypatch):
    guessing(monkeypatch)
    slips = "You rolled", "you rolled", "Game Over", "Game over"
    settings = only("shutbox", "count-0-loses", "exact-text")
    verdict = judge("shutbox", *slips, settings=settings)["exact-text"]
    assert verdict.reason.startswith("There are 2 slips")


def with_start(folder, lines, *changes):
    return write_sample(
        folder, "shutbox", "def die", f"import os, time\n{lines}\ndef die", *changes
    )


@needs_faketime
def test_a_program_that_neither_sleeps_nor_repeats_never_meets_another_clock(tmp_path):
    with_start(tmp_path, "assert 'LD_PRELOAD' not in os.environ")
    assert not judge_on_a_terminal(tmp_path, "shutbox", "rolls-vary").named(FAILED)


@needs_faketime
def test_a_sleeping_clock_seeded_program_is_judged_without_the_wait(tmp_path):
    with_start(tmp_path, "time.sleep(60); random.seed(int(time.time()))")
    result = judge_on_a_terminal(tmp_path, "shutbox", "rolls-vary", "levers")
    assert result.named(PASSED) == ["runs", "levers", "rolls-vary"]


@needs_faketime
def test_a_sleepers_own_fault_is_confirmed(tmp_path):
    with_start(tmp_path, "time.sleep(2)", "count > 9", "count > 10")
    result = judge_on_a_terminal(tmp_path, "shutbox", "count-above-9-loses")
    assert result.named(FAILED) == ["count-above-9-loses"]


@needs_faketime
def test_a_sleeper_that_times_itself_is_not_failed_by_the_fast_clock(tmp_path):
    timer = "start = time.time(); time.sleep(1); sum(range(10**6))"
    with_start(tmp_path, f"{timer}\nif time.time() - start > 60: sys.exit('Too slow')")
    result = judge_on_a_terminal(tmp_path, "shutbox", "count-0-loses")
    assert result.named(PASSED) == ["runs", "count-0-loses"]


CASE = "It takes a moment.\n== run a.py\n== dialogue\n0\n== status 0"
TIMED = "import threading, time\nt = time.time()\n{}\nprint(int((time.time() - t) / 60))"
ASAN = '#include <stdio.h>\n#include <unistd.h>\nint main() { usleep(300000); puts("0"); }'


@needs_faketime
@pytest.mark.parametrize(
    ("files", "build"),
    [
        ({"a.py": "import time; time.sleep(600); print(0)"}, None),
        ({"a.py": TIMED.format("threading.Event().wait(0.3)")}, None),
        ({"a.py": TIMED.format("time.sleep(0.3); sum(range(10**6))")}, None),
        pytest.param({"a.c": ASAN}, "gcc -fsanitize=address a.c", marks=needs("gcc")),
    ],
    ids=["sleeps", "waits on an event", "times itself", "sanitized"],
)
def test_a_transcript_that_passes_in_real_time_passes(tmp_path, files, build):
    assert judged(tmp_path, files, {"case.txt": CASE}, build=build).overall == "passed"


def judged(folder, files, cases, **settings):
    exercise = TranscriptFolder(write_files(folder / "ex", cases))
    return marker_of(exercise, **settings).judge(write_files(folder / "work", files))


@needs_faketime
def test_a_sleepers_slip_is_confirmed_once_and_not_for_every_transcript(tmp_path, monkeypatch):
    monkeypatch.setattr(recorded, "play", spy := mock.Mock(wraps=recorded.play))
    source = "import sys, time; time.sleep(float(sys.argv[1])); print(0.0)"
    cases = {f"{n}.txt": CASE.replace("a.py", f"a.py {n}") for n in (0.2, 600)}
    result = judged(tmp_path, {"a.py": source}, cases)
    assert result.named(FAILED) == ["exact-text"] and not result.named(NOT_CHECKED)
    unhurried = [call.args[0].command for call in spy.call_args_list if call.args[2].to_confirm]
    assert unhurried == ["a.py 0.2"]


@needs_faketime
def test_a_sleepers_fault_is_not_checked_if_there_is_no_time_to_confirm_it(tmp_path):
    files = {"a.py": "import time; time.sleep(600); print(1)"}
    verdict = judged(tmp_path, files, {"case.txt": CASE}, hang_limit=1).verdicts["case"]
    assert verdict.outcome is NOT_CHECKED and "--time-limit" in verdict.reason


def test_an_endless_loop_on_a_busy_machine_leaves_time_for_the_other_cases(tmp_path, monkeypatch):
    """The referee's clock moves only while it waits for the loop, which has a fifth of a core."""
    clock = mock.Mock(now=0.0)
    clock.monotonic = lambda: clock.now
    for module in "terminal.timing", "judging.settings", "transcripts.play":
        monkeypatch.setattr(f"referee.{module}.time", clock)
    read = Terminal.read

    def read_slowly(terminal, wait):
        terminal.has_looped = getattr(terminal, "has_looped", False)
        data = read(terminal, wait)
        terminal.has_looped |= b"Working" in (data or b"")
        clock.now += 5 * terminal.has_looped
        return data

    monkeypatch.setattr(Terminal, "read", read_slowly)
    monkeypatch.setattr(processes, "thread_times", lambda _: {"": ThreadTime(0, 0.8 * clock.now)})
    source = (
        "import sys\nif sys.argv[1:]:\n print('Working', flush=True)\n while True: pass\nprint(0)"
    )
    cases = {"a.txt": CASE.replace("a.py", "a.py loop"), "b.txt": CASE}
    exercise = TranscriptFolder(write_files(tmp_path / "ex", cases))
    marker = Marker(exercise, Setup(), CheckSettings(real_time=True))
    result = marker.judge(write_files(tmp_path / "work", {"a.py": source}))
    assert result.named(FAILED) == ["a"] and "b" in result.named(PASSED) and clock.now > 60


EGGS = 'Eggs.\n== run a.py\n== dialogue\nHow many eggs?\n== typed "13"\nBoxes: 3\n== status 0'
AWAITS = """\
const line = require("readline/promises").createInterface(process.stdin, process.stdout);
(async () => {
  console.log("How many eggs?");
  await PAUSE;
  console.log("Boxes:", Math.ceil(await line.question("") / 6));
  line.close();
})();
"""


@needs("node")
@pytest.mark.parametrize(
    "pause",
    [
        "new Promise(done => setTimeout(done, 50))",
        "new Promise(done => setTimeout(done, 600))",
        "require('fs/promises').readFile(__filename)",
    ],
    ids=["a moment", "longer than a hasty look", "a file"],
)
def test_a_node_program_that_is_ready_for_a_key_may_not_be_asking_yet(tmp_path, pause):
    files = {"a.js": AWAITS.replace("PAUSE", pause)}
    assert judged(tmp_path, files, {"eggs.txt": EGGS}).overall == "passed"
