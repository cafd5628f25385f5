"""Test the parsing of conditions such as `X<=1000`, and that generated cases obey the bounds."""

from itertools import islice

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from reference.problem import Case, is_solvable
from verify.engine.shrink import Shrinker
from verify.engine.tally import Effort
from verify.errors import Refused
from verify.hdu5945.batches import within
from verify.hdu5945.bounds import STATEMENT, Bounds, condition_of, parse_condition
from verify.hdu5945.game import Game
from verify.hdu5945.sampling import rounds
from verify.hdu5945.selection import plan
from verify.hdu5945.shrinking import CaseShrinker

CONDITIONS = [
    "X<=1000,t<=10",
    "k=1",
    "t=0",
    "t=0,k=1",
    "X=1,k=1,t=0,T=1",
    "X<=1e18,k<=1e18,t<=1e18",
    "1e9<=X<=1e12,k>=7,t>=100,T<=3",
    "t=0,X>=1000,k<=9,T=50",
]


def is_legal(test, bounds):
    within = all(x in bounds.x and k in bounds.k and t in bounds.t for x, k, t in test)
    return within and len(test) in bounds.cases and all(map(is_solvable, test))


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("", ""),
        (" x ≤ 1e3 , 10>=t, ", "X<=1000,t<=10"),
        ("X<2.5e3,X<=10^4,T==1", "X<=2499,T=1"),
        ("1<K<=5 * 10**5,t>=0,X>=0", "k>=2,k<=500000"),
        ("X=1_000_000_000_000_000_000", "X=1000000000000000000"),
    ],
)
def test_a_condition_is_parsed_and_formatted(text, plain):
    assert condition_of(parse_condition(text)) == plain
    assert parse_condition(plain) == parse_condition(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("X<1", "X would be at least 1 and at most 0"),
        ("X>=2e6", "at most 1000000"),
        ("t=0,k=2,X=7", "power of k"),
        ("t=0,k=1,X>1", "power of k"),
        ("X<=1e19", "over the limit"),
        ("T<=1e5", "over the limit"),
        *((text, "not a condition") for text in ["X", "X<=k", "n<5", "X<=1.5", "X!=3", "t<=-1"]),
        ("X<=__import__('os').getpid()", "not a condition"),
        ("X<=9^9^9", "not a condition"),
    ],
)
def test_refused_conditions(text, cause):
    with pytest.raises(Refused, match=cause):
        parse_condition(text)


spans = st.tuples(st.integers(1, 40), st.integers(0, 12)).map(lambda p: range(p[0], sum(p) + 1))


@given(spans, spans)
def test_a_condition_is_refused_only_if_no_case_meets_it(x, k):
    exists = any(is_solvable(Case(a, b, 0)) for a in x for b in k)
    assert bool(Bounds(x, k, range(1)).powers()) == exists


@given(spans, spans, st.integers(0, 2), st.tuples(*[st.integers(1, 99)] * 2, st.integers(0, 3)))
def test_any_case_can_be_fitted(x, k, max_t, case):
    bounds = Bounds(x, k, range(max_t + 1))
    assume(max_t or bounds.powers())
    assert is_legal([bounds.fit(Case(*case))], bounds)


@pytest.mark.parametrize("condition", CONDITIONS)
@pytest.mark.slow
def test_every_test_that_is_searched_or_shrunk_is_within_the_bounds(condition):
    bounds = parse_condition(condition)
    game = Game(bounds)
    search = game.search(0, Effort.FULL)
    tests = list(islice(search.inputs, search.minimum))
    for start in tests[8], tests[-1]:
        shrinker = Shrinker(lambda tried: (bool(tests.append(test)) for test in tried), 3000)
        shrinker.run(lambda running, start=start: CaseShrinker(running, bounds, None).shrink(start))
    for batch in within(next(rounds(0, [77, 10**6], 0)), bounds):
        while batch.legal() is None:
            batch = batch.parts()[-1]
        tests += [batch.legal(), *batch.alone()]
    assert [test for test in tests if not is_legal(test, bounds)] == []
    assert not is_legal((Case(10**6 + 1, 1, 1),), STATEMENT)


@pytest.mark.parametrize("condition", ["X<=1000,t<=10", "X<=1e18,k<=1e9", "T<=500"])
@pytest.mark.slow
def test_data_reaches_its_bounds(condition):
    bounds = parse_condition(condition)
    tests = [planned.file for planned in plan(0, 10, bounds)]
    tops = [max(case[column] for test in tests for case in test) for column in range(3)]
    assert [*tops, max(map(len, tests))] == [span[-1] for span in bounds.by_name().values()]
