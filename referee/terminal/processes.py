"""What Linux tells about a program's processes. Where there is no /proc, it tells nothing."""

import os
import platform
import signal
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

# The numbers of the system calls in which a thread waits for input or for time to pass.
SLEEP, SELECT, POLL, EPOLL = "sleep", "select", "poll", "epoll"
WAITING_CALLS = {
    "x86_64": {SLEEP: (35, 230), SELECT: (23, 270), POLL: (7, 271, 441), EPOLL: (232, 281)},
    "aarch64": {SLEEP: (101, 115), SELECT: (72,), POLL: (73, 441), EPOLL: (22,)},
}.get(platform.machine(), {})
NO_TIME_LIMIT = 0xFFFFFFFF  # epoll's -1
BUSY = (b"R", b"D")  # running, or waiting for the disk


class State(Enum):
    """What one thread is doing."""

    RUNNING = auto()
    WATCHING = auto()  # for a key, with no time limit
    POLLING = auto()  # perhaps for a key, or perhaps until a timer is due
    SLEEPING = auto()
    BLOCKED = auto()  # on anything else: a read, a lock, a child


class ThreadTime(NamedTuple):
    """The seconds that a thread has spent at work, and ready to work but with no free core."""

    working: float = 0.0
    queueing: float = 0.0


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


def name_and_letter(thread: str) -> tuple[bytes, bytes]:
    """A thread's name, and the letter for its state, as ps shows them."""
    start, _, rest = contents(f"{thread}/stat").rpartition(b") ")
    return start.partition(b" (")[2], rest[:1]


def is_busy(pid: int) -> bool:
    """Whether anything in a process's family is at work, or wants to be."""
    return any(letter in BUSY for _, letter in map(name_and_letter, threads(pid)))


def states(pid: int, terminal: os.stat_result) -> set[State]:
    """What the threads of a process's family are all doing at one moment.

    They can be looked at only one by one, so if any has run meanwhile, that counts as RUNNING.
    """
    family, found = list(threads(pid)), set()
    before = [contents(f"{thread}/schedstat") for thread in family]
    for thread in family:
        name, letter = name_and_letter(thread)
        if letter in BUSY:
            found.add(State.RUNNING)
        elif letter == b"S" and name != b"bwrap":  # which only waits for its child
            found.add(waiting_state(thread, terminal))
    if before != [contents(f"{thread}/schedstat") for thread in family]:
        found.add(State.RUNNING)
    return found


def thread_times(pid: int) -> dict[str, ThreadTime]:
    times = {}
    for thread in threads(pid):
        if nanoseconds := contents(f"{thread}/schedstat").split():
            times[thread] = ThreadTime(int(nanoseconds[0]) / 1e9, int(nanoseconds[1]) / 1e9)
    return times


def waiting_state(thread: str, terminal: os.stat_result) -> State:
    number, *words = contents(f"{thread}/syscall").split() or [b""]
    if number == b"running":
        return State.RUNNING
    if not (number.isdigit() and WAITING_CALLS):
        return State.POLLING  # for all that this system tells
    call = next((name for name, numbers in WAITING_CALLS.items() if int(number) in numbers), None)
    arguments = [int(word, 16) for word in words]
    if call == EPOLL and is_in_epoll_set(terminal, f"{thread}/fdinfo/{arguments[0]}"):
        has_timer = arguments[3] & NO_TIME_LIMIT != NO_TIME_LIMIT
        return State.POLLING if has_timer else State.WATCHING
    if call == SELECT:
        descriptors, timer = arguments[0], arguments[4]
        if descriptors == 0:
            return State.SLEEPING
        return State.WATCHING if descriptors == 1 and not timer else State.POLLING
    if call == POLL:
        return State.POLLING
    return State.SLEEPING if call == SLEEP else State.BLOCKED


def is_in_epoll_set(file: os.stat_result, listing: str) -> bool:
    device = os.major(file.st_dev) << 20 | os.minor(file.st_dev)  # as the kernel writes it
    return b"ino:%x sdev:%x\n" % (file.st_ino, device) in contents(listing)


def memory(pid: int) -> int:
    """The bytes that the largest process of a family holds."""
    sizes = (contents(f"{thread}/statm").split() for thread in threads(pid))
    return max((int(size[1]) for size in sizes if size), default=0) * os.sysconf("SC_PAGESIZE")


def kill_all_with(text: str) -> set[int]:
    """Kill every process with this text in its environment, however far it has wandered."""
    killed: set[int] = set()
    for _ in range(10):  # a second look finds whatever was forked during the first
        files = Path("/proc").glob("[0-9]*")
        found = {int(f.name) for f in files if os.fsencode(text) in contents(f"{f}/environ")}
        if found <= killed:
            break
        for pid in found:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        killed |= found
    return killed
