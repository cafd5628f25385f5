from itertools import pairwise

import pytest

from tests.verify.drafting.statements import code, drafted, markdown
from verify.drawing import profiles
from verify.drawing.inputs import InputGenerator

BOUNDS = r"$2 \le N \le 6$; $0 \le A_i, B_i \le 3$"
ROWS = r"N; A_1 B_1; \vdots; A_N B_N", "2\n2 3\n1 1"
LISTS = r"N; A_1 \dots A_N; B_1 \dots B_N", "2\n2 1\n3 1"
GRID = r"$2 \le H, W \le 4$; $C_{i,j}$ is `#`, `S` or `.`."
GRID_FORMAT = r"H W; C_{1,1} \dots C_{1,W}; \vdots; C_{H,1} \dots C_{H,W}", "2 2\n.S\n#."


def inputs(source):
    """Return 40 inputs of a draft, each as the tokens of its lines after the first."""
    namespace = {}
    exec(source, namespace)
    generator = InputGenerator(lambda f, *args: f(namespace["make_input"], *args), None)
    texts = (generator.sample(profiles.uniform(2 + seed % 5), seed).text for seed in range(40))
    return [[line.split() for line in text.splitlines()[1:]] for text in texts]


@pytest.mark.parametrize("layout", [ROWS, LISTS], ids=["rows", "lists"])
@pytest.mark.parametrize(
    ("promise", "holds"),
    [
        (r"$(A_i, B_i) \ne (0, 0)$", lambda a, b: (0, 0) not in zip(a, b, strict=True)),
        (r"$A_i \le B_i$", lambda a, b: all(x <= y for x, y in zip(a, b, strict=True))),
        (r"$B_i$ is odd.", lambda a, b: set(b) <= {1, 3}),
        (r"$A_1 = 2$", lambda a, b: a[0] == 2),
        (r"$B_N = 1$", lambda a, b: b[-1] == 1),
        (r"$A_i \ne A_{i+1}$", lambda a, b: all(x != y for x, y in pairwise(a))),
        (r"There is an $i$ such that $B_i = 3$.", lambda a, b: 3 in b),
        (r"Most are large. That is, $\sum A_i > N$.", lambda a, b: sum(a) > len(a)),
        (
            r"If $A_i = 2$, then $B_i = 3$.",
            lambda a, b: all(y == 3 for x, y in zip(a, b, strict=True) if x == 2),
        ),
    ],
)
def test_a_promise_holds_in_every_input(promise, holds, layout):
    result = drafted(markdown(f"{BOUNDS}; {promise}", *layout))
    assert result.todos == []
    made = [[[*map(int, line)] for line in lines] for lines in inputs(result.source)]
    columns = [[*zip(*lines, strict=True)] for lines in made] if layout is ROWS else made
    assert all(holds(a, b) for a, b in columns)
    assert max(len(a) for a, _ in columns) == 6


def test_a_cell_of_a_grid():
    result = drafted(markdown(GRID + "; $C_{H,1} =$ `#`", *GRID_FORMAT))
    assert result.todos == []
    assert {rows[-1][0][0] for rows in inputs(result.source)} == {"#"}


def test_a_promise_that_large_inputs_rarely_keep_has_a_todo():
    result = drafted(markdown(GRID + "; `S` occurs exactly once in $C_{i,j}$.", *GRID_FORMAT))
    assert result.todos == ["Large inputs will rarely pass: `S` occurs exactly once in C[i,j]."]
    assert {str(rows).count("S") for rows in inputs(result.source)} == {1}


@pytest.mark.parametrize(
    "promise",
    [
        "A[1] = 3",  # The sample has a 2.
        "A[9] = 1",
        "A[i] + B[j] != 9",
        "exit() = 0",
        "N.real = 2",
        "N != (1, 2) * 10^9",
        "N != N^N",
        "any(any(A[i] >= 0))",
        "x" * 401,
    ],
)
def test_what_cannot_be_trusted_is_only_quoted(promise):
    text = markdown(f"{BOUNDS}; {promise}", *LISTS)
    assert [todo[:35] for todo in drafted(text).todos] == [
        f"The draft may break this rule: {promise}"[:35]
    ]
    assert code(text) == code(markdown(BOUNDS, *LISTS))


def test_a_condition_that_rejects_every_input_becomes_a_todo():
    result = drafted(markdown(r"$1 \le X \le 10^9$; $(X, X) = (123457, 123457)$", "X", "123457"))
    assert result.todos == ["The draft may break this rule: (X, X) = (123457, 123457)"]
    assert len(result.examples) == 3
