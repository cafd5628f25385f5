"""Solutions for the tests to run."""

from verify import zoo

ZOO = {specimen.path.name: specimen.path for specimen in zoo.right() + zoo.wrong()}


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
