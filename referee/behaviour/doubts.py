"""A reply that does not say the same, as a student or the teacher is shown it."""

from itertools import zip_longest
from typing import NamedTuple

from referee.behaviour.expected import ExpectedOutput, ExpectedTurn
from referee.behaviour.lines import Lines, ParsedLine, Role, paired
from referee.behaviour.printed import PrintedOutput, PrintedReply
from referee.behaviour.same_reply import asks_the_same, have_one_gist
from referee.terminal.printable import quoted


class Doubt(NamedTuple):
    """The recorded and the printed lines of a reply that did not pass, less those overlooked."""

    recorded: Lines
    printed: Lines
    typed: tuple[str, ...] = ()  # the answers that led to it
    place: str = ""  # as in ReplyPair
    why: str = ""
    has_failed: bool = False  # whether it is the reply at which its case failed

    @property
    def messages(self) -> tuple[str, ...]:
        return tuple(line.message for line in self.recorded)


def lines_that_count(step: ExpectedTurn, exercise: ExpectedOutput) -> list[ParsedLine]:
    """The lines of a recorded reply, less its banners. A banner stays if it labels a bare value."""
    return [
        line
        for line, below in zip_longest(step.lines, step.lines[1:])
        if not exercise.may_be_left_out(line, step) or (below and below.values and not below.words)
    ]


def doubt_about(reply: PrintedReply, program: PrintedOutput) -> Doubt:
    recorded, printed = lines_in_doubt(reply, program)
    return Doubt(recorded, printed, reply.step.typed, why=why_in_doubt(recorded, printed))


def lines_in_doubt(reply: PrintedReply, program: PrintedOutput) -> tuple[Lines, Lines]:
    """The recorded and the printed lines of a reply, less those that are overlooked.

    Remarks stay if the reply has too few other lines with words, because one of them may then stand
    for a recorded line.
    """
    exercise, step = program.exercise, reply.step
    old = lines_that_count(step, exercise)
    banners = step.messages - {line.message for line in old}
    printed = [e for e in reply.lines if e.role is not Role.FRAME and e.meaning not in banners]
    new = [line for line in printed if line.role is not Role.REMARK]
    if sum(bool(line.words) for line in new) < sum(bool(line.words) for line in old) or not new:
        new = printed
    if step.prompt and not asks_the_same(reply, program):
        asked = [line for line in reply.lines[-1:] if line not in new[-1:]]
        return [*old, step.prompt], new + asked
    return (step.lines, reply.lines) if have_one_gist(old, new, exercise) else (old, new)


def why_in_doubt(old: Lines, new: Lines) -> str:
    _, missing, added = paired(old, new, lambda line: line.summary)
    if missing:
        return f"It is not clear whether it says {quoted(missing[0].shown)}."
    if added:
        return f"It also prints {quoted(added[0].shown)}."
    return "It has the recorded words, but with other symbols, digits, order or layout."
