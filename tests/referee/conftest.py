"""The adapter behind `make check`: the referee's rules as pytest tests, in check.py.

It does nothing unless that file is named.
"""

import argparse
import os
import shlex
import sys
from functools import cached_property, partial
from pathlib import Path

import pytest

from referee.games import GAMES
from referee.judging.exercise import DEFAULT_TIME_LIMIT, Terms
from referee.marking import Marker
from referee.options import line_of_shell, seconds, unknown_tool
from referee.reports.text import full_report, show_progress
from referee.submissions.build import Setup
from tools.checkout import PROGRAMS

OPTIONS = {
    "--game": "shutbox or rwx (default: both of ours)",
    "--dir": "the submission's folder (default: programs)",
    "--cmd": "the line of shell that starts it there (default: our script's name)",
    "--loose": "1 forgives blank lines, and spaces at the ends of lines or in runs",
    "--time-limit": f"seconds for each game (default: {DEFAULT_TIME_LIMIT:g})",
}
# What make calls the options that the referee's advice names.
SETTINGS = {"--time-limit": "TIME_LIMIT", "--loose": "LOOSE=1"}


class Case:
    """One program, judged the first time that a verdict is wanted."""

    def __init__(self, game, folder, command, terms):
        self.game, self.folder = game, folder
        self.marker = Marker(GAMES[game], Setup(command, build=""), terms)
        self.reported = []

    @cached_property
    def result(self):
        announce = partial(show_progress, self.marker.exercise.title, self.marker.rules)
        result = self.marker.judge(self.folder, announce)
        announce()
        for rule, verdict in result.verdicts.items():
            advice, end, figures = verdict.reason.partition("\n")
            for option, setting in SETTINGS.items():
                advice = advice.replace(option, setting)
            result.verdicts[rule] = verdict._replace(reason=advice + end + figures)
        return result

    def report(self):
        verdicts = {rule: self.result.verdicts[rule] for rule in self.reported}
        return full_report(self.result._replace(verdicts=verdicts))


def read_cases(game, folder, command, loose, limit):
    if game not in GAMES and (game or folder or command):
        raise pytest.UsageError(f"GAME must be {' or '.join(GAMES)}, not {game!r}")
    if loose not in ("", "0", "1"):
        raise pytest.UsageError(f"LOOSE must be 1 or 0, not {loose!r}")
    terms = Terms(loose == "1", time_limit=read("TIME_LIMIT", seconds, limit or DEFAULT_TIME_LIMIT))
    place = Path(folder).expanduser() if folder else PROGRAMS
    if not place.is_dir():
        raise pytest.UsageError(f"DIR {str(place)!r} is not a folder")
    if not os.access(place, os.R_OK | os.X_OK):
        raise pytest.UsageError(f"DIR {str(place)!r} cannot be read")
    if command:
        check_command(read("CMD", line_of_shell, command), place)
    for name in [game] if game else GAMES:
        script = GAMES[name].own_name
        if not command and not (place / script).is_file():
            raise pytest.UsageError(
                f"DIR has no {script}, so say how to start the program with CMD"
            )
        yield Case(name, place, command or shlex.join([sys.executable, script]), terms)


def read(setting, reader, text):
    try:
        return reader(text)
    except argparse.ArgumentTypeError as error:
        raise pytest.UsageError(f"{setting} {error}") from None


def check_command(command, folder):
    if tool := unknown_tool(command, folder):
        if "/" in tool and (folder / tool).is_file():
            why = "is not executable; use chmod +x, or its interpreter"
        else:
            advice = f"; try ./{tool}" if (folder / tool).is_file() else ""
            why = f"was not found in DIR or on the PATH{advice}"
        raise pytest.UsageError(f"CMD: {tool!r} {why}")


def prepare_report(path):
    """pytest would find out only at the end, with a traceback, that it cannot write there."""
    try:
        report = Path(path).expanduser()
        report.parent.mkdir(parents=True, exist_ok=True)
        report.open("w").close()
    except OSError as error:
        raise pytest.UsageError(f"JUNIT {path!r} cannot be written: {error.strerror}") from None


def pytest_addoption(parser):
    group = parser.getgroup("referee", "the referee, tests/referee/check.py")
    for option, meaning in OPTIONS.items():
        group.addoption(option, default="", help=meaning)


def pytest_configure(config):
    if any(Path(argument.partition("::")[0]).name == "check.py" for argument in config.args):
        config.referee_cases = list(read_cases(*map(config.getoption, OPTIONS)))
        if path := config.getoption("xmlpath"):
            prepare_report(path)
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
