import pytest

MAKE = """def make_input(draw):
    n = draw.integer(1, {most})
    return f"{{n}}\\n" + " ".join(map(str, draw.integers(n, -10**9, 10**9))) + "\\n"
"""
SOLVE = """def solve(input):
    return sum(map(int, input.split()[1:]))
"""


@pytest.fixture
def problem(save):
    """Write a problem file for the task "print the sum of n numbers", plus the code in `more`."""

    def write(more=SOLVE, most=300):
        return save("sums.py", MAKE.format(most=most) + more)

    return write


@pytest.fixture
def c(save):
    """Write a C solution that runs `fault` before it prints the sum. An alarm ends any hang."""

    def write(name="mine.c", fault="", top=""):
        return save(
            name,
            f"""#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
long long a[200001]; {top}
int main() {{
    int n; long long sum = 0; alarm(20);
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lld", a + i), sum += a[i];
    {fault}
    printf("%lld\\n", sum);
}}
""",
        )

    return write


@pytest.fixture
def short_search(budgets):
    """Lower the minimum number of tests, to speed up tests that are not about the search."""
    budgets.update(drawn_tests=40, short_drawn_tests=40, seeded_tests=40, fork_server_tests=0)


@pytest.fixture
def few_candidates(budgets):
    budgets["candidates"] = 100


@pytest.fixture
def brief_search(budgets):
    """Shorten the searches of `generate` and `audit`, by skipping the slowest input."""
    budgets["slowest_input_seconds"] = 0
