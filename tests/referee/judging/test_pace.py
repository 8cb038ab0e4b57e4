"""A faster clock only saves time. It is met only where it can, and it never costs a verdict."""

from types import SimpleNamespace

import pytest

from helpers import needs, needs_faketime, write_files
from referee.judging import pace
from referee.judging.exercise import Terms
from referee.judging.findings import Findings, verdicts
from referee.judging.results import FAILED, NOT_CHECKED, PASSED
from referee.listening import Slow
from referee.submissions.clock import FAST, GENTLE, REAL
from referee.transcripts.exercise import TranscriptFolder
from stand_in import judge_on_a_terminal, marker_of
from variations import write_sample

RULES = ["runs", "win", "dice"]
OUTCOMES = {"+": PASSED, "-": FAILED, "?": NOT_CHECKED}


@pytest.mark.parametrize(
    ("sittings", "expected"),
    [
        # Each sitting: its clock, and how the three rules fare there. "!" is a hang.
        ([(REAL, "+-+")], "+-+"),
        ([(REAL, Slow), (FAST, "+++")], "+++"),
        ([(REAL, Slow), (FAST, Slow), (REAL, "+-?")], "+-?"),
        ([(REAL, Slow), (FAST, "+-+"), (GENTLE, "+-?")], "+-+"),
        ([(REAL, Slow), (FAST, "+--"), (GENTLE, "+-?")], "+-?"),
        ([(REAL, Slow), (FAST, "+--"), (GENTLE, "+-+"), (REAL, "++?")], "++?"),
        ([(REAL, Slow), (FAST, "+-+"), (GENTLE, "+++"), (REAL, "++?")], "+++"),
        ([(REAL, Slow), (FAST, "-??"), (REAL, "++-")], "++-"),
        ([(REAL, Slow), (FAST, "+!+"), (REAL, "+!?")], "-?+"),
        ([(REAL, Slow), (FAST, "+!+"), (REAL, "+??")], "??+"),
    ],
)
def test_a_failure_on_the_fast_clock_stands_only_if_it_comes_again(sittings, expected):
    script, terms = iter(sittings), SimpleNamespace(has_fast_clock=True)

    def sit(agenda):
        rate, marks = next(script)
        assert agenda.rate == rate
        if marks is Slow:
            assert agenda.gives_up_if_slow
            raise Slow
        findings, found_by = Findings(), {}
        for rule, mark in zip(RULES, marks):
            if mark == "+":
                findings.held(rule)
            elif mark in "?!":
                findings.doubt(rule, "It was not reached.")
            if mark in "-!":
                broken = rule if mark == "-" else "runs"
                findings.fault(broken, "It broke.")
                found_by[broken] = rule
        return SimpleNamespace(
            findings=findings, found_by=found_by, has_stalled="!" in marks, terms=Terms()
        )

    outcomes = [v.outcome for v in verdicts(pace.findings_from(sit, terms), RULES).values()]
    assert outcomes == [OUTCOMES[mark] for mark in expected] and not list(script)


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
    timer = "start = time.time(); time.sleep(0.2); sum(range(10**6))"
    with_start(tmp_path, f"{timer}\nif time.time() - start > 20: sys.exit('Too slow')")
    result = judge_on_a_terminal(tmp_path, "shutbox", "count-0-loses")
    assert result.named(PASSED) == ["runs", "count-0-loses"]


CASE = "It takes a moment.\n== run a.py\n== dialogue\n0\n== status 0"
TIMED = "import threading, time\nt = time.time()\n{}\nprint(int((time.time() - t) / 9))"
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
    exercise = TranscriptFolder(write_files(tmp_path / "ex", {"case.txt": CASE}))
    result = marker_of(exercise, build=build).judge(write_files(tmp_path / "work", files))
    assert result.overall == "passed"
