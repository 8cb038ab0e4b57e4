"""A slip of wording is reported, and hides nothing. A value or a meaning is never a slip."""

import contextlib
from functools import cache

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from helpers import FEW, MANY
from referee.following import meaning
from referee.games import GAMES
from referee.games.rwx import texts as rwx
from referee.games.shutbox import texts as box
from referee.judging.results import FAILED, NOT_CHECKED, PASSED
from referee.terminal.listening import MOST_OUTPUT, Cue, End, Reply
from stand_in import judge, named, quick, verdicts_on
from variations import COUNT, FAULTS, PICK, rewordings, slips


def outcomes(game, *changes, broken=""):
    verdicts = judge(game, *changes, settings=quick("win", *broken.split()))
    return {rule: verdict.outcome for rule, verdict in verdicts.items()}


without_slips = cache(outcomes)


@pytest.mark.parametrize("game", FAULTS)
@FEW
@given(data=st.data())
def test_slips_fail_exact_text_and_change_no_other_verdict(game, data):
    broken, _, *fault = data.draw(st.just(("", "")) | st.sampled_from(FAULTS[game]))
    changes = data.draw(slips(game, fault))
    # A divider in place of the last box is just what a right program prints: see docs/judging.md.
    has_a_divider = any('"-" * 9' in new for new in changes)
    assume(not (has_a_divider and fault == ['print("---------")', ""]))
    sloppy = outcomes(game, *fault, *changes, broken=broken)
    assert sloppy == {**without_slips(game, *fault, broken=broken), "exact-text": FAILED}


@pytest.mark.parametrize("game", FAULTS)
@FEW
@given(data=st.data())
def test_other_words_never_pass_a_broken_rule_or_fail_a_kept_one(game, data):
    broken, _, *fault = data.draw(st.just(("", "")) | st.sampled_from(FAULTS[game]))
    changes = data.draw(rewordings(game, fault))
    verdicts = judge(game, *fault, *changes, settings=quick("win", *broken.split()))
    assert set(named(FAILED, verdicts)) <= {*broken.split(), "exact-text"}
    assert not set(named(PASSED, verdicts)) & {*broken.split(), "exact-text"}


@pytest.mark.parametrize("refusal", ["Invalid name! Please enter a 3 letter name", "No good"])
def test_the_same_words_for_the_name_and_the_question_fail_no_rule_of_the_game(refusal):
    changes = [
        "Please enter a 3 character name: ",
        "> ",
        "Would you like to play again (Y/N)? ",
        "> ",
    ]
    changes += ["Invalid name! Please enter a 3 letter name", refusal]
    assert named(FAILED, judge("rwx", *changes, settings=quick())) == ["exact-text"]


def test_a_prompt_that_is_not_waited_at_is_blamed_alike_when_it_is_misspelt():
    fault = PICK, 'print("Which lever to flip: ", end="") or 1'
    sloppy = outcomes("shutbox", *fault, "Which lever", "hich levver", "You rolled", "you rolled")
    assert sloppy == {**without_slips("shutbox", *fault), "exact-text": FAILED}


@pytest.mark.parametrize(
    ("game", "rule", "changes"),
    [
        (
            "shutbox",
            "lever-range",
            [
                *("set(picks) - box or ", "set(picks) - box - {10, 11, 12} or "),
                *("How many levers to flip: ", "> ", "Which lever to flip: ", "> "),
            ],
        ),
        ("shutbox", "runs", ["box -= set(picks)", 'print("-" * 9); box -= picks']),
        (
            "rwx",
            "runs",
            [
                *("if len(guess) != 3", "if guess[0] == ' ' or len(guess) != 3"),
                *("Invalid guess! Please enter 3 digits from 0-9", "Eh?"),
            ],
        ),
        ("rwx", "hints", [' or "W"', "", "Please enter a guess: ", "Guess: "]),
    ],
    ids=["one prompt for two", "a divider and a crash", "a crash after own words", "an empty hint"],
)
def test_words_of_its_own_neither_hide_a_fault_nor_add_one(game, rule, changes):
    assert set(named(FAILED, judge(game, *changes, settings=quick()))) - {"exact-text"} == {rule}


def test_a_divider_is_not_the_last_box_of_a_game_that_goes_on():
    changes = "box -= set(picks)", 'print("-" * 9); box -= {picks[0]}'
    verdicts = judge("shutbox", *changes, settings=quick("win"))
    assert named(FAILED, verdicts) == ["levers", "exact-text"]


def test_runs_does_not_pass_on_play_that_unknown_words_cut_short():
    changes = ['print("Sorry', 'print(1 / 0, "Sorry', "Your current hint is:", "Marks ="]
    assert "runs" in named(NOT_CHECKED, judge("rwx", *changes, settings=quick()))


def test_a_fault_behind_a_prompt_in_other_words_is_blamed_once_the_prompt_is_understood():
    changes = ["Which lever to flip: ", "Pick one: ", "box -= set(picks)", "box -= {picks[0]}"]
    assert named(FAILED, judge("shutbox", *changes, settings=quick())) == ["levers", "exact-text"]


def test_a_prompt_that_never_does_what_was_guessed_passes_and_fails_nothing_that_follows_it():
    verdicts = judge("shutbox", COUNT, 'len(input("Your levers, with spaces between: ")) * 0')
    assert named(FAILED, verdicts) == ["exact-text"]
    assert set(named(PASSED, verdicts)) <= {"runs", "rolls-vary"}


def understood(game, printed):
    lines = GAMES[game].reader.read(printed).lines
    return [(line.text, *dict(line.values).values()) for line in lines if not line.is_untrue]


@pytest.mark.parametrize(
    ("game", "printed", "expected"),
    [
        ("shutbox", "1 2 3 - 5 6 7 8 9", [(box.BOX, "123-56789")]),
        ("shutbox", "[1, 2, '_', 4, 5, 6, 7, 8, 9]", [(box.BOX, "12-456789")]),
        ("shutbox", "12356789", [(box.BOX, "12356789")]),
        ("shutbox", "Y0u roled:7.", [(box.ROLL, "7")]),
        ("shutbox", "You rolled: 3 + 4 = 7", [(box.ROLL, "7")]),
        ("shutbox", "You rolled: 3 + 4 = 8", [(None,)]),
        ("shutbox", "You rolled: 2\rYou rolled: 11", [(box.ROLL, "11")]),
        ("shutbox", "You rolled:\n7", [(box.ROLL, "7")]),
        ("shutbox", "You rolled: 7How many levers to flip: ", [(box.ROLL, "7"), (box.COUNT,)]),
        ("shutbox", "\x1b[1;31m*** GAME OVER ***\x1b[0m", [(box.LOSS,)]),
        ("shutbox", "You lose!", [(None,)]),
        ("shutbox", "You tie!", []),
        ("shutbox", "=" * 30, [(None,)]),
        ("rwx", "Your current hint is: r, x", [(rwx.HINT, "RX")]),
        ("rwx", "Your current hint is R R", [(rwx.HINT, "RR")]),
        ("rwx", "Your current hint is ", [(rwx.HINT, "")]),
        (
            "rwx",
            "Your current hint is\nRX\nPlease enter a guess: ",
            [(rwx.HINT, "RX"), (rwx.GUESS,)],
        ),
        ("rwx", "Your current hint is none", [(None,)]),
        ("rwx", "Yourcurrenthintis:Z R", [(rwx.HINT, "ZR")]),
        ("rwx", "Your guess, 12, was incorect", [(rwx.WRONG, "012")]),
        ("rwx", "Your guess, 123, was correct", []),
        ("rwx", "123 was the incorrect answer!", []),
        ("rwx", "Sorry, the game is not over.", []),
        ("rwx", "Please enter a 4 character name: ", []),
        *(
            ("rwx", f"DAD: {score} points", [(rwx.ROW, "DAD", "8100.00")])
            for score in ["8100", "8100.0", "8,100.00", "8.100,00", "8 100", "8100.000000001"]
        ),
        ("rwx", "2. dad - 810.00 point", [(rwx.ROW, "dad", "810.00")]),
    ],
)
def test_a_line_is_understood_with_its_values(game, printed, expected):
    assert understood(game, printed) == expected


def test_every_slip_is_listed_once_with_its_differences_marked():
    changes = ["levers to", "Levers to", "You rolled:", "You roled:", "Game Over", "Game over!"]
    verdicts = judge("shutbox", *changes, "    count =", "    print('Turn', len(box))\n    count =")
    assert named(FAILED, verdicts) == ["exact-text"]
    assert verdicts["exact-text"].reason.split("\n") == [
        "There are 4 slips of wording.",
        '    expected: "You rolled: 8"',
        '     printed: "You roled: 8"',
        "                      ^",
        '    expected: "How many levers to flip: "',
        '     printed: "How many Levers to flip: "',
        "                        ^",
        '  extra line: "Turn 9"',
        '    expected: "Game Over"',
        '     printed: "Game over!"',
        "                    ^   ^",
    ]


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("shutbox", ["You rolled:", "Dice total:", "Game Over", "Sorry, you lose."]),
        (
            "shutbox",
            ["How many levers to flip: ", "Your move: ", "Which lever to flip: ", "> And? "],
        ),
        ("rwx", ["Your current hint is:", "Hint:", "Congratulations!", "Well done!"]),
        ("rwx", ['print("-----Thank you for playing!-----")', ""]),
        ("rwx", ["Please enter a guess: ", "Please enter a guess:"]),
    ],
)
def test_other_words_with_the_same_meaning_cost_only_exact_text(game, changes):
    assert outcomes(game, *changes) == {**without_slips(game), "exact-text": FAILED}


@pytest.mark.parametrize(
    ("game", "old", "rule"),
    [("shutbox", "You win!", "win"), ("rwx", "Congratulations!", "score")],
)
def test_words_that_cannot_be_understood_never_pass_their_rule(game, old, rule):
    verdicts = judge(game, old, "Zut alors", settings=quick(rule))
    assert named(FAILED, verdicts) == ["exact-text"] and named(NOT_CHECKED, verdicts) == [rule]


def test_a_win_that_is_denied_does_not_pass():
    verdicts = judge("shutbox", "You win!", "Sorry, no winner", settings=quick("win"))
    assert named(NOT_CHECKED, verdicts) == ["win"]


@pytest.mark.parametrize(
    ("text", "meant", "not_meant"),
    [
        (box.WIN, "Winner!", "The computer is the winner"),
        (box.WIN, "We have a winner", "Winner: none"),
        (box.WIN, "No levers left, you win", "You win nothing"),
        (box.WIN, "You are the winner", "I don't think you won"),
        (box.LOSS, "No move is left so you lose", "It is not game over"),
        (rwx.RIGHT, "Well done", "No congratulations for you"),
        (rwx.RIGHT_ANSWER, "123 is right", "123 is almost right"),
        (rwx.RIGHT_ANSWER, "Correct: 123", "123 isn't correct"),
        (rwx.WRONG, "No, 123 is not correct", "123 is not wrong"),
        (rwx.SCORED, "In 3 tries you score 8100", "In 3 tries you do not score 8100"),
        (rwx.LOST, "Out of tries", "You are not out of tries"),
        (rwx.LOST_ANSWER, "The code was 123 but you didn't get it", "The code was not 123"),
        (rwx.NOT_DIGITS, "That is not 3 digits", "A valid 3 digit guess"),
        (rwx.NOT_UNIQUE, "Digits must not repeat", "Digits need not be unique"),
    ],
)
def test_other_words_do_not_stand_for_a_text_that_they_deny(text, meant, not_meant):
    assert meaning.in_other_words(meaning.Line(meant, meant), text)
    assert not meaning.in_other_words(meaning.Line(not_meant, not_meant), text)


@pytest.mark.parametrize(
    "changes",
    [
        ['"You rolled:"', '"  You  rolled: "'],
        ['"Game Over"', '"\\nGame Over \\n"'],
        ['"You rolled:"', '"You\\trolled:"'],
        ['"Game Over"', '"Game Over", end=""'],
        ["levers to flip: ", "levers to flip:"],
        ["levers to flip: ", "levers to flip: \\n"],
    ],
)
def test_spacing_alone_fails_with_advice_and_passes_when_loose(changes):
    verdicts = judge("shutbox", *changes, settings=quick())
    assert named(FAILED, verdicts) == ["exact-text"] and "--loose" in verdicts["exact-text"].reason
    verdicts = judge("shutbox", *changes, settings=quick(loose=True))
    assert named(PASSED, verdicts) == list(verdicts)


@pytest.mark.parametrize("wrong", ["Yourolled:", "you rolled:", "You rolled"])
def test_loose_forgives_nothing_else(wrong):
    verdicts = judge("shutbox", "You rolled:", wrong, settings=quick(loose=True))
    assert named(FAILED, verdicts) == ["exact-text"]
    assert "--loose" not in verdicts["exact-text"].reason


def flood_of(reply):
    return (reply * (MOST_OUTPUT // (len(reply) or 1) + 1))[:MOST_OUTPUT]


def outputs(game):
    """Bytes, pieces of the game's texts, and floods of either."""
    texts = [text.written() for text in GAMES[game].reader.texts]
    marks = ["\r", "\n", "\x1b[", "\x1b]", "1", " ", ":", "-", "R", "\ufdfa", "9" * 5000]
    pieces = st.binary(max_size=6) | st.sampled_from([*texts, *marks]).flatmap(
        lambda text: st.sampled_from([text, text.strip(), text[:-4]]).map(str.encode)
    )
    replies = st.lists(pieces, max_size=6).map(b"".join)
    return replies | replies.map(flood_of)


class Babbler:
    """A program, and its terminal, that gives these replies whatever it is asked."""

    is_python = True

    def __init__(self, replies):
        self.replies = iter(replies)

    def fresh_copy(self):
        return contextlib.nullcontext(self)

    def start(self, *_, **__):
        return contextlib.nullcontext(self)

    def type_line(self, _):
        pass

    def listen(self, cue_of):
        reply = next(self.replies, Reply(b"", End.EXITED))
        assert cue_of(reply.output) in Cue
        return reply

    def status(self, _):
        return 0


@pytest.mark.parametrize("game", GAMES)
@settings(MANY, max_examples=MANY.max_examples // 2)
@given(data=st.data())
def test_any_bytes_get_printable_verdicts_for_bounded_work(game, data):
    ends = st.just(End.WAITS) | st.sampled_from(End)
    replies = data.draw(st.lists(st.builds(Reply, outputs(game), ends), max_size=8))
    near_match, work = meaning.near_match, []

    def counted(line, text, words):
        work.append(len(words))
        return near_match(line, text, words)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(meaning, "near_match", counted)
        verdicts = verdicts_on(Babbler(replies), game)
    assert named(PASSED, verdicts) != list(verdicts)
    assert all((v.reason + v.dialogue).replace("\n", "").isprintable() for v in verdicts.values())
    # Counted, not timed: each comparison is of a short line, and their number is linear.
    assert max(work, default=0) <= meaning.LONGEST_LINE
    assert len(work) <= 100 + 50 * sum(len(reply.output) for reply in replies)
