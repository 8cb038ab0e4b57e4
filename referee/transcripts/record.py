"""`make record`: play a game in lines, and keep the play as a transcript."""

from __future__ import annotations

import random
import re
import shlex
import sys
from pathlib import Path

from referee.transcripts.capture import CannotCapture, capture
from referee.transcripts.checkout import ROOT, TRANSCRIPTS, launch
from referee.transcripts.format import Malformed, Transcript, render
from referee.transcripts.replay import Mismatch

FILE_OPTIONS = ("--room", "--scores")


def plan(name: str, command: str, about: str) -> Transcript:
    """What to run so that the play can be repeated: seeded, in lines, with its files."""
    games = sorted(folder.name for folder in TRANSCRIPTS.iterdir() if folder.is_dir())
    if not re.fullmatch(rf"({'|'.join(games)})/\w[\w-]*(\.txt)?", name):
        raise ValueError(f"NAME must be like shutbox/my-case, in one of {', '.join(games)}")
    path = (TRANSCRIPTS / name).with_suffix(".txt")
    if path.exists():
        raise ValueError(f"{path.relative_to(ROOT)} exists; delete it or choose another NAME")
    script = Path(launch(command)[0][1]).name
    words = shlex.split(re.sub(r"(\s--\w+)=", r"\1 ", command))
    before = {}
    for index, option in enumerate(words[:-1]):
        if option in FILE_OPTIONS:
            file = Path(words[index + 1])
            words[index + 1] = file.name  # the game gets a copy, never the file itself
            if file.is_file():
                before[file.name] = file.read_text("utf-8-sig").removesuffix("\n") + "\n"
    if "--seed" not in words and "--room" not in words:
        words += ["--seed", str(random.randrange(10**6))]
    if script == "darkroom.py" and "--plain" not in words:
        words.append("--plain")
    command = shlex.join(words)
    return Transcript(about.strip() or f"A game of {command}.", command, before=before, path=path)


def person(lines: list[str], is_asked: bool) -> str:
    """Show the game's output to whoever is recording, and pass on their answer."""
    try:
        print("\n".join(lines), end="" if is_asked else "\n", flush=True)
        line = sys.stdin.buffer.readline() if is_asked else b"\n"
    except KeyboardInterrupt:
        print()
        return "^C"
    if not line:
        print()
        return "^D"
    return line.decode(errors="replace").rstrip("\r\n")


def main(name: str, command: str, about: str) -> int:
    try:
        transcript = capture(plan(name, command, about), person)
        transcript.path.write_bytes(render(transcript).encode())
    except (ValueError, OSError, CannotCapture, Malformed, Mismatch) as error:
        print(f"Nothing was recorded: {error}", file=sys.stderr)
        return 1
    print(f"Recorded {transcript.path.relative_to(ROOT)}")
    if not about:
        print("Now make its first line say what it shows.")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
