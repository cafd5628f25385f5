"""A problem folder for DMOJ's judge."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from verify.formats import configs
from verify.formats.checkers import Checker
from verify.formats.layout import Files, Layout, Scheme, Settings, numbered, numbered_in, paired
from verify.formats.package import Package, Subtask
from verify.running.model import MIB
from verify.tokens import Comparison, Spacing

_CONFIG, _STATEMENT = "init.yml", "problem.md"
_OUTPUT_BYTES = 24 * MIB
_GRADERS = {"custom_judge", "interactive", "signature_grader"}
_SPACINGS = {"standard": Spacing.LINES, "rstripped": Spacing.TRIMMED, "identical": Spacing.EXACT}
_FLOATS = {"floats": None, "floatsabs": "absolute", "floatsrel": "relative"}


def _files(package: Package) -> dict[str, str]:
    cases: list[object] = []
    for part, numbers in package.numbers():
        pairs = [{"in": f"{n}.in", "out": f"{n}.out"} for n in numbers]
        batch = [{"points": part.points, "batched": pairs}]
        cases += batch if package.is_scored else [{**pair, "points": 1} for pair in pairs]
    checking, files = _checking(package.checker or Checker())
    if 2 * package.longest_answer > _OUTPUT_BYTES:
        checking["output_limit_length"] = 2 * package.longest_answer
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
    rule = checker.comparison
    if rule and rule.absolute and rule.absolute.log10() % 1 == 0 and not rule.ignore_case:
        name = "floatsabs" if rule.relative is None else "floats"
        return {"checker": {"name": name, "args": {"precision": -int(rule.absolute.log10())}}}, {}
    return {}, {}


def _read(files: Files, inputs: Sequence[str]) -> Scheme | None:
    if not (config := configs.find(files, _CONFIG)):
        return None
    data = config.data
    groups = [*(data.get("pretest_test_cases") or []), *(data.get("test_cases") or [])]
    scopes = [{**data, **g, **case} for g in groups for case in g.get("batched") or [g]] or [data]
    rule, *others = {_comparison(each.get("checker") or "standard") for each in scopes}
    has_checker = bool(others or not rule or data.keys() & _GRADERS)
    return Scheme(
        lambda: _subtasks(config, inputs),
        config.note,
        [config.name, config.folder + _STATEMENT],
        Settings(None, None, rule if rule and not has_checker else Comparison(), has_checker),
    )


def _comparison(checker: Any) -> Comparison | None:
    """None unless it is one of DMOJ's own checkers that fxx knows."""
    name, args = (
        (checker, {}) if isinstance(checker, str) else (checker["name"], checker.get("args"))
    )
    if name in _SPACINGS:
        return Comparison(spacing=_SPACINGS[name])
    if name not in _FLOATS:
        return None
    mode = _FLOATS[name] or (args or {}).get("error_mode")
    error = Decimal(10) ** -int((args or {}).get("precision", 6))
    absolute, relative = (
        None if mode == "relative" else error,
        None if mode == "absolute" else error,
    )
    return Comparison(absolute, relative, spacing=Spacing.LINES)


def _subtasks(config: configs.Config, inputs: Sequence[str]) -> list[Subtask]:
    found = []
    batches: dict[int, tuple[str, ...]] = {}
    # When a case of 0 points fails, no later case is run. A pretest is such a case.
    gates: tuple[str, ...] = ()
    pretests = [{**each, "points": 0} for each in config.data.get("pretest_test_cases") or []]
    for each in [*pretests, *config.data["test_cases"]]:
        cases = each.get("batched") or [each]
        tests = tuple(config.folder + case["in"] for case in cases)
        # A case inherits its points from its batch, and that from the file.
        points = {configs.points({**config.data, **each, **c}.get("points", 1)) for c in cases}
        needed = [t for other in each.get("dependencies") or [] for t in batches[other]]
        if len(points) > 1 or (points == {0} and needed):
            raise ValueError("a batch has unequal points, or dependencies and none")
        if "batched" in each:
            batches[len(batches) + 1] = tests = tuple(dict.fromkeys([*tests, *needed]))
        found.append(Subtask(min(points), tuple(dict.fromkeys(tests + gates))))
        gates += tests if points == {0} else ()
    are_equal = not batches and {(s.points, *s.tests) for s in found} == {(1, n) for n in inputs}
    return [] if are_equal else found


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
