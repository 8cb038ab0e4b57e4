"""A failure that this machine may have caused is not checked: it must never cost a mark."""

from __future__ import annotations

from referee.judging.findings import EXACT_TEXT
from referee.judging.results import FAILED, NOT_CHECKED, Verdicts
from referee.printable import printable
from referee.submissions.build import Submission


def excused(verdicts: Verdicts, submission: Submission) -> Verdicts:
    """The verdicts, with each such failure turned into a doubt."""
    failed = [rule for rule in verdicts if verdicts[rule].outcome is FAILED and rule != EXACT_TEXT]
    # A program may catch a refusal and say nothing, so the paths in its code count too.
    strings = [string for code in submission.code() for string in code.strings] if failed else []
    doubts = {
        rule: verdicts[rule]._replace(outcome=NOT_CHECKED, reason=why)
        for rule in failed
        if (why := excuse_in([verdicts[rule].dialogue, *strings], submission))
    }
    return verdicts | doubts


def excuse_in(texts: list[str], submission: Submission) -> str:
    if refusal := submission.setup.rights.refusal_in(texts):
        return (
            f"It reaches outside its own folder ({printable(refusal, 80)}), which is not allowed."
            " Give it the file with --with, or use --unconfined if you trust it."
        )
    return ""
