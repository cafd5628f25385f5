"""What `stress` and the default data do to the held-out half of the subtle faults."""

from tests.benchmarks.measure import note, target
from tests.benchmarks.subtle.corpus import fails, faults
from tests.programs import load, searched
from verify.engine.selection import DEFAULT_TESTS
from verify.hdu5945.selection import plan


def subtle(folder):
    every = faults(folder)
    held_out = [each for each in every if each.held_out]
    general = [each.source.with_suffix("") for each in held_out if not each.arbitrary]
    note(f"{len(every)} faults, {len(held_out)} held out, {len(general)} not arbitrary")
    files = [test.file for test in plan(0, DEFAULT_TESTS)]
    killed = sum(any(fails(binary, file) for file in files) for binary in general)
    target(killed >= 0.95 * len(general), f"the data kills {killed} of {len(general)}")
    programs = [load(each.source) for each in held_out]
    refuted = sum(bool(searched(program, 10).finding) for program in programs)
    target(refuted >= 0.99 * len(programs), f"stress refutes {refuted} of {len(programs)}")
