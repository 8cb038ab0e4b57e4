"""What RWX prints, and how its values are read."""

from __future__ import annotations

import re
from decimal import Decimal

from referee.following.meaning import Field, Text, digits_of
from referee.judging.printed_text import whole_number


def spell_code(written: str) -> str:
    """A code with all three digits, though it was printed as a number: "012" for "12"."""
    digits = digits_of(written)
    return "0" + digits if len(digits) == 2 else digits


def spell_score(written: str) -> str | None:
    """A score in its proper form, from 8100, 8100.0, 8100,00, 8,100.00 or 8 100.

    No score is so low that 8.100 is a fraction.
    """
    text = re.sub(r"[\s']", "", written)
    text = re.sub(r"^([0-9]{1,2})[,.]([0-9]{3})(?![0-9])", r"\1\2", text).replace(",", ".")
    return f"{Decimal(text):.2f}" if re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", text) else None


def spell_hint(written: str) -> str:
    return re.sub(r"[\W_]", "", written).upper()


def spell_name(written: str) -> str:
    return re.sub(r"^[0-9][.):] | ", "", written)


CODE = Field("123", spell_code)
TRIES = Field("8", whole_number)
SCORE = Field("4782.97", spell_score)
# After a colon that follows the words; or the Rs, Ws and Xs that end the line; or none, after "is".
HINT_LETTERS = Field(
    "RX", spell_hint, r"((?<=:)\W*(?:\w\W*){0,5}|(?<![a-z])[RWXrwx\W]*|[RWX]+\W*|(?<= is))$"
)
RANK = r"[0-9][.):] +(?=\w+\W+[0-9])"
HOLDER = Field(
    "DAD", spell_name, rf"^\W*((?:{RANK})?(?:\w \w \w\b|[A-Za-z]{{3}}(?=[0-9]{{3}})|\w{{1,9}}\b))"
)

BANNER = r"""_______ __ __ __ __
| _ | \ \ /\ / / \ \ / /
| |_| _| \ \/ \/ / \ \/ /
| |\ \ \ / / /\ \
|__| \__\ \__/\__/ /__/ \__\
----Welcome to the RWX Game!----
Your aim is to guess the target, consisting
of 3 digits from 0-9
R | One or more R's means you have a correct character in the right place
W | means all the characters are in your guess are wrong
X | One or more X's means you have a correct character, but in the wrong place
""".splitlines(keepends=True)

REPEATS = "unique|repeat|differ|duplicate|distinct|same"
GUESS = Text("Please enter a guess: ", "guess-limit", r"^(?!.*(play|y ?/ ?n)).*(guess|digits)")
NOT_DIGITS = Text(
    "Invalid guess! Please enter 3 digits from 0-9\n",
    "refusals",
    rf"^(?!.*({REPEATS}|name|\bvalid)).*(invalid|(3|three)\W*digit)",
    may_be_negative=True,
)
NOT_UNIQUE = Text(
    "Invalid guess! The 3 digits must be unique\n",
    "refusals",
    rf"^(?!.*(not be (unique|differ|distinct)|\bvalid)).*({REPEATS})",
    may_be_negative=True,
)
WRONG = Text(
    "Your guess, {code}, was incorrect\n", "hints", "incorrect|wrong|not (correct|right)", code=CODE
)
HINT = Text("Your current hint is: {hint}\n", "hints", r"\b(hint|clue)\b", hint=HINT_LETTERS)
RIGHT = Text("Congratulations!\n", "score", r"congrat|well done|\byou w[io]n\b(?!')")
RIGHT_ANSWER = Text(
    "{code} was the correct answer!\n",
    "hints",
    r"\b(correct|right)",
    code=CODE,
)
SCORED = Text(
    "You guessed the correct answer in {tries} tries and scored {score} points.\n",
    "score",
    "scor|points",
    tries=TRIES,
    score=SCORE,
)
LOST = Text(
    "Sorry, the game is now over.\n",
    "guess-limit",
    r"game\W*(is )?(now )?over|\byou( have|'ve)? lo+s[et]\b|\bout of (tries|guesses|attempts)",
)
LOST_ANSWER = Text(
    "The correct answer was {code}, but you didn't guess it in 23 attempts.\n",
    "guess-limit",
    r"(answer|target|number|code) (was|is)",
    code=CODE,
)
NAME = Text("Please enter a 3 character name: ", "names", "name|initials")
NOT_LETTERS = Text(
    "Invalid name! Please enter a 3 letter name\n", "names", "invalid|letters", may_be_negative=True
)
TABLE = Text("____Top Scores____\n", "table", r"(top|high|best)\W*(5 |five )?scores|leader")
ROW = Text(
    "{name}: {score} points\n",
    "table",
    "[0-9]",
    is_decisive=False,
    may_be_negative=True,
    name=HOLDER,
    score=SCORE,
)
AGAIN = Text("Would you like to play again (Y/N)? ", "play-again", r"\bplay\b|y ?/ ?n|another game")
FAREWELL = Text("-----Thank you for playing!-----\n", "play-again", "thank|bye")

RWX_TEXTS = (
    *(GUESS, NOT_DIGITS, NOT_UNIQUE, WRONG, HINT, RIGHT, RIGHT_ANSWER, SCORED, LOST, LOST_ANSWER),
    *(NAME, NOT_LETTERS, TABLE, ROW, AGAIN, FAREWELL),
)
