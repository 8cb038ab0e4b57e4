"""How printed text and numbers are read, in a game or in a recorded exercise."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal

SIGN = r"(?:(?<![\w)-])-[$£€]?)?"  # not the dash of 1-10
FRACTION = r"(?:\.\d+)?(?:[eE][-+]?\d{1,3}(?!\w))?"
PLAIN_NUMBER = rf"{SIGN}(?:\d+{FRACTION}|(?<![\w.])\.\d+)"
GROUPED_NUMBER = rf"{SIGN}\d{{1,3}}(?:,\d{{3}})+(?!\d){FRACTION}"  # or else a list: 100,200
NUMBER = f"{GROUPED_NUMBER}|{PLAIN_NUMBER}"
CONTROL_CODE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)"
    r"|\x1b[ -/]*[0-~]|[\0-\x08\x0b-\x1f\x7f]"
)


def letters_of(words: str) -> str:
    return re.sub(r"[\W\d_]+", "", words).casefold()


def visible(raw: str) -> str:
    """What is left of a printed line on the screen, with its indentation."""
    parts = [CONTROL_CODE.sub("", part).rstrip() for part in raw.split("\r")]
    return unicodedata.normalize("NFKC", next((p for p in reversed(parts) if p), ""))


def amount(number: str) -> Decimal:
    return Decimal(re.sub("[$£€,]", "", number))


def whole_number(written: str) -> str | None:
    """The plain form of a short whole number, such as "8" for "08.0"; None for anything else."""
    is_number = len(written) < 20 and re.fullmatch(NUMBER, written)
    is_whole = is_number and amount(written) == int(amount(written))
    return str(int(amount(written))) if is_whole else None
