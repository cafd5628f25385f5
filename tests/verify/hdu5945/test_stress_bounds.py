"""Test that `fxx stress --bounds` looks for faults within the given bounds, and only there."""

import shlex

import pytest

from tests.programs import ZOO

pytestmark = pytest.mark.needs("g++")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "condition", "smallest"),
    [
        ("nearest_multiple.cpp", "k>=3", "1\n19 3 4\n"),
        ("always_divides.cpp", "X>=5000,k=2", "1\n5000 2 "),
        ("always_divides.cpp", "T=2", "2\n1 1 0\n4 2 3\n"),
        ("always_divides.cpp", "T=1", "1\n4 2 3\n"),
    ],
)
def test_the_counterexample_is_within_the_bounds(fxx, name, condition, smallest):
    report = fxx("stress", ZOO[name], "--bounds", condition, "--json").json
    assert report["input"].startswith(smallest)
    assert shlex.split(report["replay"])[-2:] == ["--bounds", condition]


@pytest.mark.parametrize(
    ("name", "condition"),
    [("quadratic_dp.cpp", "X<=300"), ("stale_table.cpp", "T=1"), ("intervals.cpp", "X<=1e18")],
)
@pytest.mark.slow
def test_a_fault_outside_the_bounds_is_no_fault(fxx, few_game_tests, name, condition):
    result = fxx("stress", ZOO[name], "--bounds", condition)
    assert (result.code, "within the bounds" in result.out) == (0, True)


@pytest.mark.slow
def test_wider_bounds_find_an_overflow(fxx, save, tmp_path):
    narrow = ZOO["intervals.cpp"].read_text().replace("wide ceil_div(wide a", "wide ceil_div(int a")
    page = tmp_path / "page.html"
    report = fxx("stress", save("a.cpp", narrow), "--bounds", "X<=1e18", "--json", "--html", page)
    assert 2**31 - 10**6 <= int(report.json["input"].split()[1]) <= 2**32
    assert report.json["certified_by"]
    assert "<svg" in page.read_text(encoding="utf-8")
