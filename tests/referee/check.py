"""One test for each rule. pytest collects this file only when it is named, as `make check` does."""

from __future__ import annotations

import pytest

from referee.plugin import CASES, Case
from referee.submission import BadRequest
from referee.trial import FAILED, NOT_CHECKED


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    rules = [(case, rule) for case in metafunc.config.stash[CASES] for rule in case.rules]
    metafunc.parametrize(("case", "rule"), rules, ids=[f"{c.game}-{rule}" for c, rule in rules])


def test_rule(case: Case, rule: str) -> None:
    try:
        verdict = case.verdict(rule)
    except BadRequest as error:
        pytest.exit(str(error), returncode=pytest.ExitCode.USAGE_ERROR)
    if verdict.outcome == FAILED:
        pytest.fail(case.failure(rule), pytrace=False)
    if verdict.outcome == NOT_CHECKED:
        pytest.skip(f"not checked: {verdict.reason}")
