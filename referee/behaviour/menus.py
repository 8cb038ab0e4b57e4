"""Rule `menus`: lines that never vary and come just before one prompt are part of that prompt."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from referee.behaviour.lines import ParsedLine


def menu_among(replies: Sequence[Sequence[ParsedLine]], is_in_a_loop: bool) -> int:
    """How many last lines are a menu, in the replies that end at one of the exercise's prompts.

    `is_in_a_loop` says that the prompt is the first and comes again. What is printed before any
    answer is no result, so there any lines will do. Elsewhere they must offer options.
    """
    block: list[ParsedLine] = []
    for lines in zip(*map(reversed, replies)) if len(replies) > 1 else ():
        may_be_a_result = lines[0].values and not (is_in_a_loop or lines[0].options)
        if may_be_a_result or len({line.seen for line in lines}) > 1:
            break
        block.append(lines[0])
    return len(block) if is_in_a_loop or options_in(block) > 1 else 0


def options_in(lines: Sequence[ParsedLine]) -> int:
    return sum(line.options for line in lines)


def menu_places(
    lines: Sequence[ParsedLine],
    recorded: Sequence[ParsedLine],
    own: Counter[str],
    expected: Sequence[ParsedLine],
) -> set[int]:
    """Where a printed reply has its menu: the recorded one, or the program's `own` opening lines.

    A line that the reply is `expected` to have is never taken for part of it.
    """
    spare = Counter(line.seen for line in lines) - Counter(line.seen for line in expected)

    def last_places(wanted: Counter[str]) -> list[int]:
        left, places = wanted & spare, []
        for place in reversed(range(len(lines))):
            if left[lines[place].seen] > 0:
                left[lines[place].seen] -= 1
                places.append(place)
        return places

    again = last_places(own)
    if len(again) < 2 and options_in([lines[place] for place in again]) < 2:
        again = []  # one line of the opening may come again as a message
    options = {(line.values, word) for line in recorded for word in line.key_words if line.values}
    reworded = (
        line.seen
        for line in lines
        if any((line.values, word) in options for word in line.words) and line.options
    )
    alike = Counter(line.seen for line in recorded) | Counter(set(reworded))
    return {*again, *last_places(alike)}
