"""Confining a command with bubblewrap: for --sandbox, and for a kernel with no Landlock."""

import shutil
import signal
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from referee.confinement.variables import python
from referee.terminal.processes import contents

ISOLATED = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
APPARMOR_SWITCH = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"  # on from Ubuntu 24.04
APPARMOR_REMEDY = (
    "AppArmor forbids its namespaces, which you can allow until the next boot with:"
    " sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
)
# Bubblewrap must ignore Ctrl-C, and the program must not. No shell can undo that, so this does.
HEED_SIGNALS = """\
import os, signal, sys
for number in signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ: signal.signal(number, signal.SIG_DFL)
try: os.execvp(sys.argv[1], sys.argv[1:])
except OSError as error: print(sys.argv[1] + ':', error.strerror); sys.exit(127)
"""


def ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def wrapped(
    argv: Sequence[str],
    env: Mapping[str, str],
    folder: Path,
    readable: Iterable[Path],
    own: Path,
    temporary: Path,
) -> tuple[list[str], dict[str, str]]:
    """The command and variables that run `argv` in `folder`. Start it with Ctrl-C ignored."""
    options = [*ISOLATED, "--proc", "/proc", "--dev", "/dev", "--bind", str(temporary), "/tmp"]
    options += ["--tmpfs", "/dev/shm"]
    # It has devices of its own, which a mount for the /dev/null in a line of shell would spoil.
    bound = [path for path in readable if not path.is_char_device()]
    options += [word for path in bound for word in ("--ro-bind-try", str(path), str(path))]
    options += ["--bind", str(own), str(own)]  # as one mount, or no file could be renamed across it
    options += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(folder)]
    # The fast clock is for the program, and not for bubblewrap.
    loader = {name: value for name, value in env.items() if name.startswith("LD_")}
    options += [word for name, value in loader.items() for word in ("--setenv", name, value)]
    command = [str(shutil.which("bwrap")), *options, python(), "-I", "-S", "-c", HEED_SIGNALS]
    return [*command, *argv], {name: env[name] for name in env if name not in loader}


def why_unusable() -> str:
    """Why there can be no sandbox here, or "" if there can."""
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed (on Debian: apt-get install bubblewrap)"
    argv = ["bwrap", *ISOLATED, "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"]
    try:
        trial = subprocess.run([*argv, "/bin/sh", "-c", ":"], capture_output=True, errors="replace")
    except OSError as error:
        return f"bubblewrap cannot be started: {error.strerror}"
    if not trial.returncode:
        return ""
    remedy = f"; {APPARMOR_REMEDY}" if contents(APPARMOR_SWITCH).strip() == b"1" else ""
    return f"bubblewrap does not work here: {trial.stderr.strip()}{remedy}"
