"""Run a program and write down what happens: the opposite of replay."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Protocol

from referee.behaviour.runs import as_shown
from referee.judging.crashes import HUNG, STACK_TRACE, stopped
from referee.judging.findings import EXACT_TEXT, Findings
from referee.judging.pace import Pace, judge
from referee.judging.results import PASSED
from referee.judging.settings import CheckSettings
from referee.judging.slips import contrast
from referee.submissions import clock
from referee.submissions.program import Program
from referee.terminal.driver import Terminal
from referee.terminal.listening import Cue, End, Listener
from referee.terminal.printable import quoted, without_scratch
from referee.terminal.timing import FOREVER, Timing
from referee.transcripts.format import (
    CONTROL_KEYS,
    LARGEST_TRANSCRIPT,
    NOON,
    DialogueLine,
    Malformed,
    Screen,
    Transcript,
    append,
    parse,
    printed_lines,
    render,
)
from referee.transcripts.play import Play, play, recorded_run
from referee.transcripts.replay import Mismatch, answer, replay
from referee.transcripts.run_folder import RunFolder, started, text_in
from referee.transcripts.screen import Display

PROOFS = 10  # runs that must be alike
OTHER_DAYS = (401, 185, 558)  # from today: other years, months and weekdays, a weekend among them
# None is within minutes of midnight, where a run could stray into another day.
OTHER_HOURS = [datetime.time(hour, 5 + 2 * hour) for hour in (0, 3, 6, 9, 13, 15, 18, 21, 23)]
AT_ANOTHER_HOUR = (
    "the same answers gave another run at another hour. A class is marked at any time of day and in"
    " any time zone, so the solution may use the date but not the time."
)
UNREPEATABLE = (
    "the same answers gave another run. Does it use chance, the order of a set, the time or its"
    " own path? Python's chance can be fixed with referee record --seed."
)
LARGEST_FILE = 10**7  # bytes
LONGEST_REPLY = 1 << 20  # bytes


class CannotCapture(Exception):
    """The run cannot be written down, for the reason given."""


def cannot_write(path: Path, error: OSError) -> CannotCapture:
    return CannotCapture(f"{path} cannot be written: {error.strerror or error}")


class Typist(Protocol):
    def see(self, output: bytes) -> None:
        """Take in a reply so far. This is called again each time that the reply grows."""

    def answer(self, has_more: Callable[[], bool]) -> str | None:
        """What to type, or None if the program turns out to have more to say."""


def capture(plan: Transcript, program: Program, typist: Typist) -> Transcript:
    """Run the program, and return the plan filled in with what it printed, typed and left."""
    with started(plan, program) as (terminal, run_folder):
        if plan.screens:
            result = replace(plan, screens=watch(Display(terminal, plan.size), plan.screens))
        else:
            result = replace(plan, dialogue=take_down(terminal, typist))
        status = terminal.status()
        if status is None:
            raise CannotCapture("the program did not end")
        result = replace(result, status=status)
        if crash := crash_at_the_end(result, terminal):
            raise CannotCapture(crash)
        result = with_files(result, run_folder)
    if len((text := render(result)).encode()) > LARGEST_TRANSCRIPT:
        raise CannotCapture(f"its transcript would be over {LARGEST_TRANSCRIPT // 10**6} MB")
    try:
        return parse(text, plan.path)
    except Malformed as error:
        raise CannotCapture(f"the format cannot hold this run: {error}") from None


def crash_at_the_end(run: Transcript, terminal: Terminal) -> str:
    """How the run crashed, or "" if it did not. Ctrl-C may end a program in any way."""
    if run.ends_with_ctrl_c:
        return ""
    last = "\n".join(run.screens[-1].rows) if run.screens else recorded_run(run).turns[-1].printed
    return how_it_crashed(last, terminal)


def how_it_crashed(last_output: str, terminal: Terminal) -> str:
    """Names the signal or quotes the traceback that ended the program. Otherwise returns ""."""
    status = terminal.status()
    if status and terminal.was_killed:
        return f"the program {stopped(status)}"
    if status and STACK_TRACE.search(last_output):
        errors = re.findall(r"(?m)^\S*(?:Error|Exception)\b.*", last_output)
        return f"the program crashed with {quoted(errors[-1])}" if errors else "the program crashed"
    return ""


def with_files(transcript: Transcript, run_folder: RunFolder) -> Transcript:
    before = dict(transcript.before)
    after: dict[str, str] = {}
    for name in run_folder.names_to_check():
        start = run_folder.at_the_start(name)
        end = text_in(run_folder.folder, name, LARGEST_FILE + 1)
        if start == end and name not in transcript.after:
            continue
        if end is None and start is not None:
            raise CannotCapture(f"the program deleted {name}, which a transcript cannot show")
        for files, text in (before, start), (after, end):
            if text is not None:
                files[name] = whole_text(name, text)
    return replace(transcript, before=before, after=after)


def whole_text(name: str, text: str) -> str:
    if len(text.encode(errors="surrogateescape")) > LARGEST_FILE:
        raise CannotCapture(f"{name} is over {LARGEST_FILE // 10**6} MB")
    if re.search("[\udc80-\udcff]", text):
        raise CannotCapture(f"{name} is not UTF-8 text, which is all that a transcript holds")
    return text


def verified(transcript: Transcript, program: Program) -> Transcript:
    """The transcript, with today's date if the program's play depends on that.

    Raises CannotCapture unless the program passes time after time, as `check` plays it.
    """
    if transcript.screens:
        verify_screens(transcript, program)
        return transcript
    verify_dialogue(transcript, program)
    try:
        day = day_that_it_needs(transcript, program) if clock.library() else transcript.date
    except Stalled:
        return transcript
    if day != transcript.date:
        transcript = replace(transcript, date=day)
        verify_dialogue(transcript, program)
    return transcript


class Stalled(Exception):
    """The clock's library keeps the program from running, so no other time can be tried."""


def day_that_it_needs(transcript: Transcript, program: Program) -> datetime.date | None:
    """The date on which the play must be, or None for any. Raises CannotCapture if hours differ."""

    def plays_alike(day: datetime.date, hour: datetime.time = NOON) -> bool:
        moved = replace(transcript, date=day, hour=hour)
        played = play(moved, program, Pace(clock.REAL, Timing(), None))
        if played.run.crash_or_hang == HUNG:
            raise Stalled
        return played.is_exactly(transcript)

    # The program's today may not be ours: it is in the machine's time zone, and we may be in any.
    near = (datetime.date.today() + datetime.timedelta(days) for days in (0, -1, 1))
    day = transcript.date or next(filter(plays_alike, near), None)
    if not day or not all(plays_alike(day, hour) for hour in OTHER_HOURS):
        raise CannotCapture(AT_ANOTHER_HOUR)
    others = (day + datetime.timedelta(days) for days in OTHER_DAYS)
    return None if not transcript.date and all(map(plays_alike, others)) else day


def verify_screens(transcript: Transcript, program: Program) -> None:
    try:
        for _ in range(PROOFS):
            replay(transcript, program)
    except Mismatch as mismatch:
        raise CannotCapture("\n".join([UNREPEATABLE, *mismatch.details])) from None


def verify_dialogue(transcript: Transcript, program: Program) -> None:
    def prove(pace: Pace) -> Findings:
        findings = Findings()
        pace.timing.deadline = FOREVER
        for _ in range(PROOFS):
            played = play(transcript, program, pace)
            if not played.is_exactly(transcript):
                findings.fault(EXACT_TEXT, UNREPEATABLE + first_difference(transcript, played))
                break
        findings.held(EXACT_TEXT)
        return findings

    verdict = judge(prove, [EXACT_TEXT], CheckSettings())[EXACT_TEXT]
    if verdict.outcome is not PASSED:
        raise CannotCapture(verdict.reason)


def first_difference(transcript: Transcript, played: Play) -> str:
    runs = recorded_run(transcript), played.run
    recorded, again = ("".join(map(as_shown, run.turns)).split("\n") for run in runs)
    for old, new in zip_longest(recorded, again, fillvalue=""):
        if old != new:
            return contrast(quoted(old), quoted(new))
    return f" The file {played.wrong_files[0].name} differed." if played.wrong_files else ""


def next_reply(listener: Listener, see: Callable[[bytes], None]) -> tuple[str, bool]:
    """The text of the program's next reply, and whether the program then waits."""

    def cue(output: bytes) -> Cue:
        see(output)
        return Cue.UNKNOWN

    output, end = listener.listen(cue, LONGEST_REPLY)
    if end not in (End.WAITS, End.EXITED):
        raise CannotCapture(f"the program {end.value} after {output[-80:]!r}")
    try:
        return output.replace(b"\r\n", b"\n").decode(), end is End.WAITS
    except UnicodeDecodeError:
        raise CannotCapture("the program printed something that is not UTF-8") from None


def opening_of(plan: Transcript, program: Program) -> tuple[str, str]:
    """What the program prints before any answer; and how it crashed there, or ""."""
    with started(plan, program) as (terminal, _):
        text, is_waiting = next_reply(Listener(terminal, Timing()), lambda _: None)
        return text, "" if is_waiting else how_it_crashed(text, terminal)


def take_down(terminal: Terminal, typist: Typist) -> list[DialogueLine]:
    dialogue: list[DialogueLine] = []
    listener = Listener(terminal, Timing())
    while True:
        text, is_waiting = next_reply(listener, typist.see)
        is_interrupted = bool(dialogue) and dialogue[-1].typed == "^C"
        for line in printed_lines(without_scratch(text) if is_interrupted else text):
            append(dialogue, line)
        if not is_waiting:
            return dialogue
        terminal.echo = None
        typed = typist.answer(lambda: terminal.has_output(0))
        if typed is not None:
            append(dialogue, DialogueLine("", typed, is_ended=typed not in CONTROL_KEYS))
            answer(terminal, typed)


def watch(display: Display, plan: list[Screen]) -> list[Screen]:
    screens = []
    for screen in plan:
        if display.ended:
            raise CannotCapture("the game now ends before its last keys")
        display.press(screen.keys)
        display.settle()
        screens.append(Screen(screen.keys, display.rows(), display.styled()))
    display.wait_for(lambda: display.ended)  # the last screen is what stays
    screens[-1] = Screen(screens[-1].keys, display.rows(), display.styled())
    return screens
