"""Report the faults that `stress` or `shrink` found, as text, JSON, HTML and saved tests."""

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Generic

from verify import cli
from verify.cli import options, output, problem_options, problems, report
from verify.engine.oracle import Input
from verify.engine.problem import Description, Problem
from verify.engine.trials import Finding, Judge
from verify.formats.write import add_test
from verify.running import sources
from verify.running.languages import language_of
from verify.running.model import Program
from verify.running.transcripts import abridged_dialogue
from verify.running.verdicts import Verdict
from verify.text import Row, abridged, columns, is_abridged, labelled, one_line, printable

_PREVIEW_LINES = 12
_ANSWERING = dict.fromkeys(("generator", "reference"))  # The options that --plain excludes.
_NOT_REPEATED = dict.fromkeys(("tests", "bounds"), ())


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
    output.require_writable("--html", args.html, problem_options.files(args), "the problem")
    output.require_writable("--html", args.html, (p for p in tests if p.exists()), "a test")


def replay(args: Namespace, command: str, first: Sequence[str], last: Sequence[str] = ()) -> str:
    """Return the command that repeats this run, with `first` and `last` around shared options."""
    solution = ["--cmd", args.cmd] if args.cmd else [problems.as_word(args.solution)]
    words = ["fxx", command, *solution, *first]
    for flag, value in ("--time-limit", args.time_limit), ("--memory-limit", args.memory_limit):
        words += [flag, str(value)] if value else []
    words += [word for condition in args.bounds or () for word in ("--bounds", condition)]
    typed = (path for path in args.tests if path != vars(args).get("found_samples"))
    words += [word for path in typed for word in ("--tests", problems.as_word(path))]
    words += ["--file-io", args.file_io] if args.file_io else []
    words += ["--python", args.python] if args.python else []
    flags = {"--ignore-unsupported": args.ignore_unsupported}
    flags |= {"--sanitize": args.sanitize, "--32-bit": args.bits32}
    flags |= {"--sandbox": args.sandbox, "--no-sandbox": args.no_sandbox}
    return shlex.join([*words, *(flag for flag, is_set in flags.items() if is_set), *last])


def _check_command(args: Namespace, has_answers: bool, package: Path | None) -> str:
    """Return the command that runs the solution on the tests that --save has written."""
    folder, command = problems.as_word(args.save), "judge" if has_answers else "shrink"
    words = problems.replay_words(Namespace(**vars(args) | {"generator": None}))
    if package:  # Unlike `judge`, `shrink` can take its rules from other tests than those it runs.
        command, words = "shrink", [*words, "--tests", problems.as_word(package)]
    elif not args.problem and problems.is_custom(args, [vars(args).get("data")], (), True):
        words = [*problems.replay_words(Namespace(**vars(args) | _ANSWERING)), "--plain"]
    elif args.problem:
        command = "judge"
    return replay(Namespace(**vars(args) | _NOT_REPEATED), command, [folder, *words])


def preview(best: Finding[Input]) -> list[str]:
    """Return the lines that show a failure while it is being shrunk."""
    trial = best.trial
    rows = labelled("input", abridged(trial.oracle.text(trial.input))[:_PREVIEW_LINES])
    if dialogue := trial.run.dialogue:
        rows += labelled("dialogue", abridged_dialogue(dialogue.transcript)[-_PREVIEW_LINES:])
    else:
        rows += [] if trial.expected is None else [("expected", one_line(trial.expected))]
        rows.append(("actual", one_line(trial.run.stdout)))
    return [
        f"{trial.verdict.value} on this input. Ctrl-C stops shrinking.",
        *columns(rows),
    ]


class Report(Generic[Input]):
    def __init__(
        self,
        args: Namespace,
        problem: Problem[Input],
        judge: Judge[Input],
        findings: Sequence[Finding[Input]],
        may_run: bool,
        package: Path | None,
    ) -> None:
        """Describe the findings. If `may_run`, run the solution to draw pictures for --html.

        `package` is the path of the tests whose settings were used, if any.
        """
        has_answers = all(finding.trial.expected is not None for finding in findings)
        self._check = _check_command(args, has_answers, package) if args.save and findings else ""
        self._args, self._findings = args, findings
        self._problem, self._pictures = problem, ""
        describe = partial(problem.reporter.describe, in_full=True)
        try:
            self._described = [describe(finding.trial) for finding in findings]
            if findings and args.html and may_run and (draw := self._described[0].pictures):
                self._pictures = draw(judge)
        except KeyboardInterrupt:  # Ctrl-C must not lose the fault, so only the pictures go.
            self._described = [describe(finding.trial) for finding in findings]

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
        is_certain = any(not description.doubt for description in self._described)

        def save() -> None:
            for finding, description in zip(self._findings, self._described, strict=True):
                if description.doubt:  # A test that may be illegal could fail a right solution.
                    continue
                # A generator's input is known to be legal only as the generator printed it.
                is_unsure = vars(args).get("generator") and not description.validated
                trial = finding.original if finding.original and is_unsure else finding.trial
                saved.extend(add_test(args.save, trial.oracle.text(trial.input), trial.expected))

        written = not args.save or output.attempt(
            save, f"the input could not be saved in {args.save}"
        )
        lines = [*no_fault_lines, *notes]
        if self._findings:
            lines = self._lines(effort, saved, replay) + (["", *notes] if notes else [])
        if args.html:
            written &= output.attempt(
                lambda: self._write_page(title, lines), f"{args.html} could not be written"
            )
        faults = list(map(_as_json, self._findings, self._described))
        first = faults[0] | {"replay": replay} if faults else {}
        output.emit(
            args.json,
            {**data, "notes": notes, "report_notes": notes, "faults": faults, **first},
            lines,
        )
        if not written:
            return cli.NOT_DONE
        if not faults:
            return cli.NO_FAULT
        return cli.FAULT if is_certain else cli.UNDECIDED

    def _lines(self, effort: str, saved: list[Path], replay: str) -> list[str]:
        findings, described = self._findings, self._described
        last = [("saved", shlex.join(map(str, saved)))] if saved else []
        last += [("check a fix", self._check)] if saved else []
        last.append(("replay", replay))
        if len(findings) == 1:
            (first,), (description,) = findings, described
            heading = f"{_verdict(first, description)}, {effort}"
            rows = description.rows + report.stderr_rows(first.trial)
            rows += report.warning_rows(first.trial.program) + description.why
            rows += self._original_rows(first, description) + last
            return [heading, *_notes(first, description), "", *columns(rows)]
        lines = [f"{len(findings)} different faults, {effort}"]
        for number, (finding, description) in enumerate(zip(findings, described, strict=True), 1):
            verdict = _verdict(finding, description)
            lines += ["", f"{number}. {verdict}: {description.brief}"]
            lines += [f"   {note}" for note in _notes(finding, description)]
        return [*lines, "", *columns(last)]

    def _original_rows(self, finding: Finding[Input], description: Description[Input]) -> list[Row]:
        """Show the wrong case of a long test, or the input as it was before its text was edited."""
        trial, case = finding.original or finding.trial, finding.wrong_case
        is_long = is_abridged(trial.oracle.text(trial.input))
        if not (finding.original or (case and is_long)):
            return []
        original = self._problem.reporter.describe(trial, in_full=False)
        if case:
            name = "original case" if finding.original else "case"
            return [("", ""), *report.case_rows(case, original.labels, name), ("", "")]
        if description.validated or "generator" not in self._args:
            return []
        (_, first_line), *rest = original.rows
        return [("", ""), ("original input", first_line), *rest, ("", "")]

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


def _verdict(finding: Finding[Input], description: Description[Input]) -> str:
    if description.doubt:
        return f"UNDECIDED ({finding.trial.verdict.value} on an input that may be illegal)"
    return report.verdict(finding.trial, description.disagreement)


def _notes(finding: Finding[Input], description: Description[Input]) -> list[str]:
    capped = ["Shrinking reached its limit: this is the best so far."] if finding.capped else []
    subject = "In the original test, it" if finding.original else "It"
    case = [report.case_note(finding.wrong_case, subject)] if finding.wrong_case else []
    return (
        finding.trial.causes()
        + case
        + finding.notes
        + capped
        + [*filter(None, [description.doubt])]
    )


def _as_json(finding: Finding[Input], description: Description[Input]) -> dict[str, object]:
    trial = finding.trial
    return {
        "verdict": (Verdict.UNDECIDED if description.doubt else trial.verdict).value,
        "notes": _notes(finding, description),
        **report.texts_json(trial),
        "stderr": report.as_text(trial.run.stderr),
        **report.cost_json(trial.run.cpu_seconds, trial.run.peak_bytes),
        "original": finding.original and report.texts_json(finding.original),
        "wrong_case": report.case_json(finding.wrong_case),
        "warnings": trial.program.warnings,
        "flaky": finding.flaky,
        "certified_by": description.certified_by,
        "validated": description.validated,
        "format": description.format,
    }
