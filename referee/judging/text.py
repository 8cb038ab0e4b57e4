"""The lines and prompts that a game may print, matched exactly or loosely."""

from __future__ import annotations

from functools import cache

import regex  # unlike re, it can tell that text is right so far

# A line ends in "\n", and a prompt does not. Its <fields> vary.
Text = str

# Wide enough that a wrong value is blamed on its own rule, and not on the wording.
FIELDS = {
    "levers": r"[-1-9]{9}",
    "number": r"-?[0-9]{1,9}",
    "digits": r"[0-9]{1,9}",
    "hint": r"[RWX]{0,9}",
    "score": r"-?[0-9]{1,9}\.[0-9]{2}",
    "name": r"[^\s:]{1,9}",
}
MOST_LINES = 120
MOST_COLUMNS = 200


@cache
def pattern(text: Text, loose: bool) -> regex.Pattern[str]:
    """Loose forgives blank lines, and spaces at the ends of lines or in runs."""
    words = regex.escape(text.strip() if loose else text, literal_spaces=True)
    if loose:
        words = "[ \n]*" + words.replace(" ", " +") + (" *\n" if text.endswith("\n") else " *")
    return regex.compile(regex.sub("<([a-z]+)>", lambda field: f"({FIELDS[field[1]]})", words))


def quoted(text: str) -> str:
    return '"' + printable(text.removesuffix("\n")) + '"'


def printable(line: str) -> str:
    """A program's output must not be able to command the reader's terminal, or flood it."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line[:MOST_COLUMNS])
    return shown + "..." * (len(line) > MOST_COLUMNS)


def without_traceback(output: str) -> str:
    """Boil a Python program's traceback down to where it stopped. Its last line says why."""
    traceback = (
        r'Traceback \(most recent call last\):\n(?:  File "([^"\n]*)", (line \d+).*\n|  .*\n)*'
    )
    return regex.sub(
        traceback,
        lambda found: f"[error in {(found[1] or '').split('/')[-1]}, {found[2]}]\n",
        output,
    )


def excerpt(dialogue: str) -> str:
    lines = dialogue.removesuffix("\n").split("\n")[-MOST_LINES:]
    return "\n".join(f"    | {printable(line)}" for line in lines)
