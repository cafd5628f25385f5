"""Write an ICPC problem package, in its legacy format."""

import math
import os
import re
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path

from verify.errors import Refused
from verify.formats import configs, hydro, pictures, validators
from verify.formats.checkers import MAIN, ShippedChecker
from verify.formats.layout import Layout, numbered_in, paired
from verify.formats.package import Package
from verify.formats.settings import ACCEPTED
from verify.formats.statement import Markup
from verify.running.model import MIB
from verify.running.verdicts import Verdict
from verify.tokens import Comparison

CONFIG, DOMJUDGE, _GROUP = "problem.yaml", "domjudge-problem.ini", "testdata.yaml"
_SAMPLE, _SECRET = "data/sample/", "data/secret/"
# The format has no folder for MLE or OLE: its judges set a cap, and the program then crashes.
SUBMISSION_FOLDERS = {
    Verdict.AC: ACCEPTED,
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
    Verdict.OLE: "run_time_error",
    None: "partially_accepted",
}
# Hydro takes a checker only from a folder of this name. Release 0122510 wrote the second.
_VALIDATOR, _OLD_VALIDATOR = "output_validators/checker/", "output_validators/fxx_check/"
# The default of problemtools.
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
    # With room for an output that has more spaces than the answer.
    if (output := math.ceil(2 * package.longest_answer / MIB)) > _OUTPUT_MEGABYTES:
        limits["output"] = output
    checker = package.checker or ShippedChecker()
    validator = _validator(checker)
    checking = {"validation": "custom"} if validator else _flags(package)
    # Flags say all that a later reader needs.
    note = "" if checker.comparison else package.note
    files: dict[str, str | bytes] = {
        **{_VALIDATOR + name: text for name, text in validator.items()},
        CONFIG: configs.written({**config, "limits": limits, **checking}, note),
        # Hydro, which imports this too, cannot read the number in quotes.
        DOMJUDGE: f"timelimit={package.limits.cpu_seconds}\n",
        f"{_STATEMENT}problem.en.tex": package.statement.as_tex(package.name),
        **{_STATEMENT + name: data for name, data in package.statement.pictures.items()},
    }
    for name, text in (package.validator or {"validate.cpp": validators.PLACEHOLDER}).items():
        files[INPUT_VALIDATORS + name] = text
    if package.statement.markup is not Markup.TEX:
        # For DOMjudge.
        files[_PAGE] = package.statement.with_links(pictures.as_data).as_html(package.name)
    for path, verdict in package.solutions.items():
        folder = f"{SUBMISSIONS}{SUBMISSION_FOLDERS[verdict]}/"
        # Java needs its own name, so the second of a name becomes a program that is a folder.
        names = (f"{folder}{f'copy{n}/' * (n > 1)}{_file_name(path.name)}" for n in count(1))
        files[next(each for each in names if each not in files)] = path.read_bytes()
    if package.is_scored:
        for number, sample in enumerate(package.statement.samples, 1):
            files[f"{_SAMPLE}{number:03}.in"], files[f"{_SAMPLE}{number:03}.ans"] = sample
        files |= {folder + _GROUP: configs.written(each) for folder, each in _groups(package)}
    return {**dict(sorted(files.items())), **paired(package, _inputs(package), ".ans")}


def _file_name(name: str) -> str:
    """The format allows no other characters."""
    return re.sub(r"[^A-Za-z0-9_.-]|^[.-]", "_", name)


def _validator(checker: ShippedChecker) -> dict[str, str]:
    if checker.kattis:
        return dict(checker.kattis)
    if checker.python:
        return {"main.py": checker.python_for_icpc()}
    return {**checker.cpp, MAIN: checker.cpp_for_icpc()} if checker.is_whole_cpp else {}


def _flags(package: Package) -> dict[str, str]:
    comparison = (package.checker and package.checker.comparison) or Comparison()
    has_letters = any(re.search("[A-Za-z]", test.answers) for test in package.tests)
    flags = ["case_sensitive"] if has_letters and not comparison.ignore_case else []
    if comparison.absolute is not None:
        name = "float_absolute_tolerance" if comparison.relative is None else "float_tolerance"
        flags.append(f"{name} {comparison.absolute:f}")
    return {"validator_flags": " ".join(flags)} if flags else {}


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
    groups = numbered_in(folder / _SECRET, "subtask[0-9]{2}")
    for group in folder / _SAMPLE, folder / _SECRET, *groups:
        yield from (*numbered_in(group, r"[0-9]{3}\.(in|ans)"), group / _GROUP)
    yield from (folder / "data" / _GROUP, folder / _PAGE)
    for place in (folder / SUBMISSIONS / each for each in SUBMISSION_FOLDERS.values()):
        for home in place, *numbered_in(place, "copy[0-9]+"):
            yield from (home / _file_name(name) for name in solutions)
    yield from numbered_in(folder / INPUT_VALIDATORS, r"validate\.(c|cpp|py|ctd)")
    for validator in _VALIDATOR, _OLD_VALIDATOR, f"{INPUT_VALIDATORS}validate/":
        yield from (folder / validator).glob("*.*")


def _review(folder: Path, package: Package) -> list[str]:
    if len(package.tests) <= len(package.statement.samples) and not package.is_scored:
        raise Refused("an ICPC package needs a sample and a secret test: raise --files")
    warnings = [
        f"LaTeX cannot show {name}: save it as PNG, JPEG or PDF"
        for name in package.statement.pictures
        if not name.endswith(pictures.IN_LATEX)
    ]
    if not re.fullmatch("[a-z0-9]+", name := os.path.basename(os.path.abspath(folder))):
        warnings.append(f"verifyproblem wants a folder name of a-z and 0-9 only: rename {name}")
    if package.is_scored:  # The summary then names another format for Hydro.
        return warnings
    checker, obstacles = package.checker or ShippedChecker(), hydro.over_its_limits(package)
    if checker.kattis:
        obstacles.append("Hydro calls a checker in testlib's way, and this one is a Kattis one")
    if checker.is_whole_cpp and not checker.needs_only_testlib:
        obstacles.append("Hydro cannot build a checker with headers of its own")
    return warnings + [f"if you import this package into Hydro: {each}" for each in obstacles]


def _lacks(package: Package) -> list[str]:
    checker = package.checker or ShippedChecker()
    if package.is_scored:
        return ["Its points are for problemtools. For Hydro, use --format hydro."]
    if checker.comparison:
        return ["Hydro, if it imports this, ignores the tolerance and the letter case."]
    return []


def _carries(checker: ShippedChecker) -> bool:
    return bool(checker.comparison or _validator(checker))


LAYOUT = Layout(
    _inputs, _files, _leftovers, _lacks, _review, _carries, markups=[*Markup], is_pass_fail=True
)
