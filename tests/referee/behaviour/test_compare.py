"""A wrong value never passes, and a slip never fails a transcript's rule."""

import cProfile
from unittest import mock

import pytest
from hypothesis import example, given, note
from hypothesis import strategies as st

from exercises import EXERCISES, marks, sloppy, verdicts_on, verdicts_on_runs
from helpers import FEW, MANY
from referee.behaviour.compare import Comparer
from referee.behaviour.parsing import LineParser
from referee.behaviour.runs import ProgramRun, Turn
from referee.behaviour.values import is_same
from referee.judging.findings import Findings, verdict_on
from referee.judging.slips import Slips
from referee.submissions.lexing import lexed
from samples import AREA, BANNER, HALF, OWED, PRICE, SIGN, SQUARE, asks, sample
from variations import changed


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
@MANY
@given(data=st.data())
def test_slips_fail_exact_text_and_turn_no_verdict_round(exercise, data):
    fault = data.draw(st.sampled_from([(), *exercise.faults]))
    source = changed(exercise.source, *fault)
    before = marks(verdicts_on(source, exercise.source, exercise.cases))
    note(source := data.draw(sloppy(exercise, source)))
    after = marks(verdicts_on(source, exercise.source, exercise.cases))
    assert (set(before[:-1]) != {"+"}) == bool(fault) and after[-1] == "-"
    assert after[:-1] == before[:-1]


@pytest.mark.parametrize(
    ("same", "other"),
    [
        (["4", "4.0", "4.00"], ["04", "-4", "40", "4.01", "4.004"]),
        (["1.3333333", "1.3333", "1.333333"], ["1", "1.33", "1.333", "1.3333334"]),
        (["0.6666666", "0.66667"], ["0.66666", "0.67"]),
        (["0.30000000000000004", "0.3", ".3", "0.300000"], ["0.31"]),
        (["1234567", "1,234,567", "1.234567e6"], ["1234568", "1e6"]),
        (["1" + "0" * 60], ["1" + "0" * 59 + "1"]),
        (["0", "-0.0"], ["O"]),
        (["Npoe"], ["npoe", "Npo"]),
    ],
)
def test_a_number_is_compared_as_a_number_and_a_word_letter_by_letter(same, other):
    assert all(is_same(same[0], value) and is_same(value, same[0]) for value in same)
    assert not any(is_same(same[0], value) or is_same(value, same[0]) for value in other)


@pytest.mark.parametrize(
    ("old", "new", "is_forgiven"),
    [
        ("'Half:'", "'\\n  Half:\\t'", True),
        ("n / 2)", "n / 2, '\\t')", True),
        ("n / 2)", "n / 2, end='')", True),
        ("Number: ", "Number:\\n", True),
        ("Half:", "Ha lf:", False),
        ("Half:", "half:", False),
    ],
)
def test_loose_forgives_spacing_and_nothing_else(old, new, is_forgiven):
    source = changed(HALF.solution, old, new)
    strict = verdicts_on(source, *HALF)
    assert marks(strict) == "++-" and ("--loose" in strict[-1].reason) == is_forgiven
    assert marks(verdicts_on(source, *HALF, loose=True)) == ("+++" if is_forgiven else "++-")


def test_a_failure_shows_the_answers_and_both_replies_and_a_slip_is_listed_once():
    source = asks("print('half', n // 2 * 1.0)").replace("Number", "number")
    wrong, _, slips = verdicts_on(source, *HALF)
    assert wrong.reason == 'A value is wrong. The recorded line is "Half: 3.5".'
    assert wrong.dialogue == (
        '    typed: "7"\n    recorded:\n    | Half: 3.5\n    printed:\n    | half 3.0'
    )
    assert slips.reason.startswith("There are 2 slips") and slips.reason.count("Number") == 1


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        ("'Wait\\nMore\\n' * 20", "    | Wait\n    | More\n" * 20),
        ("'Wait\\n' * 5000", "    | Wait\n    ... 5000 times in all\n"),
        (
            "'Go\\nOn\\n' * 2500",
            "    | Go\n    | On\n" * 25 + "    | Go\n    ... and 4949 more lines\n",
        ),
    ],
    ids=["long", "one line for ever", "two"],
)
def test_a_reply_is_shown_whole_unless_it_is_a_flood(lines, shown):
    wrong, *_ = verdicts_on(asks(f"print({lines} + 'Result', n * n + 1)"), *AREA)
    assert wrong.reason == "It gives another number in place of 144."
    assert wrong.dialogue.endswith(f"printed:\n{shown}    | Result 145")


@pytest.mark.parametrize(
    ("exercise", "old", "new", "words"),
    [
        (BANNER, "Halver", "Hlaver", 'expected: "Halver"\n     printed: "Hlaver"'),
        (BANNER, "Halver", "My Halver", 'expected: "Halver"\n     printed: "My Halver"'),
        (HALF, "n / 2)", "n / 2); print('Bye')", 'extra line: "Bye"'),
        (OWED, "\\nPaid", "paid", "missing: a blank line"),
    ],
)
def test_slips(exercise, old, new, words):
    assert words in verdicts_on(exercise.but(old, new), *exercise)[-1].reason


def test_a_report_quotes_the_characters_that_were_printed():
    exercise = sample(asks("print(f'{n}² \uff1d {n * n}…')"), 5, 7)
    doubt, *_ = verdicts_on(asks("print(f'{n}^2 \u2212 ﬁne: {n * n}')"), *exercise)
    assert '"5² \uff1d 25…"' in doubt.reason
    assert doubt.dialogue.endswith("| 5² \uff1d 25…\n    printed:\n    | 5^2 \u2212 ﬁne: 25")
    assert doubt.replies[0].printed == "5^2 \u2212 ﬁne: 25\n"


def test_a_wrong_picture_is_said_to_have_the_wrong_shape():
    wrong, *_ = verdicts_on(SQUARE.but("* n", "* 9"), *SQUARE)
    assert wrong.reason.startswith("The picture has the wrong shape.")


def test_a_crash_is_shown_with_what_its_language_said():
    crash = ProgramRun([Turn("")], 1, "crashed", "ZeroDivisionError\n")
    wrong, _ = verdicts_on_runs([ProgramRun([Turn("2\n")])], [crash])
    assert "ZeroDivisionError" in wrong.dialogue


def test_a_long_comparison_can_be_stopped_at_every_line():
    recorded, played = ({"a": ProgramRun([Turn(f"{word} it\n" * 99)])} for word in ("See", "Hear"))
    check_time = mock.Mock(side_effect=[None] * 200 + [KeyboardInterrupt])
    with pytest.raises(KeyboardInterrupt):
        Comparer(list, Slips(Findings(), False), check_time=check_time).compare(recorded, played)


def test_the_code_of_an_exact_program_is_never_read():
    runs, findings = {"two": ProgramRun([Turn("2\n")])}, Findings()
    Comparer(pytest.fail, Slips(findings, False)).compare(runs, runs)
    assert marks([verdict_on("two", findings)]) == "+"


def test_each_reply_is_parsed_once():
    with mock.patch.object(
        LineParser, "parse", autospec=True, side_effect=LineParser.parse
    ) as parse:
        verdicts_on(asks("print('You get', n // 2)"), *HALF)
    parsed = [call.args[1] for call in parse.call_args_list]
    assert parsed.count("You get 3\n") == parsed.count("You get 5\n") == 1


def test_a_doubt_shows_the_dialogue():
    doubt, *_ = verdicts_on(asks("print(n, 'is big'); print('Bye')"), *SIGN)
    assert doubt.dialogue.endswith("| 7 is positive\n    printed:\n    | 7 is big\n    | Bye")


def test_a_space_at_the_end_of_every_row_of_a_picture_is_one_slip():
    triangle = sample(SQUARE.but("'#' * n", "'*' * (_ + 1)"), 70)
    passed, slips = verdicts_on(triangle.but("+ 1))", "+ 1), '')"), *triangle)
    assert marks([passed]) == "+" and slips.reason.count("expected:") == 1


@pytest.mark.parametrize(
    ("line", "usually", "exactly"),
    [
        ("f'Price: {n / 100}'", "++-", "-+-"),
        ("f'Price: {n / 100 - 0.0001:.4f}'", "??-", "---"),
        ("f'You pay {n / 100}'", "??-", "-?-"),
        ("f'For {n} cents you pay {n / 100}'", "??-", "-?-"),
        ("f'Price:\\n{n / 100}'", "++-", "-+-"),
        ("f'You pay {n / 100:.2f}'", "??-", "??-"),
    ],
)
def test_exact_numbers_must_be_written_as_the_transcript_has_them(line, usually, exactly):
    source = asks(f"print({line})")
    assert marks(verdicts_on(source, *PRICE)) == usually
    assert marks(verdicts_on(source, *PRICE, exact_numbers=True)) == exactly


def test_a_closing_wait_hides_no_wrong_value():
    wrong, *_ = verdicts_on(asks("print('Half:', n); input('Press Enter')"), *HALF)
    assert wrong.reason.startswith("A value is wrong.")


def test_a_prompt_that_does_not_show_is_put_down_to_flushing():
    *cases, slips = verdicts_on(HALF.solution.replace("'Number: '", ""), *HALF)
    assert marks(cases) == "++" and "flush the output" in slips.reason


PIECES = [
    "\n",
    "\r",
    "1",
    "1,",
    ".",
    "-",
    "e",
    " ",
    "Half: ",
    "3.5\n",
    "*",
    "\x1b[",
    "\x1b]",
    "ﷺ",
    "x\n",
]
babble = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=6).map("".join)


def calls_to_compare(recorded, played):
    """Counted, not timed."""
    lexed("", "a.py")  # loading the lexer would swell the first count
    with cProfile.Profile() as profile:
        verdicts = verdicts_on_runs(recorded, played)
    assert all((v.reason + v.dialogue).replace("\n", "").isprintable() for v in verdicts)
    return sum(entry.callcount for entry in profile.getstats())


@FEW
@given(expected=babble, printed=babble)
@example(expected="Half: ", printed="Half: " * 3)  # many lines, against one long one
def test_any_text_gets_printable_verdicts_for_work_that_is_linear_in_it(expected, printed):
    def work(times):
        recorded, played = (
            [
                ProgramRun([Turn("? ", "7"), Turn(text * times)]),
                ProgramRun([Turn("? ", "8"), Turn("Half: 4\n")]),
            ]
            for text in (expected + "Half: 3.5\n", printed + "!")
        )
        return calls_to_compare(recorded, played)

    # Well above the number of lines that are searched for any one, since fewer cost less each.
    assert work(320) <= 5 * work(80)


def test_the_work_is_linear_in_the_number_of_turns():
    def work(turns):
        recorded, played = (
            [ProgramRun([*(Turn(form.format(3 * n), "x") for n in range(turns)), Turn("")])]
            for form in ("Item {}? ", "Give {}: ")
        )
        return calls_to_compare(recorded, played)

    assert work(160) <= 5 * work(40)


def test_the_work_is_linear_when_one_line_may_stand_for_every_expected_one():
    def work(rows):
        recorded, played = (
            [
                ProgramRun(
                    [Turn("? ", "7"), Turn("".join(form.format(n * n) for n in range(rows)))]
                ),
                ProgramRun([Turn("? ", "8"), Turn(form.format(4))]),
            ]
            for form in ("Square: {}\n", "{} 77777 ")
        )
        return calls_to_compare(recorded, played)

    assert work(320) <= 5 * work(80)
