"""rulings.tsv reads the same however it is saved, and no ruling is ever lost."""

import errno
import multiprocessing
import os
from pathlib import Path
from unittest import mock

import pytest

from helpers import write_files
from referee.behaviour.runs import ProgramRun, Turn
from referee.judging.results import FAILED, NOT_CHECKED, PASSED, Result, Verdict
from referee.reports.guard import CannotWrite
from referee.rulings import rulings_file
from referee.rulings.rulings_file import Subject
from referee.rulings.store import Rulings
from referee.rulings.table import Table
from referee.submissions.build import digest_of_contents
from referee.transcripts.evidence import digest_of, digest_of_case
from referee.transcripts.format import Malformed, parse
from referee.transcripts.play import Play
from referee.transcripts.run_folder import WrongFile

A, B, C = "a" * 64, "1" * 63 + "e", "c" * 64
# Version 1 of the format. Never change this text: every release must read it.
TEXT = (
    f"rule\truling\tdate\tdigest\nfailed\tpassed\t2026-12-29\t{A}\nété 1\tfailed\t2026-12-29\t{B}\n"
)
SAVED = {
    "as written": TEXT.encode(),
    "by Notepad": TEXT.replace("\n", "\r\n").rstrip().encode("utf-8-sig"),
    "after zero bytes": bytes(4) + TEXT.encode(),
    "before zero bytes": TEXT.encode() + bytes(4096),
    "with zero bytes between its lines": TEXT.replace("\n", "\n\0\0\0").encode(),
    "as Unicode text, before zero bytes": TEXT.encode("utf-16") + bytes(3),
    "as Unicode text": TEXT.encode("utf-16"),
    "in a code page": TEXT.replace("2026-12-29", "29/12/2026").encode("cp1252"),
    "with quotes and semicolons": (
        '"' + TEXT.replace("\t", '";"').replace("\n", '"\n"') + '"'
    ).encode(),
    "with spaces for tabs": TEXT.expandtabs().encode(),
    "with notes and empty rows": TEXT.replace("\n", "\tpassed on appeal\n\t\t\t\n").encode(),
    "sorted, in capitals": "\n".join(sorted(TEXT.upper().splitlines())).encode(),
    "under a title": f"Lab 2;December\n\n{TEXT}".replace("\t", ";").encode(),
    "with no heading": TEXT.partition("\n")[2].encode(),
    "with its columns in another order": "".join(
        ",".join(reversed(line.split("\t"))) + "\r\n" for line in TEXT.splitlines()
    ).encode(),
    "with commas, and then a line from version 1": TEXT.replace("\t", ",", 6).encode(),
    "with a carriage return in a note": TEXT.replace(f"{A}\n", f'{A}\t"See\rme"\n').encode(),
    "with a note of two lines": TEXT.replace(f"{A}\n", f'{A}\t"failed\nat first"\n').encode(),
}
CASES = {"=new": "case"}


def work(number):
    return Result("", "", {}, {"=new": Verdict(NOT_CHECKED)}, f"contents {number}")


def save(rulings, number, outcome):
    rulings.file.save({rulings.subject_of(work(number), "=new"): outcome})


def table_in(folder):
    return Table(folder / "rulings.tsv", (folder / "rulings.tsv").read_bytes())


@pytest.mark.parametrize("name", SAVED)
def test_it_reads_the_same_however_it_is_saved_and_a_save_keeps_the_rest(tmp_path, name):
    (tmp_path / "rulings.tsv").write_bytes(SAVED[name])
    before, rulings = table_in(tmp_path).rows, Rulings(tmp_path, CASES)
    for number in 1, 2:
        save(rulings, number, PASSED)
    table = table_in(tmp_path)
    assert {r.digest: r.outcome for r in table.rulings()} == {A: PASSED, B: FAILED, "": PASSED}
    assert table.rows[:-2] == before and "'=new" in table.rows[-1]
    assert Rulings(tmp_path, CASES).applied_to(work(1)).overall == "passed"


@pytest.mark.parametrize(
    "line",
    [
        f"a\tmaybe\t2026-12-29\t{C}",
        f"a\tnot passed\t2026-12-29\t{C}",
        f"a  not passed  2026-12-29  {C}",
        f"a\t\t2026-12-29\t{C}\tpassed",
        "a\tpassed\t2026-12-29\t1.1E+63",
        "a\tpassed",
        f"a\tfailed\t\t{A}",
        f'a\tfailed\t\t{C}\t"See me\nb\tpassed\t\t{"d" * 64}',
    ],
    ids=range(8),
)
def test_a_bad_or_contrary_line_is_named(tmp_path, line):
    noted = TEXT.replace(f"{A}\n", f'{A}\t"two\nlines"\n')
    (tmp_path / "rulings.tsv").write_text(noted + line, "utf-8")
    with pytest.raises(Malformed, match=r"rulings\.tsv:5: "):
        Rulings(tmp_path, CASES)


def test_a_teachers_own_column_named_wording_is_kept(tmp_path):
    noted = TEXT.replace("digest\n", "digest\twording\n").replace(f"{A}\n", f"{A}\tclumsy\n")
    write_files(tmp_path, {"rulings.tsv": noted})
    Rulings(tmp_path, CASES).file.save({Subject("=new", wording=C): FAILED})
    table = table_in(tmp_path)
    assert [ruling.key for ruling in table.rulings()] == [A, B, C] and "clumsy" in table.rows[1]


def test_a_file_that_is_too_large_is_refused(tmp_path):
    with (tmp_path / "rulings.tsv").open("wb") as file:
        file.truncate(rulings_file.LARGEST_TABLE + 1)
    with pytest.raises(Malformed, match="it is over"):
        Rulings(tmp_path, CASES)


def rule_many(folder, first):
    rulings = Rulings(folder, CASES)
    for number in range(first, first + 20):
        save(rulings, number, FAILED)
        save(rulings, number, PASSED)


def test_runs_that_share_the_file_lose_no_ruling(tmp_path):
    with multiprocessing.get_context("fork").Pool(4) as pool:
        pool.starmap(rule_many, [(tmp_path, first) for first in range(0, 80, 20)])
    assert [ruling.outcome for ruling in table_in(tmp_path).rulings()] == [PASSED] * 80


def test_a_review_reads_the_file_once_and_writes_it_whole_once(tmp_path, monkeypatch):
    (tmp_path / "rulings.tsv").write_text(TEXT, "utf-8")
    monkeypatch.setattr(rulings_file, "Table", read := mock.Mock(wraps=Table))
    monkeypatch.setattr(
        rulings_file, "write_whole", write := mock.Mock(wraps=rulings_file.write_whole)
    )
    rulings = Rulings(tmp_path, CASES)
    for number in range(5):
        rulings.file.refresh()
        save(rulings, number, PASSED)
    assert (read.call_count, write.call_count) == (1, 1)
    assert len(list(table_in(tmp_path).rulings())) == 7


def test_a_rewritten_file_keeps_its_group_and_mode(tmp_path):
    others = [4242] if os.geteuid() == 0 else sorted(set(os.getgroups()) - {os.getegid()})
    if not others:
        pytest.skip("this user is in no second group")
    path = write_files(tmp_path, {"rulings.tsv": TEXT}) / "rulings.tsv"
    os.chown(path, -1, others[0])
    path.chmod(0o660)
    os.utime(path, (0, 0))
    before = path.stat()
    save(Rulings(tmp_path, CASES), 1, PASSED)
    after = path.stat()
    assert after.st_ino != before.st_ino and after.st_mtime > 0
    assert (after.st_gid, after.st_mode) == (others[0], before.st_mode)


def test_a_folder_that_cannot_be_locked_is_used_without_the_lock(tmp_path, monkeypatch):
    monkeypatch.setattr("fcntl.flock", mock.Mock(side_effect=OSError(errno.ENOTSUP, "No locks")))
    save(Rulings(tmp_path, CASES), 1, PASSED)
    assert Rulings(tmp_path, CASES).applied_to(work(1)).overall == "passed"


def test_a_full_disk_leaves_the_file_as_it_was(tmp_path, monkeypatch):
    rulings = Rulings(tmp_path, CASES)
    save(rulings, 1, PASSED)
    before = (tmp_path / "rulings.tsv").read_bytes()
    monkeypatch.setattr(os, "fsync", mock.Mock(side_effect=OSError(28, "No space left")))
    with pytest.raises(CannotWrite, match="No space left"):
        save(rulings, 2, PASSED)
    assert (tmp_path / "rulings.tsv").read_bytes() == before
    rulings.file.refresh()
    assert rulings.applied_to(work(2)).overall == "incomplete"


def test_the_digest_of_work_is_the_same_in_every_release(tmp_path):
    """Never change this digest: stored rulings would stop applying."""
    case = parse("A.\n== run a.py\n== dialogue\nYes\n== status 0", Path())
    files = sorted(write_files(tmp_path, {"a.py": "import b", "b.py": "print('é')"}).iterdir())
    result = work(0)._replace(contents=digest_of_contents(files))
    assert Rulings(tmp_path, {"=new": digest_of_case(case)}).subject_of(result, "=new").work == (
        "af74ab1836fe9e5db45525bdaf89adc82219ef89210f828b63f9929e4b0b71b1"
    )


def test_the_digest_is_the_same_in_every_release():
    """Never change this digest: stored rulings would stop applying."""
    text = "A.\n== run a.py x\n== seed 1\n== before f\né\n"
    text += '== dialogue\n== text "? "\n== typed "1"\nYes\n== status 0'
    run = ProgramRun([Turn("> ", "1"), Turn("Sure\n")])
    played = Play(run, [WrongFile("log", None, "x")])
    assert digest_of(parse(text, Path()), played) == (
        "75a39778c4845bc31cba03b3184094115626b3be021ddd8d7dbb3d3639761ef2"
    )
