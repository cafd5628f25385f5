"""Write an ICPC problem package in the legacy format, for problemtools, DOMjudge and Hydro."""

import math
import os
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from verify.errors import Refused
from verify.formats import configs, hydro, pictures, validators
from verify.formats.checkers import MAIN, ShippedChecker
from verify.formats.layout import Layout, files_of_tests, numbered_files
from verify.formats.package import Package
from verify.formats.settings import ACCEPTED
from verify.formats.statement import Markup
from verify.running.model import MIB
from verify.running.verdicts import Verdict
from verify.tokens import Comparison

CONFIG, DOMJUDGE, _GROUP = "problem.yaml", "domjudge-problem.ini", "testdata.yaml"
_SAMPLE, _SECRET = "data/sample/", "data/secret/"
# The format has no folder for MLE or OLE, because on its judges such a program simply crashes.
SUBMISSION_FOLDERS = {
    Verdict.AC: ACCEPTED,
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
    Verdict.OLE: "run_time_error",
    None: "partially_accepted",
}
# Hydro finds a checker only in `_VALIDATOR`. An older version of fxx wrote to `_OLD_VALIDATOR`.
_VALIDATOR, _OLD_VALIDATOR = "output_validators/checker/", "output_validators/fxx_check/"
# problemtools limits the output to this size by default.
_OUTPUT_MEGABYTES = 8
INPUT_VALIDATORS, SUBMISSIONS = "input_validators/", "submissions/"
_STATEMENT, _PAGE = "problem_statement/", "problem.html"


def _folder(subtask: int) -> str:
    return f"{_SECRET}subtask{subtask:02}/"


def _inputs(package: Package) -> list[str]:
    samples = len(package.statement.samples)
    return [
        f"{_folder(index) if package.is_scored else _SAMPLE if n <= samples else _SECRET}{n:03}.in"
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
    limits = {"memory": package.limits.megabytes}
    # Allow twice the longest answer, because a right output may contain more whitespace.
    if (output := math.ceil(2 * package.longest_answer / MIB)) > _OUTPUT_MEGABYTES:
        limits["output"] = output
    checker = package.checker or ShippedChecker()
    validator = package.interactor or _checker_files(checker)
    kind = "custom interactive" if package.interactor else "custom"
    checking = {"validation": kind} if validator else _comparison_keys(package)
    # fxx reads a comparison back from `validator_flags`, so it needs no comment in problem.yaml.
    note = "" if checker.comparison else package.note
    files: dict[str, str | bytes] = {
        **{_VALIDATOR + name: text for name, text in validator.items()},
        CONFIG: configs.as_yaml({**config, "limits": limits, **checking}, note),
        # The number has no quotes, because Hydro could not import it with them.
        DOMJUDGE: f"timelimit={package.limits.cpu_seconds}\n",
        f"{_STATEMENT}problem.en.tex": package.statement.as_tex(package.name),
        **{_STATEMENT + name: data for name, data in package.statement.pictures.items()},
    }
    for name, text in (package.validator or {"validate.cpp": validators.PLACEHOLDER}).items():
        files[INPUT_VALIDATORS + name] = text
    shown = package.statement
    if package.interactor:  # A sample's input is the interactor's secret, so show its dialogue.
        shown = replace(shown, samples=[(package.dialogue(text), "") for text, _ in shown.samples])
        for number, (dialogue, _) in enumerate(shown.samples, 1):
            files[f"{_SAMPLE}{number:03}.interaction"] = dialogue
    if package.statement.markup is not Markup.TEX:
        # DOMjudge shows this HTML page as the statement.
        files[_PAGE] = shown.with_links(pictures.as_data).as_html(package.name)
    for path, verdict in package.solutions.items():
        folder = f"{SUBMISSIONS}{SUBMISSION_FOLDERS[verdict]}/"
        # A Java file cannot be renamed, so a solution whose name is taken goes in a subfolder.
        names = (f"{folder}{f'copy{n}/' * (n > 1)}{_safe_name(path.name)}" for n in count(1))
        files[next(name for name in names if name not in files)] = path.read_bytes()
    if package.is_scored:
        for number, sample in enumerate(package.statement.samples, 1):
            files[f"{_SAMPLE}{number:03}.in"], files[f"{_SAMPLE}{number:03}.ans"] = sample
        for folder, keys in _group_configs(package):
            files[folder + _GROUP] = configs.as_yaml(keys)
    return {**dict(sorted(files.items())), **files_of_tests(package, _inputs(package), ".ans")}


def _safe_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]|^[.-]", "_", name)


def _checker_files(checker: ShippedChecker) -> dict[str, str]:
    if checker.kattis:
        return dict(checker.kattis)
    if checker.python:
        return {"main.py": checker.python_for_icpc()}
    return {**checker.cpp, MAIN: checker.cpp_for_icpc()} if checker.is_whole_cpp else {}


def _comparison_keys(package: Package) -> dict[str, str]:
    comparison = (package.checker and package.checker.comparison) or Comparison()
    has_letters = any(re.search("[A-Za-z]", test.answers) for test in package.tests)
    flags = ["case_sensitive"] if has_letters and not comparison.ignore_case else []
    if comparison.absolute is not None:
        name = "float_absolute_tolerance" if comparison.relative is None else "float_tolerance"
        flags.append(f"{name} {comparison.absolute:f}")
    return {"validator_flags": " ".join(flags)} if flags else {}


def _group_configs(package: Package) -> Iterator[tuple[str, dict[str, object]]]:
    total = sum(group.points or 0 for group in package.parts)
    common = {"on_reject": "continue", "range": f"0 {total}"}
    yield "data/", {**common, "grader_flags": "ignore_sample"}
    yield _SAMPLE, {"accept_score": 0, "range": "0 0", "grader_flags": "first_error"}
    yield _SECRET, {**common, "grader_flags": "first_error accept_if_any_accepted"}
    for index, group in enumerate(package.parts, 1):
        points = {"accept_score": group.points, "range": f"0 {group.points}", "grader_flags": "min"}
        checks = {"on_reject": "break", "input_validator_flags": group.validator_flags}
        yield _folder(index), {**points, **checks}


def _leftovers(folder: Path, solutions: Collection[str]) -> Iterator[Path]:
    """Yield the files that an earlier run of `fxx generate` may have written in `folder`."""
    groups = numbered_files(folder / _SECRET, "subtask[0-9]{2}")
    for group in folder / _SAMPLE, folder / _SECRET, *groups:
        yield from (*numbered_files(group, r"[0-9]{3}\.(in|ans|interaction)"), group / _GROUP)
    yield from (folder / "data" / _GROUP, folder / _PAGE)
    for parent in (folder / SUBMISSIONS / name for name in SUBMISSION_FOLDERS.values()):
        for home in parent, *numbered_files(parent, "copy[0-9]+"):
            yield from (home / _safe_name(name) for name in solutions)
    yield from numbered_files(folder / INPUT_VALIDATORS, r"validate\.(c|cpp|py|ctd)")
    for validator in _VALIDATOR, _OLD_VALIDATOR, f"{INPUT_VALIDATORS}validate/":
        yield from (folder / validator).glob("*.*")


def _review(folder: Path, package: Package) -> list[str]:
    if len(package.tests) <= len(package.statement.samples) and not package.is_scored:
        raise Refused("an ICPC package needs a sample and a secret test: raise --files")
    warnings = [
        f"LaTeX cannot show {name}: save it as PNG, JPEG or PDF"
        for name in package.statement.pictures
        if not name.endswith(pictures.TEX_SUFFIXES)
    ]
    if not re.fullmatch("[a-z0-9]+", name := os.path.basename(os.path.abspath(folder))):
        warnings.append(f"verifyproblem wants a folder name of a-z and 0-9 only: rename {name}")
    if package.is_scored or package.interactor:  # Hydro cannot import these, as `_lacks` says.
        return warnings
    checker, obstacles = package.checker or ShippedChecker(), hydro.limit_warnings(package)
    if checker.kattis:
        obstacles.append("Hydro needs a testlib checker, but this is a Kattis output validator")
    if checker.is_whole_cpp and not checker.needs_only_testlib:
        obstacles.append("Hydro cannot build a checker that needs a header other than testlib.h")
    return warnings + [f"if you import this package into Hydro: {why}" for why in obstacles]


def _lacks(package: Package) -> list[str]:
    """Return notes for the user on what Hydro would lose by importing the package."""
    checker = package.checker or ShippedChecker()
    if package.interactor:
        return ["The package is interactive, so it is for problemtools and DOMjudge, not Hydro."]
    if package.is_scored:
        return ["The package's points are for problemtools. For Hydro, use --format hydro."]
    if checker.comparison:
        return ["If you import this into Hydro, the tolerance and letter case settings are lost."]
    return []


def _carries(checker: ShippedChecker) -> bool:
    return bool(checker.comparison or _checker_files(checker))


LAYOUT = Layout(
    _inputs,
    _files,
    _leftovers,
    _lacks,
    _review,
    _carries,
    markups=[*Markup],
    is_pass_fail=True,
    can_be_interactive=True,
)
