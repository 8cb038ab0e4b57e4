"""A failure that this machine may have caused is not checked: it must never cost a mark."""

from __future__ import annotations

import re

from referee.judging.findings import EXACT_TEXT
from referee.judging.results import FAILED, NOT_CHECKED, RUNS, Verdicts, blocked_by
from referee.printable import printable
from referee.submissions.build import Submission

# How each language says that something to import is not there.
NOT_INSTALLED = re.compile(
    r"ModuleNotFoundError: No module named '(.+?)'"
    r"|Cannot find (?:module|package) '(.+?)'"
    r"|Can't locate (\S+) in @INC"
    r"|fatal error: (?:(\S+): No such file|'(\S+)' file not found)"
    r"|package (?!java\.)(\S+) does not exist\n.*\bimport "
)


def excused(verdicts: Verdicts, submission: Submission) -> Verdicts:
    """The verdicts, with each such failure turned into a doubt."""
    failed = [rule for rule in verdicts if verdicts[rule].outcome is FAILED and rule != EXACT_TEXT]
    # A program may catch a refusal and say nothing, so the paths in its code count too.
    has_run = failed and submission.programs
    strings = [string for code in submission.code() for string in code.strings] if has_run else []
    excuses = {r: why for r in failed if (why := excuse(verdicts[r].dialogue, strings, submission))}
    if RUNS in excuses:
        excuses |= {r: excuses[RUNS] for r in verdicts if verdicts[r].reason == blocked_by(RUNS)}
    doubts = {
        r: verdicts[r]._replace(outcome=NOT_CHECKED, reason=why, is_excused=True)
        for r, why in excuses.items()
    }
    return verdicts | doubts


def excuse(dialogue: str, strings: list[str], submission: Submission) -> str:
    if refusal := submission.setup.rights.refusal_in([dialogue, *strings]):
        return (
            f"It reaches outside its own folder ({printable(refusal, 80)}), which is not allowed."
            " Give it the file with --with, or use --unconfined if you trust it."
        )
    if missing := NOT_INSTALLED.search(dialogue):
        return (
            f"It needs {''.join(missing.groups(''))}, which is not installed here, or may be a"
            " file that was not handed in. Install it, or give it with --with."
        )
    return ""
