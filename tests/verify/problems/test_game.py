import pytest

from reference.problem import SAMPLE
from verify.problems.hdu5945.game import GAME


@pytest.mark.parametrize("output", [b"4\n3\n", b"4 3", b"\r\n 4\t\r\n3 \r\n\n"])
def test_any_whitespace_is_accepted(output):
    assert GAME.accepts(SAMPLE, GAME.expected(SAMPLE), output)


@pytest.mark.parametrize(
    ("output", "words"),
    [
        (b"4\n3\n0\n", ["It printed 3 tokens where 2 should be: debug text on stdout?"]),
        (b"4\n", ["It printed only 1 tokens where 2 should be."]),
        (b"43\n", ["It printed only 1 tokens where 2 should be."]),
        (b" \n", ["It printed no output."]),
        (b"4\n3.0\n", ["It printed something other than integers."]),
        (b"4\n03\n", []),
        (b"3\n-4\n", []),
    ],
)
def test_anything_else_is_not(output, words):
    assert not GAME.accepts(SAMPLE, b"4\n3\n", output)
    assert GAME.explain_output(SAMPLE, b"4\n3\n", output) == words
