"""A folder of transcripts as an exercise: each one is a rule."""

from __future__ import annotations

import re
import time
from pathlib import Path

from referee.judging.exercise import Announce, Terms
from referee.judging.results import FAILED, NOT_CHECKED, PASSED, RUNS, Verdict
from referee.printable import printable
from referee.submissions.build import Submission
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

    def judge(self, submission: Submission, terms: Terms, announce: Announce) -> dict[str, Verdict]:
        verdicts = {} if RUNS in terms.skipped else {RUNS: Verdict(PASSED)}
        deadline, patience = time.monotonic() + terms.seconds, terms.patience
        for rule, transcript in self.transcripts.items():
            if rule not in terms.skipped:
                announce(rule)
                program, start = submission.program(program_name(transcript)), time.monotonic()
                verdicts[rule] = verdict_on(transcript, program, terms, patience, deadline)
                if verdicts[rule].outcome is FAILED and time.monotonic() - start > patience:
                    patience = terms.patience / 10  # one hang must leave time for the others
        return verdicts


def verdict_on(
    transcript: Transcript, program: Program, terms: Terms, patience: float, deadline: float
) -> Verdict:
    try:
        if time.monotonic() > deadline:
            raise TimeoutError
        replay(transcript, program, patience, terms.loose, deadline)
    except TimeoutError:
        return Verdict(NOT_CHECKED, terms.out_of_time(program))
    except Unusable as error:
        return Verdict(FAILED, printable(error))
    except Mismatch as mismatch:
        summary, *details = str(mismatch).split("\n")
        return Verdict(FAILED, summary, "\n".join(f"    {line}" for line in details))
    return Verdict(PASSED)
