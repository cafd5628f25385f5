"""Adapt a checker to the way that each judge calls it, and interpret testlib's partial credit.

A checker is a program that judges an output when a test has several right outputs. A testlib
checker takes the paths of the input, the output and the answer, and accepts with exit code 0. A
Kattis (ICPC) output validator reads the output from stdin, and exits with 42 to accept or 43 to
reject. A problem file is the Python file in which a user defines a problem for fxx.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from verify.tokens import Comparison

# A note for packages that need a checker. When fxx reads it back, it does not just compare tokens.
NEEDS_CHECKER = "other outputs than the answer files can be right"
MAIN = "checker.cpp"

# This code loads a problem file on a judge. It stubs `Draw`, because the judge does not have fxx.
LOAD = """import sys
import types

getattr(sys, "set_int_max_str_digits", int)(0)
problem = types.ModuleType("fxx_problem")
problem.Draw = object
sys.modules.update(dict.fromkeys(["verify", "verify.drawing", "fxx_problem"], problem))
exec({source!r}, vars(problem))

"""
_ACCEPTS = """
def says_yes(*texts):
    verdict = problem.check(*texts)
    return {none_accepts} if verdict is None else bool(verdict)

def accepts(*files):
    given, expected, actual = (bytes(each).decode(errors="replace") for each in files)
    try:
        return says_yes(given, expected, actual)
    except Exception:
        # A contestant's junk is a wrong answer, as long as `check` itself works.
        if not says_yes(given, expected, expected):
            raise
        return False

"""
# Hydro can import an ICPC package but calls its checker as testlib's, so this handles both calls.
_ICPC_MAIN = """
import os

if os.path.isdir(sys.argv[3]):
    given, answer = (open(name, "rb").read() for name in sys.argv[1:3])
    sys.exit(42 if accepts(given, answer, sys.stdin.buffer.read()) else 43)
given, output, answer = (open(name, "rb").read() for name in sys.argv[1:4])
is_right = accepts(given, answer, output)
print("ok " if is_right else "wrong answer ", file=sys.stderr)
sys.exit(0 if is_right else 1)
"""
_DMOJ_CHECK = """
def check(process_output, judge_output, judge_input, **others):
    return accepts(judge_input, judge_output, process_output)
"""
# testlib's message for `_pc`, which has no fixed exit code.
_PERCENT = re.compile(rb"(?m)^partially correct \((\d+)\)")
# testlib's message and exit code for `quitp`.
_POINTS, _POINTS_CODE = re.compile(rb"(?m)^points (\d+(?:\.\d+)?)"), 7


class Credit(NamedTuple):
    """The partial credit from a testlib checker: points from `quitp`, or per cent from `_pc`."""

    value: Decimal
    is_percent: bool


def credit_in(stderr: bytes, exit_code: int) -> Credit | None:
    if percent := _PERCENT.search(stderr):
        return Credit(Decimal(percent[1].decode()), True)
    if exit_code == _POINTS_CODE and (points := _POINTS.search(stderr)):
        return Credit(Decimal(points[1].decode()), False)
    return None


def gives_partial_credit(source: str) -> bool:
    return bool(re.search(r"\b(_pc|quitp)\s*\(", source))


def is_full_credit(credit: Credit, best: Credit | None, has_answer: bool) -> bool | None:
    """Return whether an output earned full credit, or None if that cannot be determined.

    `best` is the credit that the checker gives the jury's answer. Without it, points are read as
    per cent. The result is then None for 1, which could mean 1 of 1, and for more than 100. If the
    test has no answer, only 0 and 100 points are certain. adapter.cpp uses this rule on judges.
    """
    if best:
        return credit.value >= best.value > 0
    if credit.is_percent or credit.value in (0, 100):
        return credit.value >= 100
    return None if credit.value == 1 or credit.value > 100 or not has_answer else False


@dataclass(frozen=True)
class ShippedChecker:
    """A checker to put in a package. If no field is set, no format can hold the checker."""

    # A rule that needs no program: a tolerance for numbers, or ignoring letter case.
    comparison: Comparison | None = None
    # The files of a testlib checker, by name: its source as `MAIN`, and its headers.
    cpp: Mapping[str, str] = field(default_factory=dict)
    # The source of a problem file that defines `check`, and whether a result of None accepts.
    python: str = ""
    none_accepts: bool = False
    # The files of a Kattis output validator.
    kattis: Mapping[str, str] = field(default_factory=dict)

    @property
    def needs_only_testlib(self) -> bool:
        return self.cpp.keys() - {"testlib.h"} == {MAIN}

    @property
    def is_whole_cpp(self) -> bool:
        return MAIN in self.cpp and ("testlib.h" in self.cpp or "testlib.h" not in self.cpp[MAIN])

    @property
    def gives_partial_credit(self) -> bool:
        return gives_partial_credit(self.cpp.get(MAIN, ""))

    def cpp_for_icpc(self) -> str:
        """Return the checker with adapter.cpp before it, because DOMjudge builds one source."""
        adapter = Path(__file__).with_name("adapter.cpp").read_text(encoding="utf-8")
        return adapter + self.cpp[MAIN]

    def python_for_icpc(self) -> str:
        return self._python_accepts() + _ICPC_MAIN

    def python_for_dmoj(self) -> str:
        return self._python_accepts() + _DMOJ_CHECK

    def _python_accepts(self) -> str:
        return LOAD.format(source=self.python) + _ACCEPTS.format(none_accepts=self.none_accepts)
