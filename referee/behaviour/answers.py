"""What has been typed so far in one dialogue, so that a printed copy of it can be known."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from referee.behaviour.lines import words_in
from referee.behaviour.values import DECIMAL_COMMA, lookup_key
from referee.judging.printed_text import PLAIN_NUMBER

CONTROL_KEYS = ("^C", "^D")


class TypedAnswers:
    def __init__(self, answers: Iterable[str | None] = ()) -> None:
        self.words: set[str] = set()  # in lower case
        self.words_as_typed: set[str] = set()
        self.word_pairs: set[tuple[str, str]] = set()  # that were typed side by side
        self.symbols = frozenset[str]()  # that were typed among words
        # Each number, and each answer of one word, has a place in the order of typing.
        self.places: dict[str, list[int]] = defaultdict(list)
        self.count = 0
        for answer in answers:
            self.add(answer)

    def add(self, answer: str | None) -> None:
        if answer is None or answer in CONTROL_KEYS:
            return
        words = words_in(answer.casefold())
        self.words.update(words)
        self.words_as_typed.update(words_in(answer))
        self.word_pairs.update(zip(words, words[1:]))
        if words:
            self.symbols |= set(re.findall(r"[^\w\s]", answer))
        values = re.findall(PLAIN_NUMBER, answer)
        values += [f"{whole}.{fraction}" for whole, fraction in DECIMAL_COMMA.findall(answer)]
        if len(words) == 1:
            values += words
        for value in values:
            self.places[lookup_key(value)].append(self.count)
            self.count += 1

    def places_of(self, value: str) -> set[int]:
        """The places of the answers that a value repeats, counted both from 0 and back from -1."""
        places = self.places.get(lookup_key(value).casefold(), [])
        return {*places, *(place - self.count for place in places)}

    def include(self, value: str) -> bool:
        return lookup_key(value).casefold() in self.places or value.casefold() in self.words
