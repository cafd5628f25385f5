"""Make the build Recipe for a C or C++ solution.

Several dialects (language standards) are tried in turn, so the author need not name one. Code that
was written for a Windows judge, with `__int64` or `%I64d`, is adapted to compile and work here.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from verify.running.languages import diagnostics, precompiled
from verify.running.model import Instrument, Limits, Program
from verify.running.names import STEM
from verify.running.recipe import NOT_CODE, BuildOptions, Recipe, args_in, find_tool, run_tool
from verify.running.sandbox import installation
from verify.running.sources import bundled_source, named_from

_CPP_COMPILERS = "CXX", "g++", "c++", "clang++"
_JUDGE_FLAGS = ["-O2", "-D__int64=long long", "-D_int64=long long"]
_SANITIZE = "-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
_SANITIZERS = {
    Instrument.SANITIZERS: f"-g {_SANITIZE}",
    Instrument.UNOPTIMISED_SANITIZERS: f"-O0 -g1 {_SANITIZE}",
}
# Print each stack frame briefly. fxx keeps only the end of stderr, and needs the first frame.
# `handle_abort` makes a failed assertion print a stack trace too.
_FRAMES = "stack_trace_format='#%n %s:%l'"
_SANITIZER_ENVIRONMENT = {
    "ASAN_OPTIONS": f"detect_leaks=0:print_legend=0:handle_abort=1:handle_sigill=1:{_FRAMES}",
    "UBSAN_OPTIONS": f"print_stacktrace=1:{_FRAMES}",
}
_COVERAGE = {
    Instrument.STEP_COUNT: "-fsanitize-coverage=trace-pc",
    Instrument.COVERAGE: "-fsanitize-coverage=trace-pc,trace-cmp",
}
# Stops GCC from making `min` and `max` branchless, and so invisible to coverage. Clang rejects it.
_KEEP_BRANCHES = "-fno-ssa-phiopt"
# Since gcc 14 and clang 16, old C habits such as implicit `int` are errors without these flags.
_OLD_C = "-std=gnu99 -fpermissive -Wno-implicit -Wno-int-conversion"
_C_DIALECTS = ["", _OLD_C, "-std=gnu2x"]
# Older solutions may name a global `data` or `size`, which C++11 allows but C++17 makes ambiguous.
_CPP_DIALECTS = ["", "-std=gnu++11", diagnostics.NEWEST_CPP, diagnostics.NEWER_CPP]
_SUFFIX_STARTS = ".c", ".h"  # Every C or C++ source or header has a suffix that starts like this.
# libc++ has no bits/stdc++.h, so fxx writes one in this folder, from the headers listed below.
_FALLBACK = f"{STEM}_include"
_HEADERS_BY_STANDARD = {
    199711: "algorithm bitset cassert cctype cerrno cfloat climits clocale cmath complex csetjmp "
    "csignal cstdarg cstddef cstdio cstdlib cstring ctime cwchar cwctype deque exception fstream "
    "functional iomanip ios iostream istream iterator limits list locale map memory new numeric "
    "ostream queue set sstream stack stdexcept streambuf string typeinfo utility valarray vector",
    201103: "array atomic cfenv chrono cinttypes cstdint forward_list initializer_list mutex "
    "random ratio regex thread tuple type_traits unordered_map unordered_set",
    201703: "any charconv optional string_view variant",
    202002: "bit compare concepts numbers ranges span",
}
# The advice for a missing library, by a pattern for its headers.
_LIBRARIES = {
    r"testlib\.h": "Get testlib.h from github.com/MikeMirzayanov/testlib. Put it beside the "
    "source, or name its folder in CXXFLAGS=-I/that/folder.",
    r"atcoder/[\w.]+": "Get the AtCoder Library from github.com/atcoder/ac-library. Then give the "
    "absolute path of the folder that holds `atcoder`: export CXXFLAGS=-I/path/to/ac-library",
}
# Finds the absolute path in a flag such as `-I/opt/testlib`. The text has one flag on each line.
_FLAGS_PATH = re.compile(r"(?m)^(?:-[\w-]+=?)?(/.*)")
_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"/\n][^"\n]*)"')
_TYPE_WORDS = re.compile(r"(?:\b(?:long|double|int|signed|unsigned|const)\b[ \t]*)+")


def c(path: Path, limits: Limits, options: BuildOptions) -> Recipe:
    compiler = find_tool("CC", "gcc", "cc", "clang")
    return _recipe(path, limits, options, ".c", compiler, args_in("CFLAGS"), _C_DIALECTS)


def cpp(path: Path, limits: Limits, options: BuildOptions) -> Recipe:
    compiler = find_tool(*_CPP_COMPILERS)
    return _recipe(path, limits, options, ".cpp", compiler, args_in("CXXFLAGS"), _CPP_DIALECTS)


def _recipe(
    path: Path,
    limits: Limits,
    options: BuildOptions,
    suffix: str,
    compiler: list[str],
    flags: list[str],
    dialects: list[str],
) -> Recipe:
    companions = [f for f in options.companions if f.suffix.lower().startswith(_SUFFIX_STARTS)]
    original = options.sources(path, includes, companions)
    helpers = {name: _adapted_from_windows(text) for name, text in original.helpers.items()}
    sources = replace(original, main=_adapted_from_windows(original.main), helpers=helpers)
    text = "\n".join([sources.main, *helpers.values()])
    instrument = options.instrument
    sanitized = instrument in _SANITIZERS
    base = [*compiler, *_JUDGE_FLAGS, *_SANITIZERS.get(instrument, "").split()]
    if options.bits32:
        base.append("-m32")
    if not options.file_io:
        base.append("-DONLINE_JUDGE")
    units, folders = _units_and_folders([named_from(path, file) for file in companions], text)
    args = [*flags, *_COVERAGE.get(instrument, "").split(), "-MMD", "-c", STEM + suffix, *units]
    args += [word for folder in folders for word in ("-idirafter", folder)]
    if not any(flag.startswith("-Werror") for flag in [*compiler, *flags]):
        args = [*diagnostics.WARNING_FLAGS, *args]
    headers = {}
    if "bits/stdc++.h" in text:  # The fallback is searched last, so the compiler's own header wins.
        args += ["-idirafter", _FALLBACK]
        headers[f"{_FALLBACK}/bits/stdc++.h"] = _all_headers()
    compiles = [[*base, *dialect.split(), *args] for dialect in dialects]
    extras = {f"{STEM}_hooks{suffix}": bundled_source("fork_server.c")}
    if instrument is Instrument.COVERAGE:
        compiles = [[*command, _KEEP_BRANCHES] for command in compiles] + compiles
        extras[f"{STEM}_coverage{suffix}"] = bundled_source("coverage.c")
    objects = [f"./{Path(unit).stem}.o" for unit in units]
    link = [*base, f"{STEM}.o", *objects, *flags, "-o", STEM, "-lm"]
    hooks = [*extras, *(["-DFXX_COUNT_STEPS"] if instrument is Instrument.STEP_COUNT else [])]
    # Try first to link statically (the program starts twice as fast) and with `hooks` (the fork
    # server). Either can fail, so the later commands leave them out.
    linkages = [[]] if sanitized else [["-static"], []]
    links = [[*link, *added, *linkage] for added in (hooks, []) for linkage in linkages]

    def shortcut() -> dict[str, str]:
        if suffix != ".cpp" or not headers:
            return {}
        return precompiled.environment([*base, *(f for f in flags if not f.startswith("-I"))])

    def program(folder: Path) -> Program:
        return Program(
            str(path),
            [str(folder / STEM)],
            limits,
            environment=_SANITIZER_ENVIRONMENT if sanitized else {},
            sanitized=sanitized,
            # Check the object file too, since an #ifdef may have removed the call.
            calls_freopen="freopen" in text and b"freopen" in (folder / f"{STEM}.o").read_bytes(),
            has_wide_long="-m32" not in link and _has_bare_long(text),
            start_cost=10 if sanitized else 1,
            fork_server_argv=[str(folder / STEM)],
        )

    def advice(errors: str) -> str:
        for header, how_to_get in _LIBRARIES.items():
            if re.search(rf"{header}\W*(No such file|file not found)", errors):
                return how_to_get
        if options.bits32 and re.search("No such file|cannot find|-m32", errors):
            return "A 32-bit build needs x86 and its libraries: install g++-multilib."
        return ""

    def may_cure(command: Sequence[str], failures: Sequence[str]) -> bool:
        return command in links or diagnostics.may_cure(suffix, text, command, failures)

    return Recipe(
        STEM + suffix,
        sources,
        [compiles, links],
        program,
        lambda: installation(compiler[0]),
        extras=extras | headers,
        shortcut=shortcut,
        finish=lambda folder, _: _outside_headers(folder),
        tools_read=_FLAGS_PATH.findall("\n".join([*compiler[1:], *flags])),
        advice=advice,
        may_cure=may_cure,
        warnings=diagnostics.likely_bugs,
    )


def _units_and_folders(companions: list[str], text: str) -> tuple[list[str], list[str]]:
    """Return the companions that need compiling, and the folders to search for the other ones."""
    included = {Path(name).name for name in _INCLUDE.findall(text)}
    paths = [Path(name) for name in companions]
    units = [p for p in paths if p.suffix.lower().startswith(".c") and p.name not in included]
    folders = {folder for path in paths if path not in units for folder in path.parents[:2]}
    return [f"./{unit}" for unit in units], [f"./{folder}" for folder in sorted(folders)]


def _all_headers() -> str:
    return "".join(
        f"#if __cplusplus >= {year} && __has_include(<{name}>)\n#include <{name}>\n#endif\n"
        for year, names in _HEADERS_BY_STANDARD.items()
        for name in names.split()
    )


def compiles_as(standard: str, source: Path) -> bool:
    """Return whether a C++ file compiles under `standard`. This writes a header beside the file."""
    fallback = source.parent / _FALLBACK / "bits/stdc++.h"
    fallback.parent.mkdir(parents=True, exist_ok=True)
    fallback.write_text(_all_headers())
    flags = [*args_in("CXXFLAGS"), f"-std={standard}", "-idirafter", _FALLBACK, "-fsyntax-only"]
    return run_tool([*find_tool(*_CPP_COMPILERS), *flags, source.name], source.parent)[0]


def includes(file: Path, text: str, home: Path) -> Iterator[Path]:
    """Yield the path of each `#include "..."`, except absolute paths, which need no copying."""
    for name in _INCLUDE.findall(text):
        yield file.parent / name


def _outside_headers(folder: Path) -> list[Path]:
    """Return the headers from outside the build folder, as listed in the compiler's .d file."""
    rule = (folder / f"{STEM}.d").read_text(errors="surrogateescape")
    names = (re.sub(r"[\\$](.)", r"\1", word) for word in re.findall(r"(?:\\.|\S)+", rule))
    return [path for path in map(Path, names) if path.is_absolute() and path.is_file()]


def _adapted_from_windows(source: str) -> str:
    # On Windows %I64d means %lld, but glibc reads it as a 32-bit int that is 64 columns wide.
    source = re.sub(r"(%[-+#0-9.*]*)I64([diouxX])", r"\1ll\2", source)
    source = re.sub(r"\btypedef[ \t]+[\w \t]+[ \t]__?int64[ \t]*;", "", source)
    # A GBK character can end in the byte of a backslash, which would swallow the next line.
    return re.sub(r"(?<=[^\x00-\x7f])\\(?=\n)", "", source)


def _has_bare_long(source: str) -> bool:
    """Return whether the source uses the type `long`, not counting `long long` or `long double`."""
    types = _TYPE_WORDS.findall(NOT_CODE.sub(" ", source))
    return any(words.count("long") == 1 and "double" not in words for words in types)
