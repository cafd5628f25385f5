"""Test the batches of cases: their text and answers, the enumeration, and the random batches."""

from itertools import islice, pairwise, product

import numpy as np
import pytest

from reference.judge_format import format_input
from reference.problem import MAX_VALUE, Case, is_legal
from tests.programs import GAME
from verify.hdu5945 import batches, sampling
from verify.hdu5945.batches import CaseBatch, legal_rows
from verify.hdu5945.explain import explain


def first_round(constants=(), slowest=0, seed=0):
    return next(sampling.rounds(seed, constants, slowest))


def cases_of(batches):
    return [case for batch in batches for case in batch.cases()]


def test_a_batch_has_the_text_and_the_answers_of_the_plain_functions():
    edges = 0, 1, 2, 999, 1000, 1001, 10_000, 999_999, MAX_VALUE, MAX_VALUE + 1
    triples = list(product(edges, repeat=3))
    corners = CaseBatch(legal_rows(*np.array(triples).T))
    assert list(corners.cases()) == [triple for triple in triples if is_legal(Case(*triple))]
    for batch in corners, first_round()[0], first_round([7, 4321])[-1]:
        assert all(map(is_legal, batch.cases()))
        assert batch.text() == format_input(batch.cases())
        assert batch.expected() == GAME.oracle.expected(batch.cases())


@pytest.mark.parametrize("size", [21, 39, 40, 161, 1000])
def test_the_parts_keep_every_pair_of_neighbours(size):
    batch = CaseBatch(legal_rows(np.arange(1, size + 1), 2, 1))
    pairs = [pair for part in batch.parts() for pair in pairwise(part.cases())]
    assert pairs == list(pairwise(batch.cases()))
    assert max(map(len, batch.parts())) < size


def test_the_enumeration_holds_exactly_the_cases_that_it_describes():
    (_, first), (description, second) = islice(batches.exhaustive(), 2)
    box = (Case(x, k, t) for x in range(1, 33) for k in range(1, x + 3) for t in range(x + 2))
    assert cases_of(first + second) == list(filter(is_legal, box))
    assert description == "every case with X up to 32, k up to X + 2 and t up to X + 1"
    assert cases_of(batches.simpler_than(Case(20, 7, 3)))[-1] == (20, 7, 2)


@pytest.mark.slow
def test_the_shapes_reach_every_size_of_k_and_t_and_every_number_of_divisions():
    cases = cases_of(first_round())
    sizes = {(case.k.bit_length(), case.t.bit_length()) for case in cases}
    assert sizes >= set(product(range(2, 19), range(1, 19)))
    divisions = {len(explain(case).legs) - 1 for case in cases if case.k == 2 and case.t < 2}
    assert divisions >= set(range(19))


def test_a_slower_program_gets_less_work_and_the_seed_fixes_the_cases():
    work = [sum(case.x for case in cases_of(first_round(slowest=s))) for s in (0, 0.1, 2)]
    assert work[0] > 10 * work[1] > 100 * work[2]
    assert cases_of(first_round(seed=1)) == cases_of(first_round(seed=1)) != cases_of(first_round())


def test_three_constants_from_the_source_appear_in_one_case():
    assert (77777, 313, 4321) in cases_of(first_round([4321, 77777, 10**9, 313]))
