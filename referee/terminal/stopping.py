"""How Ctrl-C and SIGTERM end the referee without leaving anything behind.

An exception raised from a signal handler can land anywhere: in a clean-up, or in a
destructor that swallows it. So these signals are held back instead. Every long wait
calls `checkpoint`, the `with` blocks unwind in good order, and the signal then acts.
"""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager

STOPS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


class Stopped(KeyboardInterrupt):
    """A signal is waiting to end this process."""


def let_signals_kill() -> None:
    """Let Ctrl-C end this process at once, with no KeyboardInterrupt and no traceback."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOPS)


@contextmanager
def signals_held() -> Iterator[None]:
    heeded = {number for number in STOPS if signal.getsignal(number) != signal.SIG_IGN}
    before = signal.pthread_sigmask(signal.SIG_BLOCK, heeded)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def checkpoint(but_ctrl_c: bool = False) -> None:
    if signal.sigpending() & (STOPS - {signal.SIGINT} if but_ctrl_c else STOPS):
        raise Stopped


def took_ctrl_c() -> bool:
    """Whether Ctrl-C was pressed, for a caller that gives it a meaning of its own."""
    return signal.SIGINT in signal.sigpending() and bool(signal.sigwait({signal.SIGINT}))
