"""The environment of every build and run of a submission."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

LOCALE = "C.UTF-8"  # for all that we start, or Java would print 8100,00 in Germany
# Each of these lists the places where some tool or library is found.
SEARCH_PATHS = (
    *("JAVA_HOME", "CLASSPATH", "NODE_PATH", "PERL5LIB"),
    *("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE"),
    *("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH"),
)
NEVER_INHERITED = {
    *("PYTHONUNBUFFERED", "PYTHONINSPECT"),  # would hide a missing flush, or never exit
    "PYTHONOPTIMIZE",  # would drop its assertions
    *("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"),  # the JVM announces these
    *("FORCE_COLOR", "CLICOLOR_FORCE", "NO_COLOR", "COLUMNS", "LINES"),  # it has its own terminal
    *("MAKEFLAGS", "MAKELEVEL", "PWD", "PYTEST_CURRENT_TEST"),  # describe our own caller
}
# Python's caches, warnings and coloured tracebacks are not the program's doing.
QUIET_PYTHON = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONWARNINGS": "ignore", "PYTHON_COLORS": "0"}
FIXED_ORDER = {"PYTHONHASHSEED": "0", "PERL_HASH_SEED": "0"}  # of sets, and of hashes
PLAIN_TERMINAL = {"TERM": "dumb", "NO_COLOR": "1"}  # on which libraries print no control codes


def tool_variables() -> dict[str, str]:
    """All that a confined program is told: where its tools and libraries are."""
    paths = {name: absolute(os.environ[name]) for name in SEARCH_PATHS if name in os.environ}
    return {**paths, **QUIET_PYTHON, "PATH": search_path(), "LANG": LOCALE}


def all_variables() -> dict[str, str]:
    """The variables for --unconfined: nearly all of the user's, and those for the tools."""
    names = (name for name in os.environ.keys() - NEVER_INHERITED if name[:3] != "LC_")
    return {name: os.environ[name] for name in names if name != "LANGUAGE"} | tool_variables()


def absolute(search_path: str) -> str:
    """A search path that holds in another folder. A "." still means the program's own."""
    places = search_path.split(os.pathsep)
    return os.pathsep.join(os.path.abspath(p) if p.strip("./") else p for p in places)


def search_path() -> str:
    """The user's PATH, with the real python3 ahead of a version manager's slow shim."""
    path = absolute(os.environ.get("PATH", os.defpath))
    if Path(shutil.which("python3") or "").parent.name == "shims":
        return os.path.dirname(python()) + os.pathsep + path
    return path


@cache
def python() -> str:
    """The path of the user's real python3, since a version manager's shim is slow to start."""
    return answer_to(["python3", "-I", "-c", "import sys; print(sys.executable)"]) or sys.executable


def answer_to(command: Sequence[str]) -> str:
    """What one of the user's tools prints, or "" if it fails."""
    with suppress(OSError, subprocess.SubprocessError):
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=30
        )
        return os.fsdecode(done.stdout).strip()
    return ""
