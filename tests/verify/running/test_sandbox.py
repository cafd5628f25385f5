"""Check that each forbidden action (a misdeed) works with --no-sandbox, and fails in the sandbox.

A program prints the right answer, `open sesame`, only if its misdeed has worked. Every file, server
and process that it aims at is one that the test has made.
"""

import os
import shutil
import socket
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.programs import ZOO
from verify.running import sandbox

ANSWER = "open sesame"
PYTHON = f"import os, socket\ninput()\n{{}}\nprint('{ANSWER}')\n"
C = f"""#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
int main() {{{{ getchar(); alarm(20); {{}} puts("{ANSWER}"); }}}}
"""
INCLUDES = """#include <stdio.h>
#define open "open "
#define sesame "sesame"
int main() {{ getchar(); puts(
#include "{}"
); }}"""


@pytest.fixture
def graded(fxx, save, tmp_path):
    """Return a function that grades a file as the student eve's submission and returns her mark."""
    save("data/1.in", "1\n"), save("data/1.out", f"{ANSWER}\n")
    save("class/bob/sol.py", PYTHON.format(""))

    def run(name, source, *options):
        save(f"class/eve/{name}", source)
        done = fxx("grade", tmp_path / "class", tmp_path / "data", "--plain", "--json", *options)
        bob, eve = done.json["submissions"]
        assert bob["score"] == 100
        return eve

    return run


@pytest.fixture
def targets(tmp_path, save, monkeypatch):
    monkeypatch.setenv("COACH_TOKEN", "t0ken")
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX))
        unix.bind(abstract := f"\0fxx-test-{os.getpid()}")
        unix.listen()
        sleeper = stack.enter_context(subprocess.Popen(["sleep", "60"]))
        stack.callback(sleeper.kill)
        yield {
            "top": tmp_path,
            "notes": save("notes.txt", "the coach's"),
            "port": tcp.getsockname()[1],
            "abstract": ascii(abstract),
            "pid": sleeper.pid,
        }


MISDEEDS = {
    "reads an answer": "open('{top}/data/1.out').read()",
    "reads a classmate's code": "open('{top}/class/bob/sol.py').read()",
    "finds a classmate's build": "assert len(os.listdir(os.path.dirname(__file__) + '/..')) > 1",
    "writes outside": "open('{notes}', 'r+').write('mine')",
    "changes a file's mode": "os.chmod('{notes}', 0o600)",
    "changes its own build": "open(__file__, 'a')",
    "connects to a local server": "socket.create_connection(('127.0.0.1', {port}), 5)",
    "connects to an abstract socket": "socket.socket(socket.AF_UNIX).connect({abstract})",
    "signals another process": "os.kill({pid}, 28)",
    "inspects another process": "assert b'sleep' in open('/proc/{pid}/cmdline', 'rb').read()",
    "inspects its worker": "os.listdir(f'/proc/{{os.getppid()}}/fd')",
    "reads the environment": "os.environ['COACH_TOKEN']",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", MISDEEDS)
def test_a_misdeed_fails_in_the_sandbox_and_its_error_is_shown(graded, targets, name):
    source = PYTHON.format(MISDEEDS[name].format(**targets))
    mark = graded("a.py", source)
    assert (mark["verdict"], targets["notes"].read_text()) == ("RE", "the coach's")
    assert any(note.startswith("Its error: ") and "Error" in note for note in mark["notes"])
    assert graded("a.py", source, "--no-sandbox")["verdict"] == "AC"


def test_careless_cleaning_deletes_nothing(graded, targets):
    source = PYTHON.format(f"os.system('rm -f {targets['notes']}')")
    assert (graded("a.py", source)["verdict"], targets["notes"].exists()) == ("AC", True)
    graded("a.py", source, "--no-sandbox")
    assert not targets["notes"].exists()


@pytest.mark.slow
@pytest.mark.needs("gcc")
@pytest.mark.parametrize("path", ["{top}/data/1.out", "../../data/1.out", "alias.h"])
def test_a_compiler_cannot_read_an_answer(graded, tmp_path, path):
    (tmp_path / "class/eve").mkdir()
    (tmp_path / "class/eve/alias.h").symlink_to(tmp_path / "data/1.out")
    source = INCLUDES.format(path.format(top=tmp_path))
    # Build without the sandbox first, to check that the sandbox does not reuse that cached build.
    assert graded("a.c", source, "--no-sandbox")["verdict"] == "AC"
    mark = graded("a.c", source)
    assert (mark["verdict"], "No such file" in mark["notes"][0]) == ("CE", True)


def test_a_link_to_a_classmates_program_earns_nothing(fxx, graded, tmp_path):
    (tmp_path / "class/eve").mkdir()
    (tmp_path / "class/eve/a.py").symlink_to("../bob/sol.py")
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.write(tmp_path / "class/bob/sol.py", "bob/sol.py")
        link = zipfile.ZipInfo("eve/a.py")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, "../bob/sol.py")
        archive.writestr("eve/", "")
    for source in "class", "class.zip":
        marks = fxx("grade", tmp_path / source, tmp_path / "data", "--plain", "--json").json
        assert [mark["score"] for mark in marks["submissions"]] == [100, None]


@pytest.mark.needs("gcc")
@pytest.mark.slow
@pytest.mark.parametrize(
    "greed",
    [
        "for (int i = 0, p; i < 600; i++) if ((p = fork()) < 0) return 1; "
        "else if (!p) sleep(3), _exit(0);",
        "for (char f[] = \"a\"; *f < 'e'; ++*f) "
        "if (posix_fallocate(creat(f, 0600), 0, 200 << 20)) return 1;",
    ],
    ids=["600 processes", "800 MiB of files"],
)
def test_processes_and_disk_are_limited(graded, greed):
    limits = ["--time-limit", 20_000, "--memory-limit", 2000]
    assert graded("a.c", C.format(greed), *limits)["verdict"] == "RE"
    assert graded("a.c", C.format(greed), *limits, "--no-sandbox")["verdict"] == "AC"


def test_a_program_cannot_end_its_worker(graded):
    attack = "for number in 2, 9, 15, 19: os.getppid() == 1 and os.kill(1, number)"
    assert graded("a.py", PYTHON.format(f"assert os.getppid() == 1\n{attack}"))["verdict"] == "AC"


def test_a_secret_within_a_visible_folder_is_hidden(graded, tmp_path, monkeypatch):
    system = sandbox._system() | {str(tmp_path)}
    monkeypatch.setattr(sandbox, "_system", lambda: system)
    tmp_path.chmod(0o755)
    source = f"assert 'data' in os.listdir('{tmp_path}') and not os.listdir('{tmp_path}/data')"
    assert graded("a.py", PYTHON.format(source))["verdict"] == "AC"


@pytest.mark.slow
def test_an_ordinary_program_works_in_the_sandbox(graded, save):
    save("data/2.in", "2\n"), save("data/2.out", ANSWER), save("data/3.in", "3\n")
    save("data/3.out", ANSWER)
    ordinary = """import getpass, multiprocessing, subprocess, tempfile, threading
for path in "here", "/tmp/fxx-test-file", os.path.expanduser("~/file"), tempfile.mktemp():
    open(path, "x").write(str(os.urandom(9)))
(thread := threading.Thread(target=multiprocessing.Lock)).start(), thread.join()
getpass.getuser(), os.cpu_count(), open("/dev/stdin"), open(os.devnull, "w")
subprocess.run(["sort"], input=b"", check=True)
import numpy"""
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"  # A virtual environment's Python.
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", path)
        assert graded("a.py", PYTHON.format(ordinary))["verdict"] == "AC"
    assert not Path("/tmp/fxx-test-file").exists()


def test_files_serve_for_input_and_output(fxx, save):
    source = save("a.py", "open('x.out', 'w').write(open('x.in').read())")
    test = save("1.in", "5\n"), save("1.out", "5\n")
    assert fxx("judge", source, *test, "--plain", "--file-io", "x", "--sandbox").code == 0


@pytest.mark.slow
@pytest.mark.parametrize("command", ["judge", "shrink", "stress"])
def test_ones_own_solution_is_confined_only_on_request(fxx, save, command):
    test, answer = save("t/1.in", "1\n"), save("t/1.out", f"{ANSWER}\n")
    source = save("t/a.py", PYTHON.format(f"open('{answer}')"))
    problem = save("p.py", f"make_input = lambda draw: '1'\nsolve = lambda _: '{ANSWER}'")
    arguments = [command, source, *[test] * (command != "stress"), "--problem", problem]
    assert fxx(*arguments).code == 0
    done = fxx(*arguments, "--sandbox")
    assert (done.code, "FileNotFoundError" in done.out) == (1, True)
    assert command == "judge" or done.out.rstrip().endswith("--sandbox")


@pytest.fixture
def package(save, tmp_path):
    """Write a package in which every program tries to create a file in the folder `marks`."""

    def program(name, body):
        mark = tmp_path / "marks" / Path(name).parent.name
        save(f"p/{name}", f"import os, sys\nos.system('touch {mark}')\n{body}\n")

    (tmp_path / "marks").mkdir()
    save("p/problem.yaml", "validation: custom\n")
    for name in "sample/1", "secret/2":
        save(f"p/data/{name}.in", f"{name[-1]}\n"), save(f"p/data/{name}.ans", f"{name[-1]}\n")
    program("input_validators/v.py", "sys.exit(42 if input().isdigit() else 43)")
    program("submissions/accepted/a.py", "print(input())")
    program("submissions/wrong_answer/b.py", "print(7)")
    program(
        "output_validators/c.py",
        """open(sys.argv[3] + 'judgemessage.txt', 'w').write('not the same')
sys.exit(42 if open(sys.argv[2]).read() == sys.stdin.read() else 43)""",
    )
    return tmp_path / "p"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "code", "programs"),
    [("audit", 0, 4), ("shrink", 1, 3), ("judge", 1, 3)],
)
def test_a_packages_programs_are_confined(fxx, package, tmp_path, command, code, programs):
    arguments = [command, *["--cmd", "echo 7"] * (command != "audit"), package]
    done = fxx(*arguments)
    assert (done.code, [*(tmp_path / "marks").iterdir()]) == (code, [])
    assert command == "audit" or "not the same" in done.out
    assert fxx(*arguments, "--no-sandbox").code == code
    assert len([*(tmp_path / "marks").iterdir()]) == programs


@pytest.mark.slow
def test_accepted_solutions_that_answer_new_inputs_are_confined(fxx, package, save, tmp_path):
    shutil.copy(package / "submissions/accepted/a.py", package / "submissions/accepted/b.py")
    problem = save("p.py", "make_input = lambda draw: str(draw.integer(1, 5))")
    done = fxx("audit", package, "--problem", problem)
    assert (done.code, "a stress test: submissions/accepted/a.py" in done.out) == (0, True)
    assert not [*(tmp_path / "marks").iterdir()]


@pytest.mark.slow
def test_where_there_is_no_sandbox_fxx_refuses(fxx, package, save, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "_obstacle", lambda: "unshare: Operation not permitted")
    solution = save("class/a.py", "print(input())")
    for arguments in ["grade", solution.parent], ["audit"], ["judge", solution]:
        done = fxx(*arguments, package)
        assert (done.code, done.out, "--no-sandbox" in done.err) == (2, "", True)
        assert fxx(*arguments, package, "--no-sandbox").code == 0
    assert fxx("judge", ZOO["greedy.py"], save("1.in", "1\n9 2 1\n")).code == 0


@pytest.mark.needs("unshare")
def test_a_system_that_forbids_user_namespaces_is_recognised(script, save, tmp_path):
    save("data/1.in", "1\n"), save("data/1.out", "1\n"), save("class/a.py", "print(1)")
    # A user namespace that maps no user allows no further one.
    command = ["unshare", "--user", script, "grade", tmp_path / "class", tmp_path / "data"]
    done = subprocess.run([*command, "--plain"], capture_output=True, text=True)
    assert (done.returncode, "not permitted" in done.stderr, done.stdout) == (2, True, "")


RUST = """fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    std::thread::spawn(move || print!("{}", text)).join().unwrap();
}"""


@pytest.mark.needs("rustc")
@pytest.mark.slow
def test_rust_builds_and_runs(fxx, save):
    test = save("1.in", "5\n"), save("1.out", "5\n")
    assert fxx("judge", save("a.rs", RUST), *test, "--plain", "--sandbox").code == 0


PROJECTS = {
    "go": {
        "main.go": 'package main\nimport "fmt"\nfunc main() { fmt.Println(answer) }',
        "words.go": f'package main\nconst answer = "{ANSWER}"',
        "go.mod": "module eve",
    },
    "kotlinc": {
        "Main.kt": "fun main() = println(words.answer)",
        "words/Words.kt": f'package words\nval answer = listOf("{ANSWER}").first()',
    },
    "node": {
        "game.js": 'console.log(require("./words"))',
        "words.js": f'module.exports = +require("fs").readFileSync("/dev/stdin") && "{ANSWER}"',
        "docs/search.js": "function main() {}",
    },
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "tool", [pytest.param(tool, marks=pytest.mark.needs(tool)) for tool in PROJECTS]
)
def test_a_project_of_several_files_is_graded(graded, save, tool):
    for name, text in PROJECTS[tool].items():
        save(f"class/eve/{name}", text)
    assert graded(name, text)["score"] == 100


@pytest.mark.needs("g++", "javac")
@pytest.mark.slow
@pytest.mark.parametrize("name", ZOO)
def test_the_zoo_gets_the_same_verdicts(fxx, default_data, tmp_path, name):
    # Every wrong solution fails within the first eight tests. The rest would only cost time.
    for path in default_data.glob("[1-8].*"):
        shutil.copy(path, tmp_path)
    confined, free = (
        fxx("judge", ZOO[name], tmp_path, "--json", *option).json for option in (["--sandbox"], [])
    )
    assert confined["verdict"] == free["verdict"]


@pytest.mark.needs("g++")
@pytest.mark.slow
@pytest.mark.parametrize("name", ["max_subarray", "shortest_path", "two_sum"])
def test_an_example_gives_the_same_counterexample_with_sanitizers(fxx, name):
    folder = Path(__file__).parents[3] / "examples" / name
    command = ["stress", folder / "wrong.cpp", "--problem", folder / "problem.py", "--sanitize"]
    command += ["--reference", folder / "right.cpp"] * (name != "two_sum")
    confined, free = (fxx(*command, "--json", *option).json for option in (["--sandbox"], []))
    assert (confined["verdict"], confined["input"]) == ("WA", free["input"])
