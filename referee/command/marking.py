"""Judging one submission or a class of them, so that none can spoil another's result."""

import multiprocessing
import os
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, ProcessPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from referee.judging.excuses import excused
from referee.judging.exercise import Announce, Exercise
from referee.judging.findings import blocked_by
from referee.judging.results import FAILED, NOT_CHECKED, RUNS, Result, Verdict, Verdicts
from referee.judging.settings import CheckSettings
from referee.submissions.build import NotBuilt, Setup, Submission, unpacked
from referee.submissions.program import kill_strays, scratch_folder
from referee.submissions.toolchain import check_tools
from referee.submissions.unpack import BrokenSubmission, CannotJudge, HandedIn
from referee.terminal.printable import in_brief, printable
from referee.terminal.stopping import checkpoint, let_signals_kill, signals_held

Finished = Callable[[int, Result], None]  # is given each result, with its place among the sources


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Marker:
    exercise: Exercise
    setup: Setup
    settings: CheckSettings

    @property
    def rules(self) -> dict[str, str]:
        rules = self.exercise.rules.items()
        return {rule: statement for rule, statement in rules if rule not in self.settings.skipped}

    def judge(self, source: HandedIn, announce: Announce = lambda rule: None) -> Result:
        contents: list[str] = []
        with signals_held():
            try:
                names = self.exercise.file_names
                with unpacked(source, self.setup, names, contents.append) as submission:
                    result = self.judge_unpacked(source, submission, announce)
            except (CannotJudge, OSError) as error:
                result = self.not_judged(source, printable(error, 600))
            except BrokenSubmission as error:
                result = self.does_not_run(source, printable(error, 600))
            except Exception as error:  # it costs this submission's row, and not the class's
                why = printable(f"The referee could not go on: {error!r}")
                result = self.not_judged(source, why)
        return result._replace(contents="".join(contents))

    def judge_unpacked(
        self, source: HandedIn, submission: Submission, announce: Announce
    ) -> Result:
        try:
            program = submission.program(self.exercise.own_name)
            verdicts = self.exercise.examine(submission, self.settings, announce)
            result = self.result(source, verdicts, program.description, submission.passed_over())
        except BrokenSubmission as error:
            errors = error.errors if isinstance(error, NotBuilt) else ""
            result = self.does_not_run(source, printable(error, 600), errors)
            result = result._replace(passed_over=tuple(submission.passed_over()))
        if result.named(FAILED) or not submission.programs:
            submission.check_machine()
            check_tools(submission)
        return result._replace(verdicts=excused(result.verdicts, submission, self.exercise))

    def does_not_run(self, source: HandedIn, why: str, errors: str = "") -> Result:
        blocked = Verdict(NOT_CHECKED, blocked_by(RUNS) if RUNS in self.rules else why)
        verdicts = {**dict.fromkeys(self.rules, blocked), RUNS: Verdict(FAILED, why, errors)}
        return self.result(source, verdicts)

    def not_judged(self, source: HandedIn, why: str) -> Result:
        """A result with no rule checked, for a reason that is not the submission's fault."""
        return self.result(source, dict.fromkeys(self.rules, Verdict(NOT_CHECKED, why)))

    def result(
        self, source: HandedIn, verdicts: Verdicts, program: str = "", others: Sequence[str] = ()
    ) -> Result:
        where = f"{program}, in {printable(source)}" if program else printable(source)
        if others:
            where += f"\nPassed over: {printable(in_brief(others), 600)}"
        in_order = {rule: verdicts[rule] for rule in self.rules}
        return Result(self.exercise.title, where, self.rules, in_order, passed_over=tuple(others))

    def judge_class(self, sources: Sequence[HandedIn], jobs: int, finished: Finished) -> None:
        """Judge several submissions at once, and hand each result to `finished` as it comes."""
        waiting = dict(enumerate(sources))
        try:
            import multiprocessing.synchronize  # noqa: F401
        except ImportError:  # this Python was built without semaphores, which a pool needs
            for place, source in waiting.items():
                finished(place, self.judge(source))
            return

        def finish(place: int, result: Result) -> None:
            del waiting[place]
            finished(place, result)

        with signals_held(), scratch_folder() as scratch:
            try:
                while not self.judge_in_pool(dict(waiting), jobs, scratch, finish):
                    # A worker died and took the pool with it. Alone, only the culprit will again.
                    for place, source in list(waiting.items())[: jobs + 1]:
                        if not self.judge_in_pool({place: source}, 1, scratch, finish):
                            reason = "The process that judged it was killed, twice."
                            finish(place, self.does_not_run(source, reason))
            finally:
                kill_strays(scratch)

    def judge_in_pool(
        self, sources: dict[int, HandedIn], jobs: int, scratch: Path, finish: Finished
    ) -> bool:
        """Judge these in parallel. Returns False if a worker died and broke the pool."""
        # Forked workers start at once, and need no helper process or named semaphore.
        fork, workers = multiprocessing.get_context("fork"), max(min(jobs, len(sources)), 1)
        with ProcessPoolExecutor(workers, fork, start_worker, (self, scratch)) as pool:
            try:
                places = {pool.submit(judge_in_worker, source): p for p, source in sources.items()}
                while places:
                    done, _ = wait(places, 0.05, FIRST_COMPLETED)
                    for future in sorted(done, key=lambda future: bool(future.exception())):
                        if future.exception():
                            checkpoint()
                        finish(places.pop(future), future.result())
                    checkpoint()
            except BrokenExecutor:
                return False
            except BaseException:
                for worker in multiprocessing.active_children():
                    worker.terminate()  # it clears up first
                raise
        return True


workers_marker: Marker  # inherited at the fork, since an exercise cannot be sent through a pipe


def start_worker(marker: Marker, scratch: Path) -> None:
    global workers_marker
    workers_marker = marker
    tempfile.tempdir = str(scratch)  # so that what a killed worker leaves is cleared away too
    let_signals_kill()


def judge_in_worker(source: HandedIn) -> Result:
    return workers_marker.judge(source)
