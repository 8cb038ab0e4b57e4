"""The pexpect driver: one program on one pseudo-terminal. Replay and the referee share it."""

from __future__ import annotations

import os
import select
import signal
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import pexpect

PATIENCE = 10.0  # seconds; only a failure ever waits this long
Size = tuple[int, int]  # columns and rows
DEFAULT_SIZE = (80, 24)


def wait_until(condition: Callable[[], object], patience: float = PATIENCE) -> bool:
    """Poll for something that the system offers no way to wait for."""
    deadline = time.monotonic() + patience
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.0005)
    return True


def is_busy(pid: int) -> bool:
    """Whether a process is at work, not waiting. Only Linux tells; elsewhere it is False."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] in "RD"
    except OSError:
        return False


def default_signals() -> None:
    """A child would inherit whatever we ignore, and a background job ignores Ctrl-C."""
    for name in "SIGINT", "SIGQUIT", "SIGHUP", "SIGPIPE", "SIGTSTP":
        signal.signal(getattr(signal, name), signal.SIG_DFL)


class Terminal:
    """Use it in a `with` block, which ends the program's whole process group."""

    def __init__(
        self, argv: list[str], env: Mapping[str, str], folder: Path, size: Size = DEFAULT_SIZE
    ) -> None:
        self.child = pexpect.spawn(
            argv[0],
            argv[1:],
            env=dict(env),
            cwd=str(folder),
            dimensions=size[::-1],
            preexec_fn=default_signals,
        )
        self.process = self.child.ptyproc  # type: ignore[attr-defined]  # not in pexpect's stubs
        self.child.delaybeforesend = None  # pexpect would sleep 50 ms before each answer
        self.process.delayafterclose = 0  # and 100 ms at the end
        self.pid: int = self.process.pid
        self.echoing = True

    def __enter__(self) -> Terminal:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self.hang_up()
        self.status()
        self.child.close()

    def hang_up(self) -> None:
        self.process.fileobj.close()

    def read(self, patience: float = PATIENCE) -> bytes | None:
        """The next output: b"" at its end, or None if there was none in time.

        pexpect's own read would wait for ever for a program that closes its
        terminal and carries on, so this one goes to the descriptor.
        """
        deadline = time.monotonic() + patience
        while True:
            # A child that the program leaves behind holds the terminal open, so look up often.
            wait = min(max(deadline - time.monotonic(), 0), 0.1)
            if self.has_output(wait):
                try:
                    return os.read(self.child.child_fd, 4096)
                except OSError:  # how Linux says that the other side is closed
                    return b""
            if not self.child.isalive() and not self.has_output(0):
                return b""
            if time.monotonic() >= deadline:
                return None

    def has_output(self, wait: float) -> bool:
        return bool(select.select([self.child.child_fd], [], [], wait)[0])

    def press(self, keys: str) -> None:
        with suppress(OSError):  # the program has gone, as the next read will show
            self.child.send(keys.encode())

    def type_line(self, text: str) -> None:
        if not self.echoing:
            self.child.setecho(True)
            self.echoing = True
        self.press(text + "\n")

    def press_control(self, key: str) -> None:
        """Ctrl-C or Ctrl-D at a prompt, unechoed: their echo would race with the reply."""
        wait_until(lambda: not is_busy(self.pid))
        self.child.setecho(False)
        self.echoing = False
        self.press(key)

    def status(self, patience: float = PATIENCE) -> int | None:
        """The exit status as a shell reports it, or None if the program is still running."""
        if not wait_until(lambda: not self.child.isalive(), patience):
            return None
        killer = self.child.signalstatus
        return 128 + killer if killer else self.child.exitstatus
