"""A failure on the user's problem, in words."""

import textwrap

from verify.custom.inputs import FromEditing, TestInput
from verify.engine.oracle import Lack, NoAnswer
from verify.engine.problem import Description
from verify.engine.trials import OVER_A_LIMIT, Trial
from verify.text import (
    OUTPUT_START,
    WIDTH,
    Row,
    abridged,
    counted,
    decoded,
    is_abridged,
    labelled,
    one_line,
)

# The width of the longest label and its gap.
_LABEL = 21


def length_in_words(tokens: int, size: int) -> str:
    return f"{counted(tokens, 'token')} ({counted(size, 'byte')})"


def in_a_line(given: TestInput, shape: str) -> str:
    if not is_abridged(given.text) and len(given.text) <= WIDTH:
        return " / ".join(given.text.splitlines())
    return f"{counted(given.tokens, 'token')}{f': {shape}' if shape else ''}"


def describe(
    trial: Trial[TestInput], editing: FromEditing | None, in_full: bool, validated: bool
) -> Description[TestInput]:
    given, expected, actual = trial.input, trial.expected, trial.run.stdout
    is_references = in_full and not given.is_answer_stored
    lines, says = abridged(given.text), "the reference gives" if is_references else "expected"
    rows = labelled("input", lines)
    if trial.verdict in OVER_A_LIMIT and given.summary and is_abridged(given.text):
        # Neither its first numbers nor an answer would tell anything.
        lines, rows = [given.summary], labelled("input", textwrap.wrap(given.summary, WIDTH))
        expected = None
    elif expected is not None:
        rows += _output_rows(says, expected)
    elif isinstance(trial.answer, NoAnswer) and trial.answer.lack is not Lack.NO_REFERENCE:
        rows.append((says, f"(no answer: {trial.answer.lack.value})"))
    if lines != [given.summary] or trial.verdict not in OVER_A_LIMIT or actual:
        rows += _output_rows("it prints" if in_full else "actual", actual)
    flat = " / ".join(lines)
    brief = f"on {flat[:WIDTH]}{'...' if flat[WIDTH:] else ''}, it prints {one_line(actual)}"
    if expected is not None:
        brief += f", and the reference gives {one_line(expected)}"
    length = f"the input has {length_in_words(given.tokens, len(given.data))}"
    whole = f"{length}: {'--save and --json have' if in_full else '--json has'} it whole"
    why = [("abridged", whole)] if is_abridged(given.text) else []
    reduction = editing.reduction if editing else None
    is_disagreement = is_references and trial.expected is not None
    return Description(
        rows,
        brief,
        why + (_editing_rows(given, editing, validated) if editing and in_full else []),
        disagreement="it and the reference disagree" if is_disagreement else None,
        validated=validated,
        format=str(reduction.wording) if reduction and reduction.is_possible else None,
    )


def _editing_rows(given: TestInput, editing: FromEditing, validated: bool) -> list[Row]:
    reduction, legal = editing.reduction, "the validator accepts it"
    if not validated:
        legal = "legality was not checked: hold it against the statement, or give a --validator"
        if names := " and ".join(reduction.exceeded(given.text)):
            legal += f". Some values are over {names}, which they are not in the tests"
    others = f"this test and {counted(reduction.samples, 'other')}"
    basis = others if reduction.samples else "this test alone: samples in --tests make it surer"
    rows = {"cut from": editing.start} if given.is_edited else {}
    if reduction.is_possible:
        rows |= {"format": str(reduction.wording), "inferred from": basis}
    rows["legal"] = legal
    wrapped = (labelled(label, textwrap.wrap(text, WIDTH - _LABEL)) for label, text in rows.items())
    return [row for each in wrapped for row in each]


def _output_rows(label: str, output: bytes) -> list[Row]:
    if len(output) >= OUTPUT_START:  # `grade` keeps no more.
        return [(label, one_line(output))]
    return labelled(label, abridged(decoded(output).rstrip() or "(nothing)"))
