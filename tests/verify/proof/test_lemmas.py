import pytest

from fast import intervals
from tests.edits import plant
from verify.proof.lemmas import Lemma, lemmas


@pytest.mark.parametrize("lemma", lemmas(), ids=lambda lemma: lemma.name)
def test_lemma(lemma):
    assert lemma.has_satisfiable_premises()
    assert lemma.is_proved()
    assert lemma.twin_is_refuted()


def test_the_proofs_larger_stands_for_the_solvers():
    assert intervals.next_level.__defaults__ == (max,)


def test_a_false_stepping_stone_proves_nothing():
    lemma = lemmas()[0]
    assert not Lemma("", lemma.premises, lemma.false_twin, False, (lemma.false_twin,)).is_proved()


@pytest.mark.parametrize(
    ("function", "old", "new"),
    [
        ("first_level", "x, x, 0", "x, x, 1"),
        ("can_divide", "hi >= k", "hi > k"),
        ("can_divide", "k > 1", "k > 0"),
        ("next_level", "_ceil_div(lowest, k)", "lowest // k"),
        ("next_level", "_ceil_div(lowest, k)", "hi // k"),
        ("next_level", "larger(1, ", "larger(0, "),
        ("next_level", "subtractions + 1", "subtractions"),
        ("next_level", "subtractions + 1", "subtractions + 2"),
        ("finish", "lo - 1", "lo"),
        ("finish", "lo - 1", "lo - 2"),
        ("_ceil_div", "b - 1", "b"),
    ],
)
def test_a_wrong_edit_to_the_solver_fails_a_proof(monkeypatch, function, old, new):
    plant(monkeypatch, intervals, function, old, new)
    assert not all(lemma.is_proved() for lemma in sorted(lemmas(), key=lambda x: len(x.steps)))


def test_a_branch_cannot_hide_from_the_proof(monkeypatch):
    plant(monkeypatch, intervals, "finish", "return cost", "return 0 if lo == 777 else cost")
    with pytest.raises(TypeError, match="must not branch"):
        lemmas()
