"""A source file without its comments, as Pygments reads it."""

from __future__ import annotations

from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

PROSE = ("Text only", "Markdown", "reStructuredText")  # lexers for what is no code


class Code(NamedTuple):
    text: str = ""  # all but the comments and docstrings
    bare: str = ""  # the same without its strings
    strings: tuple[str, ...] = ()


def text_of(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(1 << 20).decode(errors="replace")


@lru_cache(maxsize=64)
def lexed(text: str, file_name: str) -> Code:
    """A file's code, in the language that its name tells. Any other file holds no code."""
    # Slow to load, and a right Python program in one file never needs it.
    from pygments.lexers import find_lexer_class_for_filename
    from pygments.token import Comment, String

    lexer = find_lexer_class_for_filename(file_name)
    if not lexer or lexer.name in PROSE:
        return Code()
    tokens, last = [], ""
    for kind, token in lexer().get_tokens(text):
        # Pygments takes any long string that starts a line for a docstring, even an argument.
        is_docstring = kind in String.Doc and not last.endswith(tuple("([,=+\\"))
        is_directive = kind in Comment.Preproc or kind in Comment.PreprocFile  # as #define is
        if is_docstring or kind in String.Affix or (kind in Comment and not is_directive):
            token = " "
        tokens.append((kind in String or is_directive, token))
        last = token.strip() or last
    runs = [(key, "".join(t for _, t in run)) for key, run in groupby(tokens, lambda pair: pair[0])]
    return Code(
        "".join(run for _, run in runs),
        " ".join(run for is_string, run in runs if not is_string),
        tuple(run for is_string, run in runs if is_string),
    )
