"""Small exercises, run in this process, for the tests of the comparison.

Each is a solution, its cases, and faults to plant. A program is a function of `print` and `input`.
"""

from typing import NamedTuple

from hypothesis import strategies as st

from referee.behaviour.compare import Comparer
from referee.behaviour.runs import ProgramRun, Turn
from referee.judging.findings import Findings, verdicts
from referee.judging.results import FAILED, NOT_CHECKED, PASSED
from referee.judging.slips import Slips
from referee.submissions.lexing import lexed
from variations import changed, misspelt


class Exercise(NamedTuple):
    source: str
    cases: list  # the answers of each
    prompts: list
    messages: list
    faults: list  # each a piece of the source, and what takes its place


EXERCISES = {
    "tank": Exercise(
        """\
print("Water tank")
level = 10
while level < 50:
    print("Level now:", level)
    litres = int(input("Litres to add: "))
    if litres < 0:
        print("Nothing can be taken out.")
    else:
        level += litres
print("Spilt over:", level - 50)
""",
        [["40"], ["15", "30"], ["-5", "45"]],
        ["Litres to add: "],
        ["Water tank", "Level now:", "Nothing can be taken out.", "Spilt over:"],
        [("level - 50", "50 - level"), ("litres < 0", "False"), ("level < 50", "level <= 50")],
    ),
    "square": Exercise(
        """\
number = int(input("Whole number: "))
if round(number**0.5) ** 2 == number:
    print(number, "is a perfect square.")
else:
    print(number, "is not a perfect square.")
print("Square root:", number**0.5)
""",
        [["16"], ["17"], ["2"]],
        ["Whole number: "],
        ["is a perfect square.", "is not a perfect square.", "Square root:"],
        [("== number", "!= number"), ("else:", "if True:"), ('", number**0.5', '", number // 4')],
    ),
    "mirror": Exercise(
        """\
word = input("Some word: ")
print("Backwards:", word[::-1])
for size in range(1, len(word) + 1):
    print(" " * (len(word) - size) + "+" * size)
""",
        [["Stone"], ["glass"], ["oak"]],
        ["Some word: "],
        ["Backwards:"],
        [("word[::-1]", "word[::-1].lower()"), ("[::-1]", "[:0:-1]"), ('" " *', '"" *')],
    ),
}
REMARKS = [
    'print("My first program")\n{}',
    'print()\n{}print("\\n")\n',
    '{}input("Press Enter to close")\n',
    "{}raise SystemExit(3)\n",
]


def run(source, answers):
    turns, printed, left = [], [], [*answers, "", ""]

    def print_(*values, sep=" ", end="\n"):
        printed.append(sep.join(map(str, values)) + end)

    def input_(prompt=""):
        printed.append(prompt)
        if not left:
            raise TimeoutError
        turns.append(Turn("".join(printed), left.pop(0)))
        printed.clear()
        if turns[-1].typed == "^D":
            raise EOFError
        return turns[-1].typed

    status, crash = 0, ""
    try:
        exec(source, {"print": print_, "input": input_})
    except SystemExit as stop:
        status = stop.code or 0
    except TimeoutError:
        status = None
    except Exception:
        status, crash = 1, "stopped with an error (exit status 1)"
    return ProgramRun([*turns, Turn("".join(printed))], status, crash)


def verdicts_on_runs(recorded, played, source="", loose=False, exact_numbers=False, code=None):
    """`code` is what the referee has read of a submission, in place of one file of `source`."""
    findings, code = Findings(), code or [lexed(source, "a.py")]
    recorded, played = ({str(n): r for n, r in enumerate(runs)} for runs in (recorded, played))
    Comparer(lambda: code, Slips(findings, loose), exact_numbers).compare(recorded, played)
    return list(verdicts(findings, [*recorded, "exact-text"]).values())


def verdicts_on(source, solution, cases, loose=False, exact_numbers=False):
    """One for each case, and then that on exact-text."""
    recorded, played = ([run(each, case) for case in cases] for each in (solution, source))
    return verdicts_on_runs(recorded, played, source, loose, exact_numbers)


def marks(verdicts):
    return "".join({PASSED: "+", FAILED: "-", NOT_CHECKED: "?"}[each.outcome] for each in verdicts)


@st.composite
def sloppy(draw, exercise, source):
    """The source with slips, of which the one in its prompt shows in every run."""
    prompt = exercise.prompts[0]
    other = draw(
        misspelt(prompt.strip()) | st.sampled_from(["> ", "Tell me\\n", "", "Next (1-99)? "])
    )
    changes = [prompt, other]
    for message in draw(st.lists(st.sampled_from(exercise.messages), unique=True)):
        forms = [message.upper(), message.strip(".:") + "!", message.replace(" ", "  ")]
        changes += [message, draw(st.sampled_from(forms))]
    source = changed(source, *changes)
    for remark in draw(st.lists(st.sampled_from(REMARKS), max_size=2, unique=True)):
        source = remark.format(source)
    return source
