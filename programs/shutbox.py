#!/usr/bin/env python3
"""Shut the Box: shut all nine levers to win.

Each turn you roll two dice, or one once 7, 8 and 9 are all shut. Say how many
levers you will flip, then name them one by one. They must be open, different,
and add up to the roll. Anything else loses the game.

options:
  --coach   show the best move after each roll, and its chance of winning
  --seed N  roll the same dice every time; N is any whole number
  --help    show this help
"""

from __future__ import annotations

import io
import os
import random
import re
import sys
from collections import Counter
from contextlib import suppress
from itertools import combinations, product

Levers = frozenset[int]  # the levers still open, or those that one move shuts

LEVERS = range(1, 10)
NEW_BOX = frozenset(LEVERS)
HIGH_LEVERS = frozenset({7, 8, 9})
FACES = range(1, 7)


# --- The rules ---


def picture(levers: Levers) -> str:
    """The box as the player sees it, such as -234-678-."""
    return "".join(str(lever) if lever in levers else "-" for lever in LEVERS)


def dice_to_roll(levers: Levers) -> int:
    """Two dice, or one once 7, 8 and 9 are all shut."""
    return 2 if levers & HIGH_LEVERS else 1


def is_legal(picks: list[int], levers: Levers, roll: int) -> bool:
    """The picks must be open, different, and add up to the roll."""
    return levers.issuperset(picks) and len(set(picks)) == len(picks) and sum(picks) == roll


# --- The dialogue ---


def play(dice: random.Random, coached: bool) -> None:
    """Play one game, to a win or a loss."""
    chances = win_chances() if coached else {}
    levers = NEW_BOX
    while levers:
        print(picture(levers))
        roll = sum(roll_die(dice) for _ in range(dice_to_roll(levers)))
        print(f"You rolled: {roll}")
        if coached:
            print(advice(levers, roll, chances))
        picks = ask_picks()
        if not is_legal(picks, levers, roll):
            print("Game Over")
            return
        levers -= set(picks)
    print(picture(levers))
    print("You win!")


def roll_die(dice: random.Random) -> int:
    """Built on random(), the one method that a seed repeats on every Python version."""
    return int(dice.random() * len(FACES)) + 1


def ask_picks() -> list[int]:
    """The levers that the player names. An impossible count names none, and so loses."""
    count = ask_number("How many levers to flip: ")
    if not 0 <= count <= len(LEVERS):
        return []
    return [ask_number("Which lever to flip: ") for _ in range(count)]


def ask_number(prompt: str) -> int:
    while not is_whole_number(answer := ask(prompt)):
        warn("Please enter a whole number.")
    return int(answer)


# ==================================================================================================
# That is the whole game, and a learner may stop here. The rest is the coach and the command line.
# ==================================================================================================


# --- The coach ---

Chances = dict[Levers, int]  # the chance of winning from each box, out of CERTAIN
CERTAIN = 36**9  # at most nine turns of 36 outcomes, so every chance is a whole number


def selections(levers: Levers) -> list[Levers]:
    """Every way to choose one or more of the levers, fewest first."""
    sizes = range(1, len(levers) + 1)
    return [frozenset(chosen) for size in sizes for chosen in combinations(sorted(levers), size)]


def win_chances() -> Chances:
    """The chance of winning from every box, with best play.

    A move leaves fewer levers, so working up from the shut box finds each answer
    before it is needed.
    """
    chances: Chances = {frozenset(): CERTAIN}
    for levers in selections(NEW_BOX):
        best: Counter[int] = Counter()  # by roll
        for move in selections(levers):
            best[sum(move)] = max(best[sum(move)], chances[levers - move])
        rolls = [sum(dice) for dice in product(FACES, repeat=dice_to_roll(levers))]
        chances[levers] = sum(best[roll] for roll in rolls) // len(rolls)
    return chances


def advice(levers: Levers, roll: int, chances: Chances) -> str:
    """The coach's line: the move that leaves the best chance."""
    moves = [move for move in selections(levers) if sum(move) == roll]
    if not moves:
        return f"Coach: no levers add up to {roll}"
    best = max(moves, key=lambda move: chances[levers - move])
    names = " ".join(map(str, sorted(best)))
    return f"Coach: flip {names} ({chances[levers - best] / CERTAIN:.2%} to win)"


# --- Starting the game ---


def run(options: Options) -> None:
    """Play as the options say, and take leave of a player who stops early."""
    dice = random.Random(int(options["--seed"]) if "--seed" in options else None)
    try:
        play(dice, coached="--coach" in options)
    except (EOFError, KeyboardInterrupt) as stop:
        print("\nGame Over")
        if isinstance(stop, KeyboardInterrupt):
            raise


# --- Input, options and endings (alike in all three games) ---

Options = dict[str, str]

USAGE = "usage: shutbox.py [--coach] [--seed N]"
FLAG_OPTIONS = ["--coach"]
VALUE_OPTIONS = ["--seed"]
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
    warn(f"shutbox.py: {cause}")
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
