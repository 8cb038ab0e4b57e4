"""Rule `pauses`, on real programs: a wait for Enter is answered, and a real prompt never is."""

import pytest

from exercises import marks
from helpers import needs, write_files
from referee.command.marking import Marker
from referee.judging.settings import CheckSettings
from referee.submissions.build import Setup
from referee.transcripts.exercise import TranscriptFolder

CASE = """A case.
== run a.py
== prompt "Choice: "
== prompt "Amount: "
== dialogue
{}Choice: q
Bye, with {}
== status 0"""
CASES = {
    "add.txt": CASE.format("Choice: a\nAmount: 5\nTotal: 5\nChoice: s\nTotal: 5\n", 5),
    # If a pause used up the second answer, this case would still take all three.
    "show.txt": CASE.format("Choice: s\nTotal: 0\n" * 2, 0),
}
TILL = """\
total = 0
while (choice := input("Choice: ")) != "q":
    if choice == "a":
        total += int(input("Amount: ") or 1)
    print("Total:", total)
    pass
print("Bye, with", total)
"""
PAUSING = TILL.replace("pass", "input('Press Enter to continue')")
THREE_PAUSES = "[input('Press Enter to continue') for _ in range(3)]"
DEFAULT = "Amount (press Enter for 1): "
IN_PERL = r"""$| = 1; $total = 0;
while (print("Choice: "), ($choice = <STDIN>) ne "q\n") {
    if ($choice eq "a\n") { print "Amount: "; $total += <STDIN> }
    print "Total: $total\n[Enter]\n"; <STDIN>
}
print "Bye, with $total\n";
"""


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.py", PAUSING, "++-"),
        ("a.py", "input('Hit any key to start')\n" + PAUSING + "input('Press Enter')", "++-"),
        ("a.py", PAUSING.replace(", total)", ", total, end='. ')"), "++-"),
        ("a.py", PAUSING.replace("+= int", "-= int"), "-+-"),
        ("a.py", TILL.replace("Amount: ", DEFAULT), "++-"),
        (
            "a.py",
            TILL.replace("Choice: ", "Choice, or Enter to stop: ").replace("!=", "not in"),
            "++-",
        ),
        ("a.py", PAUSING.replace("Amount: ", DEFAULT), "++-"),
        ("a.py", "input('Please Enter your name: ')\n" + TILL, "---"),
        ("a.py", TILL.replace("pass", THREE_PAUSES), "++-"),
        ("a.py", THREE_PAUSES + "\n" + TILL + THREE_PAUSES, "++-"),
        ("a.py", "input('Press Enter to start\\n> ')\n" + TILL, "++-"),
        ("a.py", PAUSING.replace("continue", "go on\\n> ") + "input('Press Enter\\n> ')", "++-"),
        ("a.py", "while True: input('Press Enter')", "---"),
        ("a.py", TILL + "while True: input('Press Enter')", "--+"),
        pytest.param("a.pl", IN_PERL, "++-", marks=needs("perl")),
    ],
    ids=[
        "after each action",
        "at the start and the end too",
        "on the line of a result",
        "beside a wrong value",
        "a real prompt with a default",
        "a real prompt that Enter ends",
        "a pause and a real prompt",
        "a further question is none",
        "three in a row",
        "three at the start and the end",
        "above a bare sign",
        "above a bare sign, throughout",
        "for ever",
        "for ever at the end",
        "on a line of its own",
    ],
)
def test_pauses(tmp_path, name, source, expected):
    assert marks_of({name: source}, CASES, tmp_path) == expected


def marks_of(files, cases, folder):
    exercise = TranscriptFolder(write_files(folder / "ex", cases))
    marker = Marker(exercise, Setup(), CheckSettings(time_limit=300))
    _, *verdicts = marker.judge(write_files(folder / "work", files)).verdicts.values()
    return marks(verdicts)


SHOPPING = """\
input('Press Enter to start')
count = 0
while input({prompt!r}):
    count += 1
    print('Items:', count)
    input('Press Enter to continue')
print('In all:', count)
"""


@pytest.mark.parametrize("recorded", ["Item: ", "Item (Enter to stop): "])
@pytest.mark.parametrize("printed", ["Item: ", "Item (Enter to stop): ", "> "])
def test_a_pause_before_a_blank_answer_does_not_take_it(tmp_path, recorded, printed):
    cases = {}
    for size in 0, 2:
        rounds = "".join(f"{recorded}tea\nItems: {n + 1}\n" for n in range(size))
        dialogue = f'{rounds}== text "{recorded}"\n== typed ""\nIn all: {size}\n'
        cases[f"{size}.txt"] = (
            f'A.\n== run a.py\n== prompt "{recorded}"\n== dialogue\n{dialogue}== status 0'
        )
    assert marks_of({"a.py": SHOPPING.format(prompt=printed)}, cases, tmp_path) == "++-"
