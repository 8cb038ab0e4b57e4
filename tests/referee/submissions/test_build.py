"""The program is found among a submission's files, built once and started."""

import os
import shutil

import pytest

from helpers import files_in, needs, read_until, write_files
from referee.confinement.variables import PLAIN_TERMINAL
from referee.submissions import clock
from referee.submissions.build import NotBuilt, Setup, unpacked
from referee.submissions.detect import find_program
from referee.submissions.java import java_recipe
from referee.submissions.project import Project
from referee.submissions.unpack import BrokenSubmission, CannotJudge

GAME = "input()\n"
C_MAIN = '#include <stdio.h>\nint two(void);\nint main() { printf("%d\\n", two()); }'
C_FILES = {"src/a b.c": C_MAIN, "lib/two.c": "int two(void) { return 2; } /* main() */"}
TEXTBOOK_C = """\
typedef enum { false, true } bool;
main() { char s[9]; if (!time(0)) gets(s); printf("%d\\n", true + true); }
"""
JAVA = """\
package cs.a1; // class Wrong
class Two { static int two() { return One.one() + 1; } }
public class Box { static class Inner {}
    public static void main(String[] a) { System.out.println(Two.two()); } }
"""
JAVA_FILES = {
    "ann_1_2_Box.java": JAVA,
    "ann_1_3_One.java": "\ufeffpackage cs.a1; public class One { static int one() { return 1; } }",
    "BoxTest.java": "import org.junit.Test;",
}


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"a/b/-My Game (1).PY": GAME, "notes.txt": "x"}, "a/b/-My Game (1).PY"),
        ({"box.py": GAME, "__MACOSX/box.py": GAME, "._box.py": GAME, "box.py~": GAME}, "box.py"),
        ({"box.py": GAME, "env/pyvenv.cfg": "", "env/bin/x.py": GAME, ".git/h.py": GAME}, "box.py"),
        ({"latest.py": GAME, "test_box.py": "import latest", "tests/a.py": GAME}, "latest.py"),
        ({"p/box.py": GAME, "p/pyvenv.cfg": "", "p/lib/python3.9/x/y.py": GAME}, "p/box.py"),
        ({"test.py": GAME, "__init__.py": ""}, "test.py"),
        ({"run.py": "from lib.ask import ask", "lib/ask.py": GAME}, "run.py"),
        ({"run.py": "import shutbox", "shutbox.py": GAME}, "run.py"),
        ({"cheat.py": "import shutbox", "shutbox.py": GAME + "'__main__'"}, "shutbox.py"),
        ({"main.py": "print('Hi, PyCharm')", "a1.py": GAME}, "a1.py"),
        ({"ShutBox.py": GAME, "main.py": GAME, "old/shutbox.py": GAME}, "ShutBox.py"),
        ({"game": "#!/usr/bin/env perl\n<STDIN>"}, "game"),
        ({"a.js": "require('./b')", "b.js": "readline", "node_modules/c/c.js": "stdin"}, "a.js"),
        (C_FILES, "src/a b.c"),
        ({"A.java": 'void main() { "B"; }', "B.java": "void main() { System.in; }"}, "B.java"),
        (
            {"A.java": "void main() { ShutBox.f(); }", "ShutBox.java": "void main() {}"},
            "ShutBox.java",
        ),
        (
            {"A.java": "void main() { B.f(System.in); }", "B.java": "A.x", "C.java": "void main()"},
            "A.java",
        ),
        ({"main.py": "import b", "b.py": "import main\n" + GAME, "c.py": "print()"}, "main.py"),
        (JAVA_FILES, "ann_1_2_Box.java"),
        ({"shutbox.py": "# TODO: read the input", "game.py": GAME}, "game.py"),
        ({"shutbox.py": '"""See game.c for the input."""', "game.c": C_MAIN}, "game.c"),
        ({"shutbox.js": "/* readline */ // later", "game.py": GAME}, "game.py"),
        ({"notes.py": "print(1)  # no input", "game.py": GAME}, "game.py"),
        (
            {"src/box.py": GAME, "tests/a.py": GAME, "docs/conf.py": "a = 1", "bin/b.py": "b = 1"},
            "src/box.py",
        ),
    ],
)
def test_the_program_is_told_from_helpers_tests_and_litter(tmp_path, files, main):
    assert find_program(write_files(tmp_path, files), "shutbox.py").main == tmp_path / main


@pytest.mark.parametrize(
    ("files", "kind", "words"),
    [
        (
            {"shutbox.py": "# see the notebook", "a.ipynb": "{}"},
            CannotJudge,
            "No program was found",
        ),
        ({"v1.py": GAME, "new/v2.py": GAME}, CannotJudge, r"programs: v1.py, new/v2.py\. .* --cmd"),
        (
            {"a.py": GAME, "b.c": "main() { getchar(); }"},
            CannotJudge,
            "several programs: a.py, b.c",
        ),
        ({"essay.pdf": "%PDF"}, CannotJudge, "No program was found: it holds essay.pdf"),
        ({}, BrokenSubmission, "it holds no files"),
    ],
)
def test_it_never_guesses(tmp_path, files, kind, words):
    with pytest.raises(kind, match=words):
        find_program(write_files(tmp_path, files), "shutbox.py")


def output_of(folder, files, names=("shutbox.py",), **setup):
    before = files_in(write_files(folder, files))
    with unpacked(folder, Setup(**setup)) as submission:
        program, *others = map(submission.program, names)
        assert all(other.argv == program.argv for other in others)
        with program.fresh_copy() as copy, copy.start(PLAIN_TERMINAL) as terminal:
            output = read_until(terminal, None)
    assert files_in(folder) == before and not submission.root.exists()
    return output


def case(tools, files, **setup):
    return pytest.param(files, setup, marks=needs(*tools.split()))


@pytest.mark.parametrize(
    ("files", "setup"),
    [
        case("", {"x/a.py": "import b\r\nprint(open('n').read())\r\n", "x/b.py": "", "x/n": "2"}),
        case("gcc", C_FILES),
        case("gcc", {"a.c": C_MAIN + '\n#include "two.c"', "two.c": C_FILES["lib/two.c"]}),
        case("gcc", {"a.c": TEXTBOOK_C}),
        case("g++", {"a.cpp": '#include <cstdio>\nint main() { std::puts(true ? "2" : ""); }'}),
        case("node", {"a.mjs": "console.log(2)"}),
        case("perl", {"a.pl": 'print "2\\n";\r\n'}),
        case("", {"wrap/a.py": "#!/usr/bin/env python3\r\nprint(2)\r\n"}, command="./a.py"),
        case("", {"wrap/a.sh": "echo 2"}, command="sh wrap/a.sh"),
        case("", {"a.txt": "2\n"}, command="cat b.txt", build="cp a.txt b.txt"),
        case("gcc", C_FILES, command="./a.out"),
        case("gcc", C_FILES, build="gcc -o game src/*.c lib/*.c"),
    ],
)
def test_the_program_is_built_and_started_and_the_submission_is_unchanged(tmp_path, files, setup):
    assert output_of(tmp_path, files, **setup) == "2\n"


def test_newer_c_is_built_where_the_textbooks_is_refused(tmp_path, monkeypatch):
    gcc = "#!/bin/sh\ncase $* in *gnu17*) echo no; exit 1;; esac\n"
    gcc += "echo '#!/bin/echo' >a.c.out; chmod +x a.c.out"
    (write_files(tmp_path / "bin", {"gcc": gcc}) / "gcc").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.defpath}")
    assert output_of(tmp_path / "work", {"a.c": "int main() {}"}).endswith("a.c.out\n")


@pytest.mark.parametrize(
    ("name", "source", "main"),
    [
        ("Hi-1.java", "void main() {}", "Hi_1"),
        ("3.java", "record P(int x) {} void main() {}", "_3"),
        ("P.java", "public record P(int x) {} void main() {}", "P_"),
        ("Hi-1.java", "record P(int x) {} class Hi { void main() {} }", "Hi"),
    ],
)
def test_a_main_outside_any_class_is_started_by_its_files_name(tmp_path, name, source, main):
    write_files(tmp_path, {name: source})
    recipe = java_recipe(Project(tmp_path, tmp_path / name, tmp_path))
    assert recipe.start[-1] == main and (tmp_path / recipe.builds[0][-1]).read_text() == source


def test_the_other_likely_programs_are_named(tmp_path):
    files = {
        "ann/shutbox.py": GAME,
        "bob/box.py": GAME,
        "ann/draw.py": "print()",
        "test_a.py": GAME,
    }
    with unpacked(write_files(tmp_path, files), Setup()) as submission:
        assert submission.program("shutbox.py").name == "shutbox.py"
        assert submission.passed_over() == ["bob/box.py"]


@pytest.mark.parametrize("folder", ["lib64", "lib64/libfaketime", "lib/x86_64-linux-gnu/faketime"])
def test_libfaketime_is_found_where_distributions_put_it(tmp_path, monkeypatch, folder):
    write_files(tmp_path, {"bin/faketime": "", f"{folder}/libfaketimeMT.so.1": ""})
    (tmp_path / "bin/faketime").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert clock.library.__wrapped__() == str(tmp_path / folder / "libfaketimeMT.so.1")


def test_an_archive_inside_a_course_sites_folder_is_opened(tmp_path):
    write_files(tmp_path / "work", {"a.py": "print(2)"})
    shutil.make_archive(tmp_path / "Ann_assignsubmission_file/work", "zip", tmp_path / "work")
    assert output_of(tmp_path / "Ann_assignsubmission_file", {}) == "2\n"


def test_a_build_is_made_once(tmp_path):
    with unpacked(write_files(tmp_path, {"a.py": GAME}), Setup(build="echo >>log")) as submission:
        assert submission.program("a.py").argv == submission.program("b.py").argv
        assert (submission.root / "log").read_text() == "\n"


@needs("gcc")
def test_the_programs_of_several_exercises_are_kept_apart(tmp_path):
    files = {f"p{n}.c": f"int main() {{ return {n}; }}" for n in (1, 2)}
    with unpacked(write_files(tmp_path, files), Setup()) as submission:
        for number, program in [(n, submission.program(f"p{n}.py")) for n in (1, 2)]:
            with program.start({}) as terminal:
                assert terminal.status() == number


@needs("javac")
def test_renamed_java_files_are_one_program_however_often_it_is_looked_for(tmp_path):
    assert output_of(tmp_path, JAVA_FILES, names=["a.py", "b.py"]) == "2\n"


@needs("gcc")
def test_a_failed_build_gives_the_compilers_first_errors(tmp_path):
    with pytest.raises(NotBuilt, match="The build failed: gcc") as caught:
        output_of(
            tmp_path, {"a.c": "int main() {\n" + "".join(f"x{n};\n" for n in range(99)) + "}"}
        )
    assert "x0" in caught.value.errors and len(caught.value.errors.splitlines()[1:]) <= 12


def test_a_build_that_hangs_is_stopped(tmp_path):
    with pytest.raises(NotBuilt, match=r"took over 0\.2 s"):
        output_of(tmp_path, {}, command="true", build="read line", build_limit=0.2)


def test_a_missing_compiler_is_not_the_students_fault(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CannotJudge, match=r"no gcc\. Install it"):
        output_of(tmp_path, C_FILES)
