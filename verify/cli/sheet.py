"""Present the marks of `fxx grade` as text, JSON, CSV, or an HTML page to hand out.

A mark is one submission's result. Submissions that fail alike share a numbered mistake (`group`
in JSON and CSV). A submission is "flagged" if it passes the data but fails a stress test.
"""

import csv
import hashlib
import io
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from posixpath import splitext
from typing import Any

from verify.cli import report
from verify.engine.problem import Reporter
from verify.engine.trials import Trial
from verify.errors import Refused
from verify.formats.scoring import full_score, score
from verify.formats.stored import TestSet
from verify.formats.write import beside
from verify.jobs.grade import UNDECIDED, Mark, groups
from verify.running import sources
from verify.running.languages import language_of
from verify.running.transcripts import abridged_dialogue
from verify.text import (
    OUTPUT_START,
    WIDTH,
    abridged,
    columns,
    counted,
    decoded,
    is_abridged,
    printable,
)

_CSV_TAIL = "time_ms", "memory_kb", "group", "flagged", "input", "expected", "actual", "notes"
# A spreadsheet reads a cell as a formula if it starts with - = + @ or their full-width forms.
_FORMULA = re.compile(r"\s*[-=+@\uff0d\uff1d\uff0b\uff20]")
_NULL_FIELDS = dict.fromkeys(("time_ms", "memory_kb", "input", "expected", "actual", "transcript"))
_MAX_CELL = 500  # The most characters in a CSV cell, except in the column of notes.
_MAX_NOTES = 5000
_FLAG = "passes the data, but fails a stress test"
_NOTE_LINES = 6  # The most lines of one submission's notes in the text report.


class Sheet:
    def __init__(
        self,
        marks: Sequence[Mark],
        reporter: Reporter[Any],
        stored: TestSet,
        root: Path,
        notes: list[str],
        skipped: Mapping[str, str],
    ) -> None:
        self._marks, self._subtasks = marks, () if stored.unscored else stored.subtasks
        self._full_score = None if stored.unscored else full_score(stored.weights())
        # Only all-or-nothing scoring gets a "tests passed" column. A count of 0 leaves it out.
        self._test_count = len(stored.tests) if stored.is_pass_fail else 0
        self._reporter, self._root, self._notes, self._skipped = reporter, root, notes, skipped
        self._groups = groups(marks)
        self._mistake_numbers = {id(m): n for n, group in enumerate(self._groups, 1) for m in group}
        self._stems = Counter(map(_stem, marks))
        self._subtask_names = [f"subtask {n}" for n in range(1, len(self._subtasks) + 1)]
        self._count_heading = ["tests passed"] if self._test_count else []

    def data(self) -> dict[str, object]:
        return {
            "submissions": list(map(self._as_json, self._marks)),
            "full_score": self._full_score,
            "tests": self._test_count or None,
            "subtasks": report.subtasks_json(self._subtasks),
            "notes": self._notes,
            "skipped": report.skipped_json(self._skipped),
        }

    def lines(self) -> list[str]:
        numbers = [f"#{n}" for n in range(1, len(self._subtasks) + 1)]
        headings = ["submission", *self._headings("score", numbers)]
        lines = columns([headings, *map(self._row, self._marks)])
        for heading, body in self._sections():
            lines += ["", heading, *(f"  {line}" for line in body)]
        return [*lines, "", *self._summary()]

    def write_csv(self, path: Path) -> None:
        out = io.StringIO()
        # Quote all text, because some spreadsheets also split cells at semicolons.
        writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
        subtasks = [heading.replace(" ", "_") for heading in self._subtask_names]
        tail = [*_CSV_TAIL, *(heading.replace(" ", "_") for heading in self._count_heading)]
        writer.writerow(["solution", "verdict", "score", *subtasks, *tail])
        for mark in self._marks:
            row = self._as_json(mark)
            if len(str(row["input"])) > _MAX_CELL:
                row["input"] = f"see {_saved_input(mark, path)}"
            cells = [_cell(row[key], _MAX_NOTES if key == "notes" else _MAX_CELL) for key in tail]
            name = _cell(row["name"], _MAX_CELL)
            writer.writerow(
                [name, mark.verdict, mark.score, *self._points_by_subtask(mark), *cells]
            )
        # Without the BOM, Excel reads the file in the system's own encoding.
        path.write_bytes(out.getvalue().encode("utf-8-sig"))

    def write_page(self, path: Path) -> None:
        from verify import pages  # Its libraries take a while to load.

        worths = (full_score([subtask]) for subtask in self._subtasks)
        subtasks = [f"{name} ({n})" for name, n in zip(self._subtask_names, worths, strict=True)]
        score_heading = "score" if self._full_score is None else f"score ({self._full_score})"
        page = pages.page(
            "templates/grade.html",
            title="Marks",
            summary=map(printable, self._summary()),
            headings=self._headings(score_heading, subtasks),
            students=[self._student(mark, path) for mark in self._marks],
        )
        path.write_bytes(page)

    def _headings(self, total: str, subtasks: list[str]) -> list[str]:
        return ["verdict", total, *subtasks, *self._count_heading, "time", "memory", "mistake"]

    def _student(self, mark: Mark, page: Path) -> dict[str, object]:
        """Return one student's section of the page. It is handed out, so it names no classmate."""
        name, *cells = self._row(mark)
        fault, texts, notes = None, {}, [*self._all_notes(mark)]
        if finding := mark.finding:
            trial = finding.trial
            fault, text = report.verdict(trial), trial.oracle.text(trial.input)
            texts["Input"] = _shown(text)
            texts |= _outputs(trial)
            why = self._reporter.describe(trial, in_full=False).why
            notes += (f"A best path: {moves}" for label, moves in why if label == "path")
            if is_abridged(text):
                notes.append(f"The whole input is in {_saved_input(mark, page)}.")
        code = []
        if isinstance(source := mark.submission.source, Path):
            with suppress(OSError, Refused):
                code = printable(sources.read(source).rstrip()).split("\n")
        values = {"name": name, "cells": cells, "fault": fault, "texts": texts, "code": code}
        return values | {"notes": [*map(printable, notes)]}

    def _row(self, mark: Mark) -> list[str]:
        cost = report.cost(*mark.cost) if mark.cost else ("", "")
        mistake = str(self._mistake_numbers.get(id(mark), ""))
        mistake += f" ({_FLAG})" if mark.flagged else ""
        points = ("" if n is None else str(n) for n in (mark.score, *self._points_by_subtask(mark)))
        count = "" if (passed := self._passed(mark)) is None else f"{passed} of {self._test_count}"
        counts = [count for _ in self._count_heading]
        return [self._shown_name(mark), mark.verdict, *points, *counts, *cost, mistake]

    def _passed(self, mark: Mark) -> int | None:
        return len(mark.passed) if self._test_count and mark.verdict != UNDECIDED else None

    def _points_by_subtask(self, mark: Mark) -> list[float | None]:
        return [
            None if mark.score is None else score([subtask], mark.passed, mark.awards)
            for subtask in self._subtasks
        ]

    def _sections(self) -> Iterator[tuple[str, list[str]]]:
        """Yield a heading and a body for each mistake, and for each other submission with notes."""
        for number, group in enumerate(self._groups, 1):
            finding = group[0].finding
            assert finding
            trial, names = finding.trial, ", ".join(map(self._shown_name, group))
            description = self._reporter.describe(trial, in_full=False)
            body = [*textwrap.wrap(names, WIDTH - 2), *columns(description.rows + description.why)]
            if len(group) > 1 and finding.notes:
                body.append(f"In {self._shown_name(group[0])}:")
            about = f"{report.verdict(trial)}, in {counted(len(group), 'submission')}"
            yield f"Mistake {number}, {about}", body + self._tidy(finding.notes)
        for mark in self._marks:
            if mark.notes and not mark.finding:
                lines = "\n".join(self._tidy(mark.notes)).split("\n")
                yield f"{self._shown_name(mark)}: {mark.verdict}", lines[:_NOTE_LINES]

    def _summary(self) -> list[str]:
        scores = [mark.score for mark in self._marks if mark.score is not None]
        decided = sum(mark.verdict != UNDECIDED for mark in self._marks)
        graded = f"Graded {decided} of {counted(len(self._marks), 'submission')}."
        if scores:
            graded += f" Mean score {sum(scores) / len(scores):.1f} of {self._full_score}."
        return [*self._notes, *report.skipped_lines(self._skipped), graded]

    def _as_json(self, mark: Mark) -> dict[str, object]:
        return {
            "solution": mark.submission.name,
            "name": self._name(mark),
            "verdict": mark.verdict,
            "score": mark.score,
            "subtask_scores": self._points_by_subtask(mark),
            "tests_passed": self._passed(mark),
            **_NULL_FIELDS,
            **(report.cost_json(*mark.cost) if mark.cost else {}),
            "group": self._mistake_numbers.get(id(mark)),
            "flagged": mark.flagged,
            **(report.texts_json(mark.finding.trial) if mark.finding else {}),
            "notes": self._all_notes(mark),
        }

    def _all_notes(self, mark: Mark) -> list[str]:
        fault_notes = mark.finding.notes if mark.finding else []
        return self._tidy([*mark.notes, *filter(None, [mark.submission.note]), *fault_notes])

    def _tidy(self, notes: list[str]) -> list[str]:
        """Make paths in the notes relative, since a zip is unpacked in a temporary folder."""
        return [note.replace(f"{self._root}/", "") if self._root.name else note for note in notes]

    def _name(self, mark: Mark) -> str:
        """Return the submission's name, without its extension unless two names would clash."""
        return _stem(mark) if self._stems[_stem(mark)] == 1 else mark.submission.name

    def _shown_name(self, mark: Mark) -> str:
        return printable(self._name(mark)).replace("\n", "\\n").replace("\t", "\\t")


def _stem(mark: Mark) -> str:
    name = mark.submission.name
    return splitext(name)[0] if language_of(Path(name)) else name


def _outputs(trial: Trial[Any]) -> dict[str, str]:
    if dialogue := trial.run.dialogue:
        return {"Dialogue": printable("\n".join(abridged_dialogue(dialogue.transcript)))}
    texts = {} if trial.expected is None else {"Expected output": _shown(decoded(trial.expected))}
    label = "Your output" + " (the start of it)" * (len(trial.run.stdout) >= OUTPUT_START)
    return texts | {label: _shown(decoded(trial.run.stdout))}


def _shown(text: str) -> str:
    return printable("\n".join(abridged(text.rstrip("\n") or "(nothing)")))


def _cell(value: object, limit: int) -> object:
    """Return `value` as one line, cut at `limit`, and escaped if it looks like a formula."""
    if isinstance(value, list):
        value = " ".join(value)
    if not isinstance(value, str):
        return value
    text = printable(" / ".join(value[:limit].splitlines()))
    text += " ... (cut short: see --json)" if len(value) > limit else ""
    return f"'{text}" if _FORMULA.match(text) else text


def _saved_input(mark: Mark, sheet: Path) -> str:
    """Save the failing test in a folder beside the file `sheet`, and return its relative path."""
    assert mark.finding
    trial = mark.finding.trial
    data = trial.oracle.text(trial.input).encode(errors="surrogateescape")
    (folder := beside(sheet.with_suffix(""), ".inputs")).mkdir(exist_ok=True)
    (path := folder / f"{hashlib.sha256(data).hexdigest()[:10]}.in").write_bytes(data)
    if trial.expected is not None:
        path.with_suffix(".out").write_bytes(trial.expected)
    return f"{folder.name}/{path.name}"
