"""Solutions for the tests to run."""

from verify import zoo
from verify.engine.runner import SearchOptions
from verify.engine.search import MINIMUM_ONLY, stress
from verify.hdu5945.game import Game
from verify.running import build
from verify.running.pool import Pool

ZOO = {solution.path.name: solution.path for solution in zoo.right() + zoo.wrong()}
GAME = Game()


def load(path):
    return build.from_file(path, GAME.limits.of(path))


def searched(program, seconds=MINIMUM_ONLY, seed=0, problem=GAME):
    """The result of a stress test that does not shrink what it finds."""
    with Pool() as pool:
        return stress(problem, pool, [program], SearchOptions(seconds, seed, shrink_share=0))


def right_cpp(before="", each="", after="", top=""):
    """The right O(log X) solution with statements added. An alarm bounds whatever they do."""
    solver = ZOO["intervals.cpp"].read_text().partition("int main")[0]
    return f"""#include <cstdlib>
#include <cstring>
#include <unistd.h>
{solver}
{top}
int main() {{
    alarm(20);
    {before}
    int cases = 0, x, k, t;
    scanf("%d", &cases);
    for (int i = 0; i < cases; i++) {{
        scanf("%d %d %d", &x, &k, &t);
        int answer = solve(x, k, t);
        {each}
        printf("%d\\n", answer);
    }}
    {after}
}}
"""
