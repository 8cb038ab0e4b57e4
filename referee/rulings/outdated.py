"""Telling the teacher which appeals a changed case has undone."""

from pathlib import Path

from referee.reports.files import as_cell
from referee.rulings.rulings_file import FILE_NAME, RulingsFile
from referee.terminal.printable import complain, printable
from referee.transcripts.exercise import rule_for
from referee.transcripts.format import Malformed


def report_outdated_rulings(case: Path, is_surely_changed: bool) -> None:
    """Say how many rulings from appeals were given on the earlier text of this case.

    `record` never sees that text, so it cannot be sure that the case has changed.
    """
    if not (count := count_appeal_rulings(case)):
        return
    rulings = "1 ruling" if count == 1 else f"{count} rulings"
    verb = "applies" if count == 1 else "apply"
    unless = "" if is_surely_changed else ", unless the case is just as it was"
    print(f"{rulings} from appeals on {printable(case)} no longer {verb}{unless}.")
    print("Check the class again with --review, to see whose marks have moved.")


def count_appeal_rulings(case: Path) -> int:
    """The rulings on submissions that bear this case's name, in any exercise that holds it."""
    case, count = case.absolute(), 0
    for folder in case.parents:
        if not (folder / FILE_NAME).is_file():
            continue
        try:
            table = RulingsFile(folder).table
        except Malformed as error:
            complain(f"the rulings on this case could not be counted: {error}")
            continue
        rule = as_cell(rule_for(case, folder)).strip().lower()
        on_work = [ruling for ruling in table.rulings() if not ruling.wording]
        count += sum(table.cell(ruling.row, "rule") == rule for ruling in on_work)
    return count
