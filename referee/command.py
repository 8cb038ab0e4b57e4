"""What `referee check`, `record` and `update` do, and their exit statuses."""

from __future__ import annotations

import io
import os
import sys
import threading
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from referee.games import GAMES
from referee.judging.exercise import Exercise, Terms
from referee.judging.results import Result
from referee.marking import Marker, usable_cores
from referee.options import BadRequest, parse, unknown_tool
from referee.printable import printable, printable_lines
from referee.reports.outputs import CannotWrite, Destinations, Outputs
from referee.reports.text import class_summary, full_report, show_progress
from referee.stopping import signals_held
from referee.submissions import sandbox
from referee.submissions.build import NotBuilt, Setup, unpacked
from referee.submissions.course import Course
from referee.submissions.unpack import Obstacle, Unusable
from referee.transcripts.exercise import TranscriptFolder, program_name
from referee.transcripts.format import Malformed, transcripts_in
from referee.transcripts.record import CannotRecord, Refused, plan, record
from referee.transcripts.update import update_folder

ALL_PASSED, SOME_FAILED, BAD_REQUEST, INCOMPLETE, READER_GONE = 0, 1, 2, 3, 141


def run(arguments: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        options = parse(arguments)
        with signals_held():
            return {"check": check, "record": record_one, "update": update}[options.action](options)
    except CannotRecord as error:
        complain(f"nothing was recorded: {error}")
        return BAD_REQUEST if isinstance(error, Refused) else SOME_FAILED
    except NotBuilt as error:
        complain(f"{error}\n{error.errors}")
    except (BadRequest, CannotWrite, Malformed, Obstacle, Unusable) as error:
        complain(printable(error, 1000))
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try it again on the way out
        if isinstance(error, BrokenPipeError):
            return READER_GONE
        complain(printable(error))
    return BAD_REQUEST


def complain(words: str) -> None:
    print(f"referee: {printable_lines(words)}", file=sys.stderr)


def must_exist(*paths: Path) -> None:
    for path in paths:
        if not os.path.exists(path):
            raise BadRequest(f"there is no file or folder {str(path)!r}")


# --- check ---


def check(options: Namespace) -> int:
    sources = options.submissions
    jobs = min(options.jobs or usable_cores(), len(sources))
    marker = marker_for(options, jobs)
    outputs = Outputs(
        Destinations(options.csv, options.junit, options.reports), sources, [*marker.rules]
    )
    outputs.prepare()
    try:
        if len(sources) == 1:
            judge_one(marker, outputs)
        else:
            judge_class(marker, outputs, jobs)
    finally:
        outputs.write_tables()
        report(outputs)
    overall = {result.overall for result in outputs.finished.values()}
    if "failed" in overall:
        return SOME_FAILED
    return INCOMPLETE if "incomplete" in overall else ALL_PASSED


def marker_for(options: Namespace, jobs: int) -> Marker:
    exercise = exercise_named(options.exercise, options.reports)
    must_exist(*options.submissions)
    for rule in options.skip:
        if rule not in exercise.rules:
            raise BadRequest(f"there is no rule {rule!r} to skip; use {', '.join(exercise.rules)}")
    if exercise.rules.keys() <= set(options.skip):
        raise BadRequest("every rule is skipped, so there is nothing to check")
    for option, line in ("--cmd", options.cmd), ("--build", options.build):
        if line and (tool := unknown_tool(line, Path())) and "/" not in tool:
            raise BadRequest(f"{option}: {tool!r} is not on the PATH; for a file, write ./{tool}")
    if options.sandbox and (obstacle := sandbox.obstacle()):
        raise BadRequest(f"--sandbox cannot be had: {obstacle}")
    crowding = max(jobs / usable_cores(), 1)
    skipped = frozenset(options.skip)
    terms = Terms(options.loose, skipped, options.time_limit, options.real_time, crowding)
    setup = Setup(
        options.cmd, options.build, options.sandbox, 2 * terms.patience, course_of(options)
    )
    return Marker(exercise, setup, terms)


def course_of(options: Namespace) -> Course:
    must_exist(*options.course)
    return Course.of(options.course)


def exercise_named(name: str, reports: Path | None) -> Exercise:
    if name in GAMES:
        return GAMES[name]
    if not os.path.isdir(name):
        raise BadRequest(f"the exercise must be {', '.join(GAMES)} or a folder, not {name!r}")
    if reports and reports.resolve().is_relative_to(Path(name).resolve()):
        raise BadRequest(f"--reports cannot be in {name!r}, where every .txt file is a transcript")
    must_hold_transcripts(Path(name))
    return TranscriptFolder(Path(name))


def must_hold_transcripts(folder: Path) -> None:
    if not transcripts_in(folder):
        raise BadRequest(f"{str(folder)!r} holds no transcripts; make one with referee record")


def judge_one(marker: Marker, outputs: Outputs) -> None:
    announce = partial(show_progress, marker.exercise.title, marker.rules)
    try:
        outputs.add(0, marker.judge(outputs.sources[0], announce))
    finally:
        announce()


def judge_class(marker: Marker, outputs: Outputs, jobs: int) -> None:
    # No thread or semaphore of the bar's may be about when the workers are forked.
    tqdm.monitor_interval = 0
    tqdm.set_lock(threading.RLock())
    with tqdm(total=len(outputs.sources), unit=" programs", leave=False, disable=None) as bar:

        def finished(place: int, result: Result) -> None:
            outputs.add(place, result)
            bar.update()

        marker.judge_class(outputs.sources, jobs, finished)


def report(outputs: Outputs) -> None:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    in_colour = bool(sys.stdout) and sys.stdout.isatty() and not is_plain
    done, given = len(outputs.finished), len(outputs.sources)
    if done and given == 1:
        print(full_report(outputs.finished[0], in_colour))
    elif done:
        print(class_summary(outputs.results, in_colour))
    if done < given:
        complain(f"stopped after {done} of {given} submissions")
    if others := outputs.other_reports():
        folder, example = others[0].parent, others[0].name
        complain(f"{folder} also holds {len(others)} not from this run, such as {example}")


# --- record and update ---


def record_one(options: Namespace) -> int:
    must_exist(options.program)
    with unpacked(options.program, Setup(course=course_of(options))) as submission:
        program = submission.program(options.program.name)
        name = f"./{program.name}" if "=" in program.name else program.name
        if options.seed is not None and not program.is_python:
            raise BadRequest(f"--seed works only for Python, and not for {program.description}")
        transcript = plan(options.file, [name], options.arguments)
        record(replace(transcript, seed=options.seed), program)
    return ALL_PASSED


def update(options: Namespace) -> int:
    must_exist(options.folder, options.program)
    must_hold_transcripts(options.folder)
    with unpacked(options.program, Setup(course=course_of(options))) as submission:
        return update_folder(options.folder, lambda old: submission.program(program_name(old)))
