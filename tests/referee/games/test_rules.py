"""The referee passes right programs, and fails each wrong one by the name of its rule."""

import ast
import math
import random
import shlex
import shutil
import sys
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest

from helpers import is_gone, write_submission
from referee.games import GAMES
from referee.games.shutbox import dice
from referee.games.shutbox.rules import FULL_BOX, HIGH, MOST_GAMES, best_move
from referee.judging.results import FAILED, NOT_CHECKED, PASSED
from referee.judging.trial import Terms
from referee.submissions.program import Submission
from referee.terminal import wait_until
from referee.transcripts.checkout import ROOT

# The submissions are seeded by counting their runs, so there is no clock to wait for.
TERMS = Terms(time_limit=120, clock_tick=0)
HASTY = replace(TERMS, patience=0.5)
PYTHON = shlex.join([sys.executable, "-S", "game.py"])


def judge(folder, game, *changes, terms=TERMS, command=PYTHON, until=None):
    """The verdicts on a variation of a right program, up to the first failure or a given rule."""
    write_submission(folder, game, *changes)
    trial = GAMES[game](Submission(folder, command), terms)

    def announce(rule):
        if rule == until or (until is None and named(FAILED, trial.verdicts)):
            raise StopIteration

    with suppress(StopIteration):
        trial.judge(announce)
    return trial.verdicts


def named(outcome, verdicts):
    return [rule for rule, verdict in verdicts.items() if verdict.outcome == outcome]


BROKEN = {
    "shutbox": [
        ("runs", "box -= set(picks)", "box -= picks"),
        ("levers", "box -= set(picks)", "box -= {picks[0]}"),
        ("levers", "box = set(range(1, 10))", "box = set(range(1, 9))"),
        ("rolls-vary", "runs.tell()", "7"),
        ("waits-at-prompts", "    count =", "    if roll < min(box): lose()\n    count ="),
        (
            "waits-at-prompts",
            'int(input("Which lever to flip: "))',
            'print("Which lever to flip: ", end="") or 1',
        ),
        ("count-above-9-loses", "count > 9", "count > 10"),
        (
            "count-below-0-loses",
            "count = int(",
            "count = abs(int(",
            'flip: "))\n    if',
            'flip: ")))\n    if',
        ),
        ("count-0-loses", "sum(picks) != roll", "picks and sum(picks) != roll"),
        (
            "wrong-sum-loses",
            "sum(picks) != roll",
            "(sum(picks) < roll or count == 1 and picks != [roll])",
        ),
        (
            "wrong-sum-loses",
            "        picks.append",
            "        if sum(picks) > roll: break\n        picks.append",
        ),
        ("lever-twice-loses", "len(set(picks)) < len(picks) or ", ""),
        ("asks-count-times", "count > 9", "count > len(box)"),
        ("shut-lever-loses", "set(picks) - box or ", ""),
        ("win", 'print("---------")', ""),
        ("win", 'print("You win!")', 'print("You win!"); lose()'),
        ("one-die", "if box & {7, 8, 9}", "if box"),
        ("one-die", "box & {7, 8, 9}", "box & {8, 9}"),
        ("two-dice", "die() + die()", "random.randint(2, 12)"),
        ("exact-text", "You rolled:", "You threw:"),
        ("exact-text", "Game Over", "Game over"),
        ("exact-text", "sys.exit()", "print('Bye'); sys.exit()"),
    ],
    "rwx": [
        ("runs", 'print("Sorry', 'print(1 / 0, "Sorry'),
        ("hints", '"R" if g == t else "X"', '"X" if g == t else "R"'),
        ("hints", 'or "W"', 'or "WWW"'),
        ("guess-limit", "tries == 23", "tries == 22"),
        ("guess-limit", "tries == 23", "tries == 24"),
        ("score", "(tries - 1)", "tries"),
        ("score", "1), 1000)", "1), 900)"),
        ("refusals", "len(set(guess)) < 3", "guess[0] == guess[1]"),
        ("refusals", "not guess.isdigit()", "not guess.isdigit() or guess[0] == '0'"),
        ("refusals", 'unique")', 'unique"); tries += 1'),
        ("names", " or not name.isalpha()", ""),
        ("names", "name in dict(table)", "False"),
        ("names", ".upper()", ""),
        ("table", "-row[1]", "row[1]"),
        ("table", "table[5:]", "table[6:]"),
        ("table", "del table[5:]", "del table[3:4 if len(table) > 5 else 3]"),
        ("table", "len(table) < 5 or score > table[-1][1]", "True"),
        ("table", "len(table) < 5 or score > table[-1][1]", "len(table) < 5"),
        ("table-survives", 'os.path.exists("high_scores.txt")', "False"),
        ("play-again", '(Y/N)? ")', '(Y/N)? ")[0]'),
        (
            "play-again",
            "        again = input",
            "        if again: print('Eh?')\n        again = input",
        ),
        ("play-again", 'while again in ("y", "Y")', 'while again == "y"'),
        ("targets", 'sample("0123456789", 3)', 'choices("0123456789", k=3)'),
        ("targets", "random.sample", "random.Random(4).sample"),
        ("targets", "runs.tell()", "7"),
        ("exact-text", "was incorrect", "was wrong"),
    ],
}
CASES = [(game, rule, changes) for game in BROKEN for rule, *changes in BROKEN[game]]


@pytest.mark.parametrize(("game", "rule", "changes"), CASES)
def test_a_broken_program_fails_the_rule_that_it_breaks(tmp_path, game, rule, changes):
    verdicts = judge(tmp_path, game, *changes)
    assert named(FAILED, verdicts) == [rule]
    _, reason, dialogue = verdicts[rule]
    assert reason and "    | " in dialogue and "Traceback" not in reason + dialogue


@pytest.mark.parametrize("game", GAMES)
def test_every_rule_has_a_broken_program(game):
    assert {rule for rule, *_ in BROKEN[game]} == set(GAMES[game].rules())


@pytest.mark.skipif(not shutil.which("perl"), reason="perl is not installed")
@pytest.mark.parametrize(("game", "script"), [("shutbox", "box.pl"), ("rwx", "digits.pl")])
def test_a_right_program_in_another_language_passes_every_rule(tmp_path, game, script):
    shutil.copy(ROOT / "tests/samples" / script, tmp_path)
    # Every seed serves twice, as the clock's does within a second.
    seeded = f"open R, '>>runs'; srand(tell(R) >> 1); print R 1; close R; do './{script}' or die"
    command = shlex.join(["exec", "perl", "-e", seeded])
    verdicts = judge(tmp_path, game, command=command, terms=replace(TERMS, patience=8))
    assert named(PASSED, verdicts) == list(GAMES[game].rules())


@pytest.mark.parametrize(
    ("opening", "check"),
    [([6, 6, 1, 2], "check_wrong_sum_loses"), ([1, 2, 1, 2, 4, 4], "check_lever_twice_loses")],
)
def test_losing_at_once_on_a_shut_lever_passes_whatever_is_rolled(tmp_path, opening, check):
    # In the first runs, the picks meant to test another way of losing start with a shut lever.
    first = f"{opening} * (len(open('runs').read()) <= 3)"
    rigged = f"def die(first={first}):\n    if first: return first.pop(0)"
    at_once = "        if picks[-1] not in box: lose()\n    if len(set(picks))"
    write_submission(tmp_path, "shutbox", "def die():", rigged, "    if len(set(picks))", at_once)
    trial = GAMES["shutbox"](Submission(tmp_path, PYTHON), TERMS)
    with trial.cleanup:
        getattr(trial, check)()  # raises a Fault if it blames the program
    assert "Game Over\n" in trial.heard and not trial.verdicts


def test_a_first_try_win_in_any_words_passes(tmp_path):
    lucky = ['game("".join(', 'game("012" if not table else "".join(']
    words = ['print(f"You guessed', 'print("Wow!" if tries == 1 else f"You guessed']
    verdicts = judge(tmp_path, "rwx", *lucky, *words, until="score")
    assert named(PASSED, verdicts) == ["runs", "hints", "guess-limit"]


def test_an_unseen_table_may_hold_any_name(tmp_path):
    (tmp_path / "high_scores.txt").write_text("ZAA 5000\nZAB 4000\n")
    assert named(PASSED, judge(tmp_path, "rwx")) == list(GAMES["rwx"].rules())


def test_a_rule_out_of_reach_is_not_checked_and_others_still_are(tmp_path):
    changes = ["count > 9", "count > 10", "len(set(picks)) < len(picks) or ", ""]
    verdicts = judge(tmp_path, "shutbox", *changes, until="win")
    assert named(FAILED, verdicts) == ["count-above-9-loses", "lever-twice-loses"]
    assert verdicts["shut-lever-loses"].outcome == PASSED
    verdicts = judge(tmp_path, "shutbox", "rolled:", "rolled", until="never")
    assert named(FAILED, verdicts) == ["exact-text"] and named(PASSED, verdicts) == []
    assert verdicts["win"][:2] == (NOT_CHECKED, "An earlier fault is in the way: exact-text.")


@pytest.mark.parametrize("game", GAMES)
def test_running_out_of_time_is_neither_a_pass_nor_a_failure(tmp_path, game):
    verdicts = judge(tmp_path, game, terms=replace(TERMS, time_limit=-1))
    assert named(NOT_CHECKED, verdicts) == list(GAMES[game].rules())
    assert "TIME_LIMIT" in verdicts["runs"].reason


@pytest.mark.parametrize(
    "changes",
    [
        ['"You rolled:"', '"  You  rolled: "'],
        ['"Game Over"', '"\\nGame Over \\n"'],
        ['"Game Over"', '"Game Over", end=""'],
        ["levers to flip: ", "levers to flip:  "],
        ["levers to flip: ", "levers to flip:"],
    ],
)
def test_spacing_alone_fails_with_advice_and_passes_when_loose(tmp_path, changes):
    verdicts = judge(tmp_path, "shutbox", *changes, terms=replace(TERMS, patience=5))
    assert named(FAILED, verdicts) == ["exact-text"] and "LOOSE=1" in verdicts["exact-text"].reason
    loose = replace(TERMS, loose=True)
    verdicts = judge(tmp_path, "shutbox", *changes, terms=loose, until="count-above-9-loses")
    assert named(PASSED, verdicts) == ["runs", "levers", "rolls-vary", "waits-at-prompts"]


@pytest.mark.parametrize("wrong", ["Yourolled:", "you rolled:", "You rolled", "You\\trolled:"])
def test_loose_forgives_nothing_else(tmp_path, wrong):
    verdicts = judge(tmp_path, "shutbox", "You rolled:", wrong, terms=replace(TERMS, loose=True))
    assert named(FAILED, verdicts) == ["exact-text"]
    assert "LOOSE" not in verdicts["exact-text"].reason


@pytest.mark.parametrize(
    ("command", "terms", "words"),
    [
        ("trap '' HUP INT TERM; sleep 600", HASTY, "nothing came for 0.5 seconds"),
        ("exec <&- >&- 2>&-; sleep 600", HASTY, "the program ended"),
        ("yes", TERMS, "flooded its output"),
        ("yes ''", replace(TERMS, loose=True), "flooded its output"),
        ("cat /dev/zero", TERMS, "flooded its output"),
        ("kill -SEGV $$", TERMS, "crashed (Segmentation fault"),
        ("printf '\\033[2J'; exit 3", TERMS, "stopped with an error (exit status 3)"),
        ("./missing", TERMS, "could not be started"),
        ("true", TERMS, "the program ended"),
    ],
)
def test_an_unruly_program_gets_a_verdict_and_leaves_no_child(tmp_path, command, terms, words):
    child = "trap '' HUP; sleep 600 >&- 2>&- & echo $! >child; "
    verdicts = judge(tmp_path, "shutbox", terms=terms, command=child + command)
    _, reason, dialogue = verdicts["runs"]
    assert named(FAILED, verdicts) == ["runs"] and words in reason
    assert len(dialogue) < 3000 and dialogue.replace("\n", "").isprintable()
    assert wait_until(lambda: is_gone(int((tmp_path / "child").read_text())))


def test_a_child_that_holds_the_terminal_does_not_hide_the_end(tmp_path):
    verdicts = judge(tmp_path, "shutbox", command="trap '' HUP; sleep 600 & exit 1")
    assert "exit status 1" in verdicts["runs"].reason


def rolls(seed, count, draw):
    rng = random.Random(seed)
    return [draw(rng.randint) for _ in range(count)]


@pytest.mark.parametrize(
    ("draw", "is_fair"),
    [
        (lambda draw: draw(1, 6) + draw(1, 6), True),
        (lambda draw: draw(2, 12), False),
        (lambda draw: 2 * draw(1, 6), False),
        (lambda draw: draw(1, 5) + draw(1, 5), False),
    ],
)
def test_fair_dice_are_told_from_unfair_ones(draw, is_fair):
    for seed in range(20):
        assert dice.are_unfair(rolls(seed, 400, draw), dice.TWO_DICE) is not is_fair


def test_a_rival_explanation_is_a_true_probability():
    """Which is all that the bound on false alarms needs of it."""
    games = [[a, b, c] for a in dice.TWO_DICE for b in dice.TWO_DICE for c in dice.TWO_DICE]
    for rival in dice.log_chance_if_even, dice.log_chance_if_loaded:
        assert sum(math.exp(rival(game, dice.TWO_DICE)) for game in games) == pytest.approx(1)


def test_dropping_repeated_games_at_most_triples_the_chance_of_a_false_alarm():
    @cache
    def likeliest_game(box):
        odds = dice.TWO_DICE if box & HIGH else dice.ONE_DIE
        after = ((chance, best_move(box, roll)) for roll, chance in odds.items())
        return max(p * (likeliest_game(box - set(m)) if m else 1) for p, m in after) if box else 1

    assert (1 - likeliest_game(FULL_BOX)) ** -MOST_GAMES < 3


def test_the_referee_imports_nothing_from_the_games():
    imported = set()
    for path in ROOT.glob("referee/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    assert "pexpect" in imported
    assert not imported & {"shutbox", "RWXGame", "darkroom", "programs", "pytest"}
