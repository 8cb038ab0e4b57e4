"""A line of dialogue, taken apart into its values and its wording.

A number is a value. So is a word that was typed, or that the submission computed.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from referee.behaviour.sources import SHORTEST_WORD, WORD, Sources
from referee.behaviour.values import GROUPED_NUMBER, NUMBER, is_number, rough
from referee.judging.meaning import visible

TOKEN = re.compile(rf"{GROUPED_NUMBER}|{NUMBER}|{WORD}|\S")
VALUE, LETTER = "v", "w"  # how a value, and a word of one letter, stand in a layout
NEGATION = re.compile(
    r"(?i)\b(?:no(?!\W*of\b)|not|non|never|none|nothing|neither|cannot"
    r"|(?:is|are|was|were|do|does|did|ca|wo|has|have|could|would|should)n\W?t)\b"
)
LITTLE_WORDS = {
    *("a", "an", "the", "is", "are", "was", "were", "be", "has", "have", "do", "does", "did"),
    *("it", "that", "this", "there", "you", "your", "i", "my", "of", "to", "please", "sorry"),
    *("s", "t", "isn", "no", "not"),  # whether a line is negated is kept apart
}


class Turn(NamedTuple):
    """All that a program prints before one answer, or before it ends."""

    printed: str
    typed: str | None = None


class Phrase(NamedTuple):
    raw: str  # as printed, with its line end if it has one
    seen: str  # what stays on the screen
    values: tuple[str, ...]
    words: tuple[str, ...]  # the wording, in lower case
    message: str  # what it has in common with the other lines that one statement prints
    layout: str  # its symbols, and the places of its values among them
    untyped: frozenset[int]  # the places, among its values, of those that no answer holds

    @property
    def is_picture(self) -> bool:
        return not self.values and not self.words

    @property
    def has_word_values(self) -> bool:
        return not all(map(is_number, self.values))

    @property
    def is_negated(self) -> bool:
        return bool(NEGATION.search(" ".join(self.words)))

    @property
    def content(self) -> set[str]:
        """The words that carry its sense. A last word always does, as in "Grade: A"."""
        last = set(self.words[-1:]) - {"is", "are", "was", "s"}
        return (set(self.words) - LITTLE_WORDS) | last

    def words_among(self, wanted: set[str]) -> list[str]:
        return [word for word in self.words if word in wanted]

    @property
    def ungrouped_values(self) -> list[str]:
        """With 100,200 as two numbers."""
        return [piece for value in self.values for piece in value.split(",")]


def lines_of(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def on_screen(raw: str) -> str:
    """With one kind of minus sign, and each symbol in its column."""
    return visible(raw).replace("\u2212", "-").expandtabs()


def words_in(text: str) -> list[str]:
    return [word for line in lines_of(text) for word in re.findall(WORD, on_screen(line))]


class Typed:
    """What has been typed so far in one dialogue."""

    def __init__(self, answers: Iterable[str] = ()) -> None:
        self.answers: set[str] = set()  # in lower case, as are the words
        self.words: set[str] = set()
        self.pairs: set[tuple[str, str]] = set()  # of words side by side
        self.numbers: set[str] = set()
        self.symbols: set[str] = set()  # within text
        self.latest: list[str] = []  # the numbers and words of the last answer
        for answer in answers:
            self.add(answer)

    def add(self, answer: str | None) -> None:
        if answer is None or answer in ("^C", "^D"):
            return
        words = words_in(answer.casefold())
        self.latest = [rough(token) for token in re.findall(f"{NUMBER}|{WORD}", answer)]
        self.answers.add(answer.strip().casefold())
        self.words.update(words)
        self.pairs.update(zip(words, words[1:]))
        self.numbers.update(map(rough, re.findall(NUMBER, answer)))
        if words:
            self.symbols.update(re.findall(r"[^\w\s]", answer))

    def is_echo(self, values: Sequence[str]) -> bool:
        """Whether these are just the last answer again."""
        return len(values) == len(self.latest) and list(map(rough, values)) == self.latest

    def holds(self, value: str) -> bool:
        return rough(value) in self.numbers if is_number(value) else value.casefold() in self.words


class Glossary:
    """Which words are values, for one exercise and one submission."""

    def __init__(
        self, recorded: Sequence[Sequence[Turn]], played: Iterable[Sequence[Turn]], sources: Sources
    ) -> None:
        self.sources = sources
        self.untyped: Counter[str] = Counter()  # in how many transcripts a word comes unprompted
        for dialogue in recorded:
            typed, untyped = Typed(), set()
            for turn in dialogue:
                untyped.update(set(words_in(turn.printed.casefold())) - typed.words)
                typed.add(turn.typed)
            self.untyped.update(untyped)
        printed = {word for turns in played for turn in turns for word in words_in(turn.printed)}
        self.computed = {word.casefold() for word in printed if not sources.hold(word)}
        if len(recorded) > 1:  # what every transcript says is wording, wherever it comes from
            common = (word for word, count in self.untyped.items() if count == len(recorded))
            self.computed -= {word for word in common if len(word) >= SHORTEST_WORD}

    def phrase(self, raw: str, typed: Typed) -> Phrase:
        seen = on_screen(raw)
        tokens = TOKEN.findall(seen)
        echoes = self.echoes([token.casefold() for token in tokens], typed)
        values, words, layout = [], [], ""
        for place, token in enumerate(tokens):
            if is_number(token) or place in echoes or token.casefold() in self.computed:
                values.append(token)
                layout += VALUE
            elif token.isalnum():
                words.append(token.casefold())
                layout += LETTER if len(token) == 1 else ""
            else:
                layout += token
        message = "".join(words) if values or words else seen
        untyped = frozenset(place for place, value in enumerate(values) if not typed.holds(value))
        return Phrase(raw, seen, tuple(values), tuple(words), message, layout, untyped)

    def echoes(self, tokens: Sequence[str], typed: Typed) -> set[int]:
        """The places of the words that repeat an answer.

        One that the exercise also uses as wording counts only beside its neighbour in the answer.
        """
        words = [(place, token) for place, token in enumerate(tokens) if token in typed.words]
        sure = {place for place, word in words if word not in self.untyped}
        beside: set[int] = set()
        for (left, first), (right, second) in zip(words, words[1:]):
            if right == left + 1 and (first, second) in typed.pairs and sure & {left, right}:
                beside.update([left, right])
        return sure | beside
