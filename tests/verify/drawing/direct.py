"""Search and shrink in this process, where a predicate on the text stands for a solution."""

from contextlib import suppress
from itertools import islice

from verify.drawing.inputs import CORE, InputGenerator
from verify.drawing.shrinking import Shrinking
from verify.engine.problem import OutOfEffort


def maker_of(make_input):
    return InputGenerator(lambda function, *args: function(make_input, *args))


def numbers(text):
    return list(map(int, text.split()))


def rows(text):
    return [numbers(line) for line in text.splitlines()]


def shrunk(maker, start, fails):
    shrinking, runs = Shrinking(maker, start), 0
    with suppress(OutOfEffort):
        for attempt in shrinking.attempts():
            for each in attempt:
                runs += 1
                if fails(each.text):
                    shrinking.best = each
                    break
    return shrinking.best.text, runs


def smallest(make_input, fails, seed=0):
    maker = maker_of(make_input)
    found = next(drawn for _, drawn in islice(maker.search(seed), CORE) if fails(drawn.text))
    return shrunk(maker, found, fails)[0]
