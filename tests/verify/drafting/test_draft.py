import ast

import pytest

from tests.verify.drafting.statements import SUMS, SUMS_CODE, code, drafted, markdown
from verify.drafting import formulas
from verify.drafting.draft import draft
from verify.drafting.statement import ProblemText, Sample

N = r"$2 \le N \le 9$"
LIST = r"N; A_1 \dots A_N"
EDGES = r"N M; u_1 v_1; \vdots; u_M v_M"
GRAPH = rf"{N}; $1 \le M \le 9$; $1 \le u_i, v_i \le N$"
PAIRS = r"N; L_1 R_1; \vdots; L_N R_N"
WORDS = r"N; S_1; \vdots; S_N"


@pytest.mark.parametrize(
    ("constraints", "block", "sample", "line"),
    [
        (r"$1 \le K \le N$; $3 \le N \le 9$", "K N", "2 5", "K = draw.integer(1, N)"),
        (r"$1 \le A < B \le 50$", "A B", "2 5", "B = draw.integer(A + 1, 50)"),
        (r"$1 \le H, W$; $HW \le 99$", "H W", "2 5", "W = draw.integer(1, 99 // H)"),
        (r"$X$ is an integer between $0$ and $2^{60}-1$.", "X", "4", "draw.integer(0, 2**60 - 1)"),
        (rf"{N}; $A$ is a permutation of $(1,2,\dots,N)$.", LIST, "2\n2 1", "draw.permutation(N)"),
        (
            rf"{N}; $0 \le A_i \le 20$; $A_i \ne A_j$ if $i \ne j$.",
            LIST,
            "2\n2 1",
            "draw.integers(N, 0, 20, distinct=True)",
        ),
        (
            rf"{N}; $0 \le A_1 \le \dots \le A_N \le 20$",
            LIST,
            "2\n1 1",
            "sorted(draw.integers(N, 0, 20))",
        ),
        (rf"{N}; $1 \le A_i < i$", r"N; A_2 \dots A_N", "3\n1 2", "draw.integer(1, i - 1)"),
        (rf"{N}; $A_i \in \{{0, 5\}}$", LIST, "2\n0 5", "draw.choice([0, 5])"),
        (
            rf"{GRAPH}; The graph is simple and connected.",
            EDGES,
            "2 1\n1 2",
            "draw.graph(N, M, connected=True)",
        ),
        (
            rf"{GRAPH}; $u_i \ne v_i$; The pairs $(u_i, v_i)$ are distinct.",
            EDGES,
            "2 1\n1 2",
            "draw.graph(N, M, directed=True)",
        ),
        (
            rf"{N}; $1 \le u_i < v_i \le N$; The given graph is a tree.",
            r"N; u_1 v_1; \vdots; u_{N-1} v_{N-1}",
            "2\n1 2",
            "map(sorted, draw.tree(N))",
        ),
        (rf"{N}; $1 \le L_i, R_i \le N$; $L_i \ne R_i$", PAIRS, "2\n1 2\n2 1", "if L != R:"),
        (
            r"$1 \le H, W \le 9$; $C_{i,j}$ is `#` or `.`.",
            r"H W; C_{1,1} \dots C_{1,W}; \vdots; C_{H,1} \dots C_{H,W}",
            "1 2\n#.",
            "C = draw.string(W, '#.')",
        ),
        (
            rf"{N}; $S_i$ is a string of digits.; $1 \le |S_i|$; The total length of $S_i$ is at "
            "most $90$.",
            WORDS,
            "2\n01\n7",
            "draw.string(draw.integer(1, 90 // N), '0123456789')",
        ),
    ],
)
def test_a_constraint_is_used_without_a_todo(constraints, block, sample, line):
    result = drafted(markdown(constraints, block, sample))
    assert line in result.source
    assert (result.todos, len(result.examples)) == ([], 3)


def test_distinct_rows_are_distinct():
    constraints = rf"{N}; $0 \le L_i, R_i \le 2$; $(L_i, R_i) \ne (L_j, R_j)$ $(i \ne j)$"
    result = drafted(markdown(constraints, PAIRS, "2\n0 1\n1 0"))
    assert result.todos == []
    for count, *rows in map(str.splitlines, result.examples):
        assert len(set(rows)) == len(rows) == int(count)


def test_queries_have_a_second_block():
    block = r"N; \text{query}_1; \vdots; \text{query}_N; Each has one of these forms:; 1 x; 2"
    constraints = rf"{N}; $4 \le x \le 4$; There is at least one query of type 2."
    result = drafted(markdown(constraints, block, "2\n1 4\n2"))
    assert result.todos == []
    rows = [set(example.splitlines()[1:]) for example in result.examples]
    assert set.union(*rows) == {"1 4", "2"} and all("2" in kinds for kinds in rows)


@pytest.mark.parametrize(
    "constraint",
    [
        "N is a prime.",
        "A[i] <= 4",  # The sample has a 5.
        "If N = 3, then A[i] <= 4.",
        "sum of A[i] = 11",
        "A[i] <= 10^10^10",
        "A[i] <= __import__('os').getpid()",
    ],
)
def test_an_unused_constraint_is_quoted(constraint):
    text = SUMS.replace("All inputs are integers.", constraint)
    (todo,) = drafted(text).todos
    assert todo.startswith(f"The draft may break this rule: {constraint[:7]}")
    assert code(text) == SUMS_CODE


def test_samples_alone_give_guesses():
    result = draft(ProblemText((Sample("3\n50 10 40\n", None), Sample("2\n0 7\n", None))))
    assert "v_1 = draw.integer(1, 3)  # guessed" in result.source
    assert "v_2 = draw.integers(v_1, 0, 50)  # guessed" in result.source
    assert result.todos[0].startswith("The format was inferred from the samples.")


def test_a_block_that_a_sample_contradicts_gives_way_to_the_samples():
    result = drafted(SUMS.replace("A_N", "A_{N-1}"))
    assert "A = draw.integers(N, 1, 10**9)  # read" in result.source
    assert result.todos[0].startswith("The format was inferred from the samples.")


def test_an_unknown_format_gives_a_skeleton():
    result = drafted(markdown(N, "?", "a\nb c d\ne f", "x y"))
    assert result.examples == () and "raise NotImplementedError" in result.source
    assert result.todos[0].endswith("make_input: it could not work out the input format.")
    assert result.todos[1] == "2 <= N <= 9"


def test_an_interactive_problem_gives_a_skeleton():
    source = drafted("This is an interactive task.\n" + SUMS).source
    functions = [node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    assert functions == ["make_input", "interact"] and "REFERENCE" not in source


@pytest.mark.parametrize("gap", ["\r", "\x0c", "\x00", "\x85", "\u2028", "\x1b[2J", "\u202e"])
def test_quoted_text_stays_in_its_comment(gap):
    constraint = f"`coding: utf-7{gap}import os`"
    source = draft(ProblemText((Sample("1\n", None),), constraints=(constraint,))).source
    assert gap not in source and "coding" not in "".join(source.split("\n")[:2])
    assert "import" not in ast.unparse(ast.parse(source.encode()))


def test_names_and_letters_cannot_change_the_code():
    text = markdown(
        r"$S$ consists of `'`, `\` and `)`.; $|S| = 2$", "draw; if; str; S", "1\n2\n3\n')"
    )
    result = drafted(text)
    assert "lines.append([draw_])" in result.source and "lines.append([if_])" in result.source
    assert {letter for example in result.examples for letter in example.split()[3]} <= set("'\\)")


@pytest.mark.parametrize("name", ["a.b", "__x", "\xe9", "x\n", "", "a" * 13])
def test_a_bad_name_is_refused(name):
    with pytest.raises(ValueError, match="not the name"):
        formulas.identifier(name)


@pytest.mark.parametrize("text", ["10^10^10", "1/0", "2^-1", "M", "N.real", "min", "(" * 200])
def test_a_bad_formula_is_refused(text):
    with pytest.raises(ValueError, match="formula"):
        formulas.parse(text, ["N"])


def test_queries_after_a_graph_are_not_a_graph():
    constraints = rf"{GRAPH}; $1 \le Q \le 9$; $1 \le x_i, y_i \le N$; The graph $G$ is simple."
    text = markdown(constraints, rf"{EDGES}; Q; x_1 y_1; \vdots; x_Q y_Q", "2 1\n1 2\n1\n1 1")
    assert "for u, v in draw.graph(N, M):  # read" in code(text)
    assert "y = draw.integer(1, N)  # read" in code(text) and drafted(text).todos == []


def test_a_list_in_a_row_is_bounded_by_the_number_of_the_row():
    block = r"N; K_1 A_{1,1} \dots A_{1,K_1}; \vdots; K_N A_{N,1} \dots A_{N,K_N}"
    text = markdown(rf"{N}; $0 \le K_i < i$; $1 \le A_{{i,j}} < i$", block, "2\n0\n1 1")
    assert code(text)[1:] == [
        "for i in range(1, N + 1):",
        "K = draw.integer(0, i - 1)  # read",
        "A = draw.integers(K, 1, i - 1)  # read",
    ]


def test_cases_that_follow_need_no_dots():
    text = markdown(
        rf"{N}; $0 \le a, b \le 5$", "N; Then the test cases follow.; a b", "2\n1 2\n0 5"
    )
    assert code(text)[1:3] == ["for _ in range(N):", "a = draw.integer(0, 5)  # read"]
    assert drafted(text).todos == []


@pytest.mark.parametrize(
    ("sentence", "is_quoted"),
    [
        ("You may assume that the answer exists.", True),
        ("You are given the sides of a convex polygon.", True),
        ("Count the convex polygons.", False),
        ("The constraints guarantee that the answer is small.", False),
    ],
)
def test_a_promise_in_the_story_is_quoted(sentence, is_quoted):
    assert (
        drafted(f"{sentence}\n{SUMS}").todos
        == [f"The draft may break this rule: {sentence}"] * is_quoted
    )


def test_a_graph_that_only_the_story_calls_simple():
    text = "You are given a simple graph on N towns.\n" + markdown(GRAPH, EDGES, "2 1\n1 2")
    assert "for u, v in draw.graph(N, M):  # read" in code(text) and drafted(text).todos == []


def test_a_format_with_no_small_input_gives_a_skeleton_at_once():
    result = drafted(markdown(r"$10^6 \le N \le 10^7$; $1 \le L_i, R_i \le 9$", PAIRS))
    assert result.todos[0] == "fxx could not draft make_input: its inputs are too large."
