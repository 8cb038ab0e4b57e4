"""The lines that only frame a dialogue: its menus and its dividers."""

import re
from collections import defaultdict
from collections.abc import Sequence, Set

from referee.behaviour.lines import Lines, ParsedLine

LONGEST_PROMPT = 200
START, END = "<start>", "<end>"  # in place of a prompt
ASKING = re.compile(r"(?i)[:?>]$|^\W*(please )?(enter|type|input|choose|pick|give)\b")
SHORTEST_DIVIDER = 3  # symbols; a shorter row may be a sign, such as :)


def unvarying_end(replies: Sequence[Lines], after: Set[str]) -> list[ParsedLine]:
    """The last lines that these replies all have, as far up as none could be a result."""
    if len(replies) < 2 and after != {START}:
        return []
    is_in_a_loop = START in after and len(after) > 1
    block: list[ParsedLine] = []
    for lines in zip(*map(reversed, replies)):
        may_be_a_result = lines[0].values and not (is_in_a_loop or lines[0].options)
        if may_be_a_result or len({line.seen for line in lines}) > 1:
            break
        block.append(lines[0])
    return block[::-1]


def menu_among(replies: Sequence[Lines], after: Set[str]) -> list[ParsedLine]:
    """Rule `menus`: the menu that ends all the replies before one prompt, or no lines.

    `after` holds the prompts that these replies answer. Lines that come before the first answer
    and then in every round are a menu, whatever they say. Any other menu must offer choices. If it
    always follows the same prompt, a line above its choices may be a result, such as "You win!".
    """
    block = unvarying_end(replies, after)
    if START in after and len(after) > 1:
        return block
    if options_in(block) < 2:
        return []
    if START in after or len(after) > 1:
        return block
    start = next(place for place, line in enumerate(block) if line.options)
    while start and (asks(block[start - 1]) or may_be_a_divider(block[start - 1])):
        start -= 1
    return block[start:]


def asks(line: ParsedLine) -> bool:
    """Whether a line is worded as a question or a request, as "Your name:" and "Pick one" are."""
    return bool(ASKING.search(line.seen[-LONGEST_PROMPT:]))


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
