"""Replay: run a transcript's command, and compare every byte with what it records."""

from __future__ import annotations

import difflib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.terminal import PATIENCE, Terminal
from referee.transcripts.checkout import PROGRAMS, launch
from referee.transcripts.format import CONTROL_KEYS, Line, Malformed, Screen, Transcript
from referee.transcripts.screen import Display

CONTEXT_LINES = 4


class Mismatch(Exception):
    """The program did not do as its transcript says."""

    def __init__(self, transcript: Transcript, number: int, kind: str, details: list[str]) -> None:
        before = [line for line in transcript.dialogue if line.number < number][-CONTEXT_LINES:]
        context = [f"{line.number:>6} | {line}" for line in before]
        super().__init__("\n".join([f"{transcript.path}:{number}: {kind}", *context, *details]))


def contrast(expected: object, actual: object) -> list[str]:
    """Quoted, so that spaces, line ends and control characters show."""
    return [f"expected: {expected!r}", f"  actual: {actual!r}"]


def as_text(data: bytes) -> str:
    return data.replace(b"\r\n", b"\n").decode(errors="backslashreplace")


@contextmanager
def scratch_folder(transcript: Transcript) -> Iterator[Path]:
    """A new folder that holds the transcript's starting files."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in transcript.before.items():
            Path(folder, name).write_bytes(text.encode())
        yield Path(folder)


@contextmanager
def started(transcript: Transcript, programs: Path = PROGRAMS) -> Iterator[tuple[Terminal, Path]]:
    """The transcript's command, running in its scratch folder."""
    try:
        argv, env = launch(transcript.command, programs)
    except ValueError as error:
        raise Malformed(f"{transcript.path}:{transcript.numbers.get('run', 1)}: {error}") from None
    with scratch_folder(transcript) as folder, Terminal(argv, env, folder, transcript.size) as run:
        yield run, folder


def files_in(folder: Path) -> dict[str, str]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {str(f.relative_to(folder)): f.read_bytes().decode(errors="replace") for f in files}


def answer(terminal: Terminal, typed: str) -> bytes:
    """Type an answer, and return the echo that the terminal will give it."""
    if typed in CONTROL_KEYS:
        terminal.press_control(CONTROL_KEYS[typed])
        return b""
    terminal.type_line(typed)
    return typed.replace("\x1b", "^[").encode() + b"\r\n"


def replay(transcript: Transcript, programs: Path = PROGRAMS, patience: float = PATIENCE) -> None:
    """Raise a Mismatch at the first difference."""
    with started(transcript, programs) as (terminal, folder):
        run = Replay(transcript, terminal, patience)
        if transcript.screens:
            run.follow_screens()
        else:
            run.follow_dialogue()
        run.check_status()
        run.check_files(folder)


class Replay:
    def __init__(self, transcript: Transcript, terminal: Terminal, patience: float) -> None:
        self.transcript = transcript
        self.terminal = terminal
        self.patience = patience
        self.unread = b""
        self.last_number = transcript.numbers.get("status", 0)

    def follow_dialogue(self) -> None:
        for line in self.transcript.dialogue:
            if line.typed is None:
                self.expect(line, line.printed.encode() + b"\r\n")
                continue
            self.expect(line, line.printed.encode())
            self.expect_nothing(line.number, self.unread)
            # After Ctrl-C or Ctrl-D it is the program that ends the line.
            self.expect(line, answer(self.terminal, line.typed) or b"\r\n")
        rest = self.unread or self.terminal.read(self.patience)
        if rest is None:
            raise self.did_not_end()
        self.expect_nothing(self.last_number, rest)

    def expect(self, line: Line, expected: bytes) -> None:
        while not self.unread.startswith(expected):
            if not expected.startswith(self.unread):
                raise self.differs(line, "different text", expected)
            data = self.terminal.read(self.patience)
            if not data:
                raise self.differs(line, "stuck" if data is None else "ended early", expected)
            self.unread += data
        self.unread = self.unread[len(expected) :]

    def differs(self, line: Line, kind: str, expected: bytes) -> Mismatch:
        first, end, rest = as_text(self.unread).partition("\n")
        details = contrast(as_text(expected), first + end)
        details += [f"    then: {following!r}" for following in rest.splitlines(keepends=True)]
        return Mismatch(self.transcript, line.number, kind, details)

    def did_not_end(self) -> Mismatch:
        return Mismatch(self.transcript, self.last_number, "stuck", ["the program did not end"])

    def expect_nothing(self, number: int, data: bytes) -> None:
        if data:
            raise Mismatch(self.transcript, number, "extra output", contrast("", as_text(data)))

    def follow_screens(self) -> None:
        display = Display(self.terminal, self.transcript.size)
        for screen in self.transcript.screens:
            display.press(screen.keys)
            self.expect_screen(display, screen, "different text")
        if not display.wait_for(lambda: display.ended, self.patience):
            raise self.did_not_end()
        self.expect_screen(display, self.transcript.screens[-1], "extra output")

    def expect_screen(self, display: Display, screen: Screen, kind: str) -> None:
        def shown() -> list[str]:
            return [f"== screen {display.styled()}", *display.rows()]

        expected = [f"== screen {screen.styled}", *screen.rows]
        if not display.wait_for(lambda: shown() == expected, self.patience):
            if display.ended and screen is not self.transcript.screens[-1]:
                kind = "ended early"
            quoted = [list(map(repr, rows)) for rows in (expected, shown())]
            diff = difflib.unified_diff(quoted[0], quoted[1], "expected", "actual", lineterm="")
            raise Mismatch(self.transcript, screen.number, kind, list(diff))

    def check_status(self) -> None:
        status = self.terminal.status(self.patience)
        if status is None:
            raise self.did_not_end()
        if status != self.transcript.status:
            details = contrast(self.transcript.status, status)
            raise Mismatch(self.transcript, self.last_number, "wrong status", details)

    def check_files(self, folder: Path) -> None:
        """A file that is not listed afterwards must be as it was, or not be there."""
        expected, actual = {**self.transcript.before, **self.transcript.after}, files_in(folder)
        for name in sorted({*expected, *actual}):
            if expected.get(name) != actual.get(name):
                number = self.transcript.numbers.get(f"after {name}", self.last_number)
                details = [f"    file: {name!r}", *contrast(expected.get(name), actual.get(name))]
                raise Mismatch(self.transcript, number, "wrong file", details)
