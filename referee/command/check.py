"""What `referee check` does, and the exit statuses of all three commands."""

from __future__ import annotations

import io
import os
import sys
import threading
from argparse import Namespace
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from referee.command.authoring import record_one, update_all
from referee.command.marking import Finished, Marker, usable_cores
from referee.command.options import read_options
from referee.command.request import (
    BadRequest,
    confined,
    course_of,
    must_exist,
    must_hold_cases,
    unknown_tool,
)
from referee.confinement import bubblewrap
from referee.confinement.rights import Enforcer, Rights, best_enforcer
from referee.confinement.variables import FIXED_ORDER
from referee.games import GAMES
from referee.judging.exercise import Exercise
from referee.judging.results import Result
from referee.judging.settings import CheckSettings
from referee.reports.guard import CannotWrite, Guard
from referee.reports.keeping import Keeper
from referee.reports.outputs import Destinations, Outputs
from referee.reports.text import class_summary, full_report, show_progress
from referee.rulings.appeals import Appeals
from referee.rulings.last_screen import ask_about_lost_marks
from referee.rulings.names import NoSuchStudent, name_meant_by
from referee.rulings.review import Review
from referee.rulings.screens import Quit
from referee.rulings.store import Rulings
from referee.submissions.build import NotBuilt, Setup
from referee.submissions.download import download_in
from referee.submissions.unpack import BrokenSubmission, CannotJudge, HandedIn
from referee.terminal.printable import complain, in_brief, printable
from referee.terminal.stopping import signals_held
from referee.transcripts.evidence import digest_of_case
from referee.transcripts.exercise import TranscriptFolder
from referee.transcripts.format import Malformed
from referee.transcripts.record import CannotRecord, Refused

ALL_PASSED, SOME_FAILED, BAD_REQUEST, INCOMPLETE, READER_GONE = 0, 1, 2, 3, 141
BAD_REQUESTS = (BadRequest, NoSuchStudent, CannotWrite, Malformed, CannotJudge, BrokenSubmission)


def run(arguments: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        options = read_options(arguments)
        action = {"check": check, "record": record_one, "update": update_all}[options.action]
        with signals_held():
            return action(options)
    except CannotRecord as error:
        complain(f"nothing was recorded: {error}")
        return BAD_REQUEST if isinstance(error, Refused) else SOME_FAILED
    except NotBuilt as error:
        complain(f"{error}\n{error.errors}")
    except BAD_REQUESTS as error:
        complain(printable(error, 1000))
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try it again on the way out
        if isinstance(error, BrokenPipeError):
            return READER_GONE
        complain(printable(error))
    return BAD_REQUEST


def check(options: Namespace) -> int:
    must_exist(*options.submissions)
    sources = handed_in(options.submissions)
    jobs = min(options.jobs or usable_cores(), len(sources))
    marker = marker_for(options, jobs)
    rulings = rulings_for(options, marker.exercise)
    with Keeper() as keeper:
        outputs = outputs_for(options, sources, marker, keeper)
        appeals = [name_meant_by(each, outputs.names, outputs.ids) for each in options.appeal]
        unruled: dict[int, Result] = {}

        def finished(place: int, result: Result) -> None:
            unruled[place] = result
            outputs.add(place, rulings.applied_to(result) if rulings else result)

        try:
            if len(sources) == 1:
                finished(0, judge_one(marker, sources[0]))
            else:
                judge_class(marker, sources, jobs, finished)
            if rulings and is_reviewed(options):
                by_name = {name: unruled[place] for place, name in enumerate(outputs.names)}
                conduct(Review(rulings, by_name, wants_colour()), appeals, options)
        finally:
            finish(outputs, unruled, rulings)
            report(outputs)
    overall = {result.overall for result in outputs.finished.values()}
    if "failed" in overall:
        return SOME_FAILED
    return INCOMPLETE if "incomplete" in overall else ALL_PASSED


def handed_in(paths: Sequence[Path]) -> list[HandedIn]:
    """The submissions to judge. A course site's download gives one for each student."""
    sources: list[HandedIn] = []
    for path in paths:
        if not (download := download_in(path)):
            sources.append(path)
            continue
        sources += download.students
        if download.strays:
            strays = in_brief(download.strays)
            complain(printable(f"{path} also holds what is no student's: {strays}", 600))
    return sources


def is_reviewed(options: Namespace) -> bool:
    return bool(options.review or options.review_failed or options.review_again or options.appeal)


def conduct(review: Review, appealing: Sequence[str], options: Namespace) -> None:
    """Ask about the appeals, then about the wordings, and then about those who lost a mark."""
    appeals = Appeals(review)
    with suppress(Quit):
        appeals.ask_about(appealing)
        if not (options.review or options.review_failed or options.review_again):
            return
        review.ask_about_wordings(options.review_again)
        if options.review_failed:
            appeals.ask_about_everyone_who_failed()
        else:
            ask_about_lost_marks(review, appeals)
        if not review.questioner.has_asked:
            print("There is nothing to review.\n")


def finish(outputs: Outputs, unruled: Mapping[int, Result], rulings: Rulings | None) -> None:
    """Write the outputs from the rulings as they are now: somebody else may be reviewing too."""
    if not rulings:
        return outputs.finish(unruled)
    with rulings.file.held():
        try:
            rulings.file.refresh()
        finally:  # if the file has been spoilt meanwhile, its last good state serves
            outputs.finish({place: rulings.applied_to(each) for place, each in unruled.items()})


def rulings_for(options: Namespace, exercise: Exercise) -> Rulings | None:
    if not isinstance(exercise, TranscriptFolder):
        if is_reviewed(options):
            raise BadRequest("only a recorded exercise can be reviewed, and not a game")
        return None
    cases = {rule: digest_of_case(each) for rule, each in exercise.transcripts.items()}
    rulings = Rulings(Path(options.exercise), cases)
    if is_reviewed(options):
        rulings.file.check_writable()
    return rulings


def outputs_for(
    options: Namespace, sources: Sequence[HandedIn], marker: Marker, keeper: Keeper
) -> Outputs:
    """The outputs that were asked for. Raises CannotWrite if one must not or cannot be written."""
    exercise = [] if options.exercise in GAMES else [Path(options.exercise)]
    destinations = Destinations(options.csv, options.junit, options.reports)
    outputs = Outputs(destinations, sources, [*marker.rules], keeper)
    outputs.prepare(Guard(options.submissions, [*exercise, *options.course]))
    return outputs


def marker_for(options: Namespace, jobs: int) -> Marker:
    exercise = exercise_named(options.exercise, [options.csv, options.junit], options.reports)
    for rule in options.skip:
        if rule not in exercise.rules:
            raise BadRequest(f"there is no rule {rule!r} to skip; use {', '.join(exercise.rules)}")
    if exercise.rules.keys() <= set(options.skip):
        raise BadRequest("every rule is skipped, so there is nothing to check")
    for option, line in ("--cmd", options.cmd), ("--build", options.build):
        if line and (tool := unknown_tool(line)):
            raise BadRequest(f"{option}: {tool!r} is not on the PATH; for a file, write ./{tool}")
    crowding = max(jobs / usable_cores(), 1)
    skipped, limit = frozenset(options.skip), options.time_limit
    settings = CheckSettings(
        options.loose, skipped, limit, options.real_time, crowding, options.exact_numbers
    )
    rights = rights_for(options)
    if options.exercise not in GAMES:  # a game may take its chance from the order of a set
        rights = replace(rights, variables={**rights.variables, **FIXED_ORDER})
    setup = Setup(options.cmd, options.build, rights, 2 * settings.patience, course_of(options))
    return Marker(exercise, setup, settings)


def rights_for(options: Namespace) -> Rights:
    if options.unconfined:
        return Rights.of_the_user()
    if options.sandbox and (why := bubblewrap.why_unusable()):
        raise BadRequest(f"--sandbox cannot be had: {why}")
    enforcer = Enforcer.BUBBLEWRAP if options.sandbox else best_enforcer()
    if enforcer is Enforcer.NONE:
        raise BadRequest(
            "this system has neither Landlock nor a working bubblewrap to confine a submission;"
            " --unconfined runs it with your rights and variables"
        )
    outputs = options.csv, options.junit, options.reports
    own = Path(options.exercise), *options.submissions, *outputs
    return confined(enforcer, own, options.cmd, options.build)


def exercise_named(name: str, tables: Sequence[Path | None], reports: Path | None) -> Exercise:
    if name in GAMES:
        return GAMES[name]
    if not os.path.isdir(name):
        raise BadRequest(f"the exercise must be {', '.join(GAMES)} or a folder, not {name!r}")
    texts = [path for path in tables if path and path.suffix.lower() == ".txt"]
    for path in [*texts, reports]:
        if path and path.resolve().is_relative_to(Path(name).resolve()):
            raise BadRequest(f"{path} cannot be in {name!r}, where every .txt file is a transcript")
    must_hold_cases(Path(name))
    return TranscriptFolder(Path(name))


def judge_one(marker: Marker, source: HandedIn) -> Result:
    announce = partial(show_progress, marker.exercise.title, marker.rules)
    try:
        return marker.judge(source, announce)
    finally:
        announce()


def judge_class(marker: Marker, sources: Sequence[HandedIn], jobs: int, finished: Finished) -> None:
    from tqdm import tqdm  # slow to load, and only a class needs it

    # No thread or semaphore of the bar's may be about when the workers are forked.
    tqdm.monitor_interval = 0
    tqdm.set_lock(threading.RLock())
    with tqdm(total=len(sources), unit=" programs", leave=False, disable=None) as bar:

        def count(place: int, result: Result) -> None:
            finished(place, result)
            bar.update()

        marker.judge_class(sources, jobs, count)


def wants_colour() -> bool:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return bool(sys.stdout) and sys.stdout.isatty() and not is_plain


def report(outputs: Outputs) -> None:
    in_colour = wants_colour()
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
