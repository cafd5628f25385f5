"""Read an ICPC problem package in any version of the format, along with DOMjudge's extra files."""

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
from verify.formats.readers.base import ParsedPackage, RawPackage, cannot_run
from verify.formats.readers.icpc_groups import Groups, default_comparison
from verify.formats.readers.icpc_programs import EXPECTATIONS, OUTPUT_VALIDATORS, programs_of
from verify.formats.readers.icpc_scoring import scoring
from verify.formats.readers.schema import Table
from verify.formats.settings import Convention, Flags, JuryInteractor, Programs, Settings, Timing
from verify.running import sources
from verify.running.languages import python
from verify.running.model import MIB

_TIME_LIMIT = ".timelimit"
# A folder is a package if it has tests in data/sample or data/secret, and one of these.
_MARKERS = CONFIG, DOMJUDGE, _TIME_LIMIT, *OUTPUT_VALIDATORS
_TEST = re.compile(r"(?i)((?:.*?/)??)(data)/(sample|secret)/")
# A folder without tests is also a package if it has problem.yaml and one of these subfolders.
_OTHER_FOLDER = re.compile(r"((?:.*?/)??)(problem_statement|statement|submissions|generators)/")
_REFUSED_KINDS = re.compile("multi-pass|submit-answer")
_LENIENT_FLAG = re.compile("always_accept|accept_if_any_accepted|ignore_sample")
# These files only describe or illustrate a test, and do not affect judging.
_HARMLESS = re.compile(r"(?i).*\.(yaml|desc|hint|png|jpe?g|svg|interaction|statement|download)")
# By default, the time limit is this many times the slowest run of an accepted solution.
_LEGACY_FACTOR, _NEW_FACTOR = 5, 2


def is_its_tests(folder: Path) -> bool:
    if folder.name != "data" or not any((folder / name).is_dir() for name in ("sample", "secret")):
        return False
    return any((folder.parent / name).exists() for name in _MARKERS)


def read(raw: RawPackage) -> ParsedPackage | None:
    if (top := _package_root(raw)) is None:
        return None
    name = next((n for n in raw.files if n.lower() == (top + CONFIG).lower()), None)
    data = raw.yaml(name) if name else {}
    if kind := _REFUSED_KINDS.search(f"{data.get('type')} {data.get('validation')}"):
        raise cannot_run(kind[0], top + CONFIG)
    problem = raw.parse(schemas.ProblemYaml, data, top + CONFIG)
    raw.parse(schemas.GradingYaml, problem.grading | problem.scoring, top + CONFIG)
    tests = {n: m for n in (*raw.files, *raw.unreadable) if (m := _TEST.match(n, len(top)))}
    tests = {n: match for n, match in tests.items() if n.startswith(top) and not match[1]}
    groups = Groups(raw, top + next((match[2] for match in tests.values()), "data"))
    pairing, absent = _pair_tests(raw, [*tests])
    programs = programs_of(raw, top, problem.validation != "default")
    _report_unsupported(raw, top, problem, [*groups.files.values()], programs)
    if "interactive" in f"{problem.type} {problem.validation}":
        programs = _with_interactor(programs, top + CONFIG)
    flags = {test: groups.flags(test, problem.validator_flags) for test in pairing.answers}
    settings = _limits(raw, top, problem)
    has_validator = bool(programs.checkers or programs.interactor)
    if not has_validator and _has_a_checker(raw, top, problem):
        description = "its output validator, which is missing or in no known language"
        settings = replace(settings, foreign_checker=description)
    elif not has_validator:
        outputs = {f.output for f in flags.values()}
        rules = {arguments: default_comparison(raw, arguments) for arguments in outputs}
        flags = {test: f._replace(comparison=rules[f.output]) for test, f in flags.items()}
    samples = {test for test in pairing.answers if tests[test][3].lower() == "sample"}
    secret = {test: flags[test] for test in flags if test not in samples}
    parsed = ParsedPackage(
        pairing,
        [top + file for file in (CONFIG, DOMJUDGE, _TIME_LIMIT, EXPECTATIONS)]
        + [*groups.files.values()],
        raw.note(name) if name else "",
        _with_common_flags(settings, secret or flags),
        programs,
        flags=flags,
        samples=samples,
        has_only_samples=bool(samples) and not secret,
        absent=absent,
    )
    if "scoring" not in problem.type:
        raw.unsupported_for_score.clear()
        _report_verdict_graders(raw, [*groups.files.values()])
        return replace(parsed, is_pass_fail=True)
    is_legacy = problem.problem_format_version in schemas.LEGACY
    has_awards = "score" in (problem.validation or "") or (has_validator and not is_legacy)
    subtasks, shares = scoring(raw, groups, pairing.answers, is_legacy, has_awards)
    return replace(parsed.with_settings(has_awards=has_awards), subtasks=subtasks, shares=shares)


def _with_interactor(programs: Programs, config: str) -> Programs:
    if len(programs.checkers) != 1:
        raise cannot_run("interactive without exactly one output validator", config)
    interactor = JuryInteractor(programs.checkers[0], Convention.KATTIS)
    return replace(programs, checkers=(), interactor=interactor)


def _package_root(raw: RawPackage) -> str | None:
    """Return the package's folder, or None. If packages are nested, return the outermost."""
    names = [name.lower() for name in raw.files]
    with_tests = {match[1] for name in raw.files if (match := _TEST.match(name))}
    others = {match[1] for name in raw.files if (match := _OTHER_FOLDER.match(name))}
    tops = {top for top in others if (top + CONFIG).lower() in names}
    for top in with_tests:
        markers = tuple(top.lower() + marker for marker in _MARKERS)
        tops |= {top} if any(name.startswith(markers) for name in names) else set()
    first = min(tops, key=lambda top: (len(top), top), default=None)
    if other := next((top for top in sorted(tops) if not top.startswith(first or "")), None):
        raise Refused(f"{first} and {other} belong to different problems")
    return first


def _pair_tests(raw: RawPackage, names: list[str]) -> tuple[Pairing, list[str]]:
    """Pair inputs with answers. Also return the names of the inputs that are missing."""
    for name in names:
        if ".files/" in name:
            raw.unsupported(f"{name.partition('.files/')[0]}.files gives a test files of its own")
    # If a test has a .ans file, its .out file is only the output to show in the statement.
    shown = {f"{splitext(name)[0]}.out" for name in names if name.endswith(".ans")}
    wanted = {n for n in names if not (n in shown or ".files/" in n or _HARMLESS.fullmatch(n))}
    pairing = raw.paired(wanted.__contains__)
    lone = (splitext(name) for name in pairing.skipped if not basename(name).startswith("."))
    return pairing, [f"{stem}.in" for stem, suffix in lone if suffix in (".in", ".ans")]


def _report_unsupported(
    raw: RawPackage, top: str, problem: schemas.ProblemYaml, groups: list[str], programs: Programs
) -> None:
    if any(name.startswith(f"{top}static_validator") for name in raw.files):
        raw.unsupported(f"{top}static_validator judges a solution's source")
    if not problem.constants:
        return
    use = re.compile(
        rb"\{\{(%b)[.}]" % "|".join(map(re.escape, map(str, problem.constants))).encode()
    )
    for name in *groups, *(top + path for path in programs.files):
        if use.search(raw.files[name].read(sources.MAX_BYTES)):
            raw.unsupported(f"{name} uses the `constants` of {top}{CONFIG}")


def _report_verdict_graders(raw: RawPackage, groups: list[str]) -> None:
    """Report each grader that could accept a pass-fail solution although it fails a test."""
    for name in groups:
        data = raw.yaml(name)
        if data.get("grading") not in (None, "default"):
            raw.unsupported(f"{name} lets a custom grader decide the verdict")
        if flag := _LENIENT_FLAG.search(str(data.get("grader_flags"))):
            raw.unsupported(f"{name} has `{flag[0]}`, so a failed test may not count")


def _has_a_checker(raw: RawPackage, top: str, problem: schemas.ProblemYaml) -> bool:
    if problem.validation:
        return problem.validation != "default"
    folders = tuple(top + folder for folder in OUTPUT_VALIDATORS)
    return any(name.startswith(folders) for name in (*raw.files, *raw.unreadable))


def _limits(raw: RawPackage, top: str, problem: schemas.ProblemYaml) -> Settings:
    limits = raw.parse(schemas.LimitsYaml, problem.limits, top + CONFIG)
    multipliers = raw.parse(schemas.MultipliersYaml, limits.time_multipliers, top + CONFIG)
    default = _LEGACY_FACTOR if problem.problem_format_version in schemas.LEGACY else _NEW_FACTOR
    multiplier = multipliers.ac_to_time_limit or limits.time_multiplier or default
    seconds = limits.time_limit
    for name, header in (top + _TIME_LIMIT, "timelimit="), (top + DOMJUDGE, ""):
        if name in raw.files:
            stated = raw.parse(schemas.DomJudgeIni, _ini(raw, name, header), name).timelimit
            seconds = seconds or stated
    return Settings(
        round(seconds * 1000) if seconds else None,
        limits.memory,
        output_bytes=limits.output and limits.output * MIB,
        python=python.PYPY,
        timing=Timing(multiplier, limits.time_resolution),
    )


def _ini(raw: RawPackage, name: str, header: str) -> Table:
    """Parse `header` followed by the file's text, as an INI file with no section line."""
    parser = configparser.ConfigParser(
        interpolation=None, strict=False, inline_comment_prefixes=";"
    )
    text = raw.text(name).decode("utf-8-sig", errors="replace").strip()
    try:
        parser.read_file(f"[problem]\n{header}{text}".splitlines(), name)
    except configparser.Error as error:
        raw.unsupported(" ".join(str(error).split()))
        return {}
    values = {key: value for section in parser.values() for key, value in section.items()}
    return {key: value.strip("'\"") or None for key, value in values.items()}


def _with_common_flags(settings: Settings, flags: Mapping[str, Flags]) -> Settings:
    """Set `settings.flags` to the output validator's flags if all tests agree, or else to None."""
    rules = {Flags(output=test.output, comparison=test.comparison) for test in flags.values()}
    if len(rules) != 1:
        return replace(settings, flags=None)
    (common,) = rules
    return replace(settings, flags=common, comparison=common.comparison or settings.comparison)
