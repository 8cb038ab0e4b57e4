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
# A soft hyphen, the spaces and joiners of no width, and the selectors of an emoji's style.
INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff]")
# Unicode's tags for a character that is only another shape of some others.
LOOK_ALIKES = {"<compat>", "<font>", "<noBreak>", "<wide>", "<narrow>", "<small>", "<square>"}
LOOK_ALIKES |= {"<vertical>", "<initial>", "<medial>", "<final>", "<isolated>"}


def letters_of(words: str) -> str:
    return re.sub(r"[\W\d_]+", "", words).casefold()


def visible(raw: str) -> str:
    """What is left of a printed line on the screen, with its indentation."""
    parts = [CONTROL_CODE.sub("", part).rstrip() for part in raw.split("\r")]
    return next((part for part in reversed(parts) if part), "")


def in_usual_characters(text: str) -> str:
    """The text with one character for all those that a reader would take for the same.

    A wide comma becomes a comma, and a character that cannot be seen is dropped. A superscript, a
    subscript, a fraction sign and a circled digit stay as they are, since 5² is not 52.
    """
    if text.isascii():
        return text
    characters = unicodedata.normalize("NFD", INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", "".join(map(usual_form, characters))).rstrip()


def usual_form(character: str) -> str:
    kind, _, codes = unicodedata.decomposition(character).partition(" ")
    if kind not in LOOK_ALIKES:
        return character
    return "".join(usual_form(chr(int(code, 16))) for code in codes.split())


def amount(number: str) -> Decimal:
    return Decimal(re.sub("[$£€,]", "", number))


def whole_number(written: str) -> str | None:
    """The plain form of a short whole number, such as "8" for "08.0"; None for anything else."""
    is_number = len(written) < 20 and re.fullmatch(NUMBER, written)
    is_whole = is_number and amount(written) == int(amount(written))
    return str(int(amount(written))) if is_whole else None
