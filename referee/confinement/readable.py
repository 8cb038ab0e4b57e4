"""The one list of what a confined program may read, beside its own folders."""

import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from referee.confinement.variables import SEARCH_PATHS, answer_to, python, tool_variables

SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/sys", "/nix/store"]
# Where the user's own files lie among the system's, folders of these names are gone into.
MIXED_FOLDERS = {"usr", "local", "share", "bin", "lib", "etc"}
# All that counts of an installation that holds the user's files, or is named by a path.
INSTALLED_PARTS = ["bin", "lib", "lib64", "libexec", "include", "share", "conf", "pyvenv.cfg"]
TOOL_FILES_AT_HOME = [".node_modules", ".tool-versions"]
ASK_PYTHON = "import sys; print(sys.prefix, sys.base_prefix, *sys.path, sep='\\n')"
PATH_IN_A_WORD = re.compile(r"(?:^(?:-\w)?|[:=,])(/[^:=,*]*)")  # as in -I/a or -cp /a.jar:/b.jar
# These lead to the streams of whichever process opens them, and so must not be looked up here.
OWN_STREAM = re.compile(r"/dev/(?:std(?:in|out|err)|fd)\b|/proc/(?:thread-)?self\b")


class Private:
    """The user's own places. No folder that holds one of them is ever readable as a whole."""

    def __init__(self, named: Iterable[Path]) -> None:
        home = os.path.expanduser("~")
        always = home, f"{home}/.local/share", os.curdir, tempfile.gettempdir()
        places = {Path(os.path.realpath(place)) for place in (*always, *map(str, named))}
        self.holders = {folder for place in places for folder in (place, *place.parents)}

    def is_held_by(self, folder: Path) -> bool:
        return Path(os.path.realpath(folder)) in self.holders


def readable(tools: Iterable[str], lines: Iterable[str], private: Private) -> list[Path]:
    """The system's folders, these tools with their packages, and whatever the lines name.

    The lines are the user's own, from --cmd and --build.
    """
    words = [word for line in lines for word in words_of(line)]
    variables = tool_variables()
    searched = (variables.get(name, "").split(os.pathsep) for name in SEARCH_PATHS)
    places = [place.rstrip("*") for path in searched for place in path]
    places += [place for word in words for place in PATH_IN_A_WORD.findall(word)]
    places = [place for place in places if not OWN_STREAM.match(place)]
    places += [os.path.expanduser(f"~/{name}") for name in TOOL_FILES_AT_HOME]
    found = {shutil.which(name, path=variables["PATH"]) for name in [python(), *tools, *words]}
    for tool in found:
        if tool and os.path.isabs(tool):
            places += installations_of(tool, is_named_by_path=tool in words)
    installed = (parts_of(Path(place), private) for place in set(places) if os.path.isabs(place))
    system = (without_the_users(Path(folder), private) for folder in SYSTEM)
    return outermost(path for paths in (*system, *installed) for path in paths)


def words_of(line: str) -> list[str]:
    words = shlex.shlex(line, posix=True, punctuation_chars=True)
    words.whitespace_split, words.commenters = True, ""
    return [os.path.expanduser(os.path.expandvars(word)) for word in words]


def installations_of(tool: str, is_named_by_path: bool) -> Iterator[str]:
    """The folders in which a tool is installed, and those of each tool that it links to."""
    for step in {*links_from(Path(tool)), Path(tool).resolve()}:
        top = step.parents[1] if step.parent.name in ("bin", "shims") else step.parent
        is_whole = not is_named_by_path or step.parent.name == "shims"  # which runs any version
        yield str(step)
        yield from map(str, [top] if is_whole else usual_parts(top))
    if re.fullmatch(r"python[\d.]*", Path(tool).name):  # only it knows where its packages are
        answer = answer_to([tool, "-c", ASK_PYTHON]).split("\n")
        yield from (str(part) for prefix in answer[:2] for part in usual_parts(Path(prefix)))
        yield from answer[2:]


def usual_parts(installation: Path) -> list[Path]:
    return [installation / name for name in INSTALLED_PARTS]


def links_from(path: Path) -> Iterator[Path]:
    """A path, and each one that its chain of symbolic links passes through."""
    yield path
    if path.is_symlink():
        yield from links_from(Path(os.path.normpath(path.parent.resolve() / path.readlink())))


def parts_of(installation: Path, private: Private) -> list[Path]:
    if not private.is_held_by(installation):
        return [installation]
    return [part for part in usual_parts(installation) if not private.is_held_by(part)]


def without_the_users(folder: Path, private: Private) -> list[Path]:
    """A folder of the system's, less any such as /usr/src where the user's work is kept."""
    if not private.is_held_by(folder):
        return [folder]
    inside = folder.iterdir() if folder.name in MIXED_FOLDERS and folder.is_dir() else []
    return [path for child in inside for path in without_the_users(child, private)]


def outermost(paths: Iterable[Path]) -> list[Path]:
    """The paths that exist, under both their given and real names, less any inside another."""
    present = (path for path in paths if os.path.exists(path))
    named = {Path(name(path)) for path in present for name in (os.path.normpath, os.path.realpath)}
    return sorted(path for path in named if named.isdisjoint(path.parents))
