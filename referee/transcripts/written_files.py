"""Rule `files`: a file that a program leaves is compared as a reply is."""

from __future__ import annotations

from collections.abc import Mapping

from referee.behaviour.compare import Comparer
from referee.behaviour.lines import as_printed
from referee.behaviour.runs import ProgramRun, Turn, as_shown
from referee.judging.results import ReplyPair
from referee.terminal.printable import last_lines, printable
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
            expected = ends[rule]
            actual = next((f.actual for f in each.wrong_files if f.name == name), expected)
            if actual != expected and not each.run.has_ended_normally:
                findings.doubt(rule, "It did not end, so its files may not be whole.")
            elif expected is None and actual is not None:
                note_further_file(name, actual, rule, comparer, is_ever_due=bool(texts))
            elif expected is not None and actual is None:
                findings.fault(rule, f"It leaves no file {printable(name)}.", last_words(each.run))
                findings.replies[rule].append(ReplyPair((), expected, "", name, has_failed=True))
            elif expected is not None and actual is not None:
                if why := why_incomparable(printable(name), expected, actual):
                    findings.doubt(rule, why)
                    findings.replies[rule].append(ReplyPair((), expected, actual, name))
                else:
                    played[rule] = as_a_run(actual, transcripts[rule])
        comparer._replace(file=name).compare(recorded, played)


def note_further_file(name: str, text: str, rule: str, by: Comparer, is_ever_due: bool) -> None:
    """A file that the solution does not leave is a slip, and a doubt if another case has it."""
    findings, shown = by.slips.findings, printable(name)
    by.slips.add("file", shown, f"  it leaves a further file, {shown}")
    if is_ever_due:
        findings.doubt(rule, f"It writes {shown}, which the solution does only in other cases.")
        findings.replies[rule].append(ReplyPair((), "", text, name))


def last_words(run: ProgramRun) -> str:
    """The end of a run's dialogue, which often says why there is no file."""
    lines = last_lines(as_printed("".join(map(as_shown, run.turns))))
    return f"    printed:\n{lines}" if lines else "    printed: nothing"


def why_incomparable(name: str, expected: str, actual: str) -> str:
    """Why a recorded and a written file cannot be compared, or "" if they can."""
    if expected == actual:
        return ""
    data = actual.encode(errors="surrogateescape")
    if expected == data.decode(errors="replace"):
        return f"The transcript holds only a part of {name}, which is not UTF-8 text."
    if len(data) >= most_to_read(expected):
        return f"The file {name} is too long to compare with the recorded one."
    return ""


def as_a_run(text: str, transcript: Transcript) -> ProgramRun:
    """A run that is given the starting files' lines and the answers, and then prints the text."""
    given = [line for file in transcript.before.values() for line in file.splitlines()]
    return ProgramRun([*(Turn("", typed) for typed in given + transcript.answers), Turn(text)])
