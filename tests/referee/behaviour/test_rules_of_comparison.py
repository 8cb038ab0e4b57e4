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
    CLOCK,
    COPY,
    COUNT,
    DIGITS,
    FACTORS,
    FIZZ,
    HALF,
    HEADED,
    HEX,
    HINTS,
    INITIALS,
    INTEREST,
    ITEMS,
    JUDGED,
    LARGER,
    LEAP,
    LETTER_LINES,
    LETTER_PYRAMID,
    LETTERS,
    LINES,
    ONLY_VALID,
    OWED,
    POWER,
    PREIS,
    PRICE,
    PYRAMID,
    QUIZ,
    REPEAT,
    RETRY,
    ROWS,
    SHOUT,
    SHOW_MENU,
    SIGN,
    SORTED,
    SQUARE,
    SQUARES,
    STATUS,
    SUBMENU,
    SUM,
    TIMES,
    TOTAL,
    TRIANGLE,
    TRUTH,
    TWICE,
    Sample,
    asks,
    reads,
    sample,
)


def cases(table):
    return pytest.mark.parametrize(("exercise", "source", "expected"), table.values(), ids=table)


def says(recorded, printed, expected="?+-"):
    """A row in which the solution prints one thing in its first case, and the program another."""
    line = "print({}) if n else print('Nothing to say')"
    return sample(asks(line.format(recorded)), 1, 0), asks(line.format(printed)), expected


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
            BANNER.but("'Halver'", "'REVLAH'[::-1]").replace("Half:", "half"),
            "++-",
        ),
        "a computed label": (HALF, HALF.but("'Half:'", "':FLAH'[::-1]"), "++-"),
        "a computed word left out beside a right number": (
            sample(reads("print('Backwards:', s[::-1], len(s))"), "stone"),
            reads("print('Backwards:', len(s))"),
            "?-",
        ),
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
        "a zero in front": says("'Total:', 4", "'Total: 04'"),
        "a float's minus before a zero": says("'Total: 0.00'", "'Total: -0.00'", "++-"),
        "a minus lost before a whole zero": says("'Gap: -0:30'", "'Gap: 0:30'"),
        "a minus added before one": says("'Gap: 00:30'", "'Gap: -00:30'"),
    }
)
def test_equal_numbers(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


THIRD = sample(asks("print('Third:', n / 3)"), 10, 20)


@cases(
    {
        "six decimals": (THIRD, THIRD.but("n / 3", "f'{n / 3:f}'"), "++-"),
        "two decimals": (THIRD, THIRD.but("n / 3", "f'{n / 3:.2f}'"), "??-"),
        "cut off, and not rounded": (THIRD, THIRD.but("n / 3", "str(n / 3)[:8]"), "+?-"),
        "a small number rounded away": says("0.0012", "'0.00'"),
        "a large share of a small number": says("0.00012", "0.0001"),
        "money not rounded": says("'$19.58'", "'$19.575'"),
    }
)
def test_last_digits(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "lost": (CLOCK, CLOCK.but(":02", ""), "-+-"),
        "lost in its own words": (CLOCK, asks("print(f'It is now {n // 60}:{n % 60}')"), "-?-"),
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
        "a slip beside a fault": (
            BOTH,
            asks("print('Double:', n); print('triple', 3 * n)"),
            "---",
        ),
    }
)
def test_messages(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


MORSE = sample(asks("print('Code:', '.' * n, '-' * n)"), 2, 3)


@cases(
    {
        "case, spacing and marks": says("'Too low.'", "'  TOOLOW !'", "++-"),
        "quotes": says("'It is \"big\":', 7", "'It is big;', 7", "++-"),
        "commas between numbers": says("'All:', 5, 6", "'All 5, 6.'", "++-"),
        "the ! of an operator": says("'7 != 5'", "'7 = 5'"),
        "the ! of a factorial": says("'4! = 24'", "'4 = 24'"),
        "a ! in a heading": says("'== Done! =='", "'== Done =='", "++-"),
        "brackets": says("'All:', 5, 6", "'All:', [5, 6]"),
        "the colon of a time": says("'At 9:30'", "'At 9 30'"),
        "between typed words": (
            SHOUT,
            reads("print('Loud:', s.upper().replace(' ', '...'))"),
            "?+-",
        ),
        "after a typed word": (SHOUT, SHOUT.but("s.upper()", "s.upper() + '!'"), "++-"),
        "a typed one left out": (
            sample(SHOUT.solution, "go on!", "stop"),
            SHOUT.but("s.upper()", "s.upper().strip('!')"),
            "?+-",
        ),
        "a space within a computed word": (
            sample(reads("print('Packed:', s[::-1] + '2')"), "stone", "glass"),
            reads("print('Packed:', s[::-1], 2)"),
            "??-",
        ),
        "those that the exercise varies": (MORSE, MORSE.but("'.' * n", "'.' * (n + 1)"), "??-"),
        "the spaces between those": (MORSE, MORSE.but("'.' * n, ", "'.' * n + "), "??-"),
    }
)
def test_marks(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


SQUARED = sample(asks("print(f'{n}² = {n * n}')"), 5, 7)
HEARTS = sample(asks("print('\u2764\ufe0f' * n)"), 1, 3)


@cases(
    {
        "a superscript is not its digit": (SQUARED, SQUARED.but("²", "2"), "??-"),
        "a caret for a superscript": (SQUARED, SQUARED.but("²", "^2"), "??-"),
        "a wrong value beside a superscript": (SQUARED, SQUARED.but("n * n", "n + n"), "--+"),
        "a subscript": says("'H₂O'", "'H2O'"),
        "a fraction sign is not its digits": says("'Take 3½'", "'Take 31\u20442'"),
        "a fraction sign for a decimal": (
            HALF,
            asks("print(f'Half: {n // 2}' + '½' * (n % 2))"),
            "?+-",
        ),
        "a decimal for a fraction sign": says("'Take 3½'", "'You need 3.5'"),
        "circled digits": says("'Order ①②'", "'Order 12'"),
        "a heart with no variation selector": (HEARTS, HEARTS.but("\ufe0f", ""), "++-"),
        "a heart too many": (HEARTS, HEARTS.but("\ufe0f' * n", "' * (n + 1)"), "--+"),
        "a space of no width": says("'Total', 12", "'To\u200btal 1\u200b2'", "++-"),
        "an accent apart from its letter": says("'Café'", "'Cafe\u0301'", "++-"),
        "wide characters": says("'Total: 12'", "'Total\uff1a\xa0\uff11\uff12'", "++-"),
    }
)
def test_characters(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


MONTH = sample(
    asks("print('Mo Tu We Th Fr Sa Su')\n")
    + "days = '   ' * n + ''.join(f'{day:2} ' for day in range(1, 29))\n"
    + "for at in range(0, len(days), 21): print(days[at : at + 21])",
    *(2, 5),
)
HOLLOW = sample(asks("print('1' * (n + 2) + '\\n1' + ' ' * n + '1\\n' + '1' * (n + 2))"), 2, 3)
BOARD = sample(asks("print('X . O\\n.', n, 'X')"), 2, 3)


@cases(
    {
        "a month that starts on another weekday": (
            MONTH,
            MONTH.but("at + 21]", "at + 21].lstrip()"),
            "??-",
        ),
        "a month under another heading": (MONTH, MONTH.but("Mo Tu", "mo  tu"), "++-"),
        "a hollow shape": (HOLLOW, HOLLOW.but("' ' * n", "' '"), "??-"),
        "the dots of a board": (BOARD, BOARD.but("X . O", "X O ."), "??-"),
        "a table with other gaps": (ROWS, ROWS.but("i * i)", "i * i, sep='\\t')"), "++-"),
    }
)
def test_columns(exercise, source, expected):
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
        "one transcript shows none": (sample(BANNER.solution, 7), HALF.solution, "-+"),
        "one with a value left out": (
            sample(BANNER.but("Halver", "Halver 2"), 7, 10),
            HALF.solution,
            "??-",
        ),
    }
)
def test_banners(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


WON = sample(HALF.solution + "; print('You win!')", 7, 10)
COUNTDOWN = sample(asks("print(*range(n, 0, -1), sep='\\n'); print('Blast off!')"), 2, 3)
NO_INPUT = Sample("print('Start'); print('Sum:', 5)", [[], []])
REPLAY = sample(WON.solution + "; input('1) Again\\n2) Quit\\nChoice: ')", "7|2", "10|2")


@cases(
    {
        "in other words": (WON, WON.but("win", "lose"), "??-"),
        "left out": (COUNTDOWN, COUNTDOWN.but("; print('Blast off!')", ""), "??-"),
        "left out at the end of input": (
            sample(
                "try:\n while 1: print(2 * int(input()))\nexcept EOFError: print('Bye')",
                "1|^D",
                "2|^D",
            ),
            "print(2 * int(input()))",
            "??-",
        ),
        "the heading of a table left out": (HEADED, ROWS.solution, "??-"),
        "column headings swapped": (HEADED, HEADED.but("Side Area", "Area Side"), "??-"),
        "where nothing is typed": (NO_INPUT, "print('Sum:', 5)", "??-"),
        "above a menu, in other words": (REPLAY, REPLAY.but("win", "lose"), "??-"),
        "above a menu, left out": (REPLAY, REPLAY.but("; print('You win!')", ""), "??-"),
        "above a later menu, left out": (
            sample(
                asks("if n > 5: input('Big!\\n1) Again\\n2) Quit\\nChoice: ')"), "7|2", "9|2", 1
            ),
            asks("if n > 5: input('1) Again\\n2) Quit\\nChoice: ')"),
            "??+-",
        ),
        "the only result is none": (sample(ONLY_VALID.solution, 7, 8), asks("pass"), "--+"),
        "a truth is none": (ALWAYS_TRUE, HALF.solution, "--+"),
        "the start of a list is none": (LETTER_LINES, LETTER_LINES.but("[:n]", "[1:n]"), "--+"),
        "the top of a picture is none": (TRIANGLE, TRIANGLE.but("(1,", "(2,"), "--+"),
        "two labels swapped": (
            sample(BOTH.but(":'", ":\\n'"), 7, 10),
            asks("print('Triple:\\n', 2 * n); print('Double:\\n', 3 * n)"),
            "??-",
        ),
    }
)
def test_fixed_lines(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "own words": (QUIZ, QUIZ.but("What is", "Give").replace("halved?", "over two:"), "++-"),
        "another of the exercise's": (LARGER, LARGER.but("Another", "Number"), "--+"),
        "a wrong value": (QUIZ, QUIZ.but("* 3", "* 5"), "--+"),
        "own words and the right value": (
            OWED,
            OWED.but("{n * 3} to pay. Coin:", "You owe {n * 3}:"),
            "++-",
        ),
        "own words and a wrong value": (
            OWED,
            OWED.but("{n * 3} to pay. Coin:", "You owe {n * 9}:"),
            "--+",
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
        "own words after the message, on its line": (
            HINTS,
            "n = input('Guess: ')\nwhile n != '5': n = input('Too low, try again: ')",
            "++-",
        ),
        "above a bare sign": (LARGER, LARGER.but("Another: ", "And the second?\\n> "), "++-"),
        "a line above a bare sign that does not ask": (
            LARGER,
            LARGER.but("Another: ", "Invalid input!\\n> "),
            "??-",
        ),
        "recorded above a bare sign": (
            LARGER._replace(solution=LARGER.but("Another: ", "And the second?\\n> ")),
            LARGER.solution,
            "++-",
        ),
        "on two lines": (HINTS, HINTS.but("Guess: ", "Have a go\\n> "), "++-"),
        "on a line of its own, with nothing that asks": (
            HINTS,
            HINTS.but("Guess: ", "Your turn\\n"),
            "++-",
        ),
        "a result in its words, before a closing wait": (
            sample(asks("print('Number:', n * 3)"), 7, 9),
            asks("print('Number:', n * 3); input()"),
            "++-",
        ),
    }
)
def test_prompts(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "another direction": says("'Heading north'", "'Heading south'"),
        "another trend": says("'prices are increasing'", "'prices are decreasing'"),
        "a typo": says("'Change:', 25", "'Chnage:', 25"),
        "another sign": says("'30x+45'", "'30x-45'"),
        "another grade": says("'Grade: C-'", "'Grade: C+'"),
        "another label": says("'Change:', 25", "'You still owe', 25"),
        "another unit": says("'1.50 kg'", "'1.50 g'"),
        "a word twice": says("'She is your great aunt'", "'She is your great great aunt'"),
        "another currency": says("'Left: -$5'", "'Left: -£5'"),
        "an echo left out": (LEAP, LEAP.but("n, ", ""), "??-"),
        "an echo added": (HALF, asks("print('Half:', n, n / 2)"), "??-"),
        "a longer bar": (BARS, BARS.but("* n", "* (n + 1)"), "??-"),
        "a negation left out": (LEAP, asks("print(n, 'is leap')"), "??-"),
    }
)
def test_same_words(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


FOUND = sample(asks("print('Found' if n > 5 else 'Missing')"), 7, 1)
LARGEST = sample(
    "best = 0\nwhile n := int(input('Number: ')): best = max(best, n)\nprint('Largest:', best)",
    *("12|47|3|0", "8|5|0"),
)


@cases(
    {
        "a farewell is none": (HALF, HALF.solution + "; print('Goodbye')", "??-"),
        "a refusal of every valid answer": (
            LARGER,
            LARGER.but("m =", "print('Invalid input!'); m ="),
            "??-",
        ),
        "the same, in a loop": (
            LARGEST,
            LARGEST.but("best, n)", "best, n); print('Invalid input!')"),
            "??-",
        ),
        "the same, in a loop with no prompt": (
            LARGEST,
            LARGEST.but("best, n)", "best, n); print('Invalid input!')").replace("'Number: '", ""),
            "??-",
        ),
        "a missing else": (
            FOUND,
            FOUND.but("'Found' if n > 5 else 'Missing'", "'Found\\n' * (n > 5) + 'Not there'"),
            "??-",
        ),
        "where nothing is typed": (NO_INPUT, "print('Hello')\n" + NO_INPUT.solution, "??-"),
        "a greeting in the only case": (
            sample(HALF.solution, 7),
            "print('Hi')\n" + HALF.solution,
            "?-",
        ),
        "a None before the first answer": (HALF, "print(None)\n" + HALF.solution, "??-"),
        "a greeting with a number": (HALF, "print('Lab 3')\n" + HALF.solution, "++-"),
        "in one case alone": (HALF, HALF.solution + "\nif n > 7: print('Goodbye')", "+?-"),
        "in the only case": (sample(HALF.solution, 7), HALF.solution + "; print('Goodbye')", "?-"),
        "with a value that varies": (HALF, HALF.solution + "; print('Of', n)", "??-"),
        "in another place in each case": (
            SQUARES,
            SQUARES.but(
                "print(10 * i * i)",
                "print(10 * i * i, '\\nHere' * (i == 9 - 2 * n))",
            ),
            "??-",
        ),
        "one of the exercise's messages": (
            SIGN,
            SIGN.solution + "; print(7, 'is positive')",
            "??-",
        ),
        "a stray None": (HALF, asks("print(print('Half:', n / 2))"), "??-"),
        "a print left inside the loop": (
            LARGEST,
            LARGEST.but("best, n)", "best, n); print('Now', best)"),
            "??-",
        ),
        "the same, where nothing prompts": (
            LARGEST,
            LARGEST.but("best, n)", "best, n); print('Now', best)").replace("'Number: '", ""),
            "??-",
        ),
        "the result left inside the loop": (
            LARGEST,
            LARGEST.but("best, n)", "best, n); print('Largest:', best)"),
            "??+",
        ),
        "beside a crash in another case": (
            sample(HALF.solution, 7, 10, 0),
            "print('Hello')\n" + HALF.solution + "; 1 / n",
            "++--",
        ),
    }
)
def test_remarks(exercise, source, expected):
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
        "a word alone split into two messages": (
            sample(asks("print('Fizz' * (n % 3 == 0) + 'Buzz' * (n % 5 == 0))"), 3, 5, 15),
            asks("if n % 3 == 0: print('Fizz')\nif n % 5 == 0: print('Buzz')"),
            "++-+",
        ),
        "a recorded label joined to its value": (
            sample(HALF.but("Half:", "Half:\\n"), 7, 10),
            HALF.solution,
            "++-",
        ),
        "a column joined": (SQUARES, SQUARES.but("i * i)", "i * i, end=' ')"), "??-"),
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
            "??-",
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
            "??-",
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
        "a farewell is no late line": (
            HINTS,
            "while int(input('Guess: ')) != 5: pass\nprint('Bye')",
            "--+",
        ),
        "and then a crash": (
            TWICE,
            "for n in [int(input('Number: ')) for _ in 'ab']: print('Half:', n / 2)\n1 / 0",
            "--+",
        ),
        "in other words": (
            TWICE,
            "for n in [int(input('Number: ')) for _ in 'ab']: print('You get', n / 2)",
            "??-",
        ),
        "with a wrong value": (
            TWICE,
            "for n in [int(input('Number: ')) for _ in 'ab']: print('Half:', n)",
            "--+",
        ),
    }
)
def test_late_output(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "an answer too many": (COUNT, COUNT.but("print(n)", "input(); print(n)"), "--+"),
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
        "after the last reply": (HALF, HALF.solution + "; input('Really quit? (y/n) ')", "??-"),
        "before it": (HALF, asks("input('Sure? '); print('Half:', n / 2)"), "??-"),
        "that Enter does not answer": (
            HALF,
            HALF.solution + "\nwhile input('Quit\\n') != 'y': pass",
            "??-",
        ),
        "that crashes on Enter": (HALF, HALF.solution + "; input('Quit? ')[0]", "??-"),
        "that leads back to the menu": (
            BANK,
            BANK.but("        break", "        if input('Really quit? (y/n) ') == 'y': break"),
            "???-",
        ),
        "after a wrong value": (HALF, asks("print('Half:', n); input('Again? ')"), "--+"),
        "its own first question again is none": (
            HALF,
            "while 1: print('Half:', int(input('Which? ')) / 2)",
            "---",
        ),
    }
)
def test_further_question(exercise, source, expected):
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


@cases(
    {
        "a mixed fraction": (HALF, asks("print('Half:', n // 2, '1/2' * (n % 2))"), "?+-"),
        "a decimal for a recorded one": (
            sample(asks("print('Half:', n // 2, '1/2')"), 7, 9),
            HALF.solution,
            "??-",
        ),
    }
)
def test_other_forms(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


NAMED_BANK = Sample(
    "input('Name: ')\n" + BANK.but(SHOW_MENU, f"print('The bank'); {SHOW_MENU}"),
    [["Ida", *answers] for answers in BANK.cases],
)
TANK = sample(
    """\
level = 10
print('Level:', level)
while (choice := input('1) Fill\\n2) Show level\\n3) Quit\\nChoice: ')) != '3':
    level += 35 * (choice == '1')
    print('Level:', level)
""",
    *("1|2|3", "2|3"),
)
NAMED_TANK = Sample("input('Name: ')\n" + TANK.solution, [["Ida", *each] for each in TANK.cases])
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
        "of its own, where the solution has a prompt alone": (
            LARGER,
            LARGER.but("Another", "Pick:\\n1) One\\n2) Two\\nWhich"),
            "++-",
        ),
        "under a title of its own, after a first question": (
            NAMED_BANK,
            NAMED_BANK.but(SHOW_MENU, OWN_MENU).replace("print('The bank')", "pass"),
            "+++-",
        ),
        "with a choice in the words of a message": (TANK, TANK.but("Show level", "Level"), "++-"),
        "a result that looks like a choice is none": (
            TANK,
            TANK.but("print('Level:', level)", "print(f'{level}: Level')"),
            "??-",
        ),
        "the same, in a later menu": (
            NAMED_TANK,
            NAMED_TANK.but("Show level", "Level"),
            "++-",
        ),
        "the same, in place of that message": (
            TANK,
            TANK.but("Show level", "Level").replace("print('Level:', level)", "pass"),
            "--+",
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
        "with circled digits for its choices": (
            sample("print('① Add\\n② Take')\n" + HALF.solution, 7),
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


UNDERLINED = sample(asks("if n > 8: print('Report\\n------\\nHalf:', n / 2)"), 7, 10)


@cases(
    {
        "left out": (UNDERLINED, UNDERLINED.but("------\\n", ""), "++-"),
        "alone in its reply, left out": (
            LARGER._replace(solution=LARGER.but("Another", "-----\\nAnother")),
            LARGER.solution,
            "++-",
        ),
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
        "a number": (HALF, asks("print('half:', n // 2, '\\nOf', n * 77)"), "-?-"),
        "a computed word": (
            BACKWARDS,
            BACKWARDS.but("s[::-1]", "s[::-1].replace('o', '{')"),
            "-++",
        ),
        "another of its strings": (DAY, DAY.but("'Sunday', 'Monday'", "'Monday', 'Sunday'"), "?+-"),
        "a plural, where the code has both forms": (
            sample(asks("print(n, 'apples')"), 1, 3),
            asks("print(n, 'apple' if n == 1 else 'apples')"),
            "?+-",
        ),
        "a typo that is another of its strings": (
            sample(asks("print('Your total is', n + 1)"), 1, 3),
            "print('Your')\n" + asks("print('You', 'total is', n + 1)"),
            "??-",
        ),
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
        "a wrong echo": (LEAP, LEAP.but("print(n,", "print(n + 1,"), "--+"),
        "the last item of a list left out": (FACTORS, FACTORS.but("n + 1", "n"), "--+"),
        "a string for another branch": (
            sample(asks("print('Access granted')"), 7),
            asks("print('Access granted' if n < 0 else 'Access denied')"),
            "?-",
        ),
    }
)
def test_another_value(exercise, source, expected):
    assert marks(verdicts_on(source, *exercise)) == expected


@cases(
    {
        "a rival beside a farewell": (SIGN, asks("print(n, 'is positive'); print('Bye')"), "?--"),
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
        "beside an echo": (HALF, asks("print('Half of', n, 'is', n // 2)"), "-?-"),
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
        "a wrong one of the answers": (
            LARGER,
            LARGER.but("'Larger:', max", "'I pick', min"),
            "--+",
        ),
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
