"""A line of dialogue, taken apart into its values and its wording."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from referee.behaviour.code_text import SHORTEST_WORD, WORD, CodeText
from referee.behaviour.values import TRUTHS, is_number, rough
from referee.judging.printed_text import NUMBER, PLAIN_NUMBER, in_usual_characters, visible

TOKEN = re.compile(rf"{NUMBER}|{WORD}|\S")
LETTER_ROW = re.compile(r"(?<![\w'])[^\W\d_](?:[ ,]+[^\W\d_]\b){2,}")  # as in: a b c
DECIMAL_COMMA = re.compile(r"(?<![\d,(\[])(-?\d+),(\d+)(?!,?\d)")  # not in 1,2,3 or (1,2)
# One choice of a menu, as in "2) Add", "[ 2 ] add", "2 Add", "Press 2 to add" or "Add (2)".
OPTION = re.compile(
    r"(?<![\w.])(?:\d\d?|[^\W\d_])(?: ?[.):\]>|]| [-=])[-=> ]*[^\W\d_]|\b\d\d?[-=][^\W\d_]"
    r"|^ *\d\d? +[A-Z]|\b\d\d? (?:to|for) [^\W\d_]|[(\[] ?\d\d? ?[)\]]$|[①-⑳] ?[^\W\d_]"
)
NOTHING = {"None", "null", "undefined"}  # what a language prints for no value
# How a value stands in a line's outline. No line on the screen holds these characters.
NUMBER_PLACE, WORD_PLACE = "\0", "\1"
VALUE = f"[{NUMBER_PLACE}{WORD_PLACE}]"  # a pattern for either


class Role(Enum):
    """What a printed line is to its reply."""

    TEXT = auto()  # it counts
    FRAME = auto()  # a menu, a divider, or a prompt that is known to say nothing more
    REMARK = auto()  # it never varies, so it can stand only for a recorded line that never does
    PROMPT = auto()  # a prompt in the program's own words, which may hold a message too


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
    outline: str = ""  # the line in lower case, with a mark in the place of each value
    typed: frozenset[str] = frozenset()  # those of its values that had been typed
    typed_symbols: frozenset[str] = frozenset()  # within any answer so far
    meaning: str | None = None  # the exercise's message that it is, if any
    role: Role = Role.TEXT
    is_steady: bool = False  # whether the program always prints it in this place

    @property
    def shown(self) -> str:
        """The line as a report quotes it."""
        return as_printed(self.raw.removesuffix("\n"))

    def values_to_compare(self, exact_numbers: bool) -> list[str]:
        """The line's values. With --exact-numbers, each number is just as it is written."""
        pairs = zip(self.values, self.forms)
        return [form if exact_numbers and is_number(value) else value for value, form in pairs]

    @property
    def summary(self) -> tuple[str, ...]:
        """A key that two lines share if they have one message and about the same values."""
        return self.message, *map(rough, self.values)

    @property
    def symbols(self) -> str:
        """The line's symbols in their order, with a 0 for each value."""
        return re.sub(VALUE, "0", re.sub(rf"{WORD}|\s", "", self.outline))

    @property
    def word_order(self) -> tuple[bool, ...]:
        """Where the values stand among the words, which tells "7 is prime" from "Is prime: 1"."""
        tokens = re.findall(f"{VALUE}|{WORD}", self.outline)
        return tuple(is_a_word for is_a_word, _ in groupby(tokens, str.isalnum))

    @property
    def is_picture(self) -> bool:
        return not self.values and not self.words

    @property
    def is_a_bare_prompt(self) -> bool:
        """Whether the line is only a sign to type after, such as "> "."""
        return self.is_picture and not self.raw.endswith("\n")

    @property
    def word_values(self) -> tuple[str, ...]:
        return tuple(value for value in self.values if not is_number(value))

    @property
    def options(self) -> int:
        """How many choices of a menu the line looks like, as "1) Add 2) Quit" does two."""
        count = len(OPTION.findall(self.seen)) if self.words and not self.word_values else 0
        return count if len(self.values) <= count else 0


Lines = Sequence[ParsedLine]
Dialogues = Sequence[Sequence[Turn]]


def paired(
    expected: Lines, printed: Lines, key: Callable[[ParsedLine], Hashable]
) -> tuple[list[tuple[ParsedLine, ParsedLine]], list[ParsedLine], list[ParsedLine]]:
    """The pairs of lines that have the same key, in whatever order; then the rest of each side."""
    waiting: dict[Hashable, list[ParsedLine]] = defaultdict(list)
    for line in reversed(printed):
        waiting[key(line)].append(line)
    pairs, missing = [], []
    for line in expected:
        if waiting[key(line)]:
            pairs.append((line, waiting[key(line)].pop()))
        else:
            missing.append(line)
    found = {id(line) for _, line in pairs}
    return pairs, missing, [line for line in printed if id(line) not in found]


def lines_of(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def on_screen(raw: str) -> str:
    """The text as it is seen, with one kind of minus sign and each symbol in its column."""
    return in_usual_characters(visible(raw)).replace("\u2212", "-").expandtabs()


def as_printed(text: str) -> str:
    """A text for a person to read: in the program's own characters, but without its colours."""
    return "\n".join(visible(line).expandtabs() for line in text.split("\n"))


def words_in(text: str) -> list[str]:
    return [word for line in lines_of(text) for word in re.findall(WORD, on_screen(line))]


class Answers:
    """What has been typed so far in one dialogue, in lower case."""

    def __init__(self, answers: Iterable[str | None] = ()) -> None:
        self.words: set[str] = set()
        self.as_typed: set[str] = set()  # the words again, in their own case
        self.pairs: set[tuple[str, str]] = set()  # of words side by side
        self.symbols = frozenset[str]()  # within text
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
        self.as_typed.update(words_in(answer))
        self.pairs.update(zip(words, words[1:]))
        self.symbols |= set(re.findall(r"[^\w\s]", answer) if words else ())
        numbers = re.findall(PLAIN_NUMBER, answer)
        numbers += map(".".join, DECIMAL_COMMA.findall(answer))
        for value in [*numbers, *(words if len(words) == 1 else ())]:
            self.places[rough(value)].append(self.count)
            self.count += 1

    def places_of(self, value: str) -> set[int]:
        """The places of the answers that a value repeats, both from the first and from the last."""
        places = self.places.get(rough(value).casefold(), [])
        return {*places, *(place - self.count for place in places)}

    def hold(self, value: str) -> bool:
        """Whether a value has been typed."""
        return rough(value).casefold() in self.places or value.casefold() in self.words


def untyped_words(dialogue: Sequence[Turn]) -> Iterator[str]:
    """The words that are printed without having been typed first."""
    answers = Answers()
    for turn in dialogue:
        yield from (word for word in words_in(turn.printed) if word.casefold() not in answers.words)
        answers.add(turn.typed)


class LineParser:
    """Parses lines. Rule `values`: a value is a number, a truth, or a typed or computed word."""

    def __init__(
        self, recorded: Dialogues, played: Dialogues, code: CodeText, check_time: Callable[[], None]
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
        values, forms, words, outline, end = [], [], [], "", 0
        for place, found in enumerate(tokens):
            token, folded = found[0], found[0].casefold()
            is_a_word_value = place in typed or folded in self.computed or folded in TRUTHS
            is_in_a_row = token.isalpha() and found.start() in in_rows
            if is_number(token) or is_a_word_value or is_in_a_row:
                values.append(folded if folded in TRUTHS else token)
                forms.append(seen[found.start() : found.end()])
                currency = re.sub("[^$£€]", "", token)  # of -$5
                part = currency + NUMBER_PLACE if is_number(token) else WORD_PLACE
            else:
                words += [folded] if re.fullmatch(WORD, token) else []
                part = folded
            outline, end = outline + text[end : found.start()] + part, found.end()
        message = "".join(words) if values or words else seen
        parts = tuple(values), tuple(forms), tuple(words), outline
        echoes = frozenset(filter(answers.hold, values))
        return ParsedLine(raw, seen, message, *parts, echoes, answers.symbols)

    def may_be_computed(self, word: str) -> bool:
        """Whether a word of the exercise is in one transcript alone, and not in the code."""
        return self.untyped[word] <= 1 and not self.code.holds(word)

    def typed_words(self, tokens: Sequence[str], answers: Answers) -> set[int]:
        """The places of the words in a line that repeat an answer.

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
    """Rule `pictures`: the characters of any drawing in letters or digits, such as a pyramid."""
    for has_no_label, run in groupby(map(on_screen, lines_of(reply)), key=is_unlabelled):
        rows = list(run)
        indents = [len(row) - len(row.lstrip()) for row in rows]
        is_slanted = len(set(indents)) >= 3 and all(a != b for a, b in zip(indents, indents[1:]))
        if has_no_label and is_slanted:
            yield from "".join(rows)


def is_unlabelled(row: str) -> bool:
    """Whether a row is one run of characters, as in "ABCBA", or has no word, as in "1 2 1"."""
    return bool(re.fullmatch(r" *\w+", row) or (row and not re.search(r"[^\W\d_]{2}", row)))
