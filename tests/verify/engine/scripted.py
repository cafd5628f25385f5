"""A judge whose runs are made up, so that judging is tested with no process and no clock."""

from dataclasses import replace

from verify.engine.oracle import Mismatch
from verify.engine.trials import Judge
from verify.running.model import MIB, Limits, Program, Run

LIMITS = Limits(cpu_seconds=1, memory_bytes=100 * MIB, output_bytes=20)
PROGRAM = Program("plain", [], LIMITS)
SANITIZED = replace(PROGRAM, name="sanitized", sanitized=True)
_RIGHT = Run(
    exit_code=0,
    stopped=False,
    cpu_seconds=0,
    peak_bytes=0,
    stdout=b"ok",
    stderr=b"",
    read_input=True,
)


def ran(**changes):
    return replace(_RIGHT, **changes)


class Numbers:
    """The input is a number, and the answer is `ok`."""

    text = str

    def expected(self, given):
        return b"ok"

    def objection(self, given):
        return None

    def award(self, given, expected, actual):
        return None

    def compare(self, given, expected, actual):
        if expected != actual:
            return Mismatch([f"{given}: {actual.decode()} is not {expected.decode()}"])
        return None


class ScriptedPool:
    def __init__(self, script):
        self._script = script
        self.jobs = []

    def map(self, jobs):
        for label, job in jobs:
            self.jobs.append(job)
            yield label, self._script(int(job.stdin), job.program)

    def cancel(self):
        pass


def judge_of(script, problem=None):
    return Judge(problem or Numbers(), ScriptedPool(script))
