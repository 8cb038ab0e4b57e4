"""Run a program and write down what happens: the opposite of replay."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from referee.listening import Cue, End, Listener, Timing
from referee.submissions.program import Program
from referee.terminal import Terminal
from referee.transcripts.format import (
    CONTROL_KEYS,
    Line,
    Malformed,
    Screen,
    Transcript,
    append,
    parse,
    printed_lines,
    render,
)
from referee.transcripts.replay import Mismatch, answer, replay
from referee.transcripts.screen import Display
from referee.transcripts.stage import started

LONGEST_REPLY = 1 << 20  # bytes


class CannotCapture(Exception):
    """The run cannot be written down, for the reason given."""


class Player(Protocol):
    def see(self, output: bytes) -> None:
        """Is shown all of a reply so far, each time that it grows."""

    def answer(self, has_more: Callable[[], bool]) -> str | None:
        """What to type, or None if the program turns out to have more to say."""


def capture(plan: Transcript, program: Program, player: Player) -> Transcript:
    """The plan, with the dialogue or screens, status and files of a real run. It passes."""
    with started(plan, program) as (terminal, stage):
        if plan.screens:
            result = replace(plan, screens=watch(Display(terminal, plan.size), plan.screens))
        else:
            result = replace(plan, dialogue=converse(terminal, player))
        status = terminal.status()
        if status is None:
            raise CannotCapture("the program did not end")
        before, after = dict(plan.before), {}
        for name, text in stage.files().items():
            start = stage.at_the_start(name)
            if text is None and start is not None:
                raise CannotCapture(f"the program deleted {name}, which a transcript cannot show")
            if start is not None:
                before[name] = start
            if text is not None and (name in plan.after or text != start):
                after[name] = text
    try:
        result = parse(
            render(replace(result, status=status, before=before, after=after)), plan.path
        )
        replay(result, program)
    except Malformed as error:
        raise CannotCapture(f"the format cannot hold this run: {error}") from None
    except Mismatch as error:
        why = "the same answers gave another run. Does it use chance, the time or its own path?"
        raise CannotCapture("\n".join([why, *str(error).split("\n")[1:]])) from None
    return result


def next_reply(listener: Listener, see: Callable[[bytes], None]) -> tuple[str, bool]:
    """And whether the program then waits."""

    def cue(output: bytes) -> Cue:
        see(output)
        return Cue.UNKNOWN

    output, end = listener.listen(cue, LONGEST_REPLY)
    if end not in (End.WAITS, End.EXITED):
        raise CannotCapture(f"the program {end.value} after {output[-80:]!r}")
    try:
        return output.replace(b"\r\n", b"\n").decode(), end is End.WAITS
    except UnicodeDecodeError:
        raise CannotCapture("the program printed something that is not UTF-8") from None


def converse(terminal: Terminal, player: Player) -> list[Line]:
    dialogue: list[Line] = []
    listener = Listener(terminal, Timing())
    while True:
        text, is_waiting = next_reply(listener, player.see)
        for line in printed_lines(text):
            append(dialogue, line)
        if not is_waiting:
            return dialogue
        terminal.echo = None
        typed = player.answer(lambda: terminal.has_output(0))
        if typed is not None:
            append(dialogue, Line("", typed, is_ended=typed not in CONTROL_KEYS))
            answer(terminal, typed)


def watch(display: Display, plan: list[Screen]) -> list[Screen]:
    screens = []
    for screen in plan:
        if display.ended:
            raise CannotCapture("the game now ends before its last keys")
        display.press(screen.keys)
        display.settle()
        screens.append(Screen(screen.keys, display.rows(), display.styled()))
    display.wait_for(lambda: display.ended)  # the last screen is what stays
    screens[-1] = Screen(screens[-1].keys, display.rows(), display.styled())
    return screens


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.tmp")


def save(transcript: Transcript) -> None:
    """All or nothing: write beside the file, then rename."""
    path = transcript.path.resolve()
    draft = draft_of(path)
    try:
        with draft.open("wb") as file:
            file.write(render(transcript).encode())
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise CannotCapture(f"it cannot be written: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)
