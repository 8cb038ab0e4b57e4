"""One pass through a game's rules, on one clock: what all of its runs share."""

from referee.following.meaning import Reader
from referee.following.wording import ProgramWords
from referee.judging.findings import Findings, blocked_by
from referee.judging.pace import Pace
from referee.judging.settings import CheckSettings
from referee.judging.slips import Slips
from referee.submissions import clock
from referee.terminal.driver import GLANCE, wait_until
from referee.terminal.listening import End
from referee.terminal.timing import FOREVER, NeedsFasterClock


class RuleNotTested(Exception):
    """A rule's test cannot be finished, for the reason given."""


class RunCutShort(RuleNotTested):
    """This run cannot go on. Whatever stopped it is in the findings already."""

    def __init__(self, cause: str) -> None:
        super().__init__(blocked_by(cause))
        self.cause = cause  # the rule that is in the way


class PassState:
    def __init__(
        self, reader: Reader, settings: CheckSettings, pace: Pace, free_spacing: bool
    ) -> None:
        self.reader = reader
        self.settings = settings
        self.rate = pace.rate  # of the program's clock
        self.timing = pace.timing
        self.findings = Findings()
        self.wording = ProgramWords(Slips(self.findings, settings.loose, free_spacing))
        self.slowest_reply = 0.0

    def note_reply(self, end: End, seconds: float) -> None:
        if end in (End.WAITS, End.EXITED):
            self.slowest_reply = max(self.slowest_reply, seconds)
        else:  # `runs` cannot pass now, so no later hang needs to be proved at such length
            self.timing.impatience = max(4 * self.slowest_reply, GLANCE)

    def let_the_clock_tick(self) -> None:
        """Wait until a program that is seeded from the clock would play a new game."""
        if self.rate == clock.REAL and self.timing.most_sleep < FOREVER:
            raise NeedsFasterClock
        wait_until(lambda: False, self.settings.clock_tick / self.rate)
