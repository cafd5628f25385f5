import pytest

from reference.problem import Case, is_legal, path_length


@pytest.mark.parametrize("case", [(1, 1, 0), (1, 7, 0), (243, 3, 0), (10**6, 10**6, 10**6)])
def test_legal(case):
    assert is_legal(Case(*case))


@pytest.mark.parametrize(
    "case", [(0, 1, 1), (1, 0, 1), (1, 1, -1), (2, 1, 0), (12, 2, 0), (10**6 + 1, 2, 1)]
)
def test_illegal(case):
    assert not is_legal(Case(*case))


def test_path_length_counts_the_moves_of_a_legal_path():
    assert path_length(Case(11, 3, 3), [("-", 2, 1), ("/", 3, 2)]) == 3


@pytest.mark.parametrize(
    "path",
    [
        [],
        [("-", 5, 2)],
        [("-", 0, 1), ("-", 2, 5)],
        [("-", -1, 1), ("-", 1, 11)],
        [("-", 3, 4), ("-", -2, 1)],
        [("-", 1, 11), ("-", 1, -1)],
        [("/", 3, 2)],
        [("/", 11, 1)],
        [("-", 2, 1), ("/", 3, 1)],
        [("-", 2, 1), ("/", 3, 3)],
        [("*", 1, 1), ("-", 2, 5)],
    ],
)
def test_path_length_is_none_for_an_illegal_path(path):
    assert path_length(Case(11, 3, 3), path) is None
