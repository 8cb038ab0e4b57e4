"""The second question about a reply: does it contradict the transcript? Only that can fail it."""

import re
from collections.abc import Hashable, Iterable

from referee.behaviour.difference import Difference
from referee.behaviour.lines import NUMBER_SIGNS, Lines, ParsedLine, Role, values_in, words_in
from referee.behaviour.pictures import has_another_picture
from referee.behaviour.printed import PrintedOutput
from referee.behaviour.replies import PrintedReply
from referee.behaviour.values import TRUTHS, in_other_units, is_number, surely_absent
from referee.judging.negation import are_opposite
from referee.terminal.printable import printable, quoted

MOST_TRIED = 10  # lines to look for in a whole reply, which keeps the work linear
# 75% is 0.75, 3½ is 3.5, and the dash of "Sum:-10" is no minus.
CHANGES_A_NUMBER = re.compile(f"%|:-|[{NUMBER_SIGNS}]")
ENDS_IN_A_SIGN = re.compile(rf"\d ?[{NUMBER_SIGNS}]")  # a number such as 3½ or 2³
CLOCK_TIME = re.compile(r"\b\d+:\d+")


def contradiction(reply: PrintedReply, program: PrintedOutput) -> str:
    """How the reply contradicts the transcript, or "" if it does not."""
    difference = Difference(reply, program)
    for line in difference.missing[:MOST_TRIED]:
        program.exercise.parser.check_time()
        if why := contradiction_of(line, difference):
            return why
    if number := replaced_number(difference):
        return f"It gives another number in place of {printable(number)}."
    if has_another_picture(reply, program.exercise):
        return "The picture has the wrong shape."
    if asks_another_question(difference):
        return "It asks another question."
    return ""


def contradiction_of(missing: ParsedLine, difference: Difference) -> str:
    """How the reply contradicts one recorded line that it lacks, or "" if it does not."""
    if (
        loses_a_zero(missing, difference.extra)
        or has_another_value(missing, difference)
        or has_another_computed_word(missing, difference)
    ):
        return f"A value is wrong. The recorded line is {quoted(missing.shown)}."
    if missing.role is Role.PROMPT:  # which may be in any words
        return ""
    if has_another_message(missing, difference):
        return f"It gives another message in place of {quoted(missing.shown)}."
    if has_nothing_for(missing, difference):
        return left_out(missing)
    return ""


def left_out(line: ParsedLine) -> str:
    """The reason for a failure by a missing line. It does not ask for the recorded words."""
    return f"Something is missing: it has nothing, in any words, for {quoted(line.shown)}."


# --- Rule `another-value` ---


def loses_a_zero(missing: ParsedLine, extra: Lines) -> bool:
    """Rule `leading-zeros`: whether a recorded time such as 10:07 is printed as 10:7."""
    printed = {time for line in extra for time in CLOCK_TIME.findall(line.seen)}
    not_printed = set(CLOCK_TIME.findall(missing.seen)) - printed
    return any(time.replace(":0", ":") in printed for time in not_printed)


def has_another_value(missing: ParsedLine, difference: Difference) -> bool:
    """Whether the lines with these words lack a recorded value, and have another or too few."""
    form = words_and_order(missing)
    due = [line for line in difference.missing if line.message == missing.message]
    given = [line for line in difference.extra if words_and_order(line) == form]
    if not given:
        return False
    exercise = difference.exercise
    message = exercise.messages.get(missing.message)
    due_values = less_those_in_other_case(due, given, message.words_as_typed if message else ())
    # The value may have moved to a line in the program's own words.
    own_lines = [line for line in difference.in_own_words if words_and_order(line) != form]
    if not surely_absent(due_values, values_in(given + own_lines), exercise.exact_numbers):
        return False
    if any(len(line.values) == len(missing.values) for line in given):
        return bool(surely_absent(values_in(given), values_in(due), exercise.exact_numbers))
    # One list for one list, with a value lost, is a wrong list whatever else it has.
    return message is not None and message.is_a_list and len(due) == len(given) == 1


def less_those_in_other_case(due: Lines, given: Lines, as_typed: Iterable[str]) -> list[str]:
    """The due values, less any that is printed in capitals, or was typed and is in any case."""
    printed, typed = set(values_in(given)), set(as_typed)
    printed_in_lower_case = {value.casefold() for value in printed}

    def is_in_other_case(value: str) -> bool:
        if value != value.upper() and value.upper() in printed:
            return True
        return value not in printed and value in typed and value.casefold() in printed_in_lower_case

    return [value for value in values_in(due) if not is_in_other_case(value)]


def has_another_computed_word(missing: ParsedLine, difference: Difference) -> bool:
    """Whether a line has the recorded words, but for a computed one in the place of another.

    The recorded "Coded: mbaz" seems to have two words, since this program never prints "mbaz".
    """
    printed_words = {word for line in difference.extra for word in words_in(line.seen.casefold())}
    if printed_words.issuperset(missing.words):
        return False
    may_be_computed = difference.exercise.parser.may_be_computed
    for line in difference.in_own_words[:MOST_TRIED]:
        has_the_other_words = set(line.words) < set(missing.words)
        is_as_long = len(line.seen.split()) == len(missing.seen.split())
        computed = set(line.word_values) - {*missing.values, *line.typed_values, *TRUTHS}
        lacking = set(missing.words) - set(line.words)
        if has_the_other_words and is_as_long and computed and all(map(may_be_computed, lacking)):
            return True
    return False


def words_and_order(line: ParsedLine) -> Hashable:
    """A key that is equal for two lines with the same words, and values in the same places."""
    symbols = CHANGES_A_NUMBER.findall(line.seen) if line.words else line.symbols
    return line.message, line.word_order, set(symbols) - {","}


# --- Rules `another-message` and `nothing-said` ---


def has_another_message(missing: ParsedLine, difference: Difference) -> bool:
    """Whether the reply has another of the exercise's messages in the place of this one.

    Words of the program's own may be the right message. So beside such words, the other message
    counts only if the solution too prints it in that place.
    """
    messages, rivals = difference.exercise.messages, difference.exercise.rivals
    for line in difference.in_recorded_words[:MOST_TRIED]:
        if not line.words or any(is_part_of(due, line) for due in difference.missing):
            continue
        if not difference.in_own_words:
            return True
        if rivals.is_a_rival(messages[line.message], messages[missing.message]):
            return True
    return False


def has_nothing_for(missing: ParsedLine, difference: Difference) -> bool:
    """Whether the reply has no words of its own, no part of this line, and none of its values."""
    if difference.in_own_words:
        return False
    if any(line.words and is_part_of(missing, line) for line in difference.in_recorded_words):
        return False
    if missing.is_picture:
        return not any(line.is_picture for line in difference.reply.lines)
    outside_menus = set(difference.printed_values)
    spare = in_other_units(
        [value for value in values_in(difference.extra) if value in outside_menus]
    )
    return all(surely_absent([value], spare) for value in missing.values[:MOST_TRIED])


def is_part_of(expected: ParsedLine, printed: ParsedLine) -> bool:
    """Whether a printed line is the expected message, or some of its words in the same sense."""
    has_only_its_words = set(printed.words) <= set(expected.words)
    is_a_part = has_only_its_words and not are_opposite(expected.words, printed.words)
    return is_a_part or printed.meaning == expected.message


# --- Rule `another-number` ---


def replaced_number(difference: Difference) -> str:
    """A recorded number that another has replaced, or "".

    The reply must have as many results as are due, and one of them must be new.
    """
    due, given = missing_numbers(difference), extra_numbers(difference)
    if len(due) != len(given):
        return ""
    if any(ENDS_IN_A_SIGN.search(line.seen) for line in difference.missing + difference.extra):
        return ""
    recorded = values_in([*difference.reply.expected.lines, *difference.missing])
    printed = difference.printed_values
    exact_numbers = difference.exercise.exact_numbers
    if not exact_numbers:
        recorded, printed = in_other_units(recorded), in_other_units(printed)
    lost = surely_absent(dict.fromkeys(due).keys(), printed, exact_numbers)
    gained = surely_absent(dict.fromkeys(given).keys(), recorded, exact_numbers)
    return lost[0] if lost and gained else ""


def missing_numbers(difference: Difference) -> list[str]:
    """The numbers that are results in the recorded lines which the reply lacks."""
    numbers: list[str] = []
    for line in difference.missing:
        numbers += filter(is_number, difference.exercise.message_of(line).results(line))
    return numbers


def extra_numbers(difference: Difference) -> list[str]:
    """The numbers that are results in the extra lines, and in the prompt if one is due there."""
    numbers: list[str] = []
    for line in difference.extra:
        message = difference.program.message_of(line)
        if line.role is not Role.FRAME or (difference.due_prompt and not message.is_a_count):
            numbers += filter(is_number, message.results(line))
    return numbers


# --- Rule `prompts` ---


def asks_another_question(difference: Difference) -> bool:
    """Whether the reply ends at the wrong one of the exercise's prompts."""
    expected = difference.reply.expected
    asked, due = difference.reply.prompt, expected.prompt
    if not (asked and due) or asked.message == due.message:
        return False
    # Words of its own, and then the last question again, may stand for the new question.
    asks_again = asked.message == expected.last_prompt
    return not (asks_again and difference.in_own_words)
