"""Which helpers a compiled program needs, so that a file that it never uses cannot spoil it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from referee.submissions.imports import Imports
from referee.submissions.languages import Language, code_of


def needed_helpers(
    main: Path, helpers: Sequence[Path], language: Language, imports: Imports
) -> list[Path] | None:
    """Those that define what the program uses, or None if two are equally likely for one name.

    A helper that is named for a header or a class in use comes before any other.
    """
    defined = {path: language.defines(code_of(path)) for path in (main, *helpers)}
    chosen = [main]
    while rest := [helper for helper in helpers if helper not in chosen]:
        used = imports.used_by(chosen)
        code = " ".join(code_of(path).bare for path in {*chosen, *used})
        missing = set(re.findall(r"[\w$]+", code)).difference(*(defined[path] for path in chosen))
        stems = {path.stem.casefold() for path in used} - {path.stem.casefold() for path in chosen}
        named = [helper for helper in rest if helper.stem.casefold() in stems]
        nearest = [helper for helper in named if helper.parent == main.parent]
        if not (found := nearest or named or [path for path in rest if defined[path] & missing]):
            break
        names = [name for path in found for name in defined[path] & missing]
        if len(names) > len(set(names)):
            return None
        chosen += found
    return chosen[1:]
