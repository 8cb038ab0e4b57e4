"""When two values are the same. A number is compared as a number, and a word letter by letter."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal

from referee.judging.numbers import amount

NOISE = Decimal("1e-6")  # of a number's size: what a float can be out by
TRUTHS = {"true", "false"}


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


def may_be_same(expected: str, printed: str) -> bool:
    """Rule `ties`: the same, out by one in a second decimal or a later one, or just not rounded."""
    if is_same(expected, printed):
        return True
    if not (is_number(expected) and is_number(printed) and "." in expected):
        return False
    units = [last_place(number) for number in (expected, printed) if decimals(number) >= 2]
    return abs(amount(expected) - amount(printed)) <= max(
        last_place(expected) / 2, *units, Decimal(0)
    )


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
