"""How long to wait for a program, on a stopwatch that a busy machine does not hurry."""

import math
import time
from collections.abc import Hashable
from dataclasses import dataclass, field

from referee.terminal import processes
from referee.terminal.driver import PATIENCE
from referee.terminal.processes import ThreadTime

FOREVER = math.inf
TICK = 0.05  # seconds between a stopwatch's looks at the program


class NeedsFasterClock(Exception):
    """The program waits for time to pass, so a faster clock would save some."""


class OutOfTime(Exception):
    """The deadline has passed, and the program is not to blame."""


@dataclass
class Timing:
    """How long to wait for one program, over all its runs. Times are in seconds."""

    patience: float = PATIENCE  # the silence that makes a hang
    deadline: float = FOREVER
    most_sleep: float = FOREVER  # in one run, before NeedsFasterClock is raised
    is_hasty: bool = False  # whether to answer a program that is only probably asking
    has_guessed: bool = False  # whether that has been done
    impatience: float = FOREVER  # a shorter silence to give up at, once a hang has been proved
    familiar: set[Hashable] = field(default_factory=set)  # where it has been seen to wait

    def check_deadline(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime


class Stopwatch:
    """A clock that stands still while a program is ready to work, but has no free core."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.lost = 0.0  # the seconds for which it has stood still
        self.started = self.last_look = time.monotonic()
        self.times: dict[str, ThreadTime] = {}  # by thread, at the last look
        self.worked = 0.0  # by all of its threads together
        self.queued = 0.0  # by whichever thread queued longest between each two looks

    def now(self) -> float:
        now = time.monotonic()
        if now - self.last_look > TICK:
            self.look(now)
        return now - self.lost

    def look(self, now: float) -> None:
        times, longest_wait = processes.thread_times(self.pid), 0.0
        for thread, so_far in times.items():
            before = self.times.get(thread, ThreadTime())
            self.worked += so_far.working - before.working
            longest_wait = max(longest_wait, so_far.queueing - before.queueing)
        self.queued += longest_wait
        # A program whose threads only queue behind each other has lost no time.
        not_working = now - self.started - self.worked
        self.lost = max(self.lost, min(self.queued, not_working))
        self.last_look, self.times = now, times
