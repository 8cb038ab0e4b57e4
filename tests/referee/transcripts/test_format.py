"""A transcript reads the same however an editor saves it, and any bytes get a clear answer."""

import codecs
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import strategies as some
from helpers import MANY
from referee.transcripts.format import (
    DialogueLine,
    Malformed,
    Transcript,
    append,
    parse,
    printed_lines,
    read,
    render,
    transcripts_in,
)
from tools.checkout import TRANSCRIPTS

PATH = Path("case.txt")
TEXT = """\
Café.

== run cafe.py
== prompt "Size? "
== before my menu.txt
tea
== dialogue
Size?\x20
== text "Total: \\n"
== typed "2"
== status 0
"""
MORE = settings(MANY, max_examples=MANY.max_examples * 4)


def trimmed(text):
    return re.sub(r"[ \t]+$", "", text, flags=re.MULTILINE)


def test_each_kind_of_line_is_read():
    transcript = parse(TEXT, PATH)
    assert transcript.dialogue == [
        DialogueLine("Size? ", ""),
        DialogueLine("Total: "),
        DialogueLine("", "2"),
    ]
    assert transcript.before == {"my menu.txt": "tea\n"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        trimmed(TEXT),
        TEXT[:-1],
        TEXT + "\n \n",
    ],
    ids=["CRLF", "CR", "trimmed", "no last line end", "blank last lines"],
)
def test_a_transcript_reads_the_same_however_it_is_saved(tmp_path, encoding, text):
    (tmp_path / "case.txt").write_bytes(text.encode(encoding))
    assert read(tmp_path / "case.txt") == parse(TEXT, PATH)


@pytest.mark.parametrize("start", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_byte_that_is_not_utf8_is_refused_with_its_line(tmp_path, start, end):
    data = TEXT.replace("\n", end).encode().replace(b"tea", b"\xe9")
    (tmp_path / "case.txt").write_bytes(start + data)
    with pytest.raises(Malformed, match=r"case\.txt:6: .*save it as UTF-8"):
        read(tmp_path / "case.txt")


def test_every_transcript_is_written_back_as_it_was_read_and_survives_trimming():
    paths = transcripts_in(TRANSCRIPTS)
    assert len(paths) > 90
    for path in paths:
        assert parse(trimmed(render(read(path))), PATH) == read(path)
        answers = parse(trimmed(path.read_text("utf-8")), PATH).answers
        assert answers == [answer.rstrip() for answer in read(path).answers]


PIECES = [
    "> ",
    ">",
    "a",
    " ",
    "\t",
    "== ",
    "== status 1",
    '"',
    "\\",
    "\x1b",
    "␛",
    "^C",
    "é",
    "\x85",
]
answers = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
texts = st.lists(st.sampled_from([*PIECES, "\n", "\n", "\r"]), max_size=6).map("".join)


@MORE
@given(st.lists(st.tuples(texts, answers), max_size=4), texts, texts)
def test_any_play_is_written_so_that_it_reads_back_even_when_trimmed(turns, last, file):
    transcript = Transcript("Any play.", "a.py", after={"out/a b": file})
    for printed, typed in [*turns, (last, None)]:
        for line in printed_lines(printed):
            append(transcript.dialogue, line)
        if typed is not None:
            append(transcript.dialogue, DialogueLine("", typed, is_ended=typed != "^C"))
    text = render(transcript)
    assert parse(text, PATH) == parse(trimmed(text), PATH) == transcript


headings = st.sampled_from(
    [*TEXT.splitlines(), "== screen", "== keys up", "== window 9x9", '== text "\\ud800"']
)
shuffled = st.lists(headings | st.text(max_size=5), max_size=12).map("\n".join)


@MORE
@given(st.binary() | some.damaged(some.saved(st.just(TEXT) | shuffled)))
def test_any_bytes_give_a_transcript_or_a_message_with_a_line(data):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "case.txt").write_bytes(data)
        try:
            assert render(read(Path(folder, "case.txt"))).encode()
        except Malformed as error:
            assert re.search(r"case\.txt:[1-9]\d*: \S", str(error)) and str(error).isprintable()


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "case.txt").open("w") as file:
        file.truncate(10**12)
    with pytest.raises(Malformed, match=r"case\.txt:1: a transcript holds at most 64 MB"):
        read(tmp_path / "case.txt")


@pytest.mark.parametrize("date", ["2026-02-30", "29.12.2026", "0001-01-01"])
def test_a_date_reads_back_and_a_bad_one_is_refused_with_its_line(date):
    dated = parse(TEXT + "== date 2026-12-29", PATH)
    assert str(dated.date) == "2026-12-29" and parse(render(dated), PATH) == dated
    with pytest.raises(Malformed, match=r"case\.txt:12: "):
        parse(f"{TEXT}== date {date}", PATH)
