"""Test how fxx derives a package's time limit, and when it runs Python solutions with PyPy."""

import shutil

import pytest

from tests.verify.formats.samples import pairs
from verify.custom import time_limit

# Programs that copy their input. The second is too slow except under PyPy.
SPINS = "import time\nwhile time.process_time() < {}: pass\nprint(input())"
NEEDS_PYPY = """import sys, time
while time.process_time() < 3 and sys.implementation.name != "pypy": pass
print(input())
"""


@pytest.fixture
def package(save, tmp_path):
    def write(config, **accepted):
        files = {f"submissions/accepted/{name}.py": text for name, text in accepted.items()}
        for name, text in (pairs("data/secret/1") | files | {"problem.yaml": config}).items():
            save(f"p/{name}", text)
        return tmp_path / "p"

    return write


@pytest.fixture
def no_pypy(monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda n, **k: None if n == "pypy3" else which(n, **k))


@pytest.mark.slow
@pytest.mark.needs("pypy3")
@pytest.mark.parametrize(
    ("config", "milliseconds"),
    [
        ("", 7000),
        ("limits: {time_multiplier: 3}", 4000),
        ("problem_format_version: 2025-09", 3000),
        ("{problem_format_version: 2025-09, limits: {time_resolution: 0.1}}", 2500),
        ("limits: {time_limit: 1.25}", 1250),
    ],
)
def test_the_limit_is_a_multiple_of_the_slowest_accepted_time(
    fxx, package, monkeypatch, config, milliseconds
):
    seconds = {"a.py": 0.3, "b.py": 1.21}
    monkeypatch.setattr(time_limit, "_cached_seconds", lambda run, *_: seconds[run.name[-4:]])
    folder = package(config, a="print(input())", b="print(int(input()))")
    assert fxx("judge", "--cmd", "cat", folder, "--json").json["time_limit_ms"] == milliseconds


def test_the_limit_is_measured_once_and_reported(fxx, package, monkeypatch):
    folder = package("", slow=SPINS.format(0.21))
    first = fxx("judge", "--cmd", "cat", folder, "--json").json
    assert first["time_limit_ms"] >= 2000 and "accepted/slow.py" in " ".join(first["notes"])
    monkeypatch.setattr(time_limit, "_timed", None)
    assert fxx("judge", "--cmd", "cat", folder, "--json").json["notes"] == first["notes"]


@pytest.mark.slow
def test_a_tle_is_undecided_if_an_accepted_solution_could_not_be_timed(fxx, package, save):
    folder = package("", quick="print(input())", broken="print(")
    done = fxx("judge", save("a.py", SPINS.format(9)), folder)
    assert (done.code, "leaves out submissions/accepted/broken.py" in done.out) == (3, True)


@pytest.mark.slow
@pytest.mark.needs("pypy3")
def test_pypy_runs_for_an_icpc_package_a_shebang_and_an_option(fxx, package, save):
    source = "import sys\nprint(1 if sys.implementation.name == 'pypy' else 0)"
    plain, marked = save("a.py", source), save("b.py", f"#!/usr/bin/env pypy3\n{source}")
    folder, flat = package(""), save("flat/1.in", "x").parent
    save("flat/1.out", "1")
    with_pypy = [(plain, folder), (marked, flat), (plain, flat, "--python", "pypy3")]
    without = [(plain, flat), (plain, folder, "--python", "python3")]
    assert [fxx("judge", *words).code for words in with_pypy + without] == [0, 0, 0, 1, 1]


@pytest.mark.slow
def test_without_pypy_a_tle_is_undecided_and_a_wrong_answer_stands(fxx, package, save, no_pypy):
    folder = package("limits: {time_limit: 0.2}")
    done = fxx("judge", save("a.py", NEEDS_PYPY), folder)
    assert (done.code, "apt install pypy3" in done.out) == (3, True)
    assert fxx("judge", save("b.py", "print(7)"), folder).code == 1


@pytest.mark.slow
@pytest.mark.needs("pypy3")
def test_outside_a_package_a_tle_says_whether_pypy_would_pass(fxx, save):
    folder = save("flat/1.in", "x").parent
    save("flat/1.out", "x")
    done = fxx("judge", save("a.py", NEEDS_PYPY), folder, "--time-limit", 700)
    assert (done.code, "With PyPy it passes that test" in done.out) == (1, True)
    done = fxx("judge", save("b.py", SPINS.format(9)), folder, "--time-limit", 700)
    assert (done.code, "With PyPy it gets TLE" in done.out) == (1, True)


@pytest.mark.slow
@pytest.mark.needs("pypy3")
def test_a_stress_test_under_pypy_finds_a_rare_fault(fxx, problem, save):
    source = "n = int(input())\nprint(sum(map(int, input().split())) + (n == 17))"
    done = fxx(
        "stress", save("a.py", source), "--problem", problem(), "--python", "pypy3", "--json"
    )
    assert done.json["input"].split() == ["17", *"0" * 17]
