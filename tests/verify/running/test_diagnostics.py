"""Check what fxx makes of a C or C++ compiler's errors and warnings."""

import shutil

import pytest

from verify.errors import DoesNotCompile
from verify.running import build
from verify.running.model import MIB, Limits

pytestmark = pytest.mark.needs("gcc", "g++")
LIMITS = Limits(5, 256 * MIB)


@pytest.fixture
def compiles(save, monkeypatch):
    """Return a function that counts how often a compiler has compiled a solution."""
    log = save("log", "")
    for variable, tool in ("CC", "gcc"), ("CXX", "g++"):
        script = f'#!/bin/sh\necho "$*" >> "{log}"\nexec {shutil.which(tool)} "$@"'
        save(tool, script).chmod(0o755)
        monkeypatch.setenv(variable, str(log.with_name(tool)))
    return lambda: log.read_text().count(" -c ")


@pytest.mark.parametrize(
    ("name", "source", "count"),
    [
        ("a.cpp", "int main() { int a = 1 return a; }", 1),
        ("a.cpp", "int main() { return (1 + ); } // requires care", 1),
        ("a.cpp", "int main() { if (1) { return 0; }", 1),
        ("a.cpp", "#include <nowhere>", 1),
        ("a.c", "int main() { return 0 }", 1),
        ("a.cpp", "int main() { return tpyo; }", 2),  # A newer standard might have the name.
    ],
)
def test_only_the_standards_that_may_cure_an_error_are_tried(save, compiles, name, source, count):
    with pytest.raises(DoesNotCompile, match=rf"/{name}:1:\d+: (fatal )?error"):
        build.from_file(save(name, source), LIMITS)
    assert compiles() == count


@pytest.mark.slow
def test_a_syntax_error_is_compiled_once_with_the_precompiled_header(save, compiles, monkeypatch):
    monkeypatch.setattr("verify.running.languages.precompiled.environment", lambda _: {"A": "1"})
    with pytest.raises(DoesNotCompile, match="expected"):
        build.from_file(save("a.cpp", "#include <bits/stdc++.h>\nint main() { return 0 }"), LIMITS)
    assert compiles() == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.cpp", "template <class T> int f(T) requires true { return 0; }\nint main() {}"),
        ("a.cpp", "#include <compare>\nint main() { return (1 <=> 2) > 0; }"),
        ("a.cpp", "#include <cstdio>\nchar line[9];\nint main() { gets(line); }"),
        ("a.cpp", "void f() throw(int) {}\nint main() {}"),
        ("a.cpp", "#define gcd(a, b) (a + b)\n#include <numeric>\nint main() {}"),
        ("a.cpp", "#define byte unsigned char\n#include <cstddef>\nint main() {}"),
        ("a.c", "int main() { return 1'000 - 1000; }"),
    ],
)
def test_code_for_another_standard_still_compiles(save, name, source):
    assert build.from_file(save(name, source), LIMITS).warnings == ()


def test_warnings_do_not_hide_the_error(save):
    source = "#include <cstdio>\nint main() {\n" + 'printf("%d", 1LL);\n' * 20 + "return 0 }"
    with pytest.raises(DoesNotCompile, match=r"a\.cpp:23:9: error"):
        build.from_file(save("a.cpp", source), LIMITS)


BUGS = """#include <cstdio>
#include "lib/f.h"
int table[5];
int main() {
    long long big; scanf("%d", &big);
    int sum; printf("%d", sum);
    int infinity = 1000000 * 1000000;
    printf("%d %d", infinity, 1 << 40);
    return table[5];
}"""


def test_likely_bugs_are_kept_in_the_cache_under_the_users_names(save, compiles, tmp_path):
    save("lib/f.h", "int f() {}")
    for name in "a.cpp", "b c.cpp":
        warnings = build.from_file(save(name, BUGS), LIMITS).warnings
        found = dict(line.removeprefix(f"{tmp_path}/").split(": ", 1) for line in warnings)
        assert {place: " ".join(text.split()[:3]) for place, text in found.items()} == {
            "lib/f.h:1": "no return statement",
            f"{name}:5": "format '%d' expects",
            f"{name}:6": "'sum' is used",
            f"{name}:7": "integer overflow in",
            f"{name}:8": "left shift count",
            f"{name}:9": "array subscript 5",
        }
    assert compiles() == 1


def test_harmless_habits_get_no_warning(save):
    source = """#include <cstdint>
    #include <cstdio>
    #include <initializer_list>
    char text[9];
    main() {
        int64_t big; int unused, n, last; __int64 wide = 0;
        std::initializer_list<int> items = {1, 2};
        scanf("%lld %s %d", &big, &text, &n);
        for (int i = 0; i < items.size() * n; i++) last = getchar();
        printf("%d %d %lld %I64d %lf", items.size(), last, big, wide, 0.5);
    }"""
    assert build.from_file(save("a.cpp", source), LIMITS).warnings == ()


def test_the_added_warnings_never_fail_a_build(save, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-Werror")
    assert build.from_file(save("a.c", "int main() { int a; return a; }"), LIMITS).warnings == ()


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--sandbox"]])
def test_the_advice_on_the_atcoder_library_works(judged, save, monkeypatch, options):
    source = '#include <cstdio>\n#include <atcoder/all>\nint main() { printf("%d 3", four); }'
    result = judged("a.cpp", source, *options)
    assert (result.code, "export CXXFLAGS=-I/path/to/ac-library" in result.err) == (2, True)
    header = save("ac-library/atcoder/all", "int four = 4;")
    monkeypatch.setenv("CXXFLAGS", f"-I{header.parents[1]}")
    assert judged("a.cpp", source, *options).code == 0
