"""Ways to run a game that the test modules share."""

import io
import os
import shutil
import subprocess
import sys
import time
import traceback
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

import darkroom
from referee.command.check import run as run_the_referee
from referee.confinement import bubblewrap, landlocked
from referee.confinement.rights import Enforcer, best_enforcer
from referee.confinement.variables import python
from referee.submissions import clock
from tools.checkout import ROOT, launch

# Submissions run on this Python, whose start-up no package of the user's slows.
PATH = os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

PATIENCE = 300  # seconds; only a failure waits so long, however busy the machine is
EXAMPLE_ROOM = "#########\n#S.W..#E#\n#.#.T...#\n#...P...#\n#########\n"
# The first target of `RWXGame.py --seed 1`, by the formula in docs/decisions.md.
TARGET = "187"
# Submissions are confined, as they are for a user, on any system that can do it.
IF_NEED_BE = ["--unconfined"] if best_enforcer() is Enforcer.NONE else []


class Result(NamedTuple):
    status: int
    out: str
    err: str


def after(moves, room=EXAMPLE_ROOM, air=120):
    """A game of Dark Room. Tests ask it for its words, which the transcripts and models pin."""
    game = darkroom.Game(darkroom.parse_room(room.encode()))
    game.air_left = air
    for move in darkroom.parse_moves(moves):
        game.make(move)
    return game


def typed(*answers):
    return "".join(f"{answer}\n" for answer in answers).encode()


def in_process(game, options, keys=b"", main="main"):
    """Run a game's module on these bytes. Much quicker than a child process."""
    streams = [
        io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="\n") for data in (keys, b"", b"")
    ]
    stdin, stdout, stderr = streams
    argv = [game.__name__, *map(str, options)]
    with mock.patch.multiple(sys, argv=argv, stdin=stdin, stdout=stdout, stderr=stderr):
        try:
            status = getattr(game, main)()
        except SystemExit as stop:
            status = stop.code or 0
    return Result(status, *(stream.detach().getvalue().decode() for stream in (stdout, stderr)))


def in_shell(command, line):
    """The arguments and environment to run a game as GAME in a line of shell."""
    argv, env = launch(command)
    if "ulimit -f" in line:  # coverage could not save its data, and would say so
        env = {name: value for name, value in env.items() if not name.startswith("COVERAGE_")}
    script = line.replace("GAME", '"$@"')
    return ["/bin/sh", "-c", script, "sh", *argv], {**env, "PATH": os.environ["PATH"]}


def as_child(command, folder, keys=b"", shell="exec GAME", **streams):
    """Run a game as a child process on pipes."""
    argv, env = in_shell(command, shell)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    done = subprocess.run(argv, env=env, cwd=folder, input=keys, timeout=PATIENCE, **streams)
    return Result(done.returncode, (done.stdout or b"").decode(), done.stderr.decode())


def read_until(terminal, text):
    """A terminal's output up to some text, or to its end if the text is None."""
    output = b""
    while text is None or text.encode() not in output:
        data = terminal.read(PATIENCE)
        if text is None and data == b"":
            break
        assert data, f"{text!r} did not come after {output!r}"
        output += data
    return output.decode(errors="replace").replace("\r\n", "\n")


def make_command(*arguments, folder=ROOT):
    """Call make as a user would, but on the environment that is running these tests."""
    ready = ["-o", "venv", f"VENV={sys.prefix}"]
    env = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    return ["make", "-s", "-C", str(folder), *ready, *arguments], {**env, "LANG": "C.UTF-8"}


def make(*arguments, folder=ROOT, keys=b""):
    argv, env = make_command(*arguments, folder=folder)
    done = subprocess.run(argv, env=env, input=keys, capture_output=True, timeout=PATIENCE)
    return Result(done.returncode, done.stdout.decode(), done.stderr.decode())


def copy_project(folder):
    """Enough of a checkout for make to work in, with no transcripts."""
    for name in "programs", "archive", "referee", "tools":
        shutil.copytree(ROOT / name, folder / name)
    for name in "Makefile", "requirements-dev.txt", "pyproject.toml", "conftest.py", "README.md":
        shutil.copy(ROOT / name, folder)
    (folder / "transcripts").mkdir()
    return folder


def is_gone(pid):
    """Whether a process has ended, even if nobody has collected it yet."""
    try:
        os.kill(pid, 0)
        return Path("/proc/self").exists() and ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return True


def files_in(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {str(f.relative_to(folder)): f.read_bytes().decode(errors="replace") for f in files}


def referee_command(*arguments, **variables):
    env = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    env.update(PYTHONPATH=str(ROOT), LANG="C.UTF-8", TERM="xterm")
    env.update(PYTHONDONTWRITEBYTECODE="1")  # under `ulimit -f`, a cache would be left cut short
    action, *rest = map(str, arguments)
    limit = [f"--time-limit={PATIENCE}", *IF_NEED_BE] if action == "check" else []
    argv = [sys.executable, "-m", "referee", action, *limit, *rest]
    return argv, {**env, **{name: str(value) for name, value in variables.items()}}


def referee(*arguments, folder, keys=b"", **variables):
    """The command, in a fork of this process, which spares it the time of its imports."""
    argv, env = referee_command(*arguments, **variables)
    with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
        stdin.write(keys)
        stdin.seek(0)
        if (pid := os.fork()) == 0:
            become_the_referee(argv[2:], env, folder, [stdin, stdout, stderr])
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        out, err = (os.pread(file.fileno(), 1 << 20, 0).decode() for file in (stdout, stderr))
    return Result(status, out, err)


def become_the_referee(argv, env, folder, files):
    status = 99
    try:
        for number, file in enumerate(files):
            os.dup2(file.fileno(), number)
        sys.stdin, sys.stdout, sys.stderr = (os.fdopen(n, mode) for n, mode in enumerate("rww"))
        os.environ.clear()
        os.environ.update(env)
        time.tzset()
        os.chdir(folder)
        if env["PATH"] != PATH:
            python.cache_clear()
        status = run_the_referee(argv[1:])
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


def write_files(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return folder


def with_tool(folder, name, script):
    """Put a shell script in a folder, and return a PATH on which it comes first."""
    (write_files(folder, {name: f"#!/bin/sh\n{script}"}) / name).chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


def needs(*tools):
    missing = [tool for tool in tools if not shutil.which(tool)]
    return pytest.mark.skipif(bool(missing), reason=f"{' and '.join(missing)} is not installed")


needs_faketime = pytest.mark.skipif(not clock.library(), reason="faketime is not installed")
needs_sandbox = pytest.mark.skipif(
    bool(bubblewrap.why_unusable()), reason="bubblewrap is not usable"
)
can_confine = pytest.mark.skipif(bool(IF_NEED_BE), reason="there is no Landlock or bubblewrap")
needs_landlock = pytest.mark.skipif(not landlocked.version(), reason="the kernel has no Landlock")

LONG_RUN = int(os.environ.get("FUZZ_EXAMPLES", 0))
MANY = settings(
    max_examples=LONG_RUN or 25,
    derandomize=not LONG_RUN,
    database=None,
    deadline=None,
    print_blob=True,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.data_too_large],
)
FEW = settings(MANY, max_examples=MANY.max_examples // 5)  # for child processes
