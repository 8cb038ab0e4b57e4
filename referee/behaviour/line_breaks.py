"""Rule `line-breaks`: lines may be joined or split, but not a picture's or a table's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby

from referee.behaviour.expected import ExpectedTurn
from referee.behaviour.known_words import nearest_to
from referee.behaviour.lines import TOKEN, ParsedLine
from referee.behaviour.printed import PrintedReply
from referee.behaviour.same_line import ExpectedLine
from referee.behaviour.values import are_same
from referee.judging.negation import is_negated


def only_breaks_differ(step: ExpectedTurn, reply: PrintedReply) -> bool:
    exercise = reply.known_words.exercise
    expected = exercise.due_in(step)
    printed = [line for line in reply.lines if line.meaning not in exercise.banners]
    if any(line.is_picture for line in expected) or is_a_table(expected) or is_a_table(printed):
        return False
    # "Fizz" and then "Buzz" are two messages, and not "FizzBuzz" broken in two.
    said = Counter(line.meaning for line in printed if line.meaning)
    if said - Counter(line.message for line in expected):
        return False
    without_the_prompt = printed[:-1] if reply.is_waiting else printed
    if not (have_one_gist(expected, printed) or have_one_gist(expected, without_the_prompt)):
        return False
    # A gist leaves out unknown words, though "is ot" may be meant for "is not".
    messages = [each.example for each in exercise.compared if each.example.words]
    own = (line for line in printed if line.words and not line.meaning)
    if {near.message for line in own for near in nearest_to(line, messages)} - step.messages:
        return False
    text, known = " ".join(line.seen for line in printed), reply.known_words
    return not any(ExpectedLine(line, known).sets_an_item_apart(text) for line in expected)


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
