"""What `referee record` and `referee update` do."""

import re
import sys
from argparse import Namespace
from functools import cache, partial
from pathlib import Path

from referee.command.request import BadRequest, confined, course_of, must_exist, must_hold_cases
from referee.confinement.rights import best_enforcer
from referee.reports.keeping import Keeper
from referee.rulings.outdated import report_outdated_rulings
from referee.submissions.build import Setup, Submission, unpacked
from referee.submissions.course import Course
from referee.submissions.detect import files_of
from referee.submissions.download import download_in, is_students_work
from referee.submissions.languages import language_of
from referee.submissions.lexing import text_of
from referee.submissions.program import Program
from referee.submissions.start_folder import is_data
from referee.submissions.unpack import is_archive
from referee.terminal.printable import complain, in_brief, printable
from referee.transcripts.capture import CannotCapture
from referee.transcripts.exercise import program_name
from referee.transcripts.format import FILE_NAME, Transcript
from referee.transcripts.record import plan, record
from referee.transcripts.update import update_folder


def record_one(options: Namespace) -> int:
    must_exist(options.program)
    rights = confined(best_enforcer(), [options.file, options.program])
    with unpacked(options.program, Setup(rights=rights, course=course_of(options))) as submission:
        program = submission.program(options.program.name)
        name = f"./{program.name}" if "=" in program.name else program.name
        if options.seed is not None and not program.is_python:
            raise BadRequest(f"--seed works only for Python, and not for {program.description}")
        transcript = plan(options.file, [name], options.arguments)
        about = (options.about or "").strip()
        transcript.seed, transcript.description = options.seed, about or transcript.description
        transcript.course_files = course_file_names(submission.setup.course)
        say_which(program, options.program)
        played = record(transcript, program, is_described=bool(about))
        report_outdated_rulings(played.path, is_surely_changed=False)
        if data := data_left_behind(submission, options.program, played):
            complain(
                f"the transcript does not carry {printable(in_brief(data), 600)}. If the program"
                " needs any of those, give it to record, check and update as --with PATH"
            )
    return 0


def data_left_behind(submission: Submission, source: Path, transcript: Transcript) -> list[str]:
    """The names of the solution's data files that the transcript does not carry.

    For a program that was named alone, these are the files beside it that its code mentions.
    """
    files = files_of(submission.root)
    if source.is_file() and language_of(source):
        code = text_of(source)
        files = [path for path in source.parent.iterdir() if path.name in code and path.is_file()]
    carried = {Path(name).name for name in (*transcript.before, *transcript.after)}
    course = submission.setup.course
    data = (path for path in files if not (path.name in carried or course.original_of(path)))
    return sorted({p.name for p in data if is_data(p) and "\n== run " not in text_of(p)})


def update_all(options: Namespace) -> int:
    source = options.program or Path()
    must_exist(options.folder, source)
    must_hold_cases(options.folder)
    if options.program and download_in(source):
        raise from_a_download(source)
    rights = confined(best_enforcer(), [options.folder, source])
    setup = Setup(rights=rights, course=course_of(options), is_unnamed=not options.program)
    with unpacked(source, setup) as submission, Keeper() as keeper:

        @cache
        def program_named(name: str) -> Program:
            program = submission.program(name)
            main = submission.found[-1].main.relative_to(submission.root)
            if places := list(filter(is_students_work, origins(main, source))):
                raise from_a_download(places[0])
            say_which(program, source)
            return program

        def program_for(old: Transcript) -> Program:
            program = program_named(program_name(old))
            if lacking := submission.lacks(old.course_files):
                raise CannotCapture(f"it was recorded with {in_brief(lacking)}; give --with again")
            return program

        course = course_file_names(setup.course)
        report = partial(report_outdated_rulings, is_surely_changed=True)
        return update_folder(options.folder, program_for, keeper.replace, course, report)


def course_file_names(course: Course) -> list[str]:
    """The names of the files that --with gives, less any that a transcript cannot hold."""
    return sorted(name for name in map(str, course.files) if re.fullmatch(FILE_NAME, name))


def origins(main: Path, source: Path) -> list[Path]:
    """Where the solution came from: its main file and the folders above it, or else its archive."""
    if (source / main).exists():
        return [source / place for place in (main, *main.parents) if place.name]
    return list(filter(is_archive, files_of(source)))


def from_a_download(path: Path) -> BadRequest:
    return BadRequest(f"{path} is students' work, from a download. Name your own solution.")


def say_which(program: Program, source: Path) -> None:
    print(f"Running {program.description}, in {printable(source)}", file=sys.stderr)
