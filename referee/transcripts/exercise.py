"""A folder of transcripts as an exercise: each one is a rule."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from referee.judging.exercise import MOST_SLEEP, Announce, Terms
from referee.judging.findings import Findings
from referee.judging.results import RUNS
from referee.listening import OutOfTime, Slow, Timing
from referee.printable import printable
from referee.submissions.build import Submission
from referee.submissions.clock import FAST, REAL
from referee.submissions.program import Program
from referee.submissions.unpack import Unusable
from referee.transcripts.format import Transcript, read, split_command, transcripts_in
from referee.transcripts.replay import Mismatch, replay


def program_name(transcript: Transcript) -> str:
    return Path(split_command(transcript.command).program).name


def first_sentence(text: str) -> str:
    return re.split(r"(?<=[.!?]) ", " ".join(text.split()))[0]


class TranscriptFolder:
    def __init__(self, folder: Path) -> None:
        """Raises Malformed, so that a bad transcript is never blamed on a submission."""
        self.transcripts: dict[str, Transcript] = {}
        for path in transcripts_in(folder):
            name = printable(path.relative_to(folder), 1000)
            rule = name if name == f"{RUNS}.txt" else name.removesuffix(".txt")
            self.transcripts[rule] = read(path)
        self.title = printable(folder)
        self.own_name = next(map(program_name, self.transcripts.values()), "")
        self.rules = {RUNS: "The program is found and built."}
        for rule, transcript in self.transcripts.items():
            self.rules[rule] = printable(first_sentence(transcript.description))

    def examine(self, submission: Submission, terms: Terms, announce: Announce) -> Findings:
        findings, timing = Findings(), terms.timing()
        findings.held(RUNS)
        for rule, transcript in self.transcripts.items():
            if rule not in terms.skipped:
                announce(rule)
                program = submission.program(program_name(transcript))
                try:
                    timing.check_deadline()
                    replay_at_pace(transcript, program, terms, timing)
                    findings.held(rule)
                except OutOfTime:
                    findings.doubt(rule, terms.out_of_time())
                except Unusable as error:
                    findings.fault(rule, printable(error))
                except Mismatch as mismatch:
                    summary, *details = str(mismatch).split("\n")
                    findings.fault(rule, summary, "\n".join(f"    {line}" for line in details))
        return findings


def replay_at_pace(transcript: Transcript, program: Program, terms: Terms, timing: Timing) -> None:
    """A sleeper may pass on the fast clock, but only the real one can fail it."""
    if terms.has_fast_clock and not transcript.screens:
        try:
            hasty = replace(timing, most_sleep=MOST_SLEEP[REAL])
            return replay(transcript, program, hasty, terms.loose)
        except Slow:
            with suppress(Slow, Mismatch):
                hasty = replace(timing, most_sleep=MOST_SLEEP[FAST])
                return replay(transcript, program, hasty, terms.loose, FAST)
    return replay(transcript, program, timing, terms.loose)
