"""Make judge data: choose tests, add the setter's parts, certify the answers, and write it all."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic

from verify.engine.oracle import Input, NoAnswer
from verify.engine.problem import Problem, Rules, Subproblem
from verify.engine.selection import THE_SAMPLE, Selection, SubtaskTests
from verify.errors import Error, ProblemFailed, Refused
from verify.formats import LAYOUTS, statement
from verify.formats.layout import Layout
from verify.formats.package import Package, TestTexts
from verify.formats.statement import Statement
from verify.formats.stored import StoredTest
from verify.formats.write import Target
from verify.jobs import opponents
from verify.jobs.opponents import Opponent
from verify.running import build, system
from verify.running.languages import language_of
from verify.running.threads import Progress
from verify.running.verdicts import Verdict
from verify.text import decoded

# A whole word, as in sample1, 01_example or sampleInput. A counter-example is a secret test.
_SAMPLE_NAME = re.compile(
    r"(?<![^\W\d_])(?<!(?i:counter)[-_ ])(?i:samples?|examples?)(?![a-z])"
    r"(?!(?<=[A-Z])[A-Z])"
)


@dataclass(frozen=True)
class Request:
    seed: int
    count: int | None = None
    against: Sequence[Path] = ()
    # The setter's own.
    tests: Path | None = None
    statement: Path | None = None


@dataclass(frozen=True)
class Generated(Generic[Input]):
    parts: SubtaskTests[Input]
    package: Package
    # Those of `against`, and before them the reference if it was run.
    opponents: list[Opponent]
    # Where the replaced files went that fxx could not write again, and how many they are.
    kept_in: Path
    kept: int
    # What stands behind the answers, and how many of them rest on a proved solver.
    assurance: str
    by_proof: int
    # Of the problem's known solutions. None for one that could not be built.
    scores: dict[str, float | None]
    # The best constant output, and its score.
    constant: tuple[bytes, float]
    bounds_missed: Sequence[str]
    warnings: list[str]
    notes: list[str]


def generate(
    problem: Problem[Input], target: Target, request: Request, progress: Progress
) -> Generated[Input]:
    target.require_room()
    layout, rules = target.layout, problem.rules
    written = _statement(request.statement, layout) if request.statement else None
    subproblems = rules.subtasks or [Subproblem("", problem)]
    own = _OwnTests(problem, subproblems, request.tests, target.folder)
    rivals, not_built = opponents.built(request.against, problem.limits, progress)
    room = layout.room(problem.limits.usual)
    room = room._replace(tests=room.tests - own.count)
    selection = problem.choose_tests(request.seed, request.count, room, progress)
    parts = own.joined_with(selection.parts)

    def packaged() -> Package:
        package = selection.package(parts)
        text = replace(
            written or package.statement, samples=own.samples or package.statement.samples
        )
        name = text.title or package.name
        return replace(package, statement=text, name=name, is_pass_fail=layout.is_pass_fail)

    layout.review(target.folder, packaged())  # It may refuse, so before the work.
    if rivals or not rules.solutions:
        rivals = _timed_reference(problem, selection, progress) + rivals
    if rivals:
        problems, is_scored = [each.problem for each in subproblems], bool(rules.subtasks)
        opponents.challenge(problems, parts, rivals, is_scored, request.seed, progress)
    package = packaged()
    assurance, by_proof = selection.certify(parts, package)
    shipped = [
        e for e in rivals if _is_one_source(e) and (e.is_suspect or e.path in package.solutions)
    ]
    verdicts = {each.path: each.verdict(package) for each in shipped}
    package = replace(package, solutions={**package.solutions, **verdicts})
    constant = opponents.best_constant(problem, parts, package)
    kept_in, kept = target.store(package, [*selection.shipped, *verdicts], selection.earlier)

    scores, warnings = {}, [*selection.warnings, *_warnings(layout, package, rivals)]
    warnings += (f"{name} was left out: {why.splitlines()[0]}" for name, why in not_built.items())
    if package.is_scored and rules.solutions and system.IS_SUPPORTED:
        try:
            scores = _known_scores(problem, parts, package, progress)
        except (Error, OSError) as error:  # The data is written by now, and stands without them.
            warnings.append(f"the zoo could not be scored: {error}")
    notes = [*layout.lacks(package), *own.notes, *_left_to_do(layout, package, rules, written)]
    if layout is LAYOUTS["icpc"]:
        unfit = (e.program.name for e in rivals if e.is_suspect and e.path not in verdicts)
        notes += (f"{name} is not one source file, so it is not in the package." for name in unfit)
    missed = selection.bounds_missed
    return Generated(
        parts,
        package,
        rivals,
        kept_in,
        kept,
        assurance,
        by_proof,
        scores,
        constant,
        missed,
        warnings,
        notes,
    )


def _statement(path: Path, layout: Layout) -> Statement:
    found = statement.read(path)
    if layout.markups and found.markup not in layout.markups:
        raise Refused(
            f"{path} is {found.markup.value}, which only --format icpc holds: use Markdown"
        )
    return found


class _OwnTests(Generic[Input]):
    """The setter's samples and hand-made tests. Each joins every subtask that it is legal in."""

    def __init__(
        self,
        problem: Problem[Input],
        subproblems: Sequence[Subproblem[Input]],
        source: Path | None,
        target: Path,
    ) -> None:
        self._parts: SubtaskTests[Input] = [[] for _ in subproblems]
        self.samples: list[tuple[str, str]] = []
        self.notes: list[str] = []
        if not source:
            return
        if source.resolve().is_relative_to(target.resolve()):
            raise Refused(f"--tests {source} would be overwritten: keep it outside {target}")
        found, _ = problem.find_tests(source, None)
        if found.settings.timing or (found.programs and found.programs.submissions):
            raise Refused(f"--tests {source} is a whole package: give a folder of its tests")

        def is_sample(test: StoredTest) -> bool:
            return bool(_SAMPLE_NAME.search(f"{source.resolve().name}/{test.input.name}"))

        for test in sorted(found.tests, key=lambda each: not is_sample(each)):
            given = problem.reader.admit(test)
            if isinstance(answer := problem.oracle.expected(given), NoAnswer):
                raise Refused(f"the reference is too slow for {test.input.name}: add its answer")
            if not problem.oracle.text(given).strip():
                self.notes.append(f"{test.input.name} is empty: is that meant?")
            if is_sample(test):
                self.samples.append(
                    TestTexts(problem.oracle.text(given), decoded(answer)).as_sample
                )
            purpose = f"your {'sample' if is_sample(test) else 'test'} {test.input.name}"
            homes = [p for p, s in zip(self._parts, subproblems, strict=True) if _takes(s, test)]
            if not (homes or is_sample(test)):
                raise Refused(f"{test.input.name} is within the bounds of no subtask")
            for part in homes:
                part.append((purpose, given))
        self.notes += (f"Skipped {name}: {why}." for name, why in found.skipped.items())
        if not self.samples:
            self.notes.append("No path in --tests has the word `sample`, so the sample is fxx's.")
        if closed := [str(n) for n, each in enumerate(subproblems, 1) if not each.takes_tests]:
            why = "only `validate` in the problem file can tell whether they fit"
            self.notes.append(f"Your tests are not in subtask {' or '.join(closed)}: {why}.")

    @property
    def count(self) -> int:
        return sum(map(len, self._parts))

    def joined_with(self, chosen: SubtaskTests[Input]) -> SubtaskTests[Input]:
        """A sample stays first."""
        joined = []
        for own, others in zip(self._parts, chosen, strict=True):
            first = [each for each in others if each[0] == THE_SAMPLE and not self.samples]
            taken = {given for _, given in own}
            rest = [each for each in others if each[0] != THE_SAMPLE and each[1] not in taken]
            joined.append(first + own + rest)
        return joined


def _takes(subproblem: Subproblem[Input], test: StoredTest) -> bool:
    try:
        return subproblem.takes_tests and subproblem.problem.reader.admit(test) is not None
    except ProblemFailed:
        raise
    except Refused:
        return False


def _timed_reference(
    problem: Problem[Input], selection: Selection[Input], progress: Progress
) -> list[Opponent]:
    paths = {"the reference": selection.reference} if selection.reference else {}
    programs, _ = build.side_by_side(paths, problem.limits, progress)
    return [Opponent(paths[each.name], each, is_suspect=False) for each in programs]


def _is_one_source(opponent: Opponent) -> bool:
    return bool(language_of(opponent.path)) and len(opponent.program.sources) == 1


def _known_scores(
    problem: Problem[Input], parts: SubtaskTests[Input], package: Package, progress: Progress
) -> dict[str, float | None]:
    rules = problem.rules
    paths = {each.name: each.path for each in rules.solutions}
    programs, not_built = build.side_by_side(paths, problem.limits, progress)
    known = [Opponent(paths[each.name], each, is_suspect=False) for each in programs]
    opponents.challenge([each.problem for each in rules.subtasks], parts, known, True, 0, progress)
    return {
        **{each.program.name: each.score(package) for each in known},
        **dict.fromkeys(not_built),
    }


def _warnings(layout: Layout, package: Package, rivals: Sequence[Opponent]) -> Iterator[str]:
    if package.checker and not layout.carries(package.checker):
        advice = "set one on the judge, or it will reject right outputs"
        yield f"these files do not hold the checker, tolerance or letter case: {advice}"
    elif package.checker and package.checker.gives_partial_credit and layout is not LAYOUTS["icpc"]:
        yield "to fxx, partial credit is a wrong answer, and this judge may give points"
    for each in (each for each in rivals if not each.is_suspect):
        for index, verdict in [*each.failures(package).items()][:1]:
            test = layout.inputs(package)[index]
            yield f"under the problem's limits, the reference itself gets {verdict.value} on {test}"


def _left_to_do(
    layout: Layout, package: Package, rules: Rules[Input], written: Statement | None
) -> Iterator[str]:
    is_icpc = layout is LAYOUTS["icpc"]
    if written and not layout.markups:
        yield "This format holds no statement, so yours is not among these files."
    elif written and (missing := written.missing_pictures):
        yield f"These pictures are not files here, so they were not copied: {', '.join(missing)}."
    elif package.statement.is_blank and layout.markups:
        yield "The statement is a blank form with the sample: write it, and pass it as --statement."
    if not rules.has_validator:
        lack = "the package has none worth the name" if is_icpc else "nothing checked the inputs"
        yield f"No validator was given, so {lack}: define validate(input), or pass --validator."
    elif is_icpc and not package.validator:
        kinds = "C, C++, Python or checktestdata, with any headers beside it"
        yield f"The package has no validator worth the name: yours would have to be {kinds}."
    if is_icpc and Verdict.AC not in package.solutions.values():
        yield "Add a right solution to submissions/accepted."
