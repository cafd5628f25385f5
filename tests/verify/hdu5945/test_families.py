"""Test that the families of random cases, and the costliest tests, are legal and varied."""

import pytest

from reference.problem import MAX_CASES, MAX_VALUE, is_legal
from verify.hdu5945 import files
from verify.hdu5945.families import FAMILIES, SIZES, Rng, draw_case


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_is_legal_and_varied_at_every_size(family):
    draw = Rng(0)
    for top in SIZES:
        cases = {draw_case(family, draw, top) for _ in range(100)}
        assert all(is_legal(case) and case.x <= top for case in cases)
        assert len(cases) > 10
        assert max(cases).x > top // 2


@pytest.mark.parametrize(
    ("family", "holds"),
    [("t = 0", lambda c: c.t == 0), ("k = 1", lambda c: c.k == 1), ("k > X", lambda c: c.k > c.x)],
)
def test_a_family_is_what_its_name_says(family, holds):
    draw = Rng(1)
    assert all(holds(draw_case(family, draw, MAX_VALUE)) for _ in range(200))


def test_the_costliest_tests_are_legal_and_repeat_no_case():
    for test in files.costliest().values():
        assert len(set(test)) == MAX_CASES
        assert all(map(is_legal, test))
