import pytest

from verify.tokens import count, first_difference, split


@pytest.mark.parametrize(
    ("actual", "difference"),
    [
        (b"4\r\n3 ", None),
        (b"4 3 0", (2, b"", b"0")),
        (b"4", (1, b"3", b"")),
        (b"5 3 1 1", (0, b"4", b"5")),
    ],
)
def test_first_difference(actual, difference):
    assert first_difference(b"4 3", actual) == difference


def test_no_token_is_cut_between_pieces():
    text = b"1234567 " * 20_000 + b"9" * 100_000 + b"\n\n5"
    assert (list(split(b" " + text)), count(text)) == (text.split(), 20_002)
