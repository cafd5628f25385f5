"""Pair inputs with answers, however their keeper named them.

The rule: a file's role comes from its path, or else from its content. An input and an answer pair
when their paths are the same but for that, and the closest likeness wins.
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
    # The path without the word that gave the role, or without its suffix.
    rest: str
    by_suffix: bool

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(map(int, _NUMBER.findall(self.name)))

    @property
    def words(self) -> tuple[str, ...]:
        stem, suffix = splitext(self.name)
        bare = _ROLE_WORD.sub("/", stem + suffix * suffix[1:].isdigit()).casefold()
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
    result, loose = Pairing(), []
    for name in names:
        if file := _classify(name, role_by_content):
            loose.append(file)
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


def _classify(name: str, role_by_content: Callable[[str], Role | None]) -> _File | None:
    stem, suffix = splitext(name)
    if words := list(_ROLE_WORD.finditer(name)):
        word = words[-1]
        by_suffix = word.span() == (len(stem) + 1, len(name))
        # Not `read_input.py`.
        if by_suffix or _PLAIN_SUFFIX.fullmatch(suffix) or role_by_content(name):
            rest = stem if by_suffix else name[: word.start()] + name[word.end() :]
            return _File(name, Role[str(word.lastgroup)], rest, by_suffix)
        return None
    role = role_by_content(name)
    return role and _File(name, role, name if suffix[1:].isdigit() else stem, False)
