"""Hydro's problem archive."""

from collections.abc import Sequence
from pathlib import Path

from verify.formats import configs
from verify.formats.checkers import MAIN, Checker
from verify.formats.layout import Files, Layout, Scheme, numbered, numbered_in, paired
from verify.formats.package import Package, Subtask, equal_shares

_ROOT, _TESTS, _CONFIG = "fxx/", "fxx/testdata/", "config.yaml"
# It takes the language from the suffix.
_CHECKER = "checker.cc"
# What its judge allows by default for the time limits of all tests together.
_TOTAL_SECONDS = 60


def _inputs(package: Package) -> list[str]:
    return numbered(package, _TESTS)


def _files(package: Package) -> dict[str, str]:
    subtasks = [
        {
            "id": index,
            "score": part.points or 100,
            "type": "min" if package.is_scored else "sum",
            "cases": [{"input": f"{n}.in", "output": f"{n}.out"} for n in numbers],
        }
        for index, (part, numbers) in enumerate(package.numbers(), 1)
    ]
    limits = {"time": f"{package.limits.milliseconds}ms", "memory": f"{package.limits.megabytes}m"}
    files = {}
    if package.checker and _carries(package.checker):
        limits |= {"checker_type": "testlib", "checker": _CHECKER}
        files[_TESTS + _CHECKER] = package.checker.cpp[MAIN]
    return {
        **files,
        f"{_ROOT}problem.yaml": configs.written({"title": package.name}),
        f"{_ROOT}problem.md": package.statement.as_markdown(("input1", "output1")),
        _TESTS + _CONFIG: configs.written({**limits, "subtasks": subtasks}, package.note),
        **paired(package, _inputs(package)),
    }


def _carries(checker: Checker) -> bool:
    """Hydro has its own testlib.h, and reads the verdict from testlib's words."""
    return checker.needs_only_testlib and "testlib.h" in checker.cpp[MAIN]


def _read(files: Files, inputs: Sequence[str]) -> Scheme | None:
    if not (config := configs.find(files, _CONFIG)):
        return None
    given, subtasks = config.data.get("subtasks") or [], []
    tests = [tuple(config.folder + case["input"] for case in each["cases"]) for each in given]
    by_id = {each.get("id", n + 1): tests[n] for n, each in enumerate(given)}
    for each, own in zip(given, tests, strict=True):
        needed = tuple(test for other in each.get("if") or [] for test in by_id[other])
        points, kind = configs.points(each["score"]), each.get("type", "min")
        if kind not in ("min", "sum") or not points or any("score" in c for c in each["cases"]):
            raise ValueError("a subtask needs a score of its own, and the type min or sum")
        shares = equal_shares(own, points) if kind == "sum" else [Subtask(points, own)]
        subtasks += [Subtask(share.points, share.tests + needed) for share in shares]
    root = config.folder.removesuffix("testdata/")
    own_files = [config.name, f"{root}problem.yaml", f"{root}problem.md"]
    return Scheme([] if subtasks == equal_shares(inputs) else subtasks, config.note, own_files)


def _review(folder: Path, package: Package) -> list[str]:
    most = int(_TOTAL_SECONDS / package.limits.cpu_seconds)
    advice = f"Hydro judges at most {most} such tests, unless its total_time_limit is raised"
    return [advice] if len(package.tests) > most else []


def _lacks(package: Package) -> list[str]:
    uneven = not package.is_scored and 100 % len(package.tests) > 0
    note = "Hydro gives each test whole points, so they weigh only about equally."
    return [note] if uneven else []


LAYOUT = Layout(
    _inputs,
    _files,
    lambda folder, _: numbered_in(folder / _TESTS),
    _read,
    _lacks,
    _review,
    _carries,
)
