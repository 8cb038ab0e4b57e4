"""How the values of a printed reply differ from the recorded ones, for the teacher to see."""

from collections import Counter
from typing import NamedTuple

from referee.behaviour.labelled_reply import LabelledReply, Value


class ValueMatch(NamedTuple):
    """The printed values, parted by whether the recorded reply has one left for each."""

    matched: list[Value]
    further: list[Value]
    misplaced: list[Value]  # those of the matched ones that are results out of order


def match_values(reply: LabelledReply) -> ValueMatch:
    """Give each recorded value to the first printed one that stands for it.

    A typed answer that is printed as well is an echo, and is in neither list. But it is a further
    value if it makes a list longer.
    """
    left = Counter(value.label for value in reply.recorded_values)
    matched, further = [], []
    words_before = ""  # the words before the last value
    was_matched = False
    for value in reply.printed_values:
        continues_a_list = was_matched and value.words_before == words_before
        words_before, was_matched = value.words_before, left[value.stands_for] > 0
        if was_matched:
            left[value.stands_for] -= 1
            matched.append(value)
        elif value.label.typed is None or continues_a_list:
            further.append(value)
    return ValueMatch(matched, further, misplaced_results(reply, matched))


def misplaced_results(reply: LabelledReply, matched: list[Value]) -> list[Value]:
    """The printed results that are not in their recorded order. If one is missing, none are."""
    if reply.missing_results:
        return []
    labels = {value.label for value in reply.results}
    due = [value.label for value in reply.recorded_values if value.label in labels]
    given = [value for value in matched if value.stands_for in labels]
    if len(given) < len(due):  # an echo that equals a result is left out
        due = [value.label for value in reply.results]
    if len(given) != len(due):
        return []
    return [value for value, label in zip(given, due) if value.stands_for != label]


def notes_on(reply: LabelledReply, match: ValueMatch) -> list[str]:
    """A phrase for each rounded, further, missing or misplaced result."""
    recorded = {value.label: value.text for value in reply.recorded_values}
    notes = []
    for value in match.matched:
        if value.label.decimals:
            notes.append(f"{value.text} is {recorded[value.stands_for]} rounded")
        elif value.has_more_digits:
            notes.append(f"{value.text} has more digits than {recorded[value.stands_for]}")
    for value in match.further:
        what = "comes again" if value.stands_for in recorded else "is not recorded"
        notes.append(f"{value.text} {what}")
    notes += [f"{recorded[label]} is missing" for label in reply.missing_results]
    if match.misplaced:
        notes.append(f"{match.misplaced[0].text} is out of place")
    return notes


def unremarkable_values(reply: LabelledReply, match: ValueMatch) -> frozenset[str]:
    """The values that both sides have equally often, and in their places.

    Only these may be hidden when a long run of lines is cut short.
    """
    due = Counter(value.stands_for for value in reply.recorded_values)
    given = Counter(value.stands_for for value in reply.printed_values)
    misplaced = {value.stands_for for value in match.misplaced}
    labels = {label for label in due if due[label] == given[label]} - misplaced
    values = reply.recorded_values + reply.printed_values
    return frozenset(value.text for value in values if value.stands_for in labels)
