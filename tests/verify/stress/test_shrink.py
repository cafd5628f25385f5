import pytest

from reference.problem import MAX_CASES, Case, is_legal
from verify.running.model import Verdict
from verify.stress.shrink import shrink


def shrunk(start, verdict_of):
    def oracle(files):
        for file in files:
            assert 1 <= len(file) <= MAX_CASES
            assert all(map(is_legal, file))
            yield file, verdict_of(file)

    file = tuple(Case(*case) for case in start)
    assert verdict_of(file) is Verdict.WA
    return list(shrink(file, Verdict.WA, oracle))


def wrong_if(fails):
    return lambda file: Verdict.WA if fails(file) else Verdict.AC


@pytest.mark.parametrize(
    ("fails", "start", "smallest"),
    [
        (
            lambda x, k, t: t == 0 and x == k and x * k >= 2**31,
            (999999, 999999, 0),
            (46341, 46341, 0),
        ),
        (lambda x, k, t: x > 500 and t == x - 1, (987654, 321, 987653), (501, 1, 500)),
        (lambda x, k, t: x > k > 999 and x % k == t + 1, (902001, 9000, 2000), (1002, 1000, 1)),
        (lambda x, k, t: t == 0 and k > 40 and x > k * k, (97**3, 97, 0), (41**3, 41, 0)),
        (lambda *case: case in {(29, 17, 11), (77777, 5, 3)}, (77777, 5, 3), (29, 17, 11)),
        (lambda x, k, t: x > 6 and t > 70000, (90000, 12, 80000), (7, 1, 70001)),
    ],
)
def test_needles(fails, start, smallest):
    verdict_of = wrong_if(lambda file: any(fails(*case) for case in file))
    assert shrunk([(9, 2, 1), start, (5, 5, 5)], verdict_of) == [smallest]


def test_a_fault_that_shows_only_alone():
    verdict_of = wrong_if(lambda file: file in [((23, 7, 4),), ((5000, 3, 3),)])
    assert shrunk([(5000, 3, 3)], verdict_of) == [(23, 7, 4)]


def test_a_cache_keyed_on_x_needs_both_cases_to_move():
    def stale(file):
        return any(a.x == b.x > 50 and a.t != b.t for a in file for b in file)

    start = [(8000, 3, 9), (4, 2, 0), (8000, 7, 2)]
    assert shrunk(start, wrong_if(stale)) == [(51, 1, 1), (51, 1, 2)]


def test_another_verdict_is_not_a_smaller_failure():
    def verdict_of(file):
        if any(case.k == 1 for case in file):
            return Verdict.RE
        return Verdict.WA if any(case.x >= 12 for case in file) else Verdict.AC

    assert shrunk([(900, 8, 7)], verdict_of) == [(12, 2, 1)]
