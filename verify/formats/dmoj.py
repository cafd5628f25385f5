"""A problem folder for DMOJ's judge."""

from collections.abc import Mapping, Sequence

from verify.formats import configs
from verify.formats.checkers import Checker
from verify.formats.layout import Files, Layout, Scheme, numbered, numbered_in, paired
from verify.formats.package import Package, Subtask

_CONFIG, _STATEMENT = "init.yml", "problem.md"


def _files(package: Package) -> dict[str, str]:
    cases: list[object] = []
    for part, numbers in package.numbers():
        pairs = [{"in": f"{n}.in", "out": f"{n}.out"} for n in numbers]
        batch = [{"points": part.points, "batched": pairs}]
        cases += batch if package.is_scored else [{**pair, "points": 1} for pair in pairs]
    checking, files = _checking(package.checker or Checker())
    return {
        _CONFIG: configs.written({**checking, "test_cases": cases}, package.note),
        # DMOJ writes inline maths between tildes.
        _STATEMENT: package.statement.as_markdown(maths="~"),
        **files,
        **paired(package, numbered(package)),
    }


def _checking(checker: Checker) -> tuple[dict[str, object], Mapping[str, str]]:
    if checker.python:
        return {"checker": "checker.py"}, {"checker.py": checker.python_for_dmoj()}
    if checker.is_whole_cpp:
        args = {"files": [*checker.cpp], "lang": "CPP17", "type": "testlib"}
        return {"checker": {"name": "bridged", "args": args}}, checker.cpp
    if checker.tolerance and checker.tolerance.log10() % 1 == 0:
        digits = {"precision": -int(checker.tolerance.log10())}
        return {"checker": {"name": "floats", "args": digits}}, {}
    return {}, {}


def _read(files: Files, inputs: Sequence[str]) -> Scheme | None:
    if not (config := configs.find(files, _CONFIG)):
        return None
    subtasks = []
    batches: dict[int, tuple[str, ...]] = {}
    for each in config.data["test_cases"]:
        tests = tuple(config.folder + case["in"] for case in each.get("batched") or [each])
        if "batched" in each:
            tests += tuple(t for other in each.get("dependencies") or [] for t in batches[other])
            batches[len(batches) + 1] = tests = tuple(dict.fromkeys(tests))
        subtasks.append(Subtask(configs.points(each.get("points", 1)), tests))
    are_equal = not batches and {(s.points, *s.tests) for s in subtasks} == {(1, n) for n in inputs}
    return Scheme(
        [] if are_equal else subtasks, config.note, [config.name, config.folder + _STATEMENT]
    )


def _lacks(package: Package) -> list[str]:
    limits = f"{package.limits.cpu_seconds} s and {package.limits.memory_bytes // 1024} KB"
    return [
        f"DMOJ keeps the limits and statement on its site: set {limits}, and paste {_STATEMENT}."
    ]


LAYOUT = Layout(
    numbered,
    _files,
    lambda folder, _: numbered_in(folder),
    _read,
    _lacks,
    carries=lambda checker: bool(_checking(checker)[0]),
)
