import subprocess
import zipfile
from hashlib import sha256
from pathlib import Path

import pytest
import z3

from fast import bfs, intervals
from reference import smt, smt_phases
from reference.judge_format import format_input
from reference.problem import SAMPLE
from tests.malformed import MALFORMED, UNTIDY
from tests.programs import ZOO, load, right_cpp
from verify import zoo
from verify.hdu5945 import selection
from verify.hdu5945.bounds import Terms
from verify.hdu5945.judge_data import package


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_default_data_has_30_legal_tests_with_right_answers(default_data, fxx):
    files = contents(default_data)
    assert set(files) == {f"{n}.{suffix}" for n in range(1, 31) for suffix in ("in", "out")}
    assert files["1.in"].decode() == format_input(SAMPLE)
    for n in range(1, 31):
        assert fxx("solve", "--strict", default_data / f"{n}.in").out.encode() == files[f"{n}.out"]
    with zipfile.ZipFile(default_data.with_suffix(".zip")) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == files


@pytest.mark.slow
def test_the_bytes_are_pinned(default_data, fxx, tmp_path):
    fxx("generate", tmp_path / "pkg", "--format", "icpc", "--seed", 7, "--files", 2, "--zip")
    zips = default_data.with_suffix(".zip"), tmp_path / "pkg.zip"
    assert [sha256(path.read_bytes()).hexdigest() for path in zips] == [
        "d8b9deeb6f802d5c879bcb719d8c619e6c753e63c54c3bc7aef34e2ea3f0afdc",
        "187c0758224433fe11caacea8404922b45c0252994ed0a2ab3bfe0eeceef81e9",
    ]


def test_a_single_test_has_20_cases_and_starts_with_the_sample():
    (test,) = selection.plan(0, 1)
    assert (test.file[:2], len(test.file)) == (SAMPLE, 20)


@pytest.mark.slow
def test_200_tests_are_all_different():
    assert len({test.file for test in selection.plan(3, 200)}) == 200


@pytest.mark.slow
@pytest.mark.parametrize(
    ("owner", "name", "fake", "code"),
    [
        (bfs, "fewest_moves", lambda *_: 99, 2),
        (intervals, "optimal_path", lambda *_: [], 2),
        (smt, "satisfiable", lambda _: True, 2),
        (smt_phases, "query", lambda *_: "(assert false)", 2),
        (z3.Solver, "check", lambda _: z3.unknown, 3),
    ],
)
def test_an_unconfirmed_answer_is_never_written(
    fxx, tmp_path, monkeypatch, owner, name, fake, code
):
    monkeypatch.setattr(owner, name, fake)
    assert fxx("generate", tmp_path / "data", "--files", 2).code == code
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["data/notes.txt", "data.zip", "data"])
def test_it_refuses_to_overwrite(fxx, certify_once, save, tmp_path, name):
    save(name, "mine")
    done = fxx("generate", tmp_path / "data", "--zip", "--files", 1)
    assert (done.code, f"{tmp_path}/{name.split('/')[0]} " in done.err) == (2, True)
    assert contents(tmp_path) == {name: b"mine"}
    assert fxx("generate", tmp_path / "other", "--zip", "--files", 1).code == 0


@pytest.mark.parametrize(
    ("layout", "stale", "kept"),
    [
        ("flat", ["1.in", "31.in", "31.out"], ["notes.txt", "01.in", "hand.in", "3.ans", "a/3.in"]),
        (
            "icpc",
            ["data/secret/031.in"],
            ["3.in", "data/secret/hand.in", "submissions/accepted/my.c"],
        ),
    ],
)
def test_force_replaces_only_its_own_files(fxx, certify_once, save, tmp_path, layout, stale, kept):
    for name in stale + kept:
        save(f"old/{name}", "mine")
    for folder in "old", "new":
        fxx("generate", tmp_path / folder, "--format", layout, "--files", 2, "--force")
    assert contents(tmp_path / "old") == contents(tmp_path / "new") | dict.fromkeys(kept, b"mine")
    assert contents(tmp_path / "old.kept") == dict.fromkeys(stale, b"mine")


def test_force_backs_up_exactly_the_files_that_it_cannot_regenerate(
    fxx, certify_once, save, tmp_path
):
    data = tmp_path / "data"
    fxx("generate", data, "--files", 3, "--zip")
    assert fxx("generate", data, "--files", 2, "--zip", "--force", "--json").json["kept"] is None
    edited = (data / "2.in").read_bytes()
    mine = {"2.out": b"edited", "3.in": b"1\n4 2 3\n", "3.out": b"1\n"}
    for name, text in mine.items():
        save(f"data/{name}", text)
    save("data.zip", "foreign")
    save("data.kept/2.out", "kept before")
    result = fxx("generate", data, "--files", 2, "--zip", "--force")
    assert (result.code, f"{data}.kept-2" in result.out) == (0, True)
    assert contents(tmp_path / "data.kept-2") == mine | {"2.in": edited, "data.zip": b"foreign"}
    assert contents(tmp_path / "data.kept") == {"2.out": b"kept before"}


@pytest.mark.slow
@pytest.mark.parametrize(("method", "calls"), [("write_bytes", 5), ("rename", 11)])
@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failure_at_any_step_leaves_the_old_data_whole(
    fxx, certify_once, save, tmp_path, monkeypatch, method, calls, error
):
    for name in "data/1.in", "data/9.out", "data.zip":
        save(name, "old")
    before, real = contents(tmp_path), getattr(Path, method)
    for failing in range(calls):
        steps = iter(range(calls))

        def faulty(*args, steps=steps, failing=failing):
            real(*args)
            if next(steps) == failing:
                raise error

        monkeypatch.setattr(Path, method, faulty)
        done = fxx("generate", tmp_path / "data", "--files", 2, "--zip", "--force")
        assert ("No space" if isinstance(error, OSError) else "KeyboardInterrupt") in done.err
        assert contents(tmp_path) == before


@pytest.mark.slow
@pytest.mark.needs("g++")
def test_against_adds_a_counterexample_only_where_needed(fxx, certify_once, save, tmp_path):
    rarely_wrong = save("sly.cpp", right_cpp(each="answer += x == 13 && k == 5 && t == 7;"))
    data = tmp_path / "data"
    result = fxx(
        "generate", data, "--files", 2, "--json", "--against", ZOO["greedy.py"], rarely_wrong
    )
    outcomes = [(rival["killed_by"], rival["added"]) for rival in result.json["against"]]
    assert outcomes == [("2.in", False), ("3.in", True)]
    assert (data / "3.in").read_text() == "1\n13 5 7\n"
    assert fxx("judge", rarely_wrong, data).code == 1


def test_generating_needs_no_compiler_and_files_the_zoo_by_verdict(
    fxx, certify_once, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    result = fxx("generate", tmp_path / "My-Pkg", "--format", "icpc", "--files", 2)
    assert "rename My-Pkg" in result.out
    files = contents(tmp_path / "My-Pkg")
    assert files["data/sample/001.ans"] == b"4\n3\n"
    assert "submissions/run_time_error/memory_hog.cpp" in files
    compiled = [s for s in zoo.right() + zoo.wrong() if s.path.suffix in (".c", ".cpp")]
    assert sum(name.startswith("submissions/") for name in files) == len(compiled)


@pytest.mark.needs("g++")
def test_the_packages_validator_is_as_strict_as_fxx(default_data, save):
    source = save("validate.cpp", package(Terms(), [], [[]]).validator["validate.cpp"])
    command = load(source).argv

    def codes(inputs):
        return {
            subprocess.run(command, input=data, capture_output=True).returncode for data in inputs
        }

    too_large = [b"21\n" + b"1 1 0\n" * 21, b"1\n1000001 1 1\n", b"1\n1 1 1000001\n"]
    assert codes(path.read_bytes() for path in default_data.glob("*.in")) == {42}
    assert codes([data for data, _, _ in UNTIDY + MALFORMED] + too_large) == {43}
