"""rulings.tsv reads the same however it is saved, and no ruling is ever lost."""

import multiprocessing
from pathlib import Path

import pytest

from referee.behaviour.lines import Turn
from referee.behaviour.runs import ProgramRun
from referee.judging.results import FAILED, PASSED
from referee.rulings.store import Rulings
from referee.transcripts.evidence import digest_of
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
    "as Unicode text": TEXT.encode("utf-16"),
    "in a code page": TEXT.replace("2026-12-29", "29/12/2026").encode("cp1252"),
    "with quotes and semicolons": (
        '"' + TEXT.replace("\t", '";"').replace("\n", '"\n"') + '"'
    ).encode(),
    "with spaces for tabs": TEXT.expandtabs().encode(),
    "with notes and empty rows": TEXT.replace("\n", "\tpassed on appeal\n\t\t\t\n").encode(),
    "sorted, in capitals": "\n".join(sorted(TEXT.upper().splitlines())).encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_it_reads_the_same_however_it_is_saved_and_a_save_keeps_the_rest(tmp_path, name):
    (tmp_path / "rulings.tsv").write_bytes(SAVED[name])
    before = list(filter(None, Rulings(tmp_path).read()))
    Rulings(tmp_path).save({C: ("=new", PASSED)})
    *after, new = filter(None, Rulings(tmp_path).read())
    assert Rulings(tmp_path).by_digest == {A: PASSED, B: FAILED, C: PASSED}
    assert after == before and new.startswith("'=new\tpassed\t20")


@pytest.mark.parametrize(
    "line", [f"a\tmaybe\t2026-12-29\t{C}", "a\tpassed\t2026-12-29\t1.1E+63", f"a\tfailed\t\t{A}"]
)
def test_a_bad_or_contrary_line_is_named(tmp_path, line):
    (tmp_path / "rulings.tsv").write_text(TEXT + line, "utf-8")
    with pytest.raises(Malformed, match=r"rulings\.tsv:4: "):
        Rulings(tmp_path)


def rule_many(folder, first):
    rulings = Rulings(folder)
    for number in range(first, first + 20):
        rulings.save({f"{number:064}": ("case", PASSED)})


def test_runs_that_share_the_file_lose_no_ruling(tmp_path):
    with multiprocessing.get_context("fork").Pool(4) as pool:
        pool.starmap(rule_many, [(tmp_path, first) for first in range(0, 80, 20)])
    assert len(Rulings(tmp_path).by_digest) == 80


def test_the_digest_is_the_same_in_every_release():
    """Never change this digest: stored rulings would stop applying."""
    text = "A.\n== run a.py x\n== seed 1\n== before f\né\n"
    text += '== dialogue\n== text "? "\n== typed "1"\nYes\n== status 0'
    run = ProgramRun([Turn("> ", "1"), Turn("Sure\n")])
    played = Play(run, [WrongFile("log", None, "x")])
    assert digest_of(parse(text, Path()), played) == (
        "75a39778c4845bc31cba03b3184094115626b3be021ddd8d7dbb3d3639761ef2"
    )
