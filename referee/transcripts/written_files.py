"""Rule `files`: a file that a program leaves is compared as a reply is."""

from __future__ import annotations

from collections.abc import Mapping

from referee.behaviour.compare import Comparer
from referee.behaviour.lines import Turn
from referee.behaviour.runs import ProgramRun
from referee.judging.results import ReplyPair
from referee.terminal.printable import printable
from referee.transcripts.format import Transcript
from referee.transcripts.play import Play
from referee.transcripts.run_folder import most_to_read


def compare_files(
    transcripts: Mapping[str, Transcript], plays: Mapping[str, Play], comparer: Comparer
) -> None:
    """Add what the files show to the comparer's findings. Both mappings are by rule."""
    findings = comparer.slips.findings
    wrong = {file.name for each in plays.values() for file in each.wrong_files}
    for name in sorted(wrong):
        ends = {rule: each.text_at_the_end(name) for rule, each in transcripts.items()}
        texts = {rule: text for rule, text in ends.items() if text is not None}
        recorded = {rule: as_a_run(text, transcripts[rule]) for rule, text in texts.items()}
        played = {}
        for rule, each in plays.items():
            actual = next((f.actual for f in each.wrong_files if f.name == name), ends[rule])
            if actual != ends[rule] and not each.run.has_ended_normally:
                findings.doubt(rule, "It did not end, so its files may not be whole.")
            elif can_be_compared(name, ends[rule], actual, bool(texts), rule, comparer):
                played[rule] = as_a_run(str(actual), transcripts[rule])
            elif actual != ends[rule] and texts:
                pair = ReplyPair((), ends[rule] or "", actual or "", name)
                findings.replies[rule].append(pair)
        comparer._replace(file=name).compare(recorded, played)


def can_be_compared(
    name: str, expected: str | None, actual: str | None, is_ever_due: bool, rule: str, by: Comparer
) -> bool:
    """Whether a recorded and a written file can be compared. If not, a finding says why."""
    findings, name = by.slips.findings, printable(name)
    if expected == actual:
        return expected is not None
    if expected is None:
        by.slips.add("file", name, f"  it leaves a further file, {name}")
        if is_ever_due:
            findings.doubt(rule, f"It writes {name}, which the solution does only in other cases.")
    elif actual is None:
        findings.fault(rule, f"It leaves no file {name}.")
    elif expected == (data := actual.encode(errors="surrogateescape")).decode(errors="replace"):
        why = f"The transcript holds only a part of {name}, which is not UTF-8 text."
        findings.doubt(rule, why)
    elif len(data) >= most_to_read(expected):
        findings.doubt(rule, f"The file {name} is too long to compare with the recorded one.")
    else:
        return True
    return False


def as_a_run(text: str, transcript: Transcript) -> ProgramRun:
    """A run that is given the starting files' lines and the answers, and then prints the text."""
    given = [line for file in transcript.before.values() for line in file.splitlines()]
    return ProgramRun([*(Turn("", typed) for typed in given + transcript.answers), Turn(text)])
