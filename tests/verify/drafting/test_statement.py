import re

import pytest

from tests.verify.drafting import statements
from tests.verify.drafting.statements import SUMS, SUMS_CODE, code, drafted
from verify.drafting.statement import MAX_BYTES, Sample, parse_statement, read_statement
from verify.errors import Refused


@pytest.mark.parametrize("form", ["SUMS", "ATCODER", "LATEX", "PASTED", "PASTED_FROM_KATEX"])
def test_every_form_gives_the_same_samples_and_draft(form):
    text = getattr(statements, form)
    assert parse_statement(text).samples == (Sample("3\n5 1 4\n", "7\n"),)
    assert [line.replace("200000", "2 * 10**5") for line in code(text)] == SUMS_CODE
    assert bool(drafted(text).todos) is (form == "PASTED")


def test_a_lost_exponent_is_reported():
    assert drafted(statements.PASTED).todos[1] == (
        '"1 <= A[i] <= 109" may have lost an exponent. It was read as "1 <= A[i] <= 10^9".'
    )


def test_105_in_a_formula_is_a_true_bound():
    text = SUMS.replace("10^9", "105")
    assert code(text)[1] == "A = draw.integers(N, 1, 105)  # read"
    assert drafted(text).todos == []


def test_a_codeforces_page():
    problem = parse_statement(statements.CODEFORCES)
    sample = "2\n2 1\n4 -5\nRB\n1 2\n3 0\n1 2 3\nBBR\n1 3\n3 2\n"
    assert problem.samples == (Sample(sample, "0.5\n2\n"),)
    assert dict(problem.settings) == {
        "TIME_LIMIT_MS": 1500,
        "MEMORY_LIMIT_MB": 512,
        "TOLERANCE": 1e-6,
    }
    assert [line.removesuffix("  # read") for line in code(statements.CODEFORCES)] == [
        "t = draw.integer(1, 10**4)",
        "for _ in range(t):",
        "n = draw.integer(2, 2 * 10**5 // t)",
        "k = draw.integer(0, n - 1)",
        "a = draw.integers(n, -10**9, 10**9)",
        "s = draw.string(n, 'BR')",
        "for u, v in draw.tree(n):",
    ]
    assert drafted(statements.CODEFORCES).todos == []


def test_the_limits_of_an_atcoder_page():
    settings = parse_statement(statements.ATCODER).settings
    assert settings == (("TIME_LIMIT_MS", 3000), ("MEMORY_LIMIT_MB", 1024))


def test_a_file_saved_on_windows_with_trailing_spaces(save):
    path = save("s.md", "\ufeff" + SUMS.replace("\n", " \r\n"))
    assert read_statement(path) == parse_statement(SUMS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"x" * (MAX_BYTES + 1), "over the limit of 2 MiB"),
        (SUMS.encode("utf-16"), "not UTF-8"),
        (b"", "no Input section and no sample"),
        (b"<div><![what]></div>", "no Input section and no sample"),
    ],
    ids=["large", "utf-16", "empty", "broken page"],
)
def test_a_bad_file_is_refused(save, content, message):
    with pytest.raises(Refused, match=message):
        read_statement(save("s.md", content))


def test_text_pasted_from_mathjax():
    text = """Input
The first line contains an integer n\n (1≤n≤2⋅105\n) — the length of the permutation.
The second line contains n\n distinct integers p1,p2,…,pn\n (1≤pi≤n\n).
Example\nInputCopy\n2\n2 1\nOutputCopy\n1\n"""
    text = re.sub(r"(?<![A-Za-z])n(?![a-z])", "\U0001d45b", text)
    assert code(text) == [
        "n = draw.integer(1, 2 * 10**5)  # read",
        "p = draw.permutation(n)  # read",
    ]
    assert len(drafted(text).todos) == 1
