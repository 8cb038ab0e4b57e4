"""A program that is ready to run, and the scratch folder that it runs in."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from referee.confinement.rights import Rights
from referee.submissions import clock, java
from referee.submissions.shell import line_of, with_arguments
from referee.submissions.unpack import BrokenSubmission, CannotJudge, blamed
from referee.terminal import processes
from referee.terminal.driver import DEFAULT_SIZE, Size, Terminal

BADGE = "REFEREE_SCRATCH"  # in the environment of all that we start, so that none escapes
COPY = "submission"  # the folder of its files, in a scratch folder
LEAST_ROOM = 4 * 10**6  # bytes
OTHER_DISK = "Set TMPDIR to a folder on another."


@contextmanager
def scratch_folder(inside: Path | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="referee-", dir=inside) as scratch:
        yield Path(scratch).resolve()


def check_room(scratch: Path) -> None:
    """Raise CannotJudge if a build or a run could have failed for want of disk."""
    try:
        with tempfile.TemporaryFile(dir=scratch) as probe:
            probe.write(bytes(LEAST_ROOM))
    except OSError as error:
        raise CannotJudge(f"The scratch disk is full: {error.strerror}. {OTHER_DISK}") from None


def check_execution(scratch: Path) -> None:
    if os.statvfs(scratch).f_flag & getattr(os, "ST_NOEXEC", 0):
        raise CannotJudge(f"The scratch disk does not let programs run (noexec). {OTHER_DISK}")


def kill_strays(scratch: Path) -> None:
    """Kill whatever was started in this folder and left its process group to outlive its run."""
    for pid in processes.kill_all_with(f"{BADGE}={scratch}"):
        clock.clear_away(pid)


@dataclass(frozen=True)
class Program:
    argv: Sequence[str]
    root: Path | None = None  # our copy of its files, if it has any but the one in `argv`
    place: Path = Path()  # where in the copy it runs
    name: str = ""  # of its main file
    description: str = ""  # what was chosen, for the report
    rights: Rights = field(default_factory=Rights)
    is_python: bool = False
    import_roots: Sequence[str] = ()  # for PYTHONPATH, from where it runs

    @classmethod
    def script(cls, path: Path) -> Program:
        """A Python script that stands alone, run where it lies."""
        return cls([sys.executable, str(path)], is_python=True)

    @property
    def folder(self) -> Path:
        assert self.root
        return self.root / self.place

    @property
    def may_run_its_own_files(self) -> bool:
        """Whether its files may be executed, and not only read by an interpreter."""
        return self.argv[0].startswith("./") or bool(line_of(self.argv))

    @contextmanager
    def fresh_copy(self) -> Iterator[Program]:
        with scratch_folder(self.root.parent if self.root else None) as scratch:
            root = scratch / COPY
            root.mkdir()
            if self.root:
                try:
                    shutil.copytree(self.root, root, symlinks=True, dirs_exist_ok=True)
                except OSError:
                    raise CannotJudge(f"Its files could not be copied. {OTHER_DISK}") from None
            yield replace(self, root=root)

    @contextmanager
    def start(
        self, env: Mapping[str, str], arguments: Sequence[str] = (), size: Size = DEFAULT_SIZE
    ) -> Iterator[Terminal]:
        assert self.root
        if not self.folder.is_dir():
            why = "The program deleted its own folder, so it cannot be started again."
            raise BrokenSubmission(why)
        env = {**env, BADGE: str(self.root)}
        if self.import_roots:
            users = {**self.rights.variables, **env}.get("PYTHONPATH")
            env["PYTHONPATH"] = os.pathsep.join(filter(None, [users, *self.import_roots]))
        argv = with_arguments(self.argv, arguments)
        if self.rights.has_own_home:
            argv = java.with_own_folders(argv, *self.rights.own_folders(self.root))
        if argv[0].startswith("./"):
            argv[0] = str(self.folder / argv[0])
        try:
            terminal = self.rights.start(argv, env, self.root, self.folder, size)
        except OSError as error:
            raise blamed(error, "The program could not be started") from None
        try:
            with terminal:
                yield terminal
        finally:
            if "FAKETIME" in env:
                clock.clear_away(terminal.pid)
            for own in self.root, *self.rights.own_folders(self.root):
                if own.is_symlink():  # which the program has made, and we would follow
                    own.unlink()
