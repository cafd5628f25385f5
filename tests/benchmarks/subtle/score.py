"""What `stress` and the default data do to the held-out half of the subtle faults."""

from tests.benchmarks.measure import note, target
from tests.benchmarks.subtle.corpus import fails, faults
from tests.programs import GAME, load
from verify.engine.problem import DEFAULT_TESTS
from verify.engine.search import stress
from verify.engine.trials import Judge
from verify.hdu5945.selection import plan
from verify.running.pool import Pool


def refutes(program):
    with Pool() as pool:
        return bool(stress(Judge(GAME, pool), [program], shrink_runs=0).finding)


def subtle(folder):
    every = faults(folder)
    held_out = [each for each in every if each.held_out]
    general = [each.source.with_suffix("") for each in held_out if not each.arbitrary]
    note(f"{len(every)} faults, {len(held_out)} held out, {len(general)} not arbitrary")
    files = [test.file for test in plan(0, DEFAULT_TESTS)]
    killed = sum(any(fails(binary, file) for file in files) for binary in general)
    target(killed >= 0.95 * len(general), f"the data kills {killed} of {len(general)}")
    programs = [load(each.source) for each in held_out]
    refuted = sum(map(refutes, programs))
    target(refuted >= 0.99 * len(programs), f"stress refutes {refuted} of {len(programs)}")
