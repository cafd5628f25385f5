"""Describe a failure on the user's problem, as the rows of a report and as a one-line summary."""

import textwrap

from verify import tokens
from verify.custom.inputs import FromEditing, TestInput
from verify.engine.oracle import Lack, NoAnswer, WrongPart
from verify.engine.problem import Description
from verify.engine.trials import OVER_A_LIMIT, Trial
from verify.running.transcripts import abridged_dialogue
from verify.text import (
    OUTPUT_START,
    WIDTH,
    Row,
    abridged,
    around,
    counted,
    decoded,
    is_abridged,
    labelled,
    one_line,
    output_labels,
)

# The columns that a report's longest label takes, including the gap after it.
_LABEL = 24
DRAFT_ADVICE = "check make_input against the statement, and then delete the line `DRAFT = True`"


def length_in_words(count: int, size: int) -> str:
    return f"{counted(count, 'token')} ({counted(size, 'byte')})"


def one_line_summary(test: TestInput, shape: str) -> str:
    if not is_abridged(test.text) and len(test.text) <= WIDTH:
        return " / ".join(test.text.splitlines())
    return f"{counted(test.tokens, 'token')}{f': {shape}' if shape else ''}"


def describe(
    trial: Trial[TestInput],
    answer_source: str,
    editing: FromEditing | None,
    in_full: bool,
    validated: bool,
) -> Description[TestInput]:
    """Describe the failure. `editing` says how its text was shrunk, if that was tried."""
    test, expected, actual = trial.input, trial.expected, trial.run.stdout
    dialogue = trial.run.dialogue
    from_reference = in_full and not (test.is_answer_stored or dialogue)
    expected = None if dialogue else expected
    lines, labels = abridged(test.text), output_labels(answer_source, trial.program.name)
    rows = labelled("input", lines)
    is_summarized = trial.verdict in OVER_A_LIMIT and test.summary and is_abridged(test.text)
    if is_summarized and ":" in test.summary:
        # If a large input gives a TLE or an MLE, its shape says more than an excerpt would.
        lines, rows = [test.summary], labelled("input", textwrap.wrap(test.summary, WIDTH))
        expected = None
    elif expected is not None:
        rows += _output_rows(labels[0], expected, trial.wrong_part)
    elif (
        isinstance(trial.answer, NoAnswer)
        and trial.answer.lack is not Lack.NO_REFERENCE
        and not dialogue
    ):
        rows.append((labels[0], f"(no answer: {trial.answer.lack.value})"))
    if dialogue:
        rows += labelled("dialogue", abridged_dialogue(dialogue.transcript))
    elif not is_summarized or actual:
        rows += _output_rows(labels[1], actual, trial.wrong_part)
    flat = " / ".join(lines)
    brief = f"on {flat[:WIDTH]}{'...' if flat[WIDTH:] else ''}, "
    brief += f"expected {one_line(expected)}, " if expected is not None else ""
    brief += f"actual {one_line(actual)}"
    length = f"the input has {length_in_words(test.tokens, len(test.data))}"
    whole = f"{length}: {'--save or --json' if in_full else '--json'} gives all of it"
    why = [("abridged", whole)] if is_abridged(test.text) else []
    reduction = editing.reduction if editing else None
    is_disagreement = from_reference and trial.expected is not None
    return Description(
        rows,
        brief,
        why + (_editing_rows(test, editing, validated) if editing and in_full else []),
        labels=labels,
        disagreement="the solution and the reference disagree" if is_disagreement else None,
        validated=validated,
        format=str(reduction.wording) if reduction and reduction.is_possible else None,
    )


def _editing_rows(test: TestInput, editing: FromEditing, validated: bool) -> list[Row]:
    reduction, legal = editing.reduction, "the validator accepts it"
    if not validated:
        advice = "make sure that this input meets the statement's constraints"
        legal = f"not checked: {advice}, or give a --validator"
        if names := " and ".join(reduction.exceeded(test.text)):
            legal += f". Some values are over {names}, which never happens in the known tests"
    others = f"this test and {counted(reduction.samples, 'other')}"
    basis = others if reduction.samples else "this test alone: pass samples with --tests"
    rows = {"cut from": editing.start} if test.is_edited else {}
    if reduction.is_possible:
        rows |= {"format": str(reduction.wording), "inferred from": basis}
    rows["legal"] = legal
    wrapped = (labelled(label, textwrap.wrap(text, WIDTH - _LABEL)) for label, text in rows.items())
    return [row for lines in wrapped for row in lines]


def _output_rows(label: str, output: bytes, wrong: WrongPart | None) -> list[Row]:
    """Show an output. If it is long, show the part around the first wrong token."""
    at = tokens.offset(output, wrong.number - 1) if wrong and wrong.number else None
    if len(output) == OUTPUT_START and at in (None, len(output)):  # `grade` keeps only the start.
        return [(label, one_line(output))]
    if not (wrong and output.strip()) or at is None:
        return labelled(label, abridged(decoded(output).rstrip() or "(nothing)"))
    at = min(len(output), at + tokens.shared_length(wrong.expected, wrong.actual))
    return labelled(label, around(decoded(output), len(decoded(output[:at]))))
