"""What users receive: the scripts, the archive, the wheel and the published examples."""

import ast
import hashlib
import inspect
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

import darkroom
import RWXGame
import shutbox
from helpers import TARGET, copy_project, make, typed
from referee.transcripts.checkout import PROGRAMS, ROOT, TRANSCRIPTS, environment
from referee.transcripts.format import read

SCRIPTS = ["shutbox.py", "RWXGame.py", "darkroom.py"]
RWX_EXAMPLE = read(TRANSCRIPTS / "rwx/published-three-games.txt")
STARTING_SCORES = RWX_EXAMPLE.before["high_scores.txt"]


def run(*argv, folder, keys=b"", **variables):
    env = {**environment(), "PATH": f"{Path(sys.executable).parent}:{os.defpath}", **variables}
    done = subprocess.run(argv, cwd=folder, env=env, input=keys, capture_output=True, timeout=60)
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


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_script_copied_alone_plays_and_importing_it_starts_nothing(tmp_path, script):
    shutil.copy(PROGRAMS / script, tmp_path)
    played = run(f"./{script}", "--seed", "1", folder=tmp_path)
    # -S hides every package that is not in the standard library.
    assert run(sys.executable, "-S", script, "--seed", "1", folder=tmp_path) == played != ""
    assert run(sys.executable, "-S", "-c", f"import {Path(script).stem}", folder=tmp_path) == ""


@pytest.mark.parametrize("script", SCRIPTS)
def test_no_slow_module_is_loaded_before_the_first_prompt(tmp_path, script):
    shutil.copy(PROGRAMS / "high_scores.txt", tmp_path)
    argv = [sys.executable, "-S", "-X", "importtime", PROGRAMS / script, "--seed", "1"]
    log = subprocess.run(argv, cwd=tmp_path, env={}, input=b"", capture_output=True).stderr.decode()
    loaded = {line.split()[-1] for line in log.splitlines()}
    assert "random" in loaded
    assert not loaded & {"argparse", "re", "enum", "typing", "dataclasses", "pickletools"}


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


def test_the_wheel_gives_the_three_commands(tmp_path):
    build = ["build", "--target=wheel", f"--directory={tmp_path}"]
    subprocess.run([sys.executable, "-m", "hatchling", *build], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    install = ["install", "--quiet", "--no-index", "--no-compile", "--target", site, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    assert sorted(path.name for path in site.glob("*.*") if path.is_file()) == sorted(SCRIPTS)

    def play(command, keys=b""):
        variables = {"PYTHONPATH": str(site), "HOME": str(tmp_path)}
        return run(site / "bin" / command, "--seed", "1", folder=tmp_path, keys=keys, **variables)

    assert "You rolled: 7\n" in play("shutbox")
    assert "You gave up.\n" in play("darkroom")
    play("rwxgame", typed(TARGET, "ann", "n"))
    saved = tmp_path / ".local/share/rwxgame/high_scores.txt"
    assert saved.read_text() == "ANN: 10000.00 points\n"
