"""Grade judge data: check its inputs and answers, and try right and wrong solutions on it."""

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

# The folders of solutions that must fail somewhere.
_FAILING = {*SUBMISSION_FOLDERS.values(), "rejected", "brute_force"} - {ACCEPTED}


@dataclass
class Grade:
    program: Program
    path: Path
    # What is known to be wrong with it.
    fault: str | None = None
    # For a package's submission, its folder.
    declared: str | None = None
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    awards: dict[str, Award] = field(default_factory=dict)
    # Whether it passes the data, or one subtask, although it is known to be wrong there.
    survives: bool = False
    subtask: int | None = None
    counterexample: Counterexample | None = None
    was_searched: bool = False

    @property
    def solution(self) -> str:
        return self.program.name

    @property
    def killers(self) -> list[str]:
        return [name for name, verdict in self.verdicts.items() if verdict.is_failure]


@dataclass
class Audit:
    legal: list[str] = field(default_factory=list)
    # Without a validator, they are only not known to be illegal.
    is_validated: bool = True
    invalid: list[Flaw] = field(default_factory=list)
    wrong_answers: list[Flaw] = field(default_factory=list)
    bounds_missed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    grades: list[Grade] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    # For each submission that fails in another way than it is declared to, how.
    mismatches: dict[str, str] = field(default_factory=dict)
    disagreements: list[Disagreement] = field(default_factory=list)
    # Why each of these solutions could not be built, and what else could not be settled.
    not_run: dict[str, str] = field(default_factory=dict)
    undecided: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Group(Generic[Input]):
    """Tests that are run until the first TLE."""

    tests: Sequence[str]
    # With its bounds, if those are known.
    problem: Problem[Input] | None = None
    subtask: int | None = None


class Auditor(Generic[Input]):
    def __init__(
        self,
        problem: Problem[Input],
        found: TestSet,
        limits: DefaultLimits,
        has_time_limit: bool,
        progress: Progress,
        sandbox: Sandbox | None = None,
        building: BuildOptions | None = None,
    ) -> None:
        """`sandbox` is for the package's submissions."""
        self._sandbox, self._building = sandbox, building or problem.building
        self._problem, self._found, self._limits = problem, found, limits
        self._rules, self._progress = problem.rules, progress
        self._has_time_limit = has_time_limit or self._rules.has_time_limit
        self._tests = {test.input.name: test for test in found.tests}
        self._groups = [*self._grouped()]
        # A test of several subtasks is held to the first one's bounds.
        self._owners = {n: g.problem for g in reversed(self._groups) for n in g.tests if g.problem}
        # The tests whose stored answers a reference was able to check.
        self._checked: set[str] = set()
        self._result = Audit(is_validated=self._rules.has_validator)

    def audit(self, against: Sequence[Path]) -> Audit:
        result = self._result
        self._validate()
        if not result.legal:  # Every solution would survive, and nothing would be learnt.
            return result
        with tempfile.TemporaryDirectory(prefix="fxx-") as scratch:
            result.grades = [*self._given(against), *self._submissions(Path(scratch))]
            result.grades += self._known()
            self._run()
            self._confirm_answers()
            self._search(self._cross_check())
        for grade in result.grades:
            self._hold_to_its_folder(grade)
        return result

    def _grouped(self) -> Iterator[_Group[Input]]:
        subtasks, own = self._found.subtasks, self._rules.subtasks
        if subtasks and len(subtasks) == len(own):
            for number, (each, narrower) in enumerate(zip(subtasks, own, strict=True), 1):
                yield _Group(each.tests, narrower.problem, number)
        elif subtasks and not self._rules.solutions:
            # Without each subtask's bounds, a solution that passes one may be right there.
            yield from (_Group(each.tests) for each in subtasks)
        else:
            yield _Group([*self._tests], self._problem)
            return
        scored = {name for each in subtasks for name in each.tests}
        yield _Group([name for name in self._tests if name not in scored])

    def _validate(self) -> None:
        result, reached = self._result, set[str]()
        for done, (name, test) in enumerate(self._tests.items()):
            self._progress("checking the tests", done / len(self._tests))
            if test.answer is None:
                result.wrong_answers.append(Flaw(name, None, f"it {test.lack}"))
            checked = self._owners.get(name, self._problem).reader.validate(test, thoroughly=True)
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
        result.bounds_missed = [each for each in self._rules.extremes if each not in reached]
        found = self._found
        result.warnings += filter(None, [_crlf_warning(found.tests)])
        if found.missing:
            result.undecided.append(found.missing)
        elif found.unscored:
            result.warnings.append(f"no score is given, since {found.unscored}")
        if not result.is_validated and (own := found.programs) and own.input_validators:
            result.undecided.append("a validator could not be used, so an input may be illegal")
        elif not result.is_validated:
            result.warnings.append("no input was checked: give a --validator")

    def _given(self, against: Sequence[Path]) -> list[Grade]:
        rivals, not_built = opponents.built(
            against, self._limits, self._progress, MissingTool, self._building
        )
        self._result.not_run |= not_built
        return [Grade(each.program, each.path) for each in rivals]

    def _known(self) -> Iterator[Grade]:
        known = {each.name: each for each in self._rules.solutions if each.fault}
        paths = {name: each.path for name, each in known.items()}
        programs, not_built = build.side_by_side(paths, self._limits, self._progress)
        self._result.not_run |= not_built
        for program in programs:
            each = known[program.name]
            yield Grade(program, each.path, each.fault)

    def _submissions(self, scratch: Path) -> list[Grade]:
        if not (own := self._found.programs):
            return []
        own.unpack(top := scratch / "package")
        self._sandbox = self._sandbox and self._sandbox.within(top)
        known, paths = {each.path.read_bytes() for each in self._rules.solutions}, {}
        self._result.not_run |= {n: why for n, why in own.obstacles.items() if n in own.submissions}
        for name in (each for each in own.submissions if each not in own.obstacles):
            try:
                path = build.main_file(top / name, scratch) if (top / name).is_dir() else top / name
                if not language_of(path):
                    self._result.not_run[name] = "fxx does not run its language"
                elif path.read_bytes() not in known:
                    paths[name] = path
            except (CannotRun, OSError):
                self._result.not_run[name] = "it is not one program that fxx can build"
        if paths and self._sandbox:
            require_available("the package's submissions")

        def options(name: str) -> BuildOptions:
            python = self._building.python or own.submissions[name].python
            return replace(self._building, sandbox=self._sandbox, python=python)

        programs, not_built = build.side_by_side(
            paths, self._limits, self._progress, CannotRun, options
        )
        self._result.not_run |= {n: why.replace(f"{top}/", "") for n, why in not_built.items()}
        return [
            Grade(p, paths[p.name], declared=own.submissions[p.name].declared) for p in programs
        ]

    def _inputs(self, names: Sequence[str]) -> Iterator[Input]:
        """Read again each time, so that memory follows the largest test."""
        for done, name in enumerate(names):
            self._progress("judging", done / len(names))
            reader = self._owners.get(name, self._problem).reader
            given = reader.validate(self._tests[name], thoroughly=True).input
            assert not isinstance(given, Flaw)
            yield given

    def _run(self) -> None:
        result = self._result
        programs, legal = [each.program for each in result.grades], set(result.legal)
        with Pool() as pool:
            for group in self._groups if programs else ():
                names = [name for name in group.tests if name in legal]
                judge = Judge((group.problem or self._problem).oracle, pool)
                rows = kills(judge, programs, self._inputs(names))
                for grade, row in zip(result.grades, rows, strict=True):
                    results = dict(zip(names, row, strict=False))
                    grade.verdicts |= {name: each.verdict for name, each in results.items()}
                    grade.awards |= {n: each.award for n, each in results.items() if each.award}
        for grade in result.grades if len(self._groups) > 1 else ():
            if (points := self._score(grade)) is not None:
                result.scores[grade.solution] = points

    def _score(self, grade: Grade) -> float | None:
        """None if the package's score is unknown, or rests on tests that were not run."""
        weights = self._found.weights()
        graded = (test for each in weights if each.grader for test in each.tests)
        if self._found.unscored or not all(test in grade.verdicts for test in graded):
            return None
        passed = {name for name, verdict in grade.verdicts.items() if verdict is Verdict.AC}
        return score(weights, passed, grade.awards)

    def _confirm_answers(self) -> None:
        """An answer that no reference has checked needs an accepted solution that gives it."""
        result = self._result
        accepted = [each for each in result.grades if each.declared == ACCEPTED]
        unconfirmed = [
            name
            for name in result.legal
            if name not in self._checked
            and all(each.verdicts.get(name) is not Verdict.AC for each in accepted)
        ]
        for name in unconfirmed:
            if any(each.verdicts.get(name) is Verdict.WA for each in accepted):
                result.warnings.append(f"no accepted solution gives the answer of {name}")
        if not unconfirmed:
            return
        lack = f"nothing confirmed {len(unconfirmed)} of the {len(result.legal)} answers"
        if self._rules.has_reference:
            result.undecided.append(
                f"{lack}, such as {unconfirmed[0]}'s: the reference is too slow"
            )
        elif result.grades or result.is_validated:
            result.warnings.append(f"{lack}: give a --reference")
        else:
            result.undecided.append(f"{lack}, and nothing else was checked: give a --reference")

    def _cross_check(self) -> Problem[Input] | None:
        """The problem with the answers that further searches can trust, if there are any."""
        result, rules = self._result, self._rules
        passing = [e for e in result.grades if e.declared == ACCEPTED and not e.killers]
        if not rules.has_inputs:
            return None
        paths = {each.solution: each.path for each in passing}

        def answered_by(program: Program) -> Problem[Input] | None:
            return self._problem.answered_by(paths[program.name], self._sandbox)

        if len(passing) + rules.has_reference < 2:
            first = passing and answered_by(passing[0].program)
            return self._problem if rules.has_reference else first or None
        passing.sort(key=lambda each: not is_c_family(each.path))
        programs = [each.program for each in passing]
        checked = cross_check(self._problem, programs, answered_by, self._progress)
        result.disagreements = checked.disagreements
        result.undecided += (f"{name}: {why}" for name, why in checked.unfinished.items())
        for grade in passing:
            grade.was_searched = grade.solution in checked.not_refuted
            if found := checked.refuted.get(grade.solution):
                self._refute(grade, found)
        return None if checked.disagreements and not rules.has_reference else checked.trusted

    def _search(self, trusted: Problem[Input] | None) -> None:
        """For a test to add, for each that gets through the data or a subtask and may be wrong."""
        scopes = [g for g in self._groups if g.subtask and self._rules.has_reference]
        with Pool() as pool:
            for grade in (each for each in self._result.grades if each.declared != ACCEPTED):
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
        # The core of a search is enough for every known fault.
        seconds = MINIMUM_ONLY if is_known else problem.budgets.search_seconds
        options = SearchOptions(seconds, progress=self._progress)
        try:
            trial = counterexample(problem, pool, grade.program, options)
            if trial and trial.verdict is Verdict.WA:
                problem.oracle.require_sound(trial.input)
        except CheckerUnfit:
            raise
        except (ProblemFailed, Undecided) as error:  # The rest of the report stands.
            self._result.undecided.append(f"{grade.solution}: {error}")
            return
        grade.was_searched = not trial
        if not trial:
            return
        if self._rules.has_reference or grade.declared in _FAILING:
            basis = "" if self._rules.has_reference else "an accepted solution"
            text, verdict = problem.oracle.text(trial.input), trial.verdict
            self._refute(
                grade, Counterexample(text, trial.expected, verdict, basis, trial.causes())
            )
            return
        # Nothing says that this solution is wrong, and the accepted ones may share a mistake.
        accepted = [each.program for each in self._result.grades if each.declared == ACCEPTED]
        outcome = blame(self._problem, pool, trial, accepted)
        if isinstance(outcome, Disagreement):
            self._result.disagreements.append(outcome)
            return
        for other in (each for each in self._result.grades if each.solution in outcome):
            self._refute(other, outcome[other.solution])

    def _refute(self, grade: Grade, found: Counterexample) -> None:
        if found.verdict is Verdict.TLE and (doubt := self._doubt_on_time(grade)):
            self._result.undecided.append(f"{grade.solution} is slow on a new input, but {doubt}")
        else:
            grade.survives, grade.counterexample = True, found

    def _doubt_on_time(self, grade: Grade) -> str | None:
        if not self._has_time_limit:
            return "no time limit is stated: pass --time-limit"
        return grade.program.limits.time_doubt or None

    def _judge_its_pass(self, grade: Grade) -> None:
        """Of a submission that passes every test, although its folder says that it fails."""
        found, doubt = self._found, None
        if grade.declared not in (SUBMISSION_FOLDERS[Verdict.WA], SUBMISSION_FOLDERS[Verdict.RE]):
            doubt = self._doubt_on_time(grade)
        if grade.declared == SUBMISSION_FOLDERS[None]:
            if (points := self._score(grade)) is not None and points < full_score(found.weights()):
                return
            doubt = doubt or (found.unscored and "its score cannot be told")
        if doubt := found.missing or doubt:
            self._result.undecided.append(f"{grade.solution} passes, but {doubt}")
        else:
            grade.survives = True

    def _hold_to_its_folder(self, grade: Grade) -> None:
        result, declared = self._result, grade.declared
        failures = {name: grade.verdicts[name] for name in grade.killers}
        if declared in _FAILING and not failures and not grade.survives:
            self._judge_its_pass(grade)
        if not failures or declared not in {*SUBMISSION_FOLDERS.values()} - {
            SUBMISSION_FOLDERS[None]
        }:
            return
        if declared in (SUBMISSION_FOLDERS[each] for each in failures.values()):
            return
        certain = [n for n, v in failures.items() if v is not Verdict.TLE]
        name = (certain or [*failures])[0]
        words = f"gets {failures[name].value} on {name}"
        if not certain and (doubt := self._doubt_on_time(grade)):
            result.undecided.append(f"{grade.solution} {words}, but {doubt}")
        else:
            result.mismatches[grade.solution] = f"it is filed under {declared}, and {words}"


def _crlf_warning(tests: Sequence[StoredTest]) -> str | None:
    files = (each for test in tests for each in (test.input, test.answer) if each)
    if not (names := [each.name for each in files if b"\r\n" in each.data]):
        return None
    others = f" and {len(names) - 1} more" if len(names) > 1 else ""
    return f"CRLF line ends in {names[0]}{others}: some judges need LF"
