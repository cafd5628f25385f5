"""Test how outputs for HDU 5945 are compared, and which tests every search must run."""

from itertools import islice, pairwise

import pytest

from reference.problem import MAX_CASES, SAMPLE, is_legal
from tests.programs import GAME
from verify.engine.selection import DEFAULT_TESTS
from verify.engine.tally import Effort
from verify.hdu5945.selection import plan


@pytest.mark.parametrize("output", [b"4\n3\n", b"4 3", b"\r\n 4\t\r\n3 \r\n\n"])
def test_any_whitespace_is_accepted(output):
    assert GAME.oracle.compare(SAMPLE, GAME.oracle.expected(SAMPLE), output) is None


@pytest.mark.parametrize(
    ("output", "notes"),
    [
        (
            b"4\n3\n0\n",
            ["It printed 3 tokens, and the answer has 2: extra answers, or debug text on stdout?"],
        ),
        (b"4\n", ["It printed only 1 token, and the answer has 2."]),
        (b"43\n", ["It printed only 1 token, and the answer has 2."]),
        (b" \n", ["It printed no output."]),
        (b"4\n3.0\n", ["It printed something other than integers."]),
        (b"4\n03\n", []),
        (b"3\n-4\n", []),
    ],
)
def test_any_other_difference_is_rejected(output, notes):
    assert GAME.oracle.compare(SAMPLE, b"4\n3\n", output).notes == notes


@pytest.mark.slow
def test_the_minimum_tests_include_the_default_data_and_the_hacks_for_any_seed():
    search = GAME.search(99, Effort.FULL)
    required = list(islice(search.inputs, search.minimum))
    assert {test.file for test in plan(0, DEFAULT_TESTS)} <= set(required)
    rare = {(57, 2, 3), (65, 4, 5), (257, 257, 0), (46341, 46341, 0)}
    assert rare <= {case for cases in required for case in cases}
    stale = {((15, 5, 2), (8, 2, 0)), ((7, 1, 1), (4, 2, 0))}
    assert stale <= {pair for cases in required for pair in pairwise(cases)}
    assert all(len(cases) <= MAX_CASES and all(map(is_legal, cases)) for cases in required)
