"""Read the tests in a folder, a zip or a single file."""

import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from verify.errors import Refused
from verify.formats import LAYOUTS, fps, icpc, listing
from verify.formats.layout import Files, Scheme
from verify.formats.listing import Entry
from verify.formats.package import Subtask, equal_shares
from verify.formats.pairing import Pairing, Role, pair
from verify.tokens import first_difference

MAX_TESTS = 5000
_HEAD_BYTES = 1024

# From a file's name and its start, what it is to the problem, if anything.
Recognise = Callable[[str, bytes], Role | None]


@dataclass(frozen=True)
class Stored:
    name: str
    data: bytes


@dataclass(frozen=True)
class StoredTest:
    input: Stored
    # None if there is no answer file, or if there are several that differ: the rivals.
    answer: Stored | None
    rivals: tuple[str, ...] = ()

    @property
    def lack(self) -> str:
        if self.rivals:
            return f"has answer files that differ, {' and '.join(self.rivals)}: remove one"
        return "has no .out or .ans file beside it, and no other answer file is its match"


@dataclass(frozen=True)
class TestSet:
    tests: list[StoredTest]
    # For each file that is no part of a test, why.
    skipped: dict[str, str]
    # None of them, if files weigh equally.
    subtasks: Sequence[Subtask] = ()
    # What fxx noted when it wrote the tests.
    note: str = ""
    # Why the points could not be read, if they could not.
    unscored: str | None = None

    def weights(self) -> Sequence[Subtask]:
        return self.subtasks or equal_shares([test.input.name for test in self.tests])


def read_tests(source: Path, recognise: Recognise) -> TestSet:
    """The tests of a folder, a zip or an FPS file, in natural order."""
    if source.is_file() and source.suffix.lower() == ".xml":
        return _read(source, {source.name: listing.file_entry(source)}, recognise)
    with listing.opened(source) as files:
        return _read(source, files, recognise)


def is_one_file(source: Path) -> bool:
    holds_many = source.suffix.lower() in (".zip", ".xml")
    return source.is_file() and not holds_many and not zipfile.is_zipfile(source)


def read_any(source: Path, answer: Path | None, recognise: Recognise) -> TestSet:
    if is_one_file(source):
        return _read_one(source, answer, recognise)
    if answer and source.exists():
        raise Refused(f"an ANSWER goes with one input file, and {source} is not one")
    return read_tests(source, recognise)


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


def _read(source: Path, files: Mapping[str, Entry | str], recognise: Recognise) -> TestSet:
    every = {name: entry for name, entry in files.items() if isinstance(entry, Entry)}
    found = {name: files[name] for name in icpc.among_tests(files) or files}
    pairing = _pair({name: every[name] for name in found if name in every}, recognise)
    if not pairing.answers and (unpacked := dict(fps.tests_in(every))):
        pairing, every = _pair(unpacked, recognise), every | unpacked
    pairing.skipped.update({name: why for name, why in found.items() if isinstance(why, str)})
    if not pairing.answers:
        others = "".join(f"; {n} is {why}" for n, why in islice(pairing.skipped.items(), 3))
        raise Refused(f"{source} holds no .in file, nor any other input{others}")
    loaded = _load(source, every, pairing)
    try:
        scheme = _scheme(every, [test.input.name for test in loaded.tests])
    except Refused as error:  # The tests can still be run.
        return replace(loaded, unscored=f"the points could not be read: {error}")
    skipped = {name: why for name, why in loaded.skipped.items() if name not in scheme.own_files}
    return TestSet(loaded.tests, skipped, scheme.subtasks, scheme.note)


def _scheme(files: Files, inputs: Sequence[str]) -> Scheme:
    schemes: list[Scheme] = []
    for name, layout in LAYOUTS.items():
        try:
            schemes += filter(None, [layout.read(files, inputs)])
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise Refused(f"the {name} settings are not as fxx writes them: {cause}") from None
    if len(schemes) > 1:
        both = " and ".join(each.own_files[0] for each in schemes)
        raise Refused(f"{both} are of different formats: remove one")
    scheme = schemes[0] if schemes else Scheme([], "", [])
    if missing := {test for each in scheme.subtasks for test in each.tests} - set(inputs):
        raise Refused(f"{scheme.own_files[0]} names {min(missing)}, which is not there")
    if not all(each.tests for each in scheme.subtasks):
        raise Refused(f"{scheme.own_files[0]} has a subtask with no tests")
    return scheme


def _pair(entries: Mapping[str, Entry], recognise: Recognise) -> Pairing:
    def role_by_content(name: str) -> Role | None:
        try:
            return recognise(name, entries[name].read(_HEAD_BYTES))
        except PermissionError:
            return None

    return pair(entries, role_by_content)


def _load(source: Path, entries: Mapping[str, Entry], pairing: Pairing) -> TestSet:
    size = sum(entries[n].size for name, rest in pairing.answers.items() for n in (name, *rest))
    most = listing.MAX_BYTES
    if len(pairing.answers) > MAX_TESTS or size > most:
        raise Refused(f"{source} is over the limit of {MAX_TESTS} tests or {most >> 20} MiB")
    tests = []
    for name in sorted(pairing.answers, key=listing.natural_order):
        given, *answers = (Stored(n, entries[n].read()) for n in (name, *pairing.answers[name]))
        if any(first_difference(answers[0].data, other.data) for other in answers[1:]):
            tests.append(StoredTest(given, None, tuple(each.name for each in answers)))
        else:
            tests.append(StoredTest(given, answers[0] if answers else None))
    return TestSet(tests, dict(sorted(pairing.skipped.items())))
