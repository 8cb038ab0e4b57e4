"""Building a program in C or C++."""

import re
from collections.abc import Sequence
from pathlib import Path

from referee.submissions.lexing import Code, text_of
from referee.submissions.project import Project, Recipe

C_MAIN = r"\bmain\s*\("
C_SUFFIXES, CPP_SUFFIXES = (".c",), (".cpp", ".cc", ".cxx")
HEADERS = (".h", ".hpp", ".hh", ".hxx", ".tpp")
SUFFIXES = (*C_SUFFIXES, *CPP_SUFFIXES, *HEADERS)

# The compiler's own default is tried next, for code that is newer or older than these.
# What textbooks teach is refused from gcc 10 (a variable in a header), gcc 14 and clang 16.
TEXTBOOK_C = ["-std=gnu17", "-fcommon", "-fpermissive", "-Wno-implicit", "-Wno-int-conversion"]
TEXTBOOK_C += ["-Wno-incompatible-pointer-types", "-Wno-return-type", "-Wno-return-mismatch"]
MODERN_CPP = ["-std=gnu++20"]

LINKED_AS_C = "REFEREE_LINKED_AS_C"  # a macro, defined while a C library is compiled as C
IF_LINKED_AS_C = f"#if defined(__cplusplus) && defined({LINKED_AS_C})\n%s\n#endif\n".encode()


def includes(code: Code, other: Path) -> bool:
    name = re.escape(other.name)
    return bool(re.search(rf'(?i)#\s*include\s*["<](?:[^">\n]*[/\\])?{name}[">]', code.text))


def functions_in(code: Code) -> set[str]:
    """The functions that a file defines for others: outside all braces, and not static."""
    outside, depth = "", 0
    for piece in re.split("([{}])", code.bare):
        depth -= piece == "}"
        outside += piece if depth <= 0 else ""
        depth += piece == "{"
    heads = (part.rpartition(";")[2] for part in outside.split("{}")[:-1])
    found = (re.search(r"\b(\w+)\s*\(", head) for head in heads if "static" not in head.split())
    return {name[1] for name in found if name}


def c_recipe(project: Project) -> Recipe:
    file_lists = [["-x", "c", *map(project.path_to, each)] for each in source_lists(project)]
    return recipe(project, [["gcc", *TEXTBOOK_C], ["gcc", "-fcommon"]], file_lists)


def cpp_recipe(project: Project) -> Recipe:
    """How to build C++. A library in C is compiled as C, or as C++ if that does not link."""
    file_lists = []
    for sources in source_lists(project):
        library = [project.path_to(path) for path in sources if path.suffix in C_SUFFIXES]
        in_cpp = ["-x", "c++", *(p for p in map(project.path_to, sources) if p not in library)]
        if library:
            file_lists.append([f"-D{LINKED_AS_C}", *in_cpp, "-x", "c", *library])
        file_lists.append([*in_cpp, *library])
    in_c = [source for source in project.helpers if source.suffix in C_SUFFIXES]
    for header in project.used:
        if header.suffix == ".h" and any(header.name in text_of(source) for source in in_c):
            add_extern_c(header)
    return recipe(project, [["g++", *MODERN_CPP], ["g++"]], file_lists)


def source_lists(project: Project) -> list[list[Path]]:
    """The files to compile, in each try. One that another includes is not compiled again."""
    lists = ([path for path in each if path not in project.used] for each in project.helper_lists)
    return [[project.main, *helpers] for helpers in lists]


def recipe(
    project: Project, compilers: Sequence[list[str]], file_lists: Sequence[list[str]]
) -> Recipe:
    program = f"./{project.main.name}.out"  # one folder may hold the programs of several exercises
    options = ["-w", "-o", program, *header_options(project)]
    builds = [[*tool, *options, *files, "-lm"] for files in file_lists for tool in compilers]
    return Recipe([program], source_lists(project)[0], builds)


def header_options(project: Project) -> list[str]:
    """Where to look for "name.h", and for <name.h>, which never hides a header of the system's."""
    code = "".join(map(text_of, {project.main, *project.helpers, *project.used}))
    in_angles = [path for path in project.used if f"{path.name}>".casefold() in code.casefold()]
    late = project.folders_around(in_angles) or [project.path_to(project.main.parent)]
    early = [folder for folder in project.folders_around(project.used) if folder not in late]
    return [*(f"-iquote{folder}" for folder in early), *(f"-idirafter{folder}" for folder in late)]


def add_extern_c(header: Path) -> None:
    """Wrap our copy of a C library's header in extern "C", unless it provides for C++."""
    text = header.read_bytes()
    if b"__cplusplus" not in text:
        start, end = IF_LINKED_AS_C % b'extern "C" {', IF_LINKED_AS_C % b"}"
        header.write_bytes(start + b"#line 1\n" + text + b"\n" + end)
