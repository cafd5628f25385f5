"""A second problem through the same search and shrinker: where is a word's highest letter?"""

import random
from dataclasses import replace

import pytest

from verify.engine.problem import Pass, Problem
from verify.engine.search import stress
from verify.engine.trials import Judge
from verify.running.build import from_file
from verify.running.model import MIB, Limits
from verify.running.pool import Pool
from verify.running.verdicts import Verdict


class HighestLetter(Problem):
    def core(self):
        return 12

    def inputs(self, seed):
        draw = random.Random(seed)
        for _ in range(12):
            yield "random", "".join(draw.choices("abcdefgh", k=4))

    def simpler(self, word):
        places = range(len(word))
        yield Pass(word[:i] + word[i + 1 :] for i in places if len(word) > 1)
        yield Pass(word[:i] + c + word[i + 1 :] for i in places for c in "abcdefg" if c < word[i])

    def text(self, word):
        return f"{word}\n"

    def cases(self, word):
        return 1

    def expected(self, word):
        return b"%d\n" % word.index(max(word))

    def accepts(self, word, expected, actual):
        return actual in [b"%d\n" % i for i, c in enumerate(word) if c == max(word)]

    def explain_output(self, word, expected, actual):
        return [f"{word[int(actual)]} is not the highest letter."]

    def explain_input(self, word, passes):
        return ["It passes backwards."] if passes([word[::-1]]) else []


@pytest.fixture
def stressed(save):
    def run(answer):
        source = save("a.py", f"word = input()\nprint({answer})")
        program = replace(from_file(source, Limits(5, 64 * MIB)), start_cost=1)
        with Pool() as pool:
            return stress(Judge(HighestLetter(), pool), [program], seconds=600)

    return run


def test_a_fault_is_found_shrunk_and_explained(stressed):
    found = stressed("word.index(max(word[:-1] or word))").finding
    assert (found.trial.verdict, found.trial.input) == (Verdict.WA, "ab")
    assert found.trial.causes() == ["a is not the highest letter."]
    assert found.notes == ["It passes backwards."]


def test_another_right_answer_passes_and_the_inputs_may_run_out(stressed):
    result = stressed("word.rindex(max(word))")
    assert (result.finding, result.files, result.cases) == (None, 12, 12)
