import pytest

from verify.custom.drawn_inputs import DrawnInputs
from verify.custom.seeded_inputs import SeededInputs

MAKE = """def make_input(draw):
    n = draw.integer(1, {most})
    return f"{{n}}\\n" + " ".join(map(str, draw.integers(n, -10**9, 10**9))) + "\\n"
"""
SOLVE = """def solve(input):
    return sum(map(int, input.split()[1:]))
"""


@pytest.fixture
def problem(save):
    """The problem is to print the sum of n numbers."""

    def write(more=SOLVE, most=300):
        return save("sums.py", MAKE.format(most=most) + more)

    return write


@pytest.fixture
def c(save):
    """A solution, with statements between its sum and its output. An alarm bounds them."""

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
def short_search(monkeypatch):
    """For tests of something else, which need not wait for a whole pass."""
    for source in DrawnInputs, SeededInputs:
        monkeypatch.setattr(source, "core", lambda *_, **__: 40)
        monkeypatch.setattr(source, "quick_core", lambda _: 0)


@pytest.fixture
def few_candidates(monkeypatch):
    monkeypatch.setattr("verify.custom.selection._CANDIDATES", 100)


@pytest.fixture
def brief_search(monkeypatch):
    """For the searches of `generate` and `audit`, which take no --seconds."""
    for module in "opponents", "audit", "cross_check":
        monkeypatch.setattr(f"verify.jobs.{module}.DEFAULT_SECONDS", 0.01)
    monkeypatch.setattr(DrawnInputs, "slowest", lambda *_: iter(()))
