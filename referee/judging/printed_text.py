"""What a reader sees of a printed line, in a game or in a recorded exercise."""

import re
import unicodedata

CONTROL_CODE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)"
    r"|\x1b[ -/]*[0-~]|[\0-\x08\x0b-\x1f\x7f]"
)


def letters_of(words: str) -> str:
    return re.sub(r"[\W\d_]+", "", words).casefold()


def visible(raw: str) -> str:
    """What is left on the screen, with its indentation."""
    parts = [CONTROL_CODE.sub("", part).rstrip() for part in raw.split("\r")]
    return unicodedata.normalize("NFKC", next((p for p in reversed(parts) if p), ""))
