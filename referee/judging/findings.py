"""The one record of what was seen of a program, and the one way from it to verdicts."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from referee.judging.results import FAILED, NOT_CHECKED, PASSED, ReplyPair, Verdict, Verdicts

EXACT_TEXT = "exact-text"  # the rule that every slip belongs to
UNTESTED = "It was never put to the test."
UNPROVED = "It asks in words of its own, and the referee could not be sure what they ask for."


class Kind(Enum):
    HELD = auto()  # the rule was put to the test, and kept
    FAULT = auto()
    DOUBT = auto()  # the rule cannot pass, though it was not seen to be broken
    OTHER_WORDS = auto()  # a doubt that rulings on the wordings of its replies can settle
    SLIP = auto()
    SPACING = auto()  # a slip that --loose forgives


class Finding(NamedTuple):
    kind: Kind
    rule: str
    words: str = ""
    dialogue: str = ""  # the lines that show a fault or a doubt
    assumptions: frozenset[Hashable] = frozenset()  # it counts only if all of these are proved
    unless: str = ""  # a rule whose own failure would explain it


class Findings:
    def __init__(self) -> None:
        self.by_rule: dict[str, list[Finding]] = defaultdict(list)
        self.proved: set[Hashable] = set()  # assumptions about what the program's own words mean
        self.found_by: dict[str, str] = {}  # for each failed rule, whose test first showed it
        self.replies: dict[str, list[ReplyPair]] = defaultdict(list)  # by rule

    def add(self, finding: Finding) -> None:
        """Note a finding. A fault or a doubt is dropped if its rule has one on the same grounds."""
        earlier = self.by_rule[finding.rule]
        if finding.kind not in (Kind.SLIP, Kind.SPACING):
            grounds = finding.kind, finding.assumptions, finding.unless
            if any(grounds == (each.kind, each.assumptions, each.unless) for each in earlier):
                return
        earlier.append(finding)

    def held(self, rule: str) -> None:
        self.add(Finding(Kind.HELD, rule))

    def fault(self, rule: str, why: str, dialogue: str = "") -> None:
        self.add(Finding(Kind.FAULT, rule, why, dialogue))

    def doubt(self, rule: str, why: str, dialogue: str = "") -> None:
        self.add(Finding(Kind.DOUBT, rule, why, dialogue))

    def has_failed(self, rule: str) -> bool:
        return verdict_on(rule, self).outcome is FAILED


def verdicts(findings: Findings, rules: Iterable[str]) -> Verdicts:
    return {
        rule: verdict_on(rule, findings)._replace(replies=tuple(findings.replies[rule]))
        for rule in rules
    }


def verdict_on(rule: str, findings: Findings) -> Verdict:
    """The verdict on a rule: failed for a sure fault, and passed only if it held with no doubt."""
    noted = findings.by_rule.get(rule, [])
    sure = [finding for finding in noted if finding.assumptions <= findings.proved]
    faults = [finding for finding in sure if finding.kind is Kind.FAULT]
    for fault in faults:
        if not (fault.unless and findings.has_failed(fault.unless)):
            return Verdict(FAILED, fault.words.strip(), fault.dialogue)
    if slips := [finding for finding in sure if finding.kind in (Kind.SLIP, Kind.SPACING)]:
        return Verdict(FAILED, list_of(slips))
    if faults:
        return Verdict(NOT_CHECKED, blocked_by(faults[0].unless))
    if doubts := [finding for finding in sure if finding.kind is Kind.DOUBT]:
        return Verdict(NOT_CHECKED, doubts[0].words, doubts[0].dialogue)
    if doubts := [finding for finding in sure if finding.kind is Kind.OTHER_WORDS]:
        return Verdict(NOT_CHECKED, doubts[0].words, doubts[0].dialogue, is_in_other_words=True)
    if any(finding.kind is Kind.FAULT for finding in noted):
        return Verdict(NOT_CHECKED, UNPROVED)
    if any(finding.kind is Kind.HELD for finding in sure):
        return Verdict(PASSED)
    return Verdict(NOT_CHECKED, UNPROVED if any(f.kind is Kind.HELD for f in noted) else UNTESTED)


def blocked_by(rule: str) -> str:
    return f"An earlier fault is in the way: {rule}."


def list_of(slips: list[Finding]) -> str:
    count = "There is 1 slip" if len(slips) == 1 else f"There are {len(slips)} slips"
    is_spacing = all(slip.kind is Kind.SPACING for slip in slips)
    advice = " Only the spacing differs, which --loose forgives." if is_spacing else ""
    return "\n".join([f"{count} of wording.{advice}", *(slip.words for slip in slips)])
