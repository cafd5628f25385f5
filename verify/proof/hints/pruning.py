"""Why the pruning is right: labels that obey three rules give 1 no more than any path's length.

docs/algorithms.md tells the same argument in prose.
"""

from collections.abc import Callable, Sequence

from verify.proof.game import HAS_RIVAL, LENGTH, RIVAL, K, T, X
from verify.proof.hints.paths import bounds, carry
from verify.proof.logic import Claims, Context, Fact, for_all
from verify.proof.queries import DISTRIBUTION
from verify.proof.terms import Map, Term, every, implies, ite, larger, number, rising


def bound(proof: Context, label_of: Callable[[Term], Term]) -> None:
    """Show the rules, and from them alone that the label of 1 is at most the rival's length."""
    label, definition = proof.define("label", label_of)
    rules = {
        "rule 1, the farthest subtraction": for_all(
            [label], lambda v: rising(1, v, X), lambda v: label[larger(1, v - T)] <= label[v] + 1
        ),
        "rule 2, the division": for_all(
            [label], lambda v: rising(1, v * K, X), lambda v: label[v] <= label[v * K] + 1
        ),
        "rule 3, the value above": for_all(
            [label],
            lambda v: rising(1, v, X - 1),
            lambda v: (label[v + 1] <= label[v]) | ((v * K <= X) & (label[v * K] < label[v])),
        ),
    }

    def neighbours(inner: Context, v: Term) -> None:
        inner.mention(label_of(v), label_of(v * K), v * K // K)

    def by_the_rules(inner: Context) -> None:
        inner.forget(definition)
        _follow_rival(inner, label)

    for name, rule in rules.items():
        proof.have(name, rule, neighbours)
    proof.use(definition, 1)
    proof.use(definition, X)
    proof.have("no path beats the label of 1", implies(HAS_RIVAL, label[1] <= LENGTH), by_the_rules)


def _follow_rival(proof: Context, label: Map) -> None:
    """Keep the interval solver's level for the rival's divisions, with a label on its lowest."""

    def behind(i: Term) -> Term:
        return every(HAS_RIVAL, label[1] > i)

    def claims(i: Term, lo: Term, hi: Term, cost: Term) -> Claims:
        return {
            "the level bounds the rival": implies(behind(i), bounds((lo, hi, cost), RIVAL[i], i)),
            "the level is narrow": implies(behind(i), rising(1, lo, hi, X), hi - lo <= T),
            "the search has reached the level": implies(behind(i), label[lo] <= cost),
            "labels fall within a band": _falling(label, hi, behind(i)),
        }

    def step(inner: Context, i: Term, lo: Term, hi: Term, cost: Term) -> Sequence[Term]:
        quotient, top = RIVAL[i + 1], hi // K
        divides = inner.named("divides", every(behind(i + 1), K > 1, quotient * K == RIVAL[i]))
        steps = inner.named("steps", ite(lo <= top * K, 0, (lo - top * K + T - 1) // T))
        front = inner.named("front", larger(1, lo - steps * T))
        lowest = inner.named("lowest", (front + K - 1) // K)
        inner.have(
            "the rival has subtracted as often", implies(divides, rising(0, steps, i - cost))
        )
        inner.have("the front is near", implies(divides, rising(top * K - T, front, top * K)))
        _descend(inner, label, lo, steps, divides)
        inner.have("a front below its band is one move from 1", implies(divides, front > top))
        _climb(inner, label, front, lowest * K, divides)
        inner.have(
            "labels fall within the next band",
            _falling(label, top, divides),
            lambda each, v: _climb(each, label, v * K, (v + 1) * K, divides),
        )
        following = (lowest, top, cost + steps + 1)
        carry(inner, (lo, hi, cost), following, quotient, i)
        inner.use(DISTRIBUTION, lowest, T, K)
        return [ite(divides, new, old) for new, old in zip(following, (lo, hi, cost), strict=True)]

    lo, _, cost = proof.induction(LENGTH, claims, [X, X, number(0)], step)
    _descend(proof, label, lo, LENGTH - cost, behind(LENGTH))


def _falling(label: Map, top: Term, given: Term) -> Fact:
    return for_all(
        [label],
        lambda v: given & rising(top // K + 1, v, top - 1),
        lambda v: label[v + 1] <= label[v],
    )


def _descend(proof: Context, label: Map, start: Term, steps: Term, given: Term) -> None:
    def claims(i: Term) -> Claims:
        keeps_pace = label[larger(1, start - i * T)] <= label[start] + i
        return {"the search descends at full speed": implies(given, keeps_pace)}

    proof.induction(steps, claims)


def _climb(proof: Context, label: Map, low: Term, high: Term, given: Term) -> None:
    def claims(i: Term) -> Claims:
        return {
            "a higher value of the band is no later": implies(given, label[low + i] <= label[low])
        }

    proof.induction(high - low, claims)
