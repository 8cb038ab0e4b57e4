"""The gist of some lines: what is left without the overlooked case, spacing, marks and breaks.

The gist of "Half of 7:  3.5!" is "halfof" with two places for values, and the values 7 and 3.5.
Stored rulings go by it, so a change here needs a new version of rulings.tsv.
"""

import re
from collections import Counter
from collections.abc import Sequence, Set
from itertools import groupby
from typing import NamedTuple

from referee.behaviour.expected import ExpectedOutput
from referee.behaviour.lines import ANY_PLACE, NUMBER_PLACE, WORD_PLACE, Lines, ParsedLine

MARKS = ".,:;!?'\"`«»\u2018\u2019\u201a\u201c\u201d\u201e"
TOUCHING = "\2"  # stands between two values that nothing parts, such as those of a computed a3b2
# Patterns for the marks and spaces that are never overlooked.
MARKS_THAT_COUNT = [
    f"(?<={WORD_PLACE})(?! {WORD_PLACE})[{MARKS} ]+(?={WORD_PLACE})",  # the dots of one...two
    f"(?<={NUMBER_PLACE}):(?={NUMBER_PLACE})",  # the colon of 9:30
    "!(?==| +=(?!=))",  # the ! of 7 != 5 and of 4! = 24, but not that of "Welcome! ==="
]
DOT, WIDE_GAP = r"\.", r"^ +| {2,}"


class Gist(NamedTuple):
    text: str  # the words and symbols, with a mark in the place of each value
    values: tuple[str, ...]


def gists_of(recorded: Lines, printed: Lines, exercise: ExpectedOutput) -> tuple[Gist, Gist]:
    """The gist of each side of a reply. The recorded side decides which marks and breaks count."""
    exercise.parser.check_time()
    computed = computed_symbols(recorded, exercise)
    has_rows = any(are_rows(recorded))

    def gist_of(lines: Lines) -> Gist:
        if has_rows:
            texts = texts_in_rows(lines, computed)
        else:
            texts = [without_marks(line, computed) for line in lines]
        values: list[str] = []
        for line in lines:
            values += line.values_to_compare(exercise.exact_numbers)
        return Gist("".join(texts).replace("\n\n", "\n").strip("\n"), tuple(values))

    return gist_of(recorded), gist_of(printed)


def computed_symbols(recorded: Lines, exercise: ExpectedOutput) -> set[str]:
    """The symbols whose number the solution varies in these lines, such as the dots of Morse."""
    symbols: set[str] = set()
    for name in {line.message for line in recorded} & exercise.messages.keys():
        symbols |= exercise.messages[name].varied_symbols
    return symbols - {"0"}  # which stands for a value


def without_marks(line: ParsedLine, computed: Set[str], also_counting: Sequence[str] = ()) -> str:
    """Rule `marks`: a line's outline, less the spaces and marks among its fixed words.

    They stay within what was typed or computed, and wherever a pattern `also_counting` matches.
    """
    counting = [*also_counting, *MARKS_THAT_COUNT]
    if symbols := re.escape("".join(sorted(computed))):
        counting.append(f"[{symbols}](?: (?=[{symbols}]))?")
    if symbols := re.escape("".join(sorted(line.typed_symbols))):
        counting.append(f"(?<={WORD_PLACE})[{symbols}]+ ?")  # after a typed word
        counting.append(f"(?<![{symbols}])[{symbols}]+(?={WORD_PLACE})")  # or before one
    outline = re.sub(f"(?<={ANY_PLACE})(?={ANY_PLACE})", TOUCHING, line.outline)
    return re.sub(rf"({'|'.join(counting)})|[{MARKS}\s]", r"\1", outline)


def has_no_label(line: ParsedLine) -> bool:
    return all(len(word) == 1 for word in line.words)


def blocks_of(lines: Lines) -> list[list[ParsedLine]]:
    """The lines in runs that all have a label, or all have none."""
    return [list(run) for _, run in groupby(lines, has_no_label)]


def is_a_grid(block: Lines) -> bool:
    """Whether a block is several rows with no label, as a board or a calendar is."""
    return len(block) > 1 and has_no_label(block[0])


def are_rows(lines: Lines) -> list[bool]:
    """For each line, whether it is a row of a picture or a table, so that its ends count."""
    times = Counter(line.message for line in lines)
    return [
        is_a_grid(block) or line.is_picture or times[line.message] > 1
        for block in blocks_of(lines)
        for line in block
    ]


def texts_in_rows(lines: Lines, computed: Set[str]) -> list[str]:
    """Rule `line-breaks`: the gist of each line, with a break on either side of each row."""
    texts = [text for block in blocks_of(lines) for text in texts_of_block(block, computed)]
    return [f"\n{text}\n" if is_a_row else text for text, is_a_row in zip(texts, are_rows(lines))]


def texts_of_block(block: Lines, computed: Set[str]) -> list[str]:
    """Rule `columns`: the gist of each line in a block.

    In a grid the dots count. So do the gaps, unless every row has the same number of cells.
    """
    also_counting, margin = [], 0
    if is_a_grid(block):
        cell_counts = {len(line.seen.split()) for line in block}
        is_a_full_table = len(cell_counts) == 1 and cell_counts != {1}
        also_counting = [DOT] if is_a_full_table else [DOT, WIDE_GAP]
        margin = min(len(line.seen) - len(line.seen.lstrip(" ")) for line in block)
    texts = []
    for line in block:
        at_the_margin = line._replace(outline=line.outline[margin:])
        if line.is_picture:
            texts.append(line.seen)
        else:
            texts.append(without_marks(at_the_margin, computed, also_counting))
    return texts
