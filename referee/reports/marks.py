"""A submission's mark."""

from referee.judging.findings import EXACT_TEXT
from referee.judging.results import FAILED, NOT_CHECKED, PASSED, RUNS, Outcome, Result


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
