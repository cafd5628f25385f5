"""Find the validators, the submissions and the included files of an ICPC package."""

import re
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec.structs import asdict

from verify.formats import validators
from verify.formats.icpc import INPUT_VALIDATORS, SUBMISSIONS
from verify.formats.listing import Entry
from verify.formats.readers.icpc_schemas import Expectation
from verify.formats.readers.source import Source
from verify.formats.settings import INCLUDE, JurySolution, Programs
from verify.running.languages import language_of

OUTPUT_VALIDATORS = "output_validators/", "output_validator/"
EXPECTATIONS = f"{SUBMISSIONS}submissions.yaml"
_INPUT_VALIDATORS = INPUT_VALIDATORS, "input_format_validators/"
_FOLDERS = *_INPUT_VALIDATORS, *OUTPUT_VALIDATORS, SUBMISSIONS, f"{INCLUDE}/"
_HEAD_BYTES = 4096
_SCRIPTS = "build", "run"
# The format's other languages. A file in no language, such as a Makefile, is not a program.
_OTHER_LANGUAGES = re.compile(
    r"\.(ctd|viva|py2|kt|cs|go|hs|js|ts|rb|php|pl|pas|scala|ml|lisp|cl|m|d|jl|lua|nim|zig|swift"
    r"|dart|fs|vb|sh|cob|f90|adb|erl|ex|rkt|odin|cr|apl|a68|st)"
)


def programs_of(source: Source, top: str, uses_output_validators: bool) -> Programs:
    own = {
        name.removeprefix(top): entry
        for name, entry in source.files.items()
        if name.startswith(tuple(top + each for each in _FOLDERS))
    }
    own = {name: entry for name, entry in own.items() if not _knows_no_rule(name, entry)}
    several, single = OUTPUT_VALIDATORS
    checkers = _within(own, several) if uses_output_validators else []
    if inside := _within(own, single):
        checkers = inside if len(inside) == 1 and inside[0] not in own else [single.rstrip("/")]
    inputs = [name for folder in _INPUT_VALIDATORS for name in _within(own, folder)]
    folders = sorted({n.split("/")[1] for n in own if re.match(f"{SUBMISSIONS}.*/", n)})
    submissions = {n: JurySolution(f) for f in folders for n in _within(own, f"{SUBMISSIONS}{f}/")}
    obstacles = {
        name: f"it has a `{script}` script, which fxx does not support"
        for name in (*checkers, *inputs, *submissions)
        for script in _SCRIPTS
        if f"{name}/{script}" in own
    }
    for pattern, expectation, keys in _expectations(source, top + EXPECTATIONS):
        for name in (each for each in submissions if _may_match(each, pattern)):
            if not expectation.use_for_time_limit:
                submissions[name] = submissions[name]._replace(sets_time_limit=False)
            if keys:
                obstacles[name] = f"{EXPECTATIONS} gives it `{keys[0]}`, which fxx does not support"
    return Programs(own, checkers, True, inputs, submissions, obstacles)


def _knows_no_rule(name: str, entry: Entry) -> bool:
    is_validator = name.startswith(_INPUT_VALIDATORS)
    return is_validator and entry.read(_HEAD_BYTES).startswith(validators.KNOW_NO_RULE)


def _within(files: Collection[str], folder: str) -> list[str]:
    """The files and folders directly in this folder that are programs."""
    names = (name.removeprefix(folder) for name in files if name.startswith(folder))
    return [*dict.fromkeys(folder + name.split("/")[0] for name in names if _is_code(Path(name)))]


def _is_code(path: Path) -> bool:
    is_source = language_of(path) or _OTHER_LANGUAGES.fullmatch(path.suffix)
    return bool(is_source) or (path.name in _SCRIPTS and len(path.parts) > 1)


def _expectations(source: Source, name: str) -> list[tuple[str, Expectation, list[str]]]:
    """For each pattern, its entry, and the keys of that entry which `audit` cannot follow."""
    found = []
    for pattern, data in source.yaml(name).items() if name in source.files else ():
        if not isinstance(data, Mapping | None):
            source.doubt(f"{name} has the key `{pattern}`")
            continue
        groups = [str(key) for key in data or () if str(key).startswith(("sample", "secret"))]
        rest = {key: value for key, value in (data or {}).items() if key not in groups}
        entry = source.parse(Expectation, rest, name)
        keys = [k for k, v in asdict(entry).items() if v is not None and k != "use_for_time_limit"]
        found.append((str(pattern), entry, keys + groups))
    return found


def _may_match(submission: str, pattern: str) -> bool:
    """A choice in braces is taken to match anything."""
    name, loose = submission.removeprefix(SUBMISSIONS), re.sub(r"\{.*\}", "*", pattern.rstrip("/"))
    return fnmatchcase(name, loose) or fnmatchcase(name, f"{loose}/*")
