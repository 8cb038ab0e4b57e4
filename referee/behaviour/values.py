"""When two values are the same. A number is compared as a number, and a word letter by letter."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal

SIGN = r"(?:(?<![\w)-])-[$£€]?)?"  # not the dash of 1-10
FRACTION = r"(?:\.\d+)?(?:[eE][-+]?\d{1,3}(?!\w))?"
BARE_FRACTION = r"(?<![\w.])\.\d+"
NUMBER = rf"{SIGN}(?:\d+{FRACTION}|{BARE_FRACTION})"
GROUPED_NUMBER = rf"{SIGN}\d{{1,3}}(?:,\d{{3}})+(?!\d){FRACTION}"  # or else a list: 100,200
NOISE = Decimal("1e-6")  # of a number's size: what a float can be out by


def is_number(value: str) -> bool:
    return value[-1].isdecimal()


def amount(number: str) -> Decimal:
    return Decimal(re.sub("[$£€,]", "", number))


def decimals(number: str) -> int:
    return len(number.lower().partition("e")[0].partition(".")[2])


def last_place(number: str) -> Decimal:
    """What its last digit is worth."""
    return Decimal(1).scaleb(int(amount(number).as_tuple().exponent))


def is_same(expected: str, printed: str) -> bool:
    if expected == printed or not (is_number(expected) and is_number(printed)):
        return expected == printed
    longer, shorter = sorted([expected, printed], key=last_place)
    gap = abs(amount(shorter) - amount(longer))
    if decimals(shorter) >= 2 and 2 * gap <= last_place(shorter):  # it is the other one, rounded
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
