"""Test programs that hang, crash, flood their output or leave processes behind."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import replace

import pytest

from tests.programs import right_cpp
from verify.errors import Undecided
from verify.running.build import from_command, from_file
from verify.running.model import MIB, Job, Limits
from verify.running.pool import Pool

pytestmark = pytest.mark.needs("g++")

FLOOD = "static char text[4096]; for (int i = 0; i < {}; i++) write({}, text, sizeof text);"
TOUCH = """volatile char *p = (char *) malloc(100 << 20);
for (int i = 0; i < 100 << 20; i += 4096) p[i] = 1;
free((void *) p);"""
RECURSE = """int depth(int n) {
    volatile int pad[4] = {n};
    int below = n ? depth(n - 1) : 0;
    return below + pad[0] % 2;
}"""
FREOPEN = 'freopen("in.txt", "r", stdin); freopen("out.txt", "w", stdout);'


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def wait_until(condition):
    deadline = time.monotonic() + 15
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(
    ("verdict", "message", "parts"),
    [
        ("TLE", "sleeps or waits", {"before": "sleep(15);"}),
        ("TLE", "ms of CPU time; the limit", {"before": "for (volatile int i = 0;;) i = 1;"}),
        ("OLE", "debug text", {"before": FLOOD.format(10**4, 1)}),
        ("AC", "", {"before": FLOOD.format(2000, 2)}),
        ("WA", "no output", {"before": "return 0;"}),
        ("WA", "debug text on stdout", {"each": 'printf("x = %d\\n", x);'}),
        ("WA", r"\xff\x1b[2J", {"before": r'puts("\xff\x1b[2J 3"); return 0;'}),
        ("RE", "SIGSEGV", {"before": "*(volatile int *) 8 = 1;"}),
        ("RE", r"last\x1b[0m", {"after": r'fputs("last\x1b[0m", stderr); return 3;'}),
        ("MLE", "the limit is 64 MB", {"before": TOUCH}),
        ("AC", "", {"top": RECURSE, "before": "if (depth(1000000) != 500000) return 1;"}),
        ("WA", "calls freopen", {"before": FREOPEN}),
        ("AC", "", {"before": f"\n#ifndef ONLINE_JUDGE\n{FREOPEN}\n#endif\n"}),
    ],
)
def test_verdicts(judged, scratch, verdict, message, parts):
    # Only the TLE cases get a tight time limit, since touching 100 MB is slow on a busy machine.
    result = judged("a.cpp", right_cpp(**parts), "--time-limit", 200 if verdict == "TLE" else 9000)
    assert result.out.split()[:2] == ["1.in", verdict]
    assert result.code == (verdict != "AC")
    assert message in result.out
    assert "\x1b" not in result.out
    assert not list(scratch.iterdir())


def test_an_empty_program_is_not_charged_for_fxxs_memory(judged):
    assert judged("a.c", "int main() {}", "--json").json["tests"][0]["memory_kb"] < 16 * 1024


def test_a_large_input_is_not_charged_to_the_program():
    limits = Limits(1.5, 64 * MIB)
    job = Job(
        from_command("cat", limits), b"1 " * (10 * MIB), replace(limits, output_bytes=30 * MIB)
    )
    with Pool(1) as pool:
        for _, run in pool.map([(1, job), (2, job)]):
            assert run.stdout == job.stdin
            assert run.peak_bytes < 16 * MIB


@pytest.mark.slow
@pytest.mark.parametrize("escape", ["", "setsid();"])
def test_a_child_left_running_is_ended(judged, tmp_path, escape):
    source = right_cpp(
        before=f"""int child = fork();
        if (!child) {{ {escape} sleep(15); _exit(0); }}
        usleep(20000);
        fprintf(fopen("{tmp_path}/pid", "w"), "%d", child);"""
    )
    assert judged("a.cpp", source).code == 0
    assert not is_running(int((tmp_path / "pid").read_text()))


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_fxx_leaves_nothing_behind(script, scratch, tmp_path, stop):
    pid = tmp_path / "pid"
    program = f"touch \"$TMPDIR/junk\"; echo $$ > '{pid}'; exec sleep 15"
    command = [script, "stress", "--jobs", "1", "--time-limit", "60000", "--cmd", program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as fxx:
        assert wait_until(lambda: pid.exists() and pid.read_text())
        fxx.send_signal(stop)
        assert fxx.communicate(timeout=10)[0][:9] == (
            b"" if stop == signal.SIGKILL else b"UNDECIDED"
        )
    assert fxx.returncode == (-stop if stop == signal.SIGKILL else 130)
    assert not is_running(int(pid.read_text()))
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("forever", ["for (volatile int i = 0;;) i = 1;", "sleep(15);"])
@pytest.mark.slow
def test_a_program_is_killed_at_its_time_limit(save, forever):
    program = from_file(save("a.cpp", right_cpp(before=forever)), Limits(0.1, 64 * MIB))
    with Pool(1) as pool:
        ((_, run),) = pool.map([(None, Job(program, b"1 9 2 1", program.limits))])
    assert (run.stopped, run.exit_code, run.stdout) == (True, -signal.SIGKILL, b"")
    assert run.cpu_seconds < 0.5


@pytest.mark.parametrize(("unshared", "verdict"), [(True, "MLE"), (False, "AC")])
@pytest.mark.slow
def test_forked_processes_are_charged_together_but_shared_pages_once(judged, unshared, verdict):
    touch = (
        "static volatile char big[30 << 20]; for (int i = 0; i < 30 << 20; i += 4096) big[i] = 1;"
    )
    forks = "bool child = !fork() || !fork();"
    wait = "sleep(2); if (child) _exit(0);"
    source = right_cpp(before=(forks + touch if unshared else touch + forks) + wait)
    assert judged("a.cpp", source, "--time-limit", 9000, "--json").json["verdict"] == verdict


@pytest.fixture
def crowded_core():
    """Make this process and its children share one core with eight busy loops."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    spin = [sys.executable, "-S", "-c", "import signal\nsignal.alarm(120)\nwhile True: pass"]
    # Linux divides a core equally among sessions, so each loop needs its own session.
    loops = [subprocess.Popen(spin, start_new_session=True) for _ in range(8)]
    yield
    for loop in loops:
        loop.kill()
        loop.wait()
    os.sched_setaffinity(0, cores)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
@pytest.mark.slow
def test_waiting_for_a_core_is_no_tle(save, request, monkeypatch):
    source = right_cpp(top="#include <ctime>", before="while (clock() < 250000);")
    program = from_file(save("a.cpp", source), Limits(0.3, 64 * MIB))
    request.getfixturevalue("crowded_core")
    job = Job(program, b"1 9 2 1", program.limits)
    with Pool(1) as pool:
        ((_, run),) = pool.map([(None, job)])
        assert (run.stopped, run.stdout) == (False, b"4\n")
        monkeypatch.setattr("verify.running.pool._PATIENCE", 0.1)
        with pytest.raises(Undecided):
            list(pool.map([(None, job)]))


def test_a_run_that_is_given_up_is_undecided(judged, monkeypatch):
    monkeypatch.setattr("verify.running.pool._PATIENCE", 0.001)
    result = judged("a.cpp", right_cpp(before="sleep(15);"))
    assert (result.code, result.out, "undecided" in result.err) == (3, "", True)


def test_an_interrupt_ends_the_compilers_of_an_audit(script, save, tmp_path):
    save("data/1.in", "1\n9 2 1\n")
    compiler = save("cxx", f"#!/bin/sh\necho $$ >> '{tmp_path}/pids'\nexec sleep 60")
    compiler.chmod(0o755)
    command, pids = [script, "audit", tmp_path / "data"], tmp_path / "pids"
    with subprocess.Popen(command, env={**os.environ, "CXX": str(compiler)}) as fxx:
        assert wait_until(pids.exists)
        fxx.send_signal(signal.SIGINT)
        assert fxx.wait(30) == 130
    assert not any(is_running(int(pid)) for pid in pids.read_text().split())
