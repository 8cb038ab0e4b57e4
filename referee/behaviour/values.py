"""When two values are the same, and when they are surely not."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from referee.judging.printed_text import amount

SMALL_GAP = Decimal("0.0001")  # between a fraction and its rounding: in itself, and as a share
NOISE = Decimal("1e-6")  # of a number's size: what a float can be out by
TRUTHS = {"true", "false"}
MOST_SOUGHT = 10  # values to look for among all the others, which keeps the work linear


def is_number(value: str) -> bool:
    return value[-1].isdecimal()


def decimals(number: str) -> int:
    return len(number.lower().partition("e")[0].partition(".")[2])


def last_place(number: str) -> Decimal:
    """What a number's last digit is worth."""
    return Decimal(1).scaleb(int(amount(number).as_tuple().exponent))


def leading_zeros(number: str) -> int:
    return len(re.findall(r"^\D*(0*)(?=\d)", number)[0]) if number.lstrip("-")[0] != "." else 0


def is_rounded(longer: str, shorter: str) -> bool:
    """Whether the second number is the first with fewer digits. A tie may go either way."""
    gap = abs(amount(shorter) - amount(longer))
    return last_place(longer) < last_place(shorter) and 2 * gap <= last_place(shorter)


def is_same(expected: str, printed: str) -> bool:
    """Rules `equal-numbers` and `last-digits`. A word must match letter by letter."""
    if expected == printed or not (is_number(expected) and is_number(printed)):
        return expected == printed
    longer, shorter = sorted([expected, printed], key=last_place)
    gap = abs(amount(shorter) - amount(longer))
    is_small = gap < SMALL_GAP * min(abs(amount(longer)), Decimal(1))
    is_close = is_small and is_rounded(longer, shorter)
    return (is_close or not gap) and leading_zeros(expected) == leading_zeros(printed)


def are_same(expected: Sequence[str], printed: Sequence[str], is_exact: bool = False) -> bool:
    if is_exact or len(expected) != len(printed):
        return expected == printed
    return all(map(is_same, expected, printed))


def rough(value: str) -> str:
    """A key under which to look a value up. Two values that are the same almost always share it."""
    return f"{amount(value):.2f}".replace("-0.00", "0.00") if is_number(value) else value


# --- For a contradiction: when two values are surely not the same ---


def may_be_same(expected: str, printed: str) -> bool:
    """Rule `ties`: whether two values may be one, rounded or written in two ways."""
    if not (is_number(expected) and is_number(printed)):
        is_a_truth_in_c = {expected, printed} & TRUTHS and {expected, printed} & {"0", "1"}
        return bool(is_a_truth_in_c) or expected == printed
    gap, longer = abs(amount(expected) - amount(printed)), min(expected, printed, key=last_place)
    is_noise = decimals(longer) >= 6 and gap <= min(NOISE * abs(amount(longer)), Decimal("0.005"))
    if is_noise or is_same(expected, printed):
        return True
    if "." not in expected and "e" not in printed:  # a whole number is not rounded
        return not gap
    by_decimals = {0: Decimal(0), 1: Decimal("0.05")}
    return gap <= max(by_decimals.get(decimals(n), last_place(n)) for n in (expected, printed))


def surely_absent(values: Iterable[str], others: Sequence[str], is_exact: bool) -> list[str]:
    """Some of the values that can be none of the others, each of which serves only once."""
    if is_exact:
        return list(Counter(values) - Counter(others))
    left, sought = Counter(map(comparable, others)), []
    for value in values:
        left[comparable(value)] -= 1
        if left[comparable(value)] < 0:
            sought.append(value)
    spare = [other for other in others if left[comparable(other)] > 0]
    spare += [part for other in spare if "," in other for part in other.split(",")]
    spare += numbers_in_pieces(others) if sought else []
    return [v for v in sought[:MOST_SOUGHT] if not any(may_be_same(v, other) for other in spare)]


def numbers_in_pieces(values: Sequence[str]) -> Iterator[str]:
    """What neighbouring whole numbers may add up to: 2 dollars and 5 cents, 1 234, 3 1/2 or 7/2."""
    for before, first, second in zip(["0", *values], values, values[1:]):
        if not (first.lstrip("-") + second).isdecimal():
            continue
        with_cents = [f"{first}.{second}", f"{first}.{second:0>2}"]
        yield from [first + second] if second[2:] else with_cents
        if amount(second):
            whole = amount(before) if is_number(before) else Decimal(0)
            fraction = amount(first) / amount(second)
            yield from (f"{n:f}" for n in (fraction, whole + fraction.copy_sign(whole)))


def comparable(value: str) -> Decimal | str:
    return amount(value) if is_number(value) else value


def in_other_units(values: Sequence[str]) -> list[str]:
    """The values, and each number with the other sign, as a percentage, or from cents."""
    numbers = [amount(value) for value in values if is_number(value)]
    return [*values, *(f"{other:f}" for n in numbers for other in (-n, n.scaleb(2), n.scaleb(-2)))]
