"""Before a student is blamed, a one-line program shows that this machine's tools work."""

import re
from dataclasses import replace

from referee.confinement.variables import PLAIN_TERMINAL
from referee.submissions.build import NotBuilt, Setup, Submission, unpacked
from referee.submissions.course import NO_COURSE
from referee.submissions.languages import LANGUAGES, Language
from referee.submissions.program import scratch_folder
from referee.submissions.unpack import BrokenSubmission, CannotJudge
from referee.terminal.driver import as_text
from referee.terminal.listening import Cue, Listener
from referee.terminal.printable import printable
from referee.terminal.timing import Timing

working: set[tuple[str, str]] = set()  # each language that this process has seen work, and the PATH


def check_tools(submission: Submission) -> None:
    """Raise CannotJudge if a language that the submission uses is broken on this machine."""
    setup = submission.setup
    words = set(re.findall(r"(?<![\w/.+-])[\w+]+(?!\S)", setup.lines))
    found = [] if setup.build else [each.language for each in submission.found]
    for language in LANGUAGES:
        is_used = language in found or language.tools[-1] in words
        tools = language.name, setup.rights.variables.get("PATH", "")
        if is_used and tools not in working:
            if trouble := trouble_with(language, setup):
                raise CannotJudge(
                    f"Even a one-line {language.name} program does not work on this machine, so"
                    f" mend its {' or '.join(language.tools)}: {printable(trouble, 300)}"
                )
            working.add(tools)


def trouble_with(language: Language, setup: Setup) -> str:
    """What goes wrong with a program that only prints 42, or "" if nothing does."""
    plain = replace(setup, command=None, build=None, course=NO_COURSE)
    with scratch_folder() as folder:
        (source := folder / f"A{language.suffixes[0]}").write_text(language.one_line)
        try:
            with unpacked(source, plain) as trial, trial.program("").start(PLAIN_TERMINAL) as run:
                listener = Listener(run, Timing(setup.build_limit))
                output = as_text(listener.listen(lambda _: Cue.UNASKED).output)
        except BrokenSubmission as error:
            output = error.errors if isinstance(error, NotBuilt) and error.errors else str(error)
    said = " ".join(output.replace("    | ", " ").split())
    return "" if said == "42" else said or "it prints nothing"
