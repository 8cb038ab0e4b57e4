"""The wording of a reply in doubt: both of its sides, with blanks for the values that may vary.

Two replies have one wording only if each becomes the other when the recorded numbers and the typed
answers are changed on both sides alike. Where words may stand for a value, there are no blanks. So
a ruling on words never lets a wrong value through.

Stored rulings go by the digest, so what it is made of must never change.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from referee.behaviour.doubts import Doubt
from referee.behaviour.expected import ExpectedOutput
from referee.behaviour.grouping import row_key, screen_key
from referee.behaviour.labelled_reply import LabelledReply, labels_of
from referee.behaviour.notes import match_values, notes_on, unremarkable_values
from referee.judging.digests import sha256_of
from referee.judging.results import Wording


def wordings_of(
    doubts: Sequence[Doubt], passed: Iterable[Doubt], exercise: ExpectedOutput
) -> list[Wording]:
    """The wording of each of one program's doubts. `passed` has its replies that passed."""
    replies = [LabelledReply(doubt, exercise) for doubt in doubts]
    in_doubt = {doubt.messages for doubt in doubts}
    others = [LabelledReply(reply, exercise) for reply in passed if reply.messages in in_doubt]
    by_recorded_form: dict[Hashable, list[LabelledReply]] = defaultdict(list)
    for reply in replies + others:
        if not reply.doubt.has_failed:
            by_recorded_form[recorded_form(reply)].append(reply)
    varying = {form for form, alike in by_recorded_form.items() if have_different_words(alike)}
    return [wording_of(reply, varies=recorded_form(reply) in varying) for reply in replies]


def wording_of(reply: LabelledReply, varies: bool) -> Wording:
    """Rule `missing-result`: a reply's wording, with no blanks if words may stand for a value.

    `varies` says whether the program has other words for this recorded reply elsewhere.
    """
    if varies or reply.missing_results:
        digest = row = digest_without_blanks(reply)
    else:
        digest, row = digest_with_blanks(reply), row_key(reply)
    match = match_values(reply)
    notes = tuple(notes_on(reply, match))
    return Wording(digest, screen_key(reply), row, unremarkable_values(reply, match), notes)


def digest_with_blanks(reply: LabelledReply) -> str:
    recorded = [reply.recorded.text, labels_of(reply.recorded_values)]
    printed = [reply.printed.text, labels_of(reply.printed_values)]
    return sha256_of([reply.doubt.place, *recorded, *printed])


def digest_without_blanks(reply: LabelledReply) -> str:
    spelling = reply.labeller.spelling
    recorded = [reply.recorded.text, [spelling(value) for value in reply.recorded.values]]
    printed = [reply.printed.text, [spelling(value) for value in reply.printed.values]]
    return sha256_of([reply.doubt.place, *recorded, *printed, reply.doubt.typed])


def recorded_form(reply: LabelledReply) -> Hashable:
    """A key that is equal for two recorded replies that differ only in their blanks."""
    return reply.doubt.place, *reply.recorded_words, *reply.blanks


def have_different_words(replies: Sequence[LabelledReply]) -> bool:
    """Rule `varying-words`: whether a program words one recorded reply in more than one way.

    A value counts as a word, unless it is always the same, or always gives one recorded value or
    one typed answer.
    """
    if len(replies) < 2:
        return False
    if len({reply.printed.text for reply in replies}) > 1:
        return True
    places = range(len(replies[0].printed_values))
    return not all(has_one_source(replies, place) for place in places)


def has_one_source(replies: Sequence[LabelledReply], place: int) -> bool:
    """Whether the printed value at this place is a constant, or always repeats the same thing."""
    values = [(reply.labeller, reply.printed_values[place]) for reply in replies]
    if set.intersection(*(labeller.sources(value.text) for labeller, value in values)):
        return True
    # A constant may equal an answer now and then, but in some reply it must stand by itself.
    is_constant = len({labeller.spelling(value.text) for labeller, value in values}) == 1
    return is_constant and any(value.label.literal for _, value in values)
