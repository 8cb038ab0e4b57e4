#!/usr/bin/env python3
"""RWX: guess three different digits in 23 tries or fewer.

A wrong guess gets a hint: an R for each right digit in its place, an X for each
right digit in another place, or a lone W if no digit is right. The fewer the
tries, the higher the score, and the five best scores are kept.

options:
  --coach        show how many targets fit the hints, and a good guess
  --pretty       space the text out, and colour the hints unless NO_COLOR is set
  --scores FILE  keep the scores in FILE instead of high_scores.txt
  --seed N       draw the same targets every time; N is any whole number
  --help         show this help
"""

from __future__ import annotations

import io
import json
import math
import os
import pickletools
import random
import re
import shutil
import stat
import sys
import unicodedata
from collections import Counter
from contextlib import suppress
from itertools import count, permutations
from typing import NamedTuple, TextIO

try:
    import fcntl
except ImportError:  # Windows, where the score file has no lock
    fcntl = None  # type: ignore[assignment]

Code = str  # three different digits: a target or a guess
Hints = dict[Code, str]  # the wrong guesses so far, each with its hint


class Entry(NamedTuple):
    name: str
    score: float


Table = list[Entry]  # best first

DIGITS = "0123456789"
CODE_LENGTH = 3
MAX_TRIES = 23
TOP_SCORE = 10_000
LOWEST_SCORE = 1_000
SCORE_DECAY = 0.9
NAME_LENGTH = 3
TABLE_SIZE = 5

BANNER = r"""
 _______     __        __     __    __
|   _   |   \  \  /\  /  /   \  \  /  /
|  |_| _|    \  \/  \/  /     \  \/  /
|  |\  \      \        /      /  /\  \
|__| \__\      \__/\__/      /__/  \__\

----Welcome to the RWX Game!----
Your aim is to guess the target, consisting
of 3 digits from 0-9

R | One or more R's means you have a correct character in the right place
W | means all the characters are in your guess are wrong
X | One or more X's means you have a correct character, but in the wrong place"""
FAREWELL = "-----Thank you for playing!-----"


# --- The rules ---


def is_digits(text: str) -> bool:
    return text.isascii() and text.isdigit()


def refusal(guess: str) -> str:
    """What is wrong with a guess, or "" if it counts as a try."""
    if len(guess) != CODE_LENGTH or not is_digits(guess):
        return "Invalid guess! Please enter 3 digits from 0-9"
    if len(set(guess)) != CODE_LENGTH:
        return "Invalid guess! The 3 digits must be unique"
    return ""


def hint(guess: Code, target: Code) -> str:
    """Every R comes before any X, so the hint gives no position away."""
    placed = sum(guessed == wanted for guessed, wanted in zip(guess, target))
    shared = len(set(guess).intersection(target))
    return "R" * placed + "X" * (shared - placed) or "W"


def score_for(tries: int) -> float:
    """Each wrong guess costs a tenth of what is left."""
    return round(max(TOP_SCORE * SCORE_DECAY ** (tries - 1), LOWEST_SCORE), 2)


def as_name(text: str) -> str:
    """The text in capitals if it is three letters, of any script, or else ""."""
    letters = unicodedata.normalize("NFC", text)
    capitals = unicodedata.normalize("NFC", letters.upper())  # may be longer: ß gives SS
    is_valid = all(len(form) == NAME_LENGTH and form.isalpha() for form in (letters, capitals))
    return capitals if is_valid else ""


def earns_place(score: float, table: Table) -> bool:
    """A tie with the last place of a full table is not enough."""
    return len(table) < TABLE_SIZE or score > table[-1].score


def ranked(entries: list[Entry]) -> Table:
    """The best five names, each with its best score. Of equal scores the earlier stays above."""
    best: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda entry: -entry.score):
        best.setdefault(entry.name, entry)
    return list(best.values())[:TABLE_SIZE]


def table_text(table: Table) -> str:
    """The table as it is both shown and saved."""
    return "".join(f"{name}: {score:.2f} points\n" for name, score in table)


# --- The dialogue ---


def play(rng: random.Random, scores: HighScores, style: Style, coached: bool) -> None:
    """Play games until the player has had enough."""
    while True:
        print(style.banner())
        score = play_game(draw_target(rng), style, coached)
        scores.load()
        if score and earns_place(score, scores.table):
            style.gap()
            ask_name(score, scores)
            print("____Top Scores____")
            print(table_text(scores.table), end="")
        style.gap()
        if not ask_play_again():
            print(FAREWELL)
            return


def draw_target(rng: random.Random) -> Code:
    """Built on random(), the one method that a seed repeats on every Python version."""
    pool = list(DIGITS)
    return "".join(pool.pop(int(rng.random() * len(pool))) for _ in range(CODE_LENGTH))


def play_game(target: Code, style: Style, coached: bool) -> float | None:
    """Play one game, and return its score if it is won."""
    hints: Hints = {}
    for tries in range(1, MAX_TRIES + 1):
        style.gap()
        if coached:
            print(coach_line(hints))
        guess = ask_guess()
        if guess == target:
            score = score_for(tries)
            taken = "1 try" if tries == 1 else f"{tries} tries"
            print("Congratulations!")
            print(f"{target} was the correct answer!")
            print(f"You guessed the correct answer in {taken} and scored {score:.2f} points.")
            return score
        if tries < MAX_TRIES:
            hints[guess] = hint(guess, target)
            print(f"Your guess, {guess}, was incorrect")
            print(f"Your current hint is: {style.paint(hints[guess])}")
    print("Sorry, the game is now over.")
    print(f"The correct answer was {target}, but you didn't guess it in {MAX_TRIES} attempts.")
    return None


def ask_guess() -> Code:
    while reason := refusal(guess := ask("Please enter a guess: ")):
        print(reason)
    return guess


def ask_name(score: float, scores: HighScores) -> None:
    """Ask until the score is entered under a name."""
    while True:
        name = as_name(ask("Please enter a 3 character name: "))
        if not name:
            print("Invalid name! Please enter a 3 letter name")
        elif scores.enter(Entry(name, score)):
            return
        else:
            print("Invalid name! Name already exists")


def ask_play_again() -> bool:
    while True:
        answer = ask("Would you like to play again (Y/N)? ")
        if answer in ("y", "Y", "n", "N"):
            return answer in ("y", "Y")


# ==================================================================================================
# Those are all the rules and the dialogue. They call on a few things below: `ask` reads an answer,
# `Style` lays out the text, `coach_line` advises, and `HighScores` keeps the table in its file.
# ==================================================================================================


# --- The look ---

COLOURS = {"R": "\x1b[32m", "X": "\x1b[33m", "W": "\x1b[31m"}  # green, yellow, red
COLOUR_OFF = "\x1b[0m"


def is_terminal(stream: TextIO | None) -> bool:
    """IDLE's streams say that they are terminals, but have no descriptor."""
    try:
        return stream is not None and os.isatty(stream.fileno())
    except OSError:
        return False


class Style:
    """The published look, or with --pretty the same words spaced out and coloured."""

    def __init__(self, pretty: bool) -> None:
        self.pretty = pretty
        is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        self.colour = pretty and is_terminal(sys.stdout) and not is_plain

    def banner(self) -> str:
        """The published banner has lost its runs of spaces, so by default ours does too."""
        squeezed = (" ".join(line.split()) for line in BANNER.splitlines() if line)
        return BANNER.removeprefix("\n") if self.pretty else "\n".join(squeezed)

    def paint(self, letters: str) -> str:
        return "".join(COLOURS[c] + c for c in letters) + COLOUR_OFF if self.colour else letters

    def gap(self) -> None:
        if self.pretty:
            print()


# --- The coach ---


def best_guess(hints: Hints) -> tuple[int, Code]:
    """How many targets fit the hints, and the guess whose hint will tell the most."""
    codes = ["".join(digits) for digits in permutations(DIGITS, CODE_LENGTH)]
    fits = codes
    for guess, given in hints.items():
        fits = [target for target in fits if hint(guess, target) == given]
    # One untried digit is as good as another, so weigh only the guesses that take them in order.
    drop_tried = str.maketrans("", "", "".join(hints))
    untried = DIGITS.translate(drop_tried)
    guesses = [code for code in codes if untried.startswith(code.translate(drop_tried))]
    return len(fits), min(guesses, key=lambda guess: (doubt_after(guess, fits), guess not in fits))


def doubt_after(guess: Code, fits: list[Code]) -> int:
    """Lowest for the guess that splits the targets most evenly: entropy, in whole numbers."""
    outcomes = Counter(hint(guess, target) for target in fits)
    return math.prod(size**size for size in outcomes.values())


def coach_line(hints: Hints) -> str:
    fitting, guess = best_guess(hints)
    targets = "1 target fits" if fitting == 1 else f"{fitting} targets fit"
    return f"Coach: {targets}, try {guess}"


# --- The score file: reading it as people save it ---

SCORE_FILE = "high_scores.txt"
LARGEST_FILE_KIB = 64
SEPARATORS = ":,; \t\N{NO-BREAK SPACE}"
PADDING = SEPARATORS + "\"'\u2018\u2019\u201c\u201d\ufeff"  # quotes, and a joined file's mark
THOUSANDS_MARKS = ",.' \u2019\N{NO-BREAK SPACE}\N{THIN SPACE}\N{NARROW NO-BREAK SPACE}"
PICKLE_STARTS = (b"(dp0", b"(dp1", b"}q", b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
TITLE = r"\D*|\W*top\W*[0-9]{1,2}\b\D*"  # no digit, or such as Top 5


class Row(NamedTuple):
    """From a score file, unchecked."""

    where: str
    name: str
    score: str


def read_file(path: str) -> bytes:
    """The bytes of a score file. A missing one is empty."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise ValueError("it is not a regular file")
    except FileNotFoundError:
        return b""
    with open(path, "rb") as file:
        data = file.read(LARGEST_FILE_KIB * 1024 + 1)
    if len(data) > LARGEST_FILE_KIB * 1024:
        raise ValueError(f"it is over {LARGEST_FILE_KIB} KiB")
    return data


def text_lines(data: bytes) -> list[str]:
    """The lines of UTF-8 or UTF-16 text. A byte that is neither spoils only its own line."""
    data = data.lstrip(b"\0")  # as a crash can leave them; they would pass for UTF-16
    return re.split("\r\n?|\n", data.decode(json.detect_encoding(data), "replace"))


def text_rows(data: bytes) -> list[Row]:
    """Each line that is not blank, cut at the first separator."""
    rows = []
    for number, padded in enumerate(text_lines(data), start=1):
        if line := padded.strip().strip(PADDING):
            name, gap, rest = re.findall(f"([^{SEPARATORS}]*)([{PADDING}]*)(.*)", line)[0]
            score = rest.lower().removesuffix("points").strip(PADDING)
            rows.append(Row(f"line {number}", name.strip(PADDING), columns_apart(score, gap)))
    return rows


def columns_apart(score: str, gap: str) -> str:
    """Outside quotes, the mark that follows a name separates numbers too: DAD,8100,3 has two."""
    if not gap or gap[-1] not in SEPARATORS:  # it ends in the score's opening quote
        return score
    marks = gap.replace(" ", "") or " "
    return re.sub(f"(?<=[0-9])[{marks}](?=[0-9])", " and ", score)


def pickle_rows(data: bytes) -> list[Row]:
    """The pairs in a pickled dict, as jleg13/COSC110_Python_assignment saves its scores.

    Loading a pickle runs it. This only lists its instructions, and keeps their values.
    """
    plain = {"str", "bytes_or_str", "float", "int", "int_or_bool"}
    framing = {"PROTO", "FRAME", "MARK", "PUT", "BINPUT", "MEMOIZE", "SETITEM", "SETITEMS", "STOP"}
    try:
        steps = [(op, value) for op, value, _ in pickletools.genops(data) if op.name not in framing]
    except ValueError:
        raise ValueError("it is a damaged pickle") from None
    made = [op.stack_after[-1].name if op.stack_after else "" for op, _ in steps]
    if made[:1] != ["dict"] or not plain.issuperset(made[1:]) or len(steps[1:]) % 2:
        raise ValueError("it is a pickle of something other than names and scores")
    pairs = zip(steps[1::2], steps[2::2])
    return [
        Row(
            f"entry {number}", str(name), f"{score:.2f}" if isinstance(score, float) else str(score)
        )
        for number, ((_, name), (_, score)) in enumerate(pairs, start=1)
    ]


def parse_score(text: str) -> float:
    """A score written as 8100, 8100.00, 8100,00, 8,100.00, 8.100,00 or 8 100."""
    point = max(".,", key=text.rfind)  # whichever comes last
    whole, fraction = text.rsplit(point, 1) if point in text else (text, "0")
    if len(whole) > 4 and whole[-4] in THOUSANDS_MARKS.replace(point, ""):
        whole = whole[:-4] + whole[-3:]
    if not (is_digits(whole) and is_digits(fraction)) or float(f"{whole}.{fraction}") > TOP_SCORE:
        raise ValueError(f"'{text:.20}' is not a score from 0 to {TOP_SCORE}")
    if len(whole) <= 3 and len(fraction) == 3 and not whole.startswith("0"):
        raise ValueError(f"'{text}' is ambiguous: the '{point}' could mark thousands or decimals")
    return round(float(f"{whole}.{fraction}"), 2)


def parse_table(data: bytes) -> tuple[Table, list[str], bool]:
    """A file's table, a note on each row skipped, and whether the table is all that it holds."""
    is_pickle = data.startswith(PICKLE_STARTS)
    rows = pickle_rows(data) if is_pickle else text_rows(data)
    entries, notes = [], []
    for index, (where, name, score) in enumerate(rows):
        if index == 0 and not is_pickle and re.fullmatch(TITLE, f"{name} {score}", re.I):
            continue  # a title or a column header
        try:
            if "\N{REPLACEMENT CHARACTER}" in name + score:
                raise ValueError("it is not UTF-8 text")
            if not as_name(name):
                raise ValueError(f"'{name:.20}' is not a 3 letter name")
            entries.append(Entry(as_name(name), parse_score(score)))
        except ValueError as cause:
            notes.append(f"{where} skipped: {cause}")
    table = ranked(entries)
    return table, notes, len(table) == len(rows) and not is_pickle


# --- The score file: saving it so that nothing is lost ---


class FolderLock:
    """Makes the players who share a score file take turns, inside a `with` block.

    The lock is on the folder because every save replaces the file itself.
    """

    def __init__(self, path: str) -> None:
        self.folder = os.path.dirname(path)
        self.descriptor: int | None = None

    def __enter__(self) -> None:
        if fcntl:
            self.descriptor = os.open(self.folder, os.O_RDONLY)
            with suppress(OSError):  # some network shares have no locks
                fcntl.flock(self.descriptor, fcntl.LOCK_EX)

    def __exit__(self, *_: object) -> None:
        if self.descriptor is not None:
            os.close(self.descriptor)


def copy_access(source: str, path: str) -> None:
    """Give a file another's group, owner, mode and access list, as far as we are allowed."""
    wanted = os.stat(source)
    with suppress(OSError, AttributeError):  # only root can give a file away; Windows has no chown
        os.chown(path, -1, wanted.st_gid)
        os.chown(path, wanted.st_uid, -1)
    with suppress(OSError):  # some drives have no modes
        shutil.copystat(source, path)


def write_new_file(path: str, data: bytes, like: str) -> None:
    """Create a file whole, or not at all. It never replaces another."""
    file = open(path, "xb")  # noqa: SIM115 (if this fails, there is nothing of ours to remove)
    try:
        with file:
            if os.path.exists(like):
                copy_access(like, path)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        os.remove(path)
        raise


def back_up(path: str, data: bytes) -> None:
    """Keep the bytes under the first free name of FILE.bak, FILE.bak.2, ..."""
    names = (f"{path}.bak.{number}" if number > 1 else f"{path}.bak" for number in count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    write_new_file(backup, data, like=path)
    warn(f"{path}: the old contents are kept in {backup}")


def replace_file(path: str, data: bytes) -> None:
    """Write beside the file, then rename: at every moment it is wholly old or wholly new."""
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        write_new_file(draft, data, like=path)
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.remove(draft)


class HighScores:
    """The table, kept in step with its file for as long as the file can be used."""

    def __init__(self, path: str, make_folder: bool = False) -> None:
        self.path = path
        self.make_folder = make_folder
        self.table: Table = []
        self.in_memory = False
        self.notes_given: set[str] = set()

    def load(self) -> None:
        """Catch up with what other players have saved."""
        if not self.in_memory:
            try:
                self.adopt(read_file(os.path.realpath(self.path)))
            except (OSError, ValueError) as error:
                self.give_up("read", error)

    def enter(self, entry: Entry) -> bool:
        """Add an entry, unless its name is taken."""
        if not self.in_memory:
            try:
                return self.save(entry)
            except (OSError, ValueError) as error:
                self.give_up("save", error)
        if entry.name in dict(self.table):
            return False
        self.table = ranked([*self.table, entry])
        return True

    def save(self, entry: Entry) -> bool:
        """Lock, read again, merge and write, unless the name is taken."""
        real_path = os.path.realpath(self.path)  # a symbolic link stays a link
        if self.make_folder:
            os.makedirs(os.path.dirname(real_path), exist_ok=True)
        with FolderLock(real_path):
            old_data = read_file(real_path)
            is_whole = self.adopt(old_data)
            if entry.name in dict(self.table):
                return False
            if earns_place(entry.score, self.table):  # others may have done better meanwhile
                if os.path.exists(real_path) and not os.access(real_path, os.W_OK):
                    raise ValueError("it is read-only")
                if not is_whole:
                    back_up(self.path, old_data)
                table = ranked([*self.table, entry])
                replace_file(real_path, table_text(table).encode())
                self.table = table
        return True

    def adopt(self, data: bytes) -> bool:
        """Take the table from a file's bytes, and say whether it is all that they hold."""
        self.table, notes, is_whole = parse_table(data)
        for note in notes:
            if note not in self.notes_given:
                warn(f"{self.path}: {note}")
        self.notes_given.update(notes)
        return is_whole

    def give_up(self, action: str, error: Exception) -> None:
        cause = error.strerror if isinstance(error, OSError) else error
        warn(f"{self.path}: cannot {action} the scores: {cause}. They will last for this run only.")
        self.in_memory = True


def find_scores(options: Options, installed: bool) -> HighScores:
    """The installed command is run from anywhere, so it has a file of its own to fall back on."""
    if "--scores" in options or not installed or os.path.lexists(SCORE_FILE):
        return HighScores(options.get("--scores", SCORE_FILE))
    data_home = os.environ.get("XDG_DATA_HOME", "")
    if not os.path.isabs(data_home):
        data_home = os.path.expanduser("~/.local/share")
    return HighScores(os.path.join(data_home, "rwxgame", SCORE_FILE), make_folder=True)


# --- Starting the game ---


def run(options: Options, installed: bool) -> None:
    """Play as the options say, and take leave of a player who stops early."""
    rng = random.Random(int(options["--seed"]) if "--seed" in options else None)
    scores = find_scores(options, installed)
    try:
        scores.load()  # any trouble with the file is reported before a score depends on it
        play(rng, scores, Style("--pretty" in options), coached="--coach" in options)
    except (EOFError, KeyboardInterrupt) as stop:
        print(f"\n{FAREWELL}")
        if isinstance(stop, KeyboardInterrupt):
            raise


# --- Input, options and endings (alike in all three games) ---

Options = dict[str, str]

USAGE = "usage: RWXGame.py [--coach] [--pretty] [--scores FILE] [--seed N]"
FLAG_OPTIONS = ["--coach", "--pretty"]
VALUE_OPTIONS = ["--scores", "--seed"]
LONGEST_LINE = 10_000
INTERRUPTED, READER_GONE = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def ask(prompt: str) -> str:
    """One answer, trimmed. Unlike input(), this always prompts on stdout and has a limit."""
    print(prompt, end="", flush=True)
    try:
        line = sys.stdin.readline(LONGEST_LINE + 1) if sys.stdin else ""
    except OSError:  # the terminal has gone
        line = ""
    if not line:
        raise EOFError
    if len(line.removesuffix("\n")) > LONGEST_LINE:
        raise failure(f"a line of input is over {LONGEST_LINE} characters")
    return line.strip()


def warn(message: str) -> None:
    """Print one line on stderr, if there is one, with any control characters spelled out."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)
    try:
        if sys.stderr:
            print(shown, file=sys.stderr)
    except OSError:
        silence(sys.stderr.fileno())


def silence(descriptor: int) -> None:
    """Disconnect a broken stream, so that Python does not try it again on the way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def failure(cause: str, status: int = 1) -> SystemExit:
    """Say why the program must stop, and return the exception that stops it."""
    warn(f"RWXGame.py: {cause}")
    return SystemExit(status)


def bad_option(cause: str) -> SystemExit:
    warn(USAGE)
    return failure(cause, status=2)


def is_whole_number(text: str) -> bool:
    """An optional sign, then ASCII digits. int() alone would also take 1_2 and other scripts."""
    return bool(re.fullmatch("[+-]?[0-9]+", text))


def read_options(arguments: list[str]) -> Options:
    """By hand, because argparse's messages differ between Python versions and ours must not."""
    options = {}
    words = iter(arguments)
    for word in words:
        name, equals, value = word.partition("=")
        if word in ("-h", "--help"):
            print(f"{USAGE}\n\n{__doc__}", end="")
            raise SystemExit
        if name in VALUE_OPTIONS:
            value = value if equals else next(words, "")
            if not value or value.startswith("--"):
                raise bad_option(f"{name} needs a value")
        elif word not in FLAG_OPTIONS:
            raise bad_option(f"unknown option {word}")
        if name == "--seed" and not is_whole_number(value):
            raise bad_option(f"--seed needs a whole number, not {value}")
        options[name] = value
    return options


def main(installed: bool = False) -> int:
    """Run the game, and turn every way of ending into an exit status."""
    if sys.stdout is None:
        raise failure("cannot write the output: it is closed")
    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    with suppress(AttributeError):  # an early Python has no limit to lift
        sys.set_int_max_str_digits(0)  # a number of any length is still a number
    try:
        run(read_options(sys.argv[1:]), installed)
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        silence(sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return READER_GONE
        raise failure(f"cannot write the output: {error.strerror}") from None
    return 0


def installed_main() -> int:
    """The rwxgame command."""
    return main(installed=True)


if __name__ == "__main__":
    sys.exit(main())
