"""A ruling on a right program's words never gives a wrong program full marks."""

import csv

import pytest
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st

from exercises import run, verdicts_on
from helpers import MANY, referee, write_files
from referee.judging.results import PASSED

# Each program reads two numbers a and b. A fault is a piece of it, and what takes its place.
SOLUTIONS = {
    "count": "print('Multiples:', a // b)",
    "larger": "print(a if a > b else b, 'is larger')",
    "sum": "print('Result:', a + b)",
    "list": "print(*range(b, a + b))",
}
REWORDINGS = {
    "count": [
        "print('There are', a // b)",
        "print(f'Multiples: {a // b}' if a > b else 'None found')",
        "print('Some' if a > b else 'None')",
        "print(a // b, 'time' if a // b == 1 else 'times')",
    ],
    "larger": [
        "print('The first is larger' if a > b else 'The second is larger')",
        "print('Of', a, 'and', b, 'take the', 'first' if a > b else 'second')",
        "print('Take', a if a > b else b)",
    ],
    "sum": [
        "print('A good' if a > b else 'A poor', a + b)",
        "print('Result:' if a > b else 'Only', a + b)",
        "print('Sum', a + b, 'with rest', (a + b) % 2)",
        "print('Sum', a + b, 'mostly from', a if a > b else b)",
        "print('Sum', a + b, a > b)",
        "print('Sum', a + b); print('Big' * (a > b))",
    ],
    "list": ["print(list(range(b, a + b)))", "print('From', b, 'to', a + b - 1)"],
}
FAULTS = [
    ("a > b", "a < b"),
    ("a > b", "True"),
    ("a > b", "False"),
    ("a // b", "b // a"),
    ("a // b", "a % b"),
    ("a + b", "a + b + 1"),
    ("a + b", "a + a"),
    ("% 2", "% 2 == 0 and 1 or 0"),
    ("== 1", "!= 1"),
    ("range(b", "range(1"),
]
READS = "a = int(input('First: ')); b = int(input('Second: '))\n"
pairs = st.lists(st.integers(2, 12), min_size=2, max_size=2, unique=True)


def wordings_in(verdicts):
    return {pair.wording.digest for verdict in verdicts for pair in verdict.replies}


def has_full_marks(verdicts, passed):
    return all(
        verdict.outcome is PASSED
        or (verdict.is_in_other_words and wordings_in([verdict]) <= passed)
        for verdict in verdicts
    )


@pytest.mark.parametrize(
    ("name", "right"), [(name, each) for name in REWORDINGS for each in REWORDINGS[name]]
)
@settings(MANY, max_examples=MANY.max_examples // 2)
@given(numbers=st.lists(pairs, min_size=2, max_size=4))
def test_no_planted_fault_gets_full_marks_from_the_rulings_on_a_right_program(name, right, numbers):
    solution, right = READS + SOLUTIONS[name], READS + right
    cases = [[str(a), str(b)] for a, b in numbers]
    verdicts = verdicts_on(right, solution, cases)[:-1]
    assume(all(each.outcome is PASSED or each.is_in_other_words for each in verdicts))
    passed = wordings_in(verdicts)
    assert has_full_marks(verdicts, passed)
    for old, new in FAULTS:
        wrong = right.replace(old, new)
        # A fault counts if some case shows it, and not by turning own words into the recorded ones.
        if any(run(wrong, case) not in (run(right, case), run(solution, case)) for case in cases):
            note(wrong)
            assert not has_full_marks(verdicts_on(wrong, solution, cases)[:-1], passed)


CASE = 'A.\n== run a.py\n== prompt "Word: "\n== dialogue\nWord: {}\nVowels: {}\n== status 0'
COUNTS = "n = sum(letter in 'aeiou' for letter in input('Word: '))\n"
FILES = {
    "ex/some.txt": CASE.format("banana", 3),
    "ex/none.txt": CASE.format("sky", 0),
    "plain.py": COUNTS + "print('I count', n)",
    "in-words.py": COUNTS + "print(f'Vowels: {n}' if n else 'No vowels found')",
    "two-ways.py": COUNTS + "print('A good' if n else 'A poor', n)",
    "farewell.py": COUNTS + "print('It has', n); print('Goodbye')",
    "always-none.py": COUNTS + "print('No vowels found')",
    "swapped.py": COUNTS + "print('A poor' if n else 'A good', n)",
}
RIGHT = ["plain.py", "in-words.py", "two-ways.py", "farewell.py"]
WRONG = ["always-none.py", "swapped.py"]
# Written by release 3.0.0, with p for each wording of the right programs. Never change this text.
VERSION_3 = """\
rule\truling\tdate\tdigest\twork\twording
none\tpassed\t2026-12-31\t\t\tc7e96597decf74087f239a9c1206fbe03621a3d85ccd4b0abc80ffceded65d20
none\tpassed\t2026-12-31\t\t\t871c79bbb45212743d505a291656cd5c68f44b8eb007ad47a5c4658b59472313
some\tpassed\t2026-12-31\t\t\tda44a9f8bdf25e44a0ca0707ae60687e94be0c62afcd9c990559ec433bfe73c9
none\tpassed\t2026-12-31\t\t\t47803f7f059363c9d6fc927db32c8c3047dca15dbf8b02e3076991fd8b75c7ab
none\tpassed\t2026-12-31\t\t\tb2966d718d6031095dc32deddeb072301d87275f47d2126fdf9f8e29d4c3ef20
"""


def marks_after(folder, *arguments, keys=b""):
    options = "--skip=exact-text", "--csv=marks.csv"
    referee("check", "ex", *arguments, *options, folder=folder, keys=keys)
    rows = csv.DictReader((folder / "marks.csv").read_text("utf-8-sig").splitlines())
    return [row["mark"] for row in rows]


def test_an_earlier_ruling_holds_unless_it_could_cover_a_wrong_program(tmp_path):
    write_files(tmp_path, {**FILES, "ex/rulings.tsv": VERSION_3})
    assert marks_after(tmp_path, *RIGHT, *WRONG) == ["100", "", "", "", "", ""]
    assert marks_after(tmp_path, *RIGHT, "--review", keys=b"p\n") == ["100"] * 4
    assert marks_after(tmp_path, *WRONG) == ["", ""]
    assert (tmp_path / "ex/rulings.tsv").read_text().startswith(VERSION_3)
