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
    ("output", "words"),
    [
        (b"4\n3\n0\n", ["It printed 3 tokens, and the answer has 2: debug text on stdout?"]),
        (b"4\n", ["It printed only 1 token, and the answer has 2."]),
        (b"43\n", ["It printed only 1 token, and the answer has 2."]),
        (b" \n", ["It printed no output."]),
        (b"4\n3.0\n", ["It printed something other than integers."]),
        (b"4\n03\n", []),
        (b"3\n-4\n", []),
    ],
)
def test_anything_else_is_not(output, words):
    assert GAME.oracle.compare(SAMPLE, b"4\n3\n", output).notes == words


def test_the_core_holds_the_default_data_and_the_rare_faults_whatever_the_seed():
    search = GAME.search(99, Effort.FULL)
    core = list(islice(search.inputs, search.minimum))
    assert {test.file for test in plan(0, DEFAULT_TESTS)} <= set(core)
    rare = {(57, 2, 3), (65, 4, 5), (257, 257, 0), (46341, 46341, 0)}
    assert rare <= {case for file in core for case in file}
    stale = {((15, 5, 2), (8, 2, 0)), ((7, 1, 1), (4, 2, 0))}
    assert stale <= {pair for file in core for pair in pairwise(file)}
    assert all(len(file) <= MAX_CASES and all(map(is_legal, file)) for file in core)
