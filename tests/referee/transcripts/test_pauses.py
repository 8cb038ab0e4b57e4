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
        "on a line of its own",
    ],
)
def test_pauses(tmp_path, name, source, expected):
    exercise = TranscriptFolder(write_files(tmp_path / "ex", CASES))
    marker = Marker(exercise, Setup(), CheckSettings(time_limit=300))
    _, *verdicts = marker.judge(write_files(tmp_path / "work", {name: source})).verdicts.values()
    assert marks(verdicts) == expected
