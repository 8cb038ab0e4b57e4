"""The pexpect driver: one program on one pseudo-terminal. Everything that runs one shares it."""

from __future__ import annotations

import io
import os
import re
import resource
import select
import signal
import termios
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pexpect

from referee.terminal import processes
from referee.terminal.stopping import checkpoint

PATIENCE = 10.0  # seconds; only a failure ever waits this long
GLANCE = 0.3  # seconds in which an idle program would have done its next thing
Size = tuple[int, int]  # columns and rows
DEFAULT_SIZE = (80, 24)
MOST_OPEN_FILES = 4096
LARGEST_WRITE = 500 * 10**6  # bytes in a file that a program writes
END_MARK = b"\0\6\0\5\0\6"  # no program prints this, and a terminal passes it on unchanged


def wait_until(condition: Callable[[], object], patience: float = PATIENCE) -> bool:
    """Poll for something that the system offers no way to wait for."""
    start = time.monotonic()
    while not condition():
        checkpoint()
        if (waited := time.monotonic() - start) > patience:
            return False
        time.sleep(min(0.0005 + waited / 10, 0.01))
    return True


def default_signals() -> None:
    """Reset the signals, or a child would inherit those that we ignore or hold, such as Ctrl-C."""
    for name in "SIGINT", "SIGQUIT", "SIGHUP", "SIGPIPE", "SIGTSTP":
        signal.signal(getattr(signal, name), signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])


def limit_open_files() -> None:
    """Lower the limit, since ptyprocess closes every possible descriptor before each start."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if not 0 <= soft <= MOST_OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (MOST_OPEN_FILES, hard))


def as_text(data: bytes) -> str:
    return data.replace(b"\r\n", b"\n").decode(errors="backslashreplace")


def as_sent(text: str) -> bytes:
    """The bytes that a terminal sends the referee when a program prints this text."""
    return text.replace("\n", "\r\n").encode()


class BeforeExec(NamedTuple):
    """A call that a child makes just before its program starts, and the descriptors it needs."""

    call: Callable[[], None] = lambda: None
    descriptors: Sequence[int] = ()


NOTHING_BEFORE_EXEC = BeforeExec()


class Child(pexpect.spawn):  # type: ignore[type-arg]  # it is generic in the stubs alone
    """A pexpect child that keeps some descriptors open until its program starts."""

    def __init__(self, kept: Sequence[int], *arguments: Any, **options: Any) -> None:
        self.kept = kept
        super().__init__(*arguments, **options)

    def _spawnpty(self, args: list[str], **options: Any) -> Any:
        return super()._spawnpty(args, pass_fds=self.kept, **options)  # type: ignore[misc]


class Terminal:
    """A running program and its terminal. Leaving the `with` block kills its process group."""

    def __init__(
        self,
        argv: list[str],
        env: Mapping[str, str],
        folder: Path,
        size: Size = DEFAULT_SIZE,
        before_exec: BeforeExec = NOTHING_BEFORE_EXEC,
    ) -> None:
        def prepare() -> None:
            # Not pexpect's `cwd`: if that fails, the fork carries on as a second copy of us.
            os.chdir(folder)
            default_signals()
            with suppress(OSError):  # or each of the fast clock's sleeps would be rounded up
                Path("/proc/self/timerslack_ns").write_bytes(b"1")
            for limit, most in (resource.RLIMIT_CORE, 0), (resource.RLIMIT_FSIZE, LARGEST_WRITE):
                if not 0 <= resource.getrlimit(limit)[0] <= most:
                    resource.setrlimit(limit, (most, most))
            before_exec.call()

        limit_open_files()
        # With no arguments, pexpect would split the program's name at its spaces.
        name = argv[0] if argv[1:] else re.sub(r"\W", r"\\\g<0>", argv[0])
        options = {"env": dict(env), "dimensions": size[::-1], "preexec_fn": prepare}
        try:
            self.child = Child(before_exec.descriptors, name, argv[1:], **options)
        except pexpect.ExceptionPexpect:
            raise FileNotFoundError(2, "It is missing, or not executable", argv[0]) from None
        self.process = self.child.ptyproc  # type: ignore[attr-defined]  # not in pexpect's stubs
        self.process.delayafterclose = 0  # pexpect would sleep 100 ms at the end
        self.pid: int = self.process.pid
        self.fd = self.child.child_fd
        os.set_blocking(self.fd, False)  # a program that never reads must not stop our typing
        about = processes.contents(f"/proc/self/fdinfo/{self.fd}")
        index = re.search(rb"tty-index:\s*(\d+)", about)
        self.device = b"/dev/pts/" + index[1] if index else b""
        self.late_output = b""  # taken from the terminal, but not yet read by the caller
        # What to do when another descriptor is ready. It is closed once that returns False.
        self.served: dict[int, Callable[[], bool]] = {}
        self.is_wrapped = False  # in something that reports a signal as an exit status
        self.muted = False  # whether we have turned the echo off
        self.prompt = b""  # the unfinished line of the last reply
        self.echo: bytes | None = None  # of the last answer
        self.echoes_itself = False  # or not at all: the program has turned the terminal's off

    def __enter__(self) -> Terminal:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self.hang_up()
        self.child.wait()
        self.child.close()
        while self.served:
            os.close(self.served.popitem()[0])

    def hang_up(self) -> None:
        self.process.fileobj.close()

    # --- Reading ---

    def read(self, patience: float = PATIENCE) -> bytes | None:
        """The next output: b"" at its end, or None if there was none in time.

        pexpect's own read would wait for ever for a program that closes its
        terminal and carries on, so this one goes to the descriptor.
        """
        deadline = time.monotonic() + patience
        while not self.late_output:
            checkpoint()
            # A child that the program leaves behind holds the terminal open, so look up often.
            if self.has_output(min(max(deadline - time.monotonic(), 0), 0.1)):
                try:
                    return os.read(self.fd, 4096)
                except BlockingIOError:
                    continue
                except OSError:  # how Linux says that the other side is closed
                    self.fetch_late_output()
                    break
            if not self.child.isalive():
                if self.has_delivered_all():
                    break
            elif time.monotonic() >= deadline:
                return None
        output, self.late_output = self.late_output, b""
        return output

    def has_output(self, wait: float) -> bool:
        deadline = time.monotonic() + wait
        while True:
            ready = select.select([self.fd, *self.served], [], [], wait)[0]
            for other in self.served.keys() & ready:
                if not self.served[other]():
                    del self.served[other]
                    os.close(other)
            wait = deadline - time.monotonic()
            if self.fd in ready or not ready or wait <= 0:
                return self.fd in ready

    def has_delivered_all(self) -> bool:
        """Whether everything that the program has printed so far has been read."""
        return not (self.has_output(0) or self.fetch_late_output())

    def fetch_late_output(self) -> bytes:
        """Wait for any output that is still on its way, as it can be on a busy host.

        We print a mark on the program's side. Output keeps its order, so whatever the program
        printed earlier arrives before the mark.
        """
        with suppress(OSError), self.far_side() as side:
            is_sent = side.write(END_MARK)
            while is_sent and END_MARK not in self.late_output and self.has_output(PATIENCE):
                self.late_output += os.read(self.fd, 4096)
        self.late_output = self.late_output.replace(END_MARK, b"")
        return self.late_output

    def is_reading(self) -> bool:
        """Whether some thread of the program is in a read of the terminal.

        Linux lets one reader at a terminal at a time, so a read of no bytes is turned
        away just when the program is in a read. One that polls, as Node does, is missed.
        """
        with suppress(OSError), self.far_side() as side:
            return side.read(0) is None
        return False

    def far_side(self) -> io.FileIO:
        """The program's side of the terminal."""
        return io.FileIO(os.open(self.device, os.O_RDWR | os.O_NONBLOCK | os.O_NOCTTY), "r+")

    def is_busy(self) -> bool:
        return processes.is_busy(self.pid)

    def states(self) -> set[processes.State]:
        """What the program's threads are doing."""
        try:
            device = os.stat(self.device)
        except OSError:  # not Linux
            return {processes.State.POLLING}
        return processes.states(self.pid, device)

    @property
    def owes_an_echo(self) -> bool:
        """Whether the reply to the last answer must start with the terminal's echo of it."""
        return self.echo is not None and not self.echoes_itself

    def without_echo(self, output: bytes) -> bytes:
        if self.echo is None:
            return output
        line, end, rest = output.partition(b"\n")
        shown = line.rstrip(b"\r")
        is_echo = shown == self.echo if end else self.echo.startswith(shown)
        if self.echoes_itself and self.echo:
            # It may show just the line end, or draw the whole line again after each key.
            is_redrawn = bool(self.prompt) and self.prompt + self.echo[:1] in shown
            is_echo = is_echo or is_redrawn or not shown
        return rest if is_echo else output

    def status(self, patience: float = PATIENCE) -> int | None:
        """The exit status as a shell reports it, or None if the program is still running."""

        def has_ended() -> bool:
            if self.served:  # it may have closed its terminal, and still wait for us
                self.has_output(0)
            return not self.child.isalive()

        if not wait_until(has_ended, patience):
            return None
        killer = self.child.signalstatus
        return 128 + killer if killer else self.child.exitstatus

    @property
    def was_killed(self) -> bool:
        """Whether a signal ended the program. If it is wrapped, only its status can tell."""
        is_a_signal = (self.child.exitstatus or 0) - 128 in signal.valid_signals()
        return bool(self.child.signalstatus) or (self.is_wrapped and is_a_signal)

    # --- Typing ---

    def press(self, keys: str | bytes) -> None:
        with suppress(OSError):  # the program has gone, as the next read will show
            os.write(self.fd, keys.encode() if isinstance(keys, str) else keys)

    def type_line(self, text: str) -> None:
        self.mute(False)
        modes = termios.tcgetattr(self.fd)[3]
        self.echo = text.replace("\x1b", "^[").encode()
        self.echoes_itself = not modes & termios.ECHO
        if modes & termios.ICANON:
            self.press(text + "\n")
        elif self.is_reading():
            # A program that reads key by key may throw away what was typed ahead.
            for key in text + "\r":
                wait_until(lambda: not self.is_busy())
                self.press(key)
                self.deliver_keys()
        else:
            self.press(text + "\r")

    def deliver_keys(self) -> None:
        """Make Linux pass the typed keys on now. It would otherwise take its own time."""
        with suppress(OSError), self.far_side() as side:
            select.select([side], [], [], 0)

    def press_control(self, key: str) -> None:
        """Press Ctrl-C or Ctrl-D at a prompt. The echo is off, or it would race the reply."""
        wait_until(lambda: self.is_reading() or not self.is_busy())
        if self.child.getecho():
            self.mute(True)
        self.echo = None
        self.press(key)

    def mute(self, muted: bool) -> None:
        if muted != self.muted:
            self.child.setecho(not muted)
            self.muted = muted
