"""What keeps the referee's tests quick. Most of their time goes on starting Python."""

import io
import os
import sys
from contextlib import redirect_stdout, suppress
from functools import cache
from unittest import mock

import pytest

from helpers import referee_command, write_files
from referee.command.check import run
from referee.confinement import readable
from referee.confinement.variables import answer_to
from referee.submissions.build import Submission
from referee.submissions.languages import COMPILE_PYTHON
from referee.transcripts import capture


@cache
def answer_in(environment, command):
    return answer_to(command)


def remembered_answer(command):
    return answer_in(frozenset(os.environ.items()), tuple(command))


@pytest.fixture(scope="session", autouse=True)
def warm_referee(tmp_path_factory):
    """Mark a small class in this process, so that its forks need not load and probe all again."""
    case = "It says two.\n== run a.py\n== dialogue\nTwo: 2\n== status 0"
    folder = write_files(tmp_path_factory.mktemp("warm"), {"ex/a.txt": case, "a.py": "print(3)"})
    for size in 1, 2:
        argv, env = referee_command("check", folder / "ex", *[folder / "a.py"] * size)
        remembering = mock.patch.object(readable, "answer_to", remembered_answer)
        with (
            mock.patch.dict(os.environ, env, clear=True),
            redirect_stdout(io.StringIO()),
            remembering,
        ):
            assert run(argv[3:]) == 1


@pytest.fixture(autouse=True)
def fewer_starts(request, monkeypatch):
    """Spare a test the runs that it is not about, unless it is marked `every_start`.

    A recording is proved by 4 runs and not 23. A Python program that compiles here is not compiled
    again by a child; one that does not compile still is. Python is asked for its folders once.
    For each of these shortcuts, some test with the mark fails if the real thing is broken.
    """
    build = Submission.build

    def build_unless_it_compiles(submission, argv, folder, failure=""):
        with suppress(SyntaxError, ValueError):
            if COMPILE_PYTHON in argv and os.path.samefile(argv[0], sys.executable):
                return compile((folder / argv[-1]).read_bytes(), "", "exec")
        return build(submission, argv, folder, failure)

    if not request.node.get_closest_marker("every_start"):
        monkeypatch.setattr(Submission, "build", build_unless_it_compiles)
        monkeypatch.setattr(readable, "answer_to", remembered_answer)
        monkeypatch.setattr(capture, "PROOFS", 1)
        monkeypatch.setattr(capture, "OTHER_HOURS", capture.OTHER_HOURS[:1])
        monkeypatch.setattr(capture, "OTHER_DAYS", capture.OTHER_DAYS[:1])
