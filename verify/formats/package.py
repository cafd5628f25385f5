"""All that a format may have to carry: a problem, its statement, its tests and its points."""

import html
import re
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.formats.checkers import Checker
from verify.running.model import Limits
from verify.running.verdicts import Verdict


@dataclass(frozen=True)
class Statement:
    """Paragraphs are plain text with LaTeX between dollar signs, using only `\\le` and `^{}`."""

    story: Sequence[str]
    # By heading. "Input" and "Output" are always there.
    sections: Mapping[str, Sequence[str]]
    sample: tuple[str, str]

    def as_tex(self, name: str) -> str:
        """Without the sample, which problemtools adds."""
        blocks = [f"\\problemname{{{name}}}", *self.story]
        for heading, paragraphs in self.sections.items():
            blocks += [f"\\section*{{{heading}}}", *paragraphs]
        return "\n\n".join(blocks) + "\n"

    def as_markdown(self, languages: tuple[str, str] = ("", ""), maths: str = "$") -> str:
        blocks = [*self.story]
        for heading, paragraphs in self.sections.items():
            blocks += [f"## {heading}", *paragraphs]
        fence = max(["``", *re.findall("`+", "".join(self.sample))]) + "`"
        pairs = zip(languages, self.sample, strict=True)
        sample = (f"{fence}{language}\n{text}{fence}" for language, text in pairs)
        return "\n\n".join([*(b.replace("$", maths) for b in blocks), "## Sample", *sample]) + "\n"

    def as_html(self, name: str) -> str:
        blocks = ['<!doctype html>\n<meta charset="utf-8">', f"<title>{html.escape(name)}</title>"]
        blocks += [f"<h1>{html.escape(name)}</h1>", in_html(self.story)]
        blocks += [
            f"<h2>{heading}</h2>\n{in_html(text)}" for heading, text in self.sections.items()
        ]
        blocks += ["<h2>Sample</h2>", *(f"<pre>{html.escape(each)}</pre>" for each in self.sample)]
        return "\n".join(blocks) + "\n"


def in_html(paragraphs: Sequence[str]) -> str:
    r"""
    >>> in_html([r"$X \le 10^{6}$"])
    '<p>X &le; 10<sup>6</sup></p>'
    """
    text = "\n".join(f"<p>{html.escape(each, quote=False)}</p>" for each in paragraphs)
    return re.sub(r"\^\{(\d+)\}", r"<sup>\1</sup>", text).replace("\\le", "&le;").replace("$", "")


@dataclass(frozen=True)
class Test:
    input: str
    answers: str


@dataclass(frozen=True)
class Part:
    """A subtask. Without subtasks, one part holds all tests and has no points."""

    tests: Sequence[Test]
    points: int | None = None
    # Arguments that hold the validator to this part's bounds.
    validator_flags: str = ""


@dataclass(frozen=True)
class Package:
    name: str
    uuid: str
    source: str
    limits: Limits
    statement: Statement
    validator_cpp: str
    # For each solution to ship, its verdict, or None if it earns only some of the points.
    solutions: Mapping[Path, Verdict | None]
    parts: Sequence[Part]
    # One line for fxx itself to read back. It goes in a comment.
    note: str = ""
    # None if outputs are compared token by token.
    checker: Checker | None = None
    # Whether the statement is a blank form, and the validator knows only these tests.
    is_draft: bool = False

    @property
    def is_scored(self) -> bool:
        return self.parts[0].points is not None

    @property
    def tests(self) -> list[Test]:
        return [test for part in self.parts for test in part.tests]

    @property
    def longest_answer(self) -> int:
        return max(len(test.answers.encode()) for test in self.tests)

    def numbers(self) -> list[tuple[Part, range]]:
        """Each part with the numbers of its tests, which count on from 1."""
        found, done = [], 1
        for part in self.parts:
            found.append((part, range(done, done := done + len(part.tests))))
        return found


@dataclass(frozen=True)
class Subtask:
    """Its points go only to a solution that passes all its tests."""

    points: float
    tests: tuple[str, ...]


def equal_shares(tests: Collection[str], points: float = 100) -> list[Subtask]:
    return [Subtask(points / len(tests), (test,)) for test in tests]


def score(subtasks: Sequence[Subtask], passed: Container[str]) -> float:
    """
    >>> score(equal_shares("abc"), "ab")
    66.67
    >>> score([Subtask(30, ("a",)), Subtask(70, ("b", "c"))], "ab")
    30
    """
    return _tidy(sum(each.points for each in subtasks if all(t in passed for t in each.tests)))


def full_score(subtasks: Sequence[Subtask]) -> float:
    return _tidy(sum(each.points for each in subtasks))


def _tidy(points: float) -> float:
    return int(whole) if (whole := round(points, 2)) % 1 == 0 else whole
