"""Giving a transcript's answers to a program whenever it waits, whatever it says."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain, repeat
from typing import NamedTuple

from referee.behaviour.lines import Turn
from referee.behaviour.runs import END_OF_INPUT, ProgramRun, is_exact
from referee.judging.crashes import HUNG, before_the_trace, crash_or_hang
from referee.judging.pace import Pace
from referee.listening import MOST_OUTPUT, USUAL_REPLY, Cue, End, Listener
from referee.submissions.program import Program
from referee.terminal import Terminal, as_sent, as_text
from referee.timing import Timing
from referee.transcripts.format import Transcript
from referee.transcripts.replay import answer
from referee.transcripts.run_folder import WrongFile, started

CLOSING_WAITS = 2  # as in getchar(); getchar();


class Play(NamedTuple):
    run: ProgramRun
    wrong_files: list[WrongFile]

    def is_exactly(self, transcript: Transcript) -> bool:
        return is_exact(recorded_run(transcript), self.run) and not self.wrong_files


def recorded_run(transcript: Transcript) -> ProgramRun:
    """The run that a transcript shows, less any traceback after Ctrl-C: no two are alike."""
    *turns, last = [
        Turn(exchange.printed, exchange.asks.typed if exchange.asks else None)
        for exchange in transcript.exchanges()
    ]
    said = last.printed
    if transcript.ends_with_ctrl_c:
        said = before_the_trace(said)
    turns.append(last._replace(printed=said))
    return ProgramRun(turns, transcript.status, trace=last.printed[len(said) :])


def play(transcript: Transcript, program: Program, pace: Pace) -> Play:
    pace.timing.check_deadline()
    with started(transcript, program, pace.rate) as (terminal, run_folder):
        run, steady = converse(recorded_run(transcript), terminal, pace.timing), run_folder.steady
        turns = [turn._replace(printed=steady(turn.printed)) for turn in run.turns]
        return Play(run._replace(turns=turns, trace=steady(run.trace)), run_folder.wrong_files())


def converse(recorded: ProgramRun, terminal: Terminal, timing: Timing) -> ProgramRun:
    listener = Listener(terminal, timing)
    turns: list[Turn] = []
    for expected in with_closing_waits(recorded):
        reply = as_sent(expected.printed)
        is_a_question = bool(reply) and len(turns) < len(recorded.turns) - 1
        cue = partial(cue_of, reply if is_a_question else None)
        output, end = listener.listen(cue, len(reply) + MOST_OUTPUT)
        if end is not End.WAITS or expected.typed is None:
            break
        turns.append(Turn(as_text(output), expected.typed))
        answer(terminal, expected.typed)
    status = terminal.status(timing.patience) if end is End.EXITED else None
    last = as_text(output[:USUAL_REPLY] if end is End.FLOOD else output)
    if recorded.trace and status == recorded.status:  # Ctrl-C ended the solution in the same way
        last = before_the_trace(last)
    what = HUNG if end is End.EXITED and status is None else crash_or_hang(last, end, status)
    said = before_the_trace(last) if what else last
    return ProgramRun([*turns, Turn(said)], status, what, last[len(said) :])


def cue_of(question: bytes | None, output: bytes) -> Cue:
    return Cue.PROMPT if output == question else Cue.UNKNOWN


def with_closing_waits(recorded: ProgramRun) -> Iterator[Turn]:
    """The recorded turns, then Enter or the end of input for a program that still waits."""
    *asking, last = recorded.turns
    key = END_OF_INPUT if asking and asking[-1].typed == END_OF_INPUT else ""
    closing = repeat(Turn("", key), CLOSING_WAITS - 1)
    return chain(asking, [Turn(last.printed, key)], closing, [Turn("")])
