"""What users receive: the scripts, the archive, the wheel and the published examples."""

import ast
import hashlib
import inspect
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

import darkroom
import RWXGame
import shutbox
from helpers import IF_NEED_BE, PATIENCE, TARGET, copy_project, make, typed, write_files
from referee.transcripts.format import read
from referee.transcripts.run_folder import environment
from tools.checkout import PROGRAMS, ROOT, TRANSCRIPTS
from variations import write_sample

RWX_EXAMPLE = read(TRANSCRIPTS / "rwx/published-three-games.txt")
STARTING_SCORES = RWX_EXAMPLE.before["high_scores.txt"]


def run(*argv, folder, keys=b"", **variables):
    env = {**environment(), "PATH": f"{Path(sys.executable).parent}:{os.defpath}", **variables}
    done = subprocess.run(
        argv, cwd=folder, env=env, input=keys, capture_output=True, timeout=PATIENCE
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


# These digests were taken from the examples as published. Never change one to get a pass.
@pytest.mark.parametrize(
    ("name", "original"),
    [
        ("shutbox/published-wrong-sum.txt", "25513c01eb3c50b9"),
        ("shutbox/published-same-lever-twice.txt", "cd4e66c419cbcddf"),
        ("shutbox/published-win.txt", "54138b896d18474c"),
        ("rwx/published-three-games.txt", "bb02732868daae64"),
    ],
)
def test_a_published_dialogue_stands_verbatim(name, original):
    transcript = read(TRANSCRIPTS / name)
    assert transcript.published
    assert digest("".join(f"{line}\n" for line in transcript.dialogue)) == original


def test_the_published_score_tables_stand_verbatim():
    assert digest(STARTING_SCORES) == "e8cd7741e5f28012"
    assert digest(RWX_EXAMPLE.after["high_scores.txt"]) == "8be242e8c273fcca"


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="only git knows the file before play")
def test_the_shipped_score_file_holds_the_starting_entries():
    shipped = subprocess.check_output(["git", "show", "HEAD:programs/high_scores.txt"], cwd=ROOT)
    assert shipped.decode() == STARTING_SCORES


@pytest.mark.parametrize(
    "name", ["ask", "warn", "silence", "failure", "bad_option", "is_whole_number", "read_options"]
)
def test_the_scripts_share_their_plumbing_word_for_word(name):
    sources = {
        ast.dump(ast.parse(inspect.getsource(getattr(game, name)).replace(game.__name__, "")))
        for game in (shutbox, RWXGame, darkroom)
    }
    assert len(sources) == 1


def test_the_archive_holds_the_game_and_the_starting_scores_whatever_was_played(tmp_path):
    project = copy_project(tmp_path / "project")
    (project / "programs/high_scores.txt").write_text("WIN: 10000.00 points\n")
    assert make("dist", folder=project).status == 0
    with tarfile.open(project / "dist/a3.tgz") as archive:
        assert sorted(archive.getnames()) == ["README.md", "RWXGame.py", "high_scores.txt"]
    run("tar", "-zxf", project / "dist/a3.tgz", folder=tmp_path)
    assert (tmp_path / "high_scores.txt").read_text() == STARTING_SCORES
    for command in ["./RWXGame.py"], ["python3", "RWXGame.py"]:
        assert run(*command, folder=tmp_path).endswith("-----Thank you for playing!-----\n")


def test_make_test_games_is_listed_and_leaves_the_referees_tests_out():
    assert re.search(r"^make test-games +test the games", make().out, re.M)
    collected = make("test-games", "PYTEST=pytest -q --collect-only").out
    folders = set(re.findall(r"^(transcripts|tests/\w+).*::", collected, re.M))
    assert folders == {"transcripts", "tests/programs"}


def built(project, target):
    build = ["build", f"--target={target}", "--directory=built"]
    subprocess.run([sys.executable, "-m", "hatchling", *build], cwd=project, check=True)
    (package,) = (project / "built").iterdir()
    return package


def test_the_wheel_gives_the_games_and_a_referee_that_works_outside_the_checkout(tmp_path):
    wheel, site = built(copy_project(tmp_path / "project"), "wheel"), tmp_path / "site"
    install = ["install", "--quiet", "--no-index", "--no-deps", "--no-compile", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", *install, wheel], check=True, capture_output=True)
    shutil.rmtree(tmp_path / "project")
    assert sorted(p.name for p in site.glob("*.py")) == sorted(
        p.name for p in PROGRAMS.glob("*.py")
    )

    assert "Requires-Dist: ptyprocess>=0.7" in next(site.glob("*/METADATA")).read_text("utf-8")

    def command(name, *arguments, keys=b""):
        variables = {"PYTHONPATH": str(site), "HOME": str(tmp_path)}
        return run(site / "bin" / name, *arguments, folder=tmp_path, keys=keys, **variables)

    assert "You rolled: 7\n" in command("shutbox", "--seed", "1")
    assert "--seed 1\n" in command("darkroom", "--seed", "1")
    command("rwxgame", "--seed", "1", keys=typed(TARGET, "ann", "n"))
    saved = tmp_path / ".local/share/rwxgame/high_scores.txt"
    assert saved.read_text() == "ANN: 10000.00 points\n"
    assert re.fullmatch(r"referee [\d.]+\n", command("referee", "--version"))
    assert "--sandbox" in command("referee", "check", "--help")
    write_sample(tmp_path / "work", "rwx")
    skips = "--skip=first-try", "--skip=targets", f"--time-limit={PATIENCE}", *IF_NEED_BE
    assert "10 passed, 0 failed" in command("referee", "check", "rwx", "work", *skips)


def test_the_source_package_ships_no_class_that_is_kept_in_the_checkout(tmp_path):
    work = [
        "handed-in/ann/shutbox.py",
        "programs/bob/shutbox.py",
        "docs/ann.py",
        "ann.zip",
        "marks.csv",
    ]
    project = write_files(copy_project(tmp_path), dict.fromkeys(work, ""))
    with tarfile.open(built(project, "sdist")) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert {"programs/shutbox.py", "referee/command/check.py", "pyproject.toml"} < names
    assert names.isdisjoint(work)
