"""Playing Shut the Box with a program, and noting each rule that it breaks on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from referee.games.shutbox.model import (
    FULL_BOX,
    HIGH,
    Box,
    Picks,
    best_move,
    drawn,
)
from referee.games.shutbox.texts import BOX, COUNT, LOSS, PICK, ROLL, TEXTS, WAITS, WIN
from referee.judging.dialogue import Fault
from referee.judging.exercise import Terms
from referee.judging.meaning import Text
from referee.judging.results import RUNS
from referee.judging.trial import Trial
from referee.printable import quoted
from referee.submissions.program import Program
from referee.terminal import End

Plan = Callable[[Box, int], "Picks | None"]  # the picks for a roll, if it suits

MOST_GAMES = 400
STALE_GAMES = 8  # with the same first roll, after which the clock is given time to tick


class Roll(NamedTuple):
    high: Box  # which of 7, 8 and 9 were open
    total: int


def listed(levers: Iterable[int]) -> str:
    return ", ".join(map(str, levers))


class Player(Trial):
    """Each game is a new run of the program."""

    TEXTS = TEXTS

    def __init__(self, program: Program, terms: Terms) -> None:
        super().__init__(program, terms)
        self.box = FULL_BOX
        self.roll = 0  # 0 once the game is over
        self.game: list[Roll] = []
        self.first_rolls: list[int] = []  # since the clock last ticked
        self.examples: dict[Roll, str] = {}
        self.has_won = False

    def begin_game(self) -> None:
        if len(self.first_rolls) >= STALE_GAMES and len(set(self.first_rolls[-STALE_GAMES:])) == 1:
            self.first_rolls = []
            self.let_the_clock_tick()
        self.box, self.roll, self.game = FULL_BOX, 0, []
        self.start()
        self.follow_turn("A game starts with every lever open.")
        self.first_rolls.append(self.roll)

    def follow_turn(self, why: str) -> None:
        """The box, the roll and the question."""
        dialogue = self.dialogue
        has_ended = dialogue.answers and dialogue.says(LOSS, WIN, in_any_words=False)
        if has_ended and drawn(self.box) not in self.boxes_shown():
            raise dialogue.fault(BOX, "levers", why, levers=drawn(self.box))
        self.expect_box("levers", why)
        why = "Each turn rolls the dice."
        self.roll = int(dialogue.take(ROLL, "levers", why).value("roll"))
        if not dialogue.astray:
            self.game.append(Roll(self.box & HIGH, self.roll))
            self.examples.setdefault(self.game[-1], dialogue.log)
        dialogue.finish(COUNT, WAITS, "It must ask after every roll, even if no move is possible.")

    def boxes_shown(self) -> list[str]:
        return [line.value("levers") for _, line in self.dialogue.candidates(BOX)]

    def expect_box(self, rule: str, why: str) -> None:
        """A wrong picture need not end the game, but nothing else is blamed until it is right."""
        dialogue, wanted = self.dialogue, drawn(self.box)
        is_first = not dialogue.answers
        line = dialogue.take_if_said(BOX, is_first, levers=wanted)
        if not line:
            fault = dialogue.fault(BOX, rule, why, levers=wanted)
            if fault.rule == RUNS or not dialogue.says(ROLL, WIN):
                raise fault
            self.fail(fault.rule, str(fault))
            dialogue.astray = "" if is_first else fault.rule
        elif (levers := line.value("levers")) == wanted:
            dialogue.astray = ""
        else:
            self.fail(dialogue.astray or rule, f"{why} The box should be {wanted}, not {levers}.")
            if levers.replace("-", "").replace("0", "") != wanted.replace("-", ""):
                dialogue.astray = dialogue.astray or rule

    def pick(self, picks: Picks, rule: str, why: str = "") -> None:
        self.dialogue.answer(len(picks))
        for lever in picks:
            why = why or f"The count was {len(picks)}, so it must ask for that many levers."
            self.dialogue.finish(PICK, rule, why)
            self.dialogue.answer(lever)

    def shut(self, picks: Picks) -> None:
        """Make a legal move."""
        self.roll = 0
        self.pick(picks, "levers")
        self.box -= set(picks)
        if self.box:
            self.follow_turn(f"Flipping {listed(picks)} was a legal move.")
            self.setbacks = 0
            return
        why = "The last lever was shut, which shows the box and wins."
        is_left_open = self.dialogue.prompt is COUNT and not self.dialogue.says(WIN, LOSS)
        self.expect_box("levers" if is_left_open else "win", why)
        self.expect_ending(WIN, "win", why)
        self.has_won = True

    def expect_loss(self, rule: str, why: str) -> None:
        self.expect_ending(LOSS, rule, why)

    def expect_ending(self, ending: Text, rule: str, why: str) -> None:
        """After it a program may exit, wait, offer another game or start one, but not go on."""
        dialogue = self.dialogue
        dialogue.take(ending, rule, why)
        dialogue.pass_over(ending)
        for _, other in dialogue.candidates(LOSS if ending is WIN else WIN):
            if len(other.words.split()) <= 4:  # and so is no goodbye that mentions winning
                raise Fault(dialogue.astray or rule, f"{why} It also printed {quoted(other.raw)}.")
        is_new_game = drawn(FULL_BOX) in self.boxes_shown() and dialogue.prompt is COUNT
        if dialogue.prompt and not is_new_game and dialogue.unread[dialogue.prompt_place].is_near:
            raise Fault(dialogue.astray or rule, f"{why} It says so, but then the game goes on.")
        dialogue.finish_game(rule, why)

    def new_games(self, goal: str, most: int = MOST_GAMES) -> Iterator[int]:
        if not self.has_failed("rolls-vary"):
            return self.attempts(most, goal)
        self.last_setback, self.first_rolls = "rolls-vary", []
        return self.attempts(2, goal)

    def find_turn(self, plan: Plan, most_games: int = MOST_GAMES) -> Picks:
        """Play well until a turn suits the plan.

        Only the last pick may be shut, since a program may lose at once on a shut lever.
        """
        games = self.new_games("find a roll that suits", most_games)
        while True:
            next(games)
            with self.setbacks_allowed():
                self.begin_game()
                while self.box:
                    picks = plan(self.box, self.roll)
                    if picks is not None and self.box.issuperset(picks[:-1]):
                        return picks
                    if not (move := best_move(self.box, self.roll)):
                        break
                    self.shut(move)

    def lose(self, rule: str, why: str, *plans: Plan) -> None:
        for plan in plans:
            self.pick(self.find_turn(plan), rule)
            self.expect_loss(rule, f"{why} That loses.")

    def lose_by_count(self, rule: str, count: int) -> None:
        self.find_turn(lambda box, roll: [])
        self.dialogue.answer(count)
        self.expect_loss(rule, f"A count of {count} loses without asking for a lever.")

    def pick_no_lever(self, plan: Plan, most_games: int = MOST_GAMES) -> None:
        """The program may lose, ask again in any words, or even crash."""
        for _ in range(3):  # the same roll again may be the same turn, or a new one by chance
            (lever,) = self.find_turn(plan, most_games)
            dialogue = self.dialogue
            self.pick([lever], "levers")
            if dialogue.end not in (End.WAITS, End.EXITED) and not dialogue.says(LOSS):
                raise dialogue.fault(LOSS, "lever-range", "")
            rolls = [int(line.value("roll")) for _, line in dialogue.candidates(ROLL)]
            has_rolled = rolls and dialogue.prompt is COUNT and not dialogue.says(LOSS)
            has_rolled = has_rolled and not dialogue.strangers()  # which would be a complaint
            if dialogue.says(WIN, in_any_words=False) or (has_rolled and lever not in rolls):
                why = f"There is no lever {lever}, but picking it counted as a move."
                raise Fault(dialogue.astray or "lever-range", why)
            if not has_rolled:
                return
