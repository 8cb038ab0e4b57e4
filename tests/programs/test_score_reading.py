"""A score file is read as people really save it."""

import os
import pickle

import pytest

import RWXGame as rwx
from helpers import TARGET, as_child, in_process, typed

TABLE = [("DAD", 8100.0), ("ZOË", 5904.9)]
CLEAN = "DAD: 8100.00 points\nZOË: 5904.90 points\n"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        ("", "utf-8"),
        ("\ufeff", "utf-8"),
        ("\ufeff", "utf-16-le"),
        ("\ufeff", "utf-16-be"),
    ],
)
def test_any_encoding_and_line_end_reads_the_same(mark, encoding, end):
    data = (mark + CLEAN.replace("\n", end)).encode(encoding)
    assert rwx.parse_table(data) == (TABLE, [], True)


@pytest.mark.parametrize(
    "line",
    [
        "dad:8100",
        "  DAD : 8100.0 POINTS  ",
        "DAD,8100.00",
        "DAD;8100,00",
        'DAD,"8100,00"',
        "DAD\t8100",
        "DAD    8100points",
        "DAD\u00a08100",
        '"DAD","8,100.00"',
        "'DAD';'8.100,00'",
        "\u201cDAD\u201d: \u20188100\u2019",
        '"DAD: 8100.00 points"',
        "DAD: 8 100,00",
        "DAD: 8\u202f100",
        "DAD: 8\u2009100",
        "DAD: 8\u00a0100",
        "DAD: 8'100.00",
        "DAD: 8\u2019100.00",
        ",DAD,8100.00,points,,",
        "DAD: 8100.001",
        "\ufeffDAD: 8100",
    ],
)
def test_loose_spelling_reads_the_same_in_any_order_among_blank_rows(line):
    data = f'\nzoe\u0308 5904.9\n \t\n,,\n"";""\n{line}'.encode()
    assert rwx.parse_table(data) == (TABLE, [], True)


@pytest.mark.parametrize(
    ("text", "score"),
    [("0", 0), ("10000", 10000), ("10,000.00", 10000), ("0.126", 0.13), ("999,5", 999.5)],
)
def test_any_score_from_0_to_10000_is_read(text, score):
    assert rwx.parse_score(text) == score


@pytest.mark.parametrize("text", ["1X000", "1X000.00", "8X5", ",100.00"])
def test_only_a_real_mark_between_digits_marks_thousands_or_decimals(text):
    with pytest.raises(ValueError, match="is not a score"):
        rwx.parse_score(text)


@pytest.mark.parametrize(
    "title",
    [
        "____Top Scores____",
        "name,score",
        "\nsep=;",
        "(draft)",
        "Top 5",
        "== TOP 10 ==",
        "Top-5 scores:",
    ],
)
def test_a_first_line_with_no_digit_or_such_as_top_5_is_a_title(title):
    assert rwx.parse_table(f"{title}\n{CLEAN}".encode()) == (TABLE, [], False)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("MUMMY: 100", "'MUMMY' is not a 3 letter name"),
        ("BOB100", "'BOB100' is not a 3 letter name"),
        ("A" * 99 + ": 100", f"'{'A' * 20}' is not a 3 letter name"),
        ("BOB", "'' is not a score from 0 to 10000"),
        ("BOB: " + "9" * 5000, f"'{'9' * 20}' is not a score from 0 to 10000"),
        *(
            (f"BOB: {text}", f"'{text}' is not a score from 0 to 10000")
            for text in [
                "-1",
                "10000.01",
                "nan",
                "1e3",
                "1_000",
                "٨١٠٠",
                "8,100,00",
                "8 10",
                "1x000",
            ]
        ),
        ("BOB,8100,3", "'8100 and 3' is not a score from 0 to 10000"),
        ("BOB,3,8100", "'3 and 8100' is not a score from 0 to 10000"),
        ('"BOB",8,100.00', "'8 and 100.00' is not a score from 0 to 10000"),
        ("BOB 3 810", "'3 and 810' is not a score from 0 to 10000"),
        ("BOB: 8.100", "'8.100' is ambiguous: the '.' could mark thousands or decimals"),
        ("BOB: 100,000", "'100,000' is ambiguous: the ',' could mark thousands or decimals"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_skipped_with_its_number_and_cause(line, cause):
    data = f"{CLEAN}\n{line}\n".encode()
    assert rwx.parse_table(data) == (TABLE, [f"line 4 skipped: {cause}"], False)


@pytest.mark.parametrize("line", [b"Scores 2026", b"B0B", b"BOB: \x81 1"])
def test_a_bad_first_line_with_a_digit_is_no_title(line):
    table, notes, _ = rwx.parse_table(line + b"\n" + CLEAN.encode())
    assert table == TABLE
    assert [note[:14] for note in notes] == ["line 1 skipped"]


@pytest.mark.parametrize(("line", "score"), [("TOP: 5.00 points", 5), ("top 5000", 5000)])
def test_a_player_named_top_is_no_title(line, score):
    assert rwx.parse_table(line.encode()) == ([("TOP", score)], [], True)


def test_damage_to_one_line_spares_the_others():
    assert rwx.parse_table((CLEAN + "X").encode("utf-16")[:-1])[0] == TABLE
    assert rwx.parse_table(b"DAD\xa08100\n" + "ZOË 5904.9".encode())[0] == TABLE[1:]


def test_a_repeated_name_keeps_its_best_score():
    assert rwx.parse_table(f"dad: 1\n{CLEAN}Dad: 2".encode()) == (TABLE, [], False)


@pytest.mark.parametrize("protocol", range(6))
@pytest.mark.parametrize(
    ("scores", "table"),
    [
        ({}, []),
        ({"DAD": 8100.0}, TABLE[:1]),
        ({"zoË": 5904.900000000001, "DAD": 8100}, TABLE),
        ({"LOW": 1.234, "BIG": 1}, [("LOW", 1.23), ("BIG", 1)]),
    ],
)
def test_a_pickled_dict_is_read_as_data(scores, table, protocol):
    assert rwx.parse_table(pickle.dumps(scores, protocol)) == (table, [], False)


def test_a_pickle_from_python_2_is_read():
    assert rwx.parse_table(b"(dp1\nS'DAD'\np2\nF8100\ns.")[0] == TABLE[:1]


def test_a_bad_entry_in_a_pickle_is_skipped():
    table, notes, _ = rwx.parse_table(pickle.dumps({"BOB": float("nan"), "DAD": 8100.0}))
    assert table == TABLE[:1]
    assert notes == ["entry 1 skipped: 'nan' is not a score from 0 to 10000"]


@pytest.mark.parametrize(
    "data",
    [
        pickle.dumps(["DAD", 8100.0]),
        pickle.dumps({"DAD": [8100.0]}),
        pickle.dumps({"DAD": None}),
        pickle.dumps({None: 8100.0}),
        pickle.dumps({("DAD", 1): 2}),
        b"(dp0\nVDAD\n.",
        b"\x80\x04.",
    ],
)
def test_any_other_pickle_is_refused(data):
    with pytest.raises(ValueError, match="something other than names and scores"):
        rwx.parse_table(data)


def test_nothing_named_in_a_pickle_is_called(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    data = pickle.dumps({"DAD": Trap()})
    (tmp_path / "s").write_bytes(data)
    result = in_process(rwx, ["--seed", 1, "--scores", tmp_path / "s"], typed(TARGET, "ann", "n"))
    assert "cannot read the scores" in result.err
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"s": data}


def test_a_file_of_exactly_64_kib_is_read(tmp_path):
    data = CLEAN.encode().ljust(65536)
    (tmp_path / "s").write_bytes(data)
    assert rwx.read_file(tmp_path / "s") == data


def huge(path):
    with path.open("wb") as file:
        file.truncate(1 << 32)


@pytest.mark.parametrize(
    ("create", "cause"),
    [
        (lambda path: path.write_bytes(b"\n" * 65537), "it is over 64 KiB"),
        (huge, "it is over 64 KiB"),
        (os.mkfifo, "it is not a regular file"),
        (lambda path: path.symlink_to("/dev/zero"), "it is not a regular file"),
        (lambda path: path.symlink_to(path), "Too many levels of symbolic links"),
        (lambda path: path.write_bytes(b"\x80\x04\x8e" + b"\x7f" * 8), "it is a damaged pickle"),
    ],
)
def test_an_unreadable_file_gets_one_warning_and_is_left_alone(tmp_path, create, cause):
    path = tmp_path / "high_scores.txt"
    create(path)
    before = path.lstat()
    keys = typed(TARGET, "ann", "n")
    result = as_child("RWXGame.py --seed 1", tmp_path, keys, "ulimit -v 200000; exec GAME")
    assert result.status == 0
    assert "____Top Scores____\nANN: 10000.00 points\nWould" in result.out
    warning = f"high_scores.txt: cannot read the scores: {cause}. They will last for this run only."
    assert result.err == warning + "\n"
    assert (path.lstat().st_ino, path.lstat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert list(tmp_path.iterdir()) == [path]


def test_a_name_in_a_code_page_costs_its_row_and_is_kept_in_the_backup(tmp_path):
    old = "DAD: 8100\nЖЕН: 7000\n".encode("cp1251") + "ZOË: 5904.9\n".encode()
    (path := tmp_path / "scores").write_bytes(old)
    result = in_process(rwx, ["--seed", 1, "--scores", path], typed(TARGET, "ann", "n"))
    assert "line 2 skipped: it is not UTF-8 text" in result.err
    assert path.read_text("utf-8") == "ANN: 10000.00 points\n" + CLEAN
    assert (tmp_path / "scores.bak").read_bytes() == old


@pytest.mark.parametrize("zeros", [1, 2, 3, 4, 512])
def test_zero_bytes_at_the_start_cost_no_row(zeros):
    assert rwx.parse_table(bytes(zeros) + CLEAN.encode())[:2] == (TABLE, [])


def test_a_row_that_zero_bytes_have_cut_into_is_said_to_be_skipped():
    table, notes, is_whole = rwx.parse_table(bytes(8) + b"00.00 points\n" + CLEAN.encode())
    assert (table, len(notes), is_whole) == (TABLE, 1, False)
