import os
import pty
import re
import signal
import subprocess
import sys
import time

import pytest

from verify import __version__

COMMANDS = ["new", "stress", "shrink", "judge", "grade", "generate", "audit"]
COMMANDS += ["solve", "explain", "certify", "prove", "crosscheck"]


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
def test_help_and_version(fxx, command):
    assert re.search("examples?:\n  .*fxx", fxx(*command, "--help").out)
    assert fxx(*command, "--version").out == f"fxx {__version__}\n"


@pytest.mark.parametrize(
    "args",
    [
        "",
        "nonsense",
        "certify 9 2",
        "certify 9 2 x",
        "prove networkx",
        "explain 7 2 0",
        "crosscheck --seconds nan",
        "crosscheck --seed -1",
        "stress",
        "stress a.py --cmd true",
        "stress a.py --jobs 0",
        "judge .",
        "generate x --files 0",
    ],
)
def test_bad_usage_exits_2(fxx, args):
    result = fxx(*args.split())
    assert (result.code, result.out) == (2, "")
    assert result.err
    assert "Traceback" not in result.err


@pytest.mark.parametrize(
    "args", ["stress a", "grade a b", "judge a b", "audit a", "generate a --against b"]
)
def test_windows_users_are_told_to_use_wsl(fxx, monkeypatch, args):
    monkeypatch.setattr("verify.running.system.IS_SUPPORTED", False)
    result = fxx(*args.split())
    assert result.code == 2
    assert "WSL" in result.err


def test_a_closed_pipe_ends_quietly(script):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [script, "solve"], input=b"1 9 2 1", stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_an_interrupt_inside_a_destructor_still_ends_quietly(heeds_sigint):
    code = """import signal, sys, time
from verify.cli import main
class Dying:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
main._dispatch = lambda *_: [Dying().__class__, time.sleep(0.5), time.sleep(10)]
sys.exit(main.main([]))"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_a_terminal_gets_a_progress_bar_and_ctrl_c_ends_quietly(script):
    screen, terminal = pty.openpty()
    command = [script, "crosscheck", "--seconds", "20"]
    environment = {**os.environ, "NO_COLOR": "1", "TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as fxx:
        shown, deadline = b"", time.monotonic() + 20
        while b"cross-checking" not in shown and time.monotonic() < deadline:
            shown += os.read(screen, 4096)
        fxx.send_signal(signal.SIGINT)
        assert (fxx.wait(), fxx.stdout.read()) == (130, b"")
    shown += os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)
    assert b"cross-checking" in shown
    assert b"Traceback" not in shown
    assert b"\x1b[3" not in shown
