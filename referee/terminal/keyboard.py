"""The one reader of what the teacher types, for a recording and for a review."""

from __future__ import annotations

import os
import select
import sys
from collections.abc import Callable

LONGEST_LINE_TYPED = 65_536  # bytes; a longer one is no answer, and may never end


def is_ready(patience: float) -> bool:
    return bool(select.select([sys.stdin], [], [], patience)[0])


def read_line(gives_up: Callable[[], object]) -> str | None:
    """The next line from a terminal or a pipe, with its end; or "" at the end of the input.

    `gives_up` is called often until a line comes. If it returns true, this returns None.
    """
    line = b""
    while sys.stdin and not line.endswith(b"\n") and len(line) < LONGEST_LINE_TYPED:
        if not (line and is_ready(0)) and gives_up():
            return None
        if is_ready(0.05):
            if not (byte := os.read(sys.stdin.fileno(), 1)):
                break
            line += byte
    return line.decode(errors="replace") if len(line) < LONGEST_LINE_TYPED else ""
