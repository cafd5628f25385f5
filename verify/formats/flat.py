"""Write the flat format: 1.in, 1.out, 2.in and so on. Any points and bounds go in fxx.yml."""

from verify.formats import configs
from verify.formats.layout import Layout, files_of_tests, numbered_files, numbered_inputs
from verify.formats.package import Package

CONFIG = "fxx.yml"


def _has_config(package: Package) -> bool:
    return bool(package.note) or package.is_scored


def _files(package: Package) -> dict[str, str]:
    subtasks = [
        {"points": group.points, "tests": [f"{n}.in" for n in numbers]}
        for group, numbers in package.numbers()
        if package.is_scored
    ]
    config = {CONFIG: configs.as_yaml({"subtasks": subtasks}, package.note)}
    tests = files_of_tests(package, numbered_inputs(package))
    return tests | config if _has_config(package) else tests


def _setup_notes(package: Package) -> list[str]:
    note = f"No judge reads {CONFIG}, which holds fxx's own notes: leave it out of an upload."
    return [note] if _has_config(package) else []


LAYOUT = Layout(
    inputs=numbered_inputs,
    files=_files,
    leftovers=lambda folder, _: [*numbered_files(folder), folder / CONFIG],
    lacks=_setup_notes,
    markups=(),
)
