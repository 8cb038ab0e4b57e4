"""Reports that are written to files: the gradebook's CSV, JUnit XML, and feedback to hand back."""

import csv
import io
import os
import re
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from pathlib import Path

from junitparser import Failure, JUnitXml, Skipped, TestCase, TestSuite

from referee.judging.results import FAILED, NOT_CHECKED, Outcome, Result
from referee.reports.marks import mark, mark_in_words
from referee.reports.text import failure, full_report
from referee.submissions.unpack import HandedIn, Student
from referee.terminal.printable import printable

LONGEST_NAME = 200  # bytes of a report's file name


def unique_names(sources: Sequence[HandedIn]) -> list[str]:
    """A name for each submission, with as much of its path or id as makes it unique."""
    paths = {source: path_parts(source) for source in sources if isinstance(source, Path)}
    endings = Counter(whole[-n:] for whole in set(paths.values()) for n in range(1, len(whole) + 1))
    namesakes = Counter(source.name for source in sources if isinstance(source, Student))

    def name_of(source: HandedIn) -> str:
        if isinstance(source, Student):
            return source.name if namesakes[source.name] == 1 else f"{source.name} ({source.id})"
        whole = paths[source]
        unique = (whole[-n:] for n in range(1, len(whole)) if endings[whole[-n:]] == 1)
        return "/".join(next(unique, whole))

    return numbered([printable(name_of(source), 4096) for source in sources], str)


def path_parts(path: Path) -> tuple[str, ...]:
    return Path(os.path.abspath(path)).parts[1:] or ("root",)


def report_names(names: Sequence[str]) -> list[str]:
    """A file name for each report. They differ even on a disk that ignores letter case."""
    flat = (name.replace("/", "_").encode()[-LONGEST_NAME:] for name in names)
    whole = [name.decode(errors="ignore") for name in flat]  # less any letter that was cut in two
    return [f"{name}.txt" for name in numbered(whole, str.casefold)]


def numbered(names: Sequence[str], key: Callable[[str], str]) -> list[str]:
    """The names, with (2), (3) and so on added to any that comes again."""
    taken: dict[str, str] = {}
    for name in names:
        forms = (f"{name} ({n})" if n > 1 else name for n in count(1))
        free = next(form for form in forms if key(form) not in taken)
        taken[key(free)] = free
    return list(taken.values())


def as_cell(text: str) -> str:
    """The text as a cell that is never a formula, even where semicolons split cells."""
    return re.sub(r"""(^|;)(?=[\s"]*[=+@-])""", r"\1'", text)


def gradebook(rules: Sequence[str], results: Mapping[str, Result], ids: Mapping[str, str]) -> bytes:
    sheet = io.StringIO()
    rows = [["submission", "verdict", *(each.value for each in Outcome), *rules, "mark", "id"]]
    for name, result in results.items():
        counts = [str(len(result.named(outcome))) for outcome in Outcome]
        outcomes = [result.verdicts[rule].outcome.value for rule in rules]
        rows.append([name, result.overall, *counts, *outcomes, mark(result), ids.get(name, "")])
    for row in rows:
        csv.writer(sheet).writerow(map(as_cell, row))
    return sheet.getvalue().encode("utf-8-sig")  # the BOM tells Excel that it is UTF-8


def junit(results: Mapping[str, Result]) -> bytes:
    report = JUnitXml()
    for name, result in results.items():
        cases = []
        for rule, verdict in result.verdicts.items():
            case = TestCase(rule, classname=name)
            if verdict.outcome is FAILED:
                problem = Failure(verdict.explanation.partition("\n")[0])
                problem.text = failure(result, rule)
                case.result = [problem]
            elif verdict.outcome is NOT_CHECKED:
                doubt = Skipped(verdict.reason)
                doubt.text = verdict.dialogue
                case.result = [doubt]
            if verdict.ruling:
                case.system_out = verdict.ruling
            cases.append(case)
        suite = TestSuite(name)
        suite.add_testcases(cases)
        report.add_testsuite(suite)
    report.update_statistics()
    return bytes(report.tostring())


def feedback(result: Result) -> bytes:
    """The report to hand back. It is dated, so that it is never taken for a later run's."""
    date = time.strftime("%Y-%m-%d at %H:%M:%S")
    return f"{full_report(result)}\nMark: {mark_in_words(result)}\nJudged on {date}.\n".encode()
