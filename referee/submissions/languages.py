"""The one table of languages: how to know a program in each, and how to build and start it."""

from __future__ import annotations

import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from referee.confinement.variables import answer_to, python
from referee.submissions import c_family, java
from referee.submissions.c_family import C_MAIN, c_recipe, cpp_recipe, functions_in, includes
from referee.submissions.lexing import Code, lexed, text_of
from referee.submissions.project import Project, Recipe

COMPILE_PYTHON = (
    "import sys; sys.tracebacklimit = 0; file = sys.argv[1];"
    " compile(open(file, 'rb').read(), file[2:], 'exec')"
)
C_ONE_LINE = '#include <stdio.h>\nint main(void) { puts("42"); return 0; }'
CPP_ONE_LINE = "#include <iostream>\nint main() { std::cout << 42; }"


class Language(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    tools: tuple[str, ...]  # all that it needs; a #! line may name the first, and the last compiles
    main: str  # a pattern that a program has and a helper lacks; none where any file can run
    uses: Callable[[Code, Path], bool]  # whether some code imports or includes a file
    recipe: Callable[[Project], Recipe]
    one_line: str  # a program that prints 42
    defines: Callable[[Code], set[str]] = lambda code: set()  # the names that a helper gives others

    @property
    def is_compiled(self) -> bool:
        return bool(self.main)

    def missing_tool(self) -> str | None:
        missing = (tool for tool in self.tools if tool != "python3" and not shutil.which(tool))
        return next(missing, None)

    def version(self) -> str:
        """The first line that its compiler or interpreter gives for --version, or "" for none."""
        tool = python() if self.tools[-1] == "python3" else self.tools[-1]
        line = answer_to([tool, "--version"]).partition("\n")[0]
        return f"{tool} {line}" if re.fullmatch(r"v[\d.]+", line) else line


def interpreted(
    tool: Callable[[], str], options: Sequence[str], checking: Sequence[str]
) -> Callable[[Project], Recipe]:
    def recipe(project: Project) -> Recipe:
        command, file = [tool(), *options], project.path_to(project.main)
        return Recipe([*command, file], [project.main], check=[*command, *checking, file])

    return recipe


def imports(pattern: str) -> Callable[[Code, Path], bool]:
    """A test of whether code imports a file. In the pattern, {} stands for the file's stem."""

    def uses(code: Code, other: Path) -> bool:
        return bool(re.search(pattern.replace("{}", re.escape(other.stem)), code.text, re.M))

    return uses


def code_of(path: Path) -> Code:
    language = language_of(path)
    return lexed(text_of(path), f"a{language.suffixes[0]}" if language else path.name)


PYTHON = Language(
    "Python",
    (".py", ".pyw"),
    ("python3",),
    "",
    imports(r"^[ \t]*(?:from|import)\b.*\b{}\b"),
    interpreted(python, [], ["-I", "-S", "-c", COMPILE_PYTHON]),
    "print(42)",
)
C = Language(
    "C", c_family.C_SUFFIXES, ("gcc",), C_MAIN, includes, c_recipe, C_ONE_LINE, functions_in
)
CPP = Language(
    "C++", c_family.CPP_SUFFIXES, ("g++",), C_MAIN, includes, cpp_recipe, CPP_ONE_LINE, functions_in
)
LANGUAGES = [
    PYTHON,
    C,
    CPP,
    Language(
        "Java",
        (".java",),
        ("java", "javac"),
        java.JAVA_MAIN,
        java.names_class,
        java.java_recipe,
        "class A { public static void main(String[] a) { System.out.println(42); } }",
        java.classes_in,
    ),
    Language(
        "JavaScript",
        (".js", ".mjs", ".cjs"),
        ("node",),
        "",
        imports(r"""(?i)\b(?:require|from|import)[ (]*["'][^"'\n]*/{}(?:\.\w+)?["']"""),
        # V8's memory reducer is driven by a timer, and would never rest on the fast clock.
        interpreted(lambda: "node", ["--no-warnings", "--no-memory-reducer"], ["--check"]),
        "console.log(42)",
    ),
    Language(
        "Perl",
        (".pl", ".perl"),
        ("perl",),
        "",
        imports(r"""\b(?:require|do)[ (]*["'][^"'\n]*\b{}\.pl"""),
        interpreted(lambda: "perl", ["-I."], ["-c"]),
        "print 42",
    ),
]
TOOLS = [tool for language in LANGUAGES for tool in language.tools]


def language_of(path: Path) -> Language | None:
    """A file's language, by its suffix or else by its #! line; None if it is in none."""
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
