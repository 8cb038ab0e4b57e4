"""Rule `proof`, the last word on every reply: it fails only for one of these four reasons."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, zip_longest

from referee.behaviour.known_words import OTHER
from referee.behaviour.lines import ParsedLine
from referee.behaviour.own_words import Rewording
from referee.behaviour.reading import WINDOW, Objection, Reading
from referee.behaviour.reply import PrintedReply
from referee.behaviour.results import count_found, results_in, values_of
from referee.behaviour.values import TRUTHS, are_same, is_number, left_over, rough
from referee.behaviour.vocabulary import Vocabulary
from referee.judging.slips import contrast
from referee.printable import printable, quoted

WRONG_SHAPE, SOMETHING_ELSE = "The line has the wrong shape.", "It says something else."


def proof_against(reply: PrintedReply, reading: Reading, own: Vocabulary) -> Objection | None:
    """Why the messages of a reply that is in doubt are surely wrong, or None."""
    return (
        wrong_line(reply, reading)
        or missing_result(reply, reading, own)
        or wrong_word(reply, reading, own)
        or wrong_picture(reply)
    )


def differs(what: str, expected: ParsedLine, printed: ParsedLine | None) -> Objection:
    if not printed:
        return Objection(f"It does not print {quoted(expected.seen)}.")
    return Objection(what + contrast(quoted(expected.seen), quoted(printed.seen)), printed)


def does_not_belong(line: ParsedLine) -> Objection:
    return Objection(f"It also prints {quoted(line.seen)}, which does not belong here.", line)


# --- A line in the exercise's own words has a wrong value, or does not belong there ---


def wrong_line(reply: PrintedReply, reading: Reading) -> Objection | None:
    wanted: dict[str, list[ParsedLine]] = defaultdict(list)
    given: dict[str, list[ParsedLine]] = defaultdict(list)
    for line in reply.expected:
        wanted[line.message].append(line)
    for place, line in enumerate(reply.lines):
        if reply.is_a_message(place) and not line.is_picture:
            given[str(reply.meanings[place])].append(line)
    if not have_one_layout(wanted[""], given[""]):  # bare values, which have no words to go by
        del given[""]
    for message, lines in given.items():
        if lines and not wanted[message]:
            unsaid = [old for old, others in reading.unfound if old.words]
            return (
                differs(SOMETHING_ELSE, unsaid[0], lines[0])
                if unsaid
                else does_not_belong(lines[0])
            )
        if proof := wrong_value(reply, wanted[message], lines):
            return proof
    return None


def have_one_layout(expected: Sequence[ParsedLine], printed: Sequence[ParsedLine]) -> bool:
    """Whether both are one line, or the printed rows are as wide as the expected ones."""
    if len(expected) == 1:
        return len(printed) == 1
    return {len(line.values) for line in printed} <= {len(line.values) for line in expected}


def wrong_value(
    reply: PrintedReply, wanted: Sequence[ParsedLine], given: Sequence[ParsedLine]
) -> Objection | None:
    """Among the lines of one message, a printed one that can be none of the expected ones."""
    elsewhere = max(len(wanted) - len(given), 0)  # so many may be in other words, or left out
    by_values = {tuple(map(rough, line.values)): line for line in wanted}
    for place, line in enumerate(given if elsewhere <= WINDOW else []):
        reply.matcher.exercise.parser.check_time()
        same = by_values.get(tuple(map(rough, line.values)))
        partners = [*wanted[place : place + elsewhere + 1], *([same] if same else [])]
        if any(reply.matcher.fit(partner, line) is not OTHER for partner in partners):
            continue
        if not partners and (line.words or cannot_be_another_layout(reply, wanted[-1], line)):
            return does_not_belong(line)
        if partners and cannot_be_another_layout(reply, partners[0], line):
            is_shape = are_same(partners[0].values, line.values)
            return differs(WRONG_SHAPE if is_shape else "A value is wrong.", partners[0], line)
    return None


def cannot_be_another_layout(reply: PrintedReply, expected: ParsedLine, line: ParsedLine) -> bool:
    """Whether a line's other values are wrong ones, and not a heading, row number or part."""
    has_its_symbols = set(line.layout) <= {",", *expected.layout}
    if len(line.values) == len(expected.values):
        # Bare values that all belong to the reply may be other rows, put side by side.
        is_of_the_reply = reply.step.values.issuperset(map(rough, line.values))
        is_in_doubt = is_of_the_reply and not are_same(expected.values, line.values)
        return bool(line.words) or (has_its_symbols and not is_in_doubt)
    extra = left_over(expected.ungrouped_values, line.ungrouped_values)
    if extra is None:  # a word may be on another line, and `missing_result` looks for a number
        lacks_a_word = left_over(expected.word_values, line.word_values) is None
        return lacks_a_word and len(reply.lines) == len(reply.step.lines)
    strays = (value for value in extra if rough(value) not in reply.step.values)
    return has_its_symbols and not all(map(reply.matcher.answers.hold, strays))


def wrong_prompt(reply: PrintedReply, reading: Reading) -> Objection | None:
    """The same kind of proof, for the line that the program waits at."""
    due, asked = reply.step.prompt, reading.asked
    if not (reply.is_waiting and due):
        return None
    if reply.prompt_meaning not in (None, due.message):
        return differs("It asks another question.", due, asked)
    is_wrong = reply.matcher.fit_of_prompt(due, asked, reading.spare_values) is OTHER
    return differs("A value is wrong.", due, asked) if is_wrong else None


# --- A result is nowhere in the reply, or the results come in another order ---


def missing_result(reply: PrintedReply, reading: Reading, own: Vocabulary) -> Objection | None:
    matcher = reply.matcher
    lines = [*reply.lines, *(line for line in reply.menu if not line.options)]
    lines += [reply.prompt] if reply.prompt else []
    results = results_in(reply.expected, matcher)
    words = {result.value for result in results if not is_number(result.value)}
    printed = [value for line in lines for value in values_of(line, reply.step.values, words)]
    has_a_stray = not matcher.are_asides([v for v in printed if rough(v) not in reply.step.values])
    if stand_ins(reply, reading, own) and not has_a_stray:
        # "It must be from 1 to 9" may be reworded without its numbers.
        results = [r for r in results if not matcher.exercise.is_fixed_text(r.line)]
    if TRUTHS.isdisjoint(printed):  # True may be written as "yes" or 1
        results = [result for result in results if result.value not in TRUTHS]
    found = count_found([result.value for result in results], printed)
    if found == len(results):
        return message_out_of_order(reply)
    value, expected = results[found]
    is_too_rare = sum(rough(v) == rough(value) for v in printed) < sum(
        rough(result.value) == rough(value) for result in results
    )
    what = f"The result {printable(value)} is {'missing' if is_too_rare else 'out of order'}."
    others = next((others for old, others in reading.unfound if old is expected), [])
    likely = [line for line in others if not matcher.are_asides(line.values)]
    likely = likely or [line for line in others if line.values]
    paired = (new for old, new in reading.pairs if old is expected and new and not others)
    return differs(what, expected, next(iter(likely), next(paired, None)))


def message_out_of_order(reply: PrintedReply) -> Objection | None:
    """A message with rivals is a result too. One that is only said twice proves nothing."""
    expected, times = reply.expected, Counter(line.message for line in reply.expected)
    rivalries = (
        (line, other) for line in expected for other in reply.matcher.exercise.rivals(line)
    )
    results = {name for line, other in rivalries for name in (line.message, other.example.message)}
    due, seen = iter(line.message for line in expected), set()
    for line, meaning in zip(reply.lines, reply.meanings):
        if meaning and meaning in results and not (meaning in seen and times[meaning] == 1):
            seen.add(meaning)
            if meaning not in due:
                return does_not_belong(line)
    return None


# --- A result that is a word or a message is left out, denied or replaced by a rival ---


def stand_ins(reply: PrintedReply, reading: Reading, own: Vocabulary) -> list[ParsedLine]:
    """The printed lines that might say anything, for all that we know of their words."""
    in_place = {id(new) for old, new in reading.pairs if old and new and old.values == new.values}
    return [
        line
        for line, meaning in zip(reply.lines, reply.meanings)
        if meaning is None or not (line.words or line.is_picture or id(line) in in_place)
        if line.message not in (own.in_every_run if line.is_picture else own.prompts)
    ]


def wrong_word(reply: PrintedReply, reading: Reading, own: Vocabulary) -> Objection | None:
    exercise, others = reply.matcher.exercise, stand_ins(reply, reading, own)
    said, signs = Counter(reply.meanings), [line for line in others if line.is_picture]  # as :) is
    worded = [line for line in others if line.words] + signs
    wanted = Counter(line.message for line in reply.expected)

    def undue_rivals(expected: ParsedLine) -> list[ParsedLine]:
        return [r.example for r in exercise.rivals(expected) if r.example.message not in wanted]

    for expected, candidates in reading.unfound:
        exercise.parser.check_time()
        if expected.is_picture or said[expected.message] >= wanted[expected.message]:
            continue
        results = {expected.values[at] for at in reply.matcher.places_of_results(expected)}
        if results <= TRUTHS and not (others if expected.values else worded):
            return differs("", expected, None)
        rewording, rivals = Rewording(expected, reply.matcher), undue_rivals(expected)
        is_contradicted = all(rewording.is_contradicted_by(line, rivals) for line in candidates)
        if candidates and is_contradicted and not signs:
            return differs(SOMETHING_ELSE, expected, candidates[0])
    for expected in {line.message: line for line in reply.expected}.values():
        rivals = undue_rivals(expected)
        for line in others if rivals else []:
            exercise.parser.check_time()
            is_a_title = (
                line.message in own.in_every_run and len(others) > len(reading.reworded) + 1
            )
            if not is_a_title and any(own.stands_for(line, rival) for rival in rivals):
                return differs(SOMETHING_ELSE, expected, line)
    return None


# --- A picture has another shape ---


def wrong_picture(reply: PrintedReply) -> Objection | None:
    """One row of symbols among lines of text is no picture: it may be only a divider."""
    has_text = any(not line.is_picture for line in reply.expected)
    runs = (list(run) for is_row, run in groupby(reply.expected, lambda e: e.is_picture) if is_row)
    wanted = [row for run in runs if len(run) > 1 or not has_text for row in run]
    symbols = {symbol for row in wanted for symbol in row.seen} | {" "}
    banners = reply.matcher.exercise.banners
    rows = [line for line in reply.lines if line.is_picture and line.message not in banners]
    given = [row for row in rows if symbols.issuperset(row.seen)]
    if not wanted:
        drawn = [
            line
            for at, line in enumerate(reply.lines)
            if line.is_picture and reply.is_a_message(at)
        ]
        is_undue = drawn[1:] and not any(line.is_picture for line in reply.expected)
        return does_not_belong(drawn[0]) if is_undue else None
    if outline(wanted) == outline(given) or (
        outline(wanted) in outline(rows) and len(given) < len(wanted)
    ):
        return None
    for old, new in zip_longest(wanted, given or rows):
        if not old or not new or outline([old]) != outline([new]):
            return differs(WRONG_SHAPE, old, new) if old else does_not_belong(new)
    return None


def outline(rows: Sequence[ParsedLine]) -> str:
    """The rows, each between line ends, with every symbol made alike."""
    return re.sub(r"[^\w\s]", "*", "".join(f"\n{row.seen}" for row in rows)) + "\n"
