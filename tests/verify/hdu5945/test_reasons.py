"""Test the notes that explain a failure: its pattern, its source line and its growth in time."""

import json

import pytest

from fast.intervals import fewest_moves
from reference.problem import Case
from tests.programs import GAME, ZOO, right_cpp
from tests.verify.engine.scripted import PROGRAM, ran
from tests.verify.zoo.fingerprints import measured
from verify.engine.trials import Judge, Task
from verify.hdu5945 import reasons, survey


def pattern_for(error):
    """Return the pattern reported for a solution whose answers are off by `error(x, k, t)`."""
    cases = sum(survey.standard(), ())
    answers = {case: fewest_moves(*case) + error(*case) for case in cases}
    return survey.failure_pattern(answers, min(survey.wrong(answers)))[0].partition(": ")[2]


@pytest.mark.parametrize(
    ("error", "pattern"),
    [
        (lambda x, k, t: t == 0, "only when t = 0, always 1 too high."),
        (lambda x, k, t: -2 * (k == 1), "only when k = 1, always 2 too low."),
        (lambda x, k, t: t * (k == 7), "only with k = 7, always too high."),
        (lambda x, k, t: (x >= 200) * (-1) ** k, "from X = 200 up."),
        (lambda x, k, t: x % 3 - 1, ""),
        (lambda *case: case == (2, 2, 0), ""),
    ],
)
def test_a_pattern_is_reported_only_if_it_holds_and_is_unlikely_by_chance(error, pattern):
    assert pattern_for(error) == pattern


@pytest.mark.needs("g++", "gcc")
@pytest.mark.slow
def test_the_stored_fingerprints_are_up_to_date():
    assert json.loads(reasons.FINGERPRINTS_FILE.read_bytes()) == measured()


@pytest.mark.needs("g++")
class ReportTests:
    @pytest.fixture
    def notes(self, fxx, save):
        def run(source, *options, name="mine.cpp"):
            return " ".join(fxx("stress", save(name, source), "--json", *options).json["notes"])

        return run

    def test_a_known_mistake_is_named_and_a_near_one_is_not(self, notes):
        assert "rounds (X - 1) / t down" in notes(
            right_cpp(each="if (k == 1 && t) answer = (x - 1) / t;")
        )
        assert "zoo" not in notes(
            right_cpp(each="if (k == 1 && t && x != 4) answer = (x - 1) / t;")
        )

    @pytest.mark.slow
    def test_a_pattern_that_only_the_first_failures_share_is_not_reported(self, notes):
        report = notes(ZOO["short_distances.cpp"].read_text())
        assert "from X = 65537 up" in report
        assert "only" not in report

    @pytest.mark.parametrize(
        ("fault", "cause"),
        [
            ("answer += x / (x - 4) > 9;", "division by zero"),
            ("{ volatile int product = x * k; answer += !t && product < 0; }", "overflow"),
            ("if (x == 4) answer += std::vector<int>(1).at(x);", "It crashes at"),
            ("if (x == 4) answer += 1 + std::vector<int>(x)[x];", "Assertion"),
        ],
    )
    @pytest.mark.slow
    def test_the_users_own_line_is_named_with_no_flag(self, notes, fault, cause):
        source = right_cpp(top="#include <vector>", each=fault)
        line = source.splitlines().index(f"        {fault}") + 1
        report = notes(source)
        assert f"mine.cpp:{line}" in report
        assert cause in report

    def test_a_line_in_a_header_is_named(self, notes, save):
        save("lib/q.h", "\nint at(volatile int i) { return 7 / i; }\n")
        assert "lib/q.h:2" in notes(
            right_cpp(top='#include "lib/q.h"', each="volatile int v = at(t);")
        )

    def test_pythons_innermost_line_is_named(self, notes):
        assert "mine.py:2." in notes("def f():\n    1 // 0\n\nf()\n", name="mine.py")

    @pytest.mark.slow
    def test_each_different_fault_is_reported_once(self, fxx, save, few_game_tests, tmp_path):
        faults = (
            "answer += !t && x > 1; if (k == 1 && x == 5) abort(); answer -= k > 2 && k < x && t;"
        )
        source = save("a.cpp", right_cpp(each=faults))
        result = fxx(
            "stress", source, "--all", "--seconds", 1, "--json", "--save", tmp_path / "out"
        )
        reported = sorted((entry["input"], entry["verdict"]) for entry in result.json["faults"])
        assert reported == [("1\n2 2 0\n", "WA"), ("1\n4 3 1\n", "WA"), ("1\n5 1 1\n", "RE")]
        assert (result.code, len(list(tmp_path.glob("out/*.in")))) == (1, 3)

    @pytest.mark.slow
    def test_one_mistake_in_many_regions_is_one_fault(self, fxx, few_game_tests):
        result = fxx("stress", ZOO["window_too_wide.cpp"], "--all", "--seconds", 1, "--json")
        assert [entry["input"] for entry in result.json["faults"]] == ["1\n3 1 1\n"]

    def test_for_x_1_no_move_is_needed(self, fxx):
        assert "no move is needed" in fxx("stress", ZOO["start_is_not_goal.cpp"]).out


@pytest.mark.parametrize(
    ("cost", "formula"),
    [
        (lambda x, k, t: x * t / 10**9, "X*t,"),
        (lambda x, k, t: x * x / k / 10**8, "X^2 / k,"),
        (lambda x, k, t: x**1.5 / 10**8, None),
        (lambda x, k, t: 9 * (x > 1), None),
    ],
)
def test_growth_is_reported_only_if_its_exponents_are_whole(cost, formula):
    class Pool:
        def map(self, jobs):
            for label, job in jobs:
                seconds = cost(*map(int, job.stdin.split()[1:]))
                yield label, ran(cpu_seconds=seconds, exit_code=-9 * (seconds > 1))

    judge = Judge(GAME.oracle, Pool())
    (slow,) = judge.attempt([Task(PROGRAM, (Case(10**6, 1000, 10**4),))])
    report = reasons.time_growth(judge, slow)
    assert formula in report[0] if formula else not report
