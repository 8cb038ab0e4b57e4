"""The second step, exactness: how one program words a game's texts."""

import difflib
import re
from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz import fuzz

from referee.following.meaning import Line, Text
from referee.judging.slips import Slips, squeezed
from referee.terminal.printable import quoted

LEAST_SIMILARITY = 55  # in percent, for a line to be a changed line of a banner


def skeleton(line: Line) -> str:
    """A key that is equal for lines that one statement printed with different values."""
    return re.sub(r"\b[RWX]+\b|[\W\d_]+", "", line.words)


def from_first_sight(raw: str) -> str:
    """A game's first line, less the clearing of the screen that comes before it."""
    return re.sub(r"^(?:\x1b\[[0-9;]*[HJ]|\x1bc|\f)+", "", raw)


class ProgramWords:
    def __init__(self, slips: Slips) -> None:
        self.slips = slips
        self.heard: set[Text] = set()  # in any words
        self.known: set[Text] = set()  # in words that surely mean them
        self.own_prompts: dict[str, set[Text]] = defaultdict(set)  # by skeleton
        self.not_asides: set[str] = set()  # skeletons that looked like questions before the game

    def learn(self, own_words: str, prompt: Text) -> None:
        self.own_prompts[own_words].add(prompt)
        self.known.add(prompt)

    def meanings(self, line: Line) -> set[Text]:
        """The prompts that these words of the program's own have proved to be."""
        return self.own_prompts.get(skeleton(line), set())

    def may_ask(self, line: Line, prompt: Text) -> bool:
        """Whether own words may be this prompt. They may, unless the program has others for it."""
        meanings = self.meanings(line)
        return not meanings or prompt in meanings or prompt not in self.known

    def compare(self, line: Line) -> None:
        """Note a line's slips against its own text and values, so that a wrong value is no slip."""
        assert line.text
        expected = line.text.template.format_map(dict(line.values))
        if expected != line.raw:
            cut = line.text.cut_values(line.words)
            rest = re.sub(r"[\d\s]+", "", cut[1] if cut else line.words)
            form = rest, "\x1b" in line.raw, line.raw.endswith("\n")
            self.slips.differs(line.text, form, expected, line.raw)

    def extra(self, line: Line) -> None:
        self.slips.extra(skeleton(line), line.raw)

    def compare_block(self, expected: Sequence[str], lines: Sequence[Line]) -> None:
        """Note the slips in lines with no meaning, such as a banner. What comes before is free."""
        lines = [line for line in lines if line.raw.strip(" \t\n")]
        if [line.raw for line in lines] == expected:
            return
        partners = partners_of(expected, lines)
        if not partners:
            remark = f" and the {len(expected) - 1} lines after it"
            self.slips.missing(expected[0], expected[0], remark)
            return
        for index, text in enumerate(expected):
            if index in partners:
                raw = lines[partners[index]].raw
                raw = from_first_sight(raw) if index == 0 else raw
                self.slips.differs(text, raw, text, raw)
            else:
                self.slips.add(text, "missing", f"     missing: {quoted(text)}")
        for place in range(min(partners.values()), len(lines)):
            if place not in partners.values():
                self.extra(lines[place])


def partners_of(expected: Sequence[str], lines: Sequence[Line]) -> dict[int, int]:
    """Each expected line's place among the printed ones, if it has one."""
    wanted, printed = list(map(squeezed, expected)), [squeezed(line.words) for line in lines]
    partners: dict[int, int] = {}
    for change, a, b, c, d in difflib.SequenceMatcher(None, wanted, printed).get_opcodes():
        if change == "equal":
            partners.update(zip(range(a, b), range(c, d)))
            continue
        for index in range(a, b):
            similarity = {
                place: fuzz.ratio(wanted[index].lower(), printed[place].lower())
                for place in reversed(range(c, d))
                if place not in partners.values()
            }
            if max(similarity.values(), default=0) >= LEAST_SIMILARITY:
                partners[index] = max(similarity, key=similarity.__getitem__)
    return partners
