"""Whether words are turned round, in a game or in a recorded exercise. The lists are English."""

import re
from collections.abc import Iterator, Sequence

VERBS = "is|are|was|were|do|does|did|ca|wo|has|have|could|would|should|must"  # that take n't
NEGATION = re.compile(
    rf"\b(?:no(?! of\b)|not|non|never|none|nothing|neither|cannot|(?:{VERBS})n ?t)\b"
)
PREFIXES = ("in", "un", "im", "ir", "il", "dis", "non")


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
