"""Whether words are turned round, in a game or in a recorded exercise. The lists are English."""

import re
from collections.abc import Iterator, Sequence

VERBS = "is|are|was|were|do|does|did|ca|wo|has|have|could|would|should|must"  # that take n't
NEGATION = re.compile(
    rf"\b(?:no(?! of\b)|not|non|never|none|nothing|neither|cannot|(?:{VERBS})n ?t)\b"
)
PREFIXES = ("in", "un", "im", "ir", "il", "dis", "non")
HEDGE = re.compile(r"\b(?:nobody|almost|nearly|if|unless)\b")
END_OF_A_CLAUSE = re.compile(r"[.,;:!]| - |\b(?:and|but|so)\b")


def is_denied(before: str, after: str) -> bool:
    """Whether the text on either side of some words takes them back, within the same clause.

    "You win" is taken back in "You win nothing", but not in "No levers left, you win".
    """
    start = END_OF_A_CLAUSE.split(before.lower())[-1]
    end = END_OF_A_CLAUSE.split(after.lower())[0]
    clause = re.sub("['\u2019]", " ", f"{start} {end}")
    return bool(NEGATION.search(clause) or HEDGE.search(clause))


def is_negated(words: Sequence[str]) -> bool:
    return bool(NEGATION.search(" ".join(words)))


def are_opposite(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether just one of two lists of lower-case words has a negation or a prefix like "in"."""
    if is_negated(one) != is_negated(other):
        return True
    return adds_a_prefix(one, other) or adds_a_prefix(other, one)


def adds_a_prefix(plain: Sequence[str], changed: Sequence[str]) -> bool:
    """Whether a word such as "valid" has given way to one such as "invalid"."""
    lost, gained = set(plain) - set(changed), set(changed) - set(plain)
    return any(prefix + word in gained for word in lost for prefix in PREFIXES)


def opposites_of(text: str) -> Iterator[str]:
    """Small changes that reverse a lower-case text, such as "was correct" for "was incorrect"."""
    yield re.sub(rf"\b({VERBS})n't", r"\1", text)
    yield re.sub(rf"\b({VERBS})\b", r"\1n't", text, count=1)
    yield re.sub(r"\b(in)?(?=correct|valid)", lambda found: "" if found[1] else "in", text)
    yield text.replace(" correct", " not correct")
