"""Search for inputs that a solution fails, and turn them into findings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from verify.engine.diagnose import SHRINK_RUNS, Diagnoser, DistinctFaults, failure_note
from verify.engine.problem import Effort, Input
from verify.engine.rounds import Rounds
from verify.engine.tally import Stress
from verify.engine.trials import Judge, Task, Trial, generous, is_borderline, share_of_limit
from verify.errors import Undecided
from verify.running.model import Program
from verify.running.threads import Progress, silent
from verify.running.verdicts import Verdict

DEFAULT_SECONDS = 10
# As a time to search, this leaves just the core.
CORE_ONLY = 1e-9
# Once a solution is known to be too slow, the search waits only so long for each run.
_KNOWN_SLOW_SECONDS = 0.2
# Of wrong answers that look like rounding, the clearest of so many or of so long is taken.
_FAINT_FAILURES, _FAINT_SECONDS = 20, 2


def stress(
    judge: Judge[Input],
    builds: Sequence[Program],
    seconds: float = DEFAULT_SECONDS,
    seed: int = 0,
    shrink_runs: int = SHRINK_RUNS,
    progress: Progress = silent,
    every: bool = False,
    effort: Effort = Effort.FULL,
    tests: Iterable[Input] = (),
) -> Stress[Input]:
    """Try the builds of a solution, the plain one first, to the first fault or for every one."""
    plain, search = builds[0], judge.problem.search(seed, effort)
    rounds = Rounds(judge, search, builds, seconds, seed, progress, tests, effort)
    diagnoser = Diagnoser(judge, plain, rounds.batch_runner, shrink_runs, progress)
    result, full = rounds.result, generous(plain.limits)
    distinct = DistinctFaults(diagnoser, search, result.findings)

    def clear_failures() -> Iterator[Trial[Input]]:
        """And at the end, the worst of those that were only just over a limit."""
        borderline: list[Trial[Input]] = []
        faint: list[Trial[Input]] = []
        for trial in rounds.failures():
            if trial.verdict is Verdict.TLE and distinct.has(Verdict.TLE):
                continue
            if trial.verdict is Verdict.TLE and rounds.ceiling != full:
                rounds.ceiling = full
                if finding := diagnoser.far_too_slow(trial):
                    result.findings.append(finding)
                else:
                    (trial,) = judge.attempt([Task(plain, trial.input, full)])
                    result.unconfirmed += not trial.failed
            if is_borderline(trial):
                borderline = [max([*borderline, trial], key=share_of_limit)]
            elif trial.failed:
                faint.append(trial)
                is_slow = sum(each.run.cpu_seconds for each in faint) > _FAINT_SECONDS
                if trial.clarity >= 1 or len(faint) == _FAINT_FAILURES or is_slow:
                    yield max(faint, key=lambda each: each.clarity)
                    faint.clear()
        yield from sorted(faint, key=lambda each: each.clarity)[-1:] + borderline

    for trial in clear_failures():
        if not result.findings:
            finding = diagnoser.diagnose(trial)
            result.findings += [finding] if finding else []
            result.unconfirmed += finding is None
        if result.findings and not every:
            break
        if result.findings:
            distinct.add_from(trial)
        if distinct.has(Verdict.TLE):
            short = plain.cut_short(_KNOWN_SLOW_SECONDS)
            rounds.ceiling = replace(full, cpu_seconds=short.cpu_seconds)
    judge.pool.cancel()
    if rounds.generator_failure and not result.findings:
        raise rounds.generator_failure
    if rounds.generator_failure:
        result.findings[0].notes.append(failure_note(rounds.generator_failure))
    return result


def counterexample(
    judge: Judge[Input], program: Program, seconds: float, seed: int, progress: Progress
) -> Trial[Input] | None:
    """For judge data, where it need not be the smallest, and so gets a tenth of the shrinking."""
    result = stress(judge, [program], seconds, seed, SHRINK_RUNS // 10, progress)
    if result.doubt:
        raise Undecided(f"the stress test of {program.name} is undecided: {result.doubt}")
    return result.finding.as_on_a_judge if result.finding else None
