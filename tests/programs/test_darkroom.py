"""The rules of Dark Room, its random rooms and its room files."""

import hashlib
import os
import random
import re
from collections import Counter

import pytest

import darkroom
from helpers import EXAMPLE_ROOM, after, as_child, in_process, typed


@pytest.mark.parametrize(
    ("cell", "air", "left", "used", "ending"),
    [
        (".", 2, 1, 1, ""),
        (".", 1, 0, 1, darkroom.SUFFOCATED),
        ("#", 1, 0, 1, darkroom.SUFFOCATED),
        ("W", 12, 1, 11, ""),
        ("W", 5, 0, 5, darkroom.SUFFOCATED),
        ("T", 1, 20, 1, ""),
        ("P", 1, 0, 1, darkroom.FELL),
    ],
)
def test_a_move_pays_then_applies_the_cell_then_checks_the_air(cell, air, left, used, ending):
    game = after("right", f"ES{cell}", air)
    assert (game.air_left, game.air_used, game.ending) == (left, used, ending)


def test_nothing_changes_a_game_that_has_ended():
    assert after("left right quit", "ES.").report() == after("left", "ES.").report()


@pytest.mark.parametrize(
    ("room", "close"),
    [
        ("SE", True),
        ("SWE", True),
        ("S.\n#E", True),
        ("S..E", False),
        ("S#E\n...", False),
        ("SPE", False),
    ],
)
def test_close_means_two_moves_by_a_real_path(room, close):
    assert after("", room).is_close() is close


@pytest.mark.parametrize(
    ("line", "moves"),
    [
        ("", []),
        ("UP d\tLeftright", ["up", "down", "left", "right"]),
        ("ququit", ["quit", "up", "quit"]),
        ("\x1b[A\x1bOB \x1bOC\x1b[D", ["up", "down", "right", "left"]),
    ],
)
def test_a_line_holds_any_number_of_moves(line, moves):
    assert darkroom.parse_moves(line) == moves


@pytest.mark.parametrize("word", ["upp", "dow", "r,r", "\x1b", "[A", "\x1bXA", "qupit", "x" * 99])
def test_anything_else_refuses_the_line(word):
    with pytest.raises(ValueError, match=re.escape(f"'{word[:20]}' ")):
        darkroom.parse_moves(f"up {word}")


def spread(cells, origin, reach):
    """The cells within some moves of the origin."""
    found, edge = {origin}, {origin}
    for _ in range(reach):
        near = {(r + i, c + j) for r, c in edge for i, j in [(0, 1), (1, 0), (0, -1), (-1, 0)]}
        edge = (near & cells) - found
        found |= edge
    return found


@pytest.fixture(scope="module")
def rooms():
    return [darkroom.generate_all(random.Random(seed)) for seed in range(200)]


def test_a_random_room_has_one_of_each_place_and_four_straight_walls(rooms):
    lengths = set()
    for room in rooms:
        rows = ["".join(row) for row in room]
        assert rows[0] == rows[-1] == "#" * 32 and len(rows) == 17
        assert all(re.fullmatch("#.{30}#", row) for row in rows)
        inside = [row[1:-1] for row in rows[1:-1]]
        counts = Counter("".join(inside))
        assert [counts[symbol] for symbol in "SEPWT"] == [1] * 5
        walls = re.findall("##+", " ".join([*inside, *map("".join, zip(*inside))]))
        assert len(walls) == 4 and sum(map(len, walls)) == counts["#"]
        lengths.update(map(len, walls))
    assert lengths == {3, 4, 5}


def test_the_exit_and_tank_of_a_random_room_are_in_reach_and_the_exit_is_not_close(rooms):
    for room in rooms[:40]:
        places = {symbol: darkroom.find(room, symbol) for symbol in "SET"}
        safe = {(r, c) for r, row in enumerate(room) for c, s in enumerate(row) if s not in "#P"}
        assert places["E"] not in spread(safe, places["S"], 2)
        assert {places["E"], places["T"]} <= spread(safe, places["S"], 55)


@pytest.mark.parametrize(
    ("room", "fair"),
    [
        ("TS..E", True),
        ("TS.E", False),
        ("TS.PE", False),
        ("T#S..E", False),
        ("S..ET", False),
    ],
)
def test_a_room_is_fair_only_if_the_tank_and_a_distant_exit_can_be_reached(room, fair):
    assert darkroom.is_fair(darkroom.parse_room(room.encode())) is fair


def test_a_seed_keeps_its_room_for_ever(rooms):
    # Players keep seeds, so this digest of the first release's rooms must never change.
    assert hashlib.sha256(repr(rooms).encode()).hexdigest()[:16] == "09e119331e2fed38"


def test_the_seed_in_the_report_gives_the_same_room_again():
    first = in_process(darkroom, [], b"q")
    assert in_process(darkroom, ["--seed", first.out.split()[-1]], b"q") == first


def test_unseeded_rooms_hardly_ever_repeat():
    # Among a billion seeds, two repeats in 40 games are a chance of under 1 in 10**12.
    assert len({in_process(darkroom, [], b"q").out for _ in range(40)}) >= 39


def test_line_mode_plays_where_curses_is_missing(tmp_path):
    (tmp_path / "curses.py").write_text("raise ImportError")
    result = as_child("PYTHONPATH=. darkroom.py --seed 1", tmp_path, typed("u", "q"))
    assert result == in_process(darkroom, ["--plain", "--seed", 1], typed("u", "q"))


@pytest.mark.parametrize(
    "data",
    [
        EXAMPLE_ROOM.lower().encode(),
        EXAMPLE_ROOM.replace("\n", "\r\n").encode("utf-8-sig"),
        EXAMPLE_ROOM.replace("\n", "\r").encode(),
        ("\ufeff" + EXAMPLE_ROOM).encode("utf-16-le"),
        ("\ufeff" + EXAMPLE_ROOM).encode("utf-16-be"),
        " \t\u00a0".join(EXAMPLE_ROOM).encode(),
        EXAMPLE_ROOM.replace("\n", "\n\n").replace(".", "@").encode(),
        b"S.W..#E\n.#.T...\n...P...",
        EXAMPLE_ROOM.encode().ljust(65536),
        *(bytes(zeros) + EXAMPLE_ROOM.encode() for zeros in (1, 2, 512)),
    ],
    ids=range(12),
)
def test_a_room_as_people_save_it_reads_the_same(data):
    assert darkroom.parse_room(data) == [list(row) for row in EXAMPLE_ROOM.split()]


@pytest.mark.parametrize("room", ["#.##\n#SE#\n####", "####\n.SE#\n####", "####\n#SE#\n##.#"])
def test_one_gap_in_the_outermost_cells_adds_a_border(room):
    assert len(darkroom.parse_room(room.encode())) == 5


def open_room(width, height):
    return "\n".join(["SE".ljust(width, "."), *["." * width] * (height - 1)]).encode()


def test_the_largest_room_is_37_by_18():
    room = darkroom.parse_room(open_room(37, 18))
    assert (len(room[0]), len(room)) == (39, 20)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the room has no start (S)"),
        (b"SEe", "line 1: a second exit (E)"),
        (b"SE\n\n...", "line 3: 3 cells, but the first row has 2"),
        (b"SE\x1b", "line 1: unknown symbol '\\x1b'; use S E P W T # . @"),
        (b"SE\xff", "line 1: unknown symbol '\ufffd'; use S E P W T # . @"),
        ("\u017fE".encode(), "line 1: unknown symbol '\u017f'; use S E P W T # . @"),
        (
            open_room(37, 19),
            "the room is too large: 37 by 19 cells inside, and the limit is 37 by 18",
        ),
        (b"SE".ljust(65537), "it is over 64 KiB"),
    ],
    ids=range(8),
)
def test_a_bad_room_is_refused_before_play(tmp_path, data, cause):
    path = tmp_path / "room"
    path.write_bytes(data)
    assert in_process(darkroom, ["--room", path]) == (2, "", f"darkroom.py: {path}: {cause}\n")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("huge", "it is over 64 KiB"),
        ("pipe", "it is not a regular file"),
        ("/dev/zero", "it is not a regular file"),
    ],
)
def test_an_endless_room_is_refused_in_bounded_memory(tmp_path, name, cause):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(1 << 32)
    os.mkfifo(tmp_path / "pipe")
    result = as_child(f"darkroom.py --room {name}", tmp_path, shell="ulimit -v 200000; exec GAME")
    assert result == (2, "", f"darkroom.py: {name}: {cause}\n")
