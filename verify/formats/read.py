"""Read the tests in a folder, a zip or a single file, however their keeper named them.

A file's role comes from its path, or else from its content. An input and an answer pair when their
paths are the same but for that, and the closest likeness wins.
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import islice
from pathlib import Path
from posixpath import dirname, splitext

from verify.errors import Refused
from verify.formats import LAYOUTS, fps, icpc, listing
from verify.formats.layout import Files, Flags, Programs, Scheme, Settings
from verify.formats.listing import Entry
from verify.formats.package import Subtask, equal_shares
from verify.tokens import first_difference


class Role(Enum):
    INPUT = "input"
    ANSWER = "answer"


_ROLE_WORD = re.compile(
    r"(?P<INPUT>inputs?|(?<![a-z])(?:std)?inp?(?![a-z]))"
    r"|(?P<ANSWER>outputs?|answers?|(?<![a-z])(?:(?:std)?out|ans)(?![a-z])|(?<=\.)a$)",
    re.IGNORECASE,
)
_PLAIN_SUFFIX = re.compile(r"(\.(txt|dat|\d+))?", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]{1,99}")


@dataclass(frozen=True)
class _File:
    name: str
    role: Role
    # The path without the word that gave the role, or without its suffix.
    rest: str
    by_suffix: bool

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(map(int, _NUMBER.findall(self.name)))

    @property
    def words(self) -> tuple[str, ...]:
        stem, suffix = splitext(self.name)
        bare = _ROLE_WORD.sub("/", self.name if suffix[1:].isdigit() else stem).casefold()
        return tuple(re.findall(r"[0-9]+|[^\W\d_]+", bare))


# What two paths may share, closest first. A file with an empty key takes no part.
_LIKENESSES: list[Callable[[_File], Hashable]] = [
    lambda file: (file.rest,),
    lambda file: (file.words,),
    lambda file: file.numbers and (dirname(file.name), file.numbers),
    lambda file: file.numbers,
]


@dataclass(frozen=True)
class Pairing:
    # For each input, the files that could be its answer: one, unless it is missing or ambiguous.
    answers: dict[str, list[str]] = field(default_factory=dict)
    # For each other file, why it is no part of a test.
    skipped: dict[str, str] = field(default_factory=dict)


def pair(names: Iterable[str], role_by_content: Callable[[str], Role | None]) -> Pairing:
    result, readings = Pairing(), {name: _readings(name, role_by_content) for name in names}
    present = {(file.role, file.rest) for each in readings.values() for file in each}
    # Of an answer such as `test1.ans`, the input may be `test1.txt`.
    unclaimed = {
        file.rest
        for each in readings.values()
        for file in each[:1]
        if file.role is Role.ANSWER and (Role.INPUT, file.rest) not in present
    }
    loose = []
    for name, options in readings.items():
        stem, suffix = splitext(name)
        # In `out/empty_input.txt`, the word that counts is the one in which its partner differs.
        partnered = (f for f in options if all((role, f.rest) in present for role in Role))
        if file := next(partnered, options[0] if options else None):
            loose.append(file)
        elif stem in unclaimed and _PLAIN_SUFFIX.fullmatch(suffix):
            loose.append(_File(name, Role.INPUT, stem, False))
        else:
            result.skipped[name] = "neither an input nor an answer"
    for index, likeness in enumerate(_LIKENESSES):
        groups = defaultdict(list)
        for file in loose:
            if key := likeness(file):
                groups[key].append(file)
        paired = set()
        for group in groups.values():
            inputs, answers = ([f.name for f in group if f.role is role] for role in Role)
            # Numbers alone are weak evidence: `a/1.in` is not answered by `b/1.out`.
            weak = len(group) != 2 or all(file.by_suffix for file in group)
            if len(inputs) == 1 and answers and not (index > 1 and weak):
                result.answers[inputs[0]] = answers
                paired.update(group)
        loose = [file for file in loose if file not in paired]
    shapes = {_NUMBER.sub("0", name) for name in result.answers}
    for file in loose:
        if file.role is Role.ANSWER:
            result.skipped[file.name] = "an answer, but no one input is its match"
        elif file.by_suffix or not shapes or _NUMBER.sub("0", file.name) in shapes:
            result.answers[file.name] = []
        else:
            result.skipped[file.name] = "an input with no answer, named unlike the tests"
    return result


def _readings(name: str, role_by_content: Callable[[str], Role | None]) -> list[_File]:
    """Each role that the file may have, the likeliest first."""
    stem, suffix = splitext(name)
    words = list(_ROLE_WORD.finditer(name))[::-1]
    if words and words[0].span() == (len(stem) + 1, len(name)):
        return [_File(name, Role[str(words[0].lastgroup)], stem, True)]
    # Not `read_input.py`.
    if words and (_PLAIN_SUFFIX.fullmatch(suffix) or role_by_content(name)):
        rests = (name[: word.start()] + name[word.end() :] for word in words)
        return [
            _File(name, Role[str(w.lastgroup)], r, False) for w, r in zip(words, rests, strict=True)
        ]
    role = None if words else role_by_content(name)
    return [_File(name, role, name if suffix[1:].isdigit() else stem, False)] if role else []


MAX_TESTS = 5000
# Of one file, which memory must hold, and of all together.
MAX_FILE_BYTES, MAX_TOTAL_BYTES = 2**28, 2**35
_HEAD_BYTES = 1024
_NO_POINTS = "the points could not be read"

# From a file's name and its start, what it is to the problem, if anything.
Recognise = Callable[[str, bytes], Role | None]


@dataclass(frozen=True)
class Stored:
    name: str
    entry: Entry

    @property
    def data(self) -> bytes:
        """It is read each time, so that memory follows the largest test."""
        return self.entry.read()


@dataclass(frozen=True)
class StoredTest:
    input: Stored
    # None if there is no answer file, or if there are several that differ: the rivals.
    answer: Stored | None
    rivals: tuple[str, ...] = ()
    # Only a package gives any.
    flags: Flags | None = None

    def require_usable(self, answer_needed: bool) -> None:
        if self.rivals or (answer_needed and not self.answer):
            raise Refused(f"{self.input.name} {self.lack}")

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
    settings: Settings = field(default_factory=Settings)
    # Without subtasks, each file's points, where the judge rounds them.
    shares: Sequence[Subtask] = ()
    programs: Programs | None = None
    settings_files: Sequence[Entry] = field(default=(), compare=False)

    def paths(self) -> list[Path]:
        """The files on disk that hold its tests, settings and programs."""
        tests = (file.entry for test in self.tests for file in (test.input, test.answer) if file)
        programs = self.programs.files.values() if self.programs else ()
        return [entry.path for entry in (*tests, *self.settings_files, *programs) if entry.path]

    def shortest_first(self) -> list[StoredTest]:
        return sorted(self.tests, key=lambda each: each.input.entry.size)

    def weights(self) -> Sequence[Subtask]:
        return self.subtasks or self.shares or equal_shares([t.input.name for t in self.tests])


def read_tests(source: Path, recognise: Recognise) -> TestSet:
    """The tests of a folder, a zip or an FPS file, in natural order."""
    if source.is_file() and source.suffix.lower() == ".xml":
        return _read(source, {source.name: listing.file_entry(source)}, recognise)
    return _read(source, listing.of_source(source, MAX_TOTAL_BYTES), recognise)


def is_icpc_package(source: Path) -> bool:
    if not source.exists() or is_one_file(source) or source.suffix.lower() == ".xml":
        return False
    return bool(icpc.among_tests(listing.of_source(source, MAX_TOTAL_BYTES)))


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
    inputs = [test.input.name for test in loaded.tests]
    try:
        scheme = _scheme(every, inputs)
    except Refused as error:  # The tests can still be run, but how outputs are compared is unknown.
        unknown = Settings(has_checker=True)
        return replace(loaded, unscored=f"{_NO_POINTS}: {error}", settings=unknown)
    if not scheme:
        return loaded
    skipped = {name: why for name, why in loaded.skipped.items() if name not in scheme.own_files}
    loaded = replace(loaded, skipped=skipped, note=scheme.note, settings=scheme.settings)
    loaded = replace(loaded, settings_files=[every[n] for n in scheme.own_files if n in every])
    if programs := scheme.programs:
        tests = [replace(each, flags=programs.flags[each.input.name]) for each in loaded.tests]
        loaded = replace(loaded, tests=tests, programs=programs)
    try:
        subtasks = _subtasks(scheme, inputs)
    except Refused as error:
        return replace(loaded, unscored=f"{_NO_POINTS}: {error}")
    if scheme.are_shares and len(subtasks) == len(inputs):
        return replace(loaded, shares=subtasks)
    return replace(loaded, subtasks=subtasks)


def _scheme(files: Files, inputs: Sequence[str]) -> Scheme | None:
    schemes: list[Scheme] = []
    for name, layout in LAYOUTS.items():
        with _reading(f"the {name} settings"):
            schemes += filter(None, [layout.read(files, inputs)])
    if len(schemes) > 1:
        both = " and ".join(each.own_files[0] for each in schemes)
        raise Refused(f"{both} are of different formats: remove one")
    return schemes[0] if schemes else None


def _subtasks(scheme: Scheme, inputs: Sequence[str]) -> list[Subtask]:
    with _reading(scheme.own_files[0]):
        subtasks = scheme.subtasks()
    if missing := {test for each in subtasks for test in each.tests} - set(inputs):
        raise Refused(f"{scheme.own_files[0]} names {min(missing)}, which is not there")
    if not all(each.tests for each in subtasks):
        raise Refused(f"{scheme.own_files[0]} has a subtask with no tests")
    return subtasks


@contextmanager
def _reading(what: str) -> Iterator[None]:
    """Settings can hold any value in any place."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError, ArithmeticError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise Refused(f"in {what}, {cause}") from None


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
    if sizes[largest := max(sizes, key=sizes.__getitem__)] > MAX_FILE_BYTES:
        raise Refused(f"{largest} is over the limit of {MAX_FILE_BYTES >> 20} MiB for one file")
    tests = []
    for name in sorted(pairing.answers, key=listing.natural_order):
        given, *answers = (Stored(n, entries[n]) for n in (name, *pairing.answers[name]))
        if any(first_difference(answers[0].data, other.data) for other in answers[1:]):
            tests.append(StoredTest(given, None, tuple(each.name for each in answers)))
        else:
            tests.append(StoredTest(given, answers[0] if answers else None))
    return TestSet(tests, dict(sorted(pairing.skipped.items())))
