"""Explain a solution's failures on HDU 5945, and merge the failures that show the same fault.

A finding is a confirmed, shrunk failure. Its notes can say that state is left between cases, which
cases fail in a survey (a run on many cases), how the time grows, and which wrong solution in fxx's
collection, the zoo, makes the same mistake. survey.py defines the regions of the input.
"""

import json
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from math import log
from pathlib import Path

from fast.intervals import fewest_moves
from reference.judge_format import LENIENT_MAX_VALUE
from reference.problem import Case, File, objection
from verify import tokens, zoo
from verify.engine import trials
from verify.engine.sanitizers import sanitized_build, sanitized_crash
from verify.engine.trials import Finding, Judge, Task, Trial
from verify.errors import Undecided
from verify.hdu5945 import survey
from verify.hdu5945.batches import MINIMAL_X
from verify.hdu5945.bounds import Bounds
from verify.running.verdicts import Verdict, crash_note, stack_note
from verify.text import OUTPUT_START

_RUNS = 160  # The budget of runs for one survey.
# Similar findings count as one fault if their regions' failure rates are within this factor.
_RATE_FACTOR = 5
_MOST = 0.6  # A solution to another problem still gets some cases right by chance.
_ANOTHER_PROBLEM = (
    "Is it a solution to another problem than HDU 5945? Then write a problem.py beside it, "
    "or see --problem in --help."
)


def explained(
    judge: Judge[File], bounds: Bounds, findings: Sequence[Finding[File]]
) -> list[Finding[File]]:
    """Return one finding for each different fault, with notes that explain the fault."""
    distinct = _distinct(findings, [_survey(judge, bounds, finding) for finding in findings])
    results = []
    for finding, answers in distinct:
        notes = [*_state_between_cases(judge, bounds, finding), *finding.notes]
        notes += _reasons(judge, finding, answers, len(distinct) == 1)
        results.append(replace(finding, notes=notes, mistake=_signature(finding, answers)))
    return results


def _state_between_cases(judge: Judge[File], bounds: Bounds, finding: Finding[File]) -> list[str]:
    trial, test = finding.trial, finding.trial.input
    by_chance = finding.flaky or stack_note(trial.run, trial.program)
    expected = trial.expected or b""
    if not trial.run.exit_code and not tokens.first_difference(expected, trial.run.stdout):
        return []  # The answers are right, so leftover state is not the cause.
    if by_chance or trial.verdict in trials.OVER_A_LIMIT or bounds.cases[:2] != range(1, 3):
        return []
    with suppress(Undecided):  # The fault is reported even if it cannot be explained.
        if len(test) > 1 and judge.passes(trial.program, ((case,) for case in set(test))):
            why = "each of these cases passes alone. Is state left between cases?"
            return _undefined_alone(judge, trial) or [f"It needs an earlier case: {why}"]
        if finding.line:  # The crash, or the undefined behaviour, is the better explanation.
            return []
        if len(test) == 1 and judge.passes(trial.program, [(bounds.fit(Case(3, 2, 1)), *test)]):
            return ["It fails only when the case is alone or first. Is something set up too late?"]
    return []


def _undefined_alone(judge: Judge[File], trial: Trial[File]) -> list[str]:
    """Return a note if a case that passes alone does so by luck, with undefined behaviour."""
    sanitized = sanitized_build(trial.program)
    for case in dict.fromkeys(trial.input):
        if crash := sanitized_crash(judge, sanitized, (case,)):
            cause = " ".join(crash_note(crash.run, crash.program))
            return [f"The case {case} has undefined behaviour even when it is alone. {cause}"]
    return []


def _survey(judge: Judge[File], bounds: Bounds, finding: Finding[File]) -> survey.Answers:
    trial = finding.trial
    is_plain = len(trial.input) == 1 and not (finding.flaky or trial.program.sanitized)
    if not is_plain or trial.verdict not in (Verdict.WA, Verdict.RE):
        return {}
    with suppress(Undecided):
        answers = survey.ask(judge, bounds, trial, [trial.input, *survey.standard()], _RUNS)
        challenges = survey.challenges([*trial.input, *survey.wrong(answers)])
        return {**survey.ask(judge, bounds, trial, challenges, _RUNS // 2), **answers}
    return {}


def _reasons(
    judge: Judge[File], finding: Finding[File], answers: survey.Answers, is_only_fault: bool
) -> list[str]:
    if finding.trial.verdict is Verdict.TLE:
        with suppress(Undecided):
            return time_growth(judge, finding.trial)
    if not is_only_fault:  # The survey mixes the failures of all the faults.
        return []
    fails_most = len(answers) > 1 and len(survey.wrong(answers)) >= _MOST * len(answers)
    cause = _mistake(answers) or [_ANOTHER_PROBLEM] * fails_most
    return survey.failure_pattern(answers, finding.trial.input[0]) + cause


def _signature(finding: Finding[File], answers: survey.Answers) -> Hashable:
    """Return a value that is equal for two solutions that make the same mistake."""
    trial = finding.trial
    if trial.verdict in trials.OVER_A_LIMIT:
        # The size at which a large input exceeds a limit depends on the machine, so leave it out.
        return trial.verdict, trial.input if max(trial.input).x <= MINIMAL_X else ()
    if trial.verdict is not Verdict.WA or finding.flaky:
        return trial.verdict, trial.input
    small = {case: answers[case] for case in survey.standard()[0] if case in answers}
    printed = tuple(trial.run.stdout[:OUTPUT_START].split())
    return trial.verdict, trial.input, printed, fingerprint(survey.wrong(small))


def _mistake(answers: survey.Answers) -> list[str]:
    small, large = survey.standard()
    asked = {case: answers[case] for case in (*small, *large) if case in answers}
    wrong = survey.wrong(asked)
    if not (asked.keys() >= set(small) and (known := recognise(wrong))):
        return []
    return [
        f"Its answers match the zoo's {known.path.name} on all {len(asked):,} cases compared.",
        f"That mistake: {known.summary}",
    ]


def _distinct(
    findings: Sequence[Finding[File]], surveys: Sequence[survey.Answers]
) -> list[tuple[Finding[File], survey.Answers]]:
    """Keep the first finding of each fault. One fault can show in several regions of the input."""
    kept: list[tuple[Finding[File], survey.Answers]] = []
    for finding, answers in zip(findings, surveys, strict=True):
        if not any(_is_same_fault(other, finding, answers) for other, _ in kept):
            kept.append((finding, answers))
    return kept


def _is_same_fault(known: Finding[File], new: Finding[File], answers: survey.Answers) -> bool:
    a, b = known.trial, new.trial
    if known.line or new.line:
        return known.line == new.line
    if (a.verdict, a.run.exit_code, len(a.input)) != (b.verdict, b.run.exit_code, len(b.input)):
        return False
    if _direction(a) != _direction(b):
        return False
    low, high = sorted(_failure_rate(trial, answers) for trial in (a, b))
    is_corner = {survey.region(trial.input[0]) for trial in (a, b)} - set(survey.GENERAL_REGIONS)
    return high <= _RATE_FACTOR * low or not (is_corner or _failure_rate(b, answers) == high)


def _direction(trial: Trial[File]) -> int:
    printed = tokens.integers(trial.run.stdout) if trial.verdict is Verdict.WA else None
    return error_sign(trial.input[0], printed[0] if printed and len(printed) == 1 else None)


def error_sign(case: Case, answer: int | None) -> int:
    """Return 1 if the answer is too high, -1 if it is too low, and 0 if it is right or None."""
    error = 0 if answer is None else answer - fewest_moves(*case)
    return max(-1, min(error, 1))


def _failure_rate(trial: Trial[File], answers: survey.Answers) -> float:
    """Return the share of cases in the trial's region that fail as it does, such as too high."""
    region = survey.region(trial.input[0])
    in_region = {case: answer for case, answer in answers.items() if survey.region(case) == region}
    signs = [error_sign(case, answer) for case, answer in survey.wrong(in_region).items()]
    return signs.count(_direction(trial)) / max(1, len(in_region))


_FACTOR = 3  # To measure how the time depends on a variable, the variable is divided by this.
# A timed run must be long enough to measure, and short enough to repeat several times.
_MIN_SECONDS, _MAX_SECONDS = 0.05, 0.6
_TOLERANCE = 0.3  # A measured exponent may be this far from a whole number.


def time_growth(judge: Judge[File], slow: Trial[File]) -> list[str]:
    """Return a note like "Time grows as X*t", if the timings fit whole powers of X, k and t."""
    program = slow.program
    ceiling = replace(program.limits, cpu_seconds=_MAX_SECONDS + program.start_seconds)

    def seconds(*tests: File) -> list[float | None]:
        trials = judge.attempt(Task(program, test, ceiling) for test in tests)
        return [None if trial.run.exit_code else trial.run.cpu_seconds for trial in trials]

    (startup,) = seconds((Case(1, 1, 1),))
    # Double a small copy of the test until its time is measurable, then lower each variable in
    # turn. Keep t well below X: subtractions stop at 1, so a larger t would blur its exponent.
    test = tuple(case._replace(t=min(case.t, max(3, case.x // 10))) for case in slow.input)
    for shift in range(8, -1, -1):
        base = _scaled(test, [2**-shift] * 3, _FACTOR**2)
        (took,) = seconds(base)
        if startup is None or took is None:
            return []
        if took - startup > max(_MIN_SECONDS, 3 * startup):
            break
    else:
        return []
    lower = [
        _scaled(base, [1 / _FACTOR if i == n else 1 for i in range(3)], _FACTOR) for n in range(3)
    ]
    powers = {}
    for column, lower_took in enumerate(seconds(*lower)):
        if lower_took is None or lower_took <= startup:
            return []
        before, after = (sum(case[column] for case in cases) for cases in (base, lower[column]))
        ratio = (took - startup) / (lower_took - startup)
        powers["Xkt"[column]] = log(ratio, before / after if before > after else _FACTOR)
    if any(abs(power - round(power)) > _TOLERANCE for power in powers.values()):
        return []
    law = _formula({name: round(power) for name, power in powers.items()})
    return [f"Time grows as {law}, measured on smaller inputs like this one."] if law else []


def _scaled(test: File, factors: list[float], floor: int) -> File:
    def scaled(case: Case) -> Case:
        # A value up to `floor` is kept, since it decides the kind of case rather than its size.
        new = Case(*(max(min(v, floor), int(v * f)) for v, f in zip(case, factors, strict=True)))
        return case if objection(new, LENIENT_MAX_VALUE) else new

    return tuple(map(scaled, test))


def _formula(powers: dict[str, int]) -> str:
    """Format a product of powers of the variables.

    >>> _formula({"X": 2, "k": -1, "t": 1})
    'X^2*t / k'
    """
    terms = {name: f"{name}^{abs(n)}" if abs(n) > 1 else name for name, n in powers.items() if n}
    above = "*".join(term for name, term in terms.items() if powers[name] > 0)
    return above and " / ".join([above, *(t for name, t in terms.items() if powers[name] < 0)])


# This file maps zoo solutions to their fingerprints. A fingerprint is a hash of the wrong answers.
FINGERPRINTS_FILE = Path(__file__).with_name("fingerprints.json")


def fingerprint(wrong: Mapping[Case, int | None]) -> str:
    text = "".join(f"{case} {wrong[case]}\n" for case in sorted(wrong))
    return sha256(text.encode()).hexdigest()[:16]


def recognise(wrong: Mapping[Case, int | None]) -> zoo.Solution | None:
    """Return the zoo solution with exactly these wrong answers on the standard survey, if any."""
    known = json.loads(FINGERPRINTS_FILE.read_bytes())
    return next((s for s in zoo.wrong() if known.get(s.path.name) == fingerprint(wrong)), None)
