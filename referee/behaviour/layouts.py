"""Whether a turn that does not match line by line has the right things, laid out another way."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby

from referee.behaviour.known_words import nearest_to
from referee.behaviour.lines import TOKEN, ParsedLine
from referee.behaviour.turns import TurnReader
from referee.behaviour.values import are_same, rough
from referee.judging.negation import is_negated
from referee.judging.slips import unclear

ROW_NUMBER = re.compile(r"(?m)^ *(?:[^\W\d]+ )?#?(\d{1,9})(?:[.):]| -|\t)(?!\d)")
TWO_PARTS = re.compile(r"(?<![\d.])(\d+)(?=([^\d\n.,][^\d\n.]{0,20}(\d\d?))(?!\.?\d))")


def only_breaks_differ(turn: TurnReader) -> bool:
    """Rule `line-breaks`: lines may be joined or split, but not a picture's or a table's."""
    banners = turn.exercise.banners
    expected = [line for line in turn.step.lines if line.message not in banners]
    printed = [line for line, meaning in zip(turn.lines, turn.meanings) if meaning not in banners]
    if any(line.is_picture for line in expected) or is_a_table(expected) or is_a_table(printed):
        return False
    # "Fizz" and then "Buzz" are two messages, and not "FizzBuzz" broken in two.
    said = Counter(meaning for meaning in turn.meanings if meaning and meaning not in banners)
    if said - Counter(line.message for line in expected):
        return False
    without_the_prompt = printed[:-1] if turn.is_waiting else printed
    return have_one_gist(expected, printed) or have_one_gist(expected, without_the_prompt)


def doubt_left(turn: TurnReader) -> str:
    """Why lines with the right gist are still in doubt, or "" if they are not.

    A gist leaves out unknown words, though "is ot" may be meant for "is not".
    """
    messages = [each.example for each in turn.exercise.some_messages if each.example.words]
    own = (line for line, meaning in zip(turn.lines, turn.meanings) if line.words and not meaning)
    near = ((message, line) for line in own for message in nearest_to(line, messages))
    doubts = (unclear(m.raw, line.raw) for m, line in near if m.message not in turn.step.messages)
    return next(doubts, "")


def have_one_gist(expected: Sequence[ParsedLine], printed: Sequence[ParsedLine]) -> bool:
    wording = {word for line in expected for word in (*line.key_words, *line.values)}
    wanted = [gist(line, wording) for line in expected]
    given = [tokens for line in printed if (tokens := gist(line, wording))]
    senses = {any(is_negated(line.words) for line in lines) for lines in (expected, printed)}
    return (
        len(given) != len(wanted) and len(senses) == 1 and are_same(joined(wanted), joined(given))
    )


def gist(line: ParsedLine, wording: set[str]) -> list[str]:
    """A line's values, and those of its words that are in this wording, in their order."""
    values = dict(zip(line.forms, line.values))
    tokens = TOKEN.findall(line.seen)
    return [values.get(t, t.casefold()) for t in tokens if t in values or t.casefold() in wording]


def joined(gists: Sequence[list[str]]) -> list[str]:
    """The lines as one, with no breaks between words."""
    runs = groupby(chain(*gists), key=str.isalpha)
    return [token for is_word, run in runs for token in (["".join(run)] if is_word else run)]


def is_a_table(lines: Sequence[ParsedLine]) -> bool:
    rows = [line for line in lines if line.values and not line.words]
    return len(rows) > 1 and any(len(row.values) > 1 for row in rows)


def without_row_numbers(reply: str) -> str:
    """Rule `other-layouts`: "1. oak" becomes " oak", if the rows count up from 0 or 1."""
    numbers = list(map(int, ROW_NUMBER.findall(reply)))
    counts = [list(range(first, first + len(numbers))) for first in (0, 1)]
    return ROW_NUMBER.sub("", reply) if numbers in counts else reply


def with_parts_joined(reply: str, expected: Sequence[ParsedLine]) -> str:
    """Rule `other-layouts`: "2 dollars and 50" becomes "2.50", if that value is expected."""
    wanted = {rough(value) for line in expected for value in line.values}
    for found in reversed(list(TWO_PARTS.finditer(reply))):
        for value in f"{found[1]}.{found[3]}", f"{found[1]}.{found[3].zfill(2)}":
            if rough(value) in wanted:
                reply = reply[: found.start()] + value + reply[found.end(2) :]
                break
    return reply
