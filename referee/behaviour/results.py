"""Which values of a recorded reply are its results, and whether a printed reply has them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.behaviour.known_words import LineMatcher
from referee.behaviour.lines import TOKEN, ParsedLine
from referee.behaviour.values import is_number, may_be_same, rough
from referee.judging.numbers import amount


class ResultValue(NamedTuple):
    value: str
    line: ParsedLine


def results_in(lines: Sequence[ParsedLine], matcher: LineMatcher) -> list[ResultValue]:
    """The values that no layout can do without: not an echo, a row's number or part of the text."""
    places = [matcher.places_of_results(line) for line in lines]
    first_column: dict[str, list[str]] = defaultdict(list)
    for line, own in zip(lines, places):
        if may_be_numbered(line, own) and matcher.exercise.messages[line.message].is_a_row:
            first_column[line.message].append(line.values[own[0]])
    numbered = {message for message, column in first_column.items() if steps_evenly(column)}
    return [
        ResultValue(line.values[place], line)
        for line, own in zip(lines, places)
        for place in (own[1:] if line.message in numbered and may_be_numbered(line, own) else own)
    ]


def may_be_numbered(line: ParsedLine, places: Sequence[int]) -> bool:
    """Whether a row still says something without the first of its results."""
    return len(places) > 1 or bool(places and line.has_word_values)


def steps_evenly(column: Sequence[str]) -> bool:
    if not all(map(is_number, column)):
        return False
    return len({amount(lower) - amount(upper) for upper, lower in zip(column, column[1:])}) < 2


def count_found(results: Sequence[str], printed: Sequence[str]) -> int:
    """How many of the results are among the printed values, in order, whole or in two parts."""
    found = 0
    for place, value in enumerate(printed):
        if found == len(results):
            break
        if any(
            may_be_same(results[found], v) for v in [value, *joined(printed[place : place + 2])]
        ):
            found += 1
        elif any(may_be_same(whole, value) for whole in joined(results[found : found + 2])):
            found += 2
    return found


def joined(parts: Sequence[str]) -> list[str]:
    """The numbers that two parts may make: 2 dollars and 5 cents are 2.05, and 1 234 is 1234."""
    if len(parts) < 2 or not (parts[0].lstrip("-").isdecimal() and parts[1].isdecimal()):
        return []
    whole, part = parts
    return [
        f"{whole}.{part}",
        f"{whole}.{part.zfill(2)}",
        *([whole + part] if len(part) == 3 else []),
    ]


def values_of(line: ParsedLine, expected: set[str], words: set[str]) -> Iterator[str]:
    """A printed line's values, and those of its words that may be one of these expected `words`.

    100,200 is two values, unless it is `expected` as one.
    """
    values, tokens = dict(zip(line.forms, line.values)), TOKEN.findall(line.seen)
    for token in tokens if values.keys() <= set(tokens) else line.forms:  # as with decimal commas
        if token not in values:
            yield from {token, token.lower(), token.title(), token.upper()} & words
        elif "," in values[token] and rough(values[token]) not in expected:
            yield from values[token].split(",")
        else:
            yield values[token]
