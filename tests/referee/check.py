"""One test for each rule. pytest collects this file only when it is named, as `make check` does."""

import pytest

from referee.judging.results import FAILED, NOT_CHECKED
from referee.reports.text import failure


def pytest_generate_tests(metafunc):
    rules = [(case, rule) for case in metafunc.config.referee_cases for rule in case.marker.rules]
    metafunc.parametrize(("case", "rule"), rules, ids=[f"{c.game}-{rule}" for c, rule in rules])


def test_rule(case, rule):
    verdict = case.result.verdicts[rule]
    case.reported.append(rule)
    if verdict.outcome is FAILED:
        pytest.fail(failure(case.result, rule), pytrace=False)
    if verdict.outcome is NOT_CHECKED:
        pytest.skip(f"not checked: {verdict.reason}")
