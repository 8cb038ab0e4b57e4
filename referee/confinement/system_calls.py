"""The seccomp filter, for what Landlock does not cover: sockets, and a file's mode and times."""

from __future__ import annotations

import ctypes
import errno
import os
import socket
import struct
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

from referee.confinement import landlocked
from referee.terminal.processes import contents

# A filter cannot see a path, so these calls go to the supervisor. So does an openat of no name.
SUPERVISED = ["chmod", "fchmod", "fchmodat", "utimensat"]
# Each gets an error that makes a program do without, or use one of the calls above.
UNSUPPORTED = [f"{kind}{verb}xattr" for kind in ("", "l", "f") for verb in ("set", "remove")]
ABSENT: list[str | int] = ["utime", "utimes", "futimesat", "io_uring_setup"]
ABSENT += ["keyctl", "add_key", "request_key"]  # which reach the user's keyrings
ABSENT += [452, 463, 466, 469]  # fchmodat2, setxattrat, removexattrat and file_setattr, everywhere
IGNORED = ["chown", "lchown", "fchown", "fchownat"]  # as cp -p and tar make them
SET_FILE_FLAGS = [0x40086602, 0x401C5820]  # FS_IOC_SETFLAGS and FS_IOC_FSSETXATTR, of linux/fs.h
SOCKET_TYPE, LOW_WORD = 0xF, 0xFFFFFFFF  # the bits of an argument that count
PR_SET_NO_NEW_PRIVS, SET_MODE_FILTER, NEW_LISTENER = 38, 1, 1 << 3
INSTRUCTION = 8  # bytes
YAMA = "/proc/sys/kernel/yama/ptrace_scope"  # above 1, we may not read a path out of a program

libc = ctypes.CDLL(None, use_errno=True)


class Filter(NamedTuple):
    code: bytes
    numbers: dict[str, int]  # of the calls that we need by name

    def load(self) -> int:
        """Filter this thread and all that it starts. Returns the supervisor's descriptor."""
        code = ctypes.create_string_buffer(self.code)
        program = struct.pack("HP", len(self.code) // INSTRUCTION, ctypes.addressof(code))
        libc.prctl(PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        call = self.numbers["seccomp"]
        return checked(libc.syscall(call, SET_MODE_FILTER, NEW_LISTENER, program))


def checked(result: int) -> int:
    """The result of a call to the C library, or its error raised."""
    if result < 0:
        raise OSError(number := ctypes.set_errno(0), os.strerror(number))
    return result


@cache
def the_filter() -> Filter:
    import pyseccomp as seccomp  # this raises RuntimeError on a system with no libseccomp

    rules, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EACCES)
    table: list[tuple[int, Sequence[str | int]]] = [
        (seccomp.NOTIFY, SUPERVISED),
        (seccomp.ERRNO(errno.EOPNOTSUPP), UNSUPPORTED),
        (seccomp.ERRNO(errno.ENOSYS), ABSENT),
        (seccomp.ERRNO(0), IGNORED),
    ]
    for action, calls in table:
        for call in calls:
            rules.add_rule(action, call)
    rules.add_rule(seccomp.NOTIFY, "openat", seccomp.Arg(2, seccomp.MASKED_EQ, *[os.O_TMPFILE] * 2))
    for request in SET_FILE_FLAGS:
        rules.add_rule(refuse, "ioctl", seccomp.Arg(1, seccomp.MASKED_EQ, LOW_WORD, request))
    is_not_unix = seccomp.Arg(0, seccomp.NE, socket.AF_UNIX)
    rules.add_rule(refuse, "socketpair", is_not_unix)
    if landlocked.guards_unix_sockets():
        rules.add_rule(refuse, "socket", is_not_unix)
    else:  # only a connected pair is safe, and one for datagrams can still send to any path
        rules.add_rule(refuse, "socket")
        for kind in socket.SOCK_DGRAM, socket.SOCK_RAW:
            is_of_that_kind = seccomp.Arg(1, seccomp.MASKED_EQ, SOCKET_TYPE, kind)
            rules.add_rule(refuse, "socketpair", is_of_that_kind)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        names, machine = ["seccomp", "openat", *SUPERVISED], seccomp.system_arch()
        return Filter(file.read(), {name: seccomp.resolve_syscall(machine, name) for name in names})


@cache
def can_filter() -> bool:
    """Whether the filter works on this machine. It is tried on a thread of its own."""
    try:
        with ThreadPoolExecutor(1) as trial:
            os.close(trial.submit(the_filter().load).result())
    except Exception:  # libseccomp, or this build of Python, may lack anything
        return False
    return contents(YAMA).strip() in (b"", b"0", b"1")
