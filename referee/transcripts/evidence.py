"""What the teacher rules on: one case as it was recorded and as a program played it."""

from __future__ import annotations

import hashlib
import json

from referee.behaviour.runs import ProgramRun, as_shown
from referee.judging.results import Evidence
from referee.listening import End
from referee.printable import without_scratch
from referee.transcripts.format import Transcript
from referee.transcripts.play import Play, recorded_run


def evidence_of(transcript: Transcript, played: Play) -> Evidence:
    recorded, run = recorded_run(transcript), played.run
    old, new = ([as_shown(turn) for turn in each.turns] for each in (recorded, run))
    size = max(len(old), len(new))
    parts = list(zip(old + [""] * (size - len(old)), new + [""] * (size - len(new))))
    parts.append((ending_of(recorded), ending_of(run)))
    actual = {file.name: file.actual for file in played.wrong_files}
    for name in sorted({*transcript.after, *actual}):
        expected = transcript.text_at_the_end(name)
        parts.append((file_of(name, expected), file_of(name, actual.get(name, expected))))
    shown = [(old, without_scratch(new)) for old, new in parts if old or new]
    return Evidence(digest_of(transcript, played), shown)


def ending_of(run: ProgramRun) -> str:
    if run.crash_or_hang:
        return f"{run.trace}[it {run.crash_or_hang}]\n"
    if run.status is None:
        return "[it still waits]\n"
    return f"[exit status {run.status}]\n" if run.status else ""


def file_of(name: str, text: str | None) -> str:
    return f"[no file {name}]\n" if text is None else f"[the file {name}]\n{text}"


def digest_of(transcript: Transcript, played: Play) -> str:
    """Of the case, and of all that the program printed and left.

    Stored rulings go by this, so what it is made of must never change. It leaves out the case's
    name and description, and what a program printed until our patience ended.
    """
    case, run = transcript, played.run
    recorded = [[line.printed, line.typed, line.is_ended] for line in case.dialogue]
    setting = [case.command, case.size, case.seed, case.date and case.date.isoformat()]
    turns = run.turns[:-1] if run.crash_or_hang == End.ENDLESS.value else run.turns
    printed = [[turn.printed, turn.typed] for turn in turns]
    left = {file.name: file.actual for file in played.wrong_files}
    facts = (
        setting,
        case.before,
        recorded,
        case.status,
        case.after,
        printed,
        run.status,
        run.trace,
        left,
    )
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()
