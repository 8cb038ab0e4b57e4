"""The referee's part of `make bench`. docs/benchmark.md has the method."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from referee.command.marking import Marker, usable_cores
from referee.command.request import confined
from referee.confinement.rights import best_enforcer
from referee.games import GAMES
from referee.games.rwx.texts import BANNER
from referee.judging.results import FAILED, NOT_CHECKED
from referee.judging.settings import CheckSettings
from referee.submissions import clock
from referee.submissions.build import Setup, unpacked
from referee.transcripts.exercise import TranscriptFolder
from referee.transcripts.replay import replay
from tools.checkout import ROOT
from tools.ratios import medians, show, timed

SAMPLES = {"shutbox": "box.py", "rwx": "digits.py"}  # seeded by counting their runs
SLEEP = "import time; time.sleep(1)\n"
HABITS = {
    "shutbox": {
        "    roll =": f"    {SLEEP}    roll =",
        "runs.tell()": "int(__import__('time').time())",
    },
    # The wait for a first-try win is so uneven that both must keep the same seeds.
    "rwx": {"        tries += 1": f"        {SLEEP}        tries += 1"},
}
SLIPS = {
    "shutbox": {"You rolled:": "you roled", "flip: ": "flip:\\n", 'print("".': 'print(" ".'},
    "rwx": {"guess: ": "gess:", "incorrect": "Incorrect!", ":.2f} points.": "} points."},
}
METER = """\
reading = 0
while units := int(input("Units used: ")):
    if units < 0:
        print("A meter cannot run backwards.")
    else:
        reading += units
    print("Reading:", reading)
print(f"Bill: {reading * 0.21:.2f}")
"""
METER_CASES = ["0", "5\n0", "7\n-2\n0", "10\n20\n30\n0", "1\n" * 8 + "0", "-1\n99\n0"]
METER_SLIPS = {"Units used: ": "How many?\\n", "backwards.": "BACKWARDS!", "Reading:": "reading"}
SQUARES = """\
for n in range(1, int(input("How many: ")) + 1):
    print("The square of", n, "is", n * n)
"""
SQUARES_REWORDED = {'"The square of", n, "is"': 'n, "times itself makes"'}


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of its largest process
    output: str


def changed(source: str, changes: dict[str, str]) -> str:
    for old, new in changes.items():
        assert old in source, old
        source = source.replace(old, new)
    return source


def written(folder: Path, game: str, changes: dict[str, str]) -> Path:
    source = changed((ROOT / "tests/samples" / SAMPLES[game]).read_text(), changes)
    folder.mkdir()
    (folder / "game.py").write_text(source)
    (folder / "banner.txt").write_text("".join(BANNER).rstrip())
    return folder


def check(game: str, *arguments: object, status: int = 0, answers: str = os.devnull) -> Cost:
    """The whole command, as a teacher runs it. `answers` is a file of those for a review."""
    argv = [sys.executable, "-m", "referee", "check", game, *map(str, arguments)]
    start = time.perf_counter()
    with open(answers) as keys, tempfile.TemporaryFile("w+") as output:
        with subprocess.Popen(argv, cwd=ROOT, stdin=keys, stdout=output) as child:
            _, result, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        if os.waitstatus_to_exitcode(result) != status:
            raise SystemExit(f"{argv} gave the wrong verdict")
        output.seek(0)
        return Cost(seconds, usage.ru_maxrss / 1000, output.read())


def seconds_to_check(game: str, *arguments: object, status: int = 0) -> float:
    return check(game, *arguments, status=status).seconds


def habits(folder: Path, game: str) -> list[bool]:
    jobs = [
        partial(seconds_to_check, game, folder / game),
        partial(
            seconds_to_check, game, written(folder / f"{game}-slips", game, SLIPS[game]), status=1
        ),
    ]
    if clock.library():
        jobs.append(
            partial(seconds_to_check, game, written(folder / f"{game}-slow", game, HABITS[game]))
        )
    plain, slips, *slow = medians(*jobs, rounds=5)
    print(f"Judging {GAMES[game].title}")
    show("a right program", plain, plain)
    results = [show("with slips", slips, plain, 1.5)]
    if not slow:
        print("  with sleeps: not measured, because faketime is not installed")
    title = (
        "sleeping, and seeded from the clock" if game == "shutbox" else "sleeping at every guess"
    )
    return results + [show(title, took, plain, 2.0) for took in slow]


def classes(folder: Path) -> list[bool]:
    print("Judging a class")
    results = []
    if usable_cores() >= 2:
        six = [folder / "shutbox"] * 6
        jobs = (partial(seconds_to_check, "shutbox", *six, f"--jobs={n}") for n in (1, 2))
        one, two = medians(*jobs, rounds=3)
        show("6 of Shut the Box, --jobs 1", one, one)
        results.append(show("the same, --jobs 2", two, one, 0.6))
    few, many = (check("rwx", *[folder / "rwx"] * size, "--jobs=2") for size in (4, 40))
    show("4 of RWX", few.seconds, few.seconds)
    results.append(show("40 of RWX", many.seconds, few.seconds, 11.0))
    results.append(show("their memory", many.megabytes / 1000, few.megabytes / 1000, 1.5, "MB"))
    return results


def record(transcript: Path, solution: Path, answers: str) -> None:
    argv = [sys.executable, "-m", "referee", "record", str(transcript), str(solution)]
    subprocess.run(argv, cwd=ROOT, input=answers.encode(), capture_output=True, check=True)


def long_output(folder: Path) -> list[bool]:
    solution, reworded, cases = folder / "squares.py", folder / "reworded.py", folder / "squares"
    solution.write_text(SQUARES)
    reworded.write_text(changed(SQUARES, SQUARES_REWORDED))
    for answer in "3", "1000":
        record(cases / answer, solution, answer)
    jobs = (
        partial(seconds_to_check, str(cases), program, "--skip=exact-text", status=status)
        for program, status in ((solution, 0), (reworded, 3))
    )
    exact, in_own_words = medians(*jobs, rounds=5)
    print("Marking 1,000 lines of output")
    show("exact", exact, exact)
    return [show("every line reworded", in_own_words, exact, 5.0)]


def recorded_exercise(folder: Path) -> list[bool]:
    """In this process, so that its start-up does not flatter the ratios."""
    solution, cases = folder / "meter.py", folder / "meter"
    solution.write_text(METER)
    (folder / "sloppy.py").write_text(changed(METER, METER_SLIPS))
    (folder / "wrong.py").write_text(changed(METER, {"reading * 0.21": "reading * 0.21 + 1"}))
    for number, answers in enumerate(METER_CASES):
        record(cases / str(number), solution, answers)
    exercise = TranscriptFolder(cases)
    setup = Setup(rights=confined(best_enforcer(), [cases, solution]))
    marker = Marker(exercise, setup, CheckSettings())

    def replay_exactly() -> None:
        with unpacked(solution, setup) as submission:
            for transcript in exercise.transcripts.values():
                replay(transcript, submission.program(solution.name))

    def mark(name: str, failed: list[str]) -> None:
        result = marker.judge(folder / name)
        if result.named(FAILED) != failed or result.named(NOT_CHECKED):
            raise SystemExit(f"{name} got the wrong verdict")

    exact, right, sloppy, wrong = medians(
        timed(replay_exactly),
        timed(partial(mark, "meter.py", [])),
        timed(partial(mark, "sloppy.py", ["exact-text"])),
        timed(partial(mark, "wrong.py", [*exercise.transcripts])),
    )
    print("Marking a recorded exercise, for each of a class")
    show("exact replay", exact, exact)
    return [
        show("a right program", right, exact, 1.2),
        show("one with slips", sloppy, right, 1.5),
        show("one that fails every case", wrong, right, 3.0),
    ]


def confinement(folder: Path) -> list[bool]:
    """On the smaller download that `downloads` has made."""
    job = partial(seconds_to_check, str(folder / "meter"), folder / "20.zip", "--jobs=2")
    free, held = medians(partial(job, "--unconfined"), job, rounds=21)
    print("Marking 20 students")
    show("with --unconfined", free, free)
    return [show("confined", held, free, 1.15)]


def downloads(folder: Path) -> list[bool]:
    """Of the exercise that `recorded_exercise` has made."""
    costs = []
    for size in 20, 200:
        with zipfile.ZipFile(folder / f"{size}.zip", "w") as download:
            for n in range(size):
                download.writestr(f"Student {n}_{n}_assignsubmission_file/meter.py", METER)
        outputs = f"--csv={folder}/{size}.csv", f"--reports={folder}/{size}"
        costs.append(check(str(folder / "meter"), folder / f"{size}.zip", "--jobs=2", *outputs))
    few, many = costs
    print("Marking a download")
    show("20 students", few.seconds, few.seconds)
    return [
        show("200 students", many.seconds, few.seconds, 11.0),
        show("their memory", many.megabytes / 1000, few.megabytes / 1000, 1.5, "MB"),
    ]


def review(folder: Path) -> list[bool]:
    """Classes in 20 wordings, for the exercise that `recorded_exercise` has made."""
    (answers := folder / "answers").write_text("p\n" * 20)
    costs, options = [], ["--skip=exact-text", "--jobs=2"]
    for size in 40, 400:
        cases = shutil.copytree(folder / "meter", folder / f"meter-{size}")
        with zipfile.ZipFile(download := folder / f"worded-{size}.zip", "w") as archive:
            for n in range(size):
                own = "xyzw"[n % 4] + "aeiou"[n % 5]
                source = changed(METER, {"Reading:": f"Dial {own}:", "Bill:": f"Pay {own}:"})
                archive.writestr(f"S_{n}_assignsubmission_file/meter.py", source)
        costs.append(check(str(cases), download, *options, "--review", answers=str(answers)))
    few, many = costs
    sizes = [[len(re.findall(f"(?m)^{s}", c.output)) for s in ("=== ", r"\d+\. ")] for c in costs]
    print("Reviewing a class in 20 wordings")
    show("40 students", few.seconds, few.seconds)
    results = [show("400 students", many.seconds, few.seconds, 11.0), sizes[0] == sizes[1]]
    print(
        f"  their screens and rows: {sizes[0]} and {sizes[1]}: {'met' if results[1] else 'MISSED'}"
    )

    stocked = shutil.copytree(folder / "meter-40", folder / "meter-stocked")
    with (stocked / "rulings.tsv").open("a") as file:
        file.writelines(f"0\tpassed\t2026-01-01\t\t\t{n:064}\n" for n in range(10_000))
    jobs = (
        partial(seconds_to_check, str(cases), folder / "worded-40.zip", *options)
        for cases in (folder / "meter-40", stocked)
    )
    own_only, with_more = medians(*jobs, rounds=7)
    show("40 that have been ruled on", own_only, own_only)
    return [*results, show("with 10,000 more wordings", with_more, own_only, 1.1)]


def measure(folder: Path) -> list[bool]:
    # Submissions run on the bare interpreter, since start-up hooks would flatter every ratio.
    os.environ["PATH"] = f"{folder / 'bare/bin'}{os.pathsep}{os.environ['PATH']}"
    for game in SAMPLES:
        written(folder / game, game, {})
    results = [is_met for game in SAMPLES for is_met in habits(folder, game)] + classes(folder)
    results += recorded_exercise(folder) + long_output(folder) + downloads(folder)
    return results + review(folder) + confinement(folder)
