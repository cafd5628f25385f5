"""Interactive problems: the rate of dialogues, and verdicts when both sides fail."""

import subprocess
from collections import Counter
from pathlib import Path

from tests.benchmarks.measure import fxx_json, seconds, target

_RIGHT = Path(__file__).parents[2] / "examples/guess/right.cpp"
# The example's game, with a second number that only makes the tests differ.
_MAKE_INPUT = """def make_input(draw):
    return f"{draw.integer(1, 1000)} {draw.integer(1, 10**9)}\\n"
"""
_INTERACT = """def interact(input, solution):
    secret = int(input.split()[0])
    for _ in range(10):
        guess = solution.read_int()
        solution.print("=" if guess == secret else "<" if secret < guess else ">")
        if guess == secret:
            return
    assert False, "over 10 guesses"
"""
_INTERACTOR = r"""#include <fstream>
#include <iostream>
int main(int, char **argv) {
    int secret, guess;
    std::ifstream(argv[1]) >> secret;
    for (int i = 0; i < 10 && std::cin >> guess; i++) {
        std::cout << (guess == secret ? '=' : secret < guess ? '<' : '>') << std::endl;
        if (guess == secret) return 42;
    }
    return 43;
}
"""
_ROUNDS = 2000
_LOOP = f"""mkfifo pipe
for ((i = 0; i < {_ROUNDS}; i++)); do
  echo $((RANDOM % 1000 + 1)) >in
  ./solution <pipe | ./interactor in >pipe
  [[ $? == 42 ]] || exit 2
done
"""


def rate(folder):
    files = {"i.cpp": _INTERACTOR, "a.py": _MAKE_INPUT + _INTERACT, "b.py": _MAKE_INPUT}
    for name, text in files.items():
        (folder / name).write_text(text)
    for name, source in ("solution", _RIGHT), ("interactor", folder / "i.cpp"):
        subprocess.run(["g++", "-O2", "-o", folder / name, source], check=True)
    loop = _ROUNDS / seconds(["bash", "-c", f'cd "$0"\n{_LOOP}', folder])
    for name, options in {
        "interact": ["--problem", folder / "a.py"],
        "--interactor": ["--problem", folder / "b.py", "--interactor", folder / "i.cpp"],
    }.items():
        report = fxx_json("stress", _RIGHT, "--seconds", 10, *options)
        ours = report["compared_files"] / report["search_seconds"]
        target(ours >= 2 * loop, f"{name}: {ours:.0f} a second / the loop's {loop:.0f}")


# The solution must repeat the interactor's number. These are the bodies of its `main`.
_WRONG, _SAYS_RIGHT = 'puts("0"); fflush(stdout);', 'puts("7"); fflush(stdout);'
_ENDINGS = {
    "crashes": "abort();",
    "spins": "for (volatile int i = 0;;) i++;",
    "floods": 'for (;;) puts("0000000000000000000000000000000000000000");',
    "reads": "while (getchar() != EOF);",
}
_SOLUTIONS = {
    f"{first}, then {name}": start + ending
    for first, start in (("silent", ""), ("wrong", _WRONG), ("right", _SAYS_RIGHT))
    for name, ending in _ENDINGS.items()
}
_ECHO = r"""#include <stdio.h>
int main() {
    int n = 0;
    puts("7");
    fflush(stdout);
    if (scanf("%%d", &n) == 1 && n == 7) return fputs("ok fine", stderr), %d;
    return fputs("wrong answer", stderr), %d;
}
"""


def verdicts(folder):
    """Run this beside other work, so that the machine is busy."""
    tests = [f"{number}" for number in range(100)]
    packages = {
        "icpc": {"problem.yaml": "validation: custom interactive\n"}
        | {"output_validators/i.c": _ECHO % (42, 43)}
        | {f"data/secret/{name}.in": "7\n" for name in tests}
        | {f"data/secret/{name}.ans": "" for name in tests},
        "hydro": {"config.yaml": "type: interactive\ninteractor: i.c\n", "i.c": _ECHO % (0, 1)}
        | {f"{name}.in": "7\n" for name in tests},
    }
    for kind, files in packages.items():
        for name, text in files.items():
            (folder / kind / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / kind / name).write_text(text)
        for name, body in _SOLUTIONS.items():
            head = "#include <stdio.h>\n#include <stdlib.h>\n"
            (source := folder / "a.c").write_text(f"{head}int main() {{ getchar(); {body} }}\n")
            report = fxx_json("judge", source, folder / kind, "--time-limit", 50)
            found = Counter(test["verdict"] for test in report["tests"])
            target([*found.values()] == [100], f"{kind}, {name}: {dict(found)}")
