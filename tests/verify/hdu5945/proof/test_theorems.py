import pytest
import z3

from fast import intervals, monotonic_queue, plain_bfs
from tests.edits import edited, plant
from verify.hdu5945.methods import METHODS
from verify.hdu5945.proof import decide
from verify.hdu5945.proof.decide import ProofStatus
from verify.hdu5945.proof.source import NotUnderstood
from verify.hdu5945.proof.theorems import prove


@pytest.mark.parametrize("solver", ["interval", "dp", "plain-bfs", "bfs"])
def test_the_theorem_holds(solver):
    theorem = prove(solver, METHODS[solver].load())
    assert (theorem.failure, theorem.status) == (None, ProofStatus.PROVED)
    assert len(theorem.decisions) == theorem.obligations
    names = {decision.name for decision in theorem.decisions}
    assert names >= {
        "no path is shorter than the answer",
        "some path is as short as the answer",
        "it raises only if there is no path",
        "the loop ends",
    }


@pytest.mark.parametrize(
    ("solver", "old", "new"),
    [
        ("interval", "    return best\n", "    return 0\n"),
        ("interval", "    return best\n", "    return best + (x == 987654321987 and t == 5)\n"),
        ("interval", "_ceil_div(lowest, k)", "hi // k"),
        ("interval", "hi >= k", "hi > k"),
        ("interval", "if value != 1:", "if value < 1:"),
        ("interval", "while k > 1 and value", "while value"),
        ("dp", "< value - t", "< value - t - 1"),
        ("dp", "moves[window[-1]] > best", "moves[window[-1]] > best + 2"),
        ("dp", "moves[window[0]] if window else UNSOLVABLE", "moves[window[0]]"),
        ("dp", "= best + 1", "= best + 1 + (value == 7654321)"),
        ("plain-bfs", "return moves", "return moves - (x == 765432 and k == 77 and t == 3)"),
        ("plain-bfs", "bytearray(x + 1)", "bytearray(x)"),
        ("plain-bfs", "value - t)", "value - t + 1)"),
        ("plain-bfs", "queue.popleft()", "queue.pop()"),
        ("plain-bfs", "bytearray(x + 1)", "bytearray(x + t + 1)"),
        ("plain-bfs", "    visited[x] = 1", "    visited[x] = 1\n    error = unsolvable(x, k)"),
        ("bfs", "(lo - event + t - 1) // t", "(lo - event + t) // t"),
        ("bfs", "lo - reach)", "lo - reach + 1)"),
        ("bfs", "farthest, lo) + 1", "farthest, lo) + 3"),
        ("bfs", "visited.find(0, stop, end)", "-1"),
        ("bfs", "min(_PIECE, stop - at)", "min(_PIECE - 1, stop - at)"),
        ("bfs", "(start, stop - 1)", "(start, start)"),
    ],
)
@pytest.mark.slow
def test_a_wrong_solver_is_refuted(tmp_path, solver, old, new):
    theorem = prove(solver, edited(tmp_path, METHODS[solver].load(), old, new))
    # UNDECIDED is not enough: a prover that always gives up would say that of every solver.
    assert theorem.status is ProofStatus.REFUTED


@pytest.mark.slow
def test_the_proof_survives_a_harmless_edit(tmp_path):
    module = edited(tmp_path, intervals, "(a + b - 1) // b", "(a - 1) // b + 1")
    assert prove("interval", module).status is ProofStatus.PROVED


@pytest.mark.slow
def test_the_command_states_each_theorem_and_saves_its_queries(fxx, tmp_path):
    result = fxx("prove", "interval", "--smt2", tmp_path / "new")
    assert result.code == 0
    assert "interval: proved" in result.out
    assert "fast.intervals.fewest_moves ends" in " ".join(result.out.split())
    saved = list((tmp_path / "new").glob("interval.*.unsat.smt2"))
    assert f"in {len(saved)} obligations" in result.out
    solver = z3.SimpleSolver()
    solver.from_file(str(max(saved)))
    assert solver.check() == z3.unsat


@pytest.mark.slow
def test_a_refutation_exits_1_with_the_line_and_the_values(fxx, monkeypatch, tmp_path):
    module = edited(tmp_path, intervals, "return best\n", "return best - (x == 4321)\n")
    monkeypatch.setattr(intervals, "fewest_moves", module.fewest_moves)
    result = fxx("prove", "interval", "--json")
    (theorem,) = result.json["theorems"]
    assert (result.code, theorem["solver"], theorem["status"]) == (1, "interval", "refuted")
    assert theorem["failure"]["values"]["x"] == 4321
    lines = (tmp_path / "intervals.py").read_text().splitlines()
    number = lines.index("    return best - (x == 4321)") + 1
    assert f"intervals.py:{number} `return best" in theorem["failure"]["where"]
    assert "x = 4321" in fxx("prove", "interval").out


def test_running_out_of_resources_exits_3(fxx, monkeypatch):
    monkeypatch.setattr(decide, "RESOURCES", 1)
    result = fxx("prove", "dp", "bfs", "--json")
    assert result.code == 3
    assert [entry["status"] for entry in result.json["theorems"]] == ["undecided", "undecided"]


def test_a_function_without_a_source_file_is_refused(fxx, monkeypatch):
    plant(monkeypatch, intervals, "finish", "lo - 1", "lo")
    result = fxx("prove", "interval")
    assert (result.code, result.out) == (2, "")
    assert "finish has no source file" in result.err


def test_a_file_that_changed_after_its_import_is_refused(tmp_path):
    stale = edited(tmp_path, plain_bfs, "return moves", "return moves + 1")
    edited(tmp_path, plain_bfs, "return moves", "return moves")
    with pytest.raises(NotUnderstood, match="not a plain function"):
        prove("plain-bfs", stale)


def test_a_loop_without_an_invariant_is_refused(tmp_path):
    module = edited(tmp_path, monotonic_queue, "if window[0] <", "while window[0] <")
    with pytest.raises(NotUnderstood, match="3 loops in answers"):
        prove("dp", module)
