"""When two values are the same, and when they are surely not. Between those lies a doubt."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

from referee.judging.printed_text import amount

DECIMAL_COMMA = re.compile(r"(?<![\d,(\[])(-?\d+),(\d+)(?!,?\d)")  # not in 1,2,3 or (1,2)
SMALL_GAP = Decimal("0.0001")  # between a fraction and its rounding: in itself, and as a share
FLOAT_ERROR = Decimal("1e-6")  # what a float can be out by, as a share of its size
HALF_A_CENT = Decimal("0.005")
TRUTHS = {"true", "false"}
MOST_SOUGHT = 10  # values to look for among all the others, which keeps the work linear


def is_number(value: str) -> bool:
    return value[-1].isdecimal()


def decimals(number: str) -> int:
    """How many digits a number has after its point."""
    return len(number.lower().partition("e")[0].partition(".")[2])


def last_place(number: str) -> Decimal:
    """What a number's last digit is worth."""
    return Decimal(1).scaleb(int(amount(number).as_tuple().exponent))


def leading_zeros(number: str) -> int:
    """How many zeros a number could do without at its front: one for 07, and none for 0.7."""
    if number.lstrip("-").startswith("."):
        return 0
    return len(re.findall(r"^\D*(0*)(?=\d)", number)[0])


def is_minus_zero(number: str) -> bool:
    """Whether a number is a whole zero with a minus, which may belong to more, as in -0:30."""
    return "." not in number and amount(number).is_zero() and amount(number).is_signed()


def lookup_key(value: str) -> str:
    """A key under which to look a value up. Two values that are the same almost always share it."""
    return f"{amount(value):.2f}".replace("-0.00", "0.00") if is_number(value) else value


# --- For a pass: when two values are the same ---


def is_rounded(longer: str, shorter: str) -> bool:
    """Whether the second number is the first with fewer digits. A tie may go either way."""
    gap = abs(amount(shorter) - amount(longer))
    return last_place(longer) < last_place(shorter) and 2 * gap <= last_place(shorter)


def is_same(expected: str, printed: str) -> bool:
    """Rules `equal-numbers` and `last-digits`. A word must match letter by letter."""
    if expected == printed or not (is_number(expected) and is_number(printed)):
        return expected == printed
    if leading_zeros(expected) != leading_zeros(printed):
        return False
    if is_minus_zero(expected) != is_minus_zero(printed):
        return False
    longer, shorter = sorted([expected, printed], key=last_place)
    gap = abs(amount(shorter) - amount(longer))
    is_small = gap < SMALL_GAP * min(abs(amount(longer)), Decimal(1))
    return gap == 0 or (is_small and is_rounded(longer, shorter))


def are_same(expected: Sequence[str], printed: Sequence[str], exact_numbers: bool = False) -> bool:
    if exact_numbers or len(expected) != len(printed):
        return expected == printed
    return all(map(is_same, expected, printed))


# --- For a contradiction: when two values are surely not the same ---


def may_be_same(expected: str, printed: str) -> bool:
    """Rule `ties`: whether two values may be one, rounded or written in two ways."""
    if not (is_number(expected) and is_number(printed)):
        both = {expected, printed}
        is_a_truth_as_c_prints_it = bool(both & TRUTHS) and bool(both & {"0", "1"})
        return is_a_truth_as_c_prints_it or expected == printed
    if is_same(expected, printed) or differ_by_float_error(expected, printed):
        return True
    gap = abs(amount(expected) - amount(printed))
    if "." not in expected and "e" not in printed:  # a whole number is not rounded
        return gap == 0
    return gap <= max(leeway_of(expected), leeway_of(printed))


def differ_by_float_error(expected: str, printed: str) -> bool:
    longer = min(expected, printed, key=last_place)
    gap = abs(amount(expected) - amount(printed))
    return decimals(longer) >= 6 and gap <= min(FLOAT_ERROR * abs(amount(longer)), HALF_A_CENT)


def leeway_of(number: str) -> Decimal:
    """How far a number may be from the right one, if it was only rounded in another way."""
    if decimals(number) == 0:
        return Decimal(0)
    if decimals(number) == 1:
        return Decimal("0.05")
    return last_place(number)


def surely_absent(
    values: Iterable[str], others: Sequence[str], exact_numbers: bool = False
) -> list[str]:
    """Some of the values that can be none of the others, each of which serves only once."""
    if exact_numbers:
        return list(Counter(values) - Counter(others))
    unused = Counter(map(amount_or_word, others))
    sought = []  # those with no equal among the others
    for value in values:
        unused[amount_or_word(value)] -= 1
        if unused[amount_or_word(value)] < 0:
            sought.append(value)
    if not sought:
        return []
    spare = [other for other in others if unused[amount_or_word(other)] > 0]
    spare += [part for other in spare if "," in other for part in other.split(",")]  # 100,200
    spare += numbers_in_pieces(others)
    sought = sought[:MOST_SOUGHT]
    return [value for value in sought if not any(may_be_same(value, other) for other in spare)]


def amount_or_word(value: str) -> Decimal | str:
    return amount(value) if is_number(value) else value


def numbers_in_pieces(values: Sequence[str]) -> list[str]:
    """Rule `other-forms`: the numbers that neighbouring whole numbers may spell together."""
    numbers = []
    for before, first, second in zip(["0", *values], values, values[1:]):
        if not (first.lstrip("-") + second).isdecimal():
            continue
        if len(second) > 2:
            numbers.append(first + second)  # 1 234
        else:
            numbers += [f"{first}.{second}", f"{first}.{second:0>2}"]  # 2 dollars and 5 cents
        if amount(second) != 0:
            fraction = amount(first) / amount(second)  # 7/2
            whole = amount(before) if is_number(before) else Decimal(0)  # 3 1/2
            numbers += [f"{fraction:f}", f"{whole + fraction.copy_sign(whole):f}"]
    return numbers


def in_other_units(values: Sequence[str]) -> list[str]:
    """The values, and each number with the other sign, as a percentage, or from cents."""
    forms = list(values)
    for number in map(amount, filter(is_number, values)):
        forms += [f"{-number:f}", f"{number.scaleb(2):f}", f"{number.scaleb(-2):f}"]
    return forms
