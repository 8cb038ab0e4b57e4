"""Whether a program has finished talking. Everything that listens to one asks here.

Two things decide it: what the program is doing, which the system tells, and what its output
looks like, which the caller tells. SILENCE_NEEDED has a case for each pair.
"""

import re
from collections.abc import Callable, Hashable
from enum import Enum, auto
from typing import NamedTuple

from referee.terminal import processes
from referee.terminal.driver import GLANCE, Terminal
from referee.terminal.processes import State
from referee.terminal.timing import FOREVER, NeedsFasterClock, Stopwatch, Timing

USUAL_REPLY = 1000  # bytes, at most
MOST_OUTPUT = 65_536  # bytes; any more, with nothing typed, is a flood
MOST_MEMORY = 2 * 10**9
# The wait for one reply may run past the deadline, since it does not count if it proves a hang.
MOST_CROWDING = 20  # but not on a machine that slows the program by more than this many times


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
    LONG = auto()  # which `Listener.silence_needed` shortens where it can
    NEVER = auto()


NONE, SHORT, LONG, NEVER = Silence
SILENCE_NEEDED = {
    # The columns are READING, UNCLEAR, ASLEEP and WORKING.
    Cue.PROMPT: dict(zip(Activity, (NONE, LONG, LONG, LONG))),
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


class Listener:
    """Listens to one run of a program."""

    def __init__(self, terminal: Terminal, timing: Timing) -> None:
        self.terminal = terminal
        self.timing = timing
        self.stopwatch = Stopwatch(terminal.pid)
        self.slept = 0.0
        self.is_pausing = False  # when it was last looked at

    def listen(self, cue_of: Callable[[bytes], Cue], most: int = MOST_OUTPUT) -> Reply:
        """The reply to the last answer. `cue_of` is shown all of it, each time that it grows."""
        raw = output = b""
        patience = min(self.timing.patience, self.timing.impatience)
        cue, wait = Cue.UNASKED, 0.001  # until there has been a moment for the first output
        began = last_heard = last_weighed = self.stopwatch.now()
        while (data := self.terminal.read(wait)) != b"":
            now = self.stopwatch.now()
            if data:
                raw += data
                output, last_heard = self.terminal.without_echo(raw), now
                if len(raw) > most:
                    return Reply(output, End.FLOOD)
                if now - began > 2 * patience:
                    return Reply(output, End.ENDLESS)
                if not output:  # just the echo
                    continue
                cue, wait = cue_of(output), 0.0002
            else:
                cue = cue if output else cue_of(output)
                self.count_sleep(wait)
                wait = min(2 * wait, 0.02)
            silence = now - last_heard
            is_echo_due = not raw and self.terminal.owes_an_echo and silence < self.seconds(LONG)
            if cue is Cue.WRONG or (not is_echo_due and self.has_finished(output, cue, silence)):
                self.terminal.prompt = output.rpartition(b"\n")[2]
                return Reply(output, End.WAITS)
            if silence > patience:
                return Reply(output, End.SILENT)
            if self.stopwatch.lost > MOST_CROWDING * self.timing.patience:
                self.timing.check_deadline()
            if now - last_weighed > GLANCE:
                last_weighed = now
                if processes.memory(self.terminal.pid) > MOST_MEMORY:
                    return Reply(output, End.GREEDY)
        return Reply(output, End.EXITED)

    def count_sleep(self, seconds: float) -> None:
        if self.is_pausing and not self.terminal.is_busy():
            self.slept += seconds
        if self.slept > self.timing.most_sleep:
            raise NeedsFasterClock

    def has_finished(self, output: bytes, cue: Cue, silence: float) -> bool:
        if not output:  # it may still be in the read that takes our answer
            self.terminal.deliver_keys()
        if self.is_surely_asking(output, cue):
            self.is_pausing = False
            return self.terminal.has_delivered_all()
        activity = activity_of(self.terminal)
        habit = self.habit(activity, output)
        needed = self.silence_needed(cue, activity, habit in self.timing.familiar)
        is_idle = activity in (Activity.ASLEEP, Activity.UNCLEAR)
        self.is_pausing = is_idle and needed in (LONG, NEVER)
        if silence < self.seconds(needed) or not self.terminal.has_delivered_all():
            return False
        if habit:
            self.timing.familiar.add(habit)
        if self.timing.is_hasty and activity is not Activity.READING:
            self.timing.has_guessed = True
        return True

    def silence_needed(self, cue: Cue, activity: Activity, is_familiar: bool) -> Silence:
        """How long a silence ends a reply. It is shorter where the program has waited before."""
        needed, is_hasty = SILENCE_NEEDED[cue][activity], self.timing.is_hasty
        if needed is LONG and is_familiar:
            return NONE if is_hasty else SHORT
        if is_hasty and cue is Cue.PROMPT and activity is Activity.UNCLEAR:
            return SHORT
        return needed

    def seconds(self, silence: Silence) -> float:
        return {NONE: 0, SHORT: GLANCE, LONG: self.timing.patience / 3, NEVER: FOREVER}[silence]

    def is_surely_asking(self, output: bytes, cue: Cue) -> bool:
        """Whether the program reads at a known prompt, which needs no look at its threads."""
        if cue is Cue.UNKNOWN and self.habit(Activity.READING, output) in self.timing.familiar:
            cue = Cue.PROMPT
        return cue is Cue.PROMPT and bool(output) and self.terminal.is_reading()

    def habit(self, activity: Activity, output: bytes) -> Hashable:
        """A key that is the same for every wait at this prompt, or None if there is no telling."""
        if activity is Activity.WORKING:
            return None
        if not output:
            return activity if self.terminal.echo == b"" else None  # an empty line, passed over
        last_line = output[-200:].rstrip().rpartition(b"\n")[2]
        return activity, re.sub(rb"[0-9]+", b"0", last_line), output[-1:]


def activity_of(terminal: Terminal) -> Activity:
    was_reading = terminal.is_reading()
    states = terminal.states()
    if State.WATCHING in states or (was_reading and terminal.is_reading()):
        # The reader may be only a go-between, such as `cat |`, or Node with a file to wait for.
        return Activity.UNCLEAR if states & {State.RUNNING, State.SLEEPING} else Activity.READING
    if State.RUNNING in states or not states:
        return Activity.WORKING
    return Activity.UNCLEAR if State.POLLING in states else Activity.ASLEEP
