"""A folder of transcripts as an exercise: each is a rule, and `exact-text` is one more."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from pathlib import Path

from referee.behaviour.compare import Comparer
from referee.behaviour.runs import as_shown
from referee.judging.crashes import HUNG
from referee.judging.exercise import Announce
from referee.judging.findings import EXACT_TEXT, Findings, verdict_on
from referee.judging.pace import Pace, judge
from referee.judging.results import PASSED, RUNS, Verdicts
from referee.judging.settings import CheckSettings
from referee.judging.slips import Slips
from referee.submissions.build import Submission
from referee.submissions.unpack import BrokenSubmission
from referee.terminal.printable import printable
from referee.terminal.stopping import checkpoint
from referee.terminal.timing import OutOfTime
from referee.transcripts.evidence import evidence_of
from referee.transcripts.format import Transcript, read, split_command, transcripts_in
from referee.transcripts.play import Play, play, recorded_run
from referee.transcripts.replay import Mismatch, replay
from referee.transcripts.written_files import compare_files

NOT_PYTHON = "Its chance is seeded, which can be done only for a Python program."
NO_CLOCK = "the clock cannot be set for a program that is statically linked."
NOT_SEEDED = "It plays differently each time, so it uses some chance that the seed does not reach."


def program_name(transcript: Transcript) -> str:
    return Path(split_command(transcript.command).program).name


def file_names_in(transcript: Transcript) -> list[str]:
    """Every word of a transcript that may be the name of a file."""
    _, program, arguments = split_command(transcript.command)
    return [program, *arguments, *transcript.answers, *transcript.before, *transcript.after]


def first_sentence(text: str) -> str:
    return re.split(r"(?<=[.!?]) ", " ".join(text.split()))[0]


def rule_for(case: Path, folder: Path) -> str:
    """The name of a transcript's rule in this exercise, unless another rule has taken it."""
    return printable(case.relative_to(folder).with_suffix(""), 1000)


class TranscriptFolder:
    def __init__(self, folder: Path) -> None:
        """Read every transcript. A bad one raises Malformed, so no submission is blamed for it."""
        self.transcripts: dict[str, Transcript] = {}
        paths = transcripts_in(folder)
        for path in paths:
            rule = rule_for(path, folder)
            has_a_twin = path.suffix != ".txt" and path.with_suffix(".txt") in paths
            is_taken = has_a_twin or rule in (RUNS, EXACT_TEXT, *self.transcripts)
            self.transcripts[rule + path.suffix if is_taken else rule] = read(path)
        self.title = printable(folder)
        self.own_name = next(map(program_name, self.transcripts.values()), "")
        self.file_names = list(chain(*map(file_names_in, self.transcripts.values())))
        self.rules = {RUNS: "The program is found and built."}
        for rule, transcript in self.transcripts.items():
            self.rules[rule] = printable(first_sentence(transcript.description))
        self.rules[EXACT_TEXT] = "There is no slip of wording or spacing."
        dialogues = {rule: each for rule, each in self.transcripts.items() if not each.screens}
        self.recorded = {rule: recorded_run(each) for rule, each in dialogues.items()}
        turns = (turn for run in self.recorded.values() for turn in run.turns)
        files = (text for each in dialogues.values() for text in each.after.values())
        self.own_words = "\n".join([*map(as_shown, turns), *files])

    def files_needed_by(self, rule: str) -> list[str]:
        cases = self.transcripts.values() if rule == RUNS else [self.transcripts[rule]]
        return sorted({name for case in cases for name in case.course_files})

    def examine(
        self, submission: Submission, settings: CheckSettings, announce: Announce
    ) -> Verdicts:
        checker = TranscriptChecker(self, submission, settings, announce)
        verdicts = judge(checker.play_all, self.rules, settings)
        for rule, played in checker.to_show.items():
            if not played.is_exactly(self.transcripts[rule]):
                evidence = evidence_of(self.transcripts[rule], played)
                verdicts[rule] = verdicts[rule]._replace(evidence=evidence)
        return verdicts


@dataclass
class TranscriptChecker:
    """Checks one submission. Each pass plays the transcripts first, and then compares."""

    exercise: TranscriptFolder
    submission: Submission
    settings: CheckSettings
    announce: Announce
    plays: dict[str, Play] = field(default_factory=dict)  # the latest of each transcript
    to_show: dict[str, Play] = field(default_factory=dict)  # or an earlier one, if time ran out

    def play_all(self, pace: Pace) -> Findings:
        """Play and compare the cases once. A second pass repeats only what it must confirm."""
        findings, transcripts = Findings(), self.exercise.transcripts
        due = [rule for rule in transcripts if rule not in self.settings.skipped]
        needs_a_slip = EXACT_TEXT not in self.settings.skipped
        for rule in due:
            earlier = self.plays.get(rule)
            has_passed = pace.to_confirm and verdict_on(rule, pace.to_confirm).outcome is PASSED
            if earlier and earlier.is_exactly(transcripts[rule]):
                continue
            if earlier and has_passed and not needs_a_slip:
                continue
            self.announce(rule)
            if doubt := self.try_to_play(rule, pace, findings):
                findings.doubt(rule, doubt)
                findings.doubt(EXACT_TEXT, doubt)
            played = self.plays.get(rule)
            if has_passed and played and played == earlier:
                needs_a_slip = not self.compared({rule: played}, Findings()).has_failed(EXACT_TEXT)
        return self.compared({r: self.plays[r] for r in due if r in self.plays}, findings)

    def try_to_play(self, rule: str, pace: Pace, findings: Findings) -> str:
        """Play one transcript. Returns the reason if it cannot be checked, or else ""."""
        transcript, earlier = self.exercise.transcripts[rule], self.plays.pop(rule, None)
        program, timing = self.submission.program(program_name(transcript)), pace.timing
        if transcript.seed is not None and not program.is_python:
            return NOT_PYTHON
        if transcript.is_of_another_day and not self.settings.has_fast_clock:
            return f"It must be played on {transcript.date}; {self.settings.clock_remedy()}."
        if transcript.is_of_another_day and self.submission.has_a_static_program():
            return f"It must be played on {transcript.date}, and {NO_CLOCK}"
        try:
            if transcript.screens:
                timing.check_deadline()
                replay(transcript, program, timing, self.settings.loose)
                findings.held(rule)
                findings.held(EXACT_TEXT)
                return ""
            played = play(transcript, program, pace)
            has_finished_before = earlier and not earlier.run.is_endless
            if has_finished_before and played.run.crash_or_hang == HUNG:
                raise OutOfTime  # it did so on a fast clock, and is now only asleep
            is_seeded = transcript.seed is not None and not played.run.crash_or_hang
            may_be_chance = is_seeded and not played.is_exactly(transcript)
            if may_be_chance and play(transcript, program, pace) != played:
                return NOT_SEEDED
            self.plays[rule] = self.to_show[rule] = played
        except OutOfTime:
            return self.settings.out_of_time()
        except BrokenSubmission as error:
            findings.fault(rule, printable(error))
        except Mismatch as mismatch:  # a full screen must be exact, so it has no slips
            details = "\n".join(f"    {line}" for line in mismatch.details)
            findings.fault(rule, f"The screen is not as recorded: {mismatch.kind}.", details)
            findings.held(EXACT_TEXT)
        return ""

    def compared(self, plays: dict[str, Play], findings: Findings) -> Findings:
        """The findings, with what these plays show added to them."""
        findings.held(RUNS)
        settings, timing = self.settings, self.settings.timing()  # comparing has a limit of its own

        def check_time() -> None:
            checkpoint()
            timing.check_deadline()

        slips = Slips(findings, settings.loose)
        if plays and all(each.run.is_endless for each in plays.values()):
            findings.doubt(EXACT_TEXT, "The program does not come to an end in any case.")
        comparer = Comparer(cache(self.submission.code), slips, settings.exact_numbers, check_time)
        try:
            comparer.compare(self.exercise.recorded, {r: each.run for r, each in plays.items()})
            compare_files(self.exercise.transcripts, plays, comparer)
        except OutOfTime:
            for rule, each in plays.items():
                if not each.is_exactly(self.exercise.transcripts[rule]):
                    findings.doubt(rule, settings.out_of_time())
                    findings.doubt(EXACT_TEXT, settings.out_of_time())
        return findings
