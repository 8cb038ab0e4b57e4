"""The adapter behind `make check`: it turns make's settings into a `referee check` request.

It does nothing unless check.py is named. That file makes each rule a pytest test.
"""

import re
import shlex
import sys
from functools import cached_property
from pathlib import Path

import pytest

from referee import command
from referee.games import GAMES
from referee.judging.settings import DEFAULT_TIME_LIMIT
from referee.keeping import Keeper
from referee.options import read_options
from referee.reports.text import full_report
from tools.checkout import PROGRAMS

OPTIONS = {
    "--game": f"{' or '.join(GAMES)} (default: all of ours)",
    "--dir": "the submission's folder (default: programs)",
    "--cmd": "the line of shell that starts it there (default: our script's name)",
    "--loose": "1 forgives blank lines, and spaces or tabs at the ends of lines or in runs",
    "--time-limit": f"seconds for each program (default: {DEFAULT_TIME_LIMIT:g})",
}
SETTINGS = {"--time-limit": "TIME_LIMIT", "--loose": "LOOSE=1", "--cmd": "CMD"}


def in_makes_terms(words):
    words = re.sub(r"^argument (\S+):(.*); see referee .*", r"\1\2", words)
    for option, setting in SETTINGS.items():
        words = words.replace(option, setting)
    return words


class Case:
    """One program, judged the first time that a verdict is wanted."""

    def __init__(self, game, folder, line, options):
        self.game, self.folder, self.reported = game, folder, []
        try:
            request = read_options(
                ["check", game, f"--cmd={line}", *options, str(folder.absolute())]
            )
            self.marker = command.marker_for(request, jobs=1)
            command.outputs_for(request, [folder], self.marker, Keeper())
        except command.BAD_REQUESTS as error:
            raise pytest.UsageError(in_makes_terms(str(error))) from None

    @cached_property
    def result(self):
        result = command.judge_one(self.marker, self.folder)
        for rule, verdict in result.verdicts.items():
            advice, end, figures = verdict.reason.partition("\n")
            result.verdicts[rule] = verdict._replace(reason=in_makes_terms(advice) + end + figures)
        return result

    def report(self):
        verdicts = {rule: self.result.verdicts[rule] for rule in self.reported}
        return full_report(self.result._replace(verdicts=verdicts))


def read_cases(game, folder, line, loose, limit, junit=None):
    if game not in GAMES and (game or folder or line):
        raise pytest.UsageError(f"GAME must be {' or '.join(GAMES)}, not {game!r}")
    if loose not in ("", "0", "1"):
        raise pytest.UsageError(f"LOOSE must be 1 or 0, not {loose!r}")
    place = Path(folder).expanduser() if folder else PROGRAMS
    if not place.is_dir():
        raise pytest.UsageError(f"DIR {str(place)!r} is not a folder")
    options = [] if folder else ["--unconfined"]  # our own games are no submission
    options += ["--loose"] if loose == "1" else []
    options += [f"--time-limit={limit}"] if limit else []
    options += [f"--junit={Path(junit).expanduser()}"] if junit else []  # which pytest then fills
    for name in [game] if game else GAMES:
        script = GAMES[name].own_name
        if not line and not (place / script).is_file():
            raise pytest.UsageError(f"DIR has no {script}, so say how to start it with CMD")
        yield Case(name, place, line or shlex.join([sys.executable, script]), options)


def pytest_addoption(parser):
    group = parser.getgroup("referee", "the referee, tests/referee/check.py")
    for option, meaning in OPTIONS.items():
        group.addoption(option, default="", help=meaning)


def pytest_configure(config):
    if any(Path(argument.partition("::")[0]).name == "check.py" for argument in config.args):
        config.referee_cases = list(read_cases(*map(config.getoption, [*OPTIONS, "xmlpath"])))
        if not config.getoption("--dir"):
            print("Judging this project's own game, in programs/. To judge another, set DIR.")


def pytest_report_teststatus(report):
    """The report says it all, so a rule gets no dot or letter."""
    is_rule = report.when == "call" and "check.py::test_rule" in report.nodeid
    return (report.outcome, "", report.outcome.upper()) if is_rule else None


def pytest_terminal_summary(terminalreporter, config):
    cases = getattr(config, "referee_cases", [])
    if reports := [case.report() for case in cases if case.reported]:
        terminalreporter.write_line("\n\n".join(reports))
