"""Rule `another-picture`: another number of rows, of symbols in a row, or of spaces before it."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from referee.behaviour.expected import ExpectedOutput, ExpectedTurn
from referee.behaviour.lines import Role, lines_of, on_screen
from referee.behaviour.printed import PrintedReply


def is_drawn(step: ExpectedTurn) -> bool:
    """Whether a recorded reply has more than single rows among text, which may be dividers."""
    rows = [line.is_picture for line in step.lines]
    return all(rows) or any(map(all, zip(rows, rows[1:])))


def has_another_picture(reply: PrintedReply, exercise: ExpectedOutput) -> bool:
    step = reply.step
    runs = groupby(exercise.due_in(step), lambda line: line.is_picture)
    pictures = [[row.seen for row in run] for is_picture, run in runs if is_picture]
    wanted = [row for picture in pictures for row in picture]
    symbols = set("".join(wanted)) | {" "}
    lines = [e for e in reply.lines if e.role is not Role.FRAME or e.is_picture]
    rows = [e.seen for e in lines if e.is_picture and e.meaning not in exercise.banners]
    given = [row for row in rows if symbols.issuperset(row)]
    # A blank line or a line of text may part one picture from another, or from a divider.
    screen = map(on_screen, lines_of(reply.text))
    blocks = {tuple(run) for _, run in groupby(screen, lambda r: bool(r) and symbols.issuperset(r))}
    if blocks.issuperset(map(tuple, pictures)) or have_one_shape(wanted, given):
        return False
    if len(given) < len(wanted) and widths(wanted) in widths(rows):  # in other symbols
        return False
    is_alone = len(rows) == len(lines)
    return bool(given) or (is_drawn(step) and len(rows) > (0 if is_alone else 1))


def have_one_shape(expected: Sequence[str], printed: Sequence[str]) -> bool:
    """The indentation counts only if the symbols are spaced alike: "* *" may be "**"."""
    gaps = [[row.strip().count(" ") for row in rows] for rows in (expected, printed)]
    indents = [[len(row) - len(row.lstrip()) for row in rows] for rows in (expected, printed)]
    return widths(expected) == widths(printed) and (indents[0] == indents[1] or gaps[0] != gaps[1])


def widths(rows: Iterable[str]) -> str:
    """How many symbols each row has, as text in which a shorter picture can be looked for."""
    return "".join(f"<{len(row.replace(' ', ''))}>" for row in rows)
