"""The report of `fxx generate`, as text and as JSON."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from verify.cli.report.output import columns
from verify.cli.report.text import counted
from verify.formats.write import Target
from verify.jobs.g_results import Generated, Opponent, Row


@dataclass(frozen=True)
class Report:
    target: Target
    seed: int
    result: Generated

    def data(self) -> dict[str, object]:
        result, archive = self.result, self.target.archive
        return {
            "files": [
                {"file": name, "cases": row.cases, "purpose": row.purpose, "subtask": row.subtask}
                for name, row in self._tests()
            ],
            "zip": archive and str(archive),
            "against": [
                {"solution": each.name, "killed_by": self._killer(each), "added": each.added}
                for each in result.opponents
            ],
            "kept": str(result.kept_in) if result.kept else None,
            "bounds": result.bounds,
            "subtasks": [{"points": p, "condition": words} for p, words in result.subtasks],
            "scores": result.scores,
            "certified_by_proof": result.by_proof,
            "notes": self._notes(),
        }

    def lines(self) -> list[str]:
        rows = [
            (name, *[f"subtask {row.subtask}"] * bool(row.subtask), row.size, row.purpose)
            for name, row in self._tests()
        ]
        return [*columns(rows), "", *self._summary(), *self._notes()]

    def _tests(self) -> list[tuple[str, Row]]:
        return [*zip(self.target.layout.inputs(self.result.package), self.result.rows, strict=True)]

    def _notes(self) -> list[str]:
        return self.target.layout.lacks(self.result.package) + self.result.notes

    def _killer(self, opponent: Opponent) -> str | None:
        return self._tests()[opponent.killed_by - 1][0] if opponent.killed_by else None

    def _summary(self) -> Iterator[str]:
        result, target = self.result, self.target
        tests, cases = len(result.rows), sum(row.cases for row in result.rows)
        places = f"{target.folder} and {target.archive}" if target.archive else target.folder
        wrote = f"Wrote {counted(tests, 'test')}{f' with {cases:,} cases' * (cases > tests)}"
        yield f"{wrote} to {places} (seed {self.seed}). {result.assurance}"
        if result.kept:
            files = counted(result.kept, "file")
            yield f"Kept {files} that fxx could not write again in {result.kept_in}."
        for number, (points, words) in enumerate(result.subtasks, 1):
            yield f"Subtask {number}: {counted(points, 'point')} for {words or 'the full bounds'}."
        yield from self._scores()
        for each in result.opponents:
            if killer := self._killer(each):
                how = "was added to kill it" if each.added else "already kills it"
                yield f"{each.name}: {killer} {how}."
            else:
                yield f"{each.name}: passes, and a stress test found no fault. It may be right."

    def _scores(self) -> Iterator[str]:
        yield from ["The zoo's solutions score, as run here:"] * bool(self.result.scores)
        for points in sorted(
            set(self.result.scores.values()), key=lambda p: (p is None, -(p or 0))
        ):
            names = (
                n.removeprefix("zoo/") for n, own in self.result.scores.items() if own == points
            )
            label = "  no compiler: " if points is None else f"{points:5}  "
            yield from textwrap.wrap(
                ", ".join(names), 100, initial_indent=label, subsequent_indent=" " * 7
            )
