"""The referee's place in pytest: its options, its progress and its report."""

from __future__ import annotations

import math
import shlex
import signal
import sys
from functools import cached_property
from pathlib import Path

import pytest

from referee.games import GAMES
from referee.judging.results import Result
from referee.judging.text import printable
from referee.judging.trial import DEFAULT_TIME_LIMIT, Terms
from referee.reports.text import full_report
from referee.submissions.program import BadRequest, Submission
from referee.transcripts.checkout import PROGRAMS

OPTIONS = {
    "--game": "shutbox or rwx (default: both of ours)",
    "--dir": "the submission's folder (default: programs)",
    "--cmd": "the line of shell that starts it there (default: our script's name)",
    "--loose": "1 forgives blank lines, and spaces at the ends of lines or in runs",
    "--time-limit": f"seconds for each game (default: {DEFAULT_TIME_LIMIT:g})",
}


class Case:
    """One program, judged the first time that a verdict is wanted."""

    def __init__(self, game: str, submission: Submission, terms: Terms) -> None:
        self.game = game
        self.rules = GAMES[game].rules()
        self.submission = submission
        self.terms = terms
        self.reported: list[str] = []

    @cached_property
    def result(self) -> Result:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that we clear up
        game = GAMES[self.game]

        def announce(rule: str) -> None:
            number = list(self.rules).index(rule) + 1
            show_progress(f"{game.TITLE}: rule {number} of {len(self.rules)}, {rule}")

        with self.submission.scratch_copy() as copy:
            verdicts = game(copy, self.terms).judge(announce)
        show_progress("")
        where = printable(f"{self.submission.command}, in {self.submission.folder}")
        return Result(game.TITLE, where, self.rules, verdicts)

    def report(self) -> str:
        verdicts = {rule: self.result.verdicts[rule] for rule in self.reported}
        return full_report(self.result._replace(verdicts=verdicts))


CASES = pytest.StashKey[list[Case]]()


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:<60}\r", end="", file=sys.stderr, flush=True)


def read_cases(config: pytest.Config) -> list[Case]:
    game, folder, command, loose, seconds = map(config.getoption, OPTIONS)
    if game not in GAMES and (game or folder or command):
        raise BadRequest(f"GAME must be {' or '.join(GAMES)}, not {game!r}")
    if loose not in ("", "0", "1"):
        raise BadRequest(f"LOOSE must be 1 or 0, not {loose!r}")
    try:
        limit = float(seconds or DEFAULT_TIME_LIMIT)
    except ValueError:
        limit = math.nan
    if not 0 < limit < math.inf:
        raise BadRequest(f"TIME_LIMIT must be a number of seconds, not {seconds!r}")
    terms = Terms(loose == "1", limit, patience=max(limit / 2, 10))
    cases = []
    for name in [game] if game else GAMES:
        script = GAMES[name].SCRIPT
        place = Path(folder).expanduser() if folder else PROGRAMS
        submission = Submission(place, command or shlex.join([sys.executable, script]))
        submission.validate()
        if not command and not (place / script).is_file():
            raise BadRequest(f"DIR has no {script}, so say how to start the program with CMD")
        cases.append(Case(name, submission, terms))
    return cases


def prepare_report(path: str | None) -> None:
    """pytest would find out only at the end, with a traceback, that it cannot write there."""
    if path:
        try:
            report = Path(path).expanduser()
            report.parent.mkdir(parents=True, exist_ok=True)
            report.open("a").close()
        except OSError as error:
            raise BadRequest(f"JUNIT {path!r} cannot be written: {error.strerror}") from None


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("referee", "the referee, tests/referee/check.py")
    for option, meaning in OPTIONS.items():
        group.addoption(option, default="", help=meaning)


def pytest_configure(config: pytest.Config) -> None:
    if not any("check.py" in argument for argument in config.args):
        return
    try:
        config.stash[CASES] = read_cases(config)
        prepare_report(config.getoption("xmlpath"))
    except BadRequest as error:
        raise pytest.UsageError(str(error)) from None


def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, str] | None:
    """The report says it all, so a rule gets no dot or letter."""
    is_rule = report.when == "call" and "check.py::test_rule" in report.nodeid
    return (report.outcome, "", report.outcome.upper()) if is_rule else None


def pytest_terminal_summary(
    terminalreporter: pytest.TerminalReporter, config: pytest.Config
) -> None:
    reports = [case.report() for case in config.stash.get(CASES, []) if case.reported]
    if reports:
        terminalreporter.write_line("\n\n".join(reports))
