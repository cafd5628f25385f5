"""Hypothesis strategies for solvable cases."""

from hypothesis import strategies as st

from reference.problem import Case


@st.composite
def cases(draw: st.DrawFn, top: int) -> Case:
    """A solvable case with values up to `top`, each on a log scale, where the faults are."""

    def value(low: int) -> int:
        bits = draw(st.integers(1, top.bit_length()))
        return draw(st.integers(low, min(top, 2**bits)))

    k, t = value(1), value(0)
    if t > 0:
        return Case(value(1), k, t)
    powers = [k**n for n in range(top.bit_length()) if k**n <= top]
    return Case(draw(st.sampled_from(powers)), k, 0)
