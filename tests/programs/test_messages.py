"""Every message that a game can print is shown by a transcript, or else by a named test."""

import ast
import inspect
import re

import pytest
import test_darkroom
import test_endings
import test_score_saving

from referee.transcripts.checkout import PROGRAMS, TRANSCRIPTS
from referee.transcripts.format import read

# The tests of what a transcript cannot cause: a broken stream, a huge input, a file's mode.
BEYOND_TRANSCRIPTS = [
    test_endings.test_output_that_cannot_be_written_gets_one_line_and_status_1,
    test_endings.test_an_endless_line_is_refused_in_bounded_memory,
    test_darkroom.test_a_bad_room_is_refused_before_play,
    test_score_saving.test_a_failed_save_leaves_the_old_table_whole,
]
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


@pytest.mark.parametrize(
    ("script", "folder"),
    [("shutbox.py", "shutbox"), ("RWXGame.py", "rwx"), ("darkroom.py", "darkroom")],
)
def test_every_message_is_shown(script, folder):
    shown = list(map(inspect.getsource, BEYOND_TRANSCRIPTS))
    for transcript in map(read, (TRANSCRIPTS / folder).glob("*.txt")):
        shown += [line.printed for line in transcript.dialogue]
        shown += [row for screen in transcript.screens for row in screen.rows]
    assert unshown((PROGRAMS / script).read_text("utf-8"), "\n".join(shown)) == []


def test_a_message_that_nothing_shows_is_found():
    source = '"""A docstring."""\nprint("Bye")\nwarn(f"{n} lives left")\nTEXT = "Well done"'
    assert unshown(source, "Bye\n3 lives left\nWell done") == []
    assert len(unshown(source, "3 lives")) == 3
