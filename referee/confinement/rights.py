"""The rights that a submission is built and run with."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from referee.confinement import bubblewrap, landlocked
from referee.confinement.variables import all_variables
from referee.terminal import Size, Terminal

# As the languages report a refusal, and not as a program might say the same words by itself.
REFUSAL = re.compile(
    r"\b(?:EACCES|EPERM|EROFS|AccessDeniedException)\b"
    r"|(?:[:\]] |\()(?:Permission denied|Operation not permitted|Read-only file system)"
)
ABSOLUTE_PATH = re.compile(r"""(?<![\w./~}])/\w[^\s'"`:,)]*/[^\s'"`:,)]*""")


class Enforcer(Enum):
    NONE = auto()
    LANDLOCK = auto()
    BUBBLEWRAP = auto()


def best_enforcer() -> Enforcer:
    if landlocked.version():
        return Enforcer.LANDLOCK
    return Enforcer.NONE if bubblewrap.why_unusable() else Enforcer.BUBBLEWRAP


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

    @staticmethod
    def own_folders(copy: Path) -> tuple[Path, Path]:
        """The home and the temporary folder that go with a submission's copy."""
        return copy.with_name("home"), copy.with_name("tmp")

    def start(
        self, argv: list[str], env: Mapping[str, str], copy: Path, folder: Path, size: Size
    ) -> Terminal:
        """Run a command in a folder of a submission's copy. Its home lasts as the copy does."""
        home, temporary = self.own_folders(copy)
        env, writable = {**self.variables, **env}, [copy, home, temporary]
        if self.has_own_home:
            env = {"HOME": str(home), "TMPDIR": str(temporary), **env}
            if not home.exists():
                temporary.mkdir()
                self.make_home(home)
        if self.enforcer is Enforcer.BUBBLEWRAP:
            argv, env = bubblewrap.wrapped(argv, env, folder, self.readable, writable)
            terminal = Terminal(argv, env, folder, size, bubblewrap.ignore_ctrl_c)
            terminal.is_wrapped = True
            return terminal
        if self.enforcer is Enforcer.LANDLOCK:
            confine = landlocked.confiner(self.readable, writable)
            return Terminal(argv, env, folder, size, confine)
        return Terminal(argv, env, folder, size)

    def make_home(self, home: Path) -> None:
        """An empty home, but for links to the tools and packages that are in the user's."""
        home.mkdir()
        for name, path in self.readable_at_home.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).symlink_to(path)

    @cached_property
    def readable_at_home(self) -> dict[Path, Path]:
        users = os.path.normpath(os.path.expanduser("~"))
        return {
            path.relative_to(users): path for path in self.readable if path.is_relative_to(users)
        }

    def refusal_in(self, texts: Iterable[str]) -> str:
        """What shows, in a program's output or strings, that it was kept from something; or ""."""
        if self.enforcer is Enforcer.NONE:
            return ""
        text = "\n".join(texts)
        if path := next(filter(self.is_hidden, ABSOLUTE_PATH.findall(text)), None):
            return str(path)
        return found[0].lstrip(":]( ") if (found := REFUSAL.search(text)) else ""

    def is_hidden(self, path: str) -> bool:
        """Whether a path is in a folder of this machine's that a confined program cannot use."""
        is_readable = any(
            map(Path(path).is_relative_to, [*self.readable, Path("/dev"), Path("/proc")])
        )
        is_in_own_tmp = self.enforcer is Enforcer.BUBBLEWRAP and os.path.dirname(path) == "/tmp"
        return os.path.isdir(os.path.dirname(path)) and not (is_readable or is_in_own_tmp)
