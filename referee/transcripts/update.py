"""`make update`: rewrite the transcripts whose output has changed on purpose."""

from __future__ import annotations

import sys
from pathlib import Path

from referee.transcripts.capture import CannotCapture, capture
from referee.transcripts.checkout import ROOT, TRANSCRIPTS
from referee.transcripts.format import Malformed, Transcript, read, render
from referee.transcripts.replay import Mismatch, replay

HASTY_PATIENCE = 1.0  # a false alarm only costs a capture that comes out the same


def recapture(old: Transcript) -> Transcript:
    """What the same answers or keys give now."""
    answers = [line.typed for line in old.dialogue if line.typed is not None]

    def player(_: list[str], is_asked: bool) -> str:
        if is_asked != bool(answers):
            raise CannotCapture(f"the game now takes {'more' if is_asked else 'fewer'} answers")
        return answers.pop(0) if is_asked else ""

    return capture(old, player)


def update(path: Path) -> bool:
    """Bring one transcript up to date, and say whether that changed it."""
    old = read(path)
    try:
        replay(old, patience=HASTY_PATIENCE)
        return False
    except Mismatch:
        new = recapture(old)
    if new == old:
        return False
    if old.published:
        raise CannotCapture("it is a published example, so mend the game instead")
    path.write_bytes(render(new).encode())
    return True


def main() -> int:
    status = 0
    for path in sorted(TRANSCRIPTS.glob("*/*.txt")):
        try:
            if update(path):
                print(f"rewrote {path.relative_to(ROOT)}")
        except (CannotCapture, Malformed, Mismatch) as error:
            print(f"left {path.relative_to(ROOT)} as it was: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
