"""The referee passes right programs, and fails each wrong one by the name of its rule."""

import re
from dataclasses import replace
from unittest import mock

import pytest

from referee.following.rulebook import Rulebook
from referee.games import GAMES
from referee.games.shutbox.player import BoxPlayer
from referee.judging.results import FAILED, NOT_CHECKED, PASSED, Result
from referee.reports.text import full_report
from referee.terminal.timing import OutOfTime
from referee.transcripts.format import read
from stand_in import SETTINGS, SLOW, judge, named, only, quick
from tools.checkout import TRANSCRIPTS
from variations import CHECK, FAULTS, LUCKY, PLACE, rules_that_show

CASES = [(game, *fault[:2], fault[2:]) for game in FAULTS for fault in FAULTS[game]]


@pytest.mark.parametrize(("game", "broken", "out_of_reach", "changes"), CASES)
def test_a_fault_fails_its_rule_and_blocks_only_what_it_must(game, broken, out_of_reach, changes):
    is_about_chance = out_of_reach == "*" or not SLOW.isdisjoint(broken.split())
    needed = SLOW - {"first-try"} if is_about_chance else rules_that_show(changes)
    settings = quick(*needed, *broken.split(), *out_of_reach.split())
    is_lucky = "first-try" not in settings.skipped and game == "rwx"
    verdicts = judge(game, *changes, *(LUCKY if is_lucky else ()), settings=settings)
    assert named(FAILED, verdicts) == broken.split()
    if out_of_reach == "*":  # the game cannot be played far, but the first turn can
        assert len(named(PASSED, verdicts)) >= 4
    else:
        assert named(NOT_CHECKED, verdicts) == out_of_reach.split()
    for rule in broken.split():
        _, reason, dialogue, *_ = verdicts[rule]
        assert broken == "runs" or re.search(r"\bmust\b|says something else", reason)
        assert "    | " in dialogue or "if fair" in reason
        assert not any(mark in reason for mark in "{}<") and "Traceback" not in dialogue


@pytest.mark.parametrize("game", GAMES)
def test_every_rule_has_a_broken_program(game):
    broken = {rule for rules, *_ in FAULTS[game] for rule in rules.split()}
    assert broken == set(GAMES[game].rules) - {"exact-text"}  # which has test_wording.py


WIN = "        if guess == target:\n"
OPEN_CHOICES = [
    (
        "rwx",
        'print("Somebody has that name.")',
        'while name in dict(table): name = input("A player has it. Another: ").upper()\n'
        "            break",
    ),
    (
        "shutbox",
        "    if len(set(",
        "    if max([0, *picks]) > 9: print('No such lever'); continue\n    if len(set(",
    ),
    ("shutbox", "box = set(", 'print("-" * 9, 123456789, "You rolled: 99", sep="\\n")\nbox = set('),
    (
        "shutbox",
        "box = set(",
        'print("Welcome! Err once, and it is")\nprint("Game Over")\nbox = set(',
    ),
    ("shutbox", "box = set(", 'input("Press Enter."); input("Your name? ")\nbox = set('),
    ("shutbox", "box = set(", 'print("\\033[2J\\033[H", end="")\nbox = set('),
    ("shutbox", "    sys.exit()", '    print("Bye! You win some, you lose some."); sys.exit(9)'),
    ("shutbox", "    sys.exit()", '    input("Flip again? "); sys.exit()'),
    (
        "shutbox",
        "    if len(set(picks))",
        "        if picks[-1] not in box: lose()\n    if len(set(picks))",
    ),
    (
        "shutbox",
        "    if len(set(picks))",
        "        while picks[-1] > 9: picks[-1] = int(input('Eh? '))\n    if len(set(picks))",
    ),
    (
        "shutbox",
        "    if len(set(picks))",
        "        [0, *box, *box, 0][:10][min(picks[-1], 10) // 10 * 10]\n    if len(set(picks))",
    ),
    (
        "rwx",
        "print(BANNER)",
        'print("Hello!\\n\\n" + BANNER.replace(" ", "   ").replace("\\n", " \\n\\n\\t"))',
    ),
    (
        "rwx",
        WIN,
        WIN
        + "            if tries == 1: return print('At once! 10,000 to you.') or enter(10000)\n",
    ),
    ("rwx", WIN, WIN + "            if tries == 23: return print('Right, but too late.')\n"),
    (
        "rwx",
        WIN,
        WIN + "            if tries == 23: return print('Just!') or table[4:] or enter(1000)\n",
    ),
    (
        "rwx",
        "        if len(guess)",
        "        while not guess: guess = input()\n        if len(guess)",
    ),
    (
        "rwx",
        "    game(",
        "    while (t := random.sample('0123456789', 3))[0] == '0': pass\n    game(''.join(t) or ",
    ),
    ("rwx", "if guess == target:", "if guess == target and tries < 23:"),
    ("rwx", PLACE, PLACE.replace(">", ">=")),
    ("rwx", 'playing!-----")', 'playing!-----"); input("Press Enter to close.")'),
]


@pytest.mark.parametrize(("game", "old", "new"), OPEN_CHOICES)
def test_what_the_rules_leave_open_is_no_fault(game, old, new):
    if "tries == 1" in new:
        verdicts = judge(game, old, new, *LUCKY)
    else:
        verdicts = judge(game, old, new, settings=quick("win", "targets"))
    assert named(PASSED, verdicts) == list(verdicts)


@pytest.mark.parametrize("game", FAULTS)
@pytest.mark.parametrize("seed", ["runs.tell()", "runs.tell() // 2"])
def test_a_right_program_passes_every_rule_even_if_its_seeds_repeat_as_a_clocks_do(game, seed):
    assert named(PASSED, judge(game, "runs.tell()", seed)) == list(GAMES[game].rules)


def test_a_program_that_stops_at_a_repeat_is_shown_the_published_game_that_goes_on():
    stops = f"        if picks.count(picks[-1]) > 1: lose()\n{CHECK}"
    reason = judge("shutbox", CHECK, stops, settings=only("shutbox", "asks-count-times"))
    quoted = re.findall("    > (.*)", reason["asks-count-times"].reason)
    published = read(TRANSCRIPTS / "shutbox/published-same-lever-twice.txt")
    assert quoted == list(map(str, published.dialogue[1:]))


def test_an_unseen_table_may_hold_any_name():
    verdicts = judge("rwx", files={"high_scores.txt": "ZAA 5000\nZAB 4000\n"}, settings=quick())
    assert named(PASSED, verdicts) == list(verdicts)


def test_a_table_too_good_to_enter_is_not_checked():
    verdicts = judge("rwx", PLACE, "False", *LUCKY)
    assert named(FAILED, verdicts) == []
    assert {"names", "table", "first-try"} < set(named(NOT_CHECKED, verdicts))


def test_a_program_that_recurses_is_restarted_before_it_overflows():
    deeper = "def game(target, depth=[]):\n    depth.append(1); assert len(depth) < 100"
    assert named(PASSED, judge("rwx", "def game(target):", deeper)) == list(GAMES["rwx"].rules)


def test_a_report_on_four_faults_and_a_slip_fits_in_120_lines():
    faults = ["count > 9", "count > 10", "len(set(picks)) < len(picks) or ", ""]
    faults += ["if box & {7, 8, 9}", "if box", "die() + die()", "random.randint(2, 12)"]
    verdicts = judge("shutbox", *faults, "Game Over", "Game over")
    assert len(named(FAILED, verdicts)) == 5 and not named(NOT_CHECKED, verdicts)
    report = full_report(Result("", "", GAMES["shutbox"].rules, verdicts))
    assert len(report.splitlines()) <= 120


@pytest.mark.parametrize("game", FAULTS)
def test_running_out_of_time_is_neither_a_pass_nor_a_failure(game):
    verdicts = judge(game, settings=replace(SETTINGS, time_limit=-1))
    assert named(NOT_CHECKED, verdicts) == list(GAMES[game].rules)
    assert "--time-limit" in verdicts["runs"].reason


def test_a_skipped_rule_is_left_out_and_costs_no_other():
    settings = replace(SETTINGS, skipped=frozenset({"win", "runs"}))
    verdicts = judge("shutbox", 'print("You win!")', "", settings=settings)
    assert named(PASSED, verdicts) == [
        r for r in GAMES["shutbox"].rules if r not in settings.skipped
    ]


@pytest.mark.parametrize("rule", ["names", "table-survives", "play-again", "targets"])
def test_a_rule_that_follows_on_from_others_passes_when_they_are_skipped(rule):
    others = frozenset(GAMES["rwx"].rules) - {rule}
    assert named(PASSED, judge("rwx", settings=replace(SETTINGS, skipped=others))) == [rule]


def test_a_rule_whose_test_proves_nothing_does_not_pass():
    box = GAMES["shutbox"]
    rulebook = Rulebook(box.title, box.own_name, box.reader.texts, box.new_player)
    rulebook.rule("manners", "It is polite.")(lambda player: None)
    with mock.patch.dict(GAMES, shutbox=rulebook):
        verdicts = judge("shutbox")
    assert list(verdicts) == ["runs", "manners", "exact-text"]
    assert verdicts["manners"][:2] == (NOT_CHECKED, "It was never put to the test.")


@pytest.mark.parametrize("games", [60, 10**6], ids=["time runs out", "there is time"])
def test_one_die_too_soon_is_named_as_what_keeps_a_win_away(monkeypatch, games):
    play, left = BoxPlayer.play_for_dice, iter(range(games))

    def play_in_time(*arguments):
        if next(left, None) is None:
            raise OutOfTime
        play(*arguments)

    monkeypatch.setattr(BoxPlayer, "play_for_dice", play_in_time)
    too_soon = "box & {7, 8, 9}", "box >= {7, 8, 9}"
    verdicts = judge("shutbox", *too_soon, settings=only("shutbox", "win", "one-die"))
    assert named(FAILED, verdicts) == ["one-die"]
    assert verdicts["win"].reason == "An earlier fault is in the way: one-die."
