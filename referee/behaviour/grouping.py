"""Which wordings share a screen in the review, and which share a row. Nothing here is stored."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from referee.behaviour.labelled_reply import LabelledReply, labels_of, words_around_blanks
from referee.behaviour.labels import Label
from referee.judging.digests import sha256_of
from referee.judging.printed_text import letters_of


class Joint(NamedTuple):
    """What stands between two neighbouring values, on each side of a reply."""

    recorded: str
    printed: str

    @property
    def is_reworded(self) -> bool:
        return letters_of(self.recorded) != letters_of(self.printed)


def screen_key(reply: LabelledReply) -> str:
    """A key that is equal for recorded replies in the same words, however many values they have."""
    words = [piece.replace("\n", "") for piece in reply.recorded_words]
    return sha256_of([reply.doubt.place, *filter(None, dict.fromkeys(words))])


def row_key(reply: LabelledReply) -> str:
    """Rule `shared-rows`: a key that is equal for the wordings with blanks that share a row.

    They may differ in the length of a list, and in digits that the recorded numbers round away.
    """
    values = reply.printed_values
    has_more_digits = any(value.has_more_digits for value in values)
    roundings = [*{value.label.decimals for value in values} - {None}]
    has_just_its_values = [value.stands_for for value in values] == labels_of(reply.recorded_values)
    form: object
    if has_just_its_values and len(roundings) <= 1:
        form = [form_at_any_length(reply), roundings]
    else:
        labels = [value.stands_for if value.has_more_digits else value.label for value in values]
        form = [reply.recorded.text, labels_of(reply.recorded_values), reply.printed.text, labels]
    return sha256_of([reply.doubt.place, form, has_more_digits])


def form_at_any_length(reply: LabelledReply) -> object:
    """The words of a reply that has just the recorded values, with any list in it cut short."""
    printed = words_around_blanks(reply.printed, reply.printed_values)
    joints = list(map(Joint, reply.recorded_words, printed))
    blanks = reply.blanks
    first, between, last = joints[0], joints[1:-1], joints[-1]
    return [first, without_repeats(between), last, bool(blanks), coincidences(joints, blanks)]


def without_repeats(joints: Sequence[Joint]) -> object:
    """Enough of the joints to tell where each value is printed, whatever the length of a list.

    If each recorded joint is always printed in the same way, one of each kind tells that.
    Otherwise their places matter, and only the longest run of equal joints may be a list.
    """
    kinds = list(dict.fromkeys(joints))
    if len(kinds) == len({joint.recorded for joint in kinds}):
        return [joint for joint in kinds if joint.recorded or joint.printed]
    runs = [list(run) for _, run in groupby(joints)]
    longest = max(reversed(range(len(runs))), key=lambda place: len(runs[place]))
    return [runs[:longest], runs[longest][0], runs[longest + 1 :]]


def coincidences(joints: Sequence[Joint], blanks: Sequence[Label]) -> list[str]:
    """The program's own labels that have equal values, as in "Full: 4, over: 4".

    Such a reply would look the same with those labels swapped, so it cannot speak for the others.
    """
    blanks_after: dict[str, list[Label]] = defaultdict(list)
    for before, blank, after in zip(joints, blanks, joints[1:]):
        if before.is_reworded or after.is_reworded:
            blanks_after[letters_of(before.printed)].append(blank)
    counts = Counter(map(tuple, blanks_after.values()))
    return [words for words, labels in blanks_after.items() if counts[tuple(labels)] > 1]
