"""A submission's mark, and why it has none or 0."""

from __future__ import annotations

import re

from referee.judging.findings import EXACT_TEXT
from referee.judging.results import FAILED, NOT_CHECKED, PASSED, RUNS, Result

# A line of a report's dialogue in which a compiler or a language names an error.
ERROR_LINE = re.compile(r"(?m)^    \| (.*(?:\w+Error\b|Exception\b|error:|undefined reference).*)")


def mark(result: Result) -> str:
    """The share of the rules that passed, out of 100; or nothing, where a person must decide."""
    verdicts = dict(result.verdicts)
    is_ruled = any(verdict.ruling for verdict in verdicts.values())
    if RUNS in verdicts and (is_ruled or verdicts[RUNS].outcome is PASSED):
        del verdicts[RUNS]
    counted = [verdict.outcome for verdict in verdicts.values()]
    cases = {verdict.outcome for rule, verdict in verdicts.items() if rule != EXACT_TEXT}
    if NOT_CHECKED in counted and RUNS not in result.named(FAILED) and cases != {FAILED}:
        return ""
    share = counted.count(PASSED) / len(counted) if counted else 1
    return f"{round(100 * share, 2):g}"


def first_cause(result: Result) -> str:
    """For a submission with 0 or no mark: which of those it has, why, and any remedy. Else ""."""
    if (given := mark(result)) not in ("0", ""):
        return ""
    rule = result.named(FAILED if given else NOT_CHECKED)[0]
    verdict = result.verdicts[rule]
    cause = (verdict.ruling or verdict.reason).partition("\n")[0]
    if given and not verdict.ruling and (error := ERROR_LINE.search(verdict.dialogue)):
        cause = error[1].strip()
    elif not given and verdict.is_in_other_words:
        cause = "A wording has no ruling yet."
    return f"[{given or 'no mark'}] {rule}: {cause}"
