"""The given rules of Shut the Box, and the games that put each to the test."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import combinations

from referee.following.pass_state import RuleNotTested, RunCutShort
from referee.following.rulebook import Rulebook
from referee.games.shutbox import dice, model
from referee.games.shutbox.model import FULL_BOX, HIGH, Box, Picks, best_move, listed, moves
from referee.games.shutbox.player import MOST_GAMES, BoxPlayer, Strategy
from referee.games.shutbox.rolls import Rolls
from referee.games.shutbox.texts import ASKS, BOX_TEXTS, LOSS, WAITS
from referee.judging.findings import Finding, Kind
from referee.terminal.timing import OutOfTime

ENOUGH_TWO_DICE = 300  # rolls
ENOUGH_ONE_DIE = 20
ENOUGH_FOR_EVERY_FACE = 90
ENOUGH_FOR_EVERY_TOTAL = 540
GAMES_FOR_FALSE_WINS = 150
GAMES_FOR_A_WIN = 150  # right dice give none in so many about once in 100,000
BAD_PICKS = {
    "lever-twice-loses": "A lever was picked twice.",
    "shut-lever-loses": "The last lever picked was already shut.",
}
ALL_SHUT: Box = frozenset()  # of 7, 8 and 9
PARTLY_SHUT = [frozenset(high) for size in (1, 2) for high in combinations(HIGH, size)]

SHUT_THE_BOX = Rulebook("Shut the Box", "shutbox.py", BOX_TEXTS, BoxPlayer)


@SHUT_THE_BOX.rule("levers", "The levers are shown, and a legal move shuts just those picked.")
def levers(player: BoxPlayer) -> None:
    def make_long_moves() -> int:
        game, longest = player.begin_game(), 0
        while game.box and (legal := moves(game.box, game.roll)):
            player.shut(legal[-1][::-1])
            longest = max(longest, len(legal[-1]))
        return longest

    with suppress(RuleNotTested):
        rolls_vary(player)  # first, since all that follows depends on it
    attempts = player.attempts("make a move of three levers")
    while not player.findings.has_failed("levers"):
        longest = attempts.make(make_long_moves)
        if longest and longest >= 3:
            player.game.follower.note(Kind.HELD, "levers")
            return


@SHUT_THE_BOX.rule("rolls-vary", "The rolls differ from one run to the next.")
def rolls_vary(player: BoxPlayer) -> None:
    attempts = player.attempts_for_dice("see two different games")
    while not (player.rolls.have_varied() or player.findings.has_failed("rolls-vary")):
        attempts.make(player.play_for_dice)
    player.findings.held("rolls-vary")


@SHUT_THE_BOX.rule(WAITS, "It waits at each prompt, even when no move is possible.")
def waits_at_prompts(player: BoxPlayer) -> None:
    if player.findings.has_failed(WAITS):
        return
    picks = player.find_turn(lambda box, roll: None if moves(box, roll) else [min(box)])
    game = player.game
    game.pick(picks, WAITS, f"No move makes {game.roll}, but it must still ask.")
    game.follower.note(Kind.HELD, WAITS)
    why = f"{picks[0]} does not add up to {game.roll}, so it must lose."
    with suppress(RunCutShort):
        game.expect_ending(LOSS, "wrong-sum-loses", why)


# --- The ways to lose ---


def lose_by_count(player: BoxPlayer, name: str, count: int) -> None:
    game = player.attempts("start").first_success(player.begin_game)
    game.give_count(count)
    game.expect_ending(LOSS, name, f"A count of {count} must lose, without asking for a lever.")


def lose_by_picks(player: BoxPlayer, name: str, why: str, *ways: Strategy) -> None:
    is_tested = False
    for way in ways:
        picks = player.find_turn(way)
        given = player.game.pick_until_it_loses(picks)
        if given == picks or len(set(given)) < len(given):
            player.game.expect_ending(LOSS, name, f"{why} That must lose.")
            is_tested = True
    if not is_tested:
        raise RunCutShort(ASKS)


def all_and_one_twice(box: Box, roll: int) -> Picks | None:
    """Picks of every open lever and of one again, if eight are open; or else None."""
    return [*sorted(box), min(box)] if len(box) == 8 else None


def one_twice_and_another(box: Box, roll: int) -> Picks | None:
    return [1, 1, roll - 2] if roll > 3 and box >= {1, roll - 2} else None


@SHUT_THE_BOX.rule("count-above-9-loses", "A count above 9 loses at once.")
def count_above_9_loses(player: BoxPlayer) -> None:
    lose_by_count(player, "count-above-9-loses", 10)


@SHUT_THE_BOX.rule("count-below-0-loses", "A count below 0 loses at once.")
def count_below_0_loses(player: BoxPlayer) -> None:
    lose_by_count(player, "count-below-0-loses", -1)


@SHUT_THE_BOX.rule("count-0-loses", "A count of 0 picks nothing, and so loses.")
def count_0_loses(player: BoxPlayer) -> None:
    lose_by_count(player, "count-0-loses", 0)


@SHUT_THE_BOX.rule("wrong-sum-loses", "Picks that do not add up to the roll lose.")
def wrong_sum_loses(player: BoxPlayer) -> None:
    lose_by_picks(
        player,
        "wrong-sum-loses",
        "The picks do not add up to the roll.",
        lambda box, roll: [1] if roll > 1 and 1 in box else None,
        lambda box, roll: [9, 8, 7] if box >= HIGH else None,
        lambda box, roll: [roll, 1] if roll > 1 and box >= {roll, 1} else None,
        lambda box, roll: sorted(box) if sum(box) != roll else None,  # which would shut the box
    )


@SHUT_THE_BOX.rule("lever-twice-loses", "Picking a lever twice loses.")
def lever_twice_loses(player: BoxPlayer) -> None:
    def the_roll_twice(box: Box, roll: int) -> Picks | None:
        return [roll, roll] if roll in box else None

    ways = one_twice_and_another, the_roll_twice, all_and_one_twice
    lose_by_picks(player, "lever-twice-loses", BAD_PICKS["lever-twice-loses"], *ways)


@SHUT_THE_BOX.rule(
    ASKS, "It asks for as many picks as the count, even when the turn is already lost."
)
def asks_count_times(player: BoxPlayer) -> None:
    for way in one_twice_and_another, all_and_one_twice:
        picks = player.find_turn(way)
        player.game.pick_until_it_loses(picks)
    player.game.follower.note(Kind.HELD, ASKS)


@SHUT_THE_BOX.rule("shut-lever-loses", "Picking a lever that is already shut loses.")
def shut_lever_loses(player: BoxPlayer) -> None:
    def makes_up_the_sum(box: Box, roll: int) -> Picks | None:
        for shut in sorted(FULL_BOX - box):
            if shut == roll:
                return [shut]
            if others := moves(box, roll - shut):
                return [*others[0], shut]
        return None

    def follows_a_move(box: Box, roll: int) -> Picks | None:
        move = best_move(box, roll)
        return [*move, min(FULL_BOX - box)] if move and box != FULL_BOX else None

    def follows_every_open_one(box: Box, roll: int) -> Picks | None:
        return [*sorted(box), min(FULL_BOX - box)] if box != FULL_BOX else None

    ways = makes_up_the_sum, follows_a_move, follows_every_open_one
    lose_by_picks(player, "shut-lever-loses", BAD_PICKS["shut-lever-loses"], *ways)


@SHUT_THE_BOX.rule("lever-range", "A lever above 9 never makes a move.")
def lever_range(player: BoxPlayer) -> None:
    def pick_the_roll(suits: range, most_games: int) -> None:
        for _ in range(3):
            picks = player.find_turn(lambda _, roll: [roll] if roll in suits else None, most_games)
            if player.game.pick_no_lever(picks[0]):
                break

    pick_the_roll(range(10, 11), MOST_GAMES)
    player.game.follower.note(Kind.HELD, "lever-range")
    with suppress(RuleNotTested):  # dice that never roll so high have a rule of their own
        pick_the_roll(range(11, 13), MOST_GAMES // 8)


@SHUT_THE_BOX.rule("win", "Shutting every lever wins.")
def win(player: BoxPlayer) -> None:
    try:
        play_to_win(player)
    except (RuleNotTested, OutOfTime):
        if rolls_the_wrong_dice(player):
            raise RunCutShort("one-die") from None
        raise
    with suppress(RuleNotTested, OutOfTime):  # these are other rules' faults, if they are any
        try_false_wins(player)


def play_to_win(player: BoxPlayer) -> None:
    attempts = player.attempts_for_dice("win")
    while not player.findings.by_rule["win"]:
        attempts.make(player.play_for_dice)
        if not player.game.box and not player.findings.by_rule["win"]:
            raise player.runner.out_of_reach("The last lever was shut, but the game did not end.")
        is_overdue = attempts.made >= GAMES_FOR_A_WIN and not player.findings.by_rule["win"]
        if is_overdue and rolls_the_wrong_dice(player):
            raise RunCutShort("one-die")


def rolls_the_wrong_dice(player: BoxPlayer) -> bool:
    """Whether `one-die` is seen to fail. One die too soon can never shut the high levers."""
    if (finding := one_die_so_far(player.rolls)) and finding.kind is Kind.FAULT:
        player.findings.add(finding)
    return player.findings.has_failed("one-die")


def try_false_wins(player: BoxPlayer) -> None:
    """Shut the last levers with the right sum, but with one more that is shut or picked twice.

    A roll that suits is rare, so this waits for the dead ends of the games that the dice need.
    """
    untried = {name for name in BAD_PICKS if not player.findings.has_failed(name)}

    def try_at_a_dead_end() -> None:
        player.play_for_dice()
        game = player.game
        spare = game.roll - sum(game.box)
        name = "lever-twice-loses" if spare in game.box else "shut-lever-loses"
        if game.is_stuck and spare in FULL_BOX and name in untried:
            untried.remove(name)
            picks = [*sorted(game.box), spare]
            if game.pick_until_it_loses(picks) == picks:
                why = f"{BAD_PICKS[name]} That must lose, even at the end."
                game.expect_ending(LOSS, name, why)

    attempts = player.attempts_for_dice("reach the last lever")
    while untried and attempts.made < GAMES_FOR_FALSE_WINS:
        attempts.make(try_at_a_dead_end)


# --- The dice ---


@SHUT_THE_BOX.rule("one-die", "One fair die is rolled exactly when 7, 8 and 9 are all shut.")
def one_die(player: BoxPlayer) -> None:
    attempts = player.attempts_for_dice("see every way for 7, 8 and 9 to stand")
    while not (finding := one_die_so_far(player.rolls)):
        attempts.make(player.play_for_dice)
    player.findings.add(finding)


def one_die_so_far(rolls: Rolls) -> Finding | None:
    fault = partial(Finding, Kind.FAULT, "one-die")
    single = rolls.totals[ALL_SHUT]
    if impossible := set(single) - set(dice.ONE_DIE):
        why = f"It rolled {max(impossible)} with 7, 8 and 9 shut, when it must roll one die."
        return fault(why, rolls.example(ALL_SHUT, max(impossible)))
    has_every_face = set(single) == set(dice.ONE_DIE)
    hides_a_face = len(single) >= ENOUGH_FOR_EVERY_FACE and not has_every_face
    if hides_a_face or dice.are_unfair(single, dice.ONE_DIE):
        why = "Its one die is not fair. It must give each face equally often:"
        return fault(why + dice.tally(single, dice.ONE_DIE))
    unproved = [high for high in PARTLY_SHUT if max(rolls.totals[high], default=0) <= 6]
    for high in unproved:
        totals = rolls.totals[high]
        if len(totals) >= (5 if 1 in totals else ENOUGH_ONE_DIE):
            why = f"With {listed(sorted(high))} still open it rolled one die, but must roll two:"
            why += dice.tally(totals, {1: 0, **dice.TWO_DICE})
            return fault(why, rolls.example(high, min(totals)))
    if has_every_face and len(single) >= ENOUGH_ONE_DIE and not unproved:
        return Finding(Kind.HELD, "one-die")
    return None


@SHUT_THE_BOX.rule(
    "two-dice", "Otherwise two fair dice are rolled, which is not one draw from 2-12."
)
def two_dice(player: BoxPlayer) -> None:
    attempts = player.attempts_for_dice("judge the dice")
    states = [HIGH, *PARTLY_SHUT]
    strategy: Strategy = best_move
    if player.findings.has_failed("one-die") or "one-die" in player.runner.state.settings.skipped:
        # The program may be wrong about when to roll one die, so stay clear of the question.
        states, strategy = [HIGH], model.low_move
        attempts = player.attempts("judge the dice")
    try:
        while not (finding := two_dice_so_far(player.rolls, states, ENOUGH_TWO_DICE)):
            attempts.make(partial(player.play_for_dice, strategy))
    except (RuleNotTested, OutOfTime):
        player.runner.stop()
        if not (finding := two_dice_so_far(player.rolls, states, enough=0)):
            raise
    player.findings.add(finding)


def two_dice_so_far(rolls: Rolls, states: list[Box], enough: int) -> Finding | None:
    fault = partial(Finding, Kind.FAULT, "two-dice")
    for high in states:
        if impossible := set(rolls.totals[high]) - set(dice.TWO_DICE):
            total, levers = min(impossible), listed(sorted(high))
            why = f"It rolled {total} with {levers} open, when it must roll two dice."
            return fault(why, rolls.example(high, total))
    sample = [total for high in states for total in rolls.after_the_first[high]]
    if dice.are_unfair(sample, dice.TWO_DICE):
        why = "These are not two fair dice. It must roll each die on its own, then add them:"
        return fault(why + dice.tally(sample, dice.TWO_DICE))
    every_roll = [total for high in states for total in rolls.totals[high]]
    unseen = set(dice.TWO_DICE) - set(every_roll)
    if unseen and len(sample) >= ENOUGH_FOR_EVERY_TOTAL:
        why = f"It never rolled {listed(sorted(unseen))}, but two dice must give every total:"
        return fault(why + dice.tally(every_roll, dice.TWO_DICE))
    if len(sample) >= enough and dice.are_two_dice(sample) and not unseen:
        return Finding(Kind.HELD, "two-dice")
    return None
