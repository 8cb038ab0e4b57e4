"""Rule `fixed-lines`: the lines that every transcript has in the same place, such as "Goodbye".

They need not be results, so leaving one out is never a failure.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from referee.behaviour.lines import WORD, ParsedLine
from referee.behaviour.messages import Message
from referee.behaviour.replies import ExpectedReply
from referee.behaviour.rivals import Rivals

Messages = Mapping[str, Message]


class Position(NamedTuple):
    message: str
    times: int  # that the message comes in its reply
    place: int  # of the line, counted from 0 or back from -1


def fixed_lines_in(
    dialogues: Sequence[Sequence[ExpectedReply]], messages: Messages, rivals: Rivals
) -> set[str]:
    """The messages of the fixed lines. None is the only result, starts a list or has a rival."""
    if len(dialogues) < 2:
        return set()
    fixed = always_in_one_place(dialogues, messages)
    replies = [reply for dialogue in dialogues for reply in dialogue]
    after_an_answer = {name for reply in replies if not reply.is_opening for name in reply.messages}
    if after_an_answer <= fixed:  # with no other result, these lines are the result
        fixed -= after_an_answer
    for reply in replies:
        for items in lists_in(reply):
            if not fixed.issuperset(items):
                fixed.difference_update(items)
    return {name for name in fixed if not rivals.has_a_rival(messages[name])}


def always_in_one_place(
    dialogues: Sequence[Sequence[ExpectedReply]], messages: Messages
) -> set[str]:
    """The messages at one position in every dialogue's first reply, or second, or ... or last."""
    found: set[str] = set()
    shortest = min(map(len, dialogues))
    for number in [*range(shortest - 1), -1]:
        positions = [positions_in(dialogue[number], messages) for dialogue in dialogues]
        found.update(position.message for position in set.intersection(*positions))
    return found


def positions_in(reply: ExpectedReply, messages: Messages) -> set[Position]:
    """The positions of the lines that could be fixed, each counted from both ends of the reply.

    A word below a bare value is counted from the end alone. "Fizz" is always the third line of its
    reply, but it is as much a result as the 1 and the 2 above it.
    """
    times = Counter(line.message for line in reply.lines)
    positions = set()
    is_below_a_bare_value = False
    for place, line in enumerate(reply.lines):
        if line.values and not line.words:
            is_below_a_bare_value = True
        is_a_title = reply.is_opening and line.words and messages[line.message].is_constant
        if line.values and not is_a_title:
            continue
        positions.add(Position(line.message, times[line.message], place - len(reply.lines)))
        if not is_below_a_bare_value:
            positions.add(Position(line.message, times[line.message], place))
    return positions


def lists_in(reply: ExpectedReply) -> list[list[str]]:
    """The messages of each picture of two or more rows, and each list of three or more words."""
    lists = []
    for kind, run in groupby(reply.lines, kind_of_item):
        lines = list(run)
        shortest = 2 if lines[0].is_picture else 3
        if kind and len(lines) >= shortest:
            lists.append([line.message for line in lines])
    return lists


def kind_of_item(line: ParsedLine) -> object:
    """What the rows of one picture, or the words of one list, have in common; else None.

    For a row that is its symbols. For a word it is the marks around it, and its capital if any.
    """
    if line.is_picture:
        return frozenset(re.sub(r"\w", "0", line.seen)) - {" "}
    if item := re.fullmatch(rf"(\W*)({WORD})(\W*)", line.seen):
        before, word, after = item.groups()
        return before, word[0].isupper(), after
    return None
