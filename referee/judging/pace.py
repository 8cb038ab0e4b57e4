"""Which clock a game is judged on. A faster one only saves time: it never costs a verdict.

A program starts on the real clock, and meets the fast one only if it sleeps or repeats itself.
What fails there must fail again on a clock that cannot be the cause.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from referee.judging.exercise import Terms
from referee.judging.findings import Findings, verdict_on
from referee.judging.results import PASSED, RUNS
from referee.judging.sitting import Sitting
from referee.listening import Slow
from referee.submissions.clock import FAST, GENTLE, REAL

UNCONFIRMED = "It failed on the fast clock, and that could not be confirmed on a slower one."


@dataclass(frozen=True)
class Agenda:
    """For one sitting."""

    rate: int
    gives_up_if_slow: bool = False
    # The failures to confirm, each with the test that showed it. Those tests go first.
    suspects: Mapping[str, str] = field(default_factory=dict)

    def is_settled_by(self, findings: Findings) -> bool:
        return bool(self.suspects) and all(map(findings.has_failed, self.suspects))


Sit = Callable[[Agenda], Sitting]


def findings_from(sit: Sit, terms: Terms) -> Findings:
    if terms.has_fast_clock:
        for rate in REAL, FAST:
            try:
                sitting = sit(Agenda(rate, gives_up_if_slow=True))
            except Slow:
                continue
            return sitting.findings if rate == REAL else confirmed(sitting, sit)
    return sit(Agenda(REAL)).findings


def confirmed(fast: Sitting, sit: Sit) -> Findings:
    findings, skipped = fast.findings, fast.terms.skipped
    suspects = {rule: test for rule, test in fast.found_by.items() if rule not in skipped}
    # The clock's library alone can stall a program, or keep it from starting, at any rate.
    if fast.has_stalled or fast.found_by.get(RUNS) == RUNS:
        real = sit(Agenda(REAL, suspects={RUNS: fast.found_by.get(RUNS, RUNS)})).findings
        if not real.has_failed(RUNS):
            return overruled(fast, real)
        suspects.pop(RUNS, None)
    if not suspects:
        return findings
    gentle = sit(Agenda(GENTLE, suspects=suspects)).findings
    if any(is_cleared(rule, test, gentle) for rule, test in suspects.items()):
        # So the program heeds the time, and only the real clock will do.
        agenda = Agenda(REAL, suspects=suspects)
        real = sit(agenda).findings
        return findings if agenda.is_settled_by(real) else overruled(fast, real)
    for rule in suspects:
        if not gentle.has_failed(rule):
            leave_in_doubt(rule, findings, fast.terms)
    return findings


def is_cleared(rule: str, test: str, again: Findings) -> bool:
    return all(verdict_on(name, again).outcome is PASSED for name in (rule, test))


def overruled(fast: Sitting, real: Findings) -> Findings:
    """What was found in real time, and the passes that only the fast clock had time for."""
    for rule, noted in fast.findings.by_rule.items():
        if real.has_failed(rule):
            continue
        if verdict_on(rule, fast.findings).outcome is PASSED:
            real.by_rule[rule] = noted
        elif rule in fast.found_by and not is_cleared(rule, fast.found_by[rule], real):
            leave_in_doubt(rule, real, fast.terms)
    real.proved |= fast.findings.proved
    return real


def leave_in_doubt(rule: str, findings: Findings, terms: Terms) -> None:
    findings.by_rule[rule] = []
    findings.doubt(rule, f"{UNCONFIRMED} Try a --time-limit above {terms.time_limit:g}.")
