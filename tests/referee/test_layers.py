"""Each part of the referee uses only those below it, and none uses the games or the tests."""

import ast
import sys
from functools import cache

import pytest

from tools.checkout import ROOT

LAYERS = """
    __main__ command rulings reports games transcripts behaviour following judging submissions
    confinement terminal __init__
""".split()  # noqa: SIM905
DEPENDENCIES = {
    "junitparser",
    "landlock",
    "pexpect",
    "pygments",
    "pyseccomp",
    "pyte",
    "rapidfuzz",
    "tqdm",
    "wcwidth",
}


@cache
def imports():
    return list(each_import())


def each_import():
    for path in ROOT.glob("referee/**/*.py"):
        layer = path.relative_to(ROOT).with_suffix("").parts[1]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((layer, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((layer, [*node.module.split("."), a.name]) for a in node.names)


def test_each_layer_uses_only_those_after_it():
    uses = {(layer, name[1]) for layer, name in imports() if name[0] == "referee"}
    uses.remove(("command", "__version__"))
    assert [(a, b) for a, b in uses if LAYERS.index(a) > LAYERS.index(b)] == []


@pytest.mark.skipif(sys.version_info < (3, 10), reason="Python 3.9 does not list its own modules")
def test_the_referee_uses_its_dependencies_and_nothing_else():
    used = {name[0] for _, name in imports()} - sys.stdlib_module_names
    assert used == {"referee", *DEPENDENCIES}


def test_only_the_games_use_the_following_of_a_game():
    users = {layer for layer, name in imports() if name[:2] == ["referee", "following"]}
    assert users == {"games", "following"}
