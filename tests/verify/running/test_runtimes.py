"""Check that Go, Kotlin and JavaScript get true verdicts, and that traces name the user's file."""

import subprocess

import pytest

from verify.running import build, fork_server
from verify.running.model import MIB, Job, Limits
from verify.running.pool import Pool
from verify.running.verdicts import crash_line, error_note, verdict_of

GO, NODE = pytest.mark.needs("go"), pytest.mark.needs("node")
KOTLIN = pytest.mark.needs("kotlinc", "javac", "java")
LIMITS = Limits(2, 256 * MIB)
# Each program does what its input says, so that it is compiled only once. Line 4 crashes.
PROGRAMS = {
    "1 a_test.go": """package main
import ("fmt"; "time")
func depth(n int) int { if n == 0 { return 0 }; return 1 + depth(n-1) }
func crash(n int) int { return make([]int, n)[n] }
func fill(n int) []int { a := make([]int, n); for i := range a { a[i] = i }; return a }
func main() {
    var what string; fmt.Scan(&what)
    kept := [][]int{}
    switch what {
    case "recurse": depth(1000000)
    case "litter":
        for i := 0; i < 150; i++ { if a := fill(1 << 20); i < 20 { kept = append(kept, a) } }
    case "hoard": for i := 0; i < 50; i++ { kept = append(kept, fill(1 << 20)) }
    case "spin": for start := time.Now(); time.Since(start) < 20*time.Second; {}
    case "crash": fmt.Println(crash(1))
    }
    fmt.Println(what, len(kept) >= 0)
}""",
    "1 a.kt": """package a.b
val what = readLine()!!
fun depth(n: Int): Int = if (n == 0) 0 else 1 + depth(n - 1)
fun crash(n: Int) = IntArray(n)[n]
fun main() {
    val kept = ArrayList<LongArray>()
    val start = System.nanoTime()
    when (what) {
        "recurse" -> depth(1000000)
        "litter" -> repeat(150) { val a = LongArray(1 shl 20); if (it < 15) kept.add(a) }
        "hoard" -> repeat(50) { kept.add(LongArray(1 shl 20)) }
        "spin" -> while (System.nanoTime() - start < 20e9) {}
        "crash" -> crash(1)
    }
    println(listOf(what, true).joinToString(" "))
}""",
    "1 a.js": """const what = require("fs").readFileSync("/dev/stdin", "utf8").trim();
const depth = (n) => (n ? 1 + depth(n - 1) : 0);
const fill = () => new Array(1 << 20).fill(0.5), kept = [], start = Date.now();
if (what == "crash") kept[0].length;
if (what == "recurse") depth(1e6);
if (what == "litter") for (let i = 0; i < 80; i++) kept[Math.min(i, 16)] = fill();
if (what == "hoard") for (let i = 0; i < 50; i++) kept.push(fill());
if (what == "spin") while (Date.now() - start < 20000);
console.log(what, true);""",
}
ERRORS = {
    ".go": "panic: runtime error: index out of range [1] with length 1",
    ".kt": "java.lang.ArrayIndexOutOfBoundsException: Index 1 out of bounds for length 1",
    ".js": "TypeError: Cannot read properties of undefined (reading 'length')",
}


def run(program, stdin, limits=LIMITS):
    with Pool(1) as pool:
        return pool.run(Job(program, stdin.encode(), limits))


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=mark) for n, mark in zip(PROGRAMS, (GO, KOTLIN, NODE), strict=True)],
)
def test_verdicts(save, monkeypatch, name):
    monkeypatch.setenv("FORCE_COLOR", "1")
    path = save(name, PROGRAMS[name])
    program, verdicts = build.from_file(path, LIMITS), {}
    for what in "recurse", "litter", "hoard", "spin", "crash":
        limits = Limits(0.3 if what == "spin" else 10, LIMITS.memory_bytes)
        done = run(program, what, limits)
        verdicts[what] = verdict_of(done, limits, done.stdout == f"{what} true\n".encode())
    assert verdicts == {
        "recurse": "AC",
        "litter": "AC",
        "hoard": "MLE",
        "spin": "TLE",
        "crash": "RE",
    }
    assert (done.read_input, crash_line(done, program)) == (True, f"{path}:4")
    assert error_note(done, verdicts["crash"])[0].endswith(ERRORS[path.suffix])
    if path.suffix == ".kt":
        with Pool(1) as pool:
            outcomes = fork_server.run(pool, program, [b"a\nleft over\n", b"b"], 10)
        assert [outcome.stdout for outcome in outcomes] == [b"a true\n", b"b true\n"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        pytest.param("a.go", "package main\nfunc main() { ) }", "a.go:2:", marks=GO),
        pytest.param("a.go", "package other\nfunc main() {}", "one main package", marks=GO),
        pytest.param("a.kt", "\nfun main() { ) }", "a.kt:2:", marks=KOTLIN),
        pytest.param("a.js", "\nlet a = );", "a.js:2\n", marks=NODE),
        pytest.param("a.js", 'import fs from "fs";\nlet a = );', "a.js:2\n", marks=NODE),
        pytest.param("a.js", "print(readline())", "of V8's shell", marks=NODE),
        pytest.param("a.js", 'require("no-such")', "imports no-such, which node", marks=NODE),
        pytest.param("a.js", 'import "no-such"', "imports no-such, which node", marks=NODE),
    ],
)
def test_what_cannot_be_built_exits_2(judged, name, source, message):
    result = judged(name, source)
    assert (result.code, message in result.err, "fxx_solution" in result.err) == (2, True, False)


@pytest.mark.slow
@NODE
@pytest.mark.parametrize("module_type", ["commonjs", "module"])
@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.js", '#!/usr/bin/env node\nfour = require("../lib/four"); console.log(four, 3)'),
        ("a.js", 'import four from "../lib/four.cjs"; console.log(four, 3)'),
        ("a.js", "console.log(await Promise.resolve(4), 3)"),
        ("a.mjs", "console.log(this === undefined ? 4 : 0, 3)"),
    ],
)
def test_a_package_json_above_does_not_matter(
    judged, save, tmp_path, monkeypatch, name, source, module_type
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    save("package.json", f'{{"type": "{module_type}"}}')
    save("lib/four.js", "module.exports = 4"), save("lib/four.cjs", "module.exports = 4")
    assert judged(f"src/{name}", source).code == 0


@pytest.mark.slow
@GO
def test_go_uses_the_files_beside_it_only_if_it_must(judged, save):
    main = 'package main\nimport "fmt"\nfunc main() { fmt.Println(four, 3) }\n'
    save("other.go", main), save("library.go", "package main\nconst four = 4")
    assert judged("a.go", main).code == 0
    assert judged("a.go", main + "var four = 5").code == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source"),
    [
        pytest.param("a.go", "package main\nfunc main() {}", marks=GO),
        pytest.param("a.js", "", marks=NODE),
    ],
)
def test_too_little_address_space_is_the_machines_fault(judged, script, tmp_path, name, source):
    assert judged(name, source).code == 1
    command = ["sh", "-c", 'ulimit -v 600000; exec "$@"', "sh", script, "judge", name, "data"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "could not be started" in done.stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source"),
    [
        pytest.param("check.go", "package main\nfunc main() { panic(1) }", marks=GO),
        pytest.param("check.js", "null.length", marks=NODE),
    ],
)
def test_a_checker_that_crashes_rejects_nothing(fxx, save, name, source):
    test = save("1.in", "1\n"), save("1.out", "1\n")
    result = fxx("judge", save("a.py", "print(2)"), *test, "--checker", save(name, source))
    assert (result.code, f"{name}:" in result.err) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", "\n1 / 0"),
        pytest.param(
            "a.cpp",
            "#include <cassert>\nint main() { assert(false); }",
            marks=pytest.mark.needs("g++"),
        ),
        pytest.param(
            "a.c",
            'int a[1];\nint main(int count) { puts("4 3"); a[count] = 1; }',
            marks=pytest.mark.needs("gcc"),
        ),
        pytest.param(
            "a.java",
            "class A {\npublic static void main(String[] a) { a[0] = null; } }",
            marks=pytest.mark.needs("javac"),
        ),
        pytest.param("a.rs", "\nfn main() { panic!() }", marks=pytest.mark.needs("rustc")),
        pytest.param("a.mjs", "\nnull.length", marks=NODE),
    ],
)
def test_a_trace_names_the_users_file(judged, tmp_path, monkeypatch, name, source):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "my cache"))
    result = judged(f"my work/{name}", source, "--json", *["--sanitize"] * (name == "a.c"))
    assert f"{tmp_path}/my work/{name}:2" in result.out
    assert not any(word in result.out for word in ("fxx_solution", "my cache", "Main.java"))


def test_helpers_of_the_same_name_are_told_apart(save, tmp_path):
    save("one/__init__.py", "import two"), save("two/__init__.py", "1 / 0")
    stderr = run(build.from_file(save("a.py", "import one"), LIMITS), "").stderr.decode()
    files = [line.split('"')[1] for line in stderr.splitlines() if "File" in line]
    assert files == [
        f"{tmp_path}/{name}" for name in ("a.py", "one/__init__.py", "two/__init__.py")
    ]
