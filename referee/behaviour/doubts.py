"""A reply that does not say the same, as a student or the teacher is shown it."""

from itertools import zip_longest
from typing import NamedTuple

from referee.behaviour.expected import ExpectedOutput
from referee.behaviour.lines import Lines, ParsedLine, Role, pair_up
from referee.behaviour.printed import PrintedOutput
from referee.behaviour.replies import ExpectedReply, PrintedReply
from referee.behaviour.same_reply import asks_the_same, have_one_gist
from referee.judging.results import ReplyPair, Wording
from referee.terminal.printable import quoted


class Doubt(NamedTuple):
    """The recorded and the printed lines of a reply that did not pass, less those overlooked."""

    recorded: Lines
    printed: Lines
    typed: tuple[str, ...] = ()  # the answers that led to it
    place: str = ""  # as in ReplyPair
    why: str = ""
    has_failed: bool = False  # whether it is the reply at which its case failed
    has_ended_wrongly: bool = False  # whether that is for how the run ends, and not for its words
    crash: str = ""  # the lines that say how it crashed or hung

    @property
    def messages(self) -> tuple[str, ...]:
        return tuple(line.message for line in self.recorded)

    def as_pair(self, wording: Wording) -> ReplyPair:
        return ReplyPair(
            self.typed,
            "".join(f"{line.shown}\n" for line in self.recorded),
            "".join(f"{line.shown}\n" for line in self.printed) + self.crash,
            self.place,
            self.why,
            None if self.has_ended_wrongly else wording,
            self.has_failed,
        )


def doubt_about(reply: PrintedReply, program: PrintedOutput) -> Doubt:
    expected = reply.expected
    recorded: Lines = recorded_lines_that_count(expected, program.exercise)
    printed: Lines = printed_lines_that_count(reply, recorded)
    if expected.prompt and not asks_the_same(reply, program):
        recorded, printed = [*recorded, expected.prompt], with_last_line(printed, reply)
    elif have_one_gist(recorded, printed, program.exercise):
        recorded, printed = expected.lines, reply.lines  # or the teacher would see no difference
    return Doubt(recorded, printed, expected.typed, why=why_in_doubt(recorded, printed))


def recorded_lines_that_count(reply: ExpectedReply, exercise: ExpectedOutput) -> list[ParsedLine]:
    """The lines of a recorded reply, less its banners. A banner stays if it labels a bare value."""
    lines = []
    for place, (line, below) in enumerate(zip_longest(reply.lines, reply.lines[1:])):
        labels_a_bare_value = below is not None and below.values and not below.words
        if labels_a_bare_value or not exercise.may_be_left_out(reply, place):
            lines.append(line)
    return lines


def printed_lines_that_count(reply: PrintedReply, recorded: Lines) -> list[ParsedLine]:
    """The lines of a printed reply, less its frame, its banners and its asides.

    The asides stay if too few other lines have words, since one may then stand for a recorded line.
    """
    banners = reply.expected.messages - {line.message for line in recorded}
    with_asides = [
        line for line in reply.lines if line.role is not Role.FRAME and line.meaning not in banners
    ]
    lines = [line for line in with_asides if line.role is not Role.ASIDE]
    if lines and count_with_words(lines) >= count_with_words(recorded):
        return lines
    return with_asides


def count_with_words(lines: Lines) -> int:
    return sum(bool(line.words) for line in lines)


def with_last_line(lines: Lines, reply: PrintedReply) -> Lines:
    """Some of a reply's lines, with its last one added if they lack that."""
    return lines if lines[-1:] == reply.lines[-1:] else [*lines, *reply.lines[-1:]]


def why_in_doubt(recorded: Lines, printed: Lines) -> str:
    pairing = pair_up(recorded, printed, lambda line: line.summary)
    if pairing.missing:
        return f"It is not clear whether it says {quoted(pairing.missing[0].shown)}."
    if pairing.extra:
        return f"It also prints {quoted(pairing.extra[0].shown)}."
    return "It has the recorded words, but with other symbols, digits, order or layout."
