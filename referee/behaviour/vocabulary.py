"""Rule `one-meaning`: what a program's own words stand for, as all of its runs show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass, field

from referee.behaviour.lines import ParsedLine


@dataclass(frozen=True)
class Vocabulary:
    """All but the menu go by the message of the program's line."""

    in_every_run: Set[str] = frozenset()  # as a greeting is
    menu: Counter[str] = field(default_factory=Counter)  # its opening lines that are no result
    prompts: Set[str] = frozenset()
    # The expected line that it was accepted for, and one that it was in doubt for.
    meanings: Mapping[str, ParsedLine] = field(default_factory=dict)
    possible_meanings: Mapping[str, ParsedLine] = field(default_factory=dict)
    right_twice: Set[str] = frozenset()  # with different values, and so not right by chance

    def stands_for(self, line: ParsedLine, expected: ParsedLine) -> bool:
        meant = self.meanings.get(line.message)
        return bool(line.words) and meant is not None and meant.message == expected.message
