"""Test the translation from source to obligations like a compiler: against Python itself."""

import sys
from collections import Counter
from copy import deepcopy
from functools import reduce
from operator import or_
from random import Random

import pytest

from tests.edits import module_at
from tests.verify.hdu5945.proof.random_programs import VARIABLES, program
from verify.hdu5945.proof.decide import ProofStatus, decide
from verify.hdu5945.proof.logic import Context, for_all
from verify.hdu5945.proof.source import NotUnderstood
from verify.hdu5945.proof.statements import Executor, Loop
from verify.hdu5945.proof.terms import FALSE, TRUE, every, number, symbol

N = symbol("n")
RAISES = "ValueError"


class Traced(Loop):
    """Hints whose invariant says that the state is one of the states recorded in a real run."""

    def __init__(self, line):
        self.line, self.states = line, []

    def counter(self, now, iteration):
        if "pairs" in self.line:
            return now.pairs_done == iteration
        step = 2 if self.line.count(",") == 2 else 1
        return now.next_i == step * iteration if self.line.startswith("for ") else TRUE

    def invariant(self, now, entry):
        def same(iteration, state):
            yield from (getattr(now, name) == int(state[name]) for name in (*VARIABLES, "fuel"))
            yield self.counter(now, iteration)
            for name in "row", "queue", "flags", "line":
                slots = getattr(now, name)
                yield slots.end - slots.start == len(state[name])
                yield from (slots[slots.start + i] == int(v) for i, v in enumerate(state[name]))

        seen = (every(*same(iteration, state)) for iteration, state in enumerate(self.states))
        return {"Python was here": reduce(or_, seen, FALSE)}

    def variant(self, now):
        return [number(3) - now.fuel]


def run_in_python(function, source, arguments):
    """Run the function. Return its result (None for a crash) and the hints for its loop."""
    lines = [line.strip() for line in source.splitlines()]
    (head,) = (n for n, line in enumerate(lines, 1) if line.startswith(("for ", "while ")))
    loop = Traced(lines[head - 1])

    def trace(frame, event, _):
        if event == "line" and frame.f_lineno == head:
            loop.states.append(deepcopy(dict(frame.f_locals)))
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        return int(function(*arguments)), loop
    except (IndexError, ZeroDivisionError):
        return None, loop
    except ValueError as error:
        return None if "byte" in str(error) else RAISES, loop
    finally:
        sys.settrace(before)


def failure(function, arguments, returns, may_raise=False, loops=(), premise=TRUE):
    """Return the name of the first obligation that is not proved, or None if all are."""
    context = Context()
    context.assume(premise)
    Executor(
        context,
        {"f": loops},
        lambda proof, answer: proof.oblige("the answer", returns(answer)),
        lambda proof: proof.oblige("the error", TRUE if may_raise else FALSE),
    ).run(function, arguments)
    decisions = map(decide, context.obligations)
    return next((d.name for d in decisions if d.status is not ProofStatus.PROVED), None)


def check(save, seed):
    random = Random(seed)
    source = program(random)
    function = module_at(save(f"p{seed}.py", source)).f
    arguments = [random.randint(-9, 9) for _ in VARIABLES]
    result, loop = run_in_python(function, source, arguments)

    def read(returns, may_raise):
        return failure(function, list(map(number, arguments)), returns, may_raise, [loop])

    if result is None:
        crashes = {"the index is in range", "the divisor is not 0", "the value fits in a byte"}
        assert read(lambda _: TRUE, True) in crashes, source
        return "crashes"
    if result == RAISES:
        assert read(lambda _: FALSE, True) is None, source
        assert read(lambda _: TRUE, False) == "the error", source
        return "raises"
    assert read(lambda answer: answer == result, False) is None, source
    assert read(lambda answer: answer != result, True) == "the answer", source
    return "returns"


@pytest.mark.slow
def test_random_programs_read_as_python_runs_them(save):
    kinds = Counter(check(save, seed) for seed in range(60))
    assert set(kinds) == {"crashes", "raises", "returns"}


@pytest.fixture
def f(save):
    def function(body):
        return module_at(save("f.py", "def f(n):\n    " + body.replace("\n", "\n    "))).f

    return function


@pytest.mark.parametrize("a", [-7, -6, 0, 7])
@pytest.mark.parametrize("b", [-2, 3])
def test_division_rounds_as_python_does(f, a, b):
    function = f(f"return 100 * ({a} // n) + {a} % n")
    assert failure(function, [N], lambda answer: answer == function(b), premise=b == N) is None


class Claiming(Loop):
    def __init__(self, claim, variant=lambda now: [now.n]):
        self.invariant, self.variant = lambda now, _: {"it": claim(now)}, variant


@pytest.mark.parametrize(
    ("step", "loop", "failing"),
    [
        ("n -= 1", Claiming(lambda now: now.n >= 0), None),
        ("n -= 1", Claiming(lambda now: FALSE), "on entry, it"),
        ("n -= 2", Claiming(lambda now: now.n >= 0), "after a turn, it"),
        ("n -= 1", Claiming(lambda now: TRUE), "the answer"),
        ("break", Claiming(lambda now: now.n >= 0), "the answer"),
        ("pass", Claiming(lambda now: now.n >= 0), "the loop ends"),
        (
            "n += 1",
            Claiming(lambda now: now.n >= 0, lambda now: [number(0) - now.n]),
            "the loop ends",
        ),
        ("n += 1", Claiming(lambda now: now.n >= 0, lambda now: []), "the loop ends"),
    ],
)
def test_a_false_invariant_or_variant_is_refused(f, step, loop, failing):
    function = f(f"while n > 0:\n    {step}\nreturn n")
    assert failure(function, [N], lambda answer: answer == 0, False, [loop], N >= 0) == failing


@pytest.mark.parametrize(
    ("claim", "holds"),
    [(lambda i: i >= 0, True), (lambda i: i >= 1, False), (lambda i: i < 5, False)],
)
def test_an_induction_needs_its_start_and_its_step(claim, holds):
    context = Context()
    context.induction(N, lambda i: {"it": claim(i)})
    assert all(decide(goal).status is ProofStatus.PROVED for goal in context.obligations) is holds


def test_a_hint_cannot_use_what_is_not_known():
    with pytest.raises(ValueError, match="not known"):
        Context().use(for_all([None], lambda _: TRUE, lambda _: FALSE), 0)


def test_a_false_law_of_arithmetic_is_caught(fxx, monkeypatch):
    false = for_all([None] * 2, lambda *_: TRUE, lambda a, b: a * b >= a)
    monkeypatch.setattr("verify.hdu5945.proof.decide._PRODUCT", false)
    assert fxx("prove", "dp", "--json").json["theorems"][0]["failure"]["where"] == "arithmetic"


@pytest.mark.parametrize(
    "body",
    [
        "return n ** 2",
        "return n / 2",
        "return n & 1",
        "return 1.5",
        "return abs(n)",
        "return f(n)",
        "return sum([i for i in range(n)])",
        "try:\n    return n\nfinally:\n    pass",
        "global g\ng = n\nreturn n",
        "if n:\n    m = 1\nreturn m",
        "assert n\nreturn n",
        "raise KeyError(n)",
        "yield n",
        "a = [0] * 2\na[0:1] = a\nreturn 0",
        "a = [[0] * 2] * 2\nreturn 0",
        "a = [0] * 2\nb = [1] * 2\nc = a if n else b\nreturn c[0]",
        "for i in range(0, 9, n):\n    pass\nreturn n",
        "for i in range(9, 0, -1):\n    pass\nreturn n",
        "a = [0]\nreturn a.find(0, 0, 1)",
        "a = []\nreturn 0",
        "a: list[int] = []\na.append((n, n))\nreturn 0",
        "a = [0]\nfor i in a:\n    a.append(i)\nreturn 0",
        "a = [0]\nb = a\nfor i in a:\n    b[0] = 1\nreturn 0",
        "a = [0]\nb = a\nfor i in range(0, n):\n    a = [1]\nreturn b[0]",
        "a = [0]\nb = (a, 1)\nfor i in range(0, n):\n    a = [1]\nreturn 0",
        "a = [0]\nb = [1]\nfor i in range(0, n):\n    a, b = b, a\nreturn b[0]",
        "a = [0]\nb = [1]\nfor i in range(0, n):\n    a = [2]\n    b = a\nreturn b[0]",
        "a = [0]\nfor i in range(0, n):\n    a = bytearray(1)\nreturn 0",
        "while n:\n    pass\nelse:\n    return 0",
    ],
)
def test_what_is_not_understood_is_an_error(f, body):
    loops = [Loop() for line in body.splitlines() if line.startswith(("for", "while"))]
    with pytest.raises(NotUnderstood) as refusal:
        failure(f(body), [N], lambda _: TRUE, True, loops)
    assert "invariants" not in str(refusal.value)


@pytest.mark.parametrize(
    ("body", "failing"),
    [
        ("a[0 : n % 5] = bytearray(b'1') * (n % 5)", "the slice is in range"),
        ("a[0:1] = bytearray(b'1') * 2", "the slice keeps its length"),
        ("a.find(0, -1, 2)", "the search is in range"),
        ("a.rfind(0, 0, n)", "the search is in range"),
        ("a.find(n, 0, 2)", "the value fits in a byte"),
        ("bytearray(n * n)", "the length fits in an index"),
        ("[0] * -(n * n)", "the length fits in an index"),
        ("[0] * 9223372036854775808", "the length fits in an index"),
        ("f'{n * n}'", "the error"),
        ("f'{n % 1000}'", None),
    ],
)
def test_an_operation_that_could_differ_from_the_model_adds_an_obligation(f, body, failing):
    function = f(f"a = bytearray(3)\n{body}\nreturn 0")
    assert failure(function, [N], lambda _: TRUE, premise=N >= 0) == failing
