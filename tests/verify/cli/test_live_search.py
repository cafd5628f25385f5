"""The deadline of --seconds, the live display, and Ctrl-C."""

import json
import os
import pty
import select
import signal
import subprocess
import time

import pytest

from verify.engine import runner

PROBLEM = """def make_input(draw):
    n = draw.integer(1, 300)
    return f"{n}\\n" + " ".join(map(str, draw.integers(n, 1, 10**9))) + "\\n"
def solve(input):
    return sum(map(int, input.split()[1:]))
"""
READ = "n, *a = map(int, open(0).read().split())\n"
# After its first wrong answer it always sleeps, which leaves time to interrupt the shrinking.
SLOW_TO_SHRINK = READ + "import os, time\nif os.path.exists({0!r}): time.sleep(0.1)\n"
SLOW_TO_SHRINK += "if n > 5: open({0!r}, 'w')\nprint(sum(a[:5]))"


@pytest.fixture(autouse=True)
def problem(save):
    save("problem.py", PROBLEM)


@pytest.fixture
def clock(monkeypatch):
    """Make the search's clock advance by 0.01 s for each test, and stand still otherwise."""
    monkeypatch.setattr(runner.SearchRunner, "elapsed", property(lambda r: r.result.tests / 100))


@pytest.mark.slow
@pytest.mark.parametrize(("seconds", "code", "tests"), [(0.3, 3, 30), (1.5, 0, 150)])
def test_a_deadline_ends_the_search_and_a_pass_needs_enough_tests(
    fxx, save, clock, seconds, code, tests
):
    done = fxx("stress", save("a.py", READ + "print(sum(a))"), "--seconds", seconds, "--json")
    assert done.code == code and tests <= done.json["files"] <= tests + 2
    assert ("deadline cut the search short" in " ".join(done.json["notes"])) == (code == 0)


def test_stored_tests_that_miss_the_deadline_leave_the_result_undecided(fxx, save, clock):
    for number in range(5):
        save(f"samples/{number}.in", f"1\n{number + 1}\n")
    done = fxx("stress", save("a.py", READ + "print(sum(a))"), "--seconds", 0.02)
    assert done.code == 3 and "before all the stored tests" in done.out
    assert "It passed" not in done.out


@pytest.fixture
def on_a_terminal(script, tmp_path):
    """Run fxx until the terminal shows `awaited`, press Ctrl-C, and return the code and text."""

    def run(awaited, *args, stdout=None, **environment):
        screen, terminal = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
        command = [script, "stress", "a.py", *args]
        with subprocess.Popen(
            command, cwd=tmp_path, stdout=stdout or terminal, stderr=terminal, env=environment
        ) as process:
            shown, deadline, is_sent = b"", time.monotonic() + 120, False
            while select.select([screen], [], [], 0.1)[0] or process.poll() is None:
                shown += os.read(screen, 2**16) if select.select([screen], [], [], 0)[0] else b""
                if not is_sent and (awaited in shown or time.monotonic() > deadline):
                    process.send_signal(signal.SIGINT)
                    is_sent = True
            printed = process.stdout.read() if process.stdout else b""
        os.close(screen)
        os.close(terminal)
        assert awaited in shown
        return process.returncode, shown.decode(), printed

    return run


@pytest.mark.slow
def test_an_endless_search_shows_its_counts_and_ends_at_ctrl_c(on_a_terminal, save):
    save("a.py", READ + "print(sum(a))")
    code, shown, _ = on_a_terminal(b" a second", "--seconds", "inf")
    assert code == 130 and " compared, " in shown and " tokens, " in shown
    assert "\x1b[33mUNDECIDED\x1b[0m: no fault was found, but the search was interrupted" in shown


@pytest.mark.slow
def test_ctrl_c_keeps_and_saves_the_failure_that_is_on_the_screen(on_a_terminal, save, tmp_path):
    save("a.py", SLOW_TO_SHRINK.format(str(tmp_path / "failed")))
    options = "--save", "failing", "--json"
    code, shown, printed = on_a_terminal(
        b"on this input", *options, stdout=subprocess.PIPE, NO_COLOR="1"
    )
    report = json.loads(printed)
    assert (code, report["verdict"]) == (1, "WA") and "interrupted" in report["notes"][-1]
    assert (tmp_path / "failing/1.in").read_text() == report["input"]
    assert "\x1b[31m" not in shown
