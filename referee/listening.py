"""Whether a program has finished talking. Everything that listens to one asks here.

Two things decide it: what the program is doing, which the system tells, and what its output
looks like, which the caller tells. SILENCE_NEEDED has a case for each pair.
"""

from __future__ import annotations

import math
import re
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from referee import processes
from referee.processes import State
from referee.terminal import GLANCE, PATIENCE, Terminal

FOREVER = math.inf
MOST_OUTPUT = 65_536  # bytes; any more, with nothing typed, is a flood
MOST_MEMORY = 2 * 10**9


class Activity(Enum):
    READING = auto()  # it waits for a key, and does nothing else
    UNCLEAR = auto()  # it would take a key, but it may have more to say first
    ASLEEP = auto()  # it would take no key, and does not use the processor
    WORKING = auto()


class Cue(Enum):
    """What the output so far looks like."""

    PROMPT = auto()  # it ends at a prompt that the caller knows
    UNKNOWN = auto()
    ENDING = auto()  # the game is over, and the program may do as it likes
    DRAWING = auto()  # it is a full screen
    UNASKED = auto()  # nothing will be typed, so only the program's end will do
    WRONG = auto()  # the caller needs no more, whatever the program is doing


class Silence(Enum):
    NONE = auto()
    SHORT = auto()
    LONG = auto()  # the first time; a program that waits there once will do so again
    NEVER = auto()


NONE, SHORT, LONG, NEVER = Silence
SILENCE_NEEDED = {
    # The columns are READING, UNCLEAR, ASLEEP and WORKING.
    Cue.PROMPT: dict(zip(Activity, (NONE, NONE, LONG, LONG))),
    Cue.UNKNOWN: dict(zip(Activity, (NONE, LONG, NEVER, NEVER))),
    Cue.ENDING: dict(zip(Activity, (NONE, LONG, LONG, NEVER))),
    Cue.DRAWING: dict(zip(Activity, (SHORT, SHORT, SHORT, NEVER))),
    Cue.UNASKED: dict(zip(Activity, (NEVER, NEVER, NEVER, NEVER))),
}


class End(Enum):
    """Why a reply is over, in words that follow "the program"."""

    WAITS = "waits for an answer"
    EXITED = "ended"
    SILENT = "hung"
    ENDLESS = "kept printing and never asked for an answer"
    FLOOD = "flooded its output"
    GREEDY = f"used over {MOST_MEMORY // 10**9} GB of memory"


class Reply(NamedTuple):
    """All that a program printed between one answer and the next, without the echo."""

    output: bytes
    end: End


class Slow(Exception):
    """The program waits for time to pass, so a faster clock would save some."""


class OutOfTime(Exception):
    """The deadline has passed, and the program is not to blame."""


@dataclass
class Timing:
    """How long to wait for one program, over all its runs. Times are in seconds."""

    patience: float = PATIENCE  # the silence that makes a hang
    deadline: float = FOREVER
    most_sleep: float = FOREVER  # in one run, before it is called Slow
    familiar: set[Hashable] = field(default_factory=set)  # where it has been seen to wait

    def check_deadline(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime


class Listener:
    """Listens to one run of a program."""

    def __init__(self, terminal: Terminal, timing: Timing) -> None:
        self.terminal = terminal
        self.timing = timing
        self.slept = 0.0
        self.activity = Activity.WORKING  # when it was last looked at

    def listen(self, cue_of: Callable[[bytes], Cue], most: int = MOST_OUTPUT) -> Reply:
        """The reply to the last answer. `cue_of` is shown all of it, each time that it grows."""
        raw = output = b""
        cue, wait = Cue.UNASKED, 0.001  # until there has been a moment for the first output
        began = last_heard = last_weighed = time.monotonic()
        while (data := self.terminal.read(wait)) != b"":
            now = time.monotonic()
            if data:
                raw += data
                output, last_heard = self.terminal.without_echo(raw), now
                if len(raw) > most:
                    return Reply(output, End.FLOOD)
                if self.is_endless(now - began):
                    return Reply(output, End.ENDLESS)
                if not output:  # just the echo
                    continue
                cue, wait = cue_of(output), 0.0002
            else:
                cue = cue if output else cue_of(output)
                self.count_sleep(wait)
                wait = min(2 * wait, 0.02)
            if cue is Cue.WRONG or self.has_finished(output, cue, now - last_heard):
                self.terminal.prompt = output.rpartition(b"\n")[2]
                return Reply(output, End.WAITS)
            if now - last_heard > self.timing.patience:
                return Reply(output, End.SILENT)
            if now - last_weighed > GLANCE:
                last_weighed = now
                if processes.memory(self.terminal.pid) > MOST_MEMORY:
                    return Reply(output, End.GREEDY)
        return Reply(output, End.EXITED)

    def is_endless(self, talked: float) -> bool:
        """For a program that is still printing after so long."""
        if talked <= self.timing.patience:
            self.timing.check_deadline()
            return False
        return time.monotonic() > self.timing.deadline or talked > 2 * self.timing.patience

    def count_sleep(self, seconds: float) -> None:
        if self.activity in (Activity.ASLEEP, Activity.UNCLEAR) and not self.terminal.is_busy():
            self.slept += seconds
        if self.slept > self.timing.most_sleep:
            raise Slow

    def has_finished(self, output: bytes, cue: Cue, silence: float) -> bool:
        if not output:  # it may still be in the read that takes our answer
            self.terminal.deliver_keys()
        if self.is_surely_asking(output, cue):
            self.activity = Activity.READING
            return not self.terminal.has_output(0)
        self.activity = activity_of(self.terminal)
        habit = self.habit(self.activity, output)
        needed = SILENCE_NEEDED[cue][self.activity]
        if needed is LONG and habit in self.timing.familiar:
            needed = NONE
        seconds = {NONE: 0, SHORT: GLANCE, LONG: self.timing.patience / 3, NEVER: FOREVER}
        if silence < seconds[needed] or self.terminal.has_output(0):
            return False
        if habit:
            self.timing.familiar.add(habit)
        return True

    def is_surely_asking(self, output: bytes, cue: Cue) -> bool:
        """The usual case, which needs no look at every thread."""
        if cue is Cue.UNKNOWN and self.habit(Activity.READING, output) in self.timing.familiar:
            cue = Cue.PROMPT
        if cue is not Cue.PROMPT or not output:
            return False
        return self.terminal.is_reading() or next(self.terminal.states(), None) is State.WATCHING

    def habit(self, activity: Activity, output: bytes) -> Hashable:
        """What one wait has in common with the next at that place, or None if it is too little."""
        if activity is Activity.WORKING:
            return None
        if not output:
            return activity if self.terminal.echo == b"" else None  # an empty line, passed over
        last_line = output[-200:].rstrip().rpartition(b"\n")[2]
        return activity, re.sub(rb"[0-9]+", b"0", last_line), output[-1:]


def activity_of(terminal: Terminal) -> Activity:
    if terminal.is_reading() or State.WATCHING in (states := set(terminal.states())):
        return activity_beside_a_read(terminal)
    if State.RUNNING in states or not states:
        return Activity.WORKING
    return Activity.UNCLEAR if State.POLLING in states else Activity.ASLEEP


def activity_beside_a_read(terminal: Terminal) -> Activity:
    """The reader may be only a go-between, such as `cat |`."""
    states = set(terminal.states())
    # Threads cannot all be seen at one instant, so the read must be there afterwards too.
    if not (terminal.is_reading() or State.WATCHING in terminal.states()):
        return Activity.WORKING
    return Activity.UNCLEAR if states & {State.RUNNING, State.SLEEPING} else Activity.READING
