"""Shrink a failing file. Simpler is: fewer cases, then smaller X, k and t, from the first case on.

The shrinker knows no program. It sees only an oracle that gives files their verdicts.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from reference.problem import MAX_CASES, Case, File, is_legal
from verify.cases import simpler
from verify.running.model import Verdict

# Lazily and in order, each file with its verdict. It may stop early, when its time is up.
Oracle = Callable[[Iterable[File]], Iterator[tuple[File, Verdict]]]

ENUMERATED_X = 30
# For trying small cases one to a file after batches found nothing. A fault that needs several cases
# gets ten times as long, since batches tell nothing there.
_HUNCH_SECONDS = 1.0


def shrink(file: File, verdict: Verdict, oracle: Oracle) -> File:
    """The simplest file found that gets the same verdict."""
    return _Shrinker(file, verdict, oracle).run()


class _Shrinker:
    def __init__(self, file: File, verdict: Verdict, oracle: Oracle) -> None:
        self._best = file
        self._verdict = verdict
        self._oracle = oracle
        # Twenty candidates to a run is twenty times as quick, but sound only while the program
        # treats a case the same wherever it stands. Costs add up, so it never suits a limit.
        self._batching = verdict not in (Verdict.TLE, Verdict.MLE)

    def run(self) -> File:
        while True:
            while self._take_first(_with_fewer_cases(self._best)) or self._simplify():
                pass
            if not self._jump():
                return self._best

    def _simplify(self) -> bool:
        """One step to a similar, simpler file."""
        file = self._best
        if len(file) == 1:
            return self._take_first_case(simpler.neighbours(file[0]))
        return self._take_first(_changed_together(file)) or self._take_first(_changed_singly(file))

    def _jump(self) -> bool:
        """One step to a simpler file that may be nothing like this one."""
        case, several = self._best[0], len(self._best) > 1
        small = [c for c in simpler.box(ENUMERATED_X, case) if several or c < case]
        if self._batching and not several and self._take_first_case(small):
            return True
        patience = _HUNCH_SECONDS * (10 if several else 1 if self._batching else math.inf)
        deadline = time.monotonic() + patience
        if self._take_first((c,) for c in takewhile(lambda _: time.monotonic() < deadline, small)):
            return True
        return not several and self._take_first_case(simpler.strangers(case))

    def _take_first_case(self, cases: list[Case]) -> bool:
        """Take the first of the cases that fails alone."""
        if cases and self._batching and self._shows_in_company():
            while cases:
                batches = (tuple(cases[i : i + MAX_CASES]) for i in range(0, len(cases), MAX_CASES))
                suspects = self._first(batches, lambda verdict: verdict is not Verdict.AC)
                if suspects is None:
                    return False
                if self._take_first((case,) for case in suspects):
                    return True
                cases = cases[cases.index(suspects[-1]) + 1 :]
        return self._take_first((case,) for case in cases)

    def _shows_in_company(self) -> bool:
        """Whether the best case still fails among others. If not, batching ends for good."""
        company = (Case(1, 1, 1), Case(3, 2, 1), *self._best, Case(1, 1, 1))
        self._batching = bool(self._first([company], lambda verdict: verdict is not Verdict.AC))
        return self._batching

    def _take_first(self, files: Iterable[File]) -> bool:
        found = self._first(files, lambda verdict: verdict is self._verdict)
        self._best = found or self._best
        return found is not None

    def _first(self, files: Iterable[File], wanted: Callable[[Verdict], bool]) -> File | None:
        return next((file for file, verdict in self._oracle(files) if wanted(verdict)), None)


def _with_fewer_cases(file: File) -> Iterator[File]:
    if len(file) == 1:
        return
    yield from ((case,) for case in sorted(set(file)))
    size = len(file) // 2
    while size:
        yield from (file[:start] + file[start + size :] for start in range(0, len(file), size))
        size //= 2


def _changed_together(file: File) -> Iterator[File]:
    """Keep what the cases share, since a stale cache shows only while its key repeats."""
    candidates = {(case,) * len(file) for case in simpler.neighbours(min(file))[:MAX_CASES]}
    for column, name in enumerate(Case._fields):
        for old in {case[column] for case in file}:
            for new in simpler.ladder(old):
                change = {name: new}
                candidates.add(tuple(c._replace(**change) if c[column] == old else c for c in file))
    return (other for other in sorted(candidates) if other < file and all(map(is_legal, other)))


def _changed_singly(file: File) -> Iterator[File]:
    for index, case in enumerate(file):
        yield from ((*file[:index], new, *file[index + 1 :]) for new in simpler.neighbours(case))
