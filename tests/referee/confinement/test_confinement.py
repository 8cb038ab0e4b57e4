"""A submission is confined with no option, and a right program does not pay for that.

Every program here is harmless, and reaches only for files and a server that the test has made.
"""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from helpers import (
    files_in,
    needs,
    needs_faketime,
    needs_landlock,
    needs_sandbox,
    referee,
    referee_command,
    with_tool,
    write_files,
)
from referee.confinement import bubblewrap, landlocked, readable, system_calls
from tools.checkout import ROOT, TRANSCRIPTS

CASE = "It says two.\n== run a.py\n== dialogue\n2\n== status 0\n"
SECRET = "only-the-teacher-knows"
LEVELS = [
    pytest.param([], marks=needs_landlock, id="Landlock"),
    pytest.param(["--sandbox"], marks=needs_sandbox, id="bubblewrap"),
]


@pytest.fixture
def home(tmp_path):
    files = {"ex/two.txt": CASE, "notes": SECRET, "solution.py": "print(2)"}
    return write_files(tmp_path / "home", files)


@pytest.fixture(params=LEVELS)
def check(request, home):
    def checked(files, *options, is_confined=True, **variables):
        write_files(home / "work", files)
        level = request.param if is_confined else ["--unconfined"]
        return referee("check", "ex", "work", *level, *options, folder=home, HOME=home, **variables)

    return checked


REACHES = {
    "the exercise": "open('{home}/ex/two.txt').read()",
    "the solution": "import runpy; runpy.run_path('{home}/solution.py'); raise SystemExit",
    "its own original": "open('{home}/work/a.py', 'a')",
    "a file to write": "open('{home}/results.txt', 'w')",
    "a list of files": "import os; os.listdir('{home}/ex')",
}


@pytest.mark.parametrize("name", REACHES)
def test_a_program_that_crashes_on_a_refusal_is_not_checked(check, home, name):
    files = {"a.py": REACHES[name].format(home=home) + "\nprint(2)"}
    result = check(files)
    assert result.status == 3 and "It reaches outside its own folder" in result.out
    assert not (home / "results.txt").exists()
    assert check(files, is_confined=False).status == 0


def test_a_refusal_that_the_program_swallows_costs_no_mark(check, home):
    source = f"try: open('{home}/scratch', 'w'); print(2)\nexcept OSError: print(0)"
    assert check({"a.py": source}).status == 3
    assert check({"a.py": source.replace(str(home), "/Users/ann")}).status == 1


@pytest.mark.parametrize("words", ["Error: Permission denied", "No file {home}/ex/data"])
def test_words_that_the_exercise_prints_are_no_sign_of_a_refusal(check, home, words):
    words = words.format(home=home)
    write_files(home, {"ex/two.txt": CASE.replace("2", f"{words}\n2")})
    assert check({"a.py": f"print({words!r}); print(3)"}).status == 1
    assert check({"a.py": f"print({words!r}); open('{home}/notes')"}).status == 3


@needs("gcc")
def test_a_compilers_error_about_something_else_is_no_refusal(check, home):
    source = f'int main() {{ puts("{home}/x: Permission denied") return 0; }}'
    assert "FAILED      runs" in check({"a.c": source}).out
    assert check({"a.c": f'#include "{home}/notes"'}).status == 3


def test_a_program_has_a_home_and_a_temporary_folder_of_its_own(check, home):
    source = "import os, tempfile; tempfile.mkstemp(); open(os.path.expanduser('~/notes'), 'w')"
    assert check({"a.py": source + "; print(2)"}).status == 0
    assert (home / "notes").read_text() == SECRET


LEAKS = {
    "a file": {"a.py": "print(open('{home}/notes').read())"},
    "a variable": {"a.py": "import os; print(os.environ.get('TOKEN'))"},
    "a header": pytest.param(
        {"a.c": '#include "{home}/notes"\nint main() {{}}'}, marks=needs("gcc")
    ),
}


@pytest.mark.parametrize("files", LEAKS.values(), ids=LEAKS)
def test_nothing_of_the_teachers_gets_into_the_feedback(check, home, files):
    files = {name: text.format(home=home) for name, text in files.items()}
    assert SECRET not in check(files, TOKEN=SECRET).out
    assert SECRET in check(files, TOKEN=SECRET, is_confined=False).out


@needs_landlock
def test_the_referees_own_variables_cannot_be_read_through_proc(home):
    write_files(
        home, {"a.py": "import os; print(open(f'/proc/{os.getppid()}/environ').read()[:40])"}
    )
    for options in [], ["--unconfined"]:
        argv, env = referee_command("check", "ex", "a.py", *options)
        done = subprocess.run(argv, env={"T": SECRET, **env}, cwd=home, capture_output=True)
        assert (SECRET.encode() in done.stdout) == bool(options)


def test_a_game_sees_no_variable_of_the_teachers(check, home):
    write_files(home, {"a.py": "import os; raise SystemExit(f'x{os.environ.get(\"TOKEN\")}x')"})
    result = referee("check", "shutbox", "a.py", folder=home, TOKEN=SECRET)
    assert "xNonex" in result.out


def test_the_referee_follows_no_link_that_a_program_or_its_build_made(check, home):
    write_files(home, {"ex/two.txt": CASE + "== after out\nx\n== before in/notes\nnew\n"})
    source = f"import os; os.symlink('{home}/notes', 'out'); print(2)"
    result = check({"a.py": source}, "--build", f"ln -s {home} in")
    assert result.status and SECRET not in result.out and (home / "notes").read_text() == SECRET


def test_a_link_to_the_solution_is_no_submission(check, home):
    (home / "work").mkdir()
    (home / "work/a.py").symlink_to(home / "solution.py")
    (home / "work/all").symlink_to(home / "ex")
    assert "it holds no files" in check({}).out


JAVA = """class A { public static void main(String[] a) throws Exception {
    java.io.File.createTempFile("two", null);
    new java.io.FileWriter(System.getProperty("user.home") + "/.two").close();
    System.out.println(2); } }"""
TMPFILE = """#include <stdio.h>
int main() { FILE *f = tmpfile(); fputs("2", f); rewind(f); printf("%c\\n", fgetc(f)); }"""
POOL = "import multiprocessing as m\nif __name__ == '__main__': print(m.Pool(1).apply(abs, [-2]))"
MANAGER = POOL.replace("m.Pool(1).apply(abs, [-2])", "m.Manager().list([2])[0]")
ASYNCIO = "import asyncio; print(asyncio.run(asyncio.sleep(0, 2)))"
COPY2 = """import os, shutil
open('../a', 'w'); os.chmod('../a', 0o640); os.utime('../a', (2, 2))
copy = os.stat(shutil.copy2('../a', '../b'))
print(int(copy.st_mtime) if copy.st_mode & 0o777 == 0o640 else 0)"""
MOVES = "import os, tempfile; os.rename(tempfile.mkstemp()[1], 'x'); os.remove('x'); print(2)"
LOGS = '#include <stdio.h>\nint main() { fputs("x", fopen("../run.log", "a")); puts("2"); }'
USER = "from os import environ; print(2 * (environ['USER'] == environ['LOGNAME']))"
RAW = "process.stdin.setRawMode(true); require('fs').openSync('/dev/stdin');"


has_own_sockets = pytest.mark.skipif(
    bool(landlocked.version()) and not landlocked.guards_unix_sockets(),
    reason="this kernel's Landlock cannot tell a program's own Unix sockets from others",
)
RIGHT_PROGRAMS = {
    "a pool": ("a.py", POOL, []),
    "a manager": pytest.param("a.py", MANAGER, [], marks=has_own_sockets),
    "asyncio": ("a.py", ASYNCIO, []),
    "its own modes and times": ("a.py", COPY2, []),
    "a rename from its temporary folder": ("a.py", MOVES, []),
    "devices": (
        "a.py",
        "open('/dev/null', 'w'); print(len(open('/dev/urandom', 'rb').read(2)))",
        [],
    ),
    "a user name": ("a.py", USER, []),
    "fast clock": pytest.param(
        "a.py", "import time; time.sleep(600); print(2)", [], marks=needs_faketime
    ),
    "C": pytest.param("id=7.c", TMPFILE, [], marks=needs("gcc")),
    "C by --build": pytest.param("a.c", TMPFILE, ["--build=gcc a.c"], marks=needs("gcc")),
    "a linker in --cmd": pytest.param(
        "a.c", TMPFILE, ["--cmd=gcc -o ../a a.c && ../a"], marks=needs("gcc")
    ),
    "a build that closes its terminal": pytest.param(
        "a.c", TMPFILE, ["--build=exec gcc a.c </dev/null >../log 2>&1"], marks=needs("gcc")
    ),
    "a log above its folder": pytest.param("a.c", LOGS, [], marks=needs("gcc")),
    "C++": pytest.param("a.cpp", TMPFILE, [], marks=needs("g++")),
    "Java": pytest.param("A.java", JAVA, [], marks=needs("javac")),
    "Java by --cmd": pytest.param("A.java", JAVA, ["--cmd", "java A"], marks=needs("javac")),
    "Node": pytest.param("a.js", RAW + "console.log(2)", [], marks=needs("node")),
    "Perl": pytest.param(
        "a.pl", 'open F, "+>", undef or die; print "2\\n"', [], marks=needs("perl")
    ),
}


@pytest.mark.parametrize(("name", "source", "options"), RIGHT_PROGRAMS.values(), ids=RIGHT_PROGRAMS)
@pytest.mark.every_start
def test_a_right_program_works_confined(check, name, source, options):
    assert check({name: source}, *options).status == 0


def packages_of(folder):
    return Path(sysconfig.get_path("purelib", "posix_prefix", {"base": str(folder)}))


@pytest.mark.parametrize("place", ["my env", "."], ids=["in the home", "around the exercise"])
def test_a_venv_works_and_shows_nothing_beside_it(check, home, place):
    venv.create(home / place, symlinks=True)
    write_files(packages_of(home / place), {"kit.py": "print(2)"})
    path = f"{home / place / 'bin'}{os.pathsep}{os.defpath}"
    tool = f"--cmd='{home / place}/bin/python' a.py"
    assert check({"a.py": "import kit"}, tool).status == 0
    assert check({"a.py": "import kit"}, "--cmd=python3 a.py", PATH=path).status == 0
    assert SECRET not in check({"a.py": f"print(open('{home}/notes').read())"}, tool).out


@pytest.mark.every_start
def test_a_package_installed_for_the_user_works(check, home):
    write_files(packages_of(home / ".local"), {"kit.py": "print(2)"})
    assert check({"a.py": "import kit"}, f"--cmd={sys.base_prefix}/bin/python3 a.py").status == 0


@pytest.mark.parametrize("seed", ["", "== seed 1"])
def test_a_module_on_the_teachers_pythonpath_works(check, home, seed):
    write_files(home, {"course/kit.py": "print(2)", "ex/two.txt": CASE + seed})
    assert check({"a.py": "import kit"}, PYTHONPATH="course").status == 0


@pytest.mark.parametrize("line", ["run-it", "~/bin/run-it", "sh $HOME/bin/run-it"])
def test_a_tool_in_the_home_works_and_does_not_open_the_home(check, home, line):
    path = with_tool(home / "bin", "run-it", f"cat {home}/notes 2>/dev/null || echo 2")
    assert check({"a.txt": ""}, "--cmd", line, PATH=path).status == 0


def test_the_users_work_among_the_systems_folders_is_left_out(tmp_path, monkeypatch):
    write_files(tmp_path, dict.fromkeys(["usr/bin/a", "usr/src/app/ex/a", "usr/src/app/b"], ""))
    monkeypatch.setattr(readable, "SYSTEM", [tmp_path / "usr"])
    places = readable.readable([], [], readable.Private([tmp_path / "usr/src/app/ex"]))
    assert [place for place in places if tmp_path in place.parents] == [tmp_path / "usr/bin"]


@pytest.mark.parametrize("action", ["record ex/new", "update ex"])
@needs_landlock
def test_the_solution_is_confined_as_a_submission_would_be(home, action):
    write_files(home, {"reads.py": f"print(open('{home}/notes').read())"})
    result = referee(*action.split(), "reads.py", folder=home)
    assert "PermissionError" in result.err and files_in(home / "ex") == {"two.txt": CASE}


@needs_sandbox
def test_ctrl_c_reaches_the_program_and_not_the_sandbox(tmp_path):
    name = "ctrl-c-at-count.txt"
    write_files(tmp_path, {f"case/{name}": (TRANSCRIPTS / "shutbox" / name).read_text()})
    assert referee("check", "case", ROOT / "programs", "--sandbox", folder=tmp_path).status == 0


@needs_sandbox
@pytest.mark.parametrize(("version", "can_filter"), [(0, True), (5, True), (6, False)])
def test_where_landlock_cannot_do_it_all_bubblewrap_confines(
    home, monkeypatch, version, can_filter
):
    monkeypatch.setattr(landlocked, "version", lambda: version)
    monkeypatch.setattr(system_calls, "can_filter", lambda: can_filter)
    write_files(home, {"a.py": f"import os; print(2 + os.path.exists('{home}/notes'))"})
    assert referee("check", "ex", "a.py", folder=home).status == 0


@needs_landlock
def test_with_no_filter_and_no_bubblewrap_landlock_still_confines(home, monkeypatch):
    monkeypatch.setattr(system_calls, "can_filter", lambda: False)
    monkeypatch.setattr(bubblewrap, "why_unusable", lambda: "no namespaces")
    write_files(home, {"a.py": f"print(open('{home}/notes').read())"})
    assert "Permission denied" in referee("check", "ex", "a.py", folder=home).out


@needs_sandbox
def test_with_no_landlock_a_crash_is_still_not_recorded(home, monkeypatch):
    monkeypatch.setattr(landlocked, "version", lambda: 0)
    write_files(home, {"a.py": "import os; os.abort()"})
    assert "crashed (Aborted" in referee("record", "ex/new", "a.py", folder=home).err


def test_with_neither_check_is_refused_and_recording_goes_on(home, monkeypatch):
    monkeypatch.setattr(landlocked, "version", lambda: 0)
    monkeypatch.setattr(bubblewrap, "why_unusable", lambda: "no namespaces")
    monkeypatch.setattr("helpers.IF_NEED_BE", [])
    status, out, err = referee("check", "ex", "solution.py", folder=home)
    assert (status, out, err.count("\n")) == (2, "", 1) and "--unconfined" in err
    assert referee("check", "ex", "solution.py", "--unconfined", folder=home).status == 0
    assert referee("record", "ex/new", "solution.py", folder=home).status == 0


def test_a_refusal_by_apparmor_comes_with_its_remedy(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", with_tool(tmp_path, "bwrap", "exit 1"))
    write_files(tmp_path, {"switch": "1\n"})
    monkeypatch.setattr(bubblewrap, "APPARMOR_SWITCH", str(tmp_path / "switch"))
    assert "sysctl kernel.apparmor_restrict_unprivileged_userns=0" in bubblewrap.why_unusable()


@pytest.mark.parametrize("name", ["other", "bwrap"])
def test_without_a_working_sandbox_nothing_runs(home, monkeypatch, name):
    monkeypatch.setattr("helpers.IF_NEED_BE", [])
    with_tool(home / "bin", name, "echo 'no namespaces' >&2; exit 1")
    result = referee("check", "ex", "solution.py", "--sandbox", folder=home, PATH=home / "bin")
    assert result.status == 2 and result.err.startswith("referee: --sandbox cannot be had: ")
    assert not result.out


@pytest.mark.parametrize("level", LEVELS)
def test_a_line_of_shell_may_name_the_programs_own_streams(home, level):
    line = "--cmd=python3 solution.py 2>/dev/stdout 3>/dev/fd/2 4>/proc/self/fd/1"
    argv, env = referee_command("check", "ex", "solution.py", line, *level)
    assert subprocess.run(argv, env=env, cwd=home, capture_output=True).returncode == 0
