"""The report of `fxx generate`, as text and as JSON."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from verify.cases import conditions
from verify.cli.report.output import columns
from verify.cli.report.text import counted
from verify.formats.layout import Layout
from verify.generate.data import Generated, Opponent, Order
from verify.selection.plan import Planned


@dataclass(frozen=True)
class Report:
    folder: Path
    layout: Layout
    order: Order
    result: Generated
    # Of the zoo's solutions. None for one that could not be built.
    scores: Mapping[str, int | None]

    def data(self) -> dict[str, object]:
        result, terms = self.result, self.order.terms
        return {
            "files": [
                {"file": name, "cases": len(test.file), "purpose": test.purpose, "subtask": subtask}
                for name, subtask, test in self._tests()
            ],
            "zip": result.archive and str(result.archive),
            "against": [
                {"solution": each.name, "killed_by": self._killer(each), "added": each.added}
                for each in result.opponents
            ],
            "kept": str(result.kept_in) if result.kept else None,
            "bounds": conditions.written(terms.bounds),
            "subtasks": [{"points": p, "condition": words} for p, words in self._subtasks()],
            "scores": self.scores,
            "certified_by_proof": result.by_proof,
            "notes": self.layout.lacks(result.package),
        }

    def lines(self) -> list[str]:
        rows = [
            (name, *[f"subtask {subtask}"] * bool(subtask), f"T = {len(test.file)}", test.purpose)
            for name, subtask, test in self._tests()
        ]
        return [*columns(rows), "", *self._summary(), *self.layout.lacks(self.result.package)]

    def _tests(self) -> list[tuple[str, int | None, Planned]]:
        names = iter(self.layout.inputs(self.result.package))
        return [
            (next(names), number if self.order.points else None, test)
            for number, part in enumerate(self.result.parts, 1)
            for test in part
        ]

    def _subtasks(self) -> list[tuple[int, str]]:
        terms = self.order.terms
        words = (conditions.written(each, terms.bounds) for each in terms.subtasks)
        return list(zip(self.order.points, words, strict=True))

    def _killer(self, opponent: Opponent) -> str | None:
        return self._tests()[opponent.killed_by - 1][0] if opponent.killed_by else None

    def _summary(self) -> Iterator[str]:
        result, tests = self.result, self._tests()
        cases = sum(len(test.file) for _, _, test in tests)
        places = f"{self.folder} and {result.archive}" if result.archive else self.folder
        certified = "Z3 certified every answer."
        if result.by_proof:
            certified = (
                f"Z3 certified {counted(cases - result.by_proof, 'answer')}. Past its reach, "
                f"the proved solver and a checked path certified {result.by_proof:,}."
            )
        wrote = f"Wrote {counted(len(tests), 'test')} with {cases:,} cases to {places}"
        yield f"{wrote} (seed {self.order.seed}). {certified}"
        if result.kept:
            files = counted(result.kept, "file")
            yield f"Kept {files} that fxx could not write again in {result.kept_in}."
        for number, (points, words) in enumerate(self._subtasks(), 1):
            yield f"Subtask {number}: {counted(points, 'point')} for {words or 'the full bounds'}."
        yield from self._scores()
        for each in result.opponents:
            if killer := self._killer(each):
                how = "was added to kill it" if each.added else "already kills it"
                yield f"{each.name}: {killer} {how}."
            else:
                yield f"{each.name}: passes, and a stress test found no fault. It may be right."

    def _scores(self) -> Iterator[str]:
        yield from ["The zoo's solutions score, as run here:"] * bool(self.scores)
        for points in sorted(set(self.scores.values()), key=lambda p: (p is None, -(p or 0))):
            names = (n.removeprefix("zoo/") for n, own in self.scores.items() if own == points)
            label = "  no compiler: " if points is None else f"{points:5}  "
            yield from textwrap.wrap(
                ", ".join(names), 100, initial_indent=label, subsequent_indent=" " * 7
            )
