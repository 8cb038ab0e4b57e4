"""A submission is copied or unpacked within limits, and nothing leads out of the copy."""

import errno
import io
import os
import shutil
import stat
import tarfile
import zipfile
from pathlib import Path

import pytest

from helpers import files_in, write_files
from referee.submissions import unpack as unpacking
from referee.submissions.unpack import BrokenSubmission, CannotJudge, Unpacker, blamed

FILES = {"my game/box.py": "print()", "notes.txt": "hello"}


def unpack(source, copy):
    Unpacker(copy).unpack(source)


def zipped(path, files, **options):
    with zipfile.ZipFile(path, "w", **options) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def tarred(path, files, links=()):
    with tarfile.open(path, "w:gz") as archive:
        for name, kind, target in links:
            link = tarfile.TarInfo(name)
            link.type, link.linkname = kind, str(target)
            archive.addfile(link)
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return path


FORMS = {
    "a.zip": zipped,
    "A.ZIP": zipped,
    "a.tgz": tarred,
    "a.tar.gz": tarred,
    "a.tar (1).gz": tarred,
    "a": write_files,
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_files(tmp_path, name):
    unpack(FORMS[name](tmp_path / name, FILES), tmp_path / "copy")
    assert files_in(tmp_path / "copy") == FILES


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
def test_an_entry_that_leads_out_is_never_written(tmp_path, name):
    escapes = {"../up": "x", str(tmp_path / "absolute"): "x", "a/../../round": "x"}
    unpack(FORMS[name](tmp_path / name, {**escapes, "kept": "x"}), tmp_path / "copy")
    assert sorted(files_in(tmp_path)) == [name, "copy/kept"]


def test_a_tar_that_ends_in_a_zip_is_a_tar(tmp_path):
    zipped(write_files(tmp_path / "work", {"a.py": ""}) / "report.docx", {"word/x.xml": ""})
    unpack(Path(shutil.make_archive(tmp_path / "a", "tar", tmp_path / "work")), tmp_path / "copy")
    assert sorted(files_in(tmp_path / "copy")) == ["a.py", "report.docx"]


def test_a_link_in_an_archive_is_never_written(tmp_path):
    write_files(tmp_path, {"outside/secret": "mine"})
    links = [("soft", tarfile.SYMTYPE, tmp_path / "outside"), ("hard", tarfile.LNKTYPE, "kept")]
    unpack(tarred(tmp_path / "a.tgz", {"soft/secret": "x"}, links), tmp_path / "tar")
    link = zipfile.ZipInfo("link")
    link.external_attr = stat.S_IFLNK << 16
    unpack(zipped(tmp_path / "a.zip", {link: "/", "win\\dows": "x"}), tmp_path / "zip")
    assert files_in(tmp_path / "outside") == {"secret": "mine"}
    assert files_in(tmp_path / "tar") == {"soft/secret": "x"}
    assert files_in(tmp_path / "zip") == {"win/dows": "x"}


def test_a_folders_copy_is_writable_and_has_no_way_back(tmp_path):
    source = write_files(tmp_path / "work", {"scores": "mine"})
    (source / "scores").chmod(0o444)
    (source / "link").symlink_to(source / "scores")
    (source / "loop").symlink_to(source)
    (source / "dangling").symlink_to("nowhere")
    os.mkfifo(source / "pipe")
    unpack(source, tmp_path / "copy")
    assert sorted(os.listdir(tmp_path / "copy")) == ["link", "scores"]
    assert (tmp_path / "copy/scores").stat().st_mode & 0o200
    (tmp_path / "copy/link").write_text("changed")
    assert (source / "scores").read_text() == "mine"


@pytest.mark.parametrize("name", ["a.zip", "a.tgz", "a"])
@pytest.mark.parametrize("files", [{"big": "x" * 1_000_001}, dict.fromkeys("abcdefg", "")])
def test_the_limits_hold_while_unpacking(tmp_path, monkeypatch, name, files):
    monkeypatch.setattr(unpacking, "MOST_MEGABYTES", 1)
    monkeypatch.setattr(unpacking, "MOST_FILES", 5)
    with pytest.raises(BrokenSubmission, match="It holds over 5 files or 1 MB"):
        unpack(FORMS[name](tmp_path / name, files), tmp_path / "copy")
    written = files_in(tmp_path / "copy")
    assert len(written) <= 5 and not any(written.values())


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
@pytest.mark.parametrize("damage", [slice(0), slice(60), slice(9, None)])
def test_a_damaged_archive_is_refused_with_its_cause(tmp_path, name, damage):
    path = FORMS[name](tmp_path / name, FILES)
    path.write_bytes(path.read_bytes()[damage])
    with pytest.raises(BrokenSubmission, match=r"It cannot be (unpacked|copied): \w"):
        unpack(path, tmp_path / "copy")


@pytest.mark.parametrize(
    ("number", "kind"),
    [
        (errno.ENFILE, CannotJudge),
        (errno.EMFILE, CannotJudge),
        (errno.ENAMETOOLONG, BrokenSubmission),
    ],
)
def test_running_out_of_open_files_is_the_machines_fault(number, kind):
    assert isinstance(blamed(OSError(number, os.strerror(number)), "It cannot be copied"), kind)


@pytest.mark.parametrize(
    "method",
    sorted(vars(zipfile).keys() & {"ZIP_DEFLATED", "ZIP_BZIP2", "ZIP_LZMA", "ZIP_ZSTANDARD"}),
)
def test_damage_under_any_compression_is_refused_with_its_cause(tmp_path, method):
    path = zipped(tmp_path / "a.zip", {"a": "print(2)" * 99}, compression=getattr(zipfile, method))
    data = path.read_bytes()
    path.write_bytes(data[:31] + b"\xff\x04\x05\0" + b"\xff" * 8 + data[43:])
    with pytest.raises(BrokenSubmission, match=r"It cannot be (unpacked|copied): \w"):
        unpack(path, tmp_path / "copy")
