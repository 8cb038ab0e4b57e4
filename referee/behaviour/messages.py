"""What the lines with the same words show together: which values are echoes, and which results."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from referee.behaviour.answers import TypedAnswers
from referee.behaviour.code_text import CodeText
from referee.behaviour.lines import ParsedLine
from referee.behaviour.replies import ReplyId
from referee.behaviour.values import lookup_key


@dataclass
class Message:
    """All the lines of the exercise, or of a program, that have the same words."""

    example: ParsedLine
    code: CodeText
    value_lists: set[tuple[str, ...]] = field(default_factory=set)  # one from each line
    replies: Counter[ReplyId] = field(default_factory=Counter)  # how often it comes in each
    places: set[tuple[str, str]] = field(default_factory=set)  # the prompts that it stands between
    symbols_by_size: dict[int, set[str]] = field(default_factory=dict)  # by the number of values
    word_orders: set[tuple[bool, ...]] = field(default_factory=set)
    # For the value at each place, the places of the answers that it repeats in every line.
    echoed_answers: dict[int, set[int]] = field(default_factory=dict)
    words_as_typed: set[str] = field(default_factory=set)  # its values that were typed in that case

    def add(self, line: ParsedLine, reply: ReplyId, answers: TypedAnswers) -> None:
        self.value_lists.add(tuple(map(lookup_key, line.values)))
        self.replies[reply] += 1
        self.symbols_by_size.setdefault(len(line.values), set()).add(line.symbols)
        self.word_orders.add(line.word_order)
        self.words_as_typed.update(answers.words_as_typed.intersection(line.values))
        for place, value in enumerate(line.values):
            echoed = answers.places_of(value)
            self.echoed_answers[place] = self.echoed_answers.get(place, echoed) & echoed

    @property
    def sizes(self) -> set[int]:
        """How many values its lines have."""
        return set(self.symbols_by_size)

    def results(self, line: ParsedLine) -> list[str]:
        return [value for place, value in enumerate(line.values) if self.is_a_result(place)]

    def is_a_result(self, place: int) -> bool:
        """Whether the value at this place is neither an echo nor a fixed part of the message."""
        return not self.echoed_answers[place] and place not in self.places_of_fixed_values

    @cached_property
    def places_of_fixed_values(self) -> set[int]:
        """The places of the values that are part of the text, as 10 is in "7 out of 10".

        Such a value never varies. If none of them does, it must also be written in the code.
        """
        if not self.example.words or self.is_a_list:
            return set()
        places = set()
        for place, values in enumerate(zip(*self.value_lists)):
            if len(set(values)) == 1 and (not self.is_constant or values[0] in self.code.numbers):
                places.add(place)
        return places

    @cached_property
    def varied_symbols(self) -> set[str]:
        """The symbols whose number varies among its lines, and which are therefore computed."""
        varied: set[str] = set()
        for symbol_strings in self.symbols_by_size.values():
            first, *others = map(Counter, symbol_strings)
            for other in others:
                varied.update(other - first, first - other)
        return varied

    @property
    def is_a_list(self) -> bool:
        """Whether the number of its values varies."""
        return len(self.symbols_by_size) > 1

    @property
    def is_constant(self) -> bool:
        """Whether it always has the same values."""
        return len(self.value_lists) == 1

    @cached_property
    def is_a_row(self) -> bool:
        """Whether some reply has several such lines."""
        return max(self.replies.values()) > 1

    @cached_property
    def is_a_count(self) -> bool:
        """Whether its value only counts its lines, as in "Item 1" and "Item 2"."""
        numbers = range(1, len(self.value_lists) + 1)
        return self.value_lists == {(lookup_key(str(number)),) for number in numbers}
