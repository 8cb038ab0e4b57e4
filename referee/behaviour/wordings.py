"""The wording of a reply in doubt: both of its sides, with blanks for the values that may vary.

Two replies have one wording only if each becomes the other when the recorded numbers and the typed
answers are changed on both sides alike. Where words may stand for a value, there are no blanks. So
a ruling on words never lets a wrong value through.

Stored rulings go by the digest, so what it is made of must never change.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from referee.behaviour.doubts import Doubt
from referee.behaviour.expected import ExpectedOutput
from referee.behaviour.gist import gists_of
from referee.behaviour.labels import Label, Labeller
from referee.behaviour.lines import VALUE
from referee.judging.digests import sha256_of
from referee.judging.results import Wording


class LabelledReply:
    """The gist of both sides of a reply, with a label for each of their values."""

    def __init__(self, doubt: Doubt, exercise: ExpectedOutput) -> None:
        self.doubt = doubt
        self.recorded, self.printed = gists_of(doubt.recorded, doubt.printed, exercise)
        self.labeller = labeller = Labeller(
            self.recorded.values, doubt.typed, exercise.exact_numbers
        )
        self.recorded_labels = [labeller.label(value) for value in self.recorded.values]
        self.printed_labels = labeller.printed_labels(self.printed.values, self.recorded_labels)
        self.given = [labeller.stands_for(value) for value in self.printed.values]
        results = [value for line in doubt.recorded for value in exercise.results_in(line)]
        self.missing_results = Counter(map(labeller.label, results)) - Counter(self.given)
        self.recorded_form = f"{doubt.place} {filled_in(self.recorded.text, self.recorded_labels)}"

    def wording(self, varies: bool) -> Wording:
        """Rule `missing-result`: the wording, with no blanks if words may stand for a value.

        `varies` says whether the program has other words for this recorded reply elsewhere.
        """
        has_blanks = not (varies or self.missing_results)
        values = [*self.recorded.values, *self.printed.values]
        labels = [*self.recorded_labels, *self.printed_labels]
        return Wording(
            self.digest_with_blanks() if has_blanks else self.digest_without_blanks(),
            self.recorded_form,
            frozenset(value for value, label in zip(values, labels) if label.literal is None),
            tuple(self.oddities()),
        )

    def digest_with_blanks(self) -> str:
        recorded = [self.recorded.text, self.recorded_labels]
        return sha256_of([self.doubt.place, *recorded, self.printed.text, self.printed_labels])

    def digest_without_blanks(self) -> str:
        sides: list[object] = []
        for gist in self.recorded, self.printed:
            sides += [gist.text, [self.labeller.spelling(value) for value in gist.values]]
        return sha256_of([self.doubt.place, *sides, self.doubt.typed])

    def oddities(self) -> Iterator[str]:
        due = list(zip(self.recorded_labels, self.recorded.values))

        def bare(label: Label) -> Label:
            return Label(label.recorded, literal=label.literal)

        values, left = dict(due), Counter(label for label, _ in due)
        in_order = []
        for label, value in zip(self.printed_labels, self.printed.values):
            if left[bare(label)]:
                left[bare(label)] -= 1
                in_order.append((bare(label), value))
                if label.decimals:
                    yield f"{value} is {values[bare(label)]} rounded"
            elif label.typed is None:
                yield (
                    f"{value} comes again" if bare(label) in values else f"{value} is not recorded"
                )
        yield from (f"{values[label]} is missing" for label in +left)
        moved = [value for (label, value), (wanted, _) in zip(in_order, due) if label != wanted]
        if moved and not +left:
            yield f"{moved[0]} is out of place"


def wordings_of(
    doubts: Sequence[Doubt], passed: Iterable[Doubt], exercise: ExpectedOutput
) -> list[Wording]:
    """The wording of each of one program's doubts. `passed` has its replies that passed."""
    replies = [LabelledReply(doubt, exercise) for doubt in doubts]
    in_doubt = {doubt.messages for doubt in doubts}
    others = [LabelledReply(reply, exercise) for reply in passed if reply.messages in in_doubt]
    by_recorded_form: dict[str, list[LabelledReply]] = defaultdict(list)
    for reply in replies + others:
        if not reply.doubt.has_failed:
            by_recorded_form[reply.recorded_form].append(reply)
    varying = {form for form, alike in by_recorded_form.items() if have_different_words(alike)}
    return [reply.wording(reply.recorded_form in varying) for reply in replies]


def have_different_words(replies: Sequence[LabelledReply]) -> bool:
    """Rule `varying-words`: whether a program words one recorded reply in more than one way.

    A value counts as a word, unless it is always the same, or always gives one recorded value or
    one typed answer.
    """
    if len(replies) < 2:
        return False
    if len({reply.printed.text for reply in replies}) > 1:
        return True
    places = range(len(replies[0].printed.values))
    return not all(has_one_source(replies, place) for place in places)


def has_one_source(replies: Sequence[LabelledReply], place: int) -> bool:
    """Whether the printed value at this place is a constant, or always repeats the same thing."""
    values = [(reply.labeller, reply.printed.values[place]) for reply in replies]
    if set.intersection(*(labeller.sources(value) for labeller, value in values)):
        return True
    # A constant may equal an answer now and then, but in some reply it must stand by itself.
    is_constant = len({labeller.spelling(value) for labeller, value in values}) == 1
    return is_constant and any(reply.printed_labels[place].literal for reply in replies)


def filled_in(text: str, labels: Sequence[Label]) -> str:
    """A gist's text with its labels in it. A computed word then looks like any other."""
    words = iter(f"<{e.recorded}>" if e.literal is None else e.literal.casefold() for e in labels)
    return re.sub(VALUE, lambda _: next(words), text)
