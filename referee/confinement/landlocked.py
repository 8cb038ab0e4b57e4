"""Confining a process with the kernel's Landlock, which needs no privilege or namespace."""

import ctypes
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from landlock import FSAccess, Ruleset, landlock_abi_version, plumbing

from referee.terminal.driver import BeforeExec

Rule = tuple[str, int]  # a path, and the rights to all beneath it
READ = FSAccess.READ_FILE | FSAccess.READ_DIR | FSAccess.EXECUTE
DEVICES = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"]
OWN_TERMINAL = "/proc/self/fd/0"  # which Node opens again by name
SHARED_MEMORY = "/dev/shm"  # for Python's multiprocessing, and the fast clock
# From linux/landlock.h, each with the version of Landlock that brought it.
TCP, TCP_SINCE = 0b11, 4  # to bind, and to connect
OTHER_PROCESSES, OTHER_PROCESSES_SINCE = 0b11, 6  # their abstract sockets, and signals to them
UNIX_SOCKETS = 1 << 16  # to reach one by its path, unless a confined process made it
PR_SET_SECUREBITS, NO_ROOT_FOR_GOOD = 28, 0b11  # from linux/prctl.h and linux/securebits.h


class Handled(plumbing.RulesetAttr):  # type: ignore[misc]  # the library has no type hints
    """What a ruleset forbids. The library knows only the first field, which is for files."""

    _fields_ = (("handled_access_net", ctypes.c_uint64), ("scoped", ctypes.c_uint64))


class WholeRuleset(Ruleset):  # type: ignore[misc]
    """A ruleset that also forbids TCP, and others' sockets and signals, where the kernel can."""

    def __init__(self) -> None:
        tcp = TCP if version() >= TCP_SINCE else 0
        others = OTHER_PROCESSES if version() >= OTHER_PROCESSES_SINCE else 0
        sockets = UNIX_SOCKETS if guards_unix_sockets() else 0
        descriptor = new_ruleset(Handled(int(FSAccess.all()) | sockets, tcp, others))
        object.__setattr__(self, "_fd", descriptor)  # as the library does, for its class is frozen


def new_ruleset(handled: Handled) -> int:
    ctypes.set_errno(0)  # or the library would take an earlier error for this call's
    return int(plumbing.get_create_ruleset()(ctypes.byref(handled), ctypes.sizeof(handled), 0))


@cache
def guards_unix_sockets() -> bool:
    """Whether this kernel's Landlock knows that right."""
    try:
        os.close(new_ruleset(Handled(UNIX_SOCKETS, 0, 0)))
    except (OSError, ValueError):
        return False
    return True


def version() -> int:
    """The version of this kernel's Landlock, or 0 if it has none that this Python can use."""
    try:
        return int(landlock_abi_version()) if hasattr(os, "O_PATH") else 0
    except Exception:  # the library may fail even in wording its error
        return 0


@cache
def shared_rules(readable: tuple[Path, ...]) -> list[Rule]:
    """The rules that every run has."""
    everything, for_a_file = FSAccess.all(), FSAccess.all_file()
    rules = [(str(path), READ) for path in (*readable, "/proc")]
    rules += [(path, for_a_file) for path in DEVICES]
    rules.append((SHARED_MEMORY, everything & ~FSAccess.READ_DIR))
    rules = [(path, may if os.path.isdir(path) else may & for_a_file) for path, may in rules]
    return [(path, may) for path, may in rules if os.path.exists(path)]


@contextmanager
def confiner(readable: Iterable[Path], own: Path, inside: Iterable[Path]) -> Iterator[BeforeExec]:
    """A `with` block that gives the call by which a child confines itself and all that it starts.

    It may write in its `own` folder, but not put anything in the place of the folders `inside`.
    The ruleset is made here, because any work is slow in a process that has just been forked.
    """
    ruleset, everything, for_a_file = WholeRuleset(), FSAccess.all(), FSAccess.all_file()

    def confine() -> None:
        ruleset.allow(OWN_TERMINAL, rules=for_a_file)
        ruleset.apply()
        if os.geteuid() == 0:  # whose privileges would let it read our variables in /proc
            with suppress(OSError):  # a container may have taken them already
                plumbing.get_prctl()(PR_SET_SECUREBITS, NO_ROOT_FOR_GOOD, 0, 0, 0)

    try:
        for path, rights in shared_rules(tuple(readable)):
            ruleset.allow(path, rules=rights)
        ruleset.allow(*inside, rules=everything)
        ruleset.allow(own, rules=everything & ~FSAccess.REMOVE_DIR)
        yield BeforeExec(confine, [ruleset._fd])
    finally:
        os.close(ruleset._fd)
