"""The ICPC problem package, in its legacy format."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from posixpath import dirname

from verify.errors import Refused
from verify.formats import configs
from verify.formats.checkers import ICPC_ADAPTER, Checker
from verify.formats.layout import Files, Layout, Scheme, numbered_in, paired
from verify.formats.package import Package, Subtask
from verify.running.verdicts import Verdict

_CONFIG, _GROUP = "problem.yaml", "testdata.yaml"
_SAMPLE, _SECRET = "data/sample/", "data/secret/"
# The format has no folder for MLE: its judges cap memory, and the program then crashes.
_SUBMISSION_FOLDERS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
    None: "partially_accepted",
}
_VALIDATOR = "output_validators/fxx_check/"


def among_tests(names: Collection[str]) -> list[str]:
    """The files in a package's test folders. Elsewhere it has inputs that are not tests."""
    packages = [
        name.removesuffix(_CONFIG) for name in map(str.lower, names) if name.endswith(_CONFIG)
    ]
    roots = tuple(root + group for root in packages for group in (_SAMPLE, _SECRET))
    return [name for name in names if name.lower().startswith(roots)]


def _folder(subtask: int) -> str:
    return f"{_SECRET}subtask{subtask:02}/"


def _inputs(package: Package) -> list[str]:
    return [
        f"{_folder(index) if package.is_scored else _SAMPLE if n == 1 else _SECRET}{n:03}.in"
        for index, (_, numbers) in enumerate(package.numbers(), 1)
        for n in numbers
    ]


def _files(package: Package) -> dict[str, str | bytes]:
    config: dict[str, object] = {
        "name": package.name,
        "uuid": package.uuid,
        "source": package.source,
    }
    if package.is_scored:
        config |= {"type": "scoring", "grading": {"show_test_data_groups": True}}
    limits = {"limits": {"memory": package.limits.megabytes}}
    checking, validator = _checking(package.checker or Checker())
    files: dict[str, str | bytes] = {
        **{_VALIDATOR + name: text for name, text in validator.items()},
        _CONFIG: configs.written(config | limits | checking, package.note),
        # Hydro, which imports this too, cannot read the number in quotes.
        "domjudge-problem.ini": f"timelimit={package.limits.cpu_seconds}\n",
        "input_validators/validate.cpp": package.validator_cpp,
        "problem_statement/problem.en.tex": package.statement.as_tex(package.name),
        "problem.html": package.statement.as_html(package.name),  # For DOMjudge.
    }
    for path, verdict in package.solutions.items():
        files[f"submissions/{_SUBMISSION_FOLDERS[verdict]}/{path.name}"] = path.read_bytes()
    if package.is_scored:
        files[f"{_SAMPLE}001.in"], files[f"{_SAMPLE}001.ans"] = package.statement.sample
        files |= {folder + _GROUP: configs.written(each) for folder, each in _groups(package)}
    return {**dict(sorted(files.items())), **paired(package, _inputs(package), ".ans")}


def _checking(checker: Checker) -> tuple[dict[str, str], dict[str, str]]:
    if checker.python:
        return {"validation": "custom"}, {"main.py": checker.python_for_icpc()}
    if checker.is_whole_cpp:
        return {"validation": "custom"}, {**checker.cpp, "fxx_adapter.cpp": ICPC_ADAPTER}
    if checker.tolerance is not None:
        return {"validator_flags": f"float_tolerance {checker.tolerance:f}"}, {}
    return {}, {}


def _groups(package: Package) -> Iterator[tuple[str, dict[str, object]]]:
    total = sum(part.points or 0 for part in package.parts)
    whole = {"on_reject": "continue", "range": f"0 {total}"}
    yield "data/", {**whole, "grader_flags": "ignore_sample"}
    yield _SAMPLE, {"accept_score": 0, "range": "0 0", "grader_flags": "first_error"}
    yield _SECRET, {**whole, "grader_flags": "first_error accept_if_any_accepted"}
    for index, part in enumerate(package.parts, 1):
        points = {"accept_score": part.points, "range": f"0 {part.points}", "grader_flags": "min"}
        checks = {"on_reject": "break", "input_validator_flags": part.validator_flags}
        yield _folder(index), {**points, **checks}


def _leftovers(folder: Path, solutions: Collection[str]) -> Iterator[Path]:
    for group in folder / _SECRET, *numbered_in(folder / _SECRET, "subtask[0-9]{2}"):
        yield from (*numbered_in(group, r"[0-9]{3}\.(in|ans)"), group / _GROUP)
    yield from (folder / "data" / _GROUP, folder / _SAMPLE / _GROUP)
    for verdict in _SUBMISSION_FOLDERS.values():
        yield from (folder / "submissions" / verdict / name for name in solutions)
    yield from (folder / _VALIDATOR).glob("*.*")


def _read(files: Files, inputs: Sequence[str]) -> Scheme | None:
    if not (among_tests(files) and (config := configs.find(files, _CONFIG, may_be_empty=True))):
        return None
    groups = defaultdict(list)
    for name in inputs if "scoring" in config.data.get("type", "") else ():
        if name.startswith(config.folder + _SECRET):
            groups[f"{dirname(name)}/{_GROUP}"].append(name)
    subtasks = []
    for name, tests in groups.items():
        group = configs.read(files, name).data
        if "min" not in group["grader_flags"].split():
            raise ValueError(f"{name} has a grader other than min")
        subtasks.append(Subtask(configs.points(group["accept_score"]), tuple(tests)))
    return Scheme(subtasks, config.note, [config.name, *(n for n in files if n.endswith(_GROUP))])


def _review(folder: Path, package: Package) -> list[str]:
    if len(package.tests) < 2 and not package.is_scored:
        raise Refused(
            "an ICPC package needs a sample and a secret test, and there is only one file"
        )
    if re.fullmatch("[a-z0-9]+", name := os.path.basename(os.path.abspath(folder))):
        return []
    return [f"verifyproblem wants a folder name of a-z and 0-9 only: rename {name}"]


def _lacks(package: Package) -> list[str]:
    advice = "Its points are for problemtools. For Hydro, use --format hydro."
    return [advice] if package.is_scored else []


LAYOUT = Layout(
    _inputs, _files, _leftovers, _read, _lacks, _review, lambda c: bool(_checking(c)[0])
)
