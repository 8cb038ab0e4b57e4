"""The command line, and the help that explains it."""

from __future__ import annotations

import argparse
import math
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from referee import __version__
from referee.command.request import BadRequest
from referee.games import GAMES
from referee.judging.settings import DEFAULT_TIME_LIMIT
from referee.transcripts.format import SEED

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


def path(text: str) -> Path:
    if not text:  # an unset variable, most likely, and not the working directory
        raise argparse.ArgumentTypeError("the name is empty")
    return Path(text)


def seed(text: str) -> int:
    if not re.fullmatch(SEED, text):
        raise argparse.ArgumentTypeError(f"must be a whole number, not {text!r}")
    return int(text)


def add_with(parser: OptionParser) -> None:
    parser.add_argument(
        "--with",
        dest="course",
        metavar="PATH",
        type=path,
        action="append",
        default=[],
        help="a course's file, or a folder of them, to put beside each program; repeatable",
    )


def add_what_to_check(check: OptionParser) -> None:
    check.add_argument(
        "exercise",
        metavar="EXERCISE",
        help=f"{', '.join(GAMES)} or a folder of transcripts",
    )
    check.add_argument(
        "submissions",
        metavar="SUBMISSION",
        nargs="*",
        type=path,
        default=[Path()],
        help="a folder, source file, archive, or Canvas or Moodle download (default: this folder)",
    )
    check.add_argument(
        "--cmd",
        metavar="LINE",
        type=line_of_shell,
        help="a line of shell that starts the program, in place of what is detected",
    )
    check.add_argument(
        "--build",
        metavar="LINE",
        type=line_of_shell,
        help="a line of shell that builds the program, in place of what is detected",
    )
    add_with(check)


def add_how_to_judge(check: OptionParser) -> None:
    check.add_argument(
        "--loose",
        action="store_true",
        help="forgive blank lines, and spaces or tabs at line ends or in runs",
    )
    check.add_argument(
        "--exact-numbers",
        action="store_true",
        help="in a recorded exercise, fail a number in another form, such as 3.5 for 3.50",
    )
    check.add_argument(
        "--skip",
        metavar="RULE",
        action="append",
        default=[],
        help="leave a rule out of the report and the mark; repeatable",
    )
    check.add_argument(
        "--time-limit",
        metavar="SECONDS",
        type=seconds,
        default=DEFAULT_TIME_LIMIT,
        help=f"the time for playing each submission (default: {DEFAULT_TIME_LIMIT:g})",
    )
    check.add_argument(
        "--real-time",
        action="store_true",
        help="leave the program's clock alone, even if it sleeps",
    )
    confinement = check.add_mutually_exclusive_group()
    confinement.add_argument(
        "--sandbox",
        action="store_true",
        help="confine with bubblewrap, which also hides the network and other processes",
    )
    confinement.add_argument(
        "--unconfined",
        action="store_true",
        help="give a submission your rights and variables",
    )


def add_reviews(check: OptionParser) -> None:
    check.add_argument(
        "--review",
        action="store_true",
        help="afterwards, ask you about each wording in doubt, and list those who lost a mark",
    )
    check.add_argument(
        "--review-failed",
        action="store_true",
        help="as --review, and then ask you about each student who failed a case",
    )
    check.add_argument(
        "--review-again",
        action="store_true",
        help="as --review, and also show the wordings that you have ruled on",
    )
    check.add_argument(
        "--appeal",
        metavar="NAME",
        action="append",
        default=[],
        help="ask you to rule on one student's cases, by name or id in the CSV; repeatable",
    )


def add_class_options(check: OptionParser) -> None:
    check.add_argument(
        "--jobs",
        metavar="N",
        type=how_many,
        help="how many submissions to judge at once (default: the number of cores)",
    )
    check.add_argument(
        "--csv",
        metavar="FILE",
        type=path,
        help="write a row and a mark for each submission",
    )
    check.add_argument(
        "--junit",
        metavar="FILE",
        type=path,
        help="write the verdicts as JUnit XML",
    )
    check.add_argument(
        "--reports",
        metavar="FOLDER",
        type=path,
        help="write each submission's full report as NAME.txt",
    )


def add_record_options(record: OptionParser) -> None:
    record.add_argument(
        "--seed",
        metavar="N",
        type=seed,
        help="seed a Python program's random numbers, here and whenever this case is played",
    )
    record.add_argument("--about", metavar="TEXT", help="the first line: what this case shows")
    add_with(record)
    record.add_argument("file", metavar="FILE", type=path, help="the new transcript")
    record.add_argument("program", metavar="PROGRAM", type=path, help="a file, folder or archive")
    arguments = record.add_argument(
        "arguments",
        metavar="ARGUMENT",
        nargs=argparse.REMAINDER,
        help="what to pass to the program",
    )
    arguments.required = False  # or an error about FILE would ask for these too


def add_update_options(update: OptionParser) -> None:
    add_with(update)
    update.add_argument("folder", metavar="FOLDER", type=path, help="the folder of transcripts")
    update.add_argument(
        "program",
        metavar="SUBMISSION",
        type=path,
        nargs="?",
        help="the right program (default: this folder)",
    )


def read_options(arguments: Sequence[str]) -> argparse.Namespace:
    parser = OptionParser(
        prog="referee",
        description="Says what is right and what is wrong in console programs, in any language.",
        epilog=EXAMPLES,
    )
    actions = parser.add_subparsers(dest="action", required=True, metavar="COMMAND")

    def add_action(name: str, purpose: str, epilog: str | None = None) -> OptionParser:
        description = f"{purpose[0].upper()}{purpose[1:]}."
        return actions.add_parser(name, help=purpose, description=description, epilog=epilog)

    check = add_action("check", "judge submissions by a game's rules, or by transcripts", EXAMPLES)
    add_what_to_check(check)
    add_how_to_judge(check)
    add_reviews(check)
    add_class_options(check)
    add_record_options(add_action("record", "play a program, and keep the play as a transcript"))
    add_update_options(
        add_action("update", "rewrite the transcripts whose output changed on purpose")
    )
    for each in parser, check:
        each.add_argument("--version", action="version", version=f"referee {__version__}")
    if list(arguments[:1]) == ["check"]:  # so that options may stand among the submissions
        return check.parse_intermixed_args(arguments[1:], argparse.Namespace(action="check"))
    return parser.parse_args(arguments)
