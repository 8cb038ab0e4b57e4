"""Telling the values in a line from its words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby

from referee.behaviour.answers import TypedAnswers
from referee.behaviour.code_text import SHORTEST_WORD, CodeText
from referee.behaviour.lines import (
    LETTER,
    NO_VALUE,
    NUMBER_PLACE,
    TOKEN,
    WORD,
    WORD_PLACE,
    ParsedLine,
    indents,
    lines_of,
    on_screen,
    words_in,
)
from referee.behaviour.runs import Dialogue
from referee.behaviour.values import DECIMAL_COMMA, TRUTHS, is_number

LETTER_ROW = re.compile(rf"(?<![\w']){LETTER}(?:[ ,]+{LETTER}\b){{2,}}")  # such as "a b c"


class LineParser:
    """Rule `values`: a value is a number, a truth, a typed or computed word, or a letter in a row.

    Which words are computed is learnt from all the recorded and the played dialogues together.
    """

    def __init__(
        self,
        recorded: Sequence[Dialogue],
        played: Sequence[Dialogue],
        code: CodeText,
        check_time: Callable[[], None],
    ) -> None:
        self.check_time = check_time  # raises if the comparison must stop; long loops call it
        self.code = code
        self.cases_with: Counter[str] = Counter()  # each word that the solution prints untyped
        for dialogue in recorded:
            self.cases_with.update({word.casefold() for word in untyped_words(dialogue)})
        self.computed_words = self.words_not_in_the_code(played) - self.words_of_all(len(recorded))
        replies = [turn.printed for dialogue in recorded for turn in dialogue]
        self.has_decimal_commas = writes_decimal_commas("\n".join(replies))
        self.drawn_with = {character for reply in replies for character in drawing_in(reply)}

    def words_not_in_the_code(self, played: Sequence[Dialogue]) -> set[str]:
        printed = {word for dialogue in played for word in untyped_words(dialogue)} - NO_VALUE
        return {word.casefold() for word in printed if not self.code.holds(word)}

    def words_of_all(self, cases: int) -> set[str]:
        """The words that every case has. They are no values, however a program comes by them."""
        if cases < 2:
            return set()
        common = (word for word, count in self.cases_with.items() if count == cases)
        return {word for word in common if len(word) >= SHORTEST_WORD}

    def may_be_computed(self, word: str) -> bool:
        """Whether a recorded word is in one case alone, and not in the submission's code."""
        return self.cases_with[word] <= 1 and not self.code.holds(word)

    def parse(self, raw: str, answers: TypedAnswers) -> ParsedLine:
        self.check_time()
        seen = on_screen(raw)
        text = DECIMAL_COMMA.sub(r"\1.\2", seen) if self.has_decimal_commas else seen
        is_a_drawing = self.drawn_with.issuperset(seen)
        tokens = [] if is_a_drawing else list(TOKEN.finditer(text))
        value_places = self.places_of_values(tokens, text, answers)
        values, written_values, words, outline, end = [], [], [], "", 0
        for place, token in enumerate(tokens):
            lower = token[0].casefold()
            outline += text[end : token.start()]
            end = token.end()
            if place in value_places:
                values.append(lower if lower in TRUTHS else token[0])
                written_values.append(seen[token.start() : token.end()])
                outline += mark_for(token[0])
            else:
                outline += lower
                if re.fullmatch(WORD, token[0]):
                    words.append(lower)
        return ParsedLine(
            raw,
            seen,
            message="".join(words) if values or words else seen,
            values=tuple(values),
            written_values=tuple(written_values),
            words=tuple(words),
            outline=outline,
            typed_values=frozenset(filter(answers.include, values)),
            typed_symbols=answers.symbols,
        )

    def places_of_values(
        self, tokens: Sequence[re.Match[str]], text: str, answers: TypedAnswers
    ) -> set[int]:
        """Which of a line's tokens are values."""
        in_letter_rows = {
            column for row in LETTER_ROW.finditer(text) for column in range(*row.span())
        }
        places = self.places_of_typed_words([token[0].casefold() for token in tokens], answers)
        for place, token in enumerate(tokens):
            lower = token[0].casefold()
            is_in_a_row = token[0].isalpha() and token.start() in in_letter_rows
            if is_number(lower) or lower in self.computed_words or lower in TRUTHS or is_in_a_row:
                places.add(place)
        return places

    def places_of_typed_words(self, tokens: Sequence[str], answers: TypedAnswers) -> set[int]:
        """Which of a line's tokens repeat a typed word.

        A word such as "the" may also be among the solution's own. It then counts as typed only if
        it stands beside its neighbour in the answer.
        """
        typed = {place for place, token in enumerate(tokens) if token in answers.words}
        sure = {place for place in typed if tokens[place] not in self.cases_with}
        places = set(sure)
        for place, pair in enumerate(zip(tokens, tokens[1:])):
            if pair in answers.word_pairs and (place in sure or place + 1 in sure):
                places.update([place, place + 1])
        return places


def mark_for(value: str) -> str:
    """What stands for a value in an outline. The currency of a number such as -$5 stays."""
    if not is_number(value):
        return WORD_PLACE
    return re.sub("[^$£€]", "", value) + NUMBER_PLACE


def untyped_words(dialogue: Dialogue) -> list[str]:
    """The words that are printed without having been typed first."""
    answers, words = TypedAnswers(), []
    for turn in dialogue:
        words += [word for word in words_in(turn.printed) if word.casefold() not in answers.words]
        answers.add(turn.typed)
    return words


def writes_decimal_commas(text: str) -> bool:
    """Rule `decimal-commas`: whether a text has a number like 3,5 and none like 3.5."""
    has_a_comma = any(len(fraction) != 3 for _, fraction in DECIMAL_COMMA.findall(text))
    return has_a_comma and not re.search(r"\d\.\d", text)


def drawing_in(reply: str) -> str:
    """Rule `pictures`: the rows of any drawing in letters or digits, such as a pyramid, joined.

    Such rows have no label, and each is indented differently from the next.
    """
    drawing = ""
    for has_no_label, run in groupby(map(on_screen, lines_of(reply)), key=is_unlabelled):
        rows = list(run)
        starts = indents(rows)
        always_changes = all(upper != lower for upper, lower in zip(starts, starts[1:]))
        if has_no_label and always_changes and len(set(starts)) >= 3:
            drawing += "".join(rows)
    return drawing


def is_unlabelled(row: str) -> bool:
    """Whether a row is one run of characters, such as "ABCBA", or has no word, such as "1 2 1"."""
    if re.fullmatch(r" *\w+", row):
        return True
    return bool(row) and not re.search(LETTER + LETTER, row)
