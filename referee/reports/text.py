"""Reports for people to read."""

import sys
import textwrap
from collections import Counter
from collections.abc import Mapping
from itertools import takewhile

from wcwidth import ljust, width, wrap

from referee.judging.results import (
    FAILED,
    NOT_CHECKED,
    PASSED,
    RUNS,
    Outcome,
    ReplyPair,
    Result,
    Verdict,
    distinct,
)
from referee.reports.marks import mark
from referee.terminal.printable import both_replies, in_brief

LONGEST_LINE = 2000  # characters
MOST_EARLIER_REPLIES = 10
COLOURS = {"passed": "32", "failed": "31", "not checked": "33", "incomplete": "33"}
WHAT_TO_DO = (
    "The referee does not know what other words mean. To settle a case that is not checked,\n"
    "use the recorded words, or else wait for the teacher to read yours."
)


def coloured(text: str, code: str, in_colour: bool) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if code and in_colour else text


def folded(text: str, columns: int, longest: int = LONGEST_LINE) -> list[str]:
    """A line in pieces that fit, however wide its characters are. It keeps its indentation.

    A longer line than `longest` loses its middle, since the time to fold it grows as its square.
    """
    if len(text) > longest:
        half = longest // 2
        text = f"{text[:half]} [... {len(text) - 2 * half} more characters ...] {text[-half:]}"
    return wrap(text, columns, line_break="ascii", break_on_hyphens=False) or [""]


def column(word: str, in_colour: bool) -> str:
    return coloured(word, COLOURS[word.lower()], in_colour) + " " * (12 - len(word))


def full_report(result: Result, in_colour: bool = False) -> str:
    """A line for each rule, then each failure and doubt explained, then the counts."""
    lines = [f"{result.title}: {result.program}"]
    widest = max([20, *map(width, result.verdicts)])
    for rule, verdict in result.verdicts.items():
        word = "FAILED" if verdict.outcome is FAILED else verdict.outcome.value
        remark = verdict.reason if verdict.outcome is NOT_CHECKED else result.rules[rule]
        start = f"  {column(word, in_colour)}{ljust(rule, widest)}"
        lines.append(f"{start} {remark} {verdict.ruling}".rstrip())
    lines += [f"\nFAILED {rule}: {failure(result, rule)}" for rule in result.named(FAILED)]
    doubts = [rule for rule in result.named(NOT_CHECKED) if result.verdicts[rule].dialogue]
    lines += [f"\nNOT CHECKED {rule}: {failure(result, rule)}" for rule in doubts]
    if any(result.verdicts[rule].is_for_review for rule in doubts):
        lines.append(f"\n{WHAT_TO_DO}")
    counts = (f"{len(result.named(outcome))} {outcome.value}" for outcome in Outcome)
    return "\n".join([*lines, "", ", ".join(counts)])


def failure(result: Result, rule: str) -> str:
    verdict = result.verdicts[rule]
    words, *figures = verdict.explanation.split("\n")
    lines = [f"  {line}" for line in folded(words, 94) if line]
    dialogue = ["", verdict.dialogue] if verdict.dialogue else []
    return "\n".join([result.rules[rule], *lines, *figures, *dialogue, *earlier_replies(verdict)])


def earlier_replies(verdict: Verdict) -> list[str]:
    """The lines that show what did not pass before a failure, since the cause is often there."""
    earlier = distinct(takewhile(lambda pair: not pair.has_failed, verdict.replies))
    if verdict.outcome is not FAILED or verdict.ruling or not earlier:
        return []
    lines = ["", "  The cause may be in an earlier reply. These differ from the recorded ones:"]
    for pair in earlier[-MOST_EARLIER_REPLIES:]:
        lines += ["", as_reported(pair)]
    return lines


def as_reported(pair: ReplyPair) -> str:
    """Both sides of a reply, under its answers or its place."""
    if pair.place:
        return f"    {pair.place_in_words}\n" + both_replies((), pair.recorded, pair.printed)
    return both_replies(pair.typed, pair.recorded, pair.printed)


def class_summary(results: Mapping[str, Result], in_colour: bool = False) -> str:
    """A line for each submission, then how many failed each rule, then the counts."""
    widest = min(max(map(width, results), default=0), 40)
    lines = [
        f"{column(result.overall, in_colour)}{ljust(name, widest)}  {remark_on(result)}".rstrip()
        for name, result in results.items()
    ]
    if failures := Counter(rule for result in results.values() for rule in result.named(FAILED)):
        lines += ["", "How many failed each rule:"]
        lines += [f"{count:>5}  {rule}" for rule, count in failures.most_common()]
    overall = Counter(result.overall for result in results.values())
    counts = (f"{overall[word]} {word}" for word in ("passed", "failed", "incomplete"))
    lines += ["", ", ".join(counts)]
    if zeros := [name for name, result in results.items() if mark(result) == "0"]:
        lines.append(f"With a mark of 0: {', '.join(zeros)}")
    return "\n".join(lines)


def remark_on(result: Result) -> str:
    failed, unchecked = result.named(FAILED), result.named(NOT_CHECKED)
    if failed == [RUNS] and not result.named(PASSED):
        return f"{RUNS}: " + textwrap.shorten(result.verdicts[RUNS].reason.partition("\n")[0], 90)
    if not failed:
        return result.verdicts[unchecked[0]].reason if unchecked else ""
    return in_brief(failed) + (f" ({len(unchecked)} not checked)" if unchecked else "")


def show_progress(title: str, rules: Mapping[str, str], rule: str = "") -> None:
    """Show on a terminal which rule is being checked. With no rule, wipe that line."""
    if not (sys.stderr and sys.stderr.isatty()):
        return
    text = f"{title}: rule {list(rules).index(rule) + 1} of {len(rules)}, {rule}" if rule else ""
    print(f"\r{text[-70:]:<70}\r", end="", file=sys.stderr, flush=True)
