"""The rights that a submission is built and run with."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property, partial
from pathlib import Path

from referee.confinement import bubblewrap
from referee.confinement.variables import all_variables
from referee.terminal.driver import BeforeExec, Size, Terminal

try:
    from referee.confinement import landlocked, supervisor, system_calls

    HAS_CTYPES = True
except ImportError:  # Python may be built without ctypes, which all three need
    HAS_CTYPES = False

USER = "student"  # the name that a confined program is given for its user's


class Enforcer(Enum):
    NONE = auto()
    LANDLOCK = auto()
    BUBBLEWRAP = auto()


def best_enforcer() -> Enforcer:
    """Landlock if it can enforce the whole list; or else bubblewrap; or else Landlock as it is."""
    version = HAS_CTYPES and landlocked.version()
    if version and version >= landlocked.OTHER_PROCESSES_SINCE and system_calls.can_filter():
        return Enforcer.LANDLOCK
    if not bubblewrap.why_unusable():
        return Enforcer.BUBBLEWRAP
    return Enforcer.LANDLOCK if version else Enforcer.NONE


@dataclass(frozen=True)
class Rights:
    enforcer: Enforcer = Enforcer.NONE
    variables: Mapping[str, str] = field(default_factory=dict)
    readable: Sequence[Path] = ()

    @classmethod
    def of_the_user(cls) -> Rights:
        return cls(Enforcer.NONE, all_variables())

    @property
    def has_own_home(self) -> bool:
        return bool(self.readable)

    @property
    def has_filter(self) -> bool:
        return self.enforcer is Enforcer.LANDLOCK and system_calls.can_filter()

    @staticmethod
    def own_folders(copy: Path) -> tuple[Path, Path]:
        """The home and the temporary folder that go with a submission's copy."""
        return copy.with_name("home"), copy.with_name("tmp")

    def start(
        self, argv: list[str], env: Mapping[str, str], copy: Path, folder: Path, size: Size
    ) -> Terminal:
        """Run a command in a folder of a submission's copy. Its home lasts as the copy does."""
        home, temporary = self.own_folders(copy)
        env, own = {**self.variables, **env}, copy.parent
        if self.has_own_home:
            names = dict.fromkeys(["USER", "LOGNAME", "USERNAME"], USER)
            env = {"HOME": str(home), "TMPDIR": str(temporary), **names, **env}
            temporary.mkdir(exist_ok=True)
            if not home.exists():
                self.make_home(home)
        if self.enforcer is Enforcer.BUBBLEWRAP:
            argv, env = bubblewrap.wrapped(argv, env, folder, self.readable, own, temporary)
            terminal = Terminal(argv, env, folder, size, BeforeExec(bubblewrap.ignore_ctrl_c))
            terminal.is_wrapped = True
            return terminal
        if self.enforcer is not Enforcer.LANDLOCK:
            return Terminal(argv, env, folder, size)
        with landlocked.confiner(self.readable, own, [copy, home, temporary]) as confine:
            start = partial(Terminal, argv, env, folder, size)
            return supervisor.supervised(own, confine, start) if self.has_filter else start(confine)

    def make_home(self, home: Path) -> None:
        """Make a home that is empty, but for links to the tools and packages in the user's own."""
        home.mkdir()
        for name, path in self.readable_at_home.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).symlink_to(path)

    @cached_property
    def readable_at_home(self) -> dict[Path, Path]:
        home = os.path.normpath(os.path.expanduser("~"))
        return {path.relative_to(home): path for path in self.readable if path.is_relative_to(home)}

    def is_hidden(self, path: str) -> bool:
        """Whether a path is in a folder of this machine's that a confined program cannot use."""
        open_to_it = [*self.readable, Path("/dev"), Path("/proc")]
        is_readable = any(Path(path).is_relative_to(p) for p in open_to_it)
        is_in_own_tmp = self.enforcer is Enforcer.BUBBLEWRAP and os.path.dirname(path) == "/tmp"
        return os.path.isdir(os.path.dirname(path)) and not (is_readable or is_in_own_tmp)
