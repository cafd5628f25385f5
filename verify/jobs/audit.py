"""Audit judge data: check its inputs and answers, and run right and wrong solutions on it.

A test "kills" a solution that fails it. A wrong solution that no test kills is a "survivor".
A submission is a solution that comes with a package, in a folder that declares its verdict,
such as `accepted` or `wrong_answer`.
"""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Generic

from verify.engine.oracle import Input
from verify.engine.problem import Problem
from verify.engine.runner import SearchOptions
from verify.engine.search import MINIMUM_ONLY, counterexample
from verify.engine.stored import Flaw
from verify.engine.trials import Judge, kills
from verify.errors import CannotRun, CheckerUnfit, MissingTool, ProblemFailed, Undecided
from verify.formats.icpc import SUBMISSION_FOLDERS
from verify.formats.scoring import Award, full_score, score
from verify.formats.settings import ACCEPTED
from verify.formats.stored import StoredTest, TestSet
from verify.jobs import opponents
from verify.jobs.cross_check import Counterexample, Disagreement, blame, cross_check
from verify.running import build
from verify.running.languages import is_c_family, language_of
from verify.running.model import DefaultLimits, Program
from verify.running.pool import Pool
from verify.running.recipe import BuildOptions
from verify.running.sandbox import Sandbox, require_available
from verify.running.threads import Progress
from verify.running.verdicts import Verdict

# The folders of submissions that must fail some test.
_FAILING = {*SUBMISSION_FOLDERS.values(), "rejected", "brute_force"} - {ACCEPTED}
# The folders that declare one specific verdict.
_SPECIFIC = {folder for verdict, folder in SUBMISSION_FOLDERS.items() if verdict}
# A program that keeps allocating memory can get MLE or TLE, depending on the machine. So these
# pairs of a declared folder and an actual verdict are undecided, and are not mismatches.
_RACES = (
    (SUBMISSION_FOLDERS[Verdict.MLE], Verdict.TLE),
    (SUBMISSION_FOLDERS[Verdict.TLE], Verdict.MLE),
)


@dataclass
class Grade:
    program: Program
    path: Path
    # What is known to be wrong with the solution.
    fault: str | None = None
    # The folder that declares the verdict, if the solution is a submission.
    declared: str | None = None
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    awards: dict[str, Award] = field(default_factory=dict)
    # Whether the solution passes the data, or passes `subtask`, although it is wrong there.
    survives: bool = False
    subtask: int | None = None
    counterexample: Counterexample | None = None
    was_searched: bool = False

    @property
    def solution(self) -> str:
        return self.program.name

    @property
    def passed(self) -> set[str]:
        return {name for name, verdict in self.verdicts.items() if verdict is Verdict.AC}

    @property
    def killers(self) -> list[str]:
        return [name for name, verdict in self.verdicts.items() if verdict.is_failure]


@dataclass
class Audit:
    legal: list[str] = field(default_factory=list)
    # Whether a validator ran. If not, the tests in `legal` are only assumed to be legal.
    is_validated: bool = True
    invalid: list[Flaw] = field(default_factory=list)
    wrong_answers: list[Flaw] = field(default_factory=list)
    bounds_missed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    grades: list[Grade] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    # An explanation for each submission whose verdict is not the declared one.
    mismatches: dict[str, str] = field(default_factory=dict)
    disagreements: list[Disagreement] = field(default_factory=list)
    # The reason why each of these solutions was not run.
    not_run: dict[str, str] = field(default_factory=dict)
    # A note on each check that reached no conclusion.
    undecided: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Group(Generic[Input]):
    """Tests that are run together. A solution's first TLE skips the rest of the group."""

    tests: Sequence[str]
    # The problem under this group's bounds, or None if those bounds are unknown.
    problem: Problem[Input] | None = None
    subtask: int | None = None


class Auditor(Generic[Input]):
    def __init__(
        self,
        problem: Problem[Input],
        test_set: TestSet,
        limits: DefaultLimits,
        has_time_limit: bool,
        progress: Progress,
        sandbox: Sandbox | None = None,
        building: BuildOptions | None = None,
    ) -> None:
        """Prepare an audit. `sandbox` confines only the package's submissions."""
        self._sandbox, self._building = sandbox, building or problem.building
        self._problem, self._test_set, self._limits = problem, test_set, limits
        self._rules, self._progress = problem.rules, progress
        self._has_time_limit = has_time_limit or self._rules.has_time_limit
        self._is_limit_derived = not has_time_limit and self._rules.is_time_limit_derived
        self._tests = {test.input.name: test for test in test_set.tests}
        self._groups = [*self._grouped()]
        # A test that is in several subtasks is validated against the first subtask's bounds.
        groups = reversed(self._groups)
        self._problem_of = {name: g.problem for g in groups for name in g.tests if g.problem}
        # The tests whose stored answers a reference was able to check.
        self._checked: set[str] = set()
        self._result = Audit(is_validated=self._rules.has_validator)

    def audit(self, against: Sequence[Path]) -> Audit:
        result = self._result
        self._validate()
        if not result.legal:  # Every solution would survive, and nothing would be learnt.
            return result
        with tempfile.TemporaryDirectory(prefix="fxx-") as scratch:
            result.grades = [*self._user_solutions(against), *self._submissions(Path(scratch))]
            result.grades += self._known_solutions()
            self._run()
            self._confirm_answers()
            self._search(self._cross_check())
        for grade in result.grades:
            self._check_declared_verdict(grade)
        return result

    def _grouped(self) -> Iterator[_Group[Input]]:
        subtasks, subproblems = self._test_set.subtasks, self._rules.subtasks
        if subtasks and len(subtasks) == len(subproblems):
            for index, subtask in enumerate(subtasks):
                yield _Group(subtask.tests, subproblems[index].problem, index + 1)
        elif subtasks and not self._rules.solutions:
            # The subtasks' bounds are unknown, so a solution that passes one may be right for it.
            yield from (_Group(subtask.tests) for subtask in subtasks)
        else:
            yield _Group([*self._tests], self._problem)
            return
        scored = {name for subtask in subtasks for name in subtask.tests}
        yield _Group([name for name in self._tests if name not in scored])

    def _validate(self) -> None:
        result, test_set, reached = self._result, self._test_set, set[str]()
        for done, (name, test) in enumerate(self._tests.items()):
            self._progress("checking the tests", done / len(self._tests))
            if test.answer is None and not self._rules.is_interactive:
                result.wrong_answers.append(Flaw(name, None, f"it {test.lack}"))
            reader = self._problem_of.get(name, self._problem).reader
            checked = reader.validate(test, thoroughly=True)
            if isinstance(checked.input, Flaw):
                result.invalid.append(checked.input)
            else:
                result.legal.append(name)
            result.wrong_answers += checked.wrong_answers
            self._checked.update([name] * checked.is_answer_checked)
            reached.update(checked.extremes)
        if len(result.invalid) > 1 and not (result.legal or self._rules.is_validator_built_in):
            first, result.invalid = result.invalid[0], []
            doubt = "the validator accepts no test, so it may be the one at fault"
            result.undecided.append(f"{doubt}. For {first.file}, {first.cause}")
        result.bounds_missed = [bound for bound in self._rules.extremes if bound not in reached]
        result.warnings += filter(None, [_crlf_warning(test_set.tests)])
        if test_set.missing:
            result.undecided.append(test_set.missing)
        elif test_set.unscored:
            result.warnings.append(f"no score is given, since {test_set.unscored}")
        if not result.is_validated and test_set.programs and test_set.programs.input_validators:
            result.undecided.append("a validator could not be used, so an input may be illegal")
        elif not result.is_validated:
            result.warnings.append("no input was checked: give a --validator")

    def _user_solutions(self, against: Sequence[Path]) -> list[Grade]:
        limits, building = self._limits, self._building
        rivals, not_built = opponents.built(against, limits, self._progress, MissingTool, building)
        self._result.not_run |= not_built
        return [Grade(rival.program, rival.path) for rival in rivals]

    def _known_solutions(self) -> list[Grade]:
        wrong = {known.name: known for known in self._rules.solutions if known.fault}
        paths = {name: known.path for name, known in wrong.items()}
        programs, not_built = build.side_by_side(paths, self._limits, self._progress)
        self._result.not_run |= not_built
        return [Grade(p, paths[p.name], wrong[p.name].fault) for p in programs]

    def _submissions(self, scratch: Path) -> list[Grade]:
        """Build the package's submissions, except for copies of the problem's known solutions."""
        if not (package := self._test_set.programs):
            return []
        package.unpack(top := scratch / "package")
        self._sandbox = self._sandbox and self._sandbox.within(top)
        known, paths = {solution.path.read_bytes() for solution in self._rules.solutions}, {}
        not_run, submissions = self._result.not_run, package.submissions
        not_run |= {name: why for name, why in package.obstacles.items() if name in submissions}
        for name in (name for name in submissions if name not in package.obstacles):
            try:
                path = build.main_file(top / name, scratch) if (top / name).is_dir() else top / name
                if not language_of(path):
                    not_run[name] = "fxx does not run its language"
                elif path.read_bytes() not in known:
                    paths[name] = path
            except (CannotRun, OSError):
                not_run[name] = "it is not one program that fxx can build"
        if paths and self._sandbox:
            require_available("the package's submissions")

        def options(name: str) -> BuildOptions:
            python = self._building.python or submissions[name].python
            return replace(self._building, sandbox=self._sandbox, python=python)

        built, errors = build.side_by_side(paths, self._limits, self._progress, CannotRun, options)
        not_run |= {name: why.replace(f"{top}/", "") for name, why in errors.items()}
        return [Grade(p, paths[p.name], declared=submissions[p.name].declared) for p in built]

    def _inputs(self, names: Sequence[str]) -> Iterator[Input]:
        """Yield the named tests' inputs. They are read afresh, to keep just one in memory."""
        for done, name in enumerate(names):
            self._progress("judging", done / len(names))
            reader = self._problem_of.get(name, self._problem).reader
            test = reader.validate(self._tests[name], thoroughly=True).input
            assert not isinstance(test, Flaw)
            yield test

    def _run(self) -> None:
        result = self._result
        programs, legal = [grade.program for grade in result.grades], set(result.legal)
        with Pool() as pool:
            for group in self._groups if programs else ():
                names = [name for name in group.tests if name in legal]
                judge = Judge((group.problem or self._problem).oracle, pool)
                rows = kills(judge, programs, self._inputs(names))
                for grade, row in zip(result.grades, rows, strict=True):
                    for name, outcome in zip(names, row, strict=False):
                        grade.verdicts[name] = outcome.verdict
                        grade.awards |= {name: outcome.award} if outcome.award else {}
        for grade in result.grades if len(self._groups) > 1 else ():
            if (points := self._score(grade)) is not None:
                result.scores[grade.solution] = points

    def _score(self, grade: Grade) -> float | None:
        """Return the solution's score, or None if scoring is unknown or needs a skipped test."""
        weights = self._test_set.weights()
        graded = (test for subtask in weights if subtask.grader for test in subtask.tests)
        if self._test_set.unscored or not all(test in grade.verdicts for test in graded):
            return None
        return score(weights, grade.passed, grade.awards)

    def _accepted(self) -> list[Grade]:
        return [grade for grade in self._result.grades if grade.declared == ACCEPTED]

    def _confirm_answers(self) -> None:
        """Report the answers that neither a reference nor an accepted submission confirms."""
        result, accepted = self._result, self._accepted()
        confirmed = self._checked.union(*(grade.passed for grade in accepted))
        unconfirmed = [name for name in result.legal if name not in confirmed]
        for name in unconfirmed:
            if any(grade.verdicts.get(name) is Verdict.WA for grade in accepted):
                result.warnings.append(f"no accepted solution gives the answer of {name}")
        if not unconfirmed:
            return
        lack = f"nothing confirmed {len(unconfirmed)} of the {len(result.legal)} answers"
        if self._rules.has_reference:
            example = f"such as {unconfirmed[0]}'s"
            result.undecided.append(f"{lack}, {example}: the reference is too slow")
        elif result.grades or result.is_validated:
            result.warnings.append(f"{lack}: give a --reference")
        else:
            result.undecided.append(f"{lack}, and nothing else was checked: give a --reference")

    def _cross_check(self) -> Problem[Input] | None:
        """Cross-check the accepted submissions. Return a problem with trusted answers, or None."""
        result, rules = self._result, self._rules
        passing = [grade for grade in self._accepted() if not grade.killers]
        if not rules.has_inputs:
            return None
        paths = {grade.solution: grade.path for grade in passing}

        def answered_by(program: Program) -> Problem[Input] | None:
            return self._problem.answered_by(paths[program.name], self._sandbox)

        if len(passing) + rules.has_reference < 2:
            first = passing and answered_by(passing[0].program)
            return self._problem if rules.has_reference or rules.mutates_tests else first or None
        passing.sort(key=lambda grade: not is_c_family(grade.path))
        programs = [grade.program for grade in passing]
        checked = cross_check(self._problem, programs, answered_by, self._progress)
        result.disagreements = checked.disagreements
        result.undecided += (f"{name}: {why}" for name, why in checked.unfinished.items())
        for grade in passing:
            grade.was_searched = grade.solution in checked.not_refuted
            if example := checked.refuted.get(grade.solution):
                self._refute(grade, example)
        if rules.mutates_tests:  # Its searches pass over the inputs on which the jury disagrees.
            return self._problem
        return None if checked.disagreements and not rules.has_reference else checked.trusted

    def _search(self, trusted: Problem[Input] | None) -> None:
        """Search for a killing test for each solution that passes but is not filed as accepted."""
        scopes = [group for group in self._groups if group.subtask and self._rules.has_reference]
        with Pool() as pool:
            for grade in (grade for grade in self._result.grades if grade.declared != ACCEPTED):
                for scope in scopes or [_Group([*self._tests], trusted)]:
                    if grade.survives or not set(scope.tests).isdisjoint(grade.killers):
                        continue
                    rules = scope.problem.rules if scope.problem else self._rules
                    known = next((s for s in rules.solutions if s.name == grade.solution), None)
                    if scope.problem and trusted:
                        self._stress(grade, scope.problem, pool, is_known=bool(known))
                    grade.survives |= bool(known and known.must_fail)
                    grade.subtask = scope.subtask

    def _stress(self, grade: Grade, problem: Problem[Input], pool: Pool, is_known: bool) -> None:
        # The minimum number of tests is enough to find the fault of every known solution.
        seconds = MINIMUM_ONLY if is_known else problem.budgets.search_seconds
        options = SearchOptions(seconds, progress=self._progress)
        try:
            trial = counterexample(problem, pool, grade.program, options)
            if trial and trial.verdict is Verdict.WA:
                problem.oracle.require_sound(trial.input)
        except CheckerUnfit:
            raise
        except (ProblemFailed, Undecided) as error:  # The rest of the report is still valid.
            named = "" if grade.program.name in str(error) else f"{grade.solution}: "
            self._result.undecided.append(f"{named}{error}")
            return
        grade.was_searched = not trial
        if not trial:
            return
        if self._rules.has_reference or grade.declared in _FAILING:
            basis = "" if self._rules.has_reference else "an accepted solution"
            text, verdict = problem.oracle.text(trial.input), trial.verdict
            example = Counterexample(text, trial.expected, verdict, basis, trial.causes())
            self._refute(grade, example)
            return
        # This solution is not declared wrong, so the mistake may be in the accepted ones instead.
        accepted = [other.program for other in self._accepted()]
        outcome = blame(self._problem, pool, trial, accepted)
        if isinstance(outcome, Disagreement):
            self._result.disagreements.append(outcome)
            return
        for other in (other for other in self._result.grades if other.solution in outcome):
            self._refute(other, outcome[other.solution])

    def _refute(self, grade: Grade, example: Counterexample) -> None:
        """Record the solution as a survivor, unless the counterexample is a doubtful TLE."""
        if example.verdict is Verdict.TLE and (doubt := self._doubt_on_time(grade)):
            self._result.undecided.append(f"{grade.solution} is slow on a new input, but {doubt}")
        else:
            grade.survives, grade.counterexample = True, example

    def _doubt_on_time(self, grade: Grade) -> str | None:
        """Return why a TLE here may not be a TLE on the real judge, or None."""
        if not self._has_time_limit:
            return "no time limit is stated: pass --time-limit"
        return grade.program.limits.time_doubt or None

    def _report_unexpected_pass(self, grade: Grade) -> None:
        """Report a submission that passes every test although its folder says that it fails."""
        test_set, doubt = self._test_set, None
        if grade.declared not in (SUBMISSION_FOLDERS[Verdict.WA], SUBMISSION_FOLDERS[Verdict.RE]):
            doubt = self._doubt_on_time(grade)
        if grade.declared == SUBMISSION_FOLDERS[None]:
            points = self._score(grade)
            if points is not None and points < full_score(test_set.weights()):
                return
            doubt = doubt or (test_set.unscored and "fxx cannot compute its score")
        if doubt := test_set.missing or doubt:
            self._result.undecided.append(f"{grade.solution} passes, but {doubt}")
        else:
            grade.survives = True

    def _check_declared_verdict(self, grade: Grade) -> None:
        result, declared = self._result, grade.declared
        failures = {name: grade.verdicts[name] for name in grade.killers}
        if declared in _FAILING and not failures and not grade.survives:
            self._report_unexpected_pass(grade)
        if not failures or declared not in _SPECIFIC:
            return
        if declared in (SUBMISSION_FOLDERS[verdict] for verdict in failures.values()):
            return
        certain = [name for name, verdict in failures.items() if verdict is not Verdict.TLE]
        name = (certain or [*failures])[0]
        outcome = f"gets {failures[name].value} on {name}"
        doubt = None if certain else self._doubt_on_time(grade)
        if not certain and declared == ACCEPTED and self._is_limit_derived:
            doubt = doubt or "its time varies, since it was quicker when the limit was derived"
        if (declared, *{*failures.values()}) in _RACES:
            doubt = doubt or "the machine decides whether it runs out of time or of memory first"
        if doubt:
            result.undecided.append(f"{grade.solution} {outcome}, but {doubt}")
        else:
            result.mismatches[grade.solution] = f"it is filed under {declared}, and {outcome}"


def _crlf_warning(tests: Sequence[StoredTest]) -> str | None:
    files = (file for test in tests for file in (test.input, test.answer) if file)
    if not (names := [file.name for file in files if b"\r\n" in file.data]):
        return None
    others = f" and {len(names) - 1} more" if len(names) > 1 else ""
    return f"CRLF line ends in {names[0]}{others}: some judges need LF"
