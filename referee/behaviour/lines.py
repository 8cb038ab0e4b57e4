"""One line of a dialogue, taken apart into its words and its values."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from referee.behaviour.values import is_number, lookup_key
from referee.judging.printed_text import NUMBER, in_usual_characters, visible

# Superscripts, subscripts, fractions and circled digits. They are symbols, though \w matches them.
NUMBER_SIGNS = "²³¹¼-¾⁰⁴-⁹₀-₉⅐-⅟①-⑳"
WORD = rf"[^\W\d_{NUMBER_SIGNS}]+"
TOKEN = re.compile(rf"{NUMBER}|{WORD}|\S")
LETTER = r"[^\W\d_]"
CHOICE = re.compile(  # the start or the end of one choice in a menu
    rf"(?<![\w.])(?:\d\d?|{LETTER})(?: ?[.):\]>|]| [-=])[-=> ]*{LETTER}"  # "2) Add", "[ b ] add"
    rf"|\b\d\d?[-=]{LETTER}"  # "2-Add"
    r"|^ *\d\d? +[A-Z]"  # "2 Add"
    rf"|\b\d\d? (?:to|for) {LETTER}"  # "Press 2 to add"
    r"|[(\[] ?\d\d? ?[)\]]$"  # "Add (2)"
    rf"|[①-⑳] ?{LETTER}"
)
NO_VALUE = {"None", "null", "undefined"}  # what a language prints where there is none
# How a value stands in a line's outline. No line on the screen holds these characters.
NUMBER_PLACE, WORD_PLACE = "\0", "\1"
ANY_PLACE = f"[{NUMBER_PLACE}{WORD_PLACE}]"  # a pattern for either


class Role(Enum):
    """What a line is to its reply. Only TEXT has to match the recording."""

    TEXT = auto()
    FRAME = auto()  # a menu, a divider, or a prompt that is known to say nothing more
    ASIDE = auto()  # a remark, a pause or the like; it never varies, but may stand for a message
    PROMPT = auto()  # a recorded prompt, or one in the program's own words that may hold a message


class ParsedLine(NamedTuple):
    """A line such as "Half of 7: 3.50", whose parts are given as examples."""

    raw: str  # as printed, with its line end if it has one
    seen: str  # what stays on the screen, in the usual characters
    message: str  # "halfof": what it shares with the other lines that one statement prints
    values: tuple[str, ...] = ()  # "7" and "3.50"
    written_values: tuple[str, ...] = ()  # the same, but with any decimal comma left as it is
    words: tuple[str, ...] = ()  # "half" and "of"
    outline: str = ""  # the line in lower case, with a mark in the place of each value
    typed_values: frozenset[str] = frozenset()  # "7", if that was an answer
    typed_symbols: frozenset[str] = frozenset()  # within any answer so far
    # The rest is filled in for a printed line, as more is learnt about it.
    meaning: str | None = None  # the exercise's message that it is, if any
    role: Role = Role.TEXT
    is_steady: bool = False  # whether the program always prints it in this place

    @property
    def shown(self) -> str:
        """The line as a report quotes it."""
        return as_printed(self.raw.removesuffix("\n"))

    @property
    def summary(self) -> tuple[str, ...]:
        """A key that two lines share if they have one message and about the same values."""
        return self.message, *map(lookup_key, self.values)

    @property
    def symbols(self) -> str:
        """The line's symbols in their order, with a 0 for each value."""
        return re.sub(ANY_PLACE, "0", re.sub(rf"{WORD}|\s", "", self.outline))

    @property
    def word_order(self) -> tuple[bool, ...]:
        """True for each run of words and False for each run of values, from left to right.

        This tells "7 is prime" from "Is prime: 1".
        """
        tokens = re.findall(f"{ANY_PLACE}|{WORD}", self.outline)
        return tuple(is_a_word for is_a_word, _ in groupby(tokens, str.isalnum))

    @property
    def is_picture(self) -> bool:
        return not self.values and not self.words

    @property
    def is_a_bare_prompt(self) -> bool:
        """Whether the line is only a sign to type after, such as "> "."""
        return self.is_picture and not self.raw.endswith("\n")

    @property
    def word_values(self) -> tuple[str, ...]:
        return tuple(value for value in self.values if not is_number(value))

    @property
    def choices(self) -> int:
        """How many choices of a menu the line seems to offer. "1) Add 2) Quit" offers two."""
        if not self.words or self.word_values:
            return 0
        count = len(CHOICE.findall(self.seen))
        has_other_numbers = len(self.values) > count
        return 0 if has_other_numbers else count

    def values_to_compare(self, exact_numbers: bool) -> list[str]:
        """The line's values. With --exact-numbers, each number is just as it is written."""
        pairs = zip(self.values, self.written_values)
        return [
            written if exact_numbers and is_number(value) else value for value, written in pairs
        ]


Lines = Sequence[ParsedLine]


class Pairing(NamedTuple):
    pairs: list[tuple[ParsedLine, ParsedLine]]  # an expected line, and its printed partner
    missing: list[ParsedLine]  # the expected lines with no partner
    extra: list[ParsedLine]  # the printed lines with none


def pair_up(expected: Lines, printed: Lines, key: Callable[[ParsedLine], Hashable]) -> Pairing:
    """Give each expected line the first free printed line with the same key, wherever that is."""
    free_places: dict[Hashable, deque[int]] = defaultdict(deque)
    for place, line in enumerate(printed):
        free_places[key(line)].append(place)
    pairs, missing, taken = [], [], set()
    for line in expected:
        if places := free_places[key(line)]:
            place = places.popleft()
            pairs.append((line, printed[place]))
            taken.add(place)
        else:
            missing.append(line)
    extra = [line for place, line in enumerate(printed) if place not in taken]
    return Pairing(pairs, missing, extra)


def values_in(lines: Iterable[ParsedLine]) -> list[str]:
    return [value for line in lines for value in line.values]


def with_neighbours(lines: Lines, place: int) -> Lines:
    """The line at this place, with the one above it and the one below."""
    return lines[max(place - 1, 0) : place + 2]


def lines_of(text: str) -> list[str]:
    """A text's lines, each with its line end if it has one."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def indents(rows: Iterable[str]) -> list[int]:
    return [len(row) - len(row.lstrip()) for row in rows]


def on_screen(raw: str) -> str:
    """A line as it is compared: with one kind of minus sign, and each symbol in its column."""
    return in_usual_characters(visible(raw)).replace("\u2212", "-").expandtabs()


def as_printed(text: str) -> str:
    """A text for a person to read: in the program's own characters, but without its colours."""
    return "\n".join(visible(line).expandtabs() for line in text.split("\n"))


def words_in(text: str) -> list[str]:
    return [word for line in lines_of(text) for word in re.findall(WORD, on_screen(line))]
