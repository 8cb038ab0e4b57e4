"""A wording has blanks for the recorded and the typed values, and lets no wrong one through."""

import re

import pytest
from hypothesis import assume, given, note
from hypothesis import strategies as st

from exercises import verdicts_on, verdicts_on_runs
from helpers import MANY
from referee.behaviour.runs import ProgramRun, Turn
from samples import asks


def wording(recorded, printed, typed="7", code=None, **options):
    """Of a reply in doubt. Its words are in the program's code, unless other `code` is given."""
    runs = ([ProgramRun([Turn("? ", typed), Turn(f"{text}\n")])] for text in (recorded, printed))
    code = code or repr(re.sub(r"\d", "", printed))
    verdict, _ = verdicts_on_runs(*runs, code, **options)
    return verdict.replies[0].wording if verdict.is_in_other_words else None


@pytest.mark.parametrize(
    ("one", "other", "is_one"),
    [
        (("Half: 3.5", "You get 3.5"), ("Half: 6.0", "you get\n6!"), True),
        (("Half: 3.5", "You get 3.5 or 9"), ("Half: 6.0", "You get 6 or 8"), False),
        (("Half: 3.5", "You get 3.5 of 7"), ("Half: 6.0", "You get 6 of 12", "12"), True),
        (("3 boxes, 5 loose", "Full: 3, over: 5"), ("3 boxes, 5 loose", "Full: 5, over: 3"), False),
        (("Mean: 1.3333333", "Mean: 1.33"), ("Mean: 2.6666667", "Mean: 2.67"), True),
        (("Mean: 1.3333333", "Mean: 1.33"), ("Mean: 1.3333333", "Mean: 1.3"), False),
        (("Mean: 1.3333333", "Mean: 1.33"), ("Mean: 2.6666667", "Mean: 2.66"), False),
        (("Mean: 1.3333333", "It is 1.333333"), ("Mean: 2.5", "It is 2.5"), True),
        (("Hello Ann", "Hi, Ann", "Ann"), ("Hello Bob", "Hi, Bob", "Bob"), True),
        (("Hello Ann", "Hi, Ann", "Ann"), ("Hello Bob", "Hi, BOB", "Bob"), False),
        (("At 9:05", "Time 9:05"), ("At 9:05", "Time 09:05"), False),
        (("Gap: -0:30", "Time -0:30"), ("Gap: -0:30", "Time 0:30"), False),
        (("Sum: 7", "Added 7, so 7"), ("Sum: 9", "Added 9, so 9"), False),
        (("Too low.", "Go up"), ("Too high.", "Go up"), False),
    ],
)
def test_two_replies_have_one_wording_only_if_their_values_change_alike(one, other, is_one):
    assert (wording(*one).digest == wording(*other).digest) == is_one


def test_with_exact_numbers_a_number_in_another_form_is_no_blank():
    forms = (wording("Pay 2.50", f"Owed {n} of 9", exact_numbers=True) for n in ("2.50", "2.5"))
    assert [each.notes for each in forms] == [
        ("9 is not recorded",),
        ("2.5 is not recorded", "9 is not recorded", "2.50 is missing"),
    ]


@pytest.mark.parametrize(
    ("printed", "notes"),
    [
        ("Of 7: full 3, over 5.125", []),
        ("Full 3", ["5.125 is missing"]),
        ("Full 3, over 5.125, less 2", ["2 is not recorded"]),
        ("Full 3, over 5.125, of 3", ["3 comes again"]),
        ("Full 5.125, over 3", ["5.125 is out of place"]),
        ("Full 3, over 5.1254", ["5.1254 has more digits than 5.125"]),
        ("Full 3, over 5.1", ["5.1 is 5.125 rounded"]),
    ],
)
def test_odd_values_are_named(printed, notes):
    assert list(wording("3 boxes, 5.125 loose", printed).notes) == notes


@pytest.mark.parametrize(
    ("solution", "source", "notes"),
    [
        ("print('It must be from 0 to 80')", "print('Invalid input!')", ()),
        ("print('Half of', n, 'is', n / 2)", "print(n / 2, 'is half of', n)", ()),
        ("print('Half of', n, 'is', n / 2)", "print('You get', n / 2)", ()),
        ("print(*range(1, n))", "print('Below', n, 'are', *range(1, n))", ()),
        ("print(*range(1, n))", "print('They are', *range(1, n + 1))", ("7 is not recorded",)),
    ],
    ids=["fixed numbers", "an echo moved", "left out", "added", "an answer in a list"],
)
def test_only_a_result_is_worth_a_note(solution, source, notes):
    verdict, *_ = verdicts_on(asks(source), asks(solution), [["7"], ["9"]])
    assert verdict.replies[0].wording.notes == notes


def digests(solution, source, *answers):
    """Of the first reply in doubt in each case, or None where there is none."""
    verdicts = verdicts_on(asks(source), asks(solution), [[str(each)] for each in answers])
    return [each.replies[0].wording.digest if each.replies else None for each in verdicts[:-1]]


@pytest.mark.parametrize(
    ("solution", "source", "has_blanks"),
    [
        ("print('Half:', n / 2)", "print('Done')", False),
        ("print('Loss:', -3 * n)", "print('You lose', 3 * n)", False),
        ("print('Half of', n, 'is', n / 2)", "print('You get', n / 2)", True),
        ("print('It must be from 0 to 80')", "print('Invalid input!')", True),
        ("print(*range(1, n + 1))", "print('All of', *range(1, n))", False),
    ],
    ids=["a result", "its sign", "an echo", "fixed numbers", "the end of a list"],
)
def test_missing_result(solution, source, has_blanks):
    """The answers 7 and +7 give the same replies, so only a wording with no blanks parts them."""
    seven, plus_seven, nine, plus_nine = digests(solution, source, "7", "+7", "9", "+9")
    assert (seven == plus_seven) == has_blanks
    assert (nine == plus_nine) == has_blanks


@pytest.mark.parametrize(
    ("source", "has_blanks"),
    [
        ("print('We get', n * 3)", True),
        ("print('For', n, 'we get', n * 3, 'or so, less 7')", True),
        ("print('We get', n * 3, 'of 99')", True),
        ("print('A good' if n < 50 else 'A huge', n * 3)", False),
        ("print('A good' if n < 50 else 'Result:', n * 3)", False),
        ("print('We get', n * 3, 'in class', 1 + n // 50)", False),
    ],
    ids=[
        "the same words",
        "an echo and a constant",
        "a constant that is once typed",
        "two ways",
        "one is recorded",
        "a number",
    ],
)
def test_varying_words(source, has_blanks):
    one, other, _ = digests("print('Result:', n * 3)", source, 8, 9, 99)
    assert (one == other) == has_blanks


def test_a_number_that_is_now_an_answer_and_now_a_result_is_not_taken_for_a_constant():
    one, other, _ = digests("print('Result:', n * 3)", "print('Got', n * 3, 'of 6')", 6, "+6", 2)
    assert one != other


def test_a_typed_number_is_not_taken_for_the_rounding_of_another():
    assert wording("Side 3.8", "Length 3.8079", typed="3.8").notes == ("3.8079 is not recorded",)


def test_values_that_are_out_of_place_may_not_be_hidden():
    assert wording("11 12 13 14", "[11, 13, 12, 14]").unremarkable_values == {"11", "14"}


def test_a_computed_word_does_not_part_one_recorded_reply_into_two_screens():
    right, wrong = (wording("Coded: Npoe", text, code="'Got'") for text in ("Got Npoe", "Got xyz"))
    assert right.screen == wrong.screen and wrong.notes == ("xyz is not recorded",)


def test_the_digest_of_a_wording_is_the_same_in_every_release():
    """Never change these digests: stored rulings would stop applying."""
    texts = "Ann pays -$1.255 at 9:05.", "ANN: Ann, 7 (x)\n-1.25 or 3 é", "Ann 7"
    sentence = wording(*texts, code=f"{texts[1]!r}, 9, 5")  # so that the time is fixed text
    without_blanks = wording(*texts)
    table = wording("Mo Tu\n    1\n 2  3\n**", "Days\n    1\n 2  3\n* *\nX . O")
    assert sentence.digest == "6fd7d2ad49e5f3024a918220aa8873badf3e0a344a9f6f1e2ba1e5d4be39286b"
    assert (
        without_blanks.digest == "2ea995c48fb72cbbbe6fa72a427da1017515358e0accf0a1549a195a5ec9d9bc"
    )
    assert table.digest == "4ee6fa078bbc1aaa9d475fd99215588783aa7ebedb3dc0ffb52a3cdb715008c4"


RECORDED = ["Total {0}, change {1}, tax {2}", "{0} {1}\n{2} each", "Row {0}\nRow {1}\nRow {2}"]
PRINTED = ["We get {} and {} and {}", "Take {}\nthen {}\nthen {}", "[{}] [{}] [{}] done"]
amounts = st.integers(-40, 40).map(str) | st.integers(1, 999).map(lambda n: f"{n / 8:.3f}")
three = st.lists(amounts, min_size=3, max_size=3)


@MANY
@given(
    forms=st.tuples(st.sampled_from(RECORDED), st.sampled_from(PRINTED)),
    ruled_on=three,
    right=three,
    typed=st.tuples(amounts, amounts),
    data=st.data(),
)
def test_a_ruling_never_covers_a_wrong_missing_further_or_misplaced_value(
    forms, ruled_on, right, typed, data
):
    recorded, printed = forms
    passed = wording(recorded.format(*ruled_on), printed.format(*ruled_on), typed[0])
    place, other = data.draw(st.integers(0, 2)), data.draw(amounts | st.just(typed[1]))
    faults = [
        [*right[:place], cell, *right[place + 1 :]]
        for cell in (other, "", f"{right[place]} {other}", f"{other} {right[place]}")
    ]
    wrong = data.draw(st.sampled_from(faults) | st.permutations(right))
    assume([float(n) for n in " ".join(wrong).split()] != [float(n) for n in right])
    note(wrong)
    faulty = wording(recorded.format(*right), printed.format(*wrong), typed[1])
    assert not faulty or faulty.digest != passed.digest


@MANY
@given(
    forms=st.tuples(st.sampled_from(RECORDED), st.sampled_from(PRINTED)),
    values=st.lists(
        st.lists(st.integers(8, 999), min_size=3, max_size=3, unique=True), min_size=2, max_size=2
    ),
)
def test_the_same_words_around_other_right_values_are_one_wording(forms, values):
    one, other = (wording(*(form.format(*each) for form in forms)) for each in values)
    assert one.digest == other.digest and not one.notes


# --- Rows that stand for several wordings ---


@pytest.mark.parametrize(
    ("one", "other", "is_shared"),
    [
        (("1 2 3", "[1, 2, 3]"), ("4 4 5 6 8", "[4, 4, 5, 6, 8]"), True),
        (("1 2 3", "[1, 2, 3]"), ("4", "[4]"), True),
        (("1 2\nSum 3", "[1, 2]\nSum 3"), ("4\nSum 4", "[4]\nSum 4"), True),
        (("4 boxes 4 loose", "4 loose 4 boxes"), ("3 boxes 5 loose", "3 loose 5 boxes"), False),
        (("1\n2", "[1, 2]"), ("4\n5\n6", "[4, 5, 6]"), True),
        (("ab cd", "['ab', 'cd']", "ab cd"), ("ef gh ij", "['ef', 'gh', 'ij']", "ef gh ij"), True),
        (
            ("1 x 4\n2 x 8", "1 by 4\n2 by 8"),
            ("1 x 1\n2 x 4\n3 x 9", "1 by 1\n2 by 4\n3 by 9"),
            True,
        ),
        (("Of 6: 1 2 3", "For 6 take 1 2 3"), ("Of 8: 1 2 4 8", "For 8 take 1 2 4 8"), True),
        (("1 2 3", "[1, 2, 3]"), ("4 5 6 8", "(4, 5, 6, 8)"), False),
        (("1 2 3", "[1, 2, 3]"), ("4 5 6 8", "[4, 6, 5, 8]"), False),
        (("1 2 3", "[1, 2, 3]"), ("4 5 6", "[4, 5, 6, 7]"), False),
        (("Even 2 4 odd 1 3", "E 2 4 O 1 3"), ("Even 2 4 6 odd 1 3", "E 2 4 O 6 1 3"), False),
        (("1 2 3 4 5", "Low 1 2 high 3 4 5"), ("1 2 3 4 5", "Low 1 2 3 high 4 5"), False),
        (("4 boxes, 4 loose", "Over 4, full 4"), ("3 boxes, 5 loose", "Over 3, full 5"), False),
        (("Length 3.8", "Length 3.8079"), ("Length 5.2", "Length 5.1962"), True),
        (("Length 3.8", "For 7: 3.8079"), ("Length 5.2", "For 7: 5.1962"), True),
        (("1.333 2.667", "[1.3, 2.67]"), ("1.333 2.667", "[1.33, 2.7]"), False),
        (("Length 3.8", "Side 3.8079"), ("Length 5.2", "Side 5.2"), False),
        (("Length 3.84", "Length 3.8449"), ("Length 5.25", "Length 5.2551"), False),
    ],
)
def test_shared_rows(one, other, is_shared):
    one, other = wording(*one), wording(*other)
    assert one.digest != other.digest and (one.row == other.row) == is_shared
    assert one.screen == other.screen


LISTS = [("{}", " "), ("{}", "\n"), ("[{}]", ", "), ("Row {}", "\nRow "), ("All of {} done", " - ")]
lists = st.lists(amounts, min_size=1, max_size=6)


def listed(form, values):
    return form[0].format(form[1].join(values))


@MANY
@given(forms=st.permutations(LISTS), seen=lists, right=lists, data=st.data())
def test_a_shared_row_never_takes_in_a_wrong_list(forms, seen, right, data):
    recorded, printed, *_ = forms
    digits = data.draw(st.sampled_from(["", "1"]))

    def as_printed(values):
        return listed(printed, [value + digits * ("." in value) for value in values])

    passed = wording(listed(recorded, seen), as_printed(seen))
    place, other = data.draw(st.integers(0, len(right) - 1)), data.draw(amounts | st.just("7"))
    cells = [], [other], [other, right[place]], [right[place], other]
    faults = [[*right[:place], *cell, *right[place + 1 :]] for cell in cells]
    wrong = data.draw(st.sampled_from(faults) | st.permutations(right))
    assume(passed and list(map(float, wrong)) != list(map(float, right)))
    faulty = wording(listed(recorded, right), as_printed(wrong))
    assert not faulty or faulty.row != passed.row
