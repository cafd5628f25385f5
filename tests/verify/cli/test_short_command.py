"""The files beside a solution, a problem file's settings, and the second round of debugging."""

import shlex
import sys
from pathlib import Path

import pytest

MAKE = """def make_input(draw):
    n = draw.integer(1, {most})
    return f"{{n}}\\n" + " ".join(map(str, draw.integers(n, 1, 50))) + "\\n"
"""
READ = "import sys\nn, *a = map(int, sys.stdin.read().split())\n"
RIGHT, WRONG = READ + "print(sum(a))\n", READ + "print(sum(a[:2]))\n"


@pytest.fixture(autouse=True)
def contest(save, tmp_path, monkeypatch, budgets):
    budgets.update(drawn_tests=40, seeded_tests=40, fork_server_tests=0, slowest_input_seconds=0)
    monkeypatch.chdir(tmp_path)
    save("a/problem.py", 'REFERENCE = "brute.py"\n' + MAKE.format(most=9))
    save("a/brute.py", RIGHT)
    save("a/mine.py", WRONG)


@pytest.fixture
def sample(save):
    save("a/samples/1.in", "2\n4 5\n")
    save("a/samples/1.out", "9\n")


def row(report, label):
    return next(line for line in report.splitlines() if line.startswith(label))[len(label) :]


def test_stress_uses_the_files_beside_the_solution_and_says_so_first(fxx, sample):
    done = fxx("stress", "a/mine.py")
    assert done.code == 1 and done.out.startswith("Using a/problem.py and a/samples.\nWA")
    assert row(done.out, "expected (brute.py)").strip() == "3"
    assert row(done.out, "actual (mine.py)").strip() == "2"
    assert row(done.out, "replay").strip() == "fxx stress a/mine.py --seed 0"


@pytest.mark.slow
def test_judge_and_shrink_do_the_same(fxx, sample, save):
    Path("a/brute.py").rename("later.py")  # The samples can be run before there is a reference.
    assert fxx("judge", "a/mine.py").out.startswith("Using a/problem.py and a/samples.\n1.in  AC")
    assert "there is no a/brute.py" in fxx("stress", "a/mine.py").err
    Path("later.py").rename("a/brute.py")
    report = fxx("shrink", "a/mine.py", save("big.in", "5\n9 8 7 6 5\n"), "--json").json
    assert report["input"].startswith("3\n")
    assert report["report_notes"][0] == "Using a/problem.py and a/samples."


def test_a_problem_file_is_not_run_unasked_if_the_solution_is_not_trusted(fxx, save):
    save("a/problem.py", "open('ran', 'w')\n" + MAKE.format(most=9))
    fxx("judge", "a/mine.py", save("1.in", "1\n9 2 1\n"), "--sandbox")
    assert not Path("ran").exists()


def test_a_file_without_make_input_is_not_a_problem_file(fxx, save):
    save("a/problem.py", RIGHT)
    done = fxx("stress", save("a/other.py", "input()\nprint('YES')"))
    assert done.out.startswith("Not using ") and "The problem is HDU 5945" in done.out
    assert "Is it a solution to another problem" in done.out


@pytest.mark.slow
def test_a_solution_is_not_compared_with_itself(fxx):
    assert fxx("stress", "a/brute.py", "--json").json["verdict"] == "NO_CRASH"


@pytest.mark.parametrize(
    ("setting", "printed", "options", "verdict"),
    [
        ("TOLERANCE = 1e-3", "9.001 yes", [], "AC"),
        ("TOLERANCE = 1e-3", "9.1 yes", [], "WA"),
        ("TOLERANCE = 1e-3", "9.001 yes", ["--tolerance", "1e-9"], "WA"),
        ("IGNORE_CASE = True", "9 YES", [], "AC"),
        ("IGNORE_CASE = True", "9 YES", ["--no-ignore-case"], "WA"),
        ('CHECKER = "first.py 1"', "9 no", [], "AC"),
        ('CHECKER = "first.py 2"', "9 no", [], "WA"),
        ('CHECKER = "first.py 1"', "9 no", ["--ignore-case"], "WA"),
        ("TOLERANCE = 10**-3\ndef check(i, e, a):\n    return e == a", "9.001 yes", [], "WA"),
    ],
)
def test_settings_apply_and_options_override_them(fxx, save, setting, printed, options, verdict):
    save("a/problem.py", f"{setting}\n{MAKE.format(most=9)}")
    checker = "import sys\nn, _, a, b = sys.argv[1:5]\n"
    checker += "a, b = (open(f).read().split()[: int(n)] for f in (a, b))\nsys.exit(a != b)"
    save("a/first.py", checker)
    save("a/samples/1.in", "1\n9\n")
    save("a/samples/1.out", "9 yes\n")
    solution = save("a/mine.py", f"print({printed!r})")
    assert fxx("judge", solution, *options, "--json").json["verdict"] == verdict


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("TOLERANCE = 10**-6", "must set TOLERANCE on a line of its own"),
        ("REFERENCE = 7", "must set REFERENCE"),
        ('REFERENCE = "brute.py"\ndef solve(input):\n    return 0', "both REFERENCE and solve"),
    ],
)
def test_a_bad_setting_is_refused(fxx, save, setting, message):
    save("a/problem.py", f"{setting}\n{MAKE.format(most=9)}")
    done = fxx("stress", "a/mine.py")
    assert done.code == 2 and message in done.err


@pytest.mark.parametrize(
    "command", ["a/scaled.py 10", f"{Path(sys.executable).name} a/scaled.py 10"]
)
def test_a_reference_can_be_a_command(fxx, save, command, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    save("a/scaled.py", READ + "print(sum(a) * int(sys.argv[1]))")
    report = fxx("stress", "a/mine.py", "--reference", command, "--json").json
    assert (report["input"], report["expected"]) == ("1\n1\n", "10\n")


@pytest.mark.slow
def test_the_last_counterexample_runs_first_until_it_is_fixed(fxx, save):
    first, second = (fxx("stress", "a/mine.py", "--json").json for _ in range(2))
    assert (first["last_counterexample"], second["last_counterexample"]) == (None, "WA")
    assert first["files"] > second["files"] == 1 and first["input"] == second["input"]
    assert fxx("stress", "a/mine.py", "--seed", 0, "--json").json["files"] == first["files"]
    save("a/mine.py", RIGHT)
    assert (
        fxx("stress", "a/mine.py")
        .out.splitlines()[1]
        .startswith("The last counterexample is fixed")
    )


@pytest.mark.slow
def test_a_counterexample_is_forgotten_once_the_bounds_exclude_it(fxx, save):
    assert fxx("stress", "a/mine.py").code == 1
    save("a/problem.py", 'REFERENCE = "brute.py"\n' + MAKE.format(most=2))
    report = fxx("stress", "a/mine.py", "--json").json
    assert (report["verdict"], report["last_counterexample"]) == ("AC", None)


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--generator", "gen.py", "--reference", "a/brute.py"]])
def test_save_writes_no_duplicate_and_prints_a_command_that_checks_the_fix(fxx, save, options):
    save("gen.py", "import sys\nprint(4)\nprint(5, 6, 7, int(sys.argv[1]) % 9 + 1)")
    reports = [fxx("stress", "a/mine.py", *options, "--save", "failing").out for _ in range(2)]
    assert sorted(path.name for path in Path("failing").iterdir()) == ["1.in", "1.out"]
    # Without a validator, only the generator's own text is known to be legal.
    assert Path("failing/1.in").read_text().startswith("4\n5 6 7" if options else "3\n")
    _, *check = shlex.split(row(reports[0], "check a fix"))
    assert fxx(*check).code == 1
    save("a/mine.py", RIGHT)
    assert fxx(*check).code == 0


@pytest.mark.slow
def test_a_generators_failure_is_shrunk_labelled_and_shown_beside_the_original(fxx, save):
    save("gen.py", "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(5, 8)\n"
         "print(n)\nprint(*(random.randint(1, 50) for _ in range(n)))")  # fmt: skip
    command = "stress", "a/mine.py", "--generator", "gen.py", "--reference", "a/brute.py"
    report, text = fxx(*command, "--json").json, fxx(*command).out
    assert (report["input"][0], report["original"]["input"][0]) == ("3", "5")
    assert not report["validated"] and "not checked: make sure" in text
    assert row(text, "original input").strip() == "5"


def test_tests_can_be_repeated(fxx, save):
    save("one/1.in", "1\n4\n")
    save("two/1.in", "3\n4 4 4\n")
    report = fxx("stress", "a/mine.py", "--tests", "one", "--tests", "two", "--json").json
    assert (report["files"], report["input"]) == (2, "3\n4 4 4\n")
    assert report["replay"].endswith("--tests one --tests two")
