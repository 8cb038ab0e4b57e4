"""The first question about a reply: does it say the same? This can pass it, and never fails it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.behaviour.expected import ExpectedTurn
from referee.behaviour.line_breaks import only_breaks_differ
from referee.behaviour.lines import NOTHING, ParsedLine, words_in
from referee.behaviour.printed import PrintedOutput, PrintedReply
from referee.behaviour.same_line import ExpectedLine
from referee.behaviour.values import are_same, is_number, leading_zeros, rough
from referee.judging.negation import are_opposite
from referee.printable import quoted

WINDOW = 30  # lines of its own, among which one expected line is looked for
TOO_MANY = "It is reworded, and the exercise has too many messages to tell what it means."


class Pair(NamedTuple):
    expected: ParsedLine
    printed: ParsedLine


@dataclass
class Match:
    """How a printed reply's lines go with the recorded ones. With no doubt, it says the same."""

    doubt: str = ""  # the first
    pairs: list[Pair] = field(default_factory=list)
    sure_pairs: int = 0  # how many came before the doubt
    remarks: list[ParsedLine] = field(default_factory=list)  # the lines that it adds
    reworded: list[Pair] = field(default_factory=list)  # the due lines that are in its own words
    unclear: list[ParsedLine] = field(default_factory=list)  # may stand for one that is not found
    is_prompt_in_doubt: bool = False

    def cast_doubt(self, why: str) -> None:
        if not self.doubt:
            self.doubt, self.sure_pairs = why, len(self.pairs)


def says_the_same(step: ExpectedTurn, reply: PrintedReply, program: PrintedOutput) -> Match:
    exercise, pairing = program.exercise, Pairing(step, reply, program)
    match, asked = pairing.pair_all(), pairing.asked
    is_rebroken = bool(match.doubt) and only_breaks_differ(step, reply)
    spare = [line for line in match.remarks if line.meaning is None]
    if is_rebroken:
        match = Match()
    if exercise.is_too_large and (is_rebroken or match.remarks or match.reworded):
        match.cast_doubt(TOO_MANY)
    if reply.is_waiting and step.prompt:
        if asked and (reply.prompt or not is_rebroken):
            match.pairs.append(Pair(step.prompt, asked))
        if not asks_the_same(step.prompt, asked, spare, program):
            match.cast_doubt(not_found(step.prompt))
            match.is_prompt_in_doubt = True
    pairs = [pair for pair in match.pairs if pair.printed.meaning or pair.printed is not asked]
    old = step.lines if is_rebroken else [pair.expected for pair in pairs]
    new = reply.lines if is_rebroken else [pair.printed for pair in pairs]
    if form := other_form(old, new, exercise.exact_numbers):
        match.cast_doubt(f"It writes {quoted(form)} in another way.")
    said = words_in("\n".join(line.seen for line in reply.all_lines if line is not asked))
    for word in sorted(NOTHING.intersection(said)):  # rule `stray-none`
        if word.lower() not in exercise.words and word.lower() not in exercise.code.quoted_words:
            match.cast_doubt(f"It also prints {quoted(word)}.")
    return match


def not_found(expected: ParsedLine) -> str:
    return f"It is not clear whether it says {quoted(expected.seen)}."


def asks_the_same(
    due: ParsedLine, asked: ParsedLine | None, spare: Sequence[ParsedLine], program: PrintedOutput
) -> bool:
    """Rule `prompts`: any words will do. The values that vary may be on a spare line too."""
    prompt, values = program.exercise.prompts[due.message], asked.values if asked else ()
    if asked and asked.meaning not in (None, due.message):
        return False
    if prompt.is_constant or are_same(due.values, values):
        return True
    if asked and asked.message == due.message and len(values) == len(due.values):
        return False
    given = {rough(value) for value in [*values, *(v for line in spare for v in line.values)]}
    results = (result for result in prompt.results(due) if result not in due.typed)
    return prompt.is_a_count or given.issuperset(map(rough, results))


def other_form(expected: Sequence[ParsedLine], printed: Sequence[ParsedLine], exact: bool) -> str:
    """Rules `leading-zeros` and `exact-numbers`: a number that is not written as it must be."""

    def numbers(lines: Sequence[ParsedLine]) -> Counter[tuple[str, str]]:
        counted = (line for line in lines if exact or not line.options)
        pairs = (pair for line in counted for pair in zip(line.values, line.forms))
        return Counter((rough(value), form) for value, form in pairs if is_number(value))

    old, new = numbers(expected), numbers(printed)
    zeros = {value: leading_zeros(form) for value, form in new - old}
    for value, form in old - new:
        if (exact and zeros) or zeros.get(value, leading_zeros(form)) != leading_zeros(form):
            return form
    return ""


class Pairing:
    """Lines in the exercise's words must come as recorded. The others stand in, or are remarks."""

    def __init__(self, step: ExpectedTurn, reply: PrintedReply, program: PrintedOutput) -> None:
        self.step, self.reply, self.lines = step, reply, reply.lines
        self.program, self.exercise = program, program.exercise
        self.place = 0  # of the first line that has not been accounted for
        self.asked = reply.prompt  # the line that it waits at, in any words
        self.match = Match()

    def pair_all(self) -> Match:
        lines, known = self.lines, 0  # the place of the next line in the exercise's words
        for expected in self.step.lines:
            self.exercise.parser.check_time()
            known = max(known, self.place)
            while known < len(lines) and not self.exercise.is_a_message(lines[known]):
                known += 1
            wanted = ExpectedLine(expected, self.reply.known_words)
            if expected.message in self.exercise.banners:
                self.find_banner(wanted, known)
            elif known < len(lines) and lines[known].meaning == expected.message:
                self.pair_in_same_words(wanted, known)
            else:
                self.find_in_own_words(wanted, known)
        rest = lines[self.place :]
        if self.reply.is_waiting and not self.asked and rest and rest[-1].meaning is None:
            self.asked = rest.pop()
        self.match.remarks += rest
        self.read_remarks()
        return self.match

    def pair(self, expected: ParsedLine, place: int) -> Pair:
        self.match.remarks += self.lines[self.place : place]
        self.match.pairs.append(Pair(expected, self.lines[place]))
        self.place = place + 1
        return self.match.pairs[-1]

    def pair_in_same_words(self, wanted: ExpectedLine, place: int) -> None:
        if not wanted.is_repeated_by(self.lines[place]):
            self.match.cast_doubt(not_found(wanted.expected))
        self.pair(wanted.expected, place)

    def candidates(self, expected: ParsedLine, known: int) -> list[int]:
        """The lines of its own that could stand for the expected one, up to the next known line."""
        nearby = range(self.place, min(known, self.place + WINDOW))
        places = [place for place in nearby if self.lines[place].meaning is None]
        is_bare = known < len(self.lines) and not self.lines[known].words
        if expected.words and expected.values and is_bare:
            places.append(known)  # a bare value, which the exercise has too
        return [place for place in places if self.lines[place].is_picture == expected.is_picture]

    def likeliest(self, places: Sequence[int]) -> list[int]:
        """The candidates that are no prompt, and no greeting if there is any other."""
        lines, usual = self.lines, self.program.in_every_run
        places = [place for place in places if lines[place].message not in self.program.prompts]
        return [p for p in places if lines[p].values or lines[p].message not in usual] or places

    def find_banner(self, wanted: ExpectedLine, known: int) -> None:
        expected, places = wanted.expected, self.candidates(wanted.expected, known)
        for place in range(self.place, min(known, self.place + WINDOW)):
            if self.lines[place].meaning == expected.message:
                self.pair_in_same_words(wanted, place)
                return
        for line in (self.lines[place] for place in self.likeliest(places)):
            has_a_result = expected.values and not wanted.are_asides(line.values, line)
            has_its_words = line.key_words and line.key_words <= expected.key_words
            is_a_denial = has_its_words and are_opposite(expected.words, line.words)
            if has_a_result or is_a_denial or wanted.is_withheld:
                self.match.cast_doubt(not_found(expected))

    def find_in_own_words(self, wanted: ExpectedLine, known: int) -> None:
        expected, lines = wanted.expected, self.lines
        places = self.candidates(expected, known)
        places.sort(key=lambda place: unlikeness(Pair(expected, lines[place])))
        likeliest = self.likeliest(places)
        for place in places:
            # A title may have the words of a line whose echo is left out, but not its values.
            is_a_title = expected.values and not lines[place].values and place not in likeliest
            if not is_a_title and wanted.is_reworded_by(lines[place]):
                self.match.reworded.append(self.pair(expected, place))
                return
        self.match.cast_doubt(not_found(expected))
        self.match.unclear += [lines[place] for place in likeliest]

    def read_remarks(self) -> None:
        """Rule `remarks`: an extra line is a slip, unless it is or may be one of the messages."""
        match, exercise = self.match, self.exercise
        due = (pair for pair in match.pairs if pair.expected.message not in exercise.banners)
        verdicts = {new.words for old, new in due if exercise.rivals(old)}
        for line in match.remarks:
            exercise.parser.check_time()
            is_a_rival = any(differ_by_a_word(words, line.words) for words in verdicts)
            if exercise.is_a_message(line) or is_a_rival:
                match.cast_doubt(f"It also prints {quoted(line.seen)}.")


def unlikeness(pair: Pair) -> tuple[bool, bool]:
    """Whether a line shares no key word with the expected one, and whether it only echoes."""
    return pair.expected.key_words.isdisjoint(pair.printed.words), only_echoes(pair.printed)


def only_echoes(line: ParsedLine) -> bool:
    return line.typed.keys() >= set(line.values)


def differ_by_a_word(one: Sequence[str], other: Sequence[str]) -> bool:
    return len(one) == len(other) > 1 and sum(a != b for a, b in zip(one, other)) == 1


def doubt_second_results(matches: Sequence[Match]) -> None:
    """Rule `one-meaning`: words that give a result in one reply are no remark in another."""
    right_values: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for pair in (pair for match in matches for pair in match.reworded):
        if not all(unlikeness(pair)):
            right_values[pair.printed.message].add(pair.expected.values)
    results = {*right_values, *(line.message for match in matches for line in match.unclear)}
    for match in matches:
        # A line that shares no word with the expected one may have its value by chance.
        may_be_chance = any(
            old.values and old.words and len(right_values[new.message]) < 2
            for old, new in match.reworded
            if old.key_words.isdisjoint(new.words)
        )
        for line in match.remarks:
            if line.message in results or (may_be_chance and not only_echoes(line)):
                match.cast_doubt(f"It also prints {quoted(line.seen)}.")
