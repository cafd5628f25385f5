"""Read the tests in a folder, a zip or a single file, with the rules for judging them.

A package is a problem in a judge's format. Besides tests, it may hold limits, points and programs
such as a checker. The modules in `readers` parse each format, and this one builds the `TestSet`.
"""

import os
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from verify.errors import Refused, Undecided
from verify.formats import listing
from verify.formats.listing import Entry
from verify.formats.pairing import Pairing, Role, pair
from verify.formats.settings import Programs, Settings
from verify.formats.stored import Stored, StoredTest, TestSet
from verify.tokens import first_difference

if TYPE_CHECKING:
    from verify.formats.readers.base import ParsedPackage

MAX_TESTS = 5000
MAX_FILE_BYTES = 2**28  # A file must fit in memory.
MAX_TOTAL_BYTES = 2**35
_HEAD_BYTES = 1024
_MAX_SHOWN = 5

# Given a file's name and first bytes, says whether it is an input, an answer or neither (None).
Recognise = Callable[[str, bytes], Role | None]


@dataclass(frozen=True)
class Reading:
    ignores_unsupported: bool = False
    # Whether to look in parent folders for a package, and apply its rules to the tests being read.
    looks_above: bool = True
    has_own_interactor: bool = False
    # Runs a package's programs to make the test files that it omits. If None, they stay missing.
    make: Callable[[Programs, Settings], Mapping[str, Entry]] | None = None


_DEFAULTS = Reading()


def is_one_file(source: Path) -> bool:
    holds_many = source.suffix.lower() in (".zip", ".xml")
    return source.is_file() and not holds_many and not zipfile.is_zipfile(source)


def read_tests(
    source: Path, recognise: Recognise, answer: Path | None = None, how: Reading = _DEFAULTS
) -> TestSet:
    """Return the tests, with 2.in before 10.in. If `source` is one input, `answer` answers it."""
    from verify.formats import readers  # Imported here because its libraries are slow to load.

    source.stat()  # Raise now if the path does not exist, before any other error can hide that.
    if answer and not is_one_file(source):
        raise Refused(f"{source} is not one input file, so it takes no ANSWER such as {answer}")
    if not (how.looks_above and (outer := readers.package_around(source, is_one_file(source)))):
        return _read_alone(source, recognise, answer, how)
    whole = _read_package(outer.top, listing.of_source(outer.top, 0, outer.depth), recognise, how)
    if outer.is_whole:
        return _require_tests(outer.top, whole)
    if tests := _tests_under(source, whole.tests):
        selected = TestSet(tests, {})
    else:
        selected = _read_alone(source, recognise, answer, how)
    if answer:
        stored = Stored(str(answer), listing.file_entry(answer))
        selected = replace(selected, tests=[replace(selected.tests[0], answer=stored, rivals=())])
    result = replace(selected, note=whole.note, settings=whole.settings, programs=whole.programs)
    return replace(result, ignored=whole.ignored, whole=whole)


def _tests_under(source: Path, tests: list[StoredTest]) -> list[StoredTest]:
    """Return the tests whose input is `source` or lies in it, renamed relative to `source`."""
    place, selected = Path(os.path.abspath(source)), []
    for test in tests:
        if (path := test.input.entry.path) and Path(os.path.abspath(path)).is_relative_to(place):
            name = os.path.relpath(path, place) if source.is_dir() else source.name
            selected.append(replace(test, input=replace(test.input, name=name)))
    return selected


def _read_alone(source: Path, recognise: Recognise, answer: Path | None, how: Reading) -> TestSet:
    if is_one_file(source):
        return _read_one_test(source, answer, recognise)
    if source.is_file() and source.suffix.lower() == ".xml":
        files: Mapping[str, Entry | str] = {source.name: listing.file_entry(source)}
    else:
        files = listing.of_source(source, MAX_TOTAL_BYTES)
    return _require_tests(source, _read_package(source, files, recognise, how))


def _require_tests(source: Path, test_set: TestSet) -> TestSet:
    if test_set.tests or (test_set.programs and test_set.programs.unmade):
        return test_set
    causes = [f"{name} is {why}" for name, why in islice(test_set.skipped.items(), 3)]
    causes = [test_set.missing] if test_set.missing else causes
    raise Refused("; ".join([f"{source} holds no .in file, nor any other input", *causes]))


def _read_one_test(source: Path, answer: Path | None, recognise: Recognise) -> TestSet:
    """Read one input with `answer`, or else with a matching answer file from the same folder."""
    if answer:
        entries = {str(path): listing.file_entry(path) for path in (source, answer)}
        return _load(source, entries, Pairing({str(source): [str(answer)]}))
    numbers = listing.natural_order(source.name)[1::2]
    siblings = {
        name: entry
        for name, entry in listing.of_folder(source.parent, depth=0)
        if isinstance(entry, Entry) and listing.natural_order(name)[1::2] == numbers
    } | {source.name: listing.file_entry(source)}
    answers = _pair(siblings, recognise).answers.get(source.name, [])
    return _load(source, siblings, Pairing({source.name: answers}))


def _read_package(
    source: Path, files: Mapping[str, Entry | str], recognise: Recognise, how: Reading
) -> TestSet:
    from verify.formats import readers

    raw = readers.RawPackage(
        files, lambda entries: _pair(entries, recognise), MAX_TOTAL_BYTES, how.has_own_interactor
    )
    parsed, unsupported = readers.parse_package(raw), [*raw.unsupported_for_verdict]
    if unsupported and not how.ignores_unsupported:
        more = f"; and {len(unsupported) - _MAX_SHOWN} more" * (len(unsupported) > _MAX_SHOWN)
        raise Undecided(
            f"undecided: {source} may be judged in a way that fxx does not support: "
            f"{'; '.join(unsupported[:_MAX_SHOWN])}{more}. To ignore these settings, pass "
            "--ignore-unsupported"
        )
    if how.ignores_unsupported and (checker := parsed.settings.foreign_checker):
        unsupported.append(checker)
        parsed = parsed.with_settings(foreign_checker="")
    if parsed.programs and parsed.programs.unmade and how.make:
        raw.files |= how.make(parsed.programs, parsed.settings)
    test_set = _test_set(source, raw.files, parsed)
    unscored = next(iter(raw.unsupported_for_score), test_set.missing)
    return replace(test_set, ignored=unsupported, unscored=unscored)


def _test_set(source: Path, files: Mapping[str, Entry], parsed: "ParsedPackage") -> TestSet:
    wanted = parsed.pairing.answers
    present = {n: [a for a in answers if a in files] for n, answers in wanted.items() if n in files}
    loaded = _load(source, files, Pairing(present, parsed.pairing.skipped))
    tests = [
        replace(test, flags=parsed.flags.get(name), is_sample=name in parsed.samples)
        for test in loaded.tests
        for name in [test.input.name]
    ]
    scored = (test for subtask in (*parsed.subtasks, *parsed.shares) for test in subtask.tests)
    absent = [*dict.fromkeys(n for n in (*wanted, *scored, *parsed.absent) if n not in present)]
    missing = None
    if absent:
        more = f" and {len(absent) - 1} more" if len(absent) > 1 else ""
        missing = f"the package lacks {absent[0]}" + more
    elif parsed.has_only_samples:
        missing = "the package has only samples, and no secret test"
    return TestSet(
        tests,
        {name: why for name, why in loaded.skipped.items() if name not in parsed.own_files},
        parsed.subtasks,
        parsed.note,
        settings=parsed.settings,
        shares=parsed.shares,
        is_pass_fail=parsed.is_pass_fail,
        programs=parsed.programs,
        settings_files=[files[name] for name in parsed.own_files if name in files],
        missing=missing,
    )


def _pair(entries: Mapping[str, Entry], recognise: Recognise) -> Pairing:
    def role_by_content(name: str) -> Role | None:
        try:
            return recognise(name, entries[name].read(_HEAD_BYTES))
        except PermissionError:
            return None

    return pair(entries, role_by_content)


def _load(source: Path, entries: Mapping[str, Entry], pairing: Pairing) -> TestSet:
    sizes = {n: entries[n].size for name, rest in pairing.answers.items() for n in (name, *rest)}
    if len(pairing.answers) > MAX_TESTS or sum(sizes.values()) > MAX_TOTAL_BYTES:
        limit = f"{MAX_TESTS} tests or {MAX_TOTAL_BYTES >> 30} GiB"
        raise Refused(f"{source} is over the limit of {limit}")
    if large := next((name for name, size in sizes.items() if size > MAX_FILE_BYTES), None):
        raise Refused(f"{large} is over the limit of {MAX_FILE_BYTES >> 20} MiB for one file")
    tests = []
    for name in sorted(pairing.answers, key=listing.natural_order):
        test_input, *answers = (Stored(n, entries[n]) for n in (name, *pairing.answers[name]))
        if any(first_difference(answers[0].data, other.data) for other in answers[1:]):
            tests.append(StoredTest(test_input, None, tuple(answer.name for answer in answers)))
        else:
            tests.append(StoredTest(test_input, answers[0] if answers else None))
    return TestSet(tests, dict(sorted(pairing.skipped.items())))
