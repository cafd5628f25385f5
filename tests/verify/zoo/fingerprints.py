"""Record the wrong solutions' fingerprints: `python -m tests.verify.zoo.fingerprints`."""

import json

from tests.programs import GAME, load
from verify import tokens, zoo
from verify.engine.trials import Judge, Task
from verify.hdu5945 import reasons, survey
from verify.running.pool import Pool
from verify.running.verdicts import Verdict


def wrong_answers(judge, program, step):
    found = {}
    for trial in judge.attempt(Task(program, group[::step]) for group in survey.standard()):
        found.update(zip(trial.input, tokens.integers(trial.run.stdout), strict=False))
    return survey.wrong(found)


def measured():
    found = {}
    with Pool() as pool:
        for solution in (each for each in zoo.wrong() if each.verdict is Verdict.WA):
            program = load(solution.path)
            forwards, backwards = (
                wrong_answers(Judge(GAME.oracle, pool), program, s) for s in (1, -1)
            )
            # Answers that depend on the order of the cases are no fingerprint.
            if forwards == backwards and len(forwards) >= reasons.MIN_WRONG:
                found[solution.path.name] = reasons.fingerprint(forwards)
    return found


if __name__ == "__main__":
    reasons.FILE.write_text(json.dumps(measured(), indent=2) + "\n")
