"""Assemble the parts of the user's problem: input source, reference, checker and validators.

Each part comes from the first place that has it: a command-line option such as --reference, then
the problem file (the Python file of --problem), then a jury's package. The user's "own" parts are
those from the first two places. A package's program that proves unusable is dropped with a note.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from verify.custom import checkers, checking, choosing_interactor, validating
from verify.custom.builds import Builds
from verify.custom.drawn_inputs import DrawnInputs
from verify.custom.editing import TextEditor
from verify.custom.helpers import Helper, ProblemFile
from verify.custom.host import SubtaskBounds
from verify.custom.inputs import TestInput, as_input, stored_answer
from verify.custom.interaction import DialogueSolver, Interaction, RecordChecker
from verify.custom.mutated_inputs import MutatedInputs
from verify.custom.options import Options
from verify.custom.package import INPUT_VALIDATOR, REFERENCE, JuryPrograms
from verify.custom.reference import Reference
from verify.custom.seeded_inputs import SeededInputs
from verify.custom.settings import ROLES
from verify.custom.solvers import FileSolver, ProgramSolver, Rebuild
from verify.custom.source import InputSource
from verify.custom.stored import StoredTests
from verify.custom.validating import Validators
from verify.engine.oracle import Answer, Lack, Mismatch, NoAnswer
from verify.errors import CheckerUnfit, ProblemFailed, Refused, Undecided
from verify.formats.scoring import Award
from verify.running.pool import Pool
from verify.running.recipe import BuildOptions
from verify.running.sandbox import Sandbox
from verify.tokens import Comparison

_MAX_JURY = 8  # The most accepted solutions that are asked before a solution is blamed.
_NO_COMMON_FLAGS = (
    "The package's test groups compare outputs in different ways, and this input is in no group. "
    "Pass --tolerance, --ignore-case or --checker"
)


class Parts:
    def __init__(
        self, options: Options, builds: Builds, stored: StoredTests, stack: ExitStack
    ) -> None:
        """Start the user's own parts, which `stack` will stop. A package's parts start later."""
        self.options, self.builds, self.stored = options, builds, stored
        self.editor, paths, budgets = TextEditor(), options.paths, options.budgets
        self.pool = pool = stack.enter_context(Pool(1))
        self._programs = {
            role: Helper(
                role, builds.of(paths[role]), pool, arguments=options.arguments.get(role, ())
            )
            for role in ROLES
            if role in paths
        }
        if self._programs:
            pool.start()
        file = ProblemFile(paths["problem"], options.jobs) if "problem" in paths else None
        self._file = file
        if file:
            stack.callback(file.close)
        self.defines = defines = file.start() if file else {}
        if options.comparing and ("checker" in paths or "check" in defines):
            raise Refused("a tolerance or --ignore-case does not go with a checker: use only one")
        self.is_draft = bool(defines.get("DRAFT")) and "generator" not in paths
        self.subtasks: list[SubtaskBounds] = defines.get("SUBTASKS", [])
        self._stack = stack
        self.interactor_program: choosing_interactor.OwnInteractor | None = None
        if helper := self._programs.get("interactor"):
            folder = builds.new_folder
            self.interactor_program = choosing_interactor.OwnInteractor(helper, folder, budgets)
        self.has_own_interactor = "interactor" in paths or "interact" in defines
        has_checker = "checker" in paths or "check" in defines
        if self.has_own_interactor and (
            options.comparing or (has_checker and "interactor" not in paths)
        ):
            raise Refused("the interactor judges the solution: leave out the checker or tolerance")
        self.has_own_reference = "reference" in paths or "solve" in defines
        self.has_own_validator = "validator" in paths or "validate" in defines

        self.source: InputSource | None = None
        if generator := self._programs.get("generator"):
            pools = [stack.enter_context(Pool(options.jobs)) for _ in range(2)]
            self.source = SeededInputs(generator, pools, budgets)
        elif file and "make_input" in defines:
            subtasks: Sequence[int | None] = range(len(self.subtasks)) or [None]
            self.source = DrawnInputs(
                file, subtasks, budgets, lambda: self.comparison.has_tolerance
            )

        self.own_checker: checkers.Checker | None = None
        if checker := self._programs.get("checker"):
            self.own_checker = checkers.CheckerProgram(checker, builds.new_folder())
        elif file and "check" in defines:
            self.own_checker = checkers.CheckFunction(file)

    @property
    def states_time_limit(self) -> bool:
        return bool(self.stored.settings.milliseconds or "TIME_LIMIT_MS" in self.defines)

    def require_source(self) -> InputSource:
        if self.source:
            return self.source
        if file := self.options.paths.get("problem"):
            raise Refused(f"{file} defines no make_input(draw): add it, or pass a --generator")
        raise Refused("new inputs need a --problem or a --generator")

    def use_mutation(self) -> None:
        """Let changes to the stored tests serve as the source of inputs."""
        pool = self._stack.enter_context(Pool(self.options.jobs))
        self.source = MutatedInputs(self.stored, self.validators, pool, self.options.budgets)

    def wait_for_builds(self) -> None:
        """Raise any build error now, so that it cannot later be taken for a solution's failure."""
        for program in self._programs.values():
            program.build.result()

    def start_package_builds(self) -> None:
        """Start to build the package's programs that are likely to be needed."""
        if not (package := self.stored.package):
            return
        names = [] if self.own_checker else [*package.programs.checkers]
        if package.programs.interactor and not self.has_own_interactor:
            names.append(package.programs.interactor.name)
        if self.options.needs_reference or self.options.mutates or self.source:
            if not self.has_own_reference:
                names += [*package.accepted(self.options.solution)][:1]
            names += [] if self.has_own_validator else package.programs.input_validators
        for name in names:
            package.build(name)

    @property
    def comparison(self) -> Comparison:
        return replace(self.stored.settings.comparison, **self.options.comparing)

    @property
    def building(self) -> BuildOptions:
        stored = self.stored
        return stored.package.building if stored.package else BuildOptions(stored.settings.file_io)

    @property
    def is_interactive(self) -> bool:
        package = self.stored.package
        return self.has_own_interactor or bool(package and package.programs.interactor)

    @cached_property
    def interaction(self) -> Interaction:
        """The interactor. Read this only if the problem `is_interactive`."""
        budgets, package, folder = self.options.budgets, self.stored.package, self.builds.new_folder
        if self.interactor_program:
            interaction = self.interactor_program.interaction(self._record_checker())
        elif self._file and "interact" in self.defines:
            interaction = choosing_interactor.of_function(self._file, budgets)
        else:
            assert package
            interaction = choosing_interactor.of_package(
                package, self.pool, folder, budgets, self._record_checker()
            )
        self._stack.callback(interaction.seats.close)
        return interaction

    def _record_checker(self) -> RecordChecker | None:
        programs = self._package_checkers
        if isinstance(programs, str) and not self.own_checker:
            raise Undecided(f"undecided: a checker has the last word on a dialogue. {programs}")
        checker = self.own_checker or (
            checkers.AllCheckers(programs) if programs and not isinstance(programs, str) else None
        )
        return (
            partial(checker.objection, seconds=self.options.budgets.checker_seconds)
            if checker
            else None
        )

    def compare(self, test: TestInput, expected: bytes | None, actual: bytes) -> Mismatch | None:
        if self.is_interactive:  # The interactor has judged the run that gave this output.
            return None
        common = self.stored.settings.flags
        if test.flags is None and not (self.own_checker or self.options.comparing):
            if common is None:
                return checking.without_its_checker(_NO_COMMON_FLAGS)(test, expected, actual)
            test = replace(test, flags=common) if common.output else test
        return self._compare(test, expected, actual)

    @cached_property
    def _compare(self) -> checking.Compare:
        def comparison_for(test: TestInput) -> Comparison:
            of_group = test.flags and test.flags.comparison
            return replace(of_group, **self.options.comparing) if of_group else usual

        stored, usual, budgets = self.stored, self.comparison, self.options.budgets
        if self.own_checker:
            return checking.TestedChecker(self.own_checker, budgets)
        if self.options.comparing:
            return checking.by_tokens(comparison_for)
        if foreign := stored.settings.foreign_checker:
            advice = "Pass a --checker, or --ignore-unsupported to compare tokens"
            return checking.without_its_checker(f"fxx cannot run {foreign}. {advice}")
        if isinstance(programs := self._package_checkers, str):
            return checking.without_its_checker(programs)
        if programs:
            return checking.TestedChecker(checkers.AllCheckers(programs), budgets, True, self.award)
        return checking.by_tokens(comparison_for)

    @cached_property
    def _package_checkers(self) -> list[checkers.CheckerProgram] | str:
        """The package's checkers, or a message that says why one of them cannot be built."""
        if not (package := self.stored.package):
            return []
        programs = []
        for name in package.programs.checkers:
            if not (helper := package.helper(package.checker_role, name, self.pool)):
                return package.cause(name)
            folder = self.builds.new_folder()
            programs.append(checkers.CheckerProgram(helper, folder, package.programs.is_kattis))
        return programs

    def award(self, test: TestInput, expected: bytes, actual: bytes) -> Award | None:
        if not self.stored.settings.has_awards:
            return None
        if isinstance(programs := self._package_checkers, str) or not programs:
            raise Undecided(f"undecided: an output validator gives the points. {programs or ''}")
        seconds = self.options.budgets.checker_seconds
        awards = (checker.award(test, expected, actual, seconds) for checker in programs)
        return next(filter(None, awards), None)

    @cached_property
    def validators(self) -> Validators:
        package, budgets = self.stored.package, self.options.budgets
        groups = [test.flags for test in self.stored.package_tests if test.flags]
        if validator := self._programs.get("validator"):
            program = validating.ValidatorProgram(validator)
            validators = Validators([program], budgets, groups, subtasks=self.subtasks)
            return _require_strict(validators, f"the validator {validator.program.name}")
        if self._file and "validate" in self.defines:
            check = validating.by_function(self._file, self.subtasks)
            validators = Validators([check], budgets, subtasks=self.subtasks)
            return _require_strict(validators, f"validate in {self._file.path}")
        if not package:
            return Validators([], budgets)
        names = package.programs.input_validators
        checks = list(filter(None, (self._package_validator(package, name) for name in names)))
        validators = Validators(checks, budgets, groups, len(checks) == len(names))
        if validators.is_complete and validators.accepts_anything():
            for name in names:
                package.give_up(INPUT_VALIDATOR, name, "it accepts rubbish")
            return Validators([], budgets)
        return validators

    def _package_validator(self, package: JuryPrograms, name: str) -> validating.Check | None:
        """Return the named validator if it builds and accepts at least one sample."""
        if not (helper := package.helper(INPUT_VALIDATOR, name, self.pool)):
            return None
        check = validating.ValidatorProgram(helper)
        alone, cause = Validators([check], self.options.budgets), None
        for sample in self.stored.samples:
            try:
                if not (cause := alone.objection(as_input(sample))):
                    return check
            except ProblemFailed as error:
                cause = str(error)
        package.give_up(INPUT_VALIDATOR, name, f"it accepts no sample: {cause}")
        return None

    @cached_property
    def reference(self) -> Reference | None:
        if program := self._programs.get("reference"):
            path = self.options.paths["reference"]
            return self._as_reference(program, partial(self.builds.of, path))
        if self._file and "solve" in self.defines and not self.is_interactive:
            return Reference(FileSolver(self._file), self.options.budgets)
        return next(self._package_references, None)

    def require_agreement(self, test: TestInput, answer_file: str) -> None:
        """If the reference contradicts the answer file, switch to the package's next, or raise."""
        while reference := self.reference:
            try:
                return self._require_agreement(reference, test, answer_file)
            except CheckerUnfit:
                raise
            except ProblemFailed as error:
                package, name = self.stored.package, reference.solver.name
                if not (package and name in package.programs.accepted):
                    raise
                package.give_up(REFERENCE, name, str(error))
                self.reference = next(self._package_references, None)
        return None

    def rival_answer(self, reference: Reference, test: TestInput) -> Answer | None:
        """Return the reference's answer, or None if it agrees with the test's answer file."""
        answer = reference.answer(test)
        if not isinstance(answer, NoAnswer):
            return answer if self.compare(test, stored_answer(test), answer) else None
        if answer.lack is Lack.FAILED:
            raise ProblemFailed(answer.details)
        return answer

    def _require_agreement(self, reference: Reference, test: TestInput, answer_file: str) -> None:
        if isinstance(answer := self.rival_answer(reference, test), bytes):
            message = f"the reference disagrees with {answer_file}, so one of them is wrong."
            raise test.failure(message, stored=stored_answer(test), reference=answer)

    def reference_from(self, path: Path, sandbox: Sandbox | None) -> Reference:
        build = partial(self.builds.of, path, options=replace(self.building, sandbox=sandbox))
        return self._as_reference(Helper(REFERENCE, build(), self.pool), build)

    def _as_reference(self, helper: Helper, rebuild: Rebuild) -> Reference:
        if self.is_interactive:
            return Reference(DialogueSolver(helper, self.interaction), self.options.budgets)
        return Reference(ProgramSolver(helper, rebuild), self.options.budgets)

    @cached_property
    def jury(self) -> list[Reference]:
        """The package's accepted solutions that build, apart from any that has failed a sample."""
        if self.has_own_reference or not (package := self.stored.package):
            return []
        names = [name for name in package.accepted(None) if not package.is_given_up(name)]
        builds = {name: package.build(name) for name in names[:_MAX_JURY]}
        helpers = (
            Helper(REFERENCE, b, self.pool, name) for name, b in builds.items() if not b.exception()
        )
        return [self._as_reference(h, partial(package.build, h.program.name)) for h in helpers]

    @cached_property
    def _package_references(self) -> Iterator[Reference]:
        """The package's accepted solutions that build and pass the package's samples."""
        if not (package := self.stored.package):
            return
        for name in package.accepted(self.options.solution):
            if helper := package.helper(REFERENCE, name, self.pool):
                reference = self._as_reference(helper, partial(package.build, name))
                try:
                    for test in self.stored.samples:
                        if test.answer:
                            self._require_agreement(reference, as_input(test), test.answer.name)
                except CheckerUnfit:
                    raise
                except ProblemFailed as error:
                    package.give_up(REFERENCE, name, str(error))
                else:
                    yield reference


def _require_strict(validators: Validators, name: str) -> Validators:
    if validators.accepts_anything():
        kinds = "an empty input, control characters and 5,000 lines of rubbish"
        raise ProblemFailed(f"{name} accepts {kinds}, so it cannot tell whether an input is legal")
    return validators
