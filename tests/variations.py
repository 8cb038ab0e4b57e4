"""Variations on the right programs in samples/: with a fault planted, or with slips of wording.

A variation is a list of pairs: a piece of the source, and what takes its place.
"""

import re
from pathlib import Path

from hypothesis import strategies as st

from models import BANNER

SAMPLES = Path(__file__).parent / "samples"


def changed(source, *changes):
    for old, new in zip(changes[::2], changes[1::2]):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def sample(game, *changes):
    return changed(
        (SAMPLES / {"shutbox": "box.py", "rwx": "digits.py"}[game]).read_text(), *changes
    )


def write_sample(folder, game, *changes):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "game.py").write_text(sample(game, *changes), "utf-8")
    (folder / "banner.txt").write_text(BANNER)
    return folder


# A target that sometimes comes again is still right, and is soon won on the first try.
LUCKY = (
    *('again = "y"\n', 'again, last = "y", ""\n'),
    *('    game("".join(', '    game(last := last if last and random.random() < 0.1 else "".join('),
)
PICK = 'int(input("Which lever to flip: "))'
COUNT = 'int(input("How many levers to flip: "))'
CHECK = "    if len(set(picks))"
SHUTS_ALL = "    if box <= set(picks): break\n"
PLACE = "len(table) < 5 or score > table[-1][1]"
# The rules that fail, those that the fault puts out of reach, and the change.
FAULTS = {
    "shutbox": [
        ("runs", "*", "box -= set(picks)", "box -= picks"),
        ("runs", "count-0-loses", "    picks = []", "    picks = [] * (9 // count)"),
        ("runs", "win exact-text", 'print("---------")', "print(1 / 0)"),
        ("runs", "", 'print("You win!")', 'print("You win!"); 1 / 0'),
        ("levers", "*", "box -= set(picks)", "box -= {picks[0]}"),
        ("levers", "*", "box = set(range(1, 10))", "box = set(range(1, 9))"),
        ("levers", "", 'else "-"', 'else ""'),
        ("levers", "", 'else "-"', 'else "0"'),
        ("rolls-vary", "*", "runs.tell()", "7"),
        ("waits-at-prompts", "", "    count =", "    if roll < min(box): lose()\n    count ="),
        ("waits-at-prompts", "*", PICK, 'print("Which lever to flip: ", end="") or 1'),
        ("count-above-9-loses", "", "count > 9", "count > 10"),
        ("count-below-0-loses", "", COUNT, f"abs({COUNT})"),
        (
            "count-below-0-loses",
            "",
            "    if count > 9 or count < 0:",
            '    if count < 0: print("Game Over"); count = 1\n    if count > 9:',
        ),
        ("count-0-loses", "", "sum(picks) != roll", "picks and sum(picks) != roll"),
        (
            "wrong-sum-loses",
            "",
            "sum(picks) != roll",
            "(sum(picks) < roll or count == 1 and picks != [roll])",
        ),
        (
            "asks-count-times",
            "",
            "        picks.append",
            "        if sum(picks) > roll: break\n        picks.append",
        ),
        ("asks-count-times", "", CHECK, f"        if picks.count(picks[-1]) > 1: lose()\n{CHECK}"),
        (
            "wrong-sum-loses",
            "",
            "sum(picks) != roll",
            "sum(picks) != roll and set(picks) != box",
        ),
        ("wrong-sum-loses lever-twice-loses shut-lever-loses", "", CHECK, SHUTS_ALL + CHECK),
        (
            "lever-twice-loses shut-lever-loses",
            "",
            CHECK,
            SHUTS_ALL.replace(":", " and sum(picks) == roll:") + CHECK,
        ),
        ("lever-twice-loses", "", "len(set(picks)) < len(picks) or ", ""),
        ("asks-count-times", "", "count > 9", "count > len(box)"),
        ("shut-lever-loses", "", "set(picks) - box or ", "set(picks) - box - {*range(10)} or "),
        ("lever-range", "", "set(picks) - box or ", "set(picks) - box - {10, 11, 12} or "),
        ("win", "", 'print("---------")', ""),
        ("win", "", 'print("You win!")', 'print("You win!"); lose()'),
        ("win", "exact-text", 'print("You win!")', 'print("You lose!")'),
        ("one-die", "", "if box & {7, 8, 9}", "if box"),
        ("one-die", "", "box & {7, 8, 9}", "box & {8, 9}"),
        ("two-dice", "", "die() + die()", "random.randint(2, 12)"),
        ("two-dice", "", "die() + die()", "sum(random.sample(range(1, 7), 2))"),
        ("two-dice", "", "die() + die()", "max(die() + die(), 3)"),
        ("two-dice", "one-die", "randint(1, 6)", "randint(1, 5)"),
        ("one-die", "", "else die()", "else random.randrange(1, 6)"),
    ],
    "rwx": [
        ("runs", "guess-limit refusals exact-text", 'print("Sorry', 'print(1 / 0, "Sorry'),
        ("runs", "refusals", "if len(guess) != 3 or", "if guess[0] == ' ' or len(guess) != 3 or"),
        ("runs", "table-survives", "float(line.split()[1])", "int(line.split()[1])"),
        ("hints", "", '"R" if g == t else "X"', '"X" if g == t else "R"'),
        ("hints", "", 'or "W"', 'or "WWW"'),
        ("hints", "", ' or "W"', ""),
        ("hints", "", "was incorrect", "was correct"),
        ("hints", "", "guess, {guess},", "guess, {target},"),
        ("guess-limit", "", "tries == 23", "tries == 22"),
        ("guess-limit", "exact-text", "tries == 23", "tries == 24"),
        ("guess-limit", "", "tries == 23", "tries == 10"),
        ("guess-limit", "exact-text", "tries == 23", "False"),
        ("guess-limit", "", "in 23 attempts", "in 22 attempts"),
        ("score first-try", "", "(tries - 1)", "tries"),
        ("score", "", "1), 1000)", "1), 900)"),
        ("score", "", "in {tries} tries", "in {tries - 1} tries"),
        ("refusals", "exact-text", "len(set(guess)) < 3", "guess[0] == guess[1]"),
        ("refusals", "", "not guess.isdigit()", "not guess.isdigit() or guess[0] == '0'"),
        ("refusals", "", 'unique")', 'unique"); tries += 1'),
        (
            "refusals",
            "",
            "        if len(guess) != 3",
            "        while not guess: tries += 1; guess = input()\n        if len(guess) != 3",
        ),
        ("refusals", "", "digits from 0-9", "digits from 1-9"),
        ("names", "exact-text", " or not name.isalpha()", ""),
        ("names", "", "name in dict(table)", "False"),
        ("names", "", ".upper()", ""),
        (
            *("names", "", 'name: ").upper()', 'name: ")'),
            *("append((name, score))", "append((name.upper(), score))"),
        ),
        ("table first-try", "table-survives", "-row[1]", "row[1]"),
        ("table", "table-survives", "table[5:]", "table[6:]"),
        ("table", "table-survives", "del table[5:]", "del table[3:4 if len(table) > 5 else 3]"),
        ("table", "table-survives", PLACE, "True"),
        ("table first-try", "table-survives", PLACE, "len(table) < 5"),
        ("table-survives", "", 'os.path.exists("high_scores.txt")', "False"),
        ("play-again", "", '(Y/N)? ")', '(Y/N)? ")[:1]'),
        (
            "play-again",
            "",
            "        again = input",
            "        if again: print('Eh?')\n        again = input",
        ),
        ("play-again", "", 'while again in ("y", "Y")', 'while again == "y"'),
        ("targets", "", 'sample("0123456789", 3)', 'choices("0123456789", k=3)'),
        ("targets", "", "random.sample", "random.Random(4).sample"),
        ("targets", "", "runs.tell()", "7"),
        ("targets", "", '"0123456789"', '"123456789"'),
        ("first-try", "", "1), 1000)", "1), 1000) if tries > 1 else 1000"),
        ("first-try", "", "key=lambda row: -row[1]", "key=lambda row: str(row[1]), reverse=True"),
    ],
}


def rules_that_show(changes):
    """A fault at the end of a game of Shut the Box is met only by the test of winning."""
    return ["win"] if re.search("You win|break", "".join(changes)) else []


# Pieces of text that every game shows, and then those that only some do.
PHRASES = {
    "shutbox": (
        ["You rolled:", "How many levers to flip:"],
        ["Which lever to flip:", "Game Over", "You win!"],
    ),
    "rwx": (
        ["Please enter a guess:", "Your current hint is:"],
        [
            *("Invalid guess! Please enter 3 digits from 0-9", "The 3 digits must be unique"),
            *("Your guess,", "Congratulations!", "was the correct answer!", "tries and scored"),
            *("Sorry, the game is now over.", "but you didn't guess it in", "Top Scores"),
            *("Please enter a 3 character name:", "Invalid name! Please enter a 3 letter name"),
            *("Would you like to play again (Y/N)?", "Thank you for playing!"),
        ],
    ),
}
OTHER_SLIPS = {
    "shutbox": [
        ('print("".join(', 'print(" ".join('),
        ('else "-"', 'else "_"'),
        ('print("---------")', 'print("- - - - - - - - -")'),
        ("    count =", '    print("Your turn, player 1")\n    count ='),
        ("    count =", "    print()\n    count ="),
        ("    roll =", '    print("Rolling 2 dice...")\n    roll ='),
        ("    box -=", '    print("\\033[2J\\033[H", end="")\n    box -='),
        ("    box -=", '    print("-" * 9)\n    box -='),
        ("def lose():", 'def lose():\n    print("Bad move")'),
    ],
    "rwx": [
        ('"".join(sorted(marks))', '" ".join(sorted(marks))'),
        ('"".join(sorted(marks))', '"".join(sorted(marks)).lower()'),
        ("{score:.2f} points.", "{round(score, 2)} points."),
        ("{score:.2f} points.", "{score:,.2f} points."),
        ('{score:.2f} points")', '{score:,.2f} points")'),
        ('{score:.2f} points")', '{score} points")'),
        ("{name}: ", "{name} - "),
        ("guess, {guess},", "guess, {list(guess)},"),
        ("!\\n{target}", "! {target}"),
        ("print(BANNER)", "print(BANNER.upper())"),
        ("print(BANNER)", "print(BANNER[40:])"),
        ("print(BANNER)", "print(BANNER.replace('is to guess', 'is guessing'))"),
        ("    tries = 0", "    tries = 0; print(target)"),
        ("        marks =", '        print(23 - tries, "tries left")\n        marks ='),
    ],
}

# For whole lines and prompts. Some have a plain sense, some a misleading one, and some none.
OTHER_WORDS = {
    "shutbox": {
        "How many levers to flip: ": ["Count? ", "Which size of move: ", "Your move\\n", "> "],
        "Which lever to flip: ": [
            "Pick one: ",
            "Number of the lever: ",
            "Type it and hit Enter",
            "> ",
        ],
        "You rolled:": ["Dice total:", "Fate says"],
        "Game Over": ["Sorry, you lose.", "Zut alors"],
        "You win!": ["You have won", "Bravo"],
    },
    "rwx": {
        "Please enter a guess: ": ["Your guess? ", "Try 3 different digits: ", "Go on\\n", "> "],
        "Please enter a 3 character name: ": ["Initials: ", "Who are you, player? ", "> "],
        "Would you like to play again (Y/N)? ": ["Another game? ", "More guesses? ", "> "],
        "Your current hint is:": ["Hint:", "Marks ="],
        "Congratulations!": ["Well done!", "Hooray"],
        "Sorry, the game is now over.": ["You lose.", "Bad luck"],
        "Invalid guess! Please enter 3 digits from 0-9": ["That is not three digits", "Eh?"],
        "Invalid guess! The 3 digits must be unique": ["No repeats, please", "Not allowed"],
        "Invalid name! Please enter a 3 letter name": ["Three letters, please", "No good"],
        "____Top Scores____": ["High scores", "Hall of fame"],
    },
}


@st.composite
def rewordings(draw, game, fault=()):
    """Changes to follow a fault's, which put at least one prompt in other words."""
    source = sample(game, *fault)
    phrases = [phrase for phrase in OTHER_WORDS[game] if source.count(phrase) == 1]
    chosen = {phrases[0], *draw(st.lists(st.sampled_from(phrases), max_size=3))}
    pairs = [(old, draw(st.sampled_from(OTHER_WORDS[game][old]))) for old in sorted(chosen)]
    return [piece for pair in pairs for piece in pair]


@st.composite
def misspelt(draw, phrase):
    """The phrase with a slip from the list that the referee promises to see through."""
    letters = [place for place, character in enumerate(phrase) if character.isalpha()]
    first, second = sorted(
        draw(st.lists(st.sampled_from(letters), min_size=2, max_size=2, unique=True))
    )
    before, after = phrase[:first], phrase[first + 1 :]
    forms = [
        phrase.upper(),
        phrase.lower(),
        before + phrase[first].swapcase() + after,
        before + after,
        before + phrase[first] * 2 + after,
        before + "q" + phrase[first + 1 : second] + "z" + phrase[second + 1 :],
        before + after[:1] + phrase[first] + after[1:] if after[:1].isalpha() else phrase,
        phrase.translate(str.maketrans("", "", ",.:!?'")),
        phrase.replace("'", "\u2019").replace(":", "..."),
        phrase + "!!",
        phrase.replace(" ", ""),
        f"\\033[1;31m{phrase}\\033[0m",
    ]
    if phrase.endswith((":", "?")):
        forms.append(phrase + "\\n")
    return draw(st.sampled_from([form for form in forms if form != phrase]))


@st.composite
def slips(draw, game, fault=()):
    """Changes to follow a fault's. At least one shows in every game, and no line gets two."""
    source = sample(game, *fault)
    always, sometimes = PHRASES[game]
    # A fault that changes a line's words has used up the two typos that the line may have.
    changed_lines = "\n".join(set(source.split("\n")) - set(sample(game).split("\n")))
    sometimes = [phrase for phrase in sometimes if phrase not in changed_lines]
    others = draw(st.lists(st.sampled_from(sometimes), max_size=4, unique=True))
    pairs = [(p, draw(misspelt(p))) for p in [draw(st.sampled_from(always)), *others]]
    pairs += draw(st.lists(st.sampled_from(OTHER_SLIPS[game]), max_size=3))
    changes = []
    for old, new in pairs:
        if source.count(old) == 1:
            source = source.replace(old, new)
            changes += [old, new]
    return changes
