"""What the teacher rules on: one case as it was recorded and as a program played it."""

from __future__ import annotations

from referee.behaviour.runs import ProgramRun, as_shown
from referee.judging.digests import sha256_of
from referee.judging.results import Evidence
from referee.terminal.listening import End
from referee.terminal.printable import without_scratch
from referee.transcripts.format import Transcript
from referee.transcripts.play import Play, recorded_run


def evidence_of(transcript: Transcript, played: Play) -> Evidence:
    recorded, run = recorded_run(transcript), played.run
    old, new = ([as_shown(turn) for turn in each.turns] for each in (recorded, run))
    size = max(len(old), len(new))
    parts = list(zip(old + [""] * (size - len(old)), new + [""] * (size - len(new))))
    parts.append((ending_line(recorded), ending_line(run)))
    actual = {file.name: file.actual for file in played.wrong_files}
    for name in sorted({*transcript.after, *actual}):
        expected = transcript.text_at_the_end(name)
        parts.append((file_of(name, expected), file_of(name, actual.get(name, expected))))
    shown = [(old, without_scratch(new)) for old, new in parts if old or new]
    is_normal = not run.crash_or_hang and run.status in (0, recorded.status)
    return Evidence(digest_of(transcript, played), is_normal, shown)


def ending_line(run: ProgramRun) -> str:
    if run.crash_or_hang:
        return f"{run.trace}[it {run.crash_or_hang}]\n"
    if run.status is None:
        return "[it still waits]\n"
    return f"[exit status {run.status}]\n" if run.status else ""


def file_of(name: str, text: str | None) -> str:
    return f"[no file {name}]\n" if text is None else f"[the file {name}]\n{text}"


# Stored rulings go by these digests, so what they are made of must never change.


def facts_of(case: Transcript) -> list[object]:
    """What a digest takes from a case: all but its name, its description and its screens."""
    recorded = [[line.printed, line.typed, line.is_ended] for line in case.dialogue]
    setting = [case.command, case.size, case.seed, case.date and case.date.isoformat()]
    return [setting, case.before, recorded, case.status, case.after]


def digest_of(case: Transcript, played: Play) -> str:
    """A digest of a case and of all that the program printed and left, but for an endless reply."""
    run = played.run
    turns = run.turns[:-1] if run.crash_or_hang == End.ENDLESS.value else run.turns
    printed = [[turn.printed, turn.typed] for turn in turns]
    left = {file.name: file.actual for file in played.wrong_files}
    return sha256_of([*facts_of(case), printed, run.status, run.trace, left])


def digest_of_case(case: Transcript) -> str:
    screens = [[screen.keys, screen.rows, screen.styled] for screen in case.screens]
    return sha256_of([*facts_of(case), screens])
