"""A failure that this machine may have caused is not checked: it must never cost a mark."""

import re
from collections.abc import Iterator
from functools import cached_property

from referee.confinement.rights import Enforcer
from referee.judging.exercise import Exercise
from referee.judging.findings import EXACT_TEXT, blocked_by
from referee.judging.printed_text import CONTROL_CODE
from referee.judging.results import FAILED, NOT_CHECKED, RUNS, Verdict, Verdicts
from referee.submissions.build import Submission
from referee.submissions.lexing import Code
from referee.terminal.printable import in_brief, printable, without_traceback

REFUSED = (
    "Permission denied|Operation not permitted|Read-only file system|Invalid cross-device link"
)
# As the languages report a refusal. The group is what a program might also say by itself.
REFUSAL = re.compile(
    rf"\b(?:EACCES|EPERM|EROFS|EXDEV|AccessDeniedException)\b|\[Errno \d+\] (?:{REFUSED})"
    rf"|(?:[:\]] |\()({REFUSED})"
)
ABSOLUTE_PATH = re.compile(r"""(?<![\w./~}])/\w[^\s'"`:,)]*/[^\s'"`:,)]*""")
# A compiler's own words about a file, and not a line of the source that it quotes.
ABOUT_A_FILE = re.compile(rf"(?m)^.*(?:{REFUSED}|No such file or directory|file not found)$")
# How each language says that something to import is not there.
NOT_INSTALLED = re.compile(
    r"ModuleNotFoundError: No module named '(.+?)'"
    r"|Cannot find (?:module|package) '(.+?)'"
    r"|Can't locate (\S+) in @INC"
    r"|fatal error: (?:(\S+): No such file|'(\S+)' file not found)"
    r"|package (?!java\.)(\S+) does not exist\n.*\bimport "
)
# What the student's own computer had: how its lack shows, and what the code must then hold.
ELSEWHERE = {
    "a locale": (r"locale\.Error|using the 'C' locale|_S_create_c_locale", "locale"),
    "a login name": (r"(?:OS|FileNotFound)Error: \[Errno -?\d+\][^:\n]*$", "getlogin"),
    "a clock that it can sleep on": (r"OSError: \[Errno 22\] Invalid argument$", "sleep("),
    "a part of Python that only Windows has": (
        r"(?:has no attribute|cannot import name|NameError: name|KeyError:) '"
        r"(?:windll|oledll|WinDLL|WINFUNCTYPE|startfile|getwindowsversion|USERPROFILE|APPDATA)'",
        "import",
    ),
}
DROPS_INPUT = re.compile(r"\b(?:fflush|rewind)\s*\(\s*stdin\s*\)|\bcin\s*\.\s*sync\s*\(\s*\)")


def excused(verdicts: Verdicts, submission: Submission, exercise: Exercise) -> Verdicts:
    """The verdicts, with each failure that this machine may have caused made into a doubt."""
    causes, rules = Causes(submission, exercise), verdicts.keys() - {EXACT_TEXT}
    excuses = {rule: why for rule in rules if (why := causes.of(rule, verdicts[rule]))}
    if RUNS in excuses:
        excuses |= {r: excuses[RUNS] for r in verdicts if verdicts[r].reason == blocked_by(RUNS)}
    lacks = [why for rule in sorted(rules & {*excuses}) if (why := causes.lacking_files(rule))]
    if lacks and EXACT_TEXT in verdicts and verdicts[EXACT_TEXT].outcome is FAILED:
        excuses[EXACT_TEXT] = lacks[0]  # it may only have said that the file is missing
    doubts = {
        rule: verdicts[rule]._replace(outcome=NOT_CHECKED, reason=why, is_in_other_words=False)
        for rule, why in excuses.items()
    }
    return with_misread_text_excused(verdicts | doubts, submission)


def with_misread_text_excused(verdicts: Verdicts, submission: Submission) -> Verdicts:
    """The verdicts, with a doubt for each that may rest on a source that is not UTF-8."""
    if not submission.misread:
        return verdicts
    why = (
        f"{printable(submission.misread[0])} is not saved as UTF-8, and its text beyond ASCII is"
        " not as recorded. Save it as UTF-8, and check it again."
    )
    rules = [rule for rule, verdict in verdicts.items() if rests_on_text_beyond_ascii(verdict)]
    return verdicts | {
        rule: verdicts[rule]._replace(outcome=NOT_CHECKED, reason=why, is_unreadable=True)
        for rule in rules
    }


def rests_on_text_beyond_ascii(verdict: Verdict) -> bool:
    """Whether what did not pass has other characters beyond ASCII than the recording has."""
    if verdict.is_in_other_words:
        sides = [(pair.recorded, pair.printed) for pair in verdict.replies]
    elif verdict.outcome is not FAILED:
        return False
    elif verdict.evidence:
        sides = verdict.evidence.parts
    else:  # the slips of exact-text
        return not verdict.reason.isascii()
    return any(beyond_ascii(recorded) != beyond_ascii(printed) for recorded, printed in sides)


def beyond_ascii(text: str) -> set[str]:
    return {character for character in text if not character.isascii()}


class Causes:
    """Finds the causes of a failure that the teacher can mend, such as a missing package."""

    def __init__(self, submission: Submission, exercise: Exercise) -> None:
        self.submission, self.exercise = submission, exercise
        self.rights = submission.setup.rights

    @cached_property
    def code(self) -> list[Code]:
        return self.submission.code() if self.submission.programs else []

    def of(self, rule: str, verdict: Verdict) -> str:
        has_failed, evidence = verdict.outcome is FAILED, verdict.evidence
        is_in_doubt = verdict.outcome is NOT_CHECKED and evidence
        was_tried = rule != RUNS or verdict.dialogue  # and not just found to hold no program
        if (is_in_doubt or (has_failed and was_tried)) and (why := self.lacking_files(rule)):
            return why
        if not has_failed:
            return ""
        said = "".join(new for _, new in evidence.parts) if evidence else verdict.dialogue
        said = without_traceback(CONTROL_CODE.sub("", said))  # Python colours it from 3.13
        if missing := NOT_INSTALLED.search(said):
            return (
                f"It needs {printable(''.join(missing.groups('')))}, which is not installed here,"
                " or was not handed in. Install it, or give --with a folder that holds it."
            )
        if refusal := next(self.refusals(said), ""):
            return (
                f"It reaches outside its own folder ({printable(refusal, 80)}), which is not"
                " allowed. Use --unconfined if you trust it."
            )
        for what, (sign, word) in ELSEWHERE.items():
            if re.search(sign, said, re.MULTILINE) and any(word in code.text for code in self.code):
                return f"It stops for want of {what}. Try it on another computer."
        for code in self.code:
            if found := DROPS_INPUT.search(code.bare):
                return (
                    f"It calls {printable(found[0], 40)}, which drops typed input on Windows but"
                    " not here. Try it on Windows, and rule on it with --appeal."
                )
        return ""

    def lacking_files(self, rule: str) -> str:
        lacking = printable(in_brief(self.submission.lacks(self.exercise.files_needed_by(rule))))
        return lacking and f"The solution was recorded with {lacking}. Give the same --with again."

    def refusals(self, said: str) -> Iterator[str]:
        """The signs that confinement refused the program something: errors, and hidden paths."""
        if self.rights.enforcer is Enforcer.NONE:
            return
        if not self.submission.programs:
            said = "\n".join(ABOUT_A_FILE.findall(said))
        # A program may catch a refusal and say nothing, so the paths in its code count too.
        strings = [string for code in self.code for string in code.strings]
        has_tmpfile = self.rights.has_filter or self.rights.enforcer is Enforcer.BUBBLEWRAP
        uses_tmp = r"\btmpnam\b" if has_tmpfile else r"\b(?:tmpnam|tmpfile)\b"
        strings += ["/tmp/" for code in self.code if re.search(uses_tmp, code.bare)]
        paths = ABSOLUTE_PATH.findall("\n".join([said, *strings]))
        errors = (found[1] or found[0] for found in REFUSAL.finditer(said))
        signs = [*filter(self.rights.is_hidden, paths), *errors]
        yield from (sign for sign in signs if sign not in self.exercise.own_words)
