import subprocess

import pytest
import z3

from verify.hdu5945.methods import BY_OPTION


@pytest.mark.parametrize("method", BY_OPTION)
def test_every_method_prints_only_the_answers(fxx, save, method):
    result = fxx("solve", save("a.in", "3\n9 2 1\n11 3 3\n1 1 0\n"), "--method", method, "--strict")
    assert (result.code, result.out, result.err) == (0, "4\n3\n0\n", "")


def test_stdin(script):
    assert subprocess.check_output([script, "solve"], input=b"1\r\n9 2 1") == b"4\n"


def test_explain_folds_long_runs(fxx, save):
    result = fxx("solve", save("a.in", "2\n1000000 500001 1\n1 1 0\n"), "--explain")
    assert result.out == "500000: 1000000 [-1 x 499999] 500001 [/500001] 1\n0: 1\n"


@pytest.mark.parametrize("method", ["bfs", "dp", "graph", "smt"])
def test_a_case_past_the_methods_limit_gives_no_partial_answers(fxx, save, method):
    result = fxx("solve", save("a.in", "2\n9 2 1\n99999999999 2 1\n"), "--method", method)
    assert (result.code, result.out) == (2, "")
    assert "a.in, line 3: " in result.err
    assert "limit" in result.err


@pytest.mark.parametrize(("name", "cause"), [("none.in", "No such file"), ("", "Is a directory")])
def test_an_unreadable_file_gives_a_one_line_error(fxx, tmp_path, name, cause):
    result = fxx("solve", tmp_path / name)
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert cause in result.err


def test_solve_exits_3_if_z3_cannot_decide(fxx, save, monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda _: z3.unknown)
    result = fxx("solve", save("a.in", "1\n9 2 1\n"), "--method", "smt")
    assert (result.code, result.out) == (3, "")


def test_every_released_method_name_is_still_accepted():
    assert {"interval", "bfs", "dp", "graph", "smt"} <= set(BY_OPTION)


def test_one_case_as_arguments(fxx):
    assert fxx("solve", 11, 2, 3).out == "3\n"
    assert fxx("solve", 7, 2, 0).err.startswith("fxx: 7 cannot reach 1")
    assert [fxx("solve", *args).code for args in ([11, 2], [11, 2, -3], [11, 2, "x"])] == [2] * 3
