"""fxx reads typical Polygon, DMOJ and Hydro packages, and a checker that lies beside the tests."""

import zipfile

import pytest

from tests.verify.formats.samples import CHECKER, FULL_POLYGON, POLYGON, pairs, points, read


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_polygon_gives_the_tests_the_limits_and_the_groups(write):
    test_set = read(write(FULL_POLYGON))
    assert [test.input.name for test in test_set.tests] == ["tests/01", "tests/02", "tests/03"]
    assert (test_set.settings.milliseconds, test_set.settings.megabytes) == (5000, 256)
    assert [points(test_set, *passed) for passed in (["02"], ["03"], ["02", "03"])] == [30, 0, 100]


@pytest.mark.slow
def test_the_missing_tests_of_a_polygon_package_are_made_outside_it(fxx, write):
    before = contents(folder := write(POLYGON))
    report = fxx("judge", folder / "solutions/cap.py", folder, "--json").json
    assert ([test["verdict"] for test in report["tests"]], report["score"]) == (
        ["AC", "AC", "WA"],
        30,
    )
    assert fxx("judge", "--cmd", "sed s/^/+/", folder).code == 0
    assert contents(folder) == before


@pytest.mark.slow
def test_shrink_audit_and_grade_take_a_polygon_package(fxx, write):
    folder = write(POLYGON)
    report = fxx("shrink", folder / "solutions/cap.py", folder, "--json").json
    assert (report["input"], report["validated"]) == ("100\n", True)
    done = fxx("audit", folder, "--json")
    assert (done.code, done.json["scores"]) == (
        0,
        {"solutions/main.py": 100, "solutions/cap.py": 30},
    )
    report = fxx("grade", folder / "solutions", folder, "--json").json
    assert [student["score"] for student in report["submissions"]] == [30, 100]


def test_a_generator_that_fails_leads_to_no_verdict(fxx, write):
    done = fxx("judge", "--cmd", "cat", write(POLYGON | {"files/gen.py": "1 / 0"}))
    assert (done.code, "tests/02 could not be made" in done.err) == (2, True)


def test_dmoj_keeps_its_tests_in_an_archive(write):
    config = "archive: data.zip\ntest_cases: [{in: a.in, out: a.ans, points: 4}]"
    folder = write({"init.yml": config})
    with zipfile.ZipFile(folder / "data.zip", "w") as archive:
        for name, text in pairs("a").items():
            archive.writestr(name, text)
    assert [points(read(source), "a") for source in (folder, folder / "data.zip")] == [4, 4]


def test_hydro_makes_subtasks_from_the_names_of_the_files(write):
    test_set = read(
        write({"config.yaml": "time: 1s", **pairs("a1-1", "a1-2", "a2-1", answer="out")})
    )
    assert [points(test_set, "1-1", "2-1"), points(test_set, "1-1", "1-2", "2-1")] == [50, 100]


def test_hydro_names_the_files_that_a_solution_reads_and_writes(fxx, write, save):
    folder = write({"config.yaml": "filename: echo", **pairs("1", answer="out")})
    by_files = save("a.py", "open('echo.out', 'w').write(open('echo.in').read())")
    by_stdout = save("b.py", "print(1)")
    assert [fxx("judge", solution, folder).code for solution in (by_files, by_stdout)] == [0, 1]


def test_a_checker_beside_the_tests_is_used(fxx, write):
    folder = write({"checker.py": CHECKER, **pairs("1")})
    assert [fxx("judge", "--cmd", f"echo {n}", folder).code for n in ("+1", "2")] == [0, 1]


def test_a_checker_with_an_unknown_convention_is_not_guessed_at(fxx, write):
    folder = write({"spj.py": CHECKER, **pairs("1")})
    assert [fxx("judge", "--cmd", f"echo {n}", folder).code for n in ("1", "+1")] == [0, 3]


@pytest.mark.parametrize("text", ["hello world\n", "5\n1 2 3 4 5\n", "1 2\n", "1\n3\n2 2 1\n"])
def test_data_of_another_problem_gets_no_error_about_hdu_5945(fxx, write, text):
    assert fxx("judge", "--cmd", "cat", write({"1.in": text, "1.out": text})).code == 0
