"""Test `fxx stress` with a problem file: the examples, the report, and mistakes in the file."""

import shlex
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.needs("gcc", "g++")
EXAMPLES = Path(__file__).parents[3] / "examples"
DROPS_THE_THIRD = "if (n > 2) sum -= a[2];"


@pytest.mark.parametrize(
    ("name", "tokens"),
    [
        ("max_subarray", 4),
        ("substring", 2),
        ("tree_diameter", 11),
        ("shortest_path", 11),
        ("two_sum", 4),
    ],
)
@pytest.mark.slow
def test_each_example_breaks_its_wrong_solution_and_passes_its_right_one(
    fxx, short_search, name, tokens
):
    folder = EXAMPLES / name
    options = ["--problem", folder / "problem.py"]
    options += ["--reference", folder / "right.cpp"] * (name != "two_sum")
    report = fxx("stress", folder / "wrong.cpp", *options, "--seconds", 300, "--json")
    assert (report.code, report.json["verdict"]) == (1, "WA")
    assert len(report.json["input"].split()) == tokens
    assert fxx("stress", folder / "right.cpp", *options).code == 0


@pytest.mark.slow
def test_the_report_is_saved_replayed_and_claims_no_proof(fxx, problem, c, tmp_path):
    solution, page = c(fault=DROPS_THE_THIRD), tmp_path / "a.html"
    done = fxx("stress", solution, "--problem", problem(), "--save", tmp_path / "t", "--html", page)
    assert (
        done.code == 1
        and "expected (solve)  1" in done.out
        and "proof" not in done.out.replace(str(tmp_path), "")
    )
    assert (tmp_path / "t/1.in").read_text() == "3\n0 0 1\n"
    assert (tmp_path / "t/1.out").read_text() == "1\n"
    assert "expected (solve)" in page.read_text() and "sum -= a[2]" in page.read_text()
    again = fxx(*shlex.split(done.out.partition("replay")[2])[1:], "--json").json
    assert (again["input"], again["expected"], again["actual"]) == ("3\n0 0 1\n", "1\n", "0\n")
    assert again["certified_by"] == []
    assert fxx("judge", solution, tmp_path / "t", "--plain").code == 1
    assert fxx("judge", c("fixed.c"), tmp_path / "t", "--plain").code == 0


@pytest.mark.slow
def test_a_long_input_is_abridged_on_screen_and_whole_elsewhere(fxx, problem, c, tmp_path):
    solution = c(fault="if (n > 350) sum /= n - n;")
    command = ["stress", solution, "--problem", problem(most=400), "--save", tmp_path / "t"]
    text, data = fxx(*command).out, fxx(*command, "--json").json
    assert "(351 tokens)" in text and "0 " * 40 not in text and f"{solution}:9" in text
    assert data["verdict"] == "RE"
    assert data["input"] == (tmp_path / "t/1.in").read_text() == "351\n" + "0 " * 350 + "0\n"


@pytest.mark.slow
def test_overflow_is_named_with_its_line(fxx, problem, c):
    solution = c(
        fault="int s = 0; for (int i = 0; i < n; i++) s += a[i] + 0 * (s + (int)a[i]); sum = s;"
    )
    data = fxx("stress", solution, "--problem", problem(), "--json").json
    assert len(data["input"].split()) == 4
    assert any("2^32" in note for note in data["notes"])


@pytest.mark.slow
def test_the_file_sets_the_limits_and_options_override_it(fxx, problem, c, short_search):
    solution = c(fault="for (volatile long i = 0; n == 3; i++);")
    file = problem("TIME_LIMIT_MS = 100\n" + problem().read_text())
    assert "the limit is 100 ms" in fxx("stress", solution, "--problem", file).out
    assert (
        "the limit is 60 ms" in fxx("stress", solution, "--problem", file, "--time-limit", 60).out
    )


@pytest.mark.slow
def test_all_tells_faults_apart_by_what_they_need(fxx, problem, c):
    several = "if (n == 1) sum++; if (sum > 2500000000 && n < 9) sum = 0; if (n > 280) abort();"
    options = ["--problem", problem(), "--all", "--json"]
    faults = fxx("stress", c(fault=several), *options).json["faults"]
    assert [(f["verdict"], f["input"].split()[0]) for f in faults] == [
        ("WA", "1"),
        ("WA", "3"),
        ("RE", "281"),
    ]
    assert len(fxx("stress", c(fault=DROPS_THE_THIRD), *options).json["faults"]) == 1


def test_a_problem_with_few_inputs_passes_when_they_run_out(fxx, save):
    file = save("p.py", "make_input = lambda draw: str(draw.integer(1, 3))\nsolve = str")
    done = fxx("stress", "--cmd", "cat", "--problem", file, "--seconds", 600)
    assert done.code == 0 and "AC on 3 compared tests" in done.out and "ended early" in done.out


def test_the_file_may_print_and_import_its_neighbours(script, problem, c, save, tmp_path):
    save(
        "reference.py",
        "def total(text):\n    print('noise')\n    return sum(map(int, text.split()[1:]))",
    )
    save("elsewhere/random.py", "raise SystemExit(9)")
    file = problem("from reference import total as solve\nprint('noise')\n")
    command = [script, "stress", c(fault="sum++;"), "--problem", file, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path / "elsewhere")
    assert done.returncode == 1 and done.stdout.startswith('{"verdict": "WA"')
    assert "noise" in done.stderr and not (tmp_path / "__pycache__").exists()


def test_a_file_saved_on_windows_gives_the_same(fxx, problem, c, save):
    file = save("w.py", b"\xef\xbb\xbf" + problem().read_bytes().replace(b"\n", b"\r\n"))
    assert fxx("stress", c(fault="sum++;"), "--problem", file, "--json").json["input"] == "1\n0\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("def solve(x:\n", "sums.py:4: SyntaxError"),
        ("import nowhere\n", "sums.py:4: the file raised ModuleNotFoundError"),
        (
            "solve = str\ndef make_input(draw):\n    return 1 // 0\n",
            "sums.py:6: make_input raised Zero",
        ),
        (
            "solve = str\nmake_input = lambda draw: draw.integer(1, 2e5)",
            "sums.py:5: make_input raised TypeError",
        ),
        ("solve = str\nmake_input = lambda draw: [1]", "must return the input as a str"),
        ("solve = str\nmake_input = lambda d: d.string(10**9)", "limit of 5,000,000 draws"),
        ("def solve(text):\n    return text[99]\n", "sums.py:5: solve raised IndexError"),
        ("def solve(text):\n    print(1)\n", "must return the output"),
        ("def solve(text):\n    raise SystemExit(0)\n", "solve raised SystemExit"),
        ("import os\nsolve = lambda text: os._exit(0)\n", "ended its process"),
        ("solve = str\ncheck = lambda *_: int('x')\n", "sums.py:5: check raised ValueError"),
        ("solve = str\ncheck = lambda *_: None\n", "so it cannot be trusted"),
        ("solve = str\ncheck = lambda *_: 'no'\n", "must return True, False or nothing"),
        ("solve = str\ncheck = lambda *_: False\n", "expected output is itself not accepted"),
        ("solve = str\nTIME_LIMIT = 2\n", "the limits are called TIME_LIMIT_MS"),
        ("solve = str\nTIME_LIMIT_MS = 1.5\n", "a whole number from 1"),
        ("solve = 3\n", "not as a function"),
        ("del make_input\nsolve = str\n", "defines no make_input"),
    ],
)
def test_a_fault_of_the_file_is_exit_2_with_its_line(fxx, problem, c, more, message):
    done = fxx("stress", c(), "--problem", problem(more))
    assert (done.code, done.out) == (2, "")
    assert message in done.err and "Traceback" not in done.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--reference", "a.c"], "--reference is for another problem"),
        (["--tolerance", "1e-6"], "--tolerance is for another problem"),
        (["--problem", "sums.py", "--bounds", "X<=5"], "for HDU 5945 alone"),
        (["--problem", "sums.py", "--tolerance", "nan"], "at least 0 and under 1"),
        (["--problem", "sums.py", "--checker", "mine.c", "--tolerance", "0.1"], "does not go with"),
        (["--problem", "none.py"], "none.py: No such file"),
        (["--problem", "sums.py", "--reference", "none.c"], "none.c: No such file"),
        (["--problem", "sums.py", "--html", "sums.py"], "would overwrite"),
    ],
)
def test_options_that_cannot_work_are_refused(fxx, problem, c, monkeypatch, options, message):
    monkeypatch.chdir(problem().parent)
    done = fxx("stress", c(), *options)
    assert done.code == 2 and message in done.err
