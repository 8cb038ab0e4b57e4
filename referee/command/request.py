"""What all three commands do with a request before anything runs."""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path

from referee.confinement.readable import Private, readable
from referee.confinement.rights import Enforcer, Rights
from referee.confinement.variables import tool_variables
from referee.submissions.course import Course
from referee.submissions.languages import TOOLS
from referee.transcripts.format import transcripts_in


class BadRequest(Exception):
    """Nothing can be judged, for a reason that fits on one line."""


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


def unknown_tool(line: str) -> str:
    """The first word of a line of shell, if it plainly names nothing that can be run."""
    word = shlex.split(line)[0]
    if set(word) & set("/=$`(){;&|<>*?"):
        return ""  # only the shell can tell, once it is in the submission's folder
    lookup = subprocess.run(["/bin/sh", "-c", 'command -v "$1"', "sh", word], capture_output=True)
    return word if lookup.returncode else ""
