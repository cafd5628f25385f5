"""Read a Polygon package, the format of Codeforces, from its problem.xml.

Each `Schema` class below lists the attributes and children of one XML element. A package may omit
tests and answers, which its generators and its main solution then have to make.
"""

import re
import shlex
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from posixpath import basename, normpath
from typing import Annotated, Any, Literal, TypeVar
from xml.etree.ElementTree import Element

from msgspec import Meta

from verify.errors import Refused
from verify.formats import listing
from verify.formats.icpc import SUBMISSION_FOLDERS
from verify.formats.pairing import Pairing
from verify.formats.readers import xml
from verify.formats.readers.base import ParsedPackage, RawPackage, cannot_run, folder_of
from verify.formats.readers.beside import checker_programs
from verify.formats.readers.schema import Milliseconds, Points, Schema
from verify.formats.scoring import Award, Subtask
from verify.formats.settings import (
    ACCEPTED,
    Convention,
    Flags,
    JuryInteractor,
    JurySolution,
    Programs,
    Settings,
    Unmade,
)
from verify.running.languages import HEADERS, python
from verify.running.model import FILE_NAME, MAX_MEGABYTES, MIB, FileNames
from verify.running.verdicts import Verdict

_CONFIG, _TESTS = "problem.xml", "tests"
_HEAD_BYTES, _MAX_TESTS = 4096, 10**5
# The ICPC submission folder for each solution tag. With another tag, a solution may pass or fail.
_FOLDERS = {
    **dict.fromkeys(("main", "accepted"), ACCEPTED),
    **dict.fromkeys(("wrong-answer", "presentation-error"), SUBMISSION_FOLDERS[Verdict.WA]),
    "time-limit-exceeded": SUBMISSION_FOLDERS[Verdict.TLE],
    "memory-limit-exceeded": SUBMISSION_FOLDERS[Verdict.MLE],
    **dict.fromkeys(("rejected", "time-limit-exceeded-or-memory-limit-exceeded"), "rejected"),
}
_NOT_RUN = "failed", "do-not-run"
_Elements = tuple[Any, ...]
_Pattern = Annotated[str, Meta(pattern=r"^[^%]*%0?[1-9]?d[^%]*$")]
_FileName = Annotated[str, Meta(pattern=f"^({FILE_NAME})?$")]
_Parsed = TypeVar("_Parsed", bound=Schema)


class _Problem(Schema, frozen=True):
    HARMLESS = (
        "revision short-name url names statements tutorials properties stresses tags documents "
        "materials"
    )
    judging: _Elements = ()
    files: _Elements = ()
    assets: _Elements = ()


class _Judging(Schema, frozen=True, rename="kebab"):
    HARMLESS = "cpu-name cpu-speed treat-points-from-checker-as-percent"
    input_file: _FileName = ""
    output_file: _FileName = ""
    run_count: Annotated[int, Meta(ge=1, le=1)] = 1
    testset: _Elements = ()


class _TestSet(Schema, frozen=True, rename="kebab"):
    HARMLESS = "name output-path-pattern"
    time_limit: Milliseconds | None = None
    memory_limit: Annotated[int, Meta(ge=MIB, le=MAX_MEGABYTES * MIB)] | None = None
    test_count: Annotated[int, Meta(ge=0, le=_MAX_TESTS)] = 0
    input_path_pattern: _Pattern = "tests/%02d"
    answer_path_pattern: _Pattern = "tests/%02d.a"
    tests: _Elements = ()
    groups: _Elements = ()


class _Test(Schema, frozen=True, rename="kebab"):
    HARMLESS = "description"
    SCORING = "points"
    method: Literal["manual", "generated"] = "manual"
    cmd: str = ""
    from_file: str = ""
    sample: bool = False
    group: str = ""
    points: Points = 0


class _Group(Schema, frozen=True, rename="kebab"):
    HARMLESS = "feedback-policy"
    SCORING = "points points-policy"
    name: str = ""
    points: Points | None = None
    points_policy: Literal["complete-group", "each-test"] = "complete-group"
    dependencies: _Elements = ()


class _Dependency(Schema, frozen=True):
    group: str = ""


class _Files(Schema, frozen=True):
    HARMLESS = "attachments"
    resources: _Elements = ()
    executables: _Elements = ()


class _Assets(Schema, frozen=True):
    checker: _Elements = ()
    interactor: _Elements = ()
    validators: _Elements = ()
    solutions: _Elements = ()


class _Program(Schema, frozen=True):
    HARMLESS = "name binary copy testset note"
    type: Literal["testlib"] = "testlib"
    tag: str = ""
    source: _Elements = ()


class _File(Schema, frozen=True):
    path: str = ""
    type: str = ""


def is_its_settings(path: Path) -> bool:
    return path.name == _CONFIG and path.is_file() and _has_polygon_root(listing.file_entry(path))


def is_its_tests(folder: Path) -> bool:
    return folder.name == _TESTS and is_its_settings(folder.with_name(_CONFIG))


def _has_polygon_root(entry: listing.Entry) -> bool:
    """Return whether a problem.xml is Polygon's. FPS uses that name with another root element."""
    return bool(re.search(rb"<problem[\s>]", entry.read(_HEAD_BYTES).partition(b"<fps")[0]))


def read(raw: RawPackage) -> ParsedPackage | None:
    names = [n for n, e in raw.files.items() if basename(n) == _CONFIG and _has_polygon_root(e)]
    if (top := raw.files.get(_CONFIG)) and not (names or b"<fps" in top.read(_HEAD_BYTES)):
        raw.unsupported(f"{_CONFIG} is neither Polygon's nor FPS, so it may be damaged")
    if len(names) > 1:
        raise Refused(f"{' and '.join(names[:2])} belong to different problems")
    return _Reader(raw, names[0]).read() if names else None


class _Reader:
    def __init__(self, raw: RawPackage, name: str) -> None:
        self._raw, self._name, self._top = raw, name, folder_of(name)

    def read(self) -> ParsedPackage:
        raw, root = self._raw, xml.root_of(self._raw.files[self._name], self._name)
        is_run_twice = any(node.get("run-count", "1") != "1" for node in root.iter("judging"))
        if root.find("assets/interactor") is not None and (
            is_run_twice or root.find("assets/interactor/runs") is not None
        ):
            raise cannot_run("multi-pass", self._name)
        problem = self._parse(_Problem, [root])
        judging = self._parse(_Judging, problem.judging)
        if not (main := [node for node in judging.testset if node.get("name") == _TESTS]):
            raise Refused(f"{self._name} has no testset named {_TESTS}")
        testset = self._parse(_TestSet, main)
        if not (testset.time_limit and testset.memory_limit):
            raw.unsupported(f"{self._name} gives no time-limit or no memory-limit")
        stated = self._items(_Test, testset.tests, "test")
        stated += [_Test()] * (testset.test_count - len(stated))
        tests = {self._top + testset.input_path_pattern % n: t for n, t in enumerate(stated, 1)}
        answers = {t: self._top + testset.answer_path_pattern % n for n, t in enumerate(tests, 1)}
        programs, foreign_checker = self._programs(problem, tests, answers)
        file_io = FileNames(judging.input_file, judging.output_file)
        settings = Settings(
            testset.time_limit,
            testset.memory_limit and testset.memory_limit // MIB,
            foreign_checker=foreign_checker,
            file_io=file_io if any(file_io) else None,
        )
        parsed = ParsedPackage(
            Pairing({test: [answer] for test, answer in answers.items()}),
            [self._name],
            settings=settings,
            programs=programs,
            flags={name: Flags(_validator_flags(test)) for name, test in tests.items()},
            samples={name for name, test in tests.items() if test.sample},
            has_only_samples=bool(stated) and all(test.sample for test in stated),
        )
        return self._scored(parsed, tests, self._items(_Group, testset.groups, "group"))

    def _parse(self, schema: type[_Parsed], elements: Sequence[Element]) -> _Parsed:
        if len(elements) > 1:
            self._raw.unsupported(f"{self._name} has `{elements[0].tag}` twice")
        return self._raw.parse(schema, xml.table(elements[0]) if elements else {}, self._name)

    def _items(self, schema: type[_Parsed], lists: Sequence[Element], tag: str) -> list[_Parsed]:
        """Parse the items of list elements, such as every `<test>` inside `<tests>`."""
        for node in lists:
            others = {key: value for key, value in xml.table(node).items() if key != tag}
            self._raw.parse(Schema, others, self._name)
        return [self._parse(schema, [item]) for node in lists for item in node.findall(tag)]

    def _programs(
        self, problem: _Problem, tests: Mapping[str, _Test], answers: Mapping[str, str]
    ) -> tuple[Programs, str]:
        """Return the programs, and a message for the user if problem.xml names no checker."""
        files, assets = self._parse(_Files, problem.files), self._parse(_Assets, problem.assets)
        checkers = self._sources([self._parse(_Program, [node]) for node in assets.checker])
        validators = self._sources(self._items(_Program, assets.validators, "validator"))
        generators = self._sources(self._items(_Program, files.executables, "executable"))
        tagged = self._items(_Program, assets.solutions, "solution")
        solutions = self._sources([program for program in tagged if program.tag not in _NOT_RUN])
        interactors = self._sources([self._parse(_Program, [node]) for node in assets.interactor])
        sources = interactors | checkers | validators | generators | solutions
        resources = [file.path for file in self._items(_File, files.resources, "file")]
        entries = {name: self._raw.files.get(self._top + name) for name in (*resources, *sources)}
        # Polygon builds a program beside the resource files, so copy the headers to its folder.
        for header in (name for name in resources if name.endswith(HEADERS)):
            for folder in set(map(folder_of, sources)):
                entries.setdefault(folder + basename(header), entries[header])
        obstacles = {n: "it is Python 2" for n, (_, kind) in sources.items() if _is_python_2(kind)}
        obstacles |= {name: "it is not in the package" for name in sources if not entries[name]}
        if present := [self._top + name for name in checkers if entries[name]]:
            checker_programs(self._raw, present)  # Called only to report partial points.
        main = next((name for name, (tag, _) in solutions.items() if tag == "main"), None)
        programs = Programs(
            {name: entry for name, entry in entries.items() if entry},
            [*checkers],
            input_validators=[*validators],
            submissions={
                name: JurySolution(_FOLDERS.get(tag, tag), python.PYPY if "pypy" in kind else None)
                for name, (tag, kind) in solutions.items()
            },
            obstacles=obstacles,
            main=main,
            unmade=self._unmade(tests, answers, [*generators]) if main else (),
            interactor=next(
                (JuryInteractor(name, Convention.TESTLIB) for name in interactors), None
            ),
        )
        return programs, "" if checkers else f"the checker that {self._name} does not name"

    def _sources(self, programs: Sequence[_Program]) -> dict[str, tuple[str, str]]:
        """Map the path of each program's source to the program's tag and language."""
        files = ((program.tag, self._parse(_File, program.source)) for program in programs)
        return {normpath(file.path): (tag, file.type) for tag, file in files}

    def _unmade(
        self, tests: Mapping[str, _Test], answers: Mapping[str, str], generators: Sequence[str]
    ) -> list[Unmade]:
        files, by_stem, unmade = self._raw.files, {Path(g).stem: g for g in generators}, []
        for name, test in tests.items():
            command = []
            with suppress(ValueError):
                command = shlex.split(test.cmd)
            if name in files:
                if answers[name] not in files:
                    unmade.append(Unmade(name, answers[name], files[name]))
            elif test.from_file:
                self._raw.unsupported(f"{self._name} has tests that a generator writes `from-file`")
            elif command and (generator := by_stem.get(command[0].removesuffix(".exe"))):
                unmade.append(Unmade(name, answers[name], (generator, *command[1:])))
        return unmade

    def _scored(
        self, parsed: ParsedPackage, tests: Mapping[str, _Test], groups: Sequence[_Group]
    ) -> ParsedPackage:
        if not any([test.points for test in tests.values()] + [group.points for group in groups]):
            return replace(parsed, is_pass_fail=True)
        if not any(test.group for test in tests.values()):
            return replace(parsed, shares=[Subtask(t.points, (n,)) for n, t in tests.items()])
        stated = {group.name: group for group in groups}
        needs = {
            name: [d.group for d in self._items(_Dependency, group.dependencies, "dependency")]
            for name, group in stated.items()
        }
        subtasks = []
        for name in dict.fromkeys(test.group for test in tests.values()):
            required = [*needs.get(name, ())]
            for other in required:  # Dependencies are transitive.
                required += [group for group in needs.get(other, ()) if group not in required]
            test_points = {path: test.points for path, test in tests.items() if test.group == name}
            needed = [path for path, test in tests.items() if test.group in required]
            group = stated.get(name, _Group(points_policy="each-test"))
            subtasks.append(_subtask(group, test_points, needed))
        return replace(parsed, subtasks=subtasks)


def _subtask(group: _Group, worth: Mapping[str, float], needed: Sequence[str]) -> Subtask:
    def sum_of_passed(passed: Container[str], _: Mapping[str, Award]) -> float:
        unlocked = all(test in passed for test in needed)
        return sum(points for test, points in worth.items() if test in passed) if unlocked else 0

    tests, total = tuple(dict.fromkeys([*worth, *needed])), sum(worth.values())
    if group.points_policy == "each-test":
        return Subtask(total, tests, sum_of_passed)
    return Subtask(total if group.points is None else group.points, tests)


def _validator_flags(test: _Test) -> tuple[str, ...]:
    return "--testset", _TESTS, *(("--group", test.group) if test.group else ())


def _is_python_2(kind: str) -> bool:
    return kind.startswith(("python.2", "python.pypy2"))
