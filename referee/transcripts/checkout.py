"""Where the games are, how to start one, and what they prompt with."""

from __future__ import annotations

import os
import shlex
import sys
from itertools import takewhile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "programs"
TRANSCRIPTS = ROOT / "transcripts"

# In a dialogue, whatever follows one of these on its line is typed.
PROMPTS = (
    "How many levers to flip: ",
    "Which lever to flip: ",
    "Please enter a guess: ",
    "Please enter a 3 character name: ",
    "Would you like to play again (Y/N)? ",
    "Move (up, down, left, right or q): ",
)


def environment() -> dict[str, str]:
    """Built from nothing: an inherited PYTHONUNBUFFERED, say, would hide a missing flush."""
    measuring = {name: value for name, value in os.environ.items() if name.startswith("COVERAGE_")}
    return {"TERM": "linux", "LANG": "C.UTF-8", **measuring}


def launch(command: str, programs: Path = PROGRAMS) -> tuple[list[str], dict[str, str]]:
    """The arguments and environment for a command such as `NO_COLOR=1 darkroom.py --seed 7`."""
    words = shlex.split(command)
    settings = dict(word.split("=", 1) for word in takewhile(lambda word: "=" in word, words))
    script, *options = words[len(settings) :] or [""]
    if not (programs / script).is_file():
        known = ", ".join(sorted(path.name for path in programs.glob("*.py")))
        raise ValueError(f"the command must start with one of {known}, not {script!r}")
    return [sys.executable, str(programs / script), *options], {**environment(), **settings}
