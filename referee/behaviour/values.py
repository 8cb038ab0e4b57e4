"""When two values are the same. A number is compared as a number, and a word letter by letter."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

from referee.judging.numbers import amount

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


def is_same(expected: str, printed: str) -> bool:
    """Rule `number-forms`: 4 is 4.0, and a fraction may be rounded to two decimals or more."""
    if expected == printed or not (is_number(expected) and is_number(printed)):
        return expected == printed
    longer, shorter = sorted([expected, printed], key=last_place)
    gap = abs(amount(shorter) - amount(longer))
    if "." in expected and decimals(shorter) >= 2 and 2 * gap <= last_place(shorter):
        return True
    is_noise = gap <= NOISE * abs(amount(longer)) and gap < Decimal("0.005")
    return not gap or (decimals(longer) >= 6 and is_noise)  # as in 0.30000000000000004


def are_same(expected: Sequence[str], printed: Sequence[str]) -> bool:
    return len(expected) == len(printed) and all(map(is_same, expected, printed))


def left_over(expected: Sequence[str], printed: Sequence[str]) -> list[str] | None:
    """The printed values beside the expected ones, or None if those are not all there in order."""
    extra, found = [], 0
    for value in printed:
        if found < len(expected) and is_same(expected[found], value):
            found += 1
        else:
            extra.append(value)
    return extra if found == len(expected) else None


def rough(value: str) -> str:
    """A form in which to look a value up: the same value almost always has the same one."""
    return f"{amount(value):.2f}".replace("-0.00", "0.00") if is_number(value) else value


# --- For a contradiction: when two values are surely not the same ---


def may_be_same(expected: str, printed: str) -> bool:
    """Rule `ties`: whether two values may be one, rounded or written in two ways."""
    if not (is_number(expected) and is_number(printed)):
        is_a_truth_in_c = {expected, printed} & TRUTHS and {expected, printed} & {"0", "1"}
        return bool(is_a_truth_in_c) or expected == printed
    if "." not in expected and "e" not in printed:  # a whole number is not rounded
        return is_same(expected, printed)
    by_decimals = {0: Decimal(0), 1: Decimal("0.05")}
    margins = (by_decimals.get(decimals(n), last_place(n)) for n in (expected, printed))
    return abs(amount(expected) - amount(printed)) <= max(margins) or is_same(expected, printed)


def surely_absent(values: Iterable[str], others: Sequence[str], is_exact: bool) -> list[str]:
    """Some of the values that can be none of the others, each of which serves only once."""
    if is_exact:
        return list(Counter(values) - Counter(others))
    left, sought = Counter(map(plain, others)), []
    for value in values:
        left[plain(value)] -= 1
        if left[plain(value)] < 0:
            sought.append(value)
    spare = [other for other in others if left[plain(other)] > 0]
    spare += [part for other in spare if "," in other for part in other.split(",")]
    for whole, part in zip(others, others[1:]):  # 2 dollars and 5 cents are 2.05, and 1 234 is 1234
        if (whole.lstrip("-") + part).isdecimal():
            spare += (
                [f"{whole}.{part}", f"{whole}.{part:0>2}"] if part[2:] == "" else [whole + part]
            )
    return [v for v in sought[:MOST_SOUGHT] if not any(may_be_same(v, other) for other in spare)]


def plain(value: str) -> Decimal | str:
    return amount(value) if is_number(value) else value


def in_other_units(values: Sequence[str]) -> list[str]:
    """The values, and each number with the other sign, as a percentage, or from cents."""
    numbers = [amount(value) for value in values if is_number(value)]
    return [*values, *(f"{other:f}" for n in numbers for other in (-n, n.scaleb(2), n.scaleb(-2)))]
