"""A screen fits the window, and students' text stays text on it."""

import pytest
from wcwidth import width

from exercises import verdicts_on
from referee.judging.results import Evidence, ReplyPair, Result
from referee.rulings.drawing import Drawing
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
        "Of 3 is 9 ok",
        "... and 16 more like these",
        "Of 20 is 401 ok",
        "Of 21 is 441 ok",
        "Of 22 is 484 ok",
        "... and 17 more like these",
        "<- 401 is not recorded; 400 is missing",
    ]


def test_further_rows_go_to_a_further_screen(tmp_path, monkeypatch, capsys):
    results = {}
    for n in range(60):
        verdict, _ = verdicts_on(f"print('Hi{'h' * n}')", "print('Good morning')", [[]])
        results[f"s{n}"] = Result("", "", {"case": ""}, {"case": verdict}, "contents")
    monkeypatch.setattr("referee.rulings.screens.read_line", lambda _: "p")
    rulings = Rulings(tmp_path, {"case": ""})
    Review(rulings, results, in_colour=False).ask_about_wordings(again=False)
    _, first, second = capsys.readouterr().out.split("=== ")
    assert first.startswith("1 of 2") and 40 < first.count("\n") <= 50 and "\n1. s4" in second
    assert {rulings.applied_to(result).overall for result in results.values()} == {"passed"}
