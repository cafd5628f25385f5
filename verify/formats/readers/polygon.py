"""Read a Polygon package, the format of Codeforces, from its problem.xml."""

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
from verify.formats.readers.beside import checker_programs
from verify.formats.readers.source import (
    Milliseconds,
    Points,
    Schema,
    Scheme,
    Source,
    folder_of,
    not_batch,
)
from verify.formats.scoring import Award, Subtask
from verify.formats.settings import ACCEPTED, Flags, JurySolution, Programs, Settings, Unmade
from verify.running.languages import HEADERS, python
from verify.running.model import FILE_NAME, MAX_MEGABYTES, MIB, FileNames
from verify.running.verdicts import Verdict

_CONFIG, _TESTS = "problem.xml", "tests"
_HEAD_BYTES, _MAX_TESTS = 4096, 10**5
# The ICPC folder that means the same as each tag. Under any other tag, a solution may pass or fail.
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
    return path.name == _CONFIG and path.is_file() and _is_polygons(listing.file_entry(path))


def is_its_tests(folder: Path) -> bool:
    return folder.name == _TESTS and is_its_settings(folder.with_name(_CONFIG))


def _is_polygons(entry: listing.Entry) -> bool:
    """FPS uses the same file name, with another root element."""
    return bool(re.search(rb"<problem[\s>]", entry.read(_HEAD_BYTES).partition(b"<fps")[0]))


def read(source: Source) -> Scheme | None:
    names = [n for n, e in source.files.items() if basename(n) == _CONFIG and _is_polygons(e)]
    if len(names) > 1:
        raise Refused(f"{' and '.join(names[:2])} are of different problems")
    return _Reader(source, names[0]).scheme() if names else None


class _Reader:
    def __init__(self, source: Source, name: str) -> None:
        self._source, self._name, self._top = source, name, folder_of(name)

    def scheme(self) -> Scheme:
        source, root = self._source, xml.root_of(self._source.files[self._name], self._name)
        if root.find("assets/interactor") is not None:
            raise not_batch("interactive", self._name)
        problem = self._one(_Problem, [root])
        judging = self._one(_Judging, problem.judging)
        if not (main := [each for each in judging.testset if each.get("name") == _TESTS]):
            raise Refused(f"{self._name} has no testset named {_TESTS}")
        testset = self._one(_TestSet, main)
        if not (testset.time_limit and testset.memory_limit):
            source.doubt(f"{self._name} gives no time-limit or no memory-limit")
        stated = self._all(_Test, testset.tests, "test")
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
        scheme = Scheme(
            Pairing({test: [answer] for test, answer in answers.items()}),
            [self._name],
            settings=settings,
            programs=programs,
            flags={name: Flags(_validator_flags(each)) for name, each in tests.items()},
            samples={name for name, each in tests.items() if each.sample},
            has_only_samples=bool(stated) and all(each.sample for each in stated),
        )
        return self._scored(scheme, tests, self._all(_Group, testset.groups, "group"))

    def _one(self, schema: type[_Parsed], elements: Sequence[Element]) -> _Parsed:
        if len(elements) > 1:
            self._source.doubt(f"{self._name} has `{elements[0].tag}` twice")
        return self._source.parse(schema, xml.table(elements[0]) if elements else {}, self._name)

    def _all(self, schema: type[_Parsed], lists: Sequence[Element], tag: str) -> list[_Parsed]:
        """The items of elements that only hold a list, such as each `test` of `tests`."""
        for each in lists:
            others = {key: value for key, value in xml.table(each).items() if key != tag}
            self._source.parse(Schema, others, self._name)
        return [self._one(schema, [item]) for each in lists for item in each.findall(tag)]

    def _programs(
        self, problem: _Problem, tests: Mapping[str, _Test], answers: Mapping[str, str]
    ) -> tuple[Programs, str]:
        """With the words for a checker that is not in the package."""
        files, assets = self._one(_Files, problem.files), self._one(_Assets, problem.assets)
        checkers = self._sources([self._one(_Program, [each]) for each in assets.checker])
        validators = self._sources(self._all(_Program, assets.validators, "validator"))
        generators = self._sources(self._all(_Program, files.executables, "executable"))
        tagged = self._all(_Program, assets.solutions, "solution")
        solutions = self._sources([each for each in tagged if each.tag not in _NOT_RUN])
        every = checkers | validators | generators | solutions
        resources = [each.path for each in self._all(_File, files.resources, "file")]
        own = {name: self._source.files.get(self._top + name) for name in (*resources, *every)}
        # Polygon builds each program in a folder that has the resources.
        for header in (name for name in resources if name.endswith(HEADERS)):
            for folder in set(map(folder_of, every)):
                own.setdefault(folder + basename(header), own[header])
        obstacles = {n: "it is Python 2" for n, (_, kind) in every.items() if _is_python_2(kind)}
        obstacles |= {name: "it is not in the package" for name in every if not own[name]}
        if present := [self._top + name for name in checkers if own[name]]:
            checker_programs(self._source, present)  # For its doubt about partial points.
        main = next((name for name, (tag, _) in solutions.items() if tag == "main"), None)
        programs = Programs(
            {name: entry for name, entry in own.items() if entry},
            [*checkers],
            input_validators=[*validators],
            submissions={
                name: JurySolution(_FOLDERS.get(tag, tag), python.PYPY if "pypy" in kind else None)
                for name, (tag, kind) in solutions.items()
            },
            obstacles=obstacles,
            main=main,
            unmade=self._unmade(tests, answers, [*generators]) if main else (),
        )
        return programs, "" if checkers else f"the checker that {self._name} does not name"

    def _sources(self, programs: Sequence[_Program]) -> dict[str, tuple[str, str]]:
        """For each program's path, its tag and its language."""
        found = ((each.tag, self._one(_File, each.source)) for each in programs)
        return {normpath(file.path): (tag, file.type) for tag, file in found}

    def _unmade(
        self, tests: Mapping[str, _Test], answers: Mapping[str, str], generators: Sequence[str]
    ) -> list[Unmade]:
        files, by_stem, found = self._source.files, {Path(g).stem: g for g in generators}, []
        for name, test in tests.items():
            words = []
            with suppress(ValueError):
                words = shlex.split(test.cmd)
            if name in files:
                found += (
                    [] if answers[name] in files else [Unmade(name, answers[name], files[name])]
                )
            elif test.from_file:
                self._source.doubt(f"{self._name} has tests that a generator writes `from-file`")
            elif words and (generator := by_stem.get(words[0].removesuffix(".exe"))):
                found.append(Unmade(name, answers[name], (generator, *words[1:])))
        return found

    def _scored(
        self, scheme: Scheme, tests: Mapping[str, _Test], groups: Sequence[_Group]
    ) -> Scheme:
        if not any([each.points for each in tests.values()] + [each.points for each in groups]):
            return replace(scheme, is_pass_fail=True)
        if not any(each.group for each in tests.values()):
            return replace(scheme, shares=[Subtask(t.points, (n,)) for n, t in tests.items()])
        stated = {each.name: each for each in groups}
        needs = {
            name: [each.group for each in self._all(_Dependency, group.dependencies, "dependency")]
            for name, group in stated.items()
        }
        subtasks = []
        for name in dict.fromkeys(each.group for each in tests.values()):
            others = [*needs.get(name, ())]
            for other in others:  # Dependencies are transitive.
                others += [each for each in needs.get(other, ()) if each not in others]
            own = {test: each.points for test, each in tests.items() if each.group == name}
            needed = [test for test, each in tests.items() if each.group in others]
            group = stated.get(name, _Group(points_policy="each-test"))
            subtasks.append(_subtask(group, own, needed))
        return replace(scheme, subtasks=subtasks)


def _subtask(group: _Group, own: Mapping[str, float], needed: Sequence[str]) -> Subtask:
    def each_test(passed: Container[str], _: Mapping[str, Award]) -> float:
        is_open = all(test in passed for test in needed)
        return sum(points for test, points in own.items() if test in passed) if is_open else 0

    tests, total = tuple(dict.fromkeys([*own, *needed])), sum(own.values())
    if group.points_policy == "each-test":
        return Subtask(total, tests, each_test)
    return Subtask(total if group.points is None else group.points, tests)


def _validator_flags(test: _Test) -> tuple[str, ...]:
    return "--testset", _TESTS, *(("--group", test.group) if test.group else ())


def _is_python_2(kind: str) -> bool:
    return kind.startswith(("python.2", "python.pypy2"))
