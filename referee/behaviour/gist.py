"""What is left of lines without the case, spacing, marks and line breaks that are overlooked.

Stored rulings go by it, so a change here needs a new version of rulings.tsv.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from referee.behaviour.expected import ExpectedOutput
from referee.behaviour.lines import NUMBER_PLACE, VALUE, WORD_PLACE, Lines, ParsedLine

MARKS = ".,:;!?'\"`«»\u2018\u2019\u201a\u201c\u201d\u201e"
TOUCHING = "\2"  # stands between two values that nothing parts, as in a computed a3b2
WITHIN_A_VALUE = [
    f"(?<={WORD_PLACE})(?! {WORD_PLACE})[{MARKS} ]+(?={WORD_PLACE})",  # as in one...two
    f"(?<={NUMBER_PLACE}):(?={NUMBER_PLACE})",  # as in 9:30
]
OPERATOR = "!(?==| +=(?!=))"  # as in 7 != 5 and 4! = 24, but not in "Welcome! ==="
WIDE_GAP = r"^ +| {2,}"


class Gist(NamedTuple):
    text: str  # the words and symbols, with a mark in the place of each value
    values: tuple[str, ...]


def gists_of(recorded: Lines, printed: Lines, exercise: ExpectedOutput) -> tuple[Gist, Gist]:
    """The gist of each side of a reply. The recorded side decides which marks and breaks count."""
    exercise.parser.check_time()
    known = (exercise.messages.get(message) for message in {line.message for line in recorded})
    varied = {symbol for message in known if message for symbol in message.varied_symbols} - {"0"}
    keeps_rows = any(rows_among(recorded))

    def gist(lines: Lines) -> Gist:
        texts = kept_rows(lines, varied) if keeps_rows else (kept(e, varied) for e in lines)
        values = [v for line in lines for v in line.values_to_compare(exercise.exact_numbers)]
        text = "".join(texts).replace("\n\n", "\n").strip("\n")
        return Gist(text, tuple(values))

    return gist(recorded), gist(printed)


def kept(line: ParsedLine, varied: set[str], *patterns: str) -> str:
    """Rule `marks`: a line's outline, less the spaces and marks among its fixed words.

    They stay within what was typed or computed, and wherever one of the `patterns` matches.
    """
    staying = [*patterns, *WITHIN_A_VALUE, OPERATOR]
    if computed := re.escape("".join(sorted(varied))):
        staying.append(f"[{computed}](?: (?=[{computed}]))?")
    if typed := re.escape("".join(sorted(line.typed_symbols))):
        staying.append(f"(?<={WORD_PLACE})[{typed}]+ ?|(?<![{typed}])[{typed}]+(?={WORD_PLACE})")
    outline = re.sub(f"(?<={VALUE})(?={VALUE})", TOUCHING, line.outline)
    return re.sub(rf"({'|'.join(staying)})|[{MARKS}\s]", r"\1", outline)


def has_no_label(line: ParsedLine) -> bool:
    return all(len(word) == 1 for word in line.words)


def rows_among(lines: Lines) -> Iterator[bool]:
    """For each line, whether it is a row of a picture or a table, so that its ends count."""
    counts = Counter(line.message for line in lines)
    for is_unlabelled, run in groupby(lines, has_no_label):
        block = list(run)
        is_a_block = is_unlabelled and len(block) > 1
        yield from (is_a_block or line.is_picture or counts[line.message] > 1 for line in block)


def kept_rows(lines: Lines, varied: set[str]) -> Iterator[str]:
    """Rules `line-breaks` and `columns`: the gist of each line beside a table or a picture.

    Rows with no label may be a board or a calendar. So their dots count, and so do their gaps,
    unless each row has the same number of cells.
    """
    are_rows = rows_among(lines)
    for is_unlabelled, run in groupby(lines, has_no_label):
        block, patterns, margin = list(run), [], 0
        if is_unlabelled and block[1:]:
            cells = {len(line.seen.split()) for line in block}
            patterns = [r"\.", WIDE_GAP] if len(cells) > 1 or cells == {1} else [r"\."]
            margin = min(len(line.seen) - len(line.seen.lstrip(" ")) for line in block)
        for line, is_a_row in zip(block, are_rows):
            moved = line._replace(outline=line.outline[margin:])
            text = line.seen if line.is_picture else kept(moved, varied, *patterns)
            yield f"\n{text}\n" if is_a_row else text
