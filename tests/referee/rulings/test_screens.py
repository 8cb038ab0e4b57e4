"""A screen fits the window, and students' text stays text on it."""

from unittest import mock

import pytest
from wcwidth import width

from exercises import verdicts_on
from referee.judging.results import Evidence, ReplyPair, Result
from referee.reports import text
from referee.rulings.appeals import Appeals
from referee.rulings.drawing import Drawing
from referee.rulings.last_screen import ask_about_lost_marks
from referee.rulings.review import Review
from referee.rulings.store import Rulings


@pytest.fixture(autouse=True)
def window(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def test_a_whole_dialogue_fits_the_window():
    long = "漢字 and more " * 20
    evidence = Evidence("", True, [("Hi\nName: Ann\n", f"{long}\nHi\n\x1b]0;t\x07\x9bWho? Ann\n")])
    *_, hi, last, _ = rows = Drawing(in_colour=False).dialogue(evidence)
    assert max(map(width, rows)) <= 80 and "".join(rows).count("漢") == 20
    assert (hi, last) == (f"  {'Hi':<37} | Hi", f"* {'Name: Ann':<37} | \\x9bWho? Ann")


def test_a_wide_reply_is_folded_and_its_control_characters_are_spelled_out():
    pair = ReplyPair(("漢字" * 30, "\x1b"), "End\n", "   *\n\u202e" + "漢字 and more " * 9)
    drawing = Drawing(in_colour=False)
    shown = [*drawing.recorded(pair), *drawing.printed("1. " + "漢" * 20, pair)]
    assert max(map(width, shown)) <= 80 and "".join(shown).isprintable()
    assert "".join(shown).count("more") == 9 and " " * 21 + "   *" in shown


def test_a_long_run_is_cut_short_but_never_past_an_odd_value():
    table = "for n in range(2, 40): print({!r}, n, 'is', n * n + {})"
    verdict, _ = verdicts_on(table.format("Of", "(n == 20), 'ok'"), table.format("For", 0), [[]])
    assert [line[21:] for line in Drawing(in_colour=False).printed("", verdict.replies[0])] == [
        "Of 2 is 4 ok",
        "... 16 more like these",
        "Of 19 is 361 ok",
        "Of 20 is 401 ok",
        "Of 21 is 441 ok",
        "... 17 more like these",
        "Of 39 is 1521 ok    <- 401 is not recorded; 400 is missing",
    ]


def printed_row(solution, source, *answers):
    cases = [[answer] for answer in answers]
    verdict, *_ = verdicts_on(f"n = int(input())\n{source}", f"n = int(input())\n{solution}", cases)
    return [line[21:] for line in Drawing(in_colour=False).printed("", verdict.replies[0])]


def test_an_answer_that_makes_a_list_too_long_is_not_hidden():
    divisors = "for k in range(1, {}):\n if n % k == 0: print({!r}, k)"
    row = printed_row(
        divisors.format("n", "Factor"), divisors.format("n + 1", "Divisor"), "24", "30"
    )
    assert row == [
        "Divisor 1",
        "... 5 more like these",
        "Divisor 12",
        "Divisor 24    <- 24 is not recorded",
    ]


def test_a_triangle_is_shown_whole():
    triangle = "for k in range(n): print({!r} * (k + 1))"
    row = printed_row(triangle.format("*"), triangle.format("#"), "5", "3")
    assert row == ["#", "##", "###", "####", "#####"]


def test_a_long_line_is_cut_short_before_it_is_folded(monkeypatch):
    monkeypatch.setattr(text, "wrap", wrap := mock.Mock(wraps=text.wrap))
    drawing, line = Drawing(in_colour=False), "█" * 20_000 + "end"
    row = drawing.printed("", ReplyPair((), "", line))
    assert len(row) < 10 and "19603" in "".join(row) and row[-1].endswith("end")
    drawing.dialogue(Evidence("", True, [("", line)]))
    assert max(len(call.args[0]) for call in wrap.call_args_list) < 2100


def review_of(sources, folder, cases=1):
    results, rules = {}, {str(number): "A case." for number in range(cases)}
    for number, source in enumerate(sources):
        verdicts = verdicts_on(source, "print('Good morning')", [[]] * cases)
        results[f"s{number}"] = Result("", "", rules, dict(zip(rules, verdicts)), f"work {number}")
    return Review(Rulings(folder, {rule: rule for rule in rules}), results, in_colour=False)


@pytest.fixture
def screens(monkeypatch, capsys):
    """Gives the screens of some questions, which all get the same answer, in a window of 24."""

    def shown(ask, answer, is_a_terminal=True):
        monkeypatch.setenv("LINES", "24")
        monkeypatch.setattr("sys.stdin", mock.Mock(isatty=lambda: is_a_terminal))
        monkeypatch.setattr("referee.rulings.screens.read_line", lambda _: answer)
        ask()
        return [each.partition("q] ")[0] for each in capsys.readouterr().out.split("=== ")[1:]]

    return shown


@pytest.mark.parametrize(("is_a_terminal", "height", "count"), [(True, 24, 4), (False, 50, 2)])
def test_further_rows_go_to_a_further_screen(tmp_path, screens, is_a_terminal, height, count):
    review = review_of(
        [f"print('Hi{'h' * (n % 30)}{'o' * (n // 30)}')" for n in range(60)], tmp_path
    )
    shown = screens(lambda: review.ask_about_wordings(again=False), "p", is_a_terminal)
    assert len(shown) == count and shown[0].startswith(f"1 of {count}")
    assert max(screen.count("\n") + 1 for screen in shown) == height
    assert all("Good morning" in screen for screen in shown)
    assert {review.ruled(name).overall for name in review.results} == {"passed"}


@pytest.mark.parametrize(("is_a_terminal", "count"), [(True, 2), (False, 1)])
def test_an_appeal_fits_a_terminal_and_is_one_question_in_a_pipe(
    tmp_path, screens, is_a_terminal, count
):
    review = review_of(["pass"], tmp_path, cases=6)
    shown = screens(lambda: Appeals(review).ask_about(["s0"]), "p", is_a_terminal)
    assert len(shown) == count and "\n6. 5: A case." in shown[-1]
    assert (max(screen.count("\n") for screen in shown) < 24) == is_a_terminal
    assert review.ruled("s0").overall == "passed"


def test_the_last_screen_fits_a_terminal_and_goes_on_to_everyone(tmp_path, screens):
    review = review_of(["pass"] * 9, tmp_path)
    shown = screens(lambda: ask_about_lost_marks(review, Appeals(review)), "s")
    assert max(screen.count("\n") for screen in shown) < 24 and ". s8 " in shown[-1]
