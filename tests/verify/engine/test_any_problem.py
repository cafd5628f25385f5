"""Check that the engine and the jobs work for a toy problem: find a word's highest letter."""

import random
from contextlib import nullcontext
from dataclasses import replace

import pytest

from verify.budgets import Budgets
from verify.engine.oracle import Mismatch, Oracle
from verify.engine.problem import KnownSolution, Reporter, Rules, Subproblem
from verify.engine.runner import SearchOptions
from verify.engine.search import stress
from verify.engine.selection import Selection
from verify.engine.stored import Flaw, LoadedTest, Validation
from verify.engine.tally import Search
from verify.formats import package
from verify.formats.catalogue import LAYOUTS
from verify.formats.read import read_tests
from verify.formats.statement import Statement
from verify.formats.write import Target
from verify.jobs.audit import Auditor
from verify.jobs.generate import Request, generate
from verify.jobs.grade import Exam, mark_all
from verify.jobs.submissions import Submission
from verify.running.build import from_file
from verify.running.model import MIB, DefaultLimits, Limits
from verify.running.pool import Pool
from verify.running.recipe import BuildOptions
from verify.running.threads import silent
from verify.running.verdicts import Verdict

SKIPS_THE_LAST = "word.index(max(word[:-1] or word))"


class HighestLetter(Oracle, Reporter):
    """The problem, which is also its own oracle, reader and reporter. Subtasks bound the length."""

    budgets, building, screening = Budgets(), BuildOptions(), None
    limits = DefaultLimits(*[Limits(5, 64 * MIB)] * 2)

    def __init__(self, length=4, subtasks=(), solutions=()):
        self.length, self.subtasks, self.solutions = length, subtasks, solutions
        self.oracle = self.reader = self.reporter = self

    @property
    def rules(self):
        parts = [Subproblem(f"n<={n}", HighestLetter(n, (), self.solutions)) for n in self.subtasks]
        return Rules(parts, "", [f"n = {self.length}"], self.solutions)

    def text(self, word):
        return f"{word}\n"

    def expected(self, word):
        return b"%d\n" % word.index(max(word))

    def compare(self, word, expected, actual):
        letter = word[int(actual) % len(word)]
        return None if letter == max(word) else Mismatch([f"{letter} is not the highest letter."])

    def read(self, test):
        return LoadedTest(test.input.data.decode().strip(), None)

    def validate(self, test, thoroughly):
        if len(word := test.input.data.decode().strip()) > self.length:
            return Validation(Flaw(test.input.name, 1, "too long"))
        return Validation(word, extremes=[f"n = {len(word)}"])

    def search(self, seed, effort):
        draw = random.Random(seed)
        words = ("".join(draw.choices("abcdefgh", k=self.length)) for _ in range(12))
        return Search(12, words, lambda word, _: [("", word)])

    def stages(self, runner):
        return runner.run_tests(99)

    def shrink(self, judge, failure, shrinker):
        word = failure.input
        while word:
            cuts = [(word[:i], word[i], word[i + 1 :]) for i in range(len(word))]
            shorter = (a + b for a, _, b in cuts if a + b)
            lower = (a + new + b for a, old, b in cuts for new in "abcdefg" if new < old)
            word = shrinker.attempt(shorter) or shrinker.attempt(lower)

    def explain(self, judge, findings):
        return findings

    def choose_tests(self, seed, count, room, progress):
        def packaged(parts):
            tests = [
                [package.TestTexts(f"{w}\n", self.expected(w).decode()) for _, w in p]
                for p in parts
            ]
            scored = [package.TestGroup(group, 50) for group in tests]
            return package.Package(
                "letters", "", "", self.limits.usual, Statement([], []), {}, {}, scored, "n"
            )

        return Selection([[("", "a")], [("", "ba")]], packaged, lambda *_: ("", 0), [])

    def for_thread(self):
        return nullcontext(self)


@pytest.fixture
def solution(save):
    return lambda answer: save("a.py", f"word = input()\nprint({answer})")


def stressed(source):
    program = replace(from_file(source, HighestLetter.limits.usual), start_cost=1)
    with Pool() as pool:
        return stress(HighestLetter(), pool, [program], SearchOptions(600))


def test_a_fault_is_found_and_shrunk(solution):
    finding = stressed(solution(SKIPS_THE_LAST)).finding
    assert (finding.trial.verdict, finding.trial.input) == (Verdict.WA, "ab")
    assert finding.trial.causes() == ["a is not the highest letter."]


def test_another_right_answer_passes_and_the_inputs_may_run_out(solution):
    result = stressed(solution("word.rindex(max(word))"))
    assert (result.finding, result.tests, result.cases) == (None, 12, 12)


@pytest.mark.slow
def test_its_subtasks_are_generated_and_audited(solution, tmp_path):
    wrong, data = solution(SKIPS_THE_LAST), tmp_path / "data"
    letters = HighestLetter(4, (1, 4), [KnownSolution(wrong, "known", "skips the last letter")])
    made = generate(
        letters, Target(data, LAYOUTS["flat"], False, False), Request(0, None, [wrong]), silent
    )
    assert [[word for _, word in part] for part in made.parts] == [["a"], ["ba", "ab"]]
    assert made.scores == {"known": 50}
    (data / "1.in").write_text("aa\n")
    (data / "3.in").write_text("aa\n")
    result = Auditor(
        letters, read_tests(data, lambda *_: None), letters.limits, True, silent
    ).audit([])
    assert (result.invalid, result.bounds_missed) == ([Flaw("1.in", 1, "too long")], ["n = 4"])
    assert [(g.survives, g.subtask, g.counterexample.input) for g in result.grades] == [
        (True, 2, "ab\n")
    ]


@pytest.mark.slow
def test_a_class_is_marked(solution, save):
    save("data/1.in", "ba\n")
    found = read_tests(save("data/2.in", "abc\n").parent, lambda *_: None)
    exam = Exam(HighestLetter(), found.tests, found.weights(), HighestLetter.limits)
    (mark,) = mark_all([Submission("a", solution(SKIPS_THE_LAST))], exam, silent)
    assert (mark.verdict, mark.score, mark.finding.trial.input) == ("WA", 50, "ab")
