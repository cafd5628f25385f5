import pytest

from verify.judging.tokens import first_difference


@pytest.mark.parametrize(
    ("actual", "found"),
    [
        (b"4\r\n3 ", None),
        (b"4 3 0", (2, b"", b"0")),
        (b"4", (1, b"3", b"")),
        (b"5 3 1 1", (0, b"4", b"5")),
    ],
)
def test_first_difference(actual, found):
    assert first_difference(b"4 3", actual) == found
