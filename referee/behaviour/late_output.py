"""Rule `late-output`: a program may print the right lines, but after later answers."""

from __future__ import annotations

from collections.abc import Sequence

from referee.behaviour.contradiction import contradiction
from referee.behaviour.expected import ExpectedOutput
from referee.behaviour.lines import Role
from referee.behaviour.printed import PrintedOutput
from referee.behaviour.replies import END, ExpectedReply, PrintedReply
from referee.behaviour.same_reply import says_the_same


def late_output(
    replies: Sequence[PrintedReply], short: PrintedReply, program: PrintedOutput
) -> PrintedReply | None:
    """A whole run as one reply, if that may hold what the `short` reply lacks; or else None."""
    if len(replies) < 2 or not has_too_few_lines(short, program.exercise):
        return None
    whole = as_one_reply(replies)
    if says_the_same(whole, program):
        return whole
    if has_too_few_lines(whole, program.exercise) or contradiction(whole, program):
        return None
    return whole


def as_one_reply(replies: Sequence[PrintedReply]) -> PrintedReply:
    recorded = [line for reply in replies for line in reply.expected.lines]
    printed = [line for reply in replies for line in reply.lines_with(Role.TEXT, Role.ASIDE)]
    expected = ExpectedReply(recorded, None, replies[-1].expected.last_prompt, END)
    text = "".join(line.raw for line in printed)
    return PrintedReply(expected, text, is_waiting=False, lines=printed)


def has_too_few_lines(reply: PrintedReply, exercise: ExpectedOutput) -> bool:
    """Whether fewer lines are printed than are due. One like "Goodbye" stands for no result."""
    count = 0
    for line in reply.lines_with(Role.TEXT):
        never_varies = line.meaning in exercise.fixed_lines or (line.is_steady and not line.meaning)
        if not never_varies:
            count += 1
    return count < len(exercise.due_in(reply.expected))
