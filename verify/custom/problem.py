"""Implement the engine's `Problem` interface (verify/engine/problem.py) for the user's problem."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from verify.budgets import Budgets
from verify.custom import LIMITS, describing, editing, faults, slowest_search, time_limit
from verify.custom.builds import Builds
from verify.custom.checkers import CheckFunction
from verify.custom.inputs import SMALL, TestInput
from verify.custom.options import Options
from verify.custom.oracle import CustomOracle, RivalOracle
from verify.custom.parts import Parts
from verify.custom.reader import CustomReader
from verify.custom.reporter import CustomReporter
from verify.custom.settings import ROLES
from verify.custom.short_search import ShortSearch
from verify.custom.source import InputSource
from verify.custom.stored import StoredTests
from verify.engine.problem import Rules, Subproblem
from verify.engine.runner import SearchRunner
from verify.engine.screening import Screening
from verify.engine.selection import Selection
from verify.engine.shrink import Shrinker
from verify.engine.tally import MIN_COMPARED, Effort, Search
from verify.engine.trials import Judge, Trial
from verify.errors import Refused
from verify.formats.checkers import NEEDS_CHECKER
from verify.formats.layout import Room
from verify.formats.stored import TestSet
from verify.running.model import DefaultLimits
from verify.running.pool import Pool
from verify.running.recipe import BuildOptions
from verify.running.sandbox import Sandbox
from verify.running.threads import Progress, Threads


@contextmanager
def opened(options: Options) -> Iterator["CustomProblem"]:
    """Yield the problem, and afterwards stop its processes and delete its temporary files."""
    with (
        tempfile.TemporaryDirectory(prefix="fxx-") as scratch,
        Threads(options.jobs or len(ROLES)) as threads,
        ExitStack() as stack,
    ):
        builds = Builds(threads, Path(scratch))
        parts = Parts(options, builds, StoredTests(builds, options.sandbox), stack)
        oracle = CustomOracle(parts)
        yield CustomProblem(parts, parts.source, oracle, ShortSearch(oracle))


@dataclass(frozen=True)
class CustomProblem:
    parts: Parts
    source: InputSource | None
    oracle: CustomOracle
    # Subtasks and threads use copies of the problem, and all the copies share this search.
    short_search: ShortSearch
    subtask: int | None = None

    @property
    def budgets(self) -> Budgets:
        return self.parts.options.budgets

    @property
    def limits(self) -> DefaultLimits:
        stored, defines = self.parts.stored, self.parts.defines
        in_file = LIMITS.overridden(defines.get("TIME_LIMIT_MS"), defines.get("MEMORY_LIMIT_MB"))
        limits = stored.settings.limits(in_file)
        return stored.time_limit.applied(limits) if stored.time_limit else limits

    @property
    def building(self) -> BuildOptions:
        return self.parts.building

    @property
    def reader(self) -> CustomReader:
        return CustomReader(self.parts, self.oracle, self.subtask)

    @property
    def reporter(self) -> CustomReporter:
        return CustomReporter(self.parts, self.source, self.oracle, self.short_search)

    @property
    def screening(self) -> Screening[TestInput] | None:
        if self.parts.is_interactive:
            return None
        reference = self.oracle.reference
        trusts_answers = not isinstance(self.oracle, RivalOracle)
        return Screening(
            _is_small, trusts_answers, answers=reference.guesses if reference else None
        )

    @property
    def memory(self) -> InputSource:
        assert self.source
        return self.source

    @property
    def rules(self) -> Rules[TestInput]:
        parts = self.parts
        # A validator program may ignore a subtask's flags, and so accept a test that is too large.
        knows_subtasks = "validate" in parts.defines and "validator" not in parts.options.paths
        unbounded = [n for n, bounds in enumerate(parts.subtasks) if not bounds.flags]
        widest = unbounded or [len(parts.subtasks) - 1]
        subtasks = []
        for n, bounds in enumerate(parts.subtasks if self.subtask is None else ()):
            narrower = replace(self, subtask=n, source=self.source and self.source.within(n))
            takes_tests = knows_subtasks or n in widest
            subtasks.append(Subproblem(",".join(bounds.flags), narrower, takes_tests))
        return Rules(
            subtasks,
            has_validator=parts.validators.is_complete,
            has_reference=parts.has_own_reference or parts.is_interactive,
            is_interactive=parts.is_interactive,
            has_inputs=bool(self.source),
            mutates_tests=bool(self.source and self.source.is_validated),
            has_time_limit=parts.states_time_limit or bool(parts.stored.time_limit),
            is_time_limit_derived=bool(parts.stored.time_limit),
        )

    def find_tests(self, data: Path, answer: Path | None) -> tuple[TestSet, "CustomProblem"]:
        parts, options, stored = self.parts, self.parts.options, self.parts.stored
        reading = replace(options.reading, has_own_interactor=parts.has_own_interactor)
        tests = stored.add(data, answer, reading, options.progress)
        has_own_rule = parts.own_checker or options.comparing or parts.comparison.has_tolerance
        has_package_checker = tests.programs and tests.programs.checkers
        if tests.note == NEEDS_CHECKER and not (has_own_rule or has_package_checker):
            how = "pass the --checker, --tolerance, --ignore-case or --problem that made it"
            raise Refused(f"{data} allows other outputs than its answer files: {how}")
        parts.start_package_builds()
        needs_time_limit = options.derives_time_limit and not parts.states_time_limit
        if needs_time_limit and tests.settings.timing and stored.package:
            with Pool() as pool:
                judge = Judge[TestInput](self.oracle, pool)
                stored.time_limit = time_limit.derive(
                    stored.package, tests.settings, stored.package_tests, judge, options.progress
                )
        return tests, self

    def with_new_inputs(self, is_required: bool) -> "CustomProblem":
        parts, package = self.parts, self.parts.stored.package
        if parts.is_draft and not is_required:
            raise Refused(f"{parts.options.paths['problem']} is a draft: {describing.DRAFT_ADVICE}")
        if self.source:
            return self
        if not is_required and not (
            package and package.programs.accepted and parts.validators.is_complete
        ):
            return self
        parts.use_mutation()
        assert parts.source
        if not is_required and not (
            parts.reference and any(islice(parts.source.search(0), MIN_COMPARED - 1, None))
        ):
            parts.stored.notes[None] = (
                f"No new inputs were tried: {parts.source.doubt() or 'no accepted solution works'}."
            )
            parts.source = None
        return replace(self, source=parts.source)

    def search(self, seed: int, effort: Effort) -> Search[TestInput]:
        parts, source = self.parts, self.source
        parts.wait_for_builds()
        reference = self.oracle.reference if source else None
        can_judge = (
            reference or parts.is_interactive or isinstance(parts.own_checker, CheckFunction)
        )
        if not (source and (can_judge or effort is Effort.FULL)):
            return Search(0, iter(()), faults.pieces)
        if effort is not Effort.FULL:
            short = self.short_search
            return Search(
                short.minimum,
                iter(short),
                faults.pieces,
                None if parts.is_interactive else Screening(_is_small),
            )
        return Search(
            source.minimum(is_short=False),
            parts.validators.screened(source, seed),
            faults.pieces,
            self.screening,
            source.fork_server_minimum(),
            size_format="{:,} tokens",
            size=lambda test: (test.tokens, len(test.text)),
            compares_outputs=bool(can_judge or parts.own_checker or source.is_validated),
            doubt=source.doubt,
        )

    def stages(self, runner: SearchRunner[TestInput]) -> Iterator[Trial[TestInput]]:
        return slowest_search.stages(runner, self.source) if self.source else iter(())

    def shrink(
        self, judge: Judge[TestInput], failure: Trial[TestInput], shrinker: Shrinker[TestInput]
    ) -> None:
        parts, source, reference = self.parts, self.source, self.oracle.reference
        test, name, examples = failure.input, failure.input.file, list[str]()
        if self.short_search.has_started and reference and self.short_search.oracle.reference:
            reference.learn_from(self.short_search.oracle.reference)
        within_budget = reference.within_budget if reference else lambda attempt: attempt
        if source and test.is_generated:
            if not (
                shortest := source.shrink(
                    failure, within_budget(shrinker.attempt), shrinker.has_time
                )
            ):
                return
            test, name, examples = shortest, source.describe(shortest), [*source.examples]
        is_forced, has_validator = parts.options.always_shrinks_text, parts.validators.is_complete
        may_be_illegal = is_forced or (test.is_generated and parts.options.shrinks_generated_text)
        if (may_be_illegal or has_validator) and test.tokens <= editing.MAX_TOKENS:
            attempt = shrinker.attempt if is_forced else within_budget(shrinker.attempt)
            examples = parts.stored.examples(test) + examples
            parts.editor.shrink(test, name, examples, has_validator, attempt)

    def choose_tests(
        self, seed: int, count: int | None, room: Room, progress: Progress
    ) -> Selection[TestInput]:
        from verify.custom.judge_data import JudgeData  # Other commands start sooner without it.

        self.parts.wait_for_builds()
        data = JudgeData(self.parts, self.oracle, self.limits.usual)
        return data.choose(seed, count, room, progress)

    def answered_by(self, solution: Path, sandbox: Sandbox | None) -> "CustomProblem | None":
        if self.parts.is_interactive:
            return None
        rival = self.parts.reference_from(solution, sandbox)
        return replace(self, oracle=RivalOracle(self.parts, rival=rival))

    @contextmanager
    def for_thread(self) -> Iterator["CustomProblem"]:
        with ExitStack() as stack:
            options = replace(self.parts.options, jobs=1)
            parts = Parts(options, self.parts.builds, self.parts.stored, stack)
            if self.source and not parts.source:
                parts.use_mutation()
            oracle = CustomOracle(parts, self.oracle.answers)
            yield CustomProblem(parts, parts.source, oracle, self.short_search)


def _is_small(test: TestInput) -> bool:
    return len(test.text) <= SMALL
