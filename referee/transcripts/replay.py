"""Replay: run a program as a transcript says, and compare every byte with what it records."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from referee.judging.mishaps import FLUSH
from referee.listening import MOST_OUTPUT, Cue, End, Listener, Timing
from referee.printable import printable, without_traceback
from referee.submissions import clock
from referee.submissions.program import Program
from referee.terminal import GLANCE, Terminal, as_text
from referee.transcripts.format import CONTROL_KEYS, Line, Screen, Transcript
from referee.transcripts.screen import Display
from referee.transcripts.stage import Stage, started

CONTEXT_LINES = 4
FOLLOWING_LINES = 6


class Mismatch(Exception):
    """The program did not do as its transcript says."""

    def __init__(self, transcript: Transcript, number: int, kind: str, details: list[str]) -> None:
        before = [line for line in transcript.dialogue if line.number < number][-CONTEXT_LINES:]
        context = [f"{line.number:>6} | {line}" for line in before]
        lines = [f"{transcript.path}:{number}: {kind}", *context, *details]
        super().__init__("\n".join(printable(line, 400) for line in lines))


class Turn(NamedTuple):
    """What the program prints between two answers, and the line where it is next answered."""

    printed: list[tuple[int, bytes]]  # each line's number and bytes
    asks: Line | None


def turns(dialogue: list[Line]) -> Iterator[Turn]:
    printed: list[tuple[int, bytes]] = []
    for line in dialogue:
        end = b"\r\n" if line.is_ended else b""
        if line.typed is None:
            printed.append((line.number, line.printed.encode() + end))
        else:
            yield Turn([*printed, (line.number, line.printed.encode())], line)
            printed = [(line.number, end)] if line.typed in CONTROL_KEYS and end else []
    yield Turn(printed, None)


def contrast(expected: object, actual: object) -> list[str]:
    """Quoted, so that spaces, line ends and control characters show."""
    return [f"expected: {expected!r}", f"  actual: {actual!r}"]


def squeezed(data: bytes) -> bytes:
    """Without blank lines, or spaces at the ends of lines or in runs."""
    lines = (re.sub(b" +", b" ", line.strip(b" \r")) for line in data.split(b"\n"))
    return b"\n".join(line for line in lines if line)


def answer(terminal: Terminal, typed: str) -> None:
    if typed in CONTROL_KEYS:
        terminal.press_control(CONTROL_KEYS[typed])
    else:
        terminal.type_line(typed)


def replay(
    transcript: Transcript,
    program: Program,
    timing: Timing | None = None,
    loose: bool = False,
    rate: int = clock.REAL,
) -> None:
    """Raise a Mismatch at the first difference."""
    with started(transcript, program, rate) as (terminal, stage):
        run = Replay(transcript, terminal, timing or Timing(), loose)
        if transcript.screens:
            run.follow_screens()
        else:
            run.follow_dialogue()
        run.check_status()
        run.check_files(stage)


class Replay:
    def __init__(
        self,
        transcript: Transcript,
        terminal: Terminal,
        timing: Timing,
        loose: bool,
    ) -> None:
        self.transcript = transcript
        self.terminal = terminal
        self.listener = Listener(terminal, timing)
        self.patience = timing.patience
        self.loose = loose
        self.last_number = transcript.numbers.get("status", 0)

    def compared(self, data: bytes) -> bytes:
        return squeezed(data) if self.loose else data

    def follow_dialogue(self) -> None:
        for turn in turns(self.transcript.dialogue):
            self.follow(turn)
            if turn.asks:
                answer(self.terminal, str(turn.asks.typed))

    def follow(self, turn: Turn) -> None:
        expected = self.compared(b"".join(data for _, data in turn.printed))

        def cue(output: bytes) -> Cue:
            actual = self.compared(output)
            if not expected.startswith(actual):
                return Cue.WRONG
            return Cue.PROMPT if actual == expected and turn.asks else Cue.UNKNOWN

        output, end = self.listener.listen(cue, len(expected) + MOST_OUTPUT)
        if self.compared(output) != expected or end is not (End.WAITS if turn.asks else End.EXITED):
            raise self.mismatch(turn, expected, output, end)

    def mismatch(self, turn: Turn, expected: bytes, output: bytes, end: End) -> Mismatch:
        number = turn.asks.number if turn.asks else self.last_number
        if self.compared(output) == expected:
            if end is End.EXITED:
                return Mismatch(self.transcript, number, "ended early", ["it took no answer"])
            what = "wait for an answer" if turn.asks else "end"
            return Mismatch(self.transcript, number, "stuck", [f"the program did not {what}"])
        is_different = not expected.startswith(self.compared(output))
        if is_different:
            output += self.rest_of_the_reply()
        actual = self.compared(output)
        if actual.startswith(expected):
            return Mismatch(
                self.transcript, number, "extra output", shown(b"", actual[len(expected) :])
            )
        alike = actual[: Prefix.similarity(expected, actual)]
        lines = [(n, data) for n, data in turn.printed if self.compared(data)]
        index, start = alike.count(b"\n"), alike.rfind(b"\n") + 1
        if self.loose and alike == actual and expected[len(alike) :].startswith(b"\n"):
            index, start = index + 1, len(actual)
        number, wanted = lines[index]
        kind = "different text" if is_different else "ended early" if end is End.EXITED else "stuck"
        details = shown(wanted, actual[start:])
        if kind == "stuck":
            details.append(f"and there the program {end.value}. {FLUSH}")
        return Mismatch(self.transcript, number, kind, details)

    def rest_of_the_reply(self) -> bytes:
        """So that a failure shows whole lines, and an error message says what it has to say."""
        self.terminal.echo = None
        return Listener(self.terminal, Timing(GLANCE)).listen(lambda _: Cue.UNKNOWN).output

    def did_not_end(self) -> Mismatch:
        return Mismatch(self.transcript, self.last_number, "stuck", ["the program did not end"])

    def follow_screens(self) -> None:
        display = Display(self.terminal, self.transcript.size)
        for screen in self.transcript.screens:
            display.press(screen.keys)
            self.expect_screen(display, screen, "different text")
        if not display.wait_for(lambda: display.ended, self.patience):
            raise self.did_not_end()
        self.expect_screen(display, self.transcript.screens[-1], "extra output")

    def expect_screen(self, display: Display, screen: Screen, kind: str) -> None:
        def rows() -> list[str]:
            return [f"== screen {display.styled()}", *display.rows()]

        def is_shown() -> bool:
            return self.are_alike("\n".join(rows()), "\n".join(expected))

        expected = [f"== screen {screen.styled}", *screen.rows]
        if not display.wait_for(is_shown, self.patience):
            if display.ended and screen is not self.transcript.screens[-1]:
                kind = "ended early"
            quoted = [list(map(repr, lines)) for lines in (expected, rows())]
            diff = difflib.unified_diff(quoted[0], quoted[1], "expected", "actual", lineterm="")
            raise Mismatch(self.transcript, screen.number, kind, list(diff))

    def are_alike(self, expected: str | None, actual: str | None) -> bool:
        if expected is None or actual is None:
            return expected == actual
        return self.compared(expected.encode()) == self.compared(actual.encode())

    def check_status(self) -> None:
        status = self.terminal.status(self.patience)
        if status is None:
            raise self.did_not_end()
        if status != self.transcript.status:
            details = contrast(self.transcript.status, status)
            raise Mismatch(self.transcript, self.last_number, "wrong status", details)

    def check_files(self, stage: Stage) -> None:
        """A file that is not listed afterwards must be as it was, or not be there."""
        for name, actual in stage.files().items():
            expected = self.transcript.after.get(name, stage.at_the_start(name))
            if not self.are_alike(expected, actual):
                number = self.transcript.numbers.get(f"after {name}", self.last_number)
                details = [f"    file: {name!r}", *contrast(expected, actual)]
                raise Mismatch(self.transcript, number, "wrong file", details)


def shown(expected: bytes, actual: bytes) -> list[str]:
    first, *rest = re.findall(".*\n|.+", without_traceback(as_text(actual))) or [""]
    following = [f"    then: {line!r}" for line in rest[:FOLLOWING_LINES]]
    return [*contrast(as_text(expected), first), *following]
