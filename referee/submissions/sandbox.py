"""--sandbox: running a command under bubblewrap."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from referee.processes import contents
from referee.submissions.shell import in_shell, line_of

# Other programs keep their sockets in these, and a socket works even where it is read-only.
HIDDEN = ["/tmp", "/run", "/dev/shm"]
APPARMOR_SWITCH = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"  # on from Ubuntu 24.04
APPARMOR_REMEDY = (
    "AppArmor forbids its namespaces, which you can allow until the next boot with:"
    " sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
)


def confined(
    argv: Sequence[str], env: Mapping[str, str], copy: Path, folder: Path
) -> tuple[list[str], dict[str, str]]:
    """The command and variables that run `argv` in `folder`, with only `copy` to write to."""
    options = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    options += ["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"]
    for hidden in filter(os.path.isdir, HIDDEN):
        options += ["--tmpfs", hidden]
    for tool in sorted(set(hidden_tools(argv, env.get("PATH", "")))):
        options += ["--ro-bind-try", tool, tool]
    options += ["--bind", str(copy), str(copy), "--chdir", str(folder)]
    for private in filter(os.path.isdir, ["/dev", "/run"]):
        options += ["--remount-ro", private]
    # The fast clock is for the program, and not for bubblewrap.
    loader = {name: value for name, value in env.items() if name.startswith("LD_")}
    for name, value in {**loader, "TMPDIR": "/tmp"}.items():
        options += ["--setenv", name, value]
    # So is Ctrl-C. The shell is there because env would take a name with = in it for a variable.
    outside = ["/usr/bin/env", "--ignore-signal=INT", str(shutil.which("bwrap")), *options]
    inside = ["/usr/bin/env", "--default-signal=INT", *in_shell('exec "$@"'), "sh"]
    return [*outside, *inside, *argv], {name: env[name] for name in env if name not in loader}


def hidden_tools(argv: Sequence[str], path: str) -> Iterator[str]:
    """The installations, such as /tmp/venv, that the command needs and the sandbox would hide."""
    line = shlex.shlex(line_of(argv), posix=True, punctuation_chars=True)
    line.whitespace_split = True
    words = [*argv, *line]
    tools = [shutil.which(word, path=path) for word in words if not word.startswith(".")]
    for place in map(Path, filter(None, [*path.split(os.pathsep), *tools])):
        for step in [*links_from(place), place.resolve()]:
            home = next((p.parent for p in (step, step.parent) if p.name == "bin"), step)
            for candidate in home, step:
                if any(Path(hidden) in candidate.parents for hidden in HIDDEN):
                    yield str(candidate)
                    break


def links_from(path: Path) -> Iterator[Path]:
    """A path, and each one that its chain of symbolic links passes through."""
    yield path
    if path.is_symlink() and path.exists():
        yield from links_from(Path(os.path.normpath(path.parent / path.readlink())))


def why_unusable() -> str:
    """Why there can be no sandbox here, or "" if there can."""
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed (on Debian: apt-get install bubblewrap)"
    with tempfile.TemporaryDirectory(prefix="referee-") as folder:
        argv, _ = confined(["true"], os.environ, Path(folder), Path(folder))
        trial = subprocess.run(argv, capture_output=True, text=True, errors="replace")
    if not trial.returncode:
        return ""
    remedy = f"; {APPARMOR_REMEDY}" if contents(APPARMOR_SWITCH).strip() == b"1" else ""
    return f"bubblewrap does not work here: {trial.stderr.strip()}{remedy}"
