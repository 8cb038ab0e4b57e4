"""Updating: rewriting the transcripts whose output has changed on purpose."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from referee.submissions import clock
from referee.submissions.program import Program
from referee.terminal.printable import printable, printable_lines
from referee.terminal.timing import Timing
from referee.transcripts.capture import CannotCapture, cannot_write, capture, verified
from referee.transcripts.evidence import digest_of_case
from referee.transcripts.format import Malformed, Transcript, bytes_of, read, render, transcripts_in
from referee.transcripts.replay import Mismatch, replay

Replace = Callable[[Path, bytes], None]  # puts new bytes in a file's place
Solution = Callable[[Transcript], Program]  # gives the right program for a transcript
HASTY_PATIENCE = 1.0  # a false alarm only costs a capture that comes out the same


class SameAnswers:
    def __init__(self, transcript: Transcript) -> None:
        self.left = transcript.answers

    def see(self, output: bytes) -> None:
        """Ignore the output, since the answers do not depend on it."""

    def answer(self, has_more: Callable[[], bool]) -> str:
        if not self.left:
            raise CannotCapture("the game now takes more answers")
        return self.left.pop(0)


def update(
    old: Transcript, as_it_was: bytes, program: Program, replace: Replace, course: Sequence[str]
) -> bool:
    """Bring one transcript up to date, and say whether that changed it."""
    if old.is_of_another_day and not clock.library():
        raise CannotCapture(f"it must be played on {old.date}; install faketime")
    try:
        replay(old, program, Timing(HASTY_PATIENCE))
        return False
    except Mismatch:
        new = capture(old, program, SameAnswers(old))
    if new == old:
        return False
    if new.answers != old.answers:
        raise CannotCapture("the game now takes fewer answers")
    if old.published:
        raise CannotCapture("it is a published example, so mend the game instead")
    new.course_files = sorted({*old.course_files, *course})
    data = render(verified(new, program)).encode()
    try:
        if old.path.read_bytes() != as_it_was:
            raise CannotCapture("it was edited meanwhile")
        replace(old.path, data)
    except OSError as error:
        raise cannot_write(old.path, error) from None
    return True


def update_folder(
    folder: Path,
    program_for: Solution,
    replace: Replace,
    course: Sequence[str] = (),
    after_a_change: Callable[[Path], None] = lambda path: None,
) -> int:
    """Update each transcript. Returns the exit status: 1 if any had to be left out of date."""
    status = 0
    for path in transcripts_in(folder):
        try:
            as_it_was, old = bytes_of(path), read(path)
            if update(old, as_it_was, program_for(old), replace, course):
                print(f"rewrote {printable(path)}", flush=True)
                if digest_of_case(read(path)) != digest_of_case(old):
                    after_a_change(path)
        except (CannotCapture, Malformed, OSError) as error:
            print(f"left {printable(path)} as it was: {printable_lines(error)}", file=sys.stderr)
            status = 1
    return status
