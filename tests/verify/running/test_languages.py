import shutil

import pytest

from tests.programs import ZOO, right_cpp

GBK_COMMENT = "单调队列".encode("gbk")
BOM = b"\xef\xbb\xbf"


@pytest.mark.needs("g++")
def test_source_written_for_the_windows_judge(judged):
    # The comment's last character ends in the byte of a backslash.
    source = BOM + b"#include <cstdio>\r\n// " + GBK_COMMENT + "乗".encode("gbk") + b"\r\n"
    source += b"""int main() {
        __int64 cases = -1; _int64 big = 1LL << 40; char text[99];
        scanf("%I64d", &cases);
        sprintf(text, "%I64d", big);
        if (cases == 2 && text[12] == '6' && !text[13]) puts("4 3");
    }"""
    assert judged("a b'\"解.cpp", source).code == 0


@pytest.mark.needs("g++")
def test_globals_that_later_standards_took(judged):
    source = """#include <cstdio>
#include <array>
using namespace std;
typedef long long __int64;
int size = 4, data = 3;
int main() { printf("%d %d", size, data); }"""
    assert judged("a.cpp", source).code == 0


@pytest.mark.needs("gcc")
def test_c_is_compiled_as_c(judged):
    source = '#include <stdio.h>\nint main() { int new = 4; printf("%d 3", new); }'
    assert judged("a.c", source).code == 0


@pytest.mark.needs("javac", "java")
def test_java_class_names_need_not_match_the_file(judged):
    source = BOM + b"package a.b; // public class No " + GBK_COMMENT + b"\r"
    source += b"""class Helper { public static class Inner {} }
    public final class Answer {
        static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
        public static void main(String[] a) { System.out.println(depth(1000000) / 250000 + " 3"); }
    }"""
    assert judged("my solution.java", source).code == 0


@pytest.mark.needs("javac", "java")
def test_out_of_memory_in_java_is_mle(judged):
    source = "class Main { public static void main(String[] a) { long[] x = new long[40000000]; } }"
    assert judged("Main.java", source, "--json").json["verdict"] == "MLE"


@pytest.mark.needs("rustc")
def test_rust(judged):
    assert judged("1 a.rs", 'fn main() { println!("4\\n3"); }').code == 0


@pytest.mark.parametrize(
    "head", [BOM, b"# " + GBK_COMMENT + b"\n", b"# coding: gbk\n#" + GBK_COMMENT + b"\n"]
)
def test_python_encodings(judged, head):
    assert judged("random.py", head + b"import random\nprint(random.choice([4]), 3)").code == 0


def test_an_executable_and_a_command(judged, fxx, save, tmp_path, monkeypatch):
    save("run me", "").chmod(0o755)
    assert judged("run me", "#!/bin/sh\necho 4 3").code == 0
    monkeypatch.chdir(tmp_path)
    assert fxx("judge", "--cmd", "cat | './run me'", "data").code == 0
    result = fxx("judge", "--cmd", "./missing", "data")
    assert result.code == 2
    assert "could not be started" in result.err


@pytest.mark.needs("g++")
def test_builds_are_cached_by_content_and_flags(judged, save, tmp_path, monkeypatch):
    log = tmp_path / "log"
    wrapper = save("cxx", f"#!/bin/sh\necho >> '{log}'\nexec {shutil.which('g++')} \"$@\"")
    wrapper.chmod(0o755)
    monkeypatch.setenv("CXX", str(wrapper))
    monkeypatch.setenv("CXXFLAGS", "-DEXTRA=0")
    source = right_cpp(each="answer += EXTRA;")
    assert [judged(name, source).code for name in ("a.cpp", "b.cpp")] == [0, 0]
    assert log.read_text() == "\n"
    monkeypatch.setenv("CXXFLAGS", "-DEXTRA=1")
    assert judged("a.cpp", source).code == 1


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        pytest.param("a.c", "int main() { oops; }", "a.c:1:", marks=pytest.mark.needs("gcc")),
        ("a.py", "print(", "SyntaxError"),
        ("a.py", "print(4, 3)".encode("utf-16"), "UTF-16"),
        ("a.txt", "4 3", "--cmd"),
    ],
)
def test_what_cannot_be_built_exits_2(judged, name, source, words):
    result = judged(name, source)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


@pytest.mark.parametrize(
    ("name", "tool"), [("a.cpp", "g++"), ("A.java", "javac"), ("a.rs", "rustc")]
)
def test_a_missing_compiler_is_named(judged, monkeypatch, name, tool):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("CXX", raising=False)
    result = judged(name, "")
    assert result.code == 2
    assert f"{tool} is not on the PATH" in result.err


def test_python_needs_nothing_on_the_path(judged, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert judged("a.py", ZOO["by_intervals.py"].read_bytes()).code == 0
