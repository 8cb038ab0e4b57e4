"""A line of dialogue, taken apart into its values and its wording."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from referee.behaviour.code_text import SHORTEST_WORD, WORD, CodeText
from referee.behaviour.values import TRUTHS, is_number, rough
from referee.judging.numbers import NUMBER, PLAIN_NUMBER
from referee.judging.printed_text import visible

TOKEN = re.compile(rf"{NUMBER}|{WORD}|\S")
LETTER_ROW = re.compile(r"(?<![\w'])[^\W\d_](?:[ ,]+[^\W\d_]\b){2,}")  # as in: a b c
DECIMAL_COMMA = re.compile(r"(?<![\d,(\[])(-?\d+),(\d+)(?!,?\d)")  # not in 1,2,3 or (1,2)
OPTION = re.compile(r"(?<![\w.])(?:\d{1,2}|[^\W\d_])(?:[.):\]]| [-=:]) *[^\W\d_]")  # 2) Add
LISTED = re.compile(r"(?=(?<![\w.])(-?\d[\d.]*)[ ,]+(-?\d[\d.]*))")  # two items of a list
NOTHING = {"None", "null", "undefined"}  # what a language prints for no value
VALUE, LETTER = "v", "w"  # how a value, and a word of one letter, stand in a layout
LITTLE_WORDS = {
    *("a", "an", "the", "is", "are", "was", "were", "be", "has", "have", "do", "does", "did"),
    *("it", "that", "this", "there", "you", "your", "i", "my", "of", "to", "please", "sorry"),
    *("s", "t", "isn", "no", "not"),  # whether a line is negated is kept apart
}


class Turn(NamedTuple):
    """All that a program prints before one answer, or before it ends."""

    printed: str
    typed: str | None = None


class ParsedLine(NamedTuple):
    raw: str  # as printed, with its line end if it has one
    seen: str  # what stays on the screen
    message: str  # what it has in common with the other lines that one statement prints
    values: tuple[str, ...] = ()
    forms: tuple[str, ...] = ()  # the values as they are written
    words: tuple[str, ...] = ()  # the wording, in lower case
    layout: str = ""  # its symbols, and the places of its values among them

    @property
    def is_picture(self) -> bool:
        return not self.values and not self.words

    @property
    def word_values(self) -> tuple[str, ...]:
        return tuple(value for value in self.values if not is_number(value))

    @property
    def has_word_values(self) -> bool:
        return bool(self.word_values)

    @property
    def options(self) -> int:
        """How many choices of a menu the line looks like, as "1) Add 2) Quit" does two."""
        count = len(OPTION.findall(self.seen)) if self.words and not self.has_word_values else 0
        return count if len(self.values) <= count else 0

    @property
    def key_words(self) -> set[str]:
        """The words that carry its sense. A last word always does, as in "Grade: A"."""
        last = set(self.words[-1:]) - {"is", "are", "was", "s"}
        return (set(self.words) - LITTLE_WORDS) | last

    @property
    def ungrouped_values(self) -> list[str]:
        """The line's values, with 100,200 read as two numbers."""
        return [piece for value in self.values for piece in value.split(",")]


def lines_of(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def on_screen(raw: str) -> str:
    """The text as it is seen, with one kind of minus sign and each symbol in its column."""
    return visible(raw).replace("\u2212", "-").expandtabs()


def listed_in(text: str) -> set[str]:
    """The numbers that stand next to another, as the items of a list do."""
    return {number.rstrip(".") for pair in LISTED.findall(text) for number in pair}


def words_in(text: str) -> list[str]:
    return [word for line in lines_of(text) for word in re.findall(WORD, on_screen(line))]


class Answers:
    """What has been typed so far in one dialogue, in lower case."""

    def __init__(self, answers: Iterable[str | None] = ()) -> None:
        self.words: set[str] = set()
        self.as_typed: set[str] = set()  # the words again, in their own case
        self.phrases: set[tuple[str, ...]] = set()  # likewise, each answer of several words
        self.last_words: tuple[str, ...] = ()  # likewise, the latest answer that has any
        self.pairs: set[tuple[str, str]] = set()  # of words side by side
        self.symbols: set[str] = set()  # within text
        # Each number, and each answer of one word, with its places in the order of typing.
        self.places: dict[str, list[int]] = defaultdict(list)
        self.count = 0
        for answer in answers:
            self.add(answer)

    def add(self, answer: str | None) -> None:
        if answer is None or answer in ("^C", "^D"):
            return
        words = words_in(answer.casefold())
        self.words.update(words)
        self.last_words = tuple(words_in(answer)) or self.last_words
        self.as_typed.update(self.last_words)
        self.phrases.update([self.last_words] if words[1:] else [])
        self.pairs.update(zip(words, words[1:]))
        self.symbols.update(re.findall(r"[^\w\s]", answer) if words else ())
        numbers = re.findall(PLAIN_NUMBER, answer)
        numbers += map(".".join, DECIMAL_COMMA.findall(answer))
        for value in [*numbers, *(words if len(words) == 1 else ())]:
            self.places[rough(value)].append(self.count)
            self.count += 1

    def places_of(self, value: str) -> set[int]:
        """Which of the answers a value repeats: from the first, and from the last as below 0."""
        places = self.places.get(rough(value).casefold(), [])
        return {*places, *(place - self.count for place in places)}

    def hold(self, value: str) -> bool:
        return rough(value) in self.places or value.casefold() in self.words


def untyped_words(dialogue: Sequence[Turn]) -> Iterator[str]:
    """The words that are printed without having been typed first."""
    answers = Answers()
    for turn in dialogue:
        yield from (word for word in words_in(turn.printed) if word.casefold() not in answers.words)
        answers.add(turn.typed)


class LineParser:
    """Rule `values`: a number, a truth, a word typed or computed, or a letter in a row of them."""

    def __init__(
        self,
        recorded: Sequence[Sequence[Turn]],
        played: Iterable[Sequence[Turn]],
        code: CodeText,
        check_time: Callable[[], None],
    ) -> None:
        self.check_time = check_time  # raises if the comparison must stop; long loops call it
        self.code = code
        self.untyped = Counter(  # in how many transcripts a word comes unprompted
            word for turns in recorded for word in set(map(str.casefold, untyped_words(turns)))
        )
        printed = {word for turns in played for word in untyped_words(turns)}
        self.computed = {word.casefold() for word in printed - NOTHING if not code.holds(word)}
        if len(recorded) > 1:  # what every transcript says is wording, wherever it comes from
            common = (word for word, count in self.untyped.items() if count == len(recorded))
            self.computed -= {word for word in common if len(word) >= SHORTEST_WORD}
        replies = [turn.printed for dialogue in recorded for turn in dialogue]
        self.has_decimal_commas = writes_decimal_commas("\n".join(replies))
        self.drawn_with = {symbol for reply in replies for symbol in slanted_drawings(reply)}

    def parse(self, raw: str, answers: Answers) -> ParsedLine:
        self.check_time()
        seen = on_screen(raw)
        text = DECIMAL_COMMA.sub(r"\1.\2", seen) if self.has_decimal_commas else seen
        tokens = [] if self.drawn_with.issuperset(seen) else list(TOKEN.finditer(text))
        typed = self.typed_words([token[0].casefold() for token in tokens], answers)
        in_rows = {at for row in LETTER_ROW.finditer(text) for at in range(*row.span())}
        values, forms, words, layout = [], [], [], ""
        for place, found in enumerate(tokens):
            token, folded = found[0], found[0].casefold()
            is_a_word_value = place in typed or folded in self.computed or folded in TRUTHS
            if (
                is_number(token)
                or is_a_word_value
                or (token.isalpha() and found.start() in in_rows)
            ):
                values.append(folded if folded in TRUTHS else token)
                forms.append(seen[found.start() : found.end()])
                layout += VALUE
            elif token.isalnum():
                words.append(folded)
                layout += LETTER if len(token) == 1 else ""
            else:
                layout += token
        message = "".join(words) if values or words else seen
        return ParsedLine(raw, seen, message, tuple(values), tuple(forms), tuple(words), layout)

    def typed_words(self, tokens: Sequence[str], answers: Answers) -> set[int]:
        """The places of the words that repeat an answer.

        One that the exercise also uses as wording counts only beside its neighbour in the answer.
        """
        words = [(place, token) for place, token in enumerate(tokens) if token in answers.words]
        sure = {place for place, word in words if word not in self.untyped}
        beside: set[int] = set()
        for (left, first), (right, second) in zip(words, words[1:]):
            if right == left + 1 and (first, second) in answers.pairs and sure & {left, right}:
                beside.update([left, right])
        return sure | beside


def writes_decimal_commas(text: str) -> bool:
    """Rule `decimal-commas`: the exercise has a number like 3,5 and none like 3.5."""
    has_a_comma = any(len(fraction) != 3 for _, fraction in DECIMAL_COMMA.findall(text))
    return has_a_comma and not re.search(r"\d\.\d", text)


def slanted_drawings(reply: str) -> Iterator[str]:
    """Rule `pictures`: the characters of three or more rows that each have a new indentation."""
    for has_no_label, run in groupby(map(on_screen, lines_of(reply)), key=is_unlabelled):
        rows = list(run)
        indents = [len(row) - len(row.lstrip()) for row in rows]
        is_slanted = len(set(indents)) >= 3 and all(a != b for a, b in zip(indents, indents[1:]))
        if has_no_label and is_slanted:
            yield from "".join(rows)


def is_unlabelled(row: str) -> bool:
    """Whether a row is one run of characters, as in "ABCBA", or has no word, as in "1 2 1"."""
    return bool(re.fullmatch(r" *\w+", row) or (row and not re.search(r"[^\W\d_]{2}", row)))
