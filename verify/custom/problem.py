"""The user's problem behind the engine's interface."""

import re
import tempfile
from collections.abc import Hashable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from verify.custom import LIMITS, checking, helpers, judge_data
from verify.custom.helpers import Helper, ProblemFile
from verify.custom.inputs import DrawnInputs, Given, SeededInputs, cleaned
from verify.custom.reference import FileSolver, ProgramSolver, Reference, length_in_words
from verify.engine.problem import (
    DEFAULT_TESTS,
    Description,
    Effort,
    Mismatch,
    Parts,
    Passes,
    Problem,
    Rules,
    Search,
    Selection,
    Test,
    Validation,
)
from verify.engine.trials import OVER_A_LIMIT, Finding, Judge, Trial
from verify.errors import Refused
from verify.formats.checkers import NEEDS_CHECKER
from verify.formats.package import Package
from verify.formats.read import Role, Stored, StoredTest, TestSet, read_any
from verify.running import build
from verify.running.languages import is_c_family
from verify.running.model import DefaultLimits, Program
from verify.running.pool import Pool
from verify.running.recipe import BuildOptions
from verify.running.threads import Progress, Threads
from verify.running.verdicts import Verdict
from verify.text import OUTPUT_START, WIDTH, Row, abridged, decoded, is_abridged, labelled, one_line
from verify.tokens import Comparison

_PROGRAMS = ("generator", "reference", "checker")
_SANITIZED = "sanitized reference"
# Faults are told apart by what they need: more tokens than this, or else larger values.
_LONG, _WIDE = 100, 1000
_LARGE_VALUES = "large values"
_INPUT_NAME = re.compile(r"(?i)(.*/)?([^/.]*\d|i\.\d+)")
_ANSWER_NAME = re.compile(r"(?i).*\.(expected|sol|ok|res)|(.*/)?o\.\d+")


@dataclass(frozen=True)
class Options:
    # They may hold a "problem" file, a "generator", a "reference" and a "checker".
    paths: Mapping[str, Path]
    generator_args: Sequence[str] = ()
    # Fields of `Comparison`, which override a package's.
    comparing: Mapping[str, Any] = field(default_factory=dict)
    answers_needed: bool = False
    jobs: int | None = None


@contextmanager
def opened(options: Options) -> Iterator["Custom"]:
    paths = options.paths
    with Threads(options.jobs or len(_PROGRAMS) + 1) as threads, ExitStack() as stack:
        builds = {
            role: threads.submit(build.from_file, paths[role], helpers.LIMITS)
            for role in _PROGRAMS
            if role in paths
        }

        def sanitized() -> Program:
            builds["reference"].result()  # The search waits for that one, so it goes first.
            return build.from_file(paths["reference"], helpers.LIMITS, BuildOptions(sanitize=True))

        if "reference" in paths and is_c_family(paths["reference"]):
            builds[_SANITIZED] = threads.submit(sanitized)
        yield Custom(options, builds, stack)


class Custom(Problem[Given]):
    def __init__(
        self, options: Options, builds: Mapping[str, Future[Program]], stack: ExitStack
    ) -> None:
        """Its processes and its scratch folder end with the stack."""
        self._options, self._builds, self._stored = options, builds, TestSet([], {})
        self._paths = paths = options.paths
        pool = stack.enter_context(Pool(1))
        if builds:
            pool.start()
        programs = {role: Helper(role.split()[-1], each, pool) for role, each in builds.items()}
        file = ProblemFile(paths["problem"]) if "problem" in paths else None
        if file:
            stack.callback(file.close)
            file.start()
        self._defines = defines = file.defines if file else {}
        if options.comparing and ("checker" in programs or "check" in defines):
            raise Refused(
                "a tolerance or --ignore-case does not go with a checker, which decides alone"
            )

        self._inputs: SeededInputs | DrawnInputs | None = None
        if "generator" in programs:
            self._inputs = SeededInputs(programs["generator"], options.generator_args, options.jobs)
        elif file and "make_input" in defines:
            self._inputs = DrawnInputs(file)

        self._reference = None
        if "reference" in programs:
            solver = ProgramSolver(programs["reference"], programs.get(_SANITIZED))
            self._reference = Reference(solver)
        elif file and "solve" in defines:
            self._reference = Reference(FileSolver(file))

        self._checker: checking.Compare | None = None
        if "checker" in programs:
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="fxx-"))
            self._checker = checking.by_program(programs["checker"], Path(scratch))
        elif file and "check" in defines:
            self._checker = checking.by_function(file)

    @property
    def limits(self) -> DefaultLimits:
        own = LIMITS.overridden(*map(self._defines.get, ("TIME_LIMIT_MS", "MEMORY_LIMIT_MB")))
        return self._stored.settings.limits(own)

    @property
    def _comparison(self) -> Comparison:
        return replace(self._stored.settings.comparison, **self._options.comparing)

    @property
    def rules(self) -> Rules[Given]:
        return Rules()

    def require_search(self) -> tuple[SeededInputs | DrawnInputs, Reference]:
        if not self._inputs:
            file = self._paths.get("problem")
            raise Refused(f"{file} defines no make_input(draw): add it, or --generator")
        if not self._reference:
            raise Refused("give a --reference solution, or define solve(input) in a --problem file")
        return self._inputs, self._reference

    def text(self, given: Given) -> str:
        return given.text

    def expected(self, given: Given) -> bytes | None:
        if given.answer is None and self._reference and not given.is_left_out:
            given.answer = self._reference.answer(given)
            given.is_left_out = given.answer is None
        return given.answer

    def compare(self, given: Given, expected: bytes, actual: bytes) -> Mismatch | None:
        plainly = checking.by_tokens(self._comparison)
        if self._stored.settings.has_checker and not self._options.comparing:
            plainly = checking.without_its_checker(self._stored.unscored)
        mismatch = (self._checker or plainly)(given, expected, actual)
        if mismatch and not given.text.strip():  # A failed export is the likelier cause.
            return replace(mismatch, notes=["The input is empty: is that meant?", *mismatch.notes])
        return mismatch

    def find_tests(self, data: Path, answer: Path | None) -> tuple[TestSet, "Custom"]:
        found = read_any(data, answer, _recognise)
        self._stored = found
        is_given = self._checker or self._options.comparing or self._comparison.has_tolerance
        if found.note == NEEDS_CHECKER and not is_given:
            how = (
                "pass the --checker, --tolerance, --ignore-case or --problem that it was made with"
            )
            raise Refused(f"{data} allows other outputs than its answer files: {how}")
        self._wait_for_builds()
        return found, self

    def read(self, test: StoredTest) -> Test[Given]:
        name = test.input.name
        test.require_usable(self._options.answers_needed)
        given = Given(_clean(test.input).decode(errors="surrogateescape"))
        if test.answer:
            given.answer = _clean(test.answer)
            return Test(given, given.answer)
        if self.expected(given) is None:
            note = f"{name} has no answer, so it tested only time, memory and crashes."
        else:
            note = f"{name} has no answer file, so the answer is the reference's."
        return Test(given, given.answer, note)

    def validate(self, test: StoredTest) -> Validation[Given]:
        """Any text may be legal, since the problem has no validator."""
        return Validation(self.read(test).input)

    def search(self, seed: int, effort: Effort) -> Search[Given]:
        self._wait_for_builds()
        inputs, reference = self._inputs, self._reference
        if not (inputs and reference):
            return Search(0, iter(()), _pieces, lambda _: ([], {}))

        def summary(passed: bool) -> tuple[list[str], Mapping[str, object]]:
            shortfalls = list(inputs.shortfalls()) if passed else []
            tokens, size = reference.longest
            compared = {"tokens": tokens, "bytes": size, "left_out": reference.left_out}
            return reference.notes(passed) + shortfalls, {"compared": compared}

        return Search(inputs.core(effort is not Effort.FULL), inputs.search(seed), _pieces, summary)

    def simpler(self, given: Given) -> Passes[Given]:
        if self._inputs and self._reference:
            yield from self._inputs.simpler(given, self._reference.affordable())

    def explain(
        self, judge: Judge[Given], findings: Sequence[Finding[Given]]
    ) -> list[Finding[Given]]:
        kept: list[Finding[Given]] = []
        for found in findings:
            if any(_is_same(known, found) for known in kept):
                continue
            given, notes = found.trial.input, found.notes
            if self._inputs and self._reference:
                if found.trial.verdict is Verdict.WA and given.origin is not None:
                    self._reference.solver.require_sound(given)
                notes = [*dict.fromkeys(notes + self._inputs.notes(given, found.capped))]
            kept.append(replace(found, notes=notes, mistake=_signature(found.trial)))
        # A class is held in memory, and the draws are of no more use.
        return [replace(f, trial=replace(f.trial, input=Given(f.trial.input.text))) for f in kept]

    def describe(self, trial: Trial[Given], in_full: bool) -> Description[Given]:
        given, expected, actual = trial.input, trial.expected, trial.run.stdout
        lines, says = abridged(given.text), "the reference gives" if in_full else "expected"
        rows = [
            *labelled("input", lines),
            *([(says, "(too slow to tell)")] if expected is None else _output_rows(says, expected)),
            *_output_rows("it prints" if in_full else "actual", actual),
        ]
        flat = " / ".join(lines)
        brief = f"on {flat[:WIDTH]}{'...' if flat[WIDTH:] else ''}, it prints {one_line(actual)}"
        if expected is not None:
            brief += f", and the reference gives {one_line(expected)}"
        length = f"the input has {length_in_words(given.tokens, len(given.data))}"
        whole = f"{length}: {'--save and --json have' if in_full else '--json has'} it whole"
        return Description(rows, brief, [("abridged", whole)] if is_abridged(given.text) else [])

    def choose_tests(self, seed: int, count: int | None, progress: Progress) -> Selection[Given]:
        self._wait_for_builds()
        (inputs, reference), paths, count = (
            self.require_search(),
            self._paths,
            count or DEFAULT_TESTS,
        )
        reference.must_answer = True
        # A judge takes a solution only as one source file.
        is_one_file = "reference" in paths and len(self._builds["reference"].result().sources) == 1
        shipped = [paths["reference"]] if is_one_file else []
        check = paths["problem"] if "check" in self._defines else None
        checker = judge_data.checker_of(paths.get("checker"), check, self._comparison)

        def answered() -> Iterator[tuple[str, Given]]:
            for purpose, given in inputs.tests(seed, self.expected):
                self.expected(given)
                yield purpose, given

        def package(parts: Parts[Given]) -> Package:
            origin, tests = paths.get("problem") or paths["generator"], [g for _, g in parts[0]]
            return judge_data.package(origin, tests, self.limits.usual, shipped, checker)

        def certify(parts: Parts[Given], _: Package) -> tuple[str, int]:
            progress("checking answers", 0)
            for _purpose, given in parts[0]:
                reference.solver.require_sound(given)
                answer = given.answer or b""
                if self.compare(given, answer, answer) and shipped:
                    raise given.failure("the checker rejects the reference's empty output.")
            return "The answers are what the reference gives, and nothing proves them.", 0

        tests = judge_data.chosen(answered(), count, progress)
        few = [f"only {len(tests)} different inputs were found"] if len(tests) < count else []
        is_capped = isinstance(inputs, DrawnInputs) and inputs.is_capped
        capped = (
            ["no test has full size, since a loop in make_input did not end"] if is_capped else []
        )
        return Selection([tests], package, certify, shipped, few + capped)

    @contextmanager
    def for_thread(self) -> Iterator["Custom"]:
        with ExitStack() as stack:
            other = Custom(replace(self._options, jobs=1), self._builds, stack)
            other._stored = self._stored
            yield other

    def _wait_for_builds(self) -> None:
        """One that fails must do so now, when it cannot be taken for a solution's failure."""
        for role in _PROGRAMS:
            if role in self._builds:
                self._builds[role].result()


def _recognise(name: str, head: bytes) -> Role | None:
    """By the name alone, since any text could be an input."""
    if _INPUT_NAME.fullmatch(name):
        return Role.INPUT
    return Role.ANSWER if _ANSWER_NAME.fullmatch(name) else None


def _clean(file: Stored) -> bytes:
    if b"\0" in file.data:
        raise Refused(f"{file.name} is UTF-16 or not text: save it as UTF-8")
    return cleaned(file.data)


def _need(given: Given) -> str:
    return "length" if given.weight > _LONG else _LARGE_VALUES if given.magnitude > _WIDE else ""


def _pieces(given: Given, actual: bytes | None) -> list[tuple[Hashable, Given]]:
    # A known fault shows with large values too. At another length, a new one gets its turn.
    length = given.weight.bit_length() if _need(given) == _LARGE_VALUES else 0
    return [((_need(given), length), given)]


def _is_same(known: Finding[Given], new: Finding[Given]) -> bool:
    if known.line or new.line:
        return known.line == new.line
    a, b = known.trial, new.trial
    if (a.verdict, a.run.exit_code) != (b.verdict, b.run.exit_code):
        return False
    # A fault that shrinks to the edge of a need, or not at all, may not have that need.
    weight, magnitude = b.input.weight, b.input.magnitude
    is_at_edge = weight < 4 * _LONG if weight > _LONG else _WIDE < magnitude < 9 * _WIDE
    return is_at_edge or isinstance(b.input.origin, int) or _need(a.input) == _need(b.input)


def _signature(trial: Trial[Given]) -> Hashable:
    if trial.verdict in OVER_A_LIMIT:
        # Where a large input crosses a limit depends on the machine.
        return trial.verdict, trial.input.text if trial.input.weight <= _LONG else ""
    said = trial.run.stdout[:OUTPUT_START].split() if trial.verdict is Verdict.WA else []
    return trial.verdict, hash(trial.input), *said


def _output_rows(label: str, output: bytes) -> list[Row]:
    if len(output) >= OUTPUT_START:  # `grade` keeps no more.
        return [(label, one_line(output))]
    return labelled(label, abridged(decoded(output).rstrip() or "(nothing)"))
