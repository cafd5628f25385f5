"""The report of `fxx grade`: as text, JSON and CSV."""

import csv
import io
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from reference.judge_format import format_input
from reference.problem import File
from verify.cli.report import trial_text
from verify.cli.report.data_text import skipped_json, skipped_lines
from verify.cli.report.output import columns
from verify.cli.report.text import counted, optimal_path, printable
from verify.grade.marks import CE, UNDECIDED, Mark, groups
from verify.stress.results import Finding

HEADINGS = ("submission", "verdict", "score", "time", "memory", "mistake")
_CSV_KEYS = "solution verdict score time_ms memory_kb group flagged input expected actual notes"
# What a spreadsheet takes for the start of a formula, also in full width.
_FORMULA = re.compile(r"\s*[-=+@\uff0d\uff1d\uff0b\uff20]")
_FLAG = "passes the data, but fails a stress test"


class Report:
    def __init__(
        self,
        marks: Sequence[Mark],
        full_score: float,
        root: Path,
        notes: list[str],
        skipped: Mapping[str, str],
    ) -> None:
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
            text = printable(" / ".join(value.splitlines()))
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
            rows = [
                *trial_text.input_rows(trial),
                ("expected", trial_text.one_line(trial.expected)),
                ("actual", trial_text.one_line(trial.run.stdout)),
                ("path", optimal_path(trial_text.case_at_fault(trial))),
            ]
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
            **dict(zip(("input", "expected", "actual"), _texts(mark.finding), strict=True)),
            "notes": self._tidy(mark.notes + (mark.finding.notes if mark.finding else [])),
        }

    def _tidy(self, notes: list[str]) -> list[str]:
        """With paths as they are among the submissions, since a zip's scratch folder is gone."""
        return [each.replace(f"{self._root}/", "") if self._root.name else each for each in notes]


def _name(mark: Mark) -> str:
    return printable(mark.submission.name).replace("\n", "\\n").replace("\t", "\\t")


def _texts(finding: Finding[File] | None) -> tuple[str | None, ...]:
    if not finding:
        return None, None, None
    trial = finding.trial
    return format_input(trial.input), trial.expected.decode(), trial_text.as_text(trial.run.stdout)
