"""Reports for people to read."""

from __future__ import annotations

import textwrap

from referee.judging.results import FAILED, NOT_CHECKED, Outcome, Result


def full_report(result: Result) -> str:
    """A line for each rule, then each failure explained, then the counts."""
    lines = [f"{result.title}: {result.program}"]
    for rule, verdict in result.verdicts.items():
        word = "FAILED" if verdict.outcome is FAILED else verdict.outcome.value
        remark = verdict.reason if verdict.outcome is NOT_CHECKED else result.rules[rule]
        lines.append(f"  {word:<12}{rule:<21}{remark}")
    lines += [f"\nFAILED {rule}: {failure(result, rule)}" for rule in result.named(FAILED)]
    counts = (f"{len(result.named(outcome))} {outcome.value}" for outcome in Outcome)
    return "\n".join([*lines, "", ", ".join(counts)])


def failure(result: Result, rule: str) -> str:
    verdict = result.verdicts[rule]
    words, *figures = verdict.reason.split("\n")
    lines = textwrap.wrap(words, 96, initial_indent="  ", subsequent_indent="  ")
    dialogue = ["", verdict.dialogue] if verdict.dialogue else []
    return "\n".join([result.rules[rule], *lines, *figures, *dialogue])
