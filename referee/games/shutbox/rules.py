"""The given rules of Shut the Box, and the games that put each to the test."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations

from referee.games.shutbox import dice
from referee.judging.dialogue import EXACT_TEXT, Fault
from referee.judging.trial import NotChecked, Terms, Trial
from referee.submissions.program import Submission

Box = frozenset[int]  # the open levers
Picks = Sequence[int]
Plan = Callable[[Box, int], "Picks | None"]  # the picks for a roll, if it suits

BOX = "<levers>\n"
ROLL = "You rolled: <number>\n"
COUNT = "How many levers to flip: "
PICK = "Which lever to flip: "
LOSS = "Game Over\n"
WIN = "You win!\n"

FULL_BOX = frozenset(range(1, 10))
HIGH = frozenset({7, 8, 9})
WAITS = "waits-at-prompts"
MOST_GAMES = 400
ENOUGH_TWO_DICE = 300  # rolls
ENOUGH_ONE_DIE = 20


# --- The referee's own model of the game ---


@cache
def moves(box: Box, roll: int) -> list[Picks]:
    """Fewest levers first. Five different levers add up to more than any roll."""
    return [m for size in (1, 2, 3, 4) for m in combinations(sorted(box), size) if sum(m) == roll]


@cache
def chance(box: Box) -> float:
    odds = dice.TWO_DICE if box & HIGH else dice.ONE_DIE
    bests = ((p, best_move(box, roll)) for roll, p in odds.items())
    return sum(p * chance(box - set(best)) for p, best in bests if best) if box else 1.0


def best_move(box: Box, roll: int) -> Picks | None:
    return max(moves(box, roll), key=lambda move: chance(box - set(move)), default=None)


def drawn(box: Box) -> str:
    return "".join(str(lever) if lever in box else "-" for lever in range(1, 10))


def listed(levers: Box | Picks) -> str:
    return ", ".join(map(str, sorted(levers) if isinstance(levers, frozenset) else levers))


class ShutTheBox(Trial):
    TITLE = "Shut the Box"
    SCRIPT = "shutbox.py"
    TEXTS = (BOX, ROLL, COUNT, PICK, LOSS, WIN)

    def __init__(self, submission: Submission, terms: Terms) -> None:
        super().__init__(submission, terms)
        self.box = FULL_BOX
        self.watched: set[str] = set()  # the endings that have had a longer look
        # The rest comes from the games played well.
        self.games: list[list[int]] = []
        self.rolls: dict[Box, list[int]] = defaultdict(list)  # by which of 7, 8 and 9 were open
        self.later_rolls: dict[Box, list[int]] = defaultdict(list)  # without each game's first
        self.examples: dict[tuple[Box, int], str] = {}
        self.has_won = False

    # --- The rules ---

    def check_runs(self) -> None:
        """It starts, and never hangs, crashes or floods its output."""
        next(self.turns())

    def check_levers(self) -> None:
        """The levers are shown, and a legal move shuts just those picked."""
        for _ in self.attempts(MOST_GAMES, "make a move of three levers"):
            longest = 0
            for roll in self.turns():
                if not moves(self.box, roll):
                    break
                picks = moves(self.box, roll)[-1][::-1]
                self.shut(picks)
                longest = max(longest, len(picks))
            if longest >= 3:
                return

    def check_rolls_vary(self) -> None:
        """The rolls differ from one run to the next."""
        for _ in self.attempts(MOST_GAMES, "see two different games"):
            self.play_well()
            if self.games[-1] != self.games[0]:
                return

    def check_waits_at_prompts(self) -> None:
        """It waits at each prompt, even when no move is possible."""
        roll = self.find_turn(lambda box, roll: None if moves(box, roll) else [], "get stuck")[0]
        self.answer(1, watch=True)
        self.dialogue.expect(PICK, rule=WAITS, why=f"No move makes {roll}, but it must still ask.")
        self.answer(min(self.box), watch=True)
        self.expect_loss("wrong-sum-loses", f"{min(self.box)} does not add up to {roll}.")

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
            lambda box, roll: [1] if roll > 1 else None,
            lambda box, roll: [9, 8, 7],
            lambda box, roll: [roll, 1] if 1 < roll < 10 else None,
        )

    def check_lever_twice_loses(self) -> None:
        """Picking a lever twice loses, once all the picks have been asked for."""
        self.lose(
            "lever-twice-loses",
            "A lever was picked twice.",
            lambda box, roll: [1, 1, roll - 2] if 3 < roll < 12 else None,
            lambda box, roll: [roll, roll] if roll in box else None,
        )

    def check_asks_count_times(self) -> None:
        """It asks for as many picks as the count, however few levers are open."""
        self.lose(
            "asks-count-times",
            "Nine picks cannot add up to the roll.",
            lambda box, roll: (sorted(box) * 9)[:9] if box != FULL_BOX else None,
        )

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

    def check_win(self) -> None:
        """Shutting every lever wins."""
        for _ in self.well_played_games("win"):
            if self.has_won:
                return

    def check_one_die(self) -> None:
        """One fair die is rolled exactly when 7, 8 and 9 are all shut."""
        shut: Box = frozenset()
        partly_shut = [frozenset(high) for size in (1, 2) for high in combinations(HIGH, size)]
        for _ in self.well_played_games("see every way for 7, 8 and 9 to stand"):
            single = self.rolls[shut]
            for roll in sorted(set(single) - set(dice.ONE_DIE)):
                why = f"7, 8 and 9 were shut, but one die cannot roll {roll}."
                raise Fault("one-die", why, self.examples[shut, roll])
            if dice.are_unfair(single, dice.ONE_DIE):
                raise Fault(
                    "one-die", "The one die is not fair:" + dice.tally(single, dice.ONE_DIE)
                )
            unproved = [high for high in partly_shut if max(self.rolls[high], default=0) <= 6]
            for high in unproved:
                rolls = self.rolls[high]
                if len(rolls) >= (5 if 1 in rolls else ENOUGH_ONE_DIE):
                    why = (
                        f"With {listed(high)} still open it must roll two dice, but these"
                        f" rolls come from one: {listed(rolls)}."
                    )
                    raise Fault("one-die", why, self.examples[high, min(rolls)])
            if not unproved and len(single) >= ENOUGH_ONE_DIE and set(single) == set(dice.ONE_DIE):
                return

    def check_two_dice(self) -> None:
        """Otherwise two fair dice are rolled, which is not one draw from 2-12."""
        sample: list[int] = []
        try:
            for _ in self.well_played_games("judge the dice"):
                sample = self.two_dice_sample()
                if dice.are_unfair(sample, dice.TWO_DICE):
                    why = "These are not two fair dice. Roll each die on its own, then add them:"
                    raise Fault("two-dice", why + dice.tally(sample, dice.TWO_DICE))
                if len(sample) >= ENOUGH_TWO_DICE and dice.are_two_dice(sample):
                    return
        except NotChecked:
            if not dice.are_two_dice(sample):
                raise

    def check_exact_text(self) -> None:
        """Every line and prompt is exactly as described."""
        self.require_every_text()

    def two_dice_sample(self) -> list[int]:
        """The rolls that should come from two dice, once all are known to be in range."""
        states = [high for high in self.rolls if high]
        if self.has_failed("one-die"):  # then leave out whatever that rule has been blamed for
            states = [HIGH, *(s for s in states if s != HIGH and max(self.rolls[s], default=0) > 6)]
        for high in states:
            for roll in sorted(set(self.rolls[high]) - set(dice.TWO_DICE)):
                why = f"With {listed(high)} open it must roll two dice, which cannot give {roll}."
                raise Fault("two-dice", why, self.examples[high, roll])
        return [roll for high in states for roll in self.later_rolls[high]]

    # --- Playing ---

    def turns(self) -> Iterator[int]:
        """Start a game. Yield each roll when the count is asked for, until the box is shut."""
        self.start()
        self.box = FULL_BOX
        self.expect_box("levers", "A game starts with every lever open.")
        while self.box:
            roll = int(self.dialogue.expect(ROLL).fields[0])
            why = "It must ask after every roll, even when no move is possible."
            self.dialogue.expect(COUNT, rule=WAITS, why=why)
            yield roll

    def well_played_turns(self) -> Iterator[int]:
        """As turns(), but make the best move after each yield, until there is none."""
        for roll in self.turns():
            yield roll
            if not (move := best_move(self.box, roll)):
                return
            self.shut(move)

    def answer(self, number: int, watch: bool = False) -> None:
        self.require_time()
        self.dialogue.answer(number, WAITS, watch)

    def pick(self, picks: Picks, rule: str) -> None:
        self.answer(len(picks))
        for lever in picks:
            why = f"The count was {len(picks)}, so it must ask for that many levers."
            self.dialogue.expect(PICK, rule=rule, why=why)
            self.answer(lever)

    def expect_box(self, rule: str, why: str) -> None:
        (shown,) = self.dialogue.expect(BOX, rule=rule, why=why).fields
        if shown != drawn(self.box):
            raise Fault(rule, f"{why} The box should be {drawn(self.box)}, not {shown}.")

    def shut(self, picks: Picks) -> None:
        """Make a legal move."""
        self.pick(picks, "levers")
        self.box -= set(picks)
        if self.box:
            self.expect_box("levers", f"Flipping {listed(picks)} was a legal move.")
            return
        why = "The last lever was shut, which shows the box and wins."
        self.expect_box("win", why)
        self.dialogue.expect(WIN, rule="win", why=why)
        self.look_past_the_end("win", "A win prints nothing after that.")
        self.has_won = True

    def expect_loss(self, rule: str, why: str) -> None:
        self.dialogue.expect(LOSS, rule=rule, why=why)
        self.look_past_the_end(EXACT_TEXT, "A loss prints nothing after that.")

    def look_past_the_end(self, rule: str, why: str) -> None:
        """After a game a program may exit, wait, offer another game or start one."""
        if why not in self.watched:
            self.watched.add(why)
            self.dialogue.read_to_prompt()
            is_ending = self.dialogue.unread.lstrip().startswith((LOSS.strip(), WIN.strip()))
            if self.dialogue.ended or self.dialogue.is_flooded() or is_ending:
                self.dialogue.expect_silence(rule, why)

    def find_turn(self, plan: Plan, goal: str) -> tuple[int, Picks]:
        """Play well until a turn suits the plan.

        Only the last pick may be shut, since a program may lose at once on a shut lever.
        """
        attempts = self.attempts(3 if self.has_failed("rolls-vary") else MOST_GAMES, goal)
        while True:
            next(attempts)
            for roll in self.well_played_turns():
                picks = plan(self.box, roll)
                if picks is not None and self.box.issuperset(picks[:-1]):
                    return roll, picks

    def lose(self, rule: str, why: str, *plans: Plan) -> None:
        for plan in plans:
            self.pick(self.find_turn(plan, "find a roll that suits")[1], rule)
            self.expect_loss(rule, f"{why} That loses.")

    def lose_by_count(self, rule: str, count: int) -> None:
        next(self.turns())
        self.answer(count)
        self.expect_loss(rule, f"A count of {count} loses without asking for a lever.")

    def play_well(self) -> None:
        """Always the same strategy, so the same seed gives the very same game."""
        game = []
        for roll in self.well_played_turns():
            game.append((self.box & HIGH, roll))
            if game[-1] not in self.examples:
                self.examples[game[-1]] = self.dialogue.shown()
        rolls = [roll for _, roll in game]
        why = f"Every run rolls the same: {listed(rolls)}. Do not give the generator a fixed seed."
        if not self.is_repeat(rolls, self.games, "rolls-vary", why):
            for high, roll in game:
                self.rolls[high].append(roll)
            # Some generators start almost alike from close seeds, which would look unfair.
            for high, roll in game[1:]:
                self.later_rolls[high].append(roll)
        self.games.append(rolls)

    def well_played_games(self, goal: str) -> Iterator[None]:
        """Yield for a look at the games so far, and again after each new one."""
        self.require("rolls-vary")
        yield
        while len(self.games) < MOST_GAMES:
            self.play_well()
            yield
        raise NotChecked(f"{MOST_GAMES} games were not enough to {goal}.")
