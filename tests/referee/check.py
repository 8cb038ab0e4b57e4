"""One test for each rule. pytest collects this file only when it is named, as `make check` does."""

from __future__ import annotations

import pytest

from conftest import CASES, Case
from referee.judging.results import FAILED, NOT_CHECKED
from referee.reports.text import failure
from referee.submissions.program import BadRequest


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    rules = [(case, rule) for case in metafunc.config.stash[CASES] for rule in case.rules]
    metafunc.parametrize(("case", "rule"), rules, ids=[f"{c.game}-{rule}" for c, rule in rules])


def test_rule(case: Case, rule: str) -> None:
    try:
        verdict = case.result.verdicts[rule]
    except BadRequest as error:
        pytest.exit(str(error), returncode=pytest.ExitCode.USAGE_ERROR)
    case.reported.append(rule)
    if verdict.outcome == FAILED:
        pytest.fail(failure(case.result, rule), pytrace=False)
    if verdict.outcome == NOT_CHECKED:
        pytest.skip(f"not checked: {verdict.reason}")
