import csv
import re

import pytest

from tests.programs import ZOO, right_cpp

pytestmark = pytest.mark.needs("g++")


@pytest.fixture
def graded(fxx, save, tmp_path):
    for number, (case, answer) in enumerate([("9 2 1", 4), ("11 2 3", 3), ("1 1 0", 0)], 1):
        save(f"data/{number}.in", f"1\n{case}\n")
        save(f"data/{number}.out", f"{answer}\n")

    def run(students, *options):
        for name, source in students.items():
            save(f"class/{name}", ZOO[source].read_bytes() if source in ZOO else source)
        return fxx("grade", tmp_path / "class", tmp_path / "data", *options)

    return run


def rows(result, *keys):
    return {row["solution"]: tuple(row[k] for k in keys) for row in result.json["submissions"]}


@pytest.mark.slow
def test_each_student_gets_a_verdict_a_score_and_a_mistake_group(graded):
    students = {
        "a.py": "greedy.py",
        "b/main.cpp": "nearest_multiple.cpp",
        "c.cpp": "intervals.cpp",
        "d.cpp": "int main( {",
        # These two have the same smallest failing input, but different mistakes.
        "e.cpp": "always_divides.cpp",
        "f.cpp": right_cpp(each="answer += x == 4 && k == 2 && t == 3;"),
    }
    result = graded(students, "--json")
    assert rows(result, "verdict", "score", "input", "group", "flagged") == {
        "a.py": ("WA", 66.67, "1\n11 2 3\n", 1, False),
        "b": ("WA", 66.67, "1\n11 2 3\n", 1, False),
        "c.cpp": ("AC", 100, None, None, False),
        "d.cpp": ("CE", 0, None, None, False),
        "e.cpp": ("AC", 100, "1\n4 2 3\n", 2, True),
        "f.cpp": ("AC", 100, "1\n4 2 3\n", 3, True),
    }
    assert (result.code, result.err) == (0, "")


@pytest.mark.slow
def test_no_submission_stops_the_others(graded, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    students = {
        "ends_its_runner.cpp": right_cpp(top="#include <csignal>", before="kill(getppid(), 9);"),
        "floods.cpp": right_cpp(after='for (int i = 0; i < 1e7; i++) puts("1");'),
        "no_compiler.c": "rounds_down.c",
        "python2.py": "print raw_input()",
        "right.cpp": "intervals.cpp",
        "utf16.cpp": "int main() {}".encode("utf-16"),
    }
    result = graded(students, "--json")
    verdicts = [
        ("AC", 100),  # In the sandbox, its signal reaches nothing.
        ("OLE", 0),
        ("UNDECIDED", None),
        ("CE", 0),
        ("AC", 100),
        ("CE", 0),
    ]
    assert (result.code, list(rows(result, "verdict", "score").values())) == (3, verdicts)


@pytest.mark.slow
def test_grading_uses_the_bounds_and_points_stored_with_the_data(graded, save):
    subtasks = "[{points: 30, tests: [1.in]}, {points: 20, tests: [2.in, 3.in]}]"
    save("data/fxx.yml", f"# fxx: bounds X<=100\nsubtasks: {subtasks}")
    students = {"a.cpp": right_cpp(each="answer += x > 100;"), "b.cpp": "nearest_multiple.cpp"}
    result = graded(students, "--json")
    assert rows(result, "score", "flagged") == {"a.cpp": (50, False), "b.cpp": (30, False)}
    assert rows(graded({}, "--json", "--bounds", ""), "input")["a.cpp"] == ("1\n101 1 1\n",)


@pytest.mark.slow
def test_a_failure_that_only_the_data_finds_is_shrunk(graded, save):
    save("data/4.in", "2\n9 2 1\n777001 1 777000\n")
    save("data/4.out", "4\n1\n")
    needle = right_cpp(each="answer += x * 2654435761u == 777001u * 2654435761u && k == 1;")
    (text,) = rows(graded({"a.cpp": needle}, "--json"), "input")["a.cpp"]
    assert text == "1\n777001 1 1\n"


@pytest.mark.slow
def test_names_and_outputs_are_escaped_in_every_report(graded, tmp_path):
    sheet, page = tmp_path / "marks.csv", tmp_path / "marks.html"
    students = {
        "=1+1.cpp": "intervals.cpp",
        "<b>\x1b.cpp": 'extern "C" int puts(const char*); int main() { puts("@SUM(A1)<i>"); }',
        "张三.cpp": "intervals.cpp",
    }
    result = graded(students, "--csv", sheet, "--html", page)
    assert sheet.read_bytes().startswith(b"\xef\xbb\xbf")
    table = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    assert [row["solution"] for row in table] == ["<b>\\x1b", "'=1+1", "张三"]
    assert table[0]["actual"] == "'@SUM(A1)<i>"
    text = page.read_text(encoding="utf-8")
    assert "张三" in text
    assert not [mark for mark in ("<b>", "<i>", "\x1b") if mark in text]
    assert "<b>\\x1b " in result.out and "\x1b" not in result.out


@pytest.mark.parametrize("name", ["class/a.cpp", "data/1.out"])
def test_a_report_overwrites_no_input(graded, tmp_path, name):
    result = graded({"a.cpp": "intervals.cpp"}, "--csv", tmp_path / name)
    assert (result.code, "would overwrite" in result.err) == (2, True)


@pytest.mark.slow
def test_the_sheet_has_subtasks_and_a_page_for_each_student(graded, save, tmp_path):
    save("data/fxx.yml", "subtasks: [{points: 30, tests: [1.in]}, {points: 20, tests: [2.in]}]")
    sheet, page = tmp_path / "marks.csv", tmp_path / "marks.html"
    students = {"ann.cpp": "nearest_multiple.cpp", "bo.cpp": "int main( {", "bo.py": "print 1"}
    result = graded(students, "--json", "--csv", sheet, "--html", page)
    assert rows(result, "name", "subtask_scores")["ann.cpp"] == ("ann", [30, 0])
    assert rows(result, "name", "time_ms", "memory_kb")["bo.cpp"] == ("bo.cpp", None, None)
    ann, bo, _ = csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines())
    assert (ann["solution"], ann["subtask_1"], ann["subtask_2"]) == ("ann", "30", "0")
    assert bo["time_ms"] == ""
    table, first, second, _ = page.read_text().split("<section")
    assert "subtask 2 (20)" in table and "bo.cpp" not in first
    assert re.findall(r"<pre>\n(.*?)</pre>", first, re.DOTALL) == ["1\n11 2 3", "3", "4"]
    assert "<li>int main( {</li>" in second
