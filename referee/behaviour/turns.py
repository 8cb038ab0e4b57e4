"""One turn of a run against one turn of a transcript, line by line."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from referee.behaviour.expected import ExpectedTurn
from referee.behaviour.known_words import OTHER, SAME, Fit, LineMatcher
from referee.behaviour.lines import NOTHING, ParsedLine, words_in
from referee.behaviour.notes import TurnNotes
from referee.behaviour.own_words import Rewording, differ_by_a_word
from referee.behaviour.values import rough
from referee.judging.slips import contrast, unclear
from referee.printable import quoted

WINDOW = 30  # lines of its own, among which one expected line is looked for


@dataclass
class Vocabulary:
    """Rule `one-meaning`: what a program's own messages have stood for, in any transcript."""

    everywhere: set[str]  # printed in every run
    prompts: set[str] = field(default_factory=set)
    surely: dict[str, ParsedLine] = field(default_factory=dict)
    perhaps: dict[str, ParsedLine] = field(default_factory=dict)
    right_values: dict[str, set[tuple[str, ...]]] = field(default_factory=lambda: defaultdict(set))

    def stands_for(self, line: ParsedLine, expected: ParsedLine) -> bool:
        meant = self.surely.get(line.message)
        return bool(line.words) and meant is not None and meant.message == expected.message


class TurnReader:
    """Lines in the exercise's words must come as recorded. The others stand in, or are remarks."""

    def __init__(
        self,
        step: ExpectedTurn,
        lines: Sequence[ParsedLine],
        is_waiting: bool,
        matcher: LineMatcher,
        vocabulary: Vocabulary,
    ) -> None:
        self.step = step
        self.is_waiting = is_waiting
        self.matcher = matcher
        self.exercise = matcher.exercise
        self.vocabulary = vocabulary
        # The line that it waits at, once that is known, and the exercise's prompt that the line is.
        self.prompt = (
            matcher.prompt_meant_by(lines[-1], step.prompt) if is_waiting and lines else None
        )
        self.asked = None if self.prompt is None else lines[-1]
        self.lines = lines[:-1] if self.asked else lines
        self.meanings = [matcher.meaning_of(line, step) for line in self.lines]
        self.place = 0  # of the first line that has not been accounted for
        self.remarks: list[int] = []
        self.unsure: set[int] = set()  # the lines that may stand for an expected one
        self.notes = TurnNotes()
        own = (line for line, meaning in zip(self.lines, self.meanings) if meaning is None)
        self.spare_values = Counter(rough(value) for line in own for value in line.values)

    def read_messages(self) -> TurnNotes:
        """The notes on everything but the prompt, as far as the first fault."""
        known = 0  # the place of the next line in the exercise's words
        for expected in self.step.lines:
            known = max(known, self.place)
            while known < len(self.lines) and not self.is_decisive(known):
                known += 1
            line = self.line_at(known)
            if expected.message in self.exercise.banners:
                self.find_banner(expected, known)
            elif line and self.meanings[known] == expected.message:
                self.pair(expected, known)
            elif line and line.words and self.meanings[known] not in self.step.messages:
                self.notes.note(OTHER, expected, line, known)
            else:
                self.find_in_own_words(expected, known)
            if self.notes.fault:
                return self.notes
        self.take_own_prompt()
        self.read_remarks()
        return self.notes

    def line_at(self, place: int) -> ParsedLine | None:
        return self.lines[place] if place < len(self.lines) else None

    def is_decisive(self, place: int) -> bool:
        return (
            self.meanings[place] is not None and self.meanings[place] not in self.exercise.banners
        )

    def take(self, place: int) -> ParsedLine:
        self.remarks += range(self.place, place)
        self.place = place + 1
        if self.meanings[place] is None:
            self.spare_values.subtract(map(rough, self.lines[place].values))
        return self.lines[place]

    def pair(self, expected: ParsedLine, place: int) -> None:
        """Match an expected line with a printed one in the same words."""
        printed = self.take(place)
        fit = self.matcher.fit(expected, printed)
        self.notes.note(fit, expected, printed, place)
        if fit is not OTHER:
            self.notes.pairs.append((expected, printed))

    # --- In its own words ---

    def candidates(self, expected: ParsedLine, known: int) -> list[int]:
        """The lines of its own that could stand for the expected one, up to the next known line."""
        nearby = range(self.place, min(known, self.place + WINDOW))
        places = [place for place in nearby if self.meanings[place] is None]
        if expected.words and expected.values and (line := self.line_at(known)) and not line.words:
            places.append(known)  # a bare value, which the exercise has too
        return [place for place in places if self.lines[place].is_picture == expected.is_picture]

    def likeliest(self, places: Sequence[int]) -> list[int]:
        """The candidates that are no prompt, and no greeting if there is any other."""
        lines = {
            p: self.lines[p] for p in places if self.lines[p].message not in self.vocabulary.prompts
        }
        usual = self.vocabulary.everywhere
        return [p for p, line in lines.items() if line.values or line.message not in usual] or [
            *lines
        ]

    def find_banner(self, expected: ParsedLine, known: int) -> None:
        nearby = self.meanings[self.place : min(known, self.place + WINDOW)]
        if expected.message in nearby:
            self.pair(expected, self.place + nearby.index(expected.message))
            return
        rewording, places = Rewording(expected, self.matcher), self.candidates(expected, known)
        for place in places:
            line = self.lines[place]
            is_like_it = expected.key_words.intersection(line.words) and rewording.fit(line) is SAME
            if is_like_it and len(line.values) <= len(expected.values):  # or it may be a row
                self.notes.pairs.append((expected, self.take(place)))
                return
        self.notes.pairs.append((expected, None))
        for line in (self.lines[place] for place in self.likeliest(places)):
            has_a_result = expected.values and not self.matcher.are_asides(line.values)
            if has_a_result or rewording.is_denied_by(line) or self.matcher.withholds(expected):
                self.notes.cast_doubt(unclear(expected.raw, line.raw))

    def find_in_own_words(self, expected: ParsedLine, known: int) -> None:
        rewording, places = Rewording(expected, self.matcher), self.candidates(expected, known)
        # Words that have stood for this message before do so again, rightly or wrongly.
        usual = next(
            (p for p in places if self.vocabulary.stands_for(self.lines[p], expected)), None
        )
        places = places if usual is None else [usual]
        likeliest, fits = self.likeliest(places), {}
        for place in sorted(places, key=lambda place: self.unlikeness(expected, place)):
            fits[place] = rewording.fit(self.lines[place])
            # A title may have the words of a line whose echo is left out, but not its values.
            is_a_title = expected.values and not self.lines[place].values and place not in likeliest
            if fits[place] is SAME and not is_a_title:
                self.accept(expected, place)
                return
        if likeliest:
            self.miss(rewording, {place: fits[place] for place in likeliest})
        else:
            self.notes.note(OTHER, expected, self.line_at(known), known)

    def unlikeness(self, expected: ParsedLine, place: int) -> tuple[bool, bool]:
        """Whether a line shares no key word with the expected one, and whether it only echoes."""
        line = self.lines[place]
        return expected.key_words.isdisjoint(line.words), self.only_echoes(line)

    def only_echoes(self, line: ParsedLine) -> bool:
        return all(map(self.matcher.answers.hold, line.values))

    def accept(self, expected: ParsedLine, place: int) -> None:
        printed = self.take(place)
        self.notes.pairs.append((expected, printed))
        if not all(self.unlikeness(expected, place)):
            self.vocabulary.surely.setdefault(printed.message, expected)
            self.vocabulary.right_values[printed.message].add(expected.values)

    def miss(self, rewording: Rewording, fits: dict[int, Fit]) -> None:
        """Note that no line surely says what is expected, and quote the one most like it."""
        expected = rewording.expected
        place = min(
            fits,
            key=lambda p: (
                fits[p] is not OTHER,
                self.only_echoes(self.lines[p]),
                not self.lines[p].values,
            ),
        )
        printed = self.lines[place]
        lacks_a_result = any(self.spare_values[rough(result)] <= 0 for result in rewording.results)
        # The numbers of "It must be from 1 to 9" may be only part of a message that is reworded.
        may_be_text = rewording.message.is_constant and not printed.values
        is_excused = may_be_text or rewording.may_spell_a_truth(printed)
        is_a_rival = any(self.vocabulary.stands_for(printed, r.example) for r in rewording.rivals)
        if (lacks_a_result and not is_excused) or is_a_rival or [*fits.values()] == [OTHER]:
            self.notes.note(OTHER, expected, printed, place)
            return
        if place not in self.unsure:  # or one long line would be read again for each expected one
            self.notes.cast_doubt(unclear(expected.raw, printed.raw))
            self.notes.pairs.append((expected, printed))
            self.unsure.add(place)
        for place in fits:
            self.vocabulary.perhaps.setdefault(self.lines[place].message, expected)

    # --- What is left over ---

    def take_own_prompt(self) -> None:
        """Take the line that the program waits at for its prompt, unless it is something else."""
        last = len(self.lines) - 1
        if (
            self.is_waiting
            and not self.asked
            and last >= self.place
            and self.meanings[last] is None
        ):
            self.asked = self.take(last)
            if self.asked.words and not self.notes.doubt:
                self.vocabulary.prompts.add(self.asked.message)

    def read_prompt(self, notes: TurnNotes) -> None:
        """Rule `prompts`: any words will do, but for another of the exercise's prompts."""
        due, asked, end = self.step.prompt, self.asked, len(self.lines)
        if due and asked and self.prompt not in (None, due.message):
            notes.fail(
                f"It asks another question.{contrast(quoted(due.raw), quoted(asked.raw))}", end
            )
        elif due:
            notes.note(self.matcher.fit_of_prompt(due, asked, self.spare_values), due, asked, end)

    def read_remarks(self) -> None:
        """Rule `remarks`: an extra line is a slip, unless it is or may be one of the messages."""
        pairs = [(old, new) for old, new in self.notes.pairs if old and new]
        said = Counter((new.message, new.values) for _, new in pairs)
        stand_ins = list({new.message: (old, new) for old, new in pairs}.values())[:WINDOW]
        for place in [*self.remarks, *range(self.place, len(self.lines))]:
            line = self.lines[place]
            if not self.is_a_message(place):
                if expected := self.suspected_meaning(line, stand_ins):
                    self.notes.cast_doubt(unclear(expected.raw, line.raw))
            elif said[line.message, line.values] == 1 and not line.is_picture:
                self.notes.cast_doubt(f"It says {quoted(line.raw)} twice.")
            else:
                self.notes.fail(
                    f"It also prints {quoted(line.raw)}, which does not belong here.", place
                )
                return
            if place not in self.unsure:
                self.notes.pairs.append((None, line))

    def is_a_message(self, place: int) -> bool:
        """Whether a line is one of the exercise's messages, in the same words or in others."""
        if self.meanings[place] is not None:
            return self.is_decisive(place)
        meant = self.vocabulary.surely.get(self.lines[place].message)
        return meant is not None and bool(self.lines[place].words or not meant.words)

    def suspected_meaning(
        self, remark: ParsedLine, pairs: list[tuple[ParsedLine, ParsedLine]]
    ) -> ParsedLine | None:
        """An expected line that the remark may be another form of, or a rival to."""
        vocabulary, banners = self.vocabulary, self.exercise.banners
        if meant := vocabulary.surely.get(remark.message) or vocabulary.perhaps.get(remark.message):
            return meant
        for expected, printed in (pair for pair in pairs if pair[0].message not in banners):
            is_a_rival = differ_by_a_word(printed, remark) and self.exercise.rivals(expected)
            # A line that shares no word with the expected one may have its value by chance.
            is_reworded = bool(expected.words) and expected.key_words.isdisjoint(printed.words)
            is_unproved = is_reworded and len(vocabulary.right_values[printed.message]) < 2
            if is_a_rival or (is_unproved and expected.values and not self.only_echoes(remark)):
                return expected
        return None

    def stray_nothing(self) -> str | None:
        """Rule `stray-none`: a None, null or undefined that is in no string or transcript."""
        printed = {w for line in self.lines if line is not self.asked for w in words_in(line.seen)}
        written = self.exercise.words | self.matcher.code.quoted_words
        return next((word for word in printed & NOTHING if word.casefold() not in written), None)
