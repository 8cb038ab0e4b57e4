"""The lines that only frame a dialogue: its menus and its dividers."""

from collections import defaultdict
from collections.abc import Sequence

from referee.behaviour.lines import Lines, ParsedLine

SHORTEST_DIVIDER = 3  # symbols; a shorter row may be a sign, such as :)


def menu_among(replies: Sequence[Lines], is_in_a_loop: bool, is_first: bool) -> int:
    """Rule `menus`: how many of the last lines of some recorded replies are their menu.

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


def options_in(lines: Lines) -> int:
    return sum(line.options for line in lines)


def may_be_a_divider(line: ParsedLine) -> bool:
    return line.is_picture and len(line.symbols) >= SHORTEST_DIVIDER


def is_a_lone_row(line: ParsedLine, around: Lines) -> bool:
    return may_be_a_divider(line) and sum(each.is_picture for each in around) == 1


def dividers_among(replies: Sequence[Lines]) -> list[set[int]]:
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
            around = lines[max(place - 1, 0) : place + 2]
            if around[1:] and is_a_lone_row(line, around):
                is_an_underline = place and len(line.seen) == len(lines[place - 1].seen)
                form = rows[number, place] = line.symbols[0] if is_an_underline else line.seen
            if line.is_picture and form == line.seen:
                forms[frozenset(line.symbols)].add(form)
            replies_with[form].add(number)
    dividers: list[set[int]] = [set() for _ in replies]
    for (number, place), form in rows.items():
        lines = replies[number]
        beside = (line for line in lines[max(place - 1, 0) : place + 2] if not line.is_picture)
        is_steady = any(replies_with[line.message] <= replies_with[form] for line in beside)
        if is_steady and len(forms[frozenset(lines[place].symbols)]) < 2:
            dividers[number].add(place)
    return dividers
