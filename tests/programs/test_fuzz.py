"""Properties that hold for any input. `make fuzz` tries far more examples than `make test`."""

import re
import tempfile
from contextlib import contextmanager
from decimal import Decimal
from functools import cache
from itertools import count
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

import darkroom
import models
import RWXGame
import shutbox
import strategies as some
from helpers import FEW, MANY, TARGET, as_child, in_process, read_until, typed
from referee.terminal.driver import Terminal
from tools.checkout import launch

EXTRAS = {shutbox: ["--coach"], RWXGame: ["--coach", "--pretty"], darkroom: ["--trail"]}
every_game = pytest.mark.parametrize("game", EXTRAS, ids=lambda game: game.__name__)


@pytest.fixture(scope="module", autouse=True)
def chances_worked_out_once():
    with mock.patch.object(shutbox, "win_chances", cache(shutbox.win_chances)):
        yield


@contextmanager
def scratch_file(data):
    """A fresh folder for each example: a fixture would be shared between them."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file")
        path.write_bytes(data)
        yield path


def is_safe(text):
    return not re.search("[\0-\x09\x0b-\x1f\x7f-\x9f]", text) and "Traceback" not in text


class Table:
    """Where a model plays: it draws the answers, and notes what the program should print."""

    def __init__(self, draw, wild):
        self.draw = draw
        self.wild = wild  # whether any line may be typed, and not just sensible ones
        self.printed = {"out": "", "err": ""}
        self.answers = []  # each with its prompt, and how much had been printed by then
        self.length = self.choose([60, 30, 10, 3, 0])

    def choose(self, choices):
        return choices[self.draw(st.integers(0, len(choices) - 1))]

    def say(self, text):
        self.printed["out"] += text + "\n"

    def ask(self, prompt, sensible):
        while True:
            self.printed["out"] += prompt
            if len(self.answers) == self.length:
                raise EOFError
            if self.wild and self.choose([False, False, False, True]):
                line = self.draw(some.lines)
            else:
                line = str(self.choose(sensible)).encode()
            self.answers.append((line, prompt, len(self.printed["out"])))
            if not (refused := refusal(prompt, line)):
                return line.decode().strip()
            self.printed[refused[0]] += refused[1]

    def keys(self):
        return b"".join(line + b"\n" for line, _, _ in self.answers)


def refusal(prompt, line):
    return models.refusal(prompt, line.decode(errors="replace").strip())


def score_file(top):
    return "".join(f"{name}: {score} points\n" for name, score in top).encode()


@contextmanager
def modelled(game, draw, wild):
    """A game that the model has played: its options, its table, and its file afterwards."""
    note("If a message was changed on purpose, change the model's copy in tests/models.py too.")
    table, seed = Table(draw, wild), draw(some.seeds)
    if game is shutbox:
        models.shutbox(table, seed)
        options, before, after = ["--seed", seed], b"", b""
    elif game is RWXGame:
        top = [(name, Decimal(score).scaleb(-2)) for name, score in draw(some.tables)]
        before = score_file(top)
        models.rwx(table, seed, top)
        options, after = ["--seed", seed, "--scores", Path], score_file(top)
    else:
        rows = draw(some.rooms())
        models.darkroom(table, rows)
        before = after = "\n".join(rows).encode()
        options = ["--room", Path]
    with scratch_file(before) as path:
        yield [path if option is Path else option for option in options], table
        assert path.read_bytes() == after


@every_game
@MANY
@given(data=st.data())
def test_the_program_agrees_with_the_model_on_any_answers(game, data):
    with modelled(game, data.draw, wild=True) as (options, table):
        assert in_process(game, options, table.keys()) == (0, *table.printed.values())


def patient_game(seed):
    """The model's Shut the Box, played with sensible answers to its end."""
    table = Table(lambda places: 0, wild=False)
    table.length = None
    models.shutbox(table, seed)
    return table


@FEW
@given(some.seeds)
def test_a_game_that_is_won_agrees_with_the_model(start):
    seed = next(seed for seed in count(start) if "You win!" in patient_game(seed).printed["out"])
    table = patient_game(seed)
    assert in_process(shutbox, ["--seed", seed], table.keys()) == (0, *table.printed.values())


@every_game
@FEW
@given(data=st.data())
def test_a_child_process_agrees_with_the_model(game, data):
    with modelled(game, data.draw, wild=True) as (options, table):
        command = " ".join([f"{game.__name__}.py", *map(str, options)])
        assert as_child(command, tempfile.gettempdir(), table.keys()) == (
            0,
            *table.printed.values(),
        )


@every_game
@MANY
@given(data=st.data())
def test_invalid_answers_anywhere_are_refused_and_change_nothing(game, data):
    with modelled(game, data.draw, wild=False) as (options, table):
        keys, expected, done = b"", {"out": "", "err": ""}, 0
        for answer, prompt, printed in table.answers:
            expected["out"] += table.printed["out"][done:printed]
            done = printed
            for line in data.draw(st.lists(some.lines, max_size=2)):
                if refused := refusal(prompt, line):
                    keys += line + b"\n"
                    expected[refused[0]] += refused[1]
                    expected["out"] += prompt
            keys += answer + b"\n"
        expected["out"] += table.printed["out"][done:]
        assert in_process(game, options, keys) == (0, *expected.values())


@every_game
@FEW
@given(data=st.data())
def test_the_extras_add_only_coaching_and_spacing(game, data):
    def words(text):
        return [line.split() for line in re.sub("Coach: .*\n", "", text).splitlines() if line]

    with modelled(game, data.draw, wild=True) as (options, table):
        status, out, err = in_process(game, options + EXTRAS[game], table.keys())
        assert (status, words(out), err) == (0, words(table.printed["out"]), table.printed["err"])


def check_ending(result, keys):
    too_long = any(len(line) > 10_000 for line in keys.decode(errors="replace").split("\n"))
    assert result.status == int(too_long)
    assert is_safe(result.out + result.err)


@every_game
@MANY
@given(seed=some.seeds, keys=some.inputs, extras=st.booleans())
def test_any_bytes_on_stdin_end_cleanly(game, seed, keys, extras):
    with scratch_file(b"") as path:
        options = ["--seed", seed, *EXTRAS[game] * extras, *["--scores", path] * (game is RWXGame)]
        check_ending(in_process(game, options, keys), keys)


@every_game
@FEW
@given(seed=some.seeds, keys=some.inputs)
def test_any_bytes_end_a_child_process_cleanly(game, seed, keys):
    with scratch_file(b"") as path:
        check_ending(as_child(f"{game.__name__}.py --seed {seed}", path.parent, keys), keys)


@settings(MANY, max_examples=MANY.max_examples * 3)
@given(some.score_files)
def test_any_score_file_is_survived_and_nothing_in_it_is_lost(data):
    with scratch_file(data) as path:
        result = in_process(RWXGame, ["--seed", 1, "--scores", path], typed(TARGET, "new", "n"))
        assert result.status == 0 and is_safe(result.out + result.err)
        assert all(line.startswith(f"{path}: ") for line in result.err.splitlines())
        if data not in [file.read_bytes() for file in path.parent.iterdir()]:
            old, new = (RWXGame.parse_table(file)[0] for file in (data, path.read_bytes()))
            assert result.err == ""
            assert [entry for entry in new if entry != ("NEW", 10000)] == old[:4]


@MANY
@given(some.tables, st.text(st.characters(categories=["L"]), min_size=3, max_size=3))
def test_a_score_table_reads_back_the_same(entries, letters):
    table = [(name, score / 100) for name, score in entries]
    if (name := RWXGame.as_name(letters)) and name not in dict(table):
        table = [(name, 10000.0), *table[:4]]
    assert RWXGame.parse_table(RWXGame.table_text(table).encode()) == (table, [], True)


@settings(MANY, max_examples=MANY.max_examples * 8)
@given(
    score=st.integers(0, 10000).map(str) | some.hundredths.map(lambda n: f"{n / 100:.2f}"),
    other=st.integers(0, 999).map("{:03}".format) | st.integers(0, 10000).map(str),
    mark=st.sampled_from([",", ", ", ";", ":", "\t", " ", "  ", "\xa0"]),
    quotes=st.sampled_from(["{}", '"{}"', "'{}'"]),
    is_score_first=st.booleans(),
)
def test_a_row_with_a_further_column_is_never_read_as_another_score(
    score, other, mark, quotes, is_score_first
):
    cells = ["DAD", score, other] if is_score_first else ["DAD", other, score]
    table, notes, is_whole = RWXGame.parse_table(mark.join(map(quotes.format, cells)).encode())
    assert (table, len(notes), is_whole) == ([], 1, False)


@settings(MANY, max_examples=MANY.max_examples * 3)
@given(some.room_files)
def test_any_room_file_is_played_or_refused_in_one_line(data):
    with scratch_file(data) as path:
        status, out, err = in_process(darkroom, ["--room", path], b"rrddlluu\n")
    assert is_safe(out + err)
    if status == 0:
        assert err == "" and darkroom.LEGEND in out
    else:
        assert (status, out) == (2, "")
        assert re.fullmatch(f"darkroom.py: {re.escape(str(path))}: .+\n", err)


@MANY
@given(some.rooms() | some.seeds, st.text("udlr"))
def test_the_map_in_a_report_reads_back_as_the_same_room(source, moves):
    def play(option, value):
        out = in_process(darkroom, [option, value], typed(moves)).out
        return re.sub(r".*--seed \S+\n", "", out)

    with scratch_file(b"") as path:
        if isinstance(source, int):
            first = play("--seed", source)
        else:
            path.write_text("\n".join(source))
            first = play("--room", path)
        path.write_text("\n".join(re.findall("# .* #$", first, re.MULTILINE)))
        assert play("--room", path) == first


@contextmanager
def full_screen(draw, rows):
    options = draw(st.sampled_from(["", " --trail"]))
    term = draw(st.sampled_from(["linux", "xterm", "vt100"]))
    with scratch_file("\n".join(rows).encode()) as path:
        argv, env = launch(f"TERM={term} darkroom.py --room file{options}")
        with Terminal(argv, env, path.parent) as terminal:
            read_until(terminal, darkroom.KEYS_LINE)
            yield terminal


ARROWS = [f"\x1b{form}{letter}" for form in "[O" for letter in "ABCD"]
OTHER_KEYS = [*"udlrABCD5 \r\té山\x00\x7f", "\x1bOQ", "\x1b[15~", "\x1b[1;2A", "\x1b[[B", "\x1bx"]


@FEW
@given(st.data(), some.rooms(), st.lists(st.sampled_from(ARROWS) | st.sampled_from(OTHER_KEYS)))
def test_the_full_screen_agrees_with_the_model_whatever_other_keys_are_pressed(data, rows, keys):
    table = Table(data.draw, wild=False)
    table.ask = lambda *_: "".join(key for key in keys if key in ARROWS) + "q"
    models.darkroom(table, rows)
    with full_screen(data.draw, rows) as terminal:
        terminal.press("".join(keys) + "q")
        report = table.printed["out"][table.printed["out"].index("# #") :]
        assert read_until(terminal, None).endswith(report)


@FEW
@given(st.data(), some.rooms(), some.lines | st.binary(max_size=100))
def test_any_bytes_on_the_full_screen_end_cleanly(data, rows, keys):
    handled_by_the_terminal = b"\x03\x0f\x11\x13\x16\x19\x1a\x1c"  # signals and flow control
    with full_screen(data.draw, rows) as terminal:
        terminal.press(keys[:200].translate(None, handled_by_the_terminal) + b"\x04")
        output = read_until(terminal, None)
        assert terminal.status() == 0 and darkroom.LEGEND in output and "Traceback" not in output
