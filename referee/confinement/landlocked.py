"""Confining a process with the kernel's Landlock, which needs no privilege or namespace."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from landlock import FSAccess, Ruleset, landlock_abi_version, plumbing

READ = FSAccess.READ_FILE | FSAccess.READ_DIR | FSAccess.EXECUTE
DEVICES = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"]
OWN_TERMINAL = "/proc/self/fd/0"  # which Node opens again by name
SHARED_MEMORY = "/dev/shm"  # for Python's multiprocessing, and the fast clock
# From linux/landlock.h, each with the version of Landlock that brought it.
TCP, TCP_SINCE = 0b11, 4  # to bind, and to connect
OTHER_PROCESSES, OTHER_PROCESSES_SINCE = 0b11, 6  # their abstract sockets, and signals to them
PR_SET_SECUREBITS, NO_ROOT_FOR_GOOD = 28, 0b11  # from linux/prctl.h and linux/securebits.h


class Handled(plumbing.RulesetAttr):  # type: ignore[misc]  # the library has no type hints
    """What a ruleset forbids. The library knows only the first field, which is for files."""

    _fields_ = (("handled_access_net", ctypes.c_uint64), ("scoped", ctypes.c_uint64))


class WholeRuleset(Ruleset):  # type: ignore[misc]
    """A ruleset that also forbids TCP and signals to other processes, where the kernel can."""

    def __init__(self) -> None:
        tcp = TCP if version() >= TCP_SINCE else 0
        others = OTHER_PROCESSES if version() >= OTHER_PROCESSES_SINCE else 0
        handled = Handled(FSAccess.all(), tcp, others)
        descriptor = plumbing.get_create_ruleset()(ctypes.byref(handled), ctypes.sizeof(handled), 0)
        object.__setattr__(self, "_fd", descriptor)  # as the library does, for its class is frozen


def version() -> int:
    """Of this kernel's Landlock, or 0 if it has none."""
    try:
        return int(landlock_abi_version())
    except (OSError, ValueError):  # the library words its error from the kernel's name
        return 0


def confine(readable: Iterable[Path], writable: Iterable[Path]) -> None:
    """Confine this process and all that it starts. Call it in the child, just before the exec."""
    ruleset, everything = WholeRuleset(), FSAccess.all()
    for paths, rights in [
        ([*map(str, readable), "/proc"], READ),
        ([*map(str, writable), *DEVICES, OWN_TERMINAL], everything),
        ([SHARED_MEMORY], everything & ~FSAccess.READ_DIR),
    ]:
        for path in filter(os.path.exists, paths):
            ruleset.allow(
                path, rules=rights if os.path.isdir(path) else rights & FSAccess.all_file()
            )
    ruleset.apply()
    if os.geteuid() == 0:  # whose privileges would let it read our variables in /proc
        with suppress(OSError):  # a container may have taken them already
            plumbing.get_prctl()(PR_SET_SECUREBITS, NO_ROOT_FOR_GOOD, 0, 0, 0)
