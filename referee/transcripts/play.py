"""Giving a transcript's answers to a program whenever it waits, whatever it says."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from referee.behaviour.runs import (
    END_OF_INPUT,
    ProgramRun,
    Turn,
    is_exact,
    last_line_of,
    pause_at_the_end_of,
)
from referee.judging.crashes import HUNG, before_the_trace, crash_or_hang
from referee.judging.pace import Pace
from referee.judging.printed_text import letters_of
from referee.submissions.program import Program
from referee.terminal.driver import Terminal, as_sent, as_text
from referee.terminal.listening import MOST_OUTPUT, USUAL_REPLY, Cue, End, Listener
from referee.terminal.timing import Timing
from referee.transcripts.format import Transcript
from referee.transcripts.replay import answer
from referee.transcripts.run_folder import WrongFile, started

MOST_REAL_PROMPTS = 4  # that name the Enter key, to try one by one
MOST_PAUSES = 50  # in a row
MOST_WAITS = 2  # at the end that do not name the key, as in getchar(); getchar();

PauseTest = Callable[[str, str], bool]  # is given the output, and the recorded answer that is next


class Play(NamedTuple):
    run: ProgramRun
    wrong_files: list[WrongFile]

    def is_exactly(self, transcript: Transcript) -> bool:
        return is_exact(recorded_run(transcript), self.run) and not self.wrong_files


def recorded_run(transcript: Transcript) -> ProgramRun:
    """The run that a transcript shows. A traceback after Ctrl-C is set apart, since it varies."""
    *turns, last = [
        Turn(exchange.printed, exchange.asks.typed if exchange.asks else None)
        for exchange in transcript.exchanges()
    ]
    said = last.printed
    if transcript.ends_with_ctrl_c:
        said = before_the_trace(said)
    turns.append(last._replace(printed=said))
    return ProgramRun(turns, transcript.status, trace=last.printed[len(said) :])


class Pauses(NamedTuple):
    """Which of the waits that name the Enter key are taken for pauses, in one play."""

    are_any: bool = True
    before_a_blank: bool = False  # whether one may come where the recorded answer is empty
    real_prompt: str = ""  # the letters of one such wait that is no pause

    def include(self, wait: str, answer: str) -> bool:
        return self.are_any and wait != self.real_prompt and (self.before_a_blank or bool(answer))


def play(transcript: Transcript, program: Program, pace: Pace) -> Play:
    """Rule `pauses`: the play of a transcript in which the answers best fit the program's prompts.

    At first every wait gets a recorded answer. If they do not fit, the waits that name the Enter
    key are taken for pauses: all of them, and then all but one, which may be a real prompt.
    """
    recorded = recorded_run(transcript)
    named: set[str] = set()  # the letters of each wait that has named the key

    def play_with(pauses: Pauses) -> Play:
        def is_a_pause(output: str, answer: str) -> bool:
            if not pause_at_the_end_of(output):
                return False
            question = question_in(output)
            named.add(question)
            return pauses.include(question, answer)

        return play_once(transcript, program, pace, is_a_pause)

    plays = [play_with(Pauses(are_any=False))]
    if not named:
        return plays[0]
    for pauses in ways_to_pause(named, "" in transcript.answers):
        if not any(misfit(recorded, plays[-1].run)):
            break
        plays.append(play_with(pauses))
    return min(plays, key=lambda each: misfit(recorded, each.run))


def ways_to_pause(named: set[str], has_a_blank_answer: bool) -> Iterator[Pauses]:
    """The ways to try, likeliest first. `named` grows as the first of them are played."""
    blanks = [False, True] if has_a_blank_answer else [False]
    for before_a_blank in blanks:
        yield Pauses(before_a_blank=before_a_blank)
    if len(named) > 1:
        for before_a_blank, prompt in product(blanks, sorted(named)[:MOST_REAL_PROMPTS]):
            yield Pauses(before_a_blank=before_a_blank, real_prompt=prompt)


def play_once(transcript: Transcript, program: Program, pace: Pace, is_a_pause: PauseTest) -> Play:
    pace.timing.check_deadline()
    began = time.monotonic()
    with started(transcript, program, pace.rate) as (terminal, folder):
        run = converse(recorded_run(transcript), terminal, pace.timing, is_a_pause)
        if run.is_endless:  # the time that it takes to see that is not counted
            pace.timing.deadline += time.monotonic() - began
        turns = [turn._replace(printed=folder.steady(turn.printed)) for turn in run.turns]
        run = run._replace(turns=turns, trace=folder.steady(run.trace))
        return Play(run, folder.wrong_files())


def question_in(printed: str) -> str:
    """The letters of the line that a program waits at."""
    pause = pause_at_the_end_of(printed)
    return letters_of(pause[0] if pause else last_line_of(printed))


def misfit(recorded: ProgramRun, run: ProgramRun) -> tuple[bool, int, int]:
    """How badly the answers fit a run, with the worst sign first. All are 0 for a perfect fit.

    The signs are answers left over, prompts that do not go one to one with the recorded ones, and
    a crash or a further wait that is no pause.
    """
    due = [question_in(turn.printed) for turn in recorded.turns[:-1]]
    asked = [question_in(turn.printed) for turn in run.turns[:-1]]
    pairs = set(zip(due, asked))
    clashes = sum(len(pairs) - len(set(side)) for side in zip(*pairs))
    further = [
        turn
        for turn in run.turns[len(due) : -1]
        if not pause_at_the_end_of(turn.printed) or question_in(turn.printed) in due
    ]
    return len(asked) < len(due), clashes, len(further) + (not run.has_ended_normally)


def converse(
    recorded: ProgramRun, terminal: Terminal, timing: Timing, is_a_pause: PauseTest
) -> ProgramRun:
    """Type each recorded answer when the program waits. A pause gets Enter, and uses up none."""
    listener = Listener(terminal, timing)
    turns: list[Turn] = []
    pauses: list[str] = []  # the output up to each one since the last answer
    has_paused = False
    while True:
        expected = recorded.turns[len(turns)] if len(turns) < len(recorded.turns) else Turn("")
        reply = as_sent(expected.printed)
        cue = partial(cue_of, reply if reply and expected.typed is not None else None)
        output, end = listener.listen(cue, len(reply) + MOST_OUTPUT)
        if end is not End.WAITS or len(pauses) > MOST_PAUSES:
            break
        timing.check_deadline()
        text, typed = as_text(output), expected.typed
        if typed is not None and is_a_pause(text, typed):
            pauses, has_paused = [*pauses, text + "\n"], True
            answer(terminal, "")
            continue
        if typed is None and (typed := closing_key(recorded, turns, text)) is None:
            break
        turns.append(Turn("".join(pauses) + text, typed))
        answer(terminal, typed)
        pauses = []
    status = terminal.status(timing.patience) if end is End.EXITED else None
    last = "".join(pauses) + as_text(output[:USUAL_REPLY] if end is End.FLOOD else output)
    if recorded.trace and status == recorded.status:  # Ctrl-C ended the solution in the same way
        last = before_the_trace(last)
    what = HUNG if end is End.EXITED and status is None else crash_or_hang(last, end, status)
    said = before_the_trace(last) if what else last
    return ProgramRun([*turns, Turn(said)], status, what, last[len(said) :], has_paused)


def cue_of(question: bytes | None, output: bytes) -> Cue:
    return Cue.PROMPT if output == question else Cue.UNKNOWN


def closing_key(recorded: ProgramRun, turns: Sequence[Turn], printed: str) -> str | None:
    """What to type at a wait after the last answer: Enter or the end of input. None gives up."""
    answers = [turn.typed for turn in recorded.turns[:-1]]
    waits = [turn.printed for turn in turns[len(answers) :]] + [printed]
    without_the_key = [wait for wait in waits if not pause_at_the_end_of(wait)]
    if len(waits) > MOST_PAUSES or len(without_the_key) > MOST_WAITS:
        return None
    return END_OF_INPUT if answers[-1:] == [END_OF_INPUT] else ""
