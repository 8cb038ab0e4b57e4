"""The rulings of one exercise: which of them holds for a case, and the verdict that follows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from referee.judging.digests import sha256_of
from referee.judging.results import FAILED, PASSED, Outcome, ReplyPair, Result, Verdict, distinct
from referee.reports.text import as_reported
from referee.rulings.index import Ruling
from referee.rulings.rulings_file import RulingsFile, Subject

SHORT_DIGEST = 8  # characters, which are enough to find a ruling's line


class Rulings:
    """The rulings in an exercise's folder. `cases` has the digest of each case, by its rule."""

    def __init__(self, folder: Path, cases: Mapping[str, str]) -> None:
        self.file = RulingsFile(folder)
        self.cases = cases

    # --- Which ruling holds ---

    def cases_in(self, result: Result) -> list[str]:
        """The rules that can be ruled on. With no files, there is no work to tie a ruling to."""
        if not result.contents:
            return []
        return [rule for rule in result.verdicts if rule in self.cases]

    def subject_of(self, result: Result, rule: str) -> Subject:
        work = sha256_of([self.cases[rule], result.contents])
        evidence = result.verdicts[rule].evidence
        if evidence is None:
            return Subject(rule, work=work)
        digest = evidence.digest if evidence.has_ended_normally else ""
        return Subject(rule, digest, work, version_1=evidence.digest)

    def on_case(self, result: Result, rule: str) -> Ruling | None:
        """The ruling on this submission's case, or else one on the same output."""
        index, subject = self.file.index, self.subject_of(result, rule)
        output = subject.version_1
        return index.find(subject.work) or index.find(output) or index.undisputed_on(output)

    def on_wording(self, pair: ReplyPair) -> Ruling | None:
        return self.file.index.find(pair.wording.digest) if pair.wording else None

    def outcome_of(self, pair: ReplyPair) -> Outcome | None:
        """How the teacher has ruled on a reply's wording, if at all."""
        ruling = self.on_wording(pair)
        return ruling.outcome if ruling else None

    # --- The verdicts that follow ---

    def applied_to(self, result: Result) -> Result:
        changed = {rule: self.verdict_on(result, rule) for rule in self.cases_in(result)}
        return result._replace(verdicts=result.verdicts | changed)

    def verdict_on(self, result: Result, rule: str) -> Verdict:
        """The verdict on a case after the rulings: on the case itself, or else on its wordings."""
        verdict = result.verdicts[rule]
        unpassed = [
            pair
            for pair in distinct(verdict.replies)
            if pair.has_failed or self.outcome_of(pair) is not PASSED
        ]
        if ruling := self.on_case(result, rule):
            return decided(verdict, ruling, unpassed)
        if verdict.is_in_other_words:
            return self.by_its_wordings(verdict, unpassed)
        return verdict._replace(replies=tuple(unpassed))

    def by_its_wordings(self, verdict: Verdict, unpassed: Sequence[ReplyPair]) -> Verdict:
        """A case fails as soon as one wording has failed, and passes once all have passed."""
        refused = [pair for pair in unpassed if self.outcome_of(pair) is FAILED]
        if refused or not unpassed:
            deciding = self.on_wording(refused[0] if refused else verdict.replies[0])
            assert deciding
            return decided(verdict, deciding, refused)
        waiting = unpassed[0]
        if waiting != verdict.replies[0] and verdict.is_for_review:  # the report shows the first
            verdict = verdict._replace(reason=waiting.why, dialogue=as_reported(waiting))
        return verdict._replace(replies=tuple(unpassed))


def decided(verdict: Verdict, ruling: Ruling, replies: Sequence[ReplyPair]) -> Verdict:
    """A verdict as the teacher ruled it. It shows these replies, and no reason of the referee's."""
    does = "passes" if ruling.outcome is PASSED else "fails"
    return verdict._replace(
        outcome=ruling.outcome,
        reason="",
        dialogue="\n\n".join(map(as_reported, replies)) or verdict.dialogue,
        replies=tuple(replies),
        ruling=f"The teacher ruled that it {does} ({ruling.key[:SHORT_DIGEST]}).",
    )
