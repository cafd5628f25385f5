"""Search and shrink inside the test process. A predicate on the text replaces the solution."""

from contextlib import suppress
from itertools import islice

from verify.budgets import Budgets
from verify.drawing.inputs import InputGenerator
from verify.drawing.shrinking import Shrinking
from verify.engine.shrink import OutOfBudget


def generator_of(make_input):
    def call(function, *args):
        return function(make_input, *args)

    return InputGenerator(call, lambda f, chunks: (call(f, *args) for c in chunks for args in c))


def numbers(text):
    return list(map(int, text.split()))


def rows(text):
    return [numbers(line) for line in text.splitlines()]


def shrunk(generator, start, fails):
    shrinking, runs = Shrinking(generator, start), []

    def attempt(candidates):
        return next((drawn for drawn in candidates if runs.append(1) or fails(drawn.text)), None)

    with suppress(OutOfBudget):
        shrinking.run(attempt)
    return shrinking.best.text, len(runs)


def smallest(make_input, fails, seed=0):
    generator = generator_of(make_input)
    found = next(
        drawn for drawn in islice(generator.search(seed), Budgets.drawn_tests) if fails(drawn.text)
    )
    return shrunk(generator, found, fails)[0]
