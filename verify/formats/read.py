"""Read the tests in a folder, a zip or a single file."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from verify.formats import icpc, listing
from verify.formats.layout import BadData
from verify.formats.listing import Entry, Listing
from verify.formats.pairing import Pairing, Role, pair
from verify.judging.tokens import first_difference

MAX_BYTES = 64 * 2**20
MAX_TESTS = 5000
_MAX_FILES = 50_000
_HEAD_BYTES = 1024

# From the start of a file, what it is to the problem, if anything.
Recognise = Callable[[bytes], Role | None]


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
class Found:
    tests: list[StoredTest]
    # For each file that is no part of a test, why.
    skipped: dict[str, str]


def read_tests(source: Path, recognise: Recognise) -> Found:
    """The tests of a folder or a zip, in natural order."""
    if source.is_dir():
        return _read(source, listing.of_folder(source), recognise)
    if source.stat().st_size > MAX_BYTES:
        raise BadData(f"{source} is over the limit of {MAX_BYTES >> 20} MiB")
    try:
        with zipfile.ZipFile(source) as archive:
            if sum(info.file_size for info in archive.infolist()) > MAX_BYTES:
                raise BadData(f"{source} unpacks to over the limit of {MAX_BYTES >> 20} MiB")
            return _read(source, listing.of_zip(archive), recognise)
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError) as error:
        raise BadData(f"{source} is neither a folder nor a readable zip: {error}") from None


def is_one_file(source: Path) -> bool:
    return source.is_file() and source.suffix.lower() != ".zip" and not zipfile.is_zipfile(source)


def read_one(source: Path, answer: Path | None, recognise: Recognise) -> Found:
    """One input, with the given answer file, or with its own if that is in the same folder."""
    if answer:
        entries = {str(path): listing.file_entry(path) for path in (source, answer)}
        return _load(source, entries, Pairing({str(source): [str(answer)]}))
    numbers = _natural_order(source.name)[1::2]
    near = {
        name: entry
        for name, entry in listing.of_folder(source.parent, depth=0)
        if isinstance(entry, Entry) and _natural_order(name)[1::2] == numbers
    } | {source.name: listing.file_entry(source)}
    answers = _pair(near, recognise).answers.get(source.name, [])
    return _load(source, near, Pairing({source.name: answers}))


def _read(source: Path, files: Listing, recognise: Recognise) -> Found:
    found = dict(islice(files, _MAX_FILES + 1))
    if len(found) > _MAX_FILES:
        raise BadData(f"{source} is over the limit of {_MAX_FILES:,} files")
    found = {name: found[name] for name in icpc.among_tests(found) or found}
    entries = {name: entry for name, entry in found.items() if isinstance(entry, Entry)}
    pairing = _pair(entries, recognise)
    pairing.skipped.update({name: why for name, why in found.items() if isinstance(why, str)})
    if not pairing.answers:
        others = "".join(f"; {n} is {why}" for n, why in islice(pairing.skipped.items(), 3))
        raise BadData(f"{source} holds no .in file, nor any other input{others}")
    return _load(source, entries, pairing)


def _pair(entries: Mapping[str, Entry], recognise: Recognise) -> Pairing:
    def role_by_content(name: str) -> Role | None:
        try:
            return recognise(entries[name].read(_HEAD_BYTES))
        except PermissionError:
            return None

    return pair(entries, role_by_content)


def _load(source: Path, entries: Mapping[str, Entry], pairing: Pairing) -> Found:
    size = sum(entries[n].size for name, rest in pairing.answers.items() for n in (name, *rest))
    if len(pairing.answers) > MAX_TESTS or size > MAX_BYTES:
        raise BadData(f"{source} is over the limit of {MAX_TESTS} tests or {MAX_BYTES >> 20} MiB")
    tests = []
    for name in sorted(pairing.answers, key=_natural_order):
        given, *answers = (Stored(n, entries[n].read()) for n in (name, *pairing.answers[name]))
        if any(first_difference(answers[0].data, other.data) for other in answers[1:]):
            tests.append(StoredTest(given, None, tuple(each.name for each in answers)))
        else:
            tests.append(StoredTest(given, answers[0] if answers else None))
    return Found(tests, dict(sorted(pairing.skipped.items())))


def _natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"([0-9]+)", name)]
