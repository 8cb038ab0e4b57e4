"""What differs between the student's computer and the teacher's never costs a mark."""

import glob
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from helpers import needs, referee, with_tool, write_files
from referee.submissions import unpack
from referee.submissions.java import ready_for_javac
from referee.submissions.spellings import link_other_spellings

CASE = "It says two.\n== run a.py\n== dialogue\n2 °F\n== status 0\n"
PASSED, FAILED, NOT_CHECKED = 0, 1, 3


@pytest.fixture
def check(tmp_path):
    def checked(files, *options, case=CASE, name="work", **variables):
        write_files(tmp_path / "work", files)
        write_files(tmp_path, {"ex/two.txt": case})
        return referee("check", "ex", name, *options, folder=tmp_path, **variables)

    return checked


def c_main(start="", value="2"):
    return f'#include <stdio.h>\n{start}\nint main() {{ printf("%d °F\\n", {value}); }}'


def java_main(value="2", start=""):
    body = f'public static void main(String[] a) {{ System.out.println({value} + " °F"); }}'
    return f"public class Main {{ {start}\n{body} }}"


def java_two(name="Two", value=2):
    return f"public class {name} {{ static int two() {{ return {value}; }} }}"


TWO = "int two(void) { return 2; }"
WITH_TWO = c_main('#include "l.h"', "two()")
RIGHT = {
    "a header in another case": (
        "gcc",
        {"a.c": c_main('#include "Calc.h"', "N"), "calc.h": "#define N 2"},
    ),
    "a header after a backslash": (
        "gcc",
        {
            "src/a.c": c_main('#include "..\\Inc\\calc.h"', "N"),
            "inc/calc.h": '#include "N.H"',
            "inc/n.h": "#define N 2",
        },
    ),
    "data in another case": ("", {"a.py": "print(open('Two.txt').read(), '°F')", "two.txt": "2"}),
    "data after a backslash": (
        "",
        {"src/a.py": r"print(open('Data\\n').read(), '°F')", "data/n": "2"},
    ),
    "a module in another case": (
        "node",
        {"a.js": "require('./Say')", "say.js": "console.log('2 °F')"},
    ),
    "C in UTF-16": ("gcc", {"a.c": c_main().encode("utf-16")}),
    "C++ in UTF-16": (
        "g++",
        {
            "a.cpp": c_main('#include "n.h"', "N").encode("utf-16"),
            "n.h": "#define N 2".encode("utf-16"),
        },
    ),
    "Java in UTF-16": ("javac", {"Main.java": java_main().encode("utf-16")}),
    "Java in Windows-1252": (
        "javac",
        {"Main.java": java_main("größe", "static int größe = 2;").encode("cp1252")},
    ),
    "one Java file of each": (
        "javac",
        {"Main.java": java_main("Two.two()"), "Two.java": b"// \xe9\n" + java_two().encode()},
    ),
    "a Java variable called module": (
        "javac",
        {
            "Main.java": java_main(
                start='static String module = "Maths"; static String s = "} class Wrong {";'
            )
        },
    ),
    "a variable in a shared header": (
        "gcc",
        {"a.c": WITH_TWO, "l.h": "int n; int two(void);", "l.c": '#include "l.h"\n' + TWO},
    ),
    "unused C that is broken": (
        "gcc",
        {"a.c": c_main("int two(void);", "two()"), "b.c": TWO, "notes.c": "to do: ask"},
    ),
    "a copy of a helper": (
        "gcc",
        {"a.c": c_main("", "two()"), "l.c": TWO, "l - Copy.c": TWO.replace("2", "1")},
    ),
    "an old helper": (
        "g++",
        {"a.cpp": WITH_TWO, "l.h": "int two();", "l.cpp": TWO, "old.cpp": TWO.replace("2", "1")},
    ),
    "unused Java that is broken": (
        "javac",
        {"Main.java": java_main("Two.two()"), "Two.java": java_two(), "Old.java": "class Old { ?"},
    ),
    "an old Java helper": (
        "javac",
        {
            "Main.java": java_main("Two.two()"),
            "Two.java": java_two(),
            "Was.java": java_two(value=1),
        },
    ),
    "imports from the root": (
        "",
        {"src/main.py": "from src.util import f; f()", "src/util.py": "def f(): print('2 °F')"},
    ),
    "an unused module in the root": (
        "",
        {"src/a.py": "import random; print('2 °F')", "test_a.py": "", "re.py": "1 / 0"},
    ),
}


@pytest.mark.parametrize(
    "files", [pytest.param(f, marks=needs(*t.split()), id=name) for name, (t, f) in RIGHT.items()]
)
def test_a_program_that_works_on_its_own_computer_passes(check, files):
    assert check(files).status == PASSED


def test_the_exercises_own_files_may_be_spelt_in_another_case(check):
    case = CASE + "== before divisor.txt\n2\n== after out/report.txt\n2\n== before out/keep\n"
    source = "n = open('Divisor.txt').read(); print(int(n), '°F')\n"
    source += r"open(r'Out\Report.TXT', 'w').write(n)"
    assert check({"a.py": source}, case=case).status == PASSED


@needs("perl")
def test_perl_is_read_as_perl(check):
    case = "Odd.\n== run a.py\n== dialogue\nOdd\n== status 0"
    source = '$n = 7; print $n % 2 ? "odd!\\n" : "even!\\n";'
    assert check({"a.pl": source}, "--skip=exact-text", case=case).status == PASSED


CLANG = max(glob.glob("/usr/bin/clang-[12][0-9]"), default=shutil.which("clang"))


@pytest.mark.skipif(not CLANG, reason="clang is not installed")
def test_textbook_c_builds_where_gcc_is_clang(check, tmp_path):
    source = (
        'f() { return; }\nmain() { int *p = malloc(4); *p = atoi("2"); printf("%d °F\\n", *p); }'
    )
    path = with_tool(tmp_path / "tools/bin", "gcc", f'exec {CLANG} "$@"')
    assert check({"a.c": source}, PATH=path).status == PASSED


@needs("zip")
@pytest.mark.parametrize("folder", ["", "José_1_assignsubmission_file/"], ids=["alone", "Moodle"])
def test_names_in_a_zip_made_by_zip_are_read_as_unzip_reads_them(check, tmp_path, folder):
    files = {"a.py": "import hälfte", "hälfte.py": "print(open('número.txt').read(), '°F')"}
    write_files(tmp_path / "in" / folder, {**files, "nu\u0301mero.txt": "2"})
    subprocess.run(
        ["zip", "-qr", "../a.zip", "."],
        cwd=tmp_path / "in",
        check=True,
        env={"PATH": os.environ["PATH"]},
    )
    result = check({}, name="a.zip")
    assert result.status == PASSED and folder[:4] in result.out


@pytest.mark.parametrize("form", ["zip", "gztar", "bztar", "xztar"])
@pytest.mark.parametrize("options", [[], ["--cmd=python3 a.py"]], ids=["found", "given"])
def test_litter_in_any_archive_does_not_count_against_the_limits(
    check, tmp_path, monkeypatch, form, options
):
    monkeypatch.setattr(unpack, "MOST_FILES", 9)
    litter = [f"{place}/{n}" for place in (".venv/x", "env/lib/python3.9") for n in range(10)]
    write_files(
        tmp_path / "in", {"a.py": "print('2 °F')", **dict.fromkeys([*litter, "env/pyvenv.cfg"], "")}
    )
    archive = shutil.make_archive(tmp_path / "a", form, tmp_path / "in")
    assert (
        check({}, *options, name=archive).status == check({}, *options, name="in").status == PASSED
    )


@pytest.mark.parametrize("file", ["a.rar", "a.7z", "renamed.zip"])
def test_an_archive_of_another_kind_is_not_checked(check, file):
    for name in "work", f"work/{file}":
        result = check({file: b"Rar!\x1a\x07\0" + b"x" * 600}, name=name)
        assert result.status == NOT_CHECKED and "cannot open this kind of archive" in result.out


def test_such_an_archive_beside_a_program_is_passed_over(check, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as download:
        download.writestr("ann_101_202_a.py", "print('2 °F')")
        download.writestr("ann_101_203_pictures.rar", "Rar!")
    assert check({}, name="all.zip").status == PASSED


@needs("javac")
@pytest.mark.parametrize(
    ("tool", "options"), [("javac", []), ("java", []), ("javac", ["--build=javac Main.java"])]
)
def test_a_tool_that_cannot_run_a_one_line_program_blames_no_student(
    check, tmp_path, tool, options
):
    path = with_tool(tmp_path / "tools/bin", tool, "echo No runtime present. >&2; exit 1")
    result = check({"Main.java": java_main()}, *options, PATH=path)
    assert (
        result.status == NOT_CHECKED
        and "one-line Java" in result.out
        and "No runtime" in result.out
    )


IN_DOUBT = {
    "Python": ("", {"a.py": "import pyfiglet_0"}, "It needs pyfiglet_0,"),
    "Node": ("node", {"a.js": "require('prompt-sync-0')"}, "It needs prompt-sync-0,"),
    "a module": ("node", {"a.mjs": "import 'chalk-0'"}, "It needs chalk-0,"),
    "Perl": ("perl", {"a.pl": "use No::Such;"}, "It needs No/Such.pm,"),
    "C": ("gcc", {"a.c": c_main("#include <conio.h>")}, "It needs conio.h,"),
    "Java": ("javac", {"Main.java": "import org.kit.*;\n" + java_main()}, "It needs org.kit,"),
    "no program": ("", {"main.py.txt": "", "a.ipynb": ""}, "it holds a.ipynb, main.py.txt."),
    "an encoding": ("", {"a.py": b"print('\xb0F')"}, "a.py is not saved as UTF-8"),
    "two helpers": ("gcc", {"a.c": c_main("", "two()"), "b.c": TWO, "c.c": TWO}, "b.c, c.c define"),
}


@pytest.mark.parametrize(
    ("files", "words"),
    [pytest.param(f, w, marks=needs(*t.split()), id=name) for name, (t, f, w) in IN_DOUBT.items()],
)
def test_what_this_machine_may_lack_is_named_and_not_checked(check, files, words):
    result = check(files)
    assert result.status == NOT_CHECKED and words in result.out


def test_a_game_that_lacks_a_package_says_so_for_every_rule(tmp_path):
    result = referee("check", "rwx", folder=write_files(tmp_path, {"a.py": "import pyfiglet_0"}))
    assert result.status == NOT_CHECKED and "earlier fault" not in result.out


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "import pyfiglet_0\nprint 2"},
        pytest.param({"Main.java": java_main().replace("System", "system")}, marks=needs("javac")),
        pytest.param({"a.c": WITH_TWO, "l.h": "", "l.c": "int two() { ? }"}, marks=needs("gcc")),
    ],
)
def test_a_real_error_still_fails_runs(check, files):
    result = check(files)
    assert result.status == FAILED and "FAILED runs" in result.out


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import locale; locale.setlocale(locale.LC_ALL, 'xx_YY')", "a locale"),
        ("import locale; locale.setlocale(locale.LC_ALL, ''); locale.currency(2)", "a locale"),
        ("import ctypes; ctypes.windll.kernel32.SetConsoleTitleW('Two')", "only Windows has"),
        ("from ctypes import windll", "only Windows has"),
        ("import os; getlogin = lambda: os.ttyname(os.pipe()[0]); getlogin()", "a login name"),
        (
            r"exit('Traceback (most recent call \x1b[35mOSError\x1b[0m: [Errno 6] getlogin')",
            "a login",
        ),
    ],
    ids=["locale", "currency", "windll", "import", "login", "in colour"],
)
def test_a_crash_for_want_of_what_the_students_computer_had_is_not_checked(check, source, words):
    result = check({"a.py": f"{source}\nprint(2)"})
    assert result.status == NOT_CHECKED and words in result.out


def test_a_name_in_a_zip_from_windows_is_in_code_page_850(check, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, text in {"a.py": "import questão", "quest?o.py": "print('2 °F')"}.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 0
            archive.writestr(entry, text)
    data = (tmp_path / "a.zip").read_bytes().replace(b"quest?o", "questão".encode("cp850"))
    (tmp_path / "a.zip").write_bytes(data)
    assert check({}, name="a.zip").status == PASSED


NODE_PACKAGE = {"node_modules/two/index.js": "module.exports = '2 °F'"}
REMEDIES = {
    "node_modules": ("node", {"src/a.js": "console.log(require('two'))", "b": ""}, NODE_PACKAGE),
    "a folder with node_modules": (
        "node",
        {"a.mjs": "import t from 'two'; console.log(t)"},
        NODE_PACKAGE,
    ),
    "Python": ("", {"a.py": "import two"}, {"two/__init__.py": "print('2 °F')"}),
    "Perl": ("perl", {"a.pl": "use Kit::Two;"}, {"Kit/Two.pm": 'print "2 °F\\n" unless $^C; 1'}),
    "C": ("gcc", {"a.c": c_main("#include <kit/two.h>", "TWO")}, {"kit/two.h": "#define TWO 2"}),
}


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=needs(*tool.split())) for name, (tool, *_) in REMEDIES.items()],
)
def test_the_remedy_for_a_missing_package_works(check, tmp_path, name):
    _, files, kit = REMEDIES[name]
    write_files(tmp_path / "kit", kit)
    assert "give --with a folder that holds it" in check(files).out
    folder = "kit/node_modules" if name == "node_modules" else "kit"
    assert check(files, f"--with={folder}").status == PASSED


IN_C = '#include <stdio.h>\nint main() {{ printf("{}: %d\\n", {}); }} // {}'
IN_JAVA = (
    'class A {{ public static void main(String[] a) {{ System.out.println("{}: " + {}); }} }} // {}'
)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        pytest.param("a.c", IN_C, marks=needs("gcc"), id="C"),
        pytest.param("A.java", IN_JAVA, marks=needs("javac"), id="Java"),
        pytest.param("a.pl", 'print "{}: {}\\n"; # {}', marks=needs("perl"), id="Perl"),
    ],
)
@pytest.mark.parametrize(("word", "encoding"), [("总和", "gbk"), ("합계", "cp949")])
def test_text_in_an_unknown_encoding_is_not_checked(check, name, source, word, encoding):
    files = {name: source.format(word, 2, "").encode(encoding)}
    result = check(files, "--review", case=CASE.replace("2 °F", f"{word}: 2"))
    assert result.status == NOT_CHECKED and "Save it as UTF-8" in result.out
    assert result.out.startswith("=== With 0 or no mark")


@needs("gcc")
@pytest.mark.parametrize(
    ("word", "comment", "encoding"), [("Größe", "", "cp1252"), ("Size", "总和", "gbk")]
)
def test_an_encoding_excuses_no_wrong_value_in_text_that_matches(check, word, comment, encoding):
    files = {"a.c": IN_C.format(word, 3, comment).encode(encoding)}
    assert check(files, case=CASE.replace("2 °F", f"{word}: 2")).status == FAILED


GREETS = """#include <stdio.h>
{}
int main() {{ int n; char s[99]; scanf("%d", &n); {}; printf("%s is %d\\n", s, n); }}"""
GREETING = 'A.\n== run a.py\n== dialogue\n== typed "7"\n== typed "Ida"\nIda is 7\n== status 0'


@needs("gcc", "g++")
@pytest.mark.parametrize(
    ("name", "start", "reading", "status"),
    [
        ("a.c", "", "fflush(stdin); gets(s)", NOT_CHECKED),
        ("a.c", "", "rewind( stdin ); gets(s)", NOT_CHECKED),
        ("a.cpp", "#include <iostream>", "std::cin.sync(); std::cin.getline(s, 99)", NOT_CHECKED),
        ("a.c", "", 'fflush(stdin); scanf("%s", s)', PASSED),
        ("a.c", "// fflush(stdin)", "fflush(stdout); gets(s)", FAILED),
    ],
)
def test_a_failure_is_not_checked_if_windows_would_drop_the_input(
    check, name, start, reading, status
):
    result = check({name: GREETS.format(start, reading)}, case=GREETING)
    assert result.status == status and ("on Windows" in result.out) == (status == NOT_CHECKED)


@pytest.fixture
def caseless_disk(monkeypatch):
    """Make this process see every folder as a disk that ignores letter case shows it."""

    def as_stored(path):
        folder, name = os.path.split(os.fspath(path))
        names = os.listdir(folder) if os.path.isdir(folder) else []
        return os.path.join(folder, next((n for n in names if n.lower() == name.lower()), name))

    monkeypatch.setattr(Path, "exists", lambda path: os.path.exists(as_stored(path)))
    monkeypatch.setattr(Path, "is_symlink", lambda path: os.path.islink(as_stored(path)))
    monkeypatch.setattr(Path, "samefile", lambda one, other: as_stored(one) == as_stored(other))


def test_no_link_points_at_itself_on_a_disk_that_ignores_case(tmp_path, caseless_disk):
    source = write_files(tmp_path, {"a.py": "open('Scores.txt', 'w')"}) / "a.py"
    link_other_spellings(tmp_path, [source], [source, tmp_path / "scores.txt"])
    assert os.listdir(tmp_path) == ["a.py"]


def test_a_java_file_is_renamed_on_a_disk_that_ignores_case(tmp_path, caseless_disk):
    write_files(tmp_path, {"main.java": java_main()})
    assert ready_for_javac(tmp_path / "main.java") == tmp_path / "Main.java"
    assert os.listdir(tmp_path) == ["Main.java"]
