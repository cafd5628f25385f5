"""Inputs are paired with answers in folders and zips, under many naming conventions."""

import stat
import zipfile

import pytest

from verify.errors import Refused
from verify.formats import listing, read
from verify.hdu5945.stored import recognise

INPUT, ANSWER = "1\n9 2 1\n", "4\n"
LAYOUTS = """
    #.in #.out | input#.txt output#.txt | input/input0#.txt output/output0#.txt
    in/#.txt out/#.txt | tests/0# tests/0#.a | in/#.in out/#.out | in#.txt ans#.txt
    #.in.txt #.out.txt | game.in.# game.out.# | I.# O.# | #.dat #.sol | #.inp #.out
    #.in #.expected | q/#.txt a/#.txt | 输入#.txt 输出#.txt | testInput#.txt testOutput#.txt
    inputs/#.txt expected_output/#.txt | out/#.in out/#.ans | #/input #/output
    #-in.in #-in.out | stdin# stdout# | #.txt #.ans
"""


@pytest.fixture(params=["folder", "zip"])
def read_back(request, save, tmp_path):
    def write(files):
        if request.param == "folder":
            for name, text in files.items():
                save(f"data/{name}", text)
        else:
            with zipfile.ZipFile(tmp_path / "data", "w") as archive:
                for name, text in files.items():
                    archive.writestr(name, text)
        result = read.read_tests(tmp_path / "data", recognise)
        pairs = [(test.input.name, test.answer and test.answer.name) for test in result.tests]
        return pairs, list(result.skipped)

    return write


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize("layout", LAYOUTS.strip().replace("\n", "|").split("|"))
def test_common_naming_conventions_are_paired(read_back, layout, case):
    pairs = [tuple(case(layout).replace("#", str(n)).split()) for n in (1, 2, 10)]
    files = {name: text for pair in pairs for name, text in zip(pair, (INPUT, ANSWER), strict=True)}
    assert read_back(files) == (pairs, [])


def test_letter_case_may_differ_within_a_pair(read_back):
    assert read_back({"Big.IN": INPUT, "big.Out": ANSWER}) == ([("Big.IN", "big.Out")], [])


def test_hidden_files_are_ignored_and_other_skipped_files_are_listed(read_back):
    hidden = [".git/1.in", "__MACOSX/1.in", "a/.ipynb_checkpoints/1.in", "._1.in"]
    named = {"2.out": ANSWER, "README.md": "1. Run it", "input.txt": INPUT, "read_input.py": "pass"}
    files = {"1.in": INPUT, "1.out": ANSWER} | dict.fromkeys(hidden, INPUT) | named
    assert read_back(files) == ([("1.in", "1.out")], list(named))


def test_a_missing_answer_is_not_taken_from_another_test(read_back):
    files = {"a/1.in": INPUT, "b/1.out": ANSWER, "input2.txt": INPUT}
    files |= {"input3.txt": INPUT, "output3.txt": ANSWER}
    pairs = [("a/1.in", None), ("input2.txt", None), ("input3.txt", "output3.txt")]
    assert read_back(files) == (pairs, ["b/1.out"])


def test_one_answer_for_two_inputs_is_given_to_neither(read_back):
    files = {"in/1.txt": INPUT, "input/1.txt": INPUT, "ans/1.ans": ANSWER}
    assert read_back(files) == ([("in/1.txt", None), ("input/1.txt", None)], ["ans/1.ans"])


def test_links_in_a_folder(save, tmp_path):
    save("data/1.out", ANSWER)
    save("other/2.out", ANSWER)
    links = {"1.in": save("other/2.in", INPUT), "more": "../other", "3.in": "gone", "up": ".."}
    for name, target in links.items():
        (tmp_path / "data" / name).symlink_to(target)
    result = read.read_tests(tmp_path / "data", recognise)
    assert [test.input.name for test in result.tests if test.answer] == ["1.in", "more/2.in"]
    assert list(result.skipped) == ["3.in", "up"]


def test_links_and_backslashes_in_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, text in {"a\\1.in": INPUT, "a/1.out": ANSWER, "b/2.out": ANSWER}.items():
            archive.writestr(name, text)
        for name, target in {"b/2.in": "../a/1.in", "b/3.in": "/outside"}.items():
            link = zipfile.ZipInfo(name)
            link.external_attr = stat.S_IFLNK << 16
            archive.writestr(link, target)
    result = read.read_tests(tmp_path / "a.zip", recognise)
    assert [test.input.data.decode() for test in result.tests if test.answer] == [INPUT] * 2
    assert list(result.skipped) == ["b/3.in"]


@pytest.mark.parametrize("limit", ["MAX_TOTAL_BYTES", "MAX_FILE_BYTES", "MAX_TESTS", "_MAX_FILES"])
def test_limits(read_back, monkeypatch, limit):
    monkeypatch.setattr(listing if limit == "_MAX_FILES" else read, limit, 1)
    with pytest.raises(Refused, match="over the limit"):
        read_back({"1.in": INPUT, "2.in": INPUT})
