from dataclasses import replace

import pytest

from tests.verify.engine.scripted import LIMITS, PROGRAM, SANITIZED, ran
from verify.running.model import MIB
from verify.running.verdicts import Verdict, symptoms, verdict_of

# For breach verdict, in order of precedence, the smallest change to a run that earns it.
BREACHES = {
    "OLE": {"stdout": b"x" * 21},
    "MLE": {"peak_bytes": 100 * MIB + 1},
    "TLE": {"cpu_seconds": 1.001},
    "RE": {"exit_code": 1},
    "WA": {},
}


@pytest.mark.parametrize("first", range(len(BREACHES)))
def test_the_first_broken_rule_decides(first):
    changes = {k: v for breach in list(BREACHES.values())[first:] for k, v in breach.items()}
    assert verdict_of(ran(**changes), LIMITS, False).value == list(BREACHES)[first]


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"stdout": b"x" * 20, "peak_bytes": 100 * MIB, "cpu_seconds": 1}, "AC"),
        ({"stopped": True, "exit_code": -9}, "TLE"),
        ({"exit_code": -11}, "RE"),
        ({"exit_code": -6, "stderr": b"what():  std::bad_alloc"}, "MLE"),
        ({"exit_code": 1, "stderr": b"java.lang.OutOfMemoryError: Java heap space"}, "MLE"),
        ({"stderr": b"caught MemoryError"}, "AC"),
    ],
)
def test_with_the_right_output(changes, verdict):
    assert verdict_of(ran(**changes), LIMITS, True).value == verdict


@pytest.mark.parametrize(
    ("verdict", "changes", "message"),
    [
        ("MLE", {"peak_bytes": 100 * MIB}, "An allocation failed; the limit is 100 MB."),
        ("MLE", {"peak_bytes": 120 * MIB}, "It used 120 MB; the limit is 100 MB."),
        ("TLE", {"cpu_seconds": 2, "stopped": True}, "stopped after using 2000 ms of CPU time; "),
        ("TLE", {"cpu_seconds": 1.5}, "It used 1500 ms of CPU time; the limit is 1000 ms."),
        ("TLE", {"cpu_seconds": 1, "stopped": True}, "after 3.0 s, with only 1000 ms of CPU"),
        ("RE", {"exit_code": -11}, "killed by SIGSEGV"),
        ("RE", {"exit_code": 139, "stderr": b"Assertion failed"}, "exited with code 139."),
        ("OLE", {}, "printed over 0 MB"),
    ],
)
def test_symptoms(verdict, changes, message):
    (note,) = symptoms(Verdict(verdict), ran(**changes), PROGRAM)
    assert message in note


def test_a_shell_passes_on_its_childs_signal():
    shell = replace(PROGRAM, via_shell=True)
    notes = {code: symptoms(Verdict.RE, ran(exit_code=code), shell)[0] for code in (-9, 3, 129)}
    assert ("SIGKILL" in notes[-9], "code 3" in notes[3], "SIGHUP" in notes[129]) == (True,) * 3


def test_a_sanitizers_first_finding_is_quoted():
    run = ran(exit_code=1, stderr=b"\xff\na.c:3: runtime error: one\na.c:4: runtime error: two")
    assert symptoms(Verdict.RE, run, SANITIZED)[1:] == ["A build with sanitizers stops: one."]
