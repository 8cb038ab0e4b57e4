"""The one way to name a crash or a hang, in words that follow "the program"."""

from __future__ import annotations

import re
import signal

from referee.terminal.listening import End

CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGBUS, signal.SIGILL)
STACK_TRACE = re.compile(
    r"Traceback \(most recent call|Exception in thread|(?m:^(?:/|file:).*js:\d+\r?$|^ {4}at .*:\d)"
)
HUNG = (
    "hung: nothing came for too long. It may be stuck in a loop, be reading without a prompt,"
    " or not have flushed its output"
)
FLUSH = "If it is printed, flush the output before reading."


def crash_or_hang(output: str, end: End, status: int | None) -> str:
    """How a reply ended in a crash or a hang, or "" if it did not."""
    if end is End.WAITS:
        return ""
    if end is not End.EXITED:
        return HUNG if end is End.SILENT else str(end.value)
    if status and (status - 128 in CRASHES or STACK_TRACE.search(output)):
        return stopped(status)
    return ""


def stopped(status: int) -> str:
    if status in (126, 127):
        return "could not be started"
    if status - 128 in signal.valid_signals():
        return f"crashed ({signal.strsignal(status - 128)})"
    return f"stopped with an error (exit status {status})"


def before_the_trace(output: str) -> str:
    """What the program itself printed, before its language reported a crash."""
    trace = STACK_TRACE.search(output)
    return output[: trace.start()] if trace else output
