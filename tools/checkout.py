"""Where this project's games and transcripts are, and how to start one of the games."""

from __future__ import annotations

from pathlib import Path

from referee.submissions.program import Program
from referee.transcripts.format import Malformed, Transcript, split_command
from referee.transcripts.run_folder import environment

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = ROOT / "programs"
TRANSCRIPTS = ROOT / "transcripts"


def script(name: str, programs: Path = PROGRAMS) -> Program:
    """One of the games, alone, so that whatever has been played beside it makes no difference."""
    if not (programs / name).is_file():
        known = ", ".join(sorted(path.name for path in programs.glob("*.py")))
        raise ValueError(f"the command must start with one of {known}, not {name!r}")
    return Program.script(programs / name)


def script_of(transcript: Transcript, programs: Path = PROGRAMS) -> Program:
    try:
        return script(split_command(transcript.command).program, programs)
    except ValueError as error:
        raise Malformed(transcript.path, transcript.numbers.get("run", 1), str(error)) from None


def launch(command: str) -> tuple[list[str], dict[str, str]]:
    """The arguments and environment for a command such as `NO_COLOR=1 darkroom.py --seed 7`."""
    variables, name, arguments = split_command(command)
    return [*script(name).argv, *arguments], {**environment(), **variables}
