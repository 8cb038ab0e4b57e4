#!/usr/bin/env python3
"""Dark Room: find the exit before your 120 minutes of air run out.

The arrow keys move, a minute for each stroke, and q quits. Hidden in the dark
are walls, a waterhole that costs 10 more minutes, an air tank that gives 20,
and a bottomless pit. The @ changes colour within two moves of the exit.

options:
  --plain      play by typing lines such as "up up left" or "uul"; there,
               "where" tells your place and "help" explains, both for free
  --trail      on the full screen, mark the cells visited and the walls struck
  --room FILE  play a room drawn in a text file, like the map at a game's end
  --seed N     play the same random room every time; N is any whole number
  --help       show this help
"""

from __future__ import annotations

import io
import json
import os
import random
import re
import signal
import stat
import sys
import time
from contextlib import suppress
from itertools import combinations, product
from typing import TextIO

try:
    import curses
    import termios
except ImportError:  # Windows, where the game is played in lines
    curses = None  # type: ignore[assignment]

Cell = tuple[int, int]  # row and column, from the border's top left corner
Room = list[list[str]]  # the symbol on each cell, border included
Move = str  # a key of STEPS, or QUIT

STARTING_AIR = 120
MOVE_COST = 1
WATERHOLE_COST = 10
TANK_AIR = 20
CLOSE_MOVES = 2

ROOM_HEIGHT, ROOM_WIDTH = 15, 30  # inside the border
WALL_COUNT = 4
WALL_LENGTHS = range(3, 6)
SEED_COUNT = 10**9  # to choose from when the player gives no seed

START, EXIT, PIT, WATERHOLE, TANK, WALL, FLOOR, PLAYER = SYMBOLS = tuple("SEPWT#.@")
LEGEND = "S start  E exit  P pit  W waterhole  T air tank  # wall  @ you"
ESCAPED = "You found the exit. You are free!"
FELL = "You fell into the bottomless pit."
SUFFOCATED = "You ran out of air."
GAVE_UP = "You gave up."
PROMPT = "Move (up, down, left, right or q): "
HELP = f"""\
Type up, down, left or right, or their first letters. A line may hold several.
Each takes a minute of air, even into a wall. A waterhole costs {WATERHOLE_COST} more.
A tank gives {TANK_AIR} minutes. A pit is fatal. You are told when the exit is close.
These are free: where tells your place, help or ? shows this, and q quits."""

STEPS = {"up": (-1, 0), "down": (1, 0), "right": (0, 1), "left": (0, -1)}
QUIT = "quit"
ESCAPE, CTRL_D = "\x1b", "\x04"
# A terminal sends an arrow key in one of two forms, such as ESC [ A or ESC O A.
ARROWS = {ESCAPE + form + key: move for form in "[O" for key, move in zip("ABCD", STEPS)}


# --- The rules ---


def symbol_at(room: Room, cell: Cell) -> str:
    row, column = cell
    return room[row][column]


def is_wall(room: Room, cell: Cell) -> bool:
    """A wall cannot be crossed. The border is a wall too."""
    return symbol_at(room, cell) == WALL


def is_waterhole(room: Room, cell: Cell) -> bool:
    """A waterhole costs extra air on every entry."""
    return symbol_at(room, cell) == WATERHOLE


def is_tank(room: Room, cell: Cell) -> bool:
    """A tank gives air, the first time that it is found."""
    return symbol_at(room, cell) == TANK


def is_pit(room: Room, cell: Cell) -> bool:
    """A pit loses the game."""
    return symbol_at(room, cell) == PIT


def is_exit(room: Room, cell: Cell) -> bool:
    """The exit wins the game."""
    return symbol_at(room, cell) == EXIT


def find(room: Room, symbol: str) -> Cell:
    """Where a symbol first stands."""
    return next((row, line.index(symbol)) for row, line in enumerate(room) if symbol in line)


def step(cell: Cell, move: Move) -> Cell:
    down, right = STEPS[move]
    return cell[0] + down, cell[1] + right


def moves_from(room: Room, origin: Cell) -> dict[Cell, int]:
    """The fewest moves to each cell that can be reached alive."""
    moves = {origin: 0}
    queue = [origin]
    for cell in queue:  # it grows as we go, nearest cells first
        for neighbour in (step(cell, move) for move in STEPS):
            if not (neighbour in moves or is_wall(room, neighbour) or is_pit(room, neighbour)):
                moves[neighbour] = moves[cell] + 1
                if not is_exit(room, neighbour):  # nobody walks on past the exit
                    queue.append(neighbour)
    return moves


class Game:
    """A game in progress. It changes only through make()."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.moves_to_exit = moves_from(room, find(room, EXIT))
        self.player = find(room, START)
        self.touched = {self.player}  # the cells visited and the walls struck
        self.air_left = STARTING_AIR
        self.air_used = 0
        self.message = "You are in a dark, sealed room. Find the exit before the air runs out."
        self.ending = ""

    def make(self, move: Move) -> None:
        """Pay a minute, apply the cell, then end the game if no air is left."""
        if self.ending:
            return
        self.message = ""
        if move == QUIT:
            self.ending = GAVE_UP
            return
        self.breathe(MOVE_COST)
        cell = step(self.player, move)
        if is_wall(self.room, cell):
            self.message = "Ouch! You walked into a wall."
        else:
            self.enter(cell)
        self.touched.add(cell)
        if self.air_left == 0 and not self.ending:
            self.ending = SUFFOCATED

    def enter(self, cell: Cell) -> None:
        self.player = cell
        if is_waterhole(self.room, cell):
            self.breathe(WATERHOLE_COST)
            self.message = f"Splash! The waterhole costs you {WATERHOLE_COST} extra minutes of air."
        elif is_tank(self.room, cell) and cell not in self.touched:
            self.air_left += TANK_AIR
            self.message = f"You found an air tank with {TANK_AIR} more minutes of air."
        elif is_pit(self.room, cell):
            self.ending = FELL
        elif is_exit(self.room, cell):
            self.ending = ESCAPED

    def breathe(self, minutes: int) -> None:
        minutes = min(minutes, self.air_left)
        self.air_left -= minutes
        self.air_used += minutes

    def is_close(self) -> bool:
        """Whether a real path of at most two moves leads to the exit."""
        return self.player in self.moves_to_exit and self.moves_to_exit[self.player] <= CLOSE_MOVES

    def status(self) -> str:
        return f"Air left: {self.air_left}." + (" The exit is close." if self.is_close() else "")

    def whereabouts(self) -> str:
        row, column = self.player
        height, width = len(self.room) - 2, len(self.room[0]) - 2
        return f"You are in row {row} of {height}, column {column} of {width}."

    def report(self) -> str:
        """The room with the lights on, and how the game ended."""
        room = [list(line) for line in self.room]
        if symbol_at(room, self.player) == FLOOR:
            put(room, self.player, PLAYER)
        air = f"Air used: {self.air_used}. Air left: {self.air_left}."
        lines = [*map(" ".join, room), LEGEND, self.message, self.ending, air]
        return "\n".join(line for line in lines if line)


# --- The dialogue ---


def play(game: Game, display: Lines | FullScreen) -> None:
    """The one loop that runs the game, in both modes."""
    with display:
        while not game.ending:
            move = display.next_move(game)
            if move:
                game.make(move)


class Lines:
    """Line mode: the player types moves, and each gets a line in reply."""

    def __init__(self) -> None:
        self.typed: list[Move] = []  # not made yet
        self.has_news = True  # of the start, or of the last move

    def __enter__(self) -> None:
        """Lines need no setting up."""

    def __exit__(self, *_: object) -> None:
        """Nor any clearing away."""

    def next_move(self, game: Game) -> Move | None:
        """Tell what the last move did, then take the next, asking for more if need be."""
        if self.has_news:
            print(news(game))
        self.typed = self.typed or ask_moves(game)
        self.has_news = bool(self.typed)
        return self.typed.pop(0) if self.typed else None


def news(game: Game) -> str:
    """The opening has a line of its own. A move's message shares one with the status."""
    between = " " if game.air_used else "\n"
    return f"{game.message}{between}{game.status()}".lstrip()


def ask_moves(game: Game) -> list[Move]:
    """The moves in one answer. A question has none, and nor has a line that is refused."""
    answer = ask(PROMPT)
    if answer.lower() == "where":
        print(game.whereabouts())
    elif answer.lower() in ("help", "?"):
        print(HELP)
    else:
        try:
            return parse_moves(answer)
        except ValueError as reason:
            warn(str(reason))
    return []


def parse_moves(line: str) -> list[Move]:
    """The moves in a line, spaced or not. Anything else in it is a ValueError."""
    names = [*STEPS, QUIT]
    spellings = {spelling: move for move in names for spelling in (move, move[0])}
    spellings.update((keys.lower(), move) for keys, move in ARROWS.items())
    moves = []
    for word in line.split():
        parts = re.findall("|".join(map(re.escape, spellings)), word.lower())
        if "".join(parts) != word.lower():
            raise ValueError(f"'{word:.20}' is not a move, so that line was ignored.")
        moves += [spellings[part] for part in parts]
    return moves


# --- Random rooms (the order of the draws is fixed: a seed keeps its room for ever) ---


def generate_all(rng: random.Random) -> Room:
    """Place the walls and every special place at random. If the room is unfair, start again."""
    walls = [random_wall(rng) for _ in range(WALL_COUNT)]
    if any(are_touching(*pair) for pair in combinations(walls, 2)):
        return generate_all(rng)
    room = with_border([[FLOOR] * ROOM_WIDTH for _ in range(ROOM_HEIGHT)])
    for wall in walls:
        for cell in wall:
            put(room, cell, WALL)
    floor = [cell for cell in cells(room) if not is_wall(room, cell)]
    for symbol in START, EXIT, PIT, WATERHOLE, TANK:
        put(room, floor.pop(random_below(rng, len(floor))), symbol)
    return room if is_fair(room) else generate_all(rng)


def random_below(rng: random.Random, limit: int) -> int:
    """Built on random(), the one method that a seed repeats on every Python version."""
    return int(rng.random() * limit)


def random_wall(rng: random.Random) -> list[Cell]:
    length = WALL_LENGTHS[random_below(rng, len(WALL_LENGTHS))]
    height, width = (length, 1) if random_below(rng, 2) else (1, length)
    top = 1 + random_below(rng, ROOM_HEIGHT - height + 1)
    left = 1 + random_below(rng, ROOM_WIDTH - width + 1)
    return list(product(range(top, top + height), range(left, left + width)))


def are_touching(wall: list[Cell], other: list[Cell]) -> bool:
    """Walls that touch, even at a corner, would feel like one."""
    return any(abs(a[0] - b[0]) <= 1 and abs(a[1] - b[1]) <= 1 for a, b in product(wall, other))


def is_fair(room: Room) -> bool:
    """The exit is not close, and both it and the tank can be reached.

    The air is always enough: no way round four short walls comes near 120 minutes.
    """
    moves = moves_from(room, find(room, START))
    return find(room, TANK) in moves and moves.get(find(room, EXIT), 0) > CLOSE_MOVES


def cells(room: Room) -> list[Cell]:
    return list(product(range(len(room)), range(len(room[0]))))


def put(room: Room, cell: Cell, symbol: str) -> None:
    row, column = cell
    room[row][column] = symbol


def is_border(room: Room, cell: Cell) -> bool:
    row, column = cell
    return row in (0, len(room) - 1) or column in (0, len(room[0]) - 1)


def with_border(inside: Room) -> Room:
    edge = [WALL] * len(inside[0])
    return [[WALL, *line, WALL] for line in (edge, *inside, edge)]


# ==================================================================================================
# Those are all the rules, and the game in lines. It calls on `ask` and `warn`, below, and `play`
# can take `FullScreen` in place of `Lines`. The rest is room files, that screen and options.
# ==================================================================================================


# --- Assigned rooms ---

MAX_HEIGHT, MAX_WIDTH = 18, 37  # for an assigned room: what fits an 80 by 24 terminal
LARGEST_FILE_KIB = 64


def load_room(path: str) -> Room:
    """The room in a file. One that cannot be played stops the program."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise ValueError("it is not a regular file")
        with open(path, "rb") as file:
            return parse_room(file.read(LARGEST_FILE_KIB * 1024 + 1))
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise failure(f"{path}: {cause}", status=2) from None


def parse_room(data: bytes) -> Room:
    """The room drawn in a file's bytes, or a ValueError that says what is wrong."""
    if len(data) > LARGEST_FILE_KIB * 1024:
        raise ValueError(f"it is over {LARGEST_FILE_KIB} KiB")
    data = data.lstrip(b"\0")  # as a crash can leave them; they would pass for UTF-16
    lines = data.decode(json.detect_encoding(data), "replace").splitlines()
    rows = {number: "".join(line.split()) for number, line in enumerate(lines, 1) if line.strip()}
    check_rows(rows)
    room = [list(row.upper().replace(PLAYER, FLOOR)) for row in rows.values()]
    if not all(is_wall(room, cell) for cell in cells(room) if is_border(room, cell)):
        room = with_border(room)
    height, width = len(room) - 2, len(room[0]) - 2
    if height > MAX_HEIGHT or width > MAX_WIDTH:
        raise ValueError(
            f"the room is too large: {width} by {height} cells inside,"
            f" and the limit is {MAX_WIDTH} by {MAX_HEIGHT}"
        )
    return room


def check_rows(rows: dict[int, str]) -> None:
    """Rows, by line number, need known symbols, equal lengths, one start and one exit."""
    first = next(iter(rows.values()), "")
    for number, row in rows.items():
        for symbol in row:
            if not symbol.isascii() or symbol.upper() not in SYMBOLS:
                known = " ".join(SYMBOLS)
                raise ValueError(f"line {number}: unknown symbol '{symbol}'; use {known}")
        if len(row) != len(first):
            raise ValueError(f"line {number}: {len(row)} cells, but the first row has {len(first)}")
    for symbol, name in (START, "start"), (EXIT, "exit"):
        numbers = [n for n, row in rows.items() for found in row.upper() if found == symbol]
        if not numbers:
            raise ValueError(f"the room has no {name} ({symbol})")
        if len(numbers) > 1:
            raise ValueError(f"line {numbers[1]}: a second {name} ({symbol})")


# --- The full screen ---

MESSAGE_ROW, STATUS_ROW, ROOM_ROW = range(3)
CELL_WIDTH = 2
KEYS_LINE = "Arrow keys move, q quits."
TICK_MS = 250  # how long to wait for a key, before checking that the terminal is still there
LONGEST_WAIT = 3  # seconds, for a key to be let go when the game has ended


def is_terminal(stream: TextIO | None) -> bool:
    """IDLE's streams say that they are terminals, but have no descriptor."""
    try:
        return stream is not None and os.isatty(stream.fileno())
    except OSError:
        return False


def can_fill_screen() -> bool:
    """Whether the player is at a terminal that can put its cursor anywhere."""
    if not (curses and is_terminal(sys.stdin) and is_terminal(sys.stdout)):
        return False
    for name in "LINES", "COLUMNS":  # curses would believe these over the real window
        os.environ.pop(name, None)
    try:
        curses.setupterm()
    except curses.error:
        return False
    return bool(curses.tigetstr("cup"))


def close_look() -> int:
    """How the cursor looks near the exit: green, or in reverse video without colour."""
    if os.environ.get("NO_COLOR"):
        return curses.A_REVERSE
    try:
        curses.start_color()
        curses.use_default_colors()
        curses.init_pair(1, curses.COLOR_GREEN, -1)
    except (curses.error, ValueError):
        return curses.A_REVERSE
    return curses.color_pair(1) | curses.A_BOLD


def is_unfinished(keys: str) -> bool:
    """Whether these characters are only the start of one key's escape sequence."""
    stem = keys.rstrip("0123456789:;<=>?")
    return keys == ESCAPE or stem in (ESCAPE + "[", ESCAPE + "O")


class FullScreen:
    """The curses display. A `with` block borrows the terminal, and always gives it back."""

    def __init__(self, trail: bool) -> None:
        self.trail = trail
        self.keys = ""  # the part of an escape sequence that has come so far
        self.is_open = False

    def __enter__(self) -> None:
        with suppress(termios.error):  # in the background this waits, and can still be killed
            termios.tcdrain(1)
        self.catch_signals(True)
        try:
            self.window = curses.initscr()
            curses.noecho()
            curses.cbreak()
            self.window.keypad(True)
            self.window.timeout(TICK_MS)
            self.close_look = close_look()
            if curses.tigetstr("civis"):  # not every terminal can hide its own cursor
                curses.curs_set(0)
            self.is_open = True
        except BaseException as error:
            self.__exit__()
            if isinstance(error, curses.error):  # the terminal has gone, or is not ours to use
                raise EOFError from None
            raise

    def __exit__(self, *_: object) -> None:
        try:
            if self.is_open:
                self.let_keys_go_quiet()
        finally:
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            with suppress(curses.error):  # the terminal has gone
                curses.flushinp()
                curses.endwin()

    def let_keys_go_quiet(self) -> None:
        """An arrow that is still held, or was typed ahead, must not reach the shell."""
        deadline = time.monotonic() + LONGEST_WAIT
        for _ in iter(self.window.getch, curses.ERR):
            if time.monotonic() > deadline:
                return

    def catch_signals(self, is_wanted: bool) -> None:
        """While the terminal is ours, a signal must give it back before it acts."""

        def leave(number: int, _: object) -> None:
            sys.exit(128 + number)

        for number in signal.SIGTERM, signal.SIGQUIT, signal.SIGHUP:
            signal.signal(number, leave if is_wanted else signal.SIG_DFL)
        signal.signal(signal.SIGTSTP, self.suspend if is_wanted else signal.SIG_DFL)

    def suspend(self, *_: object) -> None:
        """Ctrl-Z. With the terminal given back, a signal can end the game just as it is."""
        with suppress(curses.error):
            curses.endwin()
        self.catch_signals(False)
        signal.raise_signal(signal.SIGTSTP)
        with suppress(curses.error):
            curses.doupdate()  # which takes the terminal again, once we are in the foreground
        self.catch_signals(True)

    def next_move(self, game: Game) -> Move | None:
        """Draw the game, then wait a moment for a key."""
        self.window.erase()
        height, width = self.window.getmaxyx()
        needed_height = ROOM_ROW + len(game.room) + 1
        needed_width = CELL_WIDTH * len(game.room[0])
        fits = height >= needed_height and width >= needed_width
        if fits:
            self.draw(game)
        else:
            self.write(MESSAGE_ROW, "Enlarge the window")
            self.write(STATUS_ROW, f"to {needed_width} by {needed_height}, or press q.")
        move = self.read_key()
        return move if fits or move == QUIT else None

    def draw(self, game: Game) -> None:
        self.write(MESSAGE_ROW, game.message)
        self.write(STATUS_ROW, game.status())
        self.write(ROOM_ROW + len(game.room), KEYS_LINE)
        for cell in cells(game.room):
            if is_border(game.room, cell) or (self.trail and cell in game.touched):
                self.mark(cell, WALL if is_wall(game.room, cell) else FLOOR, curses.A_NORMAL)
        self.mark(game.player, PLAYER, self.close_look if game.is_close() else curses.A_NORMAL)

    def mark(self, cell: Cell, symbol: str, look: int) -> None:
        row, column = cell
        self.window.addstr(ROOM_ROW + row, CELL_WIDTH * column, symbol, look)

    def write(self, row: int, text: str) -> None:
        """As much of the text as fits. insstr, unlike addstr, never wraps or overruns."""
        if row < self.window.getmaxyx()[0]:
            self.window.insstr(row, 0, text[: self.window.getmaxyx()[1]])

    def read_key(self) -> Move | None:
        """The move that the next key asks for, if any."""
        key = self.window.getch()
        if key == ord(CTRL_D) or not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise EOFError
        if key == curses.ERR:  # no key yet
            return None
        # curses knows the arrows in one form. The other comes a character at a time.
        character = chr(key)
        continues = self.keys and character != ESCAPE and key < curses.KEY_MIN
        keys = self.keys + character if continues else character
        self.keys = keys[:LONGEST_LINE] if is_unfinished(keys) else ""
        if keys.removeprefix(ESCAPE) in ("q", "Q"):
            return QUIT
        arrows = (curses.KEY_UP, curses.KEY_DOWN, curses.KEY_RIGHT, curses.KEY_LEFT)
        return dict(zip(arrows, STEPS)).get(key) or ARROWS.get(keys)


# --- Starting the game ---


def run(options: Options) -> None:
    """Play as the options say, and report however the game ends."""
    if "--room" in options and "--seed" in options:
        raise bad_option("--room and --seed cannot be used together")
    if "--room" in options:
        game, footer = Game(load_room(options["--room"])), ""
    else:
        seed = int(options.get("--seed", random.randrange(SEED_COUNT)))
        game = Game(generate_all(random.Random(seed)))
        footer = f"\nPlay this room again with --seed {seed}"
    in_lines = "--plain" in options or not can_fill_screen()
    try:
        play(game, Lines() if in_lines else FullScreen(trail="--trail" in options))
    except (EOFError, KeyboardInterrupt) as stop:
        game.make(QUIT)
        print(f"\n{game.report()}{footer}")
        if isinstance(stop, KeyboardInterrupt):
            raise
    else:
        print(game.report() + footer)


# --- Input, options and endings (alike in all three games) ---

Options = dict[str, str]

USAGE = "usage: darkroom.py [--plain] [--trail] [--room FILE | --seed N]"
FLAG_OPTIONS = ["--plain", "--trail"]
VALUE_OPTIONS = ["--room", "--seed"]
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
    warn(f"darkroom.py: {cause}")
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


def main() -> int:
    """Run the game, and turn every way of ending into an exit status."""
    if sys.stdout is None:
        raise failure("cannot write the output: it is closed")
    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    with suppress(AttributeError):  # an early Python has no limit to lift
        sys.set_int_max_str_digits(0)  # a number of any length is still a number
    try:
        run(read_options(sys.argv[1:]))
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        silence(sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return READER_GONE
        raise failure(f"cannot write the output: {error.strerror}") from None
    return 0


if __name__ == "__main__":
    sys.exit(main())
