"""Comments and strings are told from code. CI runs this on the oldest Pygments too."""

import pytest

from referee.submissions.languages import code_of

SOURCES = {
    "a.py": 'n = 7 % 2  # remark "quoted"\nprint("# text" if n else \'it"s\', last)',
    "a.c": 'int n = 7 % 2; /* remark " */ char c = \'"\'; f("// text", last); // remark\n',
    "a.cc": 'auto n = 7 % 2; // remark "\nf(R"(/* text */)", \'"\', last);\n',
    "a.h": '@interface; // remark "\nf("text", last);\n',
    "A.java": 'String module = "text"; // remark "\nrecord = "text"; var = "text"; f(last);\n',
    "a.mjs": 'n = 7 % 2 / 1; /* remark " */ f(`// text`, "text", last); // remark\n',
    "a.pl": 'print $n % 2 ? "text\\n" : "# text\\n"; # remark "\nf($last);\n',
}


@pytest.mark.parametrize("name", SOURCES)
def test_comments_and_strings_are_told_from_code(tmp_path, name):
    (tmp_path / name).write_text(SOURCES[name])
    code = code_of(tmp_path / name)
    assert "remark" not in code.text and "last" in code.bare and "text" not in code.bare
    assert "".join(code.strings).count("text") == SOURCES[name].count("text")
