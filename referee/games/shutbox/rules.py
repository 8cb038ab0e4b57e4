"""The given rules of Shut the Box, and the games that put each to the test."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from referee.games.shutbox import dice
from referee.games.shutbox.model import (
    FULL_BOX,
    HIGH,
    Box,
    Picks,
    best_move,
    low_move,
    moves,
)
from referee.games.shutbox.play import MOST_GAMES, Plan, Player, Roll, listed
from referee.games.shutbox.texts import WAITS
from referee.judging.dialogue import Fault, OutOfTime, shown
from referee.judging.exercise import Terms
from referee.judging.results import blocked_by
from referee.judging.trial import NotChecked
from referee.submissions.program import Program

ENOUGH_TWO_DICE = 300  # rolls
ENOUGH_ONE_DIE = 20
ENOUGH_FOR_EVERY_FACE = 90


class ShutTheBox(Player):
    TITLE = "Shut the Box"
    SCRIPT = "shutbox.py"

    def __init__(self, program: Program, terms: Terms) -> None:
        super().__init__(program, terms)
        self.games: list[list[int]] = []
        self.rolls: dict[Box, list[int]] = defaultdict(list)  # by which of 7, 8 and 9 were open
        self.later_rolls: dict[Box, list[int]] = defaultdict(list)  # without each game's first

    def check_levers(self) -> None:
        """The levers are shown, and a legal move shuts just those picked."""
        with suppress(NotChecked), self.setbacks_allowed():
            self.check_rolls_vary()  # if they do not, there is no point in playing many games
        for _ in self.new_games("make a move of three levers"):
            longest = 0
            with self.setbacks_allowed():
                self.begin_game()
                while legal := moves(self.box, self.roll):
                    self.shut(legal[-1][::-1])
                    longest = max(longest, len(legal[-1]))
            if longest >= 3 or self.has_failed("levers"):
                return

    def check_rolls_vary(self) -> None:
        """The rolls differ from one run to the next."""
        for _ in self.games_for_dice("see two different games"):
            if any(game != self.games[0] for game in self.games):
                return

    def check_waits_at_prompts(self) -> None:
        """It waits at each prompt, even when no move is possible."""
        if self.has_failed(WAITS):
            return
        picks = self.find_turn(lambda box, roll: None if moves(box, roll) else [min(box)])
        self.pick(picks, WAITS, f"No move makes {self.roll}, but it must still ask.")
        with self.setbacks_allowed():
            self.expect_loss("wrong-sum-loses", f"{picks[0]} does not add up to {self.roll}.")

    def check_count_above_9_loses(self) -> None:
        """A count above 9 loses at once."""
        self.lose_by_count("count-above-9-loses", 10)

    def check_count_below_0_loses(self) -> None:
        """A count below 0 loses at once."""
        self.lose_by_count("count-below-0-loses", -1)

    def check_count_0_loses(self) -> None:
        """A count of 0 picks nothing, and so loses."""
        self.lose_by_count("count-0-loses", 0)

    def check_wrong_sum_loses(self) -> None:
        """Picks that do not add up to the roll lose, once all have been asked for."""
        self.lose(
            "wrong-sum-loses",
            "The picks do not add up to the roll.",
            lambda box, roll: [1] if roll > 1 and 1 in box else None,
            lambda box, roll: [9, 8, 7] if box >= HIGH else None,
            lambda box, roll: [roll, 1] if roll > 1 and box >= {roll, 1} else None,
        )

    def check_lever_twice_loses(self) -> None:
        """Picking a lever twice loses, once all the picks have been asked for."""
        self.lose(
            "lever-twice-loses",
            "A lever was picked twice.",
            lambda box, roll: [1, 1, roll - 2] if roll > 3 and roll - 2 in box else None,
            lambda box, roll: [roll, roll] if roll in box else None,
        )

    def check_asks_count_times(self) -> None:
        """It asks for as many picks as the count, however few levers are open."""

        def one_too_many(box: Box, roll: int) -> Picks | None:
            # Only the last is picked twice, so that no other rule is put to the test.
            return [*sorted(box), min(box)] if len(box) == 8 else None

        self.lose("asks-count-times", "Nine picks cannot add up to the roll.", one_too_many)

    def check_shut_lever_loses(self) -> None:
        """Picking a lever that is already shut loses."""

        def makes_up_the_sum(box: Box, roll: int) -> Picks | None:
            for shut in sorted(FULL_BOX - box):
                for rest in [()] if shut == roll else moves(box, roll - shut):
                    return [*rest, shut]
            return None

        def follows_a_move(box: Box, roll: int) -> Picks | None:
            move = best_move(box, roll)
            return [*move, min(FULL_BOX - box)] if move and box != FULL_BOX else None

        why = "The last lever picked was already shut."
        self.lose("shut-lever-loses", why, makes_up_the_sum, follows_a_move)

    def check_lever_range(self) -> None:
        """A lever above 9 never makes a move."""
        self.pick_no_lever(lambda box, roll: [roll] if roll == 10 else None)
        with suppress(NotChecked):  # dice that never roll so high have a rule of their own
            self.pick_no_lever(lambda box, roll: [roll] if roll > 10 else None, MOST_GAMES // 8)

    def check_win(self) -> None:
        """Shutting every lever wins."""
        for _ in self.games_for_dice("win"):
            if self.has_won or self.has_failed("win"):
                return
            if not self.box and self.last_setback:
                raise NotChecked(blocked_by(self.last_setback))

    def check_one_die(self) -> None:
        """One fair die is rolled exactly when 7, 8 and 9 are all shut."""
        shut: Box = frozenset()
        partly_shut = [frozenset(high) for size in (1, 2) for high in combinations(HIGH, size)]
        for _ in self.games_for_dice("see every way for 7, 8 and 9 to stand"):
            single = self.rolls[shut]
            if impossible := set(single) - set(dice.ONE_DIE):
                why = f"7, 8 and 9 were shut, but one die cannot roll {max(impossible)}."
                raise Fault("one-die", why, self.example(shut, max(impossible)))
            lacks_a_face = len(single) >= ENOUGH_FOR_EVERY_FACE and len(set(single)) < 6
            if lacks_a_face or dice.are_unfair(single, dice.ONE_DIE):
                self.stop()
                why = "The one die is not fair:"
                raise Fault("one-die", why + dice.tally(single, dice.ONE_DIE))
            unproved = [high for high in partly_shut if max(self.rolls[high], default=0) <= 6]
            for high in unproved:
                rolls = self.rolls[high]
                if len(rolls) >= (5 if 1 in rolls else ENOUGH_ONE_DIE):
                    why = f"With {listed(sorted(high))} still open it must roll two dice, not one:"
                    why += dice.tally(rolls, {1: 0, **dice.TWO_DICE})
                    raise Fault("one-die", why, self.example(high, min(rolls)))
            if not unproved and len(single) >= ENOUGH_ONE_DIE and set(single) == set(dice.ONE_DIE):
                return

    def check_two_dice(self) -> None:
        """Otherwise two fair dice are rolled, which is not one draw from 2-12."""
        sample: list[int] = []
        # Where the program is wrong about when to roll one die, stay clear of the question.
        is_unsure = self.has_failed("one-die") or "one-die" in self.terms.skipped
        try:
            for _ in self.games_for_dice("judge the dice", low_move if is_unsure else best_move):
                sample = self.two_dice_sample(is_unsure)
                if dice.are_unfair(sample, dice.TWO_DICE):
                    self.stop()
                    why = "These are not two fair dice. Roll each die on its own, then add them:"
                    raise Fault("two-dice", why + dice.tally(sample, dice.TWO_DICE))
                if len(sample) >= ENOUGH_TWO_DICE and dice.are_two_dice(sample):
                    return
        except (NotChecked, OutOfTime):
            if not dice.are_two_dice(sample):
                raise

    def two_dice_sample(self, is_unsure: bool) -> list[int]:
        """The rolls that should come from two dice, once all are known to be in range."""
        states = [HIGH] if is_unsure else [high for high in self.rolls if high]
        for high in states:
            if impossible := set(self.rolls[high]) - set(dice.TWO_DICE):
                why = f"With {listed(sorted(high))} open it must roll two dice, which cannot give"
                roll = min(impossible)
                raise Fault("two-dice", f"{why} {roll}.", self.example(high, roll))
        return [roll for high in states for roll in self.later_rolls[high]]

    def example(self, high: Box, roll: int) -> str:
        return shown(self.examples[Roll(high, roll)], 3)

    # --- Games for the dice ---

    def games_for_dice(self, goal: str, strategy: Plan = best_move) -> Iterator[None]:
        """Yield for a look at the games so far, and again after each new one."""
        if self.has_failed("rolls-vary"):
            self.last_setback = "rolls-vary"
        yield
        most = MOST_GAMES if strategy is best_move else len(self.games) + MOST_GAMES
        while len(self.games) < most and not self.has_failed("rolls-vary"):
            self.play_for_dice(strategy)
            yield
        raise self.out_of_reach(f"{MOST_GAMES} games were not enough to {goal}.")

    def play_for_dice(self, strategy: Plan) -> None:
        """Always the same moves, so the same seed gives the very same game."""
        with self.setbacks_allowed():
            self.begin_game()
            while move := strategy(self.box, self.roll):
                self.shut(move)
        rolls = [roll.total for roll in self.game]
        # A game that a fault cut short is too likely to come again by chance.
        is_whole = not self.box or (self.roll and not moves(self.box, self.roll))
        if is_whole and not (self.running and self.running.astray):
            why = f"Every run rolls the same: {listed(rolls)}. Give the generator no fixed seed."
            is_repeat = self.is_repeat(rolls, self.games, "rolls-vary", why)
        else:
            is_repeat = not self.program.has_fast_clock and self.games[-1:] == [rolls]
        if not is_repeat:
            for roll in self.game:
                self.rolls[roll.high].append(roll.total)
            # Some generators start almost alike from close seeds, which would look unfair.
            for roll in self.game[1:]:
                self.later_rolls[roll.high].append(roll.total)
        self.games.append(rolls)
