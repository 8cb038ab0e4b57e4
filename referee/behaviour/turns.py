"""One turn of a run against one turn of a transcript, line by line."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import NamedTuple

from referee.behaviour.lesson import Step
from referee.behaviour.likeness import (
    OTHER,
    SAME,
    UNCLEAR,
    Fit,
    Likeness,
    differ_by_a_word,
    is_denial,
)
from referee.behaviour.phrases import TOKEN, Phrase
from referee.behaviour.values import are_same, rough
from referee.judging.meaning import LONGEST_LINE
from referee.judging.slips import contrast, unclear
from referee.printable import quoted

WINDOW = 30  # lines of its own, among which one expected line is looked for


@dataclass
class OwnWords:
    """What a program's own messages have stood for, anywhere in the exercise."""

    everywhere: set[str]  # printed in every run
    prompts: set[str] = field(default_factory=set)
    surely: dict[str, Phrase] = field(default_factory=dict)
    perhaps: dict[str, Phrase] = field(default_factory=dict)
    right_values: dict[str, set[tuple[str, ...]]] = field(default_factory=lambda: defaultdict(set))

    def stands_for(self, line: Phrase, expected: Phrase) -> bool:
        meant = self.surely.get(line.message)
        return bool(line.words) and meant is not None and meant.message == expected.message


class Pair(NamedTuple):
    expected: Phrase | None  # None for a remark
    printed: Phrase | None  # None for what is left out


@dataclass
class Account:
    """Of one turn: its first fault and first doubt, and the lines whose differences are slips."""

    pairs: list[Pair] = field(default_factory=list)
    fault: str = ""
    doubt: str = ""
    lines_read: int = 0
    is_about_the_prompt: bool = False


def wrong(expected: Phrase, printed: Phrase | None) -> str:
    if not printed:
        return f"It does not print {quoted(expected.raw)}."
    has_values = expected.message == printed.message or (expected.values and printed.values)
    if has_values and not are_same(expected.values, printed.values):
        what = "A value is wrong."
    elif expected.is_picture or expected.message == printed.message:
        what = "The line has the wrong shape."
    else:
        what = "It says something else."
    return what + contrast(quoted(expected.raw), quoted(printed.raw))


def has_other_values(printed: Phrase, expected: Phrase) -> bool:
    return len(printed.values) == len(expected.values) and not are_same(
        expected.values, printed.values
    )


class TurnReader:
    """Lines in the exercise's words must come as recorded. The others stand in, or are remarks."""

    def __init__(
        self, step: Step, lines: Sequence[Phrase], likeness: Likeness, own_words: OwnWords
    ) -> None:
        self.step = step
        self.lines = lines
        self.likeness = likeness
        self.lesson = likeness.lesson
        self.own_words = own_words
        self.meanings = [likeness.meaning_of(line, step) for line in lines]
        self.place = 0  # of the first line that has not been accounted for
        self.remarks: list[int] = []
        self.unsure: set[int] = set()  # the lines that may stand for an expected one
        self.account = Account()
        own = (line for line, meaning in zip(lines, self.meanings) if meaning is None)
        self.spare_values = Counter(rough(value) for line in own for value in line.values)

    def read_messages(self) -> None:
        known = 0  # the place of the next line in the exercise's words
        for expected in self.step.lines:
            known = max(known, self.place)
            while known < len(self.lines) and not self.is_decisive(known):
                known += 1
            if expected.message in self.lesson.banners:
                self.find_banner(expected, known)
            elif self.meanings[known : known + 1] == [expected.message]:
                self.pair(expected, known)
            elif (
                known < len(self.lines)
                and self.lines[known].words
                and self.meanings[known] not in self.step.messages
            ):
                self.fail(wrong(expected, self.lines[known]), known)
            else:
                self.find_in_other_words(expected, known)
            if self.account.fault:
                return

    def is_decisive(self, place: int) -> bool:
        return self.meanings[place] is not None and self.meanings[place] not in self.lesson.banners

    def fail(self, why: str, place: int) -> None:
        if not self.account.fault:
            self.account.fault, self.account.lines_read = why, place + 1

    def doubt(self, why: str) -> None:
        self.account.doubt = self.account.doubt or why

    def take(self, place: int) -> Phrase:
        self.remarks += range(self.place, place)
        self.place = place + 1
        if self.meanings[place] is None:
            self.spare_values.subtract(map(rough, self.lines[place].values))
        return self.lines[place]

    def pair(self, expected: Phrase, place: int) -> None:
        """With a line in the same words."""
        printed = self.take(place)
        fit = self.likeness.in_the_same_words(expected, printed)
        if fit is OTHER:
            self.fail(wrong(expected, printed), place)
            return
        self.account.pairs.append(Pair(expected, printed))
        if fit is UNCLEAR:
            self.doubt(unclear(expected.raw, printed.raw))

    # --- In its own words ---

    def fits(self, expected: Phrase, known: int) -> dict[int, Fit]:
        """How each line of its own would do for the expected one, up to the next known line."""
        places = [
            p
            for p in range(self.place, min(known, self.place + WINDOW))
            if self.meanings[p] is None
        ]
        if expected.words and known < len(self.lines) and not self.lines[known].words:
            places.append(known)  # a bare value, which the exercise has too
        longest = LONGEST_LINE + 4 * len(expected.raw)
        lines = {place: self.lines[place] for place in places}
        return {
            place: self.likeness.in_other_words(expected, line)
            if len(line.raw) <= longest
            else UNCLEAR
            for place, line in lines.items()
            if line.is_picture == expected.is_picture
        }

    def find_banner(self, expected: Phrase, known: int) -> None:
        nearby = self.meanings[self.place : min(known, self.place + WINDOW)]
        if expected.message in nearby:
            self.pair(expected, self.place + nearby.index(expected.message))
            return
        fits = self.fits(expected, known)
        for place, fit in fits.items():
            if fit is SAME and not expected.content.isdisjoint(self.lines[place].words):
                self.account.pairs.append(Pair(expected, self.take(place)))
                return
        self.account.pairs.append(Pair(expected, None))
        for line in (self.lines[place] for place in self.likeliest(fits)):
            has_a_result = expected.values and not self.likeness.are_asides(line.values)
            if has_a_result or is_denial(line, expected) or self.likeness.withholds(expected):
                self.doubt(unclear(expected.raw, line.raw))

    def find_in_other_words(self, expected: Phrase, known: int) -> None:
        fits = self.fits(expected, known)
        # Words that have stood for this message before do so again, rightly or wrongly.
        usual = [p for p in fits if self.own_words.stands_for(self.lines[p], expected)]
        if usual and (fits[usual[0]] is OTHER or has_other_values(self.lines[usual[0]], expected)):
            self.fail(wrong(expected, self.lines[usual[0]]), usual[0])
        elif same := [place for place in usual[:1] or fits if fits[place] is SAME]:
            self.accept_best(expected, same)
        else:
            self.miss(
                expected, {place: fits[place] for place in usual[:1] or self.likeliest(fits)}, known
            )

    def accept_best(self, expected: Phrase, places: list[int]) -> None:
        def unlikeness(place: int) -> tuple[bool, bool]:
            line = self.lines[place]
            return expected.content.isdisjoint(line.words), self.likeness.typed.is_echo(line.values)

        is_beyond_doubt = len({self.lines[place].message for place in places}) == 1
        printed = self.take(min(places, key=unlikeness))
        self.account.pairs.append(Pair(expected, printed))
        shares_a_word = not expected.content.isdisjoint(printed.words)
        if shares_a_word or (is_beyond_doubt and not self.likeness.typed.is_echo(printed.values)):
            self.own_words.surely.setdefault(printed.message, expected)
            self.own_words.right_values[printed.message].add(expected.values)

    def miss(self, expected: Phrase, fits: dict[int, Fit], known: int) -> None:
        """No line surely says what is expected, though these may."""
        if not fits:
            self.fail(
                wrong(expected, self.lines[known] if known < len(self.lines) else None), known
            )
            return
        place = min(
            fits, key=lambda place: (fits[place] is not OTHER, not self.lines[place].values)
        )
        printed = self.lines[place]
        lacks_a_result = any(
            self.spare_values[rough(v)] <= 0 for v in self.likeness.results(expected)
        )
        # The numbers of "It must be from 1 to 9" may be only part of a message that is reworded.
        may_be_text = self.lesson.messages[expected.message].is_constant and not printed.values
        if (lacks_a_result and not may_be_text) or [*fits.values()] == [OTHER]:
            self.fail(wrong(expected, printed), place)
            return
        self.doubt(unclear(expected.raw, printed.raw))
        self.account.pairs.append(Pair(expected, printed))
        self.unsure.add(place)
        for place in fits:
            self.own_words.perhaps.setdefault(self.lines[place].message, expected)

    def likeliest(self, fits: dict[int, Fit]) -> list[int]:
        """The lines that may stand for an expected one: no prompt, and no greeting if any other."""
        places = [
            place for place in fits if self.lines[place].message not in self.own_words.prompts
        ]
        unusual = [p for p in places if self.lines[p].message not in self.own_words.everywhere]
        with_values = [place for place in places if self.lines[place].values]
        return sorted({*unusual, *with_values}) or places

    # --- What is left over ---

    def take_own_prompt(self) -> Phrase | None:
        """The last line, if nothing else has a claim on it."""
        last = len(self.lines) - 1
        if last < self.place or self.meanings[last] is not None:
            return None
        if not self.account.doubt and self.lines[last].words:
            self.own_words.prompts.add(self.lines[last].message)
        return self.take(last)

    def read_remarks(self) -> None:
        pairs = [(old, new) for old, new in self.account.pairs if old and new]
        said = Counter((new.message, new.values) for _, new in pairs)
        stand_ins = list({new.message: (old, new) for old, new in pairs}.values())[:WINDOW]
        for place in [*self.remarks, *range(self.place, len(self.lines))]:
            line = self.lines[place]
            if not self.is_a_message(place):
                if expected := self.suspected_meaning(line, stand_ins):
                    self.doubt(unclear(expected.raw, line.raw))
            elif said[line.message, line.values] == 1 and not line.is_picture:
                self.doubt(f"It says {quoted(line.raw)} twice.")
            else:
                self.fail(f"It also prints {quoted(line.raw)}, which does not belong here.", place)
                return
            if place not in self.unsure:
                self.account.pairs.append(Pair(None, line))

    def is_a_message(self, place: int) -> bool:
        """One of the exercise's, in its words or in the program's own."""
        line = self.lines[place]
        if self.meanings[place] is not None:
            return self.is_decisive(place)
        meant = self.own_words.surely.get(line.message)
        return meant is not None and bool(line.words or not meant.words)

    def suspected_meaning(
        self, remark: Phrase, pairs: list[tuple[Phrase, Phrase]]
    ) -> Phrase | None:
        """An expected line that the remark may be another form of, or a rival to."""
        own_words = self.own_words
        if remark.message in own_words.prompts or remark.message in self.lesson.banners:
            return None
        if meant := own_words.surely.get(remark.message) or own_words.perhaps.get(remark.message):
            return meant
        has_a_result = remark.values and not self.likeness.typed.is_echo(remark.values)
        for expected, printed in pairs:
            if expected.message in self.lesson.banners:
                continue
            if differ_by_a_word(printed, remark) and self.lesson.rivals(expected):
                return expected
            # A line that shares no word with the expected one may have its value by chance.
            is_blind = expected.words and expected.content.isdisjoint(printed.words)
            is_proved = (
                printed.message == expected.message
                or len(own_words.right_values[printed.message]) > 1
            )
            if has_a_result and expected.values and is_blind and not is_proved:
                return expected
        return None

    def only_breaks_its_lines_elsewhere(self) -> bool:
        """As "Mean:" on one line and "5" on the next does. A table's rows must be kept."""
        expected = [line for line in self.step.lines if line.message not in self.lesson.banners]
        due = self.step.messages | self.lesson.banners
        has_other_messages = any(meaning and meaning not in due for meaning in self.meanings)
        if has_other_messages or any(line.is_picture for line in expected):
            return False
        wording = {word for line in expected for word in line.content}
        wanted = [gist(line, wording) for line in expected]
        lines = [
            line
            for line, meaning in zip(self.lines, self.meanings)
            if meaning not in self.lesson.banners
        ]
        if is_a_table(expected) or is_a_table(lines):
            return False
        for printed in lines, lines[:-1]:  # the last may be a prompt
            given = [tokens for line in printed if (tokens := gist(line, wording))]
            is_as_negated = any(e.is_negated for e in expected) == any(
                p.is_negated for p in printed
            )
            is_same_gist = are_same(joined(wanted), joined(given))
            if len(given) != len(wanted) and is_same_gist and is_as_negated:
                return True
        return False


def gist(line: Phrase, wording: set[str]) -> list[str]:
    """Its values, and those of its words that are in this wording, in their order."""
    values = set(line.values)
    tokens = (token if token in values else token.casefold() for token in TOKEN.findall(line.seen))
    return [token for token in tokens if token in values or token in wording]


def joined(gists: Sequence[list[str]]) -> list[str]:
    """As one line, with no breaks between words."""
    runs = groupby(chain(*gists), key=str.isalpha)
    return [token for is_word, run in runs for token in (["".join(run)] if is_word else run)]


def is_a_table(lines: Sequence[Phrase]) -> bool:
    rows = [line for line in lines if line.values and not line.words]
    return len(rows) > 1 and any(len(row.values) > 1 for row in rows)
