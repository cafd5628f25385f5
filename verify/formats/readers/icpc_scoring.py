"""The score of an ICPC scoring problem: by the legacy format's default grader, or by 2025-09."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from posixpath import basename, splitext
from statistics import fmean
from typing import NamedTuple

from verify.errors import ProblemFailed
from verify.formats.readers.icpc_groups import Groups
from verify.formats.readers.icpc_schemas import Group
from verify.formats.readers.source import Source
from verify.formats.scoring import Award, Subtask

_AGGREGATIONS: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": math.fsum,
    "avg": fmean,
    "min": min,
    "max": max,
}
_VERDICT_MODES = "worst_error", "first_error", "always_accept"
_OTHER_FLAGS = "ignore_sample", "accept_if_any_accepted"
_LEGACY_KEYS = "on_reject", "grader_flags", "accept_score", "reject_score", "range"
_NEW_KEYS = "max_score", "score_aggregation", "require_pass"
# A validator rounds the points that it prints.
_SLACK = 1e-6


class Scoring(NamedTuple):
    """One of the two is empty. A score that is no sum of groups is one share."""

    subtasks: Sequence[Subtask] = ()
    shares: Sequence[Subtask] = ()


def scoring(
    source: Source, groups: Groups, tests: Collection[str], is_legacy: bool, has_awards: bool
) -> Scoring:
    def uses(keys: Sequence[str]) -> bool:
        return any(getattr(g, key) is not None for g in groups.stated.values() for key in keys)

    is_legacy = is_legacy or uses(_LEGACY_KEYS)  # The first drafts still had the legacy keys.
    if is_legacy and uses(_NEW_KEYS):
        source.doubt("the groups mix the legacy format's keys with 2025-09's", only_score=True)
    if is_legacy:
        return _legacy(_tree(source, groups, groups.data, tests), has_awards)
    return _Current(source, groups, tests).scoring()


@dataclass(frozen=True)
class _Node:
    """A group of the legacy format, with all that it inherits."""

    name: str
    children: Sequence["_Node | str"]
    tests: tuple[str, ...]
    breaks: bool
    aggregation: str
    always_accepts: bool
    accepts_any: bool
    ignores_sample: bool
    accept_score: float
    reject_score: float
    # The top of its range.
    most: float

    def result(self, passed: Container[str], awards: Mapping[str, Award]) -> tuple[bool, float]:
        """Whether it is accepted, and its score."""
        results = []
        for child in self.children:
            if isinstance(child, _Node):
                result = child.result(passed, awards)
            elif child in passed:
                award = awards.get(child, Award(1, is_share=True))
                result = True, award.value * (self.accept_score if award.is_share else 1)
            else:
                result = False, self.reject_score
            is_ignored = self.ignores_sample and isinstance(child, _Node) and child.name == "sample"
            results += [] if is_ignored else [result]
            if self.breaks and not result[0]:
                break
        if not results:
            return False, 0
        verdicts, scores = zip(*results, strict=True)
        is_accepted = self.always_accepts or (any if self.accepts_any else all)(verdicts)
        return is_accepted, _AGGREGATIONS[self.aggregation](scores)

    def points(self, passed: Container[str], awards: Mapping[str, Award]) -> float:
        is_accepted, score = self.result(passed, awards)
        return score if is_accepted else 0

    @property
    def is_strict(self) -> bool:
        """Whether one failed test makes it a rejected group of 0 points."""
        is_plain = not (self.always_accepts or self.accepts_any or self.reject_score)
        inner = (each.is_strict for each in self.children if isinstance(each, _Node))
        return is_plain and self.aggregation == "min" and self.accept_score >= 0 and all(inner)

    def subtask(self, has_awards: bool) -> Subtask:
        full = self.points(set(self.tests), {})
        if self.is_strict and not has_awards:
            return Subtask(full, self.tests)
        return Subtask(
            self.most if has_awards and self.most < math.inf else full, self.tests, self.points
        )


def _tree(source: Source, groups: Groups, folder: str, tests: Collection[str]) -> _Node:
    below, children = defaultdict(list), dict[str, _Node | str]()
    for test in tests:
        first, slash, _ = test.removeprefix(f"{folder}/").partition("/")
        if slash:
            below[first].append(test)
        else:
            children[splitext(first)[0]] = test
    children |= {f"{n}/": _tree(source, groups, f"{folder}/{n}", own) for n, own in below.items()}
    flags = (groups.inherited(folder, "grader_flags") or "").split()
    for flag in {*flags} - {*_AGGREGATIONS, *_VERDICT_MODES, *_OTHER_FLAGS}:
        source.doubt(f"the grader of {folder} is given `{flag}`", only_score=True)
    most, accept_score = math.inf, groups.inherited(folder, "accept_score")
    with suppress(ValueError, IndexError):  # The range changes no score.
        most = float((groups.inherited(folder, "range") or "").split()[1])
    return _Node(
        basename(folder).lower(),
        [children[name] for name in sorted(children, key=lambda name: name.rstrip("/"))],
        tuple(sorted(tests)),
        breaks=groups.inherited(folder, "on_reject") != "continue",
        aggregation=["sum", *(each for each in flags if each in _AGGREGATIONS)][-1],
        always_accepts=[each for each in flags if each in _VERDICT_MODES][-1:] == ["always_accept"],
        accepts_any="accept_if_any_accepted" in flags,
        ignores_sample="ignore_sample" in flags and folder == groups.data,
        accept_score=1 if accept_score is None else accept_score,
        reject_score=groups.inherited(folder, "reject_score") or 0,
        most=most,
    )


def _legacy(root: _Node, has_awards: bool) -> Scoring:
    secret = root.children[-1] if root.children else ""
    if isinstance(secret, _Node) and secret.name == "secret":
        is_all = len(root.children) == 1 or (root.ignores_sample and not root.breaks)
        is_lenient = (secret.accepts_any or secret.always_accepts) and not secret.breaks
        parts = [each for each in secret.children if isinstance(each, _Node) and each.is_strict]
        if is_all and is_lenient and secret.aggregation == "sum" and parts == secret.children:
            return Scoring([each.subtask(has_awards) for each in parts])
    return Scoring(shares=[root.subtask(has_awards)])


class _Current:
    """Scoring by version 2025-09, in which only the folders directly under `secret` are groups."""

    def __init__(self, source: Source, groups: Groups, tests: Collection[str]) -> None:
        self._source, self._groups, self._tests = source, groups, sorted(tests)
        # For each group so far, its tests and those of all that it requires.
        self._needs = {"sample": self._within("sample")}

    def scoring(self) -> Scoring:
        top = f"{self._groups.data}/"
        names = sorted(
            n.removeprefix(top) for n in self._groups.stated if n.startswith(f"{top}secret/")
        )
        names = [name for name in names if self._within(name)]
        whole = self._subtask("secret", Group(max_score=100, score_aggregation="sum"))
        if not names:
            return Scoring(shares=[whole])
        if sorted(test for name in names for test in self._within(name)) != self._within("secret"):
            self._doubt("secret", "has a test outside its groups, or a group within a group")
        parts = [self._subtask(name, Group(score_aggregation="pass-fail")) for name in names]
        aggregation = self._stated("secret").score_aggregation
        if aggregation == "pass-fail":
            return Scoring(shares=[whole])
        if aggregation != "min":
            return Scoring(parts)

        def least(passed: Container[str], awards: Mapping[str, Award]) -> float:
            return min(each.earned(passed, awards) for each in parts)

        return Scoring(shares=[replace(whole, grader=least)])

    def _within(self, group: str) -> list[str]:
        return [each for each in self._tests if each.startswith(f"{self._groups.data}/{group}/")]

    def _stated(self, group: str) -> Group:
        return self._groups.stated.get(f"{self._groups.data}/{group}", Group())

    def _doubt(self, group: str, words: str) -> None:
        self._source.doubt(f"the group {group} {words}", only_score=True)

    def _subtask(self, name: str, usual: Group) -> Subtask:
        group, own = self._stated(name), self._within(name)
        if (points := usual.max_score if group.max_score is None else group.max_score) is None:
            self._doubt(name, "has no bounded max_score")
        full, aggregation = points or 0, group.score_aggregation or usual.score_aggregation
        stated = (each.require_pass or () for each in (self._stated("secret"), group))
        others = [n for each in stated for n in ([each] if isinstance(each, str) else each)]
        if not self._needs.keys() >= {*others}:
            self._doubt(name, "requires one that does not come before it")
        needed = [test for other in others for test in self._needs.get(other, ())]
        self._needs[name] = [*dict.fromkeys(own + needed)]

        def grader(passed: Container[str], awards: Mapping[str, Award]) -> float:
            if not (own and all(test in passed for test in needed)):
                return 0
            most = full if aggregation == "min" else full / len(own)
            scores = [_test_score(t, most, awards.get(t)) if t in passed else 0 for t in own]
            return _AGGREGATIONS[aggregation or "sum"](scores)

        return Subtask(
            full, tuple(self._needs[name]), None if aggregation == "pass-fail" else grader
        )


def _test_score(test: str, most: float, award: Award | None) -> float:
    points = most if award is None else award.value * (most if award.is_share else 1)
    if not 0 <= points <= most + _SLACK:
        raise ProblemFailed(f"the output validator gives {test} {points:g} points of {most:g}")
    return points
