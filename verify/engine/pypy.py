"""Say whether a Python program that is too slow would pass under PyPy, which many judges have."""

from collections.abc import Iterable

from verify.engine.oracle import Input
from verify.engine.stored import LoadedTest
from verify.engine.trials import Judge, Trial, mark
from verify.errors import CannotRun, Undecided
from verify.running.languages import python
from verify.running.verdicts import Verdict


def pypy_notes(
    judge: Judge[Input], failure: Trial[Input], tests: Iterable[LoadedTest[Input]], label: str
) -> list[str]:
    """Rerun the failed tests with PyPy, and return a note that refers to them as `label`."""
    if failure.verdict is not Verdict.TLE or not failure.program.for_pypy:
        return []
    if failure.run.dialogue and failure.run.dialogue.is_stuck:
        return []
    slowest = 0.0
    try:
        if not python.is_pypy((program := failure.program.for_pypy()).argv[0]):
            return [f"To see whether PyPy is fast enough, install it: {python.INSTALL_PYPY}."]
        for trial in mark(judge, [program], tests):
            if trial.verdict is not Verdict.AC:
                return [f"With PyPy it gets {trial.verdict.value} on {label}."]
            slowest = max(slowest, trial.run.cpu_seconds)
    except (CannotRun, Undecided) as error:
        return [f"It could not be tried with PyPy: {str(error).splitlines()[0]}"]
    advice = "if your judge has PyPy, pass --python pypy3"
    return [f"With PyPy it passes {label}, in {slowest * 1000:.0f} ms: {advice}."]
