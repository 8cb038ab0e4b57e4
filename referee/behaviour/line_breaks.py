"""Whether a turn says just what it should, but breaks its lines in other places."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby

from referee.behaviour.likeness import nearest_to
from referee.behaviour.phrases import TOKEN, Phrase
from referee.behaviour.turns import TurnReader
from referee.behaviour.values import are_same
from referee.judging.slips import unclear


def only_breaks_differ(turn: TurnReader, is_waiting: bool) -> bool:
    """As with "Mean:" on one line and "5" on the next. A picture or a table must keep its rows."""
    banners = turn.lesson.banners
    expected = [line for line in turn.step.lines if line.message not in banners]
    printed = [line for line, meaning in zip(turn.lines, turn.meanings) if meaning not in banners]
    if any(line.is_picture for line in expected) or is_a_table(expected) or is_a_table(printed):
        return False
    # "Fizz" and then "Buzz" are two messages, and not "FizzBuzz" broken in two.
    said = Counter(meaning for meaning in turn.meanings if meaning and meaning not in banners)
    if said - Counter(line.message for line in expected):
        return False
    return have_one_gist(expected, printed) or (
        is_waiting and have_one_gist(expected, printed[:-1])
    )


def doubt_left(turn: TurnReader) -> str:
    """A gist leaves out unknown words, though "ot" may make a line another of the messages."""
    messages = [each.example for each in turn.lesson.some_messages if each.example.words]
    for line, meaning in zip(turn.lines, turn.meanings):
        if meaning is None and line.words:
            for message in nearest_to(line, messages):
                if message.message not in turn.step.messages:
                    return unclear(message.raw, line.raw)
    return ""


def have_one_gist(expected: Sequence[Phrase], printed: Sequence[Phrase]) -> bool:
    wording = {word for line in expected for word in line.content}
    wanted = [gist(line, wording) for line in expected]
    given = [tokens for line in printed if (tokens := gist(line, wording))]
    if len(given) == len(wanted) or has_a_negation(expected) != has_a_negation(printed):
        return False
    return are_same(joined(wanted), joined(given))


def has_a_negation(lines: Sequence[Phrase]) -> bool:
    return any(line.is_negated for line in lines)


def gist(line: Phrase, wording: set[str]) -> list[str]:
    """Its values, and those of its words that are in this wording, in their order."""
    values = set(line.values)
    tokens = (token if token in values else token.casefold() for token in TOKEN.findall(line.seen))
    return [token for token in tokens if token in values or token in wording]


def joined(gists: Sequence[list[str]]) -> list[str]:
    """As one line, with no breaks between words."""
    runs = groupby(chain(*gists), key=str.isalpha)
    return [token for is_word, run in runs for token in (["".join(run)] if is_word else run)]


def is_a_table(lines: Sequence[Phrase]) -> bool:
    rows = [line for line in lines if line.values and not line.words]
    return len(rows) > 1 and any(len(row.values) > 1 for row in rows)
