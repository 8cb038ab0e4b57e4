"""Giving a transcript's answers to a program whenever it waits, whatever it says."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from referee.behaviour.lines import Turn
from referee.behaviour.runs import END_OF_INPUT, NAMES_THE_KEY, ProgramRun, is_exact, last_line_of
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
MOST_WAITS = 2  # for Enter, one after the other, as in getchar(); getchar();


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


def play(transcript: Transcript, program: Program, pace: Pace) -> Play:
    """Rule `pauses`: the play of a transcript in which the answers best fit the program's prompts.

    At first every wait gets a recorded answer. If they do not fit, the waits that name the Enter
    key are taken for pauses: all of them, and then all but one, which may be a real prompt.
    """
    recorded, named = recorded_run(transcript), set[str]()  # the letters of such waits

    def once(may_pause: bool, real_prompt: str = "") -> Play:
        def is_a_pause(output: str) -> bool:
            if not NAMES_THE_KEY.search(line := last_line_of(output)):
                return False
            named.add(letters_of(line))
            return may_pause and letters_of(line) != real_prompt

        pace.timing.check_deadline()
        with started(transcript, program, pace.rate) as (terminal, folder):
            run = converse(recorded, terminal, pace.timing, is_a_pause)
            turns = [turn._replace(printed=folder.steady(turn.printed)) for turn in run.turns]
            run = run._replace(turns=turns, trace=folder.steady(run.trace))
            return Play(run, folder.wrong_files())

    first = once(may_pause=False)
    if not (named and any(misfit(recorded, first.run))):
        return first
    plays = [first, once(may_pause=True)]
    if len(named) > 1 and any(misfit(recorded, plays[1].run)):
        plays += [once(True, prompt) for prompt in sorted(named)[:MOST_REAL_PROMPTS]]
    return min(plays, key=lambda each: misfit(recorded, each.run))


def misfit(recorded: ProgramRun, run: ProgramRun) -> tuple[bool, int, int]:
    """How badly the answers fit a run, with the worst sign first. All are 0 for a perfect fit.

    The signs are answers left over, prompts that do not go one to one with the recorded ones, and
    a crash or a further wait that is no pause.
    """
    old, new = ([last_line_of(turn.printed) for turn in r.turns[:-1]] for r in (recorded, run))
    pairs = set(zip(map(letters_of, old), map(letters_of, new)))
    further = sum(not NAMES_THE_KEY.search(line) for line in new[len(old) :])
    clashes = sum(len(pairs) - len(set(side)) for side in zip(*pairs))
    return len(new) < len(old), clashes, further + (not run.has_ended_normally)


def converse(
    recorded: ProgramRun, terminal: Terminal, timing: Timing, is_a_pause: Callable[[str], bool]
) -> ProgramRun:
    """Type each recorded answer when the program waits. A pause gets Enter, and uses up none."""
    listener, script = Listener(terminal, timing), with_closing_waits(recorded)
    turns: list[Turn] = []
    pauses: list[str] = []  # the output up to each one since the last answer
    has_paused = False
    while True:
        expected = script[len(turns)]
        reply = as_sent(expected.printed)
        is_a_question = bool(reply) and len(turns) < len(recorded.turns) - 1
        cue = partial(cue_of, reply if is_a_question else None)
        output, end = listener.listen(cue, len(reply) + MOST_OUTPUT)
        if end is not End.WAITS or expected.typed is None or len(pauses) > MOST_WAITS:
            break
        if len(turns) < len(recorded.turns) - 1 and expected.typed and is_a_pause(as_text(output)):
            pauses, has_paused = [*pauses, as_text(output) + "\n"], True
            answer(terminal, "")
        else:
            turns.append(Turn("".join(pauses) + as_text(output), expected.typed))
            answer(terminal, expected.typed)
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


def with_closing_waits(recorded: ProgramRun) -> list[Turn]:
    """The recorded turns, then Enter or the end of input for a program that still waits."""
    *asking, last = recorded.turns
    key = END_OF_INPUT if asking and asking[-1].typed == END_OF_INPUT else ""
    return [*asking, Turn(last.printed, key), *[Turn("", key)] * (MOST_WAITS - 1), Turn("")]
