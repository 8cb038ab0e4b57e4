"""What the lines of one wording show together: which of their values are echoes, and results."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from referee.behaviour.code_text import CodeText
from referee.behaviour.lines import Answers, ParsedLine, listed_in
from referee.behaviour.values import rough


@dataclass
class Message:
    """All the lines of the exercise, or of a program, that have one wording."""

    example: ParsedLine
    code: CodeText
    values: set[tuple[str, ...]] = field(default_factory=set)  # that it comes with
    turns: Counter[tuple[int, int]] = field(default_factory=Counter)  # by transcript and number
    places: set[tuple[str, str]] = field(default_factory=set)  # between which prompts
    shapes: dict[int, set[str]] = field(default_factory=dict)  # by the number of values
    word_orders: set[str] = field(default_factory=set)
    repeats: dict[int, set[int]] = field(default_factory=dict)  # the answers that each always is
    listed: set[int] = field(default_factory=set)  # the places that are items of a list
    as_typed: set[str] = field(default_factory=set)  # its words that were typed in that very case

    def add(self, line: ParsedLine, turn: tuple[int, int], answers: Answers) -> None:
        self.values.add(tuple(map(rough, line.values)))
        self.turns[turn] += 1
        self.shapes.setdefault(len(line.values), set()).add(shape_of(line))
        self.word_orders.add(line.word_order)
        self.as_typed.update(answers.as_typed.intersection(line.values))
        listed = listed_in(line.seen)
        for place, value in enumerate(line.values):
            if value in listed:
                self.listed.add(place)
            repeated = answers.places_of(value)
            self.repeats[place] = self.repeats.get(place, repeated) & repeated

    def is_an_echo(self, place: int) -> bool:
        """Rule `echoes`: whether the value in this place always repeats the same answer."""
        return bool(self.repeats[place]) and place not in self.listed

    def results(self, line: ParsedLine) -> list[str]:
        """A line's values, but for echoes and for the numbers of its text, as in "7 out of 10"."""
        places = (at for at in range(len(line.values)) if not self.is_an_echo(at))
        return [line.values[place] for place in places if place not in self.places_of_text]

    @cached_property
    def places_of_text(self) -> set[int]:
        """Where it always has one number. If nothing else varies, that must be in the code too."""
        columns = zip(*self.values) if self.example.words and not self.is_a_list else []
        fixed = {at: column[0] for at, column in enumerate(columns) if len(set(column)) == 1}
        return {at for at in fixed if not self.is_constant or fixed[at] in self.code.numbers}

    @cached_property
    def varied_symbols(self) -> dict[int, set[str]]:
        """By the number of values, the symbols of which a line may have more or fewer."""
        varied = {}
        for size, shapes in self.shapes.items():
            first, *others = map(Counter, shapes)
            varied[size] = {s for count in others for s in (count - first) + (first - count)}
        return varied

    @property
    def is_a_list(self) -> bool:
        return len(self.shapes) > 1

    @property
    def is_constant(self) -> bool:
        return len(self.values) == 1

    @cached_property
    def is_a_row(self) -> bool:
        """Whether some reply has several such lines."""
        return max(self.turns.values()) > 1

    @cached_property
    def is_a_count(self) -> bool:
        """Whether the message's value only counts its lines, as in "Item 1" and "Item 2"."""
        return self.values == {(rough(str(n + 1)),) for n in range(len(self.values))}

    @cached_property
    def transcripts(self) -> int:
        """In how many it comes."""
        return len({transcript for transcript, _ in self.turns})


def shape_of(line: ParsedLine) -> str:
    """A line's layout without ordinary punctuation, or "" if it has no other symbol."""
    shape = re.sub(r"""[.,:;!?'"()\[\]{}$£€%\u2018-\u201f]""", "", line.layout)
    return shape if re.search("[^a-z]", shape) else ""
