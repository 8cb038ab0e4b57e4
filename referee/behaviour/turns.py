"""One turn of a run against one turn of a transcript, line by line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from referee.behaviour.account import Account, OwnWords, Pair, wrong
from referee.behaviour.lesson import Step
from referee.behaviour.likeness import OTHER, SAME, Fit, Likeness
from referee.behaviour.phrases import Phrase
from referee.behaviour.rewording import Rewording, differ_by_a_word, is_denial
from referee.behaviour.values import are_same, rough
from referee.judging.slips import unclear
from referee.printable import quoted

WINDOW = 30  # lines of its own, among which one expected line is looked for


class TurnReader:
    """Lines in the exercise's words must come as recorded. The others stand in, or are remarks."""

    def __init__(
        self, step: Step, lines: Sequence[Phrase], likeness: Likeness, own_words: OwnWords
    ) -> None:
        self.step = step
        self.lines = lines
        self.likeness = likeness
        self.rewording = Rewording(likeness)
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
            line = self.line_at(known)
            if expected.message in self.lesson.banners:
                self.find_banner(expected, known)
            elif line and self.meanings[known] == expected.message:
                self.pair(expected, known)
            elif line and line.words and self.meanings[known] not in self.step.messages:
                self.fail(expected, known)
            else:
                self.find_in_other_words(expected, known)
            if self.account.fault:
                return

    def line_at(self, place: int) -> Phrase | None:
        return self.lines[place] if place < len(self.lines) else None

    def fail(self, expected: Phrase, place: int) -> None:
        self.account.fail(wrong(expected, self.line_at(place)), place)

    def is_decisive(self, place: int) -> bool:
        return self.meanings[place] is not None and self.meanings[place] not in self.lesson.banners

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
        self.account.note(fit, expected, printed, place)
        if fit is not OTHER:
            self.account.pairs.append(Pair(expected, printed))

    # --- In its own words ---

    def fits(self, expected: Phrase, known: int) -> dict[int, Fit]:
        """How each line of its own would do for the expected one, up to the next known line."""
        nearby = range(self.place, min(known, self.place + WINDOW))
        places = [place for place in nearby if self.meanings[place] is None]
        if expected.words and (line := self.line_at(known)) and not line.words:
            places.append(known)  # a bare value, which the exercise has too
        places = [place for place in places if self.lines[place].is_picture == expected.is_picture]
        return {place: self.rewording.fit(expected, self.lines[place]) for place in places}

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
                self.account.cast_doubt(unclear(expected.raw, line.raw))

    def find_in_other_words(self, expected: Phrase, known: int) -> None:
        fits = self.fits(expected, known)
        # Words that have stood for this message before do so again, rightly or wrongly.
        for place in fits:
            if self.own_words.stands_for(self.lines[place], expected):
                is_wrong = has_other_values(self.lines[place], expected)
                fits = {place: OTHER if is_wrong else fits[place]}
                break
        if same := [place for place in fits if fits[place] is SAME]:
            self.accept_best(expected, same)
        elif places := self.likeliest(fits):
            self.miss(expected, {place: fits[place] for place in places})
        else:
            self.fail(expected, known)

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

    def miss(self, expected: Phrase, fits: dict[int, Fit]) -> None:
        """No line surely says what is expected, though these may."""
        place = max(fits, key=lambda place: (fits[place] is OTHER, bool(self.lines[place].values)))
        printed = self.lines[place]
        results = map(rough, self.likeness.results(expected))
        lacks_a_result = any(self.spare_values[result] <= 0 for result in results)
        # The numbers of "It must be from 1 to 9" may be only part of a message that is reworded.
        may_be_text = self.lesson.messages[expected.message].is_constant and not printed.values
        if (lacks_a_result and not may_be_text) or [*fits.values()] == [OTHER]:
            self.fail(expected, place)
            return
        if place not in self.unsure:  # or one long line would be read again for each expected one
            self.account.cast_doubt(unclear(expected.raw, printed.raw))
            self.account.pairs.append(Pair(expected, printed))
            self.unsure.add(place)
        for place in fits:
            self.own_words.perhaps.setdefault(self.lines[place].message, expected)

    def likeliest(self, fits: dict[int, Fit]) -> list[int]:
        """The lines that may stand for an expected one: no prompt, and no greeting if any other."""
        messages = {place: self.lines[place].message for place in fits}
        places = [place for place in fits if messages[place] not in self.own_words.prompts]
        unusual = [place for place in places if messages[place] not in self.own_words.everywhere]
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
                    self.account.cast_doubt(unclear(expected.raw, line.raw))
            elif said[line.message, line.values] == 1 and not line.is_picture:
                self.account.cast_doubt(f"It says {quoted(line.raw)} twice.")
            else:
                self.account.fail(
                    f"It also prints {quoted(line.raw)}, which does not belong here.", place
                )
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
            is_reworded = bool(expected.words) and printed.message != expected.message
            is_blind = is_reworded and expected.content.isdisjoint(printed.words)
            is_proved = len(own_words.right_values[printed.message]) > 1
            if has_a_result and expected.values and is_blind and not is_proved:
                return expected
        return None


def has_other_values(printed: Phrase, expected: Phrase) -> bool:
    has_as_many = len(printed.values) == len(expected.values)
    return has_as_many and not are_same(expected.values, printed.values)
