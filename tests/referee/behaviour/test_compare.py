"""A wrong value never passes, and a slip never fails a transcript's rule."""

import cProfile

import pytest
from hypothesis import example, given, note
from hypothesis import strategies as st

from exercises import EXERCISES, sloppy, verdicts_on, verdicts_on_runs
from helpers import FEW, MANY
from referee.behaviour.compare import ProgramRun
from referee.behaviour.lines import Turn
from referee.behaviour.values import is_same
from referee.judging.results import FAILED, NOT_CHECKED, PASSED
from variations import changed

MARKS = {PASSED: "+", FAILED: "-", NOT_CHECKED: "?"}


def marks(verdicts):
    return "".join(MARKS[verdict.outcome] for verdict in verdicts)


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
@MANY
@given(data=st.data())
def test_slips_fail_exact_text_and_turn_no_verdict_round(exercise, data):
    fault = data.draw(st.sampled_from([(), *exercise.faults]))
    source = changed(exercise.source, *fault)
    before = marks(verdicts_on(source, exercise.source, exercise.cases))
    note(source := data.draw(sloppy(exercise, source)))
    after = marks(verdicts_on(source, exercise.source, exercise.cases))
    assert ("-" in before[:-1]) == bool(fault) and "?" not in before and after[-1] == "-"
    assert all(new in (old, "?") for old, new in zip(before[:-1], after))


@pytest.mark.parametrize(
    ("same", "other"),
    [
        (["4", "4.0", "4.00", "04"], ["-4", "40", "4.01", "4.004"]),
        (["1.3333333", "1.33", "1.333"], ["1", "1.3", "1.34"]),
        (["0.6666666", "0.67"], ["0.66", "0.7"]),
        (["0.30000000000000004", "0.3", ".3", "0.300000"], ["0.31"]),
        (["1234567", "1,234,567", "1.234567e6"], ["1234568", "1e6", "1.23457e+06"]),
        (["1" + "0" * 60], ["1" + "0" * 59 + "1"]),
        (["0", "-0.0"], ["O"]),
        (["Npoe"], ["npoe", "Npo"]),
    ],
)
def test_a_number_is_compared_as_a_number_and_a_word_letter_by_letter(same, other):
    assert all(is_same(same[0], value) and is_same(value, same[0]) for value in same)
    assert not any(is_same(same[0], value) or is_same(value, same[0]) for value in other)


def asks(body):
    return f"n = int(input('Number: '))\n{body}"


def reads(body):
    return f"s = input('Text: ')\n{body}"


HALF = asks("print('Half:', n / 2)"), [["7"], ["10"]]
SIGN = asks("print(n, 'is positive' if n > 0 else 'is not positive')"), [["7"], ["-1"]]
ONLY_VALID = asks("print('Valid number')"), [["7"]]
GRADE = asks("print('Grade:', 'A' if n > 8 else 'B')"), [["9"], ["7"]]
ROWS = asks("for i in range(1, n + 1): print(i, i * i)"), [["2"], ["3"]]
BARS = asks("print(n, '|', '#' * n)"), [["2"], ["3"]]
LARGER = asks("m = int(input('Another: ')); print('Larger:', max(n, m))"), [["3", "5"], ["9", "2"]]
SHOUT = reads("print('Loud:', s.upper())"), [["oh, well"], ["go"]]
INITIALS = (
    reads("print('Initials:', *(w[0] for w in s.upper().split()))"),
    [["ida kay lee"], ["tom lee"]],
)
HEX = asks("print('Decimal', n, 'is hex', f'{n:X}')"), [["5"], ["171"]]
COUNT = "n = 0\nwhile int(input()): n += 1\nprint(n)", [["0"], ["7", "0"]]
FIZZ = (
    asks("for i in range(1, n + 1): print('Fizz' * (i % 3 == 0) + 'Buzz' * (i % 5 == 0) or i)"),
    [["3"], ["16"]],
)
BANNER = "print('Halver')\n" + HALF[0], HALF[1]
COPY = "try:\n while 1: print(input().upper())\nexcept EOFError: pass", [["a b", "cd", "^D"]]
QUIZ = (
    asks("for k in n, n + 1: input(f'What is {k * 3} halved? ')"),
    [["2", "3", "4"], ["4", "6", "7"]],
)
LONGEST = (
    reads("print('Words:', len(s.split()))\nif s: print('Longest word:', max(s.split(), key=len))"),
    [["a big zebra"], ["odd yellow ox"], [""]],
)
PARITY = (
    asks("for k in n, n // 2: print(k, 'is odd' if k % 2 else 'is even')"),
    [["6"], ["10"], ["4"]],
)
BOTH = asks("print('Double:', 2 * n); print('Triple:', 3 * n)"), [["7"], ["10"]]
JUDGED = SIGN[0] + "; print('Half:', n / 2)", SIGN[1]
DIGITS = asks("print(*sorted(str(n)))"), [["731"], ["52"]]
SQUARE = asks("for _ in range(n): print('#' * n)"), [["2"], ["3"]]
OWED = (
    asks("while n > 0: n -= int(input(f'{n * 3} to pay. Coin: '))\nprint('\\nPaid')"),
    [["7", "5", "2"], ["4", "4"]],
)
RETRY = (
    asks("while n != 5: n = int(input(('Too low.' if n < 5 else 'Too high.') + ' Again: '))"),
    [["1", "5"], ["9", "2", "5"]],
)
LINES = (
    "n = 0\ntry:\n while 1: n += len(input())\nexcept EOFError: print('Size', n)",
    [["a", "^D"]],
)
STATUS = asks("if n < 0: raise SystemExit(2)"), [["-1"], ["1"]]


@pytest.mark.parametrize(
    ("exercise", "source", "expected"),
    [
        # A mark for each case, and one for exact-text.
        (HALF, HALF[0], "+++"),
        (HALF, asks("print(f'Half of {n} comes to {n / 2:.2f}')"), "++-"),
        (HALF, asks("print('Half:'); print(n / 2)"), "++-"),
        (HALF, asks("print('Half:', n // 2)"), "-+-"),
        (HALF, asks("print('You get', n // 2)"), "-+-"),
        (HALF, asks("print('Half:')"), "--+"),
        (HALF, asks("print('Half:', n / 2); print('Half:', n / 2)"), "??-"),
        (HALF, asks("print('Half:', n / 2); print('Half:', n)"), "--+"),
        (HALF, asks("print('It is', n / 2, 'or', n * 77)"), "??-"),
        (HALF, asks("input('Sure? '); print('Half:', n / 2)"), "--+"),
        (HALF, "print('Half:', 3.5)", "--?"),
        (HALF, HALF[0] + "; input('Number: ')", "--+"),
        (HALF, HALF[0] + "; 1 / 0", "--+"),
        (SIGN, asks("print(n, 'is positive')"), "+-+"),
        (SIGN, asks("print('Your', n, 'is positive!' if n > 0 else 'is NOT positive!')"), "++-"),
        (SIGN, asks("print(n, 'is postive' if n < 0 else \"isn't positive\")"), "--+"),
        (SIGN, asks("print(n, 'is big' if n > 0 else 'is small')"), "??-"),
        (SIGN, asks("print(n, 'is positive') if n > 0 else 0; print(n, 'is small')"), "??-"),
        (ONLY_VALID, asks("print('Invalid number')"), "?-"),
        (ONLY_VALID, asks("print('Not a valid number')"), "-+"),
        (ONLY_VALID, asks("print('No other number is as valid as this number')"), "?-"),
        (INITIALS, reads("print('Initials:', s[0].upper(), s.split()[1][0].upper())"), "-++"),
        (HEX, asks("print('Decimal', n, 'is hex', n if n < 10 else '')"), "+?-"),
        (COUNT, "n = 0\nwhile int(input('0 ends: ')): n += 1\nprint('Count', n + 1)", "---"),
        (FIZZ, FIZZ[0].replace("'Fizz' *", "'fizz ' *"), "++-"),
        (FIZZ, FIZZ[0].replace("'Fizz' *", "('Fizz\\n' if i == 15 else 'Fizz') *"), "+-+"),
        (FIZZ, FIZZ[0].replace("n + 1", "n"), "--+"),
        (SIGN, asks("print(n, 'is ot positive')"), "??-"),
        (ONLY_VALID, asks("pass"), "-+"),
        (GRADE, asks("print('Your grade is', 'A' if n > 8 else 'B')"), "++-"),
        (GRADE, asks("print('Grade:', 'A' if n > 8 else 'B' if n > 7 else 'C')"), "+-+"),
        (ROWS, asks("for i in range(1, n + 1): print(i, 'squared is', i * i)"), "++-"),
        (ROWS, asks("for i in range(1, n + 2): print(i, 'squared is', i * i)"), "---"),
        (ROWS, asks("for i in range(1, n): print(i, i * i)"), "--+"),
        (ROWS, asks("for i in range(1, n + 1): print(i, i * i, end=' ')"), "--+"),
        (BARS, asks("print(f'{n}:', '# ' * n)"), "++-"),
        (BARS, asks("print(n, '|', '#' * (n + 1))"), "--+"),
        (LARGER, LARGER[0].replace("'Larger:', max", "'Of', n, m, 'I pick', max"), "++-"),
        (LARGER, LARGER[0].replace("'Larger:', max", "'Of', n, m, 'I pick', min"), "??-"),
        (LARGER, LARGER[0].replace("'Larger:', max", "'I pick', min"), "--+"),
        (LARGER, LARGER[0].replace("Another", "Number"), "---"),
        (SHOUT, reads("print('Shouted =', s.upper())"), "++-"),
        (SHOUT, reads("print('Loud:', s.title())"), "--+"),
        (SHOUT, reads("print('Loud:', s.upper().replace(',', ''))"), "-++"),
        (SHOUT, reads("print('Loud:', s.upper().split(',')[0])"), "-++"),
        (BANNER, HALF[0], "++-"),
        ((BANNER[0], [["7"]]), HALF[0], "-?"),
        (
            COPY,
            "t = []\ntry:\n while 1: t += [input()]\nexcept EOFError: print('\\n'.join(t).upper())",
            "+-",
        ),
        (QUIZ, QUIZ[0].replace("What is", "Give").replace("halved?", "over two:"), "++-"),
        (QUIZ, QUIZ[0].replace("* 3", "* 5"), "---"),
        (LONGEST, LONGEST[0].replace("Longest word:", "longest ="), "+++-"),
        (LONGEST, LONGEST[0].replace("Longest word:', max", "longest =', min"), "--++"),
        (PARITY, PARITY[0].replace("is odd", "is round"), "??+-"),
        (BOTH, asks("print('Double:', 2 * n, 'Triple:', 3 * n)"), "++-"),
        (BOTH, asks("print('Double:', 3 * n, 'Triple:', 2 * n)"), "??-"),
        (JUDGED, asks("print(n, 'is ot positive'); print('Half:'); print(n / 2)"), "??-"),
        (JUDGED, JUDGED[0].replace("Half:", "Half:\\n"), "++-"),
        (DIGITS, asks("print(','.join(sorted(str(n))))"), "++-"),
        (DIGITS, asks("print('In order:', *str(n))"), "--+"),
        (SQUARE, SQUARE[0].replace("#", "*"), "??-"),
        (SQUARE, SQUARE[0].replace("'#' * n", "'#' * (n + 1)"), "--+"),
        (OWED, OWED[0].replace("{n * 3} to pay. Coin:", "You owe {n * 3}:"), "++-"),
        (OWED, OWED[0].replace("{n * 3} to pay. Coin:", "You owe {n * 9}:"), "---"),
        (OWED, OWED[0].replace("{n * 3} to pay. ", ""), "??-"),
        (OWED, OWED[0].replace("\\n", ""), "++-"),
        (RETRY, RETRY[0].replace(" Again: ", "\\nOnce more? "), "++-"),
        (RETRY, RETRY[0].replace("n < 5", "n > 5"), "--+"),
        (BANNER, BANNER[0].replace("Halver", "The great halver"), "++-"),
        (LINES, "input()", "--"),
        (STATUS, asks("raise SystemExit(1)"), "-+-"),
    ],
)
def test_behaviour_is_told_from_wording(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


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
    source = changed(HALF[0], old, new)
    strict = verdicts_on(source, *HALF)
    assert marks(strict) == "++-" and ("--loose" in strict[-1].reason) == is_forgiven
    assert marks(verdicts_on(source, *HALF, loose=True)) == ("+++" if is_forgiven else "++-")


def test_a_failure_shows_the_dialogue_and_the_two_lines_and_a_slip_is_listed_once():
    source = asks("print('half', n // 2 * 1.0)").replace("Number", "number")
    wrong, _, slips = verdicts_on(source, *HALF)
    assert wrong.reason == 'A value is wrong.\n    expected: "Half: 3.5"\n     printed: "half 3.0"'
    assert wrong.dialogue == "    | number: 7\n    | half 3.0"
    assert slips.reason.startswith("There are 2 slips") and slips.reason.count("Number") == 1


def test_a_closing_wait_hides_no_wrong_value():
    wrong, *_ = verdicts_on(asks("print('Half:', n); input('Press Enter')"), *HALF)
    assert wrong.reason.startswith("A value is wrong.")


def test_a_prompt_that_does_not_show_is_put_down_to_flushing():
    *cases, slips = verdicts_on(HALF[0].replace("'Number: '", ""), *HALF)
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
