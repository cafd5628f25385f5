"""Write a problem folder for DMOJ's judge."""

from collections.abc import Mapping

from verify.formats import configs
from verify.formats.checkers import ShippedChecker
from verify.formats.layout import Layout, numbered, numbered_in, paired
from verify.formats.package import Package
from verify.running.model import MIB

CONFIG, STATEMENT = "init.yml", "problem.md"
_OUTPUT_BYTES = 24 * MIB


def _files(package: Package) -> dict[str, str | bytes]:
    cases: list[object] = []
    for part, numbers in package.numbers():
        pairs = [{"in": f"{n}.in", "out": f"{n}.out"} for n in numbers]
        batch = [{"points": part.points, "batched": pairs}]
        cases += batch if package.is_scored else [{**pair, "points": 1} for pair in pairs]
    checking, files = _checking(package.checker or ShippedChecker())
    if 2 * package.longest_answer > _OUTPUT_BYTES:
        checking["output_limit_length"] = 2 * package.longest_answer
    return {
        CONFIG: configs.written({**checking, "test_cases": cases}, package.note),
        # DMOJ writes inline maths between tildes.
        STATEMENT: package.statement.as_markdown(maths="~"),
        **package.statement.pictures,
        **files,
        **paired(package, numbered(package)),
    }


def _checking(checker: ShippedChecker) -> tuple[dict[str, object], Mapping[str, str]]:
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


def _lacks(package: Package) -> list[str]:
    limits = f"{package.limits.cpu_seconds} s and {package.limits.memory_bytes // 1024} KB"
    site = f"DMOJ keeps the limits and statement on its site: set {limits}, and paste {STATEMENT}."
    upload = f"Upload the pictures beside {STATEMENT} in the site's editor, and link to them."
    return [site, upload] if package.statement.pictures else [site]


LAYOUT = Layout(
    numbered,
    _files,
    lambda folder, _: numbered_in(folder),
    _lacks,
    carries=lambda checker: bool(_checking(checker)[0]),
)
