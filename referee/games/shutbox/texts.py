"""What Shut the Box prints, and how its values are read."""

from __future__ import annotations

import re

from referee.following.meaning import Field, Text
from referee.judging.printed_text import whole_number

WAITS, ASKS = "waits-at-prompts", "asks-count-times"
SHUT = "-_*#.xX\u2010\u2011\u2012\u2013\u2014\u2212"  # what a shut lever may be drawn as
BETWEEN = r"""\s,|'"\[\]()"""


def spell_levers(written: str) -> str | None:
    """A box in its proper form, or None. Anything with digits is a box, if a wrong one."""
    cells = re.sub(f"[{BETWEEN}]", "", written)
    if len(cells) > 9:
        cells = cells.strip(".*#")  # punctuation after all
    cells = re.sub(f"[{SHUT}]", "-", cells)
    return cells if len(cells) == 9 or re.search("[0-9]", cells) else None


def spell_roll(written: str) -> str | None:
    """The total that was rolled, or None. Its two dice may be beside it: "3 + 4 = 7"."""
    if total := whole_number(re.sub(r"^1 +(?=[012]$)", "1", written).replace(",", ".")):
        return total
    numbers = sorted(map(int, re.findall("[0-9]{1,9}", written)))
    return str(numbers[2]) if len(numbers) == 3 and sum(numbers[:2]) == numbers[2] else None


CELLS = f"[{SHUT}0-9]"
LEVERS = Field("123456789", spell_levers, f"(?<![a-zA-Z])({CELLS}(?:[{BETWEEN}]*{CELLS})*)[^0-9]*$")
TOTAL = Field("7", spell_roll, r"((?:(?<=\s)-)?[0-9](?:.*[0-9])?)")

BOX = Text("{levers}\n", "levers", "lever|box|board", is_decisive=False, levers=LEVERS)
ROLL = Text(
    "You rolled: {roll}\n", "two-dice", "roll|thr[eo]w|dice|total", is_decisive=False, roll=TOTAL
)
COUNT = Text("How many levers to flip: ", WAITS, "how many|number of|count")
PICK = Text("Which lever to flip: ", WAITS, r"which|\blever\b")
LOSS = Text(
    "Game Over\n",
    "wrong-sum-loses",
    r"game\W*(is )?over|\byou( have|'ve)? lo+s[et]\b",
    is_last=True,
)
WIN = Text(
    "You win!\n",
    "win",
    r"\byou( have|'ve)? w[io]n\b(?!')|^\W*winner\W*$|\b(you are|you're|we have) (a|the) winner\b",
    is_last=True,
)

BOX_TEXTS = (BOX, ROLL, COUNT, PICK, LOSS, WIN)
