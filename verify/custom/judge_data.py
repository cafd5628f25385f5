"""Assemble what `fxx generate` writes for the user's problem: tests, checker and validator.

selection.py chooses the tests. To "ship" a program is to copy its source into the new package.
"""

import re
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path

from verify.custom import validating
from verify.custom.builds import GRAMMAR
from verify.custom.checkers import CheckerProgram
from verify.custom.drawn_inputs import CAPPED
from verify.custom.host import SubtaskBounds
from verify.custom.inputs import TestInput
from verify.custom.oracle import CustomOracle
from verify.custom.parts import Parts
from verify.custom.returning import Meaning
from verify.custom.seeded_inputs import SeededInputs
from verify.engine.oracle import Lack
from verify.engine.selection import DEFAULT_TESTS, Selection, SubtaskTests
from verify.errors import ProblemFailed, Refused
from verify.formats import interactors, validators
from verify.formats.checkers import MAIN, NEEDS_CHECKER, ShippedChecker
from verify.formats.layout import Room
from verify.formats.package import Package, TestGroup, TestTexts
from verify.formats.settings import Convention
from verify.formats.statement import Statement
from verify.running import sources
from verify.running.languages import HEADERS, c_family, is_c_family, language_of, python
from verify.running.model import Limits
from verify.running.threads import Progress
from verify.running.transcripts import turns
from verify.running.verdicts import Verdict
from verify.text import counted, decoded
from verify.tokens import Comparison

_NAMESPACE = uuid.UUID("5f0c1a7e-5945-4b89-9d3a-6c2e8f41b7d0")
_SECTIONS = [("Input", ["Describe the input here."]), ("Output", ["Describe the output here."])]
_TESTS_PER_SUBTASK = 8


class JudgeData:
    def __init__(self, parts: Parts, oracle: CustomOracle, limits: Limits) -> None:
        inputs = parts.require_source()
        if parts.is_interactive and not parts.reference:
            raise Refused("give a --reference solution, from which fxx records the sample dialogue")
        if not (reference := parts.reference):
            raise Refused("give a --reference solution, or define solve(input) in a --problem file")
        if parts.subtasks and isinstance(inputs, SeededInputs):
            raise Refused("SUBTASKS are for make_input, so they do not go with a --generator")
        reference.must_answer = True
        self._parts, self._inputs, self._reference = parts, inputs, reference
        self._paths, self._builds = parts.options.paths, parts.builds
        self._oracle, self._limits = oracle, limits
        # A program that needs arguments is not shipped, since a judge would not pass them.
        self._arguments = parts.options.arguments

    def choose(
        self, seed: int, count: int | None, room: Room, progress: Progress
    ) -> Selection[TestInput]:
        from verify.custom.selection import Chooser  # Its libraries take a while to load.

        subtasks = self._parts.subtasks
        indices: Sequence[int | None] = range(len(subtasks)) or [None]
        count = count or max(DEFAULT_TESTS, room.tests, _TESTS_PER_SUBTASK * len(subtasks))
        if count < len(subtasks):
            raise Refused(f"--files {count} is too few for {len(subtasks)} subtasks")

        validated = set[tuple[int, int | None]]()

        def legal_answer(test: TestInput) -> bytes:
            if (key := (hash(test), test.subtask)) not in validated:
                self._parts.validators.require_legal(test, self._inputs.name)
                validated.add(key)
            return self._answer(test)

        tests, samples, warnings, missed = SubtaskTests[TestInput](), [], [], []
        size, candidates, budget = room.size, 0, self._parts.options.budgets.candidates
        for number, subtask in enumerate(indices):
            # Spare tests and unused bytes go to later subtasks, which usually have wider bounds.
            share = Room((count + number) // len(indices), size // (len(indices) - number))
            chooser = Chooser(self._inputs, subtask, self._reference, legal_answer, progress)
            sample, chosen = chooser.choose(seed + number, share, budget, has_sample=not subtasks)
            tests.append(chosen)
            samples.append(sample)
            size -= sum(len(test.text) + len(self._answer(test)) for _, test in chosen)
            candidates += chooser.candidates
            where = f" in subtask {number + 1}" if subtasks else ""
            missed += [bound + where for bound in chooser.bounds_missed()]
            if len(chosen) < share.tests:
                are_few = chooser.candidates < share.tests
                why = "different inputs were found" if are_few else "tests fit the format's size"
                warnings.append(f"only {len(chosen)} {why}{where}")
            if chooser.is_capped:
                warnings.append(f"no test{where} has full size, since {CAPPED}")
            if chooser.is_hurried:
                cut = f"the reference is slow, so the candidates{where} were cut short"
                warnings.append(f"{cut}, and another run may choose other tests")
        self._sample, self._candidates, self._progress = samples[0], candidates, progress
        path = None if self._arguments.get("reference") else self._paths.get("reference")
        # A judge takes a solution only as one source file.
        is_one_file = path and path.is_file() and len(self._builds.of(path).result().sources) == 1
        self._shipped = [path] if path and is_one_file else []
        return Selection(
            tests,
            self._package,
            self._certify,
            self._shipped,
            warnings,
            reference=path if path and path.is_file() else None,
            bounds_missed=missed,
        )

    def _answer(self, test: TestInput) -> bytes:
        """Return the reference's output, or for an interactive problem its dialogue."""
        is_interactive = self._parts.is_interactive
        answer = self._reference.answer(test) if is_interactive else self._oracle.expected(test)
        if isinstance(answer, bytes):
            return answer
        if answer.lack is Lack.FAILED:
            raise ProblemFailed(answer.details)
        advice = "Judge data needs every answer: give a faster reference, or narrow the bounds."
        raise test.failure(f"{answer.details or answer.lack.value}. {advice}")

    def _texts(self, test: TestInput) -> TestTexts:
        try:
            answer = b"" if self._parts.is_interactive else self._answer(test)
            return TestTexts(test.data.decode(), answer.decode())
        except UnicodeDecodeError:
            raise test.failure("a test or its answer is not UTF-8.") from None

    def _certify(self, tests: SubtaskTests[TestInput], _: Package) -> tuple[str, int]:
        all_tests = [test for subtask in tests for _, test in subtask]
        for done, test in enumerate(all_tests):
            self._progress("checking answers", done / len(all_tests))
            self._reference.solver.require_sound(test)
            answer = self._answer(test)
            if self._parts.compare(test, answer, answer) and self._shipped:
                raise test.failure("the checker rejects the reference's empty output.")
        among = f"They were chosen among {counted(self._candidates, 'candidate')}."
        if self._parts.is_interactive:
            return f"{among} The interactor accepts the reference on each of them.", 0
        return f"{among} The answers are what the reference gives, and nothing proves them.", 0

    def _package(self, tests: SubtaskTests[TestInput]) -> Package:
        origin = self._paths.get("problem") or self._paths["generator"]
        # Letters and digits alone mean the same in LaTeX, Markdown and YAML.
        name = " ".join(re.findall(r"[^\W_]+", origin.stem)) or "problem"
        subtasks, checker, sample = self._parts.subtasks, self._checker(), self._texts(self._sample)
        groups = [TestGroup([self._texts(test) for _, test in chosen]) for chosen in tests]
        for n, subtask in enumerate(subtasks):
            groups[n] = TestGroup(groups[n].tests, subtask.points, " ".join(subtask.flags))
        return Package(
            name=name,
            uuid=str(uuid.uuid5(_NAMESPACE, name)),
            source="unknown",
            limits=self._limits,
            statement=_blank_statement(sample, subtasks),
            validator=self._validator(),
            solutions=dict.fromkeys(self._shipped, Verdict.AC),
            parts=groups,
            note=NEEDS_CHECKER if checker else "",
            checker=checker,
            interactor=self._interactor() if self._parts.is_interactive else {},
            dialogue=self._dialogue,
        )

    def _dialogue(self, text: str) -> str:
        transcript = self._answer(TestInput(text))
        if any(speaker is None for speaker, _ in turns(transcript)):
            raise Refused(
                "the sample's dialogue is too long to show: give a smaller one in --tests"
            )
        return decoded(transcript).removesuffix("\n") + "\n"

    def _interactor(self) -> Mapping[str, str]:
        files: Mapping[str, str] = {}
        program, own = self._paths.get("interactor"), self._parts.interactor_program
        if not (program and own):
            gathered = sources.gather(self._paths["problem"], python.imports)
            main = interactors.of_problem_file(gathered.main, self._none_accepts("interact"))
            files = {} if gathered.helpers else {"main.py": main}
        elif own.convention(self._sample) is Convention.KATTIS:
            files = _kattis_checker(program).kattis
        elif (testlib := _other_checker(program, Comparison())) and testlib.is_whole_cpp:
            main = interactors.of_testlib(testlib.cpp[MAIN])
            files = {} if testlib.gives_partial_credit else {**testlib.cpp, MAIN: main}
        if not files or self._arguments.get("interactor") or self._parts.own_checker:
            raise Refused(
                "this interactor cannot be put in a package. It must need no checker, arguments "
                "or points, and be `interact` in a file that imports no other file of yours, a "
                "Kattis interactor in C++ or Python, or a testlib one in C++ beside testlib.h"
            )
        return files

    def _checker(self) -> ShippedChecker | None:
        checker, paths, sample = self._parts.own_checker, self._paths, self._sample
        if self._parts.is_interactive:
            return None
        if self._arguments.get("checker"):
            return ShippedChecker()
        answer = self._answer(sample)
        seconds = self._parts.options.budgets.checker_seconds
        if isinstance(checker, CheckerProgram) and checker.is_kattis(sample, answer, seconds):
            return _kattis_checker(paths["checker"])
        check = paths["problem"] if "check" in self._parts.defines else None
        if check and not paths.get("checker"):
            gathered = sources.gather(check, python.imports)
            source = "" if gathered.helpers else gathered.main
            return ShippedChecker(python=source, none_accepts=self._none_accepts("check"))
        return _other_checker(paths.get("checker"), self._parts.comparison)

    def _none_accepts(self, function: str) -> bool:
        return self._parts.defines[function] is Meaning.ACCEPTS

    def _validator(self) -> dict[str, str]:
        """Return the validator's files by name, or {} if no validator can be shipped."""
        if not self._parts.has_own_validator or self._arguments.get("validator"):
            return {}
        (check,) = self._parts.validators.checks
        if isinstance(check, validating.ValidatorProgram):
            path = self._builds.main_file(self._paths["validator"])
            return _validator_program(path, check.is_kattis)
        gathered = sources.gather(self._paths["problem"], python.imports)
        flags = [subtask.flags for subtask in self._parts.subtasks]
        main = validators.of_problem_file(gathered.main, flags, self._none_accepts("validate"))
        return _validator_files(".py", main, gathered.helpers)


def _blank_statement(sample: TestTexts, subtasks: Sequence[SubtaskBounds]) -> Statement:
    scoring = [
        f"Subtask {number} ({counted(subtask.points, 'point')}): describe its bounds here."
        for number, subtask in enumerate(subtasks, 1)
    ]
    sections = _SECTIONS + ([("Scoring", scoring)] if scoring else [])
    return Statement(["Write the statement here."], sections, [sample.as_sample], is_blank=True)


def _validator_program(path: Path, is_kattis: bool) -> dict[str, str]:
    if path.suffix == GRAMMAR:
        return {f"validate{GRAMMAR}": sources.read(path)}
    is_python = language_of(path) is python.recipe
    if not (is_python or is_c_family(path)):
        return {}
    gathered = sources.gather(path, python.imports if is_python else c_family.includes)
    if "testlib.h" in gathered.main and "testlib.h" not in gathered.helpers:
        return {}
    main = gathered.main if is_kattis else validators.adapted(gathered.main, is_python)
    suffix = ".py" if is_python else ".cpp" if language_of(path) is c_family.cpp else ".c"
    return _validator_files(suffix, main, gathered.helpers)


def _validator_files(suffix: str, main: str, helpers: Mapping[str, str]) -> dict[str, str]:
    if not helpers:
        return {f"validate{suffix}": main}
    if any("/" in name or name == f"main{suffix}" for name in helpers):
        return {}
    return {f"validate/{name}": text for name, text in {f"main{suffix}": main, **helpers}.items()}


def _kattis_checker(program: Path) -> ShippedChecker:
    """Return a Kattis checker's files. They are shipped only if none is in a subfolder."""
    if program.is_dir():
        files = [path for path in program.iterdir() if language_of(path) or path.suffix in HEADERS]
        return ShippedChecker(kattis={path.name: sources.read(path) for path in sorted(files)})
    is_python = language_of(program) is python.recipe
    if not (is_python or language_of(program) is c_family.cpp):
        return ShippedChecker()
    gathered = sources.gather(program, python.imports if is_python else c_family.includes)
    texts = {"main.py" if is_python else MAIN: gathered.main, **gathered.helpers}
    return ShippedChecker(kattis={} if any("/" in name for name in texts) else texts)


def _other_checker(program: Path | None, comparison: Comparison) -> ShippedChecker | None:
    """Return a testlib checker, or one for `comparison`. It is empty if it cannot be shipped."""
    if program:
        if language_of(program) is not c_family.cpp:
            return ShippedChecker()
        gathered = sources.gather(program, c_family.includes)
        is_flat = not any("/" in name or name == MAIN for name in gathered.helpers)
        return ShippedChecker(cpp={MAIN: gathered.main, **gathered.helpers} if is_flat else {})
    return None if comparison == Comparison() else ShippedChecker(comparison)
