"""Draft a problem file from what is known about a problem, and make small inputs with it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from verify.drafting import prose
from verify.drafting.block import read_block
from verify.drafting.claims import Claim, claims
from verify.drafting.facts import ConstraintReader
from verify.drafting.inferred import infer_shape
from verify.drafting.layout import InputFact, Shape, observe
from verify.drafting.source import SourceWriter
from verify.drafting.statement import ProblemText
from verify.drawing import profiles
from verify.drawing.choices import Overrun, Rejected
from verify.drawing.dependencies import Probe
from verify.drawing.draw import Draw
from verify.drawing.inputs import InputGenerator
from verify.text import printable

_HEAD = '''"""Drafted by `fxx new`. Check make_input against the statement."""

DRAFT = True  # Delete this line once make_input makes only legal inputs.
'''
_RETURN = 'return "".join(" ".join(map(str, line)) + "\\n" for line in lines)'
_SKELETON = ['raise NotImplementedError("write make_input, with draw.integer(1, 100) and so on")']
_INTERACT = """
def interact(input, solution):
    # Use solution.read_int(), read_token(), read_line() and print(...).
    raise NotImplementedError("write interact")
"""
_TRIES = '''
def tries(draw):
    """Allow 100 tries at a row, and then give up on this input."""
    yield from range(100)
    draw.assume(False)
'''
_FAILURES = (
    *(ValueError, ArithmeticError, LookupError, NameError, TypeError, AttributeError),
    *(RecursionError, Overrun),
)
# An exact count, an exact or limited sum, or an order between neighbours.
_RARELY_TRUE = re.compile(r"count\(.{3,4}\) [<=]|sum\(\w+\) [<=]|^i == .* [<>]")
_MAX_DRAWS = 20_000
# What a browser's copy leaves of 10^4 to 10^18, 2^30 and similar powers.
_FLATTENED = re.compile(r"(?<![\d^])(?:(10)([3-9]|1[0-8])|(2)(3[012]|6[034]))(?!\d)")


@dataclass(frozen=True)
class Draft:
    source: str
    todos: Sequence[str]
    # Small inputs from `make_input`. A skeleton has none.
    examples: Sequence[str] = ()


def draft(problem: ProblemText) -> Draft:
    constraints = claims(problem)
    quotes = dict.fromkeys(claim.sentence for claim in constraints)
    if problem.is_interactive:
        return _file(problem, _SKELETON, ["This problem is interactive.", *quotes])
    try:
        shape, todos = _shape(problem, [sample.input for sample in problem.samples])
        with suppress(*_FAILURES):
            return _drafted(problem, shape, constraints, todos, has_conditions=True)
        # The conditions may have rejected every input.
        return _drafted(problem, shape, constraints, todos, has_conditions=False)
    except _FAILURES as why:
        reason = f"fxx could not draft make_input: {str(why) or 'its inputs are too large'}."
        return _file(problem, _SKELETON, [reason, *quotes])


def _shape(problem: ProblemText, samples: Sequence[str]) -> tuple[Shape, list[str]]:
    for read in (read_block, prose.read_prose):
        with suppress(ValueError):
            observe(shape := read(problem.input, problem.story), samples)
            return shape, [] if samples else ["No sample was found to check the format against."]
    shape = infer_shape(samples, prose.names(problem.input))
    return shape, ["The format was inferred from the samples. Check it, and the names."]


def _drafted(
    problem: ProblemText,
    shape: Shape,
    constraints: list[Claim],
    todos: list[str],
    has_conditions: bool,
) -> Draft:
    observed, todos = observe(shape, [sample.input for sample in problem.samples]), list(todos)
    reader, facts, unread = ConstraintReader(shape, observed), list[InputFact](), set()
    for claim in constraints:
        text = _FLATTENED.sub(r"\1\3^\2\4", claim.text) if problem.is_pasted else claim.text
        if text != claim.text:
            todos.append(f'"{claim.text}" may have lost an exponent. It was read as "{text}".')
        found, is_understood = reader.read(text, claim.sentence)
        facts += found
        if not is_understood or (claim.is_rule and not found):
            unread.add(claim.sentence)
    writer = SourceWriter([f for f in facts if has_conditions or f.kind != "condition"], observed)
    body = list(writer.write(shape))
    unread |= {fact.origin for fact in facts if fact not in writer.ranges.used}
    todos += [f"The draft may break this rule: {constraint}" for constraint in sorted(unread)]
    rare = {f.origin for f in facts if f.kind == "condition" and _RARELY_TRUE.search(f.terms[0])}
    todos += [
        f"Large inputs will rarely pass: {constraint}" for constraint in sorted(rare - unread)
    ]
    if guessed := sorted(writer.ranges.guessed):
        todos.append(f"Guessed from the samples: the range of {', '.join(guessed)}.")
    source = _file(problem, ["lines = []", *map(_polished, body), _RETURN], todos).source
    return Draft(source, todos, _examples(source))


def _polished(code: str) -> str:
    """Replace the names that only facts use, `len_S` and `A_row`, with `len(S)` and `A`."""
    code = re.sub(r"\blen_(\w+)", r"len(\1)", code)
    return re.sub(r"(?<=\w)_row\b", "", code).replace(" ** ", "**")


def _file(problem: ProblemText, body: Sequence[str], todos: Sequence[str]) -> Draft:
    lines = [_HEAD + 'REFERENCE = "brute.py"' * (not problem.is_interactive)]
    lines += [f"{name} = {setting}" for name, setting in problem.settings]
    # With no line break or control character left, the statement's text cannot leave its comment.
    lines += ["", *(f"# TODO: {printable(' '.join(todo.split()))}" for todo in todos)] * bool(todos)
    lines += ["", "", "def make_input(draw):", *(f"    {line}" for line in body), ""]
    lines += [_TRIES] * any("in tries(draw)" in line for line in body)
    return Draft("\n".join(lines + [_INTERACT] * problem.is_interactive), todos)


def _examples(source: str) -> list[str]:
    """Run the draft. Its code holds only checked names, formulas and quoted letters."""
    namespace: dict[str, Any] = {}
    exec(source, namespace)
    make_input = namespace["make_input"]
    small_values = Probe(((), ()), seed=0)
    small_values.limit = _MAX_DRAWS
    with suppress(Rejected):  # Raise Overrun now if even small values give a large input.
        make_input(Draw(small_values))
    inputs = InputGenerator(lambda f, *args: f(make_input, *args), lambda *_: iter(()))
    return [inputs.sample(profiles.uniform(level, 20), level).text for level in (3, 4, 6)]
