"""A submission's mark, and why it has none or 0."""

import re

from referee.judging.findings import EXACT_TEXT
from referee.judging.results import FAILED, NOT_CHECKED, PASSED, RUNS, Outcome, Result

# A line of a report's dialogue in which a compiler or a language names an error.
ERROR_LINE = re.compile(r"(?m)^    \| (.*(?:\w+Error\b|Exception\b|error:|undefined reference).*)")


def counted(result: Result) -> dict[str, Outcome]:
    """The outcomes that the mark is a share of. `runs` is among them only if it went wrong."""
    outcomes = {rule: verdict.outcome for rule, verdict in result.verdicts.items()}
    is_ruled = any(verdict.ruling for verdict in result.verdicts.values())
    has_run = is_ruled or outcomes.get(RUNS) is PASSED
    others = {rule: each for rule, each in outcomes.items() if rule != RUNS}
    return others if has_run and others else outcomes


def mark(result: Result) -> str:
    """The share of the rules that passed, out of 100; or "", where a person must decide."""
    outcomes = list(counted(result).values())
    cases = {outcome for rule, outcome in counted(result).items() if rule != EXACT_TEXT}
    if NOT_CHECKED in outcomes and RUNS not in result.named(FAILED) and cases != {FAILED}:
        return ""
    return f"{round(100 * outcomes.count(PASSED) / len(outcomes), 2):g}"


def mark_in_words(result: Result) -> str:
    outcomes = list(counted(result).values())
    share = f"{outcomes.count(PASSED)} of {len(outcomes)} {'rules' if outcomes[1:] else 'rule'}"
    return f"{mark(result)} out of 100 ({share})" if mark(result) else "for the teacher to decide"


def first_cause(result: Result) -> str:
    """A line that says why a submission has 0 or no mark; or "" if it has another mark."""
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
