"""cvc5 gets the queries that Z3 decided. It may give up on some, and may contradict none."""

from collections import Counter

import cvc5
import pytest

from reference.problem import MAX_VALUE
from verify.hdu5945 import certify
from verify.hdu5945.families import FAMILIES, Rng, draw_case
from verify.hdu5945.methods import METHODS
from verify.hdu5945.proof import theorems


def ask(query):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("rlimit", "2000000")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, query, "query")
    said = ""
    while not (command := parser.nextCommand()).isNull():
        said += command.invoke(solver, parser.getSymbolManager())
    return said.split()[0]


def opinions(queries):
    found = Counter()
    for name, query in queries.items():
        said = ask(query)
        assert said in {name.split(".")[-2], "unknown"}, f"cvc5 says {said} of {name}"
        found[said] += 1
    print(f"cvc5 confirms {found.total() - found['unknown']} of {found.total()}")
    return found


@pytest.mark.parametrize("solver", theorems.HINTS)
def test_the_obligations(solver):
    found = opinions(theorems.queries(theorems.prove(solver, METHODS[solver].load())))
    assert found["unsat"] > 10 * found["unknown"]


def test_a_sample_of_certificates():
    draw, queries = Rng(0), {}
    for family in FAMILIES:
        for top in 30, MAX_VALUE:
            certificate = certify.certify(draw_case(family, draw, top), ["z3-steps", "z3-phases"])
            queries |= certify.queries(certificate)
    found = opinions(queries)
    assert min(found["sat"], found["unsat"]) > 10 * found["unknown"]


def test_a_contradiction_is_noticed():
    with pytest.raises(AssertionError, match="cvc5 says sat"):
        opinions({"false.unsat.smt2": "(set-logic QF_LIA)(check-sat)"})
