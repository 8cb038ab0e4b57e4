"""Replay: run a program as a transcript says, and compare every byte with what it records."""

from __future__ import annotations

import difflib
import re

from rapidfuzz.distance import Prefix

from referee.judging.crashes import FLUSH
from referee.judging.slips import loosely
from referee.submissions.program import Program
from referee.terminal.driver import GLANCE, Terminal, as_sent, as_text
from referee.terminal.listening import MOST_OUTPUT, Cue, End, Listener
from referee.terminal.printable import printable, without_traceback
from referee.terminal.timing import Timing
from referee.transcripts.format import CONTROL_KEYS, Exchange, Screen, Transcript
from referee.transcripts.run_folder import RunFolder, started
from referee.transcripts.screen import Display

CONTEXT_LINES = 4
FOLLOWING_LINES = 6


class Mismatch(Exception):
    """The program did not do as its transcript says."""

    def __init__(self, transcript: Transcript, number: int, kind: str, details: list[str]) -> None:
        before = [line for line in transcript.dialogue if line.number < number][-CONTEXT_LINES:]
        context = [f"{line.number:>6} | {line}" for line in before]
        lines = [f"{transcript.path}:{number}: {kind}", *context, *details]
        super().__init__("\n".join(printable(line, 400) for line in lines))
        self.kind = kind
        self.details = [printable(line, 400) for line in details]


def side_by_side(expected: object, actual: object) -> list[str]:
    """Both texts, quoted so that spaces, line ends and control characters show."""
    return [f"expected: {expected!r}", f"  actual: {actual!r}"]


def answer(terminal: Terminal, typed: str) -> None:
    if typed in CONTROL_KEYS:
        terminal.press_control(CONTROL_KEYS[typed])
    else:
        terminal.type_line(typed)


def replay(
    transcript: Transcript, program: Program, timing: Timing | None = None, loose: bool = False
) -> None:
    """Raise a Mismatch at the first difference. Only screens and files can be compared loosely."""
    with started(transcript, program) as (terminal, run_folder):
        run = Replay(transcript, terminal, timing or Timing(), loose)
        if transcript.screens:
            run.follow_screens()
        else:
            run.follow_dialogue()
        run.check_status()
        run.check_files(run_folder)


class Replay:
    def __init__(
        self, transcript: Transcript, terminal: Terminal, timing: Timing, loose: bool
    ) -> None:
        self.transcript = transcript
        self.terminal = terminal
        self.listener = Listener(terminal, timing)
        self.patience = timing.patience
        self.loose = loose
        self.last_number = transcript.numbers.get("status", 0)

    def follow_dialogue(self) -> None:
        for exchange in self.transcript.exchanges():
            self.follow(exchange)
            if exchange.asks:
                answer(self.terminal, str(exchange.asks.typed))

    def follow(self, exchange: Exchange) -> None:
        expected = as_sent(exchange.printed)

        def cue(output: bytes) -> Cue:
            if not expected.startswith(output):
                return Cue.WRONG
            return Cue.PROMPT if output == expected and exchange.asks else Cue.UNKNOWN

        output, end = self.listener.listen(cue, len(expected) + MOST_OUTPUT)
        if output != expected or end is not (End.WAITS if exchange.asks else End.EXITED):
            raise self.mismatch(exchange, output, end)

    def mismatch(self, exchange: Exchange, output: bytes, end: End) -> Mismatch:
        expected, transcript = as_sent(exchange.printed), self.transcript
        number = exchange.asks.number if exchange.asks else self.last_number
        if output == expected:
            if end is End.EXITED:
                return Mismatch(transcript, number, "ended early", ["it took no answer"])
            what = "wait for an answer" if exchange.asks else "end"
            return Mismatch(transcript, number, "stuck", [f"the program did not {what}"])
        is_different = not expected.startswith(output)
        if is_different:
            output += self.rest_of_the_reply()
        if output.startswith(expected):
            return Mismatch(transcript, number, "extra output", shown("", output[len(expected) :]))
        alike = output[: Prefix.similarity(expected, output)]
        number, wanted = [line for line in exchange.lines if line[1]][alike.count(b"\n")]
        details = shown(wanted, output[alike.rfind(b"\n") + 1 :])
        if is_different:
            return Mismatch(transcript, number, "different text", details)
        if end is End.EXITED:
            return Mismatch(transcript, number, "ended early", details)
        details.append(f"and there it {end.value}. {FLUSH}")
        return Mismatch(transcript, number, "stuck", details)

    def rest_of_the_reply(self) -> bytes:
        """The rest of a wrong reply, so that a failure shows whole lines and any error message."""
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

    def are_alike(self, expected: str, actual: str) -> bool:
        return loosely(expected) == loosely(actual) if self.loose else expected == actual

    def check_status(self) -> None:
        status = self.terminal.status(self.patience)
        if status is None:
            raise self.did_not_end()
        if status != self.transcript.status:
            details = side_by_side(self.transcript.status, status)
            raise Mismatch(self.transcript, self.last_number, "wrong status", details)

    def check_files(self, run_folder: RunFolder) -> None:
        for name, expected, actual in run_folder.wrong_files():
            if expected is None or actual is None or not self.are_alike(expected, actual):
                number = self.transcript.numbers.get(f"after {name}", self.last_number)
                details = [f"    file: {name!r}", *side_by_side(expected, actual)]
                raise Mismatch(self.transcript, number, "wrong file", details)


def shown(expected: str, actual: bytes) -> list[str]:
    first, *rest = re.findall(".*\n|.+", without_traceback(as_text(actual))) or [""]
    following = [f"    then: {line!r}" for line in rest[:FOLLOWING_LINES]]
    return [*side_by_side(expected, first), *following]
