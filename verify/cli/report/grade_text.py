"""The report of `fxx grade`: as text, JSON and CSV."""

import csv
import io
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from verify.cli.report import trial_text
from verify.cli.report.data_text import skipped_json, skipped_lines
from verify.cli.report.output import columns
from verify.cli.report.text import counted, printable
from verify.cli.report.trial_text import Exhibit
from verify.engine.trials import Trial
from verify.jobs.grade import CE, UNDECIDED, Mark, groups

HEADINGS = ("submission", "verdict", "score", "time", "memory", "mistake")
_CSV_KEYS = "solution verdict score time_ms memory_kb group flagged input expected actual notes"
# What a spreadsheet takes for the start of a formula, also in full width.
_FORMULA = re.compile(r"\s*[-=+@\uff0d\uff1d\uff0b\uff20]")
_NO_TEXTS = dict.fromkeys(("input", "expected", "actual"))
# A cell of Excel holds 32,767 characters.
_MAX_CELL = 30_000
_FLAG = "passes the data, but fails a stress test"


class Report:
    def __init__(
        self,
        marks: Sequence[Mark],
        full_score: float,
        root: Path,
        notes: list[str],
        skipped: Mapping[str, str],
        exhibit: Callable[[Trial[Any]], Exhibit],
    ) -> None:
        self._exhibit = exhibit
        self._marks, self._full_score, self._root = marks, full_score, root
        self._notes, self._skipped = notes, skipped
        self._groups = groups(marks)
        self._numbers = {id(m): n for n, group in enumerate(self._groups, 1) for m in group}

    def data(self) -> dict[str, object]:
        return {
            "submissions": list(map(self._as_json, self._marks)),
            "full_score": self._full_score,
            "notes": self._notes,
            "skipped": skipped_json(self._skipped),
        }

    def csv(self) -> bytes:
        def cell(value: object) -> object:
            if isinstance(value, list):
                value = " ".join(value)
            if not isinstance(value, str):
                return value
            text = printable(" / ".join(value[:_MAX_CELL].splitlines()))
            if max(len(value), len(text)) > _MAX_CELL:
                text = f"{text[:_MAX_CELL]} ... (cut short: see --json)"
            return "'" * bool(_FORMULA.match(text)) + text

        out = io.StringIO()
        # All is quoted, since some spreadsheets split at semicolons.
        writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(keys := _CSV_KEYS.split())
        writer.writerows(
            [cell(row[key]) for key in keys] for row in map(self._as_json, self._marks)
        )
        # Without the BOM, Excel reads it in the system's own encoding.
        return out.getvalue().encode("utf-8-sig")

    def lines(self) -> list[str]:
        lines = columns([HEADINGS, *self.rows()])
        for heading, body in self.sections():
            lines += ["", heading, *(f"  {line}" for line in body)]
        return [*lines, "", *self.summary()]

    def rows(self) -> Iterator[tuple[str, ...]]:
        for each in self._marks:
            has_run = each.verdict not in (CE, UNDECIDED)
            cost = trial_text.cost(each.cpu_seconds, each.peak_bytes) if has_run else ("", "")
            mistake = str(self._numbers.get(id(each), "")) + f" ({_FLAG})" * each.flagged
            points = "" if each.score is None else str(each.score)
            yield _name(each), each.verdict, points, *cost, mistake

    def sections(self) -> Iterator[tuple[str, list[str]]]:
        """Each mistake, and each submission that has a story of its own."""
        for number, group in enumerate(self._groups, 1):
            finding = group[0].finding
            assert finding
            trial, names = finding.trial, ", ".join(map(_name, group))
            exhibit = self._exhibit(trial)
            rows = exhibit.rows + exhibit.why
            how_many = counted(len(group), "submission")
            heading = f"Mistake {number}, {trial_text.verdict(trial)}, in {how_many}"
            about = [f"In {_name(group[0])}:"] * (len(group) > 1 and bool(finding.notes))
            yield (
                heading,
                [*textwrap.wrap(names, 98), *columns(rows), *about, *self._tidy(finding.notes)],
            )
        for each in self._marks:
            if each.notes and not each.finding:
                yield (
                    f"{_name(each)}: {each.verdict}",
                    "\n".join(self._tidy(each.notes)).split("\n")[:6],
                )

    def summary(self) -> list[str]:
        scores = [each.score for each in self._marks if each.score is not None]
        graded = f"Graded {len(scores)} of {counted(len(self._marks), 'submission')}."
        mean = (
            f" Mean score {sum(scores) / len(scores):.1f} of {self._full_score}." if scores else ""
        )
        return [*self._notes, *skipped_lines(self._skipped), graded + mean]

    def _as_json(self, mark: Mark) -> dict[str, object]:
        return {
            "solution": mark.submission.name,
            "verdict": mark.verdict,
            "score": mark.score,
            **trial_text.cost_json(mark.cpu_seconds, mark.peak_bytes),
            "group": self._numbers.get(id(mark)),
            "flagged": mark.flagged,
            **(trial_text.texts_json(mark.finding.trial) if mark.finding else _NO_TEXTS),
            "notes": self._tidy(mark.notes + (mark.finding.notes if mark.finding else [])),
        }

    def _tidy(self, notes: list[str]) -> list[str]:
        """With paths as they are among the submissions, since a zip's scratch folder is gone."""
        return [each.replace(f"{self._root}/", "") if self._root.name else each for each in notes]


def _name(mark: Mark) -> str:
    return printable(mark.submission.name).replace("\n", "\\n").replace("\t", "\\t")
