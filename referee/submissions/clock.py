"""The fast clock: libfaketime, loaded into the program."""

from __future__ import annotations

import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

RATE = 10_000  # so that a second's sleep costs less than an answer does
LATEST_START = 10 * 365 * 86_400  # seconds from now


@cache
def library() -> str | None:
    """The threaded build, which Java and Node need."""
    command = shutil.which("faketime")
    prefixes = [Path(command).resolve().parents[1]] if command else []
    for prefix in *prefixes, Path("/usr/local"), Path("/usr"):
        for pattern in "lib*/faketime", "lib/*-linux-*/faketime":
            if found := sorted(prefix.glob(f"{pattern}/libfaketimeMT.so.1")):
                return str(found[0])
    return None


def settings(offset: int) -> dict[str, str]:
    """The variables for a fast clock that starts this many seconds ahead."""
    return {"LD_PRELOAD": str(library()), "FAKETIME": f"+{offset} x{RATE}", "NO_FAKE_STAT": "1"}


def clear_away(pid: int) -> None:
    """libfaketime leaves its shared memory behind when the process that made it is killed."""
    for name in f"faketime_shm_{pid}", f"sem.faketime_sem_{pid}":
        with suppress(OSError):
            Path("/dev/shm", name).unlink()
