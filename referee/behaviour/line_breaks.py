"""Rule `line-breaks`: lines may be joined or split, but not a picture's or a table's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby

from referee.behaviour.known_words import nearest_to
from referee.behaviour.lines import TOKEN, ParsedLine
from referee.behaviour.reply import PrintedReply
from referee.behaviour.values import are_same
from referee.judging.negation import is_negated
from referee.judging.slips import unclear


def only_breaks_differ(reply: PrintedReply) -> bool:
    banners, expected = reply.matcher.exercise.banners, reply.expected
    printed = [line for line, meaning in zip(reply.lines, reply.meanings) if meaning not in banners]
    if any(line.is_picture for line in expected) or is_a_table(expected) or is_a_table(printed):
        return False
    # "Fizz" and then "Buzz" are two messages, and not "FizzBuzz" broken in two.
    said = Counter(meaning for meaning in reply.meanings if meaning and meaning not in banners)
    if said - Counter(line.message for line in expected):
        return False
    without_the_prompt = printed[:-1] if reply.is_waiting else printed
    if not (have_one_gist(expected, printed) or have_one_gist(expected, without_the_prompt)):
        return False
    text = " ".join(line.seen for line in printed)
    return not any(reply.matcher.sets_an_item_apart(line, text) for line in expected)


def doubt_about_near_misses(reply: PrintedReply) -> str:
    """The doubt about a line that is a typo or two from a message that is not due, or "".

    A gist leaves out unknown words, though "is ot" may be meant for "is not".
    """
    messages = [each.example for each in reply.matcher.exercise.compared if each.example.words]
    own = (line for line, meaning in zip(reply.lines, reply.meanings) if line.words and not meaning)
    near = ((message, line) for line in own for message in nearest_to(line, messages))
    undue = (unclear(m.seen, line.seen) for m, line in near if m.message not in reply.step.messages)
    return next(undue, "")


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
