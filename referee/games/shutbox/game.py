"""One game of Shut the Box with a program, noting each rule that it breaks on the way."""

from __future__ import annotations

from typing import NamedTuple

from referee.following.dialogue import Dialogue
from referee.following.meaning import Text
from referee.games.shutbox.model import FULL_BOX, HIGH, Box, Picks, drawn, listed, moves
from referee.games.shutbox.texts import ASKS, BOX, COUNT, LOSS, PICK, ROLL, WAITS, WIN
from referee.judging.findings import Kind
from referee.judging.results import RUNS
from referee.listening import End
from referee.printable import quoted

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
    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue = dialogue
        self.box = FULL_BOX
        self.roll = 0  # the latest
        self.rolls: list[Roll] = []  # all that were made while we were in step with it
        self.is_asking = False  # for a count

    @property
    def is_stuck(self) -> bool:
        return self.is_asking and not moves(self.box, self.roll)

    def follow_turn(self, why: str) -> None:
        """The box, the roll and the question."""
        dialogue, unread = self.dialogue, self.dialogue.unread
        has_ended = self.box != FULL_BOX and unread.says(LOSS, WIN, in_any_words=False)
        if has_ended and drawn(self.box) not in unread.values(BOX, "levers"):
            raise dialogue.lacks(BOX, "levers", why, levers=drawn(self.box))
        self.expect_box("levers", why)
        self.roll = int(dialogue.take(ROLL, "levers", "Each turn rolls the dice.").value("roll"))
        if not dialogue.astray:
            self.rolls.append(Roll(self.box & HIGH, self.roll, dialogue.conversation.log))
        self.is_asking = True
        dialogue.finish(COUNT, WAITS, "It must ask after every roll, even if no move is possible.")

    def expect_box(self, rule: str, why: str) -> None:
        """A wrong picture need not end the game, but nothing else is blamed until it is right."""
        dialogue, wanted = self.dialogue, drawn(self.box)
        is_first = self.box == FULL_BOX
        line = dialogue.take_if_said(BOX, is_first, levers=wanted)
        if not line:
            setback = dialogue.lacks(BOX, rule, why, levers=wanted)
            if setback.cause == RUNS or not dialogue.unread.says(ROLL, WIN):
                raise setback
            dialogue.astray = None if is_first else setback.cause
            return
        levers = line.value("levers")
        has_the_right_levers = levers.replace("-", "").replace("0", "") == wanted.replace("-", "")
        if has_the_right_levers:
            dialogue.confirm_assumptions()
        elif dialogue.conversation.mishap():  # perhaps before the box, and that was some other line
            raise dialogue.lacks(BOX, rule, why, levers=wanted)
        if levers == wanted:
            dialogue.astray = None
            return
        setback = dialogue.broken(rule, f"{why} The box should be {wanted}, not {levers}.")
        if not has_the_right_levers:
            dialogue.astray = setback.cause

    def give_count(self, count: int) -> None:
        self.is_asking = False
        self.dialogue.answer(count)

    def pick(self, picks: Picks, rule: str = ASKS, why: str = "") -> None:
        self.give_count(len(picks))
        for lever in picks:
            self.dialogue.finish(PICK, rule, why or must_ask(len(picks)))
            self.dialogue.answer(lever)

    def pick_until_it_loses(self, picks: Picks) -> Picks:
        """To lose before it has asked for them all is a fault of its own. Returns those given."""
        dialogue = self.dialogue
        self.give_count(len(picks))
        for given, lever in enumerate(picks):
            has_asked = dialogue.prompt is PICK or dialogue.unread.went_past(PICK)
            if dialogue.unread.says(LOSS) and not has_asked:
                dialogue.broken(ASKS, f"{must_ask(len(picks))} {GOES_ON_ASKING}")
                return picks[:given]
            dialogue.finish(PICK, ASKS, must_ask(len(picks)))
            dialogue.answer(lever)
        return picks

    def shut(self, picks: Picks) -> None:
        """Make a legal move."""
        dialogue = self.dialogue
        self.pick(picks)
        self.box -= set(picks)
        if self.box:
            self.follow_turn(f"Flipping {listed(picks)} was a legal move.")
            return
        why = "The last lever was shut, which shows the box and wins."
        is_left_open = dialogue.prompt is COUNT and not dialogue.unread.says(WIN, LOSS)
        self.expect_box("levers" if is_left_open else "win", why)
        self.expect_ending(WIN, "win", why)

    def expect_ending(self, ending: Text, rule: str, why: str) -> None:
        """After it a program may exit, wait, offer another game or start one, but not go on."""
        dialogue, unread = self.dialogue, self.dialogue.unread
        opposite = LOSS if ending is WIN else WIN
        dialogue.take(ending, rule, why)
        unread.set_aside(ending)
        for line in unread.candidates(opposite).values():
            if len(line.words.split()) <= 4:  # and so is no goodbye that mentions winning
                raise dialogue.broken(rule, f"{why} It also printed {quoted(line.raw)}.")
        is_new_game = dialogue.prompt is COUNT and drawn(FULL_BOX) in unread.values(BOX, "levers")
        if unread.is_surely_asking and not is_new_game:
            raise dialogue.broken(rule, f"{why} It says so, but then the game goes on.")
        dialogue.suspect(opposite, rule)
        dialogue.finish_game(rule, why)
        dialogue.note(Kind.HELD, rule)

    def pick_no_lever(self, lever: int) -> bool:
        """It may lose, ask again in any words, or even crash. Returns whether that was clear."""
        dialogue = self.dialogue
        self.pick([lever])
        unread = dialogue.unread
        has_lost = unread.says(LOSS)
        if dialogue.conversation.end not in (End.WAITS, End.EXITED) and not has_lost:
            raise dialogue.lacks(LOSS, "lever-range", "")
        rolls = unread.values(ROLL, "roll")
        turn = [line.raw for text in (BOX, ROLL) for line in unread.candidates(text).values()]
        has_complained = has_lost or any(line.raw not in turn for line in unread.remarks())
        has_rolled = bool(rolls) and unread.may_be_asking(COUNT) and not has_complained
        if unread.says(WIN, in_any_words=False) or (has_rolled and str(lever) not in rolls):
            why = f"There is no lever {lever}, but picking it counted as a move."
            raise dialogue.broken("lever-range", why)
        return not has_rolled  # the same roll again may be the same turn, or a new one by chance
