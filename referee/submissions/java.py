"""Building a program in Java."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

from referee.submissions.lexing import Code, lexed, text_of
from referee.submissions.project import Project, Recipe
from referee.submissions.shell import in_shell, line_of

JAVA_MAIN = r"\bvoid\s+main\s*\("
# Quicker to start; and a JVM that is killed leaves its performance data behind.
JVM_OPTIONS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]


def names_class(code: Code, other: Path) -> bool:
    """Whether the code uses the class that another file is named for, and not one of its own."""
    name = re.escape(other.stem)
    is_its_own = re.search(rf"\b(?:class|enum|interface|record)\s+{name}\b", code.bare)
    return bool(re.search(rf"\b{name}\b", code.bare)) and not is_its_own


def classes_in(code: Code) -> set[str]:
    return set(outer_classes(code.bare))


def java_recipe(project: Project) -> Recipe:
    """How to build Java. A helper with a main is compiled too, or left for javac to find."""
    code = bare_code(project.main)
    helpers = [path for path in project.helpers if path.name != "module-info.java"]
    names = {path.name for path in (project.main, *helpers)}
    with_mains = [ready_for_javac(path) for path in project.used if path.name not in names]
    ready = {path: ready_for_javac(path) for path in (project.main, *helpers)}
    main = ready[project.main]

    with_classes = ["-cp", class_path(project)]
    javac = ["javac", "-nowarn", "-encoding", "UTF-8", "-d", "."]
    javac += [*(f"-J{option}" for option in JVM_OPTIONS), *with_classes]
    file_lists = []
    for helper_list in project.helper_lists:
        files = [main, *(ready[path] for path in helper_list if path in ready)]
        if with_mains:
            file_lists.append(files + with_mains)
        file_lists.append(files)
    builds = [[*javac, *map(project.path_to, paths)] for paths in file_lists]

    package = re.search(r"\bpackage\s+([\w.]+)", code)
    own_class = class_with_main(code) or main.stem
    name = f"{package[1]}.{own_class}" if package else own_class
    return Recipe(["java", *JVM_OPTIONS, *with_classes, name], [main], builds)


def class_path(project: Project) -> str:
    """The class path for javac and java: the project's folders and jars, then CLASSPATH."""
    folders = [".", *project.folders_around([project.main])]
    jars = sorted(map(project.path_to, project.root.rglob("*.jar")))
    users = os.environ.get("CLASSPATH", "").split(os.pathsep)
    users = [os.path.abspath(path) for path in users if path.strip("./")]
    return os.pathsep.join(dict.fromkeys([*folders, *jars, *users]))


def with_own_folders(argv: list[str], home: Path, temporary: Path) -> list[str]:
    """A command that starts java, with the options that it needs in place of HOME and TMPDIR."""
    options = [f"-Duser.home={home}", f"-Djava.io.tmpdir={temporary}"]
    if (line := line_of(argv)).startswith("java "):
        return [*in_shell(f"java {shlex.join(options)}{line.removeprefix('java')}"), *argv[3:]]
    return ["java", *options, *argv[1:]] if argv[0] == "java" else argv


def class_with_main(code: str) -> str | None:
    """The class that holds main, or None if main is outside every class, as Java 25 allows."""
    before = re.split(JAVA_MAIN, code)[0]
    classes = outer_classes(before)
    return classes[-1] if classes and before.count("{") > before.count("}") else None


def ready_for_javac(path: Path) -> Path:
    """The source, under the file name that javac demands, unless another file has that name."""
    code, stem = bare_code(path), path.stem
    if re.search(JAVA_MAIN, code) and not class_with_main(code):
        stem = re.sub(r"[^A-Za-z0-9_]|^(?=[0-9])", "_", stem)
        stem += "_" if stem in outer_classes(code) else ""
    elif public := outer_classes(code, r"public\s+(?:(?:final|abstract)\s+)*"):
        stem = public[0]
    wanted = path.with_name(f"{stem}.java")
    if wanted == path or (wanted.exists() and not wanted.samefile(path)):
        return path
    # On a disk that ignores letter case, a rename from main.java to Main.java may do nothing.
    return path.replace(path.with_name(f".{stem}.renamed")).replace(wanted)


def outer_classes(code: str, modifiers: str = "") -> list[str]:
    """The names of the classes that are inside no other."""
    pattern = rf"[{{}}]|\b{modifiers}(?:class|enum|interface|record)\s+([\w$]+)"
    names, depth = [], 0
    for found in re.finditer(pattern, code):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if found[1] and depth == 0:
            names.append(found[1])
    return names


def bare_code(path: Path) -> str:
    return lexed(text_of(path), "a.java").bare
