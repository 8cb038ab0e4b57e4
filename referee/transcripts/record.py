"""Recording: a person plays a program in lines, and the play is kept as a transcript."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from referee.submissions.program import Program
from referee.submissions.unpack import BrokenSubmission
from referee.terminal.driver import as_text
from referee.terminal.keyboard import read_line
from referee.terminal.printable import printable
from referee.terminal.stopping import is_ctrl_c_pending, took_ctrl_c
from referee.transcripts.capture import (
    LARGEST_FILE,
    CannotCapture,
    cannot_write,
    capture,
    opening_of,
    verified,
)
from referee.transcripts.format import (
    FILE_NAME,
    TO_PICTURES,
    Malformed,
    Transcript,
    parse,
    render,
    why_untypable,
)
from referee.transcripts.whole_files import drafted

MOST_ENDS = 10  # a pipe that has run dry gives Ctrl-D for ever


class CannotRecord(Exception):
    """Nothing was recorded, for the reason given."""


class Refused(CannotRecord):
    """Nothing was recorded, for a reason that was plain before play began."""


def plan(path: Path, program: Sequence[str], arguments: Sequence[str]) -> Transcript:
    """A transcript with only its command and starting files. Files in arguments are copied in."""
    if not path.name or path.name.startswith(".") or path.suffix.lower() not in ("", ".txt"):
        raise Refused(f"{path} is no name for a transcript; use one like boiling.txt")
    path = path.with_suffix(path.suffix or ".txt")
    if os.path.lexists(path):
        raise Refused(f"{path} exists; delete it or choose another name")
    words = list(program)
    before: dict[str, str] = {}
    for argument in arguments:
        option, value = re.findall(r"(?s)^(--[\w-]+=)?(.*)", argument)[0]
        folder, name = os.path.split(value)
        if os.path.isfile(value):
            if name in before and before[name] != starting_file(value):
                raise Refused(f"two different files are named {name}")
            before[name] = starting_file(value)
        is_a_file = name in before or (name and folder.strip("/") and os.path.isdir(folder))
        words.append(option + name if is_a_file else argument)
    command = shlex.join(words)
    if not command.isprintable():
        raise Refused(f"the command {command!r} cannot stand on one line of text")
    return Transcript(f"A run of {command}.", command, before=before, path=path)


def starting_file(path: str) -> str:
    if not re.fullmatch(FILE_NAME, os.path.basename(path)):
        raise Refused(f"a transcript cannot hold a file named {os.path.basename(path)!r}")
    try:
        if os.path.getsize(path) > LARGEST_FILE:
            raise Refused(f"{path} is over {LARGEST_FILE // 10**6} MB")
        text = Path(path).read_text("utf-8-sig")
    except OSError as error:
        raise Refused(f"{path} cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise Refused(f"{path} is not UTF-8 text, which is all that a transcript holds") from None
    return text and text.removesuffix("\n") + "\n"


def rehearse(transcript: Transcript, program: Program) -> None:
    """Check all that can be checked before anybody plays."""

    def opening() -> str:
        text, crash = opening_of(transcript, program)
        if crash:
            raise Refused(f"{crash} at once; if it needs other files, name its folder")
        return text

    try:
        if parse(render(transcript), transcript.path) != transcript:
            raise Refused("the description cannot have a line that starts with '== '")
        first = opening()
        if re.search(r"\x1b\[\d+(;\d+H|d)", first):
            raise Refused("the program draws on the full screen, and only lines can be recorded")
        if opening() != first:
            raise Refused(
                "two runs start differently. Does the program use chance, the time or its own"
                f" path? Python's chance can be fixed with --seed. One ended {first[-120:]!r}"
            )
        with draft_of(transcript):  # to see that it can be saved
            pass
    except (Malformed, CannotCapture, BrokenSubmission, UnicodeError) as trouble:
        raise Refused(trouble) from None


class Person:
    """Shows the program's output to whoever is recording, and passes on their answers."""

    def __init__(self) -> None:
        self.seen = 0  # bytes of this reply
        self.ends = 0

    def see(self, output: bytes) -> None:
        whole = output.decode(errors="ignore").rstrip("\r").encode()  # the rest is on its way
        lines = as_text(whole[self.seen :]).translate(TO_PICTURES).split("\n")
        safe = ("\t".join(printable(p, len(p)) for p in line.split("\t")) for line in lines)
        print("\n".join(safe), end="", flush=True)
        self.seen = max(self.seen, len(whole))

    def answer(self, has_more: Callable[[], bool]) -> str | None:
        self.seen = 0
        while (line := self.read_line(has_more)) and (cause := why_untypable(line)):
            print(f"Not recorded: {cause}. Answer again.", file=sys.stderr)
        return line

    def read_line(self, has_more: Callable[[], bool]) -> str | None:
        """A line, ^C or ^D; or None if the program turns out to have more to say."""
        line = read_line(lambda: is_ctrl_c_pending() or has_more())
        if line is None:
            return "^C" if took_ctrl_c() else None
        if line:
            return line.rstrip("\r\n")
        self.ends += 1
        if self.ends > MOST_ENDS:
            raise CannotCapture("the program goes on asking after the input has ended")
        return "^D"


@contextmanager
def draft_of(transcript: Transcript) -> Iterator[Path]:
    """A hidden file with the transcript in it. A failure to write becomes CannotCapture."""
    try:
        with drafted(transcript.path, render(transcript).encode()) as draft:
            yield draft
    except OSError as error:
        raise cannot_write(transcript.path, error) from None


def save_new(transcript: Transcript) -> None:
    """Write the transcript whole, and never over a file that somebody has saved meanwhile."""
    path = transcript.path
    with draft_of(transcript) as draft:
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            kept = draft.replace(path.with_name(f"{path.name}.{os.getpid()}.new"))
            raise CannotCapture(f"{path} appeared during play, so the play is in {kept}") from None
        draft.replace(path)


def record(transcript: Transcript, program: Program, is_described: bool = False) -> Transcript:
    rehearse(transcript, program)
    try:
        played = verified(capture(transcript, program, Person()), program)
        save_new(played)
    except (CannotCapture, BrokenSubmission) as error:
        raise CannotRecord(error) from None
    if played.dialogue and not played.dialogue[-1].is_ended:
        print()
    print(f"Recorded {printable(transcript.path)}")
    if not is_described:
        print("Now make its first line say what it shows.")
    return played
