"""Test `fxx crosscheck`, mostly by planting faults in fxx's own solvers for it to find."""

import pytest
import z3

from fast import bfs, intervals, monotonic_queue, plain_bfs
from tests.edits import plant
from verify.hdu5945 import crosscheck
from verify.hdu5945.families import FAMILIES


def test_every_engine_and_method_takes_part(fxx):
    result = fxx("crosscheck", "--seconds", 0.01, "--json")
    assert (result.code, result.err, result.json["disagreement"]) == (0, "", None)
    assert set(result.json["sources"]) == {*FAMILIES, "hypothesis", "sweeps"}
    others = "dp", "interval", "networkx", "path", "plain-bfs", "table", "z3-phases", "z3-steps"
    for other in others:
        assert result.json["pairs"][f"bfs vs {other}"] > 0


@pytest.mark.parametrize(
    ("name", "module", "function", "old", "new", "smallest"),
    [
        ("interval", intervals, "next_level", "_ceil_div(lowest, k)", "hi // k", (11, 2, 3)),
        ("interval", intervals, "can_divide", "hi >= k", "hi > k", (3, 3, 1)),
        ("bfs", bfs, "fewest_moves", "layers * t)", "layers * t - 1)", (2, 1, 1)),
        ("bfs", bfs, "_divide", "hi // k + 1", "hi // k", (2, 2, 0)),
        ("bfs", bfs, "fewest_moves", "return moves", "return moves % 65536", (65537, 1, 1)),
        ("plain-bfs", plain_bfs, "fewest_moves", "value - t)", "value - t - 1)", (3, 1, 1)),
        ("dp", monotonic_queue, "answers", "< value - t", "< value - t - 1", (3, 1, 1)),
    ],
)
@pytest.mark.slow
def test_a_planted_fault_is_found_and_shrunk(
    fxx, monkeypatch, name, module, function, old, new, smallest
):
    plant(monkeypatch, module, function, old, new)
    result = fxx("crosscheck", "--json")
    disagreement = result.json["disagreement"]
    assert result.code == 1
    assert tuple(disagreement["case"].values()) == smallest
    assert disagreement["answers"][name] != disagreement["answers"]["table"]


def test_hypothesis_alone_finds_a_fault(monkeypatch):
    plant(monkeypatch, bfs, "fewest_moves", "return moves", "return min(moves, 5)")
    assert crosscheck._Fuzzer(0).hypothesis().answers["bfs"] == 5


@pytest.mark.parametrize(
    ("name", "module", "function", "old", "new"),
    [
        ("dp", monotonic_queue, "answers", "= best + 1", "= best + 1 + (value == 777)"),
        ("interval", intervals, "first_level", "x, x, 0", "x, x, 1 * (x == 777)"),
    ],
)
def test_a_sweep_finds_one_wrong_value(monkeypatch, name, module, function, old, new):
    plant(monkeypatch, module, function, old, new)
    wrong = {solver: list(xs[:1]) for solver, _, xs in crosscheck.differences(1000, 7, 3)}
    assert wrong == {"dp": [], "interval": [], name: [777]}


def test_it_exits_3_if_z3_answers_unknown(fxx, monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda _: z3.unknown)
    assert fxx("crosscheck", "--seconds", 0.01).code == 3
