"""Pair input files with answer files, whatever the naming convention.

A file's role is input or answer. It comes from a "role word" in the path, such as `in`, `output` or
`ans`, or else from the file's content. An input and an answer are paired if their paths match apart
from the role word, as `in/7.txt` and `out/7.txt` do. Looser matches are tried after that.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum
from posixpath import dirname, splitext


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
    # The path without its role word. If it has none, the path without its suffix.
    rest: str
    role_in_suffix: bool

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(map(int, _NUMBER.findall(self.name)))

    @property
    def words(self) -> tuple[str, ...]:
        stem, suffix = splitext(self.name)
        bare = _ROLE_WORD.sub("/", self.name if suffix[1:].isdigit() else stem).casefold()
        return tuple(re.findall(r"[0-9]+|[^\W\d_]+", bare))


# Keys to match files by, strictest first. A file whose key is empty is skipped in that round.
_MATCH_KEYS: list[Callable[[_File], Hashable]] = [
    lambda file: (file.rest,),
    lambda file: (file.words,),
    lambda file: file.numbers and (dirname(file.name), file.numbers),
    lambda file: file.numbers,
]


@dataclass(frozen=True)
class Pairing:
    # The candidate answer files of each input: normally one, but there may be none or several.
    answers: dict[str, list[str]] = field(default_factory=dict)
    # For every other file, the reason why it is not part of a test.
    skipped: dict[str, str] = field(default_factory=dict)


def pair(names: Iterable[str], role_by_content: Callable[[str], Role | None]) -> Pairing:
    result, candidates = Pairing(), {name: _possible_roles(name, role_by_content) for name in names}
    present = {(file.role, file.rest) for options in candidates.values() for file in options}
    # An answer such as `test1.ans` may have an input with no role word, such as `test1.txt`.
    lone_answers = {
        file.rest
        for options in candidates.values()
        for file in options[:1]
        if file.role is Role.ANSWER and (Role.INPUT, file.rest) not in present
    }
    unpaired = []
    for name, options in candidates.items():
        stem, suffix = splitext(name)
        # `out/empty_input.txt` has two role words. Prefer the role for which a partner file exists.
        partnered = (f for f in options if all((role, f.rest) in present for role in Role))
        if file := next(partnered, options[0] if options else None):
            unpaired.append(file)
        elif stem in lone_answers and _PLAIN_SUFFIX.fullmatch(suffix):
            unpaired.append(_File(name, Role.INPUT, stem, False))
        else:
            result.skipped[name] = "neither an input nor an answer"
    for index, key_of in enumerate(_MATCH_KEYS):
        groups = defaultdict(list)
        for file in unpaired:
            if key := key_of(file):
                groups[key].append(file)
        paired = set()
        for group in groups.values():
            inputs, answers = ([f.name for f in group if f.role is role] for role in Role)
            # The last two keys compare only numbers, so they may pair only a group of two files.
            # They never pair `a/1.in` with `b/1.out`, whose paths differ in more than the suffix.
            is_weak = len(group) != 2 or all(file.role_in_suffix for file in group)
            if len(inputs) == 1 and answers and not (index > 1 and is_weak):
                result.answers[inputs[0]] = answers
                paired.update(group)
        unpaired = [file for file in unpaired if file not in paired]
    shapes = {_NUMBER.sub("0", name) for name in result.answers}
    for file in unpaired:
        if file.role is Role.ANSWER:
            result.skipped[file.name] = "an answer that matches no input, or several"
        elif file.role_in_suffix or not shapes or _NUMBER.sub("0", file.name) in shapes:
            result.answers[file.name] = []
        else:
            result.skipped[file.name] = "an input with no answer, named unlike the tests"
    return result


def _possible_roles(name: str, role_by_content: Callable[[str], Role | None]) -> list[_File]:
    """Return one `_File` for each role that the file may have, the most likely first."""
    stem, suffix = splitext(name)
    words = list(_ROLE_WORD.finditer(name))[::-1]
    if words and words[0].span() == (len(stem) + 1, len(name)):
        return [_File(name, Role[str(words[0].lastgroup)], stem, True)]
    # A role word counts only in a data file, and not in a name such as `read_input.py`.
    if words and (_PLAIN_SUFFIX.fullmatch(suffix) or role_by_content(name)):
        rests = {word: name[: word.start()] + name[word.end() :] for word in words}
        return [_File(name, Role[str(word.lastgroup)], rests[word], False) for word in words]
    role = None if words else role_by_content(name)
    return [_File(name, role, name if suffix[1:].isdigit() else stem, False)] if role else []
