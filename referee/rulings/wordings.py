"""The wording of a reply in doubt: both of its sides, with blanks for the values that may vary.

Two replies have one wording only if each becomes the other when the recorded numbers and the typed
answers are changed on both sides alike. So a ruling on words never lets a wrong value through.
Stored rulings go by the digest, so what it is made of must never change.
"""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from referee.behaviour.code_text import WORD
from referee.behaviour.lines import VALUE
from referee.behaviour.values import decimals, is_number, is_rounded, is_same, leading_zeros
from referee.judging.printed_text import PLAIN_NUMBER, amount
from referee.judging.results import AT_THE_END, OUT_OF_TURN, ReplyPair
from referee.terminal.printable import printable
from referee.transcripts.evidence import sha256_of


class Label(NamedTuple):
    """What one value of a reply is. A value that is neither recorded nor typed is no blank."""

    recorded: int | None = None  # which of the recorded values, counted from 0
    typed: int | None = None  # which of the typed values, counted back from -1
    decimals: int | None = None  # to which the recorded value is rounded
    literal: str | None = None


class Wording(NamedTuple):
    digest: str
    recorded: str  # what all the wordings of one recorded reply share
    blanks: frozenset[str]  # the values in this reply that the blanks stand for
    oddities: tuple[str, ...]  # in words: how the printed values are not just the recorded ones


@cache
def wording_of(pair: ReplyPair) -> Wording:
    assert pair.gists
    old, new = pair.gists
    key = str if old.is_exact else plain_form
    answers = re.findall(f"{PLAIN_NUMBER}|{WORD}", " ".join(pair.typed))
    typed = {key(value): place - len(answers) for place, value in enumerate(answers)}
    blanks = dict.fromkeys(key(v) for v in old.values if is_number(v) or v in typed)
    recorded = {value: place for place, value in enumerate(blanks)}
    numbers = [] if old.is_exact else sorted(filter(is_number, old.values), key=amount)
    amounts = list(map(amount, numbers))

    def label(value: str) -> Label:
        if key(value) in recorded:
            return Label(recorded[key(value)])
        at = bisect(amounts, amount(value)) if is_number(value) else -1
        for near in numbers[max(at - 1, 0) : at + 1]:
            if is_same(near, value):
                return Label(recorded[key(near)])
            if decimals(value) and is_rounded(near, value):
                return Label(recorded[key(near)], decimals=decimals(value))
        return Label(typed=typed[key(value)]) if key(value) in typed else Label(literal=key(value))

    due, given = list(map(label, old.values)), list(map(label, new.values))
    # A recorded value that comes once too often may be an answer that happens to be the same.
    spare = Counter(given) - Counter(due)
    given = [
        each._replace(typed=typed.get(key(value))) if each in spare else each
        for each, value in zip(given, new.values)
    ]
    values = zip([*old.values, *new.values], [*due, *given])
    return Wording(
        sha256_of([pair.place, old.text, due, new.text, given]),
        f"{pair.place} {filled_in(old.text, due)}",
        frozenset(value for value, each in values if each.literal is None),
        tuple(oddities(list(zip(due, old.values)), list(zip(given, new.values)))),
    )


def plain_form(value: str) -> str:
    """One spelling for all the numbers that are equal, such as 4 and 4.00. A word is left alone."""
    if not is_number(value):
        return value
    digits = re.sub(r"(\.\d*[1-9])0+$|\.0*$", r"\1", f"{amount(value):f}")
    return "0" * leading_zeros(value) + digits


def filled_in(text: str, labels: Sequence[Label]) -> str:
    """A gist's text with its labels in it. A computed word then looks like any other."""
    words = iter(f"<{e.recorded}>" if e.literal is None else e.literal.casefold() for e in labels)
    return re.sub(VALUE, lambda _: next(words), text)


def oddities(due: list[tuple[Label, str]], given: list[tuple[Label, str]]) -> Iterator[str]:
    """A phrase for each missing, further, rounded or misplaced value, but for a typed answer."""

    def bare(label: Label) -> Label:
        return Label(label.recorded, literal=label.literal)

    values, left = dict(due), Counter(label for label, _ in due)
    in_order = []
    for label, value in given:
        if left[bare(label)]:
            left[bare(label)] -= 1
            in_order.append((bare(label), value))
            if label.decimals:
                yield f"{value} is {values[bare(label)]} rounded"
        elif label.typed is None:
            yield f"{value} comes again" if bare(label) in values else f"{value} is not recorded"
    yield from (f"{values[label]} is missing" for label in +left)
    moved = [value for (label, value), (wanted, _) in zip(in_order, due) if label != wanted]
    if moved and not +left:
        yield f"{moved[0]} is out of place"


def identity(pair: ReplyPair) -> object:
    """A key that two replies share if the teacher need read only one of them."""
    return wording_of(pair).digest if pair.gists else pair


def distinct(pairs: Iterable[ReplyPair]) -> list[ReplyPair]:
    """The first reply of each wording."""
    first: dict[object, ReplyPair] = {}
    for pair in pairs:
        first.setdefault(identity(pair), pair)
    return list(first.values())


def place_of(pair: ReplyPair) -> str:
    """Where a reply is, if it is not simply the one to its answers."""
    names = {AT_THE_END: "at the end", OUT_OF_TURN: "the whole dialogue, but after other answers"}
    return names.get(pair.place, f"in the file {printable(pair.place)}")
