"""The ICPC problem package, in its legacy format."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from verify.formats.layout import BadData, Layout, Setting
from verify.judging.verdicts import Verdict

_CONFIG = "problem.yaml"
_SAMPLE, _SECRET = "data/sample/", "data/secret/"
# The format has no folder for MLE: its judges cap memory, and the program then crashes.
_SUBMISSION_FOLDERS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}
# By default problemtools needs JDK 21 for Java, and PyPy for Python, which cannot start in 64 MB.
_SUBMISSION_SUFFIXES = (".c", ".cpp")


def among_tests(names: Collection[str]) -> list[str]:
    """The files in a package's test folders. Elsewhere it has inputs that are not tests."""
    packages = [
        name.removesuffix(_CONFIG) for name in map(str.lower, names) if name.endswith(_CONFIG)
    ]
    roots = tuple(root + group for root in packages for group in (_SAMPLE, _SECRET))
    return [name for name in names if name.lower().startswith(roots)]


def _fixed(setting: Setting) -> dict[str, bytes]:
    config = f"name: {setting.name}\nuuid: {setting.uuid}\nsource: '{setting.source}'\n"
    texts = {
        _CONFIG: f"{config}limits:\n  memory: {setting.limits.megabytes}\n",
        "domjudge-problem.ini": f"timelimit='{setting.limits.cpu_seconds}'\n",
        "input_validators/validate.cpp": setting.validator_cpp,
        "problem_statement/problem.en.tex": setting.statement_tex,
    }
    files = {name: text.encode() for name, text in texts.items()}
    for path, verdict in setting.solutions.items():
        if path.suffix in _SUBMISSION_SUFFIXES:
            files[f"submissions/{_SUBMISSION_FOLDERS[verdict]}/{path.name}"] = path.read_bytes()
    return dict(sorted(files.items()))


def _review(folder: Path, tests: int) -> list[str]:
    if tests < 2:
        raise BadData("an ICPC package needs a sample and a secret test: use --files 2 or more")
    if re.fullmatch("[a-z0-9]+", name := os.path.basename(os.path.abspath(folder))):
        return []
    return [f"verifyproblem wants a folder name of a-z and 0-9 only: rename {name}"]


LAYOUT = Layout(
    lambda number: f"{_SAMPLE if number == 1 else _SECRET}{number:03}",
    ".ans",
    re.compile(_SECRET + r"[0-9]{3}\.(in|ans)"),
    _fixed,
    _review,
)
