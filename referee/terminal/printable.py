"""Other people's text, made safe to show: it must not command a terminal, or flood it."""

import re
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby

MOST_COLUMNS = 200
SCRATCH = re.compile(r"(?:/[^/\s]{1,99}){1,9}/referee-\w{8}(?:/submission)?/?(?:\./)?")
MOST_LINES = 12  # of dialogue, to show a failure
MOST_ANSWERS = 30  # likewise
MOST_COLUMNS_OF_A_REPLY = 1000
MOST_FURTHER_LINES = 50  # of a printed reply, beyond as many as were recorded


def printable(line: object, most: int = MOST_COLUMNS) -> str:
    """One line, with its control characters spelled out."""
    text = str(line)
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:most])
    return shown + "..." if len(text) > most else shown


def printable_lines(text: object) -> str:
    return "\n".join(printable(line, 1000) for line in str(text).split("\n"))


def complain(words: str) -> None:
    print(f"referee: {printable_lines(words)}", file=sys.stderr)


def in_brief(names: Sequence[str], most: int = 6, joint: str = ", ") -> str:
    listed = joint.join(names[:most])
    return f"{listed} and {len(names) - most} more" if len(names) > most else listed


def quoted(text: str) -> str:
    return '"' + printable(without_scratch(text).removesuffix("\n")) + '"'


def without_scratch(text: str) -> str:
    """The text without the path of our scratch copy, which means nothing to a student."""
    return SCRATCH.sub("", text) if "/referee-" in text else text


def last_lines(text: str, most: int = MOST_LINES, columns: int = MOST_COLUMNS) -> str:
    """The end of a dialogue, set off from the report, and without the bulk of any stack trace."""
    text = without_traceback(without_scratch(text).replace("\r\n", "\n")).removesuffix("\n")
    lines = [line for line in text.split("\n") if not re.match(r"\s+at ", line)]
    if not text:
        return ""
    return "\n".join(f"    | {printable(line, columns)}" for line in lines[-most:])


def both_replies(answers: Sequence[str], recorded: str, printed: str) -> str:
    """The last answers, and then the recorded and the printed reply to them, less any flood."""
    typed = ", ".join(map(quoted, answers[-MOST_ANSWERS:]))
    gap = "..., " if len(answers) > MOST_ANSWERS else ""
    lines = [f"    typed: {gap}{typed}"] if answers else []
    most = recorded.count("\n") + MOST_FURTHER_LINES
    for name, text in ("recorded", recorded), ("printed", printed):
        rows = list(without_repeats(last_lines(text, sys.maxsize, MOST_COLUMNS_OF_A_REPLY)))
        if len(rows) > most + 2:  # the last stays, since it may name an error
            rows[most:-1] = [f"    ... and {len(rows) - most - 1} more lines"]
        shown = "\n".join(rows)
        lines.append(f"    {name}:\n{shown}" if shown else f"    {name}: nothing")
    return "\n".join(lines)


def without_repeats(text: str) -> Iterator[str]:
    """The lines of a text, with a count in place of a long run of the same one."""
    for line, run in groupby(text.splitlines()):
        rows = list(run)
        yield from [line, f"    ... {len(rows)} times in all"] if len(rows) > MOST_LINES else rows


def without_traceback(output: str) -> str:
    """Boil a Python program's traceback down to where it stopped. Its last line says why."""

    def place(traceback: re.Match[str]) -> str:
        places = re.findall(r'^  File "(?:[^"\n]*/)?([^"/\n]*)", (line \d+)', traceback[0], re.M)
        return "[error in {}, {}]\n".format(*places[-1]) if places else traceback[0]

    return re.sub(r"Traceback \(most recent call last\):\n(?:  .*\n)+", place, output)
