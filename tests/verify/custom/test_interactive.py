"""Interactive problems. In each, the solution must repeat the number that the interactor prints."""

from contextlib import suppress
from pathlib import Path

import pytest

from verify.running import relay, transcripts

EXAMPLE = Path(__file__).parents[3] / "examples/guess"
MAKE = 'def make_input(draw):\n    return f"{draw.integer(1, 30)}\\n"\n'
INTERACT = """def interact(input, solution):
    solution.print(int(input))
    {}
    assert solution.read_int() == int(input), "not the same number"
"""
# A program for each convention: the exit codes to accept and to reject, and code to run first.
PROGRAM = """import signal, sys, time
signal.alarm(60)
secret = open(sys.argv[1]).read().strip()
print(secret, flush=True)
{2}
if sys.stdin.readline().strip() == secret:
    print("ok fine", file=sys.stderr)
    sys.exit({0})
print("wrong answer not the same number", file=sys.stderr)
sys.exit({1})
"""
START = "import os, signal, sys, time\nsignal.alarm(60)\nn = input()\n"
RIGHT = START + "print(n)"
SAYS_WRONG, SAYS_RIGHT = "print(0, flush=True)\n", "print(n, flush=True)\n"
# Each way to fail, with its verdict on Kattis, and on Hydro and DMOJ.
FAILURES = {
    "right": ("print(n)", "AC", "AC"),
    "wrong": ("print(0)", "WA", "WA"),
    "silent": ("pass", "WA", "WA"),
    "crashes": ("os.abort()", "RE", "RE"),
    "closes its output and crashes": ("os.close(1)\ntime.sleep(0.05)\nos.abort()", "RE", "RE"),
    "wrong, then crashes": (SAYS_WRONG + "os.abort()", "WA", "RE"),
    "wrong, then spins": (SAYS_WRONG + "while True: pass", "WA", "TLE"),
    "wrong, then floods": (SAYS_WRONG + "while True: print('0' * 999, flush=True)", "WA", "WA"),
    "right, then crashes": (SAYS_RIGHT + "os.abort()", "RE", "RE"),
    "right, then spins": (SAYS_RIGHT + "while True: pass", "TLE", "TLE"),
    "right, then floods": (SAYS_RIGHT + "while True: print('0' * 999, flush=True)", "OLE", "OLE"),
    "spins": ("while True: pass", "TLE", "TLE"),
    "waits to read": ("input()", "TLE", "TLE"),
}


@pytest.fixture
def judged(fxx, save):
    """Judge a solution on the input 7, with `interact` or with the options given."""

    def judge(source, *options, before="pass"):
        if not options:
            options = "--problem", save("p.py", MAKE + INTERACT.format(before))
        solution, test = save("a.py", source), save("t/1.in", "7\n")
        return fxx("judge", solution, test, "--time-limit", 300, "--json", *options)

    return judge


@pytest.fixture
def package(save, tmp_path):
    def write(kind, before=""):
        interactor = PROGRAM.format(*((42, 43) if kind == "icpc" else (0, 1)), before)
        polygon = """<problem><judging><testset name="tests"><time-limit>300</time-limit>
<memory-limit>268435456</memory-limit><test-count>1</test-count></testset></judging><assets>
<interactor><source path="i.py"/></interactor><checker><source path="c.py"/></checker>
</assets></problem>"""
        checker = "import sys\nsys.exit('bad' in open(sys.argv[2]).read())"
        files = {
            "icpc": {
                "problem.yaml": "validation: custom interactive\n",
                "output_validators/i.py": interactor,
                "data/secret/1.in": "7\n",
                "data/secret/1.ans": "",
            },
            "hydro": {"config.yaml": "type: interactive\ninteractor: i.py\n", "1.in": "7\n"},
            "dmoj": {"init.yml": "interactive: {files: i.py}\ntest_cases:\n- {in: 1.in}\n"},
            "polygon": {
                "problem.xml": polygon,
                "tests/01": "7\n",
                "tests/01.a": "",
                "c.py": checker,
            },
        }[kind]
        files |= {"i.py": interactor} if kind != "icpc" else {}
        files |= {"1.in": "7\n"} if kind == "dmoj" else {}
        for name, text in files.items():
            save(f"{kind}/{name}", text)
        return tmp_path / kind

    return write


@pytest.mark.parametrize("name", FAILURES)
def test_interact_gives_the_verdicts_of_kattis(judged, name):
    assert judged(START + FAILURES[name][0]).json["verdict"] == FAILURES[name][1]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["icpc", "polygon", "hydro", "dmoj"])
def test_a_package_gives_the_verdicts_of_its_judge(fxx, save, package, kind):
    folder, column = package(kind), 1 if kind in ("icpc", "polygon") else 2
    for name, failure in FAILURES.items():
        report = fxx(
            "judge", save("a.py", START + failure[0]), folder, "--time-limit", 300, "--json"
        )
        assert report.json["verdict"] == failure[column], name


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["icpc", "hydro"])
def test_a_race_between_the_two_sides_does_not_change_the_verdict(fxx, save, package, kind):
    folder = package(kind)
    for number in range(2, 21):
        save(f"{kind}/{'data/secret/' * (kind == 'icpc')}{number}.in", "7\n")
    for name in "crashes", "wrong, then crashes", "wrong, then floods", "right, then crashes":
        solution = save("a.py", START + FAILURES[name][0])
        tests = fxx("judge", solution, folder, "--time-limit", 2000, "--json").json["tests"]
        assert [test["verdict"] for test in tests] == [FAILURES[name][1 + (kind != "icpc")]] * 20


def test_a_polygon_checker_has_the_last_word(fxx, save, package):
    folder = package("polygon", "open(sys.argv[2], 'w').write('x' * 9999 + 'bad')")
    report = fxx("judge", save("a.py", RIGHT), folder, "--json").json
    assert (report["verdict"], report["tests"][0]["notes"]) == ("WA", ["The checker rejects it."])


@pytest.mark.parametrize("codes", [(0, 1), (42, 43)])
def test_an_interactor_program_may_follow_testlib_or_kattis(judged, save, codes):
    options = "--interactor", save("i.py", PROGRAM.format(*codes, ""))
    assert judged(RIGHT, *options).code == 0
    (test,) = judged(START + "print(8)", *options).json["tests"]
    assert test["notes"] == ["The interactor rejects it: wrong answer not the same number"]
    assert test["transcript"] == [
        {"from": "interactor", "text": "7"},
        {"from": "solution", "text": "8"},
    ]


@pytest.mark.parametrize(
    ("source", "advice", "lines"),
    [
        ("print(n)\nsys.stdin.readline()", "Is a flush missing?", 1),
        ("print(n, end='', flush=True)\ninput()", "has no line end", 2),
    ],
)
def test_the_cause_of_a_deadlock_is_named_at_once(judged, monkeypatch, source, advice, lines):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")  # A judge does not set this.
    (test,) = judged(START + source).json["tests"]
    assert test["verdict"] == "TLE" and advice in test["notes"][1]
    assert (len(test["notes"]), len(test["transcript"])) == (2, lines)


@pytest.mark.slow
def test_waiting_for_the_interactor_is_not_the_solutions_time(judged, save):
    slow, solution = "__import__('time').sleep(2)", START + SAYS_RIGHT + "sys.stdin.read()"
    assert judged(solution, before=slow).code == 0
    assert judged(solution, "--interactor", save("i.py", PROGRAM.format(0, 1, slow))).code == 0


@pytest.mark.slow
def test_a_solution_may_sleep_briefly_but_not_for_ever(judged):
    assert judged(START + "time.sleep(0.5)\nprint(n)").code == 0
    (test,) = judged(START + "time.sleep(50)").json["tests"]
    assert test["verdict"] == "TLE" and "it sleeps or waits" in test["notes"][0]


@pytest.mark.parametrize(
    ("printed", "note"),
    [
        ("print('seven')", "it printed `seven` where an integer was expected"),
        ("print('7_0')", "it printed `7_0` where an integer was expected"),
        ("pass", "its output ended where an integer was expected"),
        ("while True: print(end='7' * 99999)", "a token or a line of over 16 MiB"),
    ],
)
def test_malformed_output_is_a_wrong_answer(judged, printed, note):
    (test,) = judged(START + printed).json["tests"]
    assert test["verdict"] == "WA" and test["notes"][0].endswith(note)


def test_lines_and_tokens_can_be_mixed(judged):
    reads = "s = solution; assert [s.read_token(), s.read_line(), s.read_int(), s.read_line()]"
    before = f"{reads} == ['?', 'a b', -3, ' c']"
    assert judged(START + "print('? a b\\r\\n -3 \\n c\\n' + n)", before=before).code == 0


@pytest.mark.parametrize(
    ("before", "code", "message"),
    [
        ("1 / 0", 2, "p.py:5: interact raised ZeroDivisionError"),
        ("return", 2, "returned without reading anything"),
        ("__import__('os')._exit(3)", 2, "ended its process"),
        ("while True: pass", 2, "did not finish"),
        ("while True: solution.print('x' * 999)", 2, "did not finish"),
        ("return False", 1, ""),
    ],
)
def test_a_failure_of_interact_is_not_the_solutions(judged, budgets, before, code, message):
    budgets["checker_seconds"] = 0.2
    done = judged(RIGHT, before=before)
    assert done.code == code and message in done.err


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    ["1 / 0", "sys.exit(3)", "while True: pass", "while True: print('x' * 999)", "time.sleep(50)"],
)
def test_a_failure_of_an_interactor_program_is_not_the_solutions(
    fxx, save, package, budgets, fault
):
    budgets["checker_seconds"] = 0.3
    done = fxx(
        "judge", save("a.py", START + "os.abort()"), package("icpc", fault), "--time-limit", 300
    )
    assert done.code == 2 and "the interactor output_validators/i.py" in done.err


@pytest.mark.parametrize("codes", [(0, 0), (42, 42)])
def test_an_interactor_that_accepts_silence_is_refused(judged, save, codes):
    done = judged(RIGHT, "--interactor", save("i.py", PROGRAM.format(*codes, "")))
    assert done.code == 2 and "accepts a solution that prints nothing" in done.err


def commands():
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            yield path.read_text(errors="replace")


def test_no_process_is_left(judged, tmp_path):
    sleeps = "sys.executable, '-c', 'import time; time.sleep(30)'"
    stays = f"subprocess.Popen([{sleeps}, {str(tmp_path)!r}])"
    assert judged(f"{START}import subprocess\n{stays}\nprint(n)").code == 0
    assert not any(f"\0{tmp_path}\0" in command for command in commands())


@pytest.mark.needs("g++")
@pytest.mark.slow
def test_stress_shrinks_the_secret_and_shows_the_dialogue(fxx, tmp_path):
    done = fxx("stress", EXAMPLE / "wrong.cpp", "--html", tmp_path / "a.html")
    assert "input     2\ndialogue  solution:   500\n          interactor: <\n" in done.out
    assert "over 10 guesses" in done.out and "interactor: &lt;" in (tmp_path / "a.html").read_text()
    assert fxx("stress", EXAMPLE / "right.cpp").code == 0


@pytest.mark.slow
def test_an_interactor_that_rejects_the_reference_too_gives_no_verdict(fxx, save):
    problem = save("p.py", MAKE + INTERACT.format("assert int(input) < 5"))
    done = fxx(
        "stress", save("a.py", RIGHT), "--problem", problem, "--reference", save("b.py", RIGHT)
    )
    assert done.code == 2 and "fails too, so it or the interactor is wrong" in done.err


@pytest.mark.slow
def test_a_new_input_is_not_judged_by_an_interactor_that_needs_its_answer(fxx, save, package):
    folder = package("icpc", "secret = open(sys.argv[2]).read().strip()")
    save("icpc/data/secret/1.ans", "7\n")
    done = fxx("stress", save("a.py", RIGHT), "--problem", save("p.py", MAKE), "--tests", folder,
               "--time-limit", 2000)  # fmt: skip
    assert done.code == 3


@pytest.mark.slow
def test_generate_audit_grade_and_shrink_take_an_interactive_problem(
    fxx, save, tmp_path, few_candidates, short_search
):
    problem = save("p.py", MAKE + INTERACT.format("pass"))
    wrong = save("class/wrong.py", START + "print(min(int(n), 20))")
    options = "--problem", problem, "--reference", save("class/right.py", RIGHT), "--files", 4
    folder = tmp_path / "p"
    assert "only with --format icpc" in fxx("generate", tmp_path / "flat", *options).err
    assert fxx("generate", folder, *options, "--format", "icpc", "--against", wrong).code == 0
    secret = (folder / "data/sample/001.in").read_text()
    assert (folder / "data/sample/001.interaction").read_text() == f"<{secret}>{secret}"
    assert fxx("audit", folder, "--json").json["mismatches"] == []
    assert fxx("shrink", wrong, folder, "--json").json["input"] == "21\n"
    marks = fxx("grade", wrong.parent, folder, "--json", "--html", tmp_path / "m.html").json
    assert [mark["verdict"] for mark in marks["submissions"]] == ["AC", "WA"]
    assert marks["submissions"][1]["transcript"][1] == {"from": "solution", "text": "20"}
    assert "solution:   20" in (tmp_path / "m.html").read_text()


@pytest.mark.parametrize("piece", [b"12345\n", b"12345\n" * 9000, b"x" * 60_000])
def test_a_long_transcript_keeps_both_ends_and_stays_small(piece):
    transcript = relay._Transcript()
    transcript.add(relay.INTERACTOR, b"first\n")
    for _ in range(2**20 // len(piece)):
        transcript.add(relay.SOLUTION, piece)
    transcript.add(relay.INTERACTOR, b"last\n")
    turns = transcripts.turns(text := transcript.finished())
    assert (turns[0], turns[-1]) == (("interactor", "first"), ("interactor", "last"))
    assert len(text) < 2**18 and {who for who, _ in turns[1:-1]} == {"solution", None}
    assert len(transcripts.abridged_dialogue(text)) <= 21


def test_an_interactor_may_end_the_input_before_it_reads_the_answer(judged, save):
    interactor = save("i.py", PROGRAM.format(0, 1, "import os\nos.close(1)"))
    solution = "import sys\nprint(sys.stdin.read().strip())"
    assert judged(solution, "--interactor", interactor).json["verdict"] == "AC"
