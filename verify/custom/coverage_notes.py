"""Say which outputs of a stress test were not compared, and what would get them compared."""

from collections.abc import Iterator

from verify.custom.describing import in_a_line
from verify.custom.inputs import TestInput
from verify.custom.reference import Reference
from verify.engine.tally import Stress
from verify.text import counted

GIVE_A_REFERENCE = "give a --reference, or define solve(input) in a --problem file"


def notes(result: Stress[TestInput], reference: Reference | None) -> Iterator[str]:
    if result.findings or not (left_out := result.files - result.compared):
        return
    if not result.search.compares_outputs:
        but = " but those of --tests" if result.compared else ""
        yield f"No answer was compared{but}: {GIVE_A_REFERENCE}."
    elif not reference:
        files = counted(left_out, "file")
        yield f"The checker needs the expected output of {files}: {GIVE_A_REFERENCE}."
    elif slow := reference.shortest_too_slow:
        yield f"The shortest input that the reference is too slow for: {in_a_line(slow, '')}."
    if reference or result.compared:
        yield f"{counted(left_out, 'file')} tested only time, memory and crashes."
    if reference and result.comparisons_lacking:
        yield (
            "If the reference hangs on that input, fix it. Otherwise use a faster reference, "
            "or make more of the inputs small."
        )
