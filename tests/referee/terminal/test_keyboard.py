"""The one reader of what the teacher types."""

import os

from referee.terminal.keyboard import read_line


def test_a_line_that_has_begun_to_be_read_is_not_lost(monkeypatch):
    reading, writing = os.pipe()
    os.write(writing, b"first\nsecond\n")
    os.close(writing)
    gives_up = iter([False, True, False, False]).__next__
    with open(reading) as pipe:
        monkeypatch.setattr("sys.stdin", pipe)
        assert [read_line(gives_up) for _ in range(4)] == ["first\n", None, "second\n", ""]
