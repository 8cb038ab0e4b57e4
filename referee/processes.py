"""What Linux tells about a program's processes. Where there is no /proc, they all look idle."""

from __future__ import annotations

import os
import signal
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def threads(pid: int) -> Iterator[str]:
    """The /proc folder of every thread of a process and its descendants."""
    with suppress(OSError):  # any of them may end meanwhile
        for thread in os.listdir(f"/proc/{pid}/task"):
            folder = f"/proc/{pid}/task/{thread}"
            yield folder
            for child in contents(f"{folder}/children").split():
                yield from threads(int(child))


def contents(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def is_busy(pid: int) -> bool:
    """Whether anything in a process's family is at work, or wants to be."""
    states = (contents(f"{thread}/stat").rpartition(b") ")[2][:1] for thread in threads(pid))
    return any(state in (b"R", b"D") for state in states)


def memory(pid: int) -> int:
    """The bytes that the largest process of a family holds."""
    sizes = (contents(f"{thread}/statm").split() for thread in threads(pid))
    return max((int(size[1]) for size in sizes if size), default=0) * os.sysconf("SC_PAGESIZE")


def kill_marked(mark: str) -> set[int]:
    """Kill every process with this text in its environment, however far it has wandered."""
    killed: set[int] = set()
    for _ in range(10):  # a second look finds whatever was forked during the first
        files = Path("/proc").glob("[0-9]*")
        marked = {int(f.name) for f in files if os.fsencode(mark) in contents(f"{f}/environ")}
        if marked <= killed:
            break
        for pid in marked:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        killed |= marked
    return killed
