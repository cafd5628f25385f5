"""Stress-test a solution: search for inputs that it fails, then confirm and shrink the failures.

A borderline failure is only narrowly over a time or memory limit. A faint failure is a wrong
answer that looks like a rounding error. The search goes on after both, to find a clearer failure.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from math import inf

from verify.engine.diagnose import Diagnoser, failure_note, interrupted
from verify.engine.distinct import DistinctFaults
from verify.engine.oracle import Input
from verify.engine.problem import Problem
from verify.engine.runner import SearchOptions, SearchRunner
from verify.engine.tally import Stress
from verify.engine.trials import (
    Finding,
    Judge,
    Task,
    Trial,
    generous,
    is_borderline,
    share_of_limit,
)
from verify.errors import Undecided
from verify.running.model import Program
from verify.running.pool import Pool
from verify.running.verdicts import Verdict

# A search of this many seconds runs the minimum number of tests and no more.
MINIMUM_ONLY = 1e-9
# Once a TLE has been found, later runs are stopped after this many seconds.
_KNOWN_SLOW_SECONDS = 0.2
# After this many faint failures, or this much CPU time on them, the largest error is reported.
_FAINT_FAILURES, _FAINT_SECONDS = 20, 2


def stress(
    problem: Problem[Input],
    pool: Pool,
    builds: Sequence[Program],
    options: SearchOptions,
    stored: Iterable[Input] = (),
    on_step: Callable[[Finding[Input]], None] | None = None,
) -> Stress[Input]:
    """Search for faults in the builds of one solution, starting with the `stored` inputs.

    `on_step` receives each failure as soon as it is certain, and again whenever it gets smaller.
    If `on_step` is given, Ctrl-C ends the search with a result that `is_interrupted`.
    """
    plain, judge = builds[0], Judge(problem.oracle, pool)  # The plain build has no sanitizers.
    search = problem.search(options.seed, options.effort)
    runner = SearchRunner(judge, search, builds, options, problem.budgets)
    result, full_ceiling = runner.result, generous(plain.limits)
    # The failure that is being shrunk, by the number of findings that came before it.
    unfinished: dict[int, Finding[Input]] = {}

    def keep(best: Finding[Input]) -> None:
        unfinished[len(result.findings)] = best
        if on_step:
            on_step(best)

    seconds = options.seconds if options.is_deadline and options.seconds < inf else None
    diagnoser = Diagnoser(
        problem, judge, plain, options.progress, options.shrink_share, seconds, keep
    )
    distinct = DistinctFaults(diagnoser, search, result.findings)

    def clear_failures() -> Iterator[Trial[Input]]:
        """Yield the failures. Of the faint or borderline ones, yield only the worst."""
        borderline: list[Trial[Input]] = []
        faint: list[Trial[Input]] = []
        for trial in runner.failures(stored, problem.stages):
            if trial.verdict is Verdict.TLE and distinct.has(Verdict.TLE):
                continue
            if trial.verdict is Verdict.TLE and runner.ceiling != full_ceiling:
                runner.ceiling = full_ceiling
                if finding := diagnoser.far_too_slow(trial):
                    result.findings.append(finding)
                else:
                    (trial,) = judge.attempt([Task(plain, trial.input, full_ceiling)])
                    result.unconfirmed += not trial.failed
            if is_borderline(trial):
                borderline = [max([*borderline, trial], key=share_of_limit)]
            elif trial.failed:
                faint.append(trial)
                if trial.verdict is Verdict.WA and not result.findings:
                    keep(Finding(max(faint, key=lambda failure: failure.clarity), []))
                is_slow = sum(failure.run.cpu_seconds for failure in faint) > _FAINT_SECONDS
                if trial.clarity >= 1 or len(faint) == _FAINT_FAILURES or is_slow:
                    yield max(faint, key=lambda failure: failure.clarity)
                    faint.clear()
        yield from sorted(faint, key=lambda failure: failure.clarity)[-1:] + borderline

    try:
        for trial in clear_failures():
            if not result.findings:
                finding = diagnoser.diagnose(trial)
                result.findings += [finding] if finding else []
                result.unconfirmed += finding is None
            if result.findings and not options.finds_all:
                break
            if result.findings:
                distinct.add_from(trial)
            if distinct.has(Verdict.TLE):
                short = plain.cut_short(_KNOWN_SLOW_SECONDS)
                runner.ceiling = replace(full_ceiling, cpu_seconds=short.cpu_seconds)
        pool.cancel()
    except KeyboardInterrupt:
        if not on_step:
            raise
        result.is_interrupted = True
        if best := unfinished.get(len(result.findings)):
            result.findings.append(interrupted(best))
        else:
            runner.update_result()
        return result
    if runner.generator_failure and not result.findings:
        raise runner.generator_failure
    if runner.generator_failure:
        result.findings[0].notes.append(failure_note(runner.generator_failure))
    return result


def counterexample(
    problem: Problem[Input], pool: Pool, program: Program, options: SearchOptions
) -> Trial[Input] | None:
    """Return a failing trial for use in judge data, or None. It is shrunk only briefly."""
    result = stress(problem, pool, [program], replace(options, shrink_share=0.1))
    if result.doubt:
        raise Undecided(f"the stress test of {program.name} is undecided: {result.doubt}")
    return result.finding.as_on_a_judge if result.finding else None
