"""A folder of transcripts as an exercise: each is a rule, and `exact-text` is one more."""

from __future__ import annotations

import re
import time
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from referee.behaviour.compare import compare
from referee.behaviour.sources import Sources
from referee.judging.exercise import Announce, Terms
from referee.judging.findings import EXACT_TEXT, Findings, verdict_on
from referee.judging.mishaps import HUNG
from referee.judging.results import PASSED, RUNS
from referee.judging.slips import Slips, contrast, loosely
from referee.listening import OutOfTime
from referee.printable import printable, quoted
from referee.submissions.build import Submission
from referee.submissions.program import Program
from referee.submissions.unpack import Unusable
from referee.transcripts.format import Transcript, read, split_command, transcripts_in
from referee.transcripts.play import Pacer, Play, play, recorded_run
from referee.transcripts.replay import Mismatch, replay
from referee.transcripts.stage import WrongFile

NOT_PYTHON = "Its chance is seeded, which can be done only for a Python program."
NOT_SEEDED = "It plays differently each time, so it uses some chance that the seed does not reach."


def program_name(transcript: Transcript) -> str:
    return Path(split_command(transcript.command).program).name


def first_sentence(text: str) -> str:
    return re.split(r"(?<=[.!?]) ", " ".join(text.split()))[0]


class TranscriptFolder:
    def __init__(self, folder: Path) -> None:
        """Raises Malformed, so that a bad transcript is never blamed on a submission."""
        self.transcripts: dict[str, Transcript] = {}
        paths = transcripts_in(folder)
        for path in paths:
            name = printable(path.relative_to(folder), 1000)
            rule = name[: -len(".txt")]
            has_a_twin = path.suffix != ".txt" and path.with_suffix(".txt") in paths
            is_taken = has_a_twin or rule in (RUNS, EXACT_TEXT, *self.transcripts)
            self.transcripts[name if is_taken else rule] = read(path)
        self.title = printable(folder)
        self.own_name = next(map(program_name, self.transcripts.values()), "")
        self.rules = {RUNS: "The program is found and built."}
        for rule, transcript in self.transcripts.items():
            self.rules[rule] = printable(first_sentence(transcript.description))
        self.rules[EXACT_TEXT] = "Every line and prompt is exactly as recorded."
        dialogues = {rule: each for rule, each in self.transcripts.items() if not each.screens}
        self.recorded = {rule: recorded_run(each) for rule, each in dialogues.items()}

    def examine(self, submission: Submission, terms: Terms, announce: Announce) -> Findings:
        examination = Examination(self, submission, terms)
        for rule in self.transcripts:
            if rule not in terms.skipped:
                announce(rule)
                examination.play(rule)
        examination.confirm_in_real_time()
        return examination.findings()


class Examination:
    """Of one submission. It plays first, and compares afterwards."""

    def __init__(self, exercise: TranscriptFolder, submission: Submission, terms: Terms) -> None:
        self.exercise = exercise
        self.submission = submission
        self.terms = terms
        self.timing = terms.timing()
        self.pacer = Pacer(terms.has_fast_clock)
        self.plays: dict[str, Play] = {}
        self.unplayed = Findings()  # on the transcripts that gave nothing to compare

    def program_for(self, rule: str) -> Program:
        return self.submission.program(program_name(self.exercise.transcripts[rule]))

    def play(self, rule: str, in_real_time: bool = False) -> None:
        transcript, program = self.exercise.transcripts[rule], self.program_for(rule)
        self.plays.pop(rule, None)
        try:
            self.timing.check_deadline()
            if transcript.seed is not None and not program.is_python:
                self.leave_in_doubt(rule, NOT_PYTHON)
            elif transcript.screens:
                self.replay_screens(rule)
            else:
                self.play_dialogue(rule, in_real_time)
        except OutOfTime:
            self.leave_in_doubt(rule, self.terms.out_of_time())
        except Unusable as error:
            self.unplayed.fault(rule, printable(error))

    def play_dialogue(self, rule: str, in_real_time: bool) -> None:
        transcript, program = self.exercise.transcripts[rule], self.program_for(rule)
        timing = replace(self.timing, patience=self.patience())
        played = (play if in_real_time else self.pacer.play)(transcript, program, timing)
        # It may be only asleep, if its time was cut short or it has finished on the fast clock.
        if played.run.mishap == HUNG and (in_real_time or timing.patience < self.timing.patience):
            raise OutOfTime
        may_be_chance = transcript.seed is not None and not played.is_exactly(transcript)
        if may_be_chance and not played.run.mishap:
            again = self.pacer.play(transcript, program, timing)
            if again.run != played.run:
                self.leave_in_doubt(rule, NOT_SEEDED)
                return
        self.plays[rule] = played

    def patience(self) -> float:
        """Once it has hung, the transcripts that are left share the time that is left."""
        if not any(each.run.mishap == HUNG for each in self.plays.values()):
            return self.timing.patience
        done = self.plays.keys() | self.unplayed.by_rule.keys() | self.terms.skipped
        left = max(len(self.exercise.transcripts.keys() - done), 1)
        share = (self.timing.deadline - time.monotonic()) / left
        return min(max(share, self.timing.patience / 10), self.timing.patience)

    def replay_screens(self, rule: str) -> None:
        """A full screen must be exact, so any difference is its own rule's."""
        try:
            transcript = self.exercise.transcripts[rule]
            replay(transcript, self.program_for(rule), self.timing, self.terms.loose)
        except Mismatch as mismatch:
            details = "\n".join(f"    {line}" for line in mismatch.details)
            self.unplayed.fault(rule, f"The screen is not as recorded: {mismatch.kind}.", details)
        self.unplayed.held(rule)
        self.unplayed.held(EXACT_TEXT)

    def leave_in_doubt(self, rule: str, why: str) -> None:
        self.unplayed.doubt(rule, why)
        self.unplayed.doubt(EXACT_TEXT, why)

    def confirm_in_real_time(self) -> None:
        """A sleeper may pass on the fast clock, but only the real one can find fault with it."""
        transcripts = self.exercise.transcripts
        hurried = {rule: each for rule, each in self.plays.items() if each.is_hurried}
        suspects = [rule for rule in hurried if not hurried[rule].is_exactly(transcripts[rule])]
        if not suspects:
            return
        findings, are_slips_its_own = self.findings(), False
        for rule in suspects:
            if not (are_slips_its_own and verdict_on(rule, findings).outcome is PASSED):
                self.play(rule, in_real_time=True)
                are_slips_its_own = rule in self.plays and self.plays[rule].run == hurried[rule].run

    def findings(self) -> Findings:
        findings = Findings()
        findings.held(RUNS)
        for noted in self.unplayed.by_rule.values():
            for finding in noted:
                findings.add(finding)
        slips = Slips(findings, self.terms.loose)
        runs = {rule: each.run for rule, each in self.plays.items()}
        compare(self.exercise.recorded, runs, Sources(*self.submission.texts()), slips)
        for rule, each in self.plays.items():
            for file in each.wrong_files:
                note_file(file, rule, slips)
        return findings


def note_file(file: WrongFile, rule: str, slips: Slips) -> None:
    name, expected, actual = printable(file.name), file.expected, file.actual
    if expected is None:
        slips.findings.fault(rule, f"It leaves a file {name}, which should not be there.")
    elif actual is None:
        slips.findings.fault(rule, f"It leaves no file {name}.")
    elif expected == actual.encode(errors="surrogateescape").decode(errors="replace"):
        why = f"The transcript holds only a part of {name}, which is not UTF-8 text."
        slips.findings.doubt(rule, why)
    elif loosely(expected) != loosely(actual):
        pairs = zip_longest(loosely(expected).split("\n"), loosely(actual).split("\n"))
        lines = next(pair for pair in pairs if pair[0] != pair[1])
        shown = ("no more lines" if line is None else quoted(line) for line in lines)
        slips.findings.fault(rule, f"The file {name} is wrong.{contrast(*shown)}")
    elif not slips.loose:
        slips.add("file", name, f"  the spacing of the file {name} differs", is_spacing=True)
