"""What people really type and save, and worse, for Hypothesis."""

import pickle

from hypothesis import strategies as st

NEAR_MISSES = [
    *["", " ", "\t", "\r", "0", "-0", "+3", "10", "-1", "2.0", "1e1", "0x2", "1_2", "--2", "2 3"],
    *["²³¹", "١٢٣", "１２３", "½", "12", "1234", "122", "1 2 3", "12a", "O12", "9" * 5000],
    *[
        "ab",
        "abcd",
        "a1c",
        "ßßß",
        "ǰab",
        "e\u0301va",
        "a\u200bb",
        "\u202eabc",
        "yes",
        "no",
        "n",
        "ｙ",
    ],
    *[
        "upp",
        "u p",
        "north",
        "up,down",
        "q",
        "exit",
        "Where",
        "help",
        "?",
        "where up",
        "\x1b",
        "\x1b[",
        "\x1b[1;5A",
        "\x1b[2J",
    ],
    *["\x00", "\x07", "\x7f", "\x9b", "\ufeff1", "{0}", "%s", "__import__('os')", "$(true)"],
    "Please enter a guess: 123",
]

# One line, without its line end.
lines = st.one_of(
    st.sampled_from(NEAR_MISSES).map(str.encode),
    st.integers(-2, 12).map(lambda number: str(number).encode()),
    st.text("0123456789", min_size=2, max_size=4).map(str.encode),
    st.text(st.characters(categories=["L", "M", "N"]), min_size=2, max_size=4).map(str.encode),
    st.text(max_size=8).map(str.encode),
    st.binary(max_size=8),
).map(lambda line: line.replace(b"\n", b""))

# All of stdin: pasted lines with any line ends, raw bytes, or lines around the length limit.
inputs = st.one_of(
    st.builds(bytes.join, st.sampled_from([b"\n", b"\r\n", b"\r"]), st.lists(lines, max_size=12)),
    st.binary(),
    st.builds(bytes.__mul__, st.sampled_from([b"1", b"r", b" ", b"\0"]), st.integers(9999, 10002)),
)

seeds = st.integers(-(2**70), 2**70)
names = st.text(st.sampled_from("ABCDEZÉŠŒЖΩ山"), min_size=3, max_size=3) | st.just("TOP")
hundredths = st.integers(0, 1_000_000) | st.sampled_from([1_000_000, 900_000, 810_000, 100_000])
# Names with their scores in hundredths, best first.
tables = st.dictionaries(names, hundredths, max_size=5).map(
    lambda table: sorted(table.items(), key=lambda entry: -entry[1])
)


@st.composite
def rooms(draw):
    """The rows of a room, with its border."""
    width, height = draw(st.integers(2, 6)), draw(st.integers(1, 4))
    floor = width * height - 2
    cells = draw(st.lists(st.sampled_from(".....WT#P"), min_size=floor, max_size=floor))
    for symbol in "SE":
        cells.insert(draw(st.integers(0, len(cells))), symbol)
    inside = ["".join(cells[row * width :][:width]) for row in range(height)]
    return [f"#{row}#" for row in ["#" * width, *inside, "#" * width]]


@st.composite
def damaged(draw, files):
    """A file with a piece replaced, which may be no piece at all."""
    data = draw(files)
    cut = draw(st.integers(0, len(data)))
    return data[:cut] + draw(lines) + data[cut + draw(st.integers(0, 4)) :]


def saved(texts):
    encodings = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
    return st.builds(str.encode, texts, encodings, st.just("replace"))


score_rows = st.builds(
    "{}{}{}".format,
    names | st.sampled_from(NEAR_MISSES),
    st.sampled_from([": ", ",", ";", "\t", " ", '","']),
    st.text("0189.,' ", max_size=8) | st.floats().map(str) | st.integers(0, 10000),
)
pickles = st.builds(
    pickle.dumps,
    st.dictionaries(names | st.text(max_size=4), st.floats() | st.integers() | st.lists(st.none())),
    st.integers(0, 5),
)
whole_score_files = saved(st.lists(score_rows, max_size=8).map("\n".join)) | pickles
score_files = whole_score_files | damaged(whole_score_files) | st.binary()
room_files = (
    damaged(saved(rooms().map("\n".join))) | saved(st.text("SEPWT#.@se \r\n")) | st.binary()
)
