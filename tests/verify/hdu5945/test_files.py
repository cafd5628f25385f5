from itertools import islice

from reference.judge_format import format_input, read_input
from verify.hdu5945.files import search_files


def first(count, seed):
    return list(islice(search_files(seed), count))


def test_every_input_is_a_legal_judge_file():
    for _, file in first(2000, 0):
        assert tuple(read_input(format_input(file).encode(), "", strict=True)) == file


def test_every_kind_comes_within_a_dozen_files():
    assert {kind for kind, _ in first(12, 0)} == {kind for kind, _ in first(2000, 0)}


def test_the_seed_fixes_the_sequence():
    assert first(50, 1) == first(50, 1) != first(50, 2)
