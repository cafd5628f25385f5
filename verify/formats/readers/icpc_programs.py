"""Find an ICPC package's validators, jury solutions ("submissions") and `include` files."""

import re
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec.structs import asdict

from verify.formats import validators
from verify.formats.icpc import INPUT_VALIDATORS, SUBMISSIONS
from verify.formats.listing import Entry
from verify.formats.readers.base import RawPackage
from verify.formats.readers.icpc_schemas import ExpectationYaml
from verify.formats.settings import INCLUDE, JurySolution, Programs
from verify.running.languages import language_of

OUTPUT_VALIDATORS = "output_validators/", "output_validator/"
EXPECTATIONS = f"{SUBMISSIONS}submissions.yaml"
_INPUT_VALIDATORS = INPUT_VALIDATORS, "input_format_validators/"
_FOLDERS = *_INPUT_VALIDATORS, *OUTPUT_VALIDATORS, SUBMISSIONS, f"{INCLUDE}/"
_HEAD_BYTES = 4096
_SCRIPTS = "build", "run"
# The suffixes of other languages that the format allows. They tell programs from other files.
_OTHER_LANGUAGES = re.compile(
    r"\.(ctd|viva|py2|cs|hs|ts|rb|php|pl|pas|scala|ml|lisp|cl|m|d|jl|lua|nim|zig|swift"
    r"|dart|fs|vb|sh|cob|f90|adb|erl|ex|rkt|odin|cr|apl|a68|st)"
)


def programs_of(raw: RawPackage, top: str, uses_output_validators: bool) -> Programs:
    """Return the programs of the package in the folder `top`, named relative to that folder."""
    files = {
        name.removeprefix(top): entry
        for name, entry in raw.files.items()
        if name.startswith(tuple(top + folder for folder in _FOLDERS))
    }
    files = {name: entry for name, entry in files.items() if not _is_stub_validator(name, entry)}
    several, single = OUTPUT_VALIDATORS
    checkers = _programs(files, several) if uses_output_validators else []
    if inside := _programs(files, single):
        checkers = inside if len(inside) == 1 and inside[0] not in files else [single.rstrip("/")]
    inputs = [name for folder in _INPUT_VALIDATORS for name in _programs(files, folder)]
    folders = sorted({n.split("/")[1] for n in files if re.match(f"{SUBMISSIONS}.*/", n)})
    submissions = {
        n: JurySolution(f) for f in folders for n in _programs(files, f"{SUBMISSIONS}{f}/")
    }
    obstacles = {
        name: f"it has a `{script}` script, which fxx does not support"
        for name in (*checkers, *inputs, *submissions)
        for script in _SCRIPTS
        if f"{name}/{script}" in files
    }
    for pattern, expectation, keys in _expectations(raw, top + EXPECTATIONS):
        for name in (path for path in submissions if _may_match(path, pattern)):
            if not expectation.use_for_time_limit:
                submissions[name] = submissions[name]._replace(sets_time_limit=False)
            if keys:
                obstacles[name] = f"{EXPECTATIONS} gives it `{keys[0]}`, which fxx does not support"
    return Programs(files, checkers, True, inputs, submissions, obstacles)


def _is_stub_validator(name: str, entry: Entry) -> bool:
    is_validator = name.startswith(_INPUT_VALIDATORS)
    return is_validator and entry.read(_HEAD_BYTES).startswith(validators.STUB_PREFIXES)


def _programs(files: Collection[str], folder: str) -> list[str]:
    """Return the files and subfolders directly in `folder` that are programs."""
    names = (name.removeprefix(folder) for name in files if name.startswith(folder))
    return [*dict.fromkeys(folder + name.split("/")[0] for name in names if _is_code(Path(name)))]


def _is_code(path: Path) -> bool:
    is_source = language_of(path) or _OTHER_LANGUAGES.fullmatch(path.suffix)
    return bool(is_source) or (path.name in _SCRIPTS and len(path.parts) > 1)


def _expectations(raw: RawPackage, name: str) -> list[tuple[str, ExpectationYaml, list[str]]]:
    """Parse submissions.yaml into (path pattern, entry, keys that `fxx audit` cannot check)."""
    entries = []
    for pattern, data in raw.yaml(name).items() if name in raw.files else ():
        if not isinstance(data, Mapping | None):
            raw.unsupported(f"{name} has the key `{pattern}`")
            continue
        groups = [str(key) for key in data or () if str(key).startswith(("sample", "secret"))]
        rest = {key: value for key, value in (data or {}).items() if key not in groups}
        entry = raw.parse(ExpectationYaml, rest, name)
        keys = [k for k, v in asdict(entry).items() if v is not None and k != "use_for_time_limit"]
        entries.append((str(pattern), entry, keys + groups))
    return entries


def _may_match(submission: str, pattern: str) -> bool:
    """Return whether a glob pattern may match. A choice such as `{a,b}` is treated as `*`."""
    name, loose = submission.removeprefix(SUBMISSIONS), re.sub(r"\{.*\}", "*", pattern.rstrip("/"))
    return fnmatchcase(name, loose) or fnmatchcase(name, f"{loose}/*")
