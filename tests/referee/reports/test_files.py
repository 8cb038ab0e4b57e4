"""A name or a program's output stays text in every report, and no report replaces another."""

import csv
import io
from pathlib import Path
from xml.etree import ElementTree

import pytest
from wcwidth import width

from referee.judging.results import FAILED, NOT_CHECKED, PASSED, Result, Verdict
from referee.reports.files import gradebook, junit, report_names, unique_names
from referee.reports.marks import mark, mark_in_words
from referee.reports.text import class_summary

RULES = {"runs": "It runs.", "-odd": "It is odd.", "win": "It wins."}
VERDICTS = [Verdict(PASSED), Verdict(FAILED, "<b>&", "    | ]]>"), Verdict(NOT_CHECKED, "Why.")]
RESULT = Result("Game", "a.py", RULES, dict(zip(RULES, VERDICTS)))


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["in/ann", "in/bob.py"], ["ann", "bob.py"]),
        (["in/ann/a3.tgz", "in/bob/a3.tgz", "in/c"], ["ann/a3.tgz", "bob/a3.tgz", "c"]),
        (["/x/a", "/y/x/a", "/x/../x/a/"], ["x/a", "y/x/a", "x/a (2)"]),
        (["a\x1b[2J\n\udcff", "José"], ["a\\x1b[2J\\n\\udcff", "José"]),
    ],
)
def test_a_name_has_as_much_of_its_path_as_makes_it_unique(paths, names):
    assert unique_names(list(map(Path, paths))) == names


def test_report_files_differ_on_any_disk():
    names = report_names(["a/b", "a_b", "A_B", "é" * 200])
    assert names == ["a_b.txt", "a_b (2).txt", "A_B (3).txt", "é" * 100 + ".txt"]


def test_the_gradebook_opens_rightly_in_a_spreadsheet():
    names = ["José, Jr", "=1+1", " @a", "a;-1"]
    data = gradebook(list(RULES), dict.fromkeys(names, RESULT), {"José, Jr": "42"})
    header, *rows = csv.reader(io.StringIO(data.decode()))
    assert header == [
        "\ufeffsubmission",
        "verdict",
        "passed",
        "failed",
        "not checked",
        "runs",
        "'-odd",
        "win",
        "mark",
        "id",
    ]
    assert [row[0] for row in rows] == ["José, Jr", "'=1+1", "' @a", "a;'-1"]
    assert rows[0][1:] == ["failed", "1", "1", "1", "passed", "failed", "not checked", "", "42"]


@pytest.mark.parametrize(
    ("outcomes", "expected", "count"),
    [
        ("++++", "100", "(3 of 3 rules)"),
        ("+++-", "66.67", "(2 of 3 rules)"),
        ("+---", "0", "(0 of 3 rules)"),
        ("-++?", "50", "(2 of 4 rules)"),
        ("-???", "0", "(0 of 4 rules)"),
        ("+", "100", "(1 of 1 rule)"),
        ("++-?", "", "for the teacher to decide"),
    ],
)
def test_the_mark_counts_runs_only_if_it_failed_and_leaves_doubts_to_a_person(
    outcomes, expected, count
):
    verdicts = (Verdict({"+": PASSED, "-": FAILED, "?": NOT_CHECKED}[each]) for each in outcomes)
    result = Result("", "", {}, dict(zip(["runs", "a", "b", "c"], verdicts)))
    assert mark(result) == expected and mark_in_words(result).endswith(count)


def test_junit_has_a_suite_for_each_submission_and_a_test_for_each_rule():
    report = ElementTree.fromstring(junit({"<José>": RESULT, "bob": RESULT}))
    assert [suite.get("name") for suite in report] == ["<José>", "bob"]
    assert [report.get(count) for count in ("tests", "failures", "skipped")] == ["6", "2", "2"]
    cases = {
        (c.get("classname"), c.get("name")): [x.tag for x in c] for c in report.iter("testcase")
    }
    assert len(cases) == 6
    assert [cases["bob", rule] for rule in RULES] == [[], ["failure"], ["skipped"]]
    assert "<b>&\n\n    | ]]>" in report.find(".//failure").text


def test_wide_names_keep_the_columns_of_a_summary():
    wide, narrow = class_summary({"漢字": RESULT, "Annie": RESULT}).split("\n")[:2]
    assert width(wide) == width(narrow)
