import tracemalloc

import pytest

from tests.programs import ZOO


def test_every_test_gets_a_verdict_and_the_first_wrong_case_is_named(fxx, save, tmp_path):
    save("a/2.in", "\ufeff1\r\n\r\n9\t2\t1")
    save("a/2.ans", "\ufeff4\r\n")
    save("a/10.in", "2\n9 2 1\n11 2 3\n")
    save("a/10.out", "4\n3\n")
    result = fxx("judge", ZOO["greedy.py"], "--json", tmp_path)
    first, second = result.json["tests"]
    assert (result.code, result.json["verdict"]) == (1, "WA")
    assert (first["file"], first["verdict"]) == ("a/2.in", "AC")
    assert second["first_wrong"] == {"number": 2, "case": "11 2 3", "expected": "3", "actual": "4"}
    assert "case 2              11 2 3" in fxx("judge", ZOO["greedy.py"], tmp_path).out


def test_a_wrong_answer_file_is_not_blamed_on_the_solution(fxx, save, tmp_path):
    save("1.in", "1\n11 2 3\n")
    save("1.out", "4\n")
    result = fxx("judge", ZOO["by_intervals.py"], tmp_path)
    assert (result.code, result.out, "itself wrong" in result.err) == (2, "", True)


def test_a_missing_answer_file_exits_2(fxx, save, tmp_path):
    save("1.in", "1\n9 2 1\n")
    result = fxx("judge", ZOO["by_intervals.py"], tmp_path)
    assert (result.code, result.out) == (2, "")
    assert "1.in has no .out" in result.err


def test_a_single_input_uses_a_named_or_adjacent_answer_or_fxxs_own(fxx, save):
    one, other = save("one.in", "1\n11 2 3\n"), save("elsewhere/key", "4\n")
    alone = fxx("judge", ZOO["greedy.py"], one)
    assert (alone.code, "fxx computed the answers" in alone.out) == (1, True)
    assert fxx("judge", ZOO["greedy.py"], one, other, "--plain").code == 0
    assert fxx("judge", "--cmd", "echo 4", one, other, "--plain").code == 0
    save("one.ans", "4\n")
    assert "itself wrong" in fxx("judge", ZOO["greedy.py"], one).err


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (b"4\r\n\x1a", "line 2: remove the character U+001A (Ctrl-Z)"),
        ("4\xa0\n", "NO-BREAK SPACE"),
        ("\uff14\n", "FULLWIDTH DIGIT FOUR"),
        ("4\n".encode("utf-16"), "not UTF-8"),
        ("4\n".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_a_stray_character_in_an_answer_file_is_refused(fxx, save, tmp_path, answer, message):
    save("1.in", "1\n9 2 1\n")
    save("1.out", answer)
    result = fxx("judge", "--cmd", "echo 4", tmp_path)
    assert (result.code, message in result.err) == (2, True)


def test_skipped_and_conflicting_answer_files_are_named(fxx, save, tmp_path):
    for name, text in {"1.in": "1\n9 2 1\n", "1.out": "4", "1.ans": "4\n", "2.out": "3"}.items():
        save(name, text)
    result = fxx("judge", "--cmd", "echo 4", tmp_path)
    assert (result.code, "Skipped 2.out: an answer" in result.out) == (0, True)
    save("1.ans", "5\n")
    result = fxx("judge", "--cmd", "echo 4", tmp_path)
    assert (result.code, "1.ans and 1.out" in result.err) == (2, True)


@pytest.mark.parametrize("command", [["judge", "--cmd", "echo 4"], ["audit"]])
def test_memory_stays_under_three_times_the_answer_file(fxx, save, tmp_path, monkeypatch, command):
    monkeypatch.setattr("verify.zoo.wrong", list)
    save("1.in", "1\n9 2 1\n")
    size = save("1.out", "\ufeff" + "10\r\n" * 10**6).stat().st_size
    fxx(*command, "--help")
    tracemalloc.start()
    code = fxx(*command, tmp_path).code
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (code, peak < 3 * size) == (1 if command == ["audit"] else 2, True)
