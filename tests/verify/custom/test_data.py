"""Test `fxx generate`, `fxx judge` and `fxx grade` on a user's problem."""

import csv

import pytest

from tests.verify.custom.conftest import SOLVE
from tests.verify.custom.programs import CHECK, CHECKER, GENERATOR
from verify.formats.catalogue import LAYOUTS

pytestmark = [pytest.mark.needs("gcc", "g++"), pytest.mark.usefixtures("few_candidates")]


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_format_is_written_and_judged(fxx, problem, c, tmp_path, layout):
    folder = tmp_path / "data"
    done = fxx(
        "generate", folder, "--problem", problem(), "--format", layout, "--zip", "--files", 9
    )
    assert done.code == 0 and "nothing proves them" in done.out
    assert not any(b"Fxx" in data or b"5945" in data[:200] for data in contents(folder).values())
    for data in folder, tmp_path / "data.zip":
        report = fxx("judge", c(), data, "--plain", "--json").json
        assert (report["verdict"], len(report["tests"]), report["skipped"]) == ("AC", 9, [])
    assert fxx("judge", c(fault="sum = (int)sum;"), folder, "--problem", problem()).code == 1


@pytest.mark.slow
def test_the_data_is_fixed_by_its_seed_and_reaches_the_bounds(fxx, problem, tmp_path):
    for name, seed in ("a", 1), ("b", 1), ("c", 2):
        assert fxx("generate", tmp_path / name, "--problem", problem(), "--seed", seed).code == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")
    inputs = {path.read_text() for path in (tmp_path / "a").glob("*.in")}
    assert len(inputs) == 200
    assert {"1\n0\n", "300\n" + " ".join(["1000000000"] * 300) + "\n"} <= inputs


@pytest.mark.slow
def test_against_adds_a_counterexample_and_force_keeps_it(fxx, problem, c, tmp_path):
    command = ["generate", tmp_path / "d", "--problem", problem(), "--files", 2, "--json"]
    sly = c(fault="sum += n == 2;")
    (result,) = fxx(*command, "--against", sly).json["against"]
    assert result == {"solution": str(sly), "killed_by": "3.in", "added": True} | {
        "verdict": "WA",
        "score": 66.67,
    }
    assert fxx(*command, "--force").json["kept"] == str(tmp_path / "d.kept")
    assert (tmp_path / "d.kept/3.in").read_text() == "2\n0 0\n"


@pytest.mark.slow
def test_a_generator_makes_data_too(fxx, c, save, tmp_path):
    options = ["--generator", save("gen.c", GENERATOR), "--reference", c(), "--files", 4, "--json"]
    files = fxx("generate", tmp_path / "d", *options).json["files"]
    assert [row["purpose"][:16] for row in files] == ["the sample"] + ["the generator's "] * 3
    assert fxx("judge", c(), tmp_path / "d", "--plain").code == 0


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("for (volatile long i = 0; n > 20; i++);", "give a faster reference"),
        ("volatile int s = 1 << (n > 99 ? n : 0);", "cannot be trusted"),
    ],
)
@pytest.mark.slow
def test_no_data_is_written_without_sound_answers(
    fxx, problem, c, tmp_path, budgets, fault, message
):
    budgets["needed_answer_seconds"] = 0.3
    done = fxx("generate", tmp_path / "d", "--problem", problem(), "--reference", c(fault=fault))
    assert done.code == 2 and message in done.err and not (tmp_path / "d").exists()


@pytest.mark.parametrize(
    ("kind", "carriers"),
    [
        ("check", {"icpc", "dmoj"}),
        ("tolerance", {"icpc", "dmoj"}),
        ("testlib", {"icpc", "dmoj", "hydro", "luogu"}),
    ],
)
@pytest.mark.slow
def test_a_format_holds_the_checker_or_warns(fxx, problem, c, save, tmp_path, kind, carriers):
    save("testlib.h", "")
    checker = save("checker.cpp", '#include "testlib.h"\n' + CHECKER)
    options = ["--problem", problem(SOLVE + CHECK * (kind == "check"), 3), "--files", 2]
    options += {"tolerance": ["--tolerance", "1e-6"], "testlib": ["--checker", checker]}.get(
        kind, []
    )
    for layout in LAYOUTS:
        data = fxx("generate", tmp_path / layout, "--format", layout, *options, "--json").json
        assert bool(data["warnings"]) is (layout not in carriers)
        refusal = fxx("judge", c(), tmp_path / layout, "--plain")
        if layout == "icpc" or (kind != "check" and layout in carriers):
            assert refusal.code == 0
        else:
            assert refusal.code == 2 and "allows other outputs" in refusal.err


@pytest.mark.parametrize(
    ("input_file", "answer"),
    [("1.in", "1.out"), ("t/01", "t/01.a"), ("a.in", "a.expected"), ("I.1", "O.1")],
)
def test_plain_reads_tests_as_people_keep_them(fxx, save, tmp_path, input_file, answer):
    save(f"d/{input_file}", b"\xef\xbb\xbfab \xd6\xd0\r\n\r\nc")
    save(f"d/{answer}", b"\xef\xbb\xbf9\r\n")
    save("d/README", "1 2 3")
    data = fxx("judge", "--cmd", "wc -c", tmp_path / "d", "--plain", "--json").json
    assert (data["verdict"], [row["file"] for row in data["skipped"]]) == ("AC", ["README"])


@pytest.mark.parametrize(
    ("text", "answer", "name"), [("", "7", "input"), ("7", "", "expected output")]
)
def test_plain_names_an_empty_file_behind_a_wrong_answer(fxx, save, tmp_path, text, answer, name):
    (data := tmp_path / "tests").mkdir()
    (data / "1.in").write_text(text)
    (data / "1.out").write_text(answer)
    done = fxx("judge", save("eight.py", "print(8)"), data, "--plain")
    assert done.code == 1 and done.out.count("is empty") == 1
    assert f"The {name} is empty" in done.out


def test_plain_names_the_first_wrong_token_and_needs_answers(fxx, save, tmp_path):
    save("d/1.in", "a b c\n")
    command = ["judge", "--cmd", "cat", tmp_path / "d", "--plain", "--json"]
    assert "has no .out" in fxx(*command).err
    save("d/1.out", "a x c\n".encode("utf-16"))
    assert "UTF-16" in fxx(*command).err
    save("d/1.out", "a x c\n")
    wrong = fxx(*command).json["tests"][0]["first_wrong"]
    assert wrong == {"number": 2, "case": None, "expected": "x", "actual": "b"}
    assert fxx(*command[:-2], "--json").json["tests"][0]["first_wrong"] == wrong


@pytest.fixture
def exam(fxx, problem, c, tmp_path):
    faults = {"ann": "", "bo": "sum += n > 2;", "cy": "if (n >= 3) ++sum;", "di": "sum += n == 2;"}
    for name, fault in faults.items():
        c(f"class/{name}.c", fault)
    assert fxx("generate", tmp_path / "d", "--problem", problem(most=9000), "--files", 2).code == 0
    return ["grade", tmp_path / "class", tmp_path / "d", "--json"]


@pytest.mark.slow
def test_grade_shrinks_groups_and_flags(fxx, problem, exam, short_search):
    marks = fxx(*exam, "--problem", problem(most=9000)).json["submissions"]
    assert [(m["verdict"], m["score"], m["group"], m["flagged"], m["input"]) for m in marks] == [
        ("AC", 100, None, False, None),
        ("WA", 0, 1, False, "3\n0 0 0\n"),
        ("WA", 0, 1, False, "3\n0 0 0\n"),
        ("AC", 100, 2, True, "2\n0 0\n"),
    ]


@pytest.mark.slow
def test_grade_plain_groups_by_the_failing_test(fxx, exam, c, tmp_path):
    c("class/ed.c", "sum += n > 100;")
    done = fxx(*exam, "--plain", "--csv", tmp_path / "m.csv")
    marks = done.json["submissions"]
    assert [(m["score"], m["group"]) for m in marks] == [
        (100, None),
        (0, 1),
        (0, 1),
        (100, None),
        (50, 2),
    ]
    assert done.code == 0 and marks[-1]["input"] == (tmp_path / "d/2.in").read_text()
    with (tmp_path / "m.csv").open(encoding="utf-8-sig", newline="") as file:
        saved = [*csv.DictReader(file)][-1]["input"].removeprefix("see ")
    assert (tmp_path / saved).read_text() == marks[-1]["input"]


@pytest.mark.slow
def test_different_bugs_with_the_same_smallest_input_get_different_groups(
    fxx, problem, exam, c, short_search
):
    c("class/ed.c", "sum += n > 2 && a[0] % 2 == 0;")
    marks = fxx(*exam, "--problem", problem(most=9000)).json["submissions"]
    assert {m["name"]: m["group"] for m in marks if m["input"] == "3\n0 0 0\n"} == {
        "bo": 1,
        "cy": 1,
        "ed": 3,
    }


@pytest.mark.slow
def test_a_check_that_raises_costs_no_student_a_mark(fxx, problem, exam, c, short_search):
    c("class/ed.c", 'puts("?");')
    done = fxx(*exam, "--problem", problem(SOLVE + CHECK))
    *others, last = done.json["submissions"]
    assert (done.code, last["verdict"], last["score"]) == (2, "UNDECIDED", None)
    assert "check raised ValueError" in last["notes"][0]
    assert [row["score"] for row in others] == [100] * 4
