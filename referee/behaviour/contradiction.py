"""The second question about a reply: does it contradict the transcript? Only that can fail it."""

import re
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby

from referee.behaviour.code_text import NUMBER_SIGNS
from referee.behaviour.expected import ExpectedOutput, ExpectedTurn
from referee.behaviour.lines import ParsedLine, Role, lines_of, on_screen, paired, words_in
from referee.behaviour.menus import may_be_a_divider
from referee.behaviour.printed import PrintedOutput, PrintedReply
from referee.behaviour.values import TRUTHS, in_other_units, is_number, surely_absent
from referee.judging.negation import are_opposite
from referee.terminal.printable import printable, quoted

MOST_TRIED = 10  # lines to look for in a whole reply, which keeps the work linear
# 75% is 0.75, 3½ is 3.5, and the dash of "Sum:-10" is no minus.
CHANGES_A_NUMBER = re.compile(f"%|:-|[{NUMBER_SIGNS}]")
PART_OF_A_NUMBER = re.compile(rf"\d ?[{NUMBER_SIGNS}]")  # as in 3½ and 2³
CLOCK_TIME = re.compile(r"\b\d+:\d+")


def contradiction(reply: PrintedReply, program: PrintedOutput) -> str:
    """How the reply contradicts the transcript, or "" if it does not."""
    rest = Difference(reply, program)
    for line in rest.missing[:MOST_TRIED]:
        program.exercise.parser.check_time()
        if rest.has_another_value(line) or rest.has_another_word(line):
            return f"A value is wrong. The recorded line is {quoted(line.shown)}."
        if line is not rest.due_prompt and rest.has_another_message(line):
            return f"It gives another message in place of {quoted(line.shown)}."
        if line is not rest.due_prompt and rest.has_nothing_for(line):
            return left_out(line)
    if number := rest.replaced_number():
        return f"It gives another number in place of {printable(number)}."
    if has_another_picture(reply, program.exercise):
        return "The picture has the wrong shape."
    return "It asks another question." if rest.asks_another_question() else ""


def left_out(line: ParsedLine) -> str:
    """The reason for a failure by a missing line. It does not ask for the recorded words."""
    return f"Something is missing: it has nothing, in any words, for {quoted(line.shown)}."


class Difference:
    """The expected lines that a reply lacks, and the lines that it has beyond them."""

    def __init__(self, reply: PrintedReply, program: PrintedOutput) -> None:
        self.reply, self.program = reply, program
        self.step = step = reply.step
        self.exercise = exercise = program.exercise
        has_a_picture = is_drawn(step)
        expected = [e for e in exercise.due_in(step) if has_a_picture or not e.is_picture]
        self.due_prompt = None  # a prompt is an expected line if it shows a result
        if reply.is_waiting and step.prompt:
            prompt = exercise.prompts[step.prompt.message]
            if not (prompt.is_constant or prompt.is_a_count):
                expected.append(step.prompt)
                self.due_prompt = step.prompt
        printed = [line for line in reply.lines if line.meaning not in exercise.fixed_lines]
        _, self.missing, self.extra = paired(expected, printed, lambda e: (e.message, e.forms))
        frame = reply.lines_with(Role.FRAME)
        frame += [e for e in reply.lines[-1:] if reply.is_waiting and e.message in program.prompts]
        self.frame = set(map(id, frame))
        no_options = (line for line in reply.lines if not (id(line) in self.frame and line.options))
        self.all_values = values_in(no_options)
        # The extra lines but for menus, prompts and dividers, by whose words they are in.
        self.own_words, self.messages = list[ParsedLine](), list[ParsedLine]()
        for line in self.extra:
            if id(line) not in self.frame and not may_be_a_divider(line):
                (self.messages if self.is_in_known_form(line) else self.own_words).append(line)

    def is_in_known_form(self, line: ParsedLine) -> bool:
        """Whether a line is in the exercise's words, with its values in the same places."""
        message = None if line.meaning is None else self.exercise.messages.get(line.meaning)
        if message is None or line.word_order not in message.word_orders:
            return False
        return message.is_a_list or len(line.values) in message.shapes

    def absent(self, values: Iterable[str], lines: Iterable[ParsedLine]) -> list[str]:
        return surely_absent(values, values_in(lines), self.exercise.exact_numbers)

    def has_another_value(self, expected: ParsedLine) -> bool:
        """Rule `another-value`: the lines with these words lack a value, and have another."""
        times = {time for line in self.extra for time in CLOCK_TIME.findall(line.seen)}
        if any(t.replace(":0", ":") in times for t in {*CLOCK_TIME.findall(expected.seen)} - times):
            return True  # 10:7 for 10:07
        wanted = [line for line in self.missing if line.message == expected.message]
        given = [line for line in self.extra if words_and_order(line) == words_and_order(expected)]
        others = [e for e in self.own_words if words_and_order(e) != words_and_order(expected)]
        message = self.exercise.messages.get(expected.message)
        # A word may be put in capitals, and one that is repeated as it was typed in any case.
        said, typed = set(values_in(given)), message.as_typed if message else set()
        folded = set(map(str.casefold, said))
        due = [v for v in values_in(wanted) if v == v.upper() or v.upper() not in said]
        due = [v for v in due if v in said or not (v in typed and v.casefold() in folded)]
        if not (given and self.absent(due, given + others)):
            return False
        if any(len(line.values) == len(expected.values) for line in given):
            return bool(self.absent(values_in(given), wanted))
        return bool(len(wanted) == len(given) == 1 and message and message.is_a_list)

    def has_another_word(self, expected: ParsedLine) -> bool:
        """Rule `another-value`: the same words have another computed word."""
        said = {word for line in self.extra for word in words_in(line.seen.casefold())}
        for line in self.own_words[:MOST_TRIED] if set(expected.words) - said else []:
            lacking = set(expected.words) - set(line.words)
            is_computed = (
                set(line.words) < set(expected.words)
                and len(line.seen.split()) == len(expected.seen.split())
                and set(line.word_values) - {*expected.values, *line.typed, *TRUTHS}
                and all(map(self.exercise.parser.may_be_computed, lacking))
            )
            if is_computed:
                return True
        return False

    def has_another_message(self, expected: ParsedLine) -> bool:
        """Rule `another-message`: the reply has another of the exercise's messages in its place."""
        known, is_a_rival = self.exercise.messages, self.exercise.is_a_rival
        # Words of the program's own may be the right message, so beside them only a rival counts.
        return any(
            not self.own_words or is_a_rival(known[line.message], known[expected.message])
            for line in self.messages[:MOST_TRIED]
            if line.words and not any(is_part_of(other, line) for other in self.missing)
        )

    def has_nothing_for(self, expected: ParsedLine) -> bool:
        """Rule `nothing-said`: the reply has no own words, and no part or value of this line."""
        if self.own_words or any(e.words and is_part_of(expected, e) for e in self.messages):
            return False
        if expected.is_picture:
            return not any(line.is_picture for line in self.reply.lines)
        shown = set(self.all_values)
        given = in_other_units([v for v in values_in(self.extra) if v in shown])
        return all(surely_absent([value], given, False) for value in expected.values[:MOST_TRIED])

    def replaced_number(self) -> str:
        """Rule `another-number`: a recorded result that another number has replaced, or ""."""
        exercise, own = self.exercise, self.program.messages
        wanted, given = list[str](), list[str]()
        for line in self.missing:
            known = exercise.prompts if line is self.due_prompt else exercise.messages
            wanted += filter(is_number, known[line.message].results(line))
        for line in self.extra:
            if id(line) not in self.frame or (self.due_prompt and not own[line.message].is_a_count):
                given += filter(is_number, own[line.message].results(line))
        if len(wanted) != len(given):
            return ""
        if any(PART_OF_A_NUMBER.search(line.seen) for line in self.missing + self.extra):
            return ""
        old, new = values_in([*self.step.lines, *self.missing]), self.all_values
        if not exercise.exact_numbers:
            old, new = in_other_units(old), in_other_units(new)
        lost = surely_absent(dict.fromkeys(wanted).keys(), new, exercise.exact_numbers)
        gained = surely_absent(dict.fromkeys(given).keys(), old, exercise.exact_numbers)
        return lost[0] if lost and gained else ""

    def asks_another_question(self) -> bool:
        """Rule `prompts`: whether the reply ends at the wrong one of the exercise's prompts."""
        asked, due = self.reply.prompt, self.step.prompt
        if not (asked and due) or asked.message == due.message:
            return False
        # Words of its own, and then the last question again, may stand for the new question.
        return not (asked.message == self.step.after and self.own_words)


def words_and_order(line: ParsedLine) -> Hashable:
    """A key that is equal for two lines with the same words, and values in the same places."""
    symbols = CHANGES_A_NUMBER.findall(line.seen) if line.words else line.symbols
    return line.message, line.word_order, set(symbols) - {","}


def values_in(lines: Iterable[ParsedLine]) -> list[str]:
    return [value for line in lines for value in line.values]


def is_part_of(expected: ParsedLine, printed: ParsedLine) -> bool:
    """Whether a printed line is the expected message, or some of its words in the same sense."""
    has_its_words = set(printed.words) <= set(expected.words)
    is_a_part = has_its_words and not are_opposite(expected.words, printed.words)
    return is_a_part or printed.meaning == expected.message


# --- Rule `another-picture`: other rows, or other symbols in a row, or other spaces before it ---


def is_drawn(step: ExpectedTurn) -> bool:
    """Whether a recorded reply has more than single rows among text, which may be dividers."""
    rows = [line.is_picture for line in step.lines]
    return all(rows) or any(map(all, zip(rows, rows[1:])))


def has_another_picture(reply: PrintedReply, exercise: ExpectedOutput) -> bool:
    step = reply.step
    runs = groupby(exercise.due_in(step), lambda line: line.is_picture)
    pictures = [[row.seen for row in run] for is_picture, run in runs if is_picture]
    wanted = [row for picture in pictures for row in picture]
    symbols = set("".join(wanted)) | {" "}
    lines = [e for e in reply.lines if e.role is not Role.FRAME or e.is_picture]
    rows = [e.seen for e in lines if e.is_picture and e.meaning not in exercise.fixed_lines]
    given = [row for row in rows if symbols.issuperset(row)]
    # A blank line or a line of text may part one picture from another, or from a divider.
    screen = map(on_screen, lines_of(reply.text))
    blocks = {tuple(run) for _, run in groupby(screen, lambda r: bool(r) and symbols.issuperset(r))}
    if blocks.issuperset(map(tuple, pictures)) or have_one_shape(wanted, given):
        return False
    if len(given) < len(wanted) and widths(wanted) in widths(rows):  # in other symbols
        return False
    is_alone = len(rows) == len(lines)
    return bool(given) or (is_drawn(step) and len(rows) > (0 if is_alone else 1))


def have_one_shape(expected: Sequence[str], printed: Sequence[str]) -> bool:
    """Whether two pictures have rows of the same widths and, if spaced alike, indentation."""
    gaps = [[row.strip().count(" ") for row in rows] for rows in (expected, printed)]
    indents = [[len(row) - len(row.lstrip()) for row in rows] for rows in (expected, printed)]
    return widths(expected) == widths(printed) and (indents[0] == indents[1] or gaps[0] != gaps[1])


def widths(rows: Iterable[str]) -> str:
    """How many symbols each row has, as text in which a shorter picture can be looked for."""
    return "".join(f"<{len(row.replace(' ', ''))}>" for row in rows)
