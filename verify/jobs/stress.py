"""Stress-test one solution: run its last counterexample, search, and explain what is found."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic

from verify.engine.memory import LastFailure
from verify.engine.oracle import Input
from verify.engine.problem import Problem
from verify.engine.runner import SearchOptions
from verify.engine.search import stress
from verify.engine.stored import LoadedTest
from verify.engine.tally import Stress
from verify.engine.trials import Finding, Judge, mark
from verify.errors import Undecided
from verify.running.model import Program
from verify.running.verdicts import Verdict


@dataclass(frozen=True)
class StressJob(Generic[Input]):
    problem: Problem[Input]
    judge: Judge[Input]
    builds: Sequence[Program]
    last: LastFailure[Input]

    def recheck(self) -> tuple[Input, Verdict] | None:
        """Run the solution's last counterexample, if there is one, and return its verdict."""
        if (test := self.last.load()) is None or self.problem.oracle.objection(test):
            return None
        (trial,) = mark(self.judge, self.builds, [LoadedTest(test, None)])
        return test, trial.verdict

    def run(
        self,
        options: SearchOptions,
        first: Iterable[Input],
        afterwards: Sequence[Input],
        on_step: Callable[[Finding[Input]], None],
    ) -> Stress[Input]:
        """Search, starting with the inputs `first`. If nothing fails, also try `afterwards`.

        If the result `is_interrupted`, the caller must not use the judge again.
        """
        result = stress(self.problem, self.judge.pool, self.builds, options, first, on_step)
        if afterwards and not (result.findings or result.is_interrupted):
            return self.run(options, afterwards, (), on_step)
        result.findings = _certain(result.findings)
        if finding := result.finding:
            self.last.store((finding.original or finding.as_on_a_judge).input)
        try:
            if not result.is_interrupted:
                options.progress("finding the reason", 0)
                result.findings = self.problem.reporter.explain(self.judge, result.findings)
        except KeyboardInterrupt:
            result.is_interrupted = True
        return result


def _certain(findings: list[Finding[Input]]) -> list[Finding[Input]]:
    """Drop each TLE that the real judge may not give. Raise Undecided if that drops them all."""
    certain = [finding for finding in findings if not finding.trial.is_perhaps_too_slow]
    if findings and not certain:
        limits = findings[0].trial.program.limits
        slow = f"the solution takes over {limits.milliseconds} ms on an input"
        raise Undecided(f"undecided: {slow}, but {limits.time_doubt}")
    return certain
