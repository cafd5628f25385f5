"""Add a counterexample for each solution that the tests let through."""

from collections.abc import Sequence

from verify.engine.problem import Input, Problem
from verify.engine.search import counterexample
from verify.engine.trials import Judge, kills
from verify.jobs.g_results import Opponent
from verify.running.model import Program
from verify.running.pool import Pool
from verify.running.verdicts import Verdict
from verify.threads import Progress


class Opponents:
    def __init__(self, programs: Sequence[Program], seed: int, progress: Progress) -> None:
        self._programs, self._seed, self._progress = programs, seed, progress
        self._tests_before = 0
        self.results = [Opponent(program.name) for program in programs]

    def answer(self, problem: Problem[Input], tests: Sequence[Input]) -> list[tuple[str, Input]]:
        """The tests to add to one subtask, with their purposes. Subtasks come in order."""
        added: list[tuple[str, Input]] = []
        with Pool() as pool:
            judge = Judge(problem, pool)
            for index, program in enumerate(self._programs):
                inputs = [*tests, *(given for _, given in added)]
                (row,) = kills(judge, [program], inputs, self._progress)
                first = self._tests_before + 1
                if killers := [n for n, verdict in enumerate(row, first) if verdict != Verdict.AC]:
                    if not self.results[index].killed_by:
                        self.results[index] = Opponent(program.name, killers[0])
                elif trial := counterexample(judge, program, 10, self._seed, self._progress):
                    added.append((f"gives {program.name} {trial.verdict.value}", trial.input))
                    self.results[index] = Opponent(program.name, first + len(inputs), True)
        self._tests_before += len(tests) + len(added)
        return added
