"""Turn the test groups of a scored ICPC problem into subtasks that compute the judge's score.

A group is a folder of tests. The legacy format scores a tree of groups with its default grader, and
version 2025-09 has simpler rules. An "award" is an output validator's score for one test.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from posixpath import basename, splitext
from statistics import fmean
from typing import NamedTuple

from verify.errors import ProblemFailed
from verify.formats.readers.base import RawPackage
from verify.formats.readers.icpc_groups import Groups
from verify.formats.readers.icpc_schemas import GroupYaml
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
# Points may exceed a test's maximum by this much, because a validator rounds what it prints.
_SLACK = 1e-6


class Scoring(NamedTuple):
    """If the groups' scores add up, they are `subtasks`. If not, `shares` scores all the tests."""

    subtasks: Sequence[Subtask] = ()
    shares: Sequence[Subtask] = ()


def scoring(
    raw: RawPackage, groups: Groups, tests: Collection[str], is_legacy: bool, has_awards: bool
) -> Scoring:
    def uses(keys: Sequence[str]) -> bool:
        return any(getattr(g, key) is not None for g in groups.stated.values() for key in keys)

    is_legacy = is_legacy or uses(_LEGACY_KEYS)  # The first drafts still had the legacy keys.
    if is_legacy and uses(_NEW_KEYS):
        raw.unsupported("the groups mix the legacy format's keys with 2025-09's", only_score=True)
    if is_legacy:
        return _legacy_scoring(_build_tree(raw, groups, groups.data, tests), has_awards)
    return _Scoring2025(raw, groups, tests).scoring()


@dataclass(frozen=True)
class _Tree:
    """A group of the legacy format, with its subgroups, its tests and its inherited settings."""

    name: str
    children: Sequence["_Tree | str"]
    tests: tuple[str, ...]
    stops_early: bool
    aggregation: str
    always_accepts: bool
    accepts_any: bool
    ignores_sample: bool
    accept_score: float
    reject_score: float
    # The upper end of the group's `range` setting.
    max_score: float

    def result(self, passed: Container[str], awards: Mapping[str, Award]) -> tuple[bool, float]:
        """Return whether the group is accepted, and its score."""
        results = []
        for child in self.children:
            if isinstance(child, _Tree):
                result = child.result(passed, awards)
            elif child in passed:
                award = awards.get(child, Award(1, is_share=True))
                result = True, award.value * (self.accept_score if award.is_share else 1)
            else:
                result = False, self.reject_score
            is_ignored = self.ignores_sample and isinstance(child, _Tree) and child.name == "sample"
            results += [] if is_ignored else [result]
            if self.stops_early and not result[0]:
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
        """Return whether any failed test makes the whole group rejected, with 0 points."""
        is_plain = not (self.always_accepts or self.accepts_any or self.reject_score)
        inner = (child.is_strict for child in self.children if isinstance(child, _Tree))
        return is_plain and self.aggregation == "min" and self.accept_score >= 0 and all(inner)

    def subtask(self, has_awards: bool) -> Subtask:
        full = self.points(set(self.tests), {})
        if self.is_strict and not has_awards:
            return Subtask(full, self.tests)
        maximum = self.max_score if has_awards and self.max_score < math.inf else full
        return Subtask(maximum, self.tests, self.points)


def _build_tree(raw: RawPackage, groups: Groups, folder: str, tests: Collection[str]) -> _Tree:
    below, children = defaultdict(list), dict[str, _Tree | str]()
    for test in tests:
        first, slash, _ = test.removeprefix(f"{folder}/").partition("/")
        if slash:
            below[first].append(test)
        else:
            children[splitext(first)[0]] = test
    for subfolder, inner in below.items():
        children[f"{subfolder}/"] = _build_tree(raw, groups, f"{folder}/{subfolder}", inner)
    flags = (groups.inherited(folder, "grader_flags") or "").split()
    for flag in {*flags} - {*_AGGREGATIONS, *_VERDICT_MODES, *_OTHER_FLAGS}:
        raw.unsupported(f"the grader of {folder} is given `{flag}`", only_score=True)
    max_score, accept_score = math.inf, groups.inherited(folder, "accept_score")
    with suppress(ValueError, IndexError):  # A malformed range is harmless: it affects no score.
        max_score = float((groups.inherited(folder, "range") or "").split()[1])
    return _Tree(
        basename(folder).lower(),
        [children[name] for name in sorted(children, key=lambda name: name.rstrip("/"))],
        tuple(sorted(tests)),
        stops_early=groups.inherited(folder, "on_reject") != "continue",
        aggregation=["sum", *(flag for flag in flags if flag in _AGGREGATIONS)][-1],
        always_accepts=[flag for flag in flags if flag in _VERDICT_MODES][-1:] == ["always_accept"],
        accepts_any="accept_if_any_accepted" in flags,
        ignores_sample="ignore_sample" in flags and folder == groups.data,
        accept_score=1 if accept_score is None else accept_score,
        reject_score=groups.inherited(folder, "reject_score") or 0,
        max_score=max_score,
    )


def _legacy_scoring(root: _Tree, has_awards: bool) -> Scoring:
    """Return a subtask for each secret group if their scores add up, or else one for all tests."""
    secret = root.children[-1] if root.children else ""
    if isinstance(secret, _Tree) and secret.name == "secret":
        only_secret = len(root.children) == 1 or (root.ignores_sample and not root.stops_early)
        is_lenient = (secret.accepts_any or secret.always_accepts) and not secret.stops_early
        strict = [g for g in secret.children if isinstance(g, _Tree) and g.is_strict]
        if only_secret and is_lenient and secret.aggregation == "sum" and strict == secret.children:
            return Scoring([group.subtask(has_awards) for group in strict])
    return Scoring(shares=[root.subtask(has_awards)])


class _Scoring2025:
    """Scoring in version 2025-09, where only the folders directly under `secret` are groups."""

    def __init__(self, raw: RawPackage, groups: Groups, tests: Collection[str]) -> None:
        self._raw, self._groups, self._tests = raw, groups, sorted(tests)
        # For each group seen so far, its own tests and those of the groups that it requires.
        self._needs = {"sample": self._tests_in("sample")}

    def scoring(self) -> Scoring:
        top = f"{self._groups.data}/"
        names = sorted(
            n.removeprefix(top) for n in self._groups.stated if n.startswith(f"{top}secret/")
        )
        names = [name for name in names if self._tests_in(name)]
        whole = self._subtask("secret", GroupYaml(max_score=100, score_aggregation="sum"))
        if not names:
            return Scoring(shares=[whole])
        grouped = sorted(test for name in names for test in self._tests_in(name))
        if grouped != self._tests_in("secret"):
            self._unsupported("secret", "has a test outside its groups, or a group within a group")
        parts = [self._subtask(name, GroupYaml(score_aggregation="pass-fail")) for name in names]
        aggregation = self._stated("secret").score_aggregation
        if aggregation == "pass-fail":
            return Scoring(shares=[whole])
        if aggregation != "min":
            return Scoring(parts)

        def least(passed: Container[str], awards: Mapping[str, Award]) -> float:
            return min(part.earned(passed, awards) for part in parts)

        return Scoring(shares=[replace(whole, grader=least)])

    def _tests_in(self, group: str) -> list[str]:
        return [test for test in self._tests if test.startswith(f"{self._groups.data}/{group}/")]

    def _stated(self, group: str) -> GroupYaml:
        return self._groups.stated.get(f"{self._groups.data}/{group}", GroupYaml())

    def _unsupported(self, group: str, why: str) -> None:
        self._raw.unsupported(f"the group {group} {why}", only_score=True)

    def _subtask(self, name: str, defaults: GroupYaml) -> Subtask:
        group, tests = self._stated(name), self._tests_in(name)
        if (points := defaults.max_score if group.max_score is None else group.max_score) is None:
            self._unsupported(name, "has no bounded max_score")
        full, aggregation = points or 0, group.score_aggregation or defaults.score_aggregation
        stated = (scope.require_pass or () for scope in (self._stated("secret"), group))
        others = [n for req in stated for n in ([req] if isinstance(req, str) else req)]
        if not self._needs.keys() >= {*others}:
            self._unsupported(name, "requires a group that does not come before it")
        needed = [test for other in others for test in self._needs.get(other, ())]
        self._needs[name] = [*dict.fromkeys(tests + needed)]

        def grader(passed: Container[str], awards: Mapping[str, Award]) -> float:
            if not (tests and all(test in passed for test in needed)):
                return 0
            maximum = full if aggregation == "min" else full / len(tests)
            scores = [_test_score(t, maximum, awards.get(t)) if t in passed else 0 for t in tests]
            return _AGGREGATIONS[aggregation or "sum"](scores)

        return Subtask(
            full, tuple(self._needs[name]), None if aggregation == "pass-fail" else grader
        )


def _test_score(test: str, maximum: float, award: Award | None) -> float:
    points = maximum if award is None else award.value * (maximum if award.is_share else 1)
    if not 0 <= points <= maximum + _SLACK:
        raise ProblemFailed(f"the output validator gives {test} {points:g} points of {maximum:g}")
    return points
