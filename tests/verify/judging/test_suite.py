from tests.programs import ZOO


def test_every_file_gets_a_verdict_and_the_first_wrong_case_is_named(fxx, save, tmp_path):
    save("a/2.in", "\ufeff1\r\n\r\n9\t2\t1")
    save("a/2.ans", "\ufeff4\r\n")
    save("a/10.in", "2\n9 2 1\n11 2 3\n")
    save("a/10.out", "4\n3\n")
    result = fxx("judge", ZOO["greedy.py"], "--json", tmp_path)
    first, second = result.json["tests"]
    assert (result.code, result.json["verdict"]) == (1, "WA")
    assert (first["file"], first["verdict"]) == ("a/2.in", "AC")
    assert second["first_wrong"] == {"number": 2, "case": "11 2 3", "expected": "3", "actual": "4"}
    assert "case 2    11 2 3" in fxx("judge", ZOO["greedy.py"], tmp_path).out


def test_a_wrong_answer_file_is_pointed_out(fxx, save, tmp_path):
    save("1.in", "1\n11 2 3\n")
    save("1.out", "4\n")
    result = fxx("judge", ZOO["by_intervals.py"], tmp_path)
    assert result.code == 1
    assert "itself wrong" in result.out


def test_a_missing_answer_file_exits_2(fxx, save, tmp_path):
    save("1.in", "1\n9 2 1\n")
    result = fxx("judge", ZOO["by_intervals.py"], tmp_path)
    assert (result.code, result.out) == (2, "")
    assert "1.in has no .out" in result.err
