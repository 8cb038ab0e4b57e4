"""How Ctrl-C and SIGTERM end the referee without leaving anything behind.

An exception raised from a signal handler can land anywhere: in a clean-up, or in a
destructor that swallows it. So these signals are held back instead. Every long wait
calls `checkpoint`, the `with` blocks unwind in good order, and the signal then acts.
"""

import signal
from collections.abc import Iterator, Set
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


def checkpoint(signals: Set[signal.Signals] = STOPS) -> None:
    if signal.sigpending() & signals:
        raise Stopped


def is_ctrl_c_pending() -> bool:
    """Whether Ctrl-C was pressed, for a caller that gives it a meaning. Other signals stop us."""
    checkpoint(STOPS - {signal.SIGINT})
    return signal.SIGINT in signal.sigpending()


def took_ctrl_c() -> bool:
    """Whether Ctrl-C was pressed. If so it is used up, and no longer ends the referee."""
    return is_ctrl_c_pending() and bool(signal.sigwait({signal.SIGINT}))
