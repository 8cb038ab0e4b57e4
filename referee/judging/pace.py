"""The one rule on pace, for games and transcripts alike.

The referee plays quickly: on a fast clock if the program sleeps, and with no long wait at a prompt.
A failure that either could have caused counts only if it happens again unhurried, and is not
checked if there is no time for that.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from referee.judging.findings import EXACT_TEXT, Findings, verdicts
from referee.judging.results import FAILED, NOT_CHECKED, PASSED, RUNS, Verdict, Verdicts
from referee.judging.settings import CheckSettings
from referee.submissions.clock import FAST, REAL
from referee.terminal.timing import FOREVER, NeedsFasterClock, Timing

UNCONFIRMED = "It failed when it was hurried, and that could not be confirmed."
# Seconds asleep in one run, after which a clock does not suit a program.
MOST_SLEEP_ON_THE_REAL_CLOCK, MOST_SLEEP_ON_A_FASTER_ONE = 0.15, 1.0


class Pace(NamedTuple):
    """How quickly one pass through an exercise's rules is played."""

    rate: int  # of the program's clock
    timing: Timing
    to_confirm: Findings | None  # in the unhurried pass, what the quick one found


OnePass = Callable[[Pace], Findings]  # makes one pass; it may raise NeedsFasterClock


def judge(
    play: OnePass, rules: Collection[str], settings: CheckSettings, unhurried_rate: int = REAL
) -> Verdicts:
    """The verdict on each rule.

    `unhurried_rate` is the fastest clock on which a sleeping program's failure may be confirmed.
    """
    quick, pace = one_pass(play, settings, FAST, None)
    first = verdicts(quick, rules)
    was_hurried = pace.rate != REAL or pace.timing.has_guessed
    has_passed = all(first[r].outcome is PASSED for r in rules if r not in settings.skipped)
    if has_passed or not was_hurried:
        return first
    second = verdicts(one_pass(play, settings, unhurried_rate, quick)[0], rules)
    return {rule: final_verdict(rule, first[rule], second[rule]) for rule in rules}


def one_pass(
    play: OnePass, settings: CheckSettings, faster_rate: int, to_confirm: Findings | None
) -> tuple[Findings, Pace]:
    """Play one pass: on the real clock, or on a faster one if the program turns out to sleep."""

    def pace_at(rate: int, most_sleep: float = FOREVER) -> Pace:
        timing = replace(settings.timing(), most_sleep=most_sleep, is_hasty=to_confirm is None)
        return Pace(rate, timing, to_confirm)

    if settings.has_fast_clock and faster_rate != REAL:
        with suppress(NeedsFasterClock):
            pace = pace_at(REAL, MOST_SLEEP_ON_THE_REAL_CLOCK)
            return play(pace), pace
        with suppress(NeedsFasterClock):
            pace = pace_at(faster_rate, MOST_SLEEP_ON_A_FASTER_ONE)
            findings = play(pace)
            # The clock's library can itself stall a program, so it cannot confirm a crash or hang.
            if to_confirm is None or not findings.has_failed(RUNS):
                return findings, pace
    pace = pace_at(REAL)
    return play(pace), pace


def final_verdict(rule: str, quick: Verdict, unhurried: Verdict) -> Verdict:
    if unhurried.outcome is NOT_CHECKED and quick.outcome is FAILED:
        return unhurried._replace(reason=f"{UNCONFIRMED} {unhurried.reason}")
    if unhurried.outcome is NOT_CHECKED:
        return unhurried if unhurried.is_in_other_words and quick.outcome is not PASSED else quick
    if rule == EXACT_TEXT and unhurried.outcome is quick.outcome:
        return quick  # the second pass stops early, so only the first has seen every slip
    return unhurried
