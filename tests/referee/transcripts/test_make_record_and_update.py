"""`make record` and `make update`, end to end, in a copy of the project."""

import re
import subprocess
import sys

import pytest

from helpers import (
    TARGET,
    copy_project,
    files_in,
    make,
    make_command,
    read_until,
    typed,
    write_files,
)
from referee.terminal.driver import Terminal
from referee.transcripts.format import read
from referee.transcripts.replay import replay
from tools.checkout import TRANSCRIPTS, script_of


@pytest.fixture
def project(tmp_path):
    """Its recordings are proved once, since other tests show the whole proof."""
    folder = copy_project(tmp_path / "my games")
    change(folder / "referee/transcripts/capture.py", "PROOFS = 10", "PROOFS = 1")
    change(folder / "referee/transcripts/capture.py", "(0, 3, 6, 9, 13, 15, 18, 21, 23)", "(3,)")
    return folder


@pytest.mark.parametrize(("key", "shown", "status"), [("\x03", "^C", 130), ("\x04", "^D", 0)])
def test_a_game_played_on_a_terminal_is_recorded(project, key, shown, status):
    about = "It's $(HOME) and `more`."
    settings = ["NAME=shutbox/mine", "CMD=shutbox.py --seed 39", f"ABOUT={about}"]
    with Terminal(*make_command("record", *settings, folder=project), project) as terminal:
        for answer in "1", "5":
            read_until(terminal, "to flip: ")
            terminal.type_line(answer)
        assert "1234-6789\nYou rolled: 5\n" in read_until(terminal, "to flip: ")
        terminal.press(key)
        assert "Game Over\nRecorded transcripts/shutbox/mine.txt\n" in read_until(terminal, None)
    assert (project / "transcripts/shutbox/mine.txt").read_text() == (
        f"{about}\n\n== run shutbox.py --seed 39\n== dialogue\n123456789\nYou rolled: 5\n"
        "How many levers to flip: 1\nWhich lever to flip: 5\n1234-6789\nYou rolled: 5\n"
        f"How many levers to flip: {shown}\nGame Over\n== status {status}\n"
    )


def test_a_recording_holds_its_files_and_leaves_the_originals_alone(project):
    (project / "club.txt").write_text("BOB 5")
    command = f"CMD=RWXGame.py --seed 1 --scores='{project}/club.txt'"
    make("record", "NAME=rwx/mine", command, folder=project, keys=typed(TARGET, "ann", "n"))
    transcript = read(project / "transcripts/rwx/mine.txt")
    assert transcript.after == {"club.txt": "ANN: 10000.00 points\nBOB: 5.00 points\n"}
    assert (project / "club.txt").read_text() == "BOB 5"
    replay(transcript, script_of(transcript))


def test_a_recording_is_made_repeatable(project):
    make("record", "NAME=darkroom/mine", "CMD=darkroom.py", folder=project, keys=typed("\x1b[A q"))
    transcript = read(project / "transcripts/darkroom/mine.txt")
    assert {"--seed", "--plain"} < set(transcript.command.split())
    replay(transcript, script_of(transcript))


@pytest.mark.parametrize(
    ("name", "command", "cause"),
    [
        ("", "shutbox.py", "NAME must be like shutbox/my-case"),
        ("rwx/../../mine", "shutbox.py", "NAME must be like shutbox/my-case"),
        ("rwx/taken", "RWXGame.py", "transcripts/rwx/taken.txt exists"),
        ("rwx/mine", "chess.py", "the command must start with one of RWXGame.py"),
        ("rwx/mine", "RWXGame.py --scores wide", "wide is not UTF-8 text"),
    ],
)
def test_a_recording_that_cannot_work_is_refused(project, name, command, cause):
    write_files(project, {"transcripts/rwx/taken.txt": "mine", "wide": "BOB 5".encode("utf-16")})
    result = make("record", f"NAME={name}", f"CMD={command}", folder=project)
    assert result.status != 0 and result.out == ""
    assert result.err.startswith(f"Nothing was recorded: {cause}")
    assert files_in(project / "transcripts") == {"rwx/taken.txt": "mine"}


def change(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def given_transcripts(project, *names):
    for name in names:
        write_files(project / "transcripts", {name: (TRANSCRIPTS / name).read_bytes()})
    return files_in(project / "transcripts")


def test_update_rewrites_what_changed_and_nothing_else(project):
    names = ["darkroom/ctrl-c.txt", "darkroom/screen-ctrl-d.txt", "shutbox/count-zero.txt"]
    given_transcripts(project, *names)
    change(project / "transcripts" / names[2], "== run", "\n\n== run")  # not how update writes
    before = files_in(project / "transcripts")
    ending = read(project / "transcripts" / names[0]).dialogue[-2].printed
    change(project / "programs/darkroom.py", ending, "You sat down.")
    assert make("update", folder=project) == (
        0,
        f"rewrote transcripts/{names[0]}\nrewrote transcripts/{names[1]}\n",
        "",
    )
    after = {name: text.replace(ending, "You sat down.") for name, text in before.items()}
    assert files_in(project / "transcripts") == after != before


def test_update_refuses_a_published_example_and_a_game_that_takes_other_answers(project):
    before = given_transcripts(
        project, "shutbox/published-wrong-sum.txt", "shutbox/count-above-nine.txt"
    )
    change(project / "programs/shutbox.py", "Game Over", "Bad luck")
    change(project / "programs/shutbox.py", "count <= len(LEVERS)", "count <= 10")
    result = make("update", folder=project)
    assert result.status != 0
    assert "published-wrong-sum.txt as it was: it is a published example" in result.err
    assert "count-above-nine.txt as it was: the game now takes more answers" in result.err
    assert files_in(project / "transcripts") == before


def test_a_file_with_a_space_in_its_name_is_recorded(project):
    write_files(project, {"my room.txt": "SE"})
    make(
        "record",
        "NAME=new/deep/mine",
        "CMD=darkroom.py --room 'my room.txt'",
        folder=project,
        keys=b"r",
    )
    assert read(project / "transcripts/new/deep/mine.txt").before == {"my room.txt": "SE\n"}


def test_update_keeps_empty_answers_that_an_editor_has_trimmed(project):
    (name,) = given_transcripts(project, "shutbox/not-a-number.txt")
    path = project / "transcripts" / name
    answers, message = read(path).answers, read(path).dialogue[3].printed
    path.write_text(re.sub(" +\n", "\n", path.read_text()))
    change(project / "programs/shutbox.py", message, "Digits only.")
    assert make("update", folder=project).status == 0
    assert "" in answers and read(path).answers == answers and "Digits only." in path.read_text()


COIN = """\
#!/usr/bin/env python3
def main():
    print("You called", input("Heads or tails? "))
    {}
if __name__ == "__main__":
    main()
"""


def test_a_new_game_takes_its_script_its_transcripts_and_one_line(project):
    write_files(project, {"programs/coin.py": COIN.format("")})
    (project / "programs/coin.py").chmod(0o755)
    for name in "helpers.py", "programs/test_every_game.py":
        write_files(project / "tests", {name: (TRANSCRIPTS.parent / "tests" / name).read_bytes()})
    make("record", "NAME=coin/heads", "CMD=coin.py", folder=project, keys=typed("heads"))

    def outcomes():
        argv = [sys.executable, "-m", "pytest", "-k", "coin", "-qrA", "-p", "no:hypothesispytest"]
        out = subprocess.run(argv, cwd=project, capture_output=True, text=True).stdout
        return sorted(re.findall(r"^(PASSED|FAILED) \S*::(\w+)", out, re.MULTILINE))

    change(
        project / "pyproject.toml", "[project.scripts]\n", '[project.scripts]\ncoin = "coin:main"\n'
    )
    write_files(project, {"programs/coin.py": COIN.format("if 0: print('On its edge!')")})
    assert outcomes() == [
        ("FAILED", "test_every_message_is_shown"),
        ("PASSED", "replay"),
        ("PASSED", "test_a_script_copied_alone_plays_and_importing_it_starts_nothing"),
        ("PASSED", "test_a_script_is_installed_as_a_command"),
    ]
