"""Fair dice are told from unfair ones, with a known chance of a false alarm."""

import math
import random
from functools import cache, partial
from itertools import cycle

import pytest

from referee.games.shutbox import dice
from referee.games.shutbox.game import Roll
from referee.games.shutbox.model import FULL_BOX, HIGH, best_move
from referee.games.shutbox.player import MOST_GAMES
from referee.games.shutbox.rolls import Rolls
from referee.games.shutbox.rules import one_die_so_far, two_dice_so_far
from referee.judging.findings import Kind


def rolls(seed, count, draw):
    rng = random.Random(seed)
    return [draw(rng.randint) for _ in range(count)]


@pytest.mark.parametrize(
    ("draw", "is_fair"),
    [
        (lambda draw: draw(1, 6) + draw(1, 6), True),
        (lambda draw: draw(2, 12), False),
        (lambda draw: 2 * draw(1, 6), False),
        (lambda draw: draw(1, 5) + draw(1, 5), False),
    ],
)
def test_fair_dice_are_told_from_unfair_ones(draw, is_fair):
    for seed in range(20):
        assert dice.are_unfair(rolls(seed, 400, draw), dice.TWO_DICE) is not is_fair


def test_a_rival_explanation_is_a_true_probability():
    """Which is all that the bound on false alarms needs of it."""
    games = [[a, b, c] for a in dice.TWO_DICE for b in dice.TWO_DICE for c in dice.TWO_DICE]
    for rival in dice.log_chance_if_even, dice.log_chance_if_loaded:
        assert sum(math.exp(rival(game, dice.TWO_DICE)) for game in games) == pytest.approx(1)


def test_dropping_repeated_games_at_most_triples_the_chance_of_a_false_alarm():
    @cache
    def likeliest_game(box):
        odds = dice.TWO_DICE if box & HIGH else dice.ONE_DIE
        after = ((chance, best_move(box, roll)) for roll, chance in odds.items())
        return max(p * (likeliest_game(box - set(m)) if m else 1) for p, m in after) if box else 1

    assert (1 - likeliest_game(FULL_BOX)) ** -MOST_GAMES < 3


def rolls_until_a_verdict(high, totals, verdict_so_far):
    """From dice that give just these totals, again and again in this order."""
    log = Rolls()
    for made, total in enumerate(cycle(totals), start=1):
        log.add([Roll(HIGH, 7, ""), Roll(high, total, "")], may_be_a_repeat=False)
        if finding := verdict_so_far(log):
            return made, finding
    return None


def test_a_missing_face_fails_only_when_a_fair_die_would_hide_it_less_than_once_in_two_million(
    monkeypatch,
):
    monkeypatch.setattr(dice, "are_unfair", lambda rolls, odds: False)  # which has its own bound
    made, finding = rolls_until_a_verdict(frozenset(), [1, 2, 3, 4, 5], one_die_so_far)
    assert finding.kind is Kind.FAULT and 6 * (5 / 6) ** made < 1 / 2_000_000


def test_a_missing_total_fails_only_when_fair_dice_would_hide_it_as_rarely(monkeypatch):
    monkeypatch.setattr(dice, "are_unfair", lambda rolls, odds: False)
    verdict = partial(two_dice_so_far, states=[HIGH], enough=10**6)
    made, finding = rolls_until_a_verdict(HIGH, range(3, 13), verdict)
    assert "never rolled 2," in finding.words and 2 * (35 / 36) ** made < 1 / 2_000_000
