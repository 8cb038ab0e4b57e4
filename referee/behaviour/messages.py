"""What the lines of one wording show together: which of their values are echoes, and results."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from referee.behaviour.code_text import CodeText
from referee.behaviour.lines import Answers, ParsedLine
from referee.behaviour.values import rough


@dataclass
class Message:
    """All the lines of the exercise, or of a program, that have one wording."""

    example: ParsedLine
    code: CodeText
    values: set[tuple[str, ...]] = field(default_factory=set)  # that it comes with
    turns: Counter[tuple[int, int]] = field(default_factory=Counter)  # by transcript and number
    places: set[tuple[str, str]] = field(default_factory=set)  # between which prompts
    shapes: dict[int, set[str]] = field(default_factory=dict)  # symbols, by the number of values
    word_orders: set[tuple[bool, ...]] = field(default_factory=set)
    repeats: dict[int, set[int]] = field(default_factory=dict)  # the answers that each always is
    as_typed: set[str] = field(default_factory=set)  # its words that were typed in that very case

    def add(self, line: ParsedLine, turn: tuple[int, int], answers: Answers) -> None:
        self.values.add(tuple(map(rough, line.values)))
        self.turns[turn] += 1
        self.shapes.setdefault(len(line.values), set()).add(line.symbols)
        self.word_orders.add(line.word_order)
        self.as_typed.update(answers.as_typed.intersection(line.values))
        for place, value in enumerate(line.values):
            repeated = answers.places_of(value)
            self.repeats[place] = self.repeats.get(place, repeated) & repeated

    def results(self, line: ParsedLine) -> list[str]:
        """A line's values, but for echoes and for the numbers of its text, as in "7 out of 10"."""
        return [value for place, value in enumerate(line.values) if self.is_a_result(place)]

    def is_a_result(self, place: int) -> bool:
        return not self.repeats[place] and place not in self.places_of_text

    @cached_property
    def places_of_text(self) -> set[int]:
        """The places of the numbers that are part of the wording, as 10 is in "7 out of 10"."""
        columns = zip(*self.values) if self.example.words and not self.is_a_list else []
        fixed = {at: column[0] for at, column in enumerate(columns) if len(set(column)) == 1}
        return {at for at in fixed if not self.is_constant or fixed[at] in self.code.numbers}

    @cached_property
    def varied_symbols(self) -> set[str]:
        """The symbols whose number varies among its lines, and which are therefore computed."""
        varied: set[str] = set()
        for shapes in self.shapes.values():
            first, *others = map(Counter, shapes)
            varied.update(s for count in others for s in (count - first) + (first - count))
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
