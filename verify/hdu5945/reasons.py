"""Add to each finding where it fails and what mistake it is, and keep each fault once."""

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

_RUNS = 160
# Faults in two parts of the problem are one, unless the second is this many times as dense.
_DENSER = 5


def explained(
    judge: Judge[File], bounds: Bounds, findings: Sequence[Finding[File]]
) -> list[Finding[File]]:
    kept = _each_once(findings, [_survey(judge, bounds, each) for each in findings])
    return [
        replace(
            found,
            notes=[
                *_state_between_cases(judge, bounds, found),
                *found.notes,
                *_reasons(judge, found, answers, len(kept) == 1),
            ],
            mistake=_signature(found, answers),
        )
        for found, answers in kept
    ]


def _state_between_cases(judge: Judge[File], bounds: Bounds, finding: Finding[File]) -> list[str]:
    trial, file = finding.trial, finding.trial.input
    by_chance = finding.flaky or stack_note(trial.run, trial.program)
    if not trial.run.exit_code and not tokens.first_difference(
        trial.expected or b"", trial.run.stdout
    ):
        return []  # Only its spacing is wrong.
    if by_chance or trial.verdict in trials.OVER_A_LIMIT or bounds.cases[:2] != range(1, 3):
        return []
    with suppress(Undecided):  # The fault stands without its reasons.
        if len(file) > 1 and judge.passes(trial.program, ((case,) for case in set(file))):
            why = "each of these passes alone. Is state left between cases?"
            return _undefined_alone(judge, trial) or [f"It needs an earlier case: {why}"]
        if finding.line:  # The crash, or the undefined behaviour, is the better explanation.
            return []
        if len(file) == 1 and judge.passes(trial.program, [(bounds.fit(Case(3, 2, 1)), *file)]):
            return ["It fails only when the case is alone or first. Is something set up too late?"]
    return []


def _undefined_alone(judge: Judge[File], trial: Trial[File]) -> list[str]:
    """A case may pass alone only by luck, such as when it reads an empty queue's stale memory."""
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
    judge: Judge[File], finding: Finding[File], answers: survey.Answers, is_only: bool
) -> list[str]:
    if finding.trial.verdict is Verdict.TLE:
        with suppress(Undecided):
            return time_growth(judge, finding.trial)
    # Beside other faults, a survey shows them all mixed.
    return (
        survey.failure_pattern(answers, finding.trial.input[0]) + _mistake(answers)
        if is_only
        else []
    )


def _signature(finding: Finding[File], answers: survey.Answers) -> Hashable:
    trial = finding.trial
    if trial.verdict in trials.OVER_A_LIMIT:
        # Where a large input crosses a limit depends on the machine.
        return trial.verdict, trial.input if max(trial.input).x <= MINIMAL_X else ()
    if trial.verdict is not Verdict.WA or finding.flaky:
        return trial.verdict, trial.input
    small = {case: answers[case] for case in survey.standard()[0] if case in answers}
    said = tuple(trial.run.stdout[:OUTPUT_START].split())
    return trial.verdict, trial.input, said, fingerprint(survey.wrong(small))


def _mistake(answers: survey.Answers) -> list[str]:
    small, large = survey.standard()
    asked = {case: answers[case] for case in (*small, *large) if case in answers}
    wrong = survey.wrong(asked)
    if not (asked.keys() >= set(small) and (known := recognise(wrong))):
        return []
    return [
        f"On {len(asked):,} cases it gives the same answers as the zoo's {known.path.name}.",
        f"That mistake: {known.summary}",
    ]


def _each_once(
    findings: Sequence[Finding[File]], surveys: Sequence[survey.Answers]
) -> list[tuple[Finding[File], survey.Answers]]:
    """One mistake can show in several parts of the problem. The first found speaks for it."""
    kept: list[tuple[Finding[File], survey.Answers]] = []
    for found, answers in zip(findings, surveys, strict=True):
        if not any(_is_same(other, found, answers) for other, _ in kept):
            kept.append((found, answers))
    return kept


def _is_same(known: Finding[File], new: Finding[File], answers: survey.Answers) -> bool:
    a, b = known.trial, new.trial
    if known.line or new.line:
        return known.line == new.line
    if (a.verdict, a.run.exit_code, len(a.input)) != (b.verdict, b.run.exit_code, len(b.input)):
        return False
    if _direction(a) != _direction(b):
        return False
    low, high = sorted(_density(each, answers) for each in (a, b))
    is_corner = {survey.corner(each.input[0]) for each in (a, b)} - set(survey.ELSEWHERE)
    return high <= _DENSER * low or not (is_corner or _density(b, answers) == high)


def _direction(trial: Trial[File]) -> int:
    said = tokens.integers(trial.run.stdout) if trial.verdict is Verdict.WA else None
    return error_sign(trial.input[0], said[0] if said and len(said) == 1 else None)


def error_sign(case: Case, said: int | None) -> int:
    """1 for too many moves, -1 for too few, and 0 for the right number or none."""
    error = 0 if said is None else said - fewest_moves(*case)
    return max(-1, min(error, 1))


def _density(trial: Trial[File], answers: survey.Answers) -> float:
    """The share of the cases in its part of the problem that fail as it does."""
    place = survey.corner(trial.input[0])
    there = {case: said for case, said in answers.items() if survey.corner(case) == place}
    alike = [error_sign(*each) == _direction(trial) for each in survey.wrong(there).items()]
    return sum(alike) / max(1, len(there))


_FACTOR = 3
# Long enough to measure, and short enough to measure several times.
_LEAST_SECONDS, _MOST_SECONDS = 0.05, 0.6
_TOLERANCE = 0.3


def time_growth(judge: Judge[File], slow: Trial[File]) -> list[str]:
    """Nothing, unless each of the three has a clear whole power."""
    program = slow.program
    ceiling = replace(program.limits, cpu_seconds=_MOST_SECONDS + program.start_seconds)

    def seconds(*files: File) -> list[float | None]:
        trials = judge.attempt(Task(program, file, ceiling) for file in files)
        return [None if each.run.exit_code else each.run.cpu_seconds for each in trials]

    (start,) = seconds((Case(1, 1, 1),))
    # Grow from far below until the time can be measured, then lower one number at a time.
    # A t near X is cut off at 1, which would blur its power.
    file = tuple(case._replace(t=min(case.t, max(3, case.x // 10))) for case in slow.input)
    for shift in range(8, -1, -1):
        base = _scaled(file, [2**-shift] * 3, _FACTOR**2)
        (took,) = seconds(base)
        if start is None or took is None:
            return []
        if took - start > max(_LEAST_SECONDS, 3 * start):
            break
    else:
        return []
    lower = [
        _scaled(base, [1 / _FACTOR if i == n else 1 for i in range(3)], _FACTOR) for n in range(3)
    ]
    powers = {}
    for column, less in enumerate(seconds(*lower)):
        if less is None or less <= start:
            return []
        before, after = (sum(case[column] for case in each) for each in (base, lower[column]))
        ratio = (took - start) / (less - start)
        powers["Xkt"[column]] = log(ratio, before / after if before > after else _FACTOR)
    if any(abs(power - round(power)) > _TOLERANCE for power in powers.values()):
        return []
    law = _formula({name: round(power) for name, power in powers.items()})
    return [f"Time grows as {law}, measured on smaller inputs like this one."] if law else []


def _scaled(file: File, factors: list[float], floor: int) -> File:
    def scaled(case: Case) -> Case:
        # A small value is part of the case's shape, not of its size.
        new = Case(*(max(min(v, floor), int(v * f)) for v, f in zip(case, factors, strict=True)))
        return case if objection(new, LENIENT_MAX_VALUE) else new

    return tuple(map(scaled, file))


def _formula(powers: dict[str, int]) -> str:
    """
    >>> _formula({"X": 2, "k": -1, "t": 1})
    'X^2*t / k'
    """
    terms = {name: f"{name}^{abs(n)}" if abs(n) > 1 else name for name, n in powers.items() if n}
    above = "*".join(term for name, term in terms.items() if powers[name] > 0)
    return above and " / ".join([above, *(t for name, t in terms.items() if powers[name] < 0)])


FILE = Path(__file__).with_name("fingerprints.json")
# With fewer wrong answers, two mistakes could look alike by chance.
MIN_WRONG = 5


def fingerprint(wrong: Mapping[Case, int | None]) -> str:
    text = "".join(f"{case} {wrong[case]}\n" for case in sorted(wrong))
    return sha256(text.encode()).hexdigest()[:16]


def recognise(wrong: Mapping[Case, int | None]) -> zoo.Solution | None:
    """The solution that gives just these wrong answers to the standard survey."""
    known = json.loads(FILE.read_bytes())
    return next((s for s in zoo.wrong() if known.get(s.path.name) == fingerprint(wrong)), None)
