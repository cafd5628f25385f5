"""Write Hydro's problem archive."""

from verify.formats import configs
from verify.formats.checkers import MAIN, ShippedChecker
from verify.formats.layout import Layout, Room, numbered, numbered_in, paired
from verify.formats.package import Package

_ROOT, _TESTS, _CONFIG = "fxx/", "fxx/testdata/", "config.yaml"
# It takes the language from the suffix.
_CHECKER = "checker.cc"
# What its judge allows by default for the time limits of all tests together.
_TOTAL_SECONDS = 60
_MAX_CASES, _MAX_MEGABYTES = 100, 512


def _inputs(package: Package) -> list[str]:
    return numbered(package, _TESTS)


def _files(package: Package) -> dict[str, str | bytes]:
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
    statement = package.statement.with_links(lambda name, _: f"file://{name}")
    return {
        **files,
        **{f"{_ROOT}additional_file/{name}": data for name, data in statement.pictures.items()},
        f"{_ROOT}problem.yaml": configs.written({"title": package.name}),
        f"{_ROOT}problem.md": statement.as_markdown(are_labelled=True),
        _TESTS + _CONFIG: configs.written({**limits, "subtasks": subtasks}, package.note),
        **paired(package, _inputs(package)),
    }


def _carries(checker: ShippedChecker) -> bool:
    """Hydro has its own testlib.h, and reads the verdict from testlib's words."""
    return checker.needs_only_testlib and "testlib.h" in checker.cpp[MAIN]


def over_its_limits(package: Package) -> list[str]:
    warnings = []
    if len(package.tests) > (most := int(_TOTAL_SECONDS / package.limits.cpu_seconds)):
        advice = "unless its total_time_limit is raised"
        warnings.append(f"Hydro judges at most {most} such tests, {advice}")
    if len(package.tests) > _MAX_CASES:
        warnings.append(
            f"Hydro takes at most {_MAX_CASES} tests, unless its testcases_max is raised"
        )
    if package.limits.megabytes > _MAX_MEGABYTES:
        warnings.append(f"Hydro allows at most {_MAX_MEGABYTES} MB, unless its memoryMax is raised")
    return warnings


def _lacks(package: Package) -> list[str]:
    uneven = not package.is_scored and 100 % len(package.tests) > 0
    note = "Hydro gives each test whole points, so they weigh only about equally."
    return [note] if uneven else []


LAYOUT = Layout(
    _inputs,
    _files,
    lambda folder, _: numbered_in(folder / _TESTS),
    _lacks,
    lambda _, package: over_its_limits(package),
    _carries,
    lambda limits: Room(min(_MAX_CASES, int(_TOTAL_SECONDS / limits.cpu_seconds))),
)
