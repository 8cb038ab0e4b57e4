"""The rules of RWX, its coach and its pretty mode."""

import random
from collections import defaultdict
from functools import cache
from itertools import permutations

import pytest

import RWXGame as rwx
from helpers import TARGET, in_process, typed
from models import rwx_hint
from referee.transcripts.format import read
from tools.checkout import TRANSCRIPTS

TARGETS = ["".join(digits) for digits in permutations("0123456789", 3)]
FULL_TABLE = [rwx.Entry(letter * 3, 9000 - 1000 * place) for place, letter in enumerate("ABCDE")]


@pytest.mark.parametrize(
    ("guess", "hint"),
    [("456", "W"), ("145", "R"), ("415", "X"), ("243", "RX"), ("213", "RXX"), ("231", "XXX")],
)
def test_a_hint_has_every_r_before_any_x(guess, hint):
    assert rwx.hint(guess, "123") == hint


@pytest.mark.parametrize(
    ("tries", "score"), [(1, 10000), (2, 9000), (8, 4782.97), (22, 1094.19), (23, 1000)]
)
def test_each_try_costs_a_tenth_down_to_the_floor(tries, score):
    assert rwx.score_for(tries) == score


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("nam", "NAM"),
        ("жук", "ЖУК"),
        ("山田花", "山田花"),
        ("zoe\u0308", "ZOË"),
        ("\u01f0ab", ""),  # its capital takes two characters
        ("ßßß", ""),
        ("ßa", ""),  # three capitals, but two letters
        ("ab", ""),
        ("abcd", ""),
        ("a-b", ""),
        ("ab²", ""),
    ],
)
def test_a_name_is_three_letters_in_capitals(text, name):
    assert rwx.as_name(text) == name


def test_a_place_takes_a_free_row_or_more_than_fifth_place():
    assert rwx.earns_place(1000, FULL_TABLE[:4])
    assert rwx.earns_place(5000.01, FULL_TABLE)
    assert not rwx.earns_place(5000, FULL_TABLE)


def test_a_new_equal_score_goes_below_and_fifth_place_drops_out():
    names = [name for name, _ in rwx.ranked([*FULL_TABLE, rwx.Entry("ABC", 8000)])]
    assert names == ["AAA", "BBB", "ABC", "CCC", "DDD"]


def test_all_720_targets_come_up():
    rng = random.Random(1)
    assert {rwx.draw_target(rng) for _ in range(10_000)} == set(TARGETS)


def guesses_needed(hints, fits):
    """Follow the coach down every branch, and return the tries that each target takes."""
    count, guess = rwx.best_guess(hints)
    assert count == len(fits) and len(hints) < 7
    groups = defaultdict(list)
    for target in fits:
        groups[rwx_hint(guess, target)].append(target)
    needed = [len(hints) + 1] * len(groups.pop("RRR", []))
    for hint, group in groups.items():
        needed += guesses_needed({**hints, guess: hint}, group)
    return needed


def test_the_coach_solves_every_target_within_its_budget(monkeypatch):
    monkeypatch.setattr(rwx, "hint", cache(rwx.hint))  # the same hints, sooner
    needed = guesses_needed({}, TARGETS)
    assert len(needed) == 720
    assert sum(needed) <= 3620
    assert max(needed) <= 7


def test_the_advice_depends_on_the_hints_and_not_on_the_target(tmp_path):
    # The targets are 187 and 980, and 456 gets a W from both.
    first, second = (
        in_process(rwx, ["--coach", "--seed", seed, "--scores", tmp_path / "s"], typed("456"))
        for seed in (1, 2)
    )
    assert first == second
    assert "Coach: 210 targets fit, try " in first.out


def test_pretty_has_no_colour_on_a_pipe(tmp_path):
    options = ["--pretty", "--seed", 1, "--scores", tmp_path / "s"]
    assert "Your current hint is: R\n\n" in in_process(rwx, options, typed(TARGET[0] + "23")).out


def test_pretty_is_the_published_text_with_only_its_spacing_changed(tmp_path):
    published = read(TRANSCRIPTS / "rwx/published-three-games.txt")
    keys = typed(*(line.typed for line in published.dialogue if line.typed is not None))
    outputs = []
    for flags in [], ["--pretty"]:
        (tmp_path / "s").write_text(published.before["high_scores.txt"])
        options = [*flags, "--seed", 160203857, "--scores", tmp_path / "s"]
        outputs.append(in_process(rwx, options, keys).out)
    plain, pretty = ([line.split() for line in out.splitlines() if line] for out in outputs)
    assert outputs[0] != outputs[1]
    assert plain == pretty
