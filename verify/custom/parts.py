"""Put a problem together from what the user gave."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from threading import Event

from reference.problem import Refused
from verify.custom import comparing, helpers
from verify.custom.comparing import Compare
from verify.custom.drawn import DrawnInputs
from verify.custom.problem import Custom
from verify.custom.problem_file import ProblemFile
from verify.custom.reference import Reference
from verify.custom.seeded import SeededInputs
from verify.custom.solvers import FileSolver, ProgramSolver, Solver
from verify.custom.source import Source
from verify.limits import CUSTOM_LIMITS
from verify.running import build
from verify.running.languages import is_c_family
from verify.running.model import MIB, Limits, Program
from verify.running.pool import Pool
from verify.running.recipe import BuildOptions


@dataclass(frozen=True)
class Wishes:
    problem: Path | None = None
    generator: Path | None = None
    reference: Path | None = None
    checker: Path | None = None
    tolerance: Decimal | None = None


@dataclass(frozen=True)
class Parts:
    wishes: Wishes
    file: ProblemFile | None
    # By role. They are built in the background, beside the solution.
    builds: dict[str, Future[Program]]

    def defines(self, name: str) -> bool:
        return bool(self.file and name in self.file.defines)

    @property
    def has_checker(self) -> bool:
        return bool(self.wishes.checker) or self.defines("check")

    def require_search(self) -> None:
        wishes = self.wishes
        if not (wishes.generator or self.defines("make_input")):
            raise Refused(f"{wishes.problem} defines no make_input(draw): add it, or --generator")
        if not (wishes.reference or self.defines("solve")):
            raise Refused("give a --reference solution, or define solve(input) in a --problem file")

    def limits_for(self, source: Path | None) -> Limits:
        limits, settings = CUSTOM_LIMITS.of(source), self.file.defines if self.file else {}
        if milliseconds := settings.get("TIME_LIMIT_MS"):
            limits = replace(limits, cpu_seconds=milliseconds / 1000)
        if megabytes := settings.get("MEMORY_LIMIT_MB"):
            limits = replace(limits, memory_bytes=megabytes * MIB)
        return limits

    def program(self, role: str) -> Program | None:
        return self.builds[role].result() if role in self.builds else None

    @contextmanager
    def opened(self, stop: Event | None = None, must_answer: bool = False) -> Iterator[Custom]:
        """With `stop`, it is for one of a class: it has a short core, and shares no process."""
        with ExitStack() as stack:
            file, pool = self.file, stack.enter_context(Pool(1, stop))
            if self.builds:
                pool.start()
            if file and stop:
                file = stack.enter_context(ProblemFile(file.path, stop))
            solver, source = self._solver(file, pool), Source()
            if solver and (generator := self.program("generator")):
                source = SeededInputs(generator, pool, stop)
            elif solver and file and self.defines("make_input"):
                source = DrawnInputs(file)
            reference = Reference(solver, must_answer) if solver else None
            yield Custom(source, reference, self._compare(file, pool, stack), bool(stop))

    def _solver(self, file: ProblemFile | None, pool: Pool) -> Solver | None:
        if program := self.program("reference"):
            sanitized = self.builds.get("sanitized reference")
            return ProgramSolver(program, pool, sanitized.result if sanitized else None)
        return FileSolver(file) if file and self.defines("solve") else None

    def _compare(self, file: ProblemFile | None, pool: Pool, stack: ExitStack) -> Compare:
        if checker := self.program("checker"):
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="fxx-"))
            return comparing.by_program(checker, pool, Path(scratch))
        if file and self.defines("check"):
            return comparing.by_function(file)
        return comparing.by_tokens(self.wishes.tolerance)


@contextmanager
def gathered(wishes: Wishes) -> Iterator[Parts]:
    stop = Event()
    with ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(4))
        stack.callback(stop.set)
        paths = {role: getattr(wishes, role) for role in ("reference", "generator", "checker")}
        builds = {
            role: threads.submit(build.from_file, path, helpers.LIMITS, BuildOptions(), stop)
            for role, path in paths.items()
            if path
        }
        if (path := wishes.reference) and is_c_family(path):

            def sanitized() -> Program:
                builds["reference"].result()  # The search waits for that one.
                return build.from_file(path, helpers.LIMITS, BuildOptions(sanitize=True), stop)

            builds["sanitized reference"] = threads.submit(sanitized)
        file = stack.enter_context(ProblemFile(wishes.problem)) if wishes.problem else None
        parts = Parts(wishes, file, builds)
        if parts.has_checker and wishes.tolerance is not None:
            raise Refused("--tolerance does not go with a checker, which decides alone")
        yield parts
