"""Whether dice are fair, with a known chance of a false alarm: see docs/chance.md."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

Odds = Mapping[int, float]  # the chance of each total

ONE_DIE = dict.fromkeys(range(1, 7), 1 / 6)
TWO_DICE = {total: (6 - abs(total - 7)) / 36 for total in range(2, 13)}
DECISIVE = math.log(1_000_000)


def log_chance(rolls: Sequence[int], odds: Odds) -> float:
    return sum(math.log(odds[roll]) for roll in rolls)


def log_chance_if_even(rolls: Sequence[int], odds: Odds) -> float:
    """The log of the rolls' chance if every total were equally likely, as in one draw."""
    return -len(rolls) * math.log(len(odds))


def log_chance_if_loaded(rolls: Sequence[int], odds: Odds) -> float:
    """The log of the rolls' chance with loaded dice, each predicted from those before it."""
    seen: Counter[int] = Counter()
    total = 0.0
    for index, roll in enumerate(rolls):
        total += math.log((seen[roll] + 0.5) / (index + 0.5 * len(odds)))
        seen[roll] += 1
    return total


def are_unfair(rolls: Sequence[int], odds: Odds) -> bool:
    """Whether even or loaded dice explain the rolls a million times better than fair ones.

    By Ville's inequality fair dice ever get that far at most once in a million
    for each of the two rivals, however often we look and whenever we stop.
    """
    rival = max(log_chance_if_even(rolls, odds), log_chance_if_loaded(rolls, odds))
    return rival - log_chance(rolls, odds) >= DECISIVE


def are_two_dice(rolls: Sequence[int]) -> bool:
    """Whether two dice explain the rolls a million times better than one draw from 2-12."""
    return log_chance(rolls, TWO_DICE) - log_chance_if_even(rolls, TWO_DICE) >= DECISIVE


def tally(rolls: Sequence[int], odds: Odds) -> str:
    rows = {
        "total": list(odds),
        "rolled": [rolls.count(total) for total in odds],
        "if fair": [round(chance * len(rolls)) for chance in odds.values()],
    }
    return "".join(f"\n{title:>11}" + "".join(f"{n:5}" for n in row) for title, row in rows.items())
