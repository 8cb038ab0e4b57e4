"""Which student --appeal names."""

import difflib
import unicodedata
from collections.abc import Mapping, Sequence

from referee.judging.printed_text import letters_of
from referee.reports.files import as_cell


class NoSuchStudent(Exception):
    """--appeal names nobody in the class, or more than one."""


def name_meant_by(given: str, names: Sequence[str], ids: Mapping[str, str]) -> str:
    """The submission that has this name in the CSV, or failing that this id."""

    def is_given(text: str) -> bool:
        return decomposed(given) in (decomposed(text), decomposed(as_cell(text)))

    found = list(filter(is_given, names)) or [name for name in ids if is_given(ids[name])]
    if len(found) == 1:
        return found[0]
    close = found or nearest(given, names)
    advice = f"; is it {' or '.join(map(repr, close))}?" if close else ""
    raise NoSuchStudent(f"--appeal {given!r} is not the name or id of one submission{advice}")


def nearest(given: str, names: Sequence[str]) -> list[str]:
    """The names most like this one, in any order of its words: Canvas has aliomar for Omar Ali."""
    words = decomposed(given).split()[:9]
    orders = [letters_of("".join(words[at:] + words[:at])) for at in range(len(words))]

    def likeness(name: str) -> float:
        letters = letters_of(decomposed(name))
        return max((difflib.SequenceMatcher(None, o, letters).ratio() for o in orders), default=0)

    return [name for name in sorted(names, key=likeness, reverse=True)[:3] if likeness(name) > 0.6]


def decomposed(text: str) -> str:
    """The text with each accent apart from its letter, however it was typed."""
    return unicodedata.normalize("NFD", text)
