"""Test the fork server and the warm JVM.

Each of PROGRAMS doubles a number, and fails on 13. Several also add a global that they then change,
so their output is wrong if any state survives from an earlier input.
"""

import pytest

from verify.running import build, fork_server, tools
from verify.running.model import MIB, FileNames, Instrument, Limits
from verify.running.pool import Pool
from verify.running.recipe import BuildOptions

LIMITS = Limits(2, 256 * MIB)
JAVA = """import java.util.*;
public class A {{
    static int left;
    static void solve() {{
        int n = new Scanner(System.in).nextInt();
        java.io.PrintWriter out = new java.io.PrintWriter(System.out);
        out.println(2 * n + left++ + 0 / (n - 13));
        out.close();
    }}
    public static void main(String[] args) {{ {} }}
}}"""
PROGRAMS = {
    "own_read.c": """#include <stdio.h>
int left, write;
int read(void) { int n; scanf("%d", &n); return n; }
int main(void) { int n = read(); printf("%d\\n", 2 * n + left++); return n == 13; }""",
    "global_vector.cpp": """#include <cstdio>
#include <vector>
std::vector<int> left(9);
int main() { int n; scanf("%d", &n); printf("%d\\n", 2 * n + left[0]++); return n == 13; }""",
    "reads_in_a_constructor.cpp": """#include <cstdio>
struct Io { int n = 0; Io() { scanf("%d", &n); } ~Io() { printf("%d\\n", 2 * n); } } io;
int main() { return io.n == 13; }""",
    "a.rs": """fn main() {
    let mut s = String::new();
    std::io::stdin().read_line(&mut s).unwrap();
    assert!(s.trim() != "13");
    println!("{}", 2 * s.trim().parse::<i32>().unwrap());
}""",
    "exits.py": "import math\nn = int(input())\nprint(2 * n + hasattr(math, 'x'))\nmath.x = 1\n"
    "exit(n == 13)",
    "thread.py": "import os, threading\nn = int(open(0).read())\nassert n != 13\n"
    "if __name__ == '__main__':\n    threading.Timer(0.01, print, [2 * n]).start()",
    "own_file.py": "n = int(input())\nassert n != 13\nout = open(1, 'w')\nout.write(f'{2 * n}\\n')",
    "A.java": JAVA.format("solve();"),
    "thread/A.java": JAVA.format('new Thread(null, A::solve, "", 1 << 20).start();'),
}
TOOLS = {"c": ["gcc"], "cpp": ["g++"], "rs": ["rustc"], "py": [], "java": ["javac", "java"]}


def outputs(program, numbers, seconds=20):
    with Pool(1) as pool:
        outcomes = fork_server.run(pool, program, [b"%d\n" % n for n in numbers], seconds)
    return [outcome and outcome.stdout for outcome in outcomes]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=pytest.mark.needs(*TOOLS[n.split(".")[1]])) for n in PROGRAMS]
)
def test_each_input_starts_afresh_and_one_that_fails_has_no_outcome(save, name):
    program = build.from_file(save(name, PROGRAMS[name]), LIMITS)
    assert outputs(program, [1000, 2, 13, 4]) == [b"2000\n", b"4\n", None, b"8\n"]


@pytest.mark.needs("g++")
def test_a_global_seed_from_the_clock_is_new_for_each_input(save):
    source = "#include <chrono>\n#include <cstdio>\n"
    source += "long seed = std::chrono::steady_clock::now().time_since_epoch().count();\n"
    program = build.from_file(save("a.cpp", source + 'int main() { printf("%ld", seed); }'), LIMITS)
    assert len(set(outputs(program, range(5)))) == 5


@pytest.mark.slow
def test_a_hang_ends_the_fork_server_and_later_inputs_still_run(save):
    source = "import signal\nsignal.alarm(20)\nn = int(input())\nwhile n == 2:\n    pass\nprint(n)"
    program = build.from_file(save("a.py", source), LIMITS)
    assert outputs(program, [1, 2, 3], 0.5) == [b"1\n", None, b"3\n"]


def test_file_io_programs_and_shell_commands_have_no_fork_server(save):
    with_files = build.from_file(save("a.py", "print(1)"), LIMITS, BuildOptions(FileNames.of("a")))
    for program in with_files, build.from_command("cat", LIMITS):
        assert outputs(program, [1]) == [None]


@pytest.mark.needs("gcc")
def test_steps_are_counted_exactly(save):
    source = '#include <stdio.h>\nint main() { int n; scanf("%d", &n); '
    source += "for (volatile int i = 0; i < n; i++); }"
    program = build.from_file(save("a.c", source), LIMITS).rebuild(Instrument.STEP_COUNT)
    with Pool(1) as pool:
        a, b, c = (
            outcome.steps for outcome in fork_server.run(pool, program, [b"100", b"200", b"300"], 9)
        )
    assert c - b == b - a >= 100


@pytest.mark.needs("g++")
@pytest.mark.slow
def test_the_header_is_precompiled_after_enough_builds_and_a_corrupt_one_does_no_harm(
    save, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("verify.running.languages.precompiled._BUILDS_WITHOUT", 1)
    monkeypatch.setenv("CXXFLAGS", "-H")
    used, run_tool = [], tools.run_tool

    def watched(command, *args):
        built, output = run_tool(command, *args)
        used.extend(["stdc++.h.gch" in output and built] * ("-c" in command))
        return built, output

    def output_of(number):
        source = f"#include <bits/stdc++.h>\nint main() {{ std::cout << {number}; }}"
        return outputs(build.from_file(save("a.cpp", source), LIMITS), [0])

    monkeypatch.setattr(tools, "run_tool", watched)
    assert (output_of(1), output_of(2), used) == ([b"1"], [b"2"], [False, True])
    (header,) = tmp_path.glob("cache/fxx/*/bits/*.gch")
    with header.open("r+b") as file:
        file.write(bytes(4096))
    assert output_of(3) == [b"3"]
