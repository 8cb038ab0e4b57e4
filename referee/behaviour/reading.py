"""Pairing a reply's lines with the transcript's. This can pass a reply, and never fails one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.behaviour.known_words import OTHER, SAME
from referee.behaviour.line_breaks import doubt_about_near_misses, only_breaks_differ
from referee.behaviour.lines import NOTHING, ParsedLine, words_in
from referee.behaviour.own_words import Rewording, differ_by_a_word
from referee.behaviour.reply import PrintedReply
from referee.behaviour.values import rough
from referee.behaviour.vocabulary import Vocabulary
from referee.judging.slips import unclear
from referee.printable import quoted

WINDOW = 30  # lines of its own, among which one expected line is looked for
TOO_MANY = "It is reworded, and the exercise has too many messages to tell what it means."


class Objection(NamedTuple):
    """Why a reply is in doubt, or why it fails."""

    why: str
    line: ParsedLine | None = None  # the printed one that shows it


class Pair(NamedTuple):
    expected: ParsedLine | None  # None for a remark
    printed: ParsedLine | None  # None for a line that is left out


@dataclass
class Reading:
    pairs: list[Pair] = field(default_factory=list)
    doubt: Objection | None = None  # the first
    sure_pairs: int = 0  # how many came before the doubt
    # Each expected line that was not found, with the printed lines that might stand for it.
    unfound: list[tuple[ParsedLine, list[ParsedLine]]] = field(default_factory=list)
    reworded: list[tuple[ParsedLine, ParsedLine]] = field(default_factory=list)  # and accepted
    asked: ParsedLine | None = None  # the line that it waits at, in any words
    spare_values: Counter[str] = field(
        default_factory=Counter
    )  # of its own lines that are unpaired
    is_rebroken: bool = False  # whether it differs only in its line breaks

    def cast_doubt(self, why: str, line: ParsedLine | None = None) -> None:
        if not self.doubt:
            self.doubt, self.sure_pairs = Objection(why, line), len(self.pairs)


def read(reply: PrintedReply, vocabulary: Vocabulary) -> Reading:
    """The reading of a reply's messages, and then of its prompt."""
    reading, due = Pairing(reply, vocabulary).pair_all(), reply.step.prompt
    if reading.doubt and only_breaks_differ(reply):
        reading = Reading(asked=reading.asked, spare_values=reading.spare_values, is_rebroken=True)
        if why := doubt_about_near_misses(reply):
            reading.cast_doubt(why)
    if reply.matcher.exercise.is_too_large and (reading.is_rebroken or is_reworded(reading)):
        reading.cast_doubt(TOO_MANY)
    if reply.is_waiting and not reading.is_rebroken:
        reading.pairs.append(Pair(due, reading.asked))
    if reply.is_waiting and due:
        fit = reply.matcher.fit_of_prompt(due, reading.asked, reading.spare_values)
        if fit is not SAME or reply.prompt_meaning not in (None, due.message):
            reading.cast_doubt(not_found(due, reading.asked), reading.asked)
    if stray := stray_nothing(reply, reading.asked):
        reading.cast_doubt(f"It also prints {quoted(stray)}.")
    return reading


def is_reworded(reading: Reading) -> bool:
    return not all(old and new and old.message == new.message for old, new in reading.pairs)


def not_found(expected: ParsedLine, printed: ParsedLine | None = None) -> str:
    if printed:
        return unclear(expected.seen, printed.seen)
    return f"It is not clear where it says {quoted(expected.seen)}."


def stray_nothing(reply: PrintedReply, asked: ParsedLine | None) -> str | None:
    """Rule `stray-none`: a None, null or undefined that is in no string or transcript."""
    lines = (line for line in reply.lines + reply.menu if line is not asked)
    printed = {word for line in lines for word in words_in(line.seen)}
    written = reply.matcher.exercise.words, reply.matcher.code.quoted_words
    strays = (word for word in printed & NOTHING if not any(word.lower() in w for w in written))
    return min(strays, default=None)


class Pairing:
    """Lines in the exercise's words must come as recorded. The others stand in, or are remarks."""

    def __init__(self, reply: PrintedReply, vocabulary: Vocabulary) -> None:
        self.reply = reply
        self.lines, self.meanings, self.matcher = reply.lines, reply.meanings, reply.matcher
        self.exercise = reply.matcher.exercise
        self.vocabulary = vocabulary
        self.place = 0  # of the first line that has not been accounted for
        self.remarks: list[int] = []
        self.unsure: set[int] = set()  # the lines that may stand for an expected one
        own = (line for line, meaning in zip(self.lines, self.meanings) if meaning is None)
        spare_values = Counter(rough(value) for line in own for value in line.values)
        self.reading = Reading(asked=reply.prompt, spare_values=spare_values)

    def pair_all(self) -> Reading:
        known = 0  # the place of the next line in the exercise's words
        for expected in self.reply.step.lines:
            self.exercise.parser.check_time()
            known = max(known, self.place)
            while known < len(self.lines) and not self.reply.is_a_message(known):
                known += 1
            if expected.message in self.exercise.banners:
                self.find_banner(expected, known)
            elif self.meanings[known : known + 1] == [expected.message]:
                self.pair(expected, known)
            else:
                self.find_in_own_words(expected, known)
        last = len(self.lines) - 1
        is_unasked = self.reply.is_waiting and not self.reading.asked
        if is_unasked and last >= self.place and self.meanings[last] is None:
            self.reading.asked = self.take(last)
        self.read_remarks()
        return self.reading

    def take(self, place: int) -> ParsedLine:
        self.remarks += range(self.place, place)
        self.place = place + 1
        if self.meanings[place] is None:
            self.reading.spare_values.subtract(map(rough, self.lines[place].values))
        return self.lines[place]

    def pair(self, expected: ParsedLine, place: int) -> None:
        """Match an expected line with a printed one in the same words."""
        printed = self.take(place)
        if (fit := self.matcher.fit(expected, printed)) is not SAME:
            self.reading.cast_doubt(not_found(expected, None if fit is OTHER else printed), printed)
        self.reading.pairs.append(Pair(expected, printed))

    # --- In its own words ---

    def candidates(self, expected: ParsedLine, known: int) -> list[int]:
        """The lines of its own that could stand for the expected one, up to the next known line."""
        nearby = range(self.place, min(known, self.place + WINDOW))
        places = [place for place in nearby if self.meanings[place] is None]
        is_bare = known < len(self.lines) and not self.lines[known].words
        if expected.words and expected.values and is_bare:
            places.append(known)  # a bare value, which the exercise has too
        return [place for place in places if self.lines[place].is_picture == expected.is_picture]

    def likeliest(self, places: Sequence[int]) -> list[int]:
        """The candidates that are no prompt, and no greeting if there is any other."""
        lines, usual = self.lines, self.vocabulary.in_every_run
        places = [place for place in places if lines[place].message not in self.vocabulary.prompts]
        return [p for p in places if lines[p].values or lines[p].message not in usual] or places

    def find_banner(self, expected: ParsedLine, known: int) -> None:
        nearby = self.meanings[self.place : min(known, self.place + WINDOW)]
        if expected.message in nearby:
            self.pair(expected, self.place + nearby.index(expected.message))
            return
        rewording, places = Rewording(expected, self.matcher), self.candidates(expected, known)
        for place in places:
            line = self.lines[place]
            is_like_it = expected.key_words.intersection(line.words) and rewording.is_said_by(line)
            if is_like_it and len(line.values) <= len(expected.values):  # or it may be a row
                self.reading.pairs.append(Pair(expected, self.take(place)))
                return
        self.reading.pairs.append(Pair(expected, None))
        for line in (self.lines[place] for place in self.likeliest(places)):
            has_a_result = expected.values and not self.matcher.are_asides(line.values)
            if has_a_result or rewording.is_denied_by(line) or rewording.is_withheld:
                self.reading.cast_doubt(not_found(expected, line), line)

    def find_in_own_words(self, expected: ParsedLine, known: int) -> None:
        rewording, places = Rewording(expected, self.matcher), self.candidates(expected, known)
        # Words that have stood for this message before do so again, rightly or wrongly.
        usual = [p for p in places if self.vocabulary.stands_for(self.lines[p], expected)]
        places = sorted(usual[:1] or places, key=lambda place: self.unlikeness(expected, place))
        likeliest = self.likeliest(places)
        for place in places:
            line = self.lines[place]
            # A title may have the words of a line whose echo is left out, but not its values.
            is_a_title = expected.values and not line.values and place not in likeliest
            if not is_a_title and rewording.is_said_by(line):
                self.reading.pairs.append(Pair(expected, self.take(place)))
                if not all(self.unlikeness(expected, place)):
                    self.reading.reworded.append((expected, line))
                return
        self.miss(expected, likeliest)

    def unlikeness(self, expected: ParsedLine, place: int) -> tuple[bool, bool]:
        """Whether a line shares no key word with the expected one, and whether it only echoes."""
        line = self.lines[place]
        return expected.key_words.isdisjoint(line.words), self.only_echoes(line)

    def only_echoes(self, line: ParsedLine) -> bool:
        return all(map(self.matcher.answers.hold, line.values))

    def miss(self, expected: ParsedLine, places: Sequence[int]) -> None:
        """Note that no line surely says what is expected, and quote the one most like it."""
        self.reading.unfound.append((expected, [self.lines[place] for place in places]))
        if not places:
            self.reading.cast_doubt(not_found(expected))
            self.reading.pairs.append(Pair(expected, None))
        elif places[0] not in self.unsure:  # or one long line would be listed for each expected one
            printed = self.lines[places[0]]
            self.reading.cast_doubt(not_found(expected, printed), printed)
            self.reading.pairs.append(Pair(expected, printed))
            self.unsure.add(places[0])

    # --- What is left over ---

    def read_remarks(self) -> None:
        """Rule `remarks`: an extra line is a slip, unless it is or may be one of the messages."""
        pairs = self.reading.pairs
        said = {new.message: (old, new) for old, new in pairs if old and new}
        results = [pair for pair in said.values() if pair[0].message not in self.exercise.banners]
        for place in [*self.remarks, *range(self.place, len(self.lines))]:
            self.exercise.parser.check_time()
            line = self.lines[place]
            if self.reply.is_a_message(place):
                self.reading.cast_doubt(f"It also prints {quoted(line.seen)}.", line)
            elif not self.reading.doubt and (expected := self.suspected_meaning(line, results)):
                self.reading.cast_doubt(not_found(expected, line), line)
            if place not in self.unsure:
                pairs.append(Pair(None, line))

    def suspected_meaning(
        self, remark: ParsedLine, results: Sequence[tuple[ParsedLine, ParsedLine]]
    ) -> ParsedLine | None:
        """An expected line that the remark may be another form of, or a rival to."""
        known = self.vocabulary
        if meant := known.meanings.get(remark.message, known.possible_meanings.get(remark.message)):
            return meant
        for expected, printed in results:
            is_a_rival = differ_by_a_word(printed, remark) and self.exercise.rivals(expected)
            # A line that shares no word with the expected one may have its value by chance.
            is_reworded = bool(expected.words) and expected.key_words.isdisjoint(printed.words)
            is_unproved = is_reworded and printed.message not in known.right_twice
            if is_a_rival or (is_unproved and expected.values and not self.only_echoes(remark)):
                return expected
        return None
