"""The referee's own model of RWX's hints and scores, and a player built on it."""

from __future__ import annotations

import random
from decimal import Decimal
from functools import cache
from itertools import permutations

CODES = ["".join(digits) for digits in permutations("0123456789", 3)]
WRONG_HINTS = {"W", "R", "X", "RR", "RX", "XX", "RXX", "XXX"}
LAST_TRY = 23


@cache
def hint_for(guess: str, target: str) -> str:
    marks = ["R" if digit == target[i] else "X" for i, digit in enumerate(guess) if digit in target]
    return in_order("".join(marks)) or "W"


def in_order(hint: str) -> str:
    """The rules do not say whether an R comes before an X."""
    return "".join(sorted(hint))


def score_for(tries: int) -> Decimal:
    return round(max(10000 * Decimal("0.9") ** (tries - 1), Decimal(1000)), 2)


class Guesser:
    """Plays one game so as to win on a given try, or as soon after it as it can."""

    def __init__(self, rng: random.Random, win_on: int, repeats: bool = False) -> None:
        self.rng = rng
        self.win_on = win_on
        self.repeats = repeats  # whether to make the first guess again and again
        self.hints: list[tuple[str, str]] = []
        self.fits = CODES

    def guess(self) -> str:
        if not self.hints:
            return "012"  # a guess may start with 0
        if self.repeats:
            return self.hints[0][0]
        if len(self.hints) + 1 >= self.win_on and self.fits:
            return self.rng.choice(self.fits)
        # Bide time with guesses that cannot win, but that narrow the target or draw a new hint.
        seen = {in_order(hint) for _, hint in self.hints}
        near = ["".join(digits) for fit in self.fits[:1] for digits in permutations(fit)]
        safe = [code for code in [*self.rng.sample(CODES, 12), *near] if code not in self.fits]

        def worth(code: str) -> tuple[int, int]:
            hints = {hint_for(code, fit) for fit in self.fits[:: len(self.fits) // 12 + 1]}
            return len(hints), len(hints - seen)

        return max(safe, key=worth, default=self.hints[0][0])

    def learn(self, guess: str, hint: str) -> None:
        self.hints.append((guess, hint))
        hint = in_order(hint)
        self.fits = [code for code in self.fits if hint_for(guess, code) == hint]
