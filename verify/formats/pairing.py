"""Pair inputs with answers, however their keeper named them.

A file's role comes from its path, or else from its content. An input and an answer pair when their
paths are the same but for that, and the closest likeness wins.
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
