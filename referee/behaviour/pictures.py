"""Rule `another-picture`: other rows, or other symbols in a row, or other spaces before it."""

from collections.abc import Sequence, Set
from itertools import groupby

from referee.behaviour.expected import ExpectedOutput
from referee.behaviour.lines import Lines, Role, indents, lines_of, on_screen
from referee.behaviour.replies import ExpectedReply, PrintedReply

Rows = Sequence[str]


def has_a_drawing(reply: ExpectedReply) -> bool:
    """Whether a recorded reply has more than single rows among text, which may be dividers."""
    are_pictures = [line.is_picture for line in reply.lines]
    has_two_in_a_row = any(upper and lower for upper, lower in zip(are_pictures, are_pictures[1:]))
    return has_two_in_a_row or all(are_pictures)


def has_another_picture(reply: PrintedReply, exercise: ExpectedOutput) -> bool:
    pictures = pictures_among(exercise.due_in(reply.expected))
    due_rows = [row for picture in pictures for row in picture]
    symbols = set("".join(due_rows)) | {" "}
    if blocks_drawn_in(symbols, reply.text).issuperset(pictures):
        return False

    lines = [line for line in reply.lines if line.is_picture or line.role is not Role.FRAME]
    rows = [
        line.seen for line in lines if line.is_picture and line.meaning not in exercise.fixed_lines
    ]
    in_due_symbols = [row for row in rows if symbols.issuperset(row)]
    if have_one_shape(due_rows, in_due_symbols):
        return False
    if len(in_due_symbols) < len(due_rows) and widths(due_rows) in widths(rows):
        return False  # it may be the right picture in other symbols
    if in_due_symbols:
        return True
    # Beside some text, a single row in other symbols may be only a divider.
    fewest_rows = 1 if len(rows) == len(lines) else 2
    return has_a_drawing(reply.expected) and len(rows) >= fewest_rows


def pictures_among(lines: Lines) -> list[tuple[str, ...]]:
    runs = groupby(lines, lambda line: line.is_picture)
    return [tuple(row.seen for row in run) for is_picture, run in runs if is_picture]


def blocks_drawn_in(symbols: Set[str], text: str) -> set[tuple[str, ...]]:
    """A text's lines in blocks. A blank line or a line of other symbols ends a picture's block."""

    def is_drawn(row: str) -> bool:
        return bool(row) and set(row) <= symbols

    rows = map(on_screen, lines_of(text))
    return {tuple(run) for _, run in groupby(rows, is_drawn)}


def have_one_shape(expected: Rows, printed: Rows) -> bool:
    """Whether two pictures have rows of the same widths and, if spaced alike, indentation."""
    if widths(expected) != widths(printed):
        return False
    return indents(expected) == indents(printed) or inner_spaces(expected) != inner_spaces(printed)


def widths(rows: Rows) -> str:
    """How many symbols each row has, as text in which a shorter picture can be looked for."""
    return "".join(f"<{len(row.replace(' ', ''))}>" for row in rows)


def inner_spaces(rows: Rows) -> list[int]:
    return [row.strip().count(" ") for row in rows]
