"""Check stored tests without running anything: legal inputs, right answers, bounds reached."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from fast import intervals
from reference.judge_format import BadLine, read_answers, read_input
from reference.problem import MAX_CASES, MAX_VALUE, File
from verify.formats.read import Stored, StoredTest
from verify.judging import tokens


@dataclass(frozen=True)
class Flaw:
    file: str
    line: int | None
    cause: str


@dataclass(frozen=True)
class Review:
    legal: dict[str, File] = field(default_factory=dict)
    invalid: list[Flaw] = field(default_factory=list)
    wrong_answers: list[Flaw] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def bounds_missed(self) -> list[str]:
        files = self.legal.values()
        cases = [case for file in files for case in file]
        bounds = [
            ("T", {len(file) for file in files}, (1, MAX_CASES)),
            ("X", {case.x for case in cases}, (1, MAX_VALUE)),
            ("k", {case.k for case in cases}, (1, MAX_VALUE)),
            ("t", {case.t for case in cases}, (0, MAX_VALUE)),
        ]
        return [f"{name} = {end}" for name, seen, ends in bounds for end in ends if end not in seen]


def review(tests: Sequence[StoredTest]) -> Review:
    result = Review()
    with_crlf = []
    for test in tests:
        name = test.input.name
        with_crlf += [
            each.name for each in (test.input, test.answer) if each and b"\r\n" in each.data
        ]
        if test.answer is None:
            result.wrong_answers.append(Flaw(name, None, f"it {test.lack}"))
        try:
            file = tuple(read_input(test.input.data.replace(b"\r\n", b"\n"), name, strict=True))
        except BadLine as error:
            result.invalid.append(Flaw(name, error.line, error.cause))
            continue
        result.legal[name] = file
        if test.answer:
            result.wrong_answers.extend(_answer_flaws(file, test.answer))
    if with_crlf:
        others = f" and {len(with_crlf) - 1} more" if len(with_crlf) > 1 else ""
        result.warnings.append(f"CRLF line ends in {with_crlf[0]}{others}: some judges need LF")
    return result


def _answer_flaws(file: File, answer: Stored) -> list[Flaw]:
    if answer.data.startswith(b"\xef\xbb\xbf"):
        return [Flaw(answer.name, 1, "it starts with a BOM, which a judge reads as output")]
    try:
        data = read_answers(answer.data, answer.name)
    except BadLine as error:
        return [Flaw(answer.name, error.line, error.cause)]
    if (found := tokens.count(data)) != len(file):
        return [Flaw(answer.name, None, f"expected {len(file)} answers, found {found}")]
    flaws = []
    for case, word in zip(file, re.finditer(rb"\S+", data), strict=True):
        if word[0] != b"%d" % (right := intervals.fewest_moves(*case)):
            line = 1 + max(data.count(end, 0, word.start()) for end in (b"\n", b"\r"))
            cause = f"the answer to {case} is {right}, not {word[0][:30].decode()}"
            flaws.append(Flaw(answer.name, line, cause))
    return flaws
