"""The judges' own programs take fxx's packages. .ci/run installs them in $FXX_JUDGES."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.programs import ZOO
from tests.verify.custom.programs import CHECK, CHECKER

pytestmark = pytest.mark.timeout(900)
SUBTASKS = ["--subtask", "30:X<=1000", "--subtask", "20:k=1,t<=10", "--subtask", "50:"]
# A full solution, two partial ones and a hopeless one.
SCORES = {"dp.cpp": 100, "quadratic_dp.cpp": 50, "small_infinity.cpp": 30, "window_too_wide.cpp": 0}
HYDRO = """import readYamlCases from "@hydrooj/utils/lib/cases";
import { normalizeSubtasks } from "@hydrooj/utils/lib/common";
import { readFileSync, statSync } from "fs";
import { load } from "js-yaml";
const folder = process.argv[2];
const there = (name) => (statSync(`${folder}/${name}`), name);
readYamlCases(load(readFileSync(`${folder}/config.yaml`, "utf8")), there).then((c) =>
  console.log(JSON.stringify(normalizeSubtasks(c.subtasks, there, c.time, c.memory))));
"""


def outside(program, *args, **options):
    command = [Path(os.environ["FXX_JUDGES"], program), *args]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)


@pytest.fixture
def made(fxx, tmp_path):
    def make(layout, *options):
        folder = tmp_path / "fxx"
        assert fxx("generate", folder, "--format", layout, *options).code == 0
        return folder

    return make


@pytest.fixture
def dmoj(tmp_path):
    runtime = dict.fromkeys(["g++", "g++17"], shutil.which("g++"))
    settings = {"problem_storage_root": [str(tmp_path)], "runtime": runtime}
    (tmp_path / "judge.yml").write_text(yaml.safe_dump(settings))
    options = ["-c", tmp_path / "judge.yml", "--no-ansi", "-e", "CPP17", "--", "submit"]
    options += ["-tl", "1.5", "-ml", "65536", "fxx", "CPP17"]
    return lambda solution: outside("bin/dmoj-cli", *options, solution).stdout


def hydro(tests):
    script = Path(os.environ["FXX_JUDGES"], "read.ts")
    script.write_text(HYDRO)
    return outside("node_modules/.bin/tsx", script, tests)


def verify(folder):
    parts = ["config", "data", "validators", "submissions"]
    return outside("bin/verifyproblem", folder, "-p", *parts)


@pytest.mark.parametrize("options", [[], ["--bounds", "X<=1e18", "--files", 8]])
def test_problemtools_accepts_the_package(made, options):
    folder = made("icpc", *options)
    done = verify(folder)
    assert done.returncode == 0, done.stdout
    (folder / "data/secret/002.in").write_text("1\n9 0 1\n")
    assert outside("bin/verifyproblem", folder, "-p", "data", "validators").returncode != 0


def test_problemtools_scores_as_fxx_does(made, fxx):
    folder = made("icpc", *SUBTASKS, "--files", 21)
    for name, place in (
        ("small_infinity.cpp", "partially_accepted"),
        ("window_too_wide.cpp", "wrong_answer"),
    ):
        (folder / "submissions" / place).mkdir(exist_ok=True)
        shutil.copy(ZOO[name], folder / "submissions" / place)
    done = verify(folder)
    assert done.returncode == 0, done.stdout
    for name, score in SCORES.items():
        said = re.search(rf"/{name} .*OK: \w+(?: \((\d+)\))?", done.stdout)
        assert int(said[1] or 0) == fxx("judge", ZOO[name], folder, "--json").json["score"] == score


def test_dmoj_scores_as_fxx_does(made, fxx, dmoj):
    folder = made("dmoj", *SUBTASKS, "--files", 21)
    points = [
        each["points"] for each in yaml.safe_load((folder / "init.yml").read_text())["test_cases"]
    ]
    for name, score in SCORES.items():
        said = dmoj(ZOO[name])
        batches = [re.findall(r"Test case +\d+ (\S+)", each) for each in said.split("Batch #")[1:]]
        assert list(map(len, batches)) == [7, 7, 7], said
        earned = sum(p for p, each in zip(points, batches, strict=True) if set(each) == {"AC"})
        assert earned == fxx("judge", ZOO[name], folder, "--json").json["score"] == score


@pytest.mark.parametrize(("options", "scores"), [(SUBTASKS, [30, 20, 50]), ([], [100])])
def test_hydro_reads_the_config(made, options, scores):
    tests = made("hydro", *options) / "fxx/testdata"
    subtasks = json.loads(hydro(tests).stdout)
    cases = [case for each in subtasks for case in each["cases"]]
    assert [each["score"] for each in subtasks] == scores
    assert {(case["time"], case["memory"]) for case in cases} == {(1500, 64)}
    assert {case["input"] for case in cases} == {path.name for path in tests.glob("*.in")}
    assert sum(case["time"] for case in cases) <= 60_000
    (tests / "1.out").unlink()
    assert hydro(tests).returncode != 0


SUMS = """from verify.drawing import Draw
def make_input(draw: Draw):
    return " ".join(map(str, [n := draw.integer(1, 50), *draw.integers(n, -99, 99)]))
"""
ADDING = """#include <cstdio>
int main() {
    int n, x, sum = 0;
    for (scanf("%%d", &n); n--; sum += x) scanf("%%d", &x);
    printf("%s\\n", sum + %d);
}
"""


@pytest.fixture(params=["tokens", "tolerance", "check", "checker"])
def own(request, save):
    """The options for a user's problem, a solution that only they accept, and a wrong one."""
    kind = request.param
    options = ["--problem", save("sums.py", SUMS + CHECK * (kind == "check")), "--files", 6]
    options += ["--reference", save("exact.cpp", ADDING % ("%d", 0))]
    options += ["--tolerance", "1e-4"] * (kind == "tolerance")
    options += ["--checker", save("near.cpp", CHECKER)] * (kind == "checker")
    other = {"tokens": (" %d ", 0), "tolerance": ("%d.00001", 0)}.get(kind, ("%d", 2))
    return options, save("other.cpp", ADDING % other), save("off.cpp", ADDING % ("%d", 3))


@pytest.fixture
def cpython(save, monkeypatch, tmp_path):
    """By default, problemtools runs Python with PyPy."""
    python = {"compile": "python3 -m py_compile {files}", "run": 'python3 "{mainfile}"'}
    save("config/problemtools/languages.yaml", yaml.safe_dump({"python3": python}))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


def test_problemtools_scores_a_whole_package_as_fxx_does(fxx, cpython, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2] / "examples/ferry")
    monkeypatch.setattr("verify.jobs.opponents.counterexample", lambda *_: None)  # To save minutes.
    options = ["--problem", "problem.py", "--reference", "right.cpp", "--against", "solutions"]
    options += ["--tests", "tests", "--statement", "statement.md", "--files", 40]
    report = fxx(
        "generate", folder := tmp_path / "ferry", "--format", "icpc", *options, "--json"
    ).json
    done = outside("bin/verifyproblem", folder, "-t", "1")
    assert done.returncode == 0 and " 0 errors" in done.stdout, done.stdout
    scores = {Path(each["solution"]).name: each["score"] for each in report["against"]}
    assert scores == {
        "bisection.py": 100,
        "int_count.cpp": 30,
        "quadratic.cpp": 30,
        "strict.cpp": 0,
    }
    for name, score in scores.items():
        said = re.search(rf"/{name} .*OK: \w+(?: \((\d+)\))?", done.stdout)
        assert int(said[1] or 0) == score
    (folder / "data/secret/subtask01/002.in").write_text("1001 1\n" + "1 " * 1000 + "1\n")
    assert outside("bin/verifyproblem", folder, "-p", "data", "validators").returncode != 0


ACCEPTING_BY_0 = {
    "v.cpp": '#include <cstdio>\nint main() { int n; return scanf("%d", &n) != 1 || n > 50; }',
    "v.py": "assert 1 <= int(input().split()[0]) <= 50",
}


@pytest.mark.parametrize("name", ACCEPTING_BY_0)
def test_problemtools_runs_a_validator_that_accepts_by_exit_code_0(made, save, cpython, name):
    options = ["--problem", save("sums.py", SUMS), "--reference", save("a.cpp", ADDING % ("%d", 0))]
    folder = made("icpc", *options, "--files", 3, "--validator", save(name, ACCEPTING_BY_0[name]))
    assert (done := verify(folder)).returncode == 0, done.stdout
    (folder / "data/secret/002.in").write_text("51 777\n")
    assert outside("bin/verifyproblem", folder, "-p", "data", "validators").returncode != 0


def test_problemtools_judges_the_users_own_problem(made, own, cpython):
    options, other, wrong = own
    folder = made("icpc", *options)
    (folder / "submissions/wrong_answer").mkdir()
    shutil.copy(other, folder / "submissions/accepted")
    shutil.copy(wrong, folder / "submissions/wrong_answer")
    done = verify(folder)
    assert done.returncode == 0, done.stdout


def test_dmoj_judges_the_users_own_problem(made, own, dmoj):
    options, other, wrong = own
    made("dmoj", *options)
    assert re.findall(r"Test case +\d+ (\S+)", said := dmoj(other)) == ["AC"] * 6, said
    assert set(re.findall(r"Test case +\d+ (\S+)", dmoj(wrong))) == {"WA"}


def test_hydro_finds_the_users_checker(made, save):
    save("testlib.h", "")
    options = ["--problem", save("sums.py", SUMS + "solve = len"), "--files", 2]
    checker = save("near.cpp", '#include "testlib.h"\n' + CHECKER)
    tests = made("hydro", *options, "--checker", checker) / "fxx/testdata"
    assert hydro(tests).returncode == 0
    (tests / "checker.cc").unlink()
    assert "checker" in hydro(tests).stderr


WORDS = "make_input = lambda draw: str(draw.integer(1, 9))\nsolve = lambda _: 'NO\\n1'"
PRINTING = '#include <cstdio>\nint main() { int n; scanf("%%d", &n); puts(%s); }'


@pytest.mark.parametrize("flags", [[], ["--ignore-case"]])
def test_problemtools_and_fxx_agree_on_letter_case(made, fxx, save, flags):
    folder = made("icpc", "--problem", save("p.py", WORDS), "--files", 2, *flags)
    save("fxx/submissions/accepted/a.cpp", PRINTING % '"NO 1"')
    place = "accepted" if flags else "wrong_answer"
    lower = save(f"fxx/submissions/{place}/lower.cpp", PRINTING % '"No 1"')
    assert (done := verify(folder)).returncode == 0, done.stdout
    assert fxx("judge", lower, folder, "--plain").code == (0 if flags else 1)


def test_dmoj_and_fxx_agree_on_lines_and_on_cases_of_no_points(made, fxx, save, dmoj):
    folder = made("dmoj", "--problem", save("p.py", WORDS), "--files", 3)
    cases = [{"in": f"{n}.in", "out": f"{n}.out"} for n in (1, 2, 3)]
    cases[1]["points"] = 0
    save("fxx/init.yml", yaml.safe_dump({"points": 5, "test_cases": cases}))
    second = int((folder / "2.in").read_text())
    one_line = save("a.cpp", PRINTING % f'n == {second} ? "NO 1" : "NO \\n\\n1"')
    assert re.findall(r"Test case +\d+ (\S+)", dmoj(one_line)) == ["AC", "WA", "--"]
    assert fxx("judge", one_line, folder, "--plain", "--json").json["score"] == 5


GUESS = Path(__file__).parents[2] / "examples/guess"
# An interactor for the same problem that follows testlib's convention.
GUESSES = """#include <fstream>
#include <iostream>
int main(int, char** argv) {
    int secret, guess;
    std::ifstream(argv[1]) >> secret;
    for (int tries = 0; tries < 10 && std::cin >> guess; tries++) {
        std::cout << (guess == secret ? '=' : secret < guess ? '<' : '>') << std::endl;
        if (guess == secret) return 0;
    }
    return 1;
}
"""


@pytest.mark.parametrize("is_program", [False, True])
def test_problemtools_agrees_on_an_interactive_package(made, save, is_program):
    right = (GUESS / "right.cpp").read_text()
    faults = {
        "wrong_answer": GUESS / "wrong.cpp",
        "run_time_error": save(
            "crash.cpp", right.replace("break;", "break;\n if (low > 500) return 1;")
        ),
        "time_limit_exceeded": save(
            "waits.cpp", right.replace("std::cout <<", "std::cin >> reply; std::cout <<")
        ),
    }
    rule = (
        "def validate(input):\n    return input == f'{int(input)}\\n' and 1 <= int(input) <= 1000\n"
    )
    options = ["--problem", save("guess.py", (GUESS / "problem.py").read_text() + rule)]
    options += ["--interactor", save("guesses.cpp", GUESSES)] if is_program else []
    folder = made(
        "icpc",
        *options,
        "--reference",
        GUESS / "right.cpp",
        "--files",
        6,
        "--against",
        *faults.values(),
    )
    done = outside("bin/verifyproblem", folder)
    assert done.returncode == 0, done.stdout
    for verdict, path in faults.items():
        assert (folder / "submissions" / verdict / path.name).exists()
        assert re.search(rf"/{path.name} .*OK: ", done.stdout), done.stdout
