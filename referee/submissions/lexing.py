"""A source file's text, and its code without the comments, as Pygments reads it."""

import codecs
import json
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

LEXERS = {".py": "python", ".c": "c", ".java": "java", ".js": "javascript", ".pl": "perl"}
LEXERS |= dict.fromkeys([".cpp", ".h", ".hpp", ".hh", ".hxx", ".tpp"], "cpp")
PROSE = ("Text only", "Markdown", "reStructuredText")  # lexers for what is no code


class Code(NamedTuple):
    text: str = ""  # all but the comments and docstrings
    bare: str = ""  # the same without its strings
    strings: tuple[str, ...] = ()


def text_of(path: Path) -> str:
    with path.open("rb") as file:
        return decoded(file.read(1 << 20))


def decoded(source: bytes) -> str:
    """A source file's text, from UTF-8 or UTF-16. Any other byte is read as Windows-1252."""
    return source.decode(json.detect_encoding(source), "windows")


def may_be_misread(path: Path) -> bool:
    """Whether a source is neither UTF-8 nor UTF-16, so that its text beyond ASCII is a guess."""
    data = path.read_bytes()
    return decoded(data) != data.decode(json.detect_encoding(data), "replace")


def as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows", as_windows)


@cache
def lexer_for(suffix: str) -> Any:
    """The Pygments lexer for a file ending, or None. Ours go by name, or .pl would be Prolog."""
    # Slow to load, and a right Python program in one file never needs it.
    from pygments.lexer import default
    from pygments.lexers import find_lexer_class_by_name, find_lexer_class_for_filename

    if suffix not in LEXERS:
        guess = find_lexer_class_for_filename(f"a{suffix}")
        return guess() if guess and guess.name not in PROSE else None
    lexer: Any = find_lexer_class_by_name(LEXERS[suffix])
    if suffix == ".java":
        # In these states Pygments waits for a name, even after a variable called module or record.
        states = {state: [default("#pop")] for state in ("class", "module", "var")}
        lexer = type("JavaLexer", (lexer,), {"tokens": states})
    return lexer()


@lru_cache(maxsize=64)
def lexed(text: str, file_name: str) -> Code:
    """A file's code, in the language that its name tells. Any other file holds no code."""
    from pygments.token import Comment, String

    if not (lexer := lexer_for(Path(file_name).suffix.lower())):
        return Code()
    tokens, last = [], ""
    for kind, token in lexer.get_tokens(text):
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
