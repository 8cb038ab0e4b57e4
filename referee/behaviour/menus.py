"""The lines that only frame a dialogue: its menus and its dividers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from referee.behaviour.lines import ParsedLine

SHORTEST_DIVIDER = 3  # symbols; a shorter row may be a sign, such as :)


def menu_among(replies: Sequence[Sequence[ParsedLine]], is_in_a_loop: bool, is_first: bool) -> int:
    """Rule `menus`: how many last lines never vary, in the replies that end at one prompt.

    `is_in_a_loop` says that the prompt is the first and comes again. What is printed before any
    answer is no result, so there any lines will do. Elsewhere they must offer options.
    """
    block: list[ParsedLine] = []
    for lines in zip(*map(reversed, replies)) if replies[1:] or is_first else ():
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


def may_be_a_divider(line: ParsedLine) -> bool:
    return line.is_picture and len(line.pattern) >= SHORTEST_DIVIDER


def is_a_lone_row(lines: Sequence[ParsedLine], place: int) -> bool:
    """Whether a line is a single row of symbols among lines of text."""
    around = lines[max(place - 1, 0) : place + 2]
    is_alone = len(around) > 1 and sum(line.is_picture for line in around) == 1
    return is_alone and may_be_a_divider(lines[place])


def dividers_among(replies: Sequence[Sequence[ParsedLine]]) -> list[set[int]]:
    """Rule `dividers`: in each recorded reply, the lone rows that the exercise does not vary.

    Such a row always comes with some line of text. Its symbols are in no other row, unless that
    underlines a heading.
    """
    rows: dict[tuple[int, int], str] = {}  # the form of each lone one, by its reply and its place
    forms: dict[frozenset[str], set[str]] = defaultdict(set)  # of all others, by their symbols
    replies_with: dict[str, set[int]] = defaultdict(set)  # by a message, or the form of a row
    for number, lines in enumerate(replies):
        for place, line in enumerate(lines):
            form = line.message
            if is_a_lone_row(lines, place):
                is_an_underline = place and len(line.seen) == len(lines[place - 1].seen)
                form = rows[number, place] = line.pattern[0] if is_an_underline else line.seen
            if line.is_picture and form == line.seen:
                forms[frozenset(line.pattern)].add(form)
            replies_with[form].add(number)
    dividers: list[set[int]] = [set() for _ in replies]
    for (number, place), form in rows.items():
        lines = replies[number]
        beside = (line for line in lines[max(place - 1, 0) : place + 2] if not line.is_picture)
        is_steady = any(replies_with[line.message] <= replies_with[form] for line in beside)
        if is_steady and len(forms[frozenset(lines[place].pattern)]) < 2:
            dividers[number].add(place)
    return dividers
