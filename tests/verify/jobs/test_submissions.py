import zipfile

import pytest

from verify.errors import Refused
from verify.jobs.submissions import collect

MAIN = "int main() {}"
JAVA = "public class %s { public static void main(String[] a) { System.out.println(%s); } }"


def collected_names(source):
    """Return each student's main file name (None if there is none), and the skipped files."""
    with collect(source, ["game"]) as collected:
        named = {s.name: getattr(s.source, "name", None) for s in collected.submissions}
        return named, list(collected.skipped)


def test_each_student_has_one_program(save, tmp_path):
    for name, text in {
        "2.cpp": MAIN,
        "10.PY": "",
        "notes.txt": "",
        "pascal.pas": "",
        "helper/src/lib.cpp": "int f(); // main()",
        "helper/src/b.cpp": MAIN,
        "imports/a.py": "",
        "imports/b.py": "from a import f",
        "named/game.cpp": MAIN,
        "named/other.cpp": MAIN,
        "two/a.cpp": MAIN,
        "two/b.cpp": MAIN,
        "essay/essay.docx": "",
    }.items():
        save(f"school/class/{name}", text)
    (tmp_path / "school/class/empty").mkdir()
    mains = {"2.cpp": "2.cpp", "10.PY": "10.PY", "helper": "b.cpp", "imports": "b.py"}
    mains |= {"named": "game.cpp", **dict.fromkeys(["pascal.pas", "two", "essay", "empty"])}
    assert (
        collected_names(tmp_path / "school")
        == collected_names(tmp_path / "school/class")
        == (mains, ["notes.txt"])
    )


def test_a_class_of_one_keeps_its_name(save, tmp_path):
    save("class/ann/main.cpp", MAIN)
    assert collected_names(tmp_path / "class") == ({"ann": "main.cpp"}, [])


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_zip_keeps_chinese_names_and_stays_in_its_folder(tmp_path, encoding):
    name, archive = "张三".encode(encoding), tmp_path / "a.zip"
    with zipfile.ZipFile(archive, "w") as out:
        for entry in f"./{'Q' * len(name)}.cpp", "../out.cpp", "__MACOSX/x.cpp":
            out.writestr(entry, MAIN)
    archive.write_bytes(archive.read_bytes().replace(b"Q" * len(name), name))
    assert collected_names(archive) == ({"张三.cpp": "张三.cpp"}, ["../out.cpp"])


def test_no_submission(save):
    with pytest.raises(Refused, match="no submission"):
        collected_names(save("class/notes.txt", "").parent)


def zipped(path, names, encoding="utf-8", system=3):
    """Write a zip whose file names are in `encoding`, with no flag that declares the encoding."""
    stand_ins = {chr(65 + n) * len(name.encode(encoding)): name for n, name in enumerate(names)}
    with zipfile.ZipFile(path, "w") as out:
        for stand_in in stand_ins:
            info = zipfile.ZipInfo(f"{stand_in}.cpp")
            info.create_system = system
            out.writestr(info, MAIN)
    data = path.read_bytes()
    for stand_in, name in stand_ins.items():
        data = data.replace(f"{stand_in}.cpp".encode(), f"{name}.cpp".encode(encoding))
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(
    ("names", "encoding", "system"),
    [
        (["谢伟", "张三"], "gbk", 3),
        (["谢伟"], "gbk", 3),
        (["谢谢"], "gbk", 0),
        (["José", "Zoë"], "utf-8", 3),
        (["谢伟", "José"], "utf-8", 0),
    ],
)
def test_all_names_in_a_zip_are_decoded_with_one_encoding(tmp_path, names, encoding, system):
    named, _ = collected_names(zipped(tmp_path / "a.zip", names, encoding, system))
    assert set(named) == {f"{name}.cpp" for name in names}


def test_everyone_in_a_zip_gets_a_row(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as out:
        for name in "ann.cpp", "bob.cpp.txt", "cat.txt", "dan/":
            out.writestr(f"class/{name}", "" if name.endswith("/") else MAIN)
        out.writestr("class/readme.txt", "Hand in by Friday.")
    rows = {"ann.cpp": "ann.cpp", "bob.cpp.txt": None, "cat.txt": None, "dan": None}
    assert collected_names(tmp_path / "a.zip") == (rows, ["readme.txt"])


@pytest.mark.parametrize(
    ("files", "rows"),
    [
        (["ann/game/game.cpp"], {"ann": "game.cpp"}),
        (
            ["ann/game/a.cpp", "ann/tree/main.cpp", "bob/game/game.cpp"],
            {"ann": "a.cpp", "bob": "game.cpp"},
        ),
        (
            ["ann/a/a.cpp", "ann/b/main.cpp", "bob/a/a.cpp", "bob/b/b.cpp"],
            {"ann": None, "bob": None},
        ),
        (
            [
                "one/ann/game.cpp",
                "one/bob/main.cpp",
                "two/cat/a.cpp",
                "two/dan/a.cpp",
                "two/eve.cpp",
            ],
            {
                "one/ann": "game.cpp",
                "one/bob": "main.cpp",
                "two/cat": "a.cpp",
                "two/dan": "a.cpp",
                "two/eve.cpp": "eve.cpp",
            },
        ),
        (
            ["x.cpp", "one/ann/main.cpp", "one/bob/b.cpp"],
            {"x.cpp": "x.cpp", "one/ann": "main.cpp", "one/bob": "b.cpp"},
        ),
    ],
)
def test_folders_of_problems_and_folders_of_students(save, tmp_path, files, rows):
    for name in files:
        save(f"class/{name}", MAIN)
    assert collected_names(tmp_path / "class") == (rows, [])


def test_the_report_says_which_program_was_chosen(fxx, save, tmp_path):
    save("data/1.in", "1\n"), save("data/1.out", "1\n")
    save("class/ann/main.py", "print(1)"), save("class/ann/old/try.py", "print(2)")
    save("class/bob.py", "print(1)")
    command = ["grade", tmp_path / "class", tmp_path / "data", "--plain"]
    note = "main.py was chosen as the solution, rather than old/try.py."
    assert f"ann: {note}" in fxx(*command).out
    assert fxx(*command, "--json").json["submissions"][0]["notes"] == [note]


@pytest.mark.parametrize(
    "files",
    [
        {"ann.py": "import random\nprint(random.randint(1, 1))", "random.py": "print(1)"},
        {"ann.py": "import json.tool\nprint(1)", "json/__init__.py": "print(1)"},
        pytest.param(
            {
                f"{name}.java": JAVA % (name, value)
                for name, value in [("Ann", 'Long.parseLong("1")'), ("Long", "1")]
            },
            marks=[pytest.mark.needs("javac"), pytest.mark.slow],
        ),
    ],
)
def test_no_classmates_file_is_built_into_a_program(fxx, save, tmp_path, files):
    save("data/1.in", "1\n"), save("data/1.out", "1\n")
    for name, text in files.items():
        save(f"class/{name}", text)
    marks = fxx("grade", tmp_path / "class", tmp_path / "data", "--plain", "--json").json
    assert [row["score"] for row in marks["submissions"]] == [100, 100]


READS = 'int main() { int n; scanf("%d", &n); printf("%d", twice(n)); }'
TWICE, DECLARED = "int twice(int n) { return 2 * n; }", "#include <stdio.h>\nint twice(int);"
GUARDED = "def twice(n): return 2 * n\nif __name__ == '__main__':\n    print(twice(int(input())))"
IN_PACKAGES = {
    "src/app/Main.java": "package app; import lib.Twice; public class Main { "
    "public static void main(String[] a) { "
    "System.out.println(Twice.of(new java.util.Scanner(System.in).nextInt())); } }",
    "src/lib/Twice.java": "package lib; public class Twice { "
    "public static int of(int n) { return 2 * n; } }",
}


@pytest.mark.slow
@pytest.mark.needs("gcc", "g++")
@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"sol.py": GUARDED, "test_sol.py": "from sol import twice"}, "AC"),
        ({"sol.py": GUARDED, "check.py": "import sol\nassert sol.twice(1) == 2"}, "AC"),
        ({"sol.py": GUARDED.replace("2", "3"), "tests/a.py": "print(2)"}, "WA"),
        (
            {
                "test.py": "from lib import twice\nprint(twice(int(input())))",
                "lib.py": GUARDED[:26],
            },
            "AC",
        ),
        ({"main.py": "print('Hi, PyCharm')", "work.py": GUARDED}, "UNDECIDED"),
        ({"main.cpp": f'#include "a.h"\n{READS}', "a.h": DECLARED, "a.cpp": TWICE}, "AC"),
        ({"src/m.c": f'#include "a.h"\n{READS}', "include/a.h": DECLARED, "lib/a.c": TWICE}, "AC"),
        ({"m.c": f"{DECLARED}\n{TWICE}\n{READS}", "draft.c": "int broken("}, "AC"),
        ({"m.c": f"{DECLARED}\n{READS}", "a.c": TWICE, "a_old.c": TWICE}, "UNDECIDED"),
        ({"m.c": f"{DECLARED}\n{READS};)", "a.c": TWICE}, "CE"),
        ({"m.c": f"{DECLARED}\n{READS}"}, "CE"),
        (
            {
                "src/main.c": f"{DECLARED}\n{TWICE}\n{READS}",
                "cmake-build-debug/CMakeFiles/3.26/CompilerIdC/Id.c": MAIN,
                "build/CMakeCache.txt": "",
                "build/probe.c": MAIN,
            },
            "AC",
        ),
        ({"a.py": "long = 2 if 0 else None\ndel long\nprint(long)"}, "RE"),
        ({"a.py": "print(2 * long(input()))"}, "CE"),
        ({"a.py": "import a_library_of_the_judges"}, "UNDECIDED"),
        pytest.param(IN_PACKAGES, "AC", marks=[pytest.mark.needs("javac"), pytest.mark.slow]),
    ],
)
def test_a_program_is_marked_as_its_student_would_build_it(fxx, save, tmp_path, files, verdict):
    save("data/1.in", "4\n"), save("data/1.out", "8\n")
    for name, text in files.items():
        save(f"class/ann/{name}", text)
    save("class/bob.txt", "input()")
    marks = fxx("grade", tmp_path / "class", tmp_path / "data", "--plain", "--json").json
    assert [(row["name"], row["verdict"]) for row in marks["submissions"][:-1]] == [
        ("ann", verdict)
    ]


@pytest.mark.parametrize("name", ["山田\u3000太郎", "de\xa0Vries", "علی\u200cمحمد"])
def test_unusual_spaces_in_a_students_name_are_kept(fxx, save, tmp_path, name):
    save("data/1.in", "1\n"), save("data/1.out", "1\n"), save(f"class/{name}.py", "print(1)")
    sheets = ["--csv", tmp_path / "m.csv", "--html", tmp_path / "m.html"]
    done = fxx("grade", tmp_path / "class", tmp_path / "data", "--plain", *sheets)
    assert all(name in text for text in (done.out, *(p.read_text() for p in sheets[1::2])))
