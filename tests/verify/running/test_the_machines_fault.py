"""Check that a right solution is not blamed when the machine lacks something.

The machine may lack disk space, a standard stream, a UTF-8 locale or a header.
"""

import os
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.programs import ZOO
from verify.running import system, worker

LONG = "1 " * 50_000 + "\n"
PRINTS_LONG = "print('1 ' * 50_000)"


@pytest.fixture
def in_shell(script, tmp_path):
    def run(line, *args, **variables):
        environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache"), **variables}
        command = ["bash", "-c", line, "bash", script, *args]
        done = subprocess.run(command, capture_output=True, text=True, env=environment)
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.mark.slow
@pytest.mark.needs("g++")
@pytest.mark.parametrize(
    ("name", "source", "stdin"),
    [
        ("a.py", PRINTS_LONG, "1\n"),
        ("a.py", f"import sys; sys.stderr.write('x' * 10**5); {PRINTS_LONG}", "1\n"),
        ("a.py", "print(input())", LONG),
        ("a.cpp", "#include <cstdio>\nchar big[1 << 20] = {1};\nint main() { puts(big); }", "1\n"),
    ],
    ids=["output", "stderr", "input", "build"],
)
def test_a_limit_on_file_size_is_no_verdict(in_shell, save, tmp_path, name, source, stdin):
    save("data/1.in", stdin), save("data/1.out", LONG), save(f"class/{name}", source)
    done = in_shell('ulimit -f 64; "$@"', "grade", tmp_path / "class", tmp_path / "data", "--plain")
    assert done.returncode == 3 and re.search("a +UNDECIDED", done.stdout)


@pytest.mark.slow
def test_an_answer_cut_by_a_limit_on_file_size_is_not_written(in_shell, save, tmp_path):
    swallows = f"import os\ninput()\ntry:\n    {PRINTS_LONG}\nfinally:\n    os._exit(0)"
    options = ["--problem", save("p.py", "make_input = lambda draw: '1'")]
    options += ["--reference", save("r.py", swallows)]
    done = in_shell('ulimit -f 64; "$@"', "generate", tmp_path / "d", *options)
    assert (done.returncode, "ulimit -f" in done.stderr) == (2, True)
    assert not (tmp_path / "d").exists()


def test_a_full_disk_counts_only_against_a_run_that_used_it(tmp_path, monkeypatch):
    full = os.statvfs_result((4096, 4096, 1000, 0, 0, 0, 0, 0, 0, 255))
    monkeypatch.setattr(os, "statvfs", lambda _: full)
    monkeypatch.setattr(worker, "set_limit", lambda _, wanted: wanted)
    with system.stream_file() as stream:
        runner = worker._Runner(str(tmp_path), [stream.fileno()] * 3)
        assert runner._lack_of_room(0, 100) is None
        (tmp_path / "game.out").touch()
        assert "is full" in runner._lack_of_room(0, 100)


def test_a_compiler_with_a_full_disk_is_no_compile_error(fxx, save, tmp_path, monkeypatch):
    compiler = save("cxx", "#!/bin/sh\nLC_ALL=C /bin/echo object >/dev/full")
    compiler.chmod(0o755)
    monkeypatch.setenv("CXX", str(compiler))
    save("data/1.in", "1\n9 2 1\n"), save("data/1.out", "4\n"), save("class/a.cpp", "")
    (mark,) = fxx("grade", tmp_path / "class", tmp_path / "data", "--json").json["submissions"]
    assert (mark["verdict"], mark["score"]) == ("UNDECIDED", None)


@pytest.mark.slow
@pytest.mark.parametrize(("closing", "code"), [("<&-", 0), ("2>&-", 0), (">&-", 141)])
def test_a_closed_stream(in_shell, save, closing, code):
    done = in_shell(f'"$@" {closing}', "judge", ZOO["by_intervals.py"], save("1.in", "1\n9 2 1\n"))
    assert (done.returncode, "AC on 1 test" in done.stdout) == (code, not code)


def test_an_ascii_locale(in_shell, save, tmp_path):
    save("data/1.in", "1\n"), save("data/1.out", "是\n")
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("张三.py", "print('是')")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = in_shell(
        '"$@"', "grade", tmp_path / "class.zip", tmp_path / "data", "--plain", **ascii_only
    )
    assert re.search("张三 +AC", done.stdout)


@pytest.mark.needs("g++")
@pytest.mark.slow
def test_bits_stdcxx_is_supplied_where_the_compiler_has_none(judged, tmp_path, monkeypatch):
    verbose = subprocess.run(
        ["g++", "-xc++", "-E", "-v", os.devnull], capture_output=True, text=True
    )
    flags = ["-nostdinc++"]
    for number, folder in enumerate(re.findall(r"(?m)^ (\S*/c\+\+/\S*)$", verbose.stderr)):
        flags += ["-isystem", str(copy := tmp_path / str(number))]
        for header in (p for p in Path(folder).rglob("*") if p.is_file() and p.name != "stdc++.h"):
            (link := copy / header.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(header)
    monkeypatch.setenv("CXXFLAGS", " ".join(flags))
    main = 'int main() { std::cout << *std::set<int>{4}.begin() << " 3"; }'
    bare = subprocess.run(
        ["g++", *flags, "-xc++", "-E", "-"], input=b"#include <bits/stdc++.h>", capture_output=True
    )
    assert bare.returncode
    assert judged("a.cpp", f"#include <bits/stdc++.h>\n{main}").code == 0
