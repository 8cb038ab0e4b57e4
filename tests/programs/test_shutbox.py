"""The rules of Shut the Box, and its coach."""

import random
from fractions import Fraction
from functools import cache

import pytest

import shutbox
from helpers import in_process, typed


def test_shut_levers_show_as_dashes():
    assert shutbox.picture(frozenset({2, 3, 4, 6, 7, 8})) == "-234-678-"


@pytest.mark.parametrize(("levers", "dice"), [({7}, 2), ({8}, 2), ({9}, 2), (range(1, 7), 1)])
def test_one_die_only_once_seven_eight_and_nine_are_shut(levers, dice):
    assert shutbox.dice_to_roll(frozenset(levers)) == dice


@pytest.mark.parametrize(
    ("picks", "legal"),
    [
        ([6], True),
        ([4, 2], True),
        ([], False),
        ([4], False),
        ([4, 3], False),
        ([3, 3], False),
        ([6, 6], False),
        ([1, 5], False),
        ([6, 0], False),
    ],
)
def test_picks_are_open_different_and_add_up(picks, legal):
    assert shutbox.is_legal(picks, frozenset({2, 3, 4, 5, 6}), roll=6) is legal


def test_a_die_follows_the_seed_formula():
    ours, formula = random.Random(7), random.Random(7)
    expected = [int(formula.random() * 6) + 1 for _ in range(100)]
    assert [shutbox.roll_die(ours) for _ in range(100)] == expected


def test_a_number_of_thousands_of_digits_is_judged_by_its_value():
    zeros = "0" * 5000
    result = in_process(shutbox, ["--seed", 39], typed(zeros + "1", zeros + "5", "1" + zeros))
    assert result.out.endswith("1234-6789\nYou rolled: 5\nHow many levers to flip: Game Over\n")
    assert result.err == ""


@cache
def exact_chance(box):
    """Top down, in fractions, on a bit mask: nothing in common with the coach's own method."""
    if box == 0:
        return Fraction(1)
    if box >> 6:
        odds = {roll: Fraction(6 - abs(roll - 7), 36) for roll in range(2, 13)}
    else:
        odds = {roll: Fraction(1, 6) for roll in range(1, 7)}
    return sum(p * max(outcomes(box, roll), default=0) for roll, p in odds.items())


def outcomes(box, roll):
    return [exact_chance(box & ~move) for move in masks_adding_to(roll) if box & move == move]


@cache
def masks_adding_to(roll):
    return [mask for mask in range(512) if sum(levers_in(mask)) == roll]


def levers_in(mask):
    return frozenset(bit + 1 for bit in range(9) if mask >> bit & 1)


def test_best_play_wins_exactly_2840041_games_in_38263752():
    chance = Fraction(shutbox.win_chances()[frozenset(range(1, 10))], shutbox.CERTAIN)
    assert chance == exact_chance(511) == Fraction(2840041, 38263752)


def test_the_coach_names_a_best_move_and_its_chance_for_every_box_and_roll():
    chances = shutbox.win_chances()
    for box in range(1, 512):
        assert Fraction(chances[levers_in(box)], shutbox.CERTAIN) == exact_chance(box)
        for roll in range(1, 13):
            line = shutbox.advice(levers_in(box), roll, chances)
            if not outcomes(box, roll):
                assert line == f"Coach: no levers add up to {roll}"
                continue
            names, figure = line.removeprefix("Coach: flip ").split(" (")
            picks = [int(name) for name in names.split()]
            assert picks == sorted(levers_in(box) & set(picks)) and sum(picks) == roll
            best = max(outcomes(box, roll))
            assert exact_chance(box - sum(1 << pick - 1 for pick in picks)) == best
            assert figure == f"{float(best):.2%} to win)"
