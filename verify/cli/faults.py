"""Report the faults that `stress` or `shrink` found, as text, JSON, HTML and saved tests."""

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Generic

from verify import cli
from verify.cli import options, output, problems, report
from verify.engine.oracle import Input
from verify.engine.problem import Description, Problem
from verify.engine.trials import Finding, Judge
from verify.formats.write import add_test
from verify.running import sources
from verify.running.languages import language_of
from verify.running.model import Program
from verify.text import columns, printable


def add_arguments(parser: ArgumentParser) -> None:
    add, jobs = parser.add_argument, options.integer(1, 64)
    add("--jobs", type=jobs, metavar="J", help="parallel runs (default: one per core, up to 8)")
    add("--save", type=Path, metavar="DIR", help="add the failing test to DIR as N.in and N.out")
    options.add_html(parser)
    options.add_json(parser)


def require_writable_outputs(args: Namespace, program: Program, tests: Sequence[Path]) -> None:
    """Raise now, and not after a long search, if --save or --html cannot be written."""
    if args.save:
        args.save.mkdir(parents=True, exist_ok=True)
    code = [args.solution, *program.sources.values()] if args.solution else []
    output.require_writable("--html", args.html, code, "the solution")
    output.require_writable("--html", args.html, problems.paths(args).values(), "the problem")
    output.require_writable("--html", args.html, (p for p in tests if p.exists()), "a test")


def replay(args: Namespace, command: str, first: Sequence[str], last: Sequence[str] = ()) -> str:
    """Return the command that repeats this run, with `first` and `last` around shared options."""
    solution = ["--cmd", args.cmd] if args.cmd else [problems.as_word(args.solution)]
    words = ["fxx", command, *solution, *first]
    for flag, value in ("--time-limit", args.time_limit), ("--memory-limit", args.memory_limit):
        words += [flag, str(value)] if value else []
    words += [word for condition in args.bounds or () for word in ("--bounds", condition)]
    words += ["--tests", problems.as_word(args.tests)] if args.tests else []
    words += ["--file-io", args.file_io] if args.file_io else []
    words += ["--python", args.python] if args.python else []
    flags = {"--ignore-unsupported": args.ignore_unsupported}
    flags |= {"--sanitize": args.sanitize, "--32-bit": args.bits32}
    flags |= {"--sandbox": args.sandbox, "--no-sandbox": args.no_sandbox}
    return shlex.join([*words, *(flag for flag, is_set in flags.items() if is_set), *last])


class Report(Generic[Input]):
    def __init__(
        self,
        args: Namespace,
        problem: Problem[Input],
        judge: Judge[Input],
        findings: Sequence[Finding[Input]],
        may_run: bool = True,
    ) -> None:
        """Describe the findings. If `may_run`, run the solution to draw pictures for --html."""
        self._args, self._findings = args, findings
        self._described = [problem.reporter.describe(f.trial, in_full=True) for f in findings]
        draw = self._described[0].pictures if findings and args.html and may_run else None
        self._pictures = draw(judge) if draw else ""

    def emit(
        self,
        title: str,
        effort: str,
        no_fault_lines: Sequence[str],
        notes: Sequence[str],
        replay: str,
        data: Mapping[str, object],
    ) -> int:
        """Print the report, write the files of --save and --html, and return the exit code.

        `effort` ends the heading of a fault, as in "WA (wrong answer), found after 11 tests".
        """
        args, saved = self._args, list[Path]()

        def save() -> None:
            for trial in (finding.trial for finding in self._findings if args.save):
                saved.extend(add_test(args.save, trial.oracle.text(trial.input), trial.expected))

        written = output.attempt(save, f"the input could not be saved in {args.save}")
        lines = [*no_fault_lines, *notes]
        if self._findings:
            lines = self._lines(effort, saved, replay) + (["", *notes] if notes else [])
        if args.html:
            written &= output.attempt(
                lambda: self._write_page(title, lines), f"{args.html} could not be written"
            )
        faults = list(map(_as_json, self._findings, self._described))
        first = faults[0] | {"replay": replay} if faults else {}
        output.emit(args.json, {**data, "notes": notes, "faults": faults, **first}, lines)
        return cli.NOT_DONE if not written else cli.FAULT if faults else cli.NO_FAULT

    def _lines(self, effort: str, saved: list[Path], replay: str) -> list[str]:
        findings, described = self._findings, self._described
        last = [("saved", " ".join(map(str, saved)))] if saved else []
        last.append(("replay", replay))
        if len(findings) == 1:
            (first,), (description,) = findings, described
            heading = f"{report.verdict(first.trial, description.disagreement)}, {effort}"
            rows = description.rows + report.stderr_rows(first.trial) + description.why + last
            return [heading, *_notes(first), "", *columns(rows)]
        lines = [f"{len(findings)} different faults, {effort}"]
        for number, (finding, description) in enumerate(zip(findings, described, strict=True), 1):
            verdict = report.verdict(finding.trial, description.disagreement)
            lines += ["", f"{number}. {verdict}: {description.brief}"]
            lines += [f"   {note}" for note in _notes(finding)]
        return [*lines, "", *columns(last)]

    def _write_page(self, title: str, lines: list[str]) -> None:
        from verify import pages  # Its libraries take a while to load.

        solution = self._args.solution
        source = sources.read(solution) if solution and language_of(solution) else ""
        code = source.rstrip().split("\n") if source else []
        numbered = [f"{number:4}  {line}" for number, line in enumerate(code, 1)]
        texts = {"title": [title], "report": lines, "source": numbered}
        values = {name: printable("\n".join(text)) for name, text in texts.items()}
        page = pages.page("templates/stress.html", pictures=self._pictures, **values)
        self._args.html.write_bytes(page)


def _notes(finding: Finding[Input]) -> list[str]:
    capped = ["Shrinking reached its limit: this is the best so far."] if finding.capped else []
    return finding.trial.causes() + finding.notes + capped


def _as_json(finding: Finding[Input], description: Description[Input]) -> dict[str, object]:
    trial = finding.trial
    return {
        "verdict": trial.verdict.value,
        "notes": _notes(finding),
        **report.texts_json(trial),
        "stderr": report.as_text(trial.run.stderr),
        **report.cost_json(trial.run.cpu_seconds, trial.run.peak_bytes),
        "flaky": finding.flaky,
        "certified_by": description.certified_by,
        "validated": description.validated,
        "format": description.format,
    }
