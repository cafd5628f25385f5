"""fxx can read back the package that it generates in each judge's format."""

import re
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import yaml

from tests.programs import right_cpp
from verify.errors import Undecided
from verify.formats.catalogue import LAYOUTS
from verify.formats.read import read_tests
from verify.hdu5945.stored import recognise
from verify.jobs import generate

SUBTASKS = ["--bounds", "X<=1e9", "--subtask", "30:X<=1000", "--subtask", "70:", "--files", 4]
NOTE = "bounds X<=1000000000; subtask X<=1000; subtask"
CONFIGS = {
    "flat": "fxx.yml",
    "icpc": "data/secret/subtask01/testdata.yaml",
    "hydro": "fxx/testdata/config.yaml",
    "dmoj": "init.yml",
    "luogu": "config.yml",
    "fps": "problem.xml",
}


@pytest.fixture
def generated(fxx, certify_once, tmp_path, monkeypatch):
    monkeypatch.setattr(generate, "_known_scores", lambda *_: {})

    def make(layout, *options):
        result = fxx("generate", tmp_path / "pkg", "--format", layout, "--json", *options)
        assert result.code == 0, result.err
        return tmp_path / "pkg", result.json

    return make


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_points_and_bounds_are_read_back(generated, layout):
    folder, report = generated(layout, *SUBTASKS, "--zip")
    names = [tuple(f["file"] for f in report["files"] if f["subtask"] == n) for n in (1, 2)]
    for source in folder, folder.with_suffix(".zip"):
        test_set = read_tests(source, recognise)
        assert [(s.points, s.tests) for s in test_set.subtasks] == [(30, names[0]), (70, names[1])]
        assert (test_set.note, test_set.skipped, test_set.unscored) == (NOTE, {}, None)


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_without_subtasks_files_weigh_equally_unless_the_problem_is_pass_fail(generated, layout):
    folder, report = generated(layout, "--files", 3)
    test_set = read_tests(folder, recognise)
    names = [file["file"] for file in report["files"]]
    parts = [tuple(names)] if layout == "icpc" else [(name,) for name in names]
    assert [part.tests for part in test_set.weights()] == parts
    assert ([*test_set.subtasks], test_set.note, test_set.skipped) == ([], "", {})


@pytest.mark.slow
@pytest.mark.needs("g++")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_judge_scores_a_partial_solution(generated, fxx, save, layout):
    folder, _ = generated(layout, *SUBTASKS)
    result = fxx("judge", save("a.cpp", right_cpp(each="answer += x > 1000;")), folder)
    assert (result.code, "Score: 30 of 100 (30 + 0)." in result.out) == (1, True)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.slow
def test_force_removes_the_files_of_earlier_subtasks(generated, tmp_path, layout):
    def listed(folder):
        return {p.relative_to(folder): p.is_dir() or p.read_bytes() for p in folder.rglob("*")}

    fresh = listed(generated(layout, "--files", 3)[0])
    generated(layout, *SUBTASKS, "--force")
    assert listed(generated(layout, "--files", 3, "--force")[0]) == fresh


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_config_saved_on_windows_reads_the_same(generated, layout):
    def read():
        test_set = read_tests(folder, recognise)
        tests = [(t.input.name, t.input.data, t.answer.data, t.flags) for t in test_set.tests]
        return tests, replace(test_set, tests=[], programs=None)

    folder, _ = generated(layout, *SUBTASKS)
    before, config = read(), folder / CONFIGS[layout]
    config.write_bytes(b"\xef\xbb\xbf" + config.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert read() == before


@pytest.mark.parametrize("layout", list(LAYOUTS)[:-1])
@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text + "\n\t- [",
        lambda text: "- 1",
        lambda text: text.replace(" 30\n", " many\n"),
        lambda text: text.replace(" 30\n", " .nan\n"),
    ],
)
def test_damaged_points_are_never_guessed(generated, layout, damage):
    folder, _ = generated(layout, *SUBTASKS)
    config = folder / CONFIGS[layout]
    config.write_text(damage(config.read_text()))
    try:
        cause = read_tests(folder, recognise).unscored
    except Undecided as error:
        cause = str(error)
    assert CONFIGS[layout] in cause


def test_a_lost_test_is_named(generated):
    folder, _ = generated("dmoj", *SUBTASKS)
    (folder / "2.in").unlink()
    assert read_tests(folder, recognise).missing == "the package lacks 2.in"


@pytest.mark.slow
def test_each_judges_special_requirements_are_met(generated, tmp_path):
    def fresh(layout, *options):
        shutil.rmtree(tmp_path / "pkg", ignore_errors=True)
        return generated(layout, *options)

    folder, _ = fresh("icpc", *SUBTASKS)
    assert (folder / "domjudge-problem.ini").read_text() == "timelimit=1.5\n"
    assert "X &le; 10<sup>9</sup>" in (folder / "problem.html").read_text()
    folder, _ = fresh("luogu", *SUBTASKS)
    names = {path.name for path in folder.iterdir()} - {"config.yml"}
    assert all(len(re.findall(r"\d+", name)) == 1 for name in names)
    first = {"timeLimit": 1500, "memoryLimit": 65536, "score": 30, "subtaskId": 1}
    assert yaml.safe_load((folder / "config.yml").read_text())["1.in"] == first
    folder, _ = fresh("fps", *SUBTASKS)
    root = ElementTree.parse(folder / "problem.xml").getroot()
    limit = root.find("item/time_limit")
    assert (root.get("version"), limit.text, limit.get("unit")) == ("1.2", "1500", "ms")
    names = [node.get("name") for node in root.iter("test_input")]
    assert names == ["g1.001[0]", "g1.002[30]", "g2.003[0]", "g2.004[70]"]
    assert len(read_tests(folder / "problem.xml", recognise).subtasks) == 2
    assert "at most 40" in fresh("hydro", "--files", 41, "--bounds", "X<=9")[1]["warnings"][0]
