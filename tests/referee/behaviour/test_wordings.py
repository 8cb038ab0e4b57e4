"""A wording has blanks for the recorded and the typed values, and lets no wrong one through."""

import pytest
from hypothesis import assume, given, note
from hypothesis import strategies as st

from exercises import verdicts_on, verdicts_on_runs
from helpers import MANY
from referee.behaviour.lines import Turn
from referee.behaviour.runs import ProgramRun
from samples import asks


def wording(recorded, printed, typed="7", code=None, **options):
    """Of a reply in doubt. Its words are in the program's code, unless other `code` is given."""
    runs = ([ProgramRun([Turn("? ", typed), Turn(f"{text}\n")])] for text in (recorded, printed))
    verdict, _ = verdicts_on_runs(*runs, repr(printed) if code is None else code, **options)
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
        (("Sum: 7", "Added 7, so 7"), ("Sum: 9", "Added 9, so 9"), False),
        (("Too low.", "Go up"), ("Too high.", "Go up"), False),
    ],
)
def test_two_replies_have_one_wording_only_if_their_values_change_alike(one, other, is_one):
    assert (wording(*one).digest == wording(*other).digest) == is_one


def test_with_exact_numbers_a_number_in_another_form_is_no_blank():
    forms = (wording("Pay 2.50", f"Owed {n} of 9", exact_numbers=True) for n in ("2.50", "2.5"))
    assert [each.oddities for each in forms] == [
        ("9 is not recorded",),
        ("2.5 is not recorded", "9 is not recorded", "2.50 is missing"),
    ]


@pytest.mark.parametrize(
    ("printed", "oddities"),
    [
        ("Of 7: full 3, over 5.125", []),
        ("Full 3", ["5.125 is missing"]),
        ("Full 3, over 5.125, less 2", ["2 is not recorded"]),
        ("Full 3, over 5.125, of 3", ["3 comes again"]),
        ("Full 5.125, over 3", ["5.125 is out of place"]),
        ("Full 3, over 5.1", ["5.1 is 5.125 rounded"]),
    ],
)
def test_odd_values_are_named(printed, oddities):
    assert list(wording("3 boxes, 5.125 loose", printed).oddities) == oddities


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
    one, other, _ = digests(solution, source, "7", "+7", "9")
    assert (one == other) == has_blanks


@pytest.mark.parametrize(
    ("source", "has_blanks"),
    [
        ("print('We get', n * 3)", True),
        ("print('For', n, 'we get', n * 3, 'or so, less 7')", True),
        ("print('A good' if n < 50 else 'A huge', n * 3)", False),
        ("print('A good' if n < 50 else 'Result:', n * 3)", False),
        ("print('We get', n * 3, 'in class', 1 + n // 50)", False),
    ],
    ids=["the same words", "an echo and a constant", "two ways", "one is recorded", "a number"],
)
def test_varying_words(source, has_blanks):
    one, other, _ = digests("print('Result:', n * 3)", source, 8, 9, 99)
    assert (one == other) == has_blanks


def test_a_computed_word_does_not_part_one_recorded_reply_into_two_screens():
    right, wrong = (wording("Coded: Npoe", text, code="'Got'") for text in ("Got Npoe", "Got xyz"))
    assert right.recorded == wrong.recorded and wrong.oddities == ("xyz is not recorded",)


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
    assert one.digest == other.digest and not one.oddities
