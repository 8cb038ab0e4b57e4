"""One game of Shut the Box with a program, noting each rule that it breaks on the way."""

from typing import NamedTuple

from referee.following.follower import GameFollower
from referee.following.meaning import Text
from referee.games.shutbox.model import FULL_BOX, HIGH, Box, Picks, drawn, listed, moves
from referee.games.shutbox.texts import ASKS, BOX, COUNT, LOSS, PICK, ROLL, WAITS, WIN
from referee.judging.findings import Kind
from referee.judging.results import RUNS
from referee.terminal.listening import End
from referee.terminal.printable import quoted

GOES_ON_ASKING = """\
It lost before the last. This published game goes on asking, though it is already lost:
    > You rolled: 5
    > How many levers to flip: 3
    > Which lever to flip: 2
    > Which lever to flip: 2
    > Which lever to flip: 1
    > Game Over"""


def must_ask(count: int) -> str:
    return f"The count was {count}, so it must ask for that many levers."


class Roll(NamedTuple):
    high: Box  # which of 7, 8 and 9 were open
    total: int
    log: str  # the dialogue up to then


class BoxGame:
    def __init__(self, follower: GameFollower) -> None:
        self.follower = follower
        self.box = FULL_BOX
        self.roll = 0  # the latest
        self.rolls: list[Roll] = []  # all that were made while we were in step with it
        self.is_asking = False  # for a count

    @property
    def is_stuck(self) -> bool:
        return self.is_asking and not moves(self.box, self.roll)

    def follow_turn(self, why: str) -> None:
        """Follow the start of a turn: the box, the roll and the question."""
        follower, pending = self.follower, self.follower.pending
        has_ended = self.box != FULL_BOX and pending.says(LOSS, WIN, in_any_words=False)
        if has_ended and drawn(self.box) not in pending.values(BOX, "levers"):
            raise follower.lacks(BOX, "levers", why, levers=drawn(self.box))
        self.expect_box("levers", why)
        rolled = follower.take(ROLL, "levers", "Each turn must roll the dice.")
        self.roll = int(rolled.value("roll"))
        if not follower.out_of_step:
            self.rolls.append(Roll(self.box & HIGH, self.roll, follower.console.log))
        self.is_asking = True
        follower.finish(COUNT, WAITS, "It must ask after every roll, even if no move is possible.")

    def expect_box(self, rule: str, why: str) -> None:
        """Check the picture of the box. While it is wrong, no other rule is blamed."""
        follower, wanted = self.follower, drawn(self.box)
        is_first = self.box == FULL_BOX
        line = follower.take_if_said(BOX, is_first, levers=wanted)
        if not line:
            cut_short = follower.lacks(BOX, rule, why, levers=wanted)
            if cut_short.cause == RUNS or not follower.pending.says(ROLL, WIN):
                raise cut_short
            follower.out_of_step = None if is_first else cut_short.cause
            return
        levers = line.value("levers")
        has_the_right_levers = levers.replace("-", "").replace("0", "") == wanted.replace("-", "")
        if has_the_right_levers:
            follower.confirm_assumptions()
        elif follower.console.crash_or_hang():  # perhaps before the box, so that was another line
            raise follower.lacks(BOX, rule, why, levers=wanted)
        if levers == wanted:
            follower.out_of_step = None
            return
        why += f" It shows the box as {levers}, but must show {wanted}."
        cut_short = follower.broken(rule, why)
        if not has_the_right_levers:
            follower.out_of_step = cut_short.cause

    def give_count(self, count: int) -> None:
        self.is_asking = False
        self.follower.answer(count)

    def pick(self, picks: Picks, rule: str = ASKS, why: str = "") -> None:
        self.give_count(len(picks))
        for lever in picks:
            self.follower.finish(PICK, rule, why or must_ask(len(picks)))
            self.follower.answer(lever)

    def pick_until_it_loses(self, picks: Picks) -> Picks:
        """Give the picks, and return those that were asked for. To lose early is a fault."""
        follower = self.follower
        self.give_count(len(picks))
        for given, lever in enumerate(picks):
            has_asked = follower.prompt is PICK or follower.pending.went_past(PICK)
            if follower.pending.says(LOSS) and not has_asked:
                follower.broken(ASKS, f"{must_ask(len(picks))} {GOES_ON_ASKING}")
                return picks[:given]
            follower.finish(PICK, ASKS, must_ask(len(picks)))
            follower.answer(lever)
        return picks

    def shut(self, picks: Picks) -> None:
        """Make a legal move."""
        follower = self.follower
        self.pick(picks)
        self.box -= set(picks)
        if self.box:
            self.follow_turn(f"Flipping {listed(picks)} is a legal move, so the game must go on.")
            return
        why = "The last lever was shut, so it must show the box and the win."
        is_left_open = follower.prompt is COUNT and not follower.pending.says(WIN, LOSS)
        others = set(follower.pending.values(BOX, "levers")) - {drawn(self.box), drawn(FULL_BOX)}
        if is_left_open and others:  # so any nine dashes beside it are only a divider
            raise follower.broken("levers", f"{why} It shows the box as {min(others)}.")
        self.expect_box("levers" if is_left_open else "win", why)
        self.expect_ending(WIN, "win", why)

    def expect_ending(self, ending: Text, rule: str, why: str) -> None:
        """Check the ending. Then the program may exit, wait or start a new game, but not go on."""
        follower, pending = self.follower, self.follower.pending
        opposite = LOSS if ending is WIN else WIN
        follower.take(ending, rule, why)
        pending.set_aside(ending)
        for line in pending.candidates(opposite).values():
            if len(line.words.split()) <= 4:  # and so is no goodbye that mentions winning
                raise follower.broken(rule, f"{why} It also printed {quoted(line.raw)}.")
        is_new_game = follower.prompt is COUNT and drawn(FULL_BOX) in pending.values(BOX, "levers")
        if pending.is_surely_asking and not is_new_game:
            raise follower.broken(rule, f"{why} It says so, but then the game goes on.")
        follower.suspect(opposite, rule)
        follower.finish_game(rule, why)
        follower.note(Kind.HELD, rule)

    def pick_no_lever(self, lever: int) -> bool:
        """Pick a lever that does not exist, and return whether the outcome was clear.

        The program may lose, ask again in any words, or even crash.
        """
        follower = self.follower
        self.pick([lever])
        pending = follower.pending
        has_lost = pending.says(LOSS)
        if follower.console.end not in (End.WAITS, End.EXITED) and not has_lost:
            raise follower.lacks(LOSS, "lever-range", "")
        rolls = pending.values(ROLL, "roll")
        turn = [line.raw for text in (BOX, ROLL) for line in pending.candidates(text).values()]
        has_complained = has_lost or any(line.raw not in turn for line in pending.remarks())
        has_rolled = bool(rolls) and pending.may_be_asking(COUNT) and not has_complained
        if pending.says(WIN, in_any_words=False) or (has_rolled and str(lever) not in rolls):
            why = f"It took a pick of {lever} for a move, but must not: there is no such lever."
            raise follower.broken("lever-range", why)
        return not has_rolled  # the same roll again may be the same turn, or a new one by chance
