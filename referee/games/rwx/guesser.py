"""The referee's own model of RWX's hints and scores, and a player built on it."""

import random
from collections import defaultdict
from decimal import Decimal
from functools import cache, lru_cache
from itertools import permutations, product

# A set of codes, with one bit for each. A first-try win takes thousands of guesses to come by.
Codes = int

CODES = ["".join(digits) for digits in permutations("0123456789", 3)]
BITS = {code: 1 << index for index, code in enumerate(CODES)}
EVERY_CODE = sum(BITS.values())
WRONG_HINTS = {"W", "R", "X", "RR", "RX", "XX", "RXX", "XXX"}
LAST_TRY = 23


def hint_for(guess: str, target: str) -> str:
    marks = ["R" if digit == target[i] else "X" for i, digit in enumerate(guess) if digit in target]
    return in_order("".join(marks)) or "W"


@lru_cache
def in_order(hint: str) -> str:
    """The hint with its letters sorted. The rules do not say whether R comes before X."""
    return "".join(sorted(hint))


@cache
def score_for(tries: int) -> Decimal:
    return round(max(10000 * Decimal("0.9") ** (tries - 1), Decimal(1000)), 2)


@cache
def with_digit(digit: str, place: int) -> Codes:
    return sum(bit for code, bit in BITS.items() if code[place] == digit)


@cache
def targets_by_hint(guess: str) -> dict[str, Codes]:
    """For each hint that a wrong guess can get, the targets that give it."""
    by_mark = []
    for place, digit in enumerate(guess):
        anywhere, here = sum(with_digit(digit, i) for i in range(3)), with_digit(digit, place)
        by_mark.append([("R", here), ("X", anywhere - here), ("", EVERY_CODE - anywhere)])
    groups: dict[str, Codes] = defaultdict(int)
    for (a, first), (b, second), (c, third) in product(*by_mark):
        groups[in_order(a + b + c) or "W"] |= first & second & third
    return {hint: codes for hint, codes in groups.items() if hint in WRONG_HINTS}


def last_of(codes: Codes) -> str:
    return CODES[codes.bit_length() - 1]


class Habits:
    """What is known of one program's faults, so that its games can be won in spite of them."""

    def __init__(self) -> None:
        self.rng = random.Random(0)
        self.allowed = EVERY_CODE  # as guesses
        self.says: dict[str, set[str]] = {}  # for each true hint, what it has shown in its place
        self.is_truthful = True
        self.last_try = LAST_TRY  # as the program has it

    def note(self, earned: str, shown: str) -> None:
        self.says.setdefault(earned, set()).add(shown)
        self.is_truthful &= shown == earned

    def avoid_leading_zero(self) -> None:
        self.allowed = EVERY_CODE - with_digit("0", 0)

    def targets_for(self, guess: str, shown: str) -> Codes:
        if self.is_truthful:
            return targets_by_hint(guess).get(shown, 0)
        groups = targets_by_hint(guess).items()
        return sum(codes for hint, codes in groups if shown in self.says.get(hint, (hint,)))


class Guesser:
    """Plays one game so as to win on a given try, or as soon after it as it can."""

    def __init__(self, habits: Habits, win_on: int, first: str, repeats: bool = False) -> None:
        self.habits = habits
        self.win_on = win_on
        self.first = first if BITS.get(first, 0) & habits.allowed else "123"
        self.repeats = repeats  # whether to make the first guess again and again
        self.hints: list[str] = []
        self.fits = EVERY_CODE

    def guess(self) -> str:
        tries, allowed = len(self.hints) + 1, self.habits.allowed
        if tries == 1 or (self.repeats and tries < self.win_on):
            return self.first
        if tries >= self.win_on and self.fits & allowed:
            return last_of(self.fits & allowed)
        # Bide time with guesses that cannot win, but that narrow the target or draw a new hint.
        near = ["".join(digits) for digits in permutations(last_of(self.fits))]
        choices = [*self.habits.rng.sample(CODES, 12), *near]
        safe = [code for code in choices if BITS[code] & allowed & ~self.fits]

        def worth(code: str) -> tuple[int, int]:
            hints = {hint for hint, codes in targets_by_hint(code).items() if codes & self.fits}
            return len(hints), len(hints.difference(self.hints))

        return max(safe, key=worth, default=self.first)

    def may_be_right(self, guess: str) -> bool:
        return bool(BITS[guess] & self.fits)

    def learn(self, guess: str, hint: str) -> None:
        self.hints.append(in_order(hint))
        self.fits &= self.habits.targets_for(guess, in_order(hint))
