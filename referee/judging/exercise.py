"""What a submission is judged against."""

from collections.abc import Callable
from typing import Protocol

from referee.judging.results import Verdicts
from referee.judging.settings import CheckSettings
from referee.submissions.build import Submission

Announce = Callable[[str], None]  # is told each rule's name just before it is checked


class Exercise(Protocol):
    """A game, or a folder of transcripts."""

    title: str
    own_name: str  # what it calls its program
    file_names: list[str]  # of all the programs and other files that it names
    own_words: str  # all that its transcripts print or type

    def files_needed_by(self, rule: str) -> list[str]:
        """The names of the files that --with gave the solution when this rule was recorded."""

    @property
    def rules(self) -> dict[str, str]:
        """Each rule's name and statement, in the order of checking."""

    def examine(
        self, submission: Submission, settings: CheckSettings, announce: Announce
    ) -> Verdicts:
        """Put each rule that is not skipped to the test."""
