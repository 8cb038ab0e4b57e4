"""How a printed number is read, in a game or in a recorded exercise."""

from __future__ import annotations

import re
from decimal import Decimal

SIGN = r"(?:(?<![\w)-])-[$£€]?)?"  # not the dash of 1-10
FRACTION = r"(?:\.\d+)?(?:[eE][-+]?\d{1,3}(?!\w))?"
PLAIN_NUMBER = rf"{SIGN}(?:\d+{FRACTION}|(?<![\w.])\.\d+)"
GROUPED_NUMBER = rf"{SIGN}\d{{1,3}}(?:,\d{{3}})+(?!\d){FRACTION}"  # or else a list: 100,200
NUMBER = f"{GROUPED_NUMBER}|{PLAIN_NUMBER}"


def amount(number: str) -> Decimal:
    return Decimal(re.sub("[$£€,]", "", number))


def whole_number(written: str) -> str | None:
    """The plain form of a short whole number, such as "8" for "08.0"; None for anything else."""
    is_number = len(written) < 20 and re.fullmatch(NUMBER, written)
    return (
        str(int(amount(written))) if is_number and amount(written) == int(amount(written)) else None
    )
