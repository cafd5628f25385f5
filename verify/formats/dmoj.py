"""Write a problem folder for the DMOJ judge: init.yml, the statement, tests and a checker."""

from collections.abc import Mapping

from verify.formats import configs
from verify.formats.checkers import ShippedChecker
from verify.formats.layout import Layout, files_of_tests, numbered_files, numbered_inputs
from verify.formats.package import Package
from verify.running.model import MIB

CONFIG, STATEMENT = "init.yml", "problem.md"
_DEFAULT_OUTPUT_LIMIT = 24 * MIB


def _files(package: Package) -> dict[str, str | bytes]:
    cases: list[object] = []
    for group, numbers in package.numbers():
        pairs = [{"in": f"{n}.in", "out": f"{n}.out"} for n in numbers]
        batch = [{"points": group.points, "batched": pairs}]
        cases += batch if package.is_scored else [{**pair, "points": 1} for pair in pairs]
    config, checker_files = _checker_setup(package.checker or ShippedChecker())
    if 2 * package.longest_answer > _DEFAULT_OUTPUT_LIMIT:
        config["output_limit_length"] = 2 * package.longest_answer
    return {
        CONFIG: configs.as_yaml({**config, "test_cases": cases}, package.note),
        # DMOJ writes inline maths between tildes.
        STATEMENT: package.statement.as_markdown(maths="~"),
        **package.statement.pictures,
        **checker_files,
        **files_of_tests(package, numbered_inputs(package)),
    }


def _checker_setup(checker: ShippedChecker) -> tuple[dict[str, object], Mapping[str, str]]:
    """Return a checker's init.yml keys and its files. Both are empty if DMOJ cannot use it."""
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


def _setup_notes(package: Package) -> list[str]:
    limits = f"{package.limits.cpu_seconds} s and {package.limits.memory_bytes // 1024} KB"
    site = f"DMOJ keeps the limits and statement on its site: set {limits}, and paste {STATEMENT}."
    upload = f"Upload the pictures beside {STATEMENT} in the site's editor, and link to them."
    return [site, upload] if package.statement.pictures else [site]


LAYOUT = Layout(
    inputs=numbered_inputs,
    files=_files,
    leftovers=lambda folder, _: numbered_files(folder),
    lacks=_setup_notes,
    carries=lambda checker: bool(_checker_setup(checker)[0]),
)
