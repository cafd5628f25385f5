"""Record the wrong solutions' fingerprints: `python -m tests.verify.zoo.prints`."""

import json

from verify import zoo
from verify.audit.grades import load
from verify.judging import tokens
from verify.judging.trials import Judge, Task
from verify.judging.verdicts import Verdict
from verify.problems.hdu5945 import regions, survey
from verify.problems.hdu5945.game import GAME
from verify.running.pool import Pool
from verify.zoo import prints


def wrong_answers(judge, program, step):
    found = {}
    for trial in judge.attempt(Task(program, group[::step]) for group in survey.standard()):
        found.update(zip(trial.input, tokens.integers(trial.run.stdout), strict=False))
    return regions.wrong(found)


def measured():
    found = {}
    with Pool() as pool:
        for specimen in (each for each in zoo.wrong() if each.verdict is Verdict.WA):
            program = load(specimen.path)
            forwards, backwards = (wrong_answers(Judge(GAME, pool), program, s) for s in (1, -1))
            # Answers that depend on the order of the cases are no fingerprint.
            if forwards == backwards and len(forwards) >= prints.MIN_WRONG:
                found[specimen.path.name] = prints.fingerprint(forwards)
    return found


if __name__ == "__main__":
    prints.FILE.write_text(json.dumps(measured(), indent=2) + "\n")
