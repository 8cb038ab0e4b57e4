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


def are_opposite(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether just one of two lists of lower-case words has a negation or a prefix like "in"."""
    old, new = set(one) - set(other), set(other) - set(one)
    pairs = (old, new), (new, old)
    has_a_prefix = any(p + word in rest for own, rest in pairs for word in own for p in PREFIXES)
    negated = [words for words in (one, other) if NEGATION.search(" ".join(words))]
    return has_a_prefix or len(negated) == 1


def opposites_of(text: str) -> Iterator[str]:
    """Small changes that reverse a lower-case text, such as "was correct" for "was incorrect"."""
    yield re.sub(rf"\b({VERBS})n't", r"\1", text)
    yield re.sub(rf"\b({VERBS})\b", r"\1n't", text, count=1)
    yield re.sub(r"\b(in)?(?=correct|valid)", lambda found: "" if found[1] else "in", text)
    yield text.replace(" correct", " not correct")
