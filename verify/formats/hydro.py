"""Write a problem archive for the Hydro judge, and warn if it exceeds Hydro's default limits."""

from verify.formats import configs
from verify.formats.checkers import MAIN, ShippedChecker
from verify.formats.layout import Layout, Room, files_of_tests, numbered_files, numbered_inputs
from verify.formats.package import Package

_ROOT, _TESTS, _CONFIG = "fxx/", "fxx/testdata/", "config.yaml"
# Hydro infers the checker's language from this suffix.
_CHECKER = "checker.cc"
# By default, Hydro allows the time limits of all tests to add up to this many seconds.
_TOTAL_SECONDS = 60
_MAX_CASES, _MAX_MEGABYTES = 100, 512


def _inputs(package: Package) -> list[str]:
    return numbered_inputs(package, _TESTS)


def _files(package: Package) -> dict[str, str | bytes]:
    subtasks = [
        {
            "id": index,
            "score": group.points or 100,
            "type": "min" if package.is_scored else "sum",
            "cases": [{"input": f"{n}.in", "output": f"{n}.out"} for n in numbers],
        }
        for index, (group, numbers) in enumerate(package.numbers(), 1)
    ]
    config = {"time": f"{package.limits.milliseconds}ms", "memory": f"{package.limits.megabytes}m"}
    files = {}
    if package.checker and _supports_checker(package.checker):
        config |= {"checker_type": "testlib", "checker": _CHECKER}
        files[_TESTS + _CHECKER] = package.checker.cpp[MAIN]
    statement = package.statement.with_links(lambda name, _: f"file://{name}")
    return {
        **files,
        **{f"{_ROOT}additional_file/{name}": data for name, data in statement.pictures.items()},
        f"{_ROOT}problem.yaml": configs.as_yaml({"title": package.name}),
        f"{_ROOT}problem.md": statement.as_markdown(are_labelled=True),
        _TESTS + _CONFIG: configs.as_yaml({**config, "subtasks": subtasks}, package.note),
        **files_of_tests(package, _inputs(package)),
    }


def _supports_checker(checker: ShippedChecker) -> bool:
    """Return whether a checker uses testlib, whose messages Hydro parses, and no other header."""
    return checker.needs_only_testlib and "testlib.h" in checker.cpp[MAIN]


def limit_warnings(package: Package) -> list[str]:
    warnings = []
    if len(package.tests) > (max_tests := int(_TOTAL_SECONDS / package.limits.cpu_seconds)):
        advice = "unless its total_time_limit is raised"
        warnings.append(f"Hydro judges at most {max_tests} tests at this time limit, {advice}")
    if len(package.tests) > _MAX_CASES:
        advice = "unless its testcases_max is raised"
        warnings.append(f"Hydro takes at most {_MAX_CASES} tests, {advice}")
    if package.limits.megabytes > _MAX_MEGABYTES:
        warnings.append(f"Hydro allows at most {_MAX_MEGABYTES} MB, unless its memoryMax is raised")
    return warnings


def _setup_notes(package: Package) -> list[str]:
    uneven = not package.is_scored and 100 % len(package.tests) > 0
    note = "Hydro gives each test whole points, so the tests' weights differ slightly."
    return [note] if uneven else []


LAYOUT = Layout(
    inputs=_inputs,
    files=_files,
    leftovers=lambda folder, _: numbered_files(folder / _TESTS),
    lacks=_setup_notes,
    review=lambda _, package: limit_warnings(package),
    carries=_supports_checker,
    room=lambda limits: Room(min(_MAX_CASES, int(_TOTAL_SECONDS / limits.cpu_seconds))),
)
