"""The fast clock, and another day: libfaketime, loaded into the program."""

from __future__ import annotations

import datetime
import shutil
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

# How many times as quickly each clock runs.
REAL = 1
GENTLE = 100  # on which the referee still answers sooner than a person would
FAST = 10_000  # on which a second's sleep costs less than an answer does
LATEST_START = 10 * 365 * 86_400  # seconds from now


@cache
def library() -> str | None:
    """The path of libfaketime's threaded build, which Java and Node need; None if missing."""
    command = shutil.which("faketime")
    prefixes = [Path(command).resolve().parents[1]] if command else []
    for prefix in *prefixes, Path("/usr/local"), Path("/usr"):
        for pattern in "lib*/faketime", "lib/*-linux-*/faketime", "lib*/libfaketime", "lib*":
            if found := sorted(prefix.glob(f"{pattern}/libfaketimeMT.so.1")):
                return str(found[0])
    return None


def settings(rate: int, offset: int = 0, start: datetime.datetime | None = None) -> dict[str, str]:
    """The variables for a clock that starts this many seconds ahead, or at a given moment."""
    if start and library():
        offset = round(start.timestamp() - time.time())
    elif rate == REAL:
        return {}
    # A wait with a time limit never ends if the monotonic clock moves, so only speed may move it.
    unmoved = {"FAKETIME_DONT_FAKE_MONOTONIC": "1", "FAKETIME_FORCE_MONOTONIC_FIX": "0"}
    return {
        "LD_PRELOAD": str(library()),
        "FAKETIME": f"{offset:+} x{rate}",
        **(unmoved if rate == REAL else {}),
        "NO_FAKE_STAT": "1",
        "ASAN_OPTIONS": "verify_asan_link_order=0",  # or -fsanitize=address refuses the library
    }


def clear_away(pid: int) -> None:
    """Delete the shared memory that libfaketime leaves behind when a process is killed."""
    for name in f"faketime_shm_{pid}", f"sem.faketime_sem_{pid}":
        with suppress(OSError):
            Path("/dev/shm", name).unlink()
