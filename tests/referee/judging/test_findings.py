"""The one way from findings to a verdict."""

import pytest

from referee.judging.findings import Finding, Findings, Kind, verdict_on
from referee.judging.results import FAILED, NOT_CHECKED, PASSED

HELD, FAULT, DOUBT, OTHER_WORDS, SLIP, _ = (Finding(kind, "rule", kind.name) for kind in Kind)
PROVED, UNPROVED = frozenset({"proved"}), frozenset({"proved", "unproved"})


@pytest.mark.parametrize(
    ("noted", "outcome"),
    [
        ([], NOT_CHECKED),
        ([HELD], PASSED),
        ([HELD, DOUBT], NOT_CHECKED),
        ([HELD, OTHER_WORDS], NOT_CHECKED),
        ([HELD, DOUBT, OTHER_WORDS, FAULT], FAILED),
        ([HELD, DOUBT, SLIP], FAILED),
        ([HELD, FAULT._replace(rule="other")], PASSED),
        ([HELD._replace(assumptions=UNPROVED)], NOT_CHECKED),
        ([HELD, FAULT._replace(assumptions=PROVED)], FAILED),
        ([HELD, FAULT._replace(assumptions=UNPROVED)], NOT_CHECKED),
        ([FAULT._replace(assumptions=UNPROVED), FAULT], FAILED),
        ([HELD, DOUBT._replace(assumptions=UNPROVED)], PASSED),
        ([HELD, FAULT._replace(unless="other")], FAILED),
        ([HELD, FAULT._replace(unless="other"), FAULT._replace(rule="other")], NOT_CHECKED),
    ],
)
def test_a_verdict_is_earned_whatever_the_order_of_the_findings(noted, outcome):
    for order in noted, noted[::-1]:
        findings = Findings()
        findings.proved |= PROVED
        for finding in order:
            findings.add(finding)
        assert verdict_on("rule", findings).outcome is outcome
