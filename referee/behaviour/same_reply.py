"""The first question about a reply: does it say the same? This can pass it, and never fails it."""

from collections.abc import Container

from referee.behaviour.expected import ExpectedOutput
from referee.behaviour.gist import gists_of
from referee.behaviour.lines import Lines, ParsedLine, Role
from referee.behaviour.printed import PrintedOutput
from referee.behaviour.replies import ExpectedReply, PrintedReply
from referee.behaviour.values import are_same


def says_the_same(reply: PrintedReply, program: PrintedOutput) -> bool:
    """Rule `same-words`: whether a reply has the recorded words, symbols and values, in order."""
    if not asks_the_same(reply, program):
        return False
    for printed in readings_of(reply):
        for recorded in readings_of_the_recording(reply.expected, printed, program.exercise):
            if have_one_gist(recorded, printed, program.exercise):
                return True
    return False


def readings_of(reply: PrintedReply) -> list[Lines]:
    """The printed lines that count; and again with any overlooked pieces of the recorded reply.

    A line that looks like a remark may be the start of a message, as "Half:" is above "3.5".
    """
    recorded = reply.expected.lines
    recorded_text = "".join([line.message for line in recorded] + [line.seen for line in recorded])

    def is_a_piece(line: ParsedLine) -> bool:
        return line.role is not Role.FRAME and line.message.strip() in recorded_text

    text = reply.lines_with(Role.TEXT)
    with_pieces = [line for line in reply.lines if line.role is Role.TEXT or is_a_piece(line)]
    return [text] if with_pieces == text else [text, with_pieces]


def readings_of_the_recording(
    expected: ExpectedReply, printed: Lines, exercise: ExpectedOutput
) -> set[Lines]:
    """The recorded lines, less the banners that the program leaves out.

    A banner may be printed as a line of its own, or as a part of a longer one.
    """

    def less_banners_not_in(said: Container[str]) -> Lines:
        return tuple(
            line
            for place, line in enumerate(expected.lines)
            if not exercise.may_be_left_out(expected, place) or line.message in said
        )

    messages = [line.message for line in printed]
    return {less_banners_not_in(set(messages)), less_banners_not_in("".join(messages))}


def have_one_gist(recorded: Lines, printed: Lines, exercise: ExpectedOutput) -> bool:
    if [line.seen for line in recorded] == [line.seen for line in printed]:
        return True
    if are_other_messages(recorded, printed):
        return False
    due, given = gists_of(recorded, printed, exercise)
    return due.text == given.text and are_same(due.values, given.values, exercise.exact_numbers)


def are_other_messages(recorded: Lines, printed: Lines) -> bool:
    """Rule `messages`: whether the printed lines are all the exercise's, but not the recorded ones.

    "Fizz" and then "Buzz" are two messages, and not "FizzBuzz" broken in two.
    """
    is_different = [line.message for line in printed] != [line.message for line in recorded]
    return is_different and all(line.meaning for line in printed)


def asks_the_same(reply: PrintedReply, program: PrintedOutput) -> bool:
    """Rule `prompts`: whether the prompt is no other of the exercise's, and keeps any result."""
    due, asked = reply.expected.prompt, reply.prompt
    if not (reply.is_waiting and due):
        return True
    if asked and asked.message != due.message:
        return False
    recorded = program.exercise.message_of(due)
    exact_numbers = program.exercise.exact_numbers
    if recorded.is_constant:
        return True
    if asked and len(asked.values) == len(due.values):
        if exact_numbers:
            return asked.written_values == due.written_values
        return are_same(due.values, asked.values)
    if recorded.is_a_count or not recorded.results(due):
        return True
    return are_same(recorded.results(due), results_in_the_prompt(reply, program), exact_numbers)


def results_in_the_prompt(reply: PrintedReply, program: PrintedOutput) -> list[str]:
    if not reply.lines or reply.lines[-1].role is Role.TEXT:
        return []
    prompt = reply.lines[-1]
    return program.message_of(prompt).results(prompt)
