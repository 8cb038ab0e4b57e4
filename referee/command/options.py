"""The command line, and the help that explains it."""

from __future__ import annotations

import argparse
import math
import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from referee import __version__
from referee.confinement.readable import Private, readable
from referee.confinement.rights import Enforcer, Rights
from referee.confinement.variables import tool_variables
from referee.games import GAMES
from referee.judging.settings import DEFAULT_TIME_LIMIT
from referee.submissions.course import Course
from referee.submissions.languages import TOOLS
from referee.transcripts.format import SEED, transcripts_in

EXAMPLES = """\
examples:
  referee check shutbox                    the program in this folder
  referee check rwx a3.tgz
  referee check shutbox handed-in/* --csv marks.csv --reports feedback
  referee record exercise/boiling.txt temp.py
  referee check exercise submissions.zip --skip exact-text --csv marks.csv \\
      --reports feedback --review

exit status of check:
  0 every rule passed       3 none failed, but some were not checked
  1 a rule failed           2 a bad request; nothing was run
"""


class BadRequest(Exception):
    """Nothing can be judged, for a reason that fits on one line."""


class OptionParser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        plain = argparse.RawDescriptionHelpFormatter
        super().__init__(allow_abbrev=False, formatter_class=plain, **settings)

    def error(self, message: str) -> NoReturn:
        raise BadRequest(f"{message}; see {self.prog} --help")


def seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"must be a number of seconds, not {text!r}")


def how_many(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < len(text.lstrip("0")) < 5):
        raise argparse.ArgumentTypeError(f"must be a number from 1 to 9999, not {text!r}")
    return int(text)


def line_of_shell(text: str) -> str:
    with suppress(ValueError):
        if shlex.split(text):
            return text
    raise argparse.ArgumentTypeError(f"{text!r} is empty or has an unclosed quote")


def unknown_tool(line: str) -> str:
    """The first word of a line of shell, if it plainly names nothing that can be run."""
    word = shlex.split(line)[0]
    if set(word) & set("/=$`(){;&|<>*?"):
        return ""  # only the shell can tell, once it is in the submission's folder
    lookup = subprocess.run(["/bin/sh", "-c", 'command -v "$1"', "sh", word], capture_output=True)
    return word if lookup.returncode else ""


def path(text: str) -> Path:
    if not text:  # an unset variable, most likely, and not the working directory
        raise argparse.ArgumentTypeError("the name is empty")
    return Path(text)


def seed(text: str) -> int:
    if not re.fullmatch(SEED, text):
        raise argparse.ArgumentTypeError(f"must be a whole number, not {text!r}")
    return int(text)


def must_exist(*paths: Path) -> None:
    for path in paths:
        if not os.path.exists(path):
            raise BadRequest(f"there is no file or folder {str(path)!r}")


def must_hold_cases(folder: Path) -> None:
    if not transcripts_in(folder):
        raise BadRequest(f"{str(folder)!r} holds no transcripts; make one with referee record")


def course_of(options: argparse.Namespace) -> Course:
    must_exist(*options.course)
    return Course.of(options.course)


def confined(enforcer: Enforcer, own: Iterable[Path | None], *lines: str | None) -> Rights:
    """The rights of a program that may run these `lines` of shell, but not see the `own` paths."""
    places = readable([*TOOLS, "faketime"], filter(None, lines), Private(filter(None, own)))
    return Rights(enforcer, tool_variables(), places)


def add_with(parser: OptionParser) -> None:
    about = "a course's file, or a folder of them, to put beside each program; repeatable"
    parser.add_argument(
        "--with", dest="course", metavar="PATH", type=path, action="append", default=[], help=about
    )


def add_check(check: OptionParser) -> None:
    add = check.add_argument
    flag = partial(add, action="store_true")
    add("exercise", metavar="EXERCISE", help=f"{', '.join(GAMES)} or a folder of transcripts")
    about = "a folder, source file, archive, or Canvas or Moodle download (default: this folder)"
    add("submissions", metavar="SUBMISSION", nargs="*", type=path, default=[Path()], help=about)
    add("--cmd", metavar="LINE", type=line_of_shell, help="a line of shell that starts it")
    add("--build", metavar="LINE", type=line_of_shell, help="a line of shell that builds it")
    add_with(check)
    flag("--loose", help="forgive blank lines, and spaces or tabs at line ends or in runs")
    about = "in a recorded exercise, fail a number in another form, such as 3.5 for 3.50"
    flag("--exact-numbers", help=about)
    add("--skip", metavar="RULE", action="append", default=[], help="leave out a rule; repeatable")
    about = f"for each submission (default: {DEFAULT_TIME_LIMIT:g})"
    add("--time-limit", metavar="SECONDS", type=seconds, default=DEFAULT_TIME_LIMIT, help=about)
    flag("--real-time", help="leave the program's clock alone")
    either = partial(check.add_mutually_exclusive_group().add_argument, action="store_true")
    about = "confine with bubblewrap, which also hides the network and other processes"
    either("--sandbox", help=about)
    either("--unconfined", help="give a submission your rights and variables")
    flag("--review", help="afterwards, ask you about each wording in doubt")
    flag("--review-failed", help="the same, then about each failed case")
    flag("--review-again", help="the same as --review, with the ruled wordings")
    about = "ask you to rule on one student's cases, by name or id in the CSV; repeatable"
    add("--appeal", metavar="NAME", action="append", default=[], help=about)
    add("--jobs", metavar="N", type=how_many, help="submissions at once (default: the cores)")
    add("--csv", metavar="FILE", type=path, help="write a row and a mark for each submission")
    add("--junit", metavar="FILE", type=path, help="write JUnit XML")
    add("--reports", metavar="FOLDER", type=path, help="write each full report as NAME.txt")


def read_options(arguments: Sequence[str]) -> argparse.Namespace:
    about = "Says what is right and what is wrong in console programs, in any language."
    parser = OptionParser(prog="referee", description=about, epilog=EXAMPLES)
    actions = parser.add_subparsers(dest="action", required=True, metavar="COMMAND")

    def add_action(name: str, purpose: str, epilog: str | None = None) -> OptionParser:
        description = f"{purpose[0].upper()}{purpose[1:]}."
        return actions.add_parser(name, help=purpose, description=description, epilog=epilog)

    check = add_action("check", "judge submissions by a game's rules, or by transcripts", EXAMPLES)
    add_check(check)
    record = add_action("record", "play a program, and keep the play as a transcript")
    record.add_argument("--seed", metavar="N", type=seed, help="for a Python program's random")
    record.add_argument("--about", metavar="TEXT", help="the first line: what this case shows")
    add_with(record)
    record.add_argument("file", metavar="FILE", type=path, help="the new transcript")
    record.add_argument("program", metavar="PROGRAM", type=path, help="a file, folder or archive")
    record.add_argument("arguments", metavar="ARGUMENT", nargs=argparse.REMAINDER).required = False
    update = add_action("update", "rewrite the transcripts whose output changed on purpose")
    add_with(update)
    update.add_argument("folder", metavar="FOLDER", type=path, help="of transcripts")
    about = "the right program (default: this folder)"
    update.add_argument("program", metavar="SUBMISSION", type=path, nargs="?", help=about)
    for each in parser, check:
        each.add_argument("--version", action="version", version=f"referee {__version__}")
    if list(arguments[:1]) == ["check"]:  # so that options may stand among the submissions
        return check.parse_intermixed_args(arguments[1:], argparse.Namespace(action="check"))
    return parser.parse_args(arguments)
