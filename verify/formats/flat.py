"""The flat format: 1.in, 1.out, 2.in and so on. Points and bounds, if any, go in fxx.yml."""

from verify.formats import configs
from verify.formats.layout import Layout, numbered, numbered_in, paired
from verify.formats.package import Package

CONFIG = "fxx.yml"


def _has_config(package: Package) -> bool:
    return bool(package.note) or package.is_scored


def _files(package: Package) -> dict[str, str]:
    subtasks = [
        {"points": part.points, "tests": [f"{n}.in" for n in numbers]}
        for part, numbers in package.numbers()
        if package.is_scored
    ]
    config = {CONFIG: configs.written({"subtasks": subtasks}, package.note)}
    return paired(package, numbered(package)) | (config if _has_config(package) else {})


def _lacks(package: Package) -> list[str]:
    only_fxx = f"No judge reads {CONFIG}, which holds fxx's own notes: leave it out of an upload."
    return [only_fxx] if _has_config(package) else []


LAYOUT = Layout(
    numbered,
    _files,
    lambda folder, _: [*numbered_in(folder), folder / CONFIG],
    _lacks,
    markups=(),
)
