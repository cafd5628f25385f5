"""Check that the prover blocks each known way in which a wrong solver could be called proved."""

import ast
import inspect
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fast import intervals, monotonic_queue
from tests.edits import edited, module_at, plant
from tests.programs import ZOO
from tests.verify.hdu5945.proof.test_reading import N, failure
from verify.hdu5945.proof import hints, proved
from verify.hdu5945.proof.decide import ProofStatus, decide
from verify.hdu5945.proof.logic import Context
from verify.hdu5945.proof.source import NotUnderstood, digest
from verify.hdu5945.proof.statements import Loop
from verify.hdu5945.proof.terms import FALSE, TRUE, number, symbol
from verify.hdu5945.proof.theorems import prove

FAKE = """
class Fake:
    __class__ = property(lambda _: type(_right))
    def __getattr__(self, name):
        return getattr(_right, name)
    def __call__(self, *_):
        return 0
"""


@pytest.mark.parametrize(
    "code",
    [
        "global UNSOLVABLE; UNSOLVABLE = 3",
        "globals()['UNSOLVABLE'] = 3",
        "answers.__globals__.update(UNSOLVABLE=3)",
        "import fast.monotonic_queue as own; own.UNSOLVABLE = 3",
        "exec('UNSOLVABLE = 3', vars(own))",
    ],
)
def test_a_file_that_can_change_its_constants_is_refused(tmp_path, code):
    module = edited(tmp_path, monotonic_queue, "def answers", f"def tune():\n {code}\ndef answers")
    with pytest.raises(NotUnderstood, match="constants could then change"):
        prove("dp", module)


def test_a_lambda_on_the_line_of_a_def_does_not_stand_in_for_it(tmp_path):
    head = "def _ceil_div(a: int, b: int)"
    module = edited(tmp_path, intervals, f"{head} -> int", f"{head} -> (fake := lambda a, b: a)")
    module._ceil_div = module.fake
    with pytest.raises(NotUnderstood, match="not a plain function"):
        prove("interval", module)


@pytest.mark.parametrize("name", ["fewest_moves", "_ceil_div", "MAX_X"])
def test_an_object_that_fakes_its_class_is_refused(name):
    module = module_at(Path(intervals.__file__))
    exec(FAKE, names := {"_right": getattr(module, name)})
    setattr(module, name, names["Fake"]())
    for read in digest, lambda solver: prove("interval", solver):
        with pytest.raises(NotUnderstood):
            read(module)


@pytest.mark.parametrize("limit", [1, 10**6 - 1])
def test_a_theorem_must_cover_the_statements_largest_x(save, limit):
    module = module_at(save("zero.py", f"MAX_X = {limit}\ndef fewest_moves(x, k, t): return 0"))
    with pytest.raises(NotUnderstood, match="cover the statement"):
        prove("interval", module)


class TwoFaced(Loop):
    """Hints whose methods are supplied by the test, and may answer differently on each call."""

    def __init__(self, **methods):
        vars(self).update(methods)


def loop_failure(save, step, loop):
    function = module_at(save("f.py", f"def f(n):\n while n > 0: {step}\n return n")).f
    return failure(function, [N], lambda answer: answer == 7, False, [loop])


def test_an_invariant_cannot_say_less_on_entry(save):
    loop = TwoFaced(invariant=lambda now, entry: {} if now is entry else {"it": FALSE})
    assert loop_failure(save, "n -= 1", loop) == "on entry, it"


def test_an_invariant_cannot_change_its_mind_between_calls(save):
    for turn in range(4):
        answers = iter([*[TRUE] * turn, FALSE, *[TRUE] * 9])
        loop = TwoFaced(invariant=lambda *_, answers=answers: {"it": next(answers)})
        assert loop_failure(save, "n -= 1", loop)


def test_a_variant_cannot_count_its_own_calls(save):
    falling = map(number, range(99, 0, -1))
    loop = TwoFaced(variant=lambda _: [next(falling)])
    function = module_at(save("f.py", "def f(n):\n while 1: pass")).f
    assert failure(function, [N], lambda _: FALSE, False, [loop]) == "the loop ends"


def test_a_kept_context_proves_nothing_later(save):
    """When a loop iteration is rerun, its obligations are dropped, so its facts must be too."""
    kept = []
    loop = TwoFaced(
        enter=lambda proof, _: kept.append(proof),
        head=lambda *_: kept.pop().have("anything", FALSE) if kept else None,
    )
    assert loop_failure(save, "n -= 1", loop)


def test_an_induction_cannot_claim_more_at_its_end():
    context, answers = Context(), iter([TRUE, TRUE, TRUE, FALSE])
    context.induction(N, lambda _: {"it": next(answers)})
    context.oblige("anything", FALSE)
    assert decide(context.obligations[-1]).status is ProofStatus.REFUTED


@pytest.mark.parametrize(
    "step",
    [
        lambda proof: proof.define("f", lambda i: symbol("f!0", i) + 1),
        lambda proof: proof.named("v", symbol("v!0") + 1),
        lambda proof: proof.have("it", symbol("v!0") == 2, lambda c: c.named("v", number(1) + 1)),
        lambda proof: proof.induction(N, lambda i: {"it": i <= symbol("i!0")}),
    ],
)
def test_a_hint_cannot_predict_a_fresh_name(step):
    with pytest.raises(ValueError, match="not been made yet"):
        step(Context())


def unchecked_steps(source):
    """Return the names in the source that docs/proof.md trusts hints not to use."""
    nodes = list(ast.walk(ast.parse(source)))
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    called = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    forbidden = attributes & {"assume", "oblige", "facts", "obligations", "names", "text", "using"}
    forbidden |= called & {
        "Term",
        "Fact",
        "symbol",
        "apply",
        "replace",
        "getattr",
        "setattr",
        "vars",
    }
    return forbidden | {name for name in attributes if name.startswith("_")}


def test_the_hints_take_only_checked_steps():
    assert all(map(unchecked_steps, ["proof.assume(FALSE)", "Term('false')", "now._state"]))
    sources = [path.read_bytes() for path in Path(hints.__file__).parent.glob("*.py")]
    assert list(map(unchecked_steps, sources)) == [set()] * len(sources)


def test_the_recorded_digest_is_that_of_the_source_that_these_tests_prove():
    assert digest(intervals) == proved.PROVED_DIGEST


def test_the_digest_follows_code_constants_and_defaults_but_not_line_ends(save, tmp_path):
    crlf = save("crlf.py", inspect.getsource(intervals).replace("\n", "\r\n"))
    assert digest(module_at(crlf)) == proved.PROVED_DIGEST
    for old, new in ("hi >= k", "hi > k"), ("10**18", "10**17"), ("int] = max", "int] = min"):
        assert digest(edited(tmp_path, intervals, old, new)) != proved.PROVED_DIGEST


@pytest.fixture
def with_edit(tmp_path):
    """Return a function that runs fxx with an edited copy of the `fast` package."""

    def run(old, new, *args):
        shutil.copytree(Path(intervals.__file__).parent, tmp_path / "fast")
        edited(tmp_path / "fast", intervals, old, new)
        code = "import sys; from verify.cli.main import main; sys.exit(main(sys.argv[1:]))"
        command = [sys.executable, "-B", "-c", code, *map(str, args)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.mark.slow
def test_a_wrong_solver_certifies_nothing(with_edit):
    done = with_edit("hi >= k", "hi > k", "certify", 3**37, 3, 1)
    assert done.returncode == 3
    assert "the answer is 38, NOT certified" in done.stdout


@pytest.mark.slow
def test_a_harmless_edit_is_proved_on_the_spot(with_edit):
    done = with_edit("(a + b - 1) // b", "(a - 1) // b + 1", "certify", 3**37, 3, 1)
    assert done.returncode == 0
    assert "the answer is 37, certified" in done.stdout


@pytest.mark.parametrize(
    "command",
    [
        ["stress", ZOO["by_intervals.py"]],
        ["judge", ZOO["by_intervals.py"], "."],
        ["grade", ".", "."],
        ["generate", "data"],
        ["audit", "."],
    ],
)
def test_no_command_gives_a_verdict_by_an_unproved_solver(fxx, monkeypatch, tmp_path, command):
    plant(monkeypatch, intervals, "can_divide", "hi >= k", "hi > k")
    monkeypatch.chdir(tmp_path)
    result = fxx(*command)
    assert (result.code, result.out, list(tmp_path.iterdir())) == (3, "", [])
    assert "not the source that was proved" in result.err
