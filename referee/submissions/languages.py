"""The one table of languages: how to know a program in each, and how to build and start it."""

from __future__ import annotations

import codecs
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from referee.submissions.lexing import Code, lexed, text_of

# Quicker to start; and a JVM that is killed leaves its performance data behind.
JAVA_OPTIONS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
COMPILE_PYTHON = (
    "import sys; sys.tracebacklimit = 0; file = sys.argv[1];"
    " compile(open(file, 'rb').read(), file[2:], 'exec')"
)
# From version 14, gcc refuses much that textbooks teach. The fallback is for the newer C.
TEXTBOOK_C = ["-std=gnu17", "-fpermissive"]


class Recipe(NamedTuple):
    """Both commands run in the folder of the program's main file."""

    start: list[str]
    build: Sequence[str] = ()
    check: Sequence[str] = ()  # of its syntax, where there is nothing to build
    fallback: Sequence[str] = ()  # another build, if the first fails
    sources: Sequence[str] = ()  # where the code that runs begins, if not in the main file alone


class Language(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    tools: tuple[str, ...]  # all that it needs; a #! line may name the first
    main: str  # a pattern that a program has and a helper lacks; none where any file can run
    uses: str  # a pattern for a line that uses another file, whose name stands for {}
    recipe: Callable[[Path, list[str]], Recipe]  # from the main file and its helpers' paths

    def missing_tool(self) -> str | None:
        missing = (tool for tool in self.tools if tool != "python3" and not shutil.which(tool))
        return next(missing, None)


@cache
def python() -> str:
    """The user's python3 itself: a version manager's shim would slow every start several times."""
    with suppress(OSError, subprocess.SubprocessError):
        ask = ["python3", "-I", "-c", "import sys; print(sys.executable)"]
        answer = subprocess.run(ask, capture_output=True, text=True, check=True, timeout=30)
        return answer.stdout.strip() or sys.executable
    return sys.executable


def interpreted(
    tool: Callable[[], str], options: Sequence[str], checking: Sequence[str]
) -> Callable[[Path, list[str]], Recipe]:
    def recipe(main: Path, helpers: list[str]) -> Recipe:
        command, file = [tool(), *options], f"./{main.name}"
        return Recipe([*command, file], check=[*command, *checking, file])

    return recipe


def compiled(compiler: str, language: str, *lenient: str) -> Callable[[Path, list[str]], Recipe]:
    def recipe(main: Path, helpers: list[str]) -> Recipe:
        built = f"./{main.name}.out"  # one folder may hold the programs of several exercises
        sources = ["-x", language, f"./{main.name}", *helpers]
        rest = ["-w", "-idirafter", ".", "-o", built, *sources, "-lm"]
        return Recipe(
            [built],
            [compiler, *lenient, *rest],
            fallback=[compiler, *rest] if lenient else (),
            sources=sources[2:],
        )

    return recipe


def java(main: Path, helpers: list[str]) -> Recipe:
    code = code_of(main).bare
    package = re.search(r"\bpackage\s+([\w.]+)", code)
    files = [ready_for_javac(main.parent, file) for file in (main.name, *helpers)]
    own_class = class_with_main(code) or Path(files[0]).stem
    name = f"{package[1]}.{own_class}" if package else own_class
    is_utf8 = all("\ufffd" not in text_of(main.parent / file) for file in files)
    options = ["-nowarn", "-encoding", "UTF-8" if is_utf8 else "ISO-8859-1", "-d", "."]
    options += [f"-J{option}" for option in JAVA_OPTIONS]
    classes_in = ["-cp", class_path(main.parent)]
    return Recipe(
        ["java", *JAVA_OPTIONS, *classes_in, name],
        ["javac", *options, *classes_in, *files],
        sources=files[:1],
    )


def class_path(folder: Path) -> str:
    """The same for javac and for java: the program's folder, its jars and the user's CLASSPATH."""
    jars = sorted(str(jar.relative_to(folder)) for jar in folder.rglob("*.jar"))
    users = os.environ.get("CLASSPATH", "").split(os.pathsep)
    return os.pathsep.join([".", *jars, *(os.path.abspath(p) for p in users if p.strip("./"))])


def class_with_main(code: str) -> str | None:
    """None if main stands outside every class, as Java 25 allows: the file then names its class."""
    before = re.split(JAVA.main, code)[0]
    classes = outer_classes(before)
    return classes[-1] if classes and before.count("{") > before.count("}") else None


def ready_for_javac(folder: Path, file: str) -> str:
    """javac takes no byte-order mark, and minds the file's name, which a course site changes."""
    path = folder / file
    path.write_bytes(path.read_bytes().removeprefix(codecs.BOM_UTF8))
    code, stem = code_of(path).bare, path.stem
    if re.search(JAVA.main, code) and not class_with_main(code):
        stem = re.sub(r"[^A-Za-z0-9_]|^(?=[0-9])", "_", stem)
        stem += "_" if stem in outer_classes(code) else ""
    elif public := outer_classes(code, r"public\s+(?:(?:final|abstract)\s+)*"):
        stem = public[0]
    path.replace(path.with_name(f"{stem}.java"))
    return f"./{Path(file).with_name(f'{stem}.java')}"


def outer_classes(code: str, modifiers: str = "") -> list[str]:
    """The names of the classes that are inside no other."""
    pattern = rf"[{{}}]|\b{modifiers}(?:class|enum|interface|record)\s+([\w$]+)"
    names, depth = [], 0
    for found in re.finditer(pattern, code):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if found[1] and depth == 0:
            names.append(found[1])
    return names


def code_of(path: Path) -> Code:
    language = language_of(path)
    return lexed(text_of(path), f"a{language.suffixes[0]}" if language else path.name)


C_MAIN, INCLUDE = r"\bmain\s*\(", r'#\s*include\s*"[^"\n]*\b{}\.[cC]'
PYTHON = Language(
    "Python",
    (".py", ".pyw"),
    ("python3",),
    "",
    r"^[ \t]*(?:from|import)\b[^#\n]*\b{}\b",
    # Its warnings and caches are not the program's.
    interpreted(python, ["-B", "-Wignore"], ["-I", "-S", "-c", COMPILE_PYTHON]),
)
JAVA = Language("Java", (".java",), ("java", "javac"), r"\bvoid\s+main\s*\(", "", java)
LANGUAGES = [
    PYTHON,
    Language("C", (".c",), ("gcc",), C_MAIN, INCLUDE, compiled("gcc", "c", *TEXTBOOK_C)),
    Language("C++", (".cpp", ".cc", ".cxx"), ("g++",), C_MAIN, INCLUDE, compiled("g++", "c++")),
    JAVA,
    Language(
        "JavaScript",
        (".js", ".mjs", ".cjs"),
        ("node",),
        "",
        r"""\b(?:require|from|import)[ (]*["'][^"'\n]*/{}(?:\.\w+)?["']""",
        # V8's memory reducer is driven by a timer, and would never rest on the fast clock.
        interpreted(lambda: "node", ["--no-warnings", "--no-memory-reducer"], ["--check"]),
    ),
    Language(
        "Perl",
        (".pl", ".perl"),
        ("perl",),
        "",
        r"""\b(?:require|do)[ (]*["'][^"'\n]*\b{}\.pl""",
        interpreted(lambda: "perl", ["-I."], ["-c"]),
    ),
]


def language_of(path: Path) -> Language | None:
    """By the file's suffix, or else by its #! line."""
    for language in LANGUAGES:
        if path.suffix.lower() in language.suffixes:
            return language
    line = shebang(path)
    named = (each for each in LANGUAGES if each.tools[0].rstrip("3").encode() in line)
    return next(named, None)


def shebang(path: Path) -> bytes:
    with path.open("rb") as file:
        line = file.readline(200)
    return line if line.startswith(b"#!") else b""
