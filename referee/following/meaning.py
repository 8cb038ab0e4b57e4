"""The first step, understanding: which of a game's texts a line is, and with what values.

A line is compared by its letters alone, so case, spacing, punctuation and control codes make
no difference, and it may have a typo or two. Its values are cut out first and read apart:
they are never near matches.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from referee.judging.negation import is_denied, opposites_of
from referee.judging.printed_text import in_usual_characters, letters_of, visible
from referee.terminal.listening import USUAL_REPLY

MOST_TYPOS = 2  # in a line that is still the same line
LONGEST_LINE = 400  # characters; a longer line is never taken for a near match
LONGEST_VALUE = 9  # in letters
DIGITS = re.compile(r"(?:(?<=\s)-)?[0-9](?:(?:\W|_)*[0-9])*")  # digits with no letter between
# Where one text may end and another begin, on the same line.
BOUNDARY = re.compile(r"(?<=[^A-Za-z])(?=[A-Za-z])|(?<=[a-z])(?=[A-Z])|(?<=[\s!])(?=[0-9-])")
# Other words that are only a typo or two away, and change the meaning.
NEAR_WORDS = [("now", "not"), ("win", "tie"), ("win", "die")]


class Field(NamedTuple):
    """A kind of value."""

    example: str
    spell: Callable[[str], str | None]  # as it should be written, or None if it is not one
    pattern: str = ""  # whose first group finds it in a line; by default it is the next number


class Text:
    """A line of a game, or a prompt, which has no line end. Its {fields} vary."""

    def __init__(
        self,
        template: str,
        rule: str,
        other_words: str,
        *,
        is_decisive: bool = True,
        is_last: bool = False,
        may_be_negative: bool = False,
        **fields: Field,
    ) -> None:
        self.template = template
        self.rule = rule  # the one that its meaning belongs to
        self.other_words = re.compile(other_words, re.IGNORECASE)  # that may stand for it
        self.is_decisive = is_decisive  # out of its place it is a fault, not just an extra line
        self.is_last = is_last  # after it the program may do as it likes
        self.fields = fields
        self.is_prompt = not template.endswith("\n")
        self.may_be_negative = may_be_negative or self.is_prompt  # as "That is not 3 digits" is
        words = re.sub(r"\{\w+\}", " ", template)
        self.letters, self.digits = letters_of(words), digits_of(words)
        swapped = [re.sub(rf"\b{word}\b", other, words) for word, other in NEAR_WORDS]
        swapped += opposites_of(words.lower())
        self.opposites = {letters_of(opposite) for opposite in swapped} - {self.letters}

    def written(self, **values: str) -> str:
        examples = {name: field.example for name, field in self.fields.items()}
        return self.template.format(**{**examples, **values})

    def sounds_like(self, words: str) -> bool:
        """Whether other words may mean this text. "No winner" does not sound like a win."""
        if not (found := self.other_words.search(words)):
            return False
        return self.may_be_negative or not is_denied(words[: found.start()], words[found.end() :])

    def is_within(self, words: str) -> bool:
        """Whether its letters stand somewhere among these, give or take a typo or two."""
        letters = letters_of(words)
        has_room = len(letters) >= len(self.letters) - MOST_TYPOS
        least = 100 * (1 - MOST_TYPOS / len(self.letters))  # percent alike
        return has_room and fuzz.partial_ratio(self.letters, letters) >= least

    def cut_values(self, words: str) -> tuple[dict[str, str], str] | None:
        """A line's values and what is left of the line, or None if a value is missing."""
        values = {}
        for name, field in self.fields.items():
            found = re.search(field.pattern or f"({DIGITS.pattern})", words)
            value = field.spell(found[1]) if found else None
            if not found or value is None:
                return None
            values[name] = value
            words = f"{words[: found.start(1)]} {words[found.end(1) :]}"
        return values, words


class Line(NamedTuple):
    raw: str  # as printed, with its line end if it has one
    words: str  # what a reader sees of it
    text: Text | None = None  # what it means, if that is known
    values: tuple[tuple[str, str], ...] = ()
    typos: int = 0
    is_untrue: bool = False  # it has the text's words, but the opposite sense or another figure

    @property
    def is_near(self) -> bool:
        """Whether it is in its text's own words, give or take a typo."""
        return bool(self.text) and self.typos <= MOST_TYPOS

    @property
    def is_prompt(self) -> bool:
        return bool(self.text and self.text.is_prompt)

    @property
    def is_exact(self) -> bool:
        return bool(self.text) and not self.typos

    def value(self, name: str) -> str:
        return dict(self.values)[name]

    def reworded(self, text: Text | None) -> Line:
        """The same line, taken to be this text in other words."""
        return self._replace(text=text, typos=MOST_TYPOS + 1)


def digits_of(words: str) -> str:
    return re.sub(r"[^0-9]+", "", words)


def near_match(line: Line, text: Text, words: str) -> Line | None:
    if not (cut := text.cut_values(words)):
        return None
    values, rest = cut
    letters, digits = letters_of(rest), digits_of(rest)
    typos = OSA.distance(letters, text.letters)
    is_opposite = any(OSA.distance(letters, other) < typos for other in text.opposites)
    has_other_figure = bool(digits and text.digits) and digits != text.digits
    if bool(digits) != bool(text.digits):
        typos += len(digits + text.digits)
    if typos > MOST_TYPOS:
        return None
    is_untrue = is_opposite or has_other_figure
    return Line(line.raw, line.words, text, tuple(values.items()), typos, is_untrue)


def in_other_words(line: Line, text: Text) -> Line | None:
    """An unknown line as this text in other words, or None if it does not sound like it."""
    if line.text or not text.sounds_like(line.words) or not (cut := text.cut_values(line.words)):
        return None
    values, rest = cut
    if values and digits_of(rest) not in ("", text.digits):
        return None  # it is not clear which number is the value
    return line.reworded(text)._replace(values=tuple(values.items()))


def is_stray_number(line: Line) -> bool:
    """Whether a part of a line was taken for a text with no words, but is the wrong length."""
    assert line.text
    examples = (field.example for field in line.text.fields.values())
    return not line.text.letters and list(map(len, examples)) != [len(v) for _, v in line.values]


def place_of_the_prompt(lines: Sequence[Line]) -> int | None:
    """The place of the line that could be the prompt: the last with words, or a bare "> "."""
    worded = [place for place, line in enumerate(lines) if line.text or letters_of(line.words)]
    has_asked = bool(worded) and lines[worded[-1]].is_prompt
    if lines and lines[-1].words and not lines[-1].raw.endswith("\n") and not has_asked:
        return len(lines) - 1
    return worded[-1] if worded else None


class ParsedReply(NamedTuple):
    """A whole reply, with the meaning of each line."""

    lines: tuple[Line, ...]
    last: Line  # that could be a prompt, as the one that it sounds like
    last_place: int | None


class Reader:
    """Understands the output of one game."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self.texts = texts
        self.prompts = [text for text in texts if text.is_prompt]
        self.endings = [text for text in texts if text.is_last]
        # A game says the same things thousands of times.
        self.recall = lru_cache(maxsize=8192)(self.parse_reply)
        self.parts = lru_cache(maxsize=8192)(self.read_parts)

    def read(self, output: str) -> ParsedReply:
        return self.recall(output) if len(output) <= USUAL_REPLY else self.parse_reply(output)

    def parse_reply(self, output: str) -> ParsedReply:
        *ended, tail = output.split("\n")
        raws = [line.rstrip("\r") + "\n" for line in ended]
        raws += [tail] if tail else []
        parts = [part for raw in raws for part in self.parts(raw[: LONGEST_LINE + 1])]
        asked = place_of_the_prompt(parts)
        lines: list[Line] = []
        for index, line in enumerate(parts):
            may_be_asking = index == asked and bool(letters_of(line.words))
            if lines and not may_be_asking and (whole := self.joined(lines[-1], line)):
                lines[-1] = whole
            else:
                lines.append(line)
        if (place := place_of_the_prompt(lines)) is None:
            return ParsedReply(tuple(lines), Line("", ""), None)
        guesses = (in_other_words(lines[place], prompt) for prompt in self.prompts)
        return ParsedReply(tuple(lines), next(filter(None, guesses), lines[place]), place)

    def read_line(self, raw: str) -> Line:
        if len(raw) > LONGEST_LINE:
            return Line(raw, "")
        line = Line(raw, in_usual_characters(visible(raw.replace("\n", " "))).lstrip())
        letters = letters_of(line.words)
        # A digit in the middle of a word may be a typo, or a value that has lost its spaces.
        readings = {line.words: None, re.sub(r"(?<=[a-zA-Z])\d(?=[a-z])", "?", line.words): None}
        matches = [
            match
            for text in self.texts
            if OSA.distance(letters, text.letters) <= MOST_TYPOS + LONGEST_VALUE
            for words in readings
            if (match := near_match(line, text, words))
        ]
        return min(matches, key=lambda match: (match.is_untrue, match.typos), default=line)

    def read_parts(self, raw: str, most: int = 3) -> tuple[Line, ...]:
        """A printed line as one Line, or as several if it holds several of the game's texts."""
        line = self.read_line(raw)
        letters = letters_of(line.words)
        likeness = (fuzz.partial_ratio(t.letters, letters) for t in self.texts if t.letters)
        if line.text or most == 1 or not any(percent > 80 for percent in likeness):
            return (line,)
        splits = [
            (first, *rest)
            for place in reversed([boundary.start() for boundary in BOUNDARY.finditer(raw)])
            if (first := self.read_line(raw[:place])).text
            and (rest := self.parts(raw[place:], most - 1))[-1].text
            and not any(map(is_stray_number, (first, *rest)))
        ]
        return min(splits, key=lambda parts: sum(part.typos for part in parts), default=(line,))

    def joined(self, first: Line, second: Line) -> Line | None:
        """Two lines as one, if they are a text and then its value; or else None."""
        lacks_a_value = first.words.endswith(":") or any(not value for _, value in first.values)
        if not lacks_a_value or (second.text and second.text.is_decisive):
            return None
        whole = self.parts(first.raw + second.raw, 1)[0]
        is_completed = whole.values and all(value for _, value in whole.values)
        return whole if is_completed and second.words else None
