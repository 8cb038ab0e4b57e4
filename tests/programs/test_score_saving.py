"""No save loses a score."""

import errno
import fcntl
import os
import runpy
import shutil
import signal
import struct
import sys
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

import RWXGame as rwx
from helpers import TARGET, as_child, files_in, in_process, read_until, typed
from referee.terminal.driver import Terminal, wait_until
from referee.terminal.processes import is_busy
from tools.checkout import launch

OLD = "DAD: 8100.00 points\n"
ANN = "ANN: 10000.00 points\n"
WIN = typed(TARGET, "ann", "n")


@pytest.fixture
def scores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "high_scores.txt"
    path.write_text(OLD)
    return path


def win(*options, main="main"):
    return in_process(rwx, ["--seed", 1, *options], WIN, main)


def test_a_save_keeps_the_mode_and_leaves_nothing_behind(scores):
    scores.chmod(0o606)
    open_files = len(os.listdir("/dev/fd"))
    assert win().err == ""
    assert files_in(scores.parent) == {scores.name: ANN + OLD}
    assert scores.stat().st_mode & 0o7777 == 0o606
    assert len(os.listdir("/dev/fd")) <= open_files


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_save_keeps_the_owner_and_group(scores):
    os.chown(scores, 1234, 5678)
    win()
    assert (scores.stat().st_uid, scores.stat().st_gid) == (1234, 5678)


def test_a_player_who_may_not_keep_the_owner_still_keeps_the_group_and_saves(scores):
    groups = []

    def chown_without_root(_, owner, group):
        if owner != -1:
            raise PermissionError
        groups.append(group)

    with mock.patch("os.chown", chown_without_root):
        win()
    assert groups == [scores.stat().st_gid]
    assert scores.read_text() == ANN + OLD


def test_a_save_keeps_the_access_list(scores):
    # As `setfacl -m u:1234:rw` stores it: a version, then a tag, the rights and an id for each.
    entries = [(1, 6, -1), (2, 6, 1234), (4, 4, -1), (16, 6, -1), (32, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(scores, "system.posix_acl_access", acl)
    except (OSError, AttributeError):
        pytest.skip("this file system has no access lists")
    assert win().err == "" and scores.read_text() == ANN + OLD
    assert os.getxattr(scores, "system.posix_acl_access") == acl


def test_a_save_works_on_a_drive_that_refuses_chmod(scores):
    with mock.patch("os.chmod", side_effect=PermissionError(errno.EPERM, "refused")):
        assert win().err == ""
    assert files_in(scores.parent) == {scores.name: ANN + OLD}


def test_a_save_follows_a_symbolic_link(scores):
    Path("link").symlink_to(scores)
    win("--scores", "link")
    assert Path("link").is_symlink()
    assert scores.read_text() == ANN + OLD


def test_a_roundabout_path_is_read_from_where_it_is_written(scores):
    win("--scores", "missing/../high_scores.txt")
    assert scores.read_text() == ANN + OLD


@pytest.mark.parametrize(
    "old",
    [
        "My scores\n" + OLD,
        "Top 5\n" + OLD,
        "MUM,8100,3\n" + OLD,
        OLD + "what?\n",
        OLD + "DAD: 1\n",
        "AAA 6\nBBB 5\nCCC 4\nDDD 3\nEEE 2\nFFF 1\n",
        "(dp0\nVDAD\nF8100.0\ns.",
    ],
)
def test_whatever_a_save_would_drop_is_backed_up_first(scores, old):
    scores.write_text(old)
    scores.chmod(0o600)
    assert "the old contents are kept in high_scores.txt.bak\n" in win().err
    assert Path("high_scores.txt.bak").read_text() == old
    assert Path("high_scores.txt.bak").stat().st_mode & 0o777 == 0o600
    assert scores.read_text().startswith(ANN)


def test_a_backup_never_replaces_an_earlier_one(scores):
    for title in "abc":
        scores.write_text(title)
        win()
    backups = {
        "high_scores.txt.bak": "a",
        "high_scores.txt.bak.2": "b",
        "high_scores.txt.bak.3": "c",
    }
    assert files_in(scores.parent) == {scores.name: ANN, **backups}


# Root ignores file modes unless it gives up the right to.
BOUND = "setpriv --bounding-set=-dac_override,-dac_read_search " if os.geteuid() == 0 else ""


@pytest.mark.parametrize("old", [OLD, "title\n" + OLD])
@pytest.mark.parametrize(
    ("shell", "trouble"),
    [
        ("ulimit -f 0; exec GAME", "cannot save the scores: File too large"),
        (f"chmod 555 .; exec {BOUND}GAME", "cannot save the scores: Permission denied"),
        (f"chmod 444 *; exec {BOUND}GAME", "cannot save the scores: it is read-only"),
        (f"chmod 200 *; exec {BOUND}GAME", "cannot read the scores: Permission denied"),
    ],
    ids=["full disk", "read-only folder", "read-only file", "unreadable file"],
)
def test_a_failed_save_leaves_the_old_table_whole(scores, old, shell, trouble):
    if "setpriv" in shell and not shutil.which("setpriv"):
        pytest.skip("root needs setpriv to be bound by file modes")
    scores.write_text(old)
    result = as_child("RWXGame.py --seed 1", scores.parent, WIN, shell)
    scores.parent.chmod(0o700)
    scores.chmod(0o600)
    assert result.status == 0 and "____Top Scores____\n" + ANN in result.out
    assert result.err == f"high_scores.txt: {trouble}. They will last for this run only.\n"
    assert files_in(scores.parent) == {scores.name: old}


@pytest.mark.parametrize("call", ["os.fsync", "os.replace"])
@pytest.mark.parametrize(
    ("fault", "status"), [(OSError(errno.ENOSPC, "full"), 0), (KeyboardInterrupt, 130)]
)
def test_a_save_that_stops_part_way_clears_up(scores, call, fault, status):
    with mock.patch(call, side_effect=fault):
        assert win().status == status
    assert files_in(scores.parent) == {scores.name: OLD}


def test_the_new_table_is_on_the_disk_before_it_replaces_the_old(scores):
    synced = []
    with mock.patch(
        "os.fsync", lambda fd: synced.append((os.fstat(fd).st_size, scores.read_text()))
    ):
        win()
    assert synced == [(len(ANN + OLD), OLD)]


def save_and_die(path, steps):
    """Save in a child that is killed after some lines of the writing. True if it was."""
    writing = {"save", "back_up", "replace_file", "write_new_file", "copy_access"}
    lines = count()

    def trace(frame, event, _):
        if event == "line" and next(lines) == steps:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace if frame.f_code.co_name in writing else None

    if (pid := os.fork()) == 0:
        try:
            sys.settrace(trace)
            rwx.HighScores(str(path)).enter(rwx.Entry("ANN", 10000))
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(pid, 0)[1])


def test_a_kill_at_any_line_of_a_save_leaves_the_old_table_or_the_new(tmp_path):
    old, outcomes = "title\n" + OLD, set()
    for steps in count():
        path = tmp_path / str(steps) / "s"
        path.parent.mkdir()
        path.write_text(old)
        if not save_and_die(path, steps):
            break
        outcomes.add(path.read_text())
        assert old in files_in(path.parent).values()
    assert outcomes == {old, ANN + OLD}


def at_name_prompt(stack, folder, wrong_guesses=0):
    player = stack.enter_context(Terminal(*launch("RWXGame.py --seed 1"), folder))
    player.press("234\n" * wrong_guesses + TARGET + "\n")
    read_until(player, "character name: ")
    return player


def test_when_many_players_finish_at_once_the_best_five_are_kept(scores):
    scores.unlink()
    with ExitStack() as stack:
        players = [at_name_prompt(stack, scores.parent, wrong) for wrong in range(8)]
        for player, letter in zip(players, "abcdefgh"):
            player.type_line(letter * 3)
        for player in players:
            read_until(player, "play again")
    best = ["AAA: 10000.00", "BBB: 9000.00", "CCC: 8100.00", "DDD: 7290.00", "EEE: 6561.00"]
    assert files_in(scores.parent) == {scores.name: "".join(f"{row} points\n" for row in best)}


def test_no_lock_is_held_at_a_prompt_and_a_save_waits_its_turn(scores):
    with ExitStack() as stack:
        player = at_name_prompt(stack, scores.parent)
        folder = os.open(scores.parent, os.O_RDONLY)
        stack.callback(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        player.type_line("ann")
        read_until(player, "ann\r\n")
        assert wait_until(lambda: not is_busy(player.pid))
        scores.write_text(OLD + "BOB: 5.00 points\n")
        fcntl.flock(folder, fcntl.LOCK_UN)
        read_until(player, "play again")
    assert scores.read_text() == ANN + OLD + "BOB: 5.00 points\n"


def test_a_folder_that_cannot_be_locked_still_gets_the_score(scores):
    with mock.patch("fcntl.flock", side_effect=OSError(errno.ENOTSUP, "No locks")):
        result = in_process(rwx, ["--seed", 1, "--scores", scores], typed(TARGET, "ann", "n"))
    assert result.err == "" and scores.read_text() == ANN + OLD


def test_a_name_taken_meanwhile_is_asked_for_again(scores):
    with ExitStack() as stack:
        player = at_name_prompt(stack, scores.parent)
        scores.write_text("BOB: 5\n")
        player.press("bob\nann\n")
        assert "character name: " in read_until(player, "play again")
    assert scores.read_text() == ANN + "BOB: 5.00 points\n"


def test_a_place_is_judged_by_the_table_as_it_is_when_the_game_ends(scores):
    with Terminal(*launch("RWXGame.py --seed 1"), scores.parent) as player:
        read_until(player, "guess: ")
        scores.write_text("".join(f"{letter * 3} 10000\n" for letter in "VWXYZ"))
        player.type_line(TARGET)
        assert read_until(player, "(Y/N)? ").endswith(
            "points.\nWould you like to play again (Y/N)? "
        )


def test_a_score_overtaken_meanwhile_leaves_the_file_alone(scores):
    better = "".join(f"{letter * 3} 9000\n" for letter in "VWXYZ")
    table = rwx.HighScores(str(scores))
    table.load()
    scores.write_text(better)
    assert table.enter(rwx.Entry("ANN", 8100))
    assert [name for name, _ in table.table] == ["VVV", "WWW", "XXX", "YYY", "ZZZ"]
    assert scores.read_text() == better


def test_scores_are_saved_without_fcntl_and_chown(scores, monkeypatch):
    monkeypatch.setitem(sys.modules, "fcntl", None)
    monkeypatch.delattr(os, "chown")
    on_windows = SimpleNamespace(**runpy.run_path(rwx.__file__))
    assert in_process(on_windows, ["--seed", 1], WIN).err == ""
    assert scores.read_text() == ANN + OLD


@pytest.mark.parametrize(
    ("data_home", "folder"),
    [("{}/data", "data"), ("", ".local/share"), ("data", ".local/share"), (None, ".local/share")],
)
def test_the_installed_command_has_a_file_of_its_own(scores, monkeypatch, data_home, folder):
    scores.unlink()
    monkeypatch.setenv("HOME", str(scores.parent))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    if data_home is not None:
        monkeypatch.setenv("XDG_DATA_HOME", data_home.format(scores.parent))
    win(main="installed_main")
    in_process(rwx, ["--seed", 1], typed(TARGET, "bob"), "installed_main")
    both = ANN + "BOB: 10000.00 points\n"
    assert files_in(scores.parent) == {f"{folder}/rwxgame/high_scores.txt": both}


def test_the_installed_command_prefers_the_option_then_the_working_folder(scores, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(scores.parent / "data"))
    win(main="installed_main")
    scores.rename("kept")
    win("--scores", "other", main="installed_main")
    assert files_in(scores.parent) == {"kept": ANN + OLD, "other": ANN}
