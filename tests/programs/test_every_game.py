"""What holds for every script in programs/. A new game is found here without being named."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import PATIENCE
from referee.transcripts.format import read, split_command, transcripts_in
from referee.transcripts.run_folder import environment
from tools.checkout import PROGRAMS, ROOT, TRANSCRIPTS

every_script = pytest.mark.parametrize(
    "script", sorted(path.name for path in PROGRAMS.glob("*.py"))
)
# What a transcript cannot cause: a broken stream, a huge input, a file's mode. Each has a test
# of its own, in test_endings.py, test_darkroom.py or test_score_saving.py.
BEYOND_TRANSCRIPTS = """\
cannot write the output: No space left on device
cannot write the output: it is closed
a line of input is over 10000 characters
it is over 64 KiB
it is read-only
"""
SPEAKERS = {"print", "ask", "warn", "failure", "bad_option", "ValueError"}


def messages(source):
    """A pattern for each line of text in a program: any string with words, or that is printed."""
    nodes = list(ast.walk(ast.parse(source)))
    calls = [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) in SPEAKERS]
    spoken = {argument for call in calls for argument in call.args}
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    pieces = {piece for node in nodes if isinstance(node, ast.JoinedStr) for piece in node.values}
    for node in nodes:
        if node in docstrings or node in pieces:
            continue
        if isinstance(node, ast.JoinedStr):
            text = "".join(p.value if isinstance(p, ast.Constant) else "\0" for p in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            text = node.value
        else:
            continue
        for line in text.split("\n"):
            if re.search("[A-Za-z]", line) and (" " in line or node in spoken):
                yield ".+".join(map(re.escape, line.split("\0")))


def unshown(source, shown):
    return [pattern for pattern in messages(source) if not re.search(pattern, shown)]


@every_script
def test_every_message_is_shown(script):
    shown = [BEYOND_TRANSCRIPTS]
    for transcript in map(read, transcripts_in(TRANSCRIPTS)):
        if split_command(transcript.command).program == script:
            shown += [line.printed for line in transcript.dialogue]
            shown += [row for screen in transcript.screens for row in screen.rows]
    assert unshown((PROGRAMS / script).read_text("utf-8"), "\n".join(shown)) == []


def test_a_message_that_nothing_shows_is_found():
    source = '"""A docstring."""\nprint("Bye")\nwarn(f"{n} lives left")\nTEXT = "Well done"'
    assert unshown(source, "Bye\n3 lives left\nWell done") == []
    assert len(unshown(source, "3 lives")) == 3


@every_script
def test_a_script_copied_alone_plays_and_importing_it_starts_nothing(tmp_path, script):
    def run(*argv):
        env = {**environment(), "PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
        done = subprocess.run(
            argv, cwd=tmp_path, env=env, input=b"n\n", capture_output=True, timeout=PATIENCE
        )
        assert done.returncode == 0 and b"Traceback" not in done.stderr
        return done.stdout

    shutil.copy(PROGRAMS / script, tmp_path)
    played = run(f"./{script}", "--seed", "1")
    # -S hides every package that is not in the standard library.
    assert run(sys.executable, "-S", script, "--seed", "1") == played != b""
    assert run(sys.executable, "-S", "-c", f"import {Path(script).stem}") == b""


@every_script
def test_a_script_is_installed_as_a_command(script):
    commands = (ROOT / "pyproject.toml").read_text().partition("[project.scripts]")[2]
    assert re.search(rf'^[\w-]+ = "{Path(script).stem}:\w+"$', commands, re.MULTILINE)
