"""The first question about a reply: does it say the same? This can pass it, and never fails it."""

from collections.abc import Container

from referee.behaviour.expected import ExpectedOutput
from referee.behaviour.gist import gists_of
from referee.behaviour.lines import Lines, Role
from referee.behaviour.printed import PrintedOutput, PrintedReply
from referee.behaviour.values import are_same


def says_the_same(reply: PrintedReply, program: PrintedOutput) -> bool:
    """Whether a reply has the recorded words, symbols and values, in their order.

    An overlooked line or a banner may still be a piece of a message that breaks in another place,
    as "Half:" is above "3.5". So such lines are tried both ways.
    """
    exercise, recorded = program.exercise, reply.step.lines
    if not asks_the_same(reply, program):
        return False
    whole = "".join([*(line.message for line in recorded), *(line.seen for line in recorded)])
    text = reply.lines_with(Role.TEXT)
    unframed = reply.lines_with(Role.TEXT, Role.REMARK, Role.PROMPT)
    pieces = [line for line in unframed if line.role is Role.TEXT or line.message.strip() in whole]

    def due_beside(said: Container[str]) -> Lines:
        return tuple(
            e for e in recorded if not exercise.may_be_left_out(e, reply.step) or e.message in said
        )

    for printed in [text, pieces] if pieces != text else [text]:
        names = [line.message for line in printed]
        for due in {due_beside(set(names)), due_beside("".join(names))}:
            if have_one_gist(due, printed, exercise):
                return True
    return False


def have_one_gist(recorded: Lines, printed: Lines, exercise: ExpectedOutput) -> bool:
    if [line.seen for line in recorded] == [line.seen for line in printed]:
        return True
    # "Fizz" and then "Buzz" are two messages, and not "FizzBuzz" broken in two.
    names = [line.message for line in recorded]
    if all(line.meaning for line in printed) and [line.message for line in printed] != names:
        return False
    old, new = gists_of(recorded, printed, exercise)
    return old.text == new.text and are_same(old.values, new.values, exercise.exact_numbers)


def asks_the_same(reply: PrintedReply, program: PrintedOutput) -> bool:
    """Rule `prompts`: whether the prompt is no other of the exercise's, and keeps any result."""
    exercise, due, asked = program.exercise, reply.step.prompt, reply.prompt
    if not (reply.is_waiting and due):
        return True
    recorded = exercise.prompts[due.message]
    if asked and asked.message != due.message:
        return False
    if asked and len(asked.values) == len(due.values) and not recorded.is_constant:
        is_exact = exercise.exact_numbers
        return asked.forms == due.forms if is_exact else are_same(due.values, asked.values)
    if recorded.is_constant or recorded.is_a_count or not (results := recorded.results(due)):
        return True
    asked = next((line for line in reply.lines[-1:] if line.role is not Role.TEXT), None)
    given = program.messages[asked.message].results(asked) if asked else []
    return are_same(results, given, exercise.exact_numbers)
