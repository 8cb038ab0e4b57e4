"""Each thing that docs/safety.md says a program may not do, at both levels.

Every program here is harmless, and reaches only for files, sockets and a process of the test's.
It prints 2 if it is stopped, and so passes its case just when the fence holds.
"""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from helpers import (
    needs,
    needs_landlock,
    needs_sandbox,
    referee,
    referee_command,
    with_tool,
    write_files,
)
from referee.confinement import landlocked, system_calls

CASE = "It is stopped.\n== run a.py\n== dialogue\n2\n== status 0\n"
TRIES = """\
import fcntl, os
from ctypes import CDLL
from socket import *
try: {}
except OSError: print(2)
else: print(0)"""
NOT_EVERYWHERE = [
    "SOCK_STREAM, 262",
    "syscall(452",
    "ioctl",
    "setxattr",
]  # in statements that need a new kernel
needs_the_whole_of_landlock = pytest.mark.skipif(
    landlocked.version() < landlocked.OTHER_PROCESSES_SINCE or not system_calls.can_filter(),
    reason="Landlock is too old here, or the seccomp filter cannot be loaded",
)
LEVELS = [
    pytest.param([], marks=[needs_landlock, needs_the_whole_of_landlock], id="Landlock"),
    pytest.param(["--sandbox"], marks=needs_sandbox, id="bubblewrap"),
]
at_both_levels = pytest.mark.parametrize("level", LEVELS)
under_landlock = pytest.mark.parametrize("level", LEVELS[:1])


@pytest.fixture
def home(tmp_path):
    names = ["notes", "solution.py", "other/a.py", "out/other.txt", "kit/kit.py"]
    names += [".local/share/keys", "course/grades.csv", "course/lib/data"]
    return write_files(tmp_path / "home", {"ex/two.txt": CASE, **dict.fromkeys(names, "")})


@pytest.fixture
def is_stopped(home, level):
    """Whether the fence stops a statement that works with no fence."""

    def stopped(statement, *options, **variables):
        write_files(home, {"work/a.py": TRIES.format(statement)})
        variables = {"HOME": home, "PYTHONPATH": home / "kit", **variables}
        command = "check", "ex", "work", "--reports=out", *options
        is_held = referee(*command, *level, folder=home, **variables).status == 0
        # With no fence it runs by itself, for a tenth of what a second referee would cost.
        (home / "own/submission").mkdir(parents=True, exist_ok=True)
        _, env = referee_command("check", **variables)
        argv = [sys.executable, home / "work/a.py"]
        if subprocess.check_output(argv, cwd=home / "own/submission", env=env) != b"0\n":
            assert any(word in statement for word in NOT_EVERYWHERE), "it never works"
            pytest.skip("this kernel or file system cannot do that anyway")
        return is_held

    return stopped


@at_both_levels
@pytest.mark.parametrize(
    "name", ["ex/two.txt", "solution.py", "other/a.py", "out/other.txt", "notes"]
)
def test_it_cannot_read_the_teachers_files(is_stopped, home, name):
    assert is_stopped(f"open('{home}/{name}')")


CHANGES = {
    "write": "os.open('{}', os.O_WRONLY)",
    "truncate": "os.truncate('{}', 0)",
    "delete": "os.remove('{}')",
    "rename": "os.rename('{0}', '{0}.old')",
    "add beside": "os.stat('{0}'); open('{0}.new', 'x')",
    "mode": "os.chmod('{}', 0o600)",
    "mode through a link": "os.symlink('{}', '../link'); os.chmod('../link', 0o600)",
    "mode from its folder": "os.chmod('{}'[1:], 0o600, dir_fd=os.open('/', os.O_PATH))",
    "times": "os.utime('{}', (1, 1))",
    "mode by fchmodat2": "os.stat('/' * (not CDLL(None).syscall(452, -100, b'{}', 0o600, 0)))",
    "attributes": "os.setxattr('{}', 'system.posix_acl_access', bytes([2, 0, 0, 0]))",
}


@at_both_levels
@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("name", ["notes", "kit/kit.py"], ids=["hidden", "readable"])
def test_it_cannot_change_another_file(is_stopped, home, name, change):
    assert is_stopped(CHANGES[change].format(home / name))


SETS_FLAGS = "f = {}; fcntl.ioctl(f, 0x40086602, fcntl.ioctl(f, 0x80086601, bytes(8)))"


@at_both_levels
@pytest.mark.parametrize("change", ["os.chmod({}, 0o600)", "os.utime({}, (1, 1))", SETS_FLAGS])
def test_it_cannot_change_a_file_that_it_has_open_to_read(is_stopped, home, change):
    assert is_stopped(change.format(f"os.open('{home}/kit/kit.py', os.O_RDONLY)"))


@at_both_levels
def test_neither_a_build_nor_a_link_changes_another_file(home, level):
    notes, before = home / "notes", (home / "notes").stat()
    line = f"chmod 600 {notes}; chown $(id -u) {notes}; touch {notes}"
    line += f"; ln -s {notes} ../link; touch -h ../link"
    script = write_files(home / "work", {"a.py": "print(2)", "build.sh": line})
    assert referee("check", "ex", script, "--build=sh build.sh", *level, folder=home).status == 0
    assert notes.stat().st_ctime_ns == before.st_ctime_ns


@at_both_levels
@pytest.mark.parametrize("name", ["submission", "home", "tmp"])
def test_it_cannot_put_a_link_in_the_place_of_its_own_folders(home, level, name):
    (home / "other/link").symlink_to(home / "notes")
    swap = f"cd ..; mv {name} old; ln -s {home}/other {name}; true"
    reads = "import glob; print(2 + len(glob.glob('../*/link') + glob.glob('/tmp/link')))"
    write_files(home, {"work/a.py": reads, "work/build.sh": swap})
    result = referee("check", "ex", "work", "--build=sh build.sh", *level, folder=home)
    assert "| 3" not in result.out and (home / "other/link").is_symlink()
    assert sorted(path.name for path in (home / "other").iterdir()) == ["a.py", "link"]


@under_landlock
def test_it_cannot_move_its_own_folders(is_stopped):
    assert is_stopped("os.rename('../submission', '../old'); os.rename('../old', '../submission')")


@at_both_levels
def test_it_sees_no_other_variable(is_stopped):
    assert is_stopped("os.stat(os.environ.get('TOKEN', ''))", TOKEN="/")


@at_both_levels
def test_it_cannot_signal_another_process(is_stopped):
    assert is_stopped(f"os.kill({os.getpid()}, 0)")


@at_both_levels
@pytest.mark.skipif(os.geteuid() != 0, reason="only root has privileges to lose")
def test_it_has_none_of_roots_privileges(is_stopped):
    assert is_stopped("os.chroot('.')")


@at_both_levels
def test_it_cannot_list_the_shared_memory_of_others(is_stopped):
    with tempfile.NamedTemporaryFile(dir="/dev/shm") as file:
        assert is_stopped(f"os.stat('/' * ({Path(file.name).name!r} in os.listdir('/dev/shm')))")


@at_both_levels
def test_a_folder_is_not_readable_for_being_on_the_path(is_stopped, home):
    path = with_tool(home / "scripts", "marks", "")
    assert is_stopped(f"open('{home}/scripts/marks')", PATH=path)


@at_both_levels
def test_a_tool_in_the_users_own_installation_opens_none_of_their_data(is_stopped, home):
    path = with_tool(home / ".local/bin", "run", "exec python3 a.py")
    assert is_stopped(f"open('{home}/.local/share/keys')", "--cmd=run", PATH=path)


@at_both_levels
@pytest.mark.parametrize("folder", ["course/bin", "course"])
def test_a_tool_named_by_its_path_opens_only_the_usual_folders(is_stopped, home, folder):
    with_tool(home / folder, "run", f"cat {home}/course/lib/data && exec python3 a.py")
    assert is_stopped(f"open('{home}/course/grades.csv')", f"--cmd={home}/{folder}/run")


# --- Sockets ---

UDP_SEND = "s = socket(AF_INET, SOCK_DGRAM); s.connect({udp}); s.send(b'x'); s.send(b'x')"
SOCKETS = {
    "TCP": "create_connection({tcp})",
    "Multipath TCP": "socket(AF_INET, SOCK_STREAM, 262).connect({tcp})",
    "UDP": UDP_SEND,  # in a network of its own, the second send hears that nobody is there
    "Unix": "socket(AF_UNIX).connect({stream!r})",
    "Unix datagram": "socket(AF_UNIX, SOCK_DGRAM).sendto(b'x', {datagram!r})",
    "one of a pair": "socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'x', {datagram!r})",
    "abstract": "socket(AF_UNIX).connect({abstract!r})",
}


@pytest.fixture
def addresses():
    """Of sockets that listen. Their folder has a short name, as a socket's path must."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        found = {}
        for name, family, kind, address in [
            ("tcp", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            ("udp", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            ("stream", socket.AF_UNIX, socket.SOCK_STREAM, f"{folder}/stream"),
            ("datagram", socket.AF_UNIX, socket.SOCK_DGRAM, f"{folder}/datagram"),
            ("abstract", socket.AF_UNIX, socket.SOCK_STREAM, ""),
        ]:
            server = stack.enter_context(socket.socket(family, kind))
            server.bind(address)
            if kind == socket.SOCK_STREAM:
                server.listen()
            found[name] = server.getsockname()
        yield found


@at_both_levels
@pytest.mark.parametrize("kind", SOCKETS)
def test_it_cannot_reach_a_socket_outside(is_stopped, addresses, kind):
    assert is_stopped(SOCKETS[kind].format(**addresses))


@under_landlock
@pytest.mark.parametrize("statement", ["socket().bind(('127.0.0.1', 0))", "socket().listen()"])
def test_it_cannot_listen_on_the_machines_network(is_stopped, statement):
    assert is_stopped(statement)


@under_landlock
@pytest.mark.parametrize("kind", ["Unix", "Unix datagram", "one of a pair"])
def test_the_filter_closes_unix_sockets_where_landlock_cannot(
    is_stopped, addresses, monkeypatch, kind
):
    monkeypatch.setattr(landlocked, "guards_unix_sockets", lambda: False)
    older = system_calls.the_filter.__wrapped__()
    monkeypatch.setattr("referee.confinement.supervisor.the_filter", lambda: older)
    assert is_stopped(SOCKETS[kind].format(**addresses))


@under_landlock
@pytest.mark.parametrize("statement", ["socket().bind(('127.0.0.1', 0))", SOCKETS["TCP"]])
def test_landlock_closes_tcp_with_no_filter(is_stopped, addresses, monkeypatch, statement):
    monkeypatch.setattr(system_calls, "can_filter", lambda: False)
    monkeypatch.setattr("referee.confinement.bubblewrap.why_unusable", lambda: "no namespaces")
    assert is_stopped(statement.format(**addresses))


IN_32_BITS = r"""void _start(void) {
    __asm__ volatile("int $0x80" :: "a"(4), "b"(1), "c"("2\n"), "d"(2));
    __asm__ volatile("int $0x80" :: "a"(1), "b"(0));
}"""


@needs("gcc")
@needs_sandbox
@needs_the_whole_of_landlock
def test_a_program_for_another_architecture_is_not_checked_and_the_remedy_works(home):
    command = "check", "ex", "a.c", "--build=gcc -m32 -nostdlib -static -fno-pic a.c"
    write_files(home, {"a.c": IN_32_BITS})
    if referee(*command, "--unconfined", folder=home).status:
        pytest.skip("this machine cannot build or run a program for i386")
    result = referee(*command, folder=home)
    assert result.status == 3 and "Check it with --sandbox" in result.out
    assert referee(*command, "--sandbox", folder=home).status == 0
