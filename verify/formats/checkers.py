"""How a package's outputs are judged where several are right, and each judge's adapter for it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from verify.tokens import Comparison

# The note of such a package, so that it is not judged by its tokens when it is read back.
NEEDS_CHECKER = "other outputs than the answer files can be right"
MAIN = "checker.cpp"

# The problem file may import `Draw` for its annotations, and a judge does not have fxx.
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
# Hydro, which imports ICPC packages too, calls their checkers in testlib's way.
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
# What testlib prints for `_pc`, whose exit code can be any, and for `quitp`, whose code is 7.
_PERCENT = re.compile(rb"(?m)^partially correct \((\d+)\)")
_POINTS, _POINTS_CODE = re.compile(rb"(?m)^points (\d+(?:\.\d+)?)"), 7


class Credit(NamedTuple):
    """What a testlib checker awards by `quitp`, or by `_pc`, which counts per cent."""

    value: Decimal
    is_percent: bool


def credit_in(said: bytes, exit_code: int) -> Credit | None:
    """None if the checker only accepted or rejected."""
    if percent := _PERCENT.search(said):
        return Credit(Decimal(percent[1].decode()), True)
    if exit_code == _POINTS_CODE and (points := _POINTS.search(said)):
        return Credit(Decimal(points[1].decode()), False)
    return None


def gives_partial_credit(source: str) -> bool:
    return bool(re.search(r"\b(_pc|quitp)\s*\(", source))


def is_full_credit(credit: Credit, best: Credit | None, has_answer: bool) -> bool | None:
    """Whether it is as much as `best`, the answer's credit. None if that cannot be told.

    Where the answer gets a plain `ok`, credit is read as per cent, but 1 point could also be 1 of
    1. Without an answer, any points could be full. adapter.cpp has the same rule for judges.
    """
    if best:
        return credit.value >= best.value > 0
    if credit.is_percent or credit.value in (0, 100):
        return credit.value >= 100
    return None if credit.value == 1 or credit.value > 100 or not has_answer else False


@dataclass(frozen=True)
class ShippedChecker:
    """With none of these, it is of a kind that no package can hold."""

    # A tolerance, or any letter case.
    comparison: Comparison | None = None
    # A testlib checker as `MAIN`, and its headers.
    cpp: Mapping[str, str] = field(default_factory=dict)
    # A problem file with `check`, and whether that accepts by returning nothing.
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
        """In one source, since DOMjudge builds no more."""
        adapter = Path(__file__).with_name("adapter.cpp").read_text(encoding="utf-8")
        return adapter + self.cpp[MAIN]

    def python_for_icpc(self) -> str:
        return self._python_accepts() + _ICPC_MAIN

    def python_for_dmoj(self) -> str:
        return self._python_accepts() + _DMOJ_CHECK

    def _python_accepts(self) -> str:
        return LOAD.format(source=self.python) + _ACCEPTS.format(none_accepts=self.none_accepts)
