"""A second, separate statement of each game's rules, for the fuzz tests to compare with.

A model plays through `table.say` and `table.ask`. With each prompt it offers
some sensible answers, so that generated games get further than the first turn.
"""

import random
import re
import unicodedata
from decimal import Decimal
from itertools import combinations

from referee.transcripts.format import read
from tools.checkout import TRANSCRIPTS

COUNT = "How many levers to flip: "
PICK = "Which lever to flip: "
GUESS = "Please enter a guess: "
NAME = "Please enter a 3 character name: "
AGAIN = "Would you like to play again (Y/N)? "
MOVE = "Move (up, down, left, right or q): "
PUBLISHED = read(TRANSCRIPTS / "rwx/published-three-games.txt")
BANNER = "\n".join(line.printed for line in PUBLISHED.dialogue[:11])
MOVE_PATTERN = r"up|down|left|right|quit|[udlrq]|\x1b[\[o][abcd]"


def capitals(answer):
    return unicodedata.normalize("NFC", unicodedata.normalize("NFC", answer).upper())


def refusal(prompt, answer):
    """For an invalid answer, the stream and the text of the reply. For a valid one, None."""
    if prompt in (COUNT, PICK) and not re.fullmatch("[+-]?[0-9]+", answer):
        return "err", "Please enter a whole number.\n"
    if prompt == GUESS and not re.fullmatch("[0-9]{3}", answer):
        return "out", "Invalid guess! Please enter 3 digits from 0-9\n"
    if prompt == GUESS and re.search(r"(.).*\1", answer):
        return "out", "Invalid guess! The 3 digits must be unique\n"
    if prompt == NAME:
        for form in unicodedata.normalize("NFC", answer), capitals(answer):
            if [unicodedata.category(letter)[0] for letter in form] != ["L"] * 3:
                return "out", "Invalid name! Please enter a 3 letter name\n"
    if prompt == AGAIN and not re.fullmatch("[yYnN]", answer):
        return "out", ""
    if prompt == MOVE and answer.lower() not in ("where", "help", "?"):
        for word in answer.split():
            if re.sub(MOVE_PATTERN, "", word.lower()):
                shown = "".join(
                    c if c.isprintable() else c.encode("unicode_escape").decode() for c in word[:20]
                )
                return "err", f"'{shown}' is not a move, so that line was ignored.\n"
    return None


def shutbox(table, seed):
    r = random.Random(seed).random
    box = list("123456789")
    try:
        while True:
            table.say("".join(box))
            if box == ["-"] * 9:
                return table.say("You win!")
            roll = int(r() * 6) + 1
            if box[6:] != ["-"] * 3:
                roll += int(r() * 6) + 1
            table.say(f"You rolled: {roll}")
            levers = [int(lever) for lever in box if lever != "-"]
            moves = (m for n in (1, 2, 3, 4) for m in combinations(levers, n) if sum(m) == roll)
            move = next(moves, [roll])
            count = Decimal(table.ask(COUNT, [len(move)]))
            picks = [
                Decimal(table.ask(PICK, [move[index % len(move)]]))
                for index in range(int(count) if 0 <= count <= 9 else 0)
            ]
            for pick in picks:
                if not 1 <= pick <= 9 or box[int(pick) - 1] == "-":
                    return table.say("Game Over")
                box[int(pick) - 1] = "-"
            if sum(picks) != roll:
                return table.say("Game Over")
    except EOFError:
        table.say("\nGame Over")


def rwx_hint(guess, target):
    marks = ["R" if digit == target[i] else "X" for i, digit in enumerate(guess) if digit in target]
    return "".join(sorted(marks)) or "W"


def rwx(table, seed, top):
    """`top` is the starting table, as (name, Decimal) pairs. It is kept up to date."""
    r = random.Random(seed).random
    try:
        while True:
            table.say(BANNER)
            pool = list("0123456789")
            score = rwx_game(table, "".join(pool.pop(int(r() * n)) for n in (10, 9, 8)))
            place = sum(held >= score for _, held in top)
            if score and place < 5:
                while (name := capitals(table.ask(NAME, ["ann", "DAD", "Zoë", "bob"]))) in dict(
                    top
                ):
                    table.say("Invalid name! Name already exists")
                top[place:] = [(name, score), *top[place:4]]
                table.say("\n".join(["____Top Scores____", *(f"{n}: {s} points" for n, s in top)]))
            if table.ask(AGAIN, ["y", "Y"]) in "nN":
                return table.say("-----Thank you for playing!-----")
    except EOFError:
        table.say("\n-----Thank you for playing!-----")


def rwx_game(table, target):
    stalls = table.choose([0, 1, 2, 4, 22, 23])
    for tries in range(1, 24):
        near = [target[::-1], target[1:] + target[0], "012", "789"]
        guess = table.ask(GUESS, [target] if tries > stalls else near)
        if guess == target:
            score = round(max(10000 * Decimal("0.9") ** (tries - 1), Decimal(1000)), 2)
            word = "try" if tries == 1 else "tries"
            table.say(f"Congratulations!\n{target} was the correct answer!")
            table.say(
                f"You guessed the correct answer in {tries} {word} and scored {score} points."
            )
            return score
        if tries != 23:
            table.say(f"Your guess, {guess}, was incorrect")
            table.say(f"Your current hint is: {rwx_hint(guess, target)}")
    table.say("Sorry, the game is now over.")
    table.say(f"The correct answer was {target}, but you didn't guess it in 23 attempts.")
    return 0


HELP = """\
Type up, down, left or right, or their first letters. A line may hold several.
Each takes a minute of air, even into a wall. A waterhole costs 10 more.
A tank gives 20 minutes. A pit is fatal. You are told when the exit is close.
These are free: where tells your place, help or ? shows this, and q quits."""
HEADINGS = {"u": -1j, "d": 1j, "r": 1, "l": -1}


def darkroom_moves(table, where):
    while True:
        sensible = ["u", "d", "l", "r", "rd", "Up left", "\x1b[C\x1bOB", "rl" * 9, "du" * 30]
        answer = table.ask(MOVE, [*sensible, "where"]).lower()
        if answer in ("where", "help", "?"):
            table.say(where() if answer == "where" else HELP)
            continue
        for word in re.findall(MOVE_PATTERN, answer):
            yield "udrl"["abcd".index(word[2])] if word[0] == "\x1b" else word[0]


def darkroom(table, rows):
    """`rows` is the room, with its border."""
    room = {complex(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
    (here,) = (place for place in room if room[place] == "S")
    tanks, used, message = set(), 0, ""

    def status():
        near = [here + way for way in HEADINGS.values() if room[here + way] not in "#P"]
        near += [place + way for place in near for way in HEADINGS.values()]
        return f"Air left: {air() - used}." + " The exit is close." * ("E" in map(room.get, near))

    def where():
        down, across = (
            f"{here.imag:.0f} of {len(rows) - 2}",
            f"{here.real:.0f} of {len(rows[0]) - 2}",
        )
        return f"You are in row {down}, column {across}."

    def air():
        return 120 + 20 * len(tanks)

    table.say("You are in a dark, sealed room. Find the exit before the air runs out.")
    table.say(status())
    ending = "You gave up."
    try:
        for move in darkroom_moves(table, where):
            message = ""
            if move == "q":
                break
            cell = room[here + HEADINGS[move]]
            here += HEADINGS[move] * (cell != "#")
            used = min(used + (11 if cell == "W" else 1), air())
            if cell == "#":
                message = "Ouch! You walked into a wall."
            if cell == "W":
                message = "Splash! The waterhole costs you 10 extra minutes of air."
            if cell == "T" and here not in tanks:
                tanks.add(here)
                message = "You found an air tank with 20 more minutes of air."
            if cell in "EP" or used == air():
                endings = {
                    "E": "You found the exit. You are free!",
                    "P": "You fell into the bottomless pit.",
                }
                ending = endings.get(cell, "You ran out of air.")
                break
            table.say(f"{message} {status()}" if message else status())
    except EOFError:
        table.say("")
        message = ""
    room[here] = room[here].replace(".", "@")
    for y, row in enumerate(rows):
        table.say(" ".join(room[complex(x, y)] for x in range(len(row))))
    table.say("S start  E exit  P pit  W waterhole  T air tank  # wall  @ you")
    table.say(f"{message}\n{ending}" if message else ending)
    table.say(f"Air used: {used}. Air left: {air() - used}.")
