"""Make judge data: choose tests, add the user's own, certify the answers, and write the files.

A part is the tests of one subtask, or all the tests if there are no subtasks. A rival is a solution
that is run on the new data: one that was given with --against, or the reference.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic

from verify.engine.oracle import Input, NoAnswer
from verify.engine.problem import Problem, Rules, Subproblem
from verify.engine.selection import THE_SAMPLE, Selection, SubtaskTests
from verify.errors import Error, ProblemFailed, Refused
from verify.formats import statement
from verify.formats.catalogue import LAYOUTS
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

# This matches sample1, 01_example and sampleInput, but not counter-example, which is no sample.
_SAMPLE_NAME = re.compile(
    r"(?<![^\W\d_])(?<!(?i:counter)[-_ ])(?i:samples?|examples?)(?![a-z])"
    r"(?!(?<=[A-Z])[A-Z])"
)


@dataclass(frozen=True)
class Request:
    seed: int
    count: int | None = None
    against: Sequence[Path] = ()
    # The user's own tests and statement.
    tests: Sequence[Path] = ()
    statement: Path | None = None


@dataclass(frozen=True)
class Generated(Generic[Input]):
    parts: SubtaskTests[Input]
    package: Package
    # The reference, if it was run, and then the solutions from `Request.against`.
    opponents: list[Opponent]
    # fxx backed up `kept` replaced files in the folder `kept_in`, as it cannot regenerate them.
    kept_in: Path
    kept: int
    # A sentence on how the answers were checked.
    assurance: str
    # The number of answers that only a proved solver has computed.
    by_proof: int
    # The score of each of the problem's known solutions, or None if it could not be built.
    scores: dict[str, float | None]
    # The output that scores the most if it is printed for every test, and its score.
    constant: tuple[bytes, float] | None
    bounds_missed: Sequence[str]
    warnings: list[str]
    notes: list[str]


def generate(
    problem: Problem[Input], target: Target, request: Request, progress: Progress
) -> Generated[Input]:
    target.require_room()
    layout, rules = target.layout, problem.rules
    if rules.is_interactive and not layout.can_be_interactive:
        raise Refused("the problem is interactive, and fxx can write that only with --format icpc")
    user_statement = _statement(request.statement, layout) if request.statement else None
    subproblems = rules.subtasks or [Subproblem("", problem)]
    user_tests = _UserTests(problem, subproblems, request.tests, target.folder)
    rivals, not_built = opponents.built(request.against, problem.limits, progress)
    room = layout.room(problem.limits.usual)
    room = room._replace(tests=room.tests - user_tests.count)
    selection = problem.choose_tests(request.seed, request.count, room, progress)
    parts = user_tests.joined_with(selection.parts)

    def packaged() -> Package:
        package = selection.package(parts)
        samples = user_tests.samples or package.statement.samples
        text = replace(user_statement or package.statement, samples=samples)
        name = text.title or package.name
        return replace(package, statement=text, name=name, is_pass_fail=layout.is_pass_fail)

    layout.review(target.folder, packaged())  # This may refuse, so call it before the slow work.
    if rivals or not rules.solutions:
        rivals = _timed_reference(problem, selection, progress) + rivals
    if rivals:
        problems, is_scored = [subtask.problem for subtask in subproblems], bool(rules.subtasks)
        opponents.challenge(problems, parts, rivals, is_scored, request.seed, progress)
    package = packaged()
    assurance, by_proof = selection.certify(parts, package)
    verdicts = {
        rival.path: rival.verdict(package)
        for rival in rivals
        if _is_one_source(rival) and (rival.is_suspect or rival.path in package.solutions)
    }
    package = replace(package, solutions={**package.solutions, **verdicts})
    constant = None if rules.is_interactive else opponents.best_constant(problem, parts, package)
    kept_in, kept = target.store(package, [*selection.shipped, *verdicts], selection.earlier)

    scores, warnings = {}, [*selection.warnings, *_warnings(layout, package, rivals)]
    warnings += (f"{name} was left out: {why.splitlines()[0]}" for name, why in not_built.items())
    if package.is_scored and rules.solutions and system.IS_SUPPORTED:
        try:
            scores = _known_scores(problem, parts, package, progress)
        except (Error, OSError) as error:  # The data is already written, and needs no scores.
            warnings.append(f"the known solutions could not be scored: {error}")
    notes = [*layout.lacks(package), *user_tests.notes, *problem.reporter.notes()]
    notes += _left_to_do(layout, package, rules, user_statement)
    if layout is LAYOUTS["icpc"]:
        unfit = (r.program.name for r in rivals if r.is_suspect and r.path not in verdicts)
        notes += (f"{name} is not one source file, so it is not in the package." for name in unfit)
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
        selection.bounds_missed,
        warnings,
        notes,
    )


def _statement(path: Path, layout: Layout) -> Statement:
    text = statement.read(path)
    if layout.markups and text.markup not in layout.markups:
        raise Refused(f"{path}: only --format icpc can hold {text.markup.value}, so use Markdown")
    return text


class _UserTests(Generic[Input]):
    """The tests that were given with --tests. Each joins every subtask in which it is legal."""

    def __init__(
        self,
        problem: Problem[Input],
        subproblems: Sequence[Subproblem[Input]],
        sources: Sequence[Path],
        target: Path,
    ) -> None:
        self._parts: SubtaskTests[Input] = [[] for _ in subproblems]
        self.samples: list[tuple[str, str]] = []
        self.notes: list[str] = []
        for source in sources:
            self._add(problem, subproblems, source, target)
        if sources and not self.samples:
            self.notes.append("No path in --tests has the word `sample`, so the sample is fxx's.")
        closed = [str(n) for n, sub in enumerate(subproblems, 1) if not sub.takes_tests]
        if sources and closed:
            why = "only `validate` in the problem file can tell whether they fit"
            self.notes.append(f"Your tests are not in subtask {' or '.join(closed)}: {why}.")

    def _add(
        self,
        problem: Problem[Input],
        subproblems: Sequence[Subproblem[Input]],
        source: Path,
        target: Path,
    ) -> None:
        if source.resolve().is_relative_to(target.resolve()):
            raise Refused(f"--tests {source} would be overwritten: keep it outside {target}")
        test_set, _ = problem.find_tests(source, None)
        if test_set.settings.timing or (test_set.programs and test_set.programs.submissions):
            raise Refused(f"--tests {source} is a whole package: give a folder of its tests")

        def is_sample(test: StoredTest) -> bool:
            return bool(_SAMPLE_NAME.search(f"{source.resolve().name}/{test.input.name}"))

        for test in sorted(test_set.tests, key=is_sample, reverse=True):
            loaded = problem.reader.admit(test)
            if isinstance(answer := problem.oracle.expected(loaded), NoAnswer):
                raise Refused(f"the reference is too slow for {test.input.name}: add its answer")
            text = problem.oracle.text(loaded)
            if not text.strip():
                self.notes.append(f"{test.input.name} is empty: is that intended?")
            if is_sample(test):
                self.samples.append(TestTexts(text, decoded(answer)).as_sample)
            purpose = f"your {'sample' if is_sample(test) else 'test'} {test.input.name}"
            pairs = zip(self._parts, subproblems, strict=True)
            parts = [part for part, subtask in pairs if _is_legal_in(subtask, test)]
            if not (parts or is_sample(test)):
                raise Refused(f"{test.input.name} is outside the bounds of every subtask")
            for part in parts:
                part.append((purpose, loaded))
        self.notes += (f"Skipped {name}: {why}." for name, why in test_set.skipped.items())

    @property
    def count(self) -> int:
        return sum(map(len, self._parts))

    def joined_with(self, chosen: SubtaskTests[Input]) -> SubtaskTests[Input]:
        """Return each part's tests: the samples, the user's other tests, then the chosen ones."""
        joined = []
        for supplied, generated in zip(self._parts, chosen, strict=True):
            sample = [pair for pair in generated if pair[0] == THE_SAMPLE and not self.samples]
            taken = {test for _, test in supplied}
            rest = [pair for pair in generated if pair[0] != THE_SAMPLE and pair[1] not in taken]
            joined.append(sample + supplied + rest)
        return joined


def _is_legal_in(subproblem: Subproblem[Input], test: StoredTest) -> bool:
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
    return [Opponent(paths[program.name], program, is_suspect=False) for program in programs]


def _is_one_source(opponent: Opponent) -> bool:
    return bool(language_of(opponent.path)) and len(opponent.program.sources) == 1


def _known_scores(
    problem: Problem[Input], parts: SubtaskTests[Input], package: Package, progress: Progress
) -> dict[str, float | None]:
    paths = {solution.name: solution.path for solution in problem.rules.solutions}
    programs, not_built = build.side_by_side(paths, problem.limits, progress)
    known = [Opponent(paths[program.name], program, is_suspect=False) for program in programs]
    problems = [subtask.problem for subtask in problem.rules.subtasks]
    opponents.challenge(problems, parts, known, is_scored=True, seed=0, progress=progress)
    scores = {solution.program.name: solution.score(package) for solution in known}
    return {**scores, **dict.fromkeys(not_built)}


def _warnings(layout: Layout, package: Package, rivals: Sequence[Opponent]) -> Iterator[str]:
    if package.checker and not layout.carries(package.checker):
        advice = "set one on the judge, or it will reject right outputs"
        yield f"these files do not hold the checker, tolerance or letter case: {advice}"
    elif package.checker and package.checker.gives_partial_credit and layout is not LAYOUTS["icpc"]:
        yield "fxx counts partial credit as a wrong answer, but this judge may give points for it"
    for reference in (rival for rival in rivals if not rival.is_suspect):
        for index, verdict in [*reference.failures(package).items()][:1]:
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
        placeholder = "the package's validator accepts any input"
        lack = placeholder if is_icpc else "nothing checked the inputs"
        yield f"No validator was given, so {lack}: define validate(input), or pass --validator."
    elif is_icpc and not package.validator:
        kinds = "C, C++, Python or checktestdata, with any headers beside it"
        yield f"The package's validator accepts any input: to be included, yours must be {kinds}."
    if is_icpc and Verdict.AC not in package.solutions.values():
        yield "Add a right solution to submissions/accepted."
