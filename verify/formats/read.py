"""Read the tests in a folder, a zip or a single file, by the rules of the package that has them."""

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
    from verify.formats.readers.source import Scheme

MAX_TESTS = 5000
# Of one file, which memory must hold, and of all together.
MAX_FILE_BYTES, MAX_TOTAL_BYTES = 2**28, 2**35
_HEAD_BYTES = 1024
_DOUBTS_SHOWN = 5

# From a file's name and its start, what it is to the problem, if anything.
Recognise = Callable[[str, bytes], Role | None]


@dataclass(frozen=True)
class Reading:
    """What a command wants of a package."""

    ignores_unsupported: bool = False
    # Whether a test or a folder that lies within a package comes with that package's rules.
    looks_above: bool = True
    # It gives the files of a package's unmade tests. Without it, those tests are missing.
    make: Callable[[Programs, Settings], Mapping[str, Entry]] | None = None


_AS_USUAL = Reading()


def is_one_file(source: Path) -> bool:
    holds_many = source.suffix.lower() in (".zip", ".xml")
    return source.is_file() and not holds_many and not zipfile.is_zipfile(source)


def read_tests(
    source: Path, recognise: Recognise, answer: Path | None = None, how: Reading = _AS_USUAL
) -> TestSet:
    """In natural order. `answer` goes with a source that is one input file."""
    from verify.formats import readers  # Its libraries take a while to load.

    source.stat()  # A source that is not there is the first thing to report.
    if answer and not is_one_file(source):
        raise Refused(f"an ANSWER goes with one input file, and {source} is not one")
    if not (how.looks_above and (around := readers.package_around(source, is_one_file(source)))):
        return _read_alone(source, recognise, answer, how)
    whole = _read(around.top, listing.of_source(around.top, 0, around.depth), recognise, how)
    if around.is_whole:
        return _required(around.top, whole)
    if tests := _lying_in(source, whole.tests):
        own = TestSet(tests, {})
    else:
        own = _read_alone(source, recognise, answer, how)
    if answer:
        given = Stored(str(answer), listing.file_entry(answer))
        own = replace(own, tests=[replace(own.tests[0], answer=given, rivals=())])
    rules = replace(own, note=whole.note, settings=whole.settings, programs=whole.programs)
    return replace(rules, ignored=whole.ignored, whole=whole)


def _lying_in(source: Path, tests: list[StoredTest]) -> list[StoredTest]:
    """Those whose input is this file or in this folder, named from there."""
    place, found = Path(os.path.abspath(source)), []
    for test in tests:
        if (path := test.input.entry.path) and Path(os.path.abspath(path)).is_relative_to(place):
            name = os.path.relpath(path, place) if source.is_dir() else source.name
            found.append(replace(test, input=replace(test.input, name=name)))
    return found


def _read_alone(source: Path, recognise: Recognise, answer: Path | None, how: Reading) -> TestSet:
    if is_one_file(source):
        return _read_one(source, answer, recognise)
    if source.is_file() and source.suffix.lower() == ".xml":
        files: Mapping[str, Entry | str] = {source.name: listing.file_entry(source)}
    else:
        files = listing.of_source(source, MAX_TOTAL_BYTES)
    return _required(source, _read(source, files, recognise, how))


def _required(source: Path, found: TestSet) -> TestSet:
    if found.tests or (found.programs and found.programs.unmade):
        return found
    causes = [f"{name} is {why}" for name, why in islice(found.skipped.items(), 3)]
    causes = [found.missing] if found.missing else causes
    raise Refused("; ".join([f"{source} holds no .in file, nor any other input", *causes]))


def _read_one(source: Path, answer: Path | None, recognise: Recognise) -> TestSet:
    """One input, with the given answer file, or with its own if that is in the same folder."""
    if answer:
        entries = {str(path): listing.file_entry(path) for path in (source, answer)}
        return _load(source, entries, Pairing({str(source): [str(answer)]}))
    numbers = listing.natural_order(source.name)[1::2]
    near = {
        name: entry
        for name, entry in listing.of_folder(source.parent, depth=0)
        if isinstance(entry, Entry) and listing.natural_order(name)[1::2] == numbers
    } | {source.name: listing.file_entry(source)}
    answers = _pair(near, recognise).answers.get(source.name, [])
    return _load(source, near, Pairing({source.name: answers}))


def _read(
    source: Path, files: Mapping[str, Entry | str], recognise: Recognise, how: Reading
) -> TestSet:
    from verify.formats import readers

    package = readers.Source(files, lambda entries: _pair(entries, recognise), MAX_TOTAL_BYTES)
    scheme, doubts = readers.scheme_of(package), [*package.doubts]
    if doubts and not how.ignores_unsupported:
        more = f"; and {len(doubts) - _DOUBTS_SHOWN} more" * (len(doubts) > _DOUBTS_SHOWN)
        raise Undecided(
            f"undecided: {source} may be judged in a way that fxx does not support: "
            f"{'; '.join(doubts[:_DOUBTS_SHOWN])}{more}. To go on without that, pass "
            "--ignore-unsupported"
        )
    if how.ignores_unsupported and (checker := scheme.settings.foreign_checker):
        doubts.append(checker)
        scheme = replace(scheme, settings=replace(scheme.settings, foreign_checker=""))
    if scheme.programs and scheme.programs.unmade and how.make:
        package.files |= how.make(scheme.programs, scheme.settings)
    found = _described(source, package.files, scheme)
    return replace(found, ignored=doubts, unscored=next(iter(package.score_doubts), found.missing))


def _described(source: Path, files: Mapping[str, Entry], scheme: "Scheme") -> TestSet:
    wanted = scheme.pairing.answers
    present = {n: [a for a in rest if a in files] for n, rest in wanted.items() if n in files}
    loaded = _load(source, files, Pairing(present, scheme.pairing.skipped))
    tests = [
        replace(test, flags=scheme.flags.get(name), is_sample=name in scheme.samples)
        for test in loaded.tests
        for name in [test.input.name]
    ]
    scored = (test for each in (*scheme.subtasks, *scheme.shares) for test in each.tests)
    absent = [*dict.fromkeys(n for n in (*wanted, *scored, *scheme.absent) if n not in present)]
    missing = None
    if absent:
        more = f" and {len(absent) - 1} more" if len(absent) > 1 else ""
        missing = f"the package lacks {absent[0]}" + more
    elif scheme.has_only_samples:
        missing = "the package has only samples, and no secret test"
    return TestSet(
        tests,
        {name: why for name, why in loaded.skipped.items() if name not in scheme.own_files},
        scheme.subtasks,
        scheme.note,
        settings=scheme.settings,
        shares=scheme.shares,
        is_pass_fail=scheme.is_pass_fail,
        programs=scheme.programs,
        settings_files=[files[name] for name in scheme.own_files if name in files],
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
        most = f"{MAX_TESTS} tests or {MAX_TOTAL_BYTES >> 30} GiB"
        raise Refused(f"{source} is over the limit of {most}")
    if large := next((name for name, size in sizes.items() if size > MAX_FILE_BYTES), None):
        raise Refused(f"{large} is over the limit of {MAX_FILE_BYTES >> 20} MiB for one file")
    tests = []
    for name in sorted(pairing.answers, key=listing.natural_order):
        given, *answers = (Stored(n, entries[n]) for n in (name, *pairing.answers[name]))
        if any(first_difference(answers[0].data, other.data) for other in answers[1:]):
            tests.append(StoredTest(given, None, tuple(each.name for each in answers)))
        else:
            tests.append(StoredTest(given, answers[0] if answers else None))
    return TestSet(tests, dict(sorted(pairing.skipped.items())))
