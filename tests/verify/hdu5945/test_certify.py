"""Test `fxx certify`, which checks the answer to one case by independent methods."""

import pytest
import z3

from fast import intervals


@pytest.mark.parametrize(
    ("case", "answer", "methods"),
    [
        ("1 1 0", 0, ["networkx", "z3-steps", "z3-phases"]),
        ("11 3 3", 3, ["networkx", "z3-steps", "z3-phases"]),
        ("99 50 1", 50, ["networkx", "z3-phases"]),
        ("1000000 1000 0", 2, ["z3-steps", "z3-phases"]),
        ("916713 2 2", 31, ["z3-phases"]),
    ],
)
def test_every_method_that_fits_confirms(fxx, case, answer, methods):
    result = fxx("certify", *case.split(), "--json")
    assert result.code == 0
    reported = [result.json[key] for key in ("answer", "certified", "methods")]
    assert reported == [answer, True, methods]
    skipped = [check for check in result.json["checks"] if check["method"] not in methods]
    assert all(check["status"] == "skipped" and "limit" in check["detail"] for check in skipped)


@pytest.mark.parametrize(
    ("claim", "code", "message"),
    [(3, 0, "is right"), (4, 1, "path above is shorter"), (2, 1, "no path has fewer than 3")],
)
def test_a_claimed_answer_is_confirmed_or_refuted(fxx, claim, code, message):
    result = fxx("certify", 11, 2, 3, "--answer", claim)
    assert result.code == code
    assert message in result.out
    assert "11 [-3] 8 [/2] 4 [-3] 1" in result.out
    assert fxx("certify", 11, 2, 3, "--answer", claim, "--json").json["certified"] is (code == 0)


def test_saved_queries_give_the_result_in_their_name(fxx, tmp_path):
    fxx("certify", 9, 2, 1, "--smt2", tmp_path / "q")
    paths = list((tmp_path / "q").iterdir())
    assert len(paths) == 4
    for path in paths:
        solver = z3.Solver()
        solver.from_file(str(path))
        assert path.name.endswith(f".{solver.check()}.smt2")


def test_a_solver_with_a_legal_but_long_path_is_contradicted(fxx, monkeypatch):
    monkeypatch.setattr(intervals, "fewest_moves", lambda *_: 8)
    monkeypatch.setattr(intervals, "optimal_path", lambda *_: [("-", 1, 8)])
    result = fxx("certify", 9, 2, 1, "--json")
    assert (result.code, result.json["certified"], result.json["methods"]) == (1, False, [])


def test_an_illegal_path_is_not_certified(fxx, monkeypatch):
    monkeypatch.setattr(intervals, "optimal_path", lambda *_: [("-", 2, 4)])
    result = fxx("certify", 9, 2, 1, "--json")
    assert (result.code, result.json["certified"]) == (1, False)


def test_nothing_is_certified_if_z3_answers_unknown(fxx, monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda _: z3.unknown)
    result = fxx("certify", 10**6, 2, 1, "--json")
    assert (result.code, result.json["certified"]) == (3, False)


@pytest.mark.parametrize("case", ["7 2 0", "0 2 1", "1000000000000000001 2 1"])
def test_bad_cases_exit_2(fxx, case):
    result = fxx("certify", *case.split())
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)


def test_the_proved_solver_certifies_a_case_too_large_for_z3(fxx, tmp_path):
    result = fxx("certify", 10**9, 2, 3, "--json", "--smt2", tmp_path)
    assert (result.code, result.json["methods"]) == (0, ["proved-solver"])
    assert fxx("certify", 10**9, 2, 3, "--answer", result.json["answer"] + 1).code == 1
    assert fxx("certify", 10**9, 1000, 3, "--json").json["methods"][-1] == "z3-phases"


def test_the_proved_solver_still_needs_its_path(fxx, monkeypatch):
    monkeypatch.setattr("fast.intervals.fewest_moves", lambda *_: 5)
    assert fxx("certify", 10**9, 2, 3).code == 1
