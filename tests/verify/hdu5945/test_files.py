"""Test the seeded sequence of inputs that a stress test tries."""

from itertools import islice

from reference.judge_format import format_input, read_input
from verify.hdu5945.files import search_files


def first_tests(count, seed):
    return list(islice(search_files(seed), count))


def test_every_input_is_legal():
    for _, test in first_tests(2000, 0):
        assert tuple(read_input(format_input(test).encode(), "", strict=True)) == test


def test_every_kind_comes_within_a_dozen_tests():
    assert {kind for kind, _ in first_tests(12, 0)} == {kind for kind, _ in first_tests(2000, 0)}


def test_the_seed_fixes_the_sequence():
    assert first_tests(50, 1) == first_tests(50, 1) != first_tests(50, 2)
