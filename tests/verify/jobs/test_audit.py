import zipfile

import pytest

from tests.programs import ZOO, right_cpp
from verify import zoo
from verify.formats import read


@pytest.fixture
def limit_zoo(monkeypatch):
    """Return a function that narrows the zoo's wrong solutions to the named ones."""
    everyone = zoo.wrong()
    return lambda *names: monkeypatch.setattr(
        zoo, "wrong", lambda: [solution for solution in everyone if solution.path.name in names]
    )


@pytest.mark.needs("gcc", "g++", "javac", "java")
@pytest.mark.slow
def test_the_default_data_kills_the_whole_zoo(fxx, default_data):
    result = fxx("audit", default_data.with_suffix(".zip"), "--json")
    assert result.code == 0
    for key in "invalid", "wrong_answers", "survivors", "not_run", "bounds_missed", "warnings":
        assert result.json[key] == []
    assert len(result.json["kills"]) == len(zoo.wrong())
    assert all(int(files[0].removesuffix(".in")) <= 8 for files in result.json["kills"].values())


@pytest.mark.slow
@pytest.mark.needs("g++")
def test_each_survivor_gets_a_case_that_kills_it(fxx, save, tmp_path, limit_zoo):
    limit_zoo("always_divides.cpp", "stale_queue.cpp")
    save("data/1.in", "2\n9 2 1\n11 3 3\n")
    save("data/1.out", "4\n3\n")
    mine = save("mine.cpp", right_cpp(each="answer += x == 3;"))
    result = fxx("audit", tmp_path / "data", "--against", mine, "--json")
    assert result.code == 1
    assert [(row["solution"], row["input"]) for row in result.json["survivors"]] == [
        (str(mine), "1\n3 1 1\n"),
        ("zoo/always_divides.cpp", "1\n4 2 3\n"),
    ]
    assert result.json["kills"]["zoo/stale_queue.cpp"] == ["1.in"]
    assert len(result.json["bounds_missed"]) == 8
    assert "add this input: 1 / 4 2 3" in fxx("audit", tmp_path / "data").out


def test_flaws_are_located(fxx, save, tmp_path, limit_zoo):
    limit_zoo()
    for name, text, answer in [
        ("1", "1\r\n9 2 1\r\n", "4\r\n"),
        ("2", "2\n9 2 1\n7 2 0\n", "4\n0\n"),
        ("3", "2\n9 2 1\n11 2 3\n", "4\n4\n"),
        ("4", "1\n9 2 1\n", None),
        ("5", "1\n9 2 1\n", "4\n4\n"),
        ("6", "1\n9 2 1\n", "\ufeff4\n"),
    ]:
        save(f"{name}.in", text)
        if answer:
            save(f"{name}.out", answer)
    result = fxx("audit", tmp_path, "--json")
    assert result.code == 1
    assert [(flaw["file"], flaw["line"]) for flaw in result.json["invalid"]] == [("2.in", 3)]
    places = [(flaw["file"], flaw["line"]) for flaw in result.json["wrong_answers"]]
    assert places == [("3.out", 2), ("4.in", None), ("5.out", None), ("6.out", 1)]
    assert "CRLF" in result.json["warnings"][0]


@pytest.mark.slow
def test_an_illegal_test_kills_nothing(fxx, save, tmp_path, limit_zoo):
    limit_zoo("greedy.py")
    for name, text in {"1.in": "1\n9 2 1\n", "1.out": "4\n", "2.in": "1\n11 2 3"}.items():
        save(name, text)
    assert fxx("audit", tmp_path, "--json").json["kills"] == {"zoo/greedy.py": []}


def test_a_missing_compiler_is_not_a_kill(fxx, save, tmp_path, monkeypatch):
    save("1.in", "1\n11 2 3\n")
    save("1.out", "3\n")
    monkeypatch.setenv("PATH", "")
    result = fxx("audit", tmp_path, "--json")
    assert (result.code, result.json["kills"]) == (3, {"zoo/greedy.py": ["1.in"]})
    assert len(result.json["not_run"]) == len(zoo.wrong()) - 1


def test_a_zipped_package_is_read_without_unpacking(fxx, tmp_path, limit_zoo):
    limit_zoo()
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("pkg/problem.yaml", "name: Game")
        for name in "data/invalid_input/1.in", "data/secret/._1.in":
            archive.writestr(f"pkg/{name}", "junk")
        for name in "secret/10", "secret/9", "sample/1":
            archive.writestr(f"pkg/data/{name}.in", "1\n9 2 1\n")
            archive.writestr(f"pkg/data/{name}.ans", "4\n")
    result = fxx("audit", tmp_path / "a.zip", "--json")
    assert result.code == 0
    assert result.json["files"] == [
        f"pkg/data/{n}.in" for n in ("sample/1", "secret/9", "secret/10")
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


def test_a_path_in_a_zip_cannot_lead_out_of_the_scratch_folder(
    fxx, tmp_path, limit_zoo, monkeypatch
):
    limit_zoo()
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    files = {"problem.yaml": "", "data/secret/1.in": "1\n9 2 1\n", "data/secret/1.ans": "4\n"}
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, text in (files | {"submissions/../../../stray.txt": ""}).items():
            archive.writestr(name, text)
    assert fxx("audit", tmp_path / "a.zip").code == 0
    assert [*tmp_path.rglob("stray.txt")] == []


def test_unreadable_data_exits_2(fxx, save, tmp_path, monkeypatch):
    monkeypatch.setattr(read, "MAX_TOTAL_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("1.in", "0" * 10_001)
    for source, cause in [
        (tmp_path / "bomb.zip", "unpacks to over"),
        (save("broken.zip", "PK"), "readable zip"),
        (tmp_path / "missing", "No such file"),
        (tmp_path, "no .in file"),
    ]:
        result = fxx("audit", source)
        assert (result.code, result.out) == (2, "")
        assert cause in result.err


@pytest.mark.needs("g++")
@pytest.mark.parametrize("name", ["bfs.cpp", "dp.cpp", "by_intervals.py"])
@pytest.mark.slow
def test_right_solutions_pass_the_default_data(fxx, default_data, name):
    assert fxx("judge", ZOO[name], default_data).code == 0
