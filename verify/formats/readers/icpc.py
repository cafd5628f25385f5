"""Read an ICPC problem package: legacy, the drafts and 2025-09, and DOMjudge's additions."""

import configparser
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from posixpath import basename, splitext

from verify.errors import Refused
from verify.formats.icpc import CONFIG, DOMJUDGE
from verify.formats.pairing import Pairing
from verify.formats.readers import icpc_schemas as schemas
from verify.formats.readers.icpc_groups import Groups, default_comparison
from verify.formats.readers.icpc_programs import EXPECTATIONS, OUTPUT_VALIDATORS, programs_of
from verify.formats.readers.icpc_scoring import scoring
from verify.formats.readers.source import Scheme, Source, Table, not_batch
from verify.formats.settings import Flags, Programs, Settings, Timing
from verify.running import sources
from verify.running.languages import python
from verify.running.model import MIB

_TIME_LIMIT = ".timelimit"
# With tests in data/sample or data/secret, any of these makes a package.
_MARKS = CONFIG, DOMJUDGE, _TIME_LIMIT, *OUTPUT_VALIDATORS
_TEST = re.compile(r"(?i)((?:.*?/)??)(data)/(sample|secret)/")
# With problem.yaml, any of these makes a package too, although it has no tests.
_OTHER_FOLDER = re.compile(r"((?:.*?/)??)(problem_statement|statement|submissions|generators)/")
_NOT_BATCH = re.compile("interactive|multi-pass|submit-answer")
# Files that describe or illustrate a test.
_HARMLESS = re.compile(r"(?i).*\.(yaml|desc|hint|png|jpe?g|svg|interaction|statement|download)")
_LEGACY_MULTIPLIER, _MULTIPLIER = 5, 2


def is_its_tests(folder: Path) -> bool:
    if folder.name != "data" or not any((folder / each).is_dir() for each in ("sample", "secret")):
        return False
    return any((folder.parent / each).exists() for each in _MARKS)


def read(source: Source) -> Scheme | None:
    if (top := _top(source)) is None:
        return None
    name = next((n for n in source.files if n.lower() == (top + CONFIG).lower()), None)
    data = source.yaml(name) if name else {}
    if kind := _NOT_BATCH.search(f"{data.get('type')} {data.get('validation')}"):
        raise not_batch(kind[0], top + CONFIG)
    problem = source.parse(schemas.Problem, data, top + CONFIG)
    source.parse(schemas.Grading, problem.grading | problem.scoring, top + CONFIG)
    tests = {n: m for n in (*source.files, *source.unreadable) if (m := _TEST.match(n, len(top)))}
    tests = {n: found for n, found in tests.items() if n.startswith(top) and not found[1]}
    groups = Groups(source, top + next((found[2] for found in tests.values()), "data"))
    pairing, absent = _paired(source, [*tests])
    programs = programs_of(source, top, problem.validation != "default")
    _check_features(source, top, problem, [*groups.files.values()], programs)
    flags = {test: groups.flags(test, problem.validator_flags) for test in pairing.answers}
    settings = _limits(source, top, problem)
    if not programs.checkers and _has_a_checker(source, top, problem):
        settings = replace(
            settings,
            foreign_checker="its output validator, which is missing or in no known language",
        )
    elif not programs.checkers:
        rules = {
            each: default_comparison(source, each) for each in {f.output for f in flags.values()}
        }
        flags = {test: each._replace(comparison=rules[each.output]) for test, each in flags.items()}
    samples = {test for test in pairing.answers if tests[test][3].lower() == "sample"}
    secret = {test: each for test, each in flags.items() if test not in samples}
    scheme = Scheme(
        pairing,
        [top + each for each in (CONFIG, DOMJUDGE, _TIME_LIMIT, EXPECTATIONS)]
        + [*groups.files.values()],
        source.note(name) if name else "",
        _for_new_inputs(settings, secret or flags),
        programs,
        flags=flags,
        samples=samples,
        has_only_samples=bool(samples) and not secret,
        absent=absent,
    )
    if "scoring" not in problem.type:
        source.score_doubts.clear()
        return replace(scheme, is_pass_fail=True)
    is_legacy = problem.problem_format_version in schemas.LEGACY
    has_awards = problem.validation == "custom score" or bool(programs.checkers and not is_legacy)
    subtasks, shares = scoring(source, groups, pairing.answers, is_legacy, has_awards)
    settings = replace(scheme.settings, has_awards=has_awards)
    return replace(scheme, settings=settings, subtasks=subtasks, shares=shares)


def _top(source: Source) -> str | None:
    """The package's folder. Another package may lie within it, as a generator's example."""
    names = [name.lower() for name in source.files]
    with_tests = {found[1] for name in source.files if (found := _TEST.match(name))}
    others = {found[1] for name in source.files if (found := _OTHER_FOLDER.match(name))}
    tops = {top for top in others if (top + CONFIG).lower() in names}
    for top in with_tests:
        marks = tuple(top.lower() + each for each in _MARKS)
        tops |= {top} if any(name.startswith(marks) for name in names) else set()
    first = min(tops, key=lambda top: (len(top), top), default=None)
    if other := next((top for top in sorted(tops) if not top.startswith(first or "")), None):
        raise Refused(f"{first} and {other} are of different problems")
    return first


def _paired(source: Source, names: list[str]) -> tuple[Pairing, list[str]]:
    """With the names of the inputs that are missing."""
    for name in names:
        if ".files/" in name:
            source.doubt(f"{name.partition('.files/')[0]}.files gives a test files of its own")
    # Beside an answer file, a .out is only what the statement shows.
    shown = {f"{splitext(name)[0]}.out" for name in names if name.endswith(".ans")}
    wanted = {n for n in names if not (n in shown or ".files/" in n or _HARMLESS.fullmatch(n))}
    pairing = source.paired(wanted.__contains__)
    lone = (splitext(name) for name in pairing.skipped if not basename(name).startswith("."))
    return pairing, [f"{stem}.in" for stem, suffix in lone if suffix in (".in", ".ans")]


def _check_features(
    source: Source, top: str, problem: schemas.Problem, groups: list[str], programs: Programs
) -> None:
    if any(name.startswith(f"{top}static_validator") for name in source.files):
        source.doubt(f"{top}static_validator judges a solution's source")
    if not problem.constants:
        return
    use = re.compile(
        rb"\{\{(%b)[.}]" % "|".join(map(re.escape, map(str, problem.constants))).encode()
    )
    for name in *groups, *(top + each for each in programs.files):
        if use.search(source.files[name].read(sources.MAX_BYTES)):
            source.doubt(f"{name} uses the `constants` of {top}{CONFIG}")


def _has_a_checker(source: Source, top: str, problem: schemas.Problem) -> bool:
    if problem.validation:
        return problem.validation != "default"
    folders = tuple(top + each for each in OUTPUT_VALIDATORS)
    return any(name.startswith(folders) for name in (*source.files, *source.unreadable))


def _limits(source: Source, top: str, problem: schemas.Problem) -> Settings:
    limits = source.parse(schemas.Limits, problem.limits, top + CONFIG)
    multipliers = source.parse(schemas.Multipliers, limits.time_multipliers, top + CONFIG)
    usual = _LEGACY_MULTIPLIER if problem.problem_format_version in schemas.LEGACY else _MULTIPLIER
    multiplier = multipliers.ac_to_time_limit or limits.time_multiplier or usual
    seconds = limits.time_limit
    for name, header in (top + _TIME_LIMIT, "timelimit="), (top + DOMJUDGE, ""):
        if name in source.files:
            stated = source.parse(schemas.DomJudge, _ini(source, name, header), name).timelimit
            seconds = seconds or stated
    return Settings(
        round(seconds * 1000) if seconds else None,
        limits.memory,
        output_bytes=limits.output and limits.output * MIB,
        python=python.PYPY,
        timing=Timing(multiplier, limits.time_resolution),
    )


def _ini(source: Source, name: str, header: str) -> Table:
    """`header` goes before the file's text, which has no section."""
    parser = configparser.ConfigParser(
        interpolation=None, strict=False, inline_comment_prefixes=";"
    )
    text = source.text(name).decode("utf-8-sig", errors="replace").strip()
    try:
        parser.read_string(f"[problem]\n{header}{text}", name)
    except configparser.Error as error:
        source.doubt(" ".join(str(error).split()))
        return {}
    values = {key: value for each in parser.values() for key, value in each.items()}
    return {key: value.strip("'\"") or None for key, value in values.items()}


def _for_new_inputs(settings: Settings, flags: Mapping[str, Flags]) -> Settings:
    rules = {Flags(output=each.output, comparison=each.comparison) for each in flags.values()}
    if len(rules) != 1:
        return replace(settings, flags=None)
    (common,) = rules
    return replace(settings, flags=common, comparison=common.comparison or settings.comparison)
