"""The referee's own model of Shut the Box, and how to play it well."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations

from referee.games.shutbox import dice

Box = frozenset[int]  # the open levers
Picks = Sequence[int]

FULL_BOX = frozenset(range(1, 10))
HIGH = frozenset({7, 8, 9})


@cache
def moves(box: Box, roll: int) -> list[Picks]:
    """The legal moves, fewest levers first. Five levers add up to more than any roll."""
    sizes = range(1, 5)
    return [m for size in sizes for m in combinations(sorted(box), size) if sum(m) == roll]


@cache
def chance(box: Box) -> float:
    odds = dice.TWO_DICE if box & HIGH else dice.ONE_DIE
    bests = ((p, best_move(box, roll)) for roll, p in odds.items())
    return sum(p * chance(box - set(best)) for p, best in bests if best) if box else 1.0


@cache
def best_move(box: Box, roll: int) -> Picks | None:
    return max(moves(box, roll), key=lambda move: chance(box - set(move)), default=None)


def low_move(box: Box, roll: int) -> Picks | None:
    """A move that leaves 7, 8 and 9 open."""
    return next(iter(moves(box - HIGH, roll)), None)


def listed(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, numbers))


def drawn(box: Box) -> str:
    return "".join(str(lever) if lever in box else "-" for lever in range(1, 10))
