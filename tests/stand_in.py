"""A Python program judged inside this process, many times sooner than on a terminal.

It is for tests of the rules and the wording. What depends on a real terminal is tested on one.
"""

import builtins
import os
import shlex
import shutil
import sys
import tempfile
import traceback
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from unittest import mock

from greenlet import greenlet

from referee.command.marking import Marker
from referee.games import GAMES
from referee.judging.settings import CheckSettings
from referee.submissions.build import Setup
from referee.terminal.listening import End, Reply
from variations import write_sample

# The samples are seeded by counting their runs, so there is no clock to wait for.
SETTINGS = CheckSettings(time_limit=300, real_time=True, clock_tick=0)
# These take most of a judgement's games, so a test leaves them out unless it bears on them.
SLOW = frozenset({"win", "one-die", "two-dice", "targets", "first-try"})


class InProcessRun:
    """What the referee needs of a Terminal and its Listener."""

    def __init__(self, code):
        self.code = code
        self.program = greenlet(self.execute)
        self.printed, self.answer, self.exit_status = [], None, None

    def execute(self):
        status = 0
        try:
            exec(self.code, {"__builtins__": builtins, "print": self.print, "input": self.input})
        except SystemExit as stop:
            status = stop.code or 0
        except Exception:
            self.printed.append(traceback.format_exc())
            status = 1
        self.exit_status = status

    def print(self, *values, sep=" ", end="\n"):
        self.printed.append(sep.join(map(str, values)) + end)

    def input(self, prompt=""):
        self.printed.append(prompt)
        self.program.parent.switch()
        return self.answer

    def type_line(self, text):
        self.answer = text

    def listen(self, *_):
        """The program runs until it asks for input, or ends."""
        self.program.switch()
        output, self.printed = "".join(self.printed).replace("\n", "\r\n").encode(), []
        return Reply(output, End.EXITED if self.program.dead else End.WAITS)

    def status(self, _):
        return self.exit_status


class StandIn:
    """What the referee needs of a Program."""

    is_python = True

    def __init__(self, folder):
        self.folder = folder
        self.code = compile((folder / "game.py").read_text("utf-8"), "game.py", "exec")

    @contextmanager
    def fresh_copy(self):
        home = os.getcwd()
        with tempfile.TemporaryDirectory() as copy:
            os.chdir(shutil.copytree(self.folder, copy, dirs_exist_ok=True))
            try:
                yield self
            finally:
                if os.path.exists("runs"):  # the next copy's seeds carry on from these
                    shutil.copy("runs", self.folder)
                os.chdir(home)

    @contextmanager
    def start(self, *_, **__):
        run = InProcessRun(self.code)
        try:
            yield run
        finally:
            run.program.throw()


def judge(game, *changes, settings=SETTINGS, files=()):
    """The verdicts on a variation of a right program."""
    with tempfile.TemporaryDirectory() as folder:
        write_sample(Path(folder), game, *changes)
        for name, text in dict(files).items():
            Path(folder, name).write_text(text)
        return verdicts_on(StandIn(Path(folder)), game, settings)


def verdicts_on(program, game, settings=SETTINGS):
    rulebook, submission = GAMES[game], mock.Mock(program=lambda name: program)
    with mock.patch("referee.following.console.Listener", lambda terminal, timing: terminal):
        verdicts = rulebook.examine(submission, settings, lambda rule: None)
    return {rule: verdicts[rule] for rule in rulebook.rules if rule not in settings.skipped}


def quick(*needed, **settings):
    return replace(SETTINGS, skipped=SLOW.difference(needed), **settings)


def only(game, *rules):
    return replace(SETTINGS, skipped=frozenset(GAMES[game].rules) - {"runs", *rules})


def marker_of(exercise, command=None, build=None, **settings):
    """For real programs on a real terminal."""
    return Marker(exercise, Setup(command, build), CheckSettings(**{"time_limit": 300, **settings}))


def judge_on_a_terminal(folder, game, *rules):
    command = shlex.join([sys.executable, "-S", "game.py"])
    return marker_of(GAMES[game], command, skipped=only(game, *rules).skipped).judge(folder)


def named(outcome, verdicts):
    return [rule for rule, verdict in verdicts.items() if verdict.outcome is outcome]
