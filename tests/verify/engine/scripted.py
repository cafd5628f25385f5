"""Provide a judge with scripted runs, so that judging is tested with no process and no clock."""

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
    """Return a successful run, with the given fields changed."""
    return replace(_RIGHT, **changes)


class Numbers:
    """An oracle whose inputs are numbers, and whose answer is always `ok`."""

    text = str

    def expected(self, number):
        return b"ok"

    def partner(self, number, expected):
        return None

    def dispute(self, number):
        return None

    def is_edited(self, number):
        return False

    def objection(self, number):
        return None

    def award(self, number, expected, actual):
        return None

    def compare(self, number, expected, actual):
        if expected != actual:
            return Mismatch([f"{number}: {actual.decode()} is not {expected.decode()}"])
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
    """Return a judge that gets each run by calling `script(number, program)`."""
    return Judge(problem or Numbers(), ScriptedPool(script))
