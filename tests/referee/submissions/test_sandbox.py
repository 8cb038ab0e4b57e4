"""--sandbox, on files and a loopback server of the test's own. Each escape works without it."""

import os
import socket
import sys
import venv
from tempfile import TemporaryDirectory

import pytest

from helpers import needs, needs_faketime, needs_sandbox, read_until, referee, write_files
from referee.submissions import clock, sandbox
from referee.submissions.build import NotBuilt, Setup, unpacked
from referee.submissions.program import users_environment
from tools.checkout import ROOT, TRANSCRIPTS

ATTEMPT = """\
import os, socket, time
try:
    {}
    print("done")
except OSError:
    print("refused")
"""


def attempt(folder, statement, is_sandboxed, python=sys.executable, rate=clock.REAL):
    write_files(folder / "work", {"a.py": ATTEMPT.format(statement)})
    setup = Setup(f"'{python}' -S a.py", is_sandboxed=is_sandboxed)
    with (
        unpacked(folder / "work", setup) as work,
        work.program("").start(users_environment() | clock.settings(rate)) as run,
    ):
        return read_until(run, None).strip()


@pytest.fixture
def outside(tmp_path_factory):
    """A folder that the sandbox does not hide, unless the checkout itself is under /tmp."""
    folder = ROOT / "build" / tmp_path_factory.mktemp(f"outside{os.getpid()}").name
    yield write_files(folder, {"marks": "A"})
    (folder / "marks").unlink()
    folder.rmdir()


@needs_sandbox
def test_the_network_and_other_processes_are_out_of_reach(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"socket.create_connection({server.getsockname()})"
        for statement in connect, f"os.stat('/proc/{os.getpid()}')":
            assert attempt(tmp_path, statement, is_sandboxed=False) == "done"
            assert attempt(tmp_path, statement, is_sandboxed=True) == "refused"


@needs_sandbox
def test_only_its_own_copy_and_a_private_tmp_are_writable(tmp_path, outside):
    for path in outside / "marks", tmp_path / "work/a.py":
        assert attempt(tmp_path, f"open({str(path)!r}, 'a')", is_sandboxed=False) == "done"
        assert attempt(tmp_path, f"open({str(path)!r}, 'a')", is_sandboxed=True) == "refused"
    private = f"/tmp/private-{os.getpid()}"
    assert attempt(tmp_path, f"open('new', 'w'); open('{private}', 'w')", True) == "done"
    assert not os.path.exists(private)


@needs_sandbox
def test_a_program_may_share_memory_with_its_own_children(tmp_path):
    assert attempt(tmp_path, "import multiprocessing; multiprocessing.Lock()", True) == "done"


@needs_sandbox
@needs("gcc")
def test_a_name_with_an_equals_sign_is_started(tmp_path):
    write_files(tmp_path, {"id=7.c": 'int main() { puts("done"); }'})
    with (
        unpacked(tmp_path, Setup(is_sandboxed=True)) as work,
        work.program("").start(users_environment()) as run,
    ):
        assert read_until(run, None) == "done\n"


@needs_sandbox
def test_the_build_is_confined_too(tmp_path, outside):
    setup = Setup("true", f"echo F >'{outside}/marks'", is_sandboxed=True)
    with pytest.raises(NotBuilt), unpacked(tmp_path, setup) as submission:
        submission.program("")
    assert (outside / "marks").read_text() == "A"


@needs_sandbox
@pytest.mark.parametrize("place", ["/tmp", "/dev/shm"])
def test_an_interpreter_in_a_temporary_folder_is_not_hidden(tmp_path, place):
    with TemporaryDirectory(prefix="my env", dir=place) as env:
        venv.create(env, symlinks=True)
        assert attempt(tmp_path, "pass", True, python=f"{env}/bin/python") == "done"


@needs_sandbox
@needs_faketime
def test_the_fast_clock_works_inside(tmp_path):
    assert attempt(tmp_path, "time.sleep(600)", True, rate=clock.FAST) == "done"


@needs_sandbox
def test_ctrl_c_reaches_the_program_and_not_the_sandbox(tmp_path):
    name = "ctrl-c-at-count.txt"
    write_files(tmp_path, {f"case/{name}": (TRANSCRIPTS / "shutbox" / name).read_text()})
    assert referee("check", "case", ROOT / "programs", "--sandbox", folder=tmp_path).status == 0


def test_a_refusal_by_apparmor_comes_with_its_remedy(tmp_path, monkeypatch):
    write_files(tmp_path, {"bwrap": "#!/bin/sh\nexit 1", "switch": "1\n"})
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sandbox, "APPARMOR_SWITCH", str(tmp_path / "switch"))
    assert "sysctl kernel.apparmor_restrict_unprivileged_userns=0" in sandbox.why_unusable()


@pytest.mark.parametrize("files", [{}, {"bwrap": "#!/bin/sh\necho 'no namespaces' >&2; exit 1"}])
def test_without_a_working_sandbox_nothing_runs(tmp_path, files):
    write_files(tmp_path, {"a.py": f"open({str(tmp_path / 'ran')!r}, 'w')", **files})
    for name in files:
        (tmp_path / name).chmod(0o755)
    result = referee("check", "shutbox", "a.py", "--sandbox", folder=tmp_path, PATH=tmp_path)
    assert result.status == 2 and result.err.startswith("referee: --sandbox cannot be had: ")
    assert not (tmp_path / "ran").exists()
