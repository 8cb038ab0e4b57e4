"""One test for each rule in docs/comparing.md, under the rule's name.

A case gives an exercise, a program, and its marks: one for each transcript and then one for
exact-text. The marks are + for passed, - for failed and ? for not checked.
"""

import pytest

from exercises import marks, verdicts_on
from samples import (
    ALWAYS_TRUE,
    BACKWARDS,
    BANNER,
    BARS,
    BOTH,
    CLOCK,
    COPY,
    COUNT,
    DEGREES,
    DIGITS,
    FACTORS,
    FIZZ,
    GRADE,
    HALF,
    HEX,
    INITIALS,
    JUDGED,
    LARGER,
    LEAP,
    LEAP_YEAR,
    LETTER_LINES,
    LETTER_PYRAMID,
    LETTERS,
    LINES,
    LONGEST,
    ONLY_VALID,
    OWED,
    PARITY,
    POWER,
    PREIS,
    PRICE,
    PYRAMID,
    QUIZ,
    RETRY,
    ROWS,
    SHOUT,
    SIGN,
    SORTED,
    SQUARE,
    SQUARES,
    STATUS,
    SUM,
    TOTAL,
    TRUTH,
    asks,
    reads,
    sample,
)


def cases(table):
    return pytest.mark.parametrize(("exercise", "source", "expected"), table.values(), ids=table)


@cases(
    {
        "the solution itself": (HALF, HALF.solution, "+++"),
        "a wrong number": (HALF, asks("print('Half:', n // 2)"), "-+-"),
        "a missing number": (HALF, asks("print('Half:')"), "--+"),
        "a second number that is computed": (HALF, asks("print('Half:', n / 2, n * 77)"), "??-"),
        "a truth that never varies": (ALWAYS_TRUE, ALWAYS_TRUE.but("n > 0", "n < 0"), "--+"),
        "a truth in lower case": (TRUTH, TRUTH.but("n % 2 == 0", "str(n % 2 == 0).lower()"), "++-"),
        "a truth as C prints it": (TRUTH, TRUTH.but("n % 2 == 0", "int(n % 2 == 0)"), "??-"),
        "a typed word in another case": (SHOUT, reads("print('Loud:', s.title())"), "--+"),
        "a typed word left out": (SHOUT, reads("print('Loud:', s.upper().split(',')[0])"), "-++"),
        "a computed word that is wrong": (BACKWARDS, BACKWARDS.but("s[::-1]", "s[:0:-1]"), "--+"),
        "a computed letter left out": (
            INITIALS,
            reads("print('Initials:', s[0].upper(), s.split()[1][0].upper())"),
            "-++",
        ),
        "a word that the code may hold left out": (
            HEX,
            asks("print('Decimal', n, 'is hex', n if n < 10 else '')"),
            "+?-",
        ),
        "the first of a row of letters left out": (LETTERS, LETTERS.but("[:n]", "[1:n]"), "--+"),
        "a list in another order": (DIGITS, asks("print('In order:', *str(n))"), "--+"),
        "a list with commas": (DIGITS, asks("print(','.join(sorted(str(n))))"), "++-"),
    }
)
def test_values(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "more decimals": (HALF, asks("print(f'Half: {n / 2:.3f}')"), "++-"),
        "grouped digits": (POWER, asks("print(f'Power: {n ** 20:,}')"), "++-"),
        "a whole number rounded to six digits": (
            POWER,
            asks("print(f'Power: {n ** 20:g}')"),
            "--+",
        ),
    }
)
def test_number_forms(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "lost": (CLOCK, CLOCK.but(":02", ""), "-+-"),
        "lost in its own words": (CLOCK, asks("print(f'It is now {n // 60}:{n % 60}')"), "-+-"),
        "added": (CLOCK, CLOCK.but("{n // 60}", "{n // 60:03}"), "??-"),
    }
)
def test_leading_zeros(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "a last zero left out": (PREIS, PREIS.but(":.2f", ""), "++-"),
        "an inner zero left out": (PREIS, asks("print(f'Preis: {n // 100},{n % 100}')"), "+-+"),
        "a point for the comma": (PREIS, asks("print(f'Preis: {n / 100:.2f}')"), "++-"),
    }
)
def test_decimal_commas(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "beside words that give the result": (
            LEAP,
            asks(f"print('Leap year!' if {LEAP_YEAR} else 'Not a leap year!')"),
            "++-",
        ),
        "beside the wrong words": (
            LEAP,
            asks(f"print('Not a leap year!' if {LEAP_YEAR} else 'Leap year!')"),
            "--+",
        ),
        "beside a number that gives the result": (
            DEGREES,
            asks("print(n * 9 // 5 + 32, 'F')"),
            "++-",
        ),
        "a wrong echo": (LEAP, LEAP.but("print(n,", "print(n + 1,"), "--+"),
        "a result that is sometimes one answer and sometimes another": (
            LARGER,
            LARGER.but(", max(n, m)", ""),
            "--+",
        ),
        "the last item of a list": (FACTORS, FACTORS.but("n + 1", "n"), "--+"),
    }
)
def test_echoes(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "the other one": (SIGN, asks("print(n, 'is positive')"), "+-+"),
        "both": (SIGN, asks("print(n, 'is positive'); print(n, 'is not positive')"), "--+"),
        "none": (ONLY_VALID, asks("pass"), "-+"),
        "one twice": (HALF, asks("print('Half:', n / 2); print('Half:', n / 2)"), "??-"),
        "one again with another value": (
            HALF,
            asks("print('Half:', n / 2); print('Half:', n)"),
            "--+",
        ),
        "a bare number for a word": (FIZZ, FIZZ.but("'Fizz' *", "'' *"), "--+"),
        "a list cut short": (FIZZ, FIZZ.but("n + 1", "n"), "--+"),
        "a table cut short": (ROWS, ROWS.but("n + 1", "n"), "--+"),
    }
)
def test_messages(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "a small letter and a space": (FIZZ, FIZZ.but("'Fizz' *", "'fizz ' *"), "++-"),
        "in the wrong message": (
            SIGN,
            asks("print(n, 'is postive' if n < 0 else \"isn't positive\")"),
            "--+",
        ),
        "between two messages": (SIGN, asks("print(n, 'is ot positive')"), "??-"),
        "another grade": (
            GRADE,
            asks("print('Grade:', 'A' if n > 8 else 'B' if n > 7 else 'C')"),
            "+-+",
        ),
        "a prefix that turns it round": (ONLY_VALID, asks("print('Invalid number')"), "?-"),
    }
)
def test_typos(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "another separator": (BARS, asks("print(f'{n}:', '# ' * n)"), "++-"),
        "a longer bar": (BARS, BARS.but("* n", "* (n + 1)"), "--+"),
        "a typed comma left out": (
            SHOUT,
            reads("print('Loud:', s.upper().replace(',', ''))"),
            "-++",
        ),
        "another sign in a sum": (SUM, SUM.but("'+'", "'-'"), "??-"),
    }
)
def test_symbols(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "a wider row": (SQUARE, SQUARE.but("'#' * n", "'#' * (n + 1)"), "--+"),
        "another symbol": (SQUARE, SQUARE.but("#", "*"), "??-"),
        "digits without their indentation": (PYRAMID, PYRAMID.but("' ' *", "'' *"), "--+"),
        "letters without their indentation": (
            LETTER_PYRAMID,
            LETTER_PYRAMID.but("' ' *", "'' *"),
            "--+",
        ),
        "spaces at the ends of rows": (PYRAMID, PYRAMID.but("- 1))", "- 1), '')"), "++-"),
    }
)
def test_pictures(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "left out": (BANNER, HALF.solution, "++-"),
        "reworded": (BANNER, BANNER.but("Halver", "The great halver"), "++-"),
        "one transcript shows none": (sample(BANNER.solution, 7), HALF.solution, "-?"),
        "the only result is none": (sample(ONLY_VALID.solution, 7, 8), asks("pass"), "--+"),
        "a truth is none": (ALWAYS_TRUE, HALF.solution, "--+"),
        "the start of a list is none": (LETTER_LINES, LETTER_LINES.but("[:n]", "[1:n]"), "--+"),
    }
)
def test_banners(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "own words": (QUIZ, QUIZ.but("What is", "Give").replace("halved?", "over two:"), "++-"),
        "another of the exercise's": (LARGER, LARGER.but("Another", "Number"), "---"),
        "a wrong value": (QUIZ, QUIZ.but("* 3", "* 5"), "---"),
        "own words and the right value": (
            OWED,
            OWED.but("{n * 3} to pay. Coin:", "You owe {n * 3}:"),
            "++-",
        ),
        "own words and a wrong value": (
            OWED,
            OWED.but("{n * 3} to pay. Coin:", "You owe {n * 9}:"),
            "---",
        ),
        "a value left out": (OWED, OWED.but("{n * 3} to pay. ", ""), "??-"),
        "parted from the message on its line": (
            RETRY,
            RETRY.but(" Again: ", "\\nOnce more? "),
            "++-",
        ),
        "after the wrong message on its line": (RETRY, RETRY.but("n < 5", "n > 5"), "--+"),
    }
)
def test_prompts(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "around the right number": (
            HALF,
            asks("print(f'Half of {n} comes to {n / 2:.2f}')"),
            "++-",
        ),
        "around a wrong number": (HALF, asks("print('You get', n // 2)"), "-+-"),
        "around a wrong number that had no words": (
            COUNT,
            "n = 0\nwhile int(input('0 ends: ')): n += 1\nprint('Count', n + 1)",
            "---",
        ),
        "around two computed numbers": (HALF, asks("print('It is', n / 2, 'or', n * 77)"), "??-"),
        "around the right word": (SHOUT, reads("print('Shouted =', s.upper())"), "++-"),
        "around the right one of the typed words": (
            LONGEST,
            LONGEST.but("Longest word:", "longest ="),
            "+++-",
        ),
        "around a wrong one of the typed words": (
            LONGEST,
            LONGEST.but("Longest word:', max", "longest =', min"),
            "--++",
        ),
        "around the right one of the answers": (
            LARGER,
            LARGER.but("'Larger:', max", "'Of', n, m, 'I pick', max"),
            "++-",
        ),
        "around a wrong one of the answers": (
            LARGER,
            LARGER.but("'Larger:', max", "'I pick', min"),
            "--+",
        ),
        "around all of the answers": (
            LARGER,
            LARGER.but("'Larger:', max", "'Of', n, m, 'I pick', min"),
            "??-",
        ),
        "in each row of a table": (ROWS, ROWS.but("print(i, ", "print(i, 'squared is', "), "++-"),
        "in a table with a row too many": (
            ROWS,
            asks("for i in range(1, n + 2): print(i, 'squared is', i * i)"),
            "---",
        ),
        "with the key words": (
            SIGN,
            asks("print('Your', n, 'is positive!' if n > 0 else 'is NOT positive!')"),
            "++-",
        ),
        "with a key word of one letter": (GRADE, GRADE.but("Grade:", "Your grade is"), "++-"),
        "without the key words": (SIGN, asks("print(n, 'is big' if n > 0 else 'is small')"), "??-"),
        "for one message of two": (PARITY, PARITY.but("is odd", "is round"), "??+-"),
    }
)
def test_own_words(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "a negation added": (ONLY_VALID, asks("print('Not a valid number')"), "-+"),
        "a negation left out": (LEAP, asks("print(n, 'is leap')"), "+--"),
        "a negation among other words": (
            ONLY_VALID,
            asks("print('No other number is as valid as this number')"),
            "?-",
        ),
    }
)
def test_denials(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "a string for another branch": (
            sample(asks("print('Access granted')"), 7),
            asks("print('Access granted' if n < 0 else 'Access denied')"),
            "-+",
        ),
        "a dictionary's key beside a right value": (
            TOTAL,
            asks("bill = {'total': n + 5}\nprint('The sum is', bill['total'])"),
            "++-",
        ),
        "the teacher's line in a comment": (
            TOTAL,
            asks("# print('The total is', n + 5)\nprint('The sum is', n + 5)"),
            "++-",
        ),
    }
)
def test_withheld_words(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "a farewell": (HALF, HALF.solution + "; print('Goodbye')", "++-"),
        "a second verdict in own words": (
            SIGN,
            asks("print(n, 'is positive') if n > 0 else 0; print(n, 'is small')"),
            "??-",
        ),
    }
)
def test_remarks(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "on a line of its own": (HALF, asks("print(print('Half:', n / 2))"), "??-"),
        "on the line of the result": (HALF, asks("print('Half:', n / 2, None)"), "??-"),
        "in place of the result": (HALF, asks("print('Half:', None)"), "--+"),
        "in a string": (HALF, HALF.solution + "; print('None left')", "++-"),
    }
)
def test_stray_none(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "a label on its own line": (HALF, asks("print('Half:'); print(n / 2)"), "++-"),
        "a label on its own line after a message": (JUDGED, JUDGED.but("Half:", "Half:\\n"), "++-"),
        "a label on its own line after an unclear message": (
            JUDGED,
            asks("print(n, 'is ot positive'); print('Half:'); print(n / 2)"),
            "??-",
        ),
        "two lines joined": (BOTH, asks("print('Double:', 2 * n, 'Triple:', 3 * n)"), "++-"),
        "two lines joined with their values swapped": (
            BOTH,
            asks("print('Double:', 3 * n, 'Triple:', 2 * n)"),
            "??-",
        ),
        "a blank line left out": (OWED, OWED.but("\\n", ""), "++-"),
        "a word split into two messages": (
            FIZZ,
            FIZZ.but("'Fizz' *", "('Fizz\\n' if i == 15 else 'Fizz') *"),
            "+-+",
        ),
        "the rows of a table joined": (ROWS, ROWS.but("i * i)", "i * i, end=' ')"), "--+"),
    }
)
def test_line_breaks(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "dollars and cents": (
            PRICE,
            asks("print(n // 100, 'dollars and', n % 100, 'cents')"),
            "??-",
        ),
        "the wrong cents": (
            PRICE,
            asks("print(n // 100, 'dollars and', n % 100 + 1, 'cents')"),
            "--+",
        ),
        "numbered words": (
            SORTED,
            reads("for i, w in enumerate(sorted(s.split()), 1): print(f'{i}. {w}')"),
            "??-",
        ),
        "numbered words in the wrong order": (
            SORTED,
            reads("for i, w in enumerate(s.split(), 1): print(f'{i}. {w}')"),
            "--+",
        ),
        "numbered numbers": (SQUARES, SQUARES.but("print(", "print(f'{i})', "), "??-"),
    }
)
def test_other_layouts(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "all at the end": (
            COPY,
            "t = []\ntry:\n while 1: t += [input()]\nexcept EOFError: print('\\n'.join(t).upper())",
            "+-",
        ),
    }
)
def test_late_output(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "an answer too many": (HALF, asks("input('Sure? '); print('Half:', n / 2)"), "--+"),
        "an answer too few": (HALF, "print('Half:', 3.5)", "--?"),
        "a closing wait": (HALF, HALF.solution + "; input('Press Enter')", "++-"),
        "the first question again": (HALF, HALF.solution + "; input('Number: ')", "--+"),
        "a crash after the right result": (HALF, HALF.solution + "; 1 / 0", "--+"),
        "an end before the end of input": (LINES, "input()", "--"),
        "another status": (STATUS, asks("raise SystemExit(1)"), "-+-"),
    }
)
def test_endings(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected
