import os
import shutil
from platform import machine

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
def test_globals_may_have_names_that_later_standards_added_to_std(judged):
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


@pytest.mark.slow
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
@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.needs("g++")
def test_builds_are_cached_by_content_and_flags(judged, save, tmp_path, monkeypatch):
    log = tmp_path / "log"
    wrapper = save("cxx", f"#!/bin/sh\necho >> '{log}'\nexec {shutil.which('g++')} \"$@\"")
    wrapper.chmod(0o755)
    monkeypatch.setenv("CXX", str(wrapper))
    monkeypatch.setenv("CXXFLAGS", "-DEXTRA=0")
    source = right_cpp(each="answer += EXTRA;")
    assert [judged(name, source).code for name in ("a.cpp", "b.cpp")] == [0, 0]
    assert log.read_text() == "\n\n"  # Compiled once and linked once.
    monkeypatch.setenv("CXXFLAGS", "-DEXTRA=1")
    assert judged("a.cpp", source).code == 1


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        pytest.param("a.c", "int main() { oops; }", "a.c:1:", marks=pytest.mark.needs("gcc")),
        ("a.py", "print(", "SyntaxError"),
        ("a.py", "print(4, 3)".encode("utf-16"), "UTF-16"),
        ("a.txt", "4 3", "--cmd"),
    ],
)
def test_what_cannot_be_built_exits_2(judged, name, source, message):
    result = judged(name, source)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(
    ("name", "tool"),
    [
        ("a.cpp", "g++"),
        ("A.java", "javac"),
        ("a.rs", "rustc"),
        ("a.go", "go"),
        ("a.kt", "kotlinc"),
        ("a.js", "node"),
    ],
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


@pytest.mark.parametrize(
    ("name", "source", "helper", "text"),
    [
        pytest.param(
            "src/a.cpp",
            '#include <cstdio>\n#include "lib/queue.h"\nint main() { printf(FORMAT, four); }',
            "common/four.h",
            'typedef long long __int64;\n__int64 four = 4;\n#define FORMAT "%I64d 3"',
            marks=pytest.mark.needs("g++"),
        ),
        (
            "src/a.py",
            "from lib import queue\nprint(queue.f(), 3)",
            "src/solution.py",
            "def f(): return 4",
        ),
        pytest.param(
            "src/A.java",
            'class A { public static void main(String[] a) { System.out.print(B.f + " 3"); } }',
            "src/B.java",
            "class B { static int f = 4; public static void main(String[] a) {} }",
            marks=pytest.mark.needs("javac", "java"),
        ),
        pytest.param(
            "src/a.rs",
            'mod b;\nfn main() { println!("{} 3", b::F); }',
            "src/b.rs",
            "pub const F: u8 = 4;",
            marks=pytest.mark.needs("rustc"),
        ),
    ],
)
@pytest.mark.slow
def test_files_beside_the_source_are_used_and_an_edit_rebuilds(
    judged, save, name, source, helper, text
):
    save("src/lib/queue.h", BOM + b'#include "../../common/four.h"\r\n')
    save("src/lib/queue.py", "from solution import (\n    f,\n)")
    save(helper, text)
    assert judged(name, source).code == 0
    save(helper, text.replace(" 4", " 5"))
    assert judged(name, source).code == 1


@pytest.mark.needs("gcc")
def test_cflags_and_an_edit_to_a_header_that_they_find(judged, save, monkeypatch):
    folder = save("my lib/four.h", "#define FOUR 4").parent
    monkeypatch.setenv("CFLAGS", f"'-I{folder}' -DTHREE=3")
    source = '#include <stdio.h>\n#include <four.h>\nint main() { printf("%d %d", FOUR, THREE); }'
    assert judged("a.c", source).code == 0
    save("my lib/four.h", "#define FOUR 5")
    assert judged("a.c", source).code == 1


@pytest.mark.needs("g++")
@pytest.mark.slow
def test_newer_cpp_needs_no_flag_and_its_own_errors_are_shown(judged):
    source = """#include <algorithm>
#include <cstdio>
#include <utility>
enum class Three { value = 3 };
int main() { printf("%d %d", std::ranges::max({1, 4}), std::to_underlying(Three::value)); }"""
    assert judged("a.cpp", source).code == 0
    errors = judged("a.cpp", source.replace("printf", "pritnf")).err
    assert ("pritnf" in errors, errors.count("error:")) == (True, 1)


@pytest.mark.needs("gcc")
def test_old_c_where_the_compiler_forbids_it(judged, save, monkeypatch):
    # The wrapper rejects implicit declarations without -fpermissive, as gcc 14 and later do.
    wrapper = f"""#!/bin/sh
case "$*" in *-fpermissive*) ;; *) set -- -Werror=implicit "$@" ;; esac
exec {shutil.which("gcc")} "$@"
"""
    save("cc", wrapper).chmod(0o755)
    monkeypatch.setenv("CC", str(save("cc", wrapper)))
    assert judged("a.c", 'n = 4; main() { printf("%d %d", n, f(3)); } f(a) { return a; }').code == 0


@pytest.mark.needs("javac", "java")
@pytest.mark.slow
def test_java_runs_the_real_main_from_any_cache(judged, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a:b 缓存"))
    monkeypatch.setenv("LC_ALL", "C")
    aid = "class Aid { int main; static void f(String[] a) { Sol.main(a); } }"
    sol = 'class Sol { public static void main(String... a) { System.out.print("4 3"); } }'
    assert judged("a.java", aid + sol).code == 0
    assert "has no `public static void main" in judged("a.java", "class A { int main; }").err
    assert "main in Sol and Two" in judged("a.java", sol + sol.replace("Sol", "Two")).err
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC")
    result = judged("a.java", aid + sol)
    assert (result.code, "could not be started" in result.err) == (2, True)


def test_a_python_that_cannot_start_exits_2(judged, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", "/nowhere")
    result = judged("a.py", "print(4, 3)")
    assert (result.code, "could not be started" in result.err) == (2, True)


@pytest.mark.parametrize(
    "source",
    [
        "print 4, 3",
        "n = 10L",
        "try: pass\nexcept OSError, e: pass",
        "print(raw_input())",
        "for _ in xrange(int(input())): print(4)",
    ],
)
def test_python_2_is_named(judged, source):
    result = judged("a.py", source)
    assert (result.code, "Python 2" in result.err) == (2, True)
    other = judged("a.py", "print (4").err
    assert "does not compile" in other and "Python 2" not in other


@pytest.mark.slow
@pytest.mark.needs("g++")
@pytest.mark.parametrize(
    ("declared", "noted"),
    [("long", True), ("unsigned long int", True), ("long long", False), ("long double", False)],
)
def test_an_accepted_solution_that_uses_long_gets_a_note(judged, declared, noted):
    source = f'#include <cstdio>\n{declared} n; // long\nint main() {{ puts("4 3"); }}'
    assert ("--32-bit" in judged("a.cpp", source).out) is noted


@pytest.mark.needs("g++")
def test_32_bit_builds_have_a_short_long(judged):
    source = '#include <cstdio>\nint main() { printf("%d 3", (int) sizeof(long)); }'
    result = judged("a.cpp", source, "--32-bit")
    if "g++-multilib" in result.err and not (os.environ.get("CI") and machine() == "x86_64"):
        pytest.skip("no 32-bit libraries")
    assert (result.code, "--32-bit" in result.out, judged("a.cpp", source).code) == (0, False, 1)
