"""One test for each rule in docs/comparing.md, under the rule's name.

A case gives an exercise, a program, and its marks: one for each transcript and then one for
exact-text. The marks are + for passed, - for failed and ? for not checked.
"""

import pytest

from exercises import marks, verdicts_on
from samples import (
    ALARM,
    ALWAYS_TRUE,
    AREA,
    ARROW,
    BACKWARDS,
    BANK,
    BANNER,
    BARS,
    BOTH,
    CHECKED,
    CLOCK,
    COPY,
    COUNT,
    DEGREES,
    DIGITS,
    DIVISORS,
    FACTORS,
    FIZZ,
    GRADE,
    HALF,
    HEADED,
    HEX,
    HINTS,
    HUNDREDS,
    INITIALS,
    INTEREST,
    ITEMS,
    JUDGED,
    KIND,
    LARGER,
    LEAP,
    LEAP_YEAR,
    LETTER_LINES,
    LETTER_PYRAMID,
    LETTERS,
    LINES,
    LONGEST,
    ODD,
    ONLY_VALID,
    OWED,
    PARITY,
    POWER,
    PREIS,
    PRICE,
    PROSE,
    PYRAMID,
    QUIZ,
    REPEAT,
    RETRY,
    ROWS,
    SHAPE,
    SHOUT,
    SHOW_MENU,
    SIGN,
    SORTED,
    SQUARE,
    SQUARES,
    STATUS,
    SUBMENU,
    SUM,
    SUMMED,
    TIMES,
    TOTAL,
    TRIANGLE,
    TRUTH,
    TWICE,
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
        "a missing number": (HALF, asks("print('Half:')"), "??-"),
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
        "a list in another order": (DIGITS, asks("print('In order:', *str(n))"), "??-"),
        "a list with commas": (DIGITS, asks("print(','.join(sorted(str(n))))"), "++-"),
        "a typed word that is also wording left out": (
            REPEAT,
            REPEAT.but(", s)", ", s.split()[-1])"),
            "-++",
        ),
        "a computed word that every transcript has": (
            BANNER,
            BANNER.but("'Halver'", "'REVLAH'[::-1]").replace("Half:", "Half ="),
            "++-",
        ),
        "a computed label": (HALF, HALF.but("'Half:'", "':FLAH'[::-1]"), "++-"),
        "a computed word left out beside a right number": (
            sample(reads("print('Backwards:', s[::-1], len(s))"), "stone"),
            reads("print('Backwards:', len(s))"),
            "?-",
        ),
        "a typed word that is also wording": (REPEAT, REPEAT.but("text:", "words:"), "++-"),
        "a typed word that is wording in the solution alone": (
            REPEAT,
            REPEAT.but("The text:", "You typed"),
            "??-",
        ),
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
            "??-",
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
        "lost in a prompt": (ALARM, ALARM.but(":02", ""), "-+-"),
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
            "??-",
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
            "??-",
        ),
    }
)
def test_echoes(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "the last item of a list, as an echo": (
            DIVISORS,
            asks("print([k for k in range(1, n) if n % k == 0], 'are the divisors of', n)"),
            "??-",
        ),
        "the same, on a line of its own": (
            DIVISORS,
            asks("print([k for k in range(1, n) if n % k == 0]); print('divide', n)"),
            "??-",
        ),
        "a whole list beside the echo": (
            DIVISORS,
            DIVISORS.but("== 0])", "== 0], 'are the divisors of', n)"),
            "++-",
        ),
        "the last item of a list": (FACTORS, FACTORS.but("n + 1", "n"), "--+"),
        "an echo as a further item": (
            sample(DIVISORS.solution, 1, 6),
            asks("print('Result:', ', '.join(map(str, [1, *[2, 3][: n - 1], n])))"),
            "?+-",
        ),
        "the same, where no list is longer": (
            sample(DIVISORS.solution, 1),
            asks("print('Result: 1,', n)"),
            "?-",
        ),
        "the answers listed beside it": (
            sample(reads("print([k for k in map(int, s.split()) if k % 2])"), "4 5 6", "7 8 9"),
            reads("print('Of', s, 'we keep', [k for k in map(int, s.split()) if k % 2])"),
            "++-",
        ),
    }
)
def test_lists(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "the other one": (SIGN, asks("print(n, 'is positive')"), "+-+"),
        "both": (SIGN, asks("print(n, 'is positive'); print(n, 'is not positive')"), "??+"),
        "none": (ONLY_VALID, asks("pass"), "-+"),
        "one twice": (HALF, asks("print('Half:', n / 2); print('Half:', n / 2)"), "??-"),
        "one again with another value": (
            HALF,
            asks("print('Half:', n / 2); print('Half:', n)"),
            "??-",
        ),
        "a bare number for a word": (FIZZ, FIZZ.but("'Fizz' *", "'' *"), "--+"),
        "a list cut short": (FIZZ, FIZZ.but("n + 1", "n"), "--+"),
        "a table cut short": (ROWS, ROWS.but("n + 1", "n"), "--+"),
        "a slip after the first fault is not looked for": (
            BOTH,
            asks("print('Double:', n); print('triple', 3 * n)"),
            "--+",
        ),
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
        "in a word that is too short for one": (ODD, ODD.but("odd", "old"), "?+-"),
    }
)
def test_typos(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "another separator": (BARS, asks("print(f'{n}:', '# ' * n)"), "++-"),
        "a longer bar": (BARS, BARS.but("* n", "* (n + 1)"), "??-"),
        "a typed comma left out": (
            SHOUT,
            reads("print('Loud:', s.upper().replace(',', ''))"),
            "?+-",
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
        "another symbol and a wider row": (
            sample(SQUARE.solution, 1),
            SQUARE.but("'#' * n", "'**'"),
            "-+",
        ),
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
        "the top of a picture is none": (TRIANGLE, TRIANGLE.but("(1,", "(2,"), "--+"),
        "the heading of a table": (HEADED, ROWS.solution, "++-"),
        "turned round": (CHECKED, CHECKED.but("is valid", "is not valid"), "??-"),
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
        "counted from another number": (ITEMS, ITEMS.but("1, 2", "0, 1"), "??-"),
        "the last one again, after words of its own": (
            sample(asks("while n < 0: n = int(input('Try again: '))"), "-1|7", 4),
            "while int(input('Number: ')) < 0: print('Not that one')",
            "?+-",
        ),
        "a symbol that pictures have too": (
            sample(ARROW.but("'-'", "'>'"), "1|0", "2|3|0"),
            ARROW.but("'-' * n", "'>' * n, ''"),
            "++-",
        ),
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
            "??+-",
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
        "in each row of a table, in place of its heading": (
            HEADED,
            ROWS.but("print(i, ", "print('Side', i, 'area', "),
            "++-",
        ),
        "with the key words of another message": (
            SHAPE,
            asks("print('A square.' if n == 4 else 'It makes a square')"),
            "?+?-",
        ),
        "in a table with a row too many": (
            ROWS,
            asks("for i in range(1, n + 2): print(i, 'squared is', i * i)"),
            "??-",
        ),
        "with the key words": (
            SIGN,
            asks("print('Your', n, 'is positive!' if n > 0 else 'is NOT positive!')"),
            "++-",
        ),
        "around the one word that is the result": (
            KIND,
            asks("print('The shape is a', 'triangle' if n == 3 else 'square')"),
            "++-",
        ),
        "with a word of a longer rival": (
            sample(
                asks("print({3: 'Triangle', 4: 'Unknown shape'}.get(n, 'Not a shape'))"), 3, 4, 1
            ),
            asks("print({3: 'The shape is a triangle', 4: 'Unknown shape'}.get(n, 'Not a shape'))"),
            "+++-",
        ),
        "with the first word of a longer rival": (
            sample(asks("print('Pass' if n > 4 else 'Fail, so try again')"), 7, 1),
            asks("print('Pass or fail')"),
            "??-",
        ),
        "around its rival": (
            KIND,
            asks("print('The shape is a', 'triangle' if n != 3 else 'square')"),
            "??-",
        ),
        "with a key word of one letter": (GRADE, GRADE.but("Grade:", "Your grade is"), "++-"),
        "without the key words": (SIGN, asks("print(n, 'is big' if n > 0 else 'is small')"), "??-"),
        "for one message of two": (PARITY, PARITY.but("is odd", "is round"), "??+-"),
        "none, beside other bare values": (SUMMED, SUMMED.but("'Rows:', ", ""), "++-"),
        "around a list that looks like one number": (
            HUNDREDS,
            asks("print(f'Then {n + 100},{n + 200}')"),
            "++-",
        ),
        "around the result and another number": (
            DEGREES,
            asks("print('F', n * 9 // 5 + 32, 'K', n + 273)"),
            "??-",
        ),
        "around one of two equal results": (
            sample(BOTH.but("3 * n", "n + n"), 7, 10),
            asks("print('We get', 2 * n); print('That is all')"),
            "??-",
        ),
        "a negation added": (ONLY_VALID, asks("print('Not a valid number')"), "?-"),
        "a negation left out": (LEAP, asks("print(n, 'is leap')"), "+?-"),
        "a negation among other words": (
            ONLY_VALID,
            asks("print('No other number is as valid as this number')"),
            "?-",
        ),
        "too many to compare": (HALF, asks("print('so ' * 999, n / 2)"), "??-"),
    }
)
def test_own_words(exercise, source, expected):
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
        "one message in the place of another": (
            SHAPE,
            asks("print('Square!' if n > 2 else 'Not a shape.')"),
            "-++-",
        ),
        "one message beside another": (
            SHAPE,
            asks(
                "print('Triangle!') if n == 3 else 0; print('Square!' if n > 2 else 'Not a shape.')"
            ),
            "?++-",
        ),
        "an unclear one beside a right one": (
            SIGN,
            asks("print(n, 'is positive') if n > 0 else 0; print('Small!')"),
            "??-",
        ),
        "a prompt in the place of a message": (
            HINTS,
            "while int(input('Your go: ')) != 5: pass",
            "---",
        ),
    }
)
def test_one_meaning(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "a farewell": (HALF, HALF.solution + "; print('Goodbye')", "++-"),
        "a second verdict in own words": (
            SIGN,
            asks("print(n, 'is positive') if n > 0 else 0; print(n, 'is small')"),
            "??-",
        ),
        "a second verdict in one case": (
            SIGN,
            SIGN.solution + "\nif n > 0: print(n, 'is small')",
            "?+-",
        ),
        "a second number beside one that may be right by chance": (
            sample(HALF.solution, 7),
            asks("print('Debug', n / 2); print('Result', n * 77)"),
            "?-",
        ),
    }
)
def test_remarks(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "on a line of its own": (HALF, asks("print(print('Half:', n / 2))"), "??-"),
        "on the line of the result": (HALF, asks("print('Half:', n / 2, None)"), "??-"),
        "in place of the result": (HALF, asks("print('Half:', None)"), "??-"),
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
        "the rows of a table joined": (ROWS, ROWS.but("i * i)", "i * i, end=' ')"), "??-"),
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
            asks("print(n // 100, 'dollars and', n % 100 + 10, 'cents')"),
            "??-",
        ),
        "numbered words": (
            SORTED,
            reads("for i, w in enumerate(sorted(s.split()), 1): print(f'{i}. {w}')"),
            "??-",
        ),
        "numbered words in the wrong order": (
            SORTED,
            reads("for i, w in enumerate(s.split(), 1): print(f'{i}. {w}')"),
            "??-",
        ),
        "a heading on the first row": (
            TIMES,
            TIMES.but("for i", "print(f'Table of {n}: ', end='')\nfor i"),
            "??-",
        ),
        "bare values for rows": (TIMES, asks("for i in 1, 2, 3: print(n * i)"), "??-"),
        "a wrong bare value": (TIMES, asks("for i in 1, 2, 4: print(n * i)"), "??-"),
        "a wrong row under a heading": (
            TIMES,
            asks("print('Table')\nfor i in 1, 2, 3: print(n, 'x', i, '=', n + i)"),
            "--+",
        ),
        "a list with a line for each item": (
            DIGITS,
            asks("for i, d in enumerate(sorted(str(n))): print(i + 1, d)"),
            "??-",
        ),
        "a second line of its own": (
            BANK,
            BANK.but(
                "print('Of', a, 'and', b, 'the larger is', max(a, b))",
                "print('Larger:', max(a, b)); print('Smaller:', min(a, b))",
            ),
            "++?-",
        ),
        "other words for a line that only echoes": (
            BANK,
            BANK.but("f'Deposited {amount:.2f}'", "'Deposit successful.'"),
            "?++-",
        ),
        "nothing for a line that only echoes": (
            BANK,
            BANK.but("print(f'Deposited {amount:.2f}')", "pass"),
            "-+++",
        ),
        "two parts as one value": (CLOCK, CLOCK.but("}:{", "}.{"), "??-"),
        "a time in words, with no zero in front": (
            CLOCK,
            asks("print(n // 60, 'h', n % 60, 'min')"),
            "?+-",
        ),
        "a number of the text left out": (
            sample(asks("print('Score:', n * 3, 'out of 100')"), 7, 9),
            asks("print(n * 3, 'points and', n * 77, 'stars')"),
            "??-",
        ),
        "fixed text without its numbers": (
            sample(asks("print('It must be from 1 to 9' if n > 9 else n * n)"), 12, 4),
            asks("print('Too big' if n >= 10 else n * n)"),
            "?+-",
        ),
        "a typed phrase left out": (
            sample(reads("print('Added', s)"), "red apples", "figs"),
            reads("print('Done')"),
            "??-",
        ),
        "a divider left out": (
            sample(asks("if n > 8: print('-' * 20)\nprint('Half:', n / 2)"), 7, 10),
            HALF.solution,
            "+?-",
        ),
        "rows without their numbers": (
            sample(
                reads("for i, w in enumerate(s.split(), 1): print(f'{i}. {w}')"), "oak elm", "fir"
            ),
            reads("for w in s.split(): print('-', w)"),
            "??-",
        ),
        "a sign beside a title that sounds like a result": (
            SIGN,
            asks("print('Is positive?'); print(':)' if n > 0 else ':(')"),
            "+?-",
        ),
        "a picture left out": (TRIANGLE, asks("print('Done')"), "??-"),
        "a picture that is not due": (
            sample(SQUARE.but("print('#' * n)", "print('##')"), 0, 2),
            asks("print('##\\n##')"),
            "?+-",
        ),
        "messages with rivals in another order": (
            sample(asks("for k in n, n // 2: print('odd' if k % 2 else 'even')"), 5, 6, 4),
            asks("print('odd'); print('even')"),
            "+?--",
        ),
        "numbered numbers": (SQUARES, SQUARES.but("print(", "print(f'{i})', "), "??-"),
    }
)
def test_no_contradiction(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "all at the end": (
            COPY,
            "t = []\ntry:\n while 1: t += [input()]\nexcept EOFError: print('\\n'.join(t).upper())",
            "+-",
        ),
        "after the next question": (
            TWICE,
            "for n in [int(input('Number: ')) for _ in 'ab']: print('Half:', n / 2)",
            "??-",
        ),
        "and then a crash": (
            TWICE,
            "for n in [int(input('Number: ')) for _ in 'ab']: print('Half:', n / 2)\n1 / 0",
            "--+",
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


@cases(
    {
        "rounded the other way": (INTEREST, INTEREST.but("1.05**3", "1.05**3 + 0.01"), "??-"),
        "in its own words": (INTEREST, asks("print(f'You get {n * 1.05**3 - 0.01:.2f}')"), "??-"),
        "not rounded": (
            sample(asks("print(f'Third: {n / 3:.1f}')"), 7, 8),
            asks("print('Third:', n / 3)"),
            "??-",
        ),
        "out by two": (INTEREST, INTEREST.but("1.05**3", "1.05**3 + 0.02"), "--+"),
        "in the first decimal": (HALF, HALF.but("n / 2", "n / 2 + 0.1"), "--+"),
    }
)
def test_ties(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


OWN_MENU = "print('MENU\\n[1] Deposit\\n[2] Balance\\n[3] Max\\n[4] Exit')"


@cases(
    {
        "shown once": (BANK, SHOW_MENU + "\n" + BANK.but(SHOW_MENU, "pass"), "+++-"),
        "left out": (BANK, BANK.but(SHOW_MENU, "pass"), "+++-"),
        "with an option that looks like a result": (
            BANK,
            BANK.but("Show balance", "Balance"),
            "+++-",
        ),
        "all in its own words": (BANK, BANK.but(SHOW_MENU, OWN_MENU), "+++-"),
        "on one line": (
            BANK,
            BANK.but(SHOW_MENU, "print('1) add 2) balance 3) max 4) end')"),
            "+++-",
        ),
        "repeated, where the solution shows it once": (
            BANK._replace(solution=SHOW_MENU + "\n" + BANK.but(SHOW_MENU, "pass")),
            BANK.but(SHOW_MENU, OWN_MENU),
            "+++-",
        ),
        "beside a wrong result": (
            BANK,
            BANK.but(SHOW_MENU, OWN_MENU).replace("+= amount", "= amount"),
            "-++-",
        ),
        "in place of a message": (
            BANK,
            BANK.but(SHOW_MENU, OWN_MENU).replace("print('Unknown choice.')", "pass"),
            "+-+-",
        ),
        "a later one, reworded": (SUBMENU, SUBMENU.but("Show double", "Double"), "++-"),
        "with its choices written another way": (
            sample(SUBMENU.but("1) Add ten\\n2) Show", "[ 1 ] add ten\\n[ 2 ] show"), "7|2", "9|1"),
            SUBMENU.but("1) Add ten\\n2) Show", "[01] Add ten\\n[02] Show"),
            "++-",
        ),
        "before the first answer of the only case": (
            sample("print('[ 1 ] add\\n[ 2 ] take')\n" + HALF.solution, 7),
            "print('a) Plus\\nb) Minus')\n" + HALF.solution,
            "+-",
        ),
        "a result that never varies is none": (
            sample(
                asks("print('Half:', n / 2); print('Rest:', n % 2); input('Again? ')"), "7|n", "9|n"
            ),
            asks("print('Half:', n / 2); input('Again? ')"),
            "--+",
        ),
    }
)
def test_menus(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "both results": (
            PROSE,
            PROSE.but("'is odd' if n % 2 else 'is even'", "'is odd or even'"),
            "??-",
        ),
        "the wrong message": (PROSE, PROSE.but("n % 2", "n"), "+-+"),
        "a prompt of its own": (PROSE, PROSE.but("Number: ", "Give one: "), "++-"),
    }
)
def test_many_messages(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


UNDERLINED = sample(asks("if n > 8: print('Report\\n------\\nHalf:', n / 2)"), 7, 10)


@cases(
    {
        "left out": (UNDERLINED, UNDERLINED.but("------\\n", ""), "++-"),
        "changed": (UNDERLINED, UNDERLINED.but("------", "=" * 20), "++-"),
        "added": (HALF, HALF.solution + "; print('=' * 20)", "++-"),
        "as long as its heading": (
            sample(
                reads("print('For', s); print('-' * (4 + len(s))); print(len(s))"), "Ida", "Tomas"
            ),
            reads("print('For', s); print(len(s))"),
            "++-",
        ),
        "a row that varies is none": (
            sample(asks("print('Poor\\n***' if n < 5 else 'Good\\n*****')"), 1, 7),
            asks("print('Poor\\n****' if n < 5 else 'Good')"),
            "-?-",
        ),
    }
)
def test_dividers(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


# --- The five contradictions ---

DAY = sample(asks("print('It falls on', ['Sunday', 'Monday', 'Friday'][n])"), 0, 2)
SHARE = sample(asks("print(n / 4)"), 3, 1)


@cases(
    {
        "a number": (HALF, asks("print('half:', n // 2, '\\nOf', n * 77)"), "-+-"),
        "a computed word": (
            BACKWARDS,
            BACKWARDS.but("s[::-1]", "s[::-1].replace('o', '{')"),
            "-++",
        ),
        "another of its strings": (DAY, DAY.but("'Sunday', 'Monday'", "'Monday', 'Sunday'"), "-++"),
        "a string, where the code lacks the right one": (DAY, DAY.but("Sunday", "day one"), "?+-"),
        "a word that the code has for something else": (
            sample(asks("print('Invalid amount')"), 7),
            asks("bill = {'amount': n}; print('Invalid input')"),
            "?-",
        ),
        "the values of two lines swapped": (
            BOTH,
            BOTH.but("2 * n", "3*n").replace("3 * n", "2*n"),
            "--+",
        ),
        "the right values the other way round": (SUM, SUM.but("n, '+', 2", "2, '+', n"), "??-"),
        "a typed word in capitals": (
            sample(reads("print('Added', s)"), "Book", "pen"),
            reads("print('Added', s.swapcase())"),
            "??-",
        ),
        "a computed word in capitals": (
            BACKWARDS,
            BACKWARDS.but("s[::-1]", "s[::-1].upper()"),
            "??-",
        ),
        "a typed word for one of its wording": (
            sample(reads("print('Item added.' if s else 'Nothing to do')"), "milk", ""),
            reads("print(f'{s} added.' if s else 'Nothing to do')"),
            "?+-",
        ),
        "a percentage": (SHARE, asks("print(f'{n / 4:.0%}')"), "??-"),
        "a dash after a colon": (AREA, asks("print(f'Area:-{n * n}')"), "??-"),
        "fewer decimals": (PRICE, PRICE.but(".2f", ".1f"), "+?-"),
    }
)
def test_another_value(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "a rival beside a remark": (SIGN, asks("print(n, 'is positive'); print('Bye')"), "+--"),
        "a part of the expected one": (
            sample(asks("print('Topped up. ' * (n > 8) + 'Balance:', n * 3)"), 7, 10),
            asks("print('Balance:', n * 3)"),
            "+?-",
        ),
        "a part that is turned round": (LEAP, asks("print(n, 'is a leap year.')"), "+-+"),
        "its words around a truth": (SIGN, asks("print('Is positive:', n > 0)"), "??-"),
        "one that is no rival, beside words of its own": (
            sample(asks("print('Not enough.' if n > 8 else f'Left: {80 - n}')"), 7, 10),
            asks("print('Declined\\nLeft: 80' if n > 8 else f'Left: {80 - n}')"),
            "+?-",
        ),
    }
)
def test_another_message(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "nothing": (HINTS, "while int(input('Guess: ')) != 5: pass", "--+"),
        "only a divider": (HINTS, "while int(input('Guess: ')) != 5: print('-----')", "--+"),
        "words in front of its prompt": (
            HINTS,
            "n = input('Guess: ')\nwhile n != '5': n = input('Higher, have another go: ')",
            "??-",
        ),
        "only a menu, with no prompt": (
            BANK,
            BANK.but("print('Unknown choice.')", "pass").replace("'Choice: '", ""),
            "+-+-",
        ),
        "words for a number": (
            sample(asks("print('Rides taken:', n // 8)"), 7, 20),
            asks("print(f'Rides taken: {n // 8}' if n > 7 else 'You took no rides.')"),
            "?+-",
        ),
    }
)
def test_nothing_said(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "beside an echo": (HALF, asks("print('Half of', n, 'is', n // 2)"), "-+-"),
        "beside a prompt that counts": (
            TWICE,
            "for k in 1, 2: input(f'Number {k}: '); print('Done')",
            "??-",
        ),
        "only an echo": (TOTAL, asks("print('Added', n)"), "??-"),
        "only a number of its text": (TOTAL, asks("print('Done. It took 3 steps')"), "??-"),
        "the other sign": (
            sample(asks("print('Profit:', n - 47)"), 7, 9),
            asks("print('Loss of', 47 - n)"),
            "??-",
        ),
        "in cents": (PRICE, asks("print('Cents:', n * 1.0 + 0)"), "??-"),
    }
)
def test_another_number(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "a row too many": (TRIANGLE, TRIANGLE.but("n + 1", "n + 2"), "--+"),
        "another indentation": (
            TRIANGLE,
            TRIANGLE.but("'*' * i", "' ' * (n - i) + '*' * i"),
            "--+",
        ),
        "spaces between its symbols": (TRIANGLE, TRIANGLE.but("'*' * i", "'* ' * i"), "??-"),
        "drawn twice": (
            TRIANGLE,
            TRIANGLE.solution + "\nprint()\nfor i in range(n): print('*' * (i + 1))",
            "??-",
        ),
        "drawn in letters, over a divider": (
            TRIANGLE,
            TRIANGLE.but("'*'", "'X'") + "\nprint('-----')",
            "??-",
        ),
    }
)
def test_another_picture(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected
