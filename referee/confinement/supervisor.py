"""Setting modes and times for a program under Landlock, in its own folder alone.

We make each call ourselves, on the very file that we checked, so the program cannot swap it.
"""

import errno
import fcntl
import os
import re
import select
import socket
import struct
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from ctypes import c_int
from functools import partial
from pathlib import Path

from referee.confinement.system_calls import checked, libc, the_filter
from referee.terminal.driver import BeforeExec, Terminal

# From linux/seccomp.h: each ioctl, and the structure that it takes.
RECEIVE, REQUEST = 0xC0502100, struct.Struct("QIIiIQ6Q")
SEND, RESPONSE = 0xC0182101, struct.Struct("QqiI")
ADD_FILE, NEW_FILE = 0x40182103, struct.Struct("QIIII")
AT_FDCWD, AT_SYMLINK_NOFOLLOW = -100, 0x100
LONGEST_PATH, TWO_TIMES = 4096, struct.calcsize("4l")  # bytes


def supervised(own: Path, confine: BeforeExec, start: Callable[[BeforeExec], Terminal]) -> Terminal:
    """Start a program, confined and then filtered. Its calls are answered as its output is read."""
    ours, theirs = socket.socketpair()

    def confine_and_filter() -> None:
        confine.call()
        socket.send_fds(theirs, [b"."], [the_filter().load()])

    with ours:
        with theirs:
            kept = [*confine.descriptors, theirs.fileno()]
            terminal = start(BeforeExec(confine_and_filter, kept))
        _, (listener,), _, _ = socket.recv_fds(ours, 1, 1)
    terminal.served[listener] = partial(answer_call, listener, own)
    return terminal


def answer_call(listener: int, own: Path) -> bool:
    """Answer one call. Returns False if there will be no more, since the program has ended."""
    waiting, names = select.poll(), {number: name for name, number in the_filter().numbers.items()}
    waiting.register(listener, select.POLLIN)
    events = sum(event for _, event in waiting.poll(0))
    if not events & select.POLLIN:
        return not events
    with suppress(OSError):  # the caller has been killed meanwhile
        request = fcntl.ioctl(listener, RECEIVE, bytes(REQUEST.size))
        key, pid, _, number, _, _, *arguments = REQUEST.unpack(request)
        result = error = 0
        try:
            if names[number] == "openat":
                result = give_temporary_file(listener, key, own, arguments[2])
            else:
                change_file(pid, names[number], arguments, own)
        except (OSError, OverflowError) as refusal:
            error = -(getattr(refusal, "errno", None) or errno.EFAULT)
        fcntl.ioctl(listener, SEND, RESPONSE.pack(key, result, error, 0))
    return True


def give_temporary_file(listener: int, key: int, own: Path, flags: int) -> int:
    """Hand the program a nameless file, as C's tmpfile() asks for. Returns its descriptor there."""
    with tempfile.TemporaryFile(dir=own) as file:
        addition = bytearray(NEW_FILE.pack(key, 0, file.fileno(), 0, flags & os.O_CLOEXEC))
        return int(fcntl.ioctl(listener, ADD_FILE, addition))


def change_file(pid: int, call: str, arguments: Sequence[int], own: Path) -> None:
    if call == "chmod":
        arguments = [AT_FDCWD, *arguments]
    elif call == "fchmod":
        arguments = [arguments[0], 0, arguments[1]]
    folder, path, setting = c_int(arguments[0]).value, arguments[1], arguments[2]
    name = memory_of(pid, path, LONGEST_PATH).partition(b"\0")[0] if path else b""
    name = re.sub(rb"^/proc/self/", b"/proc/%d/" % pid, name)
    start = b"/proc/%d/cwd" % pid if folder == AT_FDCWD else b"/proc/%d/fd/%d" % (pid, folder)
    is_on_a_link = call == "utimensat" and name and arguments[3] & AT_SYMLINK_NOFOLLOW
    whole = os.path.join(start, name) if name else start
    file = os.open(whole, os.O_PATH | (os.O_NOFOLLOW if is_on_a_link else 0))
    try:
        same_file = Path(f"/proc/self/fd/{file}")
        if own not in same_file.readlink().parents:
            raise OSError(errno.EPERM, "It is outside the program's own folder")
        if call == "utimensat":
            times = memory_of(pid, setting, TWO_TIMES).ljust(TWO_TIMES) if setting else None
            checked(libc.utimensat(AT_FDCWD, bytes(same_file), times, 0))
        else:
            same_file.chmod(setting & 0o777)
    finally:
        os.close(file)


def memory_of(pid: int, address: int, size: int) -> bytes:
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address)
