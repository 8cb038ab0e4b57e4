"""Which student --appeal names."""

import unicodedata
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from referee.judging.printed_text import letters_of
from referee.reports.files import as_cell

MOST_WORDS = 9  # of a name
MOST_SUGGESTED = 3
LEAST_LIKENESS = 0.6  # where 1 is the same name


class NoSuchStudent(Exception):
    """--appeal names nobody in the class, or more than one."""


def name_meant_by(given: str, names: Sequence[str], ids: Mapping[str, str]) -> str:
    """The submission that has this name in the CSV, or failing that this id."""
    found = [name for name in names if is_written_as(name, given)]
    if not found:
        found = [name for name, site_id in ids.items() if is_written_as(site_id, given)]
    if len(found) == 1:
        return found[0]
    close = found or nearest(given, names)
    advice = f"; is it {' or '.join(map(repr, close))}?" if close else ""
    raise NoSuchStudent(f"--appeal {given!r} is not the name or id of one submission{advice}")


def is_written_as(text: str, given: str) -> bool:
    """Whether the teacher gave this text, as it is or as the CSV has it."""
    return decomposed(given) in (decomposed(text), decomposed(as_cell(text)))


def nearest(given: str, names: Sequence[str]) -> list[str]:
    """The names most like this one, starting at any word of it: Canvas has aliomar for Omar Ali."""
    words = decomposed(given).split()[:MOST_WORDS]
    spellings = [letters_of("".join(words[first:] + words[:first])) for first in range(len(words))]

    def likeness(name: str) -> float:
        letters = letters_of(decomposed(name))
        ratios = [SequenceMatcher(None, spelling, letters).ratio() for spelling in spellings]
        return max(ratios, default=0)

    closest = sorted(names, key=likeness, reverse=True)[:MOST_SUGGESTED]
    return [name for name in closest if likeness(name) > LEAST_LIKENESS]


def decomposed(text: str) -> str:
    """The text with each accent apart from its letter, however it was typed."""
    return unicodedata.normalize("NFD", text)
