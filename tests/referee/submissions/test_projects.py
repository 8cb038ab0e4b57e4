"""A project builds and starts as its editor left it. Every program here prints 2."""

import re
import subprocess
import zipfile

import pytest

from helpers import needs, read_until, write_files
from referee.confinement.variables import PLAIN_TERMINAL, python
from referee.submissions.build import NotBuilt, Setup, unpacked
from referee.submissions.course import Course


@pytest.fixture
def output(tmp_path):
    def output_of(files, course=None, **setup):
        kit = Course.of([write_files(tmp_path / "kit", course)] if course else [])
        with unpacked(write_files(tmp_path / "work", files), Setup(course=kit, **setup)) as work:
            program = work.program("exercise.py")
            with program.fresh_copy() as copy, copy.start(PLAIN_TERMINAL) as terminal:
                return read_until(terminal, None)

    return output_of


def java_class(name, body="", main=None, package=""):
    start = f"package {package};" if package else ""
    if main is not None:
        body += f" public static void main(String[] a) throws Exception {{ {main} }}"
    return f"{start} public class {name} {{ {body} }}"


TWO = "public static int two() { return 2; }"
READS = "new java.util.Scanner(System.in);"
PRINTS_FILE = "System.out.print(java.nio.file.Files.readString(java.nio.file.Path.of({})));"


@needs("javac")
@pytest.mark.parametrize("folders", [("p/src/app/", "p/src/util/"), ("", "")], ids=["src", "flat"])
def test_a_packaged_java_helper_may_have_a_main_of_its_own(output, folders):
    files = {
        folders[0] + "Shop.java": java_class(
            "Shop", "", "System.out.println(util.Ask.two());", "app"
        ),
        folders[1] + "Ask.java": java_class("Ask", TWO, READS, "util"),
    }
    assert output(files) == "2\n"


@needs("javac")
def test_a_second_copy_of_such_a_helper_does_no_harm(output):
    files = {
        "src/Main.java": java_class("Main", "", "System.out.println(Ask.two());"),
        "src/Ask.java": java_class("Ask", TWO, ""),
        "backup/Ask.java": java_class("Ask", "", ""),
    }
    assert output(files) == "2\n"


@needs("javac")
def test_an_eclipse_project_finds_its_jar_its_data_and_its_resources(output, tmp_path):
    with zipfile.ZipFile(tmp_path / "kit.jar", "w") as jar:
        jar.writestr("kit/Kit.java", java_class("Kit", "public static int N = 1;", package="kit"))
    main = 'Shop.class.getResource("/logo.txt").getPath();'
    main += PRINTS_FILE.format('"data/" + kit.Kit.N + ".txt"')
    files = {
        "Lab/src/module-info.java": "module Lab {}",
        "Lab/src/app/Shop.java": java_class("Shop", "", main + '"prices.txt".length();', "app"),
        "Lab/src/logo.txt": "",
        "Lab/lib/kit.jar": (tmp_path / "kit.jar").read_bytes(),
        "Lab/prices.txt": "",
        "Lab/data/1.txt": "2\n",
    }
    assert output(files) == "2\n"


C_PRINTS_FILE = (
    '#include <stdio.h>\nint main() {{ char s[9]; {} puts(fgets(s, 2, fopen({}, "r"))); }}'
)
NAMED = C_PRINTS_FILE.format("", '"n1.txt"')
WORKED_OUT = C_PRINTS_FILE.format('sprintf(s, "n%d.txt", 1);', "s")


@needs("gcc")
@pytest.mark.parametrize(
    "files",
    [
        {"src/a.c": NAMED, "src/notes.txt": "", "n1.txt": "2"},
        {"src/a.c": NAMED, "src/n1.txt": "2", "n1.txt": "1"},
        {"src/a.c": NAMED.replace("n1", "../n1"), "n1.txt": "2"},
        {"src/a.c": WORKED_OUT, "n1.txt": "2"},
        {"src/a.c": WORKED_OUT, "src/n1.txt": "2", "Makefile": ""},
    ],
)
def test_a_compiled_program_starts_where_its_data_is_found(output, files):
    assert output(files) == "2\n"


@pytest.mark.parametrize(
    "files",
    [
        {"src/a.py": "import b", "src/b.py": "print(open('data/n').read())", "data/n": "2"},
        {"src/a.py": "print(open('../n').read())", "n": "2"},
        {"src/a.py": "import os; print(len(os.listdir()))", "src/b.py": "", "Makefile": ""},
        pytest.param(
            {"js/a.js": 'console.log(`${require("fs").readFileSync("n")}`)', "n": "2"},
            marks=needs("node"),
        ),
    ],
)
def test_a_script_starts_in_its_own_folder_unless_its_data_is_found_from_another(output, files):
    assert output(files) == "2\n"


def test_a_courses_files_are_beside_the_script_and_where_it_starts(output):
    files = {"src/a.py": "import kit; print(open('m').read() + open('n').read())", "m": ""}
    assert output(files, {"kit.py": "", "n": "2"}) == "2\n"


def cpp_main(start, value):
    return f'#include <cstdio>\n{start}\nint main() {{ std::printf("%d\\n", {value}); }}'


CPP_PROJECTS = {
    "headers in include": {
        "src/main.cpp": cpp_main('#include "shop/two.h"', "two()"),
        "src/two.cpp": "#include <shop/two.h>\nint two() { return 2; }",
        "include/shop/two.h": "int two();",
    },
    "a header named like one of the system's": {
        "src/main.cpp": cpp_main('#include "math.h"', "TWO"),
        "include/math.h": "#define TWO 2",
        "old/copy/math.h": "#define TWO 1",
    },
    "a template whose header includes its source": {
        "main.cpp": cpp_main('#include "Box.h"', "Box<int>().two()"),
        "Box.h": 'template <class T> struct Box { T two(); };\n#include "Box.cpp"',
        "Box.cpp": "template <class T> T Box<T>::two() { return 2; }",
    },
    "an include that is commented out": {
        "main.cpp": cpp_main('// #include "two.cpp"\nint two();', "two()"),
        "two.cpp": "int two() { return 2; }",
    },
    "C++20": {"a.cpp": cpp_main("#include <set>", "std::set{1}.contains(1) + 1")},
    "older than C++20": {"a.cpp": cpp_main("int concept = 2;", "concept")},
}


@needs("g++")
@pytest.mark.parametrize("name", CPP_PROJECTS)
def test_a_cpp_project_is_built(output, name):
    assert output(CPP_PROJECTS[name]) == "2\n"


ONLY_C = '#include <stdlib.h>\n#include "kit.h"\nint two(void) { int *new = malloc(4); return 2; }'
FOR_BOTH = '#ifdef __cplusplus\nextern "C"\n#endif\nint two(void);'


@needs("g++")
@pytest.mark.parametrize(
    ("start", "course"),
    [
        ('#include "kit.h"', {"kit.h": FOR_BOTH, "kit.c": ONLY_C}),
        ('#include "kit.h"', {"kit.h": "int two(void);", "kit.c": ONLY_C}),
        ("int two();", {"kit.c": "int two(void) { return 2; }"}),
    ],
    ids=["extern C", "no extern C", "no header"],
)
def test_a_courses_c_library_serves_a_cpp_program(output, start, course):
    assert output({"a.cpp": cpp_main(start, "two()")}, course) == "2\n"


@needs("gcc")
def test_a_header_that_this_machine_lacks_can_come_from_the_course(output):
    files = {"a.c": '#include <conio.h>\nint main() { clrscr(); puts("2"); }'}
    assert output(files, {"conio.h": "#include <stdio.h>\n#define clrscr()"}) == "2\n"


@pytest.mark.parametrize(
    ("name", "tool", "setup"),
    [
        ("a.py", "", {}),
        *(
            pytest.param(name, tool, setup, marks=needs(tool))
            for name, tool, setup in [
                ("a.c", "gcc", {}),
                ("a.cpp", "g++", {"build": "g++ a.cpp"}),
                ("A.java", "javac", {}),
                ("a.js", "node", {}),
                ("a.pl", "perl", {}),
            ]
        ),
    ],
)
def test_a_failed_build_names_the_version_of_its_tool(output, name, tool, setup):
    said = subprocess.run([tool or python(), "--version"], capture_output=True, text=True).stdout
    with pytest.raises(NotBuilt) as caught:
        output({name: "} ( ]"}, **setup)
    first = caught.value.errors.splitlines()[0]
    assert re.search(r"\d+\.\d+", said)[0] in first and (tool or "Python") in first
