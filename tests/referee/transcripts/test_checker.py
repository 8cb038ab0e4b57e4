"""Marking real programs against transcripts: seeds, a course's files, and plain feedback."""

import datetime
import random
import subprocess
import sys
import zipfile
from unittest import mock

import pytest

from exercises import marks
from helpers import needs, needs_faketime, referee, typed, write_files
from referee.behaviour.compare import Comparer
from referee.command.marking import Marker
from referee.command.request import confined
from referee.confinement.rights import best_enforcer
from referee.judging.results import FAILED, NOT_CHECKED, PASSED
from referee.judging.settings import CheckSettings
from referee.reports.text import full_report
from referee.submissions.build import Setup
from referee.submissions.course import Course
from referee.submissions.program import Program
from referee.terminal.timing import OutOfTime
from referee.transcripts import capture
from referee.transcripts.exercise import TranscriptFolder
from referee.transcripts.format import parse
from referee.transcripts.run_folder import python_start_up

TWO = "It says two.\n== run a.py\n== dialogue\n2\n== status 0\n"


@pytest.fixture
def judge(tmp_path):
    def judged(files, cases=None, course=None, **settings):
        exercise = TranscriptFolder(write_files(tmp_path / "ex", cases or {"two.txt": TWO}))
        shared = Course.of([write_files(tmp_path / "kit", course)] if course else [])
        setup = Setup(rights=confined(best_enforcer(), [tmp_path]), course=shared)
        marker = Marker(exercise, setup, CheckSettings(time_limit=300, **settings))
        return marker.judge(write_files(tmp_path / "work", files))

    return judged


def test_a_transcript_may_be_named_like_a_rule(judge):
    result = judge({"a.py": "print(2.0)"}, {"exact-text.txt": TWO, "runs.txt": TWO})
    assert result.named(PASSED) == ["runs", "exact-text.txt", "runs.txt"]
    assert result.named(FAILED) == ["exact-text"]


@pytest.mark.parametrize(
    ("source", "failed", "words"),
    [
        ("print 2", "runs", "SyntaxError"),
        ("import os; os.kill(os.getpid(), 11)", "two", "crashed (Segmentation fault)"),
        ("open(__file__ + 'x')", "two", "FileNotFoundError"),
        ("import os; print(2); print(os.getcwd() + '/log')", "exact-text", 'extra line: "log"'),
        ("print(2); open('log', 'w')", "exact-text", "it leaves a further file, log"),
    ],
)
def test_a_failure_is_named_once_and_with_no_path_of_ours(judge, source, failed, words):
    result = judge({"a.py": source})
    report = full_report(result).partition("\n")[2]
    assert result.named(FAILED) == [failed] and words in report and "/" not in report


def test_a_part_of_a_number_is_a_wrong_value_even_when_loose(judge):
    result = judge({"a.py": "print(4, end='')"}, {"two.txt": TWO.replace("2", "42")}, loose=True)
    assert result.verdicts["two"].reason.startswith("A value is wrong.")


SAVES = "It saves.\n== run a.py\n== before in\n{0}\n== dialogue\n== status 0\n== after out\n{1}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann,3\nAverage: 2.5\n", "++"),
        ("Ann,3\r\nAverage:  2.50", "+-"),
        ("Report\nAnn, 3\nClass average: 2.5\n", "?-"),
        ("Ann,3\nAverage: 2\n", "-+"),
        ("Bob,3\nAverage: 2.5\n", "-+"),
        ("Average: 2.5\n", "-+"),
        ("", "-+"),
        ("Ann,3\nAverage: 2.5\nAverage: 2.5\n", "?-"),
        ("Ann,3\nAverage: 2.5\n" + "\n" * 70_000, "?+"),
    ],
    ids=range(9),
)
def test_files(judge, text, expected):
    cases = {
        "a.txt": SAVES.format("Ann 3\nBob 2", "Ann,3\nAverage: 2.5"),
        "b.txt": SAVES.format("Cy 9", "Cy,9\nAverage: 9.0"),
    }
    source = f"""
text = 'Cy,9\\nAverage: 9.0\\n' if 'Cy' in open('in').read() else {text!r}
open('out', 'w').write(text)"""
    result = judge({"a.py": source}, cases)
    assert marks([result.verdicts["a"], result.verdicts["exact-text"]]) == expected


def test_a_files_heading_counts_though_it_never_varies(judge):
    cases = {f"{n}.txt": SAVES.format(n, f"Side Area\n{n} {n * n}") for n in (3, 4)}
    source = (
        "n = int(open('in').read()); print('Area Side', f'\\n{n}', n * n, file=open('out', 'w'))"
    )
    assert judge({"a.py": source}, cases).named(NOT_CHECKED) == ["3", "4"]


def test_a_missing_file_fails_and_one_that_only_another_case_has_is_in_doubt(judge):
    cases = {"a.txt": TWO + "== after log\n1", "b.txt": TWO.replace("a.py", "a.py b")}
    result = judge({"a.py": "import sys; print(2)\nif sys.argv[1:]: open('log', 'w')"}, cases)
    assert result.verdicts["a"].reason == "It leaves no file log."
    assert result.named(NOT_CHECKED) == ["b"]


def test_a_missing_file_is_shown_with_what_was_printed_in_its_place(judge):
    cases = {"a.txt": SAVES.format("Ann 3", "Ann,3")}
    report = full_report(judge({"a.py": "print('File not found')"}, cases))
    assert "It leaves no file out.\n\n    printed:\n    | File not found\n" in report


def test_a_missing_line_is_named_without_asking_for_its_words(judge):
    reason = judge({"a.py": "pass"}).verdicts["two"].reason
    assert reason == 'Something is missing: it has nothing, in any words, for "2".'


def test_a_comparison_that_runs_out_of_time_is_not_checked(judge, monkeypatch):
    monkeypatch.setattr(Comparer, "compare", mock.Mock(side_effect=OutOfTime))
    result = judge({"a.py": "print(3)"})
    assert result.overall == "incomplete" and "--time-limit" in result.verdicts["two"].reason


YEAR = "import datetime; print('Age:', datetime.date.today().year - int(input('Born: ')))"
AGE = """Age.
== run a.py
== date 2001-12-31
== prompt "Born: "
== dialogue
Born: 1990
Age: 11
== status 0"""
YEAR_IN_PERL = '$| = 1; print "Born: "; printf "Age: %d\\n", (localtime)[5] + 1900 - <STDIN>'


@needs_faketime
@pytest.mark.parametrize(("source", "is_dated"), [(YEAR, True), ("input('Born: ')", False)])
@pytest.mark.every_start
def test_the_date_is_recorded_if_the_play_depends_on_it(tmp_path, source, is_dated):
    write_files(tmp_path, {"a.py": source})
    assert referee("record", "ex/a", "a.py", folder=tmp_path, keys=typed(1990)).status == 0
    assert ("\n== date 20" in (tmp_path / "ex/a.txt").read_text()) == is_dated


@needs_faketime
@pytest.mark.parametrize(
    "files",
    [
        {"a.py": YEAR},
        pytest.param(
            {"a.pl": YEAR_IN_PERL},
            marks=needs("perl"),
        ),
    ],
)
def test_a_dated_transcript_is_played_on_its_day(judge, files):
    assert judge(files, {"age.txt": AGE}).overall == "passed"


@needs_faketime
@pytest.mark.parametrize("zone", ["EAST-14", "WEST+12"])
def test_a_dated_case_holds_in_any_time_zone(tmp_path, zone):
    """At any moment, one of these zones has another date than UTC."""
    today = "import datetime; print(datetime.date.today())"
    old = TWO.replace("2", "2001-12-31") + "== date 2001-12-31"
    write_files(tmp_path, {"a.py": today, "ex/old.txt": old})
    for line in "record ex/new a.py", "check ex a.py", "check ex a.py --unconfined":
        assert referee(*line.split(), folder=tmp_path, TZ=zone).status == 0


WAITS = "import threading, time; threading.Event().wait(0.01); time.sleep(0.01)\n"
WAITS_IN_CPP = """#include <ctime>
#include <future>
#include <iostream>
int main() {
    std::promise<int> never; never.get_future().wait_for(std::chrono::milliseconds(10));
    time_t now = time(0); int born; std::cout << "Born: "; std::cin >> born;
    std::cout << "Age: " << localtime(&now)->tm_year + 1900 - born << "\\n";
}"""


@needs_faketime
@pytest.mark.parametrize(
    "files", [{"a.py": WAITS + YEAR}, pytest.param({"a.cpp": WAITS_IN_CPP}, marks=needs("g++"))]
)
def test_the_date_makes_no_wait_hang(judge, files):
    assert judge(files, {"age.txt": AGE}).overall == "passed"


@needs_faketime
@pytest.mark.parametrize(
    ("name", "option"),
    [
        pytest.param("a.cpp", "--build=g++ -static a.cpp", marks=needs("g++")),
        ("a.py", "--cmd=python3 -I a.py"),
    ],
)
def test_a_dated_case_never_fails_a_program_whose_clock_cannot_be_set(tmp_path, name, option):
    write_files(tmp_path, {"ex/age.txt": AGE, "a.cpp": WAITS_IN_CPP, "a.py": WAITS + YEAR})
    result = referee("check", "ex", name, option, "--skip=exact-text", folder=tmp_path)
    assert result.status == 0 or (result.status == 3 and "clock" in result.out)


@needs_faketime
@pytest.mark.parametrize("day", [4, 6, 8], ids=["Monday", "Wednesday", "Friday"])
@pytest.mark.every_start
def test_a_solution_that_tells_the_weekend_is_dated_on_any_weekday(tmp_path, monkeypatch, day):
    """From each of these days, just one of the other days that are tried is at a weekend."""
    today = datetime.date(2027, 1, day)
    calendar = mock.Mock(wraps=datetime, date=mock.Mock(today=lambda: today))
    monkeypatch.setattr(capture, "datetime", calendar)
    monkeypatch.setattr(capture, "OTHER_HOURS", [])
    write_files(tmp_path, {"a.py": "import datetime; print(datetime.date.today().weekday() > 4)"})
    case = parse(TWO.replace("2", "False"), tmp_path / "a.txt")
    assert capture.day_that_it_needs(case, Program.script(tmp_path / "a.py")) == today


@needs_faketime
@pytest.mark.parametrize("hours", ["range(12)", "range(9, 17)", "[23]"])
@pytest.mark.every_start
def test_a_solution_that_depends_on_the_hour_is_refused(tmp_path, monkeypatch, hours):
    monkeypatch.setattr(capture, "PROOFS", 0)  # or the turn of an hour could be what refuses it
    monkeypatch.setattr("referee.transcripts.record.rehearse", mock.Mock())
    write_files(tmp_path, {"a.py": f"import time; print(time.localtime().tm_hour in {hours})"})
    result = referee("record", "ex/a", "a.py", folder=tmp_path)
    assert "at another hour" in result.err and not (tmp_path / "ex/a.txt").exists()


SET_ORDERS = {
    "a.py": "print(hash('oak'), *set('abcdefghijklmnop'))",
    "a.pl": 'my %h = map { $_, 1 } "a".."z"; print join(" ", keys %h), "\\n"',
}


@pytest.mark.parametrize("name", ["a.py", pytest.param("a.pl", marks=needs("perl"))])
def test_the_order_of_a_set_is_fixed_by_check_and_not_by_record(tmp_path, name):
    write_files(tmp_path, {"ex/two.txt": TWO, name: SET_ORDERS[name]})
    assert len({referee("check", "ex", name, folder=tmp_path).out for _ in range(3)}) == 1
    assert "two runs start differently" in referee("record", "ex/b", name, folder=tmp_path).err


RATE = "try: print(open('rate.dat').read())\nexcept OSError: print('Where is my file?')"


def test_a_case_is_not_checked_without_the_files_that_it_was_recorded_with(tmp_path):
    files = {"rate.dat": "2", "a.py": RATE, "crash.py": "print(open('rate.dat').read())"}
    write_files(tmp_path, {**files, "own/a.py": RATE, "own/rate.dat": "3"})
    assert referee("record", "--with=rate.dat", "ex/a", "a.py", folder=tmp_path).status == 0
    recorded = (tmp_path / "ex/a.txt").read_text()
    assert "\n== with rate.dat\n" in recorded
    for name in "a.py", "crash.py":
        result = referee("check", "ex", name, "--review", folder=tmp_path)
        assert result.status == 3 and "recorded with rate.dat. Give the same --with" in result.out
        assert result.out.startswith("=== With 0 or no mark")
        assert referee("check", "ex", name, "--with=rate.dat", folder=tmp_path).status == 0
    assert referee("check", "ex", "own", folder=tmp_path).status == 1
    assert "give --with again" in referee("update", "ex", "a.py", folder=tmp_path).err
    assert (tmp_path / "ex/a.txt").read_text() == recorded


def test_with_the_real_clock_a_dated_transcript_is_not_checked_on_another_day(judge):
    verdict = judge({"a.py": YEAR}, {"age.txt": AGE}, real_time=True).verdicts["age"]
    assert verdict.outcome is NOT_CHECKED and "must be played on 2001-12-31" in verdict.reason


def test_every_file_is_compared_however_many_there_are(judge):
    cases = {"two.txt": TWO + "".join(f"== after {n:03}\n1\n" for n in range(101))}
    source = "print(2)\nfor n in range(101): print(1 + n // 100, file=open(f'{n:03}', 'w'))"
    assert (
        "In the file 100: A value is wrong" in judge({"a.py": source}, cases).verdicts["two"].reason
    )


def test_a_file_that_an_old_transcript_holds_only_in_part_never_passes(judge):
    cases = {"two.txt": TWO + "== after log\n\ufffd"}
    result = judge({"a.py": "print(2); open('log', 'wb').write(b'\\xc9\\n')"}, cases)
    assert result.named(NOT_CHECKED) == ["two"]


DRAWS = "import random\nprint(input('Sides: '), 'gives', random.randint(1, 10**9))"


def test_a_seed_makes_python_programs_that_draw_alike_play_alike(tmp_path):
    programs = {
        "same.py": DRAWS,
        "reseeds.py": DRAWS.replace("\n", "; random.seed()\n"),
        "own-generator.py": DRAWS.replace("random.randint", "random.Random(5).randint"),
        "draws-twice.py": DRAWS.replace("\n", "; random.random()\n"),
        "unseeded.py": DRAWS.replace("random.randint", "random.SystemRandom().randint"),
    }
    write_files(tmp_path, programs)
    recording = referee("record", "--seed=-7", "ex/a", "same.py", folder=tmp_path, keys=typed(6))
    assert recording.status == 0 and "\n== seed -7\n" in (tmp_path / "ex/a.txt").read_text()
    marker = Marker(TranscriptFolder(tmp_path / "ex"), Setup(), CheckSettings(time_limit=300))
    outcomes = [marker.judge(tmp_path / name).verdicts["a"].outcome for name in programs]
    assert outcomes == [PASSED, PASSED, PASSED, FAILED, NOT_CHECKED]


def test_a_seed_leaves_the_interpreters_own_sitecustomize_working(tmp_path):
    write_files(tmp_path, {"site/sitecustomize.py": "import builtins; builtins.COURSE = 'CS1'"})
    env = python_start_up(tmp_path, 7, str(tmp_path / "site"))
    argv = [sys.executable, "-c", "import random; print(COURSE, random.randint(1, 100))"]
    done = subprocess.run(argv, env=env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (f"CS1 {random.Random(7).randint(1, 100)}\n", "")


@needs("perl")
def test_a_seeded_transcript_is_not_checked_in_another_language(judge):
    result = judge({"a.pl": 'print "2\\n"'}, {"two.txt": TWO + "== seed 1"})
    assert result.overall == "incomplete" and "only for a Python" in result.verdicts["two"].reason


@pytest.mark.parametrize(
    ("files", "course"),
    [
        (
            {"x/mine.py": "import a; a.show()", "x/n.txt": "1", "a.py": "input()"},
            {"a.py": "def show(): print(open('n.txt').read())", "n.txt": "2"},
        ),
        pytest.param(
            {
                "src/a.c": '#include <kit.h>\nint main() { printf("%d\\n", two()); }',
                "lib/kit.c": "?",
            },
            {"kit.h": "#include <stdio.h>\nint two(void);", "kit.c": "int two(void) { return 2; }"},
            marks=needs("gcc"),
        ),
    ],
    ids=["Python", "C"],
)
def test_a_courses_files_are_put_beside_the_program(judge, files, course):
    assert judge(files, course=course).overall == "passed"


@needs("javac")
def test_a_courses_jar_reaches_both_javac_and_java(judge, tmp_path):
    with zipfile.ZipFile(tmp_path / "kit.jar", "w") as jar:
        jar.writestr("Kit.java", 'class Kit { static String FILE = "/two"; }')  # for javac
        jar.writestr("two", "2\n")  # for java
    source = (
        "class A { public static void main(String[] a) throws Exception {"
        " A.class.getResourceAsStream(Kit.FILE).transferTo(System.out); } }"
    )
    course = {"lib/kit.jar": (tmp_path / "kit.jar").read_bytes()}
    assert judge({"A.java": source}, course=course).overall == "passed"


BACKWARDS = "It turns a word round.\n== run a.py\n== dialogue\nBackwards: enots\n== status 0\n"
ONE_SHORT = "print('Backwards:', 'stone'[:0:-1])"


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": ONE_SHORT},
        {"a.py": ONE_SHORT + "  # prints enot"},
        {"a.py": ONE_SHORT, "sample-run.txt": "Backwards: enot"},
        {"a.py": ONE_SHORT, "unused.py": "WORD = 'enot'"},
    ],
)
def test_a_wrong_word_fails_whatever_a_comment_or_an_unused_file_holds(judge, files):
    assert judge(files, {"turn.txt": BACKWARDS}).named(FAILED) == ["turn"]


def test_a_doubt_is_reported_with_its_dialogue(judge):
    report = full_report(judge({"a.py": "print(print(2))"}))
    assert "NOT CHECKED two" in report and "    | 2\n    | None\n" in report
    assert "use the recorded words, or else wait for the teacher" in " ".join(report.split())


def test_exact_numbers_turns_another_form_from_a_slip_into_a_fault(tmp_path):
    write_files(tmp_path, {"ex/two.txt": TWO, "a.py": "print(2.0)"})
    command = "check", "ex", "a.py", "--skip=exact-text"
    assert referee(*command, folder=tmp_path).status == 0
    result = referee(*command, "--exact-numbers", folder=tmp_path)
    assert result.status == 1 and 'The recorded line is "2".' in result.out


def test_exact_text_does_not_claim_that_a_wrong_program_prints_what_was_recorded(judge):
    report = full_report(judge({"a.py": "print('2\\n3')"}, {"two.txt": TWO.replace("2", "2\n4")}))
    assert "passed      exact-text           There is no slip of wording or spacing." in report


def test_a_program_that_does_not_quit_is_not_blamed_for_an_answer_that_nobody_recorded(judge):
    case = 'It quits.\n== run a.py\n== prompt "Pick: "\n== dialogue\nPick: 0\n== status 0'
    result = judge({"a.py": "while 1: int(input('Your pick? '))"}, {"quit.txt": case})
    verdict = result.verdicts["quit"]
    assert verdict.reason == "The program asks for another answer, but it should have ended."
    assert "ValueError" not in full_report(result) + str(verdict.replies)


def test_a_further_question_costs_no_file_that_is_saved_after_it(judge):
    source = "print(2)\nwhile input('Really quit? ') != 'y': pass\nprint(1, file=open('log', 'w'))"
    result = judge({"a.py": source}, {"two.txt": TWO + "== after log\n1"})
    assert result.named(NOT_CHECKED) == ["two"]
