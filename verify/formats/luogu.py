"""Luogu's zip of tests: flat, with one run of digits in each name."""

from collections import defaultdict
from collections.abc import Sequence

from verify.formats import configs
from verify.formats.checkers import MAIN
from verify.formats.layout import Files, Layout, Scheme, numbered, numbered_in, paired
from verify.formats.package import Package, Subtask

_CONFIG = "config.yml"


def _files(package: Package) -> dict[str, str]:
    limits = package.limits
    common = {"timeLimit": limits.milliseconds, "memoryLimit": limits.memory_bytes // 1024}
    config = {
        f"{n}.in": common | ({"score": part.points, "subtaskId": index} if part.points else {})
        for index, (part, numbers) in enumerate(package.numbers(), 1)
        for n in numbers
    }
    files = {_CONFIG: configs.written(config, package.note), **paired(package, numbered(package))}
    checker = package.checker
    return files | ({MAIN: checker.cpp[MAIN]} if checker and checker.needs_only_testlib else {})


def _read(files: Files, inputs: Sequence[str]) -> Scheme | None:
    if not (config := configs.find(files, _CONFIG)):
        return None
    groups = defaultdict(list)
    if any({"score", "subtaskId"} & set(each) for each in config.data.values()):
        for name, each in config.data.items():
            # The key is the name of the input or of its answer.
            test = f"{config.folder}{name.rpartition('.')[0]}.in"
            groups[each.get("subtaskId", name)].append((configs.points(each["score"]), test))
    subtasks = [Subtask(min(each)[0], tuple(t for _, t in each)) for each in groups.values()]
    return Scheme(subtasks, config.note, [config.name])


def _lacks(package: Package) -> list[str]:
    notes = ["Luogu's zip cannot hold the statement: --format hydro writes it in Markdown."]
    if package.is_scored:
        rule = "Nor can it say how a subtask is scored: on the site, set each to the minimum."
        notes.append(rule)
    if package.checker and package.checker.needs_only_testlib:
        notes.append(f"On the site, tag the problem Special Judge, or {MAIN} is not used.")
    return notes


LAYOUT = Layout(
    numbered,
    _files,
    lambda folder, _: numbered_in(folder),
    _read,
    _lacks,
    carries=lambda checker: checker.needs_only_testlib,
)
