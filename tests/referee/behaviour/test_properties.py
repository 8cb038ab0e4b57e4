"""What holds for every small exercise that Hypothesis makes up."""

import re
from typing import NamedTuple

from hypothesis import example, given, note
from hypothesis import strategies as st

from exercises import marks, run, verdicts_on, verdicts_on_runs
from helpers import FEW, MANY, write_files
from referee.behaviour.runs import Turn
from referee.submissions.build import Setup, unpacked

# Each result is worked out from the answers: a number n and a word s.
RESULTS = [
    "n * 37 + 11",
    "f'{n / 8:.3f}'",
    "f'{n + 3}:{n % 9:02}'",
    "s[::-1]",
    "s[1:] + s[0] + s[0]",
    "' '.join(str(k * n) for k in range(2, 5))",
]
LABELS = ["Answer:", "The total is", "Output =", "Final figure:", "It comes to"]
OWN_LABELS = ["We get", "RESULT ->", "Here you are:", "", "Your outcome would be"]
# The two messages of a yes-or-no answer: the solution's, and the same in other words.
VERDICTS = ["{n} is even.", "{n} is odd."], ["{n} is a leap year.", "{n} is not a leap year."]
OWN_VERDICTS = [
    [["Even!", "Odd!"], ["The number {n} is even", "The number {n} is odd"], ["Yes", "No"]],
    [["Leap year!", "Not a leap year!"], ["{n}: leap", "{n} isn't leap"], ["366 days", "365 days"]],
]


class Program(NamedTuple):
    title: str
    prompts: tuple
    labels: list
    results: list
    verdicts: list

    def source(self):
        lines = [f"print({self.title!r})"] if self.title else []
        lines += [f"n = int(input({self.prompts[0]!r}))", f"s = input({self.prompts[1]!r})"]
        lines += [f"print({label!r}, {result})" for label, result in zip(self.labels, self.results)]
        if self.verdicts:
            lines += ["print(f{1!r} if n % 2 else f{0!r})".format(*self.verdicts)]
        return "\n".join(lines) + "\n"


@st.composite
def exercises(draw):
    """A solution and its cases."""
    results = draw(st.lists(st.sampled_from(RESULTS), min_size=1, max_size=3, unique=True))
    solution = Program(
        draw(st.sampled_from(["", "Little calculator"])),
        ("Number: ", "Word: "),
        draw(st.permutations(LABELS)),
        results,
        draw(st.sampled_from([[], *VERDICTS])),
    )
    numbers = draw(st.lists(st.integers(6, 400), min_size=2, max_size=3, unique=True))
    words = draw(st.permutations(["stone", "glass", "Paris", "wolf"]))
    return solution, [[str(number), word] for number, word in zip(numbers, words)]


@st.composite
def rewordings(draw, solution):
    """The same program in words of its own."""
    own_verdicts = OWN_VERDICTS[VERDICTS.index(solution.verdicts)] if solution.verdicts else []
    return solution._replace(
        title=draw(st.sampled_from([solution.title, "", "Welcome to my program!"])),
        prompts=draw(
            st.sampled_from([solution.prompts, ("> ", "> "), ("n?\n", "Type some text:")])
        ),
        labels=draw(st.just(solution.labels) | st.permutations(OWN_LABELS)),
        verdicts=draw(st.sampled_from([solution.verdicts, *own_verdicts])),
    )


@MANY
@given(exercise=exercises(), data=st.data())
def test_rewording_a_right_program_never_makes_it_fail(exercise, data):
    solution, cases = exercise
    note(source := data.draw(rewordings(solution)).source())
    assert "-" not in marks(verdicts_on(source, solution.source(), cases))[:-1]


# --- A pass needs the same words and values ---

PROMPTS = ["> ", "n?\n", "Type some text:", "Your turn\n", "", "What next?\n> "]


@st.composite
def overlooked_forms(draw, label):
    """Fixed words with other case, spacing, marks, colour and line breaks."""
    words = re.findall(r"\{n\}|\w+|=", label)
    change = draw(st.sampled_from([str, str.lower, str.title, str.upper]))
    gaps = st.sampled_from([" ", "  ", "\t", ", ", ": ", "! ", ' "', "\n", "\n\n", " \x1b[1m"])
    form = "".join((word if word == "{n}" else change(word)) + draw(gaps) for word in words)
    return form.replace("! =", " =")  # which would be an operator


@st.composite
def with_only_slips(draw, solution):
    """The source of a program that differs from the solution only in what is overlooked."""
    longer = {"f'{n / 8:.3f}'": "f'{n / 8:.6f}'", "n * 37 + 11": "n * 37 + 11.0"}
    source = solution._replace(
        title=draw(st.sampled_from([solution.title, "", "Welcome to lab 3!", "-----\nHi"])),
        prompts=[draw(st.sampled_from([prompt, *PROMPTS])) for prompt in solution.prompts],
        labels=[draw(overlooked_forms(label)) for label in solution.labels],
        results=[draw(st.sampled_from([r, longer.get(r, r)])) for r in solution.results],
        verdicts=[draw(overlooked_forms(verdict)) for verdict in solution.verdicts],
    ).source()
    endings = ["print('=' * 9)", "input('Press Enter')", "raise SystemExit(3)"]
    return source + "".join(f"{line}\n" for line in endings if draw(st.booleans()))


@MANY
@given(exercise=exercises(), data=st.data())
def test_changing_only_what_is_overlooked_always_passes(exercise, data):
    solution, cases = exercise
    note(source := data.draw(with_only_slips(solution)))
    assert set(marks(verdicts_on(source, solution.source(), cases))[:-1]) == {"+"}


def changed_by_one(text):
    """The text with one letter, digit, sign or word changed, added or left out."""
    changes = []
    for token in re.finditer(r"[A-Za-z]+|\d|=", text):
        old, start, end = token[0], text[: token.start()], text[token.end() :]
        if old.isdigit():
            others = {str((int(old) + 1) % 10), "-" + old}
        else:
            others = {"", "+", "other", f"{old} {old}", old[:-1], old[:-1] + "q", "z" + old[1:]}
        changes += [start + other + end for other in sorted(others - {old})]
    return st.sampled_from(changes)


def with_reply(played, text, number=-1):
    turns = list(played.turns)
    turns[number] = turns[number]._replace(printed=text)
    return played._replace(turns=turns)


@MANY
@given(exercise=exercises(), data=st.data())
def test_one_changed_letter_digit_sign_or_word_never_passes(exercise, data):
    solution, cases = exercise
    recorded = [run(solution.source(), case) for case in cases]
    wrong = data.draw(changed_by_one(recorded[0].turns[-1].printed))
    played = [with_reply(recorded[0], wrong), *recorded[1:]]
    # The code may or may not hold the changed word.
    source = solution.source() + data.draw(st.sampled_from(["", f"text = {wrong!r}"]))
    assert marks(verdicts_on_runs(recorded, played, source))[0] != "+"


@MANY
@given(exercise=exercises(), data=st.data())
def test_an_added_line_never_passes_unless_it_opens_every_case(exercise, data):
    solution, cases = exercise
    recorded = [run(solution.source(), case) for case in cases]
    added = data.draw(st.sampled_from(["Thanks!", "Not so", "0", "Answer: 0", "1. Go on", ":)"]))
    number = data.draw(st.integers(0, 2))
    some = data.draw(st.integers(1, len(cases) if number else len(cases) - 1))
    played, place = list(recorded), data.draw(st.integers(0, 4))
    for index in range(some):
        *lines, last = recorded[index].turns[number].printed.split("\n")
        lines.insert(place, added)
        played[index] = with_reply(recorded[index], "\n".join([*lines, last]), number)
    source = solution.source() + f"text = {added!r}"
    assert "+" not in marks(verdicts_on_runs(recorded, played, source))[:some]


@MANY
@given(exercise=exercises(), data=st.data())
def test_a_comment_or_a_docstring_changes_no_verdict(exercise, data):
    solution, cases = exercise
    program = data.draw(rewordings(solution))
    results = st.lists(st.sampled_from(RESULTS), min_size=1, max_size=3)
    source = program._replace(results=data.draw(st.just(solution.results) | results)).source()
    # What could mislead: the teacher's code, and all that either program prints.
    runs = [run(each, case) for each in (source, solution.source()) for case in cases]
    lines = "\n".join([solution.source(), *(each.turns[-1].printed for each in runs)]).splitlines()
    prose = data.draw(st.sampled_from(["# {}\n", '"""{} """\n']))
    commented = "".join(prose.format(line.replace("\\", "")) for line in lines) + source
    note(commented)
    before, after = (verdicts_on(each, solution.source(), cases) for each in (source, commented))
    assert before == after


@FEW
@given(exercise=exercises(), data=st.data())
def test_an_unused_file_changes_no_verdict(tmp_path_factory, exercise, data):
    solution, cases = exercise
    results = data.draw(st.lists(st.sampled_from(RESULTS), min_size=1, max_size=3))
    note(source := data.draw(rewordings(solution))._replace(results=results).source())
    recorded, played = ([run(each, case) for case in cases] for each in (solution.source(), source))
    printed = "".join(each.turns[-1].printed for each in recorded + played)
    name = data.draw(st.sampled_from(["sample-run.txt", "notes.py"]))
    files = {"a.py": source, name: f"print({printed!r})"}
    with unpacked(write_files(tmp_path_factory.mktemp("work"), files), Setup()) as submission:
        submission.program("a.py")
        with_the_file = verdicts_on_runs(recorded, played, code=submission.code())
    assert with_the_file == verdicts_on_runs(recorded, played, source)


# A row is a typed number n, its own number i, and a result r.
ROW_RESULTS = ["n * i", "n * 37 + i * i", "f'{n * i / 8:.2f}'", "f'{n + i}.50'"]
ROWS = ["{n} x {i} = {r}", "{r}", "Result: {r}", "{i} {r}", "Step {i} gives {r}"]
OWN_ROWS = [*ROWS, "{i}. {r}", "{i}) {r}", "#{i}: {r}", "{r} (row {i})", "Value:\\n{r}", "[{r}]"]
HEADINGS = ["", "Table of {n}: ", "Table of {n}\\n", "Here you are\\n-----\\n", "{n}: "]
JOINTS = ["\\n", "\\n\\n", " ", ", ", " | ", "\\t"]


def table(result, row, heading="", joint="\\n"):
    rows = f"f'{row}' for i in range(1, 3 + n % 3) for r in [{result}]"
    return f"n = int(input('Number: '))\nprint(f'{heading}' + '{joint}'.join({rows}))"


@MANY
@given(
    result=st.sampled_from(ROW_RESULTS),
    row=st.sampled_from(ROWS),
    layout=st.tuples(*map(st.sampled_from, [OWN_ROWS, HEADINGS, JOINTS])),
    numbers=st.lists(st.integers(6, 400), min_size=2, max_size=3, unique=True),
)
@example(result="n * i", row="{i} {r}", layout=("{r}", "", " "), numbers=[6, 7])
@example(result="n * i", row="{i} {r}", layout=("{r}", "{n}: ", "\\n"), numbers=[6, 7])
def test_laying_the_results_out_another_way_never_fails_a_right_program(
    result, row, layout, numbers
):
    note(source := table(result, *layout))
    cases = [[str(number)] for number in numbers]
    assert "-" not in marks(verdicts_on(source, table(result, row), cases))[:-1]


ADDED_LINES = [
    "Thanks!",
    "Answer: 0",
    "7 is even.",
    "7 is odd.",
    "0 0",
    "12",
    "-----",
    "None",
    "zq",
]


@MANY
@given(exercise=exercises(), data=st.data())
def test_a_reply_that_holds_every_expected_line_never_fails(exercise, data):
    solution, cases = exercise
    recorded = [run(solution.source(), case) for case in cases]
    # The other cases' lines are the likeliest to look like a contradiction.
    others = [line for each in recorded for line in each.turns[-1].printed.splitlines()]
    played = []
    for each in recorded:
        added = data.draw(st.lists(st.sampled_from(others + ADDED_LINES), max_size=4))
        lines = data.draw(st.permutations(each.turns[-1].printed.splitlines() + added))
        played.append(each._replace(turns=[*each.turns[:-1], Turn("\n".join(lines) + "\n")]))
    verdicts = verdicts_on_runs(
        recorded, played, solution.source(), exact_numbers=data.draw(st.booleans())
    )
    assert "-" not in marks(verdicts)[:-1]


@MANY
@given(
    result=st.sampled_from(["n * 37 + i * i", "n * i / 8 + 1000"]),
    row=st.sampled_from(ROWS),
    layout=st.tuples(*map(st.sampled_from, [OWN_ROWS, HEADINGS, JOINTS])),
    numbers=st.lists(st.integers(6, 400), min_size=2, max_size=3, unique=True),
    place=st.integers(1, 2),
    error=st.sampled_from([1, -1, 10, 0.5, 0.02]),
)
def test_a_changed_computed_number_never_passes(result, row, layout, numbers, place, error):
    note(source := table(f"{result} + {error} * (i == {place})", *layout))
    cases = [[str(number)] for number in numbers]
    assert "+" not in marks(verdicts_on(source, table(result, row), cases))[:-1]
