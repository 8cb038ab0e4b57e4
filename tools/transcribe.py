"""`make record` and `make update`: the referee's own, on this project's games and folder."""

from __future__ import annotations

import random
import re
import sys
from pathlib import Path

from referee.terminal.printable import printable_lines
from referee.terminal.stopping import let_signals_kill, signals_held
from referee.transcripts.format import split_command
from referee.transcripts.record import CannotRecord, plan, record
from referee.transcripts.update import update_folder
from referee.transcripts.whole_files import write_whole
from tools.checkout import ROOT, TRANSCRIPTS, script, script_of

FOLDER = TRANSCRIPTS.relative_to(ROOT)  # make runs at the root


def repeatable(arguments: list[str], source: str) -> list[str]:
    """Seeded and in lines, for a game that offers those."""
    words = [
        part for word in arguments for part in (word.split("=", 1) if word[:2] == "--" else [word])
    ]
    if "--seed" in source and "--seed" not in words and "--room" not in words:
        words += ["--seed", str(random.randrange(10**6))]
    if "--plain" in source and "--plain" not in words:
        words.append("--plain")
    return words


def record_game(name: str, command: str, about: str) -> None:
    if not re.fullmatch(r"(\w[\w-]*/)+\w[\w-]*(\.txt)?", name):
        raise ValueError("NAME must be like shutbox/my-case")
    variables, game, arguments = split_command(command)
    program = script(game)
    arguments = repeatable(arguments, Path(program.argv[-1]).read_text("utf-8"))
    settings = [f"{variable}={value}" for variable, value in variables.items()]
    transcript = plan(FOLDER / name, [*settings, game], arguments)
    transcript.description = about.strip() or f"A game of {transcript.command}."
    record(transcript, program, is_described=bool(about))


def main(action: str, *settings: str) -> int:
    let_signals_kill()
    with signals_held():
        if action == "update":
            return update_folder(FOLDER, script_of, write_whole)  # git has the earlier ones
        try:
            record_game(*settings)
        except (ValueError, CannotRecord) as error:
            print(f"Nothing was recorded: {printable_lines(error)}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
