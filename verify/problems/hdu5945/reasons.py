"""Add to each finding where it fails and what mistake it is, and keep each fault once."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace

from fast.intervals import fewest_moves
from reference.problem import Case, File
from verify.cases.enumeration import MINIMAL_X
from verify.judging import margins, tokens
from verify.judging.trials import Judge, Trial
from verify.judging.verdicts import Verdict
from verify.problems.hdu5945 import growth, regions, survey
from verify.running.model import Starved
from verify.stress.results import Finding
from verify.zoo import prints

_RUNS = 160
# Faults in two parts of the problem are one, unless the second is this many times as dense.
_DENSER = 5


def explained(judge: Judge[File], findings: Sequence[Finding[File]]) -> list[Finding[File]]:
    surveys = [_survey(judge, each) for each in findings]
    kept = _each_once(findings, surveys)
    return [
        replace(
            found,
            notes=found.notes + _reasons(judge, found, answers, len(kept) == 1),
            mistake=_signature(found, answers),
        )
        for found, answers in kept
    ]


def _survey(judge: Judge[File], finding: Finding[File]) -> regions.Answers:
    trial = finding.trial
    is_plain = len(trial.input) == 1 and not (finding.flaky or trial.program.sanitized)
    if not is_plain or trial.verdict not in (Verdict.WA, Verdict.RE):
        return {}
    with suppress(Starved):  # The fault stands without its reasons.
        answers = survey.ask(judge, trial, [trial.input, *survey.standard()], _RUNS)
        challenges = survey.challenges([*trial.input, *regions.wrong(answers)])
        return {**survey.ask(judge, trial, challenges, _RUNS // 2), **answers}
    return {}


def _reasons(
    judge: Judge[File], finding: Finding[File], answers: regions.Answers, is_only: bool
) -> list[str]:
    if finding.trial.verdict is Verdict.TLE:
        with suppress(Starved):
            return growth.describe(judge, finding.trial)
    # Beside other faults, a survey shows them all mixed.
    return regions.describe(answers, finding.trial.input[0]) + _mistake(answers) if is_only else []


def _signature(finding: Finding[File], answers: regions.Answers) -> Hashable:
    trial = finding.trial
    if trial.verdict in margins.OVER_A_LIMIT:
        # Where a large input crosses a limit depends on the machine.
        return trial.verdict, trial.input if max(trial.input).x <= MINIMAL_X else ()
    if trial.verdict is not Verdict.WA or finding.flaky:
        return trial.verdict, trial.input
    small = {case: answers[case] for case in survey.standard()[0] if case in answers}
    said = tuple(trial.run.stdout[:1000].split())
    return trial.verdict, trial.input, said, prints.fingerprint(regions.wrong(small))


def _mistake(answers: regions.Answers) -> list[str]:
    small, large = survey.standard()
    asked = {case: answers[case] for case in (*small, *large) if case in answers}
    wrong = regions.wrong(asked)
    if not (asked.keys() >= set(small) and (known := prints.recognise(wrong))):
        return []
    return [
        f"On {len(asked):,} cases it gives the same answers as the zoo's {known.path.name}.",
        f"That mistake: {known.summary}",
    ]


def _each_once(
    findings: Sequence[Finding[File]], surveys: Sequence[regions.Answers]
) -> list[tuple[Finding[File], regions.Answers]]:
    """One mistake can show in several parts of the problem. The first found speaks for it."""
    kept: list[tuple[Finding[File], regions.Answers]] = []
    for found, answers in zip(findings, surveys, strict=True):
        if not any(_is_same(other, found, answers) for other, _ in kept):
            kept.append((found, answers))
    return kept


def _is_same(known: Finding[File], new: Finding[File], answers: regions.Answers) -> bool:
    a, b = known.trial, new.trial
    if known.line or new.line:
        return known.line == new.line
    if (a.verdict, a.run.exit_code, len(a.input)) != (b.verdict, b.run.exit_code, len(b.input)):
        return False
    if _direction(a) != _direction(b):
        return False
    low, high = sorted(_density(each, answers) for each in (a, b))
    is_corner = {regions.corner(each.input[0]) for each in (a, b)} - set(regions.ELSEWHERE)
    return high <= _DENSER * low or not (is_corner or _density(b, answers) == high)


def _direction(trial: Trial[File]) -> int:
    said = tokens.integers(trial.run.stdout) if trial.verdict is Verdict.WA else None
    return _sign(trial.input[0], said[0] if said and len(said) == 1 else None)


def _sign(case: Case, said: int | None) -> int:
    return 0 if said is None else 1 if said > fewest_moves(*case) else -1


def _density(trial: Trial[File], answers: regions.Answers) -> float:
    """The share of the cases in its part of the problem that fail as it does."""
    place = regions.corner(trial.input[0])
    there = {case: said for case, said in answers.items() if regions.corner(case) == place}
    alike = [_sign(*each) == _direction(trial) for each in regions.wrong(there).items()]
    return sum(alike) / max(1, len(there))
