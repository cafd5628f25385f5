"""Test that no command gives a false verdict when a reference, checker or validator is broken.

The problem is to print the sum of n numbers, and the wrong solution fails only when n is 7.
"""

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from tests.verify.custom.conftest import MAKE, SOLVE

pytestmark = [pytest.mark.needs("gcc"), pytest.mark.usefixtures("few_candidates", "brief_search")]

SUMS = """#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main() {{
    int n; long long sum = 0, a; alarm(20);
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lld", &a), sum += a;
    int is_wrong = {} && n == 7;
    {}
    printf("%lld\\n", sum + is_wrong);
}}
"""
SPIN_C, SPIN_PY = "for (volatile int i = 0;; i = 1);", "while True: pass"
PROGRAM = "#include <stdlib.h>\n#include <unistd.h>\nint main() {{ alarm(20); {} }}"
SOLVE_UNLESS = (
    "def solve(input):\n    if int(input.split()[0]) > {}:\n        {}\n"
    + (SOLVE.partition("\n")[2])
)
# Each breakage is one of: lines for the problem file ("file"), the program for an option, or a
# line of C that the solution runs only in the fork server ("forked").
BREAKAGES = {
    "solve fails": {"file": SOLVE_UNLESS.format(2, "raise OSError")},
    "solve always hangs": {"file": SOLVE_UNLESS.format(0, SPIN_PY)},
    "solve hangs on all but the smallest": {"file": SOLVE_UNLESS.format(1, SPIN_PY)},
    "the reference fails": {"--reference": SUMS.format(0, "if (n > 2) abort();")},
    "the reference always hangs": {"--reference": SUMS.format(0, SPIN_C)},
    "the reference hangs once": {
        "--reference": SUMS.format(0, f"if (n == 1 && sum == 1) {SPIN_C}")
    },
    "check fails": {"file": SOLVE + "def check(*_):\n    raise OSError"},
    "check hangs": {"file": SOLVE + f"def check(*_):\n    {SPIN_PY}"},
    "check accepts everything": {"file": SOLVE + "def check(*_):\n    pass"},
    "the checker fails": {"--checker": PROGRAM.format("abort();")},
    "the checker hangs": {"--checker": PROGRAM.format(SPIN_C)},
    "the checker accepts everything": {"--checker": PROGRAM.format("return 0;")},
    "the Kattis checker accepts everything": {"--checker": PROGRAM.format("return 42;")},
    "validate fails": {"file": SOLVE + "def validate(_):\n    raise OSError"},
    "validate hangs": {"file": SOLVE + f"def validate(_):\n    {SPIN_PY}"},
    "validate accepts everything": {"file": SOLVE + "def validate(_):\n    return True"},
    "the validator fails": {"--validator": PROGRAM.format("abort();")},
    "the validator hangs": {"--validator": PROGRAM.format(SPIN_C)},
    "the validator accepts everything": {"--validator": PROGRAM.format("return 0;")},
    "the fork server fails": {"forked": "abort();"},
    "the fork server hangs": {"forked": SPIN_C},
    "the fork server hides the fault": {"forked": "is_wrong = 0;"},
    "the fork server invents a fault": {"forked": "is_wrong = 1;"},
}
COMMANDS = ["stress", "shrink", "judge", "grade", "audit", "generate"]


@pytest.fixture
def outcome(fxx, tmp_path_factory, budgets):
    """Run a command, and return its verdict on the solution: "pass", "fault" or "neither"."""
    budgets.update(needed_answer_seconds=0.2, confirming_seconds=0.2, optional_answer_seconds=0.2)
    budgets.update(
        checker_seconds=0.3, nonsense_seconds=0.3, drawn_tests=200, fork_server_tests=300
    )

    def run(breakage, command, is_wrong):
        folder = tmp_path_factory.mktemp("parts")

        def save(name, text):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
            return folder / name

        parts = dict(BREAKAGES[breakage])
        source = SUMS.format(
            int(is_wrong), f'if (getenv("FXX_FORK_SERVER")) {{ {parts.pop("forked", "")} }}'
        )
        solution = save("p/submissions/accepted/mine.c", source)
        options = ["--problem", save("sums.py", MAKE.format(most=9) + parts.pop("file", SOLVE))]
        options += [word for flag, text in parts.items() for word in (flag, save("part.c", text))]
        # These lack answer files, and the package's tests are too weak to show the fault.
        save("tests/1.in", "1\n5\n"), save("tests/2.in", "7\n1 2 3 4 5 6 7\n")
        save("p/problem.yaml", "name: Sums\n")
        for name, number in ("sample/1", 5), ("secret/2", 6):
            save(f"p/data/{name}.in", f"1\n{number}\n"), save(f"p/data/{name}.ans", f"{number}\n")
        arguments = {
            "stress": [solution],
            "shrink": [solution, folder / "tests"],
            "judge": [solution, folder / "tests"],
            "grade": [solution.parent, folder / "tests"],
            "audit": [folder / "p"],
            "generate": [folder / "new", "--files", 2, "--against", solution],
        }
        done = fxx(command, *arguments[command], *options, "--json")
        assert "Traceback" not in done.err
        if done.code == 0 and command == "grade":
            (mark,) = done.json["submissions"]
            return "pass" if mark["score"] == 100 and not mark["flagged"] else "fault"
        if done.code == 0 and command == "generate":
            return "fault" if done.json["against"][0]["killed_by"] else "pass"
        return {0: "pass", 1: "fault"}.get(done.code, "neither")

    return run


@pytest.mark.slow
@pytest.mark.timeout(900)
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([*BREAKAGES]), st.sampled_from(COMMANDS), st.booleans())
@example("the fork server hides the fault", "stress", True)
@example("solve hangs on all but the smallest", "stress", True)
@example("the reference always hangs", "grade", True)
@example("the validator fails", "audit", False)
def test_a_wrong_solution_never_passes_and_a_right_one_never_fails(
    outcome, breakage, command, is_wrong
):
    assert outcome(breakage, command, is_wrong) != ("pass" if is_wrong else "fault")


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_where_the_parts_still_work_each_command_tells_the_two_apart(outcome, command):
    found = [outcome("the fork server fails", command, is_wrong) for is_wrong in (False, True)]
    assert found == ["pass", "fault"]
