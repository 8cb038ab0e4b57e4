"""Solutions of a few lines, each with the answers of its cases."""

from typing import NamedTuple


class Sample(NamedTuple):
    solution: str
    cases: list

    def but(self, old, new):
        """The solution with one change."""
        assert old in self.solution
        return self.solution.replace(old, new)


def asks(body):
    return f"n = int(input('Number: '))\n{body}"


def reads(body):
    return f"s = input('Text: ')\n{body}"


def sample(solution, *cases):
    """A case is its answers, with a bar between them."""
    return Sample(solution, [str(case).split("|") for case in cases])


LEAP_YEAR = "n % 4 == 0"

# A number is the result.
HALF = sample(asks("print('Half:', n / 2)"), 7, 10)
BOTH = sample(asks("print('Double:', 2 * n); print('Triple:', 3 * n)"), 7, 10)
BANNER = sample("print('Halver')\n" + HALF.solution, 7, 10)
AREA = sample(asks("print('Area:', n * n)"), 12, 7)
POWER = sample(asks("print('Power:', n ** 20)"), 7, 2)
TOTAL = sample(asks("print('The total is', n + 5)"), 7, 20)
CLOCK = sample(asks("print(f'Time: {n // 60}:{n % 60:02}')"), 607, 755)
PRICE = sample(asks("print(f'Price: {n / 100:.2f}')"), 250, 305)
PREIS = sample(asks("print(f'Preis: {n / 100:.2f}'.replace('.', ','))"), 350, 305)
LARGER = sample(asks("m = int(input('Another: ')); print('Larger:', max(n, m))"), "3|5", "9|2")
COUNT = sample("n = 0\nwhile int(input()): n += 1\nprint(n)", 0, "7|0")
HEX = sample(asks("print('Decimal', n, 'is hex', f'{n:X}')"), 5, 171)

# Words are the result.
SIGN = sample(asks("print(n, 'is positive' if n > 0 else 'is not positive')"), 7, -1)
JUDGED = sample(SIGN.solution + "; print('Half:', n / 2)", 7, -1)
LEAP = sample(
    asks(f"print(n, 'is a leap year.' if {LEAP_YEAR} else 'is not a leap year.')"), 2024, 2023
)
ONLY_VALID = sample(asks("print('Valid number')"), 7)
ALWAYS_TRUE = sample(asks("print('Half:', n / 2); print('Valid:', n > 0)"), 7, 10)
TRUTH = sample(asks("print('Even:', n % 2 == 0)"), 4, 7)
SHOUT = sample(reads("print('Loud:', s.upper())"), "oh, well", "go")
BACKWARDS = sample(reads("print('Backwards:', s[::-1])"), "stone", "glass")
REPEAT = sample(reads("print('The text:', s)"), "the end", "go")
INITIALS = sample(
    reads("print('Initials:', *(w[0] for w in s.upper().split()))"), "ida kay lee", "tom lee"
)

# Lists, tables and pictures.
DIGITS = sample(asks("print(*sorted(str(n)))"), 731, 52)
FACTORS = sample(asks("print('Factors:', *(k for k in range(1, n + 1) if n % k == 0))"), 6, 9)
LETTERS = sample(asks("print(*'abcdefgh'[:n])"), 3, 5)
LETTER_LINES = sample(asks("print(*'abcdefgh'[:n], sep='\\n')"), 3, 5)
SORTED = sample(reads("print(*sorted(s.split()), sep='\\n')"), "oak elm ash", "yew fir")
SQUARES = sample(asks("for i in range(1, n + 1): print(10 * i * i)"), 3, 4)
ROWS = sample(asks("for i in range(1, n + 1): print(i, i * i)"), 2, 3)
HEADED = sample(ROWS.but("for i", "print('Side Area')\nfor i"), 2, 3)
FIZZ = sample(
    asks("for i in range(1, n + 1): print('Fizz' * (i % 3 == 0) + 'Buzz' * (i % 5 == 0) or i)"),
    *(3, 16),
)
BARS = sample(asks("print(n, '|', '#' * n)"), 2, 3)
SUM = sample(asks("print(n, '+', 2, '=', n + 2)"), 5, 9)
SQUARE = sample(asks("for _ in range(n): print('#' * n)"), 2, 3)
TRIANGLE = sample(asks("for i in range(1, n + 1): print('*' * i)"), 3, 4)
PYRAMID = sample(asks("for i in range(1, n + 1): print(' ' * (n - i) + str(i) * (2*i - 1))"), 3, 4)
LETTER_PYRAMID = sample(PYRAMID.but("str(i)", "chr(64 + i)"), 3, 4)

# More than one question.
QUIZ = sample(asks("for k in n, n + 1: input(f'What is {k * 3} halved? ')"), "2|3|4", "4|6|7")
OWED = sample(
    asks("while n > 0: n -= int(input(f'{n * 3} to pay. Coin: '))\nprint('\\nPaid')"),
    *("7|5|2", "4|4"),
)
RETRY = sample(
    asks("while n != 5: n = int(input(('Too low.' if n < 5 else 'Too high.') + ' Again: '))"),
    *("1|5", "9|2|5"),
)
HINTS = sample("while int(input('Guess: ')) != 5: print('Too low.')", "1|5", "2|3|5")
ITEMS = sample("for k in 1, 2: input(f'Item {k}: ')", "7|8", "9|7")
ARROW = sample("while n := int(input('> ')): print('-' * n)", "1|0", "2|3|0")
ALARM = sample(asks("input(f'Wake at 7:{n + 1:02}? ')"), "4|y", "20|y")
TWICE = sample("for _ in 1, 2: print('Half:', int(input('Number: ')) / 2)", "7|9", "10|3")
COPY = sample("try:\n while 1: print(input().upper())\nexcept EOFError: pass", "a b|cd|^D")
LINES = sample(
    "n = 0\ntry:\n while 1: n += len(input())\nexcept EOFError: print('Size', n)", "a|^D"
)
STATUS = sample(asks("if n < 0: raise SystemExit(2)"), -1, 1)

# Rows, money and menus.
TIMES = sample(asks("for i in 1, 2, 3: print(n, 'x', i, '=', n * i)"), 7, 12)
INTEREST = sample(asks("print(f'Amount: {n * 1.05**3:.2f}')"), 1000, 200)
SHOW_MENU = "print('1. Deposit\\n2. Show balance\\n3. Larger of two\\n4. Quit')"
BANK = sample(
    f"""\
total = 0
while True:
    {SHOW_MENU}
    choice = input('Choice: ')
    if choice == '1':
        amount = float(input('Amount: '))
        total += amount
        print(f'Deposited {{amount:.2f}}')
    elif choice == '2':
        print(f'Balance: {{total:.2f}}')
    elif choice == '3':
        a, b = int(input('First: ')), int(input('Second: '))
        print('Of', a, 'and', b, 'the larger is', max(a, b))
    elif choice == '4':
        break
    else:
        print('Unknown choice.')
print('Goodbye.')
""",
    *("1|50|1|25|2|4", "2|9|4", "3|8|19|3|30|6|4"),
)
SUBMENU = sample(
    asks("print('1) Add ten\\n2) Show double')\n")
    + "print('Double:', 2 * n) if input('Which? ') == '2' else print('Sum:', n + 10)",
    *("7|2", "9|1"),
)
