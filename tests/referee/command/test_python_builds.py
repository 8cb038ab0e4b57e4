"""The referee works on a Python that was built without its optional parts."""

import subprocess
import tarfile

import pytest

from helpers import needs_sandbox, referee_command, with_tool, write_files
from referee.confinement.rights import Enforcer, best_enforcer

CASE = "It is stopped.\n== run a.py\n== dialogue\n2\n== status 0\n"
STOPPED = "try: open({!r}); print(0)\nexcept OSError: print(2)"
LACKING = """\
import os, sys
for name in {!r}:
    if name.startswith("os."):
        vars(os).pop(name[3:], None)
    else:
        sys.modules[name] = None
from referee.__main__ import main
sys.exit(main())"""


@pytest.fixture
def check(tmp_path):
    program = STOPPED.format(str(tmp_path / "ex/two.txt"))
    write_files(tmp_path, {"ex/two.txt": CASE, "a.py": program, "b.py": program})

    def checked(lacking, *names, **variables):
        argv, env = referee_command("check", "ex", *names, **variables)
        argv[1:3] = "-c", LACKING.format(lacking)
        return subprocess.run(argv, env=env, cwd=tmp_path, capture_output=True, text=True)

    return checked


@pytest.mark.skipif(best_enforcer() is Enforcer.NONE, reason="there is no Landlock or bubblewrap")
@pytest.mark.parametrize(
    "lacking",
    [
        ["os.memfd_create", "os.sched_getaffinity", "lzma", "bz2", "multiprocessing.synchronize"],
        pytest.param(["os.O_TMPFILE"], marks=needs_sandbox),
        pytest.param(["os.O_PATH"], marks=needs_sandbox),
        pytest.param(["ctypes", "_ctypes"], marks=needs_sandbox),
    ],
    ids=lambda lacking: lacking[0],
)
def test_a_class_is_still_marked_and_confined(check, lacking):
    done = check(lacking, "a.py", "b.py")
    assert (done.returncode, done.stderr) == (0, "")


def test_with_no_probe_that_can_run_check_is_refused_in_one_line(check, tmp_path, monkeypatch):
    monkeypatch.setattr("helpers.IF_NEED_BE", [])
    with_tool(tmp_path / "bin", "bwrap", "")
    (tmp_path / "bin/bwrap").write_bytes(b"\0no program")
    done = check(["ctypes", "_ctypes"], "a.py", PATH=tmp_path / "bin")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "--unconfined" in done.stderr


@pytest.mark.parametrize(("module", "kind"), [("lzma", "xz"), ("bz2", "bz2")])
def test_an_archive_that_this_python_cannot_open_is_not_checked(check, tmp_path, module, kind):
    pytest.importorskip(module)
    with tarfile.open(tmp_path / f"a.tar.{kind}", f"w:{kind}") as archive:
        archive.add(tmp_path / "a.py", "a.py")
    done = check([module], f"a.tar.{kind}")
    assert done.returncode == 3 and "cannot open this kind of archive" in done.stdout
