"""Check that faults on very few inputs are found, and that batches never fail a right program."""

import pytest

from tests.programs import ZOO, load, right_cpp, searched

pytestmark = pytest.mark.needs("g++")


@pytest.mark.slow
def test_a_rare_fault_with_x_up_to_64_is_preferred_to_a_common_larger_one(fxx, save):
    source = save(
        "a.cpp", right_cpp(each="answer += x > 99 || x * 7 + k * 999 + t * 99999 == 6160327;")
    )
    assert fxx("stress", source, "--json").json["input"] == "1\n64 60 61\n"


@pytest.mark.slow
def test_constants_in_any_language_are_tried(save):
    solver = ZOO["by_intervals.py"].read_text()
    source = solver.replace(
        "    if t == 0:", "    if (x, t) == (31337, 271):\n        return 0\n    if t == 0:"
    )
    assert any(c.x == 31337 for c in searched(load(save("a.py", source))).finding.trial.input)


@pytest.mark.parametrize(
    "past_twenty", ["abort();", "answer++;", "for (volatile int j = 0;;) j = 1;"]
)
@pytest.mark.slow
def test_a_right_program_that_handles_only_20_cases_passes(
    fxx, save, few_game_tests, budgets, past_twenty
):
    budgets["batch_seconds"] = 2
    source = save("a.cpp", right_cpp(each=f"if (i >= 20) {past_twenty}"))
    assert fxx("stress", source).code == 0


@pytest.mark.slow
def test_an_ac_report_claims_only_the_cases_that_were_run(fxx, save, few_game_tests, budgets):
    source = save("a.cpp", right_cpp())
    assert "every case with X up to 72" in fxx("stress", source).out
    budgets["batch_seconds"] = 0
    text = fxx("stress", source).out
    assert text.startswith("AC") and "every case" not in text
